"""Styles, and the functions that paint them."""

from editor.strokes.drafts import Drafts
from editor.strokes.outlining import Outlined, outline, outline_stack
from editor.strokes.settling import Art, least_padding, settle
from editor.strokes.style import Stroke, Style

__all__ = [
    "Art",
    "Drafts",
    "Outlined",
    "Stroke",
    "Style",
    "least_padding",
    "outline",
    "outline_stack",
    "settle",
]
