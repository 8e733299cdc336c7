import os
import subprocess
import sys

import numpy as np
import pytest

from tests.corpus import MODELS, SHARED
from tests.gltf import Gltf
from tests.ui.driving import drop
from tests.ui.mesh.looking import GOLD, count, on_screen, seen, write_quads


def names(mesh):
    return [each.name for each in mesh.document.objects]


def test_dropped_files_lie_side_by_side_and_a_bad_one_fails_alone(window, mesh, rest, tmp_path):
    (tmp_path / "broken.glb").write_bytes(b"glTF\x02")
    good = [write_quads(tmp_path / name) for name in ("a.glb", "b.gltf")]
    assert drop(window, [good[0], tmp_path / "broken.glb", good[1]])
    rest()
    assert names(mesh) == ["a", "b"]
    first, second = (on_screen(mesh, each.points())[:, 0] for each in mesh.document.scene.objects)
    assert 0 < first.min() < first.max() < second.min() < second.max() < mesh.viewport.width()
    assert "broken.glb" in mesh.banner.text
    assert not mesh.playback.isVisible()


def test_damaged_file_leaves_a_scene_showing(window, settle, tmp_path):
    (tmp_path / "broken.glb").write_bytes(b"nothing")
    window.open_paths([tmp_path / "broken.glb"])
    settle()
    mesh = window.tab("mesh").workspace
    assert names(mesh) == ["Cube", "Robot", "Sphere"]
    assert "broken.glb" in mesh.banner.text


def test_only_a_model_that_opened_is_listed_as_recent(window, rest, tmp_path):
    good, broken = write_quads(tmp_path / "good.glb"), tmp_path / "broken.glb"
    broken.write_bytes(b"nothing")
    for path in (good, broken):
        window.open_paths([path])
        rest()
    assert window.hub.settings.get("recent", []) == [str(good)]


@pytest.mark.parametrize(
    ("scale", "averted"),
    [([1, 1, 1], False), ([-1, 1, 1], False), ([-1, -1, -1], True), ([-1, 1, -1], True)],
)
def test_one_sided_model_opens_on_the_side_that_shows(window, mesh, rest, tmp_path, scale, averted):
    gltf = Gltf()
    quad = gltf.quad(material=gltf.add("materials"))
    gltf.add("scenes", nodes=[gltf.add("nodes", mesh=quad, scale=scale)])
    window.open_paths([gltf.save(tmp_path / "quad.gltf")])
    rest()
    assert count(seen(mesh), GOLD) > 1000
    assert ("one-sided" in mesh.banner.text) == averted


@pytest.mark.parametrize("size", [1e-4, 1e5])
def test_model_is_framed_whatever_its_units_and_a_missing_texture_is_named(
    window, mesh, rest, tmp_path, size
):
    gltf = Gltf()
    texture = {"index": gltf.add("textures", source=gltf.add("images", uri="lost.png"))}
    material = gltf.add("materials", pbrMetallicRoughness={"baseColorTexture": texture})
    node = gltf.add("nodes", mesh=gltf.quad(material=material), scale=[size] * 3)
    gltf.add("scenes", nodes=[node])
    window.open_paths([gltf.save(tmp_path / "quad.gltf")])
    rest()
    assert "lost.png" in mesh.banner.text
    pixels = seen(mesh)
    assert 0.3 < np.mean((pixels != pixels[0, 0]).any(axis=-1)) < 0.8
    assert count(pixels, GOLD) > 1000


_WITHOUT_OPENGL = """
import sys
from pathlib import Path
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QLabel
from editor.ui.shell.application import Application

app = Application()
window = app.window
window.start([Path(sys.argv[1])])
window.show()
print([each.text() for each in window.tab("mesh").findChildren(QLabel) if each.isVisible()])
print("widgets:", len(window.findChildren(QOpenGLWidget)))
window.tabs.show_tab("sprite")
window.sprite_tab.painted.connect(lambda: (print("painted"), app.quit()))
app.exec()
window.shut_down()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="OpenGL is withheld in ways that are Linux's")
@pytest.mark.parametrize(
    "setting",
    [{"QT_XCB_GL_INTEGRATION": "none"}, {"MESA_GL_VERSION_OVERRIDE": "2.1"}],
    ids=["none", "old"],
)
def test_without_opengl_the_tab_says_so_and_sprites_work(tmp_path, setting):
    command = [sys.executable, "-c", _WITHOUT_OPENGL, write_quads(tmp_path / "quad.glb")]
    environment = os.environ | {"LIBGL_ALWAYS_SOFTWARE": "1"} | setting
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert "needs OpenGL 3.3" in result.stdout
    assert "widgets: 0\npainted" in result.stdout
    assert "Traceback" not in result.stderr


@pytest.mark.corpus
def test_props_keep_their_size_and_a_rescaled_file_is_named(window, mesh, rest):
    mug, cube = SHARED / "projects/props/mug_full.gltf", MODELS / "20mm-xyz-cube.stl"
    window.open_paths([MODELS / "Knight.glb", mug, cube])
    rest()
    assert [each.scale for each in mesh.document.objects] == pytest.approx([1, 1, 0.1345], abs=1e-3)
    assert mesh.banner.text == (
        "20mm-xyz-cube.stl has no units, and is shown at 0.134× its size to match the others"
    )


def test_a_small_prop_with_units_is_not_enlarged(window, mesh, rest, tmp_path):
    for name, scale in ("man.glb", 1), ("mug.glb", 0.05):
        file = Gltf()
        file.add("nodes", mesh=file.quad(), scale=[scale] * 3)
        file.save(tmp_path / name)
    window.open_paths([tmp_path / "man.glb", tmp_path / "mug.glb"])
    rest()
    assert [each.scale for each in mesh.document.objects] == [1, 1]
    assert "has no units" not in mesh.banner.text
