"""How a model is baked."""

from editor.core.kinds import FilePath, Flag, ListOf, Number, OrWord, Pair, Text
from editor.core.limits import MAX_SIDE
from editor.core.params import Params, param


class BakeOptions(Params):
    size: tuple[int, int] | None = param(
        (128, 128),
        OrWord(Pair(Number(1, MAX_SIDE, "px", whole=True), "WxH"), ("none",)),
        "Frame size",
        "One frame's size, with its outline. With pixels per unit, none is the smallest that fits.",
    )
    directions: int = param(
        8, Number(1, 360, whole=True), "Directions", "Views evenly around the model, one a row."
    )
    fps: float = param(12, Number(1, 120), "Frames a second", "How finely clips are sampled.")
    pixels_per_unit: float | None = param(
        None,
        OrWord(Number(0.0001, 100_000), ("none",)),
        "Pixels per unit",
        "Fixes the scale across models, in an orthographic view. Without it, each fills its frame.",
    )
    hard_edges: bool = param(False, Flag(), "Hard edges", "No anti-aliasing, for pixel art.")
    turntable: bool = param(False, Flag(), "Turntable", "One looping turn around the model.")
    turn_seconds: float | None = param(
        None,
        OrWord(Number(0.001, 600, "s"), ("none",)),
        "Turn length",
        "Seconds for a turntable's turn. Without it, about four, in whole plays of the clip.",
    )
    yaw: float = param(0, Number(-360, 360, "°"), "Yaw", "The camera's angle from +Z towards +X.")
    pitch: float = param(0, Number(-90, 90, "°"), "Pitch", "The camera's angle above the horizon.")
    ortho: bool = param(False, Flag(), "Orthographic", "Draws without perspective.")
    roll: float = param(
        0, Number(-180, 180, "°"), "Roll", "Turns the picture clockwise, to lay a sword diagonally."
    )
    pivot: tuple[int, int] | None = param(
        None,
        OrWord(Pair(Number(0, MAX_SIDE, "px", whole=True)), ("none",)),
        "Pivot",
        "The origin's place from a frame's top left, so that separate bakes line up.",
    )
    keep_travel: bool = param(
        False, Flag(), "Keep travel", "Lets a clip that travels along the ground cross its frame."
    )
    normals: bool = param(
        False, Flag(), "Normal map", "Also writes NAME_n.png in the same layout, for 2D lights."
    )


class ModelOptions(BakeOptions):
    """With what to show of a model, by names, which suit any number of files."""

    directions: int = param(
        1, Number(1, 360, whole=True), "Directions", "Views evenly around the model, one a row."
    )
    clip: tuple[str, ...] = param(
        (),
        ListOf(Text("NAME|INDEX")),
        "Clips",
        "A clip to pose or play; repeat it for several. With none, the model is at rest.",
    )
    clips: tuple[str, ...] = param(
        (),
        ListOf(FilePath()),
        "Clip files",
        "Takes clips from another file, by joint name, and names them after it; repeat it.",
    )
    time: float | None = param(
        None, OrWord(Number(0, 1e6), ("none",)), "Time", "Holds the clip's pose at this moment."
    )
    hide: tuple[str, ...] = param(
        (), ListOf(Text("NAME")), "Hide", "A part to leave out; repeat it."
    )

    @property
    def is_still(self) -> bool:
        plays = bool(self.clip or self.clips) and self.time is None
        return not (plays or self.turntable or self.directions > 1)
