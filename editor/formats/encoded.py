"""What an encoder hands back. Encoders never touch the disk."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Encoded:
    files: tuple[tuple[str, bytes], ...]
    """Each file's name and contents, in the order to write them."""
    notes: tuple[str, ...] = ()
    """What the user should be told, such as that the format had to change."""
