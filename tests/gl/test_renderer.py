import gc
import os
import subprocess
import sys
import weakref
from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage

from editor.core.errors import RimlineError
from editor.scene.material import Material, Texture
from editor.scene.scene import Scene
from tests.gl.drawing import (
    FLAT,
    FRONT,
    RINGED,
    SIDE,
    UNIT,
    at,
    ball,
    draw,
    model,
    placed,
    places,
    quad,
)


def painted(renderer, *objects, **options):
    """What a window would show."""
    target = renderer.context.simple_framebuffer((SIDE, SIDE))
    renderer.paint(Scene(objects), FRONT, target.glo, target.size, background="black", **options)
    pixels = np.frombuffer(target.read(components=4), np.uint8).reshape(SIDE, SIDE, 4)[::-1]
    assert renderer.context.error == "GL_NO_ERROR"
    return pixels


@pytest.mark.parametrize("style", [FLAT, RINGED])
def test_edges_have_straight_alpha(renderer, style):
    style = replace(style, color="#e08020", outline_color="#e08020")
    pixels = draw(renderer, placed(ball(), style))
    assert len(np.unique(pixels[..., 3])) > 10
    assert (pixels[pixels[..., 3] > 0][:, :3] == (0xE0, 0x80, 0x20)).all()
    assert not pixels[pixels[..., 3] == 0].any()


@pytest.mark.parametrize("size", [(1, 1), (7, 3), (16384, 40), (1101, 703)])
def test_any_size_is_drawn_without_seams_between_tiles(renderer, size):
    radius = size[1] * UNIT / SIDE
    pixels = draw(renderer, placed(ball(), RINGED), size=size)
    assert pixels.shape == (size[1], size[0], 4)
    y, x = np.ogrid[: size[1], : size[0]]
    away = np.hypot(x + 0.5 - size[0] / 2, y + 0.5 - size[1] / 2) - radius - 6
    assert np.abs(pixels[..., 3] / 255 - np.clip(0.5 - away, 0, 1)).max() < 0.3


def test_tiles_keep_their_places(renderer):
    small = model(quad(), scale=(0.1,) * 3, translation=(-1.2, 0.8, 0))
    pixels = draw(renderer, placed(small, FLAT), size=(1600, 1600), hard=True)
    assert ndimage.find_objects(pixels[..., 3] // 255) == [(slice(350, 450), slice(150, 250))]


def test_oversized_image_is_refused(renderer):
    with pytest.raises(RimlineError, match="16,384"):
        renderer.image(Scene(), FRONT, (20000, 10))


def test_empty_scene_is_transparent(renderer):
    assert not draw(renderer).any()


@pytest.mark.parametrize("smooth", [True, False])
def test_window_shows_what_an_image_holds(renderer, smooth):
    sphere = placed(ball(), RINGED, offset=(0.2, 0.3, 0))
    image = draw(renderer, sphere, hard=not smooth) / 255
    shown = painted(renderer, sphere, smooth=smooth) / 255
    assert (shown[..., 3] == 1).all()
    assert np.abs(shown[..., :3] - image[..., :3] * image[..., 3:]).max() <= 0.4 * smooth


def test_window_outline_is_even_and_scales_with_the_screen(renderer):
    shown = painted(renderer, placed(ball(), RINGED), pixel_ratio=2)[..., 0] / 255
    expected = np.clip(UNIT + 12.5 - np.hypot(*places()) * UNIT, 0, 1)
    assert np.abs(shown - expected)[expected % 1 > 0].mean() < 0.12


def test_window_anti_aliases_cut_outs(renderer):
    steps = np.linspace(-1, 1, 64)
    image = np.full((64, 64, 4), 255, np.uint8)
    image[..., 3] = 255 * (np.hypot(*np.meshgrid(steps, steps)) < 0.8)
    cut = quad(Material(texture=Texture(image), alpha_mode="mask"))
    assert len(np.unique(painted(renderer, placed(cut, FLAT))[..., 0])) == 5
    shown = painted(renderer, *(placed(cut, RINGED, offset=(0, 0, z)) for z in (0, -1)))
    assert [at(shown, x, x)[:3] for x in (0, 0.6, 0.9)] == [(255, 255, 255), (255, 0, 0), (0, 0, 0)]


def test_renderer_does_not_keep_a_model_alive(renderer):
    texture = Texture(np.full((4, 4, 4), 255, np.uint8))
    made = model(quad(Material(texture=texture)))
    draw(renderer, placed(made, RINGED))
    watched = weakref.ref(made), weakref.ref(texture)
    del made, texture
    gc.collect()
    assert [each() for each in watched] == [None, None]


@pytest.mark.skipif(sys.platform != "linux", reason="EGL is hidden in a way that is Linux's")
def test_without_opengl_the_error_says_so():
    script = "from editor.gl.context import offscreen\nwith offscreen(): pass"
    hidden = os.environ | {"__EGL_VENDOR_LIBRARY_FILENAMES": "none.json", "DISPLAY": ""}
    result = subprocess.run(
        [sys.executable, "-c", script], env=hidden, capture_output=True, text=True
    )
    assert "RimlineError: drawing a model needs OpenGL 3.3" in result.stderr
