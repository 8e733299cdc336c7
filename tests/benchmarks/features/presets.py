"""Every built-in preset."""

from functools import partial

from editor.formats.presets import list_presets
from tests.benchmarks.features.art import PICTURE_SIZES, saved_picture
from tests.benchmarks.features.sprite_case import SpriteCase

CASES = [
    SpriteCase(entry.name, PICTURE_SIZES, "px", partial(saved_picture, "png"), preset=entry.name)
    for entry in list_presets()
    if entry.built_in
]
