"""The preview during and after a drag."""

import threading
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from editor import Stroke, Style, outline
from editor.sprite.model import Frame, LayerSplit, Sprite
from editor.sprite.options import SpriteOptions
from editor.strokes.rasterizer import Rasterizer
from editor.strokes.scheduler import in_threads
from editor.ui.sprite.source.timeline import Timeline
from tests.jobs.batches import write_wide_atlas
from tests.ui.driving import LEFT, click
from tests.ui.sprite.artist import BLACK, BLUE, RED, blank, block, count, disc, load, save

PLACES = (0.3, 0.45, 0.6, 0.7)


def as_drawn(picture):
    """The alpha of a draft, and the same part of the picture at full size, as slices."""
    [patch] = picture.patches
    left, top, width, height = map(round, patch.rect.getRect())
    return patch, np.s_[top : top + height, left : left + width]


def coverage(picture):
    """How many of the picture's pixels its finest patch covers with opaque ones."""
    patch = picture.patches[0]
    return patch.pixels[..., 3].mean() / 255 * patch.rect.width() * patch.rect.height()


def stroke_mass(picture):
    """The centre of a picture's blue, and the share of the picture that it covers."""
    patch = picture.patches[0]
    blue = patch.pixels[..., 2] / 255 * patch.pixels[..., 3] / 255
    left, top, width, height = patch.rect.getRect()
    y, x = (np.average(axis + 0.5, weights=blue) for axis in np.indices(blue.shape))
    middle = left + x * width / blue.shape[1], top + y * height / blue.shape[0]
    return middle, blue.mean() * width * height / np.prod(picture.size)


@pytest.mark.parametrize("grid", [None, (100, 100)])
def test_a_drag_finds_the_art_already_reduced(artist, grid):
    artist.open(np.tile(disc(40, 100), (15, 15, 1)))
    artist.tab.document.options.update(grid=grid)
    previewer = artist.tab.previewer
    for keys in "F---":  # To a zoom that nothing has been drafted at.
        artist.press(keys)
        artist.wait()
        artist.viewer.result.viewport().repaint()
        artist.wait_until(lambda: not previewer._ahead.busy)
    gate = threading.Event()
    previewer._whole.submit(gate.wait, print)
    artist.tab.document.sprite.frames[0].pixels[...] = 0  # Only a copy made before shows art.
    for stack in previewer.snapshot.prepared().derived("drafts", None, None)._stacks.values():
        stack.level(1)[...] = 0
    try:
        for pictures in artist.slide("width", [0.6]):
            assert pictures.result.patches[0].shrink > 1
            assert coverage(pictures.result) > 225 * np.pi * 40**2
            gate.set()
    finally:
        gate.set()


def test_it_keeps_updating_during_a_drag_which_is_one_step(artist):
    art = load(artist.open(disc(400, 1500)))
    before, style = artist.preview, artist.window.hub.style
    for pictures in artist.slide("width", PLACES):
        assert style.dragging
        radius = 400 + pictures.style.strokes[0].width
        assert np.sqrt(coverage(pictures.result) / np.pi) == pytest.approx(radius, abs=0.75)
    assert style.value.strokes[0].width > 10
    assert np.array_equal(artist.result(), outline(art, style.value))

    artist.press("Ctrl+Z")
    artist.wait()
    assert np.array_equal(artist.preview, before)


@pytest.mark.parametrize("side", [2000, 2001])
def test_the_art_stays_sharp_and_in_place_over_a_coarse_draft(artist, side):
    art = disc(600, side)
    art[:, np.arange(side) % 32 < 16, :3] = 255, 0, 0
    artist.open(art)
    artist.set(rounding=8)
    pane, gate = artist.viewer.result, threading.Event()
    artist.tab.previewer._whole.submit(gate.wait, print)
    try:
        for pictures in artist.slide("width", [0.8]):
            assert pictures.result.patches[0].shrink * pane.camera.zoom > 2
            drafted = artist.screen(pane).astype(int)
            half = pictures.result.size[0] // 2
            middle, edge = artist.point(pane, half, half), artist.point(pane, half + 618, half)
            gate.set()
    finally:
        gate.set()
    assert tuple(drafted[edge.y(), edge.x()]) == BLACK
    x, y = middle.toTuple()
    part = np.s_[y - 40 : y + 40, x - 40 : x + 40]
    assert np.ptp(drafted[part][..., 1]) == 255
    assert abs(drafted - artist.screen(pane))[part].mean() < 20


def test_a_held_slider_settles_without_being_let_go(artist):
    art = load(artist.open(disc(400, 1500)))
    for _ in artist.slide("width", [0.6]):
        artist.wait()
        assert np.array_equal(artist.preview, outline(art, artist.window.hub.style.value))


def test_drafts_do_not_wait_for_the_whole_result(artist):
    artist.open(disc(400, 1500))
    gate = threading.Event()
    artist.tab.previewer._whole.submit(gate.wait, print)  # Stands for a very long job.
    try:
        for pictures in artist.slide("width", PLACES):
            assert not pictures.is_final
            assert pictures.result.patches[0].pixels.size < 4 * 1500**2 / 3
            if artist.window.hub.style.value.strokes[0].width > 16:
                gate.set()
        assert gate.is_set()
    finally:
        gate.set()
    assert len(artist.preview) > 1532


def test_a_very_slow_draft_gives_way_to_the_next(artist, monkeypatch):
    art = load(artist.open(block()))
    paint, started, gate = Rasterizer.paint, threading.Event(), threading.Event()

    def slow_if_wide(self, *arguments):
        while self._style.strokes[0].width == 40 and not gate.wait(0.01):
            started.set()
            in_threads(str, [0], most=1)  # Stands for one of endless tiles.
        paint(self, *arguments)

    monkeypatch.setattr(Rasterizer, "paint", slow_if_wide)
    shown, style = [], artist.window.hub.style
    artist.tab.previewer.shown.connect(lambda pictures: shown.append(pictures))
    try:
        style.drag(Style(strokes=(Stroke(width=40),)))
        artist.wait_until(started.is_set)
        style.drag(Style(strokes=(Stroke(width=2),)))
        artist.wait()
    finally:
        gate.set()
    assert {pictures.style for pictures in shown} == {style.value}
    assert np.array_equal(artist.preview, outline(art, style.value))


def test_zoomed_in_a_draft_is_the_exact_part_in_view(artist):
    art = load(artist.open(disc(600, 1500)))
    pane = artist.viewer.result
    artist.scroll(pane, artist.point(pane, 150, 750), 6)
    gate = threading.Event()
    artist.tab.previewer._whole.submit(gate.wait, print)
    try:
        for pictures in artist.slide("width", [0.6]):
            patch, part = as_drawn(pictures.result)
            assert count(patch.pixels, BLACK)
            assert patch.pixels.size < art.size / 10
            assert np.array_equal(patch.pixels, outline(art, pictures.style)[part])
            gate.set()
    finally:
        gate.set()


def test_the_newest_of_many_quick_changes_wins(artist):
    art = load(artist.open(disc(200, 600)))
    track = artist.control("width").track
    QTest.mousePress(track, LEFT, pos=QPoint(10, 10))
    for x in (*range(10, 120, 2), 60):
        QTest.mouseMove(track, QPoint(x, 10))
    QTest.mouseRelease(track, LEFT, pos=QPoint(60, 10))
    artist.wait()
    assert np.array_equal(artist.preview, outline(art, artist.window.hub.style.value))


def test_frames_share_one_method_and_stay_live_while_they_play(artist):
    frames = [Image.fromarray(block(color=color)) for color in (RED, BLUE)]
    path = artist.folder / "blink.png"
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=20)
    artist.open_file(path)
    artist.press("Space")
    seen = set()

    def note():
        pictures = artist.viewer.look.pictures
        pixels = pictures.result.patches[0].pixels
        seen.add((count(pixels, RED), count(pixels, BLUE), pictures.result.placement.left))

    artist.tab.painted.connect(note)
    for _ in artist.slide("width", [0.3]):
        artist.wait_until(lambda: {(16, 0, 3), (0, 16, 3)} <= seen)
        artist.press("Space")


class TestDraftsMatchWhatFollows:
    @staticmethod
    def draft_and_final(artist, stroke):
        drafts = []
        artist.tab.previewer.shown.connect(lambda pictures: drafts.append(pictures))
        artist.window.hub.style.drag(Style(strokes=(stroke,)))
        artist.wait()
        assert not drafts[0].is_final
        return drafts[0], drafts[-1]

    def test_cells_in_view(self, artist):
        artist.open(np.tile(block(side=14, margin=1), (30, 30, 1)))
        artist.tab.document.options.update(grid=(14, 14), spacing=2, margin=1, cells="0-464")
        artist.wait()
        for keys in "1+++":
            artist.press(keys)
        draft, final = self.draft_and_final(artist, Stroke(width=3, position="center"))
        patch, part = as_drawn(draft.result)
        assert 0 < count(patch.pixels, BLACK) < count(artist.preview, BLACK) / 8
        assert np.array_equal(patch.pixels, final.result.patches[0].pixels[part])

    def test_reduced_cells(self, artist):
        artist.open(np.tile(disc(40, 101), (16, 20, 1)))
        artist.tab.document.options.update(grid=(101, 101))
        artist.wait()
        draft, final = self.draft_and_final(artist, Stroke(width=9))
        assert draft.result.patches[0].shrink > 2
        assert draft.result.size == final.result.size
        assert coverage(draft.result) == pytest.approx(coverage(final.result), rel=0.05)

    @pytest.mark.parametrize("width", range(1, 11))
    def test_tiny_cells_keep_their_strokes_on_every_side(self, artist, width):
        sheet = np.tile(np.pad(blank(16, 16, RED), ((0, 1), (0, 1), (0, 0))), (31, 57, 1))
        artist.open(sheet[:-1, :-1])
        artist.tab.document.options.update(grid=(16, 16), spacing=1)
        artist.wait()
        draft, final = self.draft_and_final(artist, Stroke(width=width, color="blue"))
        assert draft.result.patches[0].shrink > 1.5
        (middle, share), (true_middle, true_share) = map(stroke_mass, (draft.result, final.result))
        assert middle == pytest.approx(true_middle, abs=0.25)
        assert share == pytest.approx(true_share, abs=0.07)

    def test_thin_art_keeps_its_stroke(self, artist):
        cell = blank(16, 16)
        cell[5] = RED
        artist.open(np.tile(cell, (31, 57, 1)))
        artist.tab.document.options.update(grid=(16, 16))
        artist.wait()
        draft, final = self.draft_and_final(artist, Stroke(width=8, color="blue"))
        assert draft.result.patches[0].shrink > 3
        assert stroke_mass(draft.result)[1] == pytest.approx(stroke_mass(final.result)[1], abs=0.07)

    def test_layers(self, artist):
        body, under, over = block(200, 100), blank(400, 400), blank(400, 400)
        under[280:340], over[190:210] = (0, 255, 0, 255), BLUE
        whole = np.where(over[..., 3:], over, np.where(body[..., 3:], body, under))
        frame = Frame(whole, split=LayerSplit(under, body, over))
        artist.window.hub.sprite_sent.emit(Sprite((frame,)), "layers", SpriteOptions())
        artist.wait()
        draft, final = self.draft_and_final(artist, Stroke(width=6))
        assert np.array_equal(draft.result.patches[0].pixels, final.result.patches[0].pixels)

    def test_an_atlas_page(self, artist):
        save(artist.folder / "page.png", np.hstack([block(8, 0), block(8, 0, BLUE)]))
        (artist.folder / "page.xml").write_text(
            '<TextureAtlas imagePath="page.png">'
            '<SubTexture name="red" x="0" y="0" width="8" height="8"/>'
            '<SubTexture name="blue" x="8" y="0" width="8" height="8"/></TextureAtlas>'
        )
        artist.open_file(artist.folder / "page.png")
        assert artist.window.windowTitle().startswith("page.xml")
        draft, final = self.draft_and_final(artist, Stroke(color="white"))
        [patch], page = draft.result.patches, final.result.patches[0].pixels
        assert patch.rect.topLeft().isNull()
        assert np.array_equal(patch.pixels[:10, :22], page[:10, :22])
        assert patch.pixels.sum() == page.sum() == page[:10, :22].sum()
        assert count(artist.preview, (255, 255, 255, 255)) == 64
        said = []
        artist.window.hub.said.connect(said.append)
        artist.export("out.xml")
        assert said[-1].endswith("out.xml and out.png")
        assert np.array_equal(load(artist.folder / "out.png"), artist.preview)


def test_a_frames_name_is_shown_whole(artist):
    save(artist.folder / "page.png", block())
    (artist.folder / "page.xml").write_text(
        '<TextureAtlas imagePath="page.png">'
        '<SubTexture name="rollSequence0000.png" x="0" y="0" width="8" height="8"/></TextureAtlas>'
    )
    artist.open_file(artist.folder / "page.xml")
    timeline = artist.tab.findChild(Timeline)
    click(timeline.view.buttons["frame"])
    assert timeline.readout.text().startswith("rollSequence0000.png")
    assert timeline.readout.sizeHint().width() <= timeline.readout.width()


def test_the_wipe_lays_a_sheets_art_out_as_its_result_is(artist):
    artist.open(np.tile(block(), (3, 3, 1)))
    artist.tab.document.options.update(grid=(8, 8))
    artist.set(width=2)
    artist.press("W")
    artist.wait()
    bare = artist.viewer.look.pictures.bare.patches[0].pixels
    assert np.array_equal(bare, np.tile(block(margin=4), (3, 3, 1)))
    assert artist.tab.summary.sizes.text().endswith("cells 8×8 → 12×12 px")


def test_a_result_that_cannot_be_made_is_explained_and_can_be_undone(artist):
    write_wide_atlas(artist.folder)
    artist.open_file(artist.folder / "wide.xml")
    before = artist.message, count(artist.preview, BLACK)
    artist.tab.document.options.update(max_page=16)
    artist.wait()
    assert "not fit on a page of 16 px" in artist.message
    assert not artist.viewer.look.pictures.is_final
    artist.press("Ctrl+Z")
    artist.wait()
    assert (artist.message, count(artist.preview, BLACK)) == before


def test_a_files_own_precision_is_previewed_and_tinted(artist):
    path = save(artist.folder / "faint.png", block(color=(255, 0, 0, 60)))
    options = replace(artist.tab.document.options.value, precision=0.1)
    artist.window.hub.file_selected.emit(path, options)
    artist.set(method="pixel")
    click(artist.control("precision").tint)
    assert count(artist.preview, BLACK) == 16
    assert artist.viewer.look.pictures.precision == 0.1
