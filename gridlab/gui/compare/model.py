"""Keeps track of what is wanted, what is running and what has been found. It has no widgets."""

from gridlab.analysis.experiment import Measure
from gridlab.analysis.results import Comparison
from gridlab.analysis.study import Study
from gridlab.gui.canvas.plot import PlotZoom
from gridlab.gui.compare.progress import RunningComparison
from gridlab.gui.compare.proposals import is_small

PATIENCE = 0.5  # seconds to wait for a job to stop at the end


class ComparisonModel:
    """It lives in the ViewState, and so outlasts the widgets that show it."""

    def __init__(self) -> None:
        self.tab: Measure | None = None  # looking at another plot is no edit of the file
        self.selected_curve = 0
        self.zoom = PlotZoom()
        self.study: Study | None = None  # None while the settings are refused
        self.measure: Measure = "return"
        self.job: RunningComparison | None = None
        self.was_cancelled = False
        self._earlier: list[Comparison] = []  # of the same runs, with other measures
        self._stopping: list[RunningComparison] = []

    def want(self, study: Study | None, measure: Measure) -> None:
        """Forgets whatever was found in other runs than these."""
        actions = {it.action for it in (study, self.study, *(it.study for it in self._known)) if it}
        if _runs_of(study) != _runs_of(self.study) or len(actions - {""}) > 1:
            self.drop_job()
            self._earlier = []
        if study != self.study:
            self.was_cancelled = False
        self.study, self.measure = study, measure

    @property
    def is_running(self) -> bool:
        return self.job is not None and self.job.is_running

    @property
    def found(self) -> Comparison | None:
        """The fullest result of the wanted runs, if possible one that has the wanted measure."""
        return max(
            self._known,
            key=lambda it: (self.measure in it.study.measures, it.progress),
            default=None,
        )

    @property
    def _known(self) -> list[Comparison]:
        latest = self.job.latest if self.job else None
        return [*self._earlier, latest] if latest else self._earlier

    @property
    def is_due(self) -> bool:
        """Whether to start without being asked."""
        job, found = self.job, self.found
        if self.study is None or self.was_cancelled:
            return False
        if found and found.progress == 1 and self.measure in found.study.measures:
            return False
        if job and (self.measure in job.study.measures or (job.is_asked_for and job.is_running)):
            return False
        return is_small(self.study)

    def start(self, is_asked_for: bool) -> None:
        assert self.study is not None
        self.drop_job()
        self._earlier = [it for it in self._earlier if it.study != self.study]
        self.job, self.was_cancelled = RunningComparison(self.study, is_asked_for), False

    def cancel(self) -> None:
        self.was_cancelled = True
        if self.job:
            self.job.cancel()

    def drop_job(self) -> None:
        """Its result is kept only if it is whole."""
        job, self.job = self.job, None
        if job is not None:
            job.cancel()
            self._stopping = [it for it in (*self._stopping, job) if it.is_alive]
            if job.latest and job.latest.progress == 1:
                self._earlier.append(job.latest)

    def close(self) -> None:
        """Waits a moment, so that a compiler's process is not left behind."""
        self.want(None, self.measure)
        for job in self._stopping:
            job.cancel(PATIENCE / len(self._stopping))


def _runs_of(study: Study | None) -> object:
    return study and (study.variants, study.runs, study.steps, study.over, study.by)
