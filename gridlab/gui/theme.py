"""How the window looks: its colours in light and dark, its colour scales and its numbers."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QApplication

Choice = Literal["system", "light", "dark"]
ScaleKind = Literal["values", "difference", "counts"]

LARGE_TYPE = 1.35

# Each is (light, dark). Those that carry a meaning come from Okabe and Ito's colour-blind-safe set.
_NAMED = {
    "window": ("#edf0f3", "#14181d"),
    "card": ("#ffffff", "#1f252c"),
    "field": ("#ffffff", "#191e24"),
    "hover": ("#f0f3f6", "#2a323b"),
    "line": ("#e3e8ed", "#323b45"),
    "border": ("#cbd3db", "#444f5b"),
    "faint": ("#9aa5b1", "#6f7b88"),
    "muted": ("#5c6977", "#a0acb9"),
    "ink": ("#1b242e", "#edf1f5"),
    "accent": ("#0072b2", "#62b8ee"),
    "accent_strong": ("#005d92", "#8accf5"),
    "accent_soft": ("#dfedf7", "#203a4e"),
    "on_accent": ("#ffffff", "#0d1a24"),
    "updated": ("#d55e00", "#ff9a47"),
    "source": ("#0072b2", "#6cc4ff"),
    "exact": ("#00875f", "#3fd1a3"),
    "warning": ("#8a5200", "#f4c566"),
    "warning_soft": ("#fdf1d8", "#3d321b"),
    "wrong": ("#c2183c", "#ff7a90"),
    "agent": ("#7b2d90", "#e3a1f5"),
    "trail": ("#ebcdf7", "#7d4d98"),
    "leap": ("#ad62cc", "#bd7fdb"),
    "fall": ("#ff7a90", "#ff7a90"),
    "problem": ("#e08a00", "#f4c566"),
    "floor": ("#eef1f5", "#2b333d"),
    "wall": ("#707c8a", "#7b8794"),
    "hazard": ("#323d49", "#0b0e12"),
    "goal": ("#008a63", "#0b8060"),
    "special": ("#a8568a", "#b0629a"),
}
_SERIES = (
    "#0072b2 #d55e00 #009e73 #cc79a7 #e69f00 #56b4e9 #6f4c9b #5c6977",
    "#62b8ee #ff9a47 #3fd1a3 #e79bc6 #f0d442 #b3e0fa #b49ae0 #a0acb9",
)
# Lightness runs one way along a sequential ramp, and `ink` can be read on all of every ramp.
_RAMPS = {
    "values": (
        "#93a0d6 #a5bfdd #bddde0 #dfeed8 #fbf7cf",
        "#2b2857 #2b3f6c #24586f #27705f #587530",
    ),
    "difference": (
        "#eda261 #f7d5b2 #f6f6f4 #bcd8ec #79b0dc",
        "#96500f #5c4026 #2d3238 #28496a #1f68a8",
    ),
    "counts": ("#f7f3fa #ddd0ec #c3a9dc #b088cc", "#2e2c3d #463866 #62448c #7f52ab"),
}


@dataclass(frozen=True)
class Colors:
    dark: bool
    series: tuple[QColor, ...]
    window: QColor
    card: QColor
    field: QColor
    hover: QColor
    line: QColor
    border: QColor
    faint: QColor
    muted: QColor
    ink: QColor
    accent: QColor
    accent_strong: QColor
    accent_soft: QColor
    on_accent: QColor  # also for text on `updated`, `source` and `exact`
    updated: QColor
    source: QColor
    exact: QColor
    warning: QColor
    warning_soft: QColor
    wrong: QColor
    agent: QColor
    trail: QColor  # `ink` can be read on it
    leap: QColor
    fall: QColor  # on `hazard`, which is dark in both themes
    problem: QColor
    floor: QColor
    wall: QColor
    hazard: QColor
    goal: QColor
    special: QColor


class _Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.choice: Choice = "system"
        self.dark = False
        self.usual_font: QFont | None = None

    def refresh(self) -> None:
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.dark = system_is_dark if self.choice == "system" else self.choice == "dark"
        app.setPalette(_palette(colors()))
        app.setStyleSheet(_style_sheet(colors()))
        self.changed.emit()


_theme = _Theme()
theme_changed = _theme.changed


def apply_theme(app: QApplication, choice: Choice = "system", large: bool = False) -> None:
    """`large` is the big type for a projector."""
    if _theme.usual_font is None:
        app.setStyle("Fusion")
        _theme.usual_font = app.font()
        _theme.usual_font.setPointSizeF(max(app.font().pointSizeF(), 10))
        app.styleHints().colorSchemeChanged.connect(_theme.refresh)
    font = QFont(_theme.usual_font)
    font.setPointSizeF(font.pointSizeF() * (LARGE_TYPE if large else 1))
    app.setFont(font)
    _theme.choice = choice
    # Title bars and native dialogs follow this.
    schemes = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
    app.styleHints().setColorScheme(schemes.get(choice, Qt.ColorScheme.Unknown))
    _theme.refresh()


def colors() -> Colors:
    """The current theme's colours. They are shared: use `faded`, and never change one."""
    return _colors(_theme.dark)


def faded(color: QColor, opacity: float) -> QColor:
    copy = QColor(color)
    copy.setAlphaF(opacity)
    return copy


@cache
def _colors(dark: bool) -> Colors:
    series = tuple(QColor(name) for name in _SERIES[dark].split())
    return Colors(dark, series, **{name: QColor(pair[dark]) for name, pair in _NAMED.items()})


def _palette(c: Colors) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(c.hover, c.card)
    for color, roles in (
        (c.card, (role.Base, role.ToolTipBase)),
        (c.hover, (role.AlternateBase,)),
        (c.ink, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (c.accent, (role.Highlight, role.Link, role.Accent)),
        (c.on_accent, (role.HighlightedText,)),
        (c.faint, (role.PlaceholderText,)),
    ):
        for each in roles:
            palette.setColor(each, color)
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, c.faint)
    return palette


def _style_sheet(c: Colors) -> str:
    folder = Path(str(files("gridlab.resources"))) / "style"
    template = Template((folder / "window.qss").read_text(encoding="utf-8"))
    named = {name: getattr(c, name).name() for name in _NAMED}
    return template.substitute(named, folder=folder.as_posix())


@contextmanager
def in_light_colors() -> Iterator[None]:
    """Nothing is painted on the screen meanwhile, so the window does not flash."""
    if not colors().dark:
        yield
        return
    try:
        _theme.dark = False
        theme_changed.emit()
        yield
    finally:
        _theme.dark = True
        theme_changed.emit()


@dataclass(frozen=True)
class ColorScale:
    """Turns numbers into the current theme's colours. Beyond its limits, the end colours hold."""

    low: float = 0.0
    high: float = 1.0
    kind: ScaleKind = "values"
    cut_low: bool = False  # whether some values lie beyond the limit, for the legend to say
    cut_high: bool = False

    @classmethod
    def fit(
        cls, values: ArrayLike, kind: ScaleKind = "values", previous: Self | None = None
    ) -> Self:
        """Round limits for `values`, NaN aside. `previous` holds for as long as it serves."""
        every = np.asarray(values).ravel()
        least = float(np.fmin.reduce(every)) if every.size else math.nan
        most = float(np.fmax.reduce(every)) if every.size else math.nan
        # A stride that shares no factor with a number of actions samples all of them.
        sample = np.append(every[:: 1 + 6 * (every.size // 20_000)], (least, most))
        finite = np.sort(sample[np.abs(sample) < 1e300])
        low, high = _robust_limits(finite, kind) if finite.size else (0.0, 0.0)
        if previous is not None and previous.kind == kind and previous._serves(low, high):
            scale = previous
        else:
            scale = cls(*_rounded_outward(low, high, kind), kind)
        unseen = (scale.high - scale.low) / 256
        return replace(
            scale, cut_low=least < scale.low - unseen, cut_high=most > scale.high + unseen
        )

    def _serves(self, low: float, high: float) -> bool:
        span = self.high - self.low
        inside = low >= self.low - 0.15 * span and high <= self.high + 0.02 * span
        return inside and high - low >= 0.55 * span

    def rgb(self, values: ArrayLike) -> NDArray[np.uint32]:
        """0xAARRGGBB for each value, as QImage and QColor.fromRgb take it. NaN is `floor`."""
        clipped = np.clip(np.asarray(values, dtype=float), self.low, self.high) - self.low
        span = self.high - self.low or 1.0
        share = np.log1p(clipped) / math.log1p(span) if self.kind == "counts" else clipped / span
        return _ramp(self.kind, _theme.dark)[np.fmin(share * 255 + 0.5, 256).astype(np.intp)]

    def color(self, value: float) -> QColor:
        return QColor.fromRgb(int(self.rgb(value)))

    @property
    def ramp(self) -> NDArray[np.uint32]:
        """The 256 colours from `low` to `high`."""
        return _ramp(self.kind, _theme.dark)[:256]

    @property
    def decimals(self) -> int:
        """How many decimals tell values on this scale apart, on a map."""
        if self.kind == "counts":
            return 0
        largest = max(abs(self.low), abs(self.high))
        return 0 if largest >= 1000 else 1 if largest > 5 else 2 if largest > 0.1 else 3


def _robust_limits(ordered: NDArray[np.float64], kind: ScaleKind) -> tuple[float, float]:
    distinct = np.unique(ordered)  # or the entries still at their initial value would decide
    if kind == "counts":
        return 0.0, float(distinct[-1])
    if kind == "difference":
        sizes = np.sort(np.abs(distinct))
        typical = sizes[int(0.75 * (sizes.size - 1))] or sizes[-1]
        reach = float(sizes[sizes <= 4 * typical][-1])
        return -reach, reach
    # Only the low end is cut: a prize spreads to its neighbours, while a penalty is avoided.
    middle, high = distinct[(distinct.size - 1) // 2], distinct[-1]
    quartile = ordered[(ordered.size + 2) // 4]
    low = distinct[distinct >= high - max(2.25 * (high - middle), 1.15 * (high - quartile))][0]
    low -= 0.25 * (high - low)  # so that what is cut off has a colour of its own
    # What is left after a cut must not blow up differences too small to read.
    return float(max(min(low, high - 0.1 * abs(high)), distinct[0])), float(high)


def _rounded_outward(low: float, high: float, kind: ScaleKind) -> tuple[float, float]:
    if high - low <= 1e-9 * max(1.0, abs(high)):
        reach = max(1.0, abs(high) / 10)
        return (0.0, reach) if kind == "counts" else (low - reach, high + reach)
    step = 10.0 ** math.floor(math.log10((high - low) / 3))
    step *= 5 if high - low > 20 * step else 1
    step = max(step, 1.0) if kind == "counts" else step
    return math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step


@cache
def _ramp(kind: ScaleKind, dark: bool) -> NDArray[np.uint32]:
    stops = np.array([list(bytes.fromhex(name[1:])) for name in _RAMPS[kind][dark].split()])
    places = np.linspace(0, len(stops) - 1, 256)
    red, green, blue = (
        np.interp(places, range(len(stops)), channel).round().astype(np.uint32)
        for channel in stops.T
    )
    ramp = 0xFF000000 | red << 16 | green << 8 | blue
    return np.append(ramp, _colors(dark).floor.rgb()).astype(np.uint32)
