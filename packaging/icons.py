"""The app's icon in each platform's format, all drawn from the one SVG."""

from pathlib import Path

from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from editor.core.folders import resource

SVG = resource("app", "icon.svg")
SIZES = (16, 24, 32, 48, 64, 128, 256)


def draw(side: int) -> Image.Image:
    image = QImage(side, side, QImage.Format.Format_RGBA8888)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(SVG)).render(painter)
    return Image.frombytes("RGBA", (side, side), bytes(image.constBits()))


def write_ico(path: Path) -> Path:
    *smaller, largest = map(draw, SIZES)
    largest.save(path, sizes=[(side, side) for side in SIZES], append_images=smaller)
    return path


def write_icns(path: Path) -> Path:
    draw(1024).save(path, append_images=[draw(side) for side in (32, 64, 128, 256, 512)])
    return path
