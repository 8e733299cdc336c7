import numpy as np
import pytest
from PySide6.QtCore import Qt

from editor import outline
from tests.sprite.art import pixel_style
from tests.sprite.cutout.made import face, flattened
from tests.sprite.test_cleanup import multiplied
from tests.ui.driving import press
from tests.ui.sprite.artist import BLACK, RED, block, count, load
from tests.ui.sprite.source.test_source import Source, on_magenta


@pytest.fixture
def source(artist, settle):
    return Source(artist, settle)


def test_one_click_cuts_a_drawing_out_and_another_takes_out_a_hole(source, artist):
    def alphas():
        return [artist.preview[at + 1, at + 1, 3] for at in (2, 64, 96)]

    source.open(flattened(face()))
    assert not {"key_area", "tolerance", "key_points"} & source.rows
    source.accept("Make Transparent")
    assert alphas() == [0, 255, 255]
    assert {"key_area", "tolerance", "key_points"} < source.rows
    source.click_pixel(source.result, 97, 97)
    assert alphas() == [0, 255, 0]
    assert source.document.options.value.key_points == ((96, 96),)
    assert np.array_equal(artist.result(), artist.preview)
    for x, y in ((80, 40), (2, 2), (94, 98)):  # The art, the outside, and that hole again.
        source.click_pixel(source.original, x, y)
    assert (alphas(), source.document.options.value.key_points) == ([0, 255, 255], ())
    source.click(source.panel.form.control("key_area").buttons["all"])
    source.click_pixel(source.original, 64, 64)
    assert alphas() == [0, 255, 0]
    source.click(source.panel.form.control("key_points").reset)
    assert alphas() == [0, 0, 0]


def test_the_keyboard_takes_out_a_hole_too(source, artist):
    ring = block(9, 2)
    ring[5:8, 8:10] = 0
    source.open(on_magenta(ring))
    source.document.options.update(key="auto")
    source.wait()
    artist.press("F")
    source.original.setFocus(Qt.FocusReason.TabFocusReason)
    for keys in "Right", "Right", "Return":
        press(source.original, keys)
    source.wait()
    assert source.document.options.value.key_points == ((8, 6),)


def test_on_a_sheet_a_click_finds_the_hole_in_its_cell(source, artist):
    ring = block(6, 2)
    ring[4:6, 4:6] = 0
    source.open(on_magenta(np.tile(ring, (2, 3, 1))))
    source.document.options.update(key="auto", grid=(10, 10))
    source.wait()
    source.click_pixel(source.result, 24 + 5, 12 + 6)
    options = source.document.options.value
    assert (options.key_points, options.cells) == (((24, 15),), "all")


def test_the_old_outline_comes_off_in_the_preview(source, artist):
    source.open(outline(block(), pixel_style(2)))
    thick = count(artist.preview, BLACK)
    source.click(source.panel.form.control("remove_outline").words.buttons["auto"])
    assert (count(artist.preview, RED), count(artist.preview, BLACK)) == (16, 16) and thick > 16


def test_premultiplied_is_offered_only_where_the_pixels_say_so(source, artist):
    source.open(face())
    assert "premultiplied" not in source.rows and not source.offers.isVisible()
    source.open(multiplied(face()))
    source.accept("Treat as Premultiplied")
    assert "premultiplied" in source.rows
    artist.set(color="#c83c28")
    source.wait()
    edge = artist.preview[artist.preview[..., 3] > 64][:, 0]
    assert edge.min() >= 196
    stored = load(artist.export())
    assert abs(stored.astype(int) - multiplied(artist.preview)).max() <= 1
