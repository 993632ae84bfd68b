"""Works out the exact answer on a thread of its own."""

import threading
import traceback
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from gridlab.analysis.reference import PACE, Reference, reference
from gridlab.analysis.study import without
from gridlab.engine.run import essence
from gridlab.language import tr
from gridlab.methods.exact import Cancelled
from gridlab.methods.setup import Setup
from gridlab.world import World

ANSWERS_KEPT = 4
REST_FOR_A_CELL = 1e-5  # seconds


class Question(NamedTuple):
    key: tuple[object, ...]
    world: World
    setup: Setup
    from_log: bool


class BackgroundSolver:
    def __init__(self, report: Callable[[str], None]) -> None:
        self._report = report
        self._question: Question | None = None
        self._answers: deque[tuple[object, Reference | None]] = deque(maxlen=ANSWERS_KEPT)
        self._is_closing = False
        self._wake = threading.Event()
        self._thread = threading.Thread(target=self._live, name="gridlab-solver", daemon=True)
        self._thread.start()

    def answer(self, world: World, setup: Setup, from_log: bool) -> Reference | None:
        """The answer for exactly this world, or None until there is one. Returns at once."""
        asked = self._question
        if (
            asked is None
            or asked.world is not world
            or asked.setup is not setup
            or asked.from_log != from_log
        ):
            key = (*essence(world, without(setup, PACE)), from_log)
            asked = self._question = Question(key, world, setup, from_log)
            self._wake.set()
        return next((answer for key, answer in tuple(self._answers) if key == asked.key), None)

    @property
    def is_working(self) -> bool:
        asked = self._question
        return asked is not None and all(key != asked.key for key, _ in tuple(self._answers))

    def close(self) -> None:
        self._is_closing = True
        self._wake.set()
        self._thread.join(0.2)

    def _live(self) -> None:
        while not self._is_closing and self._wake.wait():
            self._wake.clear()
            if self._is_closing or (asked := self._question) is None or not self.is_working:
                continue
            # A large world waits for the brush to rest, since solving it takes a core.
            if not self._wake.wait(asked.world.size * REST_FOR_A_CELL):
                self._work_on(asked)

    def _work_on(self, asked: Question) -> None:
        def is_outdated() -> bool:
            return self._is_closing or self._question is None or self._question.key != asked.key

        try:
            self._answers.append(
                (asked.key, reference(asked.world, asked.setup, is_outdated, asked.from_log))
            )
        except Cancelled:
            self._wake.set()
        except Exception as error:
            traceback.print_exc()
            self._report(tr("The exact answer could not be computed. {cause}", cause=repr(error)))
            self._answers.append((asked.key, None))
