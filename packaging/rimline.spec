# The PyInstaller description for every platform. Run it through build.py.
import sys

import contents
import icons
import notices
from environment import ROOT
from product import APP_ID, NAME, VERSION, WORK

found = Analysis(
    ["launch.py"],
    pathex=[str(ROOT)],
    hiddenimports=contents.own_modules(),
    excludes=contents.UNUSED_MODULES,
)
# PySide6's start-up hook would load Qt into the command line and every worker, and point other Qt
# programs at our plugins. The wheel finds them unaided, except in a macOS bundle's layout.
scripts = [s for s in found.scripts if sys.platform == "darwin" or s[0] != "pyi_rth_pyside6"]
files = contents.trimmed(found.binaries + found.datas)
licenses = notices.write(WORK / "licenses.txt", [*found.pure, *scripts, *files])
files += contents.resources(licenses)
modules = PYZ(found.pure)


def program(name, **options):
    utf8 = [("X utf8", None, "OPTION")]  # Any file name stays readable in redirected output.
    return EXE(modules, scripts, utf8, exclude_binaries=True, name=name, upx=False, **options)


if sys.platform == "win32":
    from windows.package import version_resource

    details = {"icon": str(icons.write_ico(WORK / "rimline.ico")), "version": version_resource()}
    programs = [program(NAME, console=False, **details), program("rimline-cli", **details)]
else:
    programs = [program("rimline", console=sys.platform != "darwin")]

# A folder, not one file: it starts at once, and Qt's libraries stay replaceable.
folder = COLLECT(*programs, files, name="rimline", upx=False)

if sys.platform == "darwin":
    from macos.package import info_plist

    BUNDLE(
        folder,
        name=f"{NAME}.app",
        icon=str(icons.write_icns(WORK / "rimline.icns")),
        bundle_identifier=APP_ID,
        version=VERSION,
        info_plist=info_plist(),
    )
