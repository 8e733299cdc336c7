"""The ways that work can end early."""

from editor.core.errors import RimlineError

POLL_SECONDS = 0.05
"""How often work that is waiting looks whether it was cancelled."""


class Cancelled(RimlineError):
    def __str__(self) -> str:
        return "cancelled"


class Crashed(RimlineError):
    def __str__(self) -> str:
        return "the process working on it crashed or ran out of memory"


def describe(error: Exception) -> str:
    """Any error's cause, in one line."""
    if isinstance(error, RimlineError):
        return str(error)
    if isinstance(error, MemoryError):
        return "not enough memory"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    return f"unexpected {type(error).__name__}: {error}"
