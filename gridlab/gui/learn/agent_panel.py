"""The choice of method, and its parameters."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from gridlab.gui.running.controller import RunController
from gridlab.gui.running.session import Session
from gridlab.gui.widgets.controls import heading, plain_label
from gridlab.gui.widgets.parameter_form import MethodChooser, ParameterForm
from gridlab.language import tr
from gridlab.methods.policies import mask_to_arrows
from gridlab.methods.setup import Setup
from gridlab.world import World


class AgentPanel(QWidget):
    """Shows the document's agent, or while the run is in the past, the agent as it was then."""

    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._session, self._document = session, session.document
        self._shown: Setup | None = None
        self._gamma = 0.0
        self.method = MethodChooser(self)
        self.summary = plain_label("", "muted")
        self.summary.setWordWrap(True)
        self.form = ParameterForm(self)
        self.form.learned_arrows = self._learned_arrows
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (heading(tr("Agent")), self.method, self.summary, self.form):
            layout.addWidget(widget)
        self.method.chosen.connect(self._switch)
        self.form.edited.connect(self._edit)
        self._document.opened.connect(self._forget_arrows)
        self._document.changed.connect(self._show_document)
        self._show_document()

    def show_present_or_past(self) -> None:
        moment, setup, world = self._session.moment, self._document.setup, self._document.world
        if moment and moment.is_past and self._session.is_caught_up:
            world = moment.snapshot.world
            if moment.snapshot.setup != setup:
                setup = moment.snapshot.setup.replace(episodes=setup.episodes)
        if (setup, world.gamma) != (self._shown, self._gamma) and self._session.is_caught_up:
            self._show(setup, world)

    def _forget_arrows(self) -> None:
        self.form.last_arrows = ""

    def _show_document(self) -> None:
        self._show(self._document.setup, self._document.world)

    def _show(self, setup: Setup, world: World) -> None:
        self._shown, self._gamma = setup, world.gamma
        self.method.set_current(setup.algorithm)
        self.summary.setText(tr(setup.method.summary))
        self.form.show_setup(setup, world)

    def _switch(self, algorithm: str) -> None:
        self._document.edit_setup(self._document.setup.switched_to(algorithm))

    def _edit(self, edited: Setup, gesture: object) -> None:
        shown = self._shown.given if self._shown else {}
        keys = (key for key in shown | edited.given if shown.get(key) != edited.given.get(key))
        setup = self._document.setup.replace(**{key: edited.given.get(key) for key in keys})
        if setup != self._document.setup:
            self._document.edit_setup(setup, gesture)
        elif edited != self._shown:  # a past value was set to what the document already has
            self._session.send(RunController.apply_document)

    def _learned_arrows(self) -> str | None:
        learned = self._session.moment.frame.learned if self._session.moment else None
        return mask_to_arrows(*learned) if learned else None
