"""The palette control: none, the sprite's own colours, or a file's."""

from editor.formats.palettes import read_palette
from editor.ui.shell.settings import Settings
from editor.ui.shell.worker import Worker
from editor.ui.widgets.choices import Segmented
from editor.ui.widgets.chrome import column
from editor.ui.widgets.control import Control
from editor.ui.widgets.dialogs import ask_file, show_error
from editor.ui.widgets.swatches import Swatches
from editor.ui.widgets.text import tooltip

_MOST_SHOWN = 64


class PaletteField(Control):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        self._reader = Worker(self, drop_stale=True)
        self.source = Segmented((None, "sprite", "file"), ("None", "Sprite", "File…"))
        self.source.edited.connect(self._choose)
        self.swatches = Swatches(columns=16)
        column(self, self.source, self.swatches)

    def _choose(self, source: str | None) -> None:
        if source != "file":
            self._edit(source)
            return
        self._display()  # Nothing changes until a file has been read.
        kinds = "Palettes (*.gpl *.hex);;All files (*)"
        if path := ask_file(self, self._settings, "folder.palette", "Load a Palette", kinds):
            self._reader.submit(
                lambda: read_palette(path), self._edit, lambda error: show_error(self, str(error))
            )

    def _display(self) -> None:
        is_list = isinstance(self.value, tuple)
        self.source.set_value("file" if is_list else self.value)
        self.swatches.setVisible(is_list)
        if is_list:
            self.swatches.set_colors(self.value[:_MOST_SHOWN])
            self.swatches.setToolTip(tooltip(f"{len(self.value)} colours"))
