"""Palette files: GIMP's `.gpl`, and `.hex` with one colour a line."""

import re
from pathlib import Path

from editor.core.color import to_hex, to_rgba
from editor.core.errors import RimlineError, blaming

_GPL_HEADER = re.compile(r"GIMP Palette|(Name|Columns|Channels):.*|#.*", re.IGNORECASE)
_GPL_COLOR = re.compile(r"(\d{1,3})\s+(\d{1,3})\s+(\d{1,3})(\s.*)?")
_HEX_COLOR = re.compile(r"#?([0-9a-f]{6})", re.IGNORECASE)


def read_palette(path: Path) -> tuple[str, ...]:
    with blaming(path):
        # Only comments and colour names can be outside ASCII, and neither is kept.
        lines = path.read_text(encoding="utf-8-sig", errors="replace").splitlines()
        gpl = path.suffix.lower() == ".gpl"
        colors = []
        for number, line in enumerate(map(str.strip, lines), 1):
            if not line or (gpl and _GPL_HEADER.fullmatch(line)):
                continue
            color = _gpl_color(line) if gpl else _hex_color(line)
            if color is None:
                expected = "red, green and blue from 0 to 255" if gpl else "a colour like ff8800"
                raise RimlineError(f"line {number} is not {expected}")
            colors.append(color)
        if not colors:
            raise RimlineError("it holds no colours")
        return tuple(dict.fromkeys(colors))


def _gpl_color(line: str) -> str | None:
    match = _GPL_COLOR.fullmatch(line)
    channels = [int(channel) for channel in match.groups()[:3]] if match else [256]
    return to_hex(*channels) if max(channels) <= 255 else None


def _hex_color(line: str) -> str | None:
    match = _HEX_COLOR.fullmatch(line)
    return to_hex(*to_rgba(f"#{match[1]}")) if match else None
