"""Asks for one number."""

from PySide6.QtWidgets import QDialog, QVBoxLayout, QWidget

from gridlab.gui.widgets.controls import dialog_buttons, plain_label
from gridlab.gui.widgets.number_box import NumberBox
from gridlab.language import tr


def ask_number(
    parent: QWidget, question: str, value: float, low: float, high: float, whole: bool = False
) -> float | None:
    dialog = QDialog(parent)
    dialog.setWindowTitle("gridlab")
    box = NumberBox(low, high, whole=whole)
    box.set_value(value)
    box.setAccessibleName(question)
    layout = QVBoxLayout(dialog)
    layout.addWidget(plain_label(question))
    layout.addWidget(box)
    layout.addWidget(dialog_buttons(dialog, tr("OK")))
    box.setFocus()
    box.selectAll()
    is_accepted = dialog.exec()
    dialog.deleteLater()
    box.interpretText()
    return box.number if is_accepted else None
