import pytest

from editor.gl.context import offscreen


@pytest.fixture(scope="module")
def renderer():
    with offscreen() as made:
        yield made
