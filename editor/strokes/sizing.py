"""The size that a result ships at. A preset stores it, and a batch may set it for all presets."""

from numbers import Real
from typing import Any

from editor.core.errors import ParameterError
from editor.core.kinds import Choice, Flag, ListOf, Number, OrWord, Pair, Text
from editor.core.limits import MAX_SIDE
from editor.core.params import Params, param

ANCHORS = {
    "center": (0.5, 0.5),
    "bottom": (0.5, 1),
    "top": (0.5, 0),
    "left": (0, 0.5),
    "right": (1, 0.5),
    "top-left": (0, 0),
    "top-right": (1, 0),
    "bottom-left": (0, 1),
    "bottom-right": (1, 1),
}
"""The share of the spare room that lies left of the art, and above it."""

_ANCHOR_LABELS = tuple(
    name.replace("center", "centre").replace("-", " ").capitalize() for name in ANCHORS
)


class Scales:
    """The parameter kind: `2`, `1,2`, `1x, 2x` or `[1, 2]`."""

    hint = "N,..."

    def parse(self, value: object) -> tuple[float, ...]:
        if isinstance(value, str):
            value = [str(each).strip(" @xX×") for each in ListOf(Text()).parse(value)]
        factors = ListOf(Number(0.01, 64)).parse([value] if isinstance(value, Real) else value)
        if not factors:
            raise ParameterError("the list is empty")
        return tuple(dict.fromkeys(factors))  # type: ignore[arg-type]


class Sizing(Params):
    trim: bool = param(False, Flag(), "Trim", "Crops to the visible art, before the strokes.")
    fit: tuple[int, int] | None = param(
        None,
        OrWord(Pair(Number(1, MAX_SIDE, "px", whole=True), "WxH"), ("none",)),
        "Fit",
        "Trims, then scales the art so that it and its strokes just fit a canvas of this size.",
    )
    anchor: str = param(
        "center",
        Choice(tuple(ANCHORS), _ANCHOR_LABELS),
        "Anchor",
        "Where fitted art sits in the spare room.",
    )
    scale: tuple[float, ...] = param(
        (1,),
        Scales(),
        "Scale",
        "Multiplies the art, the canvas and the strokes. 1,2 gives hero.png and hero@2x.png.",
    )

    @property
    def is_resized(self) -> bool:
        return self.trim or self.fit is not None or self.scale != (1,)

    def sizing(self) -> dict[str, object]:
        """These fields alone, where they are not the defaults."""
        return {
            name: own for name, usual in UNSIZED.items() if (own := getattr(self, name)) != usual
        }

    def uses(self, name: str) -> bool:
        return {"anchor": self.fit is not None, "trim": self.fit is None}.get(name, True)


UNSIZED: dict[str, Any] = Sizing().values()
