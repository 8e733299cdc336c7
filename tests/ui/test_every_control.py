"""In every tab and dialog, each control can be read, reached by keyboard, and has a name."""

import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit, QPushButton, QWidget

from editor.formats.job import Variant
from editor.strokes.style import MAX_STROKES, Stroke, Style
from editor.ui.sprite.source.panel import SourcePanel
from editor.ui.widgets.choices import Segmented, WordOr
from editor.ui.widgets.chrome import Section, column
from editor.ui.widgets.form import Form, FormRow
from tests.jobs.batches import sprite, write_wide_atlas
from tests.ui.auditing import faults_in, is_in_view, place_in_window, tab_round, unreadable
from tests.ui.conftest import TIMEOUT_MS
from tests.ui.driving import answering, click, press

SMALL = QSize(1280, 720)


@pytest.fixture
def audit(window, settle):
    """Checks the window as it is, and again with every section and hidden row brought out."""

    def audit():
        settle()
        assert faults_in(window) == []
        tab = window.tabs.current
        for section in tab.findChildren(Section):
            section.set_expanded(True)
        settle()
        for form in tab.findChildren(Form):
            for row in form.rows.values():
                row.show()
        for choice in tab.findChildren(WordOr):
            choice.own.show()
        assert faults_in(window) == []
        assert window.size() == SMALL and window.minimumSizeHint().height() <= SMALL.height()

    assert window.devicePixelRatioF() == float(os.environ.get("QT_SCALE_FACTOR", 1))
    return audit


def check_dialog(dialog):
    assert dialog.width() <= SMALL.width() and dialog.height() <= SMALL.height()
    dialog.activateWindow()
    assert faults_in(dialog) == []
    dialog.reject()


def test_the_audit_finds_each_kind_of_fault(show):
    holder, button, entry = QWidget(), QPushButton("A long caption"), QLineEdit()
    button.setFixedWidth(40)
    entry.setFocusPolicy(entry.focusPolicy().ClickFocus)
    column(holder, FormRow("Far too long a label", button), entry)
    QPushButton("Out", holder).move(290, 0)
    assert sorted(faults_in(show(holder, (300, 100)))) == [
        "QLineEdit '' has no name",
        "QLineEdit '' is out of reach",
        "QPushButton 'A long caption' is cut",
        "QPushButton 'Out' is clipped",
        "_Label 'Far too long a label' is cut",
    ]


def test_fit_of_the_sprite_tab(window, audit):
    strokes = (
        Stroke(position="inside", color_end="red"),
        Stroke(width=12.25),
        Stroke(method="shader"),
    )
    window.hub.style.set(Style(strokes=strokes))
    audit()


@pytest.mark.parametrize("kind", ["sheet", "animation", "atlas"])
def test_fit_with_each_kind_of_file(window, audit, tmp_path, kind):
    cell = Image.open(path := sprite(tmp_path / "a.png"))
    if kind == "sheet":
        Image.fromarray(np.tile(cell, (4, 4, 1))).save(tmp_path / "a.png")
    elif kind == "animation":
        cell.save(tmp_path / "a.png", save_all=True, append_images=[cell.rotate(20)])
    else:
        write_wide_atlas(tmp_path)
        path = tmp_path / "wide.xml"
    window.open_paths([path])
    audit()


def test_fit_of_the_batch_tab(window, audit, qtbot, tmp_path):
    window.tabs.show_tab("batch")
    tab = window.tab("batch")
    assert faults_in(window) == []
    window.open_paths([sprite(tmp_path / "art/a.png").parent])
    qtbot.waitUntil(lambda: bool(tab.view.queue.items), timeout=TIMEOUT_MS)
    tab.setup.update(presets=(Variant("hover", Style()),))
    tab.view.choose(0)
    for button in tab.toolbar.mode.buttons.values():
        audit()
        click(button)
    window.tabs.show_tab("sprite")
    audit()


def test_fit_of_the_mesh_tab_and_its_dialogs(window, audit):
    window.tabs.show_tab("mesh")
    audit()
    for name in ("export", "bake", "turntable"):
        (action,) = (each for each in window.tab("mesh").actions() if each.objectName() == name)
        with answering(check_dialog):
            action.trigger()


def test_fit_of_the_other_dialogs(window):
    for name in ("shortcuts", "about"):
        (action,) = (each for each in window.actions() if each.objectName() == name)
        with answering(check_dialog):
            action.trigger()
    with answering(check_dialog):
        click(window.sprite_tab.style_panel.presets.save_button)
    assert not any(each.isVisible() for each in window.findChildren(QDialog))


def test_everything_again_at_200_percent():
    command = [sys.executable, "-m", "pytest", "-q", __file__, "-k", "test_fit"]
    ran = subprocess.run(
        command, env=os.environ | {"QT_SCALE_FACTOR": "2"}, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stdout


def test_colour_width_and_precision_stay_in_view(window, audit):
    tab, panel = window.sprite_tab, window.sprite_tab.style_panel
    window.hub.style.set(Style(strokes=(Stroke(),) * MAX_STROKES))
    click(panel.gallery_button)
    click(panel.stroke.color.chip)
    audit()
    stroke = panel.stroke
    for _ in tab_round(tab):  # The focus scrolls each part to both its ends.
        press(tab, "Tab")
        assert all(map(is_in_view, (stroke.color.hex, stroke.slider, stroke.precision)))


def test_a_tall_window_does_not_stretch_the_pinned_rows(window, settle):
    window.resize(1280, 1000)
    settle()
    holes = window.sprite_tab.style_panel.stroke.holes
    assert holes.height() == holes.sizeHint().height()


def test_the_panel_and_the_tab_key_follow_the_work(window):
    tab = window.sprite_tab
    art, stroke = tab.findChild(SourcePanel), tab.style_panel.stroke
    assert unreadable(window) == []
    sections = sorted(tab.findChildren(Section), key=lambda each: place_in_window(each).y())
    assert [each.title.text() for each in sections] == [
        *("Art", "Stroke options", "Grey, fade or tint the art", "Size", "Export options")
    ]
    assert all(is_in_view(each.title) for each in sections)
    sections[1].set_expanded(True)
    assert unreadable(window) == [] and is_in_view(art)
    art.title.setFocus()
    visited = tab_round(tab)
    stops = stroke.color.chip, stroke.precision.track, sections[3].title, tab.export_button
    places = [visited.index(each) for each in stops]
    assert places == sorted(places) and art.isAncestorOf(visited[0])


def test_arrow_keys_choose_options_strokes_and_swatches(window):
    stroke, style = window.sprite_tab.style_panel.stroke, window.hub.style
    stroke.holes.findChild(Segmented).buttons["outline"].setFocus()
    press(window, "Right")
    assert style.value.holes == "skip"
    click(stroke.new)
    QApplication.processEvents()
    stroke.list.setFocus()
    press(window, "Up")
    press(window, "Space")
    assert [each.visible for each in style.value.strokes] == [False, True]
    click(stroke.color.chip)
    stroke.color.swatches.setFocus()
    press(window, "Right")
    assert style.value.strokes[0].color == stroke.color.swatches.colors[1]
