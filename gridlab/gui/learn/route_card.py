"""The return along an episode's route, for any γ."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QSlider, QTableView, QWidget

from gridlab.engine.snapshot import Snapshot
from gridlab.engine.walk import returns_along
from gridlab.engine.wording.notation import arrow
from gridlab.gui.learn.table import ROOT, Index, ItemRole
from gridlab.gui.learn.table_numbers import decimals_for, number_text
from gridlab.gui.running.moment import Moment
from gridlab.gui.running.session import Session
from gridlab.gui.widgets.controls import Form, plain_label
from gridlab.gui.widgets.number_box import NumberBox
from gridlab.gui.widgets.side_card import SideCard
from gridlab.gui.widgets.whole_columns import WholeColumnsTable
from gridlab.language import tr
from gridlab.methods.parameters import MAX_EPISODES

HEADINGS = ("S", "A", "R", "G")


class EpisodeModel(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._snapshot: Snapshot | None = None
        self._returns: list[float] = []
        self._decimals: int | None = 2

    def show_episode(self, snapshot: Snapshot, gamma: float) -> None:
        self.layoutAboutToBeChanged.emit()
        self._snapshot = snapshot
        self._returns = returns_along(snapshot.path["reward"].tolist(), gamma)
        numbers = np.append(snapshot.path["reward"], self._returns)
        self._decimals = 0 if (numbers == numbers.round()).all() else decimals_for(numbers)
        self.layoutChanged.emit()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self._returns)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(HEADINGS)

    def data(self, index: Index, role: int = ItemRole.DisplayRole) -> Any:
        if role == ItemRole.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role != ItemRole.DisplayRole or not self._snapshot or index.row() >= len(self._returns):
            return None
        world, move = self._snapshot.world, self._snapshot.path[index.row()]
        return (
            world.state_label(move["state"]),
            arrow(world, move["action"]),
            number_text(move["reward"], self._decimals),
            number_text(self._returns[index.row()], self._decimals),
        )[index.column()]

    def headerData(
        self, section: int, side: Qt.Orientation, role: int = ItemRole.DisplayRole
    ) -> Any:
        if role != ItemRole.DisplayRole:
            return None
        if side == Qt.Orientation.Horizontal:
            return HEADINGS[section]
        return self._snapshot and str(self._snapshot.moves - len(self._returns) + section)


class RouteCard(SideCard):
    gamma_changed = Signal()

    least_lines = 16

    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(tr("Return along the route"), parent)
        self._session = session
        self.gamma = 1.0
        self.episode = NumberBox(1, MAX_EPISODES, whole=True)
        self.episode.committed.connect(session.seek_episode)
        self.slider = QSlider(Qt.Orientation.Horizontal, self)
        self.slider.setRange(0, 100)
        self.slider.valueChanged.connect(self._drag)
        self._form = Form()
        self._form.add(tr("Episode"), self.episode, tr("Go to the end of this episode"))
        self._form.add(
            "γ", self.slider, tr("The discount of the returns shown. Learning keeps its own.")
        )
        self.episode_model = EpisodeModel(self)
        self.table = WholeColumnsTable(self)
        self.table.setModel(self.episode_model)
        self.table.setAccessibleName(tr("The episode's steps"))
        self.table.setTabKeyNavigation(False)
        self.table.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.table.horizontalHeader().setResizeContentsPrecision(0)  # the rows in sight
        self.table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 4)
        self.remark = plain_label("", "muted")
        self.remark.setWordWrap(True)
        self.body.addLayout(self._form)
        self.body.addWidget(self.table, 1)
        self.body.addWidget(self.remark)

    def set_gamma(self, gamma: float) -> None:
        self.slider.setValue(round(100 * gamma))
        self._take(gamma)

    def show_moment(self, moment: Moment) -> None:
        snapshot = moment.snapshot
        if self._session.is_caught_up:
            self.episode.set_value(moment.episode)
        self.episode_model.show_episode(snapshot, self.gamma)
        self.table.fit_columns()
        notes = snapshot.notes
        if not snapshot.moves:
            self.remark.setText(tr("Drive a route, or play an episode."))
        elif snapshot.is_between_episodes and notes and notes.steps[0]["terminated"]:
            self.remark.setText(tr("G ← R + γ G, backward from the end."))
        else:
            self.remark.setText(tr("The episode has not ended, so G counts the rewards so far."))

    def _drag(self, percent: int) -> None:
        self._take(percent / 100)

    def _take(self, gamma: float) -> None:
        self.gamma = gamma
        self._form.labelForField(self.slider).setProperty("text", f"γ = {gamma:.2f}")
        self.gamma_changed.emit()
