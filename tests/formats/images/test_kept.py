"""What a file holds beside its pixels comes out again, or the user is told that it did not."""

import json
import struct

import numpy as np
import png
import pytest
from PIL import Image, PngImagePlugin
from PIL.ExifTags import Base as Tag

from editor.formats.images.reading import decode_sprite
from editor.formats.sprites import decode_image
from tests.formats.images import made
from tests.formats.images.made import BLUE, RED
from tests.formats.images.oracles import png_chunks
from tests.formats.images.test_png import SRGB

XMP = '<x:xmpmeta xmlns:x="adobe:ns:meta/"><r tiff:Orientation="1">Ōkami</r></x:xmpmeta>'
TEXT = {
    "Author": "Zoë 林",
    "Copyright": "© Studio",
    "Comment": "two\nlines",
    "XML:com.adobe.xmp": XMP,
}
DOT = np.pad(made.filled(RED, 2, 2), ((3, 3), (3, 3), (0, 0)))


def png_with(*chunks):
    return made.png_file(made.png_header(8, 8), *chunks, (b"IDAT", made.png_stream(DOT)))


def credited(text=TEXT):
    info = PngImagePlugin.PngInfo()
    for keyword, value in text.items():
        (info.add_text if keyword == "Copyright" else info.add_itxt)(keyword, value, zip=True)
    return made.by_pillow(DOT, "PNG", pnginfo=info)


def test_png_text_is_kept(export):
    text = TEXT | {"Recipe": "é" * 3000}
    assert Image.open(export("a.png", credited(text))[0]["png"]).text == text


@pytest.mark.parametrize(
    ("format", "lost"),
    [
        *((format, {"Comment"}) for format in ("webp", "tiff", "avif")),
        ("gif", {"Author", "Copyright"}),
        ("tga", {"Copyright", "XML:com.adobe.xmp"}),
        ("qoi", set(TEXT)),
    ],
)
def test_text_is_kept_or_named_in_every_format(export, format, lost):
    files, said = export("a.png", credited(), "--format", format)
    kept = {keyword: value for keyword, value in TEXT.items() if keyword not in lost}
    assert dict(decode_sprite(files[format].read_bytes()).traits.text) == kept
    assert all(keyword.replace("XML:com.adobe.xmp", "XMP") in said for keyword in lost)
    theirs = Image.open(files[format])
    if lost == {"Comment"}:
        assert theirs.getexif()[Tag.Artist].encode("latin-1").decode() == TEXT["Author"]
        assert theirs.info["xmp"].decode() == XMP
    elif format == "gif":
        assert theirs.info["comment"].decode() == TEXT["Comment"]


def test_a_photos_credit_is_kept_and_its_location_is_not(export):
    exif = Image.Exif()
    exif.update({Tag.Artist: "Ada", Tag.Make: "Maker", Tag.GPSInfo: {1: "N"}})
    files, said = export("a.jpg", made.by_pillow(DOT[..., :3], "JPEG", exif=exif))
    assert Image.open(files["png"]).text == {"Author": "Ada"}
    assert not Image.open(files["png"]).getexif()
    assert "location" in said


def test_a_photos_xmp_dates_and_thumbnail_are_named(export):
    main = struct.pack("<HHHIII", 1, Tag.ExifOffset, 4, 1, 26, 44)
    taken = struct.pack("<HHHI4sI", 1, Tag.DateTimeOriginal, 2, 4, b"now", 0)
    thumbnail = struct.pack("<HHHIII", 1, Tag.JpegIFOffset, 4, 1, 0, 0)
    exif = b"Exif\0\0II*\0\x08\0\0\0" + main + taken + thumbnail
    files, said = export("a.jpg", made.by_pillow(DOT[..., :3], "JPEG", exif=exif, xmp=XMP.encode()))
    assert not Image.open(files["png"]).text
    assert "left out: the XMP, the dates, the thumbnail" in said


def test_a_tiffs_thumbnail_is_named(export):
    small = Image.new("RGBA", (2, 2))
    small.encoderinfo = {"tiffinfo": {Tag.NewSubfileType: 1}}
    files, said = export("a.tif", made.by_pillow(DOT, "TIFF", save_all=True, append_images=[small]))
    assert Image.open(files["tif"]).n_frames == 1
    assert "thumbnails" in said


@pytest.mark.parametrize("format", ["aseprite", "psd"])
def test_a_new_layered_file_names_the_text_that_it_lacks(export, format):
    assert "'Author'" in export("a.png", credited(), "--format", format)[1]


def test_a_photoshop_files_xmp_is_named_unless_its_layers_are_kept(export):
    data = export("a.png", png_with(), "--format", "psd")[0]["psd"].read_bytes()
    assert "the XMP" not in export("ours.psd", data)[1]
    data = data.replace(b"<?xpacket end", b"<?Xpacket end")  # As if another program wrote it.
    assert "the XMP" in export("b.psd", data)[1]
    assert "the XMP" not in export("c.psd", data, "--format", "psd")[1]


WIDE_PIXELS = b"pHYs", struct.pack(">IIB", 1, 2, 0)


@pytest.mark.parametrize(
    ("format", "is_stored"),
    [
        ("gif", lambda data: data[12] == 2 * 64 - 15),
        ("tga", lambda data: data[-26 - 495 :][474:478] == struct.pack("<HH", 2, 1)),
        ("aseprite", lambda data: data[34:36] == bytes([2, 1])),
        ("psd", lambda data: b"8BIM\4\x28\0\0" + struct.pack(">IId", 12, 2, 2) in data),
    ],
)
def test_wide_pixels_go_there_and_back(export, format, is_stored):
    data = export("a.png", png_with(WIDE_PIXELS), "--format", format)[0][format].read_bytes()
    assert is_stored(data)
    back = export(f"b.{format}", data, "--format", "png")[0]["png"]
    assert Image.open(back).info["aspect"] == (1, 2)


def test_wide_pixels_are_read_from_jpeg_and_tiff_and_named_where_they_are_lost(export):
    jpeg = bytearray(made.by_pillow(DOT[..., :3], "JPEG"))
    jpeg[13:18] = struct.pack(">BHH", 0, 1, 2)
    tiff = made.by_pillow(DOT, "TIFF", resolution_unit=1, x_resolution=1, y_resolution=2)
    for name, data in ("a.jpg", bytes(jpeg)), ("b.tif", tiff):
        assert Image.open(export(name, data, "--format", "png")[0]["png"]).info["aspect"] == (1, 2)
    assert "aspect ratio" in export("c.png", png_with(WIDE_PIXELS), "--format", "webp")[1]


def test_xmp_does_not_turn_the_art_a_second_time(export):
    exif = Image.Exif()
    exif[Tag.Orientation] = 6
    data = made.by_pillow(DOT, "WEBP", exif=exif, xmp=XMP.replace('"1"', '"6"').encode())
    assert Image.open(export("a.webp", data)[0]["webp"]).info["xmp"].decode() == XMP


def test_doom_offsets_follow_the_art(export):
    data = png_with((b"grAb", struct.pack(">ii", 4, -8)))
    chunks = png_chunks(export("a.png", data)[0]["png"].read_bytes())
    assert struct.unpack(">ii", chunks[b"grAb"]) == (5, -7)
    assert "offsets" in export("a.png", data, "--format", "tga")[1]


def test_other_png_chunks_are_copied_where_that_is_safe(export):
    kept = {b"bKGD": struct.pack(">3H", 1, 2, 250), b"gaMe": b"level 3", b"cLLI": bytes(range(8))}
    data = png_with(*kept.items(), (b"mkBF", b"layers"), (b"oFFs", struct.pack(">iiB", 3, 4, 0)))
    files, said = export("a.png", data)
    chunks = png_chunks(files["png"].read_bytes())
    assert chunks.keys() - {b"IHDR", b"IDAT", b"IEND"} == kept.keys()
    assert kept.items() <= chunks.items()
    assert "mkBF" in said and "oFFs" in said


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"greyscale": True, "bitdepth": 2, "background": 1}, (85, 85, 85)),
        ({"greyscale": True, "bitdepth": 16, "background": 300}, (300, 300, 300)),
    ],
)
def test_a_background_keeps_its_colour_in_another_kind_of_png(export, options, expected):
    files, _ = export("a.png", made.by_pypng(np.ones((2, 2), int), **options))
    assert png.Reader(bytes=files["png"].read_bytes()).read()[3]["background"] == expected


def linear_grey_profile():
    tags = {b"wtpt": b"XYZ " + bytes(4) + SRGB[68:80], b"kTRC": b"curv" + bytes(8)}
    body = struct.pack(">I4sII4sII", 2, b"wtpt", 156, 20, b"kTRC", 176, 12) + b"".join(
        tags.values()
    )
    return struct.pack(">I", 128 + len(body)) + SRGB[4:16] + b"GRAY" + SRGB[20:128] + body


@pytest.mark.parametrize("format", ["png", "tiff", "jpeg"])
def test_a_grey_profile_is_converted(export, format):
    data = made.by_pillow(Image.new("L", (8, 8), 64), format, icc_profile=linear_grey_profile())
    result = Image.open(export(f"a.{format}", data, "--format", "png")[0]["png"])
    assert result.getpixel((4, 4)) == (137, 137, 137, 255)
    assert "icc_profile" not in result.info


def test_a_grey_profile_does_not_band_deep_art():
    greys = np.arange(0, 65536, 16, np.uint16)
    data = made.by_pillow(greys[None], "PNG", icc_profile=linear_grey_profile())
    found = decode_sprite(data).frames[0].deep.view(">u2")[0, :, 0]
    linear = greys / 65535
    expected = np.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)
    assert abs(found - expected * 65535).max() < 257 / 8


def test_a_bmps_profile_is_kept():
    masks = [0] * 4 + [int.from_bytes(b"MBED")] + [0] * 13 + [124 + 4, len(SRGB)]
    data = made.bmp_file(b"\1\2\3\4" + SRGB, 1, 1, 32, 0, masks, 124)
    assert decode_sprite(data).traits.icc_profile == SRGB


def gif(delay):
    first, *rest = (Image.fromarray(np.roll(DOT, by, 0)) for by in range(3))
    return made.by_pillow(first, "GIF", save_all=True, append_images=rest, duration=delay)


def durations(export, name, data):
    files, _ = export(name, data, "--format", "json")
    frames = json.loads(files["json"].read_text())["frames"]
    return [each["duration"] for each in (frames.values() if isinstance(frames, dict) else frames)]


def test_a_gif_without_its_trailer_is_read(export):
    assert durations(export, "a.gif", gif(50)[:-1]) == [50] * 3


@pytest.mark.parametrize(("delay", "shown"), [(0, 100), (10, 100), (20, 20)])
def test_a_gif_without_a_delay_plays_as_in_a_browser(export, delay, shown):
    assert durations(export, "a.gif", gif(delay)) == [shown] * 3


@pytest.mark.parametrize("format", ["png", "webp"])
def test_other_animations_without_a_delay_do_too(export, format):
    rest = [Image.fromarray(made.filled(BLUE, 8, 8))]
    data = made.by_pillow(DOT, format, save_all=True, append_images=rest, duration=0)
    assert durations(export, f"a.{format}", data) == [100] * 2


@pytest.mark.parametrize("format", ["png", "tga", "gif", "json"])
def test_a_result_that_could_not_be_opened_again_is_refused(export, format):
    data = made.by_pillow(made.filled(RED, 16_384, 8), "PNG")
    files, said = export("a.png", data, "--format", format, "--grid", "none", status=1)
    assert not files
    assert "16386×10" in said and "16,384" in said


@pytest.mark.parametrize("format", ["tga", "gif"])
def test_a_sheet_that_outgrows_a_formats_header_is_refused(export, format):
    data = made.by_pillow(made.filled(RED, 16_384, 1), "PNG")
    _, said = export("a.png", data, "--format", format, "--grid", "1x1", "--width", "2", status=1)
    assert "81920×5" in said and "16,384" in said


def test_avif_keeps_alpha_and_says_how_near_its_colours_are(export):
    pixels = made.noise(31, 17)
    data = made.by_pillow(pixels, "PNG", icc_profile=SRGB)
    exact = decode_image(export("a.png", data)[0]["png"].read_bytes())
    files, said = export("a.png", data, "--format", "avif")
    error = abs(np.array(Image.open(files["avif"]), int) - exact).max(axis=(0, 1))
    assert error[3] == 0 and error.max() <= 2
    assert "2 of 255" in said
    assert Image.open(files["avif"]).info["icc_profile"] == SRGB
    assert export("b.avif", files["avif"].read_bytes())[0].keys() == {"avif"}


@pytest.mark.parametrize("plays", [0, 1, 3])
def test_animated_avif_keeps_repeats_durations_and_plays(plays):
    sprite = made.sprite_of(DOT, DOT, made.noise(8, 8), durations=[20, 35, 400], plays=plays)
    again = decode_sprite(made.only_file(sprite, "avif"))
    assert ([frame.duration for frame in again.frames], again.plays) == ([20, 35, 400], plays)
    assert np.array_equal(again.frames[2].pixels[..., 3], made.noise(8, 8)[..., 3])


def test_a_wide_colour_space_passes_through_avif(export):
    display_p3 = bytes([12, 13, 0, 1])
    files, _ = export("a.png", png_with((b"cICP", display_p3)), "--format", "avif")
    files, _ = export("b.avif", files["avif"].read_bytes(), "--format", "png")
    assert png_chunks(files["png"].read_bytes())[b"cICP"] == display_p3


@pytest.mark.parametrize("kind", [np.uint8, np.uint16])
def test_a_turned_tiff_is_turned_once(export, kind):
    tags = {Tag.Orientation: 6, Tag.XMLPacket: XMP.replace('"1"', '"6"').encode()}
    data = made.by_pillow(np.ones((2, 5), kind), "TIFF", tiffinfo=tags)
    result = Image.open(export("a.tiff", data, "--canvas", "keep")[0]["tiff"])
    assert np.array(result).shape[:2] == (5, 2)
    assert "Ōkami" in result.info["xmp"].decode()
