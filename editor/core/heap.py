"""How the process holds its memory."""

import ctypes
import sys

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Otherwise glibc keeps freed arrays for the thread that made them, and for no other."""
    if sys.platform == "linux" and (tune := getattr(ctypes.CDLL(None), "mallopt", None)):
        tune(_M_ARENA_MAX, 1)
