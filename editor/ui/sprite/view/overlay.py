"""What other parts draw over the panes, and the clicks that they take."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from editor.sprite.model import Size


@dataclass(frozen=True)
class Shown:
    """The picture that an overlay lies on."""

    size: Size
    padding: int
    """What was added to each side of the frame, or of each cell; 0 for the original."""
    is_result: bool
    """Whether it has the result's layout."""
    zoom: float
    """Logical screen pixels to one of its pixels."""
    visible: QRectF
    """The part that is on screen, in its pixels."""


class Overlay:
    def paint(self, painter: QPainter, shown: Shown) -> None:
        """Draw in the picture's pixel coordinates; use cosmetic pens."""

    def click(self, x: int, y: int, shown: Shown) -> bool:
        """Take a click on the picture's pixel (x, y), and say whether it was used."""
        return False
