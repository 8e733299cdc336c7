"""Drives and systems that are not this one, imitated."""

import errno
import multiprocessing
import os
import sys
from itertools import count, repeat
from multiprocessing.connection import wait
from threading import Event
from types import SimpleNamespace

import pytest

from editor.core import child
from editor.core.errors import FileError, RimlineError, blaming
from editor.formats.record import RECORD_NAME
from editor.jobs.batch import sources
from editor.jobs.batch.plan import make_plan
from editor.jobs.output import ledger
from editor.jobs.output.folder import OutputFolder
from editor.jobs.output.ledger import Ledger
from editor.jobs.output.names import check_inside
from editor.sprite.options import SpriteOptions
from tests.jobs.batches import (
    BLUE,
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


@pytest.fixture(params=["changing", "all 0", "all 1"])
def file_ids(request, monkeypatch):
    """As network, virtual and WebDAV drives give them."""
    numbers = count(1) if request.param == "changing" else repeat(int(request.param[-1]))

    def renumbered(real):
        def stat(*args, **kwargs):
            kind, (fields, more) = real(*args, **kwargs).__reduce__()
            return kind((fields[0], next(numbers), *fields[2:]), more)

        return stat

    for name in ("stat", "lstat", "fstat"):
        monkeypatch.setattr(os, name, renumbered(getattr(os, name)))


def at_once(job, **fields):
    """An export that fails rather than waits for the folder."""
    cancel = Event()
    return export(job, cancel=cancel, waiting=cancel.set, **fields)


def twins(art, *names):
    """Files of one size and time, as an archive unpacks them."""
    for name in names:
        os.utime(sprite(art / name), (1e9, 1e9))


def test_whatever_the_file_ids_an_export_runs_and_spares_its_sources(file_ids, art, out):
    sprite(art / "a.png")
    before = contents(art)
    assert written(at_once(job(art, out))) == ["a.png"]
    assert written(at_once(job(art, out, variants=(variant(width=2),)))) == ["a.png"]
    for inputs in (art, art / "a.png"):
        assert "is a source" in causes(at_once(job(inputs, art), overwrite=True))["a.png"]
    assert contents(art) == before


def test_whatever_the_file_ids_settings_reach_their_own_file(file_ids, art, out):
    twins(art, "a.png", "b.png", "c.png", "run_1.png", "run_2.png")
    own = {art / "b.png": {"outline_only": True}, art / "run_1.png": {"sequence": True}}
    plan = make_plan(job(art, out, exclude=(art / "a.png",), files=own))
    assert ([len(item.source.paths) for item in plan.items], plan.notes) == ([1, 1, 2], [])
    at_once(plan.job)
    assert listing(out) == ["b.png", "c.png", "run_1.png", "run_2.png"]
    assert (holds(out / "b.png"), holds(out / "c.png")) == (False, True)


@posix_only
def test_a_hard_link_to_a_frame_is_a_file_of_its_own(art, out):
    sprite(art / "run_2.png", BLUE)
    os.link(sprite(art / "run_1.png"), art / "idle.png")
    assert "idle.png" in written(export(job(art, out, options=SpriteOptions(sequence=True))))


@posix_only
@pytest.mark.parametrize("code", [errno.ENOLCK, errno.ENOTSUP])
def test_a_share_without_locks_takes_an_export(art, out, monkeypatch, code):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr("fcntl.flock", refuse)
    assert written(at_once(job(sprite(art / "a.png"), out))) == listing(out) == ["a.png"]


@posix_only
def test_the_record_is_not_locked_as_a_windows_share_would_then_refuse_to_read_it(art, out):
    import fcntl

    export(job(sprite(art / "a.png"), out))
    with OutputFolder(Ledger(out)), (out / RECORD_NAME).open() as record:
        fcntl.flock(record, fcntl.LOCK_EX | fcntl.LOCK_NB)
    assert listing(out) == ["a.png"]


@posix_only
def test_a_lock_that_was_deleted_while_it_was_being_taken_does_not_count(out, monkeypatch):
    import fcntl

    first, flock, waits = OutputFolder(Ledger(out)).__enter__(), fcntl.flock, []

    def after_the_first_has_left(*args):
        monkeypatch.setattr(fcntl, "flock", flock)
        first.__exit__()
        flock(*args)

    monkeypatch.setattr(fcntl, "flock", after_the_first_has_left)
    with OutputFolder(Ledger(out), lambda: waits.append(1)):
        assert waits == [1]


def test_more_workers_than_windows_waits_on_at_once(monkeypatch):
    def limited(handles, timeout):
        if len(handles) > 62:
            raise ValueError("need at most 63 handles")
        return wait(handles, timeout)

    monkeypatch.setattr(child, "wait", limited)
    pipes = [multiprocessing.Pipe() for _ in range(80)]
    children = [SimpleNamespace(signals=[pipes[n][0], pipes[n + 40][0]]) for n in range(40)]
    assert child.with_news(children) == []
    for number in (0, 79):
        pipes[number][1].send("done")
    assert child.with_news(children) == [children[0], children[39]]


@pytest.mark.parametrize("name", ["aux/a.png", "NUL.png", "x/com1.a.png", ".. /a.png", "a?.png"])
def test_names_that_windows_reserves_are_refused_there(monkeypatch, name):
    monkeypatch.setattr(sys, "platform", "linux")
    check_inside(name)
    monkeypatch.setattr(sys, "platform", "win32")
    check_inside("console/icon.aux.png")
    with pytest.raises(RimlineError, match="Windows"):
        check_inside(name)


def test_windows_an_edit_that_keeps_the_size_and_time_is_a_change(art, out, monkeypatch):
    monkeypatch.setattr(sources, "source_stamp", lambda *_: "the same")
    sprite(art / "a.png")
    export(job(art, out))
    monkeypatch.setattr(ledger, "sys", SimpleNamespace(platform="win32"))
    assert written(export(job(art, out))) == []
    sprite(art / "a.png", BLUE)
    assert written(export(job(art, out))) == ["a.png"]


def test_a_path_too_long_for_windows_is_called_that(monkeypatch, out):
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(FileError, match="259 characters"), blaming(out):
        raise FileNotFoundError(errno.ENOENT, "cannot find the path", "part", None, "x" * 260)
