"""The table of values with its heading. Of a pair it shows either table, or their difference."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from gridlab.gui.learn.state import LearnState
from gridlab.gui.learn.table import ValueTable
from gridlab.gui.running.session import Session
from gridlab.gui.widgets.controls import Segmented
from gridlab.gui.widgets.side_card import SideCard
from gridlab.language import tr
from gridlab.pictures.color_scale import ColorScale

FASTEST_FOLLOWING = 10  # steps a second at which the table still scrolls along
LETTERS = ("A", "B")


class TableCard(SideCard):
    choice_changed = Signal()

    least_lines, growth = 12, 3.0

    def __init__(self, session: Session, state: LearnState, parent: QWidget) -> None:
        super().__init__(tr("Q-table"), parent)
        self._session, self._state = session, state
        self.table = ValueTable(self)
        self.whose = Segmented({**{it: it for it in LETTERS}, "difference": "A − B"}, self)
        for letter in LETTERS:
            self.whose.buttons[letter].setToolTip(tr("Show agent {letter}'s table", letter=letter))
        self.whose.buttons["difference"].setToolTip(tr("Show A's values minus B's"))
        self.whose.hide()
        self.whose.chosen.connect(self._choose)
        self.header.insertWidget(1, self.whose)
        self.body.setContentsMargins(8, 6, 4, 8)
        self.title.setIndent(4)
        self.body.addWidget(self.table, 1)

    def show_moments(self, map_scale: ColorScale | None) -> None:
        """`map_scale` is that of the focused run's map, if it shows the same numbers."""
        session, moments = self._session, self._session.moments
        moment = moments[session.focus]
        is_comparable = len(moments) == 2 and len({it.snapshot.table.shape for it in moments}) == 1
        is_difference = is_comparable and self._state.shows_difference
        self.whose.setVisible(len(moments) > 1)
        self.whose.buttons["difference"].setEnabled(is_comparable)
        self.whose.set_current("difference" if is_difference else LETTERS[session.focus])
        titles = {
            "learned": tr("Q-table") if moment.snapshot.method.learns_q else tr("Table of V"),
            "exact": tr("Exact values"),
            "difference": tr("Learned − exact"),
        }
        self.title.setText(titles[moment.truth])
        doing = moment.frame.doing
        is_slow = not doing or (doing == "playing" and session.pace <= FASTEST_FOLLOWING)
        if is_difference:
            self.table.show_moment(moments[0], None, is_slow, less=moments[1])
        else:
            self.table.show_moment(moment, map_scale, is_slow)

    def _choose(self, key: str) -> None:
        self._state.shows_difference = key == "difference"
        if key in LETTERS:
            self._session.set_focus(LETTERS.index(key))
        self.choice_changed.emit()
