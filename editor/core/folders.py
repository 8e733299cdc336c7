"""Where Rimline's own files are."""

import os
from importlib import import_module
from pathlib import Path

from platformdirs import user_config_path


def resource(*parts: str) -> Path:
    """A file or folder that ships with Rimline."""
    return Path(import_module("editor.resources").__path__[0], *parts)


def user_folder() -> Path:
    """Holds the user's presets, settings and log. `RIMLINE_HOME` moves it."""
    home = os.environ.get("RIMLINE_HOME")
    return Path(home) if home else user_config_path("Rimline", appauthor=False, roaming=True)
