"""The Help menu's dialogs."""

import html
import re
from functools import partial
from importlib.metadata import version

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QMainWindow, QMenu, QMessageBox, QTextBrowser, QVBoxLayout

from gridlab.gui.shell.guide import show_guide
from gridlab.gui.widgets.commands import Command, make_actions
from gridlab.language import later, tr
from gridlab.pictures.colors import colors

COMMANDS = (
    Command("guide", later("User &guide"), later("Read how to use gridlab"), "F1"),
    Command("shortcuts", later("&Keyboard shortcuts"), later("List every key"), "Ctrl+/"),
    Command("about", later("&About gridlab"), later("Show the version")),
)

ON_THE_MAP = (
    (later("Arrow keys"), later("Move the selection; in Drive mode, the agent")),
    ("Q W E, A S D, Z X C", later("Drive in any direction, as the number pad does too")),
    ("N", later("Select the cell's next action")),
    (later("Enter"), later("Use the painting tool on the selected cell")),
    (later("Shift+arrow"), later("Drag the tool one cell")),
    (later("Shift-click"), later("Paint a line, or add another start")),
    ("Shift+Enter", later("Paint a line")),
    (later("I or right-click"), later("Pick the tile under the pointer")),
    ("Esc", later("Cancel the stroke, or clear the selection")),
    (later("Wheel or pinch"), later("Zoom")),
    (later("Two fingers, Space-drag or middle-drag"), later("Pan")),
)


def make_help(window: QMainWindow) -> dict[str, QAction]:
    actions = make_actions(COMMANDS, window)
    for key, show in {
        "guide": show_guide,
        "shortcuts": show_shortcuts,
        "about": show_about,
    }.items():
        actions[key].triggered.connect(partial(show, window))
    return actions


def show_shortcuts(window: QMainWindow) -> None:
    sections = {tr("On the map"): [(tr(keys), tr(text)) for keys, text in ON_THE_MAP]}
    for menu in window.menuBar().actions():
        if rows := _shortcuts_in(QMenu.menuInAction(menu)):
            sections[_plain(menu)] = rows
    style = f"white-space:pre;padding-right:18px;color:{colors().accent.name()}"
    parts = (
        f"<tr><td colspan=2 style='padding-top:10px'><b>{html.escape(title)}</b></td></tr>"
        + "".join(
            f"<tr><td style='{style}'>{html.escape(keys)}</td><td>{html.escape(text)}</td></tr>"
            for keys, text in listed
        )
        for title, listed in sections.items()
    )
    dialog = QDialog(window)
    dialog.setWindowTitle(tr("Keyboard shortcuts"))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    sheet = QTextBrowser(dialog)
    sheet.setAccessibleName(tr("Keyboard shortcuts"))
    sheet.setHtml(f"<table cellpadding=1>{''.join(parts)}</table>")
    QVBoxLayout(dialog).addWidget(sheet)
    dialog.resize(34 * window.fontMetrics().height(), int(0.85 * window.height()))
    dialog.show()


def show_about(window: QMainWindow) -> None:
    text = tr(
        "gridlab {version}: a laboratory for tabular reinforcement learning.\n\n"
        "Its methods and symbols follow Sutton & Barto, Reinforcement Learning: An Introduction, "
        "second edition. The Chinese translation is model-written.",
        version=version("gridlab"),
    )
    QMessageBox.about(window, tr("About gridlab"), text)


def _plain(action: QAction) -> str:
    return re.sub(r"\(\w\)", "", action.iconText())  # a Chinese menu has its key in brackets


def _shortcuts_in(menu: QMenu) -> list[tuple[str, str]]:
    rows = []
    for action in menu.actions():
        if submenu := QMenu.menuInAction(action):
            rows += _shortcuts_in(submenu)
        elif not action.shortcut().isEmpty():
            native = QKeySequence.SequenceFormat.NativeText
            keys = tr(" or ").join(it.toString(native) for it in action.shortcuts()[:2])
            rows.append((keys, action.statusTip() or _plain(action)))
    return rows
