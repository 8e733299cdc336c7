"""What the source controls are given of the tab."""

from dataclasses import dataclass

from PySide6.QtWidgets import QVBoxLayout

from editor.ui.shell.hub import Hub
from editor.ui.shell.tab import Tab
from editor.ui.sprite.document import Document
from editor.ui.sprite.view.overlay import Overlay
from editor.ui.sprite.view.viewer import Viewer
from editor.ui.widgets.eyedropper import Eyedropper


@dataclass(frozen=True)
class Slots:
    hub: Hub
    tab: Tab
    document: Document
    eyedropper: Eyedropper
    viewer: Viewer
    above: QVBoxLayout
    """Over the panes, for offers."""
    below: QVBoxLayout
    """Under the panes, for the timeline."""
    side: QVBoxLayout
    """In the side panel, between the style and the export settings."""

    def add_overlay(self, overlay: Overlay) -> None:
        self.viewer.look.overlays.append(overlay)
        self.repaint()

    def repaint(self) -> None:
        self.viewer.redraw()
