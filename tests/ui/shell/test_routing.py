import pytest

from editor.ui.shell.routing import route


@pytest.mark.parametrize(
    ("names", "tabs", "presets"),
    [
        ("a.PNG", {"sprite": "a.PNG"}, ""),
        pytest.param("x" * 300, {"sprite": "x" * 300}, "", id="overlong"),
        ("a.png a.png", {"sprite": "a.png"}, ""),
        ("atlas.json", {"sprite": "atlas.json"}, ""),
        ("a.png b.gif", {"batch": "a.png b.gif"}, ""),
        ("folder.obj", {"batch": "folder.obj"}, ""),
        ("job.TOML", {"batch": "job.TOML"}, ""),
        ("a.obj a.mtl b.GLTF b.bin", {"mesh": "a.obj b.GLTF"}, ""),
        ("a.glb a.png b.png", {"batch": "a.png b.png", "mesh": "a.glb"}, ""),
        ("glow.toml a.png", {"sprite": "a.png"}, "glow.toml"),
    ],
)
def test_each_path_goes_to_its_tab(tmp_path, names, tabs, presets):
    def paths(text):
        return [tmp_path / name for name in text.split()]

    (tmp_path / "folder.obj").mkdir()
    (tmp_path / "job.TOML").write_bytes(b'\xef\xbb\xbfinputs = ["art"]\r\noutput = "out"\r\n')
    (tmp_path / "glow.toml").write_text("version = 1")
    routes = route(paths(names))
    assert routes.tabs == {tab: paths(text) for tab, text in tabs.items()}
    assert list(routes.presets) == paths(presets)
