"""Outlines that other tools get wrong, set up in the window and read from the exported file."""

import numpy as np
import pytest
from scipy import ndimage

from tests.corpus import ART
from tests.ui.driving import click
from tests.ui.sprite.artist import BLACK, BLUE, RED, WHITE, blank, block, count, disc, load


def test_square_stroke_grows_the_canvas_or_is_reported_as_clipped(artist):
    artist.open(block(margin=0))
    artist.set(shape="square")
    grown = artist.result()
    assert grown.shape == (6, 6, 4)
    assert count(grown, BLACK) == 20
    assert artist.tab.summary.sizes.text() == "4×4 → 6×6 px"
    assert "clipped" not in artist.message

    artist.set(canvas="keep")
    assert np.array_equal(artist.result(), block(margin=0))
    assert "clipped" in artist.tab.summary.message.toolTip()
    assert artist.tab.summary.sizes.text() == "4×4 px"


def test_the_canvas_edge_is_an_edge_for_an_inside_stroke(artist):
    artist.open(block(margin=0))
    artist.set(position="inside")
    result = artist.result()
    assert (count(result, BLACK), count(result, RED)) == (12, 4)


def test_a_dot_gets_a_disc_without_gaps(artist):
    artist.open(block(side=1))
    for width, expected in enumerate((4, 12, 28, 48, 80), start=1):
        artist.set(width=width)
        assert count(artist.result(), BLACK) == expected


def test_doubled_corners_are_a_choice(artist):
    artist.open(block(side=2))
    assert count(artist.result(), BLACK) == 8
    artist.set(shape="square")
    assert count(artist.result(), BLACK) == 12


def test_a_smooth_stroke_keeps_a_disc_round(artist):
    artist.open(disc(20, 45))
    artist.set(width=8)
    alpha = artist.result()[..., 3] / 255
    middle, radii = (len(alpha) - 1) / 2, np.arange(20, 30, 0.01)
    for angle in (0, np.pi / 4):
        places = middle + radii * np.sin(angle), middle + radii * np.cos(angle)
        along = ndimage.map_coordinates(alpha, places, order=1)
        assert radii[np.argmax(along < 0.5)] == pytest.approx(28, abs=0.25)


def test_a_translucent_block_keeps_its_alpha_inside_an_opaque_stroke(artist):
    artist.open(block(color=(255, 0, 0, 128)))
    artist.set(method="pixel", precision=0)
    result = artist.result()
    assert (count(result, BLACK), count(result, (255, 0, 0, 128))) == (16, 16)


def test_a_smooth_stroke_lies_under_a_soft_edge(artist):
    art = block(side=8, margin=4, color=WHITE)
    art[4:12, 12] = (255, 255, 255, 128)
    artist.open(art)
    artist.set(method="smooth", width=3)
    assert artist.result()[8 + 3, 12 + 3].tolist() == [128, 128, 128, 255]


def test_stray_pixels_and_baked_shadows_are_not_outlined(artist):
    art = block(margin=6, color=(255, 0, 0, 254))
    art[1, 1], art[13:15, 4:12] = (9, 9, 9, 3), (0, 0, 0, 80)
    artist.open(art)
    artist.set(method="pixel", color="blue")
    changed = artist.result()[1:-1, 1:-1] != art
    body = art[..., 3] == 254
    assert np.array_equal(changed.any(axis=-1), ndimage.binary_dilation(body) & ~body)


@pytest.mark.corpus
@pytest.mark.parametrize("name", ["smoke_04.png", "spark_02.png", "barrels_E.png"])
def test_a_smooth_stroke_is_unbroken_across_soft_art(artist, name):
    source = load(artist.open_file(next((ART / "hd").rglob(name))))
    artist.set(width=4)
    solid = np.pad(source[..., 3] > 127, 4)
    ring = ~solid & (ndimage.distance_transform_edt(~solid) <= 3)
    assert ring.any()
    assert (artist.result()[..., 3][ring] == 255).all()


def test_holes_are_outlined_or_skipped(artist):
    art = block(side=5)
    art[3:6, 3:6] = 0
    artist.open(art)
    assert count(artist.result(), BLACK) == 28
    artist.set(holes="skip")
    assert count(artist.result(), BLACK) == 20


def test_a_stroke_wraps_around_a_tile(artist):
    art = blank(4, 4)
    art[1, 0] = RED
    artist.open(art)
    artist.set(canvas="wrap-x")
    assert tuple(artist.result()[1, 3]) == BLACK


def test_a_selective_outline_darkens_the_nearest_colour(artist):
    artist.open(np.pad(np.array([[RED, BLUE]], np.uint8), ((1, 1), (1, 1), (0, 0))))
    artist.set(inherit=0.5)
    row = artist.result()[2]
    assert row[1] == pytest.approx((127.5, 0, 0, 255), abs=0.5)
    assert row[4] == pytest.approx((0, 0, 127.5, 255), abs=0.5)


def test_a_width_gives_the_same_pixels_whatever_came_before_and_at_any_zoom(artist):
    artist.open(disc(150, 400))
    artist.set(width=8)
    first = artist.result()
    artist.press("-")
    artist.set(width=2)
    assert not np.array_equal(artist.result(), first)
    for _ in range(6):
        artist.press("+")
    artist.set(width=8)
    assert np.array_equal(artist.result(), first)


def test_the_smallest_cases_are_never_an_error(artist):
    artist.open(blank(8, 8), "empty.png")
    assert not artist.result().any()
    artist.open(blank(1, 1, RED), "dot.png")
    assert count(load(artist.export("dot_out.png")), BLACK) == 4
    artist.set(width=0)
    assert load(artist.export("dot_out.png")).tolist() == [[list(RED)]]


def test_the_shader_says_why_it_paints_nothing(artist):
    artist.open(block(side=8))
    artist.set(method="shader", width=0.5)
    assert artist.message.startswith("The shader paints nothing: 0.5% of 12×12 px")


def test_outline_only_and_bleed(artist):
    art = block(margin=4)
    art[art[..., 3] == 0] = (255, 0, 255, 0)
    artist.open(art)
    full = artist.result()
    form = artist.unfold(artist.tab.export_settings).form

    click(form.control("bleed").box, (8, 13))
    artist.wait()
    bled = artist.result()
    assert np.array_equal(bled[..., 3], full[..., 3])
    assert bled[3, 6].tolist() == [0, 0, 0, 0]

    click(form.control("outline_only").box, (8, 13))
    artist.wait()
    alone = artist.result()
    assert alone.shape == full.shape
    assert np.array_equal(alone[..., 3] > 0, (full == BLACK).all(axis=-1))
