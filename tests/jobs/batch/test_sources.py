import json
import os
from pathlib import Path

import numpy as np
import pytest

from editor.jobs.batch.plan import make_plan
from editor.jobs.batch.sources import default_output
from editor.sprite.options import SpriteOptions
from tests.jobs.batches import (
    BLUE,
    block,
    causes,
    export,
    holds,
    job,
    listing,
    load,
    posix_only,
    save,
    sprite,
    written,
)


def atlas(folder, name="hero", page="page.png"):
    save(folder / page, np.hstack([block(), block(BLUE), block((0, 0, 0, 0))]))
    frames = {f"f{n}": {"frame": {"x": 4 * n, "y": 0, "w": 4, "h": 4}} for n in range(2)}
    path = folder / f"{name}.json"
    path.write_text(json.dumps({"frames": frames, "meta": {"image": page}}))
    return path


def test_folders_are_mirrored_and_other_files_passed_over(art, out):
    names = ["a.png", "sub dir/deep/b c.png", "sub dir/герой.png", "勇者/🙂.png"]
    for name in [*names, "._a.png", ".git/x.png", "__MACOSX/a.png"]:
        sprite(art / name)
    for name in ["a.png.meta", "a.png.import", "Thumbs.db", "notes.txt", "m.glb"]:
        (art / name).write_text("not art")
    (art / "level.json").write_text('{"width": 3}')
    (art / "strings.xml").write_text("<strings/>")
    assert causes(export(job(art, out))) == {}
    assert listing(out) == sorted(names)
    assert all(holds(out / name) for name in names)


def test_a_wildcards_clutter_is_passed_over_but_an_unknown_file_is_named(art, out):
    sprite(art / "a.png")
    for name in ["a.png.meta", "._a.png", "Thumbs.db", "a.xcf"]:
        (art / name).write_text("not art")
    assert list(causes(export(job(list(art.iterdir()), out)))) == ["a.xcf"]
    assert listing(out) == ["a.png"]


def test_any_letter_case_is_art(art, out):
    sprite(art / "LOUD.PNG")
    sprite(art / "Mixed.TgA")
    export(job(art, out))
    assert [name.lower() for name in listing(out)] == ["loud.png", "mixed.tga"]


def test_a_file_given_twice_is_exported_once(art, out):
    path = sprite(art / "sub/a.png")
    assert written(export(job([art, path, art / "sub", art / "sub/../sub/a.png"], out))) == [
        "sub/a.png"
    ]


def test_the_default_output_is_a_sibling(art):
    assert default_output([art]) == art.with_name("art_outlined")
    assert default_output([sprite(art / "a.png")]) == art.with_name("art_outlined")


@pytest.mark.parametrize("given", ["", "hero.json", "page.png"])
def test_an_atlas_and_its_pages_are_one_source(art, out, given):
    atlas(art)
    (outcome,) = export(job(art / given, out))
    assert Path(outcome.path).name == "hero.json"
    assert outcome.written[-1] == "hero.json"
    assert sorted(outcome.written) == listing(out)
    frames = json.loads((out / "hero.json").read_text())["frames"]
    assert frames["f0"]["frame"]["w"] == 6


def test_a_changed_page_redoes_its_atlas(art, out):
    atlas(art)
    export(job(art, out))
    assert written(export(job(art, out))) == []
    save(art / "page.png", np.hstack([block(BLUE)] * 3))
    assert "hero.json" in written(export(job(art, out)))


def test_no_page_is_published_if_the_metadata_may_not_be(art, out):
    atlas(art)
    out.mkdir()
    (out / "hero.json").write_text("mine")
    assert list(causes(export(job(art, out)))) == ["hero.json"]
    assert listing(out) == ["hero.json"]


def test_numbered_files_are_a_sequence_only_when_asked(art, out):
    names = [f"run_{n:02}.png" for n in (1, 2, 3)]
    for name in [*names, "idle.png"]:
        sprite(art / name)
    assert len(make_plan(job(art, out)).items) == 4
    outcomes = export(job(art, out, options=SpriteOptions(sequence=True)))
    assert sorted(len(outcome.written) for outcome in outcomes) == [1, 3]
    assert listing(out) == ["idle.png", *names]


def test_a_sequence_can_be_one_files_own_setting(art, out):
    names = [f"run_{n}.png" for n in (1, 2, 3)]
    for name in names:
        sprite(art / name)
    (outcome,) = export(job(art, out, files={art / "run_2.png": {"sequence": True}}))
    assert list(outcome.written) == names


def test_own_settings_reach_their_file_alone(art, out):
    for name in ("ghost.png", "other.png"):
        sprite(art / name, (255, 0, 0, 100))
    plan = make_plan(
        job(art, out, files={art / "ghost.png": {"precision": 0.2}, art / "gone.png": {}})
    )
    assert ["gone.png" in note for note in plan.notes] == [True]
    export(plan.job)
    assert load(out / "ghost.png")[..., 3].max() == 255
    assert load(out / "other.png")[..., 3].max() == 100


def test_an_excluded_file_is_left_out_but_still_protected(art):
    sprite(art / "a.png")
    kept = sprite(art / "a_x.png", BLUE).read_bytes()
    outcomes = export(job(art, art, name="{name}_x", exclude=(art / "a_x.png",)), overwrite=True)
    assert "is a source" in causes(outcomes)["a_x.png"]
    assert (art / "a_x.png").read_bytes() == kept


@posix_only
def test_symlink_loops_end_and_linked_folders_are_read_once(art, out, tmp_path):
    sprite(art / "sub/a.png")
    sprite(tmp_path / "library/b.png")
    sprite(tmp_path / "neighbour/private.png")
    (art / "sub/loop").symlink_to(art)
    (art / "alias").symlink_to(art / "sub")
    (art / "up").symlink_to("..")
    (art / "self").symlink_to("self")
    (art / "linked").symlink_to(tmp_path / "library")
    (tmp_path / "library/back").symlink_to(art / "linked")
    assert causes(export(job(art, out))) == {}
    assert listing(out) == ["linked/b.png", "sub/a.png"]


@posix_only
def test_what_is_not_a_readable_file_fails_alone(art, out):
    sprite(art / "good.png")
    (art / "dangling.png").symlink_to("nowhere")
    (art / "circle.png").symlink_to("circle.png")
    os.mkfifo(art / "pipe.png")
    (art / "empty.png").touch()
    outcomes = export(job([art, art / "missing.png"], out))
    assert set(causes(outcomes)) == {
        f"{n}.png" for n in ("dangling", "circle", "pipe", "empty", "missing")
    }
    assert listing(out) == ["good.png"]
