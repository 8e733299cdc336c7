"""GIF. Pillow supplies LZW and quantising; frames and palettes are handled here."""

from editor.formats.images.gif.decoding import decode, measure
from editor.formats.images.gif.encoding import encode
from editor.formats.images.gif.fitting import obstacle, reduce

__all__ = ["decode", "encode", "measure", "obstacle", "reduce"]
