import base64
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from editor.core.errors import RimlineError
from editor.formats.images.reading import decode_sprite
from editor.formats.sprites import decode_image, memory_needed
from tests.formats.images import made
from tests.formats.images.made import BLACK, CLEAR, RED

SQUARE = '<rect x="2" y="2" width="4" height="4" fill="red"/>'


def svg(body=SQUARE, head='width="8" height="8"'):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"<svg {spaces} {head}>{body}</svg>"


def embedded(kind, data):
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def test_an_svg_is_outlined_as_a_png(export):
    files, _ = export("a.svg", svg().encode())
    row = np.array(Image.open(files["png"]))[4]
    assert np.array_equal(row, [CLEAR] * 2 + [BLACK] + [RED] * 4 + [BLACK] + [CLEAR] * 2)


@pytest.mark.parametrize(
    ("head", "size"),
    [
        ('viewBox="0 0 10 20"', (10, 20)),
        ('width="40" viewBox="-5,-5,10,20"', (40, 80)),
        ('width="100%" height="100%" viewBox="0 0 1e1 20"', (10, 20)),
        ('width="25.4mm" height="36pt" viewBox="0 0 2 1"', (96, 48)),
        ('width="7.6px" height=".2"', (8, 1)),
    ],
)
def test_the_size_comes_from_the_header(head, size, tmp_path):
    path = made.written(tmp_path, "a.svg", svg(head=head).encode())
    assert decode_sprite(path.read_bytes()).frames[0].size == size
    assert memory_needed(path) == size[0] * size[1] * 4


def test_it_is_drawn_sharp_at_any_size_within_the_limits():
    sprite = decode_sprite(svg().encode())
    assert np.array_equal(
        sprite.redraw((80, 80)), sprite.frames[0].pixels.repeat(10, 0).repeat(10, 1)
    )
    with pytest.raises(RimlineError, match="over the limit"):
        sprite.redraw((20_000, 20_000))


@pytest.mark.parametrize(
    "data",
    [
        svg().encode("utf-8-sig"),
        svg().encode("utf-16"),
        ("\r\n<!-- Exported -->\r\n" + svg()).encode(),
        ('<?xml version="1.0" encoding="iso-8859-1"?><!-- é -->' + svg()).encode("latin-1"),
        ('<!DOCTYPE svg [<!ENTITY c "red">]>' + svg(SQUARE.replace("red", "&c;"))).encode(),
        svg("<style>rect{fill:red}</style>" + SQUARE.replace("red", "blue")).encode(),
        svg(f'<defs><g id="a">{SQUARE}</g></defs><use xlink:href="#a"/>').encode(),
    ],
)
def test_as_programs_save_it(data):
    assert np.array_equal(decode_image(data), decode_image(svg().encode()))


@pytest.mark.parametrize(
    "body",
    [
        '<image width="8" height="8" href="{}"/>',
        '<image width="8" height="8" xlink:href="{}"/>',
        '<filter id="f"><feImage href="{}"/></filter><rect width="8" height="8" filter="url(#f)"/>',
    ],
)
def test_embedded_images_are_drawn_and_other_files_are_never_read(body, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    red = made.by_pillow(made.filled(RED), "PNG")
    assert tuple(decode_image(svg(body.format(embedded("png", red))).encode())[4, 4]) == RED
    for address in (made.written(tmp_path, "red.png", red), "red.png", "#red.png"):
        made.written(tmp_path, "#red.png", red)
        linking = svg(body.format(address)).encode()
        sprite = decode_sprite(linking)
        assert not sprite.frames[0].pixels.any()
        assert "embed it" in sprite.notes[0]
        nested = svg(body.format(embedded("svg+xml", linking)))
        assert not decode_image(nested.encode()).any()


@pytest.mark.skipif(
    sys.platform == "win32" and not Path("C:/Windows/Fonts/times.ttf").exists(),
    reason="Wine has none of the fonts of Windows",
)
def test_text_in_a_missing_font_is_still_drawn():
    text = '<text y="15" font-family="No Such Font">Hi</text>'
    sprite = decode_sprite(svg(text, 'width="30" height="20"').encode())
    assert sprite.frames[0].pixels.any()
    assert "fonts" in sprite.notes[0]
