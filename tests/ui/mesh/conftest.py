import pytest

from tests.ui.conftest import TIMEOUT_MS


@pytest.fixture
def rest(qtbot, settle, mesh):
    """Waits until work and glides are over."""

    def rest():
        settle()
        qtbot.waitUntil(lambda: not mesh.viewport.steering.busy, timeout=TIMEOUT_MS)
        settle()

    return rest


@pytest.fixture
def mesh(window, settle):
    """The mesh tab's parts, showing the demo scene."""
    window.tabs.show_tab("mesh")
    settle()
    return window.tab("mesh").workspace
