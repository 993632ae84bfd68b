"""Known results on the built-in worlds. S&B is Sutton & Barto, second edition."""

import numpy as np
import pytest
from pytest import approx

from gridlab.files.worlds import load
from gridlab.methods.exact import solve
from gridlab.methods.exact.returns import true_length, true_return
from gridlab.methods.exact.routes import likeliest_route
from gridlab.methods.policies import epsilon_greedy_policy
from tests.references.judge import dense


@pytest.mark.parametrize(
    ("name", "changes", "value", "decimals"),
    [
        # The steps of the shortest route, counted on the map.
        ("cliff", {}, -13, 12),
        ("cliff-ends", {}, -13, 12),
        ("windy", {}, -15, 12),  # also S&B, Example 6.5
        ("windy", {"moves": "king"}, -7, 12),
        ("dyna-maze", {}, 0.95**13, 12),
        # Calculated: four steps that cost 1 on average, and then 5 on leaving the goal.
        ("noisy-rewards", {}, -(1 + 0.95 + 0.95**2 + 0.95**3) + 5 * 0.95**4, 12),
    ],
)
def test_the_value_of_the_start(name, changes, value, decimals):
    world = load(name).replace(**changes)
    assert solve(world).values[world.starts] == approx([value], abs=0.5 * 10**-decimals)


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("cliff-slippery", {}),
        ("windy", {"moves": "king", "gusts": True}),
        ("berkeley-book", {}),
        ("frozen-lake", {}),
        ("frozen-lake", {"gamma": 1}),
        ("karpathy", {}),
    ],
)
def test_worlds_with_luck_against_dense_value_iteration(name, changes):
    world = load(name).replace(**changes)
    p, r = dense(world)
    v = np.zeros(world.size)
    for _ in range(3000):
        v = (r + world.gamma * (p @ v)).max(axis=1)
    assert solve(world).values == approx(v, abs=1e-9)


@pytest.mark.parametrize(
    ("name", "arguments", "first_values", "decimals"),
    [
        ("jumps", {"policy": "random"}, [3.3, 8.8, 4.4, 5.3, 1.5], 1),  # S&B, Figure 3.2
        ("jumps", {}, [22.0, 24.4, 22.0, 19.4, 17.5], 1),  # S&B, Figure 3.5
        (
            "corners",  # S&B, Figure 4.1, as is the next
            {"policy": "random"},
            [0, -14, -20, -22, -14, -18, -20, -20, -20, -20, -18, -14, -22, -20, -14, 0],
            11,
        ),
        ("corners", {"policy": "random", "sweeps": 3}, [0, -2.4, -2.9, -3.0], 1),
        # S&B, Examples 6.2 and 7.1
        ("random-walk", {"policy": "random"}, [0, 1 / 6, 2 / 6, 3 / 6, 4 / 6, 5 / 6, 0], 12),
        ("random-walk-19", {"policy": "random"}, [0, *np.linspace(-0.9, 0.9, 19), 0], 12),
        # Russell & Norvig, AIMA, fourth edition, Figure 17.3
        (
            "four-by-three",
            {},
            [0.8516, 0.9078, 0.9578, 0, 0.8016, 0, 0.7003, 0, 0.7453, 0.6953, 0.6514, 0.4279],
            4,
        ),
        # Berkeley's CS188, the slide of value iteration at k = 5
        ("berkeley-book", {"sweeps": 5}, [0.51, 0.72, 0.84, 1.00], 2),
    ],
)
def test_tables_of_values(name, arguments, first_values, decimals):
    values = solve(load(name), **arguments).values[: len(first_values)]
    assert values == approx(first_values, abs=0.5 * 10**-decimals)


@pytest.mark.parametrize(("name", "steps"), [("cliff", 13), ("windy", 15), ("dyna-maze", 14)])
def test_the_shortest_route(name, steps):
    world = load(name)
    solution = solve(world)
    assert len(likeliest_route(world, solution.best)) == steps
    assert true_length(world, solution.policy, 1000) == approx(steps)


def test_what_exploring_costs_on_the_cliff():
    cliff = load("cliff")
    on_the_edge = epsilon_greedy_policy(solve(cliff).best, 0.1)
    p, r = dense(cliff)
    edge, soft = np.zeros((2, cliff.size))
    for _ in range(1000):
        edge = (on_the_edge * (r + p @ edge)).sum(axis=1)
        soft = 0.9 * (r + p @ soft).max(axis=1) + 0.1 * (r + p @ soft).mean(axis=1)
    assert true_return(cliff, on_the_edge, 1000) == approx(edge[36]) == approx(-50.8, abs=5e-4)
    assert solve(cliff, epsilon=0.1).values[36] == approx(soft[36]) == approx(-20.708, abs=5e-4)


def test_discounted_returns_backward_from_the_goal():
    cliff = load("cliff").replace(tiles={"G": {"reward": 0}})
    values = solve(cliff, 0.6).values[35:29:-1]
    assert values == approx([0, -1, -1.6, -1.96, -2.176, -2.3056])
