"""The pixel method, against brute force and SciPy."""

import numpy as np
import pytest
from scipy import ndimage

from editor import outline
from editor.strokes import outline_stack
from tests.corpus import ART, files, short_name
from tests.strokes.making import (
    BLACK,
    SHAPES,
    WHITE,
    count,
    load,
    padded,
    random_art,
    styled,
    white,
)

RED = (255, 0, 0, 255)
SOLID = white(np.full((4, 4), 255))
DOT = white([[255]])


def in_brush(shape, dx, dy, width):
    return {
        "round": dx * dx + dy * dy <= width * width,
        "diamond": abs(dx) + abs(dy) <= width,
        "square": max(abs(dx), abs(dy)) <= width,
        "horizontal": dy == 0 and abs(dx) <= width,
        "vertical": dx == 0 and abs(dy) <= width,
    }[shape]


def brute_force(sources, shape, width, offset):
    reached = np.zeros_like(sources)
    span = range(-int(width), int(width) + 1)
    for dx in span:
        for dy in span:
            if in_brush(shape, dx, dy, width):
                reached |= np.roll(sources, (dy + offset[1], dx + offset[0]), (0, 1))
    return reached


@pytest.mark.parametrize("seed", range(150))
def test_equals_brute_force(seed):
    rng = np.random.default_rng(seed)
    art = random_art(rng)
    art[..., :3] = 255
    width = rng.choice([0, 0.9, 1, 1.5, 2, 2.3, 3, 5, 9.5, 17])
    shape, precision = rng.choice(SHAPES), rng.choice([0, 0.2, 0.5, 0.8])
    position = rng.choice(["outside", "inside", "center"])
    offset = rng.integers(-9, 10, 2) * rng.integers(2)
    fields = {"width": width, "shape": shape, "position": position, "offset": offset}
    result = outline(art, styled(precision=precision, padding=30, **fields))

    expected = padded(art, result)
    alpha = expected[..., 3].copy()
    solid = alpha / 255 > precision
    inner = {"outside": 0, "inside": width, "center": width // 2}[position]
    if position != "outside":
        expected[solid & brute_force(~solid, shape, inner, offset), :3] = 0
    if position != "inside":
        stroke = ~solid & brute_force(solid, shape, width - inner, offset)
        expected[stroke] = np.stack([alpha] * 3 + [alpha * 0 + 255], axis=-1)[stroke]
    assert np.array_equal(result, expected)


@pytest.mark.corpus
@pytest.mark.parametrize("path", files(ART / "pixel")[::4] + files(ART / "hd")[::3], ids=short_name)
def test_equals_scipy_on_real_art(path):
    art = load(path)[:2300, :2300]
    canvas = np.pad(art, ((48, 48), (48, 48), (0, 0)))
    distance = ndimage.distance_transform_edt(canvas[..., 3] < 128)
    for width in 1, 7.5, 48:
        result = outline(art, styled(width=width, padding=48))
        stroke = (distance > 0) & (distance <= width)
        assert np.array_equal((result != canvas).any(axis=-1), stroke)
        assert (result[stroke, 3] == 255).all()


def test_square_grows_the_canvas_or_reports_clipping():
    grown = outline_stack(SOLID[None], styled(shape="square"))
    assert (grown.pixels.shape, count(grown.pixels, BLACK)) == ((1, 6, 6, 4), 20)
    assert not grown.clipped
    kept = outline_stack(SOLID[None], styled(shape="square", canvas="keep"))
    assert np.array_equal(kept.pixels[0], SOLID)
    assert kept.clipped


def test_a_stroke_that_fits_the_kept_canvas_is_not_reported():
    art = np.pad(DOT, ((2, 2), (2, 2), (0, 0)))[None]
    assert not outline_stack(art, styled(width=2, canvas="keep")).clipped
    assert outline_stack(art, styled(width=3, canvas="keep")).clipped
    assert outline_stack(art, styled(width=4, padding=1)).clipped


def test_the_canvas_edge_is_an_edge():
    assert count(outline(SOLID, styled(position="inside")), BLACK) == 12


@pytest.mark.parametrize(("width", "pixels"), list(enumerate([0, 4, 12, 28, 48, 80])))
def test_a_dot(width, pixels):
    assert count(outline(DOT, styled(width=width)), BLACK) == pixels


@pytest.mark.parametrize(("shape", "pixels"), [("round", 8), ("square", 12)])
def test_doubled_corners_are_a_choice(shape, pixels):
    assert count(outline(SOLID[:2, :2], styled(shape=shape)), BLACK) == pixels


def test_a_translucent_block_keeps_its_alpha():
    result = outline(white(np.full((3, 3), 128)), styled(precision=0))
    assert (count(result, BLACK), count(result, (255, 255, 255, 128))) == (12, 9)


def test_strays_and_shadows_are_not_outlined():
    alpha = np.zeros((9, 14), int)
    alpha[2:4, 2:4], alpha[7, 1], alpha[5:8, 8:12] = 254, 3, 80
    art = white(alpha)
    changed = (outline(art, styled(canvas="keep")) != art).any(axis=-1)
    assert changed.sum() == changed[1:5, 1:5].sum() == 8


@pytest.mark.parametrize(("holes", "pixels"), [("outline", 28), ("skip", 20), ("fill", 29)])
def test_a_frame_around_a_hole(holes, pixels):
    frame = white(np.pad(np.zeros((3, 3)), 1, constant_values=255))
    assert count(outline(frame, styled(holes=holes)), BLACK) == pixels


def test_wrap_x_wraps_one_axis():
    alpha = np.zeros((4, 4))
    alpha[1, 0] = 255
    assert tuple(outline(white(alpha), styled(canvas="wrap-x"))[1, 3]) == BLACK
    assert outline(white(alpha), styled(canvas="wrap-y"))[1, 3, 3] == 0


def test_inherit_takes_the_nearest_colour():
    art = np.array([[RED, (0, 0, 255, 255)]], np.uint8)
    result = outline(art, styled(inherit=0.5))
    assert {tuple(result[y, x]) for y, x in [(0, 1), (1, 0), (2, 1)]} == {(128, 0, 0, 255)}
    assert {tuple(result[y, x]) for y, x in [(0, 2), (1, 3), (2, 2)]} == {(0, 0, 128, 255)}


@pytest.mark.parametrize("method", ["auto", "pixel", "smooth", "shader"])
def test_nothing_to_outline_is_no_error(method):
    assert not outline(np.zeros((3, 5, 4), np.uint8), styled(method)).any()
    assert not outline(np.zeros((0, 0, 4), np.uint8), styled(method)).any()
    assert count(outline(DOT, styled(method, width=0)), WHITE) == 1
    assert outline(DOT, styled(method, width=0, precision=0)).shape == (1, 1, 4)


def test_the_input_is_never_changed_and_may_be_any_view():
    art = random_art(np.random.default_rng(1))
    before = art.copy()
    first = outline(art, styled(width=8))
    outline(art, styled(width=2, canvas="keep"))
    assert np.array_equal(outline(np.asfortranarray(art), styled(width=8)), first)
    assert np.array_equal(outline(art[::-1, ::-1], styled(width=8))[::-1, ::-1], first)
    assert np.array_equal(art, before)


@pytest.mark.parametrize("bad", [np.zeros((2, 2, 3), np.uint8), np.zeros((2, 2, 4)), [[0]]])
def test_other_arrays_are_refused(bad):
    with pytest.raises(ValueError, match="uint8"):
        outline(bad, styled())
