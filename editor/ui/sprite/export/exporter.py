"""Exports the result to a file, and to the same file again, with the settings for that."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from PySide6.QtCore import QObject, Signal

from editor.core.errors import Conflict, RimlineError, blaming
from editor.formats.atlases.table import split_any_name
from editor.formats.outputs import (
    FORMAT_LABELS,
    LAYERED,
    OUTPUT_FORMATS,
    STICKER,
    Output,
    suffix_formats,
)
from editor.formats.sidecars import SUFFIX as META
from editor.jobs.export import export, scaled_stem
from editor.sprite.options import SpriteOptions
from editor.ui.shell.settings import Settings
from editor.ui.shell.tabs import Tab
from editor.ui.shell.worker import Worker
from editor.ui.sprite.document import Document, Origin
from editor.ui.sprite.preview.previewer import Previewer
from editor.ui.sprite.preview.snapshot import Finished, Place, Snapshot
from editor.ui.widgets.choices import Dropdown
from editor.ui.widgets.chrome import Section
from editor.ui.widgets.dialogs import ask_save, choose, pictures_folder, show_error
from editor.ui.widgets.engines import GameFolder, ask_game_folder
from editor.ui.widgets.form import Form, FormRow

if TYPE_CHECKING:
    from editor.jobs.publish import Exported
_FORMAT_HELP = (
    "Automatic keeps the source's format, and writes PNG where that would lose something. "
    "A chosen format is used even so, and the preview shows what it loses."
)


@dataclass(frozen=True)
class Order:
    """The document as it was when the user asked, whatever they do next."""

    origin: Origin
    files: tuple[Path, ...]
    place: Place
    snapshot: Snapshot
    known: Finished | None

    @classmethod
    def of(cls, document: Document, previewer: Previewer) -> Self | None:
        if previewer.snapshot is None:
            return None
        place = Place(document.frame, document.page)
        return cls(document.origin, document.files, place, previewer.snapshot, previewer.finished)

    @property
    def stem(self) -> str:
        """A sprite without a file may have any text for a name."""
        name = self.origin.stem
        if self.snapshot.source.sprite.guides and self.suffix == ".png":
            return name.removesuffix(".9") + "_outlined.9"
        return (name if self.origin.path else re.sub(r"[^\w -]+", "_", name)) + "_outlined"

    @property
    def suffix(self) -> str:
        sprite, format = self.snapshot.source.sprite, self.snapshot.recipe.format
        own = sprite.format.removesuffix(META)  # Unity's is named by its image.
        if sprite.atlas and not format and own == sprite.format:
            return f".{own}"
        if own in (STICKER, *LAYERED):  # These are written only when asked for.
            own = "png"
        return OUTPUT_FORMATS.get(format or own, OUTPUT_FORMATS["png"]).suffix

    def finish(self) -> Finished:
        """The very result that the preview shows, or will. It blocks, so it is for a worker."""
        return self.known or self.snapshot.finish()

    def outputs(self, stem: str) -> Iterator[tuple[str, Output]]:
        """The stem and the output of each scale. The first is the one that is shown."""
        for index, (ending, recipe) in enumerate(self.snapshot.recipe.at_each_scale().items()):
            result = export(self.snapshot.source, recipe) if index else self.finish().result
            yield scaled_stem(stem, ending), result.output

    def as_format(self, format: str | None) -> Self:
        snapshot = self.snapshot._replace(recipe=replace(self.snapshot.recipe, format=format))
        return replace(self, snapshot=snapshot, known=None)


@dataclass(frozen=True)
class _Attempt:
    order: Order
    target: Path
    game: GameFolder | None = None
    consent: bool | frozenset[Path] = frozenset()


class SpriteExporter(QObject):
    """Imports the jobs on first use, to keep them out of start-up."""

    exported = Signal(object)
    """The `Exported` paths and notes."""

    def __init__(self, tab: Tab, document: Document, previewer: Previewer) -> None:
        super().__init__(tab)
        self.worker = Worker(self)
        self._tab, self._document, self._previewer = tab, document, previewer
        self._targets: dict[Origin, tuple[Path, str]] = {}
        """Each sprite's last target, and the suffix that its format had then."""
        self._games: dict[Origin, GameFolder | None] = {}
        """Where its last export went, if that was to an engine."""

    def export(self) -> None:
        from editor.jobs.output.names import chosen_format

        order = Order.of(self._document, self._previewer)
        if order is None or (target := self._ask_for_target(order)) is None:
            return
        suffix = split_any_name(target.name)[1]
        if suffix.lower() != order.suffix:  # Typing an extension chooses the format.
            try:
                with blaming(target):
                    format = chosen_format(suffix)
            except RimlineError as error:
                show_error(self._tab, str(error))
                return
            order = order.as_format(format)
            if order.origin == self._document.origin:
                self._document.format.set(format)
        self._start(_Attempt(order, target))

    def export_to_engine(self) -> None:
        order = Order.of(self._document, self._previewer)
        if order and (game := ask_game_folder(self._tab, self._tab.hub.settings)):
            self._send(order, game)

    def export_again(self) -> None:
        """A sprite that has not been exported yet, in its present format, is asked about."""
        order = Order.of(self._document, self._previewer)
        target, suffix = self._targets.get(self._document.origin, (None, ""))
        if order and (game := self._games.get(order.origin)):
            self._send(order, game)
        elif order and target and suffix == order.suffix:
            self._start(_Attempt(order, target))
        else:
            self.export()

    def _send(self, order: Order, game: GameFolder) -> None:
        self._start(_Attempt(order.as_format(game.engine), game.target(order.stem), game))

    def _ask_for_target(self, order: Order) -> Path | None:
        formats = suffix_formats().items()
        labels = {suffix: FORMAT_LABELS[name] for suffix, name in formats if name in FORMAT_LABELS}
        if format := order.snapshot.recipe.format:
            labels[order.suffix] = OUTPUT_FORMATS[format].label
        elif order.snapshot.source.sprite.atlas:
            labels = {order.suffix: "Atlas"}
        labels.setdefault(order.suffix, order.suffix[1:].upper())
        kinds = ";;".join(f"{label} (*{suffix})" for suffix, label in labels.items())
        last, _ = self._targets.get(order.origin, (None, ""))
        folder = order.origin.path.parent if order.origin.path else pictures_folder()
        name = folder / ((split_any_name(last.name)[0] if last else order.stem) + order.suffix)
        settings = self._tab.hub.settings
        return ask_save(
            self._tab,
            settings,
            "folder.export",
            "Export",
            str(name),
            kinds,
            confirm_overwrite=False,
        )

    def _start(self, attempt: _Attempt) -> None:
        self._tab.hub.say(f"Exporting {attempt.target.name}…")
        self.worker.submit(
            partial(_write, attempt), partial(self._report, attempt), partial(self._fail, attempt)
        )

    def _report(self, attempt: _Attempt, exported: Exported) -> None:
        self._games[attempt.order.origin] = attempt.game
        if not attempt.game:
            self._targets[attempt.order.origin] = attempt.target, attempt.order.suffix
        *others, last = exported.paths
        named = others[0].name if len(others) == 1 else f"{len(others):,} more"
        self._tab.hub.say(f"Exported {last}" + (f" and {named}" if others else ""))
        self.exported.emit(exported)

    def _fail(self, attempt: _Attempt, error: RimlineError) -> None:
        self._tab.hub.say("")
        if not isinstance(error, Conflict) or isinstance(attempt.consent, bool):
            show_error(self._tab, str(error))
            return
        options = {"Replace": replace(attempt, consent=attempt.consent | {error.path})}
        if len(attempt.order.snapshot.source.sprite.frames) > 1 and attempt.consent:
            options["Replace All"] = replace(attempt, consent=True)
        detail = f"Replace it? It is in {error.path.parent}."
        if answer := choose(self._tab, f"{error.path.name} {error.cause}.", options, detail):
            self._start(answer)


def _write(attempt: _Attempt) -> Exported:
    from editor.jobs.publish import Exported, publish

    order, target = attempt.order, attempt.target
    write = partial(
        publish, sources=order.files, overwrite=attempt.consent, origin=order.origin.token
    )
    stem, suffix = split_any_name(target.name)
    scales = [*order.snapshot.recipe.at_each_scale()]
    written = [
        write(output, target.with_name(each + suffix), scale=scale, scales=scales)
        for scale, (each, output) in zip(scales, order.outputs(stem), strict=True)
    ]
    paths, notices = zip(*written, strict=True)
    return Exported(sum(paths, ()), sum(notices, ()))


class ExportSettings(Section):
    def __init__(self, document: Document, settings: Settings) -> None:
        super().__init__("Export options", expanded=False, settings=settings)
        self.format = Dropdown([None, *FORMAT_LABELS], ["Automatic", *FORMAT_LABELS.values()])
        self.format.edited.connect(document.format.edit)
        document.format.changed.connect(self._show_format)
        self._show_format(document.format.value)
        self.form = Form(SpriteOptions, ("outline_only", "bleed"))
        self.form.bind(document.options)
        self.add(FormRow("Format", self.format, _FORMAT_HELP))
        self.add(self.form)

    def _show_format(self, format: str | None) -> None:
        self.format.set_value("tiff" if format == "tif" else format)
