"""The licences of all that a package bundles, as one text."""

import re
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from contents import Entry
from editor.core.folders import resource
from editor.ui.libraries import X11
from environment import ROOT

# For the libraries inside Python and Qt, and the wheels that carry no licence file.
TEXTS = Path(__file__).with_name("licenses")
_COVERED_BY_TEXTS = {"pyside6_essentials", "shiboken6", "ufbx"}
_LICENSE_FILE = re.compile(r"\.dist-info/(licenses/|(licen[cs]e|copying|notice))", re.IGNORECASE)


def write(path: Path, bundled: list[Entry]) -> Path:
    sections = [
        ("Rimline", _read(ROOT / "LICENSE")),
        (f"Python {sys.version.split()[0]}", _python_license()),
        *((text.stem, _read(text)) for text in sorted(TEXTS.glob("*.txt"))),
        *_distributions(bundled),
        *_x_helpers(bundled),
    ]
    parts = [f"{'=' * 72}\n{title}\n{'=' * 72}\n\n{text}" for title, text in sections]
    introduction = _read(resource("app", "licenses.txt"))
    path.write_text("\n\n".join([introduction, *parts]) + "\n", encoding="utf-8")
    return path


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace").strip("\n")


def _python_license() -> str:
    folders = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    return _read(next(file for folder in folders for file in folder.glob("LICENSE*.txt")))


def _distributions(bundled: list[Entry]) -> Iterator[tuple[str, str]]:
    """Every installed library that has a file in the bundle."""
    sources = {Path(source) for _, source, _ in bundled}
    for library in sorted(metadata.distributions(), key=lambda library: library.name.lower()):
        files = [Path(str(file.locate())) for file in library.files or ()]
        if library.name == "rimline" or sources.isdisjoint(files):
            continue
        texts = [_read(file) for file in files if _LICENSE_FILE.search(file.as_posix())]
        if not texts and library.name.lower().replace("-", "_") not in _COVERED_BY_TEXTS:
            sys.exit(f"{library.name} is bundled but has no licence file: add its text to {TEXTS}")
        yield f"{library.name} {library.version}", "\n\n".join(texts) or "Its licence is above."


def _x_helpers(bundled: list[Entry]) -> Iterator[tuple[str, str]]:
    names = {name for name, _, _ in bundled}
    for library in X11:
        if library.file in names:
            yield library.file, _read(Path("/usr/share/doc", library.debian, "copyright"))
