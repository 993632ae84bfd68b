"""A policy's true return: the expected plain sum of its rewards within `max_steps`.

The chances of being in each cell are carried forward, and each stride adds what they earn. A stride
is one step at first, and is doubled (by squaring its matrix) for as long as that saves work.
"""

from typing import TYPE_CHECKING

import numpy as np

from gridlab.methods.exact.cancelling import Poll, never, stop_if
from gridlab.world.grid import World

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from gridlab.methods.exact.model import SparseModel

BATCH_CELLS = 20_000  # the policies that are worked on together have about so many cells
SMALL_WORK = 20_000  # multiplications that cost less than the call that asks for them
MOST_WORK = 3_000_000  # multiplications in a squaring that makes the matrix fuller
NEGLIGIBLE = 1e-25  # a chance; arithmetic on numbers that are about to underflow is slow


def true_return(world: World, policy: np.ndarray, max_steps: int, cancelled: Poll = never) -> float:
    return float(true_returns(world, policy[None], max_steps, cancelled)[0])


def true_returns(
    world: World, policies: np.ndarray, max_steps: int, cancelled: Poll = never
) -> np.ndarray:
    """One return for each of `policies` [n, state, action]."""
    from gridlab.methods.exact.model import model_of

    model = model_of(world)
    return expected_sums(model, model.rewards, policies, max_steps, 1, cancelled)


def true_length(world: World, policy: np.ndarray, max_steps: int, cancelled: Poll = never) -> float:
    """The expected number of steps in an episode."""
    from gridlab.methods.exact.model import model_of

    model = model_of(world)
    ones = np.ones_like(model.rewards)
    return float(expected_sums(model, ones, policy[None], max_steps, 1, cancelled)[0])


def expected_sums(
    model: "SparseModel",
    rewards: np.ndarray,
    policies: np.ndarray,
    steps: int,
    gamma: float,
    cancelled: Poll,
) -> np.ndarray:
    """For each policy, the discounted sum of any `rewards` [action, node] within so many steps."""
    from gridlab.methods.exact.model import reached_from

    # The tables of one run often share their policy.
    firsts: dict[bytes, int] = {}
    alike = [firsts.setdefault(policy.tobytes(), n) for n, policy in enumerate(policies)]
    distinct, totals = np.array([*firsts.values()], int), np.zeros(len(policies))
    size, count = model.end, max(BATCH_CELLS // model.end, 1)
    for first in range(0, len(distinct), count):
        batch = distinct[first : first + count]
        moves, earned = _chains(model, rewards, policies[batch][:, model.cells])
        beginnings = np.arange(len(batch)) * size + model.restart
        nodes = np.flatnonzero(reached_from(moves, beginnings))
        chances = (nodes % size == model.restart).astype(float)
        moves = gamma * moves[nodes][:, nodes]
        sums = _carry_forward(moves, earned[nodes], chances, steps, cancelled)
        totals[batch] = np.bincount(nodes // size, sums)
    return totals[alike]


def _chains(
    model: "SparseModel", rewards: np.ndarray, policies: np.ndarray
) -> tuple["csr_array", np.ndarray]:
    """p(s′ | s) of `policies` [n, cell, action], as the blocks of one matrix, and each node's mean
    reward. Here "a start, drawn afresh" takes a step, as the average start would."""
    from scipy.sparse import csr_array

    size, share = model.end, 1 / len(model.starts)
    policy, cell, action = np.nonzero(policies)
    weight, is_start = policies[policy, cell, action], np.isin(cell, model.starts)
    node = policy * size + cell
    node = np.r_[node, policy[is_start] * size + model.restart]
    weight = np.r_[weight, weight[is_start] * share]
    policy, cell, action = (np.r_[each, each[is_start]] for each in (policy, cell, action))

    successors, nodes = model.successors[action, cell], len(policies) * size
    taken, luck = np.nonzero(successors != model.end)
    rows, columns = node[taken], policy[taken] * size + successors[taken, luck]
    index = rows.astype(np.int32), columns.astype(np.int32)
    moves = csr_array((weight[taken] * model.chances[luck], index), shape=(nodes, nodes))
    return moves, np.bincount(node, weight * rewards[action, cell], nodes)


def _carry_forward(
    moves: "csr_array", earned: np.ndarray, chances: np.ndarray, strides: int, cancelled: Poll
) -> np.ndarray:
    """What is earned in the strides that begin in each node."""
    sums, forward, pays = np.zeros(len(earned)), moves.T, _doubling_pays(moves, strides)
    while strides and chances.any():
        stop_if(cancelled)
        if pays and strides % 2 == 0:
            earned, moves, strides = earned + moves @ earned, moves @ moves, strides // 2
            moves.data[moves.data < NEGLIGIBLE] = 0
            moves.eliminate_zeros()
            forward, pays = moves.T, _doubling_pays(moves, strides)
        else:
            sums += chances * earned
            chances, strides = forward @ chances, strides - 1
            chances[chances < NEGLIGIBLE] = 0
    return sums


def _doubling_pays(moves: "csr_array", strides: int) -> bool:
    """A stride takes a multiplication for each entry of the matrix, and squaring takes `work`."""
    work = int(np.diff(moves.indptr)[moves.indices].sum())
    saved = strides // 8 * (moves.nnz + SMALL_WORK)
    return strides > 16 and work <= max(2 * moves.nnz, min(saved, MOST_WORK))
