"""A plot of the rim's strength, from a surface that faces the eye to one seen edge-on."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from editor.scene.style import MeshStyle
from editor.ui.shell import theme
from editor.ui.widgets.chrome import column
from editor.ui.widgets.text import tooltip

_ANGLES = np.linspace(0, 90, 91)


class FalloffPlot(QWidget):
    def __init__(self) -> None:
        super().__init__()
        view = pg.PlotWidget(background=theme.FIELD, enableMenu=False)
        view.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)  # The panel scrolls.
        column(self, view)
        self._shown: object = None
        self.setFixedHeight(84)
        view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setToolTip(tooltip("The rim's strength as a surface turns away from the eye."))
        plot = view.getPlotItem()
        plot.hideButtons()
        plot.setContentsMargins(0, 8, 16, 0)
        plot.setRange(xRange=(0, 90), yRange=(0, 1.03), padding=0)
        font = self.font()
        font.setPixelSize(11)
        ticks = {"left": [(0, ""), (1, "1")], "bottom": [(0, "0°"), (45, "45°"), (90, "90°")]}
        for side, labels in ticks.items():
            axis = plot.getAxis(side)
            axis.setTicks([labels])
            axis.setPen(theme.BORDER)
            axis.setTextPen(theme.MUTED)
            axis.setStyle(tickFont=font, tickLength=0, hideOverlappingLabels=False)
        plot.getAxis("left").setWidth(24)
        self.curve = pg.PlotCurveItem(antialias=True, fillLevel=0)
        plot.addItem(self.curve)

    def set_style(self, style: MeshStyle) -> None:
        shown = style.rim_color, style.rim_intensity, style.rim_power
        if shown == self._shown:
            return
        self._shown = shown
        strength = style.rim_intensity * (1 - np.cos(np.radians(_ANGLES))) ** style.rim_power
        fill = QColor(style.rim_color[:7])
        self.curve.setPen(pg.mkPen(fill, width=1.5))
        fill.setAlpha(70)
        self.curve.setBrush(fill)
        self.curve.setData(_ANGLES, np.minimum(strength, 1))
