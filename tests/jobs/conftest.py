import pytest


@pytest.fixture
def art(tmp_path):
    (tmp_path / "art").mkdir()
    return tmp_path / "art"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"
