"""Works out exact answers on a thread of its own."""

import threading
import traceback
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from gridlab.analysis.reference import PACE, Reference, reference
from gridlab.analysis.study import without
from gridlab.engine.background import Job
from gridlab.engine.run import essence
from gridlab.language import tr
from gridlab.methods.exact import Cancelled
from gridlab.methods.setup import Setup
from gridlab.world import MDP

SPARE_ANSWERS = 3  # kept beside those that are wanted, for Undo
REST_FOR_A_STATE = 1e-5  # seconds


class SolveRequest(NamedTuple):
    world: MDP
    setup: Setup
    from_log: bool


class _Asked:
    """A question that is cheap to recognize, and in time its answer."""

    def __init__(self, question: SolveRequest) -> None:
        self.question = question
        setup = without(question.setup.following(None), PACE)
        self.key = (*essence(question.world, setup), question.from_log)
        self.answer: list[Reference | None] = []

    def is_about(self, question: SolveRequest) -> bool:
        return all(one is other for one, other in zip(self.question, question, strict=True))


class BackgroundSolver:
    def __init__(self, report: Callable[[str], None], may_load: threading.Event) -> None:
        self._report, self._may_load = report, may_load
        self._asked: list[_Asked] = []
        self._spare: deque[_Asked] = deque(maxlen=SPARE_ANSWERS)
        self._job: Job[None] | None = None
        self._in_hand: _Asked | None = None

    def answers(self, questions: Sequence[SolveRequest]) -> list[Reference | None]:
        """Each for exactly its question, or None until there is one. Returns at once, and solves
        the first question that is still open."""
        earlier, self._asked = self._asked, []
        for question in questions:
            self._asked.append(self._recognized(question, [*self._asked, *earlier, *self._spare]))
        for it in earlier:
            if it.answer and all(it.answer is not now.answer for now in self._asked):
                self._spare.append(it)
        self._work_on(next((it for it in self._asked if not it.answer), None))
        return [it.answer[0] if it.answer else None for it in self._asked]

    @property
    def is_working(self) -> bool:
        return not all(it.answer for it in self._asked)

    def close(self) -> None:
        if self._job:
            self._job.stop(wait=0.2)

    @staticmethod
    def _recognized(question: SolveRequest, known: list[_Asked]) -> _Asked:
        if same := next((it for it in known if it.is_about(question)), None):
            return same
        asked = _Asked(question)
        asked.answer = next((it.answer for it in known if it.key == asked.key), asked.answer)
        return asked

    def _work_on(self, asked: _Asked | None) -> None:
        if asked and self._in_hand and asked.answer is self._in_hand.answer:
            return
        if self._job:
            self._job.stop()
        self._in_hand = asked
        self._job = Job("solver", partial(self._solve, asked)) if asked else None

    def _solve(self, asked: _Asked, stop: threading.Event) -> None:
        world, setup, from_log = asked.question
        self._may_load.wait()
        # A large world waits for the brush to rest, since solving it takes a core.
        if stop.wait(world.size * REST_FOR_A_STATE):
            return
        try:
            asked.answer.append(reference(world, setup, stop.is_set, from_log))
        except Cancelled:
            pass
        except Exception as error:
            traceback.print_exc()
            self._report(tr("The exact answer could not be computed. {cause}", cause=repr(error)))
            asked.answer.append(None)
