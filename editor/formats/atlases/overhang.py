"""Frames whose stored art sticks out of their declared size, as scaled exports' often do.

Such a frame is widened to hold all its art while it is outlined, and declared as before after.
"""

from dataclasses import replace

from editor.sprite.model import Region


def widened(region: Region) -> Region:
    width, height = region.upright
    left, top = region.offset
    size = (
        max(region.size[0], left + width, 1) - min(left, 0),
        max(region.size[1], top + height, 1) - min(top, 0),
    )
    return replace(region, size=size, offset=(max(left, 0), max(top, 0)))


def narrowed(packed: Region, declared: Region) -> Region:
    """Undo for a repacked region what `widened` did to the declared one."""
    if not declared.trim:
        return packed
    wide = widened(declared)
    (width, height), (left, top) = (
        [now - was + first for now, was, first in zip(*values, strict=True)]
        for values in (
            (packed.size, wide.size, declared.size),
            (packed.offset, wide.offset, declared.offset),
        )
    )
    return replace(packed, size=(width, height), offset=(left, top))
