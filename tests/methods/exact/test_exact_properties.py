"""The solver against plain implementations that share only `transitions` with it."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gridlab.methods.exact import solve
from gridlab.methods.exact.returns import true_length, true_return, true_returns
from gridlab.methods.exact.routes import is_optimal
from gridlab.methods.policies import even_policy
from gridlab.world.grid import World
from tests.references.judge import dense

seeded = settings(max_examples=120, derandomize=True, deadline=None, database=None)


@st.composite
def worlds(draw):
    height, width = draw(st.integers(1, 3)), draw(st.integers(2, 4))
    cells = [draw(st.sampled_from("....##SGCHAB")) for _ in range(height * width)]
    home = draw(st.integers(0, len(cells) - 1))
    cells[home] = draw(st.sampled_from("S."))
    tile = st.fixed_dictionaries(
        {
            "reward": st.sampled_from([None, -2, -1, 0, 1, 3]),
            "then": st.sampled_from([None, "end", "start", divmod(home, width)]),
            "when": st.sampled_from(["enter", "leave"]),
        }
    )
    return World.of(
        ["".join(cells[row * width :][:width]) for row in range(height)],
        step_reward=draw(st.sampled_from([-1, 0, 0, 1])),
        bump_reward=draw(st.sampled_from([None, -1, 0])),
        slip=draw(st.sampled_from([0, 0, 0.2, 1])),
        moves=draw(st.sampled_from(["four", "four", "king+stay"])),
        wind=draw(st.none() | st.lists(st.integers(-1, 1), min_size=width, max_size=width)),
        gusts=draw(st.booleans()),
        tiles={"A": draw(tile), "B": draw(tile)},
    )


def any_policy(world, seed):
    dice = np.random.default_rng(seed)
    scores = dice.integers(0, dice.choice([3, 1000]), (world.size, len(world.actions)))
    return even_policy(scores == scores.max(axis=1, keepdims=True))


def rational_q(world, epsilon=0, policy=None):
    """Policy iteration in exact fractions, with γ within 1e-40 of 1."""
    gamma, epsilon = 1 - Fraction(1, 10**40), Fraction(epsilon)
    exact = np.vectorize(lambda x: Fraction(x).limit_denominator(10**5), otypes=[object])
    p, r = map(exact, dense(world))
    states, actions = r.shape
    choice = np.zeros(states, int)
    while True:
        pi = exact(np.eye(actions)[choice] if policy is None else policy)
        pi = (1 - epsilon) * pi + epsilon / actions
        system = exact(np.eye(states)) - gamma * (pi[..., None] * p).sum(axis=1)
        rows = np.c_[system, (pi * r).sum(axis=1)]
        for i in range(states):
            rows[i] /= rows[i, i]
            for j in np.flatnonzero(rows[:, i]):
                rows[j] -= rows[j, i] * rows[i] * int(j != i)
        q = r + gamma * (p @ rows[:, -1])
        better = q.max(axis=1) > q[range(states), choice]
        if policy is not None or not better.any():
            return [unbounded(x.astype(float)) for x in (rows[:, -1], q)]
        choice = np.where(better, q.argmax(axis=1), choice)


def unbounded(values):
    return np.where(np.abs(values) > 1e20, np.copysign(np.inf, values), values)


@seeded
@given(worlds(), st.sampled_from([0, 0.5, 0.9]), st.sampled_from([0, 0, 0.3, 1]))
def test_discounted_values_match_value_iteration(world, gamma, epsilon):
    p, r = dense(world)
    v = np.zeros(world.size)
    for sweep in range(400):
        if sweep == 3:
            assert solve(world, gamma, epsilon=epsilon, sweeps=3).values == pytest.approx(v)
        q = r + gamma * p @ v
        v = (1 - epsilon) * q.max(axis=1) + epsilon * q.mean(axis=1)
    solution = solve(world, gamma, epsilon=epsilon)
    assert solution.values == pytest.approx(v, abs=1e-9)
    assert solution.q == pytest.approx(q, abs=1e-9)
    shortfall = (q.max(axis=1, keepdims=True) - q)[world.has_actions]
    assert solution.best[world.has_actions][shortfall < 1e-14].all()
    assert not solution.best[world.has_actions][shortfall > 1e-7].any()
    assert solve(world, gamma, solution.policy).values == pytest.approx(v, abs=1e-9)


@seeded
@given(worlds(), st.sampled_from([0, 0, 0, 0.25]))
def test_undiscounted_values_are_the_limit_of_discounted_ones(world, epsilon):
    v, q = rational_q(world, epsilon)
    solution = solve(world, 1, epsilon=epsilon)
    assert solution.values == pytest.approx(v, rel=1e-8, abs=1e-8)
    assert solution.q == pytest.approx(q, rel=1e-8, abs=1e-8)
    assert solve(world, 1, solution.policy).values == pytest.approx(v, rel=1e-8, abs=1e-8)
    assert epsilon or is_optimal(solution, solution.policy > 0)


@seeded
@given(worlds(), st.integers(0, 1000))
def test_any_policy_is_evaluated_undiscounted(world, seed):
    policy = any_policy(world, seed)
    v, q = rational_q(world, policy=policy)
    solution = solve(world, 1, policy)
    assert solution.values == pytest.approx(v, rel=1e-8, abs=1e-8)
    assert solution.q == pytest.approx(q, rel=1e-8, abs=1e-8)


@seeded
@given(worlds(), st.sampled_from([1, 2, 7, 100, 1000]))
def test_true_returns_match_backward_induction(world, max_steps):
    p, r = dense(world)
    policies = np.array([any_policy(world, seed) for seed in (0, 1, 0, 2, 3, 4)])
    earned, length = np.zeros((2, *policies.shape[:2]))
    for _ in range(max_steps):
        earned = (policies * (r + np.einsum("saz,nz->nsa", p, earned))).sum(axis=-1)
        length = (policies * (1 + np.einsum("saz,nz->nsa", p, length))).sum(axis=-1)
    expected = earned[:, world.starts].mean(axis=1)
    assert true_returns(world, policies, max_steps) == pytest.approx(expected, abs=1e-8)
    assert true_length(world, policies[0], max_steps) == pytest.approx(
        length[0, world.starts].mean()
    )
    assert true_return(world, policies[0], max_steps) == pytest.approx(expected[0], abs=1e-8)
