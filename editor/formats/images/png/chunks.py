"""A PNG's chunks, and the traits that they store."""

import struct
import zlib
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import starmap

from deflate import crc32

from editor.core.errors import RimlineError
from editor.core.pixels import Pixels
from editor.formats.images.samples import aspect_of, cut_short
from editor.sprite.model import Traits

Chunk = tuple[bytes, memoryview]

SIGNATURE = b"\x89PNG\r\n\x1a\n"
HEADER = struct.Struct(">IIBBBBB")
"""width, height, bits, colour type, compression, filtering, interlacing."""
FRAME_CONTROL = struct.Struct(">IIIIIHHBB")
"""sequence number, width, height, x, y, seconds as a fraction, disposal, blending."""
OFFSETS = struct.Struct(">ii")
"""The `grAb` chunk of Doom engines: where the sprite's origin lies in the image."""
BEST_COMPRESSION = 1032
GREY, RGB, INDEXED, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6

_PREFIX = struct.Struct(">I4s")
_PICTURE = {b"IHDR", b"PLTE", b"tRNS", b"IDAT", b"acTL", b"fcTL", b"fdAT"}
_TEXT = {b"tEXt", b"zTXt", b"iTXt"}
_READ = _TEXT | {b"iCCP", b"gAMA", b"pHYs", b"bKGD", b"eXIf"}
_CARRIED = {b"sRGB", b"cHRM", b"cICP", b"mDCV", b"cLLI", b"sPLT"}
_PLACES = {b"oFFs", b"vpAg", b"caNv", b"npTc", b"npLb", b"npOl"}
"""Marked as safe to copy, but wrong once the canvas grows."""
_OUTDATED = {b"tIME", b"sBIT", b"hIST", b"iDOT"}
"""Any edit makes these untrue, and nobody misses them."""
_INCHES_A_METRE = 1 / 0.0254
_MOST_INFLATED = 1 << 24
_LONG_TEXT = 1024
_MOST = 0x7FFFFFFF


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


def read_traits(chunks: Sequence[Chunk], palette: Pixels | None) -> Traits:
    found = dict(reversed(chunks))
    carried = [(kind, bytes(body)) for kind, body in chunks if _is_carried(kind)]
    dpi = aspect = None
    if len(density := found.get(b"pHYs", b"")) == 9:
        across, down, in_metres = struct.unpack(">IIB", density)
        if in_metres:
            dpi = (across / _INCHES_A_METRE, down / _INCHES_A_METRE)
        else:
            aspect = aspect_of(down, across)
    if background := _read_background(found, palette):
        carried.append((b"bKGD", background))
    return Traits(
        icc_profile=_read_profile(bytes(found[b"iCCP"])) if b"iCCP" in found else None,
        gamma=int.from_bytes(found.get(b"gAMA", b"")[:4]) / 100_000 or None,
        dpi=dpi,
        palette=palette,
        aspect=aspect,
        png_chunks=tuple(carried),
        text=tuple(_read_text(chunks)),
    )


def omitted(chunks: Sequence[Chunk]) -> tuple[str, ...]:
    known = _PICTURE | _READ | _OUTDATED
    kinds = {kind for kind, body in chunks if kind not in known and kind.isalpha() and any(body)}
    return tuple(f"the {kind.decode()} chunk" for kind in sorted(kinds) if not _is_carried(kind))


def trait_chunks(
    traits: Traits, pivot: tuple[float, float] | None
) -> Iterator[tuple[bytes, bytes]]:
    """All but the background, which comes after the palette."""
    if traits.icc_profile:
        yield b"iCCP", _packed_profile(traits.icc_profile)
    if traits.gamma:
        yield b"gAMA", _number(traits.gamma * 100_000)
    if traits.dpi:
        wide, tall = traits.aspect or (1, 1)
        dpi = traits.dpi[0] * tall / wide, traits.dpi[1]
        yield b"pHYs", b"".join(_number(each * _INCHES_A_METRE) for each in dpi) + b"\1"
    elif traits.aspect:
        yield b"pHYs", struct.pack(">IIB", *traits.aspect[::-1], 0)
    for kind, body in traits.png_chunks:
        if kind == b"grAb" and pivot:
            yield kind, OFFSETS.pack(*(max(-_MOST, min(round(each), _MOST)) for each in pivot))
        elif kind not in (b"grAb", b"bKGD"):
            yield kind, body
    yield from starmap(_text_chunk, traits.text)


def background_chunk(traits: Traits, palette: Pixels | None, bits: int) -> list[bytes | bytearray]:
    """In the terms of the new image, which may be of another kind than the source."""
    if not (color := dict(traits.png_chunks).get(b"bKGD")):
        return []
    if palette is not None:
        distances = abs(palette[:, :3].astype(int) - list(color[::2])).sum(axis=1)
        return chunk(b"bKGD", bytes([distances.argmin()]))
    return chunk(b"bKGD", color if bits == 16 else struct.pack(">3H", *color[::2]))


def _is_carried(kind: bytes) -> bool:
    """A small last letter marks a chunk as safe to copy, whatever it is."""
    return kind in _CARRIED or (
        kind.isalpha() and kind[::3].islower() and kind not in _READ | _PLACES
    )


def _read_background(found: Mapping[bytes, memoryview], palette: Pixels | None) -> bytes | None:
    """As 16-bit RGB."""
    stored = bytes(found.get(b"bKGD", b""))
    if palette is not None:
        in_palette = len(stored) == 1 and stored[0] < len(palette)
        return palette[stored[0], :3].repeat(2).tobytes() if in_palette else None
    if len(stored) not in (2, 6):
        return None
    top = (1 << HEADER.unpack(found[b"IHDR"])[2]) - 1
    levels = struct.unpack(">3H", (stored * 3)[:6])
    return struct.pack(">3H", *((level & top) * 0xFFFF // top for level in levels))


def _read_text(chunks: Sequence[Chunk]) -> Iterator[tuple[str, str]]:
    room = _MOST_INFLATED
    for kind, body in chunks:
        if kind not in _TEXT:
            continue
        keyword, _, value = bytes(body).partition(b"\0")
        packed = kind == b"zTXt" or (kind == b"iTXt" and value.startswith(b"\1"))
        value = value[2:].split(b"\0", 2)[-1] if kind == b"iTXt" else value[packed:]
        text = _inflated(value, room) if packed else value
        room -= len(value) * BEST_COMPRESSION if text is None else len(text)
        if keyword and text is not None:
            encoding = "utf-8" if kind == b"iTXt" else "latin-1"
            yield keyword.decode("latin-1"), text.decode(encoding, "replace")


def _text_chunk(keyword: str, value: str) -> tuple[bytes, bytes]:
    """The oldest kind of chunk that can hold it. XMP asks for plain UTF-8."""
    head = keyword.encode("latin-1") + b"\0"
    if keyword.startswith("XML:") or max(value, default="") > "\xff":
        return b"iTXt", head + bytes(4) + value.encode()
    if len(value) > _LONG_TEXT:
        return b"zTXt", head + b"\0" + zlib.compress(value.encode("latin-1"))
    return b"tEXt", head + value.encode("latin-1")


def _number(value: float) -> bytes:
    return min(round(value), _MOST).to_bytes(4)


# A folder of small sprites often repeats one profile, which outweighs their pixels.
@lru_cache(maxsize=2)
def _packed_profile(profile: bytes) -> bytes:
    return b"ICC\0\0" + zlib.compress(profile, 9)


@lru_cache(maxsize=2)
def _read_profile(body: bytes) -> bytes | None:
    return _inflated(body.partition(b"\0")[2][1:], _MOST_INFLATED)


def _inflated(packed: bytes, most: int) -> bytes | None:
    inflater = zlib.decompressobj()
    try:
        data = inflater.decompress(packed, max(most, 1))
    except zlib.error:
        return None
    return data if inflater.eof else None
