"""What a Linux desktop needs to list Rimline: menu entry, icons, file types and AppStream data."""

import datetime
from pathlib import Path

import icons
from product import APP_ID, DESCRIPTION, FILE_TYPES, NAME, PUBLISHER, SUMMARY, VERSION

_XML = '<?xml version="1.0" encoding="UTF-8"?>'


def write(share: Path) -> None:
    """Fills `share`, which is laid out like /usr/share."""
    texts = {
        "applications/rimline.desktop": _menu_entry(),
        "mime/packages/rimline.xml": _file_types(),
        f"metainfo/{APP_ID}.metainfo.xml": _appstream(),
        "icons/hicolor/scalable/apps/rimline.svg": icons.SVG.read_text(encoding="utf-8"),
    }
    for name, text in texts.items():
        made(share / name).write_text(text, encoding="utf-8")
    for side in icons.SIZES:
        icons.draw(side).save(made(share / f"icons/hicolor/{side}x{side}/apps/rimline.png"))


def made(path: Path) -> Path:
    """`path`, once its folder exists."""
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _menu_entry() -> str:
    return f"""\
[Desktop Entry]
Type=Application
Name={NAME}
GenericName=Sprite Outliner
Comment={SUMMARY}
Exec=rimline %F
Icon=rimline
Terminal=false
Categories=Graphics;2DGraphics;RasterGraphics;3DGraphics;
Keywords=sprite;outline;stroke;pixel art;atlas;rim light;
StartupWMClass={NAME}
MimeType={"".join(f"{kind.mime};" for kind in FILE_TYPES)}
"""


def _file_types() -> str:
    lines = [_XML, '<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">']
    for kind in FILE_TYPES:
        if not kind.common:
            lines += [
                f'  <mime-type type="{kind.mime}">',
                f"    <comment>{kind.description}</comment>",
                *(f'    <glob pattern="*{suffix}"/>' for suffix in kind.suffixes),
                "  </mime-type>",
            ]
    return "\n".join([*lines, "</mime-info>\n"])


def _appstream() -> str:
    media_types = "\n".join(f"    <mediatype>{kind.mime}</mediatype>" for kind in FILE_TYPES)
    return f"""\
{_XML}
<component type="desktop-application">
  <id>{APP_ID}</id>
  <name>{NAME}</name>
  <summary>{SUMMARY}</summary>
  <description><p>{DESCRIPTION}</p></description>
  <developer_name>{PUBLISHER}</developer_name>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <launchable type="desktop-id">rimline.desktop</launchable>
  <content_rating type="oars-1.1"/>
  <provides>
    <binary>rimline</binary>
{media_types}
  </provides>
  <releases>
    <release version="{VERSION}" date="{datetime.date.today()}"/>
  </releases>
</component>
"""
