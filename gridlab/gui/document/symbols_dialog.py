"""Asks what a plain map's unknown symbols mean, and shows the world that the answers make."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QGridLayout, QWidget

from gridlab.errors import InputError
from gridlab.files.contents import WorldFile
from gridlab.files.maps.symbols import MEANINGS, UnknownSymbols, is_reward
from gridlab.gui.canvas.widget import Canvas
from gridlab.gui.widgets.controls import Chooser, Notice, dialog_buttons, plain_label
from gridlab.language import tr
from gridlab.pictures.scene import Scene

Reader = Callable[[Mapping[str, str]], WorldFile]


def read_asking(parent: QWidget | None, read: Reader) -> WorldFile | None:
    """What `read` gives, with the meanings that it needs. None if the user gives up."""
    try:
        return read({})
    except UnknownSymbols as unknown:
        dialog = SymbolsDialog(read, unknown.likely, parent)
        meanings = dialog.meanings if dialog.exec() else None
        dialog.deleteLater()
        return None if meanings is None else read(meanings)


class SymbolsDialog(QDialog):
    def __init__(self, read: Reader, likely: Mapping[str, str], parent: QWidget | None) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Symbols of this map"))
        self._read = read
        self.choosers: dict[str, Chooser] = {}
        form = QFormLayout()
        for symbol, meaning in likely.items():
            choices = {word: tr(word) for word in MEANINGS}
            if is_reward(symbol):
                choices[symbol] = tr("exit that pays {reward}", reward=symbol)
            chooser = self.choosers[symbol] = Chooser(choices, self)
            chooser.setSizeAdjustPolicy(Chooser.SizeAdjustPolicy.AdjustToContents)
            chooser.setAccessibleName(symbol)
            chooser.set_current(meaning)
            chooser.chosen.connect(self._show_world)
            form.addRow(plain_label(f"{symbol}  ="), chooser)
        self.preview, self.notice = Canvas(self), Notice()
        self.preview.setAccessibleName(tr("Preview"))
        self.preview.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.preview.setMinimumSize(460, 320)

        layout = QGridLayout(self)
        layout.setContentsMargins(16, 14, 16, 14)
        layout.setSpacing(12)
        question = plain_label(tr("What do these symbols mean? The choices are only guesses."))
        layout.addWidget(question, 0, 0, 1, 2)
        layout.addLayout(form, 1, 0)
        layout.addWidget(self.preview, 1, 1)
        layout.addWidget(self.notice, 2, 0, 1, 2)
        layout.addWidget(dialog_buttons(self, tr("Open")), 3, 0, 1, 2)
        layout.setColumnStretch(1, 1)
        self._show_world()

    @property
    def meanings(self) -> dict[str, str]:
        return {symbol: chooser.currentData() for symbol, chooser in self.choosers.items()}

    def accept(self) -> None:
        if not self.notice.text():
            super().accept()

    def _show_world(self) -> None:
        try:
            self.preview.set_scene(Scene(self._read(self.meanings).world, rulers=False))
            self.notice.say("")
        except InputError as error:
            self.notice.say(str(error))
