"""The small widgets that all panels share."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QEvent, QRect, QSize, Qt, Signal
from PySide6.QtGui import QAction, QPainter, QPaintEvent, QPalette, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QApplication,
    QButtonGroup,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QScrollArea,
    QStyle,
    QStyleOptionComboBox,
    QTextEdit,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from gridlab.language import tr

GAP = 8  # between cards
WRAPPED = Qt.TextFlag.TextWordWrap.value | Qt.AlignmentFlag.AlignVCenter.value


def em(widget: QWidget) -> int:
    """The size of the widget's type, in pixels. Sizes that no text decides are multiples of it."""
    return widget.fontInfo().pixelSize()


class Card(QFrame):
    """A rounded panel. Add to its `body`."""

    def __init__(self, title: str = "", parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setProperty("role", "card")
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(12, 8, 12, 8)
        self.body.setSpacing(6)
        if title:
            self.setAccessibleName(title)
            self.body.addWidget(heading(title))


def plain_label(text: str = "", role: str = "") -> QLabel:
    """A label that never reads its text as markup. `role` is "muted" or "heading"."""
    label = QLabel(text)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setProperty("role", role)
    return label


def finish_typing() -> None:
    """A field hands over what was typed only when it loses the focus."""
    if isinstance(field := QApplication.focusWidget(), QAbstractSpinBox | QLineEdit | QTextEdit):
        field.clearFocus()
        field.setFocus()


class _Scroller(QScrollArea):
    """Asks for the width that its content needs, since it does not scroll sideways."""

    def minimumSizeHint(self) -> QSize:
        content, least = self.widget(), super().minimumSizeHint()
        if content is not None:
            bar = self.verticalScrollBar().sizeHint().width()
            least.setWidth(content.minimumSizeHint().width() + bar)
        return least

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return super().event(event)


def scrolling(content: QWidget) -> QScrollArea:
    """Lets `content` scroll up and down where it does not fit."""
    content.setProperty("role", "plain")
    area = _Scroller()
    area.setWidget(content)
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return area


def heading(text: str) -> QLabel:
    return plain_label(text, "heading")


def action_button(action: QAction, role: str = "") -> QToolButton:
    """A flat button. `role` is "primary" or "compact"."""
    button = QToolButton()
    button.setProperty("role", role)
    button.setDefaultAction(action)
    button.setAccessibleName(action.iconText())
    return button


def set_role(button: QToolButton, role: str) -> None:
    if (button.property("role") or "") != role:
        button.setProperty("role", role)
        button.setStyleSheet("* {}")  # makes Qt style and measure the button afresh


def dialog_buttons(dialog: QDialog, accept: str) -> QDialogButtonBox:
    """A button that says `accept`, and Cancel, in the platform's order and in our language."""
    buttons = QDialogButtonBox(dialog)
    buttons.addButton(accept, QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
    buttons.addButton(tr("Cancel"), QDialogButtonBox.ButtonRole.RejectRole).setAutoDefault(False)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    return buttons


class Form(QFormLayout):
    """Labelled fields, each with an accessible name and a tooltip."""

    LABEL_EMS = 7.1  # at least, so that the fields of one form line up with the next one's

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setContentsMargins(0, 0, 0, 0)
        self.setSpacing(5)
        self.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        self.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)

    def add(self, name: str, widget: QWidget, tip: str) -> None:
        label = self._label(name, widget, tip)
        label.setMinimumWidth(max(label.sizeHint().width(), round(self.LABEL_EMS * em(label))))
        self.addRow(label, widget)

    def add_on_one_line(self, name: str, widget: QWidget, tip: str) -> QWidget:
        """For a field that is too wide for the column. Gives the row."""
        row = QWidget()
        layout = QHBoxLayout(row)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._label(name, widget, tip))
        layout.addWidget(widget, 1)
        self.addRow(row)
        return row

    @staticmethod
    def _label(name: str, widget: QWidget, tip: str) -> QLabel:
        label = plain_label(name)
        label.setBuddy(widget)
        label.setToolTip(tip)
        widget.setToolTip(tip)
        widget.setAccessibleName(name)
        return label


class Fold(QWidget):
    """A title that shows and hides `content`. With none, it ends a list that it lengthens."""

    def __init__(self, title: str, content: QWidget | None, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._title, self.content = title, content
        self.button = QToolButton(self)
        self.button.setProperty("role", "fold")
        self.button.setCheckable(True)
        self.button.setAccessibleName(title)
        self.button.setToolTip(tr("Show or hide this section"))
        self.button.toggled.connect(self._show)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addWidget(self.button)
        if content is not None:
            layout.addWidget(content)
        self._show(False)

    def set_open(self, is_open: bool) -> None:
        self.button.setChecked(is_open)

    def keep_in(self, folds: dict[str, bool]) -> None:
        """Opens or closes as `folds` says, and keeps that up to date."""
        key = type(self.parentWidget()).__name__  # its title changes with the language
        self.set_open(folds.get(key, self.button.isChecked()))
        self.button.toggled.connect(partial(folds.__setitem__, key))

    def _show(self, is_open: bool) -> None:
        self.button.setText(f"{'▾' if is_open else '▸'} {self._title}")
        if self.content is not None:
            self.content.setVisible(is_open)
        elif is_open:
            self.button.setText(f"▴ {tr('Fewer')}")


class Segmented(QWidget):
    """A row of toggle buttons, one of them on. `choices` maps keys to their labels."""

    chosen = Signal(str)  # by the user, never by `set_current`

    def __init__(self, choices: Mapping[str, str], parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.buttons: dict[str, QToolButton] = {}
        self._group = QButtonGroup(self)
        self.items = QHBoxLayout(self)
        self.items.setContentsMargins(0, 0, 0, 0)
        self.items.setSpacing(2)
        for key, label in choices.items():
            self.add(key, label)
        self._group.idClicked.connect(self._announce)

    def add(self, key: str, label: str) -> QToolButton:
        button = QToolButton(self)
        button.setText(label)
        button.setAccessibleName(label)
        button.setCheckable(True)
        button.setChecked(not self.buttons)
        self._group.addButton(button, len(self.buttons))
        self.items.addWidget(button)
        self.buttons[key] = button
        return button

    @property
    def current(self) -> str:
        return list(self.buttons)[self._group.checkedId()]

    def set_current(self, key: str) -> None:
        self.buttons[key].setChecked(True)

    def _announce(self) -> None:
        self.chosen.emit(self.current)


class Chooser(QComboBox):
    """A combo box that wraps a long choice and lets the wheel pass. `choices` maps keys to text."""

    CHROME = 36  # pixels of frame, padding and arrow
    UNBROKEN_EMS = 9  # a choice up to this wide asks for a single line

    chosen = Signal(str)  # by the user, never by `set_current`

    def __init__(self, choices: Mapping[str, str], parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(24)
        for key, label in choices.items():
            self.addItem(label, key)
        self.activated.connect(self._announce)
        self.currentIndexChanged.connect(self._measure_again)

    @property
    def current(self) -> str:
        return self.currentData()

    def set_current(self, key: str) -> None:
        self.setCurrentIndex(self.findData(key))

    def setPlaceholderText(self, text: str) -> None:
        super().setPlaceholderText(text)
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        texts = (self._text, *map(self.itemText, range(self.count())))
        widest = max(map(self.fontMetrics().horizontalAdvance, texts))
        return QSize(widest + self.CHROME + GAP, self._height())

    def minimumSizeHint(self) -> QSize:
        whole = self.fontMetrics().horizontalAdvance(self._text)
        unbroken = self.UNBROKEN_EMS * em(self)
        width = whole if whole <= unbroken else self._wrapped(unbroken).width()
        return QSize(min(width, 2 * unbroken) + self.CHROME + GAP, self._height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._height() != self.height():
            self.updateGeometry()

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        with QPainter(self) as painter:
            self.style().drawComplexControl(
                QStyle.ComplexControl.CC_ComboBox, option, painter, self
            )
            painter.setPen(self.palette().color(QPalette.ColorRole.Text))
            painter.drawText(self.rect().adjusted(8, 0, 10 - self.CHROME, 0), WRAPPED, self._text)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    @property
    def _text(self) -> str:
        return self.currentText() or self.placeholderText()

    def _wrapped(self, width: int) -> QRect:
        return self.fontMetrics().boundingRect(QRect(0, 0, width, 0), WRAPPED, self._text)

    def _height(self) -> int:
        one_line = self.fontMetrics().height()
        is_placed = self.testAttribute(Qt.WidgetAttribute.WA_Resized)
        lines = self._wrapped(self.width() + 2 - self.CHROME).height() if is_placed else 0
        return super().minimumSizeHint().height() + (lines - one_line) * (lines > 1.7 * one_line)

    def _measure_again(self) -> None:
        self.updateGeometry()

    def _announce(self) -> None:
        self.chosen.emit(self.current)


class Notice(QLabel):
    """A tinted line of plain text, hidden while it has none. `role` is "warning" or "info"."""

    def __init__(self, role: str = "warning", parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setProperty("role", role)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.hide()

    def say(self, text: str) -> None:
        self.setText(text)
        self.setVisible(bool(text))
