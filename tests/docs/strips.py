"""Lays results side by side, each over its caption."""

import io
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

IMAGES = Path(__file__).resolve().parents[2] / "docs" / "images"
BACKGROUND, CANVAS = "#566075", "#727d94"
CAPTION = 30


def zoomed(pixels, zoom):
    """Enlarged as hard squares, or reduced smoothly."""
    image = Image.fromarray(np.asarray(pixels))
    size = round(image.width * zoom), round(image.height * zoom)
    return image.resize(size, Image.Resampling.NEAREST if zoom >= 1 else Image.Resampling.LANCZOS)


def on_canvas(image):
    """Shows where the image ends."""
    return Image.alpha_composite(Image.new("RGBA", image.size, CANVAS), image)


def side_by_side(images, gap=8):
    row = Image.new("RGBA", (sum(i.width + gap for i in images), max(i.height for i in images)))
    for index, image in enumerate(images):
        row.paste(image, (sum(each.width + gap for each in images[:index]), 0))
    return row


def strip(panels, columns=None):
    """`panels` are pairs of a caption and an image."""
    columns = columns or len(panels)
    font = ImageFont.load_default(15)
    width = 20 + int(max(max(image.width, font.getlength(text)) for text, image in panels))
    height = 12 + max(image.height for _, image in panels)
    rows = -(-len(panels) // columns)
    sheet = Image.new("RGBA", (columns * width, rows * (height + CAPTION)), BACKGROUND)
    for index, (caption, image) in enumerate(panels):
        row, column = divmod(index, columns)
        x, top = column * width + width // 2, row * (height + CAPTION)
        sheet.alpha_composite(image, (x - image.width // 2, top + (height - image.height) // 2 + 3))
        ImageDraw.Draw(sheet).text(
            (x, top + height + CAPTION // 2 - 2), caption, "white", font, "mm"
        )
    return sheet


def save(image, name):
    """As the smaller of a lossless and a fine lossy WebP."""
    files = io.BytesIO(), io.BytesIO()
    image.convert("RGB").save(files[0], "webp", lossless=True)
    image.convert("RGB").save(files[1], "webp", quality=92)
    path = IMAGES / f"{name}.webp"
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(min((file.getvalue() for file in files), key=len))
