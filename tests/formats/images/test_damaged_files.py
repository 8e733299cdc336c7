"""Whatever is done to a file, reading it gives a sprite or a clear error, at a bounded cost."""

import random
import struct
import subprocess
import sys
import tracemalloc
import zlib
from contextlib import contextmanager, suppress
from functools import cache

import numpy as np
import pytest

from editor.core.errors import FileError, RimlineError
from editor.formats.images import aseprite
from editor.formats.images.reading import decode_sprite
from editor.formats.images.samples import deep_frame
from editor.formats.sprites import memory_needed, read_sprite
from editor.sprite.model import Sprite, Traits
from tests.exporting import encode_sprite
from tests.formats.images import aseprite_files as ase
from tests.formats.images import made
from tests.formats.images.made import BLUE, CLEAR, RED, only_file, sprite_of
from tests.formats.images.oracles import assert_same
from tests.formats.images.test_psd import layered
from tests.formats.images.test_stills import archive

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "ignore::UserWarning:PIL")


def full_aseprite(bits):
    """Has every kind of chunk that Rimline reads."""
    art = made.pixel_art(4, 4)[..., : bits // 8] % (3 if bits == 8 else 255)
    first = [
        ase.old_palette([CLEAR, RED]),
        ase.palette([CLEAR, RED, BLUE]),
        ase.tileset(np.stack([art * 0, art])),
        ase.layer("group", kind=1),
        ase.layer("body", level=1, blend=12),
        ase.user_data("hit", RED, ase.properties(a=(0x11, b"\1\0\0\0\3\0\7"))),
        ase.layer("map", kind=2, opacity=99),
        ase.tags(("run", 0, 1, 0, 0)),
        ase.nine_slice("box", 0, (0, 0, 4, 4), (1, 1, 2, 2), (2, 4)),
        ase.cel(1, art, z_index=1),
        ase.tilemap(2, [[1, 1 | ase.SWAP]]),
    ]
    second = [ase.linked(2, 0), ase.cel(1, art, raw=True)]
    return ase.document((6, 5), first, second, bits=bits, flags=3)


@cache
def samples():
    art = made.pixel_art(16, 16)
    still, moving = sprite_of(art), sprite_of(art, art[::-1])
    deep = Sprite((deep_frame(art * np.uint16(250)),), traits=Traits(text=(("Author", "Ada"),)))
    return {
        **{
            f"still.{name}": only_file(still, name)
            for name in ("png", "webp", "tga", "tiff", "qoi", "avif")
        },
        **{f"moving.{name}": only_file(moving, name) for name in ("gif", "apng", "webp")},
        **{f"a.{name}": made.by_pillow(art[..., :3], name) for name in ("jpeg", "bmp", "dds")},
        "a.ico": made.by_pillow(art, "ICO", bitmap_format="bmp"),
        "blocks.dds": made.by_pillow(art, "DDS", pixel_format="DXT5"),
        "a.ora": archive(mergedimage=only_file(still)),
        "a.svg": b'<svg viewBox="0 0 9 9"><path d="M1 1h6v6z" fill="red"/></svg>',
        **{f"deep.{name}": only_file(deep, name) for name in ("png", "tiff")},
        "a.psd": layered(),
        "a.aseprite": full_aseprite(32),
    }


def mutations(data, count):
    generator = random.Random(len(data))
    for _ in range(count):
        changed = bytearray(data)
        for _ in range(generator.choice((1, 1, 2, 4))):
            at = generator.randrange(len(changed))
            extreme = generator.choice((b"\0", b"\1", b"\xff", b"\xff\x7f", b"\xff" * 4, bytes(4)))
            new = generator.choice((extreme, generator.randbytes(1)))
            changed[at : at + generator.choice((len(new),) * 7 + (0,))] = new
        yield bytes(changed)


@contextmanager
def memory_under(megabytes):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < megabytes << 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("bits", [8, 16, 32])
def test_the_aseprite_reader_raises_only_its_own_errors(bits):
    data, read = full_aseprite(bits), 0
    with memory_under(16):
        for changed in (*mutations(data, 700), *(data[:end] for end in range(0, len(data), 7))):
            with suppress(RimlineError):
                aseprite.decode(changed, ("body",))
                read += 1
    assert 100 < read < 700


@pytest.mark.parametrize("name", samples())
def test_a_changed_file_is_exported_or_refused(name, capfd):
    refused = 0
    with memory_under(64):
        for changed in mutations(samples()[name], 80):
            try:
                assert encode_sprite(decode_sprite(changed), "a").files
            except RimlineError as error:
                assert "\n" not in str(error)
                refused += 1
    assert refused or name.endswith(("bmp", "dds"))
    # libtiff prints its own account of damaged pixel data, which Pillow cannot turn off.
    assert capfd.readouterr() == ("", "") or name.endswith("tiff")


@pytest.mark.parametrize("name", samples())
def test_a_truncated_file_never_loses_pixels_silently(name, tmp_path):
    data = samples()[name]
    whole = made.pixels_of(decode_sprite(data))
    for end in sorted({*range(0, len(data), len(data) // 40), len(data) - 1}):
        path = made.written(tmp_path, name, data[:end])
        assert memory_needed(path) >= 0
        try:
            sprite = read_sprite(path)
            # A GIF that stops between two frames looks like one that only lacks its trailer.
            warned = name.endswith("gif") and "no end mark" in sprite.notes[0]
            assert_same(made.pixels_of(sprite), whole[: len(sprite.frames)] if warned else whole)
        except FileError as error:
            assert error.path == path and error.cause


def gif_claiming(side, frames):
    patch = struct.pack("<cHHHHB", b",", 0, 0, 1, 1, 0) + b"\2\2\x44\1\0"
    return struct.pack("<6sHHB8x", b"GIF89a", side, side, 0x80) + patch * frames + b";"


def webp_claiming(side):
    return b"RIFF\x16\0\0\0WEBPVP8X\x0a\0\0\0" + bytes(4) + (side - 1).to_bytes(3, "little") * 2


def resized(name, layout, at, *values):
    data = bytearray(samples()[name])
    struct.pack_into(layout, data, at, *values)
    return bytes(data)


OVERSIZED = {
    "png": lambda: made.png_file(made.png_header(16_385, 16_385)),
    "apng": lambda: made.png_file(
        made.png_header(4096, 4096), (b"acTL", struct.pack(">II", 31, 0))
    ),
    "gif": lambda: gif_claiming(20_000, 1),
    "long gif": lambda: gif_claiming(4096, 31),
    "webp": lambda: webp_claiming(20_000),
    "tga": lambda: resized("still.tga", "<HH", 12, 20_000, 20_000),
    "qoi": lambda: resized("still.qoi", ">II", 4, 20_000, 20_000),
    "tiff": lambda: made.by_pillow(made.filled(RED, 16_385, 1), "TIFF"),
    "jpeg": lambda: made.by_pillow(made.filled(RED[:3], 16_385, 1), "JPEG"),
    "bmp": lambda: resized("a.bmp", "<ii", 18, 20_000, -20_000),
    "ico": lambda: resized("a.ico", "<ii", 26, 20_000, 40_000),
    "dds": lambda: resized("a.dds", "<II", 12, 20_000, 20_000),
    "psd": lambda: resized("a.psd", ">II", 14, 20_000, 20_000),
    "svg": lambda: b'<svg width="200in" height="1" viewBox="0 0 1 1"/>',
    "avif": lambda: made.by_pillow(made.filled(RED, 16_385, 1), "AVIF", speed=10),
    "ora": lambda: archive(mergedimage=made.png_file(made.png_header(20_000, 20_000))),
    "aseprite": lambda: resized("a.aseprite", "<HHH", 6, 31, 4096, 4096),
}


@pytest.mark.parametrize("kind", OVERSIZED)
def test_limits_are_checked_from_the_header(kind):
    data = OVERSIZED[kind]()
    with memory_under(8), pytest.raises(RimlineError, match="over the limit"):
        decode_sprite(data)


def test_a_large_oversized_file_is_not_even_read(tmp_path):
    path = made.written(tmp_path, "a.bmp", OVERSIZED["bmp"]() + bytes(20 << 20))
    with memory_under(1), pytest.raises(FileError, match="over the limit"):
        read_sprite(path)


def test_a_header_that_its_data_cannot_fill_costs_nothing():
    data = made.png_file(made.png_header(16_000, 16_000), (b"IDAT", zlib.compress(bytes(99))))
    with memory_under(1), pytest.raises(RimlineError, match="incomplete"):
        decode_sprite(data)


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    (tmp_path / "folder.png").mkdir()
    for name in ("missing.png", "folder.png"):
        with pytest.raises(FileError, match=name):
            read_sprite(tmp_path / name)


def test_a_pillow_that_copies_shared_arrays_is_refused_and_gives_no_blank_pixels():
    program = """if True:
        import sys
        from PIL import Image
        from editor.formats.sprites import decode_image
        shared = Image.core.map_buffer
        Image.core.map_buffer = lambda *arguments: shared(*arguments).copy()
        decode_image(sys.stdin.buffer.read())
    """
    command = [sys.executable, "-c", program]
    done = subprocess.run(command, input=samples()["moving.gif"], capture_output=True)
    assert b"does not work with this Rimline" in done.stderr
