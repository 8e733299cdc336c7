"""Paths as presets and jobs store them: relative to the file's folder, and good on any system."""

import os
from pathlib import Path


def stored_path(path: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # Another drive, which no relative path reaches.
        return path.as_posix()


def restored_path(text: str, folder: Path) -> Path:
    return Path(os.path.normpath(folder / text.replace("\\", "/")))
