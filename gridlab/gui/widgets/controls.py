"""The small widgets that all panels share."""

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QWheelEvent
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
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from gridlab.language import tr

GAP = 8  # between cards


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
    if isinstance(field := QApplication.focusWidget(), QAbstractSpinBox | QLineEdit):
        field.clearFocus()
        field.setFocus()


def scrolling(content: QWidget) -> QScrollArea:
    """Lets `content` scroll up and down where it does not fit."""
    content.setProperty("role", "plain")
    area = QScrollArea()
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

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setContentsMargins(0, 0, 0, 0)
        self.setSpacing(5)
        self.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)

    def add(self, name: str, widget: QWidget, tip: str) -> None:
        label = plain_label(name)
        label.setBuddy(widget)
        label.setToolTip(tip)
        widget.setToolTip(tip)
        widget.setAccessibleName(name)
        self.addRow(label, widget)


class Fold(QWidget):
    """A title that shows and hides `content`."""

    def __init__(self, title: str, content: QWidget, parent: QWidget | None = None) -> None:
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
        layout.addWidget(content)
        self._show(False)

    def set_open(self, is_open: bool) -> None:
        self.button.setChecked(is_open)

    def _show(self, is_open: bool) -> None:
        self.button.setText(f"{'▾' if is_open else '▸'} {self._title}")
        self.content.setVisible(is_open)


class Segmented(QWidget):
    """A row of toggle buttons, one of them on. `choices` maps keys to their labels."""

    chosen = Signal(str)  # by the user, never by `set_current`

    def __init__(self, choices: Mapping[str, str], parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.buttons: dict[str, QToolButton] = {}
        self._group = QButtonGroup(self)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        for index, (key, label) in enumerate(choices.items()):
            button = self.buttons[key] = QToolButton(self)
            button.setText(label)
            button.setAccessibleName(label)
            button.setCheckable(True)
            button.setChecked(index == 0)
            self._group.addButton(button, index)
            layout.addWidget(button)
        self._group.idClicked.connect(self._announce)

    @property
    def current(self) -> str:
        return list(self.buttons)[self._group.checkedId()]

    def set_current(self, key: str) -> None:
        self.buttons[key].setChecked(True)

    def _announce(self) -> None:
        self.chosen.emit(self.current)


class Chooser(QComboBox):
    """A combo box that can be narrow and lets the wheel pass. `choices` maps keys to labels."""

    chosen = Signal(str)  # by the user, never by `set_current`

    def __init__(self, choices: Mapping[str, str], parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(24)
        for key, label in choices.items():
            self.addItem(label, key)
        self.activated.connect(self._announce)

    @property
    def current(self) -> str:
        return self.currentData()

    def set_current(self, key: str) -> None:
        self.setCurrentIndex(self.findData(key))

    def minimumSizeHint(self) -> QSize:
        return QSize(4 * self.fontMetrics().height(), super().minimumSizeHint().height())

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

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
