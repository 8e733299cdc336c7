"""Parameters that survive a restart."""

from typing import TypeVar

from editor.core.errors import ParameterError
from editor.core.params import Params
from editor.ui.shell.settings import Settings

P = TypeVar("P", bound=Params)


def recall(settings: Settings, key: str, default: P) -> P:
    stored: dict[str, object] = settings.get(key, {})
    try:
        return default.updated(stored)
    except ParameterError:
        return default


def remember(settings: Settings, key: str, value: Params) -> None:
    settings.set(key, {name: getattr(value, name) for name in value.declared()})
