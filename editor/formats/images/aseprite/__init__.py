"""Aseprite documents, read only, from the public file specification."""

from editor.formats.images.aseprite.drawing import decode
from editor.formats.images.aseprite.parsing import measure

__all__ = ["decode", "measure"]
