"""Colours, held as CSS hex text: `#rrggbb`, or `#rrggbbaa` when not opaque."""

import re
from functools import lru_cache

from editor.core.errors import ParameterError

Rgba = tuple[int, int, int, int]

_HEX = re.compile(r"#([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})")


@lru_cache(maxsize=1024)
def to_rgba(color: str) -> Rgba:
    """Read a CSS name, `#rgb`, `#rgba`, `#rrggbb` or `#rrggbbaa`, in any letter case."""
    text = color.strip().lower()
    if _HEX.fullmatch(text):
        digits = text[1:] if len(text) > 5 else "".join(2 * digit for digit in text[1:])
        red, green, blue, alpha = bytes.fromhex(digits.ljust(8, "f"))
        return red, green, blue, alpha
    if text == "transparent":
        return 0, 0, 0, 0

    from PIL import ImageColor  # Only names need Pillow, and start-up has none.

    if text not in ImageColor.colormap:
        raise ParameterError(f"{color!r} is not a colour name, #rgb, #rrggbb or #rrggbbaa")
    red, green, blue = ImageColor.getrgb(text)[:3]
    return red, green, blue, 255


def to_hex(red: int, green: int, blue: int, alpha: int = 255) -> str:
    return f"#{red:02x}{green:02x}{blue:02x}" + (f"{alpha:02x}" if alpha != 255 else "")
