"""The three cards that show results: the plot with its tabs, the maps and the summary."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from gridlab.analysis.experiment import MEASURE_TITLES, Measure
from gridlab.analysis.results import Comparison
from gridlab.analysis.summary import explanation, findings, summary
from gridlab.gui.canvas.plot import PlotView, PlotZoom
from gridlab.gui.compare.maps import Maps
from gridlab.gui.compare.picker import RunPicker
from gridlab.gui.compare.table import SummaryTable
from gridlab.gui.widgets.controls import GAP, Card, Notice, heading, plain_label, scrolling
from gridlab.gui.widgets.splitter import ACROSS, Splitter
from gridlab.gui.widgets.tabs import Tabs
from gridlab.language import later, sentences, tr
from gridlab.pictures.colors import colors, faded
from gridlab.pictures.plots.series import comparison_chart
from gridlab.pictures.small_maps import small_maps

_TABS: dict[Measure, str] = {
    "return": later("Return"),
    "total-reward": later("Total reward"),
    "greedy-return": later("Greedy return"),
    "steps": later("Steps"),
    "total-steps": later("Steps so far"),
    "total-episodes": later("Episodes so far"),
    "rms-error": later("RMS error"),
    "bias-variance": later("Bias and variance"),
    "start-value": later("Start value"),
    "first-action": later("First action"),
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


class ResultsPanel(QWidget):
    def __init__(self, zoom: PlotZoom, parent: QWidget) -> None:
        super().__init__(parent)
        self._shown: tuple[Comparison | None, Measure] = None, "return"
        self.tabs = Tabs({key: tr(MEASURE_TITLES[key]) for key in _TABS}, self)
        self.warning, self.hint = Notice("warning", self), Notice("info", self)
        self.plot = PlotView(self, zoom=zoom)
        self.maps, self.table = Maps(self), SummaryTable(self)
        self.picker = RunPicker(self)
        self._maps_heading, self._maps_note = heading(""), plain_label(role="muted")
        self.arrows_note, self.summary_note = plain_label(role="muted"), plain_label(role="muted")
        self.findings, self.shared = plain_label(), plain_label()
        self.shared.hide()
        notes = self.findings, self.shared, self._maps_note, self.arrows_note, self.summary_note
        for note in notes:
            note.setWordWrap(True)
        self.maps.arrows_shown.connect(self.arrows_note.setVisible)
        self._explanation = ""
        self.plot.setAccessibleName(tr("Plot of the comparison"))
        self.table.fitted.connect(self._explain_summary)
        self.picker.value_chosen.connect(self._draw_maps)
        self._veils = [_Veil(widget) for widget in (self.plot, self.maps, self.table)]

        upper = Splitter("compare", ACROSS, {self._plot_card(): 7, self._maps_card(): 3})
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(GAP)
        layout.addWidget(upper, 1)
        layout.addWidget(self._summary_card())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.table.limit_height(self.height() // 5)

    @property
    def is_faded(self) -> bool:
        return not self._veils[0].isHidden()

    def offer_measures(self, offered: list[Measure], current: Measure) -> None:
        titles: dict[str, str] = {
            key: tr(text) for key, text in _TABS.items() if key in (*offered, current)
        }
        self.tabs.offer(titles, current)

    def show_found(self, found: Comparison | None, measure: Measure) -> None:
        """With nothing found, what was there before stays, faded."""
        for veil in self._veils:
            veil.setVisible(found is None)
        if found is None or (found, measure) == self._shown:
            return
        self._shown = found, measure
        is_measured = measure in found.study.measures
        self.plot.show_chart(comparison_chart(found, measure) if is_measured else None)
        self._draw_maps()
        self.findings.setText(findings(found))
        self.shared.setText(found.study.shared_text)
        self._explanation = explanation(found, self._scored_by)
        self.table.show_summary(found.study.titles, summary(found, self._scored_by))

    def clear(self) -> None:
        self._shown, self._explanation = (None, "return"), ""
        self.plot.show_chart(None)
        self.plot.fit()
        self.findings.clear()
        self.shared.clear()
        self._draw_maps()
        self.table.show_summary([], [])

    @property
    def mapped(self) -> Comparison | None:
        """What the maps show: in a sweep, the value that the user has chosen, if any."""
        found, value = self._shown[0], self.picker.own_value
        at_value = found and value is not None and found.at(value)
        return at_value or found

    @property
    def _scored_by(self) -> Measure:
        found, measure = self._shown
        return measure if found is None or measure in found.study.measures else found.study.measure

    def _explain_summary(self, left_out: list[str], has_intervals: bool) -> None:
        more = [tr("{count} more", count=len(left_out) - 2)]
        names = tr(", ").join(left_out if len(left_out) <= 3 else left_out[:2] + more)
        missing = tr("No room for: {names}.", names=names) if left_out else ""
        intervals = tr("Intervals are 95%.") if has_intervals else ""
        self.summary_note.setText(sentences((self._explanation, intervals, missing)))

    def _draw_maps(self) -> None:
        found = self.mapped
        self.maps.show_maps(small_maps(found, self._scored_by) if found else [])
        is_control = not found or any(result.setup.method.learns_q for result in found.agents)
        if is_control:
            self._maps_heading.setText(tr("Policies and routes"))
            self.arrows_note.setText(tr("Arrows: usual greedy action") if found else "")
            self._maps_note.setText(tr("Line: where that leads") if found else "")
        else:
            self._maps_heading.setText(tr("Values"))
            self._maps_note.setText(tr("The mean over runs, after the last episode."))
        # Given the hidden note's room, the maps might grow enough to bring the arrows back.
        policy = self.arrows_note.sizePolicy()
        policy.setRetainSizeWhenHidden(is_control)
        self.arrows_note.setSizePolicy(policy)

    def _plot_card(self) -> Card:
        card = Card(parent=self)
        card.body.addWidget(self.tabs)
        card.body.addWidget(self.warning)
        card.body.addWidget(self.hint)
        card.body.addWidget(self.plot, 1)
        card.body.addWidget(self.shared)
        card.setMinimumWidth(12 * self.fontMetrics().height())
        return card

    def _maps_card(self) -> Card:
        card = Card(parent=self)
        card.setMinimumWidth(9 * self.fontMetrics().height())
        card.body.addWidget(self._maps_heading)
        card.body.addWidget(scrolling(self.maps), 1)
        notes = QVBoxLayout()
        notes.setSpacing(0)
        notes.addWidget(self.arrows_note)
        notes.addWidget(self._maps_note)
        card.body.addLayout(notes)
        return card

    def _summary_card(self) -> Card:
        card, top = Card(parent=self), QHBoxLayout()
        top.addWidget(heading(tr("Summary")))
        top.addSpacing(GAP)
        top.addWidget(self.findings, 1)
        top.addWidget(self.picker)
        card.body.setSpacing(2)
        card.body.setContentsMargins(12, 8, 12, 6)
        card.body.addLayout(top)
        card.body.addWidget(self.table)
        card.body.addWidget(self.summary_note)
        return card
