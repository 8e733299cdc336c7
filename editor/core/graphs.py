"""Connected components: which items are joined, directly or through others."""

from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer]

_RUNS_AT_ONCE = 1 << 17
"""Joining takes a hundred bytes a run, and noise has a run to every four pixels."""


def components(one: Ints, other: Ints, count: int) -> NDArray[np.intp]:
    """The lowest member of the group that the links (one, other) put each item in."""
    labels = np.arange(count)
    while len(apart := (one != other).nonzero()[0]):
        one, other = one.take(apart), other.take(apart)
        np.minimum.at(labels, np.maximum(one, other), np.minimum(one, other))
        while np.count_nonzero((shorter := labels.take(labels)) != labels):
            labels = shorter.take(shorter)
        one, other = labels.take(one), labels.take(other)
    return labels


def joined_runs(starts: Ints, stops: Ints, stride: int, diagonal: bool = False) -> NDArray[np.intp]:
    """For a mask's runs, in rows `stride` apart: the first run of the region that each is in."""
    if len(starts) <= _RUNS_AT_ONCE:
        return _joined(starts, stops, stride, diagonal)
    # Each piece takes in the row below it, and what two pieces call the same run is joined after.
    labels = np.empty(len(starts), np.intp)
    starts_at, known, seams = range(0, len(starts), _RUNS_AT_ONCE), 0, []
    for first in starts_at:
        last = stops[min(first + _RUNS_AT_ONCE, len(stops)) - 1]
        end = bisect_left(starts, last + stride + diagonal)
        piece = first + _joined(starts[first:end], stops[first:end], stride, diagonal)
        seams.append(np.stack((labels[first:known], piece[: known - first])))
        labels[first:end], known = piece, end
    shared, links = np.unique(np.hstack(seams).ravel(), return_inverse=True)
    one, other = links.reshape(2, -1)
    labels[shared] = shared[components(one, other, len(shared))]
    for first in starts_at:
        piece = labels[first : first + _RUNS_AT_ONCE]
        piece[:] = labels[piece]
    return labels


def _joined(starts: Ints, stops: Ints, stride: int, diagonal: bool) -> NDArray[np.intp]:
    first = np.searchsorted(stops, starts + (stride - diagonal), side="right")
    counts = np.searchsorted(starts, stops + (stride + diagonal)) - first
    upper = np.repeat(np.arange(len(starts)), counts)
    lower = np.arange(len(upper)) + np.repeat(first - (np.cumsum(counts) - counts), counts)
    return components(upper, lower, len(starts))
