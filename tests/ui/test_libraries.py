import os
import re
import shlex
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from editor.ui.libraries import QT, WAYLAND, X11, advice, platform_plugins

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere Qt bundles its needs")
C_RUNTIME = re.compile(r"ld-linux|lib(c|m|dl|pthread|gcc_s)\.so")


def start(environment):
    command = [sys.executable, "-m", "editor"]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)


@linux_only
@pytest.mark.parametrize("file", ["libxcb-cursor.so.0", "libEGL.so.1"])
def test_the_editor_names_a_library_that_does_not_load(tmp_path, file):
    (tmp_path / file).touch()  # The loader finds this first, and cannot use it.
    done = start(os.environ | {"LD_LIBRARY_PATH": str(tmp_path), "QT_QPA_PLATFORM": "xcb"})
    assert done.returncode == 1
    assert f"not installed: {file}\n" in done.stderr
    assert "    sudo " in done.stderr
    assert "Traceback" not in done.stderr


@linux_only
def test_the_editor_says_when_there_is_no_display():
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "QT_QPA_PLATFORM")
    done = start({name: value for name, value in os.environ.items() if name not in screens})
    assert done.returncode == 1
    assert "no display" in done.stderr


@linux_only
@pytest.mark.parametrize(
    ("table", "patterns"),
    [
        (QT, ["lib/libQt6Widgets.so.6", "lib/libQt6OpenGLWidgets.so.6", "lib/libQt6Svg.so.6"]),
        (QT + X11, ["plugins/platforms/libqxcb.so", "plugins/xcbglintegrations/*"]),
        (QT + WAYLAND, ["plugins/platforms/libqwayland.so", "plugins/*-client/*wayland-egl.so"]),
    ],
)
def test_the_tables_hold_all_that_qt_links_to(table, patterns):
    qt = Path(find_spec("PySide6").origin).parent / "Qt"
    files = [file for pattern in patterns for file in qt.glob(pattern)]
    needed = set()
    while files:
        headers = subprocess.check_output(["objdump", "-p", files.pop()], text=True)
        new = set(re.findall(r"NEEDED\s+(\S+)", headers)) - needed
        needed |= new
        files += [qt / "lib" / name for name in new if (qt / "lib" / name).exists()]
    system = {n for n in needed if not (qt / "lib" / n).exists() and not C_RUNTIME.match(n)}
    assert system == {library.file for library in table}


@pytest.mark.parametrize(
    ("family", "words"),
    [
        ({"ubuntu", "debian"}, ["apt", "install", "libxcb-cursor0"]),
        ({"fedora"}, ["dnf", "install", "libxcb-cursor.so.0()(64bit)"]),
        ({"opensuse-leap", "suse"}, ["zypper", "install", "libxcb-cursor.so.0()(64bit)"]),
        ({"manjaro", "arch"}, ["pacman", "-S", "xcb-util-cursor"]),
    ],
)
def test_the_install_line_suits_the_distribution(family, words):
    cursor = [library for library in X11 if "cursor" in library.file]
    assert shlex.split(advice(cursor, family).splitlines()[-1]) == ["sudo", *words]


@pytest.mark.parametrize(
    ("environment", "plugins"),
    [
        ({}, []),
        ({"DISPLAY": ":0"}, ["xcb"]),
        ({"DISPLAY": ":0", "WAYLAND_DISPLAY": "wayland-0"}, ["wayland", "xcb"]),
        ({"XDG_SESSION_TYPE": "wayland"}, ["wayland"]),
        ({"DISPLAY": ":0", "QT_QPA_PLATFORM": "offscreen"}, ["offscreen"]),
        ({"QT_QPA_PLATFORM": "wayland-egl;xcb:nograb"}, ["wayland", "xcb"]),
    ],
)
def test_only_the_plugins_in_use_are_checked(environment, plugins):
    assert platform_plugins(environment) == plugins
