"""The settings that belong to one file, where a style suits many."""

from dataclasses import replace
from functools import cached_property
from typing import Literal

from editor.core.kinds import Choice, Color, Flag, ListOf, Number, OrWord, Pair, Text
from editor.core.limits import MAX_SIDE
from editor.core.params import Params, param
from editor.sprite.grid import CellList
from editor.strokes.sizing import Sizing
from editor.strokes.style import Style

_GAP = Number(0, 1024, "px", whole=True)


class PrepareOptions(Params):
    """All that the prepared art depends on, and so the key that it is cached by."""

    premultiplied: bool = param(
        False, Flag(), "Alpha", "The file's colours are premultiplied, and so are the result's."
    )
    key: str | None = param(
        None,
        OrWord(Color(), ("none", "auto")),
        "Colour key",
        "A background colour to make transparent first. Auto detects it.",
    )
    key_area: str = param(
        "auto",
        Choice(("auto", "edge", "all")),
        "Key area",
        "Edge removes only the background that is joined to the border, so that eyes stay. "
        "Auto is all for hard-edged art, and else edge.",
    )
    tolerance: int | Literal["auto"] = param(
        "auto",
        OrWord(Number(0, 255, whole=True), ("auto",)),
        "Tolerance",
        "How far from the background a colour still counts as it.",
    )
    key_points: tuple[tuple[int, int], ...] = param(
        (),
        ListOf(Pair(Number(0, MAX_SIDE, "px", whole=True))),
        "Areas",
        "A pixel in an enclosed area of the background, to take that out or bring it back.",
    )
    remove_outline: str | None = param(
        None,
        OrWord(Color(), ("none", "auto")),
        "Old outline",
        "Takes off the outline that the art already has. Auto finds its colour.",
    )
    grid: tuple[int, int] | Literal["auto"] | None = param(
        "auto",
        OrWord(Pair(Number(1, MAX_SIDE, "px", whole=True), "WxH"), ("auto", "none")),
        "Grid",
        "The size of a sheet's cells, each of which is outlined alone. "
        "Auto finds it, and leaves single sprites whole.",
    )
    spacing: int = param(0, _GAP, "Spacing", "Pixels between the grid's cells.")
    margin: int = param(0, _GAP, "Margin", "Pixels between the sheet's edge and its cells.")

    @cached_property
    def preparing(self) -> "PrepareOptions":
        """These fields alone."""
        return PrepareOptions(**{name: getattr(self, name) for name in PrepareOptions.declared()})


class SpriteOptions(PrepareOptions, Sizing):
    precision: float | None = param(
        None,
        OrWord(Style.declared()["precision"].kind, ("none",)),
        "Precision",
        "Takes the place of the style's precision, for this file only.",
    )
    cells: str = param(
        "all",
        CellList(),
        "Cells",
        "The cells to outline, such as 0-7,12,20-. They count from 0, row by row.",
    )
    keep_layout: bool = param(
        False, Flag(), "Keep layout", "Holds this file's size, even if the style's canvas grows."
    )
    layers: tuple[str, ...] = param(
        (),
        ListOf(Text("NAME")),
        "Layers",
        "The layers that form the silhouette. The others are drawn but not outlined.",
    )
    hide: tuple[str, ...] = param(
        (), ListOf(Text("NAME")), "Hide", "Layers to leave out of the picture."
    )
    tag: str = param(
        "",
        Text("NAME"),
        "Export tag",
        "Exports only this tag's frames, in the order that they play.",
    )
    sequence: bool = param(
        False, Flag(), "Sequence", "Treats numbered files as the frames of one animation."
    )
    max_page: int | None = param(
        None,
        OrWord(Number(16, MAX_SIDE, "px", whole=True), ("none",)),
        "Page limit",
        "The longest side of a repacked atlas page. "
        "By default 2,048 px, or the source's if larger.",
    )
    outline_only: bool = param(
        False, Flag(), "Outline only", "Leaves out the art, on the same canvas as the full result."
    )
    bleed: bool = param(
        False,
        Flag(),
        "Alpha bleed",
        "Gives transparent pixels the nearby edge's colour, so that filtering shows no fringe.",
    )

    @property
    def reading(self) -> tuple[object, ...]:
        """The fields that decide what is read from the file."""
        return self.layers, self.hide, self.tag, self.sequence

    def applied_to(self, style: Style) -> Style:
        """The style, with this file's own precision, layout and size."""
        if sizing := self.sizing():
            style = style.updated(sizing)
        if self.keep_layout and (style.trim or style.fit):
            style = replace(style, trim=False, fit=None)
        if self.keep_layout and style.canvas == "grow":
            style = replace(style, canvas="keep")
        own = self.precision
        return style if own is None or own == style.precision else replace(style, precision=own)
