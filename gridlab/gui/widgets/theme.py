"""Gives the window's controls their colours and their type."""

from functools import cache
from string import Template
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from gridlab.pictures.colors import Colors, colors_of, set_dark
from gridlab.shipped import RESOURCES

Choice = Literal["system", "light", "dark"]

LARGE_TYPE = 1.35


def apply_theme(app: QApplication, choice: Choice = "system", large: bool = False) -> None:
    """`large` is the big type for a projector."""
    usual_size, font = _set_up(app), app.font()
    font.setPointSizeF(usual_size * (LARGE_TYPE if large else 1))
    app.setFont(font)
    app.setProperty("theme", choice)
    app.setProperty("large", large)
    # Title bars and native dialogs follow this.
    schemes = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
    app.styleHints().setColorScheme(schemes.get(choice, Qt.ColorScheme.Unknown))
    _recolor(app)


def is_type_large() -> bool:
    app = QApplication.instance()
    return app is not None and bool(app.property("large"))


@cache
def _set_up(app: QApplication) -> float:
    """Sets what all themes share, once, and gives the usual size of type."""
    app.setStyle("Fusion")
    app.styleHints().colorSchemeChanged.connect(lambda _: _recolor(app))
    return max(app.font().pointSizeF(), 10)


def _recolor(app: QApplication) -> None:
    choice = app.property("theme")
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    is_dark = system_is_dark if choice == "system" else choice == "dark"
    app.setPalette(_palette(colors_of(is_dark)))
    app.setStyleSheet(_style_sheet(colors_of(is_dark)))
    set_dark(is_dark)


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
    folder = RESOURCES / "style"
    template = Template((folder / "window.qss").read_text(encoding="utf-8"))
    named = {name: it.name() for name, it in vars(c).items() if isinstance(it, QColor)}
    return template.substitute(named, folder=folder.as_posix())
