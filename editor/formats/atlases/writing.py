"""Writing an outlined atlas back in its own format."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from editor.core.notices import Notice
from editor.core.pixels import Pixels
from editor.formats.atlases.finding import NORMAL_MAP_ENDINGS, page_sharers
from editor.formats.atlases.metadata import Metadata, NewLayout, NewPage, declared
from editor.formats.atlases.table import form_of, metadata_name, parse_metadata, split_name
from editor.formats.images.table import extension
from editor.formats.images.writing import ImageOutput, encode_image, image_format, left_out
from editor.formats.outputs import Contents, Output
from editor.sprite.atlas import area, repack, repack_layer
from editor.sprite.model import Atlas, Frame, Sprite
from editor.sprite.paint import Painted
from editor.sprite.premultiplied import premultiplied

_FLAT = (128, 128, 255, 255)
"""The normal that faces the viewer."""
_UNSLICED = "art that lies in none of its frames is left off the new image"
_ENDING = re.compile(f"(?={'|'.join(f'{each}$' for each in NORMAL_MAP_ENDINGS)}|$)")


class AtlasOutput(ImageOutput):
    """The repacked pages, their normal maps, then the metadata."""

    def __init__(self, painted: Painted, contents: Contents) -> None:
        Output.__init__(self, painted, contents)
        sprite, packed = painted.sprite, repack(painted.sprite)
        assert sprite.atlas
        self._atlas, self._packed, self._placement = sprite.atlas, packed, painted.placement
        self.notices += map(Notice, packed.notes)
        pages = [
            replace(page, pixels=pixels, traits=replace(page.traits, bled=sprite.traits.bled))
            for page, pixels in zip(
                (sprite.atlas.pages[at] for at in packed.sources), packed.pages, strict=True
            )
        ]
        maps = {at: page.normal_map for at, page in enumerate(pages) if page.normal_map}
        self._mapped = list(maps)
        pages += [replace(each, pixels=self._normals(each.pixels, at)) for at, each in maps.items()]
        self.contents = contents._replace(pages=tuple(page.path for page in pages))
        self.images = []
        for page, at in zip(pages, (*range(len(packed.pages)), *maps), strict=True):
            frame = Frame(page.pixels, deep=self._deep(page.deep, at))
            image, source = Sprite((frame,), traits=page.traits), extension(page.path)
            self.images += self._fitted([image], image_format(source, self.contents))
            self.notices += left_out(image, image_format(source, self.contents))
        shown = self.images[: len(packed.pages)]
        self.repacked = replace(packed, pages=tuple(page.frames[0].pixels for page in shown))
        if (form := form_of(self._atlas.path, self._atlas.data)) and form.gives_notices:
            rehearsed = self._metadata()
            rehearsed.rewrite(self._layout(rehearsed, self.names("_"), None))
            self.notices += dict.fromkeys(rehearsed.notices)
            if _has_unsliced_art(self._atlas):
                self.notices.append(Notice(_UNSLICED, is_warning=False))

    @staticmethod
    def names_for(contents: Contents, stem: str) -> Sequence[str]:
        assert contents.metadata
        stems = _page_stems(contents.metadata, stem, contents.pages)
        formats = (image_format(extension(page), contents).name for page in contents.pages)
        pages = list(map("{}.{}".format, stems, formats))
        return *pages, metadata_name(contents.metadata, stem, pages)

    def encode(self, names: Sequence[str], folder: Path | None) -> Iterator[bytes]:
        metadata, packed = self._metadata(), self._packed
        for at, image in enumerate(self.images):
            if at < len(packed.pages) and packed.sources[at] in metadata.premultiplied:
                image = replace(image, frames=(Frame(self._lit(image.frames[0].pixels, at)),))
            yield encode_image(image, names[at])
        text = metadata.rewrite(self._layout(metadata, names, folder))
        yield text if isinstance(text, bytes) else text.encode(errors="backslashreplace")

    def _metadata(self) -> Metadata:
        """Read anew, since rewriting changes it."""
        metadata = parse_metadata(self._atlas.path, self._atlas.data)
        metadata.measure([page.size for page in self._atlas.pages])
        return metadata

    def _layout(self, metadata: Metadata, names: Sequence[str], folder: Path | None) -> NewLayout:
        packed, placement = self._packed, self._placement
        maps = dict(zip(self._mapped, names[len(packed.pages) : -1], strict=True))
        pages = [
            NewPage(names[at], self.images[at].frames[0].size, source, maps.get(at, ""))
            for at, source in enumerate(packed.sources)
        ]
        entries = zip(packed.regions, metadata.entries, strict=True)
        regions = [declared(region, entry, placement) for region, entry in entries]
        stems = split_name(self._atlas.path.name)[0], split_name(names[-1])[0]
        frames = [frame.pixels for frame in self.sprite.frames]
        return NewLayout(pages, regions, placement, self.sprite.slices, stems, frames, folder)

    def _deep(self, source: Pixels | None, page: int) -> Pixels | None:
        """The 16-bit samples in the new layout. Each half of their bytes moves as an image."""
        if source is None:
            return None
        layout = self._atlas, self._packed, page, self._placement
        return np.dstack([repack_layer(half, *layout) for half in np.dsplit(source, 2)])

    def _normals(self, source: Pixels, page: int) -> Pixels:
        """Strokes are flat, and so is all the page if the source's map had no transparency."""
        normals = repack_layer(source, self._atlas, self._packed, page, self._placement)
        is_drawn = (self._packed.pages[page][..., 3] > 0) | source[..., 3].all()
        normals[is_drawn & (normals[..., 3] == 0)] = _FLAT
        return normals

    def _lit(self, pixels: Pixels, page: int) -> Pixels:
        """Premultiplied again, with the light that the source added."""
        result = premultiplied(pixels)
        if (source := self._atlas.pages[self._packed.sources[page]].light) is not None:
            light = repack_layer(source, self._atlas, self._packed, page, self._placement)
            result += np.minimum(light, 255 - result)
        return result


def _has_unsliced_art(atlas: Atlas) -> bool:
    """A packer's page has none, but a sheet that was sliced in an engine often does."""
    outside = [page.pixels[..., 3] > 0 for page in atlas.pages]
    for region in atlas.regions:
        outside[region.page][area(region.rect)] = False
    return any(page.any() for page in outside)


def _page_stems(metadata: Path, stem: str, pages: Sequence[Path]) -> list[str]:
    """Pages keep their names if the metadata does, and otherwise follow its new one.

    A page that several files cut is repacked for each, and only its namesake's keeps its name.
    """
    old_stem, suffix = split_name(metadata.name)
    sharers = [name for page in pages[:1] for name in page_sharers(metadata, page)]
    if any(name < metadata.name and split_name(name)[0] == old_stem for name in sharers):
        stem += suffix.replace(".", "_")
    stems: list[str] = []
    taken: Counter[str] = Counter()
    for page in pages:
        if page.stem.casefold().startswith(old_stem.casefold()) and stem != old_stem:
            base = stem + page.stem[len(old_stem) :]
        elif stem == old_stem and (not sharers or pages[0].stem == old_stem):
            base = page.stem
        else:
            base = f"{stem}_{page.stem}"
        name = base
        while taken[name.casefold()]:
            taken[base.casefold()] += 1
            name = _ENDING.sub(f"_{taken[base.casefold()]}", base, count=1)
        taken[name.casefold()] = 1
        stems.append(name)
    return stems
