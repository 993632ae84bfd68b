"""Actions as data. One declaration feeds menus, buttons, tooltips and the shortcut sheet."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence

from gridlab.gui.widgets.controls import finish_typing
from gridlab.language import tr

_BRACKETED_KEY = re.compile(r"\(&\w\)")  # as in a Chinese menu, and never on a button


class Command(NamedTuple):
    key: str
    text: str
    tip: str
    keys: str | QKeySequence.StandardKey = ""  # several are separated by "; "
    short: str = ""  # on a button, where `text` is too long
    checkable: bool = False


def make_actions(commands: Iterable[Command], parent: QObject) -> dict[str, QAction]:
    return {command.key: _action(command, parent) for command in commands}


def _action(command: Command, parent: QObject) -> QAction:
    action = QAction(tr(command.text), parent)
    action.setObjectName(command.key)
    action.triggered.connect(finish_typing)  # before whatever else it is connected to
    action.setCheckable(command.checkable)
    if command.short:
        action.setIconText(tr(command.short))
    elif (plain := _BRACKETED_KEY.sub("", action.text())) != action.text():
        action.setIconText(plain)
    if isinstance(command.keys, QKeySequence.StandardKey):
        action.setShortcuts(command.keys)
    elif command.keys:
        action.setShortcuts(QKeySequence.listFromString(command.keys))
    keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    action.setStatusTip(tr(command.tip))
    action.setToolTip(f"{tr(command.tip)} ({keys})" if keys else tr(command.tip))
    return action
