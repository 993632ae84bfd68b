"""Measures something at evenly spread points of a run, by replaying to each."""

from collections.abc import Callable
from time import perf_counter
from typing import Literal, NamedTuple

import numpy as np

from gridlab.engine.playable import Playable
from gridlab.engine.player import BURST_SECONDS
from gridlab.engine.snapshot import Snapshot


class Curve(NamedTuple):
    x: np.ndarray
    y: np.ndarray


class Sampler:
    """Keeps between `points` / 2 and `points` samples, however long the run grows. The gap between
    them doubles now and then, so that all those already taken stay of use."""

    def __init__(
        self,
        run: Playable,
        measure: Callable[[Snapshot], float],
        by: Literal["episode", "step"],
        points: int,
    ) -> None:
        self._run, self._fork = run, run.fork()
        self._measure, self._by, self._points = measure, by, points
        self._samples: dict[int, tuple[int, float]] = {}  # place: step, and what was measured
        self._rewrites_seen = len(self._run.rewrites)

    def work(self, with_the_end: bool = True) -> bool:
        """Takes missing samples for some milliseconds, and says whether there were any."""
        self._forget_what_was_rewritten()
        places = self._places(with_the_end)
        self._samples = {place: self._samples[place] for place in places if place in self._samples}
        missing = [place for place in places if place not in self._samples]
        deadline = perf_counter() + BURST_SECONDS
        for place in missing:
            (self._fork.seek if self._by == "step" else self._fork.seek_episode)(place)
            self._samples[place] = self._fork.t, self._measure(self._fork.snapshot(False))
            if perf_counter() > deadline:
                break
        return bool(missing)

    def curve(self) -> Curve:
        self._forget_what_was_rewritten()
        places = sorted(self._samples)
        return Curve(np.array(places), np.array([self._samples[place][1] for place in places]))

    def _places(self, with_the_end: bool) -> list[int]:
        history = self._run.history()
        end = history.end if self._by == "step" else len(history.lengths)
        gap = 1 << (end // self._points).bit_length()
        return [*range(0, end + 1, gap), *([end] if with_the_end and end % gap else [])]

    def _forget_what_was_rewritten(self) -> None:
        if rewrites := self._run.rewrites[self._rewrites_seen :]:
            self._rewrites_seen += len(rewrites)
            t = min(rewrites)
            self._samples = {place: it for place, it in self._samples.items() if it[0] < t}
            if self._fork.t >= t:
                self._fork.rewind(t - 1)
