from functools import partial

import pytest

from tests.ui.sprite.artist import Artist


@pytest.fixture
def artist(window, tmp_path, qtbot):
    return Artist(window, tmp_path, partial(qtbot.waitUntil, timeout=60_000))
