"""The peak memory of one export, as a whole process, at the ends of each field's range."""

import json
import warnings
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from editor.strokes.style import MAX_STROKES
from tests.benchmarks.folders import MB, RIMLINE, peak_memory
from tests.benchmarks.timing import Row
from tests.corpus import ART

SOURCES = (ART / "hd/large/goblin.png", ART / "hd/large/free-gophers/1.png")
PICTURES = (".png", ".gif", ".webp")
FLAGS = (
    "--method pixel --width 16",
    "--width 16",
    "--width 512",
    "--width 16 --softness 16",
    "--width 512 --softness 512",
    "--width 16 --rounding 512",
    "--width 16 --blur 512",
    "--width 64 --inherit 0.5",
    "--width 512 --sides n,ne,e",
    "--width 512 --shape miter",
    "--width 512 --position inside",
    "--width 16 --offset 512,512",
    "--width 16 --color-end red --gradient-angle 30",
    "--width 16 --color-end red --blur 16 --inherit 0.5 --rounding 16 --holes fill",
    "--width 512 --shape miter --canvas keep",
    "--width 512 --softness 512 --canvas wrap",
    "--width 512 --shape miter --canvas wrap",
    "--width 512 --sides n,ne,e --canvas keep",
    "--width 512 --sides n,ne,e --canvas wrap",
    "--width 16 --rounding 512 --canvas wrap",
    "--width 512 --inherit 0.5 --canvas wrap",
    "--width 512 --softness 512 --shape square",
    "--preset selective-outline",
    "--preset sticker",
    "--preset logo",
    "--preset disabled",
    "--width 16 --scale 2",
    "--width 16 --fit 2048x2048",
    "--width 16 --format gif",
    "--width 16 --format webp",
)
STACKED = {"strokes-around-each-other": 'around = "strokes"', "blurred-strokes": "blur = 8"}
"""What each stroke has, in a style with as many as there can be."""


def rows(sources=SOURCES):
    idle = peak_memory(*RIMLINE, "--help")
    for source in sources:
        for flags in FLAGS:
            yield _row(source, f"--grid none {flags}", idle)
        for name, fields in STACKED.items():
            with TemporaryDirectory() as folder:
                preset = Path(folder) / f"{MAX_STROKES}-{name}.toml"
                preset.write_text(f"[[strokes]]\nwidth = 2\n{fields}\n" * MAX_STROKES)
                row = _row(source, f"--grid none --preset {preset}", idle)
                yield replace(row, work=row.work.replace(str(preset), preset.stem))
    for make, all_flags in MADE.items():
        with TemporaryDirectory() as folder:
            source = make(Path(folder))
            for flags in all_flags:
                yield _row(source, flags, idle)


def _row(source, flags, idle):
    with TemporaryDirectory() as folder:
        peak = peak_memory(*RIMLINE, source, "-o", f"{folder}/", *flags.split()) - idle
        sizes = [_size(path) for path in Path(folder).iterdir() if path.suffix in PICTURES]
    size = sum(4 * width * height for width, height in sizes)
    work = f"Peak memory above idle, {source.name}, {sizes[0][0]}×{sizes[0][1]}, `{flags}`"
    figures = f"{peak / MB:.0f} MB", f"The output: {size / MB:.0f} MB", f"{peak / size:.1f}×"
    return Row(work, *figures, "≤ 4× + 32 MB", peak <= 4 * size + 32 * MB)


def _size(path):
    with warnings.catch_warnings(action="ignore"), Image.open(path) as image:  # Of its size.
        return image.size


def _noise(folder):
    pixels = np.full((2048, 2048, 4), 255, np.uint8)
    pixels[..., 3] *= np.random.default_rng(0).random(pixels.shape[:2]) < 0.5
    Image.fromarray(pixels).save(folder / "noise.png", compress_level=1)
    return folder / "noise.png"


def _discs(path, side, columns, rows):
    """A sheet with a disc of its own colour and size in each cell."""
    rng = np.random.default_rng(0)
    radii = rng.uniform(0.3, 0.45, (rows, 1, columns, 1, 1)) * side
    y, x = (axis - (side - 1) / 2 for axis in np.ogrid[:side, :side])
    colors = rng.integers(0, 256, (rows, 1, columns, 1, 4), np.uint8)
    colors[..., 3] = 255
    cells = colors * (np.hypot(x, y)[:, None, :, None] < radii)
    Image.fromarray(cells.reshape(rows * side, columns * side, 4)).save(path, compress_level=1)
    return path


def _sheet(folder):
    return _discs(folder / "sheet.png", 128, 32, 32)


def _atlas(folder):
    side, columns, rows = 32, 60, 50
    _discs(folder / "atlas.png", side, columns, rows)
    frames = {
        f"frame{y}-{x}": {"frame": {"x": x, "y": y, "w": side, "h": side}}
        for y in range(0, rows * side, side)
        for x in range(0, columns * side, side)
    }
    atlas = {"frames": frames, "meta": {"image": "atlas.png"}}
    (folder / "atlas.json").write_text(json.dumps(atlas))
    return folder / "atlas.json"


MADE = {
    _noise: ("--grid none --holes skip", "--grid none --holes skip --canvas wrap"),
    _sheet: ("--width 2",),
    _atlas: ("--width 2",),
}
"""Art that is made for the purpose, and the flags to export it with."""
