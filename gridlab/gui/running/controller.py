"""Everything that the window can have done to its runs. Only the worker thread comes here."""

from collections.abc import Callable
from functools import partial

import numpy as np

from gridlab.analysis.reference import Reference
from gridlab.engine import differences, search, stops
from gridlab.engine.group import RunGroup
from gridlab.engine.playable import Playable
from gridlab.engine.stops import Stop
from gridlab.gui.running.frame import Closeup
from gridlab.gui.running.mover import RunMover
from gridlab.gui.running.optimality import until_optimal
from gridlab.gui.running.pacing import Activity
from gridlab.language import later, tr

Find = Callable[[RunGroup, Playable, Stop, int], search.Search]

_FIRST = later("First difference: {entry} changes by {a} for A, and by {b} for B.")
_NEXT = later("Next difference: {entry} changes by {a} for A, and by {b} for B.")
_BIGGEST = later("Biggest difference: {entry} changes by {a} for A, and by {b} for B.")


class RunController(RunMover):
    """Adds to plain moving the searches for a step at which something happens."""

    _asking_at: Stop | None = None

    def step(self, is_fine: bool) -> None:
        if self._asking_at is None:
            super().step(is_fine)
        else:
            self.hold_at(self._asking_at)

    def run_until(self, stop: Stop, news: str) -> None:
        self._search(search.run_until, stop, partial(self._say, news))

    def run_until_optimal(self, known: Reference | None = None) -> None:
        self._start_promptly("searching", self._until_optimal(known))

    def run_until_q_learning_would_differ(self) -> None:
        explain = partial(self._explain_sarsas_target, self.run)
        self._search(search.run_until, stops.at_a_target_below_the_best, explain)

    def go_to_the_next_difference(self) -> None:
        self._search_the_pair(self._next_difference())

    def go_to_the_biggest_difference(self) -> None:
        self._search_the_pair(self._biggest_difference())

    def ask_at(self, stop: Stop | None) -> None:
        """From now on a step goes to the next `stop`, and waits there for `release`."""
        self._asking_at = stop
        self.release()

    def hold_at(self, stop: Stop) -> None:
        """Runs until `stop`, and shows that step with none of its updates made."""

        def hold() -> None:
            for run, stages in self._stages().items():
                self._closeups[run] = Closeup(stages.before_updates, is_held=True)

        self._search(search.run_until, stop, hold)

    def release(self) -> None:
        self._closeups = {}

    def find_next(self, stop: Stop) -> None:
        self._search(search.find_next, stop, lambda: None)

    def find_previous(self, stop: Stop) -> None:
        self._stand_still()
        self.doing, self._activity = "searching", self._search_back(stop)

    def _search(self, find: Find, stop: Stop, then: Callable[[], None]) -> None:
        def activity() -> Activity:
            episode_end = self._search_end()
            if (yield from find(self.group, self.run, stop, episode_end)):
                then()
            else:
                self._say_it_does_not_happen(episode_end)

        self._start_promptly("searching", activity())

    def _until_optimal(self, known: Reference | None) -> Activity:
        episode_end = self._search_end()
        if news := (yield from until_optimal(self.group, self.run, episode_end, known)):
            self._say(news)
        else:
            self._say_it_does_not_happen(episode_end)

    def _say_it_does_not_happen(self, episode_end: int) -> None:
        if self._can_go_on():
            self._say(tr("That does not happen by the end of episode {n:,}.", n=episode_end))

    def _search_end(self) -> int:
        return max(self._episode_end(), len(self.run.history().lengths))

    def _search_back(self, stop: Stop) -> Activity:
        if not (yield from search.find_previous(self.group, self.run, stop)):
            self._say(tr("That has not happened before."))

    def _search_the_pair(self, activity: Activity) -> None:
        if len(self.group.runs) == 2:
            self._stand_still()
            self.doing, self._activity = "searching", activity
            self._work_promptly()

    def _next_difference(self) -> Activity:
        """After the last, it begins again with the first."""
        group, episode_end = self.group, self._search_end()
        if sarsa := differences.sarsa_on_its_own(group):
            for is_again in (False, True):
                if t := (yield from differences.find_lower_target(sarsa, episode_end, is_again)):
                    yield from search.go_to(group, sarsa, t)
                    self._explain_sarsas_target(sarsa)
                    return
        first, second = (run.snapshot(with_notes=False).table for run in group.runs)
        are_alike = np.array_equal(first, second)
        place = yield from differences.find_next(group, episode_end)
        lead = _FIRST if are_alike or place is None else _NEXT
        if place is None and group.t:
            place = yield from differences.find_next(group, episode_end, from_the_start=True)
        yield from self._show_difference(place, lead, episode_end)

    def _biggest_difference(self) -> Activity:
        group, episode_end = self.group, self._search_end()
        sarsa = differences.sarsa_on_its_own(group)
        if sarsa and (t := (yield from differences.find_lowest_target(sarsa, episode_end))):
            yield from search.go_to(group, sarsa, t)
            self._explain_sarsas_target(sarsa)
        else:
            place = yield from differences.find_biggest(group, episode_end)
            yield from self._show_difference(place, _BIGGEST, episode_end)

    def _show_difference(
        self, place: differences.Place | None, lead: str, episode_end: int
    ) -> Activity:
        if place is None:
            self._say(tr("The two make the same updates up to episode {n:,}.", n=episode_end))
            return
        group = self.group
        yield from search.go_to(group, place.run, place.t)
        a, b = (run.snapshot(with_notes=not group.sits_out(run)) for run in group.runs)
        found = differences.explain(place, a, b, lead)
        self._closeups = dict.fromkeys(group.runs, Closeup(difference=found))

    def _explain_sarsas_target(self, run: Playable) -> None:
        found = differences.explain_sarsas_target(run.snapshot())
        if differences.sarsa_on_its_own(self.group):  # one line for both, and no mark on the other
            unmarked = found._replace(term=None, updates=(None,), is_elsewhere=True)
            self._closeups = dict.fromkeys(self.group.runs, Closeup(difference=unmarked))
        self._closeups[run] = Closeup(difference=found)
