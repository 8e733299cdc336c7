import shutil
import tomllib
from dataclasses import replace

import pytest

from editor.core.errors import FileError
from editor.formats.job import Job, Variant, is_job, read_job, write_job
from editor.formats.presets import Preset, save_preset, write_preset
from editor.sprite.options import SpriteOptions
from editor.strokes.style import Stroke, Style

GLOW = Style(strokes=(Stroke(width=2, color="gold", softness=4), Stroke()), holes="fill")

VERSION_1 = """\
version = 1
inputs = ["art", "extra/héro.png"]
exclude = ["art/old.png"]
output = "build/outlined"
name = "{preset}/{name}"
format = "webp"

[options]
key = "auto"

[[presets]]
name = "hover"
holes = "fill"

[[presets.strokes]]
width = 2
color = "gold"
softness = 4

[[presets.strokes]]

[[presets]]
name = "plain"

[files."art/ghost.png"]
precision = 0.2
key = "none"
grid = [16, 24]
layers = ["Body, front"]
"""


def full_job(folder):
    own = {"precision": 0.2, "key": None, "grid": (16, 24), "layers": ("Body, front",)}
    return Job(
        inputs=(folder / "art", folder / "extra/héro.png"),
        exclude=(folder / "art/old.png",),
        output=folder / "build/outlined",
        name="{preset}/{name}",
        format="webp",
        options=SpriteOptions(key="auto"),
        variants=(Variant("hover", GLOW), Variant("plain", Style())),
        files={folder / "art/ghost.png": own},
    )


def read(folder, text):
    (folder / "job.toml").write_bytes(text.encode())
    return read_job(folder / "job.toml")


@pytest.mark.parametrize(
    "text",
    [
        VERSION_1,
        "\ufeff" + VERSION_1.replace("\n", "\r\n"),
        VERSION_1.replace("art/", "art\\\\").replace('"webp"', '".WebP"'),
    ],
    ids=["clean", "notepad", "backslashes"],
)
def test_version_1_is_read(tmp_path, text):
    assert read(tmp_path, text) == full_job(tmp_path)


def test_a_saved_job_is_relative_and_moves_with_its_project(tmp_path):
    write_job(tmp_path / "one/jobs/job.toml", full_job(tmp_path / "one"))
    table = tomllib.loads((tmp_path / "one/jobs/job.toml").read_text("utf-8"))
    assert (table["version"], table["inputs"][0]) == (1, "../art")
    shutil.move(tmp_path / "one", tmp_path / "two")
    assert read_job(tmp_path / "two/jobs/job.toml") == full_job(tmp_path / "two")


def test_a_style_without_strokes_stays_so(tmp_path):
    job = replace(full_job(tmp_path), variants=(Variant("bare", Style(strokes=())),))
    write_job(tmp_path / "job.toml", job)
    assert read_job(tmp_path / "job.toml") == job


def test_presets_can_be_named_or_be_files_beside_the_job(tmp_path):
    save_preset("mine", Preset(GLOW, None))
    write_preset(tmp_path / "styles/hover.toml", Preset(Style(holes="skip"), None))
    job = read(tmp_path, 'inputs = ["a"]\noutput = "b"\npresets = ["mine", "styles/hover.toml"]')
    assert job.variants == (Variant("mine", GLOW), Variant("hover", Style(holes="skip")))
    assert is_job(tmp_path / "job.toml")
    assert not is_job(tmp_path / "styles/hover.toml")


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("version = 1", "version = 2", "version 2"),
        ("version = 1", 'version = "one"', "version"),
        ("exclude =", "exlcude =", "exlcude"),
        ("inputs =", "# inputs =", "inputs"),
        ('["art", "extra/héro.png"]', "7", "inputs"),
        ('"build/outlined"', "3", "3"),
        ('"webp"', '"jpg"', "jpg"),
        ("width = 2", "width = -2", "width"),
        ("precision = 0.2", "precision = 2", "ghost.png.*precision"),
        ("grid =", "gird =", "gird"),
        ("[options]", "[options", "TOML"),
    ],
)
def test_a_mistake_is_named(tmp_path, old, new, named):
    with pytest.raises(FileError, match=f"job.toml: .*{named}"):
        read(tmp_path, VERSION_1.replace(old, new))
