"""Rimline takes no output of its own for a source, and leaves none that contradicts a newer one."""

import json
import shutil
import subprocess
from pathlib import Path
from threading import Event, Timer

import pytest
from PIL import Image

from editor.formats.record import RECORD_NAME, RecordEntry
from editor.jobs.batch.plan import make_plan
from editor.jobs.batch.watch import Watcher
from editor.jobs.output.fingerprints import digest_of_files
from editor.jobs.output.folder import OutputFolder
from editor.jobs.output.ledger import Ledger
from editor.jobs.output.staging import StagingArea
from editor.sprite.options import SpriteOptions
from tests.formats.images import aseprite_files as ase
from tests.jobs.batches import (
    BLUE,
    RED,
    block,
    causes,
    export,
    job,
    listing,
    load,
    rimline,
    sprite,
    start,
    variant,
    wait_for,
    written,
)

SEQUENCE = SpriteOptions(sequence=True)
GLOW = (variant(softness=3),)


def frames(art, *numbers):
    return [sprite(art / f"run_{n:02}.png", (n, 0, 0, 255)) for n in numbers]


def gif(art):
    first, second = (Image.fromarray(load(sprite(art / "a.png", each))) for each in (RED, BLUE))
    (art / "a.png").unlink()
    first.save(art / "a.gif", save_all=True, append_images=[second], duration=100, disposal=2)


def told(outcomes):
    return " ".join(notice.fact for outcome in outcomes for notice in outcome.notices)


@pytest.mark.parametrize(
    ("folder", "name"),
    [
        ("art/knight", "{name}_outlined"),
        ("art/knight/hover", "{name}"),
        ("art/done/knight", "{name}"),
        ("art", "other.png"),
        ("", "art/knight/{name}_x"),
    ],
)
def test_an_output_in_a_folder_that_also_holds_its_source_is_passed_over(art, out, folder, name):
    export(job(sprite(art / "knight/hero.png"), art.parent / folder, name=name))
    assert len(listing(art)) == 2
    assert written(export(job(art, out))) == ["knight/hero.png"]


@pytest.mark.parametrize("why", ["edited", "source is gone", "named"])
def test_an_output_that_the_user_has_taken_over_is_a_source(art, out, why):
    export(job(sprite(art / "hero.png"), art, name="{name}_x"))
    if why == "edited":
        sprite(art / "hero_x.png", BLUE)
    elif why == "source is gone":
        (art / "hero.png").unlink()
    inputs = [art, art / "hero_x.png"] if why == "named" else art
    assert "hero_x.png" in written(export(job(inputs, out)))


def test_a_folder_of_outputs_can_be_outlined_again(art, out):
    sprite(art / "hero.png")
    export(job(art, art / "once"))
    assert written(export(job(art / "once", out))) == ["hero.png"]


def test_an_output_recorded_in_version_1_is_passed_over(tmp_path, out):
    fixture = Path(__file__).parent.parent / "fixtures/version_1"
    project = shutil.copytree(fixture, tmp_path / "project", copy_function=shutil.copyfile)
    assert written(export(job(project, out))) == ["art/dot.png"]


def test_two_watches_of_one_folder_do_not_feed_each_other(art):
    names = ("hover", "selected")
    sprite(art / "a.png")
    runs = [start("export", art, "-o", art / n, "--watch", stderr=subprocess.PIPE) for n in names]
    try:
        for run in runs:
            assert any("Watching" in line for line in run.stderr)
        for new in ("b.png", "c.png"):  # By the second, each has seen the other's first.
            sprite(art / new)
            wait_for(lambda new=new: all((art / name / new).exists() for name in names))
    finally:
        for run in runs:
            run.kill()
            run.communicate()
    found = sorted(path.relative_to(art).as_posix() for path in art.glob("*/**/*.png"))
    assert found == [f"{name}/{each}.png" for name in names for each in "abc"]


def test_a_renamed_frame_is_a_change_and_its_old_output_goes(art, out):
    frames(art, 1, 2, 4)
    export(job(art, out, options=SEQUENCE))
    (art / "run_02.png").rename(art / "run_03.png")
    outcomes = export(job(art, out, options=SEQUENCE))
    assert "run_03.png" in written(outcomes)
    assert "removed run_02.png" in told(outcomes)
    assert listing(out) == ["run_01.png", "run_03.png", "run_04.png"]


@pytest.mark.parametrize(("format", "left"), [(None, "02.png 03.png"), ("gif", "02.gif")])
def test_a_sequence_stays_itself_without_its_first_frame(art, out, format, left):
    first = frames(art, 1, 2, 3)[0]
    export(job(art, out, options=SEQUENCE, format=format))
    first.unlink()
    assert causes(export(job(art, out, options=SEQUENCE, format=format))) == {}
    assert listing(out) == [f"run_{each}" for each in left.split()]


def test_a_sequence_takes_over_its_frames_outputs_and_knows_its_own(art, out):
    frames(art, 1, 2)
    export(job(art, art / "done"))
    assert len(written(export(job(art, art / "done", options=SEQUENCE)))) == 2
    assert written(export(job(art, out))) == ["run_01.png", "run_02.png"]


@pytest.mark.parametrize("change", ["added", "removed"])
@pytest.mark.parametrize("given", ["", "run_01.png"])
def test_a_watch_sees_a_sequence_grow_and_shrink(art, out, given, change):
    frames(art, 1, 2, 3)
    plan = make_plan(job(art / given, out, options=SEQUENCE))
    watcher, give_up = Watcher(plan), Event()
    frames(art, 4) if change == "added" else (art / "run_03.png").unlink()
    timer = Timer(30, give_up.set)
    timer.start()
    saved = watcher.wait(give_up)
    timer.cancel()
    assert len(written(export(plan.job, only=saved))) == (4 if change == "added" else 2)


def test_an_animation_cut_to_one_frame_loses_its_json(art, out):
    def draw(count):
        first = [ase.layer("art"), ase.cel(0, block())]
        later = [[ase.linked(0, 0)]] * (count - 1)
        (art / "hero.aseprite").write_bytes(ase.document((4, 4), first, *later))
        export(job(art, out))
        return listing(out)

    assert draw(4) == ["hero.json", "hero.png"]
    assert draw(1) == ["hero.png"]


def test_a_gif_that_now_needs_png_goes_and_comes_back(art, out):
    gif(art)
    export(job(art, out))
    export(job(art, out, variants=GLOW))
    assert listing(out) == ["a.png"]
    export(job(art, out))
    assert listing(out) == ["a.gif"]


def test_an_outdated_file_that_was_edited_stays_and_is_named(art, out):
    gif(art)
    export(job(art, out))
    (out / "a.gif").write_text("mine")
    assert "a.gif is out of date" in told(export(job(art, out, variants=GLOW)))
    assert (out / "a.gif").read_text() == "mine"


def test_an_outdated_file_that_is_now_a_source_stays(art, out):
    gif(art)
    export(job(art, out))
    export(job([art, out / "a.gif"], out, variants=GLOW, exclude=(out / "a.gif",)))
    assert listing(out) == ["a.gif", "a.png"]


def test_other_formats_and_names_are_other_exports(art, out):
    gif(art)
    for fields in ({}, {"format": "webp"}, {"format": "png"}, {"name": "{name}_x"}):
        export(job(art, out, **fields))
    for name in ("b.gif", "b.webp"):
        rimline("export", art / "a.gif", "-o", out / name)
    assert listing(out) == ["a.gif", "a.png", "a.webp", "a_x.gif", "b.gif", "b.webp"]


def test_one_frame_exported_alone_leaves_the_others(art, out):
    first, _ = frames(art, 1, 2)
    export(job(art, out, options=SEQUENCE))
    export(job(first, out, variants=GLOW))
    assert listing(out) == ["run_01.png", "run_02.png"]


def test_a_sheets_json_goes_when_its_picture_is_replaced(art, out):
    gif(art)
    export(job(art, out, format="json"))
    export(job(art, out, format="png"))
    assert listing(out) == ["a.png"]


def test_a_record_cannot_have_a_file_outside_its_folder_removed(art, out, tmp_path):
    frames(art, 1, 2)
    export(job(art, out, options=SEQUENCE))
    outside = shutil.copyfile(out / "run_02.png", tmp_path / "run_02.png")
    with (out / RECORD_NAME).open("r+") as record:
        line = json.loads(record.readlines()[-1])
        line[4][1][0] = "../run_02.png"
        record.write("\n" + json.dumps(line))
    export(job(art, out, options=SEQUENCE, variants=GLOW))
    assert outside.exists()


def test_unity_rewriting_a_meta_file_is_no_edit(out):
    def publish(*names):
        with OutputFolder(Ledger(out)) as folder:
            export = RecordEntry("source", "settings", "stamp", digest_of_files([]), (), "request")
            staged = StagingArea(folder.staging).put(export, [(name, b"ours") for name in names])
            return folder.commit([staged], set(), overwrite=False)[0].error

    publish("a.png", "a.png.meta")
    (out / "a.png.meta").write_text("Unity's")
    assert Ledger(out).current(["a.png"], "source", "settings", "stamp", [])
    assert publish("a.png", "a.png.meta") is None
    (out / "a.png.meta").write_text("Unity's")
    (out / "b.png.meta").write_text("a stranger's")
    assert "did not write" in publish("b.png", "b.png.meta").cause
    assert publish("a.png") is None
    assert (out / "a.png.meta").exists()  # Scenes refer to the image by its guid.
    assert publish("c.png") is None
    assert listing(out) == ["b.png.meta", "c.png"]


@pytest.mark.parametrize("flags", [(), ("--dry-run",)])
def test_images_that_cannot_be_read_are_named(art, out, flags):
    sprite(art / "a.png")
    for name in ("b.JXL", "c.xcf", "notes.txt"):
        (art / name).write_text("")
    done = rimline("export", art, "-o", out, *flags)
    assert done.returncode == 0
    assert [name in done.stderr for name in ("b.JXL", "c.xcf", "notes")] == [True, True, False]


@pytest.mark.parametrize(
    ("scale", "width", "left"),
    [
        ((1, 3), 2, ["a.png", "a@3x.png"]),
        ((1,), 2, ["a.png"]),
        ((2, 3), 2, ["a@2x.png", "a@3x.png"]),
        ((1, 2), 2, ["a.png", "a@2x.png"]),
        ((1, 3), 1, ["a.png", "a@2x.png", "a@3x.png"]),
    ],
)
def test_a_dropped_scale_goes_once_it_no_longer_matches(art, out, scale, width, left):
    sprite(art / "a.png")
    export(job(art, out, options=SpriteOptions(scale=(1, 2))))
    export(job(art, out, options=SpriteOptions(scale=scale), variants=(variant(width=width),)))
    assert listing(out) == left


def test_scales_that_were_exported_apart_leave_each_other_alone(art, out):
    for side in 4, 5:
        sprite(art / "a.png", side=side)
        for scale in (1,), (2, 3):
            export(job(art, out, options=SpriteOptions(scale=scale)))
    assert listing(out) == ["a.png", "a@2x.png", "a@3x.png"]
