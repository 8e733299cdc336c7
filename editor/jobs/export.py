"""The one road from a source to its files: prepare, paint, arrange.

The command line, batches, Problems, the preview, export, copy and drag all take it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from editor.core.errors import RimlineError
from editor.core.notices import Notice
from editor.formats.outputs import LAYERED, Contents, Output, kind_for
from editor.scene.options import ModelOptions
from editor.scene.style import MeshStyle
from editor.sprite.model import Sprite
from editor.sprite.options import SpriteOptions
from editor.sprite.paint import Painted, paint
from editor.sprite.placement import UNMOVED
from editor.sprite.prepare import Source
from editor.strokes import Style


@dataclass(frozen=True)
class Recipe:
    """Everything but the source that decides a result."""

    style: Style
    options: SpriteOptions = field(default_factory=SpriteOptions)
    format: str | None = None
    """Naming one insists on it, even where the result loses something."""
    look: MeshStyle | None = field(default=None, repr=False)
    bake: ModelOptions = field(default_factory=ModelOptions, repr=False)
    """These two are for a model, and no part of what tells an image's recipe from another."""

    @classmethod
    def as_it_is(cls, format: str | None) -> "Recipe":
        """For a sprite that is finished, and only needs writing."""
        return cls(Style(strokes=()), SpriteOptions(grid=None), format)

    def at_each_scale(self) -> dict[str, "Recipe"]:
        """A recipe makes only its first scale. These make all, by what they add to the name."""
        scales = self.options.applied_to(self.style).scale
        if len(scales) == 1:
            return {"": self}
        options = replace(self.options, scale=(1,))
        return {
            "" if factor == 1 else f"@{factor:g}x": replace(
                self, style=replace(self.style, scale=(factor,)), options=options
            )
            for factor in scales
        }


def scaled_stem(stem: str, ending: str) -> str:
    """A nine-patch is known by the `.9` that ends its stem."""
    return f"{stem[:-2]}{ending}.9" if stem.endswith(".9") else stem + ending


class Result(NamedTuple):
    painted: Painted
    output: Output
    """Names the files, and encodes them when it is asked to."""

    @property
    def notices(self) -> tuple[Notice, ...]:
        omitted = Notice(f"left out: {', '.join(self.output.omitted)}", is_warning=False)
        return (*self.painted.notices, *[omitted] * bool(self.output.omitted), *self.output.notices)


def export(source: Source, recipe: Recipe) -> Result:
    return export_all([source], recipe)[0]


def export_all(sources: Sequence[Source], recipe: Recipe) -> list[Result]:
    """Many small sprites are quicker together than one by one."""
    prepared = [source.prepared(recipe.options) for source in sources]
    results = []
    for art, painted in zip(prepared, paint(prepared, recipe.style, recipe.options), strict=True):
        if recipe.format in LAYERED and _would_merge_layers(painted):
            kept = replace(recipe.options, keep_layout=True)
            [painted] = paint([art], recipe.style, kept)
        _check_still_fits(painted)
        stored = painted.as_stored()
        contents = Contents.of(stored.sprite, recipe.format)
        results.append(Result(painted, kind_for(contents)(stored, contents)))
    return results


def _would_merge_layers(painted: Painted) -> bool:
    """Layers cannot follow cells that move apart, and nobody has asked for these cells."""
    prepared = painted.prepared
    is_spread = prepared.grid and prepared.detection and painted.style.padding
    return bool(is_spread and len(prepared.source.layers) > 1 and prepared.placement == UNMOVED)


def _check_still_fits(painted: Painted) -> None:
    unread = painted.sprite.unread_metadata
    if unread and painted.options.grid == "auto" and painted.placement != UNMOVED:
        raise RimlineError(
            f"{unread.name} cuts it into frames in a way that Rimline cannot read, "
            "and they would no longer fit: give it a grid, or keep its size"
        )


def as_png(still: Sprite) -> bytes:
    """A finished picture, for the clipboard."""
    return export(Source(still), Recipe.as_it_is("png")).output.files(["copy.png"])[0][1]
