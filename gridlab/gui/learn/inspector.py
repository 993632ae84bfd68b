"""Why is this number what it is? The selected entry's history, and the model behind it."""

import html

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QTextBrowser, QWidget

from gridlab.engine.wording.notation import entry_name, number
from gridlab.gui.canvas.plot import PlotView, PlotZoom
from gridlab.gui.running.measures import EntryValue
from gridlab.gui.running.moment import Moment
from gridlab.gui.running.session import Session
from gridlab.gui.widgets.controls import action_button, plain_label
from gridlab.gui.widgets.side_card import SideCard
from gridlab.gui.widgets.view_state import ViewState
from gridlab.language import tr
from gridlab.pictures.colors import colors
from gridlab.pictures.plots.chart import Chart, Level, Series
from gridlab.pictures.scene import Entry
from gridlab.world import MDP

OUTCOMES_LISTED = 18  # for one action
ROWS_LISTED = 300


class _HistoryZoom(PlotZoom):
    pass


class Inspector(SideCard):
    least_lines = 17

    def __init__(
        self, session: Session, jumps: list[QAction], parent: QWidget | None = None
    ) -> None:
        super().__init__(tr("Selected entry"), parent)
        self._listed: tuple[object, ...] = ()
        self.summary = plain_label("", "muted")
        self.summary.setWordWrap(True)
        zoom = ViewState.of(session.document).get(_HistoryZoom)
        self.plot = PlotView(self, picks=True, zoom=zoom)
        self.plot.setAccessibleName(tr("The entry's value over the run"))
        self.plot.setMinimumHeight(6 * self.fontMetrics().height())
        self.model_text = QTextBrowser(self)
        self.model_text.setAccessibleName(tr("What each action leads to"))
        self.model_text.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.model_text.document().setDocumentMargin(0)
        self.model_text.setMinimumHeight(2 * self.fontMetrics().height() + 6)
        buttons = QHBoxLayout()
        buttons.setSpacing(0)
        for action in jumps:
            buttons.addWidget(action_button(action, "slim"))
        self.body.addWidget(self.summary)
        self.body.addWidget(self.plot, 3)
        self.body.addLayout(buttons)
        self.body.addWidget(self.model_text, 2)
        self.plot.picked.connect(session.seek)

    def show_moment(self, moment: Moment, entry: Entry) -> None:
        snapshot, (state, action) = moment.snapshot, entry
        world, reference = snapshot.world, moment.reference
        name = entry_name(world, state, action)
        self.title.setText(f"{moment.letter} · {name}" if moment.letter else name)
        if action is None:
            value, visits = snapshot.values[state], snapshot.cell_visits[state]
            exact = reference.solution.values[state] if reference else None
        else:
            value, visits = snapshot.table[entry], snapshot.visits[entry]
            exact = reference.table[entry] if reference else None
        fields = {"value": number(value), "exact": "…" if exact is None else number(exact)}
        self.summary.setText(tr("Now {value} · exact {exact} · visits {n:,}", n=visits, **fields))
        levels = () if exact is None else (Level(tr("exact {value}", value=number(exact)), exact),)
        history = moment.frame.curves.get(EntryValue(*entry))
        series = [] if history is None else [Series("", *history)]
        span = 0, max(moment.frame.end, 1)
        self.plot.show_chart(Chart(series, levels, x_range=span, now=snapshot.t, whole=True))
        if (world, entry, colors().dark) != self._listed:
            self._listed = world, entry, colors().dark
            self.model_text.setHtml(_model_as_html(world, entry))


def _model_as_html(world: MDP, entry: Entry) -> str:
    state, chosen = entry
    muted = f"style='color:{colors().muted.name()}'"
    headings = ("a", "s′", "r", "p(s′,r|s,a)")
    rows = ["".join(f"<td {muted}>{html.escape(text)}</td>" for text in headings)]
    actions = np.flatnonzero(world.allowed[state]).tolist() if chosen is None else [chosen]
    most = max(min(OUTCOMES_LISTED, ROWS_LISTED // len(actions)), 2)
    for a in actions:
        outcomes = world.transitions(state, a)
        for place, (chance, reached, reward, terminated) in enumerate(outcomes[:most]):
            cell = world.state_label(reached)
            cells = (
                "" if place else world.actions[a].label,
                tr("{cell}, the end", cell=cell) if terminated else cell,
                number(reward),
                number(chance),
            )
            rows.append("".join(f"<td>{html.escape(text)}</td>" for text in cells))
        if (left := len(outcomes) - most) > 0:
            rows.append(f"<td></td><td colspan=3 {muted}>{tr('and {n:,} more', n=left)}</td>")
    return "<table width='100%'>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"
