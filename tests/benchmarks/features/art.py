"""Pictures, frames and tiles in any amount, from the shared art."""

from functools import cache

import numpy as np

from editor.formats.sprites import read_image, read_sprite
from tests.corpus import ART
from tests.formats.images.made import only_file, sprite_of, written

PICTURE_SIZES = ((64, 64), (1024, 1024), (5120, 2048))
TILE = 16

_PIXEL_ART = ART / "sheets/grid/superpowers/ninja-adventure/characters/1.png"
_PAINTING = ART / "sheets/irregular/spritesheet_jumper.png"
_TILES = ART / "sheets/grid/kenney_rpgurbanpack/tilemap_packed.png"
_MIMIC = ART / "animated/gif/superpowers/rpg-battle-system/monster/mimic/attack2.gif"


@cache
def picture(size):
    """Pixel art up to an icon's size. Copies are turned and recoloured, so none repeats."""
    width, height = size
    side, path = (64, _PIXEL_ART) if width <= 256 else (1024, _PAINTING)
    square, columns = read_image(path)[:side, :side], -(-width // side)
    copies = [
        np.rot90(square, number)[..., [*np.roll((0, 1, 2), number // 4), 3]]
        for number in range(columns * -(-height // side))
    ]
    return laid_out(copies, columns)[:height, :width].copy()


def frames(count):
    """Each play of the loop is shifted by a pixel, so that its frames are new."""
    loop = read_sprite(_MIMIC).frames
    return [np.roll(loop[at % len(loop)].pixels, at // len(loop), 1) for at in range(count)]


def tiles(count):
    sheet = read_image(_TILES)
    found = sheet.reshape(-1, TILE, sheet.shape[1] // TILE, TILE, 4).swapaxes(1, 2)
    return np.random.default_rng(0).choice(found.reshape(-1, TILE, TILE, 4), count)


def laid_out(images, columns, spacing=0):
    """Equal images, row by row."""
    height, width = (side + spacing for side in images[0].shape[:2])
    rows = -(-len(images) // columns)
    sheet = np.zeros((rows * height - spacing, columns * width - spacing, 4), np.uint8)
    for number, image in enumerate(images):
        row, column = divmod(number, columns)
        sheet[row * height :, column * width :][: image.shape[0], : image.shape[1]] = image
    return sheet


def saved(folder, format, *images, stem="art"):
    """As Rimline writes them."""
    return written(folder, f"{stem}.{format}", only_file(sprite_of(*images), format))


def saved_picture(format, folder, size):
    return saved(folder, format, picture(size))
