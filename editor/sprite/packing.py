"""Packing rectangles onto a small page."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from math import isqrt

from editor.sprite.model import Rect, Size


@dataclass(frozen=True)
class Packing:
    size: Size
    places: tuple[tuple[int, int], ...]


def pack(sizes: Sequence[Size], limit: int, gap: int, power_of_two: bool) -> Packing | None:
    """A small page, at most `limit` a side, with `gap` pixels between the rectangles."""
    if power_of_two:
        limit = 1 << limit.bit_length() - 1
    spaced = [(width + gap, height + gap) for width, height in sizes]
    area = sum(width * height for width, height in spaced)
    if area > (limit + gap) ** 2 or any(max(size) > limit for size in sizes):
        return None
    fitting = []
    widest = max((width for width, _ in sizes), default=1)
    # A near miss doubles a power-of-two page, and frames of like heights fit best in rows.
    packers = (_skyline, _shelves) if power_of_two else (_skyline,)
    for packer, width in product(packers, _widths(widest, area, limit, power_of_two)):
        places = packer(spaced, width + gap)
        corners = [(x + w, y + h) for (x, y), (w, h) in zip(places, sizes, strict=True)]
        right, bottom = (max(sides) for sides in zip((1, 1), *corners, strict=True))
        if power_of_two:
            right, bottom = next_power_of_two(right), next_power_of_two(bottom)
        if bottom <= limit:
            fitting.append(Packing((right, bottom), places))
    # The longer side counts for more, or the least area is often a thin tower.
    return min(fitting, key=lambda each: max(each.size) ** 1.25 * min(each.size), default=None)


def keep_rows(
    areas: Sequence[Rect], sizes: Sequence[Size], limit: int, gap: int, power_of_two: bool
) -> Packing | None:
    """Equal frames from a grid, such as a bake's, in the same columns and rows, if those fit."""
    if len(set(sizes)) != 1 or len({area[2:] for area in areas}) != 1:
        return None
    columns, rows = (
        {start: number for number, start in enumerate(sorted({area[axis] for area in areas}))}
        for axis in (0, 1)
    )
    if len(set(areas)) < len(areas) or len(columns) * len(rows) > 2 * len(areas):
        return None
    across, down = (side + gap for side in sizes[0])
    size = len(columns) * across - gap, len(rows) * down - gap
    if power_of_two:
        size = next_power_of_two(size[0]), next_power_of_two(size[1])
    places = tuple((columns[x] * across, rows[y] * down) for x, y, _, _ in areas)
    return Packing(size, places) if max(size) <= limit else None


def next_power_of_two(number: int) -> int:
    return 1 << (number - 1).bit_length()


def _widths(widest: int, area: int, limit: int, power_of_two: bool) -> list[int]:
    side = isqrt(area)
    if power_of_two:
        side = next_power_of_two(max(side, widest))
        widths = {side // 2, side, side * 2}
    else:
        widths = {max(widest, int(side * stretch)) for stretch in (1, 1.12, 1.3)}
    if side * 2 > limit:  # A tight fit may need the whole page.
        widths.add(limit)
    return sorted({min(width, limit) for width in widths if width >= widest})


def _skyline(sizes: Sequence[Size], width: int) -> tuple[tuple[int, int], ...]:
    """Tallest first, fills the skyline's lowest stretch, or else raises it to its neighbour."""
    waiting: dict[Size, list[int]] = {}
    for index in sorted(range(len(sizes)), key=lambda index: sizes[index][::-1], reverse=True):
        waiting.setdefault(sizes[index], []).append(index)
    for indices in waiting.values():
        indices.reverse()
    edges, levels = [0, width], [0]
    places = [(0, 0)] * len(sizes)
    while waiting:
        level = min(levels)
        at = levels.index(level)
        room = edges[at + 1] - edges[at]
        size = next((size for size in waiting if size[0] <= room), None)
        if size is None:
            levels[at] = min(levels[max(at - 1, 0) : at] + levels[at + 1 : at + 2])
        else:
            places[waiting[size].pop()] = edges[at], level
            if not waiting[size]:
                del waiting[size]
            if size[0] < room:
                edges.insert(at + 1, edges[at] + size[0])
                levels.insert(at, level)
            levels[at] += size[1]
        for right in (at + 1, at):
            if 0 < right < len(levels) and levels[right] == levels[right - 1]:
                del levels[right], edges[right]
    return tuple(places)


def _shelves(sizes: Sequence[Size], width: int) -> tuple[tuple[int, int], ...]:
    """Each row takes the widest of those left, for as long as any fits."""
    waiting = sorted(range(len(sizes)), key=sizes.__getitem__)
    places = [(0, 0)] * len(sizes)
    top = 0
    while waiting:
        left = height = 0
        while fitting := bisect(waiting, width - left, key=lambda index: sizes[index][0]):
            index = waiting.pop(fitting - 1)
            places[index] = left, top
            left, height = left + sizes[index][0], max(height, sizes[index][1])
        top += height
    return tuple(places)
