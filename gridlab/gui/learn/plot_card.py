"""The plots of a run by episode: return, steps, error, and the greedy policy's true return."""

import html
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from PySide6.QtWidgets import QWidget

from gridlab.engine.wording.notation import number
from gridlab.gui.running.frame import History
from gridlab.gui.running.measures import GreedyReturn, RmsError, SampledCurve
from gridlab.gui.running.moment import Moment
from gridlab.gui.running.session import Session
from gridlab.gui.widgets.controls import Card
from gridlab.gui.widgets.tabs import Tabs
from gridlab.language import later, tr
from gridlab.methods.parameters import PARAMETERS
from gridlab.pictures.colors import colors, in_light_colors
from gridlab.pictures.plots.bins import Bins
from gridlab.pictures.plots.run_plot import NO_CURVE, Level, RunCurves, RunPlot

PLOTS = {
    "return": (later("Return"), later("Each episode's plain sum of rewards, raw and smoothed")),
    "steps": (later("Steps"), later("Each episode's length, raw and smoothed")),
    "error": (later("Error"), later("The RMS error of the table against the exact answer")),
    "greedy": (
        later("Greedy return"),
        later("What the greedy policy would truly earn, with no exploration"),
    ),
}


class PlotCard(Card):
    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__("", parent)
        self._session = session
        self._bins, self._last_bins = Bins(), Bins()
        self._kind = ""
        self.tabs = Tabs({key: tr(tip) for key, (_, tip) in PLOTS.items()}, self)
        self.plot = RunPlot(self)
        self.plot.setAccessibleName(tr("Learning curve"))
        self.body.setSpacing(0)
        self.body.addWidget(self.tabs)
        self.body.addWidget(self.plot, 1)
        self.setMinimumSize(10 * self.fontMetrics().height(), 9 * self.fontMetrics().height())
        self.plot.picked.connect(session.seek_episode)

    def measure(self, moment: Moment) -> SampledCurve | None:
        """The costly curve that is on show, if any."""
        if self.tabs.current == "error" and moment.reference:
            return RmsError(moment.reference)
        return GreedyReturn() if self.tabs.current == "greedy" else None

    def show_moment(self, moment: Moment) -> None:
        self._offer_plots(moment)
        frame, is_planning = moment.frame, moment.snapshot.plan is not None
        episodes = len(frame.history.returns)
        x_end = max(episodes, 10) if is_planning else max(episodes, frame.episode_end)
        if frame.is_from_log or x_end > 20 * max(episodes, 500):
            x_end = max(10, _round_up(episodes))
        chart = RunCurves(
            tr("Sweep") if is_planning else tr("Episode"),
            x_end,
            moment.snapshot.episodes,
            frame.curves.get(self.measure(moment), NO_CURVE),
            levels=self._levels(moment),
            from_zero=self.tabs.current in ("steps", "error"),
        )
        if self.tabs.current in ("return", "steps"):
            chart = self._with_history(chart, moment)
        elif self.tabs.current == "error" and moment.reference:
            chart = chart._replace(
                names=(tr("RMS error against {name}", name=moment.reference.name),)
            )
        self.plot.draw(chart)

    @contextmanager
    def captioned(self, moment: Moment) -> Iterator[RunPlot]:
        """The plot with all that the window says around it, for a picture that stands alone."""
        item, snapshot = self.plot.getPlotItem(), moment.snapshot
        world = self._session.document.world  # the run is not told of a new name
        names = filter(None, (tr(snapshot.method.title), tr(world.name)))
        with in_light_colors():
            item.setTitle(html.escape(" · ".join(names)), color=colors().ink.name())
            item.setLabel(
                "left", self.tabs.buttons[self.tabs.current].text(), color=colors().muted.name()
            )
            try:
                yield self.plot
            finally:
                item.setTitle(None)
                item.showLabel("left", False)

    def _offer_plots(self, moment: Moment) -> None:
        method = moment.snapshot.method
        if self._kind == f"{method.kind} {method.learns}":
            return
        self._kind = f"{method.kind} {method.learns}"
        titles = {key: tr(title) for key, (title, _) in PLOTS.items()}
        if method.kind == "planning":
            titles["return"] = tr("Value of the start")
            del titles["steps"]
        if method.learns == "given":
            del titles["greedy"]
        self.tabs.offer(titles, self.tabs.current if self.tabs.current in titles else "return")

    def _with_history(self, chart: RunCurves, moment: Moment) -> RunCurves:
        history, last = moment.frame.history, moment.frame.last_run
        is_planning = moment.snapshot.plan is not None
        window = 1 if is_planning else max(chart.x_end // 50, min(10, chart.x_end // 10), 1)
        self._follow(self._bins, history)
        chart = chart._replace(main=self._bins.smoothed(window), raw=self._bins.raw())
        if last is None or (last.setup.method.kind == "planning") != is_planning:
            return chart
        # Only as much of it as the axis has room for.
        self._follow(self._last_bins, last, chart.x_end)
        names = (_name(history, last), tr("{name} (last run)", name=_name(last, history)))
        return chart._replace(last_run=self._last_bins.smoothed(window), names=names)

    def _follow(self, bins: Bins, history: History, end: int | None = None) -> None:
        values = history.returns if self.tabs.current == "return" else history.lengths
        bins.follow(values[:end], (history.version, self.tabs.current, end))

    def _levels(self, moment: Moment) -> tuple[Level, ...]:
        reference, snapshot, plot = moment.reference, moment.snapshot, self.tabs.current
        if reference is None or plot == "error":
            return ()
        is_given = snapshot.method.learns == "given"
        text = later("exact {value}") if is_given else later("optimal {value}")
        if plot == "greedy":
            return (_level(text, reference.optimal_return),)
        if snapshot.plan is not None:
            values = reference.solution.values[snapshot.world.starts]
            return (_level(text, sum(values.tolist()) / len(values)),)
        if snapshot.method.starts_anywhere:  # its episodes do not begin where the optimum's do
            return ()
        if plot == "steps":
            return (
                () if reference.optimal_steps is None else (_level(text, reference.optimal_steps),)
            )
        levels, limit = [_level(text, reference.optimal_return)], reference.limit_return
        if limit is None:
            return tuple(levels)
        if not np.isclose(limit, reference.optimal_return, rtol=0.01, atol=1e-3):
            levels.append(_level(later("tends to {value}"), limit))
        return tuple(levels)


def _level(text: str, value: float) -> Level:
    return Level(tr(text, value=number(value)), value)


def _round_up(count: int) -> int:
    """To 1, 2 or 5 with zeros, so that the axis of a growing curve seldom moves."""
    power = 10 ** (len(str(count)) - 1)
    return next(step * power for step in (1, 2, 5, 10) if step * power >= count)


def _name(history: History, other: History) -> str:
    """The method, and the first parameter in which it differs from the other run."""
    setup, title = history.setup, tr(history.setup.method.title)
    if setup.algorithm == other.setup.algorithm:
        for key in setup.method.parameters:
            value = setup[key]
            if key != "episodes" and isinstance(value, int | float) and value != other.setup[key]:
                name = PARAMETERS[key].symbol or tr(PARAMETERS[key].title)
                return f"{title}, {name} {number(value)}"
    return title
