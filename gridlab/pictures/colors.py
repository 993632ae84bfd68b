"""The colours of pictures and of the window, in light and in dark."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QColor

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
    "route": ("#fff3c4", "#4d4420"),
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
    route: QColor  # `ink` can be read on it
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
    dark = False


_theme = _Theme()
theme_changed = _theme.changed


def set_dark(is_dark: bool) -> None:
    _theme.dark = is_dark
    theme_changed.emit()


def colors() -> Colors:
    """The current theme's colours. They are shared: use `faded`, and never change one."""
    return colors_of(_theme.dark)


def agent_color(agent: int) -> QColor:
    return colors().series[agent % len(colors().series)]


def faded(color: QColor, opacity: float) -> QColor:
    copy = QColor(color)
    copy.setAlphaF(opacity)
    return copy


def mixed(color: QColor, ground: QColor, share: float) -> QColor:
    """As `faded` would look on that ground, but opaque."""
    pairs = zip(color.getRgb(), ground.getRgb(), strict=True)  # type: ignore[call-overload]
    return QColor(*(round(share * own + (1 - share) * other) for own, other in pairs))


@cache
def colors_of(dark: bool) -> Colors:
    series = tuple(QColor(name) for name in _SERIES[dark].split())
    return Colors(dark, series, **{name: QColor(pair[dark]) for name, pair in _NAMED.items()})


@contextmanager
def in_light_colors() -> Iterator[None]:
    """For painting a file. The window is not told, and must not be painted meanwhile."""
    was_dark, _theme.dark = _theme.dark, False
    try:
        yield
    finally:
        _theme.dark = was_dark
