"""Virtual environments with the exact versions in requirements.txt, made by uv."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def pinned_python(group: str) -> Path:
    """The Python of build/env/<group>, which has this checkout and that dependency group."""
    folder = ROOT / "build" / "env" / group
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    if not python.exists():
        _uv("venv", "--clear", "--python", sys.executable, folder)
    wanted = ["--editable", ".", "--group", group, "--constraints", "requirements.txt"]
    _uv("pip", "install", "--exact", "--compile-bytecode", "--python", python, *wanted)
    return python


def run_in(python: Path, *arguments: str | Path) -> int:
    """Run `python` from the checkout's root as if its environment were activated."""
    activated = {
        "VIRTUAL_ENV": str(python.parents[1]),
        "PATH": f"{python.parent}{os.pathsep}{os.environ['PATH']}",
    }
    return subprocess.call([python, *arguments], cwd=ROOT, env=os.environ | activated)


def _uv(*arguments: str | Path) -> None:
    # `uv run` names itself in UV, so it need not be on the PATH.
    if status := subprocess.call([os.environ.get("UV", "uv"), *arguments], cwd=ROOT):
        sys.exit(status)
