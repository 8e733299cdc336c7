"""Rimline outlines game sprites and previews rim-lit 3D models."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from editor.api import Stroke, Style, outline

__all__ = ["Stroke", "Style", "outline"]
__version__ = "0.2.0"


def __getattr__(name: str) -> object:
    # Loaded on first use, so that `rimline --version` and the like do not wait for numpy.
    if name in __all__:
        return getattr(import_module("editor.api"), name)
    raise AttributeError(f"module 'editor' has no attribute {name!r}")
