"""Expected rewards within a number of steps, on worlds too large for dense matrices."""

import numpy as np
from scipy import sparse

from gridlab.methods.exact.cancelling import Poll, stop_if
from gridlab.methods.exact.model import reached_from

STRIDE = 120  # a multiple of the lengths of most short loops
SETTLED = 1e-13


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
    size, taken = len(rewards), weights > 0
    index = np.nonzero(taken)[0].astype(np.int32), successors[taken].astype(np.int32)
    moves = sparse.csr_array((weights[taken], index), shape=(size, size + 2))
    cells = np.flatnonzero(reached_from(moves[:, :size], starts))
    moves, rewards = moves[cells], rewards[cells]
    forward, restarts = moves[:, cells].T.tocsr(), moves[:, [size + 1]].toarray().ravel()
    beginning = np.isin(cells, starts) / len(starts)
    may_restart = restarts.any()

    def advance(chances: np.ndarray) -> np.ndarray:
        moved = forward @ chances
        return moved + beginning * (restarts * chances).sum() if may_restart else moved

    chances, total = beginning, 0.0
    while steps > 0:
        stop_if(cancelled)
        before, visits = chances, np.zeros(len(cells))
        for _ in range(min(STRIDE, steps)):
            visits += chances
            chances = advance(chances)
        chances *= chances > 1e-100
        earned = float(visits @ rewards)
        total, steps = total + earned, steps - STRIDE
        # Once the chances only shrink by a common factor, the rest is a geometric series.
        factor = min(chances.sum() / before.sum(), 1)
        if chances.sum() < SETTLED / 1e6:
            break
        if steps > STRIDE and np.abs(chances - factor * before).sum() < SETTLED:
            strides, steps = divmod(steps, STRIDE)
            total += earned * (factor ** np.arange(1, strides + 1)).sum()
            chances *= factor**strides
    return total
