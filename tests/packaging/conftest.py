import os
import shlex
import subprocess
import sys

import pytest

from tests.packaging import installing
from tests.packaging.program import Program

COMMAND = os.environ.get("RIMLINE_COMMAND")


@pytest.fixture(scope="package")
def repository(tmp_path_factory):
    if not installing.UV:
        pytest.skip("uv is not installed")
    return installing.repository(tmp_path_factory.mktemp("repository"))


@pytest.fixture(scope="package")
def wheel(repository, tmp_path_factory):
    return installing.wheel(repository, tmp_path_factory.mktemp("wheel"))


@pytest.fixture(scope="package", params=["package"] if COMMAND else ["wheel", "git"])
def commands(request, tmp_path_factory):
    """What starts the command line, and what starts the window."""
    if COMMAND:
        return shlex.split(COMMAND), shlex.split(os.environ.get("RIMLINE_WINDOW", COMMAND))
    if request.param == "wheel":
        requirement = request.getfixturevalue("wheel")
    else:
        requirement = f"git+{request.getfixturevalue('repository').as_uri()}"
    command = [installing.install(requirement, tmp_path_factory.mktemp("environment"))]
    return command, command


@pytest.fixture(scope="package")
def display():
    """On Linux, an X display of our own with a window manager. Elsewhere the real screen serves."""
    if sys.platform != "linux":
        yield None
        return
    from pyvirtualdisplay import Display

    with Display(size=(1600, 900), color_depth=24, manage_global_env=False) as screen:
        command = ["openbox", "--startup", "echo ready"]
        with subprocess.Popen(command, env=screen.env(), stdout=subprocess.PIPE) as manager:
            # A window that opens while the manager starts may never be shown.
            assert b"ready\n" in manager.stdout
            yield screen.new_display_var
            manager.terminate()


@pytest.fixture
def rimline(commands, display, tmp_path):
    return Program(*commands, tmp_path, display)
