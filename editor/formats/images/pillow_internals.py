"""Every use of Pillow's internals. They spare a copy of each image, and loading the rest of it."""

from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
from PIL import __version__, _imaging

from editor.core.errors import RimlineError
from editor.core.pixels import Pixels


def decode_into(
    array: Pixels, mode: str, data: bytes | bytearray, decoder: str, *arguments: object
) -> None:
    """Run one of Pillow's C decoders straight into `array`. Raises `ValueError` for bad data."""
    _check_decoders_share_arrays()
    _decode(array, mode, data, decoder, *arguments)


def _decode(
    array: Pixels, mode: str, data: bytes | bytearray, decoder: str, *arguments: object
) -> None:
    core: Any = _imaging
    size = array.shape[1], len(array)
    decoding = getattr(core, f"{decoder}_decoder")(mode, *arguments)
    decoding.setimage(core.map_buffer(array, size, "raw", 0, (mode, 0, 1)), (0, 0, *size))
    wants_more, error = decoding.decode(data)
    if wants_more >= 0 or error:
        raise ValueError("cannot decode image data" if error else "not enough image data")


@cache
def _check_decoders_share_arrays() -> None:
    """Pillow marks a shared array read-only. If it honoured that, we would get blank pixels."""
    probe = np.zeros((1, 1), np.uint8)
    with suppress(ValueError, TypeError, AttributeError):
        _decode(probe, "P", b"\1", "raw", "P")
    if not probe.any():
        raise RimlineError(f"Pillow {__version__} does not work with this Rimline: reinstall")


def silence_libtiff() -> None:
    """libtiff prints its own line for damage that Pillow then raises.

    Pillow has no switch for that. Where libtiff is linked statically, the line stays.
    """
    import ctypes

    with suppress(OSError, AttributeError):
        ctypes.CDLL(_imaging.__file__).TIFFSetErrorHandler(None)
