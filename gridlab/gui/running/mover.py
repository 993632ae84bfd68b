"""Moves the runs forward and back, and makes their frames. Only the worker thread comes here."""

from collections.abc import Callable, Sequence
from functools import partial
from time import perf_counter, sleep
from typing import Literal

import numpy as np

from gridlab.engine import stops
from gridlab.engine.group import RunGroup
from gridlab.engine.playable import Playable
from gridlab.engine.stages import StepStages
from gridlab.engine.walk import greedy_walk
from gridlab.gui.running.frame import Closeup, Frame
from gridlab.gui.running.framing import FrameParts
from gridlab.gui.running.keeper import Lineup, RunKeeper
from gridlab.gui.running.measures import SampledCurve
from gridlab.gui.running.pacing import Activity, at_a_pace, at_full_speed
from gridlab.language import later, tr
from gridlab.methods.exact.cancelling import Poll, never
from gridlab.methods.parameters import MAX_EPISODES
from gridlab.methods.records import Status

Doing = Literal["", "playing", "racing", "searching"]

PROMPT_SECONDS = 0.05

_ENDINGS = {
    Status.DIVERGED: later("The values have grown without limit (diverged). Go back, or reset."),
    Status.CONVERGED: later("The sweeps have stopped. Change the world, or reset."),
    Status.EXHAUSTED: later("The log has no more steps. Pick another method, or reset."),
}


class RunMover:
    def __init__(self, lineup: Lineup, say: Callable[[str], None], cancelled: Poll = never) -> None:
        """Long work asks `cancelled` often, and raises Cancelled once that is true."""
        self._say, self._cancelled = say, cancelled
        self.keeper = RunKeeper(lineup, say, cancelled)
        self.pace = 1.0  # steps a second
        self.focus = 0  # the run that a search is about
        self.doing: Doing = ""
        self._activity: Activity | None = None
        self._closeups: dict[Playable, Closeup] = {}
        self._parts = FrameParts(self.group, frozenset(), cancelled)
        self._further_end = self._walks = 0

    @property
    def group(self) -> RunGroup:
        return self.keeper.group

    @property
    def run(self) -> Playable:
        return self.group.runs[min(self.focus, len(self.group.runs) - 1)]

    def open(self, lineup: Lineup, runs: Sequence[Playable] = ()) -> None:
        self.keeper.open(lineup, runs)
        self._notice_new_runs()

    def show(self, recording: Playable) -> None:
        self.keeper.show([recording])
        self._notice_new_runs()

    def follow(self, lineup: Lineup, is_undo: bool = False) -> None:
        self.group.level()
        if self.keeper.follow(lineup, is_undo):
            self._notice_a_change()

    def apply_document(self) -> None:
        self.keeper.apply()
        self._notice_a_change()

    def reset(self) -> None:
        if not self.keeper.own_runs:
            self.seek(0)
            return
        self.keeper.reset()
        self._notice_new_runs()

    def learn_from(self, experience: np.ndarray | None) -> None:
        self.keeper.learn_from(experience)
        self._notice_new_runs()

    def pause(self) -> None:
        self.doing, self._activity, self._closeups = "", None, {}

    def step(self, is_fine: bool) -> None:
        stage = self._stage
        self._stand_still()
        if stage is not None and stage + 1 < self._stage_count():
            if is_fine:
                self.show_stage(stage + 1)
        elif self._can_go_on():
            self.group.step()
            if is_fine:
                self.show_stage(0)

    def back(self, is_fine: bool) -> None:
        stage = self._stage_count() - 1 if self._stage is None else self._stage
        if is_fine and stage > 0:
            self.show_stage(stage - 1)
        else:
            self._stand_still()
            self.group.seek(max(self.group.t - 1, 0))

    def show_stage(self, stage: int) -> None:
        """A run whose step has fewer stages is shown at its last."""
        self._stand_still()
        for run, stages in self._stages().items():
            self._closeups[run] = Closeup(stage=min(stage, len(stages) - 1))

    def seek(self, t: int) -> None:
        self.pause()
        self.group.seek(min(t, self.group.end))

    def seek_episode(self, episode: int) -> None:
        self.pause()
        self.group.seek_episode(episode)

    def go_to_episode(self, episode: int) -> None:
        """Learns on where it lies beyond the runs' end."""
        self.seek_episode(episode)
        if self.group.episodes < episode and self._can_go_on():
            self.doing, self._activity = "racing", self._race(lambda: episode)

    def go_to_the_present(self) -> None:
        self.seek(self.group.end)

    def back_an_episode(self) -> None:
        t, episodes = self.group.t, self.group.episodes
        self.seek_episode(episodes)
        if self.group.t >= t:
            self.seek_episode(max(episodes - 1, 0))

    def finish_episode(self) -> None:
        episode = self.group.episodes + 1
        self._start_promptly("racing", self._race(lambda: episode))

    def play_or_pause(self) -> None:
        if self.doing:
            self.pause()
        else:
            self._start("playing", self._play())

    def race(self) -> None:
        self._start("racing", self._race(self._episode_end))

    def finish_phase(self) -> None:
        if self.run.setup.method.has_phases:
            self._start_promptly("racing", self._finish_phase(self.run))

    def drive(self, action: int) -> None:
        self._stand_still()
        if not self.keeper.can_be_driven:  # the key was on its way when the agent changed
            return
        if self.group.t < self.group.end:  # a new future begins, as with any change
            self.apply_document()
        if not self._can_go_on():
            return
        for run in [run for run in self.keeper.own_runs if run in self.group.movers]:
            had_to_wait, step_before = run.steps_in_episode > 0, None
            if not run.world.allowed[run.snapshot(with_notes=False).state, action]:
                run.step()  # the other of a pair may stand in a state that lacks it
                continue
            run.take(action)
            if run.is_choosing_ahead:
                if had_to_wait:
                    run.seek(run.t - 1)
                    step_before = run.snapshot()
                    run.step()
                self._closeups[run] = Closeup(is_waiting=True, step_before=step_before)

    def walk(self) -> None:
        self._stand_still()
        self._walks += 1
        for run in self.group.runs:
            arrows = run.snapshot(with_notes=False).arrows
            walk = greedy_walk(run.world, arrows, run.setup.max_steps, self._walks)
            self._closeups[run] = Closeup(walk=walk)

    def want(self, measures: frozenset[SampledCurve]) -> None:
        self._parts.want(measures)

    def work(self) -> float | None:
        """A burst of the activity. Returns the seconds until the next, or None if it is over."""
        if self._activity is None:
            return None
        try:
            return next(self._activity) or 0.0
        except StopIteration:
            self.doing, self._activity = "", None
            return 0.0

    def sample(self) -> bool:
        return self._parts.sample(with_the_end=self.doing != "racing")

    def frames(self, commands_done: int) -> tuple[Frame, ...]:
        group, keeper = self.group, self.keeper
        group.level()
        clock, episode_end = self._parts.clock(), self._episode_end()
        is_at_the_end = group.episodes >= episode_end or not group.running
        return tuple(
            Frame(
                commands_done=commands_done,
                doing=self.doing,
                clock=clock,
                episode_end=episode_end,
                has_ended=is_at_the_end and not self.doing and clock.t == clock.end,
                snapshot=run.snapshot(),
                source=run.source,
                remark=run.remark,
                is_ahead=group.sits_out(run) and run.episodes > group.episodes,
                history=run.history(),
                stretches=run.stretches(),
                curves=self._parts.curves(index),
                last_run=keeper.last_run,
                learned=keeper.learned,
                **self._closeups.get(run, Closeup())._asdict(),
            )
            for index, run in enumerate(group.runs)
        )

    def _notice_new_runs(self) -> None:
        self._parts = FrameParts(self.group, self._parts.measures, self._cancelled)
        self._further_end = self._walks = 0
        self.pause()

    def _notice_a_change(self) -> None:
        self._closeups = {}
        if self.group is not self._parts.group:
            self._notice_new_runs()
        elif self.doing == "searching" or self.keeper.lineup.world.fault:
            self.pause()  # a search's fork would go on in the world as it was

    def _stand_still(self) -> None:
        self.pause()
        self.group.level()

    @property
    def _stage(self) -> int | None:
        return max(
            (it.stage for it in self._closeups.values() if it.stage is not None), default=None
        )

    def _stages(self) -> dict[Playable, StepStages]:
        notes = {run: run.snapshot().notes for run in self.group.runs}
        return {
            run: StepStages(it) for run, it in notes.items() if it and not self.group.sits_out(run)
        }

    def _stage_count(self) -> int:
        return max(map(len, self._stages().values()), default=0)

    def _episode_end(self) -> int:
        if not self.keeper.own_runs:  # a script ends by itself
            return MAX_EPISODES
        return min(max(self._episodes_asked, self._further_end), MAX_EPISODES)

    @property
    def _episodes_asked(self) -> int:
        """A planner's limit on sweeps does not keep a learner beside it going."""
        return min(setup.episodes for setup in self.keeper.lineup.setups(has_log=True))

    def _start(self, doing: Doing, activity: Activity) -> None:
        self._stand_still()
        if not self._can_go_on():
            return
        if self.group.episodes >= self._episode_end():  # asked to go on past the last episode
            self._further_end = self.group.episodes + self._episodes_asked
        self.doing, self._activity = doing, activity

    def _start_promptly(self, doing: Doing, activity: Activity) -> None:
        self._start(doing, activity)
        self._work_promptly()

    def _work_promptly(self) -> None:
        """What is soon done is done at once, so that the next key cannot cut it short."""
        deadline = perf_counter() + PROMPT_SECONDS
        while self.doing and perf_counter() < deadline:
            sleep(self.work() or 0)

    def _race(self, episode_end: Callable[[], int]) -> Activity:
        yield from at_full_speed(self.group, episode_end)
        self._say_why_it_stopped()

    def _play(self) -> Activity:
        yield from at_a_pace(self.group, self._episode_end, lambda: self.pace)
        self._say_why_it_stopped()

    def _finish_phase(self, run: Playable) -> Activity:
        was_improving = stops.is_improving(run.snapshot(with_notes=False))
        while stops.is_improving(run.snapshot(with_notes=False)) == was_improving:
            if not self._can_go_on() or run not in self.group.running:
                return
            yield from at_full_speed(self.group, partial(int, self.group.episodes + 1))
            yield 0

    def _say_why_it_stopped(self) -> None:
        if self._can_go_on() and (episodes := self.group.episodes) >= self._episode_end():
            families = (run.setup.method.family for run in self.group.runs)
            family = max(families, key=lambda it: it.can("walk"))  # a learner's, if there is one
            self._say(tr(family.progress.paused, n=episodes))

    def _can_go_on(self) -> bool:
        if self.keeper.own_runs and (fault := self.keeper.lineup.world.fault):
            self._say(tr("It cannot run yet. {fault}", fault=fault))
            return False
        if self.group.running:
            return True
        if (run := self.run).status == Status.RUNNING:
            self._say(tr("A run ends at {n:,} episodes. Reset to start anew.", n=MAX_EPISODES))
        else:
            self._say(run.ending or tr(_ENDINGS[run.status]))
        return False
