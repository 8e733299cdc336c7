"""What may and may not be replaced."""

import os

import pytest

from editor.core.errors import FileError
from editor.jobs.batch.plan import make_plan
from editor.jobs.batch.run import Run
from tests.jobs.batches import (
    BLUE,
    RED,
    causes,
    contents,
    export,
    holds,
    job,
    listing,
    posix_only,
    sprite,
    variant,
    written,
)

WIDER = (variant(width=2),)


def test_a_strangers_file_needs_consent_and_blocks_nothing_else(art, out):
    for name in "abc":
        sprite(art / f"{name}.png")
    theirs = {name: sprite(out / name, BLUE).read_bytes() for name in ("a.png", "b.png")}
    assert [each.path.name for each in make_plan(job(art, out)).conflicts()] == list(theirs)
    assert written(export(job(art, out))) == ["c.png"]
    assert theirs.items() <= contents(out).items()
    assert written(export(job(art, out), overwrite={out / "a.png"})) == ["a.png"]
    assert (out / "b.png").read_bytes() == theirs["b.png"]
    assert written(export(job(art, out), overwrite=True)) == ["b.png"]


def test_another_sources_output_is_not_replaced_unasked(art, out):
    knight, orc = sprite(art / "knight/idle.png", RED), sprite(art / "orc/idle.png", BLUE)
    export(job(knight, out))
    assert causes(export(job(orc, out))) == {"idle.png": "is the output of another source"}
    assert holds(out / "idle.png", RED)
    export(job(orc, out), overwrite=True)
    assert causes(export(job(knight, out))) == {"idle.png": "is the output of another source"}
    assert holds(out / "idle.png", BLUE)


@pytest.mark.parametrize("keeps_size_and_time", [False, True])
def test_an_output_edited_since_is_kept(art, out, keeps_size_and_time):
    sprite(art / "a.png")
    export(job(art, out))
    before = (out / "a.png").stat()
    edited = (out / "a.png").read_bytes()[::-1]
    (out / "a.png").write_bytes(edited)
    time = before.st_mtime_ns + (0 if keeps_size_and_time else 10**10)
    os.utime(out / "a.png", ns=(time, time))
    assert "edited" in causes(export(job(art, out, variants=WIDER)))["a.png"]
    assert contents(out) == {"a.png": edited}


def test_a_file_that_appears_after_the_plan_is_kept(art, out):
    sprite(art / "a.png")
    run = Run(plan=make_plan(job(art, out)))
    theirs = sprite(out / "a.png", BLUE).read_bytes()
    assert list(causes(each for step in run.steps() for each in step.outcomes)) == ["a.png"]
    assert contents(out) == {"a.png": theirs}


def test_a_source_that_goes_bad_keeps_its_last_output(art, out):
    path = sprite(art / "a.png")
    export(job(art, out))
    path.write_bytes(path.read_bytes()[:45])
    assert list(causes(export(job(art, out)))) == ["a.png"]
    assert holds(out / "a.png")


@pytest.mark.parametrize("way", ["same", "dots", pytest.param("link", marks=posix_only)])
def test_output_equal_to_the_input_never_touches_a_source(art, out, way):
    sprite(art / "a.png")
    sprite(art / "sub/b.png")
    before = contents(art)
    if way == "link":
        out.symlink_to(art)
    output = {"same": art, "dots": art / "sub/..", "link": out}[way]
    outcomes = export(job(art, output), overwrite=True)
    assert ["is a source" in cause for cause in causes(outcomes).values()] == [True, True]
    assert contents(art) == before


@posix_only
@pytest.mark.parametrize("link", ["folder", "symbolic", "hard", "source"])
def test_no_link_leads_an_output_onto_a_source(art, out, link):
    path = sprite(art / "sub/a.png")
    before = path.read_bytes()
    (out if link == "folder" else out / "sub").mkdir(parents=True)
    if link == "folder":
        (out / "sub").symlink_to(art / "sub")
    elif link == "source":
        path.symlink_to(path.rename(out / "sub/a.png"))
    else:
        (os.symlink if link == "symbolic" else os.link)(path, out / "sub/a.png")
    assert "is a source" in causes(export(job(art, out), overwrite=True))["a.png"]
    assert path.read_bytes() == before


@pytest.mark.parametrize("way", ["plain", pytest.param("link", marks=posix_only)])
def test_an_output_folder_inside_the_input_is_not_read(art, out, way):
    sprite(art / "a.png")
    (art / "done").mkdir()
    if way == "link":
        out.symlink_to(art / "done")
        (art / "shortcut").symlink_to(art / "done")
    output = out if way == "link" else art / "done"
    for variants in ((variant(),), WIDER):
        assert written(export(job(art, output, variants=variants))) == ["a.png"]
    assert listing(art / "done") == ["a.png"]


def test_outputs_beside_their_sources_do_not_become_sources(art):
    sprite(art / "sub/a.png")
    for variants in ((variant(),), WIDER):
        assert written(export(job(art, art, name="{name}_x", variants=variants))) == ["sub/a_x.png"]


def test_an_earlier_output_that_is_given_as_a_source_is_protected(art, out):
    path = sprite(art / "a.png")
    export(job(path, out))
    export(job([path, out / "a.png"], out, variants=WIDER), overwrite=True)
    assert holds(out / "a.png")


def test_what_is_in_the_way_is_named(art, out):
    for name in ("a.png", "b.png", "sub/c.png"):
        sprite(art / name)
    (out / "a.png").mkdir(parents=True)
    (out / "sub").write_text("mine")
    assert set(causes(export(job(art, out), overwrite=True))) == {"a.png", "c.png"}
    assert listing(out) == ["b.png", "sub"]
    assert (out / "sub").read_text() == "mine"


def test_an_output_folder_that_is_a_file(art, out):
    sprite(art / "a.png")
    out.write_text("mine")
    with pytest.raises(FileError, match="out: is a file"):
        export(job(art, out), overwrite=True)
    assert out.read_text() == "mine"
