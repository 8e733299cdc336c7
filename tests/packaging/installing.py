"""Installs of the working tree outside the checkout, made as a user would make them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
UV = os.environ.get("UV") or shutil.which("uv")


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE).stdout.decode()


def repository(folder):
    """A new git repository with the working tree's files, committed or not."""
    names = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in names.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    run("git", "init", "--quiet", cwd=folder)
    run("git", "add", ".", cwd=folder)
    settings = ["-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    run("git", *settings, "commit", "--quiet", "--message", "Test", cwd=folder)
    return folder


def wheel(source, folder):
    """Built from the source archive, so that both are shown to be complete."""
    run(UV, "build", "--quiet", "--out-dir", folder, cwd=source)
    return next(folder.glob("*.whl"))


def install(requirement, folder):
    """Installs into a new environment, and returns its `rimline`."""
    run(UV, "venv", "--quiet", "--python", sys.executable, ".", cwd=folder)
    pins = ["--constraints", ROOT / "requirements.txt"]
    run(UV, "pip", "install", "--quiet", "--python", folder, *pins, requirement, cwd=folder)
    return folder / ("Scripts" if sys.platform == "win32" else "bin") / "rimline"
