"""The list of agents, and the parameters of the one that is selected."""

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QPainter, QPixmap, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QVBoxLayout, QWidget

from gridlab.analysis.experiment import Experiment
from gridlab.analysis.titles import titles
from gridlab.gui.widgets.commands import Command, make_actions
from gridlab.gui.widgets.controls import action_button, heading
from gridlab.gui.widgets.parameter_form import MethodChooser, ParameterForm
from gridlab.language import later, tr
from gridlab.methods.catalogue import CATALOGUE
from gridlab.methods.setup import Setup
from gridlab.pictures.colors import agent_color, colors, theme_changed
from gridlab.world.mdp import MDP

ROWS_SHOWN = 7

_COMMANDS = (
    Command("add_agent", later("Add"), later("Add a copy of the selected agent")),
    Command("remove_agent", later("Remove"), later("Remove the selected agent")),
)


def agent_icon(agent: int) -> QIcon:
    dot = QPixmap(48, 48)
    dot.fill(Qt.GlobalColor.transparent)
    with QPainter(dot) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(agent_color(agent))
        painter.drawEllipse(9, 9, 30, 30)
    icon = QIcon(dot)
    icon.addPixmap(dot, QIcon.Mode.Selected)  # or Qt would tint it
    return icon


def row_style() -> str:
    """For a list or a table of agents."""
    c = colors()
    return (
        f"QAbstractItemView {{ border: none; outline: none; background: {c.card.name()}; }}"
        "QAbstractItemView::item { padding: 2px 4px; border: none; }"
        f"QAbstractItemView::item:selected {{ background: {c.hover.name()}; }}"
        f"QAbstractItemView::item:selected {{ color: {c.ink.name()}; }}"
        f"QAbstractItemView::item:selected:active {{ background: {c.accent_soft.name()}; }}"
    )


class AgentsPanel(QWidget):
    edited = Signal(object, object)  # the new agents, and a gesture for undo

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._agents: tuple[Setup, ...] = ()
        self._experiment = Experiment()
        actions = make_actions(_COMMANDS, self)
        actions["add_agent"].triggered.connect(self._add)
        actions["remove_agent"].triggered.connect(self._remove)
        self.add_button, self.remove_button = map(action_button, actions.values())
        self.list = QListWidget(self)
        self.list.setIconSize(QSize(16, 16))
        self.list.setAccessibleName(tr("Agents"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.list.setWordWrap(True)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.currentRowChanged.connect(self._show_selected)
        self.method = MethodChooser(self)
        self._leave_out_planning()
        self.method.chosen.connect(self._switch)
        self.form = ParameterForm(self, hidden=("episodes", "seed"))
        self.form.edited.connect(self.replace_selected)

        top = QHBoxLayout()
        top.setSpacing(0)
        top.addWidget(heading(tr("Agents")), 1)
        top.addWidget(self.add_button)
        top.addWidget(self.remove_button)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(top)
        for widget in (self.list, self.method, self.form):
            layout.addWidget(widget)
        theme_changed.connect(self._restyle)

    @property
    def selected(self) -> int:
        return max(self.list.currentRow(), 0)

    def show_agents(self, agents: tuple[Setup, ...], world: MDP, experiment: Experiment) -> None:
        row = min(self.selected, len(agents) - 1)
        self._agents, self._world, self._experiment = agents, world, experiment
        with QSignalBlocker(self.list):
            if self.list.count() != len(agents):
                self.list.clear()
                self.list.addItems([""] * len(agents))
            ignored = ("episodes", "seed", experiment.over, experiment.by)
            for place, title in enumerate(titles(world, agents, ignored)):
                self.list.item(place).setText(title.text.replace(" = ", "\xa0=\xa0"))
            self.list.setCurrentRow(row)
        self._restyle()
        self.remove_button.defaultAction().setEnabled(len(agents) > 1)
        self._show_selected()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_list()

    def replace_selected(self, setup: Setup, gesture: object = None) -> None:
        agents, row = self._agents, self.selected
        self.edited.emit((*agents[:row], setup, *agents[row + 1 :]), gesture and (row, gesture))

    def _show_selected(self) -> None:
        agent = self._agents[self.selected]
        self.method.set_current(agent.algorithm)
        self.form.show_setup(agent, self._world)
        for key, field in self.form.fields.items():
            is_swept = key in (self._experiment.over, self._experiment.by)
            if is_swept or key not in self.form.switches:
                field.setEnabled(not is_swept)

    def _switch(self, algorithm: str) -> None:
        self.replace_selected(self._agents[self.selected].switched_to(algorithm))

    def _add(self) -> None:
        self.edited.emit((*self._agents, self._agents[self.selected]), None)
        self.list.setCurrentRow(len(self._agents) - 1)

    def _remove(self) -> None:
        self.edited.emit(self._agents[: self.selected] + self._agents[self.selected + 1 :], None)

    def _leave_out_planning(self) -> None:
        for method in CATALOGUE.values():
            if not method.family.can("compare"):
                self.method.removeItem(self.method.findText(tr(method.family.title)))
                self.method.removeItem(self.method.findData(method.name))

    def _restyle(self) -> None:
        if self.list.styleSheet() != row_style():
            self.list.setStyleSheet(row_style())
        icons = [agent_icon(agent) for agent in range(len(colors().series))]
        if self._experiment.by:  # an agent has several curves, and so no one colour
            icons = [QIcon()]
        for row in range(self.list.count()):
            self.list.item(row).setIcon(icons[row % len(icons)])
        self._fit_list()

    def _fit_list(self) -> None:
        """A row's height depends on its text: it may wrap, and Chinese is taller."""
        self.list.doItemsLayout()
        rows = range(min(self.list.count(), ROWS_SHOWN))
        self.list.setFixedHeight(
            sum(self.list.visualItemRect(self.list.item(i)).height() for i in rows) + 2
        )
