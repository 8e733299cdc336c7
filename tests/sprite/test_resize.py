"""Trim, fit, anchor and scale."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from editor import Stroke, Style, outline
from editor.core.errors import RimlineError
from editor.sprite.model import Frame, Slice, SliceKey, Sprite
from editor.sprite.options import SpriteOptions
from editor.strokes.sizing import ANCHORS
from tests.exporting import facts, outline_sprite
from tests.sprite.art import BLUE, RED, blank, pixel_style, speckled, still

BLUE_RING = (Stroke(width=4, color="blue"),)


def ellipse(size, centre, radii):
    """Red, anti-aliased, over hidden green."""
    y, x = np.mgrid[: size[1], : size[0]] + 0.5
    away = np.hypot((x - centre[0]) / radii[0], (y - centre[1]) / radii[1])
    alpha = np.rint(np.clip((1 - away) * min(radii) + 0.5, 0, 1) * 255)
    return np.where(
        alpha[..., None], np.dstack([alpha * 0 + 255, 0 * alpha, 0 * alpha, alpha]), (0, 255, 0, 0)
    ).astype(np.uint8)


def box_of(pixels, least=128):
    ys, xs = np.nonzero(pixels[..., 3] >= least)
    return xs.min(), ys.min(), xs.max() + 1, ys.max() + 1


def centroid(weights):
    return tuple(
        np.average(axis + 0.5, weights=weights) for axis in np.indices(weights.shape)[::-1]
    )


def enlarged(pixels, times):
    return pixels.repeat(times, 0).repeat(times, 1)


def test_trim_crops_to_the_art_and_then_makes_room():
    art, padded = speckled(np.random.default_rng(0), 7, 5), blank(30, 20)
    art[0, 0] = art[-1, -1] = RED
    padded[3 : 3 + art.shape[0], 11 : 11 + art.shape[1]] = art
    assert np.array_equal(outline(padded, pixel_style(2, trim=True)), outline(art, pixel_style(2)))


@pytest.mark.parametrize("seed", range(25))
def test_fitted_art_and_its_strokes_just_fill_the_canvas(seed):
    rng = np.random.default_rng(seed)
    radii = rng.uniform(30, 150, 2)
    size = tuple((2 * radii + rng.integers(4, 90, 2)).astype(int))
    fit, anchor = tuple(rng.integers(40, 200, 2).tolist()), str(rng.choice(list(ANCHORS)))
    art = ellipse(size, radii + 2, radii)
    result = outline(art, Style(strokes=BLUE_RING, fit=fit, anchor=anchor))
    assert result.shape[1::-1] == fit
    zoom = min((np.array(fit) - 8) / (2 * radii))
    wanted = 2 * radii * zoom + 8
    start = (fit - wanted) * ANCHORS[anchor]
    # The art's own soft edge, a pixel wide, is zoomed with it.
    assert box_of(result) == pytest.approx((*start, *(start + wanted)), abs=1.5 + 2 * zoom)
    assert not (result[..., 1] * (result[..., 3] > 0)).any()
    row = result[round(start[1] + wanted[1] / 2)].astype(float)
    assert (row[:, 2] * row[:, 3]).sum() / 255**2 == pytest.approx(8, abs=0.6)


@pytest.mark.parametrize("sizing", [{}, {"trim": True}, {"fit": (61, 47)}])
@pytest.mark.parametrize("factor", [2, 3])
def test_scales_line_up(sizing, factor):
    art = ellipse((333, 200), (140.3, 90.7), (101, 63))
    one, more = (
        outline(art, Style(strokes=BLUE_RING, scale=each, **sizing)) for each in (1, factor)
    )
    assert more.shape[:2] == (one.shape[0] * factor, one.shape[1] * factor)
    reduced = more[..., 3].reshape(len(one), factor, -1, factor).mean(axis=(1, 3))
    assert centroid(reduced) == pytest.approx(centroid(one[..., 3]), abs=0.05)
    assert reduced.sum() == pytest.approx(one[..., 3].sum(), rel=0.01)


def test_each_scale_is_drawn_from_the_full_source():
    art = ellipse((256, 256), (128, 128), (128, 128))
    art[:, ::2, 0] = 0
    result = outline(art, Style(strokes=(), fit=(128, 128), scale=2))
    assert np.array_equal(result, art)


@pytest.mark.parametrize("scale", [0.25, 0.7, 1.5])
def test_large_art_is_resampled_without_seams(scale):
    art = np.random.default_rng(0).integers(0, 256, (1200, 1200, 4), np.uint8)
    size = (round(1200 * scale),) * 2
    whole = Image.fromarray(art).resize(size, Image.Resampling.BICUBIC)
    assert np.array_equal(outline(art, Style(strokes=(), scale=scale)), whole)


def test_pixel_art_is_enlarged_by_whole_numbers_with_its_outline():
    art = speckled(np.random.default_rng(1), 9, 9)
    assert np.array_equal(
        outline(art, pixel_style(scale=3)), enlarged(outline(art, pixel_style()), 3)
    )
    result = outline_sprite(still(art), pixel_style(scale=2.5))
    assert result.sprite.frames[0].size == (22, 22) and "scale is 2" in facts(result)[0]


@pytest.mark.parametrize(("pixel_size", "zoom", "width"), [(1, 6, 1), ("auto", 5, 5)])
def test_fitted_pixel_art_keeps_square_pixels(pixel_size, zoom, width):
    art = speckled(np.random.default_rng(2), 10, 10)
    art[0] = art[-1] = art[:, 0] = art[:, -1] = RED
    result = outline(art, pixel_style(fit=(64, 64), pixel_size=pixel_size))
    start = (64 - 10 * zoom) // 2
    inner = result[start : start + 10 * zoom, start : start + 10 * zoom]
    solid = enlarged(art, zoom)[..., 3] > 0
    assert np.array_equal(inner[solid], enlarged(art, zoom)[solid])
    assert box_of(result) == (start - width, start - width, 64 - start + width, 64 - start + width)


def test_frames_share_one_placement_which_pivots_and_slices_follow():
    centres = (60, 50), (140, 70)
    frames = tuple(Frame(ellipse((220, 130), at, (30, 30)), pivot=at) for at in centres)
    sprite = Sprite(frames, slices=(Slice("s", (SliceKey(0, (30, 20, 60, 60)),)),))
    result = outline_sprite(sprite, Style(strokes=BLUE_RING, fit=(78, 78), scale=2)).sprite
    for frame in result.frames:
        assert frame.size == (156, 156)
        assert frame.pivot == pytest.approx(centroid(frame.pixels[..., 3]), abs=0.6)
    x, y, width, height = result.slices[0].keys[0].bounds
    left, top, right, bottom = box_of(result.frames[0].pixels)
    assert (x, y, x + width, y + height) == pytest.approx(
        (left + 8, top + 8, right - 8, bottom - 8), abs=1
    )


def test_a_sheets_cells_are_each_what_a_frame_would_be():
    cells = [ellipse((50, 40), (20 + 4 * at, 20), (12, 9 + at)) for at in range(4)]
    sheet = blank(2 * 50 + 3 * 2, 2 * 40 + 3 * 2)
    for at, cell in enumerate(cells):
        sheet[2 + at // 2 * 42 :][:40, 2 + at % 2 * 52 :][:, :50] = cell
    style = Style(strokes=BLUE_RING, fit=(32, 32), scale=2)
    result = outline_sprite(still(sheet), style, SpriteOptions(grid=(50, 40), spacing=2, margin=2))
    frames = outline_sprite(Sprite(tuple(map(Frame, cells))), style).sprite.frames
    assert result.grid.cell == (64, 64)
    assert np.array_equal(
        result.grid.cut(result.sprite.frames[0].pixels), [f.pixels for f in frames]
    )


def test_what_lies_between_cells_is_scaled_with_them():
    sheet = speckled(np.random.default_rng(3), 13, 13)
    result = outline_sprite(
        still(sheet), Style(strokes=(), scale=2), SpriteOptions(grid=(4, 4), spacing=1, margin=1)
    )
    assert np.array_equal(result.sprite.frames[0].pixels, enlarged(sheet, 2))


def test_numbered_files_of_different_sizes_all_get_the_canvas():
    frames = (Frame(ellipse((s, s), (s / 2, s / 2), (s / 2, s / 2))) for s in (50, 100))
    result = outline_sprite(Sprite(tuple(frames), numbered=True), Style(fit=(40, 40))).sprite
    assert [frame.size for frame in result.frames] == [(40, 40)] * 2
    assert [np.ptp(box_of(frame.pixels)[::2]) for frame in result.frames] == pytest.approx(
        [21, 40], abs=1
    )


def test_a_kept_canvas_still_makes_room_when_it_is_fitted():
    result = outline_sprite(
        still(ellipse((80, 80), (40, 40), (40, 40))),
        Style(strokes=BLUE_RING, canvas="keep", fit=(32, 32)),
    )
    assert facts(result) == () and tuple(result.sprite.frames[0].pixels[16, 1]) == BLUE


@pytest.mark.parametrize("sizing", [{"trim": True}, {"fit": (8, 8)}, {"scale": 0.01}])
def test_nothing_visible_is_no_error(sizing):
    assert not outline(blank(5, 5), Style(**sizing)).any()


@pytest.mark.parametrize(
    ("style", "cause"),
    [
        (Style(fit=(16384, 16384), scale=2), "over the limit"),
        (Style(scale=64), "over the limit"),
        (Style(strokes=BLUE_RING, fit=(8, 100)), "no room for the art in 8×100"),
        (Style(strokes=(Stroke(width=300, method="smooth"),), scale=2), "at a scale of 2"),
    ],
)
def test_a_size_past_the_limits_is_refused_before_any_work(style, cause, monkeypatch):
    monkeypatch.delattr("editor.sprite.resize.resample")
    with pytest.raises(RimlineError, match=cause):
        outline_sprite(still(ellipse((300, 300), (150, 150), (99, 99))), style)


@pytest.mark.parametrize("text", ["2, 1", "2x,1x", "@2x, 1", [2, 1, 2]])
def test_scales_as_people_write_them(text):
    assert Style(scale=text).scale == (2, 1)
    with pytest.raises(ValueError, match="one scale"):
        outline(blank(2, 2), replace(Style(), scale=text))
