"""Wide, soft, blurred and rounded strokes beside OpenCV, over each field's whole range."""

from functools import partial
from statistics import geometric_mean

from editor import outline
from tests.benchmarks.peers import opencv_blurred, opencv_rounded, opencv_smooth
from tests.benchmarks.timing import Row, ms, side_by_side
from tests.corpus import ART
from tests.strokes.making import load, styled

SOURCES = (
    ART / "hd/noto-emoji/512/emoji_u1f577.png",
    next((ART / "hd/kenney-foliage").rglob("sprite_0073.png"), ART),
    ART / "hd/large/goblin.png",
    ART / "hd/large/tilesheet_complete_2X.png",
)
DEPTHS = (32, 64, 128, 256, 512)
WIDE = [(depth - soft, soft) for depth in DEPTHS for soft in (0, depth // 4, depth // 2, depth - 1)]
WIDE += [(512, 512), (32, 4), (56, 4), (84, 1), (64, 6)]
"""Width and softness: at each octave, and then where one method gives way to the next."""

OTHER_BRUSHES = (
    *({"width": width, "shape": "square"} for width in (96, 160, 512)),
    {"width": 256, "softness": 512, "shape": "diamond"},
    *({"width": 2, "softness": softness, "method": "pixel"} for softness in (40, 512)),
    *({"width": width, "sides": "n ne e"} for width in (16, 128, 512)),
)
"""These have no target. The peer draws a round stroke as wide."""


def opencv_round(pixels, width, softness=0, **_brush):
    return opencv_smooth(pixels, width, softness)


SWEEPS = (
    # The name, the peer, each case's fields, the mean ratio to reach, and the least.
    ("wide and soft", opencv_smooth, [{"width": w, "softness": s} for w, s in WIDE], 1.5, 0.8),
    ("`blur`", opencv_blurred, [{"width": 0, "blur": n} for n in (16, 48, 160, 512)], 2, 0),
    ("`rounding`", opencv_rounded, [{"width": 12, "rounding": n} for n in (8, 32, 128)], 1.5, 0),
    ("other brushes'", opencv_round, OTHER_BRUSHES, None, 0),
)


def rows(sources=SOURCES):
    images = [load(source) for source in sources]
    for name, peer, cases, target, least in SWEEPS:
        ratios = []
        for fields in cases:
            times = [compare(pixels, peer, fields) for pixels in images]
            ratios += (own := [theirs / ours for ours, theirs in times])
            work = ", ".join(f"{field} {value}" for field, value in fields.items())
            means = (ms(geometric_mean(each)) for each in zip(*times, strict=True))
            yield Row(work, *means, ", ".join(f"{ratio:.2f}×" for ratio in own))
        mean, worst = geometric_mean(ratios), min(ratios)
        yield Row(
            f"All {name} cases, on {', '.join(f'{max(each.shape):,}' for each in images)} px",
            "",
            ratio=f"{mean:.2f}× faster, worst {worst:.2f}×",
            target=f"{target}×" * bool(target) + f", none under {least}×" * bool(least),
            met=target and mean >= target and worst >= least,
        )


def compare(pixels, peer, fields):
    ours = partial(outline, pixels, styled(**{"method": "smooth"} | fields))
    ours()  # The first call imports and caches.
    rounds = 1 if fields.get("blur", 0) > 100 else 15 if pixels.size < 8e6 else 3
    return side_by_side(ours, partial(peer, pixels, **fields), rounds=rounds)
