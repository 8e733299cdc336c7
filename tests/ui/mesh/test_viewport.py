from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QSignalSpy, QTest
from PySide6.QtWidgets import QApplication
from scipy import ndimage

from editor.scene.occlusion import is_occluded
from editor.scene.scene import WHOLE
from tests.corpus import MODELS
from tests.ui.conftest import has_timers
from tests.ui.driving import LEFT, PLAIN, click, drag, press
from tests.ui.mesh.looking import (
    CUBE,
    GOLD,
    NOWHERE,
    ROBOT,
    SPHERE,
    count,
    on_screen,
    place_of,
    point_at,
    seen,
)

SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


def drag_with(mesh, button, modifier, start, end):
    handle = mesh.viewport.windowHandle()
    QTest.mousePress(handle, button, modifier, QPoint(*start))
    QTest.mouseEvent(
        QTest.MouseAction.MouseMove, handle, Qt.MouseButton.NoButton, modifier, QPoint(*end)
    )
    QTest.mouseRelease(handle, button, modifier, QPoint(*end))


def test_opening_the_tab_keeps_the_native_window(window, settle):
    before = window.winId()
    press(window, "Ctrl+2")
    settle()
    assert window.tab("mesh").workspace.viewport.isValid()
    assert window.winId() == before


def test_hover_highlights_and_names_and_leaving_restores_exactly(window, mesh, rest):
    point_at(mesh, NOWHERE)
    rest()
    before = seen(mesh)
    for index, name in ((CUBE, "Cube"), (SPHERE, "Sphere")):
        point_at(mesh, place_of(mesh, index))
        rest()
        assert window.status.readout.text() == name
        assert (seen(mesh) != before).any(axis=2).sum() > 300
        point_at(mesh, NOWHERE)
        rest()
        assert window.status.readout.text() == ""
        assert (seen(mesh) == before).all()

    point_at(mesh, place_of(mesh, CUBE))
    rest()
    QTest.mouseMove(window.windowHandle(), QPoint(5, 5))
    rest()
    assert (seen(mesh) == before).all()


def test_click_selects_and_shift_adds(mesh, rest):
    def after_click(place, modifier=PLAIN):
        click(mesh.viewport, place, modifier)
        rest()
        assert [row.text(0) for row in mesh.tree.selectedItems()] == [
            mesh.document.objects[index].name for index in mesh.document.selection
        ]
        return list(mesh.document.selection)

    assert after_click(place_of(mesh, CUBE)) == [CUBE]
    point_at(mesh, NOWHERE)
    rest()
    one = count(seen(mesh), GOLD)
    assert one > 300
    assert after_click(place_of(mesh, SPHERE), SHIFT) == [CUBE, SPHERE]
    assert after_click(NOWHERE, SHIFT) == [CUBE, SPHERE]
    assert count(seen(mesh), GOLD) > one + 300
    assert after_click(place_of(mesh, CUBE), SHIFT) == [SPHERE]
    assert after_click(NOWHERE) == []
    assert count(seen(mesh), GOLD) == 0
    assert after_click(place_of(mesh, ROBOT)) == [ROBOT]
    press(mesh, "Esc")
    assert not mesh.document.selection


def test_drags_orbit_pan_and_move_the_light(window, mesh, rest):
    steering = mesh.viewport.steering
    start, selection = steering.camera, mesh.document.selection
    drag(mesh.viewport, (100, 100), (150, 110), (200, 125))
    assert (steering.camera.yaw, steering.camera.pitch) == pytest.approx(
        (start.yaw - 40, start.pitch + 10)
    )

    target = np.array(steering.camera.target)
    before = on_screen(mesh, target)
    drag_with(mesh, Qt.MouseButton.RightButton, PLAIN, (100, 100), (160, 130))
    assert on_screen(mesh, target) - before == pytest.approx((60, 30))

    camera, lit = steering.camera, seen(mesh)
    drag_with(mesh, LEFT, CONTROL, (100, 100), (200, 150))
    rest()
    assert {(each.style.light_yaw, each.style.light_pitch) for each in mesh.document.objects} == {
        (10, 20)
    }
    assert (steering.camera, mesh.document.selection) == (camera, selection)
    point_at(mesh, NOWHERE)
    rest()
    assert (seen(mesh) != lit).any()
    press(window, "Ctrl+Z")
    assert mesh.document.style.light_yaw == -30


def test_keys_orbit_pan_and_zoom(window, mesh):
    steering = mesh.viewport.steering
    start, target = steering.camera, np.array(steering.camera.target)
    mesh.viewport.setFocus()
    press(window, "Left")
    assert steering.camera.yaw == pytest.approx(start.yaw + 5)
    before = on_screen(mesh, target)
    press(window, "Shift+Down")
    assert on_screen(mesh, target) - before == pytest.approx((0, 12.5))
    press(window, "+")
    assert steering.camera.distance < start.distance


def test_wheel_zooms_about_the_pointer(mesh):
    camera = mesh.viewport.steering.camera
    point = camera.axes[0] * camera.height / 3 + camera.target
    place = QPointF(*on_screen(mesh, point))
    buttons, phase = Qt.MouseButton.NoButton, Qt.ScrollPhase.NoScrollPhase
    wheel = QWheelEvent(place, place, QPoint(), QPoint(0, 360), buttons, PLAIN, phase, False)
    QApplication.sendEvent(mesh.viewport, wheel)
    assert mesh.viewport.steering.camera.distance < camera.distance / 1.4
    assert on_screen(mesh, point) == pytest.approx(place.toTuple(), abs=1)


def test_frame_selection_and_orthographic(mesh, rest):
    click(mesh.viewport, place_of(mesh, SPHERE))
    rest()
    press(mesh, "O")
    press(mesh, "F")
    rest()
    assert mesh.viewport.steering.camera.ortho
    shown = on_screen(mesh, mesh.document.scene.objects[SPHERE].points())
    assert np.ptp(shown[:, 1]) == pytest.approx(0.8 * mesh.viewport.height(), rel=0.02)
    assert shown.mean(axis=0) == pytest.approx(np.divide(mesh.viewport.size().toTuple(), 2), abs=9)


@pytest.mark.parametrize("automatic", [False, True])
def test_camera_glides_in_until_the_view_is_clear(mesh, rest, automatic):
    steering = mesh.viewport.steering
    click(mesh.viewport, place_of(mesh, CUBE))
    rest()
    if automatic:
        mesh.panel.sections["Viewport"].set_expanded(True)
        click(mesh.panel.view.control("keep_clear").box, (8, 13))
        rest()
    stops = []
    steering.moved.connect(lambda: stops.append(steering.camera))
    drag(mesh.viewport, (300, 100), (200, 80), (125, 70))
    hidden = stops[-1]
    assert is_occluded(mesh.document.scene, hidden, CUBE)
    if not automatic:
        rest()
        assert steering.camera == hidden
        press(mesh, "C")
    rest()
    assert not is_occluded(mesh.document.scene, steering.camera, CUBE)
    assert steering.camera.distance < hidden.distance
    assert steering.camera.yaw == hidden.yaw
    shown = on_screen(mesh, mesh.document.scene.objects[CUBE].points())
    assert (shown > 0).all() and (shown < mesh.viewport.size().toTuple()).all()
    assert count(seen(mesh), GOLD) > 1000


def test_it_draws_only_when_something_changed(qtbot, window, mesh, rest):
    point_at(mesh, NOWHERE)
    qtbot.waitUntil(lambda: not has_timers(window.tab("mesh")), timeout=30_000)
    rest()
    frames = QSignalSpy(mesh.viewport.frameSwapped)
    point_at(mesh, (20, 20))
    qtbot.waitUntil(lambda: not has_timers(window.tab("mesh")), timeout=30_000)
    rest()
    assert frames.count() == 0
    point_at(mesh, place_of(mesh, CUBE))
    qtbot.waitUntil(lambda: frames.count() > 0, timeout=30_000)


def test_background_and_anti_aliasing(mesh, rest):
    mesh.document.select({CUBE: WHOLE})
    mesh.options.set(replace(mesh.options.value, background="#204060"))
    smooth = seen(mesh)
    mesh.options.set(replace(mesh.options.value, anti_aliasing=False))
    hard = seen(mesh)
    assert tuple(hard[0, 0]) == tuple(smooth[0, 0]) == (0x20, 0x40, 0x60)
    x = int(place_of(mesh, CUBE)[0])
    shades = [
        len(np.unique(each[:, x - 20 : x + 20].reshape(-1, 3), axis=0)) for each in (hard, smooth)
    ]
    assert shades[1] > shades[0] + 8


@pytest.mark.corpus
def test_pointer_follows_the_running_fox(window, mesh, rest):
    window.open_paths([MODELS / "Fox" / "Fox.gltf"])
    rest()
    drag(mesh.viewport, (300, 100), (200, 80), (125, 63))
    mesh.document.select({})
    point_at(mesh, NOWHERE)
    rest()
    standing = (seen(mesh) != seen(mesh)[0, 0]).any(axis=-1)
    mesh.document.set_moments({0: (mesh.document.objects[0].model.find_clip("Run"), 0.58)})
    running = (seen(mesh) != seen(mesh)[0, 0]).any(axis=-1)
    for region, expected in ((running & ~standing, 0), (standing & ~running, None)):
        y, x = np.unravel_index(ndimage.distance_transform_edt(region).argmax(), region.shape)
        point_at(mesh, (int(x), int(y)))
        rest()
        assert mesh.document.hovered == expected
