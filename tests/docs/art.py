"""The art in the manual's pictures: the two samples, things made of them, and plain shapes."""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from editor import Style, outline
from editor.cli.main import run_command
from editor.core.folders import resource
from tests.formats.images import aseprite_files as ase
from tests.gltf import Gltf


def owl():
    return Image.open(resource("samples", "painted.png")).convert("RGBA")


def wizard():
    return Image.open(resource("samples", "pixel.png")).convert("RGBA")


def tight_wizard():
    return wizard().crop(wizard().getbbox())


def large_wizard():
    return wizard().resize((160, 160), Image.Resampling.NEAREST)


def lost_wizard():
    """Off centre on a large canvas."""
    return wizard().crop((-16, -4, 36, 44))


def outlined_wizard():
    return Image.fromarray(outline(np.asarray(wizard()), Style()))


def wizards(spacing=0, margin=0):
    """A sheet whose cells leave no room."""
    one = tight_wizard()
    sheet = Image.new("RGBA", (2 * (one.width + margin) + spacing, one.height + 2 * margin))
    sheet.paste(one, (margin, margin))
    sheet.paste(one, (margin + one.width + spacing, margin))
    return sheet


def _hop():
    return [wizard().crop((0, -6 + height, 32, 34 + height)) for height in (0, 2, 5)]


def layered_wizard(folder):
    shadow = Image.new("RGBA", (32, 40))
    ImageDraw.Draw(shadow).ellipse((2, 33, 29, 39), "#283040")
    frames = [[ase.cel(0, np.asarray(shadow)), ase.cel(1, np.asarray(each))] for each in _hop()]
    tags = ase.tags(("idle", 0, 0, 0, 0), ("hop", 1, 2, 0, 0))
    frames[0][:0] = ase.layer("shadow"), ase.layer("body"), tags
    (folder / "wizard.aseprite").write_bytes(ase.document((32, 40), *frames))
    return folder / "wizard.aseprite"


def numbered_wizards(folder):
    (folder / "hop").mkdir()
    for number, frame in enumerate(_hop()):
        frame.save(folder / f"hop/hop_{number}.png")
    return folder / "hop"


def sliding_card(folder):
    file = Gltf()
    node = file.add("nodes", mesh=file.quad())
    file.animation("slide", [0.0, 1.0], {(node, "translation"): [[0.0, 0, 0], [4, 0, 0]]})
    file.save(folder / "card.glb")
    return folder / "card.glb"


def packed_wizards(folder):
    one = tight_wizard()
    page, lines = Image.new("RGBA", (6 * one.width, one.height)), ["page.png"]
    for index in range(6):
        page.paste(one, (index * one.width, 0))
        page.putpixel((index * one.width + one.width // 2, 3), (230 + index, 70, 70, 255))
        lines += f"wizard{index}", f"bounds: {index * one.width}, 0, {one.width}, {one.height}"
    page.save(folder / "page.png")
    (folder / "page.atlas").write_text("\n".join(lines))
    return folder / "page.atlas"


def _drawn(size, draw):
    image = Image.new("RGBA", (size * 4, size * 4))
    draw(ImageDraw.Draw(image), size * 4)
    return image.resize((size, size), Image.Resampling.LANCZOS)


def star(size=100):
    def draw(pen, side):
        turns = np.arange(10) * np.pi / 5
        radii = np.tile((0.48, 0.24), 5)
        points = side * (0.5 + radii * np.array([np.sin(turns), -np.cos(turns)]))
        pen.polygon(points.T.ravel().tolist(), "#ffc93c")

    return _drawn(size, draw)


def small_star():
    return star(24)


def ring():
    return _drawn(
        130, lambda pen, side: pen.ellipse((4, 4, side - 4, side - 4), None, "#ffc93c", 90)
    )


def shadowed_owl():
    """With a soft shadow painted in."""
    art = owl().crop((0, 0, 378, 380))
    shadow = Image.new("RGBA", art.size)
    ImageDraw.Draw(shadow).ellipse((50, 295, 330, 350), "#00000066")
    return Image.alpha_composite(shadow.filter(ImageFilter.GaussianBlur(5)), art)


def _on_paper(art):
    return Image.alpha_composite(Image.new("RGBA", art.size, "#f4f4f0"), art)


def paper_owl():
    return _on_paper(owl().crop((-20, -20, 398, 343)))


def paper_ring():
    return _on_paper(ring().crop((-15, -15, 145, 145)))


def smudged_ring():
    art = ring().crop((-15, -15, 175, 145))
    smudge = Image.new("RGBA", art.size)
    ImageDraw.Draw(smudge).ellipse((120, 50, 172, 110), "#00000020")
    return _on_paper(Image.alpha_composite(smudge, art))


def premultiplied_star():
    return Image.fromarray(np.asarray(small_star().convert("RGBa")))


def rendered(model, *flags):
    """A demo model, as `rimline render` draws it."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.png")
        arguments = ["render", str(resource("demo", f"{model}.glb")), "-o", str(path), *flags]
        if run_command(arguments):
            raise RuntimeError(f"rimline {' '.join(arguments)} failed")
        return Image.open(path).convert("RGBA")
