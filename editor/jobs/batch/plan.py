"""The plan: every output, and every conflict, known before anything is written."""

import os
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from editor.core.errors import Conflict, FileError, ParameterError, RimlineError
from editor.core.notices import Notice
from editor.core.pixels import Pixels
from editor.formats.job import Job
from editor.formats.record import RecordEntry, Written
from editor.formats.sprites import read_sprite
from editor.jobs.batch.naming import Namer, Naming, Slot, Template
from editor.jobs.batch.outcome import Facts, Outcome, cause_of
from editor.jobs.batch.recipe import Recipes, VariantRecipes
from editor.jobs.batch.sources import SourceFiles, find_sources
from editor.jobs.export import Result, export
from editor.jobs.output.fingerprints import Identity
from editor.jobs.output.ledger import Ledger
from editor.sprite.model import Sprite
from editor.sprite.prepare import Source


class Action(Enum):
    CREATE = "create"
    UPDATE = "update"
    NONE = "up to date"
    CONFLICT = "conflict"
    REFUSE = "refuse"


class Target(NamedTuple):
    """One variant of one source."""

    variant: int
    naming: Naming
    action: Action
    problems: tuple[FileError, ...] = ()


class Item(NamedTuple):
    source: SourceFiles
    source_id: str
    targets: tuple[Target, ...]
    """Empty if the source has an error."""

    @property
    def notices(self) -> list[Notice]:
        return [Notice(target.naming.note) for target in self.targets if target.naming.note]


class Plan(NamedTuple):
    job: Job
    items: list[Item]
    notes: list[str]
    recipes: Recipes
    ledger: Ledger
    protected: set[Identity]
    claims: dict[str, Slot]

    def chosen(self, only: Container[str] | None) -> Iterator[tuple[int, Item]]:
        """The numbered items; with `only`, those that read one of these paths."""
        for number, item in enumerate(self.items):
            if only is None or any(path in only for path in item.source.paths):
                yield number, item

    def conflicts(self, only: Container[str] | None = None) -> list[Conflict]:
        problems = (p for _, item in self.chosen(only) for t in item.targets for p in t.problems)
        return [problem for problem in problems if isinstance(problem, Conflict)]

    def rehearsed(self, item: Item) -> tuple[Item, Sequence[Notice]]:
        """The item as its export will really go, and what that will say. It decodes and paints."""
        source, source_id, targets = item
        due = {each.variant: each.naming for each in targets if each.action is not Action.NONE}
        if not due:
            return item, ()
        outcome, names, _ = rehearse(source, self.recipes[source.settings], due)
        if outcome.errors:
            return Item(source._replace(error=outcome.errors[0].cause), source_id, ()), ()
        real = {n: _checked(self, source_id, n, due[n]._replace(usual=names[n])) for n in due}
        targets = tuple(real.get(each.variant, each) for each in targets)
        notices = [*item.notices, *outcome.notices]
        for variant, naming in due.items():
            request = naming.request(source, self.recipes[source.settings], variant)
            files = tuple(Written(name, "", "") for name in names[variant])
            for name in self.ledger.outdated_by(RecordEntry(source_id, "", "", "", files, request)):
                if os.path.exists(self.ledger.path_of(name)) and name not in outcome.written:
                    fact = f"{name} will be removed, unless it was edited or still matches"
                    notices.append(Notice(fact, None, False))
        return Item(source, source_id, targets), [*dict.fromkeys(notices)]


def make_plan(job: Job, ledger: Ledger | None = None) -> Plan:
    """Writes nothing. It decodes a source only if a file is in the way of one of its formats."""
    template = Template(job)
    ledger = ledger or Ledger(job.output)
    found = find_sources(job, ledger)
    sources = found.sources
    if len(sources) > 1 and not template.has_name:
        raise ParameterError(f"name: {job.name!r} needs {{name}}, as there are several files")
    recipes = Recipes(job, template.format)
    ids = [ledger.source_id(each.path, each.frames(job)) for each in sources]
    namer = Namer(sources, template, recipes)
    namings = namer.settle(_wishes(namer, sources, ids, recipes, ledger))
    plan = Plan(job, [], found.notes, recipes, ledger, found.protected, namer.claims)
    for index, (source, source_id) in enumerate(zip(sources, ids, strict=True)):
        variants = range(0 if source.error else len(recipes[source.settings].labels))
        targets = [_target(plan, source, source_id, n, namings[index, n]) for n in variants]
        plan.items.append(Item(source, source_id, tuple(targets)))
    return plan


def _wishes(
    namer: Namer, sources: list[SourceFiles], ids: list[str], recipes: Recipes, ledger: Ledger
) -> dict[Slot, Naming]:
    """First those that keep their format, and among equals the name's last owner."""
    ranks: list[dict[Slot, Naming]] = [{}, {}, {}, {}]
    for index, source in enumerate(sources):
        try:
            for variant in range(0 if source.error else len(recipes[source.settings].labels)):
                naming = namer.wish((index, variant))
                name = naming.usual[-1]
                converted = not source.path.lower().endswith(name[name.rfind(".") :].lower())
                newcomer = ledger.last_source(name) != ids[index]
                ranks[2 * converted + newcomer][index, variant] = naming
        except RimlineError as error:
            cause = error.cause if isinstance(error, FileError) else str(error)
            sources[index] = source._replace(error=cause)
    return {slot: naming for rank in ranks for slot, naming in rank.items()}


def _target(
    plan: Plan, source: SourceFiles, source_id: str, variant: int, naming: Naming
) -> Target:
    settings = plan.recipes[source.settings].digest(source, variant)
    names = naming.usual[-1:] + naming.fallback[-1:]
    if written := plan.ledger.current(names, source_id, settings, source.stamp, source.paths):
        actual = naming if written == naming.usual else naming._replace(usual=written)
        return Target(variant, actual, Action.NONE)
    target = _checked(plan, source_id, variant, naming)
    if naming.fallback:
        instead = _checked(plan, source_id, variant, naming._replace(usual=naming.fallback))
        if target.problems or instead.problems:
            foreseen = rehearse(source, plan.recipes[source.settings], {variant: naming})
            naming = naming._replace(usual=foreseen.names.get(variant, naming.usual))
            return _checked(plan, source_id, variant, naming)
    return target


def _checked(plan: Plan, source_id: str, variant: int, naming: Naming) -> Target:
    exists, conflicts = False, list[FileError]()
    for name in naming.usual:
        try:
            exists |= plan.ledger.check(name, source_id, plan.protected, quick=True)
        except Conflict as conflict:
            conflicts.append(conflict.with_traceback(None))
        except FileError as error:
            return Target(variant, naming, Action.REFUSE, (error.with_traceback(None),))
    if conflicts:
        return Target(variant, naming, Action.CONFLICT, tuple(conflicts))
    return Target(variant, naming, Action.UPDATE if exists else Action.CREATE)


class Rehearsal(NamedTuple):
    outcome: Outcome
    """As if it had been written."""
    names: dict[int, tuple[str, ...]]
    """Each variant's files."""
    images: list[Pixels]
    """The first frame of the source, then of each variant."""


def rehearse(
    files: SourceFiles, variants: VariantRecipes, namings: Mapping[int, Naming]
) -> Rehearsal:
    """An export up to the encoding, to learn what it will write and say."""
    path = files.path
    names, notices, facts, images = {}, list[Notice](), None, list[Pixels]()
    try:
        results = _results(files, variants, namings)
        for (variant, naming), (before, result) in zip(namings.items(), results, strict=True):
            images = images or [before.frames[0].pixels]
            names[variant] = naming.names(result.output)
            images.append(result.output.sprite.frames[0].pixels)
            notices += result.notices
            facts = facts or Facts.of(result.painted)
    except Exception as error:  # A bad file fails alone, whatever it does to a decoder.
        return Rehearsal(
            Outcome(path, errors=(FileError(Path(path), cause_of(error, path)),)), {}, []
        )
    written = tuple(name for each in names.values() for name in each)
    return Rehearsal(Outcome(path, written, facts, tuple(dict.fromkeys(notices))), names, images)


def _results(
    files: SourceFiles, variants: VariantRecipes, chosen: Iterable[int]
) -> Iterator[tuple[Sprite, Result]]:
    """Each with what was read for it. The caller may be the window, so a child does any drawing."""
    if files.is_model:
        baked = (variants.baked(files, variant, isolated=True) for variant in chosen)
        return ((result.painted.prepared.source, result) for result in baked)
    path = Path(files.path)
    source = Source(read_sprite(path, variants.options, files.paths), path.name)
    recipes = variants.aligned(source)
    return ((source.sprite, export(source, recipes[variant])) for variant in chosen)
