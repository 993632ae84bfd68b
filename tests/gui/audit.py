"""Finds text that is cut, shortened, overlapping or off the screen.

A test takes the `audited` fixture, which is the window in each of LOOKS, brings it into some state,
and calls `audited.audit()`, or `audited.audit(dialog)`. That tries each of SCREENS.

    pytest tests/gui/test_layout.py -k "first and wide-en-usual"    one case
    GRIDLAB_AUDIT=all pytest -k layout                              every font, language and mode
    GRIDLAB_SHOTS=folder pytest -k layout                           saves a picture of each

Maps and plots place their own labels, and their own tests hold them to the same rules.
"""

import os
import re
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QRect, QSize, Qt, QTimer
from PySide6.QtGui import QFont, QFontMetrics
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QListView,
    QScrollArea,
    QSizeGrip,
    QStyle,
    QStyleOptionComboBox,
    QTableView,
    QTextEdit,
    QWidget,
)

from gridlab.gui.widgets import preferences
from gridlab.gui.widgets.controls import Chooser
from tests import fonts
from tests.gui.lab import Lab, wait_until

FONTS = {"wide": fonts.WIDE, "middling": fonts.MIDDLING, "narrow": fonts.NARROW}
SCREENS = ((1920, 1080), (1440, 900), (1280, 720))
TITLE_BAR = 30
SLACK = 1  # pixel, for rounding
Role = Qt.ItemDataRole
_GAP = re.compile(
    r"^[ \-/\u2028]|[\u2e80-\uffef“”]"
)  # around a line's end; Chinese breaks anywhere


class Look(NamedTuple):
    font: str
    language: str
    mode: str

    def __str__(self):
        return "-".join(self)


EVERY_LOOK = [Look(*it) for it in product(FONTS, ("en", "zh_CN"), ("usual", "presenting"))]
# Each font in both modes, and each language in both. The widest and the tallest text are there.
LOOKS = [
    Look("wide", "en", "usual"),
    Look("wide", "en", "presenting"),
    Look("middling", "en", "usual"),
    Look("middling", "zh_CN", "presenting"),
    Look("narrow", "zh_CN", "usual"),
    Look("narrow", "en", "presenting"),
]
if os.environ.get("GRIDLAB_AUDIT") == "all":
    LOOKS = EVERY_LOOK


class AuditedLab(Lab):
    """Gathers the faults of all its audits in `found`, so that one does not hide the next."""

    def __init__(self, look, name):
        fonts.use_font(QApplication.instance(), FONTS[look.font])
        preferences.set_language(look.language)
        super().__init__()
        self.look, self.found, self._name, self._audits = look, {}, name, 0
        if look.mode == "presenting":
            self.do("presentation")
        self.fit_to(SCREENS[-1])

    def close(self):
        fonts.use_font(QApplication.instance())
        super().close()

    def fit_to(self, screen):
        width, height = screen
        room = QSize(width, height - TITLE_BAR * (self.look.mode == "usual"))
        self.resize(room.width(), room.height())
        return room

    def audit(self, dialog=None, state="", smallest_only=False):
        """`state` names this audit in the report."""
        wait_until(lambda: not self.view.why.is_working, "the closing line")
        self._audits += 1
        state = state or str(self._audits)
        for screen in SCREENS[-1:] if dialog or smallest_only else SCREENS:
            room, shown = self.fit_to(screen), dialog or self.window
            for fault in faults(shown, room):
                self.found.setdefault(fault, f"{state} at {screen[0]}x{screen[1]}")
            if folder := os.environ.get("GRIDLAB_SHOTS"):
                name = re.sub(r"\W+", "-", f"{self._name} {state} {screen[0]}")
                shown.grab().save(str(Path(folder, f"{name}.png")))

    def audit_dialog(self, show, state=""):
        """`show` is a command's key or a function, and opens a dialog. This closes it again."""
        seen = []

        def look():
            shown = [it for it in QApplication.topLevelWidgets() if it.inherits("QDialog")]
            if not seen and (dialog := next((it for it in shown if it.isVisible()), None)):
                seen.append(dialog)
                self.audit(dialog, state or (show if isinstance(show, str) else ""))
                dialog.reject()

        timer = QTimer(interval=0, timeout=look)
        timer.start()
        (self.window.commands[show].trigger if isinstance(show, str) else show)()
        look()
        timer.stop()
        assert seen, f"{show} opened no dialog"


def faults(window, room):
    found = []
    if window.width() > room.width() or window.height() > room.height():
        found.append(f"{_name(window)} is larger than the screen")
    for widget in (window, *window.findChildren(QWidget)):
        if widget.isVisible() and widget.window() is window:
            found += [f"{_name(widget)} {fault}" for fault in _faults_of(widget)]
    return found


def _faults_of(widget):
    yield from _misplaced(widget)
    for kind, check in _CHECKS:
        if isinstance(widget, kind):
            yield from check(widget)


def _name(widget):
    """Such as `LearnView/Table`: the last of gridlab's own classes around it, then its own."""
    names, parent = [type(widget).__name__], widget.parentWidget()
    while parent is not None and len(names) < 3:
        if type(parent).__module__.startswith("gridlab"):
            names.insert(0, type(parent).__name__)
        parent = parent.parentWidget()
    return "/".join(names)


def _misplaced(widget):
    parent = widget.parentWidget()
    if widget.isWindow():
        return
    area = parent.parentWidget()
    if isinstance(area, QScrollArea) and parent is area.viewport():
        if widget.width() > parent.width() and not area.horizontalScrollBar().isVisible():
            yield "is wider than the area that it scrolls in"
    elif not isinstance(parent, QAbstractScrollArea) and not widget.size().isEmpty():
        inside = parent.rect().adjusted(-SLACK, -SLACK, SLACK, SLACK)
        if not inside.contains(widget.geometry()):
            yield "sticks out of its parent"
    if widget.layout() is not None or widget.inherits("QSplitter"):
        children = [
            it
            for it in widget.children()
            if isinstance(it, QWidget) and it.isVisible() and not it.isWindow()
            if not isinstance(it, QSizeGrip) and not it.inherits("QSplitterHandle")
        ]
        for one, other in combinations(children, 2):
            shared = one.geometry().intersected(other.geometry())
            if min(shared.width(), shared.height()) > SLACK:
                yield f"has a {type(one).__name__} that overlaps a {type(other).__name__}"


def _fits(metrics, text, room, wraps=False):
    flags = Qt.TextFlag.TextWordWrap if wraps else 0
    needed = metrics.boundingRect(QRect(0, 0, room.width(), 0), flags, text)
    return needed.width() <= room.width() + SLACK and needed.height() <= room.height() + 2 * SLACK


def _label(label):
    text = label.text()
    if text.endswith("…") and text[:-1] in label.toolTip() and text not in label.toolTip():
        yield f"shortens its text to {text!r}"
    elif text and label.textFormat() == Qt.TextFormat.PlainText:
        if not _fits(label.fontMetrics(), text, label.contentsRect(), label.wordWrap()):
            yield f"cuts {text!r}"
    elif text and label.wordWrap():
        if label.heightForWidth(label.width()) > label.height() + SLACK:
            yield f"cuts {text!r}"
    elif text and label.sizeHint().width() > label.width() + SLACK:
        yield f"cuts {text!r}"


def _button(button):
    """A tool button asks for a space on either side of its text, and can do without."""
    metrics = button.fontMetrics()
    spare = metrics.horizontalAdvance("  ") if button.inherits("QToolButton") else SLACK
    is_narrow = button.width() + spare < button.sizeHint().width()
    if button.text() and (is_narrow or button.height() < metrics.height()):
        yield f"cuts {button.text()!r}"


def _chooser(box):
    option = QStyleOptionComboBox()
    box.initStyleOption(option)
    room = box.style().subControlRect(
        QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField, box
    )
    text = box.currentText() or box.placeholderText()
    if text and not _fits(box.fontMetrics(), text, room, isinstance(box, Chooser)):
        yield f"cuts {text!r}"


def _number(box):
    """Other fields hold text of any length, and scroll."""
    if box.fontMetrics().horizontalAdvance(box.text()) > box.findChild(QLineEdit).width() - 2:
        yield f"cuts {box.text()!r}"


def _document(view):
    if view.document().size().width() > view.viewport().width() + SLACK:
        yield f"is too narrow for {view.toPlainText()[:40]!r}"
    if view.viewport().height() < view.fontMetrics().height():
        yield "has no room for a line"
    block = view.document().begin()
    while block.isValid():
        text, layout = block.text(), block.layout()
        for start in (layout.lineAt(n).textStart() for n in range(1, layout.lineCount())):
            if not _GAP.search(text[start - 1 : start + 1]):
                yield f"breaks a term: {text[:start][-12:]!r}, {text[start:][:12]!r}"
        block = block.next()


def _text_width(view, index):
    font = index.data(Role.FontRole)
    metrics = QFontMetrics(font.resolve(view.font()) if isinstance(font, QFont) else view.font())
    text = str(index.data() or "")
    icon = 0 if index.data(Role.DecorationRole) is None else metrics.height()
    return text, metrics.size(0, text).width() + icon, metrics


def _table(view):
    model, sight, header = view.model(), view.viewport().rect(), view.horizontalHeader()
    if model is None or not model.rowCount():
        return
    if sight.height() < view.rowHeight(0):
        yield "has no room for a row"
    last = view.rowAt(sight.bottom())
    rows = range(max(view.rowAt(0), 0), model.rowCount() if last < 0 else last + 1)
    for column in range(model.columnCount()):
        left, width = view.columnViewportPosition(column), view.columnWidth(column)
        if not width or left >= sight.width() or left + width <= 0:
            continue
        if left < -SLACK or left + width > sight.width() + SLACK:
            yield "shows a part of a column"
        title = str(model.headerData(column, Qt.Orientation.Horizontal) or "")
        if header.isVisible() and header.fontMetrics().size(0, title).width() > width:
            yield f"cuts the heading {title!r}"
        for row in rows:
            text, needed, metrics = _text_width(view, model.index(row, column))
            room = QRect(0, 0, width - 6, view.rowHeight(row))
            if needed > width - 2 and not (view.wordWrap() and _fits(metrics, text, room, True)):
                yield f"cuts a cell such as {text!r}"
                break


def _list(view):
    for row in range(view.model().rowCount(view.rootIndex())):
        index = view.model().index(row, 0, view.rootIndex())
        text, needed, metrics = _text_width(view, index)
        room = view.visualRect(index)
        room.setWidth(min(room.width(), view.viewport().width()))
        if needed > room.width() and not (view.wordWrap() and _fits(metrics, text, room, True)):
            yield f"cuts {text!r}"


_CHECKS = (
    (QLabel, _label),
    (QAbstractButton, _button),
    (QComboBox, _chooser),
    (QAbstractSpinBox, _number),
    (QTextEdit, _document),
    (QTableView, _table),
    (QListView, _list),
)
