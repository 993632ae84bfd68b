import numpy as np
import pytest
from pytest import approx

from gridlab.analysis.reference import reference
from gridlab.files.worlds import load
from gridlab.methods.setup import Setup
from gridlab.world.grid import World


@pytest.mark.parametrize(
    ("world", "agent", "name", "columns"),
    [
        ("cliff", "q-learning", "(q*)", 4),
        ("cliff", "q-learning:behaviour=softmax", "(q*)", 4),
        ("cliff", "sarsa", "the best it can do while exploring (ε-greedy)", 4),
        ("cliff", "sarsa:epsilon_decay=50,epsilon_end=0", "(q*)", 4),
        ("cliff", "sarsa:behaviour=softmax", "(q*, only for comparison)", 4),
        ("cliff", "monte-carlo-es", "(q*)", 4),
        ("cliff", "dyna-q", "(q*)", 4),
        ("cliff-slippery", "dyna-q", "(q*, only for comparison)", 4),
        ("noisy-rewards", "dyna-q", "(q*, only for comparison)", 4),
        ("cliff", "dyna-q-plus", "(q*, only for comparison)", 4),
        ("cliff", "td", "(vπ)", 1),
        ("cliff", "policy-evaluation", "(vπ)", 1),
        ("cliff", "value-iteration", "(v*)", 1),
    ],
)
def test_each_method_has_its_own_limit(world, agent, name, columns):
    found = reference(load(world), Setup.parse(agent))
    assert found.name.endswith(name) and found.table.shape[1] == columns
    assert (found.kind != "unknown") == ("only" not in name)


@pytest.mark.parametrize(
    ("agent", "limit"),
    [
        ("q-learning", -50.800),
        ("sarsa", -20.708),
        ("sarsa:epsilon=0.9,epsilon_decay=10,epsilon_end=0.1", -20.708),
        ("sarsa:behaviour=softmax", None),
    ],
)
def test_returns_on_the_cliff(agent, limit):
    found = reference(load("cliff"), Setup.parse(agent))
    assert found.limit_return == approx(limit, abs=5e-4)
    assert (found.optimal_return, found.optimal_steps) == approx((-13, 13))


def test_prediction_is_held_against_its_given_policy():
    found = reference(load("random-walk"), Setup.of("td"))
    assert (found.optimal_return, found.limit_return, found.optimal_steps) == approx((0.5, 0.5, 9))
    # The errors of a table of halves are 0, ±1/6 and ±2/6.
    tables = np.array([np.full((7, 1), 0.5), found.table])
    assert found.rms_error(tables) == approx([(10 / 36 / 5) ** 0.5, 0])


def test_unbounded_cells_are_left_out_of_the_error():
    found = reference(World.of(".#SG", moves="line"), Setup.of("q-learning"))
    assert found.rms_error(np.zeros((4, 2))) == approx(((4 + 1) / 2) ** 0.5)


def test_a_continuing_task_has_no_length():
    assert reference(load("jumps"), Setup.of("q-learning")).optimal_steps is None


def test_wrong_and_untried_cells():
    found = reference(World.of("..S.G", moves="line"), Setup.of("q-learning"))
    table = np.array([[0, -5], [-1, -2], [-3, -2], [-2, -1], [0, 0]])
    assert found.untried(table, table != 0).tolist() == [1, 0, 0, 0, 0]
    assert found.wrong(table, table != 0).tolist() == [0, 1, 0, 0, 0]
    assert found.is_optimal(table)
    table[3] = -1, -1
    assert not found.is_optimal(table)


def test_planning_is_judged_by_looking_ahead():
    found = reference(World.of("S..G", moves="line"), Setup.of("value-iteration"))
    after_one_sweep = np.array([[-1.0], [-1], [-1], [0]])
    assert found.wrong(after_one_sweep, np.ones((4, 2), bool)).tolist() == [1, 1, 0, 0]
    assert not found.is_optimal(after_one_sweep)
    assert found.is_optimal(np.array([[-3.0], [-2], [-1], [0]]))


def test_a_return_that_the_step_limit_cuts_is_told_apart_from_a_value():
    # At random, it takes 60 × 61 steps on average to pass along a corridor of 60 cells.
    found = reference(World.of("S" + "." * 59 + "G", moves="line"), Setup.of("td"))
    assert found.solution.values[0] == approx(-60 * 61)
    assert found.optimal_return > -1000 and found.within == "within 1,000 steps"
    assert reference(load("jumps"), Setup.of("sarsa", max_steps=50)).within == "within 50 steps"
    assert reference(load("cliff"), Setup.of("sarsa", max_steps=13)).within == ""
