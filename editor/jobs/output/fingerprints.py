"""Telling whether two paths lead to one file, and whether a file has changed.

A change shows cheaply in a file's stamp, and surely in its digest.
"""

import os
import stat
import sys
import time
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple, Self

from editor.jobs.output.names import folded

_DIGEST_BYTES = 10
_BLOCK = 1 << 20
_COARSEST_CLOCK_NS = 2_000_000_000  # FAT's

Identity = Hashable


class Located(NamedTuple):
    place: str
    """The real path. File numbers cannot stand in: some drives change them, or give all one."""
    status: os.stat_result

    @property
    def identities(self) -> tuple[Identity, ...]:
        """Two files that share any of these may be one, also by a hard link or a second mount."""
        status = self.status
        number = status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns
        return (folded(self.place), number) if status.st_ino else (folded(self.place),)


def locate(path: str, real_folder: Callable[[str], str] = os.path.realpath) -> Located:
    """With a cached `real_folder`, this is one system call for an ordinary file."""
    status = os.lstat(path)
    if stat.S_ISLNK(status.st_mode):
        place, status = os.path.realpath(path), os.stat(path)
    else:
        folder, name = os.path.split(path)
        place = real_folder(folder).rstrip(os.sep) + os.sep + name
    return Located(place if sys.platform == "linux" else folded(place), status)


def identities_of(paths: Iterable[Path]) -> set[Identity]:
    found: set[Identity] = set()
    real_folder = cache(os.path.realpath)
    for path in paths:
        with suppress(OSError):
            found.update(locate(str(path), real_folder).identities)
    return found


def digest_of(data: bytes) -> str:
    return blake2b(data, digest_size=_DIGEST_BYTES).hexdigest()


class Request(NamedTuple):
    """What the user asked a source to be exported as, whichever files that then takes."""

    id: str
    scale: str = ""
    """What this export's scale adds to its name."""
    scales: tuple[str, ...] = ("",)
    """The same for all that were asked for with it."""

    @classmethod
    def of(cls, stem: str, format: str | None, scale: str, scales: Iterable[str]) -> Self:
        plain = "".join(stem.rsplit(scale, 1)) if scale else stem
        return cls(digest_of(ascii((plain, format)).encode()), scale, tuple(scales))

    @classmethod
    def parse(cls, text: str) -> Self:
        id, *endings = text.split(",")
        return cls(id, endings[0], tuple(endings[1:])) if endings else cls(id)

    def __str__(self) -> str:
        return ",".join((self.id, self.scale, *self.scales)) if any(self.scales) else self.id


def digest_of_files(paths: Sequence[str]) -> str:
    digest = blake2b(_names(paths), digest_size=_DIGEST_BYTES)
    for path in paths:
        # Reading says which file is missing, and what it was for.
        with suppress(FileNotFoundError), open(path, "rb", buffering=0) as file:
            while block := file.read(_BLOCK):
                digest.update(block)
    return digest.hexdigest()


def output_stamp(status: os.stat_result) -> str:
    """Survives the rename that publishes the file."""
    return f"{status.st_size:x}.{status.st_mtime_ns:x}"


def source_stamp(paths: Sequence[str], statuses: Iterable[os.stat_result]) -> str:
    """Empty for a file so new that another save might not move its time."""
    settled = time.time_ns() - _COARSEST_CLOCK_NS
    stamp = ""
    for status in statuses:
        if max(status.st_mtime_ns, status.st_ctime_ns) > settled:
            return ""
        # Windows gives no time of change, but a swapped file has another number. A number that
        # changes for no reason only costs a look at the digest.
        changed = status.st_ino if sys.platform == "win32" else status.st_ctime_ns
        stamp += f"{output_stamp(status)}.{changed:x}/"
    return digest_of(stamp.encode() + _names(paths))


def _names(paths: Sequence[str]) -> bytes:
    """The names of a source's several files are part of it: they name its frames and outputs."""
    names = "/".join(map(os.path.basename, paths)) if len(paths) > 1 else ""
    return names.encode(errors="surrogatepass")
