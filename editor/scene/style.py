"""How a model is lit and highlighted: a preset's `[mesh]` table."""

from editor.core.errors import ParameterError
from editor.core.kinds import Choice, Color, FilePath, Flag, ListOf, Number, OrWord
from editor.core.params import Params, param

_GOLD = "#ffd700"
_IMAGE = OrWord(FilePath(), ("none",))


class ColorLimit:
    """How many colours to choose, or which to use."""

    hint = "N|COLOR,..."

    def parse(self, value: object) -> object:
        if isinstance(value, int | float) or str(value).strip().isdecimal():
            return Number(2, 256, whole=True).parse(value)
        colors = tuple(dict.fromkeys(ListOf(Color()).parse(value)))
        if not 2 <= len(colors) <= 256:
            raise ParameterError("a palette has from 2 to 256 colours")
        return colors


class MeshStyle(Params):
    color: str = param("#ffffff", Color(), "Colour", "Multiplies the model's own colours.")
    texture: str | None = param(None, _IMAGE, "Texture", "Replaces the model's main texture.")
    normal_map: str | None = param(None, _IMAGE, "Normal map", "Replaces the model's normal map.")
    flip_green: bool = param(False, Flag(), "Flip green", "For normal maps made for DirectX.")
    light_color: str = param("#ffffff", Color(), "Light", "The light's colour.")
    light_yaw: float = param(
        -30, Number(-180, 180, "°"), "Light yaw", "The light's angle to the right of the camera."
    )
    light_pitch: float = param(
        40, Number(-90, 90, "°"), "Light pitch", "The light's angle above the camera."
    )
    ambient: str = param("#4d4d4d", Color(), "Ambient", "Light that reaches every surface.")
    specular_color: str = param("#808080", Color(), "Specular", "The colour of glints.")
    shininess: float = param(1, Number(0.03, 1), "Shininess", "Higher values give smaller glints.")
    rim_color: str = param(_GOLD, Color(), "Rim colour", "Glows where surfaces turn away.")
    rim_intensity: float = param(1, Number(0, 16), "Intensity", "Multiplies the rim's colour.")
    rim_power: float = param(2, Number(0.5, 8), "Power", "Higher values give a thinner rim.")
    highlight: str = param(
        "both",
        Choice(("both", "rim", "outline", "none")),
        "Highlight",
        "A rim suits rounded shapes; hard-edged ones need an outline.",
    )
    outline_color: str = param(_GOLD, Color(), "Outline colour", "The outline's colour.")
    outline_width: float = param(2, Number(0, 64, "px"), "Width", "The outline's thickness.")
    xray: bool = param(False, Flag(), "X-ray", "Also draws the hidden part of the outline.")
    xray_color: str = param("#8c7600", Color(), "X-ray colour", "The hidden part's colour.")
    color_space: str = param(
        "gamma",
        Choice(("gamma", "linear")),
        "Colour space",
        "Whether light is computed on sRGB values or linear ones. Match your Unity project.",
    )
    bands: int = param(
        0, Number(0, 8, whole=True), "Bands", "Toon shading: light and rim in this many steps."
    )
    inner_lines: float = param(
        0,
        Number(0, 1),
        "Inner lines",
        "Exports get a dark pixel along edges in depth, so that an axe stands clear of a face.",
    )
    colors: int | tuple[str, ...] | None = param(
        None,
        OrWord(ColorLimit(), ("none",)),
        "Colours",
        "Exports become hard-edged pixel art in one palette, strokes included.",
    )
