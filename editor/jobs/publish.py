"""Exporting one thing, under the same rules as a batch."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from editor.core.errors import Consent, blaming
from editor.core.notices import Notice
from editor.formats.atlases.table import split_any_name
from editor.formats.outputs import Output
from editor.formats.record import RecordEntry
from editor.jobs.export import Recipe, export
from editor.jobs.output.fingerprints import Request, digest_of, identities_of
from editor.jobs.output.folder import OutputFolder
from editor.jobs.output.ledger import Ledger
from editor.jobs.output.names import chosen_format, respelled
from editor.jobs.output.staging import StagingArea
from editor.sprite.model import Sprite
from editor.sprite.prepare import Source


class Exported(NamedTuple):
    paths: tuple[Path, ...]
    notices: tuple[Notice, ...]


def publish(
    output: Output,
    target: Path,
    sources: Sequence[Path],
    *,
    overwrite: Consent = False,
    origin: str = "",
    scale: str = "",
    scales: Sequence[str] = ("",),
) -> Exported:
    """Write all of `output`, named after `target`, or raise a `FileError` and write none.

    `sources` were read to make it, and the first of them owns the result. Content that came from
    no file is told apart by `origin`. Of the `scales` that go out together, the name has `scale`.
    """
    stem, suffix = split_any_name(target.name)
    names = [respelled(name, suffix) for name in output.names(stem)]
    paths = tuple(target.parent / name for name in names)
    with blaming(target):
        files = output.files(names, target.parent)
    with OutputFolder(Ledger(target.parent)) as folder, blaming(paths[-1]):
        frames = [str(path) for path in sources] if output.contents.numbered else []
        owner = (
            folder.ledger.source_id(str(sources[0]), frames)
            if sources
            else digest_of(origin.encode())
        )
        request = str(Request.of(stem, output.contents.wanted, scale, scales))
        staged = StagingArea(folder.staging).put(RecordEntry(owner, "", "", "", (), request), files)
        ((error, notices),) = folder.commit([staged], identities_of(sources), overwrite)
        if error:
            raise error
    return Exported(paths, (*output.notices, *notices))


def export_sprite(
    sprite: Sprite,
    target: Path,
    sources: Sequence[Path],
    *,
    overwrite: Consent = False,
    format: str | None = None,
) -> Exported:
    """Publish a finished sprite, in `format` or else the one that `target` names."""
    with blaming(target):
        recipe = Recipe.as_it_is(format or chosen_format(target.suffix))
        output = export(Source(sprite), recipe).output
    return publish(output, target, sources, overwrite=overwrite)
