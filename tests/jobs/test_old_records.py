"""Never edit the fixtures: each release must know the outputs of the earlier ones as its own."""

import shutil
from pathlib import Path

from PIL import Image

from editor.cli.main import run_command

FIXTURES = Path(__file__).parent / "fixtures"


def test_an_output_recorded_in_version_1_is_replaced_unasked(tmp_path):
    folder = shutil.copytree(
        FIXTURES / "version_1", tmp_path / "copy", copy_function=shutil.copyfile
    )
    assert run_command(["export", str(folder / "art"), "-o", str(folder / "out"), "--width=3"]) == 0
    with Image.open(folder / "out" / "dot.png") as image:
        assert image.size == (8, 8)
