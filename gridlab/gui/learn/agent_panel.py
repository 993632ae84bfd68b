"""The choice of method and its parameters, for one agent or for a pair."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QGridLayout,
    QHBoxLayout,
    QPushButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from gridlab.engine.pairing import (
    STEPS_MEANINGS,
    STEPS_TITLES,
    Steps,
    what_b_learns,
    why_not_same_steps,
)
from gridlab.gui.running.controller import RunController
from gridlab.gui.running.session import Session
from gridlab.gui.widgets.controls import GAP, Chooser, Notice, heading, plain_label
from gridlab.gui.widgets.parameter_form import MethodChooser, ParameterForm
from gridlab.language import sentences, tr
from gridlab.methods.policies import even_policy, policy_text
from gridlab.methods.setup import Setup
from gridlab.world import MDP

SUMMARY_LINES = 4  # with a title that wraps, so that the controls below stay where they are


class AgentPanel(QWidget):
    """Shows the document's agents. The form is that of the agent in focus, and while the run is in
    the past it shows the parameters as they were then."""

    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._session, self._document = session, session.document
        self._shown: Setup | None = None
        self._shown_for = 0, 0.0  # the focus, and the world's γ
        self._title, self._form_title = heading(tr("Agent")), heading("")
        self.method, self.second_method = MethodChooser(self), MethodChooser(self)
        self.second_method.setAccessibleName(tr("Method of agent B"))
        self.letters = [self._letter(index) for index in range(2)]
        self.steps = Chooser({key: tr(title) for key, title in STEPS_TITLES.items()}, self)
        self.steps.setAccessibleName(tr("Whose steps they learn from"))
        self.refusal = Notice("warning", self)
        self.summary = plain_label("", "muted")
        self.summary.setWordWrap(True)
        self.summary.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.form = ParameterForm(self, holds_still=True)
        self.form.learned_policy = self._learned_policy
        self.add_button = _button(
            tr("Add a second agent"),
            tr("Run a second agent beside the first, to see how they differ"),
            self._document.add_or_remove_second,
        )
        self.remove_button = _button(
            tr("Remove agent B"), tr("Go on with A alone"), self._document.add_or_remove_second
        )
        self._lay_out()

        for index, chooser in enumerate((self.method, self.second_method)):
            chooser.chosen.connect(partial(self._switch, index, chooser))
        self.add_button.clicked.connect(lambda: self.second_method.setFocus())
        self.steps.chosen.connect(self._choose_steps)
        self.form.edited.connect(self._edit)
        self._document.opened.connect(self._forget_arrows)
        self._document.changed.connect(self._show_document)
        self._show_document()

    def show_present_or_past(self) -> None:
        if not self._session.is_caught_up:
            return
        moment, setup, world = self._session.moment, self._setup, self._document.world
        if moment and moment.is_past:
            world, then = moment.snapshot.world, moment.snapshot.setup
            if then.chosen != setup.chosen:
                setup = Setup.of(then.algorithm, **then.given).replace(episodes=setup.episodes)
        if (setup, (self._focus, world.gamma)) != (self._shown, self._shown_for):
            self._show(setup, world)

    @property
    def _focus(self) -> int:
        return min(self._session.focus, len(self._document.setups) - 1)

    @property
    def _setup(self) -> Setup:
        return self._document.setups[self._focus]

    def _letter(self, index: int) -> QToolButton:
        button = QToolButton(self)
        button.setText("AB"[index])
        button.setCheckable(True)
        button.setAutoExclusive(True)
        button.setProperty("role", "compact")
        tip = tr("Show the settings and the table of agent {letter}", letter=button.text())
        button.setToolTip(tip)
        button.setAccessibleName(tip)
        button.clicked.connect(partial(self._session.set_focus, index))
        return button

    def _lay_out(self) -> None:
        methods = QGridLayout()
        methods.setSpacing(4)
        methods.setColumnStretch(1, 1)
        for row, chooser in enumerate((self.method, self.second_method)):
            methods.addWidget(self.letters[row], row, 0)
            methods.addWidget(chooser, row, 1)
        head, held = QVBoxLayout(), QHBoxLayout()
        head.addLayout(methods)
        head.addWidget(self.steps)
        head.addWidget(self.refusal)
        head.addWidget(self.summary, 1)
        held.addLayout(head)
        held.addStrut((SUMMARY_LINES + 1) * self.fontMetrics().lineSpacing() + 2 * GAP + 4)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._title)
        layout.addLayout(held)
        for widget in (self._form_title, self.form, self.add_button, self.remove_button):
            layout.addWidget(widget)

    def _forget_arrows(self) -> None:
        self.form.last_arrows = ""

    def _show_document(self) -> None:
        first, second = self._document.setup, self._document.second
        for widget in (*self.letters, self.second_method, self.steps):
            widget.setVisible(second is not None)
        self._form_title.setVisible(second is not None)
        self.remove_button.setVisible(second is not None)
        self.add_button.setVisible(second is None)
        self._title.setText(tr("Two agents") if second else tr("Agent"))
        self.method.show_setup(first)
        self.summary.setText(tr(first.method.summary))
        self.refusal.say("")
        if second:
            self.second_method.show_setup(second.setup)
            self.steps.set_current(second.steps)
            self.steps.setToolTip(meaning := tr(STEPS_MEANINGS[second.steps]))
            remark = what_b_learns(first, second.setup) if second.steps == "same" else ""
            self.summary.setText(sentences(filter(None, (meaning, remark))))
        self._show(self._setup, self._document.world)

    def _show(self, setup: Setup, world: MDP) -> None:
        self._shown, self._shown_for = setup, (self._focus, world.gamma)
        self.letters[self._focus].setChecked(True)
        self._form_title.setText(tr("Settings of {letter}", letter="AB"[self._focus]))
        self.form.show_setup(setup, world)

    def _switch(self, index: int, chooser: MethodChooser, _: str) -> None:
        document, before = self._document, self._document.second
        document.edit_setup(chooser.switched(document.setups[index]), index=index)
        self._session.set_focus(index)
        if before and document.second and document.second.steps != before.steps:
            self.refusal.say(why_not_same_steps(*document.setups))

    def _choose_steps(self, steps: Steps) -> None:
        document = self._document
        if (second := document.second) is None:
            return
        if steps == "same" and (reason := why_not_same_steps(*document.setups)):
            self.steps.set_current(second.steps)
            self.refusal.say(reason)
        else:
            document.edit_second(second._replace(steps=steps), tr("Change the agent"))

    def _edit(self, edited: Setup, gesture: object) -> None:
        shown = self._shown.given if self._shown else {}
        keys = (key for key in shown | edited.given if shown.get(key) != edited.given.get(key))
        setup = self._setup.replace(**{key: edited.given.get(key) for key in keys})
        if setup != self._setup:
            self._document.edit_setup(setup, (gesture, self._focus), self._focus)
        elif edited != self._shown:  # a past value was set to what the document already has
            self._session.send(RunController.apply_document)

    def _learned_policy(self) -> str | None:
        learned = self._session.moment.frame.learned if self._session.moment else None
        return policy_text(learned.world, even_policy(learned.arrows)) if learned else None


def _button(text: str, tip: str, do: Callable[[], None]) -> QPushButton:
    button = QPushButton(text)
    button.setToolTip(tip)
    button.clicked.connect(lambda: do())
    return button
