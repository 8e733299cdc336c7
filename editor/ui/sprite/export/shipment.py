"""The result on its way out. These functions block, so they run on worker threads."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from editor.formats.sprites import FORMATS
from editor.sprite.model import Sprite
from editor.ui.sprite.document import Document, Origin
from editor.ui.sprite.preview.finished import Finished
from editor.ui.sprite.preview.previewer import Previewer
from editor.ui.sprite.preview.request import Place, Recipe


@dataclass(frozen=True)
class Shipment:
    """The document as it was when the user asked, whatever they do next."""

    origin: Origin
    files: tuple[Path, ...]
    place: Place
    recipe: Recipe
    known: Finished | None

    @classmethod
    def of(cls, document: Document, previewer: Previewer) -> Self | None:
        if previewer.recipe is None:
            return None
        place = Place(document.frame, document.page)
        return cls(document.origin, document.files, place, previewer.recipe, previewer.finished)

    @property
    def stem(self) -> str:
        """A sprite without a file may have any text for a name."""
        name = self.origin.stem
        return (name if self.origin.path else re.sub(r"[^\w -]+", "_", name)) + "_outlined"

    @property
    def suffix(self) -> str:
        return "." + (self.recipe.format or own_format(self.recipe.subject.source))

    def finish(self) -> Finished:
        """The very result that the preview shows, or will."""
        return self.known or Finished.of(self.recipe)


def own_format(sprite: Sprite) -> str:
    """What a sprite is exported as, unless the user chooses."""
    return sprite.format if sprite.atlas or FORMATS[sprite.format].writable else "png"
