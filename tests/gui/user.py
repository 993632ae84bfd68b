"""Stands in for the person at a modal dialog."""

from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox, QProgressDialog

from gridlab.gui.widgets.number_box import NumberBox


class User(QObject):
    """Answers each dialog with the next of `answers`: a button's text, a path, a number, or a
    function of the dialog."""

    def __init__(self, qtbot):
        super().__init__()
        self.qtbot, self.answers, self.read, self.surprises = qtbot, [], [], []
        self.timer = QTimer(self, interval=5, timeout=self.look)
        self.timer.start()

    def will(self, *answers):
        self.answers += answers

    def look(self):
        dialog = QApplication.activeModalWidget()
        if dialog is None or isinstance(dialog, QProgressDialog):
            return
        if dialog.objectName() == "figure" and self.answers and isinstance(self.answers[0], Path):
            self.qtbot.keyClick(dialog, Qt.Key.Key_Return)  # a preview comes before the file's name
            return
        answer = self.answers.pop(0) if self.answers else None
        if isinstance(dialog, QFileDialog) and isinstance(answer, Path):
            field = dialog.findChild(QLineEdit, "fileNameEdit")
            self.read.append(field.text())
            field.setText(str(answer))
            self.qtbot.keyClick(field, Qt.Key.Key_Return)
        elif isinstance(dialog, QMessageBox) and answer in [b.text() for b in dialog.buttons()]:
            assert dialog.textFormat() == Qt.TextFormat.PlainText
            self.read.append(dialog.text())
            button = next(b for b in dialog.buttons() if b.text() == answer)
            self.qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
        elif callable(answer):
            answer(dialog)
        elif isinstance(answer, int | float):
            box = dialog.findChild(NumberBox)
            self.qtbot.keyClicks(box, str(answer))
            self.qtbot.keyClick(box, Qt.Key.Key_Return)
        else:
            if answer != "Esc":
                self.surprises.append((dialog, answer))
            self.qtbot.keyClick(dialog, Qt.Key.Key_Escape)
