"""Soft edges: telling them from hard ones, and taking the background out of them.

An edge pixel is a mix of the background B and the art's colour F further in. Its alpha is the
projection of (pixel - B) on (F - B), and its own colour is B + (pixel - B) / alpha.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from editor.core.pixels import OPAQUE, VISIBLE, Pixels, Words, as_pixels, as_words
from editor.sprite.cutout.background import Background, Floats, Plane
from editor.sprite.cutout.regions import Mask, Places
from editor.strokes.scheduler import in_threads

Coordinates = tuple[Places, Places]
"""Rows, and columns."""

_LINES, _SAMPLES = 192, 200_000
"""The most rows, and columns, along which edges are sampled; and the most pixels in them."""
BOLD = 64
"""Contrast that neither compression nor a smudge reaches."""
_DEEPEST = 32
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)
_HUE_WEIGHT = np.float32(0.2)
"""How much hue counts beside brightness, which compression keeps sharper."""
_SAME_BRIGHTNESS = 20


@dataclass(frozen=True)
class Edge:
    depth: int
    """How many pixels the background reaches into the art."""
    noise: float = 0
    """Levels of difference that mean nothing."""
    ringing: int = 0
    """Levels that noise reaches beside the art."""
    lossy: bool = False


def crossings(images: Sequence[Pixels], background: Background, tolerance: int) -> Floats:
    """(count, length, 3): lines of pixels that lead from the background into the art, less it."""
    found = [np.zeros((0, _DEEPEST + 4, 3), np.float32)]
    along = np.arange(_DEEPEST + 4)
    for pixels in images:
        for turned in (False, True):
            image = pixels.swapaxes(0, 1) if turned else pixels
            count, length = image.shape[:2]
            step = -(-count * len(images) // min(_LINES, _SAMPLES // length + 1))
            lines = np.arange(min(step, count) // 2, count, step)
            row, column = lines.repeat(length), np.tile(np.arange(length), len(lines))
            x, y = (row, column) if turned else (column, row)
            sampled = image[lines]
            colors = sampled[..., :3] - background.at(x, y, pixels.shape).reshape(-1, length, 3)
            visible = sampled[..., 3] > 0
            apart = abs(colors)
            art = (apart[..., 0] > tolerance) | (apart[..., 1] > tolerance)
            art |= apart[..., 2] > tolerance
            for way in (slice(None), slice(None, None, -1)):
                inside, seen = art[:, way], visible[:, way]
                line, start = np.nonzero((seen & ~inside)[:, :-1] & (seen & inside)[:, 1:])
                few = slice(None, None, len(line) // 2048 + 1)
                places = np.minimum(start[few, None] + 1 + along, length - 1)
                found.append(colors[:, way][line[few, None], places])
    return np.concatenate(found)


def is_anti_aliased(images: Sequence[Pixels], rgb: Sequence[int]) -> bool:
    """Whether the edges against that colour begin with mixes in all proportions, or with a blur."""
    lines = crossings(images, Background.flat(rgb), 0)
    first, contrast = lines[:, 0], abs(lines[:, :4]).max(axis=2)
    inner = lines[np.arange(len(lines)), 1 + contrast[:, 1:].argmax(axis=1)]
    alpha = _projection(first, inner)
    astray = abs(first - alpha[:, None] * inner).max(axis=1)
    mixed = (alpha > 0) & (alpha < 0.9) & (astray <= 2 + 0.06 * contrast[:, 0])
    thirds = np.bincount((alpha[mixed] / 0.3).astype(np.intp), minlength=3)
    # Pixel art's shading is a mix with black, so against black it takes more to tell.
    enough = 0.2 * len(lines) + 96 if max(rgb) < BOLD else max(0.1 * len(lines), 44)
    if mixed.sum() > min(enough, 0.75 * len(lines)) and thirds.min() > 0.08 * mixed.sum():
        return True
    faint = contrast[:, 0] <= 8
    rising = faint & (np.diff(contrast) > 0).all(axis=1)
    varied = len(np.unique(first[faint], axis=0)) >= 4
    return bool(rising.sum() > 0.4 * len(lines) or (varied and faint.sum() > 0.15 * len(lines)))


def ringing(lines: Floats, tolerance: int) -> int:
    """The contrast of the noise beside the art: crossings that stay faint, and fall back."""
    contrast = abs(lines[:, :5]).max(axis=2)
    risen = np.logical_and.accumulate(contrast > tolerance, axis=1)
    peaks = (contrast * risen).max(axis=1)
    false_starts = peaks[~risen[:, -1] & (peaks < BOLD)]
    # Thin, pale lines fall back too, but only noise is mostly very faint.
    if np.count_nonzero(false_starts <= 2 * tolerance) <= 0.1 * len(lines):
        return 0
    usual, high = np.percentile(false_starts, (50, 95))
    return round(min(1.5 * high, 4 * usual, BOLD))


def edge_depth(lines: Floats, lossy: bool) -> int:
    """How many pixels a usual crossing takes to reach the art's full colour."""
    if lossy:
        return min(edge_depth(each, lossy=False) for each in (lines, _sharp(lines)))
    contrast = abs(lines).max(axis=2)
    strong = contrast[contrast[:, :16].max(axis=1) >= contrast.max(initial=0) / 3]
    if not len(strong):
        return 1
    ahead = sliding_window_view(strong, 9, axis=1)
    close, far = ahead[..., 1:3].max(axis=2), ahead.max(axis=2)
    gain = close - ahead[..., 0]
    steepest = np.maximum(np.maximum.accumulate(gain, axis=1), strong[:, :1] - strong[:, 0].min())
    level = (gain <= steepest / 3) & (4 * close >= far)
    level[:, -1] = True
    usual = int(np.median(level.argmax(axis=1))) + 1
    return min(usual + usual // 6 * 2, _DEEPEST)  # A wide blur has a long foot and shoulder.


def unmixed(
    pixels: Pixels, kept: Mask, contrast: Plane, background: Background, edge: Edge
) -> Pixels:
    """The kept pixels alone, with the background taken out of those beside the others."""
    height, width = kept.shape
    source, result = as_words(pixels), np.empty((height, width), np.uint32)
    step, margin = max(height // 24, (1 << 17) // width, 4 * edge.depth), 3 * edge.depth

    def unmix_strip(top: int) -> None:
        rows = slice(top, top + step)
        np.multiply(source[rows], kept[rows], out=result[rows])
        first = max(top - margin, 0)
        seen = slice(first, top + step + margin)
        if not edge.depth or not kept[rows].any():
            return
        gone = ~kept[seen] & (source[seen] >= VISIBLE)
        (y, x), (inner_y, inner_x) = _ramps(contrast[seen], gone, kept[seen], edge)
        own = (y + first >= top) & (y + first < top + step)
        y, x, inner_y, inner_x = y[own] + first, x[own], inner_y[own] + first, inner_x[own]
        mixes, colors = source[y, x], source[inner_y, inner_x]
        if edge.lossy:
            colors = _past_the_smear(source, kept, inner_y, inner_x)
        behind = background.at(x, y, kept.shape)
        clean = as_words(_unmix(as_pixels(mixes), as_pixels(colors), behind, edge))
        is_mix = mixes >= OPAQUE
        if edge.lossy:
            # Art that is as bright as the background differs in hue alone, over a whole area.
            near = [_moved(y, x, way, kept) for way in ((0, 1), (0, -1), (1, 0), (-1, 0))]
            least = np.min([contrast[each] for each in near], axis=0)
            is_mix &= (least < BOLD) | (
                clean >> 24 > least * (192 / contrast[inner_y, inner_x].clip(1))
            )
        result[y, x] = np.where(is_mix, clean * (clean >= VISIBLE), mixes)

    in_threads(unmix_strip, range(0, height, step), 4)
    return as_pixels(result)


def _ramps(contrast: Plane, gone: Mask, kept: Mask, edge: Edge) -> tuple[Coordinates, Coordinates]:
    """The pixels over which contrast rises from the edge inwards, and where each rise ends."""
    pace = 1 + edge.depth // 6 * 2  # In a wide blur, the rise from pixel to pixel is lost in noise.
    stride, levels = contrast.shape[1] + 2 * pace, np.pad(contrast * kept, pace).ravel()
    sides = np.array([-1, 1, -stride, stride])
    around = pace * np.concatenate([sides, sides[:2] - stride, sides[:2] + stride])
    outside, waiting = np.pad(gone, pace).ravel(), np.pad(kept, pace).ravel()
    beside = outside[: -2 * stride] | outside[2 * stride :]
    beside |= outside[stride - 1 : -stride - 1] | outside[stride + 1 : 1 - stride]
    layer = np.flatnonzero(beside & waiting[stride:-stride]) + stride

    level = np.float32(0.86 if edge.lossy else 0.97)

    def climb(places: Places) -> Places:
        nearby = levels[places[:, None] + around]
        best = nearby.argmax(axis=1)
        highest = nearby[np.arange(len(best)), best]
        rises = highest * level > levels[places] + np.float32(edge.noise / 2)
        higher: Places = places + around[best] * rises
        return higher

    found, ends = [], []
    for steps in range(edge.depth, 0, -1):
        waiting[layer] = False
        end = climb(layer)
        rising = end != layer
        gain = levels[end] - levels[layer]
        for _ in range((steps - 1) // pace):
            further = climb(end)
            more = levels[further] - levels[end]
            # A rise that grows steeper again, when well under way, is an edge within the art.
            same_edge = (more <= gain) | (levels[end] < BOLD + gain)
            end, gain = np.where(same_edge, further, end), np.where(same_edge, more, gain)
        mixed = rising | (edge.lossy or edge.ringing > 0)
        found.append(layer[mixed])
        ends.append(end[mixed])
        beyond = (layer[rising | (pace > 1), None] + sides).ravel()
        beyond = np.sort(beyond[waiting[beyond]])
        layer = beyond[np.diff(beyond, prepend=-1) != 0]
    return (
        np.divmod(np.concatenate(found) - pace * (stride + 1), stride),
        np.divmod(np.concatenate(ends) - pace * (stride + 1), stride),
    )


def _past_the_smear(source: Words, kept: Mask, y: Places, x: Places) -> Words:
    """The colours here, or a little further from the edge where the art is as bright there."""
    inwards = np.zeros((2, len(y)), np.intp)
    for way in product((-3, 0, 3), repeat=2):
        inwards += np.outer(way, kept[_moved(y, x, way, kept)])
    steps = (2 * inwards / np.maximum(np.hypot(*inwards), 1)).round().astype(np.intp)
    further = _moved(y, x, list(steps), kept)
    here, there = source[y, x], source[further]
    change = _brightness(as_pixels(there)[:, :3].astype(np.float32) - as_pixels(here)[:, :3])
    return np.where(kept[further] & (abs(change[:, 0]) < _SAME_BRIGHTNESS), there, here)


def _moved(y: Places, x: Places, way: Sequence[Places | int], image: Mask) -> Coordinates:
    return (y + way[0]).clip(0, len(image) - 1), (x + way[1]).clip(0, image.shape[1] - 1)


def _unmix(mixes: Pixels, inner: Pixels, behind: Floats, edge: Edge) -> Pixels:
    mix, full = mixes[:, :3] - behind, inner[:, :3] - behind
    # What gets no stronger than the noise is a trace of something darker, and fades out.
    full *= np.maximum(edge.ringing / np.maximum(abs(full).max(axis=1, keepdims=True), 1), 1)
    if edge.lossy:  # Compression smears hue across an edge, and keeps brightness sharp.
        sharp = _sharp(full)
        doubt = np.minimum(edge.noise / 2 / np.maximum(abs(sharp).max(axis=1), 1), 0.125)
        alpha = _projection(_sharp(mix), sharp)
        alpha = ((alpha - doubt) / (1 - 2 * doubt)).clip(0, 1)
        astray = mix - alpha[:, None] * full
        mix = alpha[:, None] * full + _brightness(astray) * alpha[:, None]
    else:
        alpha = _projection(mix, full)
        # No less than leaves a colour that exists, so on the old background nothing changes.
        alpha = np.maximum(alpha, _least_alpha(mix, behind)).clip(0, 1)
    return _colors(mix, behind, alpha)


def faintest(mixes: Pixels, rgb: Sequence[int]) -> Pixels:
    """The faintest pixels that look like these, (count, 4), when they lie over that colour."""
    behind = np.array(rgb, np.float32)
    mix = mixes[:, :3] - behind
    return _colors(mix, behind, _least_alpha(mix, behind))


def _least_alpha(mix: Floats, behind: Floats) -> Floats:
    room = np.where(mix > 0, 255 - behind, behind)
    least: Floats = (abs(mix) / np.maximum(room, 1)).max(axis=1)
    return least


def _colors(mix: Floats, behind: Floats, alpha: Floats) -> Pixels:
    result = np.empty((len(mix), 4), np.uint8)
    result[:, :3] = (behind + mix / np.maximum(alpha, 1e-3)[:, None]).clip(0, 255).round()
    result[:, 3] = (alpha * 255).round()
    return result


def _brightness(colors: Floats) -> Floats:
    return (colors * _LUMA).sum(axis=-1, keepdims=True)  # type: ignore[no-any-return]


def _sharp(colors: Floats) -> Floats:
    brightness = _brightness(colors)
    return brightness + _HUE_WEIGHT * (colors - brightness)


def _projection(mix: Floats, full: Floats) -> NDArray[np.float32]:
    along, length = np.einsum("nc,nc->n", mix, full), np.einsum("nc,nc->n", full, full)
    return along / np.maximum(length, 1e-3)  # type: ignore[no-any-return]
