"""One export at a time in a folder. The system frees the lock when its holder dies."""

import os
import sys
from contextlib import ExitStack
from pathlib import Path

_FLAGS = os.O_RDWR | os.O_CREAT | os.O_APPEND

if sys.platform == "win32":
    import msvcrt

    _FLAGS |= os.O_BINARY

    def _try_lock(descriptor: int) -> bool:
        os.lseek(descriptor, 2**31 - 2, os.SEEK_SET)  # Past the end, so that it stays readable.
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except PermissionError:
            return False
        return True

else:
    import fcntl

    _FLAGS |= os.O_NOFOLLOW

    def _try_lock(descriptor: int) -> bool:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True


def open_locked(path: Path) -> int | None:
    """Open `path` to append to, and own it until it is closed; `None` while another does."""
    descriptor = os.open(path, _FLAGS, 0o666)
    with ExitStack() as failure:
        failure.callback(os.close, descriptor)
        if not (_try_lock(descriptor) and _still_named(descriptor, path)):
            return None
        failure.pop_all()
    return descriptor


def _still_named(descriptor: int, path: Path) -> bool:
    """The last holder may have replaced the file on its way out."""
    try:
        return os.path.samestat(os.fstat(descriptor), path.stat())
    except FileNotFoundError:
        return False
