"""How the work grows with the job, counted in lines of Python run and in pages of memory."""

import platform
import subprocess
import sys

import numpy as np
import pytest

from editor.jobs.batch.plan import make_plan
from editor.sprite.options import SpriteOptions
from tests.jobs.batches import RIMLINE, export, job, save, sprite, variant

SEQUENCE = SpriteOptions(sequence=True)


def lines_run(work):
    lines = 0

    def trace(*_):
        nonlocal lines
        lines += 1
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(before)
    return lines


def short_sequences(art, out, count):
    for number in range(count):
        sprite(art / f"{number // 2}_run_{number % 2}.png")
    return lambda: export(job(art, out, options=SEQUENCE), cores=1)


def one_sequence_again(art, out, count):
    for number in range(count):
        sprite(art / f"run_{number}.png")
    export(job(art, out, options=SEQUENCE))
    return lambda: make_plan(job(art, out, options=SEQUENCE, variants=(variant(width=2),)))


def folders_with_records(art, out, count):
    for number in range(count // 2):
        export(job(sprite(art / f"raw/{number}/a.png"), art / f"done/{number}"))
    moved = art.rename(art.with_name("moved"))  # So that nothing about it is cached.
    return lambda: make_plan(job(moved, out))


@pytest.mark.parametrize("case", [short_sequences, one_sequence_again, folders_with_records])
def test_work_grows_no_faster_than_the_job(tmp_path, monkeypatch, case):
    monkeypatch.setattr("editor.core.child.can_fork", lambda: False)
    _, small, large = (
        lines_run(case(tmp_path / f"{count}/art", tmp_path / f"{count}/out", count))
        for count in (4, 40, 160)
    )
    assert large < 4.2 * small


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="other heaps have their own ways")
def test_workers_reuse_their_memory_from_one_image_to_the_next(tmp_path):
    import resource

    def pages_taken(count):
        art = tmp_path / str(count)
        for number in range(count):
            save(art / f"{number}.png", pixels)
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_minflt
        flags = "--preset", "sticker", "--jobs", "2"
        subprocess.run([*RIMLINE, "export", art, *flags], check=True, capture_output=True)
        return resource.getrusage(resource.RUSAGE_CHILDREN).ru_minflt - before

    pixels = np.full((512, 512, 4), 200, np.uint8)
    pixels[..., 3] = 255 * (np.hypot(*np.indices((512, 512)) - 256) < 200)
    few, many = pages_taken(16), pages_taken(48)
    assert (many - few) / 32 < pixels.nbytes / resource.getpagesize()
