"""The pace, measured on a clock that the test moves."""

import pytest

from gridlab import Run, load
from gridlab.engine.group import RunGroup
from gridlab.engine.learner import NEVER
from gridlab.gui.running import pacing


class Playing:
    def __init__(self, monkeypatch, pace):
        self.seconds, self.pace = 0.0, pace
        monkeypatch.setattr(pacing, "perf_counter", lambda: self.seconds)
        self.run = Run(load("cliff"), "sarsa")
        self.activity = pacing.at_a_pace(RunGroup([self.run]), lambda: NEVER, lambda: self.pace)
        next(self.activity)  # the first step comes at once

    def steps_in(self, seconds):
        before, end, rest = self.run.t, self.seconds + seconds, 0
        while self.seconds < end:
            self.seconds = min(self.seconds + rest, end)
            rest = next(self.activity)
        return self.run.t - before


@pytest.mark.parametrize("pace", [1, 5, 200, 10_000])
def test_play_takes_so_many_steps_a_second(monkeypatch, pace):
    assert Playing(monkeypatch, pace).steps_in(3.05) == pytest.approx(3.05 * pace, abs=1)


def test_a_new_pace_holds_at_once(monkeypatch):
    playing = Playing(monkeypatch, 1)
    playing.pace = 200
    assert playing.steps_in(1) == pytest.approx(200, abs=1)


def test_a_delay_is_not_made_up_with_a_rush_of_steps(monkeypatch):
    playing = Playing(monkeypatch, 200)
    playing.seconds += 60
    next(playing.activity)
    assert playing.run.t <= 1 + 21
