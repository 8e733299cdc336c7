"""Keeps the pictures in step with the document.

Two workers run side by side. One draws what is on screen at every change; the other makes the
whole result once input pauses, so a drag never waits for it. When that is on screen, a third
gets ready for the next drag.
"""

from collections.abc import Callable
from functools import partial
from threading import Event

from PySide6.QtCore import QObject, QTimer, Signal

from editor.core.errors import RimlineError
from editor.jobs.export import Recipe
from editor.sprite.prepare import Prepared
from editor.strokes.scheduler import interruptible
from editor.ui.shell.worker import Worker
from editor.ui.sprite.document import Document
from editor.ui.sprite.preview.drafting import pictures_for, reduce_ahead
from editor.ui.sprite.preview.picture import Pictures, Sight
from editor.ui.sprite.preview.snapshot import Finished, Place, PreviewSource, Snapshot

_PAUSE_MS = 180


class Previewer(QObject):
    shown = Signal(object, bool)
    """New `Pictures`, and whether they are the first of a newly opened sprite."""
    judged = Signal(object, str)
    """A snapshot's `Finished` result, or `None` and why there is none."""
    art_changed = Signal(object, object)
    """The frames that get outlined and, of a sheet, one cell."""

    def __init__(self, document: Document, sight: Callable[[], Sight], parent: QObject) -> None:
        super().__init__(parent)
        self.snapshot: Snapshot | None = None
        self._document, self._sight = document, sight
        self._finished: Finished | None = None
        self._pictures = Pictures()
        self._drawn_for: Sight | None = None
        self._announced: Prepared | None = None
        self._is_new = False
        self._stop, self._overtaken = Event(), Event()
        self._quick = Worker(self)
        self._whole = Worker(self, drop_stale=True)
        self._ahead = Worker(self)
        self._reduced: tuple[Place, int] | None = None
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._finish)
        document.opened.connect(self._start_afresh)
        document.sprite_changed.connect(self._revise)
        document.place_changed.connect(self._draw)
        for state in (document.style, document.options, document.format):
            state.changed.connect(self._revise)

    @property
    def finished(self) -> Finished | None:
        """The whole result, if it is that of the document as it is now."""
        last = self._finished
        return last if last and last.snapshot == self.snapshot else None

    @property
    def busy(self) -> bool:
        return self._quick.busy or self._whole.busy or self._pause.isActive()

    def follow_sight(self) -> None:
        """Drafts hold only what was in view."""
        pictures, sight = self._pictures, self._sight()
        is_drafted = not pictures.is_final or pictures.bare or sight.needs_bare
        if is_drafted and not (self._drawn_for and self._drawn_for.covers(sight)):
            self._draw()

    def prepare_for_drag(self) -> None:
        """To be called after a paint, which it then cannot delay."""
        if (finished := self.finished) and self._pictures.is_final:
            view = self._place, self._sight().shrink
            if view != self._reduced:
                self._reduced = view
                self._ahead.submit(partial(reduce_ahead, finished, *view))

    def stop(self) -> None:
        self._abandon_whole()
        self._overtaken.set()
        self._quick.cancel()
        self.snapshot = None

    def _start_afresh(self) -> None:
        self.stop()
        self._is_new = True

    def _revise(self) -> None:
        document, before = self._document, self.snapshot
        if document.sprite is None:
            return
        source = before.source if before else None
        if not source or source.sprite is not document.sprite:
            source, self._finished = PreviewSource(document.sprite, document.origin.name), None
        recipe = Recipe(document.style.value, document.options.value, document.format.value)
        self.snapshot = Snapshot(source, recipe)
        if self.snapshot != before:
            self._abandon_whole()
            if self.finished:  # It is back where it was.
                self._accept(self.finished)
            else:
                self._draw()
        if not (self.finished or self._whole.busy):
            is_dragging = document.style.dragging or document.options.dragging
            self._pause.start(_PAUSE_MS if is_dragging else 0)

    def _draw(self) -> None:
        if snapshot := self.snapshot:
            self._drawn_for = sight = self._sight()
            self._overtaken.set()
            self._overtaken = overtaken = Event()
            work = partial(pictures_for, snapshot, self._place, sight, self._finished, overtaken)
            self._quick.submit(work, self._show, lambda _cancelled: None)

    def _show(self, pictures: Pictures) -> None:
        is_new, self._is_new, self._pictures = self._is_new, False, pictures
        self.shown.emit(pictures, is_new)

    def _finish(self) -> None:
        if snapshot := self.snapshot:
            self._stop = Event()
            work = partial(_finished, snapshot, self._place, self._stop)
            self._whole.submit(work, self._accept, self._refuse)

    def _accept(self, finished: Finished) -> None:
        self._finished, self._reduced = finished, None
        painted, output = finished.result
        self._document.set_result(painted, len(output.repacked.pages) if output.repacked else 0)
        self._draw()
        self.judged.emit(finished, "")
        if painted.prepared is not self._announced:
            self._announced = prepared = painted.prepared
            self.art_changed.emit(prepared.bodies, prepared.first_cell)

    def _refuse(self, error: RimlineError) -> None:
        self._document.set_result(None)
        self.judged.emit(None, str(error))

    def _abandon_whole(self) -> None:
        self._pause.stop()
        self._stop.set()
        self._whole.cancel()
        self._ahead.cancel()

    @property
    def _place(self) -> Place:
        return Place(self._document.frame, self._document.page, self._document.cell)


def _finished(snapshot: Snapshot, place: Place, stop: Event) -> Finished:
    with interruptible(stop):
        finished = snapshot.finish()
    if not stop.is_set():
        finished.result.painted.prepared.first_cell  # noqa: B018  Found off the UI thread.
        finished.pictures(finished.pixels(place))  # Reduced here, where no draft waits behind it.
    return finished
