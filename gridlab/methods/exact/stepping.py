"""Expected rewards within a number of steps, on worlds too large for dense matrices."""

import math

import numpy as np
from scipy import sparse

from gridlab.methods.exact.cancelling import Poll, stop_if
from gridlab.methods.exact.chain import factorise
from gridlab.methods.exact.model import reached_from

STRIDE = 120  # a multiple of the lengths of most short loops
SETTLED = 1e-13
STEPS_BEFORE_LEAP, SHORTEST_LEAP, MOST_MODES = 10 * STRIDE, 5000, 80


def total_by_steps(
    successors: np.ndarray,
    weights: np.ndarray,
    rewards: np.ndarray,
    starts: np.ndarray,
    steps: int,
    cancelled: Poll,
) -> float:
    """`successors` and `weights` are [cell, action, luck]. The two places after the last cell are
    the episode's end and a start drawn afresh."""
    walk = _Walk(successors, weights, rewards, starts)
    chances, total, leap_at = walk.beginning, 0.0, steps - STEPS_BEFORE_LEAP
    while steps > 0 and chances.sum() > SETTLED / 1e6:
        stop_if(cancelled)
        if steps == leap_at >= SHORTEST_LEAP:
            rest = walk.leap(chances, steps, cancelled)
            if rest is not None:
                return total + rest
        before, visits = chances, np.zeros(len(chances))
        for _ in range(min(STRIDE, steps)):
            visits += chances
            chances = walk.advance(chances)
        chances *= chances > 1e-100
        earned = float(visits @ walk.rewards)
        total, steps = total + earned, steps - STRIDE
        # Once the chances only shrink by a common factor, the rest is a geometric series.
        factor = min(chances.sum() / before.sum(), 1)
        if steps > STRIDE and np.abs(chances - factor * before).sum() < SETTLED:
            strides, steps = divmod(steps, STRIDE)
            total += earned * (factor ** np.arange(1, strides + 1)).sum()
            chances *= factor**strides
    return total


class _Walk:
    """How the chances of being in each reachable cell change from step to step."""

    def __init__(
        self, successors: np.ndarray, weights: np.ndarray, rewards: np.ndarray, starts: np.ndarray
    ) -> None:
        size, taken = len(rewards), weights > 0
        index = np.nonzero(taken)[0].astype(np.int32), successors[taken].astype(np.int32)
        moves = sparse.csr_array((weights[taken], index), shape=(size, size + 2))
        cells = np.flatnonzero(reached_from(moves[:, :size], starts))
        moves, self.rewards = moves[cells], rewards[cells]
        self.forward = moves[:, cells].T.tocsr()
        self.restarts = moves[:, size + 1 :].T.tocsr()
        self.beginning = np.isin(cells, starts) / len(starts)

    def advance(self, chances: np.ndarray) -> np.ndarray:
        moved = self.forward @ chances
        return moved + self.beginning * (self.restarts @ chances) if self.restarts.nnz else moved

    def leap(self, chances: np.ndarray, steps: int, cancelled: Poll) -> float | None:
        """By now only a few slow modes are left. Finds them (shift-and-invert Arnoldi) and sums
        in their small space. None if more modes keep changing the answer."""
        size, damping = len(chances), 1 - 10 / steps
        beginning = sparse.csr_array(self.beginning[:, None])
        moves = sparse.block_array([[self.forward, beginning], [self.restarts, None]], format="csr")
        factors = factorise(moves, np.r_[np.full(size, damping), 1])
        length = float(np.linalg.norm(chances))
        modes, links = np.zeros((MOST_MODES + 1, size)), np.zeros((MOST_MODES + 1, MOST_MODES))
        modes[0], totals = chances / length, [math.nan] * 4
        for count in range(1, MOST_MODES + 1):
            stop_if(cancelled)
            new = factors.solve(np.r_[modes[count - 1], 0])[:size]
            for _ in range(2):
                shares = modes[:count] @ new
                new -= shares @ modes[:count]
                links[:count, count - 1] += shares
            small = np.eye(count + 1)
            small[:count, :count] -= np.linalg.pinv(links[:count, :count])
            small[:count, :count] /= damping
            small[count, :count] = modes[:count] @ self.rewards
            with np.errstate(over="ignore", invalid="ignore"):
                totals.append(length * float(np.linalg.matrix_power(small, steps)[count, 0]))
            links[count, count - 1] = remainder = np.linalg.norm(new)
            agree = all(math.isclose(each, totals[-1], rel_tol=1e-9) for each in totals[-5:])
            if agree or remainder < SETTLED:
                return totals[-1] if math.isfinite(totals[-1]) else None
            modes[count] = new / remainder
        return None
