"""Errors whose message is written for the user, and shown without a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class RimlineError(Exception):
    """Something the user can act on; the message gives the cause in one line."""


class ParameterError(RimlineError, ValueError):
    """A setting that is unknown or out of range."""


class FileError(RimlineError):
    """A file that cannot be read or written."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(path, cause)
        self.path = path
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Name `path` in any Rimline or system error that does not yet name a file."""
    try:
        yield
    except FileError:
        raise
    except RimlineError as error:
        raise FileError(path, str(error)) from error
    except OSError as error:
        raise FileError(path, error.strerror or str(error)) from error
