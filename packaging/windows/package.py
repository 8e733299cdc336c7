"""The per-user installer and the portable zip."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from product import DIST, FILE_TYPES, NAME, PUBLISHER, VERSION, WORK


def version_resource() -> object:
    """What Explorer shows of a program. Its description is the name under "Open with"."""
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, VERSION.split(".")[:3]), 0)
    strings = {
        "CompanyName": PUBLISHER,
        "FileDescription": NAME,
        "FileVersion": VERSION,
        "ProductName": NAME,
        "ProductVersion": VERSION,
    }
    english = info.StringTable("040904B0", [info.StringStruct(*pair) for pair in strings.items()])
    languages = info.VarFileInfo([info.VarStruct("Translation", [0x0409, 0x04B0])])
    return info.VSVersionInfo(
        info.FixedFileInfo(numbers, numbers), [info.StringFileInfo([english]), languages]
    )


def build() -> Iterator[Path]:
    program = (WORK / "rimline").rename(WORK / f"{NAME}-{VERSION}")
    shutil.copy(WORK / "licenses.txt", program)
    stem = DIST / f"rimline-{VERSION}-windows-x64"
    yield Path(shutil.make_archive(str(stem), "zip", WORK, program.name))
    installer = DIST / f"{stem.name}-setup.exe"
    script = _installer_script(program, installer)
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    if makensis := shutil.which("makensis") or shutil.which("makensis", path=usual):
        subprocess.run([makensis, "-V2", script], check=True)
        yield installer
    else:
        print(f"The installer needs NSIS 3, which was not found. It is built by: makensis {script}")


def _installer_script(program: Path, installer: Path) -> Path:
    suffixes = [suffix for kind in FILE_TYPES for suffix in kind.suffixes]
    # Paths are relative to the script, so that a Linux makensis can read them under Wine too.
    settings = [
        f'!define VERSION "{VERSION}"',
        f'!define PUBLISHER "{PUBLISHER}"',
        f'!define PROGRAM "{program.name}"',
        f'!define INSTALLER "{os.path.relpath(installer, WORK).replace(os.sep, "/")}"',
        "!macro ForEachSuffix ACTION",
        *(f'  !insertmacro ${{ACTION}} "{suffix}"' for suffix in suffixes),
        "!macroend",
    ]
    (WORK / "settings.nsh").write_text("\n".join(settings) + "\n", encoding="utf-8")
    return Path(shutil.copy(Path(__file__).with_name("installer.nsi"), WORK))
