"""Plugs the source controls into the sprite tab."""

from editor.ui.sprite.slots import Slots
from editor.ui.sprite.source.offers import Offers
from editor.ui.sprite.source.overlays import GridOverlay, PivotOverlay
from editor.ui.sprite.source.panel import SourcePanel
from editor.ui.sprite.source.survey import Surveyor
from editor.ui.sprite.source.timeline import Timeline


def add_source_controls(slots: Slots) -> None:
    document = slots.document
    surveyor = Surveyor(document, slots.tab)
    slots.above.addWidget(Offers(document, surveyor, slots.eyedropper))
    panel = SourcePanel(document, surveyor, slots.eyedropper)
    slots.hub.file_selected.connect(panel.mark_batched)
    slots.side.addWidget(panel)
    slots.below.addWidget(Timeline(document, slots.tab))
    slots.add_overlay(GridOverlay(document, slots.hub))
    slots.add_overlay(PivotOverlay(document))
