"""Each feature through each interface, on a small input, a large one, and ten times that."""

from collections.abc import Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.features.growth import growth_rows
from tests.benchmarks.timing import Row
from tests.benchmarks.windowed import rows_in_window

TOPICS = ("presets", "images", "frames", "scenes")


def cases(topic, word=""):
    listed = import_module(f"{__name__}.{topic}").CASES
    return [case for case in listed if word.lower() in case.name.lower()]


def rows(topic, word="") -> Iterator[Row]:
    """The window comes last, and reads the inputs that were composed before it."""
    with TemporaryDirectory() as inputs:
        for case in cases(topic, word):
            yield from growth_rows(case, "Python", case.by_functions, Path(inputs))
            yield from growth_rows(case, "command line", case.by_command, Path(inputs))
        yield from rows_in_window(__name__, topic, word, inputs)


def window_rows(window, topic, word, inputs):
    from tests.benchmarks.features.mesh_tab import MeshUser
    from tests.benchmarks.features.sprite_tab import SpriteUser

    user = (MeshUser if topic == "scenes" else SpriteUser)(window)
    for case in cases(topic, word):
        yield from growth_rows(case, "window", partial(case.by_window, user), Path(inputs))
