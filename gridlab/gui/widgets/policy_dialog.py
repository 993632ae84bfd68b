"""Asks for a policy with probabilities: typed, pasted from a spreadsheet, or read from a file."""

import numpy as np
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QVBoxLayout, QWidget

from gridlab.errors import InputError
from gridlab.files.policy_files import read_policy, typed_policy
from gridlab.gui.widgets.asking import ask_open_path
from gridlab.gui.widgets.controls import Notice, dialog_buttons, em, plain_label
from gridlab.language import tr
from gridlab.methods.policies import even_policy, given_policy
from gridlab.methods.policy_chances import COLUMNS, as_csv, as_shared
from gridlab.world import MDP

MOST_ROWS = 200  # that are written out to begin with


class PolicyDialog(QDialog):
    def __init__(self, world: MDP, policy: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Policy with probabilities"))
        self._world, self.policy = world, policy
        advice = plain_label(
            tr(
                "Give one line of action=probability for all states, or rows of state, action and "
                "probability. A state that you leave out acts at random."
            )
        )
        advice.setWordWrap(True)
        self.text = QPlainTextEdit(_to_edit(world, policy), self, tabChangesFocus=True)
        self.text.setAccessibleName(self.windowTitle())
        self.refusal = Notice("warning", self)
        buttons = dialog_buttons(self, tr("OK"))
        opener = buttons.addButton(tr("From a file…"), QDialogButtonBox.ButtonRole.ResetRole)
        opener.clicked.connect(self._read_file)
        layout = QVBoxLayout(self)
        for widget in (advice, self.text, self.refusal, buttons):
            layout.addWidget(widget)
        self.resize(34 * em(self), 24 * em(self))

    def accept(self) -> None:
        try:
            self.policy = typed_policy(self.text.toPlainText(), self._world)
        except InputError as error:
            self.refusal.say(str(error))
        else:
            super().accept()

    def _read_file(self) -> None:
        if path := ask_open_path(self, self.windowTitle(), f"{tr('Tables')} (*.csv *.tsv *.txt)"):
            try:
                self.text.setPlainText(_to_edit(self._world, read_policy(path, self._world)))
                self.refusal.say("")
            except InputError as error:
                self.refusal.say(str(error))


def _to_edit(world: MDP, policy: str) -> str:
    table = given_policy(world, policy)
    table = even_policy(world.allowed) if table is None else table
    if not np.ptp(rows := table[world.has_actions], axis=0).any():
        return as_shared(world, rows[0]).replace(",", ", ")
    if policy in ("random", "optimal") and np.count_nonzero(table) > MOST_ROWS:
        return ",".join(COLUMNS) + "\n"
    return as_csv(world, table)
