"""Assembles the Learn view, and hands each moment to the panels that are on show."""

from functools import partial
from typing import get_args

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from gridlab.files.lessons import Extra
from gridlab.gui.editor import Editor, WorldPanel
from gridlab.gui.learn.agent_panel import AgentPanel
from gridlab.gui.learn.backup_diagram import BackupCard
from gridlab.gui.learn.closing_line import ClosingLine
from gridlab.gui.learn.columns import LearnColumns
from gridlab.gui.learn.inspector import Inspector
from gridlab.gui.learn.map_card import MapCard
from gridlab.gui.learn.pane import Pane
from gridlab.gui.learn.plot_card import PlotCard
from gridlab.gui.learn.pseudo_code import PseudoCode
from gridlab.gui.learn.route_card import RouteCard
from gridlab.gui.learn.run_commands import RunCommands
from gridlab.gui.learn.state import LearnState
from gridlab.gui.learn.table_card import TableCard
from gridlab.gui.learn.transport import Transport
from gridlab.gui.learn.update_panel import UpdateCard, UpdatePanel
from gridlab.gui.learn.your_turn import YourTurn
from gridlab.gui.running.measures import EntryValue
from gridlab.gui.running.moment import Moment
from gridlab.gui.running.session import Session
from gridlab.gui.widgets.commands import Command, make_actions
from gridlab.gui.widgets.controls import Fold
from gridlab.gui.widgets.panels import SettingsCard
from gridlab.gui.widgets.side_card import SideCard
from gridlab.gui.widgets.splitter import reset_sizes
from gridlab.gui.widgets.theme import is_type_large
from gridlab.gui.widgets.view_state import ViewState
from gridlab.language import later, tr
from gridlab.pictures.colors import theme_changed
from gridlab.pictures.painting import shape_of

# fmt: off
PANELS = (
    Command("settings", later("&Agent and world"), later("Show the panel of settings"), "Ctrl+E",
            checkable=True),
    Command("details", later("&Update and plot"),
            later("Show the update and the plot. Without them the map is larger"), "Ctrl+U",
            checkable=True),
    Command("table", later("&Table of values"), later("Show the table of Q or V"), "Ctrl+T",
            checkable=True),
    Command("pseudo_code", later("&Pseudo-code"),
            later("Show the method's pseudo-code, with the current line lit"), checkable=True),
    Command("backup", later("&Backup diagram"),
            later("Show what the update sampled, and what it bootstrapped"), checkable=True),
    Command("route", later("&Return along the route"),
            later("Show G at each step of the episode, for any γ"), "Ctrl+R", checkable=True),
    Command("reset_sizes", later("Reset the panels' si&zes"),
            later("Forget the sizes that you have dragged")),
)
# fmt: on
# The panels that have a command.
SWITCHED = ("settings", "transitions", "table", "route", "pseudo_code", "backup")
OFF_TO_PRESENT = ("settings", "transitions", "table")
WHILE_TYPING = 12, 4  # the shape that the layout allows a graph that grows with each row
LAYOUT_MS = 100  # by then a new widget has its place


class LearnView(QWidget):
    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._session = session
        state = self._state = ViewState.of(session.document).get(LearnState)
        self._is_restored = False
        self._began_as_a_pair = session.document.second is not None
        self._added: set[str] = set()  # those of the added panels that are wanted
        self._inspected = session.selection
        run = self._run_commands = RunCommands(session, self)
        self.bar = Transport(session, run.actions, self)
        self.agent_panel = AgentPanel(session, self)
        self.world_panel = WorldPanel(session.document, self)
        self.settings = SettingsCard(self.agent_panel, self.world_panel)
        self.map = MapCard(session, state, run.actions["walk"], run.actions["present"], self)
        self.editor = Editor(session.document, self.panes[0].canvas, self)
        self._closing_line = ClosingLine(session, self.map)
        self.why = self._closing_line.bar
        self.updates, self.plots = UpdateCard(session, self), PlotCard(session, self)
        self.table_card = TableCard(session, state, self)
        self.table = self.table_card.table
        jumps = [run.actions["previous_update"], run.actions["next_update"]]
        self.inspector = Inspector(session, jumps, self)
        self.pseudo_code, self.backup = PseudoCode(self), BackupCard(self)
        self.route = RouteCard(session, self)
        self.your_turn = YourTurn(session, self)
        self.commands = (
            run.actions | make_actions(PANELS, self) | self.map.commands | self.editor.actions
        )
        self.commands["your_turn"] = self.your_turn.action
        for key in ("settings", "details", "table"):
            self.commands[key].setChecked(True)
        self._lay_out()
        self._connect()
        self.refresh()

    @property
    def panes(self) -> list[Pane]:
        return self.map.panes

    @property
    def update_panel(self) -> UpdatePanel:
        """That of the run which has the focus."""
        return self.updates.panels[self._session.focus]

    def add_panel(self, key: str, card: SideCard, tab_title: str) -> None:
        """One more side panel, which takes no room until `show_panel`."""
        self.columns.add(key, card, tab_title)
        card.dismissed.connect(partial(self.show_panel, key, False))

    def show_panel(self, key: str, is_shown: bool = True) -> None:
        if is_shown:
            self._added.add(key)
            self.columns.bring_forward(key)
        else:
            self._added.discard(key)
        self.refresh()

    def show_only(self, wanted: tuple[Extra, ...]) -> None:
        """Sets the view up for a lesson."""
        for key in get_args(Extra):
            if key not in self.plots.tabs.buttons:
                self.commands[key].setChecked(key in wanted)
        self.commands["your_turn"].setChecked(False)
        self.commands["details"].setChecked(True)
        self.commands["settings"].setChecked(not is_type_large())
        for key in wanted:
            self.columns.bring_forward(key)
        plots = [key for key in wanted if key in self.plots.tabs.buttons]
        self.plots.tabs.set_current(plots[0] if plots else "return")
        for key in ("learned", "inspect"):
            self.commands[key].trigger()

    def restore(self) -> None:
        """Once the window has set its switches as they last stood."""
        state, commands = self._state, self.commands
        as_they_stand = {key: commands[key].isChecked() for key in OFF_TO_PRESENT}
        state.panels_by_mode.setdefault(False, as_they_stand)
        state.panels_by_mode.setdefault(True, dict.fromkeys(OFF_TO_PRESENT, False))
        for key, is_on in state.panels_by_mode[is_type_large()].items():
            commands[key].setChecked(is_on)
        if state.route_gamma is not None:
            self.route.set_gamma(state.route_gamma)
        for fold in self.settings.findChildren(Fold):
            fold.keep_in(state.open_folds)
        self._is_restored = True

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        session = self._session
        if (moment := session.moment) is None:
            return
        self._run_commands.show_moment(moment)
        if not self.isVisible():
            session.want(frozenset())
            return
        self.commands["route"].setEnabled(moment.snapshot.family.can("walk"))
        wanted = self._wanted_panels(moment)
        shape = WHILE_TYPING if "transitions" in wanted else shape_of(moment.world)
        self.columns.show_only(wanted, shape, len(session.moments))
        self.map.route_gamma = self.route.gamma if "route" in wanted else None
        self.map.tells_of_faults = self.editor.table.isHidden()
        self.map.redraw()
        self._closing_line.follow()
        self.agent_panel.show_present_or_past()
        for pane, own in zip(self.panes, session.moments, strict=False):
            pane.show_caption(own, is_type_large() or self.settings.isHidden())
            form = self.your_turn if own.index == session.focus else None
            self.updates.panels[own.index].show_form(form, self.your_turn.is_asking)
        if not self.updates.isHidden():
            self.updates.show_moments(session.moments)
        for panel in (self.bar, self.plots):
            panel.show_moment(moment)
        for card in (self.pseudo_code, self.backup, self.route):
            if not card.isHidden():
                card.show_moment(moment)
        if not self.table_card.isHidden():
            usual_layer = moment.snapshot.family.layers[0]
            is_shared = self.map.options.layer == usual_layer
            self.table_card.show_moments(self.map.canvas.scene.scale if is_shared else None)
        measures = [self.plots.measure(moment)]
        if not self.inspector.isHidden() and moment.selection:
            self.inspector.show_moment(moment, moment.selection)
            measures.append(EntryValue(*moment.selection))
        session.want(frozenset(measure for measure in measures if measure))

    def _lay_out(self) -> None:
        self.map.add_tools(self.editor.bar)
        self._show_tools()
        self.columns = LearnColumns(self.map, self._state.latest_panels, self)
        self.columns.add("settings", self.settings, tr("Settings"))
        self.columns.add("updates", self.updates, tr("Update"))
        for key, card, tab_title in (
            ("transitions", self.editor.table, tr("Transitions")),
            ("table", self.table_card, tr("Table")),
            ("inspector", self.inspector, tr("Selection")),
            ("route", self.route, tr("Route")),
            ("pseudo_code", self.pseudo_code, tr("Code")),
            ("backup", self.backup, tr("Backup")),
        ):
            self.columns.add(key, card, tab_title)
            card.dismissed.connect(self.commands[key].toggle if key in SWITCHED else self._deselect)
        self.columns.add("plot", self.plots, tr("Plot"))
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.columns)
        first, second = self.updates.panels
        for extra, key in enumerate(("your_turn", "pseudo_code", "backup"), 1):
            first.add_action(self.commands[key], extra)
        for extra, key in enumerate(("until_differ", "biggest_difference"), 1):
            second.add_action(self.commands[key], extra)

    def _connect(self) -> None:
        commands = self.commands
        self._session.changed.connect(self.refresh)
        theme_changed.connect(self.refresh)
        self.table.selected.connect(self._select_in_table)
        for signal in (self.plots.tabs.chosen, self.table_card.choice_changed):
            signal.connect(self.refresh)
        self.columns.changed.connect(self.refresh, Qt.ConnectionType.QueuedConnection)
        self.your_turn.changed.connect(self.refresh)
        self.route.gamma_changed.connect(self._keep_route_gamma)
        commands["route"].toggled.connect(self._begin_route)
        for key in SWITCHED:
            commands[key].toggled.connect(partial(self._switch_panel, key))
        commands["your_turn"].toggled.connect(self._bring_the_update_forward)
        for key in ("until_differ", "biggest_difference"):
            commands[key].triggered.connect(self._bring_the_update_forward)
        commands["details"].toggled.connect(self.refresh)
        commands["keep_edits"].triggered.connect(self._reveal_schedule)
        commands["reset_sizes"].triggered.connect(self._reset_sizes)
        commands["inspect"].toggled.connect(self._show_tools)
        commands["inspect"].toggled.connect(self.refresh)
        commands["drive"].toggled.connect(self._set_driving)
        self.agent_panel.form.painting_wanted.connect(commands["arrows"].trigger)
        self.panes[0].canvas.driven.connect(self._drive)
        self.map.pane_added.connect(self._take_pane)

    def _take_pane(self, pane: Pane) -> None:
        self.editor.add_canvas(pane.canvas)
        pane.canvas.driving = self.commands["drive"].isChecked()
        pane.canvas.driven.connect(self._drive)
        if not self._began_as_a_pair:
            self._bring_the_update_forward()

    def _wanted_panels(self, moment: Moment) -> set[str]:
        entry, commands = moment.selection, self.commands
        wanted = {
            key for key in SWITCHED if commands[key].isChecked() and commands[key].isEnabled()
        }
        # The painting tools move the selection too, and must not make the canvas move.
        if (
            entry
            and moment.snapshot.world.has_actions[entry[0]]
            and commands["inspect"].isChecked()
        ):
            wanted.add("inspector")
            if entry != self._inspected:
                self.columns.bring_forward("inspector")
        self._inspected = entry
        if moment.frame.is_held:  # these would give the answer away
            wanted -= {"inspector", "route", "backup"}
        if commands["details"].isChecked():
            wanted |= {"updates", "plot"}
        return wanted | self._added

    def _bring_the_update_forward(self) -> None:
        self.columns.bring_forward("updates")

    def _switch_panel(self, key: str, is_on: bool) -> None:
        if self._is_restored:
            if key in OFF_TO_PRESENT:
                self._state.panels_by_mode[is_type_large()][key] = is_on
            if is_on:
                self.columns.bring_forward(key)
            self.refresh()

    def _show_tools(self) -> None:
        self.editor.bar.setHidden(is_type_large() and self.commands["inspect"].isChecked())

    def _reveal_schedule(self) -> None:
        area, schedule = self.settings.area, self.world_panel.schedule
        QTimer.singleShot(LAYOUT_MS, self, lambda: area.ensureWidgetVisible(schedule))

    def _reset_sizes(self) -> None:
        reset_sizes(self.window())

    def _select_in_table(self, entry: tuple[int, int | None]) -> None:
        self.commands["inspect"].trigger()
        self._inspected = entry  # so the table stays in front
        self._session.select(entry)
        self.map.canvas.reveal(entry[0])

    def _deselect(self) -> None:
        self._session.select(None)

    def _begin_route(self, is_on: bool) -> None:
        document = self._session.document
        if is_on and (self._is_restored or self._state.route_gamma is None):
            self.route.set_gamma(document.setup.gamma(document.world))

    def _keep_route_gamma(self) -> None:
        self._state.route_gamma = self.route.gamma
        self.refresh()

    def _set_driving(self, is_on: bool) -> None:
        for pane in self.panes:
            pane.canvas.driving = is_on
        if is_on:
            self._session.pause()
            self.map.canvas.setFocus()
        self.map.redraw()

    def _drive(self, action: int) -> None:
        self._session.send(lambda controller: controller.drive(action))
