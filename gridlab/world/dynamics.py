"""p(s′, r | s, a) and the odds of the starts, as arrays that compiled code can use."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

# Stands for "a start, drawn afresh". Listing every start would square the size of the table.
RESTART = -1
MAX_REWARD = 1e9

OUTCOME = np.dtype(
    [
        ("reward", "f8"),  # before noise
        ("next_state", "i4"),  # or RESTART; at the end of an episode, where it ended
        ("landed", "i4"),  # where the move led, before a cliff or a jump sent the agent on
        ("terminated", "?"),
        ("noisy", "?"),  # whether the world's noise is added to or taken from the reward
    ],
    align=True,
)


def start_bounds(chances: np.ndarray) -> NDArray[np.float64]:
    """Their running sum. It is empty if all are equal, since then a draw needs no search."""
    return chances.cumsum() if np.ptp(chances) else np.zeros(0)


class Step(NamedTuple):
    reward: float
    next_state: int
    landed: int
    terminated: bool


class Dynamics(NamedTuple):
    """One row for each outcome, in the order of the states and then of their actions.

    State s and action a are the pair s × actions + a. A pair that does not exist has no rows.
    """

    first_row: NDArray[np.intp]  # [pair], and one more for the end of the last
    outcomes: np.ndarray  # OUTCOME[row]
    chances: NDArray[np.float64]  # [row], all above 0
    deviations: NDArray[np.float64]  # [row], of normal rewards. Empty if there are none
    noise: float
    allowed: NDArray[np.bool_]  # [state, action]
    starts: NDArray[np.intp]
    start_chances: NDArray[np.float64]  # [start]
    start_bounds: NDArray[np.float64]

    @classmethod
    def of(
        cls,
        counts: np.ndarray,
        outcomes: np.ndarray,
        chances: np.ndarray,
        starts: ArrayLike,
        start_chances: ArrayLike | None = None,
        deviations: ArrayLike = (),
        noise: float = 0.0,
    ) -> "Dynamics":
        """`counts` [state, action] says how many of the rows each pair has."""
        starts = np.array(starts, np.intp)
        odds = np.ones(len(starts)) if start_chances is None else np.array(start_chances, float)
        odds /= odds.sum()
        dynamics = cls(
            first_row=np.append(0, counts.cumsum(dtype=np.intp)),
            outcomes=np.ascontiguousarray(outcomes),
            chances=np.ascontiguousarray(chances, float),
            deviations=np.array(deviations if np.any(deviations) else (), float),
            noise=float(noise),
            allowed=np.ascontiguousarray(counts > 0),
            starts=starts,
            start_chances=odds,
            start_bounds=start_bounds(odds),
        )
        for array in dynamics:
            if isinstance(array, np.ndarray):
                array.flags.writeable = False
        return dynamics

    @property
    def counts(self) -> NDArray[np.intp]:
        """The number of outcomes, [state, action]."""
        return np.diff(self.first_row).reshape(self.allowed.shape)

    @property
    def pairs(self) -> NDArray[np.intp]:
        """The pair of each row. `divmod(pairs, actions)` gives its state and its action."""
        return np.arange(self.allowed.size).repeat(self.counts.ravel())

    @property
    def is_deterministic(self) -> bool:
        """Whether each action has one outcome. Its reward may still be noisy."""
        return len(self.outcomes) == np.count_nonzero(self.allowed)

    def rows(self, state: int, action: int) -> slice:
        pair = state * self.allowed.shape[1] + action
        return slice(*self.first_row[pair : pair + 2].tolist())

    def rows_of(self, states: np.ndarray, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rows of many pairs at once, and for each row the place of its pair among them."""
        pairs = states.astype(np.intp) * self.allowed.shape[1] + actions
        counts = self.first_row[pairs + 1] - self.first_row[pairs]
        places = np.arange(len(pairs)).repeat(counts)
        offsets = self.first_row[pairs] - (counts.cumsum() - counts)
        return np.arange(len(places)) + offsets[places], places

    def mean(self, of_rows: np.ndarray) -> np.ndarray:
        """From a number for each row to its expectation, [state, action]."""
        sums = np.bincount(self.pairs, self.chances * of_rows, self.allowed.size)
        return sums.reshape(self.allowed.shape)

    def sample_start(self, rng: np.random.Generator) -> int:
        if len(self.start_bounds):
            return int(self.starts[self.start_bounds[:-1].searchsorted(rng.random(), "right")])
        return int(self.starts[rng.integers(len(self.starts))])

    def sample_step(self, state: int, action: int, rng: np.random.Generator) -> Step:
        """For plain Python. The learning loop has a compiled twin, `act`."""
        rows = self.rows(state, action)
        row = rows.start + self.chances[rows].cumsum()[:-1].searchsorted(rng.random(), "right")
        reward, next_state, landed, terminated, noisy = self.outcomes[row].item()
        if noisy:
            reward += self.noise if rng.random() < 0.5 else -self.noise
        if len(self.deviations):
            reward += rng.normal(0, self.deviations[row])
        if next_state == RESTART:
            next_state = self.sample_start(rng)
        return Step(reward, next_state, landed, terminated)
