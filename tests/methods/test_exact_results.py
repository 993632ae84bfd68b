"""Published results on the built-in worlds."""

import numpy as np
import pytest
from pytest import approx

from gridlab.files.worlds import load
from gridlab.methods.exact import solve
from gridlab.methods.exact.returns import true_length, true_return
from gridlab.methods.exact.routes import likeliest_route
from gridlab.methods.policies import epsilon_greedy_policy


@pytest.mark.parametrize(
    ("name", "changes", "value", "decimals"),
    [
        ("cliff", {}, -13, 12),
        ("cliff-ends", {}, -13, 12),
        ("cliff-slippery", {}, -64.7092, 4),
        ("windy", {}, -15, 12),
        ("windy", {"moves": "king"}, -7, 12),
        ("windy", {"moves": "king", "gusts": True}, -10.9646, 4),
        ("dyna-maze", {}, 0.95**13, 12),
        ("berkeley-book", {}, 0.49, 2),
        ("frozen-lake", {}, 0.542026, 6),
        ("frozen-lake", {"gamma": 1}, 14 / 17, 12),
        ("noisy-rewards", {}, 0.362656, 6),
        ("karpathy", {}, 0.22, 2),
    ],
)
def test_the_value_of_the_start(name, changes, value, decimals):
    world = load(name).replace(**changes)
    assert solve(world).values[world.starts] == approx([value], abs=0.5 * 10**-decimals)


@pytest.mark.parametrize(
    ("name", "arguments", "first_values", "decimals"),
    [
        ("jumps", {"policy": "random"}, [3.3, 8.8, 4.4, 5.3, 1.5], 1),
        ("jumps", {}, [22.0, 24.4, 22.0, 19.4, 17.5], 1),
        (
            "corners",
            {"policy": "random"},
            [0, -14, -20, -22, -14, -18, -20, -20, -20, -20, -18, -14, -22, -20, -14, 0],
            11,
        ),
        ("corners", {"policy": "random", "sweeps": 3}, [0, -2.4, -2.9, -3.0], 1),
        ("random-walk", {"policy": "random"}, [0, 1 / 6, 2 / 6, 3 / 6, 4 / 6, 5 / 6, 0], 12),
        ("random-walk-19", {"policy": "random"}, [0, *np.linspace(-0.9, 0.9, 19), 0], 12),
        (
            "four-by-three",
            {},
            [0.8516, 0.9078, 0.9578, 0, 0.8016, 0, 0.7003, 0, 0.7453, 0.6953, 0.6514, 0.4279],
            4,
        ),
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
    assert true_return(cliff, on_the_edge, 1000) == approx(-50.800, abs=5e-4)
    assert solve(cliff, epsilon=0.1).values[36] == approx(-20.708, abs=5e-4)


def test_discounted_returns_backward_from_the_goal():
    cliff = load("cliff").replace(tiles={"G": {"reward": 0}})
    values = solve(cliff, 0.6).values[35:29:-1]
    assert values == approx([0, -1, -1.6, -1.96, -2.176, -2.3056])
