"""The public art and models that tests marked `corpus` read."""

from pathlib import Path

SHARED = Path(__file__).resolve().parents[2] / "shared"
ART = SHARED / "art"
MODELS = SHARED / "models"


def files(folder, pattern="*.png"):
    """The matching files. Without the corpus, the folder alone, so that a test still reports."""
    return sorted(folder.rglob(pattern)) or [folder]


def short_name(path):
    """A test id for a corpus file."""
    return path.relative_to(SHARED).as_posix()
