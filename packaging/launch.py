"""The frozen program's first code: it undoes what freezing changes, then starts Rimline."""

import os
import sys

from editor.__main__ import main


def restore_library_path() -> None:
    """Keep the bundled libraries from the programs that Rimline starts, such as a file manager.

    This process has read the variable already. Rimline's own workers need it again, so they are
    told to set themselves up as the first process did.
    """
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"


if __name__ == "__main__":
    if sys.platform == "linux":
        restore_library_path()
    sys.exit(main())
