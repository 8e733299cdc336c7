"""Snapshots of what to preview, which are safe to hand to another thread."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QRectF

from editor.sprite.options import SpriteOptions
from editor.strokes.style import Style

if TYPE_CHECKING:
    from editor.ui.sprite.preview.subject import Subject


@dataclass(frozen=True)
class Recipe:
    """Everything that decides the result."""

    subject: Subject
    style: Style
    options: SpriteOptions
    format: str | None


class Place(NamedTuple):
    """The frame that is shown, unless an atlas page is."""

    frame: int
    page: int | None


@dataclass(frozen=True)
class Sight:
    """What the result pane has in view."""

    visible: QRectF
    zoom: float
    needs_bare: bool
