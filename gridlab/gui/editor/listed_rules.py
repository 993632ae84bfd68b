"""The World section's fields for a world that has no map."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from gridlab.gui.widgets.controls import Chooser, Form
from gridlab.gui.widgets.number_box import NumberBox
from gridlab.language import tr
from gridlab.world.classics import USUAL_HEADS, classic
from gridlab.world.listed import ListedMDP
from gridlab.world.table import as_amount

MOST_STARTS = 1000  # a longer list is of no use
_ANY, _ODDS = "any", "odds"


class ListedRules(QWidget):
    edited = Signal(object, object)  # the world, and a gesture for undo

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.start, self.gamma, self.heads = (
            Chooser({}),
            NumberBox(0, 1, 0.05),
            NumberBox(0, 1, 0.05),
        )
        self._choices: dict[str, str] = {}
        self._form = form = Form(self)
        form.add(tr("Start"), self.start, tr("The state in which an episode begins"))
        form.add(
            tr("World's γ"),
            self.gamma,
            tr("For agents that set no discount of their own. Higher looks further ahead"),
        )
        form.add(tr("Heads"), self.heads, tr("The probability that the gambler wins a stake"))
        self.start.chosen.connect(self._set_start)
        self.gamma.committed.connect(self._set_gamma)
        self.heads.committed.connect(self._set_heads)

    def show_world(self, world: ListedMDP) -> None:
        self._world = world
        choices = {_ANY: tr("Any state")} | (
            {_ODDS: tr("By their odds")} if world.keys.starts else {}
        )
        states: list[int] = (
            world.has_actions.nonzero()[0].tolist() if world.typed_rows != () else []
        )
        shown = states if len(states) <= MOST_STARTS else world.starts[:1]
        choices |= {str(state): world.state_label(state) for state in shown}
        if choices != self._choices:
            self._choices = choices
            self.start.clear()
            for key, text in choices.items():
                self.start.addItem(text, key)
        chosen = _ANY if world.keys.start is None else str(world.starts[0])
        self.start.set_current(_ODDS if world.keys.starts else chosen)
        self.gamma.set_value(world.gamma)
        kind, _, heads = world.built_in.partition("=")
        self._form.setRowVisible(self.heads, kind.startswith("gambler"))
        self.heads.set_value(as_amount(heads) if heads else USUAL_HEADS)

    def _set_start(self, key: str) -> None:
        if key != _ODDS:
            start = None if key == _ANY else self._world.state_names[int(key)]
            self.edited.emit(self._world.replace(start=start), None)

    def _set_gamma(self, gamma: float) -> None:
        self.edited.emit(self._world.replace(gamma=gamma), self.gamma)

    def _set_heads(self, heads: float) -> None:
        keys = self._world.keys.model_dump(exclude_defaults=True)
        self.edited.emit(classic(f"gambler:heads={heads}").replace(**keys), self.heads)
