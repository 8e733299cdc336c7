"""What reaches the screen, and what the pointer does there."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from editor.ui.shell.window import MainWindow
from editor.ui.widgets.color import ColorField
from tests.ui.driving import click, drag, press, type_into
from tests.ui.sprite.artist import BLACK, BLUE, RED, WHITE, blank, block, count

LIGHT = (240, 240, 240, 255)


def use_light_background(artist):
    click(artist.tab.toolbar.backgrounds.buttons[2])


def test_the_panes_show_the_original_and_the_result_with_the_art_in_one_place(artist):
    artist.open(block())
    use_light_background(artist)
    original, result = artist.viewer.original, artist.viewer.result
    assert [artist.seen(original, x, 3) for x in range(3)] == [LIGHT, LIGHT, RED]
    assert [artist.seen(result, x, 4) for x in range(1, 4)] == [LIGHT, BLACK, RED]
    assert artist.point(original, 2, 3) == artist.point(result, 3, 4)


def test_pixels_are_hard_squares_with_a_grid_that_can_be_hidden(artist):
    artist.open(block())
    zoom = artist.viewer.camera.zoom
    assert zoom == int(zoom) > 8
    assert count(artist.screen(artist.viewer.result), RED) == pytest.approx(16 * (zoom - 1) ** 2)
    artist.press("G")
    assert count(artist.screen(artist.viewer.result), RED) == 16 * zoom**2


@pytest.mark.parametrize("side", [600, 2000])
def test_thin_lines_survive_zooming_out(artist, side):
    art = blank(side, side, (0, 255, 0, 0))  # A colour that must not leak from under alpha 0.
    columns = range(41, side - 20, side // 12 + 1)
    art[:, columns] = BLUE
    artist.open(art)
    use_light_background(artist)
    pane = artist.viewer.original
    for _ in range(3):
        zoom, row = artist.viewer.camera.zoom, artist.screen(pane)[pane.height() // 2]
        for column in columns:
            x = artist.point(pane, column, 0).x()
            ink = 240 - row[x - 2 : x + 3, :2].astype(int)
            assert ink[:, 0].sum() == pytest.approx(240 * zoom, abs=12)
            assert np.array_equal(ink[:, 0], ink[:, 1])
        artist.press("-")


def test_the_wheel_zooms_both_panes_about_the_pointer(artist):
    artist.open(block(side=60))
    viewer, pointer = artist.viewer, QPoint(130, 210)
    zoom, under = viewer.camera.zoom, viewer.result.pixel_at(QPointF(pointer))[1:]
    artist.scroll(viewer.result, pointer, 3)
    assert viewer.camera.zoom > 2 * zoom
    assert viewer.result.pixel_at(QPointF(pointer))[1:] == under
    assert viewer.original.pixel_at(QPointF(pointer))[1:] == (under[0] - 1, under[1] - 1)

    zoom = viewer.camera.zoom
    artist.scroll(viewer.original, pointer, -0.5)  # As a touchpad does.
    assert viewer.camera.zoom == zoom
    artist.scroll(viewer.original, pointer, -0.5)
    assert viewer.camera.zoom < zoom


def test_keys_move_the_wipes_divider(artist):
    artist.open(block(side=60))
    artist.press("W")
    pane = artist.viewer.result
    pane.setFocus()
    press(pane, "PgDown")
    assert pane.stage.wipe == pytest.approx(0.55)


def test_pan_actual_size_and_fit(artist):
    artist.open(block(side=60))
    viewer = artist.viewer
    fitted = artist.point(viewer.result, 0, 0)
    drag(viewer.original.viewport(), (200, 200), (220, 190), (240, 170))
    assert artist.point(viewer.result, 0, 0) == fitted + QPoint(40, -30)
    artist.press("1")
    artist.press("G")
    assert artist.tab.toolbar.zoom.text() == "100%"
    assert count(artist.screen(viewer.result), RED) == 60 * 60
    artist.press("F")
    assert artist.point(viewer.result, 0, 0) == fitted


def test_the_picture_cannot_be_panned_out_of_sight(artist):
    artist.open(block(side=60, margin=0))
    for _ in range(5):
        drag(artist.viewer.result.viewport(), (10, 10), (400, 400))
    assert count(artist.screen(artist.viewer.result), RED)


def test_a_fitted_view_makes_room_for_a_wide_stroke_but_a_chosen_zoom_stays(artist):
    artist.open(block())
    artist.set(width=30)
    assert artist.viewer.result.rect().contains(artist.point(artist.viewer.result, 0, 0))
    artist.press("+")
    zoom = artist.viewer.camera.zoom
    artist.set(width=1)
    assert artist.viewer.camera.zoom == zoom


def test_a_refit_paints_each_pane_once(artist):
    artist.open(block())
    paints = []
    artist.viewer.original.painted.connect(lambda: paints.append(None))
    artist.viewer.camera.step(-1)
    for _ in range(5):
        QApplication.processEvents()
    assert len(paints) == 1


def test_wipe_and_result_only(artist):
    artist.open(block())
    use_light_background(artist)
    pane = artist.viewer.result

    def sides():
        return artist.seen(pane, 2, 3), artist.seen(pane, 7, 3)

    artist.press("W")
    artist.wait()
    assert not artist.viewer.original.isVisible()
    assert sides() == (LIGHT, BLACK)
    drag(pane.viewport(), (pane.width() // 2, 100), (pane.width() - 20, 100))
    assert sides() == (LIGHT, LIGHT)
    artist.press("R")
    assert sides() == (BLACK, BLACK)
    artist.press("S")
    assert artist.viewer.original.isVisible()


def test_the_readout_gives_the_pixel_under_the_pointer(artist):
    artist.open(block(color=(10, 20, 30, 200)))
    readout = artist.window.status.readout
    for pane, place, expected in (
        (artist.viewer.original, (2, 5), "2, 5 RGBA 10, 20, 30, 200 #0a141ec8"),
        (artist.viewer.result, (2, 5), "2, 5 RGBA 0, 0, 0, 255 #000000"),
        (artist.viewer.result, (4, -1), ""),
    ):
        drag(pane.viewport(), *[artist.point(pane, *place)] * 2)
        assert " ".join(readout.text().split()) == expected


def test_the_eyedropper_takes_a_colour_from_the_art(artist):
    artist.open(block(color=(10, 120, 30, 255)))
    pane, dropper = artist.viewer.original, artist.control("color").dropper
    click(dropper)
    artist.press("Esc")
    click(pane.viewport(), artist.point(pane, 3, 3))
    assert artist.control("color").value == "#000000"

    click(dropper)
    click(pane.viewport(), artist.point(pane, 0, 0))
    assert artist.tab.eyedropper.armed, "a transparent pixel has no colour to give"
    click(pane.viewport(), artist.point(pane, 3, 3))
    artist.wait()
    assert count(artist.preview, (10, 120, 30, 255)) == 32


def test_the_tint_marks_what_counts_as_solid(artist):
    art = blank(8, 8, WHITE)
    art[:, :4, 3] = 100
    artist.open(art)

    def tinted(pane, shift=0):
        colors = (artist.seen(pane, x + shift, 4) for x in (1, 6))
        return [red > green + 60 for red, green, _, _ in colors]

    click(artist.control("precision").tint)
    assert tinted(artist.viewer.original) == [False, True]
    assert tinted(artist.viewer.result, 1) == [False, False]
    artist.set(precision=0.2)
    assert tinted(artist.viewer.original) == [True, True]
    artist.press("R")
    assert tinted(artist.viewer.result, artist.tab.document.result.style.padding) == [True, True]


def test_backgrounds(artist):
    artist.open(blank(8, 8))
    pane, buttons = artist.viewer.result, artist.tab.toolbar.backgrounds.buttons
    corner = artist.point(pane, 3, 3)
    squares = artist.screen(pane)[corner.y() - 9 : corner.y() + 9, corner.x() - 9 : corner.x() + 9]
    assert len(np.unique(squares[..., 0])) == 2
    click(buttons[1])
    assert artist.seen(pane, 3, 3) == (32, 32, 32, 255)
    click(buttons[3])
    menu = QApplication.activePopupWidget()
    type_into(menu.findChild(ColorField).hex.entry, "#123456")
    menu.close()
    assert artist.seen(pane, 3, 3) == (0x12, 0x34, 0x56, 255)


def test_the_style_and_view_survive_a_restart(artist, show, settle):
    artist.set(width=3, color="blue")
    use_light_background(artist)
    artist.press("W")
    before = artist.preview
    artist.window.close()

    again = MainWindow()
    again.start([])
    show(again)
    artist.wait_until(lambda: again.sprite_tab.is_settled)
    viewer = again.sprite_tab.viewer
    assert (viewer.mode, viewer.look.background) == ("wipe", "#f0f0f0")
    assert np.array_equal(viewer.look.pictures.result.patches[0].pixels, before)
    assert count(before, BLUE)
    QTest.qWait(10)
    settle()


def test_both_panes_stay_on_the_same_cell_of_a_sheet(artist):
    sheet = np.tile(block(side=6, margin=2), (12, 12, 1))
    sheet[12:18, 102:108] = BLUE
    artist.open(sheet)
    artist.tab.document.options.update(grid=(10, 10))
    artist.set(width=3)
    viewer = artist.viewer
    artist.scroll(viewer.original, artist.point(viewer.original, 105, 15), 4)
    middle = viewer.original.rect().center()
    drag(viewer.original.viewport(), artist.point(viewer.original, 105, 15), middle)
    for width in (3, 9):
        artist.set(width=width)
        for pane in (viewer.original, viewer.result):
            picture, x, y = pane.pixel_at(QPointF(middle))
            assert picture.color_at(x, y) == BLUE


def test_a_fitted_sprite_of_odd_size_is_in_the_middle(artist):
    artist.open(block(side=3))
    pane = artist.viewer.result
    offset = artist.point(pane, 4, 4) - pane.viewport().rect().center()
    assert max(abs(offset.x()), abs(offset.y())) <= 2
