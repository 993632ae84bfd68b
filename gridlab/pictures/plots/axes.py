"""The themed plot that all views share, and ways to keep long curves quick and readable."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPen
from PySide6.QtWidgets import QWidget

from gridlab.pictures.colors import colors, faded, theme_changed

POINTS_DRAWN = 600  # about a plot's width in pixels


class _Axis(pg.AxisItem):
    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [_tick(value) for value in values]


def _tick(value: float) -> str:
    if 1e6 <= abs(value) < 1e9:
        text = f"{value / 1e6:.6g}M"
    elif 1e4 <= abs(value) < 1e6:
        text = f"{value / 1e3:.6g}k"
    else:
        text = f"{round(value, 12) + 0.0:,.6g}"
    return text.replace("-", "−")


class Plot(pg.PlotWidget):
    """Its owner sets the ranges. The mouse neither pans nor zooms."""

    def __init__(self, parent: QWidget | None = None) -> None:
        axes = {side: _Axis(side, maxTickLength=4) for side in ("left", "bottom")}
        super().__init__(parent, axisItems=axes, enableMenu=False)
        self.setMouseEnabled(x=False, y=False)
        self.hideButtons()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.disableAutoRange()
        self.getPlotItem().setContentsMargins(0, 6, 12, 0)
        for axis in axes.values():
            axis.enableAutoSIPrefix(False)
            axis.setStyle(maxTickLevel=0, maxTextLevel=0, tickTextOffset=4)
        theme_changed.connect(self._follow_theme)
        self.restyle()

    def _follow_theme(self) -> None:
        if self.getPlotItem() is not None:  # `close` takes it away
            self.restyle()

    def restyle(self) -> None:
        self.setBackground(colors().card)
        for side in ("left", "bottom"):
            axis = self.getAxis(side)
            axis.setPen(QPen(colors().border, 1))  # not cosmetic, so it grows with a picture
            axis.setTextPen(colors().muted)
            axis.setTickFont(self.font())
            axis.label.setFont(self.font())

    def add_curve(self) -> pg.PlotCurveItem:
        curve = pg.PlotCurveItem(antialias=True, connect="finite")
        curve.setSegmentedLineMode("on")  # twenty times quicker for wide, smooth lines
        self.addItem(curve, ignoreBounds=True)
        return curve


def pen(
    color: QColor, width: float = 1, opacity: float = 1, style: Qt.PenStyle = Qt.PenStyle.SolidLine
) -> QPen:
    return pg.mkPen(faded(color, opacity), width=width, style=style)


def readable_range(curves: list[np.ndarray], also: tuple[float, ...] = ()) -> tuple[float, float]:
    """Limits that show the later part of every curve whole, and the early part only as far as it
    does not flatten the rest. The values in `also` are always in view."""
    finite = [kept for curve in curves if len(kept := curve[np.isfinite(curve)])]
    anchors = np.array([value for value in also if np.isfinite(value)])
    everything = np.concatenate([anchors, *finite])
    if not len(everything):
        return 0.0, 1.0
    settled = np.concatenate([anchors, *(curve[len(curve) // 4 :] for curve in finite)])
    low, high = settled.min(), settled.max()
    slack = 0.5 * max(high - low, abs(high), abs(low)) or np.ptp(everything)
    low, high = max(everything.min(), low - slack), min(everything.max(), high + slack)
    margin = 0.08 * (high - low) or 0.1 * abs(high) or 1.0
    return float(low - margin), float(high + margin)
