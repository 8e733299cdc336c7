"""The one way Rimline writes a file: whole, or not at all."""

import os
from pathlib import Path

from editor.core.errors import blaming
from editor.formats.replacing import replace_file


def write_atomic(path: Path, data: bytes) -> None:
    partial = path.with_name(f".rimline-{os.urandom(6).hex()}.part")
    with blaming(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(data)
            replace_file(partial, path)
        except BaseException:
            partial.unlink(missing_ok=True)
            raise
