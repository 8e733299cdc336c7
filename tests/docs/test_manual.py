"""The manual keeps up with the product."""

import re
import shlex
from pathlib import Path

import pytest

from editor.cli import COMMANDS
from editor.cli.main import command_parser
from editor.scene.options import BakeOptions
from editor.scene.style import MeshStyle
from editor.sprite.options import SpriteOptions
from editor.strokes.style import Stroke, Style
from tests.docs.fields import FIGURES

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def text_of(page):
    return page.read_text(encoding="utf-8")


def prose(page):
    return re.sub(r"^```.*?^```", "", text_of(page), flags=re.M | re.S)


def links(page):
    """The file and heading of each link or picture that stays in the project."""
    for target in re.findall(r"\]\(([^)\s]+)\)", prose(page)):
        if "://" not in target:
            path, _, heading = target.partition("#")
            yield (page.parent / path).resolve() if path else page, heading


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))


def help_of(command, capsys):
    with pytest.raises(SystemExit):
        command_parser(command).parse_args([*filter(None, [command]), "--help"])
    return capsys.readouterr().out


def examples_in(text):
    lines = re.findall(
        r"^ *(?:uv run )?rimline ((?:export|render) .*)", text.replace("\\\n", ""), re.M
    )
    return [shlex.split(line, comments=True) for line in lines if "[options]" not in line]


def test_the_reference_has_a_row_for_every_field_and_flag_and_for_no_other(capsys):
    first_cells = re.findall(r"^\| (.*?) \|", prose(ROOT / "docs" / "reference.md"), flags=re.M)
    offered = {
        each.flag
        for params in (Stroke, Style, SpriteOptions, BakeOptions, MeshStyle)
        for each in params.declared().values()
    }
    for command in ("", *COMMANDS):
        offered |= flags_in(help_of(command, capsys))
    assert flags_in(" ".join(first_cells)) == {f for f in offered if not f.startswith("--no-")}


@each_page
def test_links_and_pictures_resolve(page):
    broken = [
        f"{path.name}#{heading}"
        for path, heading in links(page)
        if not path.exists() or (heading and heading not in anchors(path))
    ]
    assert not broken


def test_the_readme_leads_to_every_page_and_every_picture_is_shown():
    assert set(PAGES[1:]) <= {path for path, _ in links(PAGES[0])}
    pictures = {path for path in (ROOT / "docs" / "images").rglob("*") if path.is_file()}
    assert pictures <= {path for page in PAGES for path, _ in links(page)}


def test_every_field_has_a_picture():
    assert {*SpriteOptions.declared(), *BakeOptions.declared()} <= FIGURES.keys()
    assert {*Stroke.declared(), *Style.declared(), *MeshStyle.declared()} <= FIGURES.keys()
    assert {path.stem for path in (ROOT / "docs/images/fields").iterdir()} == FIGURES.keys()


@pytest.mark.parametrize("name", ["width", "holes", "key_points", "cells"])
def test_a_picture_shows_a_change(name):
    images = [image.tobytes() for _, image in FIGURES[name].panels(name)]
    assert len(set(images)) == len(images) > 1


def test_the_examples_use_real_flags():
    examples = [example for page in PAGES for example in examples_in(text_of(page))]
    assert examples
    for example in examples:
        command_parser(example[0]).parse_args(example)


@pytest.mark.parametrize("command", ["", "export", "render"])
def test_help_starts_with_examples(command, capsys):
    opening = help_of(command, capsys).partition("usage:")[0]
    assert examples_in(opening)
    for example in examples_in(opening):
        command_parser(example[0]).parse_args(example)
