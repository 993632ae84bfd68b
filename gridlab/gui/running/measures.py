"""The costly curves, which are sampled only while they are shown. Each is its own key."""

from dataclasses import dataclass

from gridlab.analysis.reference import Reference
from gridlab.engine.learner import Learner
from gridlab.engine.run import Run
from gridlab.engine.sampling import Sampler
from gridlab.engine.snapshot import Snapshot
from gridlab.methods.exact.returns import true_return
from gridlab.methods.policies import even_policy

POINTS_A_RUN = 128
POINTS_AN_ENTRY = 1024


@dataclass(frozen=True)
class RmsError:
    reference: Reference

    def sampler(self, run: Run) -> Sampler:
        return Sampler(run, self._measure, "episode", POINTS_A_RUN)

    def _measure(self, learner: Learner) -> float:
        if learner.agent.Q.shape != self.reference.table.shape:  # a new reference is on its way
            return float("nan")
        return float(self.reference.rms_error(learner.agent.Q))


@dataclass(frozen=True)
class GreedyReturn:
    def sampler(self, run: Run) -> Sampler:
        return Sampler(run, self._measure, "episode", POINTS_A_RUN)

    @staticmethod
    def _measure(learner: Learner) -> float:
        policy = even_policy(Snapshot.of(learner).arrows)
        return true_return(learner.world, policy, learner.setup.max_steps)


@dataclass(frozen=True)
class EntryValue:
    state: int
    column: int | None  # None for the value of the cell

    def sampler(self, run: Run) -> Sampler:
        return Sampler(run, self._measure, "step", POINTS_AN_ENTRY)

    def _measure(self, learner: Learner) -> float:
        states, columns = learner.agent.Q.shape
        if self.state >= states or (self.column or 0) >= columns:  # the selection is about to go
            return float("nan")
        if self.column is None and columns > 1:
            return float(Snapshot.of(learner).values[self.state])
        return float(learner.agent.Q[self.state, self.column or 0])


SampledCurve = RmsError | GreedyReturn | EntryValue
