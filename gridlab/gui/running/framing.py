"""Works out the parts of a frame that are too costly to work out for every frame."""

import numpy as np

from gridlab.engine.group import RunGroup
from gridlab.engine.sampling import Curve, Sampler
from gridlab.gui.running.frame import Clock, TimelineMarks
from gridlab.gui.running.measures import SampledCurve
from gridlab.methods.exact.cancelling import Poll


class FrameParts:
    """The sampled curves and the timeline's marks of one group of runs."""

    def __init__(self, group: RunGroup, measures: frozenset[SampledCurve], cancelled: Poll) -> None:
        self.group, self._cancelled = group, cancelled
        self._samplers: dict[SampledCurve, list[Sampler]] = {}
        self._marked: tuple[object, TimelineMarks] | None = None
        self.want(measures)

    @property
    def measures(self) -> frozenset[SampledCurve]:
        return frozenset(self._samplers)

    def want(self, measures: frozenset[SampledCurve]) -> None:
        runs = list(enumerate(self.group.runs))
        self._samplers = {
            it: self._samplers.get(it)
            or [it.sampler(run, index, self._cancelled) for index, run in runs]
            for it in measures
        }

    def sample(self, with_the_end: bool) -> bool:
        """A burst of work on the wanted curves. Says whether there was any."""
        return any(sum(it.work(with_the_end) for it in each) for each in self._samplers.values())

    def curves(self, index: int) -> dict[object, Curve]:
        return {measure: each[index].curve() for measure, each in self._samplers.items()}

    def clock(self) -> Clock:
        group = self.group
        version = [(len(run.rewrites), len(run.stretches())) for run in group.runs]
        if self._marked is None or self._marked[0] != version:
            ticks = [
                [[group.tick_of(run, t) for t in steps.tolist()] for steps in TimelineMarks.of(run)]
                for run in group.runs
            ]
            merged = (np.unique(np.concatenate(kind)) for kind in zip(*ticks, strict=True))
            self._marked = version, TimelineMarks(*merged)
        return Clock(group.t, group.end, self._marked[1])
