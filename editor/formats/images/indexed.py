"""Keeping indexed art indexed: old indices stay in place, and new colours are appended."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from editor.core.pixels import VISIBLE, Pixels, Words, as_pixels, as_words
from editor.formats.images.samples import strips
from editor.sprite.model import Frame, Traits

PALETTE_SIZE = 256


class Indexed(NamedTuple):
    palette: Pixels
    frames: tuple[Pixels, ...]


def kept_indexed(frames: Sequence[Frame], traits: Traits) -> Indexed | None:
    """The frames on their source's palette; None if it had none, or has no room."""
    if traits.palette is None:
        return None
    return index_frames(frames, traits.palette, exact=traits.bled)


def index_frames(frames: Sequence[Frame], palette: Pixels, *, exact: bool) -> Indexed | None:
    """The frames on `palette` plus the colours it lacks; None if they do not fit.

    Unless `exact`, all clear pixels that need a place share the first transparent entry.
    """
    colors: list[int] = as_words(palette).tolist() or [int(as_words(frames[0].pixels)[0, 0])]
    planes = []
    for frame in frames:
        words = as_words(frame.pixels)
        if frame.indices is None:
            plane = np.zeros(words.shape, np.uint8)
        else:
            plane = np.minimum(frame.indices, len(colors) - 1)
        for rows in strips(*words.shape):
            stale = np.array(colors, np.uint32).take(plane[rows]) != words[rows]
            places = _place(words[rows][stale], colors, exact)
            if places is None:
                return None
            plane[rows][stale] = places
        planes.append(plane)
    return Indexed(as_pixels(np.array(colors, np.uint32)), tuple(planes))


def distinct(words: Words) -> Words:
    """Sorted, without repeats. `np.unique` is slower, and imports masked arrays on first use."""
    ordered = np.sort(words, axis=None)
    first = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=first[1:])
    return ordered[first]


def _place(wanted: Words, colors: list[int], exact: bool) -> Pixels | None:
    """Where each wanted colour is in `colors`, to which the missing ones are added."""
    if not exact:
        wanted[wanted < VISIBLE] = next((c for c in colors if c < VISIBLE), 0)
    needed = distinct(wanted)
    if len(needed) > PALETTE_SIZE:
        return None
    colors += [color for color in needed.tolist() if color not in colors]
    if len(colors) > PALETTE_SIZE:
        return None
    places = np.array([colors.index(color) for color in needed.tolist()], np.uint8)
    return places.take(needed.searchsorted(wanted))
