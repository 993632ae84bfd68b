"""The three cards that show results: the plot with its tabs, the maps and the summary."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from gridlab.analysis.experiment import MEASURE_TITLES, Measure
from gridlab.analysis.results import Comparison
from gridlab.gui.compare.chart import Chart
from gridlab.gui.compare.maps import Maps, small_maps
from gridlab.gui.compare.picker import RunPicker
from gridlab.gui.compare.series import figure
from gridlab.gui.compare.table import SummaryTable
from gridlab.gui.controls import Card, Notice, Segmented, heading, plain_label
from gridlab.gui.theme import colors, faded
from gridlab.language import later, tr

SPACING = 8

_TABS: dict[Measure, str] = {
    "return": later("Return"),
    "greedy-return": later("Greedy return"),
    "steps": later("Steps"),
    "total-steps": later("Steps so far"),
    "rms-error": later("RMS error"),
    "bias-variance": later("Bias and variance"),
    "start-value": later("Start value"),
}


class _Veil(QWidget):
    """Fades its parent. An opacity effect would garble a plot."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        parent.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.resize(watched.size())
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), faded(colors().card, 0.7))


class Board(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._shown: tuple[Comparison | None, Measure] = None, "return"
        self.tabs = Segmented({key: tr(text) for key, text in _TABS.items()}, self)
        for key in _TABS:
            self.tabs.buttons[key].setToolTip(tr(MEASURE_TITLES[key]))
        self.warning, self.hint = Notice("warning", self), Notice("info", self)
        self.chart, self.maps, self.table = Chart(self), Maps(self), SummaryTable(self)
        self.picker = RunPicker(self)
        self._maps_heading, self._maps_note = heading(""), plain_label(role="muted")
        self._maps_note.setWordWrap(True)
        self._veils = [_Veil(widget) for widget in (self.chart, self.maps, self.table)]

        upper = QSplitter(self)
        upper.setHandleWidth(SPACING)
        upper.setChildrenCollapsible(False)
        upper.addWidget(self._plot_card())
        upper.addWidget(self._maps_card())
        upper.setSizes([7000, 3000])
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(SPACING)
        layout.addWidget(upper, 1)
        layout.addWidget(self._summary_card())

    @property
    def is_faded(self) -> bool:
        return not self._veils[0].isHidden()

    def show_tabs(self, offered: list[Measure], current: Measure) -> None:
        for key, button in self.tabs.buttons.items():
            button.setVisible(key in offered or key == current)
        self.tabs.set_current(current)

    def show_found(self, found: Comparison | None, measure: Measure, selected: int) -> None:
        """With nothing found, what was there before stays, faded."""
        for veil in self._veils:
            veil.setVisible(found is None)
        if found is not None and (found, measure) != self._shown:
            self._draw(found, measure, selected)

    def clear(self) -> None:
        self._shown = None, "return"
        self.chart.show_figure(None)
        self.maps.show_maps([])
        self.table.show_summary(*self._shown, 0)
        self._name_maps(None)

    def _draw(self, found: Comparison, measure: Measure, selected: int) -> None:
        self._shown = found, measure
        is_measured = measure in found.study.measures
        self.chart.show_figure(figure(found, measure) if is_measured else None)
        measure = measure if is_measured else "return"
        self.maps.show_maps(small_maps(found, measure))
        self.table.show_summary(found, measure, selected)
        self._name_maps(found)

    def _name_maps(self, found: Comparison | None) -> None:
        if found and not any(result.setup.method.learns_q for result in found.agents):
            self._maps_heading.setText(tr("Values"))
            self._maps_note.setText(tr("The mean over runs, after the last episode."))
        else:
            self._maps_heading.setText(tr("Policies and routes"))
            note = tr("Arrows: the commonest greedy action. Line: the most-travelled route.")
            self._maps_note.setText(note if found else "")

    def _plot_card(self) -> Card:
        card = Card(parent=self)
        card.body.addWidget(self.tabs, 0, Qt.AlignmentFlag.AlignLeft)
        card.body.addWidget(self.warning)
        card.body.addWidget(self.hint)
        card.body.addWidget(self.chart, 1)
        return card

    def _maps_card(self) -> Card:
        card, scroll = Card(parent=self), QScrollArea(self)
        scroll.setWidgetResizable(True)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setWidget(self.maps)
        card.setMinimumWidth(11 * self.fontMetrics().height())
        card.body.addWidget(self._maps_heading)
        card.body.addWidget(scroll, 1)
        card.body.addWidget(self._maps_note)
        return card

    def _summary_card(self) -> Card:
        card, top = Card(parent=self), QHBoxLayout()
        note = plain_label(tr("at the end of learning, with 95% intervals"), "muted")
        note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        top.addWidget(heading(tr("Summary")))
        top.addWidget(note, 1)
        top.addWidget(self.picker)
        card.body.setSpacing(2)
        card.body.setContentsMargins(12, 8, 12, 2)
        card.body.addLayout(top)
        card.body.addWidget(self.table)
        return card
