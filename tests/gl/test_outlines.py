from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage

from editor.scene.material import Material, Texture
from editor.scene.primitive import Morphs
from tests.gl.drawing import (
    FLAT,
    FRONT,
    RINGED,
    UNIT,
    at,
    ball,
    cube,
    draw,
    floats,
    having,
    model,
    placed,
    places,
    quad,
)

RED, GREEN, BLUE, WHITE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255,) * 4


def is_one_closed_ring(mask):
    return ndimage.label(mask, np.ones((3, 3)))[1] == 1 and ndimage.label(~mask)[1] == 2


def edge_error(pixels, radius):
    """The mean error in coverage along the edge of a disc of so many pixels."""
    expected = np.clip(radius + 0.5 - np.hypot(*places()) * UNIT, 0, 1)
    found = pixels[..., 3] / 255
    return np.abs(found - expected)[(expected % 1 > 0) | (found != expected)].mean()


@pytest.mark.parametrize("width", [0.5, 1, 2, 3.5, 10, 24])
def test_ring_is_even_and_anti_aliased(renderer, width):
    pixels = draw(renderer, placed(ball(), replace(RINGED, outline_width=width)))
    assert edge_error(pixels, UNIT + width) < 0.06
    assert (pixels[np.hypot(*places()) * UNIT < UNIT + width - 1, 3] == 255).all(), "a seam"
    assert having(pixels, *WHITE)[np.hypot(*places()) * UNIT < UNIT - 1].all()


@pytest.mark.parametrize("width", [1, 2, 8, 10, 33, 64])
def test_hard_ring_equals_a_dilation(renderer, width):
    camera = replace(FRONT, yaw=30, pitch=25)
    style = replace(RINGED, outline_width=width)
    options = {"camera": camera, "size": (333, 301), "hard": True}
    pixels = draw(renderer, placed(cube(), style), **options)
    body = draw(renderer, placed(cube(), FLAT), **options)[..., 3] > 0
    assert (having(pixels, *RED) == ~body & (ndimage.distance_transform_edt(~body) <= width)).all()
    assert set(np.unique(pixels[..., 3])) == {0, 255}


@pytest.mark.parametrize("ortho", [True, False])
def test_hard_edged_cube_has_a_closed_ring(renderer, ortho):
    camera = replace(FRONT, yaw=30, pitch=25, ortho=ortho)
    pixels = draw(renderer, placed(cube(), replace(RINGED, outline_width=10)), camera=camera)
    assert is_one_closed_ring(having(pixels, *RED))
    outside = ndimage.distance_transform_edt(pixels[..., 1] < 128)
    assert having(pixels, *RED)[(outside > 1.5) & (outside < 9)].all()
    assert not pixels[outside > 11.5].any()


def test_ball_of_two_materials_has_one_outline(renderer):
    halves = (ball(Material(color=(0, half, 1 - half, 1)), half=half) for half in (0, 1))
    pixels = draw(renderer, placed(model(*halves), RINGED))
    assert (at(pixels, 0, 0.5), at(pixels, 0, -0.5)) == (BLUE, GREEN)
    assert is_one_closed_ring(having(pixels, *RED))


@pytest.mark.parametrize("order", [1, -1])
def test_overlapping_cubes_have_one_outline_each(renderer, order):
    near = placed(cube(), RINGED, offset=(-0.3, -0.3, 1))
    far = placed(cube(), replace(RINGED, outline_color="blue"), offset=(0.3, 0.3, -1))
    pixels = draw(renderer, *(near, far)[::order])
    assert is_one_closed_ring(having(pixels, *RED))
    assert at(pixels, 0.86, 0.3) == at(pixels, -0.26, 0.6) == BLUE
    assert at(pixels, -0.26, 0) == WHITE


@pytest.mark.parametrize("mode", ["mask", "blend"])
def test_cut_out_has_a_round_outline(renderer, mode):
    steps = (np.arange(400) + 0.5) / 200 - 1
    image = np.full((400, 400, 4), 255, np.uint8)
    image[..., 3] = 255 * (np.hypot(*np.meshgrid(steps, steps)) < 0.8)
    material = Material(texture=Texture(image), alpha_mode=mode)
    pixels = draw(renderer, placed(quad(material), RINGED))
    away = np.hypot(*places()) * UNIT - 0.8 * UNIT
    assert having(pixels, *RED)[(away > 1.5) & (away < 5)].all()
    assert not pixels[away > 7].any()


@pytest.mark.parametrize("ortho", [True, False])
def test_xray_draws_the_hidden_part_in_its_own_colour(renderer, ortho):
    camera = replace(FRONT, ortho=ortho)
    wall = placed(quad(Material(color=(0, 1, 0, 1))), FLAT, offset=(1, 0, 1.5), scale=1.2)
    plain = draw(renderer, placed(ball(), RINGED), wall, camera=camera)
    style = replace(RINGED, xray=True, xray_color="blue")
    seen_through = draw(renderer, placed(ball(), style), wall, camera=camera)
    assert [at(plain, x, 0) for x in (-1.07, 0.5, 1.07)] == [RED, GREEN, GREEN]
    assert [at(seen_through, x, 0) for x in (-1.07, 0.5, 1.07)] == [RED, GREEN, BLUE]
    assert (plain[:, :60] == seen_through[:, :60]).all()


@pytest.mark.parametrize("ortho", [True, False])
def test_ring_shows_on_the_floor_under_an_object(renderer, ortho):
    floor = model(quad(), rotation=(-1, 0, 0, 1), translation=(0, -0.5, 0), scale=(3, 3, 3))
    camera = replace(FRONT, yaw=30, pitch=25, ortho=ortho)
    pixels = draw(renderer, placed(cube(), RINGED), placed(floor, FLAT), camera=camera)
    assert is_one_closed_ring(having(pixels, *RED))


def test_selected_part_is_outlined_alone_and_a_hidden_one_is_gone(renderer):
    halves = model(ball(half=0), ball(half=1))
    pixels = draw(renderer, placed(halves, RINGED, selection=frozenset({1})))
    assert (at(pixels, 0, 1.06), at(pixels, 0, -1.06)[3]) == (RED, 0)
    pixels = draw(renderer, placed(halves, RINGED, hidden=frozenset({2})))
    assert (at(pixels, 0, -0.06), at(pixels, 0, -0.5)[3]) == (RED, 0)


def test_ring_follows_a_morph_beyond_the_rest_shape(renderer):
    morphs = Morphs(floats([[[0, 0, 0]] * 2 + [[0, 3, 0]] * 2]))
    grown = model(quad(morphs=morphs), weights=np.array([1.0]), scale=(0.3,) * 3)
    assert is_one_closed_ring(having(draw(renderer, placed(grown, RINGED)), *RED))


def test_objects_out_of_sight_or_around_the_camera_draw_no_ring(renderer):
    camera = replace(FRONT, ortho=False)
    for offset in ((30, 0, 0), (0, 0, 30), (0, 0, FRONT.distance)):
        assert not draw(renderer, placed(ball(), RINGED, offset=offset), camera=camera).any()
