"""What a preset stores: a `Style`, and its `Stroke`s."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

from editor.core.errors import ParameterError
from editor.core.kinds import Choice, Color, Flag, ListOf, Number, OrWord, Pair
from editor.core.params import Params, param
from editor.strokes.sizing import Sizing

MAX_STROKES = 32
SIDES = ("n", "ne", "e", "se", "s", "sw", "w", "nw")


class Sides:
    """Points of the compass: `all`, `["n", "e"]`, `n,e` or `n e`."""

    hint = "all|n,ne,e,se,s,sw,w,nw"

    def parse(self, value: object) -> tuple[str, ...]:
        words = value.replace(",", " ").split() if isinstance(value, str) else value
        chosen = ListOf(Choice(("all", *SIDES))).parse(words)
        return tuple(side for side in SIDES if side in chosen or "all" in chosen)


class Stroke(Params):
    method: str = param(
        "auto",
        Choice(("auto", "pixel", "smooth", "shader")),
        "Method",
        "Pixel paints whole pixels, smooth is anti-aliased, and auto picks one to suit the art. "
        "Shader shows what the nine-tap Unity outline shader draws.",
    )
    width: float = param(
        1,
        Number(0, 512, "px"),
        "Width",
        "Thickness in pixels; for the shader method, in percent of the sprite's size.",
    )
    color: str = param("#000000", Color(), "Colour", "The stroke's colour and opacity.")
    position: str = param(
        "outside",
        Choice(("outside", "inside", "center"), ("Outside", "Inside", "Centre")),
        "Position",
        "Which side of the sprite's edge the stroke lies on.",
    )
    shape: str = param(
        "round",
        Choice(("round", "miter", "diamond", "square", "horizontal", "vertical")),
        "Shape",
        "The brush. Miter keeps sharp corners sharp. Square doubles the corners of a 1 px outline.",
    )
    sides: tuple[str, ...] = param(
        SIDES, Sides(), "Sides", "The directions from the art in which the brush reaches."
    )
    around: str = param(
        "art",
        Choice(("art", "strokes")),
        "Around",
        "What the stroke is measured from. Around the strokes above it, it follows as they widen.",
    )
    rounding: float = param(
        0,
        Number(0, 512, "px"),
        "Rounding",
        "Rounds the stroke's notches to this radius, and bridges gaps that are narrower.",
    )
    softness: float = param(
        0,
        Number(0, 512, "px"),
        "Softness",
        "Pixels over which the far edge fades out, beyond the width.",
    )
    blur: float = param(
        0, Number(0, 512, "px"), "Blur", "Blurs the whole stroke, as in CSS: a glow or a shadow."
    )
    offset: tuple[float, float] = param(
        (0, 0),
        Pair(Number(-512, 512, "px", whole=True)),
        "Offset",
        "Shifts the stroke right and down: a shadow outside, a one-sided rim light inside.",
    )
    color_end: str | None = param(
        None,
        OrWord(Color(), ("none",)),
        "Gradient to",
        "A gradient from the colour at the sprite's edge to this one at the far edge.",
    )
    gradient_angle: float | None = param(
        None,
        OrWord(Number(-360, 360, "°"), ("none",)),
        "Direction",
        "Runs the gradient across the art instead: 0 from left to right, 90 from bottom to top.",
    )
    inherit: float = param(
        0,
        Number(0, 1),
        "Art's colour",
        "Mixes in the nearest colour of the art. With black, a selective outline.",
    )
    blend: str = param(
        "normal",
        Choice(("normal", "add", "multiply")),
        "Blend",
        "How an inside stroke meets the art.",
    )
    visible: bool = param(True, Flag(), "Visible", "Whether the stroke is drawn.")

    @property
    def is_graded(self) -> bool:
        """Whether a gradient runs from the art to the stroke's far side."""
        return self.color_end is not None and self.gradient_angle is None

    def scaled(self, factor: float) -> Self:
        """With every length multiplied."""
        if self.method == "shader" or factor == 1:
            return self
        x, y = (round(each * factor) for each in self.offset)
        names = "width", "softness", "rounding", "blur"
        return replace(
            self, offset=(x, y), **{name: getattr(self, name) * factor for name in names}
        )

    def uses(self, name: str) -> bool:
        """Whether the parameter `name` has any effect on this stroke."""
        if self.method == "shader":
            return name in ("method", "width", "color", "visible")
        if name == "gradient_angle":
            return self.color_end is not None
        return name != "blend" or self.position != "outside"


class Style(Sizing):
    strokes: tuple[Stroke, ...] = (Stroke(),)
    """Painted with the first on top."""
    precision: float = param(
        0.5,
        Number(0, 0.99),
        "Precision",
        "Pixels more opaque than this count as solid, and get outlined.",
    )
    canvas: str = param(
        "grow",
        Choice(
            ("grow", "keep", "wrap", "wrap-x", "wrap-y"),
            ("Grow", "Keep", "Wrap", "Wrap X", "Wrap Y"),
        ),
        "Canvas",
        "Grow makes room for the strokes, keep holds the size, and wrap is for tiles.",
    )
    padding: int | str = param(
        "auto",
        OrWord(Number(0, 4096, "px", whole=True), ("auto",)),
        "Padding",
        "Pixels added to each side when the canvas grows. Auto is the least that never clips.",
    )
    palette: tuple[str, ...] | str | None = param(
        None,
        OrWord(ListOf(Color()), ("none", "sprite")),
        "Palette",
        "Snaps stroke colours to the nearest of these, or of the sprite's own.",
    )
    holes: str = param(
        "outline",
        Choice(("outline", "skip", "fill")),
        "Holes",
        "Whether enclosed transparent regions are outlined, left empty or filled. "
        "Fill also fills those that the strokes enclose.",
    )
    ground: bool = param(
        False,
        Flag(),
        "Ground",
        "Draws no stroke below the lowest solid row of any frame, so that feet touch the floor.",
    )
    pixel_size: int | str = param(
        1,
        OrWord(Number(1, 64, "px", whole=True), ("auto",)),
        "Pixel size",
        "For enlarged pixel art: strokes keep to its grid, and their lengths count its pixels.",
    )
    art_saturation: float = param(
        1, Number(0, 2), "Saturation", "The art's own. 0 is grey, as for a disabled button."
    )
    art_opacity: float = param(
        1, Number(0, 1), "Opacity", "The art's own. Outside strokes keep their strength."
    )
    art_tint: str | None = param(
        None,
        OrWord(Color(), ("none",)),
        "Tint",
        "Covers the art as far as the colour is opaque, as for the flash of a hit.",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "strokes", tuple(self.strokes))
        if len(self.strokes) > MAX_STROKES:
            raise ParameterError(f"strokes: a style holds at most {MAX_STROKES}")

    def restyled(self, changes: Mapping[str, Any]) -> Self:
        """With new values for its own fields, and for those of its first stroke."""
        own = {key: value for key, value in changes.items() if key not in Stroke.declared()}
        if stroke := {key: value for key, value in changes.items() if key not in own}:
            first, *rest = self.strokes or (Stroke(),)
            return replace(self, strokes=(first.updated(stroke), *rest)).updated(own)
        return self.updated(own)
