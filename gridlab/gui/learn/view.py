"""Assembles the Learn view, and hands each moment to the panels that are on show."""

from typing import get_args

from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from gridlab.files.lessons import Extra
from gridlab.gui.editor import WorldPanel
from gridlab.gui.learn.agent_panel import AgentPanel
from gridlab.gui.learn.arrangement import (
    ACROSS,
    NARROWEST_MIDDLE,
    SETTINGS_WIDTH,
    SIDE_WIDTH,
    Middle,
    SideColumn,
    splitter,
)
from gridlab.gui.learn.backup_diagram import BackupCard
from gridlab.gui.learn.inspector import Inspector
from gridlab.gui.learn.map_card import MapCard
from gridlab.gui.learn.plot_card import PlotCard
from gridlab.gui.learn.pseudo_code import PseudoCode
from gridlab.gui.learn.route_card import RouteCard
from gridlab.gui.learn.run_commands import RunCommands
from gridlab.gui.learn.table import Table
from gridlab.gui.learn.transport import Transport
from gridlab.gui.learn.update_panel import UpdatePanel
from gridlab.gui.running.measures import EntryValue
from gridlab.gui.running.moment import Moment
from gridlab.gui.running.session import Session
from gridlab.gui.widgets.commands import Command, make_actions
from gridlab.gui.widgets.controls import GAP, Card, scrolling
from gridlab.gui.widgets.side_card import SideCard
from gridlab.language import later, tr
from gridlab.pictures.colors import theme_changed

FASTEST_FOLLOWING = 10  # steps a second at which the table still scrolls along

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
            later("Show G at each cell of the episode, for any γ"), "Ctrl+R", checkable=True),
)
# fmt: on


class LearnView(QWidget):
    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._session = session
        run = self._run_commands = RunCommands(session, self)
        panels = make_actions(PANELS, self)
        self.bar = Transport(session, run.actions, self)
        self.agent_panel = AgentPanel(session, self)
        self.world_panel = WorldPanel(session.document, self)
        self.map = MapCard(session, run.actions["walk"], run.actions["present"], self)
        self.update_panel = UpdatePanel(session, [panels["pseudo_code"], panels["backup"]], self)
        self.plots = PlotCard(session, self)
        self.table_card, self.table = SideCard(tr("Q-table"), self), Table(self)
        self.table_card.body.addWidget(self.table, 1)
        jumps = [run.actions["previous_update"], run.actions["next_update"]]
        self.inspector = Inspector(session, jumps, self)
        self.pseudo_code, self.backup = PseudoCode(self), BackupCard(self)
        self.route = RouteCard(session, self)
        self._cards = {
            "table": self.table_card,
            "route": self.route,
            "pseudo_code": self.pseudo_code,
            "backup": self.backup,
        }
        self.commands = run.actions | panels | self.map.commands | self.map.editor.actions
        self._lay_out()
        self._connect()
        for key in ("settings", "details", "table"):
            self.commands[key].setChecked(True)

    def show_only(self, wanted: tuple[Extra, ...]) -> None:
        """Sets the view up for a lesson."""
        for key in get_args(Extra):
            if key in self.plots.tabs.buttons or key == "table":
                continue
            self.commands[key].setChecked(key in wanted)
        for key in ("settings", "details", *({"table"} & set(wanted))):
            self.commands[key].setChecked(True)
        plots = [key for key in wanted if key in self.plots.tabs.buttons]
        self.plots.tabs.set_current(plots[0] if plots else "return")
        for key in ("learned", "inspect"):
            self.commands[key].trigger()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def refresh(self) -> None:
        if (moment := self._session.moment) is None:
            return
        self._run_commands.show_moment(moment)
        if not self.isVisible():
            self._session.want(frozenset())
            return
        self.commands["route"].setEnabled(moment.snapshot.plan is None)
        self._show_wanted_cards(moment)
        self._middle.fit(moment.world.shape, moment.snapshot.plan is not None)
        self.map.route_gamma = None if self.route.isHidden() else self.route.gamma
        self.agent_panel.show_present_or_past()
        for panel in (self.bar, self.map, self.update_panel, self.plots):
            panel.show_moment(moment)
        for card in (self.pseudo_code, self.backup, self.route):
            if not card.isHidden():
                card.show_moment(moment)
        if not self.table_card.isHidden():
            self._show_table(moment)
        measures = [self.plots.measure(moment)]
        if not self.inspector.isHidden() and moment.selection:
            self.inspector.show_moment(moment, moment.selection)
            measures.append(EntryValue(*moment.selection))
        self._session.want(frozenset(measure for measure in measures if measure))

    def _lay_out(self) -> None:
        em = self.fontMetrics().height()
        settings = QWidget(self)
        column = QVBoxLayout(settings)
        column.setContentsMargins(12, 2, 10, 2)
        column.setSpacing(12)
        column.addWidget(self.agent_panel)
        column.addWidget(self.world_panel)
        column.addStretch()
        left = self._settings = Card("", self)
        left.body.setContentsMargins(0, 8, 0, 8)
        left.body.addWidget(scrolling(settings))
        left.setFixedWidth(SETTINGS_WIDTH * em)

        self._middle = Middle(self.map, self.update_panel, self.plots)
        self._side = SideColumn(
            {
                self.table_card: 8,
                self.inspector: 13.5,
                self.route: 12,
                self.pseudo_code: 9,
                self.backup: 9,
            }
        )
        rest = splitter(ACROSS, {self._middle: 1, self._side.widget: 0})
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(GAP)
        layout.addWidget(left)
        layout.addWidget(rest, 1)
        # The window never grows to make room for the settings: they give way.
        self.setMinimumWidth(int((NARROWEST_MIDDLE + SIDE_WIDTH) * em) + GAP)

    def _connect(self) -> None:
        self._session.changed.connect(self.refresh)
        theme_changed.connect(self.refresh)
        self.table.selected.connect(self._select_in_table)
        self.inspector.dismissed.connect(self._deselect)
        self.plots.tabs.chosen.connect(self.refresh)
        self.route.gamma_changed.connect(self.refresh)
        self.commands["route"].toggled.connect(self._begin_route)
        for key, card in self._cards.items():
            self.commands[key].toggled.connect(self.refresh)
            card.dismissed.connect(self.commands[key].toggle)
        self.commands["settings"].toggled.connect(self.refresh)
        self.commands["details"].toggled.connect(self._middle.details.setVisible)
        self.commands["drive"].toggled.connect(self._set_driving)
        self.map.canvas.driven.connect(self._drive)
        self.agent_panel.form.painting_wanted.connect(self.commands["arrows"].trigger)

    def _show_wanted_cards(self, moment: Moment) -> None:
        entry, commands = moment.selection, self.commands
        wanted: dict[QWidget, bool] = {
            card: commands[key].isChecked() and commands[key].isEnabled()
            for key, card in self._cards.items()
        }
        # The painting tools move the selection too, and must not make the canvas move.
        is_inspected = entry is not None and moment.snapshot.world.acts[entry[0]]
        wanted[self.inspector] = bool(is_inspected) and commands["inspect"].isChecked()
        is_cramped = self.width() < self.minimumWidth() + self._settings.width() + GAP
        if is_cramped and commands["settings"].isChecked():
            wanted[self.table_card] = False
        self._side.show_only(wanted, self.height())
        is_displaced = is_cramped and any(wanted.values())
        self._settings.setVisible(commands["settings"].isChecked() and not is_displaced)

    def _show_table(self, moment: Moment) -> None:
        learns_q, scene = moment.snapshot.method.learns_q, self.map.canvas.scene
        title = tr("Q-table") if learns_q else tr("Table of V")
        truths = {
            "learned": title,
            "exact": tr("Exact values"),
            "difference": tr("Learned − exact"),
        }
        self.table_card.title.setText(truths[moment.truth])
        is_shared = self.map.options.layer == ("actions" if learns_q else "states")
        doing = moment.frame.doing
        is_slow = not doing or (doing == "playing" and self._session.pace <= FASTEST_FOLLOWING)
        self.table.show_moment(moment, scene.scale if is_shared else None, is_slow)

    def _select_in_table(self, entry: tuple[int, int | None]) -> None:
        self.commands["inspect"].trigger()
        self._session.select(entry)
        self.map.canvas.reveal(entry[0])

    def _deselect(self) -> None:
        self._session.select(None)

    def _begin_route(self, is_on: bool) -> None:
        document = self._session.document
        if is_on:
            self.route.set_gamma(document.setup.gamma(document.world))

    def _set_driving(self, is_on: bool) -> None:
        self.map.canvas.driving = is_on
        if is_on:
            self._session.pause()
            self.map.canvas.setFocus()
        self.map.redraw()

    def _drive(self, action: int) -> None:
        self._session.send(lambda controller: controller.drive(action))
