"""Slider to painted preview, in the real window, beside one OpenCV smooth outline.

Each step sends a mouse move to a held slider, and ends once the new result is on the screen.
"""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest

from editor.formats.presets import list_presets, read_preset
from editor.strokes import Stroke, Style
from editor.ui.shell.worker import Worker
from tests.benchmarks.peers import opencv_smooth
from tests.benchmarks.timing import Row, ms, side_by_side
from tests.benchmarks.windowed import rows_in_window
from tests.corpus import ART
from tests.ui.driving import LEFT, press

STEPS = 60
FRAME = 1 / 60
STALL = 0.1
"""The longest that the UI thread may go without handling events."""

LARGE = ART / "hd/large"
SHEET = ART / "sheets/grid/roguelike-pack/roguelikeSheet_transparent.png"
PLAIN = ("width", "precision", "colour")
EVERY = (*PLAIN, "softness", "blur", "rounding", "inherit", "offset")


@dataclass(frozen=True)
class Case:
    name: str
    path: Path
    sliders: tuple
    options: dict = field(default_factory=dict)
    keys: str = ""
    """Pressed once it is open."""
    width: float = 8
    reach: float = 1
    """How far along its track a length is dragged: all the way, or for 0.55 to 10 px."""
    has_target: bool = False


CASES = (
    Case("2,048 px", LARGE / "goblin.png", EVERY, {"grid": None}, has_target=True),
    Case("2,048 px at 1:1", LARGE / "goblin.png", PLAIN, {"grid": None}, "1", has_target=True),
    Case("2,048 px as a sheet", LARGE / "goblin.png", EVERY, {"grid": (128, 128)}),
    Case("5,000 px", LARGE / "free-gophers/1.png", PLAIN),
    Case("1,704 cells", SHEET, PLAIN, {"grid": (16, 16), "spacing": 1}, width=1, reach=0.55),
    Case("that sheet as one image", SHEET, PLAIN[:1], {"grid": None}, width=1, reach=0.55),
    Case("an atlas", ART / "atlases/xml/spaceshooter/sheet.xml", PLAIN[:1]),
    Case(
        "a playing GIF",
        ART / "animated/gif/superpowers/rpg-battle-system/monster/dragon/attack2.gif",
        PLAIN[:1],
        keys="Space",
    ),
)


def rows() -> Iterator[Row]:
    return rows_in_window(__name__)


def window_rows(window):
    bench = Bench(window, STEPS)
    for case in CASES:
        yield from bench.rows(case)
    yield from bench.preset_rows(CASES[0])


def sliders_of(style):
    """Each with the place of its stroke."""
    yield 0, "precision"
    if not style.strokes:
        yield 0, "art_opacity"
    for index, stroke in enumerate(style.strokes):
        for slider in EVERY:
            if slider != "precision" and stroke.uses(slider.replace("colour", "color")):
                yield index, slider


class Bench:
    def __init__(self, window, steps):
        self.window, self.tab, self.steps = window, window.sprite_tab, steps
        self.style = window.hub.style
        self.loop = QEventLoop()
        self.alarm = QTimer(singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self.alarm.timeout.connect(self.loop.quit)

    def open(self, case):
        """Returns the art, and a call that times OpenCV over it. The machine's speed drifts."""
        self.style.set(Style())
        self.window.open_paths([case.path])
        self.settle()
        self.tab.document.options.update(**case.options)
        self.settle()
        if case.keys:
            press(self.window, case.keys)
        sprite = self.tab.document.sprite
        pixels = (sprite.atlas.pages[0] if sprite.atlas else sprite.frames[0]).pixels
        return pixels, lambda: side_by_side(lambda: opencv_smooth(pixels, case.width))[0]

    def rows(self, case):
        pixels, time_peer = self.open(case)
        is_large = max(pixels.shape) >= 2048
        for slider in case.sliders:
            times, peer = self.drag(case, slider), time_peer()
            median, slow = np.percentile(times, (50, 95)).tolist()
            is_judged = case.has_target
            yield Row(
                f"Dragging {slider}, {case.name}: 95th percentile",
                f"{ms(slow)} (median {ms(median)})",
                ms(peer) if is_large else "",
                f"{peer / slow:.1f}× faster" if is_large else "",
                "4× faster" if is_judged else "",
                peer / slow >= 4 if is_judged else None,
            )
        if max(pixels.shape) >= 5000:
            yield from self.stalls(case)

    def preset_rows(self, case):
        """Every slider of every stroke, in each built-in preset."""
        _, time_peer = self.open(case)
        for entry in (entry for entry in list_presets() if entry.built_in):
            style, slows, peers = read_preset(entry.path).style, {}, {}
            for index, slider in sliders_of(style):
                if times := self.drag(case, slider, style=style, index=index):  # Grey has no hue.
                    name = f"{slider} of stroke {index + 1}"
                    slows[name], peers[name] = float(np.percentile(times, 95)), time_peer()
            ratios = {name: peers[name] / slow for name, slow in slows.items()}
            worst, met = min(ratios, key=ratios.get), sum(each >= 4 for each in ratios.values())
            yield Row(
                f"Dragging in `{entry.name}`, {case.name}: 95th percentile",
                f"{ms(min(slows.values()))} to {ms(max(slows.values()))}",
                ms(peers[worst]),
                f"{ratios[worst]:.1f}× faster ({worst}); {met} of {len(slows)} sliders hold",
                "4× faster",
                met == len(slows),
            )

    def stalls(self, case):
        """A drag that keeps resuming just as the full-size outline is under way."""
        beats = []
        heart = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        heart.timeout.connect(lambda: beats.append(time.perf_counter()))
        heart.start()
        times = self.drag(case, "width", pause=0.22, steps=max(3, self.steps // 6))
        heart.stop()
        gap, slowest = float(np.diff(beats).max()), max(times)
        target = f"under {ms(STALL)}"
        work = f"Stop-and-go drag, {case.name}"
        yield Row(f"{work}: slowest step", ms(slowest), target=target, met=slowest < STALL)
        yield Row(f"{work}: longest UI stall", ms(gap), target=target, met=gap < STALL)

    def drag(self, case, slider, pause=0, steps=None, style=None, index=0):
        """Seconds for each move that changed the style, at 60 moves a second at most."""
        self.style.set(style or Style(strokes=(Stroke(width=case.width, color="red"),)))
        self.tab.style_panel.stack.select(index)
        track, reach = self.track(slider, case)
        self.settle()
        places = reach - (reach - 0.1) * np.abs(np.linspace(-1, 1, steps or self.steps))
        points = [track.point_at(place).toPoint() for place in places]
        QTest.mousePress(track, LEFT, pos=points[0])
        self.wait(0.1)
        times = []
        for point in points[1:]:
            before, start = self.style.value, time.perf_counter()
            QTest.mouseMove(track, point)
            if self.style.value != before:
                self.wait_for_paint()
                times.append(time.perf_counter() - start)
                self.wait(max(pause, FRAME - times[-1]))
        QTest.mouseRelease(track, LEFT, pos=points[-1])
        self.settle()
        return times

    def track(self, slider, case):
        """A slider's track, and how far along it to go."""
        panel = self.tab.style_panel
        stroke, details = panel.stroke, panel.state if slider.startswith("art_") else panel.details
        details.set_expanded(slider not in PLAIN)
        stroke.color.set_expanded(slider in PLAIN)
        if slider in PLAIN:
            tracks = stroke.slider.track, stroke.precision.track, stroke.color.picker.hue
            track = tracks[PLAIN.index(slider)]
        else:
            track = details.form.control(slider).findChild(type(stroke.slider.track))
        return track, case.reach if slider in ("width", "softness", "blur", "rounding") else 0.9

    def wait_for_paint(self):
        """Playback paints too, so only a picture of the present style counts."""
        while True:
            self.tab.painted.connect(self.loop.quit)
            self.alarm.start(30_000)
            self.loop.exec()
            self.tab.painted.disconnect(self.loop.quit)
            if not self.alarm.isActive():
                raise TimeoutError("the preview was never painted")
            if self.tab.viewer.look.pictures.style == self.style.value:
                return

    def wait(self, seconds):
        self.alarm.start(round(seconds * 1000))
        self.loop.exec()

    def settle(self):
        self.wait(0.05)
        while any(worker.busy for worker in self.window.findChildren(Worker)):
            self.wait(0.02)
