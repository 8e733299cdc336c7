"""Photoshop documents, read only. The picture is Photoshop's own merged image."""

import logging
import struct
import warnings
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from psd_tools import PSDDecompressionWarning, PSDImage
from psd_tools.api.layers import GroupMixin, Layer
from psd_tools.api.utils import get_transparency_index, has_transparency
from psd_tools.composite import composite
from psd_tools.constants import ColorMode, Resource

from editor.core.errors import RimlineError
from editor.core.pixels import Pixels, as_words
from editor.formats.images.layers import LayerPath, choose_layers, layer_names, three_parts
from editor.formats.images.pillow import dpi_of, to_pixels
from editor.formats.images.samples import (
    check_extent,
    depth_notes,
    look_up,
    opaque_palette,
    rgb_profile,
)
from editor.sprite.model import Frame, LayerSplit, Sprite, Traits

# psd-tools would draw a damaged channel black, and say so only on the terminal.
warnings.filterwarnings("error", category=PSDDecompressionWarning)
logging.getLogger("psd_tools").addHandler(logging.NullHandler())

_Plane = NDArray[np.floating]
"""One channel, from 0 to 1."""

_MODES = {
    ColorMode.BITMAP: "L",
    ColorMode.GRAYSCALE: "L",
    ColorMode.DUOTONE: "L",
    ColorMode.INDEXED: "P",
    ColorMode.RGB: "RGB",
    ColorMode.CMYK: "CMYK",
    ColorMode.LAB: "LAB",
}
_NEARLY_WHITE = 0.97
_LINEAR = 32
"""Documents of this depth hold linear light."""


def measure(file: BinaryIO) -> tuple[int, int, int]:
    height, width = struct.unpack(">14xII", file.read(22))
    return width, height, 1


def decode(data: bytes, wanted: tuple[str, ...]) -> Sprite:
    check_extent(*measure(BytesIO(data)))
    psd = PSDImage.open(BytesIO(data))
    if psd.color_mode not in _MODES:
        raise RimlineError("multichannel Photoshop documents are not supported")
    leaves = list(_visible_leaves(psd))
    paths = [path for path, _ in leaves]
    layers = [layer for _, layer in leaves]
    choice = choose_layers(paths, wanted)
    frame = Frame(_merged(psd) if psd.has_preview() else _drawn(psd, layers))
    if choice.chosen:
        parts = three_parts(range(len(layers)), choice.chosen)
        split = LayerSplit(*(_drawn(psd, [layers[at] for at in part]) for part in parts))
        frame = replace(frame, split=split)
    notes = (*depth_notes(psd.depth), *choice.notes)
    return Sprite((frame,), layers=layer_names(paths), traits=_traits(psd), notes=notes)


def _visible_leaves(group: GroupMixin, path: LayerPath = ()) -> Iterator[tuple[LayerPath, Layer]]:
    for layer in group:
        if layer.visible and isinstance(layer, GroupMixin):
            yield from _visible_leaves(layer, (*path, layer.name))
        elif layer.visible:
            yield (*path, layer.name), layer


def _merged(psd: PSDImage) -> Pixels:
    stored = psd.low_level.image_data.get_data(psd.low_level.header)
    assert isinstance(stored, list)
    colors = [_plane(psd, each) for each in stored[: Image.getmodebands(_MODES[psd.color_mode])]]
    if psd.color_mode == ColorMode.INDEXED:
        palette = opaque_palette(psd.low_level.color_mode_data.interleave())
        if (clear := psd.image_resources.get_data(Resource.TRANSPARENCY_INDEX)) is not None:
            palette[clear, 3] = 0
        return look_up(palette, np.frombuffer(stored[0], np.uint8).reshape(colors[0].shape))
    if not has_transparency(psd):
        return _to_rgba(psd, colors, None)
    alpha = _plane(psd, stored[get_transparency_index(psd)])
    return _to_rgba(psd, _without_white(psd, colors, alpha), alpha)


def _drawn(psd: PSDImage, layers: list[Layer]) -> Pixels:
    """Those layers alone, with the groups that hold them."""
    if not layers:
        return np.zeros((psd.height, psd.width, 4), np.uint8)
    shown = set(map(id, layers))
    try:
        color, _, alpha = composite(
            psd, layer_filter=lambda each: id(each) in shown or (each.is_group() and each.visible)
        )
    except ImportError:
        raise RimlineError(
            "its layers have vector strokes or effects that cannot be drawn apart: rasterise "
            "them, or outline all layers of a file saved with Maximize Compatibility"
        ) from None
    count = Image.getmodebands(_MODES[psd.color_mode])
    colors = [color[..., min(at, color.shape[2] - 1)] for at in range(count)]
    return _to_rgba(psd, colors, alpha[..., 0])


def _plane(psd: PSDImage, channel: bytes) -> _Plane:
    if psd.depth == 1:
        bits = np.frombuffer(channel, np.uint8).reshape(psd.height, -1)
        return np.unpackbits(~bits, axis=1, count=psd.width).astype(np.float32)
    kind, top = {8: ("u1", 0xFF), 16: (">u2", 0xFFFF), _LINEAR: (">f4", 1)}[psd.depth]
    samples = np.frombuffer(channel, kind).reshape(psd.height, psd.width).astype(np.float32)
    samples /= top
    return np.nan_to_num(samples, copy=False)


def _without_white(psd: PSDImage, colors: list[_Plane], alpha: _Plane) -> list[_Plane]:
    """Photoshop blends its merged image onto white, which would show as a fringe."""
    whites = (1, 0.5, 0.5) if psd.color_mode == ColorMode.LAB else (1,) * len(colors)
    if (colors[0] + alpha).min(
        where=alpha > 0, initial=1
    ) < _NEARLY_WHITE:  # Some other programs do not.
        return colors
    cover = np.maximum(alpha, np.float32(1e-4))
    return [white + (plane - white) / cover for plane, white in zip(colors, whites, strict=True)]


def _to_rgba(psd: PSDImage, colors: list[_Plane], alpha: _Plane | None) -> Pixels:
    if psd.depth == _LINEAR:
        colors = [_to_srgb(plane.clip(0, 1)) for plane in colors]
    mode = _MODES[psd.color_mode]
    bands = [Image.fromarray(_bytes(1 - plane if mode == "CMYK" else plane)) for plane in colors]
    image = Image.merge(mode, bands)
    image.info["icc_profile"] = psd.image_resources.get_data(Resource.ICC_PROFILE)
    pixels = to_pixels(image)
    if alpha is not None:
        pixels[..., 3] = _bytes(alpha)
        as_words(pixels)[pixels[..., 3] == 0] = 0
    return pixels


def _to_srgb(linear: _Plane) -> _Plane:
    return np.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)


def _bytes(plane: _Plane) -> Pixels:
    return np.asarray(np.rint(plane.clip(0, 1) * 255), np.uint8)


def _traits(psd: PSDImage) -> Traits:
    profile = None if psd.depth == _LINEAR else psd.image_resources.get_data(Resource.ICC_PROFILE)
    density = psd.image_resources.get_data(Resource.RESOLUTION_INFO)
    dpi = density and dpi_of((density.horizontal / 0x10000, density.vertical / 0x10000))
    return Traits(rgb_profile(profile), dpi=dpi)
