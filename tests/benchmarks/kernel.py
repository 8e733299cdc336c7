"""`outline()` beside OpenCV, and each built-in preset."""

from functools import partial
from statistics import geometric_mean

from editor import outline
from editor.formats.presets import list_presets, read_preset
from tests.benchmarks.peers import opencv_dilate, opencv_smooth, opencv_threshold
from tests.benchmarks.timing import Row, ms, side_by_side
from tests.corpus import ART
from tests.strokes.making import load, styled

FILES = (
    "hd/noto-emoji/512/emoji_u1f409.png",
    "hd/noto-emoji/512/emoji_u2744.png",
    "sheets/grid/roguelike-pack/roguelikeSheet_transparent.png",
    "hd/kenney-foliage/Flat/sprite_0043.png",
    "hd/large/goblin.png",
    "hd/large/spritesheet_retina.png",
    "hd/large/explosion.png",
    "hd/large/free-gophers/18.png",
)
WIDTHS = (1, 4, 16, 48)


def compare(method, pixels, width):
    """Our seconds, and the fastest peer's."""
    peers = [opencv_smooth] if method == "smooth" else [opencv_threshold]
    if method == "pixel" and width <= 16:  # Past that, dilating is many times the slower.
        peers.append(opencv_dilate)
    ours, *theirs = side_by_side(
        partial(outline, pixels, styled(method, width=width)),
        *(partial(peer, pixels, width) for peer in peers),
        rounds=9 if pixels.size < 8e6 else 3,
    )
    return ours, min(theirs)


def rows():
    art = [load(ART / name) for name in FILES]
    for method in "pixel", "smooth":
        times = [compare(method, pixels, width) for pixels in art for width in WIDTHS]
        ratios = [theirs / ours for ours, theirs in times]
        mean, worst = geometric_mean(ratios), min(ratios)
        yield Row(
            f"outline(), {method}, geometric mean of {len(times)}",
            *(ms(geometric_mean(column)) for column in zip(*times, strict=True)),
            f"{mean:.2f}× faster, worst {worst:.2f}×",
            "2.5×, never slower" if method == "pixel" else "2.5×",
            mean >= 2.5 and (method != "pixel" or worst >= 1),
        )

    sizes = [load(ART / "pixel/dungeon-crawl/mon/dryad.png"), art[0], art[5]]
    for entry in list_presets():
        if entry.built_in:
            style = read_preset(entry.path).style
            times = side_by_side(*(partial(outline, pixels, style) for pixels in sizes))
            yield Row(f"{entry.name} at 32, 512 and 2,168 px", ", ".join(map(ms, times)))
