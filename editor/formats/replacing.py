"""Moving a finished file over an older one, which Windows refuses while anyone has that open."""

import errno
import os
import sys
import time
from pathlib import Path

# A game engine, a thumbnailer or a virus scanner reads a file just after it changes.
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5) if sys.platform == "win32" else ()


def replace_file(source: str | Path, target: str | Path) -> None:
    """`os.replace`, which waits about a second for a reader to let go."""
    pauses = list(_PAUSES)
    while True:
        try:
            return os.replace(source, target)  # noqa: PTH105
        except PermissionError as error:
            if not _PAUSES or not _may_be_busy(Path(target)):
                raise
            if not pauses:
                raise OSError(errno.EBUSY, "it is open in another program") from error
            time.sleep(pauses.pop(0))


def _may_be_busy(target: Path) -> bool:
    """Windows gives the same error for a read-only file or a folder, which waiting won't cure."""
    return not target.exists() or (target.is_file() and os.access(target, os.W_OK))
