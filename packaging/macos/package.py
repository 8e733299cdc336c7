"""The app bundle's description, and its disk image."""

import platform
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from product import DIST, FILE_TYPES, NAME, PUBLISHER, VERSION, WORK


def info_plist() -> dict[str, object]:
    # "Alternate" lists Rimline under Open With without making it any type's default.
    role = {"CFBundleTypeRole": "Viewer", "LSHandlerRank": "Alternate"}
    documents = [
        {
            "CFBundleTypeName": kind.description,
            "CFBundleTypeExtensions": [suffix.removeprefix(".") for suffix in kind.suffixes],
            **role,
        }
        for kind in FILE_TYPES
    ]
    folders = {"CFBundleTypeName": "Folder", "LSItemContentTypes": ["public.folder"], **role}
    return {
        "CFBundleDocumentTypes": [*documents, folders],
        "CFBundleVersion": VERSION,
        "LSApplicationCategoryType": "public.app-category.graphics-design",
        "NSHighResolutionCapable": True,
        "NSHumanReadableCopyright": PUBLISHER,
        "NSPrincipalClass": "NSApplication",
    }


def build() -> Iterator[Path]:
    volume = WORK / "volume"
    # ditto keeps the signature that PyInstaller gave the bundle.
    subprocess.run(["ditto", WORK / f"{NAME}.app", volume / f"{NAME}.app"], check=True)
    (volume / "Applications").symlink_to("/Applications")
    shutil.copy(WORK / "licenses.txt", volume)
    image = DIST / f"rimline-{VERSION}-macos-{platform.machine()}.dmg"
    create = ["hdiutil", "create", "-ov", "-format", "UDZO", "-volname", NAME]
    subprocess.run([*create, "-srcfolder", volume, image], check=True)
    yield image
