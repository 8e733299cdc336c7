"""An installed Rimline, seen only from outside: its exit status, its files and the screen."""

import os
import subprocess
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import ImageGrab

PATIENCE = 120
_SESSION = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "QT_QPA_PLATFORM", "PYTHONPATH")


def environment(**variables):
    return {name: value for name, value in os.environ.items() if name not in _SESSION} | variables


@dataclass
class Program:
    command: list
    window_command: list
    folder: Path
    display: str | None

    def run(self, *arguments):
        """Runs the command line with no display, and returns its standard output."""
        done = subprocess.run(
            [*self.command, *arguments],
            cwd=self.folder,
            env=environment(),
            input=b"",
            capture_output=True,
            timeout=PATIENCE,
        )
        assert done.returncode == 0, done.stderr.decode(errors="replace")
        return done.stdout.decode()

    def processes(self):
        """How many of Rimline's are at work in our folder. Only Linux tells."""
        count = 0
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                ours = b"rimline" in (process / "cmdline").read_bytes().lower()
                count += ours and (process / "cwd").samefile(self.folder)
        return count

    @contextmanager
    def window(self, *paths):
        variables = environment(DISPLAY=self.display) if self.display else environment()
        command = [*self.window_command, *paths]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(command, cwd=self.folder, env=variables, **pipes) as process:
            window = Window(process, self.display)
            try:
                yield window
            finally:
                if process.poll() is None and self.display:
                    window.screenshot().save(self.folder / "screen.png")
                process.terminate()
                output = process.communicate(timeout=PATIENCE)[0].decode(errors="replace")
                print(output)
        assert "Traceback" not in output


@dataclass
class Window:
    process: subprocess.Popen
    display: str | None

    def screenshot(self):
        return ImageGrab.grab(xdisplay=self.display).convert("RGB")

    def wait(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert self.process.poll() is None, "the program ended"
            assert time.monotonic() < deadline, "it never happened: see screen.png"
            time.sleep(0.2)

    def wait_for_color(self, color):
        """Waits until much of the screen has the hue whose channels `color` marks with 1."""

        def shown():
            pixels = np.asarray(self.screenshot())[::4, ::4]
            return np.where(color, pixels > 150, pixels < 70).all(axis=2).sum() > 200

        self.wait(shown)

    def xdotool(self, *arguments):
        subprocess.run(["xdotool", *arguments], env=environment(DISPLAY=self.display), check=True)

    def settle(self):
        """Waits until the screen is still, and returns it."""
        shots = [self.screenshot()]

        def still():
            time.sleep(0.5)
            shots.append(self.screenshot())
            return _difference(*shots[-2:]) < 0.001

        self.wait(still)
        return shots[-1]

    def press(self, keys):
        """Presses `keys`, and waits for the dialog or tab that they bring."""
        before = self.settle()
        self.xdotool("key", keys)
        self.wait(lambda: _difference(before, self.screenshot()) > 0.02)
        self.settle()

    def choose_file(self, name):
        self.xdotool("key", "ctrl+a", "type", "--delay", "30", name)
        self.press("Return")
        # Weston does not hand the keyboard back after a dialog, and learns where the pointer is
        # only as that enters it.
        self.xdotool("mousemove", "0", "0", "sleep", "0.2")
        self.xdotool("mousemove", "600", "450", "sleep", "0.2", "click", "1")

    def close(self):
        self.settle()
        self.xdotool("key", "ctrl+q")
        assert self.process.wait(PATIENCE) == 0


def _difference(first, second):
    return (np.asarray(first) != np.asarray(second)).any(axis=2).mean()
