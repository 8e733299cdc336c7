"""Which moments of a model a bake shows, and from which sides."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from editor.core.errors import ParameterError
from editor.core.kinds import Flag, Number, OrWord, Pair
from editor.core.limits import MAX_SIDE
from editor.core.params import Params, param
from editor.scene.model import Model

MAX_FRAMES = 20_000
_TURN_SECONDS = 4


@dataclass(frozen=True, kw_only=True)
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


@dataclass(frozen=True)
class Shot:
    clip: int | None
    time: float
    yaw: float
    tag: str = ""


def sheet_shots(
    model: Model, clips: Sequence[int], held: tuple[int | None, float], options: BakeOptions
) -> list[Shot]:
    """Direction by direction, each clip in turn. With no clips, the `held` clip and time."""
    _check_count(options.directions * sum(_frame_count(model, clip, options.fps) for clip in clips))
    names = [model.clips[clip].name for clip in clips]
    takes: list[tuple[str, int | None, list[float]]] = [
        (name if names.count(name) == 1 else f"{name}_{clip}", clip, _times(model, clip, options))
        for name, clip in zip(names, clips, strict=True)
    ]
    takes = takes or [
        ("rest" if held[0] is None else model.clips[held[0]].name, held[0], [held[1]])
    ]
    yaws = [options.yaw + 360 * step / options.directions for step in range(options.directions)]
    return [
        Shot(clip, time, yaw, f"{name}_{round(yaw, 1) % 360:g}")
        for yaw in yaws
        for name, clip, times in takes
        for time in times
    ]


def turntable_shots(
    model: Model, clips: Sequence[int], held: tuple[int | None, float], options: BakeOptions
) -> list[Shot]:
    """One turn, during which the clips play in a loop."""
    _check_count(sum(_frame_count(model, clip, options.fps) for clip in clips))
    played = [(clip, time) for clip in clips for time in _times(model, clip, options)]
    loop: list[tuple[int | None, float]] = [*played] or [held]
    count = max(round((options.turn_seconds or _TURN_SECONDS) * options.fps), 1)
    if options.turn_seconds is None:
        count = max(round(count / len(loop)), 1) * len(loop)
    _check_count(count)
    return [Shot(*loop[i % len(loop)], options.yaw + 360 * i / count) for i in range(count)]


def _times(model: Model, clip: int, options: BakeOptions) -> list[float]:
    """Evenly spaced. A loop's last pose is its first, so it is left out; any other's is shown."""
    duration = model.clips[clip].duration
    first, last = (model.pose(clip, time) for time in (0, duration))
    size = np.ptp(first.bounds(), axis=0).max()
    parts = range(len(model.parts))
    loops = all(np.abs(first.positions(i) - last.positions(i)).max() <= size / 200 for i in parts)
    count = _frame_count(model, clip, options.fps)
    return list(np.linspace(0, duration, count, endpoint=not loops).tolist())


def _frame_count(model: Model, clip: int, fps: float) -> int:
    return max(round(model.clips[clip].duration * fps), 1)


def _check_count(frames: int) -> None:
    if frames > MAX_FRAMES:
        raise ParameterError(f"{frames:,} frames are over the limit of {MAX_FRAMES:,} a bake")
