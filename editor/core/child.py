"""Child processes: work that may crash, or must stop at once, runs outside the caller."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from threading import Event, Thread
from typing import Any, NoReturn, TypeVar

from editor.core.errors import POLL_SECONDS, Cancelled, Crashed, RimlineError, describe

T = TypeVar("T")

_MOST_HANDLES = 60
"""Windows waits on little more than this many at once."""


class Child:
    """A process that runs `serve(pipe, *args)`, and never outlives its parent."""

    def __init__(self, serve: Callable[..., None], *args: object, fork: bool = False) -> None:
        context: Any = multiprocessing.get_context("fork" if fork else "spawn")
        self._pipe, far_end = context.Pipe()
        self._process = context.Process(target=_live, args=(serve, far_end, *args), daemon=True)
        self._process.start()
        far_end.close()
        # On Windows, a child that dies while it starts leaves the pipe open.
        self.signals = [self._pipe, self._process.sentinel]

    def send(self, message: object) -> None:
        with suppress(OSError):  # If it has died, `receive` says so.
            self._pipe.send(message)

    def receive(self) -> Any:
        wait(self.signals)
        with suppress(EOFError, OSError):
            if self._pipe.poll():
                return self._pipe.recv()
        raise Crashed

    def kill(self) -> None:
        self._process.kill()

    def stop(self) -> None:
        self.kill()
        self._process.join()
        self._pipe.close()


def stop_all(children: Collection[Child]) -> None:
    for step in (Child.kill, Child.stop):  # So they end side by side.
        for child in children:
            step(child)


def with_news(children: Collection[Child]) -> list[Child]:
    """After a short wait at most, those that have sent something or died."""
    signals = [each for child in children for each in child.signals]
    timeout = POLL_SECONDS if len(signals) <= _MOST_HANDLES else 0.001
    ready: set[object] = set()
    for start in range(0, len(signals), _MOST_HANDLES):
        ready.update(wait(signals[start : start + _MOST_HANDLES], 0 if ready else timeout))
    return [child for child in children if any(each in ready for each in child.signals)]


def can_fork() -> bool:
    """Forking saves loading numpy again, and is safe on Linux while there is one thread."""
    threads = Path("/proc/self/task")
    return sys.platform == "linux" and threads.is_dir() and len(list(threads.iterdir())) == 1


def call_in_child(
    function: Callable[..., T],
    *args: object,
    progress: Callable[..., None] | None = None,
    cancel: Event | None = None,
) -> T:
    """Wait for `function(*args)` from a new process; it raises `Crashed` or `Cancelled` too.

    With `progress`, the function also gets a `progress` keyword, whose calls are repeated here.
    """
    child = Child(_answer, function, args, progress is not None)
    try:
        while not (cancel and cancel.is_set()):
            if with_news([child]):
                kind, value = child.receive()
                if kind == "result":
                    result: T = value
                    return result
                if kind == "error":
                    raise value
                if progress:
                    progress(*value)
        raise Cancelled
    finally:
        child.stop()


def _answer(pipe: Any, function: Callable[..., object], args: tuple[object], report: bool) -> None:
    extra = {"progress": lambda *values: pipe.send(("progress", values))} if report else {}
    try:
        pipe.send(("result", function(*args, **extra)))
    except RimlineError as error:
        pipe.send(("error", error))
    except Exception as error:
        pipe.send(("error", RimlineError(describe(error))))


def _live(serve: Callable[..., None], *args: object) -> NoReturn:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to act on.
    multiprocessing.current_process().daemon = False  # It may start a child of its own.
    Thread(target=_end_with, args=(multiprocessing.parent_process(),), daemon=True).start()
    try:
        serve(*args)
    finally:
        os._exit(0)  # Some native libraries crash when their objects are released.


def _end_with(parent: BaseProcess) -> NoReturn:
    parent.join()
    os._exit(1)
