"""The order of work: large files first and alone, small ones many to a message."""

from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from editor.formats.sprites import memory_needed
from editor.jobs.batch.exporter import Task

MEMORY_BOUND = 2 << 30
"""For all workers together. A file that needs more runs alone."""

_WORKING_COPIES = 4
_SMALL_FILE = 16_384
_USUAL_INFLATION = 12
_FILE_OVERHEAD = 30_000
"""Opening and writing a file takes about as long as outlining this many bytes of pixels."""
_CHUNK_COST = 2_000_000
_CHUNKS_A_WORKER = 4


class Chunk(NamedTuple):
    tasks: Sequence[Task]
    cost: float
    """Roughly proportional to its time."""
    memory: int
    retried: bool = False

    def singly(self) -> list["Chunk"]:
        cost = self.cost / len(self.tasks)
        return [Chunk([task], cost, self.memory, retried=True) for task in self.tasks]


def make_chunks(tasks: Sequence[Task], workers: int) -> deque[Chunk]:
    sizes = [_decoded_size(task) for task in tasks]
    costs = [
        (size + _FILE_OVERHEAD) * len(task.item.targets)
        for size, task in zip(sizes, tasks, strict=True)
    ]
    limit = min(_CHUNK_COST, sum(costs) / (workers * _CHUNKS_A_WORKER))
    chunks: deque[Chunk] = deque()
    group: list[Task] = []
    cost = size = 0
    for index in sorted(range(len(tasks)), key=lambda n: -costs[n] * (costs[n] > limit / 4)):
        group.append(tasks[index])
        cost, size = cost + costs[index], size + sizes[index]
        if cost >= limit:
            chunks.append(Chunk(group, cost, size * _WORKING_COPIES))
            group, cost, size = [], 0, 0
    if group:
        chunks.append(Chunk(group, cost, size * _WORKING_COPIES))
    return chunks


def _decoded_size(task: Task) -> int:
    source = task.item.source
    guess = source.size * _USUAL_INFLATION
    if source.size < _SMALL_FILE:
        return guess
    return sum(memory_needed(Path(path)) for path in source.paths) or guess
