"""The costly curves, which are sampled only while they are shown. Each is its own key."""

from dataclasses import dataclass
from functools import partial

from gridlab.analysis.reference import Reference
from gridlab.engine.playable import Playable
from gridlab.engine.sampling import Sampler
from gridlab.engine.snapshot import Snapshot
from gridlab.methods.exact.cancelling import Poll
from gridlab.methods.exact.returns import true_return
from gridlab.methods.policies import even_policy

POINTS_A_RUN = 128
POINTS_AN_ENTRY = 1024


@dataclass(frozen=True)
class RmsError:
    # For each run, the step after which each stretch begins, with that stretch's exact answer.
    references: tuple[tuple[tuple[int, Reference | None], ...], ...]

    def sampler(self, run: Playable, index: int, cancelled: Poll) -> Sampler:
        return Sampler(run, partial(self._measure, index), "episode", POINTS_A_RUN)

    def _measure(self, index: int, snapshot: Snapshot) -> float:
        stretches = self.references[index] if index < len(self.references) else ()
        reference = next((it for t, it in stretches[::-1] if t < max(snapshot.t, 1)), None)
        if reference is None or snapshot.table.shape != reference.table.shape:
            return float("nan")  # it is not solved, or a new one is on its way
        return float(reference.rms_error(snapshot.table))


@dataclass(frozen=True)
class GreedyReturn:
    def sampler(self, run: Playable, index: int, cancelled: Poll) -> Sampler:
        return Sampler(run, partial(self._measure, cancelled), "episode", POINTS_A_RUN)

    @staticmethod
    def _measure(cancelled: Poll, snapshot: Snapshot) -> float:
        policy = even_policy(snapshot.arrows)
        return true_return(snapshot.world, policy, snapshot.setup.max_steps, cancelled)


@dataclass(frozen=True)
class EntryValue:
    state: int
    column: int | None  # None for the value of the cell

    def sampler(self, run: Playable, index: int, cancelled: Poll) -> Sampler:
        return Sampler(run, self._measure, "step", POINTS_AN_ENTRY)

    def _measure(self, snapshot: Snapshot) -> float:
        states, columns = snapshot.table.shape
        if self.state >= states or (self.column or 0) >= columns:  # the selection is about to go
            return float("nan")
        if self.column is None and columns > 1:
            return float(snapshot.values[self.state])
        return float(snapshot.table[self.state, self.column or 0])


SampledCurve = RmsError | GreedyReturn | EntryValue
