"""Our icons: SVG, so they are crisp at any scale, and read only when first painted."""

from functools import cache

from PySide6.QtGui import QIcon

from editor.core.folders import resource


@cache
def icon(name: str) -> QIcon:
    return QIcon(str(resource("icons", f"{name}.svg")))
