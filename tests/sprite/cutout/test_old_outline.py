import numpy as np
import pytest
from scipy import ndimage

from editor import Stroke, Style, outline
from editor.sprite.cutout.old_outline import find_outline, without_outline
from tests.corpus import ART, files
from tests.sprite.cutout.made import edge_error, face, load, padded

COLORS = {".": (0, 0, 0, 0), "#": (0, 0, 0, 255), "o": (230, 160, 90, 255), "f": (60, 90, 200, 255)}


def drawn(text):
    return np.array([[COLORS[each] for each in row] for row in text.split()], np.uint8)


def removed(pixels, rgb=None):
    found = find_outline([pixels], rgb)
    return without_outline(pixels, found) if found else pixels


def outlined(art, **stroke):
    """The art with a stroke, and without one on the same canvas."""
    result = outline(art, Style(strokes=(Stroke(**{"method": "pixel"} | stroke),)))
    return result, padded(art, (len(result) - len(art)) // 2)


def blobs(seed):
    """Several pieces of many colours, with holes and narrow gaps."""
    rng = np.random.default_rng(seed)
    art = rng.integers(60, 200, (24, 30, 4), np.uint8)
    art[..., 3] = 255
    return art * (ndimage.gaussian_filter(rng.random((24, 30)), 1) > 0.5)[..., None]


@pytest.mark.parametrize("color", ["#ff0000", "#00ff0060"])
@pytest.mark.parametrize("width", [1, 1.5, 2, 3.3, 7, 20])
@pytest.mark.parametrize("shape", ["round", "square", "diamond", "horizontal", "vertical"])
def test_an_outline_comes_off_exactly(shape, width, color):
    rgb = tuple(bytes.fromhex(color[1:7])) if shape in ("horizontal", "vertical") else None
    for seed in range(3):
        result, art = outlined(blobs(seed), width=width, shape=shape, color=color)
        assert np.array_equal(removed(result, rgb), art)


@pytest.mark.parametrize("width", [1, 2, 5])
@pytest.mark.parametrize("shape", ["round", "square", "diamond"])
def test_eyes_and_a_belt_of_the_outlines_colour_stay(shape, width):
    art = drawn("oooooooo oooooooo oo#oo#oo oooooooo oooooooo ######## ffffffff ffffffff")
    result, art = outlined(art.repeat(2, axis=1), width=width, shape=shape)
    back = removed(result)
    # Where the belt meets the outline, its last pixels might be either.
    differing = np.argwhere((back != art).any(axis=2)) - width
    assert all(y == 5 and x in (0, 15) for y, x in differing)


@pytest.mark.parametrize("width", [1, 2])
@pytest.mark.parametrize("color", ["white", "#ff00ff"])
def test_a_shadow_that_lay_over_the_outline_comes_back(color, width):
    art = np.zeros((16, 20, 4), np.uint8)
    art[9:, 4:] = 0, 0, 0, 90
    art[:12, :12] = COLORS["f"]
    result, art = outlined(art, width=width, color=color)
    assert np.array_equal(removed(result), art)


def test_a_filled_pinhole_cannot_be_told_from_an_eye_and_stays():
    holed, eyed = (outlined(drawn(f"ooooo ooooo oo{each}oo ooooo ooooo")) for each in ".#")
    assert np.array_equal(holed[0], eyed[0])
    assert np.array_equal(removed(holed[0]), eyed[1])


def test_where_the_outline_is_open_the_art_stays():
    art = drawn(".######. #oooooo# #oo##oo# #oooooo# #oooooo# .#f##f#. .#f##f#.")
    kept = drawn("........ .oooooo. .oo##oo. .oooooo. .oooooo. ..f..f.. ..f..f..")
    assert np.array_equal(removed(art)[:5], kept[:5])
    assert np.array_equal(removed(art)[5:, [2, 5]], kept[5:, [2, 5]])
    assert not removed(art)[5:, [0, 1, 6, 7]].any()


def test_legs_drawn_in_the_outlines_colour_stay_on():
    art = drawn(".######. #oooooo# #oooooo# #oooooo# #oooooo# .######. ..#..#.. ..#..#.. ..#..#..")
    back = removed(art)
    assert not back[0].any() and back[4:, [2, 5], 3].all()


def test_only_the_colour_asked_for_comes_off():
    result, _ = outlined(blobs(0), color="red")
    assert find_outline([result], (0, 0, 255)) is None


@pytest.mark.parametrize("width, color", [(2, "black"), (6, "white"), (30, "#0000ff")])
def test_a_smooth_outline_is_unmixed_from_the_art(width, color):
    result, art = outlined(face(), method="smooth", width=width, color=color)
    back = removed(result)
    assert edge_error(back, art) < 1.5
    assert not back[~ndimage.binary_fill_holes(art[..., 3] > 0), 3].any()


def test_a_hard_vivid_outline_leaves_no_fringe_on_small_smooth_art():
    y, x = np.mgrid[:60, :60]
    disc = np.full((60, 60, 4), (60, 170, 230, 0), np.uint8)
    disc[..., 3] = (27 - np.hypot(x - 29.3, y - 29.6)).clip(0, 1) * 255
    result, art = outlined(disc, method="pixel", width=2, color="#ff0000")
    back = removed(result)
    assert back[back[..., 3] > 64, 0].max() < 80
    assert abs(back[..., 3].astype(int) - art[..., 3]).max() < 24


def test_two_vivid_shades_are_no_line_under_a_shadow():
    flame = np.zeros((12, 12, 4), np.uint8)
    flame[2:10, 2:10] = 255, 220, 0, 255
    flame[5:10, 4:8] = 255, 140, 20, 255
    assert find_outline([flame]) is None


def test_plain_shapes_have_no_outline():
    for art in (face(), face(color=(0, 0, 0)), blobs(1), drawn("## ##"), drawn(".. ..")):
        assert find_outline([art]) is None


@pytest.mark.corpus
@pytest.mark.parametrize("name", ["giraffe.png", "moose.png"])
def test_painted_animals_become_their_twins_without_an_outline(name):
    folder = ART / "hd" / "kenney-animals"
    back, twin = removed(load(folder / "Round (outline)" / name)), load(folder / "Round" / name)
    assert edge_error(back, padded(twin, 4)) < 2.5
    assert abs(back[..., 3].astype(int) - padded(twin, 4)[..., 3]).max() < 128


@pytest.mark.corpus
@pytest.mark.parametrize(
    "folder",
    [
        "pixel/kenney/pixelcarpack_kenney",
        "pixel/kenney/platformerart_pixelredux_2",
        "hd/kenney-animals/Round",
        "hd/kenney-foliage",
        "hd/kenney-icons",
        "hd/kenney-particles",
        "hd/kenney-toon-characters",
        "hd/noto-emoji",
    ],
)
def test_art_without_an_outline_loses_nothing(folder):
    assert [path for path in files(ART / folder) if find_outline([load(path)])] == []


@pytest.mark.corpus
@pytest.mark.parametrize(
    "pack", ["ninja-adventure", "prehistoric-platformer/items", "space-shooter"]
)
def test_bought_pixel_art_loses_its_outline_and_nothing_else(pack):
    for path in files(ART / "pixel" / "superpowers" / pack):
        art = padded(load(path), 1)
        back, solid = removed(art), art[..., 3] > 0
        gone = solid & (back[..., 3] == 0)
        assert np.array_equal(back[~gone], art[~gone])
        assert len(np.unique(art[gone], axis=0)) == 1, path
        depth = ndimage.distance_transform_edt(solid)
        assert gone[depth == 1].mean() > 0.5 and depth[gone].max() <= 4.5, path
