"""The plots of the runs by episode: return, steps, error, and the greedy policy's true return."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from PySide6.QtWidgets import QWidget

from gridlab.engine.pairing import name_beside
from gridlab.engine.playable import History
from gridlab.gui.canvas.plot import PlotView, PlotZoom
from gridlab.gui.running.measures import GreedyReturn, RmsError, SampledCurve
from gridlab.gui.running.moment import Moment
from gridlab.gui.running.session import Session
from gridlab.gui.widgets.controls import Card
from gridlab.gui.widgets.tabs import Tabs
from gridlab.gui.widgets.view_state import ViewState
from gridlab.language import later, tr
from gridlab.pictures.plots.bins import Bins, usual_window
from gridlab.pictures.plots.chart import ChangeMark, Chart, Level, Series
from gridlab.pictures.plots.run_levels import Plotted, levels_of, marks_of

PLOTS = {
    "return": (later("Return"), later("Each episode's plain sum of rewards, raw and smoothed")),
    "steps": (later("Steps"), later("Each episode's length, raw and smoothed")),
    "error": (
        later("Error"),
        later("How far the table is from the exact answer (the root mean square error)"),
    ),
    "greedy": (
        later("Greedy return"),
        later("What the greedy policy would truly earn, with no exploration"),
    ),
}
_PLOTTED: dict[str, Plotted] = {"return": "return", "steps": "steps", "greedy": "greedy"}


@dataclass
class PlotState:
    tab: str = "return"
    zoom: PlotZoom = field(default_factory=PlotZoom)


class PlotCard(Card):
    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__("", parent)
        self._session = session
        self._bins: defaultdict[object, Bins] = defaultdict(Bins)
        self._titles: dict[str, str] = {}
        self._guides: tuple[object, list[Level], list[ChangeMark]] = None, [], []
        self.tabs = Tabs({key: tr(tip) for key, (_, tip) in PLOTS.items()}, self)
        self._state = ViewState.of(session.document).get(PlotState)
        self.tabs.set_current(self._state.tab)
        self.plot = PlotView(self, picks=True, zoom=self._state.zoom)
        self.plot.setAccessibleName(tr("Learning curve"))
        self.body.setSpacing(0)
        self.body.addWidget(self.tabs)
        self.body.addWidget(self.plot, 1)
        self.setMinimumSize(10 * self.fontMetrics().height(), 9 * self.fontMetrics().height())
        self.plot.picked.connect(self._go_to_episode)

    @property
    def y_title(self) -> str:
        return self._titles.get(self.tabs.current, "")

    def measure(self, moment: Moment) -> SampledCurve | None:
        """The costly curve that is on show, if any."""
        moments = self._session.moments
        if self.tabs.current == "error" and all(all(it.stretch_references) for it in moments):
            return RmsError(tuple(it.references_by_step for it in moments))
        return GreedyReturn() if self.tabs.current == "greedy" else None

    def show_moment(self, moment: Moment) -> None:
        """Draws the curves of all the runs, of which `moment` is one."""
        moments = self._session.moments
        self._offer_plots(moments)
        self._state.tab = self.tabs.current
        axes = {it.snapshot.family.progress.axis for it in moments}
        x_end, (levels, marks) = _x_end(moments), self._levels_and_marks(moments)
        if self.tabs.current in ("return", "steps"):
            series = self._episodes(moments, x_end)
        else:
            series = self._sampled(moments)
        chart = Chart(
            series,
            levels,
            marks,
            x_title=tr("Episode or sweep") if len(axes) > 1 else tr(*axes),
            x_range=(0, x_end),
            now=max(it.snapshot.episodes for it in moments),
            from_zero=self.tabs.current in ("steps", "error"),
            whole=not _sampling(moments) or self.tabs.current == "error",
        )
        self.plot.show_chart(chart)

    def _go_to_episode(self, x: float) -> None:
        self._session.seek_episode(max(round(x), 0))

    def _offer_plots(self, moments: Sequence[Moment]) -> None:
        curves = (_sampling(moments) or moments)[0].snapshot.family.progress.curves
        titles = {key: tr(title) for key, (title, _) in curves.items()}
        titles["error"] = tr(PLOTS["error"][0])
        if not all(it.snapshot.method.is_given_a_policy for it in moments):
            titles["greedy"] = tr(PLOTS["greedy"][0])
        if titles != self._titles:
            self._titles = titles
            self.tabs.offer(titles, self.tabs.current if self.tabs.current in titles else "return")

    def _drawn(self, moments: Sequence[Moment]) -> list[Moment]:
        """The runs that have a curve of their own on this plot."""
        if self.tabs.current in ("error", "greedy"):
            return list(moments)
        acting = _sampling(moments) or moments
        return list(acting[:1] if _have_the_same_steps(moments) else acting)

    def _sampled(self, moments: Sequence[Moment]) -> list[Series]:
        series, measure = [], self.measure(moments[0])
        for moment in moments:
            name = moment.title if moment.letter else ""
            if self.tabs.current == "error" and moment.reference:
                against = tr("against {name}", name=moment.reference.symbol)
                name = f"{name}, {against}" if name else against
            if (curve := moment.frame.curves.get(measure)) is not None:
                series.append(_series(name, curve, moment))
        return series

    def _episodes(self, moments: Sequence[Moment], x_end: int) -> list[Series]:
        drawn, series = self._drawn(moments), []
        progress, last = drawn[0].snapshot.family.progress, drawn[0].frame.last_run
        if len(moments) > 1 or (last and last.setup.method.family.progress is not progress):
            last = None
        window = usual_window(x_end) if progress.is_sampled else 1
        for moment in drawn:
            history, name = moment.frame.history, moment.title if moment.letter else ""
            if _have_the_same_steps(moments):
                name = tr("A and B (the same steps)")
            elif last:
                name = name_beside(history.setup, last.setup)
            if moment.snapshot.start_has_no_answer:
                name = ": ".join(filter(None, (name, tr("does not settle"))))
            bins = self._binned(moment.index, history)
            series.append(_series(name, bins.smoothed(window), moment))
            if len(drawn) == 1:  # two would hide each other
                series.append(Series("", *bins.raw(), moment.index, "raw"))
        if last:
            name = tr("{name} (last run)", name=name_beside(last.setup, history.setup))
            curve = self._binned("last", last, x_end).smoothed(window)
            series.append(Series(name, *curve, style="earlier"))
        return series

    def _binned(self, owner: object, history: History, end: int | None = None) -> Bins:
        values = history.returns if self.tabs.current == "return" else history.lengths
        self._bins[owner].follow(values[:end], (history.version, self.tabs.current, end))
        return self._bins[owner]

    def _levels_and_marks(self, moments: Sequence[Moment]) -> tuple[list[Level], list[ChangeMark]]:
        plot = self.tabs.current
        given = [(it.frame.history.version, it.stretch_references) for it in moments]
        if (key := (plot, given, [len(it.frame.stretches) for it in moments])) != self._guides[0]:
            marks = {mark.x: mark for it in moments[::-1] for mark in marks_of(it.frame.stretches)}
            levels = _levels(self._drawn(moments), _PLOTTED[plot]) if plot in _PLOTTED else []
            self._guides = key, levels, list(marks.values())
        return self._guides[1:]


def _series(name: str, curve: tuple, moment: Moment) -> Series:
    return Series(name, curve[0], curve[1], moment.index, "dashed" if moment.index else "solid")


def _sampling(moments: Sequence[Moment]) -> list[Moment]:
    """The runs whose curves chance decides. Beside one of them, a planner has no return to plot."""
    return [it for it in moments if it.snapshot.family.progress.is_sampled]


def _have_the_same_steps(moments: Sequence[Moment]) -> bool:
    return len(moments) > 1 and moments[1].frame.source != "own"


def _levels(moments: Sequence[Moment], plotted: Plotted) -> list[Level]:
    """One that holds for only one agent of a pair carries its letter."""
    own = [
        []
        if it.snapshot.start_has_no_answer
        else levels_of(it.frame.stretches, it.stretch_references, plotted)
        for it in moments
    ]
    shared = [level for level in own[0] if all(level in others for others in own)]
    return shared + [
        level._replace(text=f"{moment.letter}: {level.text}", color=moment.index)
        for moment, levels in zip(moments, own, strict=True)
        for level in levels
        if level not in shared
    ]


def _x_end(moments: Sequence[Moment]) -> int:
    frame, episodes = moments[0].frame, max(len(it.frame.history.returns) for it in moments)
    if not _sampling(moments):
        return max(episodes, 10)
    if frame.is_from_log or frame.episode_end > 20 * max(episodes, 500):
        return max(10, _round_up(episodes))
    return max(episodes, frame.episode_end)


def _round_up(count: int) -> int:
    """To 1, 2 or 5 with zeros, so that the axis of a growing curve seldom moves."""
    power = 10 ** (len(str(count)) - 1)
    return next(step * power for step in (1, 2, 5, 10) if step * power >= count)
