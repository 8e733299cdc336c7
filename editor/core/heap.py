"""How the process holds its memory."""

import ctypes
import sys

_M_ARENA_MAX = -8
_LARGE_BLOCK = 16 << 20


def share_one_heap() -> None:
    """Otherwise glibc keeps freed arrays for the thread that made them, and for no other."""
    if sys.platform == "linux" and (tune := getattr(ctypes.CDLL(None), "mallopt", None)):
        tune(_M_ARENA_MAX, 1)


def keep_freed_memory() -> None:
    """glibc keeps up to twice the largest block that it has freed.

    Without this one, each of many small images would have its scratch paged in anew.
    """
    bytes(_LARGE_BLOCK)
