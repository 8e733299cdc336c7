"""Textures on the GPU, kept for as long as their images are."""

from weakref import WeakKeyDictionary, WeakValueDictionary

import moderngl
import numpy as np

from editor.scene.material import Texture


class Textures:
    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        self._held = WeakKeyDictionary[Texture, moderngl.Texture]()
        # Materials often use one image in one way.
        self._shared = WeakValueDictionary[object, moderngl.Texture]()

    def use(self, texture: Texture, unit: int) -> tuple[bool, bool]:
        """Bind it. The binding has no mirrored repeat: returns the axes that a shader mirrors."""
        if texture not in self._held:
            key = (id(texture.pixels), texture.wrap, texture.nearest)
            uploaded = self._shared.get(key) or self._upload(texture)
            self._held[texture] = self._shared[key] = uploaded
        self._held[texture].use(unit)
        return texture.wrap[0] == "mirror", texture.wrap[1] == "mirror"

    def _upload(self, texture: Texture) -> moderngl.Texture:
        step = -(-max(texture.pixels.shape) // self._context.info["GL_MAX_TEXTURE_SIZE"])
        pixels = np.ascontiguousarray(texture.pixels[::step, ::step])
        uploaded = self._context.texture((pixels.shape[1], pixels.shape[0]), 4, pixels)
        uploaded.build_mipmaps()
        if texture.nearest:
            uploaded.filter = moderngl.NEAREST_MIPMAP_LINEAR, moderngl.NEAREST
        elif "llvmpipe" in self._context.info["GL_RENDERER"]:
            # Without a graphics card, blending two mip levels is a large part of a frame.
            uploaded.filter = moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR
        uploaded.repeat_x, uploaded.repeat_y = (wrap == "repeat" for wrap in texture.wrap)
        return uploaded
