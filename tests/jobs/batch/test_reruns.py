import os
import shutil
import subprocess

import pytest

from editor.core.errors import FileError
from editor.formats.record import RECORD_NAME
from editor.jobs.batch.plan import Action, make_plan
from editor.sprite.options import SpriteOptions
from tests.jobs.batches import (
    BLUE,
    RIMLINE,
    causes,
    export,
    holds,
    job,
    listing,
    sprite,
    variant,
    written,
)


@pytest.fixture
def done(art, out):
    """A job of two files that has been exported."""
    sprite(art / "a.png")
    sprite(art / "b.png")
    assert written(export(job(art, out))) == ["a.png", "b.png"]
    return job(art, out)


def actions(job):
    return [target.action for item in make_plan(job).items for target in item.targets]


def test_a_plan_writes_nothing(art, out):
    sprite(art / "a.png")
    assert actions(job(art, out)) == [Action.CREATE]
    assert not out.exists()


def test_nothing_is_redone_without_a_change(done, art, out):
    for path in (art / "a.png", out / "b.png"):
        os.utime(path, (1e9, 1e9))  # As a checkout would.
    before = [path.stat().st_mtime_ns for path in sorted(out.iterdir())]
    assert [(each.written, each.errors) for each in export(done)] == [((), ())] * 2
    assert [path.stat().st_mtime_ns for path in sorted(out.iterdir())] == before


def test_a_changed_source_is_redone_alone(done, art, out):
    sprite(art / "b.png", BLUE)
    assert actions(done) == [Action.NONE, Action.UPDATE]
    assert written(export(done)) == ["b.png"]
    assert holds(out / "b.png", BLUE)


def test_a_change_that_keeps_size_and_time_is_seen(art, out):
    path = sprite(art / "a.tga")
    export(job(art, out))
    before = path.stat()
    sprite(path, BLUE)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert path.stat().st_size == before.st_size
    export(job(art, out))
    assert holds(out / "a.tga", BLUE)


def test_a_deleted_output_is_redone(done, out):
    (out / "a.png").unlink()
    assert written(export(done)) == ["a.png"]


@pytest.mark.parametrize(
    "change", [{"variants": (variant(width=2),)}, {"options": SpriteOptions(outline_only=True)}]
)
def test_new_settings_redo_everything_and_so_does_going_back(done, art, out, change):
    assert written(export(job(art, out, **change))) == ["a.png", "b.png"]
    assert written(export(done)) == ["a.png", "b.png"]
    assert holds(out / "a.png")


def test_own_settings_redo_their_file(done, art, out):
    assert written(export(job(art, out, files={art / "b.png": {"precision": 0.2}}))) == ["b.png"]


def test_a_variant_is_redone_for_anothers_padding_but_not_its_colour(art, out):
    sprite(art / "a.png")

    def with_second(**stroke):
        return written(export(job(art, out, variants=(variant("x"), variant("y", **stroke)))))

    with_second(width=2)
    assert with_second(width=2, color="red") == ["a_y.png"]
    assert with_second(width=3, color="red") == ["a_x.png", "a_y.png"]


def test_another_version_redoes_everything(done, art, out):
    program = "import editor; editor.__version__ += '.1'; import editor.__main__ as m; m.main()"
    command = [RIMLINE[0], "-c", program, "export", art, "-o", out]
    assert "2 exported" in subprocess.run(command, capture_output=True, text=True).stderr


def test_the_record_holds_no_path_to_the_sources_and_moves_with_the_project(done, tmp_path):
    text = (tmp_path / "out" / RECORD_NAME).read_text()
    assert not any(word in text for word in ("art", "..", tmp_path.name))
    for name in ("art", "out"):
        shutil.copytree(tmp_path / name, tmp_path / "copy" / name, copy_function=shutil.copy)
    assert actions(job(tmp_path / "copy/art", tmp_path / "copy/out")) == [Action.NONE] * 2


def test_the_record_does_not_grow_with_every_run(done, art, out):
    for width in range(2, 12):
        assert causes(export(job(art, out, variants=(variant(width=width),)))) == {}
    assert len((out / RECORD_NAME).read_text().splitlines()) <= 1 + 3 * 2
    assert listing(out) == ["a.png", "b.png"]


def rewrite_record(out, change):
    with (out / RECORD_NAME).open("r+b") as record:  # Windows cannot create over a hidden file.
        data = change(record.read())
        record.seek(0)
        record.write(data)
        record.truncate()


@pytest.mark.parametrize(
    "change",
    [
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n") + b"\r\n",
        lambda data: data + b'\n["torn", "li',
        lambda data: b"<<<<<<< HEAD\n\xff\x00\n[1, 2]\n" + b"[" * 100_000 + b"\n" + data,
        lambda data: data + b'\n["a", "b", "c", "d", [["a.png"], 7]]',
    ],
)
def test_a_mangled_record_keeps_its_sound_lines(done, art, out, change):
    rewrite_record(out, change)
    sprite(art / "b.png", BLUE)
    assert written(export(done)) == ["b.png"]
    assert actions(done) == [Action.NONE] * 2


def test_a_newer_record_is_refused_by_name(done, out):
    rewrite_record(out, lambda data: data.replace(b'"version": 1', b'"version": 2'))
    with pytest.raises(FileError, match=f"{RECORD_NAME}: version 2"):
        make_plan(done)


def test_a_kill_between_the_record_and_the_rename_loses_no_ownership(done, art, out):
    old = (out / "a.png").read_bytes()
    wider = job(art, out, variants=(variant(width=2),))
    export(wider)
    (out / "a.png").write_bytes(old)
    assert actions(wider) == [Action.UPDATE, Action.NONE]
    export(wider)
    assert holds(out / "a.png", width=2)
