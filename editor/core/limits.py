"""The largest inputs Rimline takes. Readers check them from the header, before allocating."""

import os

from editor.core.errors import RimlineError

MAX_SIDE = 16_384
MAX_PIXELS = 512_000_000
MAX_TRIANGLES = 5_000_000


def check_size(width: int, height: int, frames: int = 1) -> None:
    if max(width, height) > MAX_SIDE:
        raise RimlineError(f"{width}×{height} px is over the limit of {MAX_SIDE:,} px a side")
    if width * height * frames > MAX_PIXELS:
        raise RimlineError(
            f"{frames:,} frames of {width}×{height} px are over the limit of "
            f"{MAX_PIXELS // 1_000_000} megapixels"
        )


def check_triangles(count: int) -> None:
    if count > MAX_TRIANGLES:
        raise RimlineError(f"{count:,} triangles are over the limit of {MAX_TRIANGLES:,}")


def usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1
