"""A PNG's chunks, and the traits that they store."""

import struct
import zlib
from collections.abc import Iterator, Mapping
from functools import lru_cache

from deflate import crc32

from editor.core.errors import RimlineError
from editor.core.pixels import Pixels
from editor.formats.images.samples import cut_short, rgb_profile
from editor.sprite.model import Traits

Chunk = tuple[bytes, memoryview]

SIGNATURE = b"\x89PNG\r\n\x1a\n"
HEADER = struct.Struct(">IIBBBBB")
"""width, height, bits, colour type, compression, filtering, interlacing."""
FRAME_CONTROL = struct.Struct(">IIIIIHHBB")
"""sequence number, width, height, x, y, seconds as a fraction, disposal, blending."""
GREY, RGB, INDEXED, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6

_PREFIX = struct.Struct(">I4s")
_PICTURE = {b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"acTL", b"fcTL", b"fdAT"}
_CARRIED = (b"sRGB", b"cHRM", b"cICP")
_INCHES_A_METRE = 1 / 0.0254
_LARGEST_PROFILE = 1 << 24


def read_chunks(data: bytes) -> Iterator[Chunk]:
    view = memoryview(data)
    at = len(SIGNATURE)
    while at + 12 <= len(data):
        length, kind = _PREFIX.unpack_from(data, at)
        if kind == b"IEND":
            return
        end = at + 8 + length
        if end + 4 > len(data):
            break
        if crc32(view[at + 4 : end]) == int.from_bytes(view[end : end + 4]):
            yield kind, view[at + 8 : end]
        elif kind in _PICTURE:
            raise RimlineError(f"damaged PNG file: its {kind.decode()} chunk fails its checksum")
        at = end + 4
    raise cut_short()


def chunk(kind: bytes, body: bytes | bytearray, prefix: bytes = b"") -> list[bytes | bytearray]:
    """A chunk in parts, so that a large body is copied only into the finished file."""
    checksum = crc32(body, crc32(kind + prefix))
    return [_PREFIX.pack(len(prefix) + len(body), kind) + prefix, body, checksum.to_bytes(4)]


def read_traits(found: Mapping[bytes, memoryview], palette: Pixels | None) -> Traits:
    carried = [(kind, bytes(found[kind])) for kind in _CARRIED if kind in found]
    dpi = None
    if len(density := found.get(b"pHYs", b"")) == 9:
        across, down, in_metres = struct.unpack(">IIB", density)
        if in_metres:
            dpi = (across / _INCHES_A_METRE, down / _INCHES_A_METRE)
        else:
            carried.append((b"pHYs", bytes(density)))
    return Traits(
        icc_profile=_read_profile(bytes(found[b"iCCP"])) if b"iCCP" in found else None,
        gamma=int.from_bytes(found.get(b"gAMA", b"")[:4]) / 100_000 or None,
        dpi=dpi,
        palette=palette,
        png_chunks=tuple(carried),
    )


def trait_chunks(traits: Traits) -> Iterator[tuple[bytes, bytes]]:
    if traits.icc_profile:
        yield b"iCCP", _packed_profile(traits.icc_profile)
    if traits.gamma:
        yield b"gAMA", _number(traits.gamma * 100_000)
    if traits.dpi:
        yield b"pHYs", b"".join(_number(each * _INCHES_A_METRE) for each in traits.dpi) + b"\1"
    yield from traits.png_chunks


def _number(value: float) -> bytes:
    return min(round(value), 0x7FFFFFFF).to_bytes(4)


# A folder of small sprites often repeats one profile, which outweighs their pixels.
@lru_cache(maxsize=2)
def _packed_profile(profile: bytes) -> bytes:
    return b"ICC\0\0" + zlib.compress(profile, 9)


@lru_cache(maxsize=2)
def _read_profile(body: bytes) -> bytes | None:
    inflater = zlib.decompressobj()
    try:
        profile = inflater.decompress(body.partition(b"\0")[2][1:], _LARGEST_PROFILE)
    except zlib.error:
        return None
    return rgb_profile(profile) if inflater.eof else None
