"""A worker's part of a batch: read, outline, encode and stage. It publishes nothing."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from editor.core.endings import describe
from editor.core.errors import FileError
from editor.formats.record import Export
from editor.formats.sprites import encode_sprite, read_sprite
from editor.jobs.batch.outcome import Facts
from editor.jobs.batch.plan import Item, Target
from editor.jobs.batch.recipe import Recipe, Recipes
from editor.jobs.output.marks import digest_of_files
from editor.jobs.output.staging import Stage, Staged, discard
from editor.sprite.model import Sprite
from editor.sprite.outlining import OutlinedSprite, outline_sprite, outline_sprites

_SMALL_PIXELS = 160 * 160
_GROUP = 128


class Task(NamedTuple):
    number: int
    """Its place in the plan."""
    item: Item
    """With only the targets that are to be written."""


class Result(NamedTuple):
    number: int
    staged: tuple[Staged, ...] = ()
    """One for each of the task's targets."""
    facts: Facts | None = None
    warnings: tuple[str, ...] = ()
    error: str = ""


@dataclass
class _Opened:
    task: Task
    recipe: Recipe
    digest: str
    sprite: Sprite
    ready: dict[int, OutlinedSprite] = field(default_factory=dict)
    """The variants that were outlined together with other files."""

    def __post_init__(self) -> None:
        self.styles = self.recipe.styles_for(self.sprite)

    def outlined(self, target: Target) -> OutlinedSprite:
        result = self.ready.pop(target.variant, None) or outline_sprite(
            self.sprite, self.styles[target.variant], self.recipe.options
        )
        if target is self.task.item.targets[-1]:
            del self.sprite  # Encoding needs as much memory again.
        return result

    @property
    def is_small(self) -> bool:
        frames = self.sprite.frames
        if len(frames) > 1 or self.recipe.options.grid:
            return False
        width, height = (side + 2 * self.recipe.padding for side in frames[0].size)
        return width * height <= _SMALL_PIXELS


class Exporter:
    """A bad file fails alone, whatever it does to a decoder."""

    def __init__(self, recipes: Recipes, staging: str) -> None:
        self._recipes = recipes
        self._stage = Stage(staging)

    def export(self, tasks: Sequence[Task]) -> list[Result]:
        results = []
        for start in range(0, len(tasks), _GROUP):
            small: list[_Opened] = []
            for task in tasks[start : start + _GROUP]:
                results += self._begin(task, small)
            _outline_together(small)
            results += map(self._finish, small)
        return results

    def _begin(self, task: Task, small: list[_Opened]) -> list[Result]:
        """Export a large file at once, and keep a small one for later."""
        source = task.item.source
        try:
            recipe = self._recipes[source.settings]
            # The digest comes first, so that a save during the export is seen as a change.
            digest = digest_of_files(source.paths)
            opened = _Opened(task, recipe, digest, read_sprite(Path(source.path), recipe.options))
        except Exception as error:
            return [_failure(task, error)]
        if not opened.is_small:
            return [self._finish(opened)]
        small.append(opened)
        return []

    def _finish(self, opened: _Opened) -> Result:
        staged: list[Staged] = []
        warnings, facts = list(opened.sprite.notes), None
        try:
            for target in opened.task.item.targets:
                files, found = self._variant(opened, target, warnings)
                staged.append(files)
                facts = facts or found
        except Exception as error:
            discard(part for each in staged for part in each.parts)
            return _failure(opened.task, error)
        return Result(opened.task.number, tuple(staged), facts, tuple(dict.fromkeys(warnings)))

    def _variant(
        self, opened: _Opened, target: Target, warnings: list[str]
    ) -> tuple[Staged, Facts]:
        recipe, (source, source_id, _) = opened.recipe, opened.task.item
        outlined = opened.outlined(target)
        folder, slash, base = target.naming.stem.rpartition("/")
        encoded = encode_sprite(outlined.sprite, base, recipe.format)
        warnings += (*outlined.warnings, *encoded.notes)
        files = [(target.naming.final(folder + slash + name), data) for name, data in encoded.files]
        export = Export(source_id, recipe.digests[target.variant], source.stamp, opened.digest, ())
        return self._stage.put(export, files), Facts.of(outlined)


def _outline_together(small: Sequence[_Opened]) -> None:
    """On a small sprite the kernel's time is mostly overhead, which one call pays once."""
    alike = defaultdict(list)
    for opened in small:
        for target in opened.task.item.targets:
            style = opened.styles[target.variant]
            alike[target.variant, style, opened.task.item.source.settings].append(opened)
    for (variant, style, _), group in alike.items():
        sprites, options = [each.sprite for each in group], group[0].recipe.options
        with suppress(Exception):  # Each then runs alone, and the one at fault fails.
            for each, outlined in zip(group, outline_sprites(sprites, style, options), strict=True):
                each.ready[variant] = outlined


def _failure(task: Task, error: Exception) -> Result:
    if isinstance(error, FileError) and error.path == Path(task.item.source.path):
        return Result(task.number, error=error.cause)
    return Result(task.number, error=describe(error))
