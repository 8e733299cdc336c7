"""A pool of worker processes that outlives the crash of any of them."""

from collections import deque
from collections.abc import Generator
from functools import partial
from typing import Any

from editor.core.child import Child, stop_all, with_news
from editor.core.errors import Crashed, RimlineError
from editor.core.heap import keep_freed_memory
from editor.jobs.batch.exporter import Exporter, TaskReport
from editor.jobs.batch.recipe import Recipes
from editor.jobs.batch.schedule import MEMORY_BOUND, Chunk
from editor.strokes.scheduler import limit_threads

_FALSE_STARTS = 3


class Workers:
    def __init__(
        self, count: int, threads: int, recipes: Recipes, staging: str, *, fork: bool
    ) -> None:
        self._count = count
        self._start = partial(Child, _serve, threads, recipes, staging, fork=fork)
        self._children: list[Child] = []
        self._idle: list[Child] = []
        self._busy: dict[Child, Chunk] = {}
        self._false_starts = 0

    def work(self, chunks: deque[Chunk]) -> Generator[tuple[list[TaskReport], float], None, None]:
        """Results with their cost as they come, and none at short intervals in between.

        Closing the iterator stops the workers at once.
        """
        try:
            while chunks or self._busy:
                while len(self._children) < min(self._count, len(chunks) + len(self._busy)):
                    self._children.append(self._start())
                done = [self._receive(child, chunks) for child in with_news(self._children)]
                self._feed(chunks)  # Before the caller gets busy with the reports.
                yield [each for reports, _ in done for each in reports], sum(c for _, c in done)
        finally:
            stop_all(self._children)

    def _feed(self, chunks: deque[Chunk]) -> None:
        while self._idle and chunks and self._has_room(chunks[0]):
            child = self._idle.pop()
            self._busy[child] = chunks.popleft()
            child.send(self._busy[child].tasks)

    def _has_room(self, chunk: Chunk) -> bool:
        in_use = sum(each.memory for each in self._busy.values())
        return not self._busy or in_use + chunk.memory <= MEMORY_BOUND

    def _receive(self, child: Child, chunks: deque[Chunk]) -> tuple[list[TaskReport], float]:
        chunk = self._busy.pop(child, None)
        try:
            reports = child.receive()
        except Crashed as crash:
            self._bury(child, was_working=chunk is not None)
            if chunk and chunk.retried:
                return [TaskReport(chunk.tasks[0].number, error=str(crash))], chunk.cost
            if chunk:  # Each file gets another try on its own, which finds the one at fault.
                chunks.extendleft(reversed(chunk.singly()))
            return [], 0
        self._idle.append(child)
        self._false_starts = 0
        return reports, chunk.cost if chunk else 0

    def _bury(self, child: Child, *, was_working: bool) -> None:
        self._children.remove(child)
        child.stop()
        if child in self._idle:
            self._idle.remove(child)
        elif not was_working:
            self._false_starts += 1
            if self._false_starts >= _FALSE_STARTS * self._count:
                raise RimlineError("the worker processes do not start")


def _serve(pipe: Any, threads: int, recipes: Recipes, staging: str) -> None:
    limit_threads(threads)
    keep_freed_memory()
    exporter = Exporter(recipes, staging)
    pipe.send([])  # Ready.
    while True:
        pipe.send(exporter.export(pipe.recv()))
