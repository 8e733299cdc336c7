"""Material values, spelled for a Unity shader."""

from collections.abc import Mapping, Sequence

from PySide6.QtWidgets import QApplication

from editor.core.color import to_rgba
from editor.ui.shell.hub import Hub


def unity_color(color: str) -> tuple[float, ...]:
    return tuple(channel / 255 for channel in to_rgba(color))


def copy_unity_values(hub: Hub, values: Mapping[str, float | Sequence[float]]) -> None:
    """Put a line such as `_Color = (1, 0.5, 0, 1)` on the clipboard for each value."""
    lines = [f"{name} = {_spelled(value)}" for name, value in values.items()]
    QApplication.clipboard().setText("\n".join(lines))
    hub.say(f"Copied {', '.join(values)}")


def _spelled(value: float | Sequence[float]) -> str:
    if isinstance(value, Sequence):
        return f"({', '.join(map(_spelled, value))})"
    return f"{round(value, 4):g}"
