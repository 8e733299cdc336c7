"""The one refusal that the user can overrule."""

from collections.abc import Container
from pathlib import Path

from editor.core.errors import FileError

Consent = bool | Container[Path]
"""The conflicting files that may be replaced: all, none, or these."""


class Conflict(FileError):
    """An output would replace a file that is not Rimline's to replace unasked."""

    def is_settled_by(self, overwrite: Consent) -> bool:
        return overwrite if isinstance(overwrite, bool) else self.path in overwrite
