"""Before and after thumbnails, made off the UI thread for the rows in view only."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QImage

from editor.core.endings import describe
from editor.core.errors import FileError
from editor.core.pixels import Pixels
from editor.formats.sprites import read_sprite
from editor.jobs.batch.outcome import Facts, Outcome
from editor.jobs.batch.plan import Item, Plan
from editor.jobs.batch.recipe import Recipe
from editor.sprite.outlining import outline_sprite
from editor.ui.shell.worker import Worker

SIDE = 52
MOST_VARIANTS = 3
_KEPT = 600


@dataclass(frozen=True)
class Preview:
    key: Hashable
    pictures: tuple[QImage, ...]
    """The source, then its variants, all at one scale."""
    foreseen: Outcome


class Previews(QObject):
    arrived = Signal()

    def __init__(self, parent: QObject, in_view: Callable[[], Iterable[Item]]) -> None:
        super().__init__(parent)
        self.pixel_ratio = 1.0
        self._in_view = in_view
        self._plan: Plan | None = None
        self._plans = 0
        self._kept: OrderedDict[str, Preview] = OrderedDict()
        self._worker = Worker(self)
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._make_next)

    def follow(self, plan: Plan | None) -> None:
        self._plan = plan
        self._plans += 1

    def of(self, item: Item) -> Preview | None:
        """The latest, which stays up while a fresh one is made."""
        return self._kept.get(item.source.path)

    def refresh(self) -> None:
        """Bring the rows in view up to date."""
        if not self._worker.busy:
            self._timer.start()

    def _make_next(self) -> None:
        for item in self._in_view():
            if self._plan and not item.source.error:
                recipe = self._plan.recipes[item.source.settings]
                key = (recipe.digests, item.source.stamp or self._plans, self.pixel_ratio)
                if not (kept := self.of(item)) or kept.key != key:
                    work = partial(_preview, key, item.source.path, recipe, self.pixel_ratio)
                    self._worker.submit(work, self._keep)
                    return

    def _keep(self, preview: Preview) -> None:
        self._kept[preview.foreseen.path] = preview
        self._kept.move_to_end(preview.foreseen.path)
        if len(self._kept) > _KEPT:
            self._kept.popitem(last=False)
        self.arrived.emit()
        self._make_next()


def _preview(key: Hashable, path: str, recipe: Recipe, ratio: float) -> Preview:
    try:
        sprite = read_sprite(Path(path), recipe.options)
        styles = recipe.styles_for(sprite)[:MOST_VARIANTS]
        results = [outline_sprite(sprite, style, recipe.options) for style in styles]
    except Exception as error:  # The row names it; no dialog for a file that is only scrolled past.
        cause = error.cause if isinstance(error, FileError) else describe(error)
        return Preview(key, (), Outcome(path, errors=(FileError(Path(path), cause),)))
    images = [each.frames[0].pixels for each in (sprite, *(result.sprite for result in results))]
    scale = SIDE * ratio / max(max(image.shape[:2]) for image in images)
    pictures = tuple(_thumbnail(image, scale, ratio) for image in images)
    warnings = (*sprite.notes, *(warning for result in results for warning in result.warnings))
    return Preview(key, pictures, Outcome(path, (), Facts.of(results[0]), warnings))


def _thumbnail(pixels: Pixels, scale: float, ratio: float) -> QImage:
    """Small art is enlarged by a whole factor, so that its pixels stay square."""
    height, width = pixels.shape[:2]
    whole = np.ascontiguousarray(pixels)
    image = QImage(whole.data, width, height, 4 * width, QImage.Format.Format_RGBA8888)
    modes = Qt.TransformationMode
    scale, mode = (
        (int(scale), modes.FastTransformation)
        if scale >= 1
        else (scale, modes.SmoothTransformation)
    )
    size = max(1, round(width * scale)), max(1, round(height * scale))
    small = image.scaled(*size, Qt.AspectRatioMode.IgnoreAspectRatio, mode).copy()
    small.setDevicePixelRatio(ratio)
    return small
