"""Wide, soft, rounded, mitred and blurred strokes, each against its own oracle; then together."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy import ndimage

from editor import Stroke, Style, outline
from editor.cli.main import run_command
from editor.formats.presets import find_preset, read_preset
from editor.strokes import DraftStack, least_padding, outline_stack, rasterizer, resolve, scheduler
from editor.strokes.kernel import bits
from editor.strokes.mattes import fades, quadtree, shaping, storage
from editor.strokes.style import SIDES
from tests.corpus import ART
from tests.strokes.making import (
    centres,
    drawn,
    load,
    padded,
    random_art,
    random_style,
    styled,
    white,
)
from tests.strokes.oracles import brush, polygon, signed_distance

seeds = pytest.mark.parametrize("seed", range(40))
few_seeds = pytest.mark.parametrize("seed", range(12))
BLOCK = white(np.full((12, 12), 255))
SHAPED = {"shaped": True}


def blobs(rng, size=(90, 70)):
    """Anti-aliased islands, with creases and bays between them."""
    coarse = Image.fromarray(rng.random((9, 9), dtype=np.float32))
    field = np.asarray(coarse.resize(size, Image.Resampling.BICUBIC))
    return white(((field - 0.72) * 4000 + 128).clip(0, 255))


def formula_error(art, width, softness):
    result = outline(art, styled("smooth", width=width, softness=softness))
    alpha = np.pad(padded(art, result)[..., 3], 1)
    distance, alpha = signed_distance(alpha)[1:-1, 1:-1], alpha[1:-1, 1:-1]
    coverage = ((width + softness + 0.5 - distance) / (1 + softness)).clip(0, 1)
    error = abs(result[..., 3] - (alpha + coverage * (255 - alpha)))
    return error[distance > -0.5].max()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("width", "softness"),
    [(0, 16), (6, 17), (0, 32), (16, 16), (1, 47), (4, 60), (100, 5), (100, 20), (1, 200)],
)
def test_a_soft_stroke_is_within_three_levels_of_the_formula(seed, width, softness):
    assert formula_error(blobs(np.random.default_rng(seed)), width, softness) <= 3


@pytest.mark.parametrize("softness", [5.3, 7.7, 13, 14, 15])
@pytest.mark.parametrize("width", [1.5, 7.5, 9.6, 10.5, 11, 11.5])
def test_so_is_a_short_one_from_its_start_to_its_end(width, softness):
    assert formula_error(blobs(np.random.default_rng(0)), width, softness) <= 3


@pytest.mark.parametrize("plan", fades._PLANS)
@pytest.mark.parametrize("seed", range(3))
def test_so_is_the_steepest_and_nearest_that_each_plan_takes(plan, seed):
    width = max(plan.least_near + 0.5, 0 if plan.least_length else 11)
    softness = max(plan.least_length, 6) - 1
    assert formula_error(blobs(np.random.default_rng(seed), (150, 110)), width, softness) <= 3


@pytest.mark.corpus
@pytest.mark.parametrize(("width", "softness"), [(0, 96), (12, 6), (24, 8), (64, 5)])
def test_so_is_one_on_real_art(width, softness):
    assert formula_error(load(ART / "hd/noto-emoji/512/emoji_u1f577.png"), width, softness) <= 3


@pytest.mark.parametrize("specks", [0, 0.002, 0.1])
@pytest.mark.parametrize(
    ("width", "softness"), [(0, 25), (2, 30), (11, 14), (20, 21), (1, 47), (25, 30), (40, 200)]
)
def test_so_is_a_soft_pixel_stroke_which_ends_exactly(specks, width, softness):
    rng = np.random.default_rng(0)
    art = white(255 * ((blobs(rng)[..., 3] > 127) | (rng.random((70, 90)) < specks)))
    result = outline(art, styled(width=width, softness=softness))
    distance = ndimage.distance_transform_edt(padded(art, result)[..., 3] == 0)
    depth = width + softness
    expected = 255 * ((depth + 1 - distance) / (1 + softness)).clip(0, 1) * (distance <= depth)
    assert abs(result[..., 3] - expected).max() <= 3
    assert not result[distance > depth].any()


@pytest.mark.parametrize("width", [97, 200.5])
def test_a_wide_hard_stroke_is_exact(width):
    art = blobs(np.random.default_rng(0))
    assert formula_error(art, width, 0) <= 1
    result = outline(art, styled(width=width))
    distance = ndimage.distance_transform_edt(padded(art, result)[..., 3] < 128)
    assert np.array_equal((result[..., 3] == 255)[distance > 0], (distance <= width)[distance > 0])


def test_a_wide_gradient_and_inherited_colour_follow_the_nearest_pixel():
    art = np.zeros((40, 40, 4), np.uint8)
    art[5, 5], art[30, 34] = (255, 0, 0, 255), (0, 0, 255, 255)
    result = outline(art, styled(width=40, inherit=1))
    y, x = np.indices(result.shape[:2]) - 40
    red, blue = np.hypot(y - 5, x - 5), np.hypot(y - 30, x - 34)
    assert (result[(red <= 40) & (red < blue)] == art[5, 5]).all()
    assert (result[(blue <= 40) & (blue < red)] == art[30, 34]).all()
    faded, nearest = outline(art, styled(width=40, color_end="lime")), np.minimum(red, blue)
    assert abs(faded[..., 1] - (nearest - 1) * 255 / 39)[(nearest > 0) & (nearest <= 40)].max() < 1


def test_the_work_of_a_soft_stroke_follows_its_area_and_not_its_reach(monkeypatch):
    art, passed = blobs(np.random.default_rng(0), (300, 300)), []
    take_moved = fades._take_moved

    def counted(flat, *arguments):
        passed.append(flat.size)
        take_moved(flat, *arguments)

    monkeypatch.setattr(fades, "_take_moved", counted)
    work = []
    for reach in 32, 512:
        area = outline(art, styled("smooth", width=reach, softness=reach))[..., 0].size
        work.append(sum(passed) / area)
        passed.clear()
    assert 0 < work[1] < work[0]


@pytest.mark.parametrize("shape", ["square", "diamond"])
@pytest.mark.parametrize(("width", "softness"), [(0, 120), (97.5, 3), (200, 60)])
def test_a_wide_straight_pixel_brush_counts_steps(shape, width, softness):
    art = blobs(np.random.default_rng(0))
    art[..., 3] = 255 * (art[..., 3] > 127)
    result = outline(art, styled(width=width, softness=softness, shape=shape))
    metric = "chessboard" if shape == "square" else "taxicab"
    steps = ndimage.distance_transform_cdt(padded(art, result)[..., 3] == 0, metric)
    depth = width + softness
    expected = 255 * ((depth + 1 - steps) / (1 + softness)).clip(0, 1) * (steps <= depth)
    assert abs(result[..., 3] - expected).max() <= 0.501


@pytest.mark.parametrize("shape", ["square", "diamond", "horizontal", "vertical"])
@pytest.mark.parametrize(("more", "softness"), [(100, 0), (230, 0), (90, 20)])
def test_a_wide_straight_brush_is_a_thin_one_dilated(shape, more, softness):
    frames = np.stack([blobs(np.random.default_rng(seed)) for seed in range(2)])
    thin, wide = (
        styled("smooth", width=width, softness=softness, shape=shape, padding=more + 25)
        for width in (4.3, 4.3 + more)
    )
    step = {
        "square": np.ones((3, 3)),
        "diamond": ndimage.generate_binary_structure(2, 1),
        "horizontal": np.ones((1, 3)),
        "vertical": np.ones((3, 1)),
    }[shape]
    results = outline_stack(frames, wide).pixels
    for art, result in zip(frames, results, strict=True):
        expected = outline_stack(art[None], thin, outline_only=True).pixels[0, ..., 3]
        is_clear = padded(art, result)[..., 3] == 0
        for _ in range(more):
            expected = ndimage.maximum_filter(expected, footprint=step)
        assert abs(result[..., 3].astype(int) - expected)[is_clear].max() <= 1


@pytest.mark.parametrize("shape", ["square", "vertical"])
def test_a_wide_straight_brush_takes_no_more_room_than_a_round_one_on_sparse_art(shape):
    art = white(np.pad(np.full((40, 40), 255), 1500))
    straight, round_ = (
        peak_bytes(art, styled("smooth", width=100, shape=each, canvas="keep"))
        for each in (shape, "round")
    )
    assert straight < 1.1 * round_


@pytest.mark.parametrize("width", [100, 130, 131, 301, 511])
def test_a_wide_square_brush_is_exact_on_crisp_art(width):
    whole, half = (
        outline(BLOCK, styled("smooth", width=width + more, shape="square")) for more in (0, 0.5)
    )
    assert (whole[..., 3] == 255).all()
    assert (half[0, 1:-1, 3] == 128).all()


@pytest.mark.parametrize("softness", [5, 6, 16, 24, 47, 63, 200])
@pytest.mark.parametrize("width", [0, 9, 12, 40, 65])
def test_a_fade_ends_within_its_padding(width, softness):
    art, style = white(np.full((9, 14), 255)), styled("smooth", width=width, softness=softness)
    roomy = outline(art, replace(style, padding=width + softness + 20))
    assert np.array_equal(padded(outline(art, style), roomy), roomy)


@few_seeds
def test_pixel_rounding_is_a_closing(seed):
    rng = np.random.default_rng(seed)
    art, width, radius = blobs(rng), rng.choice([0, 1, 3]), rng.choice([1, 4, 7.5])
    shape = rng.choice(["round", "square"])
    result = outline(art, styled(width=width, rounding=radius, shape=shape, padding=14))
    solid = padded(art, result)[..., 3] > 127
    stroke = ndimage.binary_dilation(solid, brush(shape, width, SIDES))
    expected = ndimage.binary_closing(stroke, brush("round", radius, SIDES))
    assert np.array_equal(result[~solid, 3] == 255, expected[~solid])


@pytest.mark.parametrize(("width", "radius"), [(4, 10), (8, 30), (2, 7)])
def test_smooth_rounding_fillets_the_notch_between_two_discs(width, radius):
    def discs(x, y):
        return np.hypot(abs(x) - 22, y) - 20

    result = outline(drawn(discs, 90), styled("smooth", width=width, rounding=radius))
    x, y = centres(result)
    height = np.sqrt((20 + width + radius) ** 2 - 22**2)  # Where the rolling disc comes to rest.
    in_notch = abs(x) < 22 * (1 - abs(y) / height)
    distance = np.where(in_notch, radius - np.hypot(x, abs(y) - height), discs(x, y) - width)
    error = abs(result[..., 3] / 255 - (0.5 - distance).clip(0, 1))[discs(x, y) > 1]
    assert error[error > 0].mean() < 0.1
    assert error.max() < 0.75  # The tip of the notch lies between two rows of pixels.


@pytest.mark.parametrize("sides", [3, 4, 6])
@pytest.mark.parametrize("turn", [0, 0.2, 0.5, 1.1])
@pytest.mark.parametrize("width", [3, 14])
def test_a_mitred_polygon_is_a_larger_polygon(sides, turn, width):
    angles = turn + np.arange(sides) * 2 * np.pi / sides
    shape = polygon(44 * np.stack([np.cos(angles), np.sin(angles)], axis=1))
    result = outline(drawn(shape, 96), styled("smooth", width=width, shape="miter"))
    distance = shape(*centres(result))
    error = abs(result[..., 3] / 255 - (width + 0.5 - distance).clip(0, 1))[distance > 1]
    assert error.max() < 0.3


def test_a_mitre_is_cut_off_at_four_widths():
    needle = polygon([(-40, -9), (40, 0), (-40, 9)])
    result = outline(drawn(needle, 84), styled("smooth", width=6, shape="miter"))
    assert centres(result)[0][result[..., 3] > 127].max() == pytest.approx(38 + 24, abs=3)


@pytest.mark.parametrize("method", ["pixel", "smooth"])
@pytest.mark.parametrize("radius", [6, 9, 14, 23, 40])
def test_a_mitre_leaves_curves_round(method, radius):
    art = drawn(lambda x, y: np.hypot(x - 0.3, y + 0.1) - radius, 84)
    mitred = outline(art, styled(method, width=8, shape="miter"))
    plain = padded(outline(art, styled(method, width=8)), mitred)
    assert np.array_equal(mitred, plain)


@pytest.mark.parametrize("method", ["pixel", "smooth"])
@pytest.mark.parametrize("side", [4, 7, 11, 12, 18, 19, 20, 40])
def test_a_mitred_block_is_a_block(method, side):
    art = white(np.full((side, side), 255))
    result = outline(art, styled(method, width=3, shape="miter", padding=4))
    assert np.array_equal(result[..., 3], np.pad(np.full((side + 6,) * 2, 255), 1))


@pytest.mark.corpus
def test_a_stray_pixel_grows_no_spike():
    art = load(ART / "pixel/kenney/pixelcarpack_kenney/PNG/Characters/man_walk2.png")
    result = outline(art, styled("smooth", width=9, shape="miter"))
    distance = ndimage.distance_transform_edt(padded(art, result)[..., 3] < 128)
    assert distance[result[..., 3] > 127].max() < 9 * 1.7


def test_an_inside_mitre_is_sharp_around_a_hole():
    art = white(np.pad(np.zeros((10, 10)), 15, constant_values=255))
    result = outline(art, styled(width=4, shape="miter", position="inside"))
    assert np.array_equal(result, outline(art, styled(width=4, shape="square", position="inside")))


@pytest.mark.parametrize("blur", [0.5, 3, 9, 10, 16, 21, 40, 81, 200])
def test_blur_is_a_gaussian_of_the_filled_stroke(blur):
    art = blobs(np.random.default_rng(1))
    result = outline(art, styled(width=5, blur=blur))
    solid = padded(art, result)[..., 3] > 127
    filled = ndimage.binary_dilation(solid, brush("round", 5, SIDES)) * 255.0
    expected = ndimage.gaussian_filter(filled, blur / 2, mode="constant")
    assert abs(result[..., 3] - expected)[padded(art, result)[..., 3] == 0].max() <= 3


@pytest.mark.parametrize(("side", "blur"), [(60, 12), (256, 90), (260, 200), (270, 400)])
def test_an_inside_blur_is_an_inner_shadow(side, blur):
    art = white(np.full((side, side), 255))
    result = outline(art, styled("smooth", width=0, blur=blur, position="inside"))
    expected = ndimage.gaussian_filter(np.full((side, side), 255.0), blur / 2, mode="constant")
    assert abs(result[..., 0] - expected).max() <= 3


@seeds
def test_sides_are_the_brush_that_they_describe(seed):
    rng = np.random.default_rng(seed)
    art, shape = random_art(rng), rng.choice(["round", "square", "diamond"])
    width, sides = rng.choice([1, 1, 2, 3.7, 9]), [side for side in SIDES if rng.random() < 0.6]
    result = outline_stack(
        art[None], styled(width=width, shape=shape, sides=sides), outline_only=True
    )
    solid = padded(art, result.pixels[0])[..., 3] > 127
    expected = ndimage.binary_dilation(solid, brush(shape, width, sides)) & ~solid
    assert np.array_equal(result.pixels[0, ..., 3] > 0, expected)


@pytest.mark.parametrize(("width", "softness"), [(41, 0), (150, 0), (239, 0), (20, 30), (90, 5)])
def test_wide_sides_are_a_sector_of_the_disc(width, softness):
    art, sides = np.zeros((30, 40, 4), np.uint8), ["n", "ne", "e", "sw"]
    art[3, 5] = art[25, 31] = art[12, 12] = 255
    result = outline(art, styled(width=width, softness=softness, sides=sides))
    depth, expected = width + softness, np.zeros(result.shape[:2])
    y, x = np.ogrid[-depth : depth + 1, -depth : depth + 1]
    fade = ((depth + 1 - np.hypot(x, y)) / (1 + softness)).clip(0, 1) * brush("round", depth, sides)
    for top, left in np.argwhere(art[..., 3]):
        part = expected[top : top + len(fade), left : left + len(fade)]
        np.maximum(part, fade * 255, out=part)
    assert abs(result[..., 3] - expected).max() <= (3 if softness else 0)


def test_one_smooth_side_draws_the_shape_out_and_stays_anti_aliased():
    art = drawn(lambda x, y: np.hypot(x - 0.3, y) - 15.4, 40)
    result = outline(art, styled("smooth", width=10, sides="s"))
    swept = drawn(lambda x, y: np.hypot(x - 0.3, y - y.clip(0, 10)) - 15.4, 60)
    error = abs(result[..., 3] / 255 - swept[..., 3] / 255)[30:]
    assert error.max() < 0.35
    assert error[error > 0].mean() < 0.1


def test_a_flank_is_the_arts_own_edge_even_near_other_art():
    def leg(x, y):
        return np.maximum(abs(x - 10 - 0.3 * y) - 6, abs(y) - 40)

    art = drawn(lambda x, y: np.minimum(leg(x, y), np.hypot(x + 5, y + 25) - 3), 120)
    result = outline(art, styled("smooth", width=30, sides="s se e"))[..., 3].astype(int)
    moved = np.roll(padded(art, result)[..., 3], 30, axis=0)
    flank = np.s_[108:125, 80:96]
    assert np.count_nonzero(moved[flank] % 255) > 15
    assert abs(result - moved)[flank].max() < 32


def test_north_is_the_upper_edge_inside_too():
    result = outline(BLOCK, styled(position="inside", sides="n"))
    assert (result[0, :, 0] == 0).all()
    assert (result[1:] == 255).all()


@pytest.mark.parametrize("method", ["pixel", "smooth"])
@pytest.mark.parametrize("border", [2, 9])
def test_a_stroke_around_strokes_follows_them(method, border):
    art = drawn(lambda x, y: np.hypot(x, y) - 15, 32)
    shadow = Stroke(method=method, color="red", width=3, offset=(2, 4), around="strokes")
    result = outline(art, Style(strokes=(Stroke(method=method, width=border), shadow)))
    assert len(result) == 32 + 2 * (border + 3 + 4)
    x, y = centres(result)
    past = np.hypot(x - 2, y - 4) - (15 + border + 3)
    is_clear_of_border = np.hypot(x, y) > 16 + border
    slack = 1.5 if method == "pixel" else 0.7
    assert (result[is_clear_of_border & (past < -slack)] == (255, 0, 0, 255)).all()
    assert not result[is_clear_of_border & (past > slack), 3].any()


@pytest.mark.parametrize("holes", ["outline", "fill"])
def test_a_shadow_around_a_stroke_has_its_very_edge(holes):
    art, border = blobs(np.random.default_rng(0)), Stroke(method="smooth", width=3)
    shadow = Stroke(method="smooth", width=0, offset=(100, 0), around="strokes")
    alpha = outline(art, Style(strokes=(border, shadow), holes=holes))[..., 3]
    own, moved = alpha[:, 98:198], alpha[:, 198:]
    is_edge = (own[:, : moved.shape[1]] > 0) & (moved > 0) & (moved < 255)
    assert is_edge.sum() > 100
    assert np.array_equal(moved[is_edge], own[:, : moved.shape[1]][is_edge])


@pytest.mark.parametrize("method", ["pixel", "smooth", "shader"])
def test_ground_is_the_lowest_solid_row_of_any_frame(method):
    frames = np.zeros((2, 20, 12, 4), np.uint8)
    frames[0, 4:15, 3:9] = frames[1, 2:10, 3:9] = 255
    style = styled(method, width=10 if method == "shader" else 3, padding=4)
    expected = outline_stack(frames, style).pixels
    assert expected[0, 4 + 15].any()
    expected[:, 4 + 15 :] = 0
    grounded = resolve(replace(style, ground=True), list(frames))
    assert np.array_equal([outline(frame, grounded) for frame in frames], expected)


@pytest.mark.parametrize("degrees", [0, 90, 180, -90, 30])
def test_an_angled_gradient_spans_the_art(degrees):
    art = white(np.pad(np.full((21, 41), 255), ((3, 9), (7, 1))))
    result = outline(art, styled(width=2, color_end="white", gradient_angle=degrees))
    y, x = np.indices(result.shape[:2]) - np.array([2 + 3 + 10, 2 + 7 + 20])[:, None, None]
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    expected = (0.5 + (x * cos - y * sin) / (40 * abs(cos) + 20 * abs(sin))).clip(0, 1) * 255
    stroke = (result[..., 3] > 0) & (padded(art, result)[..., 3] == 0)
    assert abs(result[..., 0] - expected)[stroke].max() <= 1


@few_seeds
def test_fill_also_fills_what_the_stroke_encloses(seed):
    art = blobs(np.random.default_rng(seed))
    result = outline(art, styled(width=4, holes="fill"))
    solid = padded(art, result)[..., 3] > 127
    expected = ndimage.binary_fill_holes(ndimage.binary_dilation(solid, brush("round", 4, SIDES)))
    assert np.array_equal(result[~solid, 3] == 255, expected[~solid])
    smooth = outline(art, styled("smooth", width=4, holes="fill"))[..., 3]
    for walls in smooth > 127, smooth == 255:
        assert (smooth[ndimage.binary_fill_holes(walls) & ~walls & ~solid] == 255).all()


def test_enlarged_pixel_art_inherits_its_nearest_edge_colour():
    small = np.full((5, 5, 4), (20, 30, 40, 255), np.uint8)
    small[0, 1:4:2, :3] = 250, 240, 0
    art = small.repeat(4, 0).repeat(4, 1)
    result = outline(art, styled(shape="square", width=4, inherit=1))
    assert np.array_equal(result, np.pad(art, ((4, 4), (4, 4), (0, 0)), mode="edge"))


def test_a_selective_outline_keeps_to_the_hue_that_it_touches():
    hair, dark_hair, green = (150, 100, 50, 255), (44, 22, 8, 255), (60, 70, 30, 255)
    art = np.full((6, 6, 4), hair, np.uint8)
    art[2, 2], art[3, 3] = dark_hair, green
    assert tuple(outline(art, styled(inherit=0.5, palette="sprite"))[0, 3]) == dark_hair
    art[2, 2] = hair
    assert tuple(outline(art, styled(inherit=0.5, palette="sprite"))[0, 3]) == hair


@seeds
def test_together_they_never_clip(seed):
    rng = np.random.default_rng(seed)
    art, style = random_art(rng), random_style(rng, SHAPED, ground=rng.random() < 0.3)
    roomy = outline(art, replace(style, padding=least_padding(style, (1, 1)) + 9))
    assert np.array_equal(padded(outline(art, style), roomy), roomy)
    kept, margin = outline(art, replace(style, canvas="keep")), (len(roomy) - len(art)) // 2
    assert np.array_equal(kept, roomy[margin:-margin, margin:-margin])


@seeds
def test_a_stroke_wider_than_its_kept_canvas_is_the_grown_one_cut_off(seed):
    rng = np.random.default_rng(seed)
    art, style = random_art(rng, 12), random_style(rng, {"width": 70, "inherit": 0})
    art[..., 3] = 255 * (art[..., 3] > 127)  # Under translucent art, each width rounds its own way.
    grown, kept = (outline_stack(art[None], replace(style, canvas=c)) for c in ("grow", "keep"))
    margin = (grown.pixels.shape[1] - len(art)) // 2
    inner = np.s_[0, margin : margin + art.shape[0], margin : margin + art.shape[1]]
    assert np.array_equal(kept.pixels[0], grown.pixels[inner])
    grown.pixels[inner] = 0
    assert kept.clipped == grown.pixels.any()


@pytest.mark.parametrize("method", ["pixel", "smooth"])
@pytest.mark.parametrize(
    "fields",
    [
        {"width": 100},
        {"width": 100, "shape": "miter", "offset": (9, -4)},
        {"width": 20, "softness": 150, "color_end": "red"},
        {"width": 3, "blur": 90, "color_end": "red"},
        {"width": 3, "blur": 90, "rounding": 20},
        {"width": 1, "offset": (400, 0)},
        {"width": 100, "sides": "n ne e se"},
        {"width": 100, "shape": "square"},
        {"width": 0, "softness": 150, "shape": "diamond", "offset": (9, -4)},
        {"width": 100, "shape": "horizontal", "color_end": "red"},
        {"width": 9, "softness": 40, "sides": "w sw", "shape": "square", "offset": (3, 5)},
        {"width": 30, "sides": "nw n", "color_end": "red"},
    ],
)
def test_a_far_reaching_stroke_on_a_kept_canvas_is_the_grown_one_cut_off(method, fields):
    art, style = white(np.pad(np.full((30, 40), 255), (6, 170))), styled(method, **fields)
    grown, kept = outline(art, style), outline_stack(art[None], replace(style, canvas="keep"))
    margin = (len(grown) - len(art)) // 2
    assert np.array_equal(kept.pixels[0], grown[margin:-margin, margin:-margin])
    assert kept.clipped


@pytest.mark.parametrize("size", [(40, 40), (100, 64), (64, 400), (400, 64), (256, 256)])
@pytest.mark.parametrize(("width", "softness"), [(2, 100), (2, 250), (100, 90), (120, 80)])
@pytest.mark.parametrize("place", [0, 0.5, 1])
def test_a_fade_on_a_kept_canvas_follows_the_formula_in_each_frame(size, width, softness, place):
    top, left = (int(place * (side - 32)) for side in size)
    frames = np.zeros((4, *size, 4), np.uint8)
    frames[1:3, top : top + 32, left : left + 32] = 255
    style = styled("smooth", width=width, softness=softness, canvas="keep")
    alphas = outline_stack(frames, style).pixels[..., 3]
    distance = signed_distance(np.pad(frames[1, ..., 3], 1))[1:-1, 1:-1]
    expected = 255 * ((width + softness + 0.5 - distance) / (1 + softness)).clip(0, 1)
    assert abs(alphas[1:3] - expected).max() <= 3
    assert not alphas[[0, 3]].any()


@pytest.mark.parametrize("canvas", ["wrap", "wrap-x", "wrap-y"])
@pytest.mark.parametrize(("width", "softness"), [(2, 100), (2, 512), (100, 90)])
@pytest.mark.parametrize("size", [(16, 16), (40, 230), (230, 40)])
@pytest.mark.parametrize("position", ["outside", "inside"])
def test_so_does_one_on_a_wrapped_canvas(canvas, width, softness, size, position):
    figure = np.zeros((4, *size), np.uint8)
    figure[1:3, :9, -9:] = 255
    is_inside = position == "inside"
    if is_inside and canvas != "wrap":
        figure[:, [0, -1]] |= np.uint8(255 * (canvas == "wrap-x"))  # Beyond those, all is clear.
        figure[:, :, [0, -1]] |= np.uint8(255 * (canvas == "wrap-y"))
    frames = np.stack([white(~each if is_inside else each) for each in figure])
    style = styled("smooth", width=width, softness=softness, canvas=canvas, position=position)
    results = outline_stack(frames, style).pixels
    down, across = (size[0] * (canvas != "wrap-x"), size[1] * (canvas != "wrap-y"))
    for own, result in zip(figure, results, strict=True):
        tiled = np.pad(np.pad(own, ((down,) * 2, (across,) * 2), "wrap"), 1)
        distance = signed_distance(tiled) if own.any() else np.full(tiled.shape, np.inf)
        distance = distance[1 + down :, 1 + across :][: size[0], : size[1]]
        expected = 255 * ((width + softness + 0.5 - distance) / (1 + softness)).clip(0, 1)
        drawn = ~result[..., 0] if is_inside else result[..., 3]
        assert abs(drawn - expected)[own == 0].max() <= 3


def test_a_wide_blur_on_a_wrapped_tile_is_its_mean():
    alpha = np.pad(np.full((8, 12), 255), ((0, 8), (3, 5)))
    result = outline(white(alpha), styled(width=0, blur=512, canvas="wrap"))
    assert abs(result[alpha == 0, 3] - alpha.mean()).max() <= 1


def test_a_wide_rounding_fills_a_wrapped_tile_that_has_any_art():
    frames = np.zeros((2, 16, 20, 4), np.uint8)
    frames[0, 3, 3] = 255
    full, empty = outline_stack(frames, styled(rounding=512, canvas="wrap")).pixels[..., 3]
    assert (full == 255).all()
    assert not empty.any()


@pytest.mark.parametrize("fringe", [0, 127])
@pytest.mark.parametrize("softness", [0.1, 0.25, 0.5, 1, 1.1, 1.5, 2, 3, 4, 5])
def test_a_short_fade_reaches_every_pixel_that_it_should(softness, fringe):
    """A fringe puts the contour almost a whole pixel out from the solid ones."""
    art = white(np.pad(BLOCK[..., 3], 1, constant_values=fringe))
    for width in (*np.arange(0.5, 40, 0.7), 1.49, 7.49):
        result = outline(art, styled("smooth", width=width, softness=softness))
        distance = signed_distance(np.pad(padded(art, result)[..., 3], 1))[1:-1, 1:-1]
        assert result[distance < width + softness + 0.45, 3].all()


@pytest.mark.parametrize("softness", [20, 60, 100, 130, 200])
def test_a_soft_shadow_of_no_width_is_solid_throughout(softness):
    art = white(np.full((500, 500), 255))
    result = outline(art, styled("smooth", width=0, softness=softness, offset=(510, 0)))
    margin = (len(result) - 500) // 2
    assert (result[margin + 1 : margin + 499, margin + 511 : margin + 1009, 3] == 255).all()


def test_a_gradient_that_is_still_clear_at_the_canvas_edge_is_clipped():
    style = styled("smooth", canvas="keep", width=200, color="#00000000", color_end="#00000010")
    assert outline_stack(BLOCK[None], style).clipped


@pytest.mark.parametrize(
    ("canvas", "fields"),
    [
        ("keep", {"softness": 512}),
        ("keep", {"blur": 512}),
        ("keep", {"width": 512, "sides": "n ne e"}),
        ("wrap", {"softness": 512}),
        ("wrap", {"blur": 512}),
        ("wrap", {"rounding": 512}),
    ],
)
def test_a_tile_takes_little_room_however_far_its_stroke_reaches(canvas, fields):
    assert peak_bytes(white(np.eye(16) * 255), styled("smooth", canvas=canvas, **fields)) < 2e6


@pytest.mark.parametrize("position", ["outside", "inside"])
@pytest.mark.parametrize("fields", [{}, {"blur": 30}, {"rounding": 3, "softness": 4}])
def test_a_brush_that_points_at_none_of_the_sides_draws_nothing(position, fields):
    style = styled(shape="vertical", sides=("e", "nw"), position=position, canvas="keep", **fields)
    art = white(np.pad(np.full((12, 12), 255), 5))
    assert np.array_equal(outline(art, style), art)


def peak_bytes(art, style):
    outline(art, style)  # The first call imports.
    tracemalloc.start()
    outline(art, style)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


@pytest.mark.parametrize("canvas", ["keep", "wrap"])
@pytest.mark.parametrize("fields", [{}, {"shape": "miter"}, {"softness": 512}])
def test_the_widest_stroke_on_a_small_tile_takes_little_room(canvas, fields):
    art, style = white(np.eye(16) * 255), styled("smooth", width=512, canvas=canvas, **fields)
    assert (outline(art, style)[..., 3] == 255).all()
    assert peak_bytes(art, style) < 2_000_000


@seeds
def test_together_they_wrap(seed):
    rng = np.random.default_rng(seed)
    art = np.tile(random_art(rng), (41, 41, 1))[:37, :41]
    style = random_style(rng, SHAPED | {"gradient_angle": None}, canvas="wrap", holes="outline")
    style = resolve(style, [art])
    tiled = outline(np.tile(art, (5, 5, 1)), replace(style, canvas="keep"))
    assert np.array_equal(outline(art, style), tiled[74:111, 82:123])


@pytest.mark.parametrize("canvas", ["wrap", "wrap-x", "wrap-y"])
@pytest.mark.parametrize("fields", [{}, {"offset": (9, -5)}, {"rounding": 3}, {"sides": "n ne e"}])
@pytest.mark.parametrize("size", [(31, 300), (300, 31), (170, 170)])
def test_a_wrapped_mitre_reaches_in_from_tiles_far_off(canvas, fields, size):
    spike = Image.new("L", (600, 600))
    ImageDraw.Draw(spike).polygon([(4, 10), (110, 100), (30, 110)], 255)
    art = white(np.roll(np.asarray(spike.reduce(4).crop((0, 0, *size))), (-20, -25), (0, 1)))
    style = styled("smooth", width=30, shape="miter", **fields)
    down, across = 5 * (canvas != "wrap-x"), 5 * (canvas != "wrap-y")
    tiled = outline(np.tile(art, (2 * down + 1, 2 * across + 1, 1)), replace(style, canvas="keep"))
    expected = tiled[down * size[1] :, across * size[0] :][: size[1], : size[0]]
    assert np.array_equal(outline(art, replace(style, canvas=canvas)), expected)


def test_the_widest_mitre_on_a_large_wrapped_tile_stays_within_the_memory_bound():
    art = blobs(np.random.default_rng(0), (2048, 2048))
    style = styled("smooth", width=512, shape="miter", canvas="wrap")
    assert art.nbytes + peak_bytes(art, style) < 4 * art.nbytes + (32 << 20)


@pytest.mark.filterwarnings("error")
@seeds
def test_together_they_are_the_same_in_stacks_tiles_and_drafts(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    frames = np.stack([blobs(rng, (330, 60)) for _ in range(2)])
    frames[..., :3] = rng.integers(0, 256, frames[..., :3].shape)
    wide = [{}, {"softness": 30}, {"blur": 22}, {"width": 39, "softness": 7}][seed % 4]
    canvas, ground = rng.choice(["grow", "keep", "wrap", "wrap-x"]), rng.random() < 0.3
    style = resolve(random_style(rng, SHAPED | wide, canvas=canvas, ground=ground), frames)
    alone = np.stack([outline(frame, style) for frame in frames])
    assert np.array_equal(outline_stack(frames, style).pixels, alone)
    top, left = style.padding + 5, style.padding + 270
    draft = DraftStack(frames).render(style, (left, top, 30, 41))
    assert np.array_equal(draft, alone[:, top : top + 41, left : left + 30])
    monkeypatch.setattr(scheduler, "_TILE_AREA", 12_000)
    monkeypatch.setattr(rasterizer, "_MATTE_PIXELS", 1)
    monkeypatch.setattr(quadtree, "_PAIRS", 2000)
    monkeypatch.setattr(fades, "_STRIP_PIXELS", 9000)
    monkeypatch.setattr(shaping, "_RAW_BYTES", 0)
    monkeypatch.setattr(shaping, "_RAW_BYTES_A_PIXEL", seed % 2)
    monkeypatch.setattr(storage, "_STRIP_ROWS", 24)
    assert np.array_equal(outline_stack(frames, style).pixels, alone)


@pytest.mark.parametrize(
    "fields", [{"blur": 8}, {"softness": 8}, {"shape": "miter"}, {"rounding": 9}, {"width": 100}]
)
@pytest.mark.parametrize("corner", [(0, 0), (1, 0), (0, 1), (1, 1)])
def test_a_draft_that_cuts_through_solid_art_is_exact_at_the_canvas_edge(fields, corner):
    art = white(np.full((600, 600), 255))
    style = resolve(styled("smooth", **{"width": 12} | fields), [art])
    whole = outline(art, style)
    left, top = (at * (len(whole) - 200) for at in corner)
    draft = DraftStack(art[None]).render(style, (left, top, 200, 200))[0]
    assert np.array_equal(draft, whole[top : top + 200, left : left + 200])


@pytest.mark.parametrize(("width", "softness"), [(12, 5), (30, 6), (45, 9), (30, 30), (70, 70)])
def test_identical_frames_get_identical_fades(width, softness):
    frames = np.stack([white(np.full((1, 1), 255))] * 3)
    first, *rest = outline_stack(frames, styled("smooth", width=width, softness=softness)).pixels
    assert all(np.array_equal(first, each) for each in rest)


@pytest.mark.parametrize("style", [styled(width=30, softness=9), styled("smooth", softness=60)])
def test_a_contour_may_come_in_batches(style, monkeypatch):
    art = blobs(np.random.default_rng(0))
    whole = outline(art, style)
    monkeypatch.setattr(bits, "_BATCH", 150)
    assert np.array_equal(outline(art, style), whole)


def test_a_reduced_draft_looks_like_the_reduced_result():
    art = drawn(lambda x, y: np.hypot(abs(x) - 32, y) - 28, 128)
    style = resolve(styled("smooth", width=4, rounding=24, blur=8, ground=True), [art])
    exact = np.asarray(Image.fromarray(outline(art, style)).reduce(4))
    draft = DraftStack(art[None]).render(style, (0, 0, 160, 160), 4)[0]
    assert abs(draft[..., 3].astype(int) - exact[..., 3]).max() < 40


@pytest.mark.parametrize(
    "fields",
    [
        {"blur": 6},
        {"blur": 200},
        {"rounding": 40, "holes": "fill"},
        {"sides": "s se"},
        {"shape": "miter"},
    ],
)
def test_memory_stays_within_the_bound(fields, monkeypatch):
    monkeypatch.setattr(scheduler, "_limit", 8)
    art = blobs(np.random.default_rng(0), (3000, 3000))
    tracemalloc.start()
    result = outline(art, styled("smooth", width=8, **fields))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert art.nbytes + peak < 4 * result.nbytes + (32 << 20)


@pytest.mark.parametrize("fields", [{"around": "strokes"}, {"blur": 4, "inherit": 0.5}])
def test_so_does_that_of_many_strokes(fields):
    art = blobs(np.random.default_rng(0), (1500, 1500))
    strokes = [Stroke(method="smooth", width=2 + n / 8, **fields) for n in range(32)]
    tracemalloc.start()
    result = outline(art, Style(strokes=strokes))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert art.nbytes + peak < 4 * result.nbytes + (32 << 20)


@pytest.mark.parametrize("spelling", ["e,n", "n e", ["E", "n", "n"]])
def test_sides_are_read_in_any_order(spelling):
    assert Stroke(sides=spelling).sides == ("n", "e")


def sticker(**fields):
    """The built-in preset's backing, without its shadow."""
    style = read_preset(find_preset("sticker").path).style
    return replace(style, strokes=(replace(style.strokes[0], **fields),))


def test_a_sticker_is_solid_under_translucent_art():
    result = outline(white(np.full((20, 20), 180)), sticker())
    assert (result[13:33, 13:33] == 255).all()


@pytest.mark.corpus
@pytest.mark.parametrize("fields", [{"width": 24}, {"width": 24, "rounding": 0}, {}])
def test_the_snowflake_sticker_is_one_solid_backing(fields):
    alpha = outline(load(ART / "hd/noto-emoji/512/emoji_u2744.png"), sticker(**fields))[..., 3]
    assert ndimage.label(alpha > 127)[1] == 1
    assert (
        alpha[ndimage.binary_erosion(ndimage.binary_fill_holes(alpha > 127), iterations=4)] == 255
    ).all()


def test_flags_reach_each_cell_of_a_sheet(tmp_path):
    sheet = np.zeros((16, 32, 4), np.uint8)
    sheet[6:14, 4:12] = sheet[2:10, 20:28] = 255  # Standing, then in the air.
    Image.fromarray(sheet).save(tmp_path / "hop.png")
    flags = ["--grid", "16x16", "--ground", "--sides", "n,s", "--width", "2"]
    assert (
        run_command(["export", str(tmp_path / "hop.png"), "-o", str(tmp_path / "out.png"), *flags])
        == 0
    )
    expected = np.zeros((20, 40), np.bool_)
    expected[6:16, 6:14] = expected[2:14, 26:34] = True
    assert np.array_equal(load(tmp_path / "out.png")[..., 3] > 0, expected)
