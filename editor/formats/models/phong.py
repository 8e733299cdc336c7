"""The colour-and-maps materials of OBJ and FBX."""

from dataclasses import replace

import numpy as np

from editor.core.pixels import Pixels
from editor.scene.geometry import unit
from editor.scene.material import PLAIN, Material, Texture, srgb_to_linear

_BUMP_HEIGHT = 0.01
"""From black to white in a height map, as a share of its longer side."""


def phong_material(
    name: str,
    color: tuple[float, ...] | None,
    opacity: float,
    texture: Texture | None,
    bump: Texture | None,
    opacity_map: Texture | None,
) -> Material:
    """`color` is sRGB. A texture stands in its place, as in the programs that write these files."""
    rgb = PLAIN.color[:3]
    if texture:
        rgb = (1, 1, 1)
    elif color:
        rgb = tuple(srgb_to_linear(np.nan_to_num([*color, 1.0]))[:3].tolist())
    # Exporters disagree on whether 0 is clear or opaque, and nobody means an unseen surface.
    opacity = opacity if 0 < opacity < 1 else 1
    mode = "blend" if opacity < 1 else "opaque"
    if opacity_map:
        texture = _with_opacity(texture, opacity_map)
        alpha = texture.pixels[::2, ::2, 3]
        cut_out = opacity == 1 and np.mean((alpha > 25) & (alpha < 230)) < 0.15
        mode = "mask" if cut_out else "blend"
    normal_map = bump and replace(bump, pixels=_as_normal_map(bump.pixels))
    return Material(name, (*rgb, opacity), texture, normal_map, alpha_mode=mode, double_sided=True)


def _with_opacity(texture: Texture | None, opacity_map: Texture) -> Texture:
    """The map's alpha is the opacity; if it has none, its brightness is."""
    if texture and texture.pixels is opacity_map.pixels:
        return texture
    source = opacity_map.pixels
    alpha = source[..., 3] if source[..., 3].min() < 255 else source[..., 1]
    colors = texture.pixels if texture else np.full((1, 1, 4), 255, np.uint8)
    height, width = np.maximum(alpha.shape, colors.shape[:2])
    pixels = _resized(colors, height, width)
    pixels[..., 3] = _resized(alpha, height, width)
    return replace(texture or opacity_map, pixels=pixels)


def _resized(image: Pixels, height: int, width: int) -> Pixels:
    rows = np.arange(height) * image.shape[0] // height
    resized: Pixels = image[rows].take(np.arange(width) * image.shape[1] // width, axis=1)
    return resized


def _as_normal_map(bump: Pixels) -> Pixels:
    """Exporters put both normal maps and height maps in the bump slot. The latter are grey."""
    if np.ptp(bump[::4, ::4, :3], axis=-1).max() > 8:
        return bump
    heights = bump[..., 0] * np.float32(_BUMP_HEIGHT * max(bump.shape[:2]) / 255)
    x, y = (np.roll(heights, 1, axis) - np.roll(heights, -1, axis) for axis in (1, 0))
    pixels = np.full_like(bump, 255)
    pixels[..., :3] = unit(np.dstack([x, -y, np.full_like(x, 2)])) * 127.5 + 128
    return pixels
