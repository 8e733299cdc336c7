"""The .deb and the portable archive."""

import os
import platform
import shutil
import subprocess
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

from editor.ui.libraries import QT, WAYLAND, X11
from linux import desktop
from product import DESCRIPTION, DIST, PUBLISHER, SUMMARY, VERSION, WORK

LARGEST_DEB = 90_000_000
# Qt draws text with the system's fonts, and the mesh tab needs a driver.
_OTHER_DEPENDENCIES = ("libgcc-s1", "libgl1-mesa-dri", "fonts-dejavu-core | fonts-noto-core")


def build() -> Iterator[Path]:
    program = WORK / "rimline"
    desktop.write(WORK / "share")
    yield _deb(program)
    yield _archive(program)


def _deb(program: Path) -> Path:
    tree = WORK / "deb"
    shutil.copytree(program, tree / "usr/lib/rimline", symlinks=True)
    shutil.copytree(WORK / "share", tree / "usr/share")
    shutil.copy(WORK / "licenses.txt", desktop.made(tree / "usr/share/doc/rimline/copyright"))
    desktop.made(tree / "usr/bin/rimline").symlink_to("../lib/rimline/rimline")
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    control = _control(tree, architecture)
    desktop.made(tree / "DEBIAN/control").write_text(control, encoding="utf-8")
    _open_to_all(tree)
    deb = DIST / f"rimline_{VERSION}_{architecture}.deb"
    pack = ["dpkg-deb", "--root-owner-group", "-Zzstd", "-z12", "--build"]
    subprocess.run([*pack, tree, deb], check=True, stdout=subprocess.DEVNULL)
    if deb.stat().st_size > LARGEST_DEB:
        sys.exit(f"{deb.name} has {deb.stat().st_size:,} bytes; the limit is {LARGEST_DEB:,}")
    return deb


def _control(tree: Path, architecture: str) -> str:
    bundled = tree / "usr/lib/rimline/_internal"
    needed = {lib.debian for lib in QT + X11 + WAYLAND if not (bundled / lib.file).exists()}
    # The bundled Python was linked against this system's C library.
    depends = [f"libc6 (>= {platform.libc_ver()[1]})", *sorted(needed), *_OTHER_DEPENDENCIES]
    return f"""\
Package: rimline
Version: {VERSION}
Architecture: {architecture}
Maintainer: {PUBLISHER}
Installed-Size: {sum(path.lstat().st_size for path in tree.rglob("*")) // 1024}
Depends: {", ".join(depends)}
Recommends: xdg-utils
Section: graphics
Priority: optional
Description: {SUMMARY}
{textwrap.fill(DESCRIPTION, 78, initial_indent=" ", subsequent_indent=" ")}
"""


def _archive(program: Path) -> Path:
    folder = WORK / f"rimline-{VERSION}"
    shutil.copytree(program, folder, symlinks=True, copy_function=os.link)
    shutil.copytree(WORK / "share", folder / "share")
    shutil.copy(WORK / "licenses.txt", folder)
    _open_to_all(folder)
    archive = DIST / f"rimline-{VERSION}-linux-{platform.machine()}.tar.gz"
    pack = ["tar", "--create", "--gzip", "--owner=0", "--group=0", "--file", archive]
    subprocess.run([*pack, "--directory", WORK, folder.name], check=True)
    return archive


def _open_to_all(folder: Path) -> None:
    """Whatever the builder's umask, every user may read the files and only the owner write."""
    subprocess.run(["chmod", "-R", "u+w,go=rX", folder], check=True)
