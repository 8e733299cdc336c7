"""Keeps the queue from one run to the next."""

import logging
from dataclasses import replace
from pathlib import Path

from editor.core.errors import RimlineError
from editor.core.folders import user_folder
from editor.formats.job import read_job, write_job
from editor.strokes.style import Style
from editor.ui.batch.setup import Setup
from editor.ui.shell.settings import Settings

_QUEUE = "queue.toml"


def store(setup: Setup, style: Style) -> None:
    """Keep the queue for the next run, as a job in the user's folder."""
    try:
        job = (setup if setup.inputs or setup.output else replace(setup, output=Path())).job(style)
        write_job(user_folder() / _QUEUE, job, absolute=True)
    except RimlineError as error:
        logging.getLogger("rimline").warning("The queue was not saved: %s", error)


def remember_choices(setup: Setup, settings: Settings) -> None:
    """Keep what a job cannot say about the queue."""
    settings.set("batch.uses_current_style", setup.current is not None)
    settings.set("batch.has_own_output", setup.output is not None)


def restore(settings: Settings) -> Setup:
    path = user_folder() / _QUEUE
    if not path.exists():
        return Setup()
    try:
        setup = Setup.of(read_job(path), current=settings.get("batch.uses_current_style", True))
    except RimlineError as error:
        logging.getLogger("rimline").warning("The queue was not restored: %s", error)
        return Setup()
    return setup if settings.get("batch.has_own_output", False) else replace(setup, output=None)
