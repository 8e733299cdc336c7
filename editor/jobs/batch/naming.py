"""Naming outputs: by a template such as `{preset}/{name}`, and each unlike any other."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count
from pathlib import Path
from string import Formatter
from typing import NamedTuple

from editor.core.errors import FileError, ParameterError, RimlineError
from editor.formats.atlases.table import split_any_name, split_name
from editor.formats.images.table import FORMATS
from editor.formats.job import Job
from editor.formats.outputs import OUTPUT_FORMATS, Contents, Files, Output, is_shared, kind_for
from editor.formats.sprites import read_contents
from editor.jobs.batch.recipe import Recipes, VariantRecipes
from editor.jobs.batch.sources import SourceFiles
from editor.jobs.batch.walk import OTHER_IMAGES
from editor.jobs.export import Recipe, scaled_stem
from editor.jobs.output.fingerprints import Request
from editor.jobs.output.names import ATLAS_ONLY, agreed_format, check_inside, folded, respelled

FIELDS = ("name", "preset", "ext")

_UNSAFE = re.compile(r'[\\/<>:"|?*\x00-\x1f]')
_HERE = re.compile(r"(?<![^/])\./")
_EXTENSIONS = {
    *(f".{name}" for name in FORMATS),
    *(each.suffix for each in OUTPUT_FORMATS.values()),
    *ATLAS_ONLY,
    *OTHER_IMAGES,
}


class Template:
    """A job's template, checked. An extension at its end chooses the format."""

    def __init__(self, job: Job) -> None:
        text, self.suffix = split_extension(
            _HERE.sub("", job.name.replace("\\", "/")).removesuffix(".{ext}")
        )
        self.format = agreed_format(job.format, self.suffix) if self.suffix else job.format
        fields = _fields(text)
        if len(job.variants) > 1 and "preset" not in fields:
            text += "_{preset}"
        self.has_name = "name" in fields
        # The source's own folders go just above its name, so `{preset}/{name}` makes whole trees.
        cut = text.rfind("/", 0, text.find("{name}") if self.has_name else None) + 1
        self._text = f"{text[:cut]}{{mirror}}{text[cut:]}"
        names = (variant.name for variant in job.variants)
        self._presets = [_UNSAFE.sub("_", name).strip(". ") or "_" for name in names]

    def stem(self, mirror: str, name: str, extension: str, style: int) -> str:
        """The output's path from the output folder, without its extension."""
        preset = self._presets[style]
        return self._text.format(mirror=mirror, name=name, ext=extension, preset=preset)

    def spelled(self, name: str) -> str:
        """An encoder's name, with the extension that the template gives it."""
        if self.format == "apng" and self.suffix:
            return name.removesuffix(".apng") + self.suffix
        return respelled(name, self.suffix)


def split_extension(name: str) -> tuple[str, str]:
    """A name and its extension, if that is an image's or an atlas's."""
    dot = len(split_name(name)[0]) if split_name(name)[1] else name.rfind(".")
    return (name[:dot], name[dot:]) if name[dot:].lower() in _EXTENSIONS else (name, "")


def literal(name: str) -> str:
    """The template that gives exactly `name`."""
    return name.replace("{", "{{").replace("}", "}}")


def _fields(text: str) -> set[str]:
    known = ", ".join(f"{{{field}}}" for field in FIELDS)
    try:
        parts = [part[1:] for part in Formatter().parse(text) if part[1] is not None]
        if any(field not in FIELDS or layout or change for field, layout, change in parts):
            raise ValueError
        check_inside(text)
    except ValueError:
        raise ParameterError(f"name: {text!r} may hold only {known} in braces") from None
    except RimlineError as error:
        raise ParameterError(f"name: {error}") from None
    return {str(field) for field, _, _ in parts}


class Naming(NamedTuple):
    stem: str
    """From the output folder, as all of these are."""
    usual: tuple[str, ...]
    fallback: tuple[str, ...]
    """Written instead, if the usual format cannot hold the result."""
    renames: tuple[tuple[str, str], ...] = ()
    """From the output's own names to those above, where they differ."""
    note: str = ""

    def names(self, output: Output) -> tuple[str, ...]:
        """What the result is really written as."""
        folder, slash, base = self.stem.rpartition("/")
        names = [each if is_shared(each) else folder + slash + each for each in output.names(base)]
        return tuple(map(dict(self.renames).get, names, names))

    def request(self, source: SourceFiles, variants: VariantRecipes, variant: int) -> str:
        """The same for each repeat of this export, whichever frame of a sequence comes first."""
        recipe, (style, scale) = variants.recipes[variant], variants.labels[variant]
        first = Path(source.path).stem if recipe.options.sequence else "{name}"
        scales = (ending for each, ending in variants.labels if each == style)
        return str(Request.of(self.stem.replace(first, "{name}"), recipe.format, scale, scales))

    def files(self, output: Output, root: Path) -> Files:
        folder, slash, _ = self.stem.rpartition("/")
        names, up = self.names(output), "../" * self.stem.count("/")
        near = [
            up + each if is_shared(each) else each.removeprefix(folder + slash) for each in names
        ]
        files = output.files(near, _subfolder(root, folder))
        return [(name, data) for name, (_, data) in zip(names, files, strict=True)]


@lru_cache(maxsize=16)
def _subfolder(root: Path, folder: str) -> Path:
    return root / folder


def _contents(source: SourceFiles, recipe: Recipe) -> Contents:
    if not source.is_model:
        return read_contents(source.path, recipe.format, recipe.options, source.paths)
    from editor.jobs.models import model_contents

    return model_contents(recipe)


def _names(contents: Contents, folder: str, stem: str) -> tuple[str, ...]:
    return tuple(folder + each for each in kind_for(contents).names_for(contents, stem))


@lru_cache(maxsize=16)
def _if_unfit(contents: Contents) -> Contents | None:
    """What is written if its format cannot hold the result, where that has other names."""
    unfit = contents._replace(fits=bool(contents.wanted))
    return None if _names(unfit, "", "a") == _names(contents, "", "a") else unfit


Slot = tuple[int, int]
"""The indices of a source and a variant."""


class Namer:
    def __init__(
        self, sources: Sequence[SourceFiles], template: Template, recipes: Recipes
    ) -> None:
        self.claims: dict[str, Slot] = {}
        """Whose each folded name is."""
        self._sources = sources
        self._template = template
        self._recipes = recipes
        self._numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(2))

    def wish(self, slot: Slot, tag: str = "") -> Naming:
        """The names that the template gives, with `tag` after the source's name."""
        source = self._sources[slot[0]]
        name, suffix = split_any_name(os.path.basename(source.path))
        inner, outer = (tag, "") if self._template.has_name else ("", tag)
        style, ending = self._recipes[source.settings].labels[slot[1]]
        stem = self._template.stem(source.mirror, name + inner, suffix[1:].lower(), style) + outer
        stem = scaled_stem(stem, ending)
        folder, slash, base = stem.rpartition("/")
        recipe = self._recipes[source.settings].recipes[slot[1]]
        contents = _contents(source, recipe)
        plain, unfit = _names(contents, folder + slash, base), _if_unfit(contents)
        check_inside(plain[-1])
        fallback = _names(unfit, folder + slash, base) if unfit else ()
        if not self._template.suffix:
            return Naming(stem, plain, fallback)
        usual = tuple(map(self._template.spelled, plain))
        if not any(each.endswith(self._template.suffix) for each in usual):
            raise RimlineError(f"cannot be written as {self._template.suffix}")
        return Naming(stem, usual, fallback, tuple(zip(plain, usual, strict=True)))

    def settle(self, wishes: dict[Slot, Naming]) -> dict[Slot, Naming]:
        """Grant the wishes in their order; those that come too late get a tag."""
        late = [slot for slot, naming in wishes.items() if not self._claim(slot, naming.usual)]
        for slot in late:
            wishes[slot] = self._renamed(slot, wishes[slot])
        for slot, naming in wishes.items():
            if naming.fallback and not self._claim(slot, naming.fallback):
                wishes[slot] = self._with_spare_fallback(slot, naming)
        return wishes

    def _renamed(self, slot: Slot, wish: Naming) -> Naming:
        rival = self._rival(slot, wish.usual)
        for tag in self._tags(slot, rival, wish.stem):
            naming = self.wish(slot, tag)
            if self._claim(slot, naming.usual):
                other = "/".join(Path(rival).parts[-2:])
                return naming._replace(note=f"named {naming.usual[-1]}, to differ from {other}")
            if naming.usual == wish.usual:
                break
        raise FileError(Path(self._sources[slot[0]].path), f"has the same output as {rival}")

    def _with_spare_fallback(self, slot: Slot, naming: Naming) -> Naming:
        tags = self._tags(slot, self._rival(slot, naming.fallback), naming.stem)
        spares = (self.wish(slot, tag).fallback for tag in tags)
        spare = next(names for names in spares if self._claim(slot, names))
        renames = (*naming.renames, *zip(naming.fallback, spare, strict=True))
        return naming._replace(fallback=spare, renames=renames)

    def _tags(self, slot: Slot, rival: str, stem: str) -> Iterator[str]:
        """What tells this source from its rival: its extension, its folder, or else a number."""
        ours, theirs = (Path(os.path.abspath(p)) for p in (self._sources[slot[0]].path, rival))
        if ours.suffix.lower() != theirs.suffix.lower():
            yield f"_{ours.suffix[1:].lower()}"
        if folded(ours.parent.name) != folded(theirs.parent.name):
            yield f"_{ours.parent.name}"
        yield from (f"_{number}" for number in self._numbers[folded(stem)])

    def _rival(self, slot: Slot, names: Sequence[str]) -> str:
        owners = (self.claims.get(folded(name), slot) for name in names)
        return self._sources[next(owner for owner in owners if owner != slot)[0]].path

    def _claim(self, slot: Slot, names: Sequence[str]) -> bool:
        keys = [folded(name) for name in names]
        for key in keys:
            if self.claims.get(key, slot) != slot:
                return False
        self.claims.update(dict.fromkeys(keys, slot))
        return True
