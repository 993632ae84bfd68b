"""Everything that the window can have done to its runs. Only the worker thread comes here."""

from collections.abc import Callable
from functools import partial

from gridlab.analysis.reference import Reference
from gridlab.engine import parting, search, stops
from gridlab.engine.group import RunGroup
from gridlab.engine.playable import Playable
from gridlab.engine.stops import Stop
from gridlab.gui.running.frame import Closeup
from gridlab.gui.running.mover import RunMover
from gridlab.gui.running.optimality import until_optimal
from gridlab.gui.running.pacing import Activity
from gridlab.language import tr

Find = Callable[[RunGroup, Playable, Stop, int], search.Search]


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
        def explain(run: Playable = self.run) -> None:
            self._closeups[run] = Closeup(parting=parting.explain_sarsas_target(run.snapshot()))

        self._search(search.run_until, stops.at_a_target_below_the_best, explain)

    def run_until_they_differ(self) -> None:
        if len(self.group.runs) == 2:
            self._stand_still()
            self.doing, self._activity = "searching", self._find_parting()
            self._work_promptly()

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

    def _find_parting(self) -> Activity:
        group, episode_end = self.group, self._search_end()
        if not parting.begin_alike(group):
            self._say(tr("The two tables differ before the first step."))
        elif (place := (yield from parting.find_parting(group, episode_end))) is None:
            self._say(tr("The two tables stay the same up to episode {n:,}.", n=episode_end))
        else:
            yield from search.go_to(group, place.run, place.t)
            snapshots = (run.snapshot(with_notes=not group.sits_out(run)) for run in group.runs)
            found = parting.explain_parting(place, *snapshots)
            self._closeups = dict.fromkeys(group.runs, Closeup(parting=found))
