"""What the views remember while their widgets are made again, as for F11 or another language.

Widgets read their words and sizes once, so the window is built anew for such a change. A view keeps
all that must outlast this in an object of its own class, which takes no arguments:

    self._state = ViewState.of(document).get(LearnState)

It reads that object when it is built, and writes to it as things change.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

Part = TypeVar("Part")


class ViewState(QObject):
    """A child of the document, which lives for as long as the program does."""

    def __init__(self, document: QObject) -> None:
        super().__init__(document)
        self._parts: dict[type, Any] = {}
        self._switches: dict[str, bool] = {}

    @classmethod
    def of(cls, document: QObject) -> "ViewState":
        return document.findChild(cls) or cls(document)

    def get(self, part: type[Part]) -> Part:
        """The one object of this class, made on first use."""
        if part not in self._parts:
            self._parts[part] = part()
        return self._parts[part]

    def keep_switches(self, actions: Mapping[str, QAction]) -> None:
        """Sets each checkable action as the one of its name last stood, and follows it."""
        switches = {key: action for key, action in actions.items() if action.isCheckable()}
        for key, action in switches.items():
            if self._switches.get(key, action.isChecked()) != action.isChecked():
                action.trigger()
        for key, action in switches.items():
            self._switches[key] = action.isChecked()
            action.toggled.connect(partial(self._switches.__setitem__, key))

    def close(self) -> None:
        """Ends the threads and processes of those parts that have a `close`."""
        for part in self._parts.values():
            if hasattr(part, "close"):
                part.close()
