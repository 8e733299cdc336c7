"""The system libraries that Qt needs on Linux, and what to tell a user who lacks one.

Qt aborts when it cannot load them, so this runs before Qt is imported. It uses the standard
library alone: the test command and the package build read the tables too.
"""

import ctypes
import os
import platform
import shlex
import sys
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from editor.core.errors import RimlineError


class Library(NamedTuple):
    file: str
    debian: str
    arch: str


QT = (
    Library("libstdc++.so.6", "libstdc++6", "gcc-libs"),
    Library("libz.so.1", "zlib1g", "zlib"),
    Library("libzstd.so.1", "libzstd1", "zstd"),
    Library("libglib-2.0.so.0", "libglib2.0-0", "glib2"),
    Library("libgthread-2.0.so.0", "libglib2.0-0", "glib2"),
    Library("libdbus-1.so.3", "libdbus-1-3", "dbus"),
    Library("libfreetype.so.6", "libfreetype6", "freetype2"),
    Library("libfontconfig.so.1", "libfontconfig1", "fontconfig"),
    Library("libX11.so.6", "libx11-6", "libx11"),
    Library("libxkbcommon.so.0", "libxkbcommon0", "libxkbcommon"),
    Library("libGL.so.1", "libgl1", "libglvnd"),
    Library("libEGL.so.1", "libegl1", "libglvnd"),
)
X11 = (
    Library("libX11-xcb.so.1", "libx11-xcb1", "libx11"),
    Library("libxcb.so.1", "libxcb1", "libxcb"),
    Library("libxcb-cursor.so.0", "libxcb-cursor0", "xcb-util-cursor"),
    Library("libxcb-glx.so.0", "libxcb-glx0", "libxcb"),
    Library("libxcb-icccm.so.4", "libxcb-icccm4", "xcb-util-wm"),
    Library("libxcb-image.so.0", "libxcb-image0", "xcb-util-image"),
    Library("libxcb-keysyms.so.1", "libxcb-keysyms1", "xcb-util-keysyms"),
    Library("libxcb-randr.so.0", "libxcb-randr0", "libxcb"),
    Library("libxcb-render.so.0", "libxcb-render0", "libxcb"),
    Library("libxcb-render-util.so.0", "libxcb-render-util0", "xcb-util-renderutil"),
    Library("libxcb-shape.so.0", "libxcb-shape0", "libxcb"),
    Library("libxcb-shm.so.0", "libxcb-shm0", "libxcb"),
    Library("libxcb-sync.so.1", "libxcb-sync1", "libxcb"),
    Library("libxcb-util.so.1", "libxcb-util1", "xcb-util"),
    Library("libxcb-xfixes.so.0", "libxcb-xfixes0", "libxcb"),
    Library("libxcb-xkb.so.1", "libxcb-xkb1", "libxcb"),
    Library("libxkbcommon-x11.so.0", "libxkbcommon-x11-0", "libxkbcommon-x11"),
)
WAYLAND = (
    Library("libwayland-client.so.0", "libwayland-client0", "wayland"),
    Library("libwayland-cursor.so.0", "libwayland-cursor0", "wayland"),
    Library("libwayland-egl.so.1", "libwayland-egl1", "wayland"),
)
PLUGIN_LIBRARIES = {"xcb": X11, "wayland": WAYLAND}


def check_system() -> None:
    """Raise a `RimlineError` that says what to do, where Qt could only abort."""
    if sys.platform != "linux":
        return
    plugins = platform_plugins(os.environ)
    if not plugins:
        raise RimlineError(
            "there is no display to open the editor on (neither DISPLAY nor WAYLAND_DISPLAY is "
            "set). `rimline export` and `rimline render` work without one."
        )
    # Qt falls back from one plugin to the next, so one complete set is enough.
    gaps = []
    for plugin in plugins:
        gaps.append(missing(QT + PLUGIN_LIBRARIES.get(plugin, ())))
        if not gaps[-1]:
            return
    raise RimlineError(advice(gaps[0], distributions()))


def platform_plugins(environment: Mapping[str, str]) -> list[str]:
    """The platform plugins that Qt could start with, in the order in which it tries them."""
    if chosen := environment.get("QT_QPA_PLATFORM"):
        return [entry.partition(":")[0].partition("-")[0] for entry in chosen.split(";")]
    wayland = environment.get("WAYLAND_DISPLAY") or environment.get("XDG_SESSION_TYPE") == "wayland"
    return ["wayland"] * bool(wayland) + ["xcb"] * bool(environment.get("DISPLAY"))


def missing(libraries: Iterable[Library]) -> list[Library]:
    """Those that do not load. The others cost nothing, since Qt is about to load them."""
    absent = []
    for library in libraries:
        try:
            ctypes.CDLL(library.file)
        except OSError:
            absent.append(library)
    return absent


def distributions() -> set[str]:
    """This Linux distribution's id, and those of the ones it derives from."""
    try:
        release = platform.freedesktop_os_release()
    except OSError:
        return set()
    return {release["ID"], *release.get("ID_LIKE", "").split()}


def advice(libraries: list[Library], family: set[str]) -> str:
    """Names the libraries, and gives the line that installs them on a distribution of `family`."""
    files = ", ".join(library.file for library in libraries)
    problem = f"the editor needs system libraries that are not installed: {files}"
    # RPM-based systems install by file name.
    provides = [f"{library.file}()(64bit)" for library in libraries]
    if family & {"fedora", "rhel"}:
        lead, command, packages = "Install them", "dnf install", provides
    elif "suse" in family:
        lead, command, packages = "Install them", "zypper install", provides
    elif "arch" in family:
        lead, command, packages = "Install them", "pacman -S", [lib.arch for lib in libraries]
    else:
        lead = "Install them" if "debian" in family else "On Debian, they are installed"
        command, packages = "apt install", [library.debian for library in libraries]
    return f"{problem}\n{lead} with:\n    sudo {command} {shlex.join(dict.fromkeys(packages))}"
