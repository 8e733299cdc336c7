"""Durations in a format's own unit."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from editor.sprite.model import Frame


def in_steps(frames: Sequence[Frame], step: int) -> list[int]:
    """Each duration in whole steps of `step` ms, rounded so that the animation does not drift."""
    ends = accumulate((frame.duration for frame in frames), initial=0)
    return [after - before for before, after in pairwise(round(end / step) for end in ends)]
