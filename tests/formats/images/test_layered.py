"""Aseprite and Photoshop output: the layers stack up to the flat result, and the artist's stay."""

import subprocess
import sys
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from psd_tools import PSDImage
from psd_tools.psd.image_resources import GridGuidesInfo, ImageResource

from editor.core.errors import RimlineError
from editor.formats.images.aseprite import drawing, parsing
from editor.formats.sprites import read_sprite
from editor.strokes import Stroke, Style
from tests.corpus import short_name
from tests.formats.images import aseprite_files as ase
from tests.layered import ASEPRITE_FILES, BLACK_AND_WHITE, PSD_FILES, distance, write
from tests.sprite.art import walk_sheet

RED, GREEN, CLEAR = (200, 30, 30, 255), (30, 160, 60, 255), (0, 0, 0, 0)
SUFFIXES = ".aseprite", ".psd"


def block(width, height, color=RED):
    return np.full((height, width, 4), color, np.uint8)


def ring(is_soft):
    y, x = np.mgrid[:28, :30] - 13.6
    cover = np.clip(4 - abs(np.hypot(x, y) - 8.3), 0, 1)
    alpha = cover * 255 if is_soft else (cover > 0.5) * 255
    return np.dstack((x * 7 + 120, y * 7 + 120, x * 0 + 90, alpha)).astype(np.uint8)


def save(path, content):
    path.write_bytes(content) if isinstance(content, bytes) else Image.fromarray(content).save(path)
    return path


def drawn(path):
    """Every visible layer stacked, Rimline's among them."""
    if path.suffix == ".psd":
        image = PSDImage.open(path).composite(ignore_preview=True, alpha=0.0)
        return [np.array(image.convert("RGBA"))]
    return [frame.pixels for frame in drawing.decode(path.read_bytes(), ()).frames]


def names(path):
    if path.suffix == ".psd":
        return [layer.name for layer in PSDImage.open(path).descendants()]
    return [layer.name for layer in parsing.parse(path.read_bytes()).layers]


def assert_draws(path, flat, tolerance=3):
    for stacked, pixels in zip(drawn(path), flat, strict=True):
        assert distance(stacked, pixels).max() <= tolerance


def styled(*strokes, **fields):
    return Style(strokes=tuple(Stroke(**each) for each in strokes), **fields)


BORDER = {"width": 3, "color": "#ffd000"}
INSIDE = {"position": "inside", "width": 2, "color": "#40a0ff"}
STYLES = {
    "two": styled({"width": 1}, BORDER),
    "faint": styled({"width": 2, "color": "#ff000080"}, {"width": 4, "color": "#0000ff60"}),
    "soft": styled({"softness": 4, "color": "cyan"}, {"blur": 4, "offset": (2, 2)}),
    "around": styled(BORDER, {"around": "strokes", "width": 1, "inherit": 0.5}),
    "inside": styled(INSIDE, BORDER),
    "centre": styled({"position": "center", "width": 4, "color": "#102030"}),
    "blends": styled(
        INSIDE | {"blend": "add", "width": 1}, INSIDE | {"blend": "multiply"}, INSIDE, BORDER
    ),
    "shader": styled({"width": 1}, {"method": "shader", "width": 9, "color": "lime"}, BORDER),
    "filled": styled({"offset": (1, 1), "color": "red"}, holes="fill"),
    "palette": styled(BORDER | {"color_end": "blue"}, palette="sprite", ground=True),
    "state": styled(BORDER, art_saturation=0),
    "none": styled(),
}


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("is_soft", [False, True])
@pytest.mark.parametrize("style", STYLES)
def test_the_layers_stack_up_to_the_flat_result(tmp_path, style, is_soft, suffix):
    source, target = save(tmp_path / "a.png", ring(is_soft)), tmp_path / f"b{suffix}"
    flat, told = write(source, target, STYLES[style], grid=None)
    assert told == []
    assert_draws(target, flat)
    stored = read_sprite(target).layered.style
    again = tmp_path / f"c{suffix}"
    assert write(target, again, stored)[1] == []
    assert again.read_bytes() == target.read_bytes()


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_bare_inside_stroke_on_soft_art_differs_only_at_its_edge_and_says_so(tmp_path, suffix):
    source, target = save(tmp_path / "a.png", art := ring(True)), tmp_path / f"b{suffix}"
    [flat], [fact] = write(source, target, styled(INSIDE))
    wrong = distance(drawn(target)[0], flat) > 3
    assert wrong.any() and not wrong[np.isin(art[..., 3], (0, 255))].any()
    assert "more opaque" in fact


def knight(folder, suffix):
    """A shadow, a body, a sash that hangs off it, a sword and a flash, each overlapping."""
    parts = {
        "shadow": (block(16, 4, (0, 0, 0, 90)), 1, 13),
        "body": (block(6, 10), 4, 4),
        "sash": (block(10, 2, GREEN), 1, 8),
        "sword": (block(6, 2, (200, 200, 220, 255)), 9, 5),
        "flash": (block(4, 4, (255, 255, 0, 255)), 13, 3),
    }
    path = folder / f"knight{suffix}"
    if suffix == ".psd":
        psd = PSDImage.new("RGBA", (18, 18))
        for name, (pixels, x, y) in parts.items():
            psd.create_pixel_layer(Image.fromarray(pixels), name, y, x)
        psd.save(BytesIO())
        psd.image_resources.get_data(1057).has_composite = False  # It lacks the alpha.
        psd.low_level.layer_and_mask_information.layer_info.layer_count = -len(psd)
        return save(path, psd.low_level.tobytes())
    cels = [ase.cel(at, *part) for at, part in enumerate(parts.values())]
    return save(path, ase.document((18, 18), [*map(ase.layer, parts), *cels]))


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize(
    ("layers", "order"),
    [
        ((), "Rimline shadow body sash sword flash inside"),
        (("body",), "shadow Rimline body inside sash sword flash"),
        (("body", "sword"), "shadow body sash sword Rimline flash"),
    ],
)
def test_strokes_lie_among_the_layers_as_they_are_drawn(tmp_path, suffix, layers, order):
    target, style = tmp_path / f"out{suffix}", STYLES["inside"]
    flat, _ = write(knight(tmp_path, suffix), target, style, layers=layers)
    assert_draws(target, flat)
    assert [name.split()[-1] for name in names(target) if "Stroke" not in name] == order.split()
    write(target, again := tmp_path / f"again{suffix}", style)
    assert again.read_bytes() == target.read_bytes()


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("options", [{"hide": ("sash",)}, {"trim": True}, {"fit": (30, 26)}])
def test_hidden_and_trimmed_layers_are_kept(tmp_path, suffix, options):
    flat, told = write(knight(tmp_path, suffix), target := tmp_path / f"out{suffix}", **options)
    assert told == [] and "sash" in names(target)
    assert_draws(target, flat)
    assert_round_trips_change_nothing(target)


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize(
    "options",
    [{"key": "#c81e1e"}, {"grid": (9, 9)}, {"scale": (2,)}, {"fit": (60, 50), "layers": ("body",)}],
)
def test_layers_are_merged_where_the_art_has_changed(tmp_path, suffix, options):
    flat, [fact] = write(knight(tmp_path, suffix), target := tmp_path / f"out{suffix}", **options)
    assert fact.startswith("its layers are merged")
    assert "Art" in names(target) and "body" not in names(target)
    assert_draws(target, flat)
    again, told = write(target, tmp_path / f"again{suffix}", read_sprite(target).layered.style)
    assert told == [] and distance(again[0], flat[0]).max() <= 1


def indexed(colors, *chunks, transparent=0):
    return ase.document((6, 6), [ase.palette(colors), *chunks], bits=8, transparent=transparent)


def test_a_palette_gains_only_what_it_lacks(tmp_path):
    black = (0, 0, 0, 255)
    data = indexed(
        [black, RED, (255,) * 4], ase.layer("a"), ase.cel(0, np.ones((2, 2), "u1"), 2, 2)
    )
    flat, told = write(save(tmp_path / "a.ase", data), target := tmp_path / "b.ase")
    document = parsing.parse(target.read_bytes())
    assert told == [] and document.mode == parsing.INDEXED
    assert document.stills[0].palette.tolist() == [[*black], [*RED], [255] * 4, [*black]]
    assert_draws(target, flat, 0)


def test_a_background_keeps_the_colour_of_the_transparent_index(tmp_path):
    cel = ase.cel(0, np.eye(6, dtype="u1"))
    data = indexed([GREEN, RED], ase.layer("paper", flags=1 | 8), cel)
    flat, told = write(save(tmp_path / "a.ase", data), target := tmp_path / "b.ase")
    assert told == [] and not any(
        e.is_background for e in parsing.parse(target.read_bytes()).layers
    )
    assert_draws(target, flat, 0)


def test_tiles_are_converted_with_a_palette_that_is_full(tmp_path):
    tiles = ase.tileset(np.array([np.zeros((2, 2)), [[1, 2], [3, 0]]], "u1"))
    colors = [(at, 255 - at, 9, 255) for at in range(256)]
    data = indexed(colors, tiles, ase.layer("map", kind=2), ase.tilemap(0, [[1, 0], [1, 1]], 1, 1))
    flat, [fact] = write(save(tmp_path / "a.ase", data), target := tmp_path / "b.ase")
    assert "converted to RGBA" in fact
    assert parsing.parse(target.read_bytes()).layers[-1].tileset == 0
    assert_draws(target, flat, 0)


def test_paint_off_the_canvas_does_not_come_into_view(tmp_path):
    tiles = ase.tileset(np.array([block(4, 4, CLEAR), block(4, 4, GREEN)]))
    layers = ase.layer("tail"), ase.layer("map", kind=2), ase.layer("far")
    cels = ase.cel(0, block(9, 1), -6), ase.tilemap(1, [[1]], 4, 4), ase.cel(2, block(1, 1), 40)
    data = ase.document((6, 6), [tiles, *layers, *cels], [ase.linked(0, 0, -6)])
    flat, [fact] = write(save(tmp_path / "a.ase", data), target := tmp_path / "b.ase")
    assert fact.endswith("cropped from 'tail', 'map'")
    assert_draws(target, flat, 0)


def test_unknown_chunks_and_links_stay_and_strokes_are_linked_alike(tmp_path):
    unknown = b"\x0b\0\0\0\x77\x77hello"
    first = [ase.layer("a"), unknown, ase.cel(0, block(2, 2), 1, 1)]
    data = ase.document((4, 4), first, [ase.linked(0, 0, 1, 1)], [ase.cel(0, block(2, 2), 1, 1)])
    write(save(tmp_path / "a.ase", data), target := tmp_path / "b.ase")
    assert unknown in target.read_bytes()
    one, linked, alike = (still.cels for still in parsing.parse(target.read_bytes()).stills)
    assert all(one[at].content is linked[at].content is not alike[at].content for at in (1, 2, 3))


def test_an_animation_keeps_its_frames_and_a_psd_refuses_them(tmp_path):
    first, second = (
        Image.fromarray(np.pad(block(n, n), [(5 - n, 0)] * 2 + [(0, 0)])) for n in (2, 3)
    )
    first.save(
        source := tmp_path / "a.png", save_all=True, append_images=[second], duration=[70, 90]
    )
    flat, _ = write(source, target := tmp_path / "b.aseprite")
    assert [frame.duration for frame in read_sprite(target).frames] == [70, 90]
    assert_draws(target, flat, 0)
    with pytest.raises(RimlineError, match="one frame, and this has 2"):
        write(source, tmp_path / "b.psd")


def test_an_indexed_file_is_converted_where_paint_must_blend(tmp_path):
    data = indexed([CLEAR, RED], ase.layer("a"), ase.cel(0, np.ones((2, 2), "u1"), 2, 2))
    source, faint = save(tmp_path / "a.ase", data), {"color": "#00000080"}
    assert write(source, tmp_path / "b.ase", styled(faint))[1] == []
    assert "converted to RGBA" in write(source, tmp_path / "c.ase", styled(faint, BORDER))[1][0]


def test_a_detected_sheet_keeps_its_layers_by_keeping_its_layout(tmp_path):
    walk = walk_sheet()
    cels = ase.cel(0, walk), ase.cel(1, walk[:16])
    data = ase.document(walk.shape[1::-1], [ase.layer("a"), ase.layer("b"), *cels])
    flat, told = write(save(tmp_path / "a.ase", data), target := tmp_path / "b.ase")
    assert told == [] and flat[0].shape == walk.shape and names(target)[-2:] == ["a", "b"]
    assert_draws(target, flat)
    assert_round_trips_change_nothing(target)


def test_a_saved_selection_moves_with_the_canvas(tmp_path):
    psd = PSDImage.open(knight(tmp_path, ".psd"))
    low, selection = psd.low_level, np.arange(18 * 18).astype("u1").reshape(18, 18)
    planes = [*low.image_data.get_data(low.header), selection.tobytes()]
    low.header.channels = 5
    low.image_data.set_data(planes, low.header)
    with (source := tmp_path / "a.psd").open("wb") as file:
        low.write(file)
    write(source, target := tmp_path / "b.psd")
    low = PSDImage.open(target).low_level
    assert low.image_data.get_data(low.header)[4] == np.pad(selection, 3).tobytes()


def test_a_psb_becomes_a_psd_whose_guides_follow_the_art(tmp_path):
    psd = PSDImage.open(knight(tmp_path, ".psd"))
    low = psd.low_level
    for layer in psd:
        for channel, size in zip(layer._channels, layer.low_level.channel_sizes, strict=True):
            channel.set_data(channel.get_data(*size, 8), *size, 8, version=2)
    merged, low.header.version = low.image_data.get_data(low.header), 2
    low.image_data.set_data(merged, low.header)
    low.image_resources[1032] = ImageResource(key=1032, data=GridGuidesInfo(data=[(4 * 32, 1)]))
    flat, told = write(save(tmp_path / "a.psb", low.tobytes()), target := tmp_path / "b.psd")
    after = PSDImage.open(target)
    assert told == [] and after.version == 1
    assert after.image_resources.get_data(1032).data == [(7 * 32, 1)]
    assert_draws(target, flat)


def test_a_psd_whose_record_was_dropped_is_not_outlined_twice(tmp_path):
    write(knight(tmp_path, ".psd"), first := tmp_path / "first.psd")
    low = PSDImage.open(first).low_level
    del low.image_resources[1060]
    flat, told = write(save(first, low.tobytes()), second := tmp_path / "second.psd")
    assert told == ["new strokes replace the clean-up"] and names(second) == names(first)
    assert_draws(second, flat)
    assert distance(flat[0][3:-3, 3:-3], drawn(first)[0]).max() <= 3


def assert_round_trips_change_nothing(first):
    second, third = (first.with_stem(stem) for stem in ("second", "third"))
    style = read_sprite(first).layered.style
    assert not read_sprite(first).layered.clean_up
    assert write(first, second, style)[1] == write(second, third, style)[1] == []
    assert first.read_bytes() == second.read_bytes() == third.read_bytes()


@pytest.mark.corpus
@pytest.mark.parametrize("source", ASEPRITE_FILES, ids=short_name)
@pytest.mark.parametrize("style", [BLACK_AND_WHITE, styled(BORDER)], ids=["grey", "colour"])
def test_shared_aseprite_files(tmp_path, source, style):
    flat, _ = write(source, target := tmp_path / "out.aseprite", style)
    assert_draws(target, flat)
    assert_round_trips_change_nothing(target)


@pytest.mark.corpus
@pytest.mark.parametrize("source", PSD_FILES, ids=short_name)
def test_shared_photoshop_files(tmp_path, source):
    [flat], told = write(source, target := tmp_path / "out.psd")
    before, after = PSDImage.open(source), PSDImage.open(target)
    theirs = [each for each in after.descendants() if each.name[:7] not in ("Rimline", "Stroke ")]
    grown = (after.width - before.width) // 2
    assert told == []
    for old, new in zip(before.descendants(), theirs, strict=True):
        for name in "name", "kind", "visible", "opacity", "blend_mode", "clipping", "size":
            assert getattr(new, name) == getattr(old, name) or old.kind == "gradientfill"
        if old.has_pixels():
            assert new.offset == (old.left + grown, old.top + grown)
            assert np.array_equal(new.numpy("color"), old.numpy("color"))
        if old.has_vector_mask():
            ends = [np.multiply(each.vector_mask.bbox, each._psd.size * 2) for each in (old, new)]
            assert np.allclose(ends[0] + grown, ends[1], atol=0.01)
        if old.kind == "smartobject":
            assert np.allclose(
                np.add(old.smart_object.transform_box, grown), new.smart_object.transform_box
            )
    if after.channels == 2:  # Neither reader takes the white out of grey.
        merged = np.array(after.topil(apply_icc=False).convert("RGBA"))
        assert np.array_equal(merged[..., 3], flat[..., 3])
        assert not distance(merged, flat)[flat[..., 3] == 255].any()
    elif after.depth < 32 and sys.platform != "win32":  # Its `convert` is not ImageMagick.
        png = subprocess.check_output(["convert", f"{target}[0]", "-depth", "8", "PNG32:-"])
        assert distance(np.array(Image.open(BytesIO(png))), flat).max() <= 1
    assert_round_trips_change_nothing(target)
