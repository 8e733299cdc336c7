import pickle

import pytest

from editor import Stroke, Style
from editor.core.color import to_rgba
from editor.core.errors import FileError, ParameterError, RimlineError, blaming
from editor.core.limits import check_size
from editor.scene.style import MeshStyle


@pytest.mark.parametrize(
    ("text", "rgba"),
    [
        ("RebeccaPurple", (102, 51, 153, 255)),
        ("#F80", (255, 136, 0, 255)),
        ("#f808", (255, 136, 0, 136)),
        (" #01020304 ", (1, 2, 3, 4)),
        ("transparent", (0, 0, 0, 0)),
    ],
)
def test_colours_are_spelled_as_in_css(text, rgba):
    assert to_rgba(text) == rgba


@pytest.mark.parametrize("declaring", [Stroke, Style, MeshStyle])
def test_defaults_are_in_range_and_canonical(declaring):
    for declared in declaring.declared().values():
        assert declared.parse(declared.default) == declared.default


def test_flags_and_python_values_mean_the_same():
    typed = {"width": "2.0", "offset": "-1, 2", "visible": "False", "color_end": "none"}
    assert Stroke().updated(typed) == Stroke(width=2, offset=(-1, 2), visible=False)


@pytest.mark.parametrize(
    "fields", [{"width": -1}, {"width": True}, {"color": "#12"}, {"offset": (0.5, 0)}]
)
def test_a_bad_value_names_its_field(fields):
    with pytest.raises(ParameterError, match=f"^{next(iter(fields))}: "):
        Stroke(**fields)


@pytest.mark.parametrize("size", [(16_385, 1), (16_384, 16_384, 2)])
def test_an_error_names_its_file_in_any_process(size, tmp_path):
    with pytest.raises(FileError) as caught, blaming(tmp_path):
        check_size(*size)
    copy = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(copy, RimlineError)
    assert str(copy).startswith(f"{tmp_path}: ")
    assert "over the limit" in str(copy)
