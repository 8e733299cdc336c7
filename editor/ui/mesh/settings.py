"""The view's options, and keeping parameters from one run to the next."""

from typing import TypeVar

from editor.core.errors import ParameterError
from editor.core.kinds import Color, Flag
from editor.core.params import Params, param
from editor.ui.shell import theme
from editor.ui.shell.settings import Settings

P = TypeVar("P", bound=Params)


class ViewOptions(Params):
    """None of these reaches an export."""

    background: str = param(
        theme.CANVAS, Color(), "Background", "For the view only: exports are transparent."
    )
    anti_aliasing: bool = param(True, Flag(), "Anti-alias", "Smooths edges in the view.")
    keep_clear: bool = param(
        False,
        Flag(),
        "Keep clear",
        "Glides in by itself whenever another object hides the selected one.",
    )


def recall(settings: Settings, key: str, default: P) -> P:
    stored: dict[str, object] = settings.get(key, {})
    try:
        return default.updated(stored)
    except ParameterError:
        return default


def remember(settings: Settings, key: str, value: Params) -> None:
    settings.set(key, {name: getattr(value, name) for name in value.declared()})
