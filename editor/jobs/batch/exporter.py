"""A worker's part of a batch: read, export and stage. It publishes nothing."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from editor.core.notices import Notice
from editor.formats.images.reading import decode_sprite
from editor.formats.images.table import extension, is_image
from editor.formats.outputs import Files, Output
from editor.formats.record import RecordEntry
from editor.formats.sprites import in_its_place, read_sprite
from editor.jobs.batch.outcome import Facts, cause_of
from editor.jobs.batch.plan import Item
from editor.jobs.batch.recipe import Recipes
from editor.jobs.export import Recipe, Result, export, export_all
from editor.jobs.output.fingerprints import digest_of, digest_of_files
from editor.jobs.output.staging import Staged, StagingArea, discard
from editor.sprite.model import Sprite
from editor.sprite.prepare import Source

_SMALL_BYTES = 1 << 15
_SMALL_PIXELS = 160 * 160
_GROUP = 128
_NOTHING = Source(Sprite(()))


class Task(NamedTuple):
    number: int
    """Its place in the plan."""
    item: Item
    """With only the targets that are to be written."""


class TaskReport(NamedTuple):
    number: int
    staged: tuple[Staged, ...] = ()
    """One for each of the task's targets."""
    facts: Facts | None = None
    notices: tuple[Notice, ...] = ()
    error: str = ""


class Exporter:
    """Small files take each step together, which keeps its code in the processor's cache."""

    def __init__(self, recipes: Recipes, staging: str) -> None:
        self._recipes = recipes
        self._folder = Path(staging).parent
        self._stage = StagingArea(staging)

    def export(self, tasks: Sequence[Task]) -> list[TaskReport]:
        reports: list[TaskReport] = []
        for start in range(0, len(tasks), _GROUP):
            files = [_File(task, self._recipes) for task in tasks[start : start + _GROUP]]
            small = []
            for file in _take(_File.fetch, files):
                if _take(_File.decode, [file]) and file.is_small:
                    small.append(file)
                else:
                    self._finish([file])
            _export_together(small)
            self._finish(small)
            reports += map(_File.report, files)
        return reports

    def _finish(self, files: list["_File"]) -> None:
        while files := [file for file in files if file.targets and not file.error]:
            _take(
                lambda file: file.stage(self._stage),
                _take(lambda file: file.encode(self._folder), files),
            )


class _File:
    """A source on its way through the steps."""

    def __init__(self, task: Task, recipes: Recipes) -> None:
        self.number, (self.source_files, self._source_id, self.targets) = task
        self.variants = recipes[self.source_files.settings]
        self.ready: dict[int, Result] = {}
        """The variants that were made together with other files."""
        self.source, self.recipes = _NOTHING, self.variants.recipes
        self.error = self._digest = ""
        self._data: bytes | None = None
        self._outputs: Files = []
        self._staged: list[Staged] = []
        self._facts: Facts | None = None
        self._notices: list[Notice] = []

    def fetch(self) -> None:
        """A small image is read once, for both its digest and its pixels."""
        path, *others = self.source_files.paths
        if self.source_files.size < _SMALL_BYTES and not others and is_image(path):
            with open(path, "rb", buffering=0) as file:
                self._data = file.readall()

    def decode(self) -> None:
        path, options = self.source_files.path, self.variants.options
        if self._data is None:
            # The digest comes first, so that a save during the export is seen as a change.
            self._digest = digest_of_files(self.source_files.paths)
            if self.source_files.is_model:  # Each variant has its own look, and so its own bake.
                return
            sprite = read_sprite(Path(path), options, self.source_files.paths)
        else:
            self._digest = digest_of(self._data)
            sprite = decode_sprite(self._data, extension(path), options.layers, options.hide)
            sprite = in_its_place(sprite, path, options)
        self.source = Source(sprite, os.path.basename(path))
        self.recipes = self.variants.aligned(self.source)

    @property
    def is_small(self) -> bool:
        if self.source_files.is_model:
            return False
        frames, growth = self.source.sprite.frames, 2 * self.variants.padding
        width, height = frames[0].size
        is_plain = len(frames) == 1 and not any(each.style.is_resized for each in self.recipes)
        return is_plain and (width + growth) * (height + growth) <= _SMALL_PIXELS

    def encode(self, folder: Path) -> None:
        """The first of the targets that are left."""
        variant, naming = self.targets[0][:2]
        if self.source_files.is_model:
            self.ready[variant] = self.variants.baked(self.source_files, variant)
        elif variant not in self.ready:
            self.ready[variant] = export(self.source, self.recipes[variant])
        output = self._noted(self.ready.pop(variant))
        if len(self.targets) == 1:
            self.source = _NOTHING  # Encoding needs as much memory again.
        self._outputs = naming.files(output, folder)
        self._notices += output.notices  # Encoding may have added to them.

    def _noted(self, result: Result) -> Output:
        self._notices += result.notices
        self._facts = self._facts or Facts.of(result.painted)
        return result.output

    def stage(self, stage: StagingArea) -> None:
        variant, naming = self.targets[0][:2]
        settings = self.variants.digest(self.source_files, variant)
        request = naming.request(self.source_files, self.variants, variant)
        entry = RecordEntry(
            self._source_id, settings, self.source_files.stamp, self._digest, (), request
        )
        self._staged.append(stage.put(entry, self._outputs))
        self.targets, self._outputs = self.targets[1:], []

    def fail(self, error: Exception) -> None:
        discard(part for each in self._staged for part in each.parts)
        self.error, self.source, self._outputs = (
            cause_of(error, self.source_files.path),
            _NOTHING,
            [],
        )

    def report(self) -> TaskReport:
        if self.error:
            return TaskReport(self.number, error=self.error)
        notices = tuple(dict.fromkeys(self._notices))
        return TaskReport(self.number, tuple(self._staged), self._facts, notices)


def _take(step: Callable[[_File], None], files: list[_File]) -> list[_File]:
    """Those that come through `step`. A bad file fails alone, whatever it does to a decoder."""
    for file in files:
        try:
            step(file)
        except Exception as error:
            file.fail(error)
    return [file for file in files if not file.error]


def _export_together(small: Sequence[_File]) -> None:
    alike: dict[tuple[int, Recipe], list[_File]] = defaultdict(list)
    for file in small:
        for target in file.targets:
            alike[target.variant, file.recipes[target.variant]].append(file)
    for (variant, recipe), group in alike.items():
        with suppress(Exception):  # Each then runs alone, and the one at fault fails.
            results = export_all([file.source for file in group], recipe)
            for file, result in zip(group, results, strict=True):
                file.ready[variant] = result
