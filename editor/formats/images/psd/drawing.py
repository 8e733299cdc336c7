"""A Photoshop document's picture: the merged image that it holds, or its layers drawn."""

import logging
import struct
import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image
from psd_tools import PSDDecompressionWarning, PSDImage
from psd_tools.api.layers import GroupMixin, Layer
from psd_tools.api.utils import get_transparency_index, has_transparency
from psd_tools.constants import ColorMode, Compression, Resource, Tag

from editor.core import srgb
from editor.core.errors import RimlineError
from editor.core.pixels import OPAQUE, VISIBLE, Pixels, as_words
from editor.formats.images.exif import read_exif, with_exif
from editor.formats.images.layers import (
    LayerPath,
    choose_layers,
    hidden_layers,
    layer_names,
    three_parts,
)
from editor.formats.images.pillow import dpi_of, to_pixels
from editor.formats.images.samples import (
    aspect_of,
    check_extent,
    cut_short,
    deep_frame,
    depth_notes,
    look_up,
    opaque_palette,
    strips,
)
from editor.formats.images.table import THE_XMP, THUMBNAIL
from editor.sprite.model import Frame, LayerSplit, Sprite, Traits

logging.getLogger("psd_tools").addHandler(logging.NullHandler())

_Plane = NDArray[Any]
"""One channel: unsigned integers over their whole range, or floats from 0 to 1."""

# White in each mode's own channels. Photoshop stores CMYK inverted.
_WHITE: dict[ColorMode, tuple[float, ...]] = {
    ColorMode.BITMAP: (1,),
    ColorMode.GRAYSCALE: (1,),
    ColorMode.DUOTONE: (1,),
    ColorMode.INDEXED: (1,),
    ColorMode.RGB: (1, 1, 1),
    ColorMode.CMYK: (1, 1, 1, 1),
    ColorMode.LAB: (1, 0.5, 0.5),
}
_NEARLY_WHITE = 0.97
_LINEAR = 32
"""Documents of this depth hold linear light."""
_EFFECTS = (
    Tag.OBJECT_BASED_EFFECTS_LAYER_INFO,
    Tag.OBJECT_BASED_EFFECTS_LAYER_INFO_V0,
    Tag.OBJECT_BASED_EFFECTS_LAYER_INFO_V1,
)
"""psd-tools needs SciPy for strokes, shadows and gradients, and Rimline does not ship it."""
THUMBNAILS = 1033, 1036
_OMITTED = {THE_XMP: (Resource.XMP_METADATA,), THUMBNAIL: THUMBNAILS}
"""Photoshop's XMP lists the file's history and the words of its text layers."""


def measure(file: BinaryIO) -> tuple[int, int, int]:
    height, width = struct.unpack(">14xII", file.read(22))
    return width, height, 1


def opened(data: bytes) -> PSDImage:
    check_extent(*measure(BytesIO(data)))
    # psd-tools would draw a damaged channel black, and say so only on the terminal.
    # The filter stays: taking it off again would race with other threads.
    warnings.simplefilter("error", PSDDecompressionWarning)
    psd = PSDImage.open(BytesIO(data))
    if psd.color_mode not in _WHITE:
        raise RimlineError("multichannel Photoshop documents are not supported")
    return psd


def draw(
    psd: PSDImage, wanted: tuple[str, ...], hide: tuple[str, ...], is_merged: bool = True
) -> Sprite:
    """`is_merged` says that the merged image shows these layers and no others."""
    paths, layers = _leaves(psd)
    hidden = hidden_layers(paths, hide)
    for at in hidden.chosen:
        layers[at].visible = False
    base_paths, bases = _leaves(psd, with_clipped=False)
    choice = choose_layers(base_paths, wanted)
    notes = [*hidden.notes, *choice.notes]
    if hidden.chosen or not is_merged:
        why = "with layers hidden, the rest" if hidden.chosen else "under strokes, the layers"
        [frame], plain = _drawn_apart(psd, [bases], needed=0)
        notes += [f"{why} are drawn without their effects"] * plain
    else:
        frame = _whole(psd, bases)
    if choice.chosen:
        parts = [[bases[at] for at in p] for p in three_parts(range(len(bases)), choice.chosen)]
        drawn, plain = _drawn_apart(psd, parts, needed=1)
        notes += ["the silhouette follows the layers' own pixels, without their effects"] * plain
        split = LayerSplit(*(part.pixels for part in drawn))
        frame = replace(frame, split=_matched(split, frame.pixels))
    sprite = Sprite(
        (frame,),
        layers=layer_names(paths),
        backdrop=_backdrop(psd, bases, frame.pixels),
        traits=_traits(psd),
        notes=(*depth_notes(psd.depth, 8 if frame.deep is None else 16), *notes),
        omitted=tuple(
            what for what, keys in _OMITTED.items() if any(map(psd.image_resources.get, keys))
        ),
    )
    exif = read_exif(psd.image_resources.get_data(Resource.EXIF_DATA_1) or b"")
    exif.pop(ExifTags.Base.Orientation, None)  # Photoshop has applied it.
    return with_exif(sprite, exif)


def _leaves(psd: PSDImage, with_clipped: bool = True) -> tuple[list[LayerPath], list[Layer]]:
    """The visible layers. Without the clipped ones, each base answers to their names too."""

    def walk(group: GroupMixin, path: LayerPath) -> Iterator[tuple[LayerPath, Layer]]:
        for layer in group:
            if not layer.visible or (layer.clipping and not with_clipped):
                continue
            clipped = [] if with_clipped else layer.clip_layers
            own = (*path, *(each.name for each in clipped if each.visible), layer.name)
            yield from walk(layer, own) if isinstance(layer, GroupMixin) else [(own, layer)]

    found = list(walk(psd, ()))
    return [path for path, _ in found], [layer for _, layer in found]


def _backdrop(psd: PSDImage, layers: list[Layer], pixels: Pixels) -> str | None:
    if len(layers) < 2 or as_words(pixels).min() < OPAQUE:
        return None
    bottom = layers[0]
    fills = max(bottom.left, bottom.top, psd.width - bottom.right, psd.height - bottom.bottom) <= 0
    return bottom.name if fills else None


def _whole(psd: PSDImage, layers: list[Layer]) -> Frame:
    try:
        return merged(psd) if psd.has_preview() else _drawn(psd, layers)
    except ImportError:
        raise RimlineError(
            "it has no merged image, and effects or vector layers that cannot be drawn: "
            "save it with Maximize Compatibility"
        ) from None


def merged(psd: PSDImage) -> Frame:
    _check_whole(psd)
    stored = psd.low_level.image_data.get_data(psd.low_level.header, split=False)
    assert isinstance(stored, bytes)
    kind = {16: ">u2", _LINEAR: ">f4"}.get(psd.depth, "u1")
    planes = np.frombuffer(stored, kind).reshape(psd.channels, psd.height, -1)
    if psd.depth == 1:
        planes = np.unpackbits(~planes, axis=2, count=psd.width) * np.uint8(255)
    if psd.color_mode == ColorMode.INDEXED:
        palette = opaque_palette(psd.low_level.color_mode_data.interleave())
        if (clear := psd.image_resources.get_data(Resource.TRANSPARENCY_INDEX)) is not None:
            palette[clear, 3] = 0
        return Frame(look_up(palette, planes[0]))
    colors = list(planes[: len(_WHITE[psd.color_mode])])
    if not has_transparency(psd):
        return _to_rgba(psd, colors, None)
    alpha = planes[get_transparency_index(psd)]
    return _to_rgba(psd, colors, alpha, on_white=_is_on_white(colors[0], alpha))


def layer_pixels(psd: PSDImage, layer: Layer) -> Pixels | None:
    """A layer's own, with its mask but not its opacity."""
    samples, mask = layer.numpy(), layer.mask
    if samples is None or not samples.size:
        return None
    count = len(_WHITE[psd.color_mode])
    alpha = samples[..., count] if samples.shape[2] > count else np.ones(samples.shape[:2], "f4")
    if mask and not mask.disabled:
        cover = Image.new("L", layer.size, mask.background_color)
        if (drawn := mask.topil()) is not None:
            cover.paste(drawn, (mask.left - layer.left, mask.top - layer.top))
        alpha = alpha * np.asarray(cover) / 255
    return _to_rgba(psd, [samples[..., at] for at in range(count)], alpha).pixels


def _check_whole(psd: PSDImage) -> None:
    """psd-tools pads the rows that a truncated file lacks."""
    stored = psd.low_level.image_data
    if stored.compression == Compression.RLE:
        kind = ">u2" if psd.version == 1 else ">u4"
        lengths = np.frombuffer(stored.data, kind, psd.height * psd.channels)
        if lengths.nbytes + lengths.sum() > len(stored.data):
            raise cut_short()


def _drawn(psd: PSDImage, layers: list[Layer]) -> Frame:
    """Those layers alone, with the groups that hold them and the layers clipped to them."""
    from psd_tools.composite import composite

    if not layers:
        return Frame(np.zeros((psd.height, psd.width, 4), np.uint8))
    shown = set(map(id, layers))
    for layer in psd.descendants():
        if layer.clipping or layer.is_group():
            shown.add(id(layer))
        if layer.clipping and isinstance(layer, GroupMixin):
            shown.update(map(id, layer.descendants()))
    color, _, alpha = composite(psd, layer_filter=lambda each: each.visible and id(each) in shown)
    colors = [color[..., at % color.shape[2]] for at in range(len(_WHITE[psd.color_mode]))]
    return _to_rgba(psd, colors, alpha[..., 0])


def _drawn_apart(psd: PSDImage, parts: list[list[Layer]], needed: int) -> tuple[list[Frame], bool]:
    """Each part alone, and whether that took leaving out effects. Part `needed` cannot be empty."""
    with suppress(ImportError):
        return [_drawn(psd, part) for part in parts], False
    # Photoshop keeps shapes and text rasterised too, so stored pixels and masks still show them.
    for layer in psd.descendants():
        for tag in _EFFECTS:
            layer.tagged_blocks.pop(tag, None)
        if not (layer.is_group() or layer.has_pixels()):
            layer.visible = False
    if not any(layer.visible for layer in parts[needed]):
        raise RimlineError("the chosen layers have no pixels of their own: rasterise them")
    return [_drawn(psd, part) for part in parts], True


def _matched(split: LayerSplit, picture: Pixels) -> LayerSplit:
    """`split`, with Photoshop's own colours wherever just one of its parts shows."""
    under, body, over, true = map(as_words, (split.under, split.body, split.over, picture))
    bare, opaque = over < VISIBLE, true >= OPAQUE
    np.copyto(under, true, where=bare & (body < VISIBLE))
    np.copyto(body, true, where=bare & opaque & (body >= OPAQUE))
    np.copyto(over, true, where=opaque & (over >= OPAQUE))
    return split


def _is_on_white(color: _Plane, alpha: _Plane) -> bool:
    """Photoshop blends its merged image onto white; some other programs do not."""
    return all(
        (_unit(color[rows]) + _unit(alpha[rows])).min(where=alpha[rows] > 0, initial=1)
        >= _NEARLY_WHITE
        for rows in strips(*alpha.shape)
    )


def _to_rgba(
    psd: PSDImage, colors: Sequence[_Plane], alpha: _Plane | None, on_white: bool = False
) -> Frame:
    is_rgb = len(colors) == 1 or psd.color_mode == ColorMode.RGB
    is_deep = psd.depth > 8 and is_rgb
    shape = colors[0].shape
    top = 0xFFFF if is_deep else 0xFF
    samples: _Plane = np.full((*shape, 4), top, ">u2" if is_deep else "u1")
    for rows in strips(*shape):
        for at, white in enumerate(_WHITE[psd.color_mode]):
            plane = _unit(colors[at][rows])
            if on_white and alpha is not None:
                plane = white + (plane - white) / np.maximum(_unit(alpha[rows]), 1e-4)
            plane = srgb.to_encoded(plane) if psd.depth == _LINEAR else plane
            samples[rows, :, at] = np.rint(plane.clip(0, 1) * top)
    if len(colors) == 1:
        samples[..., 1] = samples[..., 2] = samples[..., 0]
    elif not is_rgb:
        samples = _converted(psd, samples)
    if alpha is not None:
        for rows in strips(*shape):
            samples[rows, :, 3] = cover = np.rint(_unit(alpha[rows]) * top)
            samples[rows][cover == 0] = 0
    return deep_frame(samples) if is_deep else Frame(samples)


def _converted(psd: PSDImage, channels: Pixels) -> Pixels:
    """CMYK or Lab, as RGBA."""
    if psd.color_mode == ColorMode.LAB:
        return to_pixels(Image.merge("LAB", Image.fromarray(channels).split()[:3]))
    image = Image.frombuffer("CMYK", channels.shape[1::-1], np.invert(channels, out=channels))
    image.info["icc_profile"] = psd.image_resources.get_data(Resource.ICC_PROFILE)
    return to_pixels(image)


def _unit(plane: _Plane) -> _Plane:
    if plane.dtype.kind == "f":
        return np.nan_to_num(plane).clip(0, 1)
    return plane.astype(np.float32) / np.iinfo(plane.dtype).max


def _traits(psd: PSDImage) -> Traits:
    profile = None if psd.depth == _LINEAR else psd.image_resources.get_data(Resource.ICC_PROFILE)
    density = psd.image_resources.get_data(Resource.RESOLUTION_INFO)
    dpi = density and dpi_of((density.horizontal / 0x10000, density.vertical / 0x10000))
    aspect = aspect_of(psd.image_resources.get_data(Resource.PIXEL_ASPECT_RATIO) or 0, 1)
    return Traits(profile or None, dpi=dpi, aspect=aspect)
