# /// script
# requires-python = ">=3.11,<3.14"
# ///
"""`uv run packaging/build.py` builds this platform's packages into dist/."""

import argparse
import shutil
import sys
from importlib import import_module
from pathlib import Path

from environment import pinned_python, run_in

PLATFORMS = {"linux": "linux", "win32": "windows", "darwin": "macos"}


def build() -> None:
    # These exist only in the build environment.
    import PyInstaller.__main__

    from product import DIST, WORK

    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir(parents=True)
    DIST.mkdir(exist_ok=True)
    description = Path(__file__).with_name("rimline.spec")
    folders = ["--distpath", str(WORK), "--workpath", str(WORK / "analysis")]
    PyInstaller.__main__.run([str(description), "--log-level", "WARN", *folders])
    for package in import_module(f"{PLATFORMS[sys.platform]}.package").build():
        print(f"{package.name}: {package.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--this-python",
        action="store_true",
        help="build with the running Python and its libraries, not the pinned environment",
    )
    if parser.parse_args().this_python:
        build()
    else:
        sys.exit(run_in(pinned_python("build"), Path(__file__).resolve(), "--this-python"))
