"""A policy's true return: the expected plain sum of its rewards within `max_steps`.

The chances of being in each state are carried forward, and each stride adds what they earn. A
stride is one step at first, and is doubled (by squaring its matrix) for as long as that saves work.
"""

from typing import TYPE_CHECKING

import numpy as np

from gridlab.methods.exact.cancelling import Poll, never, stop_if
from gridlab.world import MDP

if TYPE_CHECKING:
    from scipy.sparse import csr_array

    from gridlab.methods.exact.model import SparseModel

BATCH_OUTCOMES = 150_000  # the policies that are worked on together have about so many
SMALL_WORK = 20_000  # multiplications that cost less than the call that asks for them
MOST_WORK = 3_000_000  # multiplications in a squaring that makes the matrix fuller
NEGLIGIBLE = 1e-25  # a chance; arithmetic on numbers that are about to underflow is slow


def true_return(world: MDP, policy: np.ndarray, max_steps: int, cancelled: Poll = never) -> float:
    return float(true_returns(world, policy[None], max_steps, cancelled)[0])


def true_returns(
    world: MDP, policies: np.ndarray, max_steps: int, cancelled: Poll = never
) -> np.ndarray:
    """One return for each of `policies` [n, state, action]."""
    from gridlab.methods.exact.model import model_of

    model = model_of(world)
    return expected_sums(world, model.to_states(model.rewards), policies, max_steps, 1, cancelled)


def true_length(world: MDP, policy: np.ndarray, max_steps: int, cancelled: Poll = never) -> float:
    """The expected number of steps in an episode."""
    ones = np.ones(policy.shape)
    return float(expected_sums(world, ones, policy[None], max_steps, 1, cancelled)[0])


def expected_sums(
    world: MDP,
    rewards: np.ndarray,
    policies: np.ndarray,
    steps: int,
    gamma: float,
    cancelled: Poll = never,
) -> np.ndarray:
    """For each policy, the discounted sum of any `rewards` [state, action] within so many steps."""
    from gridlab.methods.exact.model import model_of, reached_from

    model = model_of(world)
    # The tables of one run often share their policy.
    firsts: dict[bytes, int] = {}
    alike = [firsts.setdefault(policy.tobytes(), n) for n, policy in enumerate(policies)]
    distinct, totals = np.array([*firsts.values()], int), np.zeros(len(policies))
    size, count = model.end, max(BATCH_OUTCOMES // len(model.successors), 1)
    for first in range(0, len(distinct), count):
        batch = distinct[first : first + count]
        moves, earned = _chains(model, rewards, policies[batch])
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
    """p(s′ | s) of `policies` [n, state, action], as the blocks of one matrix, and each node's mean
    reward. Here "a start, drawn afresh" takes a step, as the average start would."""
    from scipy.sparse import csr_array

    size, start_chances = model.end, np.zeros(model.world.size)
    start_chances[model.dynamics.starts] = model.dynamics.start_chances
    policy, state, action = np.nonzero(policies * model.dynamics.allowed)
    weight, is_start = policies[policy, state, action], start_chances[state] > 0
    node = policy * size + np.searchsorted(model.states, state)
    node = np.append(node, policy[is_start] * size + model.restart)
    weight = np.append(weight, (weight * start_chances[state])[is_start])
    policy, state, action = (np.append(each, each[is_start]) for each in (policy, state, action))

    # A row for each action that is taken, and then one for each node, which adds up its own.
    taken = model.moves[np.searchsorted(model.states, state) * model.actions + action][:, :size]
    nodes, blocks = len(policies) * size, (policy * size).repeat(np.diff(taken.indptr))
    columns = (taken.indices + blocks).astype(np.int32)
    taken = csr_array((taken.data, columns, taken.indptr), shape=(len(node), nodes))
    index = node.astype(np.int32), np.arange(len(node), dtype=np.int32)
    moves = csr_array((weight, index), shape=(nodes, len(node))) @ taken
    return moves, np.bincount(node, weight * rewards[state, action], nodes)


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
