"""FBX takes, which ufbx bakes into straight-line keys."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import ufbx

from editor.formats.models.fbx.binding import kept
from editor.formats.models.fbx.deformers import morph_weights
from editor.scene.clip import Channel, Clip

_RATE = 60
_MOST_BLEND_KEYS = 20_000


def read_takes(scene: ufbx.Scene, blends: dict[int, list[ufbx.BlendChannel]]) -> Iterator[Clip]:
    """Those that move something. `blends` has the blend channels of each of the model's nodes."""
    for index, take in enumerate(scene.anim_stacks):
        baked = ufbx.bake_anim(scene, take.anim, resample_rate=_RATE, key_reduction_enabled=True)
        kept(baked)
        start, end = take.time_begin, take.time_end
        if end <= start:
            start, end = baked.key_time_min, baked.key_time_max
        channels = [*_moves(baked, start), *_blends(baked, take, blends, start, end)]
        if channels:
            yield Clip(take.name or f"Clip {index}", max(end - start, 0), partial(list, channels))


def _moves(baked: ufbx.BakedAnim, start: float) -> Iterator[Channel]:
    for node in baked.nodes:
        for path in "translation", "rotation", "scale":
            if keys := list(getattr(node, f"{path}_keys")):
                times = np.array([key.time for key in keys]) - start
                yield Channel(node.typed_id + 1, path, times, np.array([k.value for k in keys]))


def _blends(
    baked: ufbx.BakedAnim,
    take: ufbx.AnimStack,
    blends: dict[int, list[ufbx.BlendChannel]],
    start: float,
    end: float,
) -> Iterator[Channel]:
    animated = {element.element_id for element in baked.elements}
    steps = min(max(round((end - start) * 2 * _RATE), 1), _MOST_BLEND_KEYS)
    times = np.linspace(start, end, steps + 1)
    for node, channels in blends.items():
        if any(each.element_id in animated for each in channels):
            amounts = [
                [ufbx.evaluate_blend_weight(take.anim, each, time) for time in times.tolist()]
                if each.element_id in animated
                else [each.weight] * len(times)
                for each in channels
            ]
            yield Channel(node, "weights", times - start, morph_weights(channels, amounts))
