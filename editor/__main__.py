"""The `rimline` program. It imports only what the arguments call for."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from editor.core.heap import share_one_heap


def main() -> int:
    # Rimline runs its own threads and processes; idle BLAS threads would only slow its start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    share_one_heap()
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # A windowed Windows build has no streams.
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
    if getattr(sys, "frozen", False):
        from multiprocessing import freeze_support

        freeze_support()  # A worker process starts here, and never returns.

    from editor.cli import is_command

    arguments = sys.argv[1:]
    if is_command(arguments):
        from editor.cli.main import run_command

        status = run_command(arguments)
        for stream in filter(None, (sys.stdout, sys.stderr)):
            with suppress(OSError):
                stream.flush()
        os._exit(status)  # Every file is closed, and unloading the modules only takes time.

    from editor.ui.app import run

    return run([Path(argument) for argument in arguments])


if __name__ == "__main__":
    sys.exit(main())
