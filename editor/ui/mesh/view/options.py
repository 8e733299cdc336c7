"""How the view looks. None of it reaches an export."""

from dataclasses import dataclass

from editor.core.kinds import Color, Flag
from editor.core.params import Params, param
from editor.ui.shell import theme


@dataclass(frozen=True, kw_only=True)
class ViewOptions(Params):
    background: str = param(
        theme.CANVAS, Color(), "Background", "For the view only: exports are transparent."
    )
    anti_aliasing: bool = param(True, Flag(), "Anti-alias", "Smooths edges in the view.")
    keep_clear: bool = param(
        False,
        Flag(),
        "Keep clear",
        "Glides in by itself whenever another object hides the selected one.",
    )
