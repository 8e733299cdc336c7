from pathlib import Path

import numpy as np
import pytest

from editor import Stroke, Style, outline
from editor.core.errors import FileError, RimlineError
from editor.core.folders import resource
from editor.formats import presets
from editor.formats.palettes import read_palette
from editor.formats.presets import Preset, read_preset, write_preset
from editor.scene.style import MeshStyle
from tests.strokes.making import load, padded, random_style

FIXTURES = Path(__file__).parent / "fixtures"


def test_version_1_opens_whole():
    stroke = Stroke(
        method="smooth",
        width=2.5,
        color="#11223344",
        position="center",
        shape="diamond",
        softness=6,
        offset=(-1, 4),
        color_end="#ffd700",
        inherit=0.5,
        blend="multiply",
        visible=False,
    )
    style = Style(
        strokes=(stroke, Stroke(method="auto", width=1, color="#000000")),
        precision=0.25,
        canvas="wrap-x",
        padding=7,
        palette=("#000080", "#ff8800"),
        holes="fill",
    )
    mesh = MeshStyle(
        color="#102030",
        texture=str(FIXTURES / "maps" / "skin.png"),
        normal_map=str(FIXTURES / "maps" / "bumps.png"),
        flip_green=True,
        light_color="#ffeedd",
        light_yaw=10,
        light_pitch=-20,
        ambient="#111111",
        specular_color="#222222",
        shininess=0.5,
        rim_color="#ff0000",
        rim_intensity=3,
        rim_power=4,
        highlight="rim",
        outline_color="#0000ff",
        outline_width=5,
        xray=True,
        xray_color="#00ff00",
        color_space="linear",
    )
    assert read_preset(FIXTURES / "preset_version_1.toml") == Preset(style, mesh)


@pytest.mark.parametrize("seed", range(10))
def test_a_preset_survives_saving(seed, tmp_path):
    mesh = MeshStyle(texture=str(tmp_path / "a b" / "ü.png")) if seed % 2 else None
    preset = Preset(random_style(np.random.default_rng(seed)) if seed else Style(strokes=()), mesh)
    write_preset(tmp_path / "p.toml", preset)
    assert read_preset(tmp_path / "p.toml") == preset
    assert tmp_path.name not in (tmp_path / "p.toml").read_text(encoding="utf-8")


def test_as_an_ordinary_editor_saves_it(tmp_path):
    path = tmp_path / "p.toml"
    path.write_bytes(b'\xef\xbb\xbfversion = 1\r\n[[strokes]]\r\ncolor = "DarkRED"\r\n')
    assert read_preset(path).style == Style(strokes=(Stroke(color="#8b0000"),))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("version = 2", "version 2 is from a newer"),
        ("version = 'one'", "version: 'one'"),
        ("hole = 'fill'", "unknown key 'hole'; did you mean 'holes'"),
        ("[[strokes]]\n[[strokes]]\nwidth = 513", "stroke 2: width: 513 is not between 0 and 512"),
        ("[[strokes]]\nwidth = nan", "width: nan"),
        ("[[strokes]]\ncolor = 'blurple'", "color: 'blurple'"),
        ("[[strokes]]\noffset = [1]", "offset"),
        ("[[strokes]]\nholes = 'fill'", "stroke 1: unknown key 'holes'"),
        ("[strokes]\nwidth = 2", "double brackets"),
        ("strokes = [1]", "stroke 1: 1 is not a table"),
        ("[mesh]\nrim_power = 0", "mesh: rim_power"),
        ("precision = 0,5", "line 1"),
    ],
)
def test_a_bad_preset_names_the_file_and_the_cause(text, cause, tmp_path):
    path = tmp_path / "bad.toml"
    path.write_text(text)
    with pytest.raises(FileError, match=rf"bad\.toml: .*{cause}"):
        read_preset(path)


def test_the_library_saves_renames_and_deletes():
    preset = Preset(Style(holes="skip"))
    presets.save_preset("My Look", Preset())
    presets.save_preset("my-look", preset)
    presets.save_preset("other", Preset())
    assert [e.name for e in presets.list_presets() if not e.built_in] == ["My Look", "other"]
    with pytest.raises(RimlineError, match="already"):
        presets.rename_preset("My Look", "Other")
    presets.rename_preset("My Look", "Héros")
    assert read_preset(presets.find_preset("héros").path) == preset
    presets.delete_preset("Héros")
    with pytest.raises(RimlineError, match="no preset"):
        presets.find_preset("Héros")


@pytest.mark.parametrize("name", ["", "../up", "a/b", "a\\b", "con", ".hidden", "Sticker"])
def test_unfit_names_save_nothing(name, user_folder):
    with pytest.raises(RimlineError):
        presets.save_preset(name, Preset())
    assert not list(user_folder.rglob("*.toml"))


@pytest.mark.parametrize("entry", presets.list_presets()[:11], ids=lambda entry: entry.name)
def test_each_built_in_preset_paints(entry):
    art = load(resource("samples", "painted.png"))
    result = outline(art, read_preset(entry.path).style)
    assert (result != padded(art, result)).any(axis=-1).sum() > 500


@pytest.mark.parametrize(
    ("name", "data"),
    [
        (
            "p.GPL",
            "\ufeffGIMP Palette\r\nName: é\r\nColumns: 2\r\n#\r\n255   0 0\tRed\r\n 0 0 128\r\n",
        ),
        ("p.hex", "\ufeffFF0000\r\n\r\n#000080\r\nff0000"),
    ],
)
def test_palette_files(name, data, tmp_path):
    (tmp_path / name).write_bytes(data.encode())
    assert read_palette(tmp_path / name) == ("#ff0000", "#000080")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [("p.gpl", "GIMP Palette\n256 0 0", "line 2"), ("p.hex", "red", "line 1"), ("p.hex", "", "no")],
)
def test_bad_palette_files(name, text, cause, tmp_path):
    (tmp_path / name).write_text(text)
    with pytest.raises(FileError, match=cause):
        read_palette(tmp_path / name)
