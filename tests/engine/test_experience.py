"""Learning from recorded steps."""

import numpy as np
import pytest

import gridlab
from gridlab import InputError, Run, World
from gridlab.engine.walk import greedy_walk
from gridlab.methods.records import NONE, STEP, Status
from tests.references.cases import LEARNING, PLANNING, WORLDS, log_of, run_of, steps

UP, RIGHT, DOWN, LEFT = range(4)
CORRIDOR = World.of("S.#/C.G")
GOOD = [(1, 0, DOWN, -100, 0, False), (1, 0, RIGHT, -1, 1, False), (1, 1, DOWN, -1, 4, False)]


def test_q_learning_learns_the_optimal_route_from_a_random_walker():
    world = gridlab.load("cliff")
    walker = Run(world, "td", max_steps=100_000)
    walker.advance(episodes=30)
    run = Run(world, "q-learning", alpha=1, experience=log_of(walker))
    run.advance()
    assert (run.status, run.t) == (Status.EXHAUSTED, walker.t)
    assert run.q == pytest.approx(gridlab.solve(world).q)
    assert greedy_walk(world, run.snapshot().arrows, 100, 0).path["reward"].sum() == -13


@pytest.mark.parametrize("name", sorted({*LEARNING} - {"monte-carlo-off-policy"}))
def test_a_method_learns_from_its_own_log_just_what_it_learned_before(name):
    for world in WORLDS.values():
        original = run_of(world, name, max_steps=8, epsilon=0.3, seed=2)
        original.advance(episodes=25)
        again = Run(world, original.setup, experience=log_of(original))
        again.advance()
        assert np.array_equal(again.learner.agent.Q, original.learner.agent.Q)
        assert np.array_equal(again.returns, original.returns)
        assert repr(log_of(again).tolist()) == repr(log_of(original).tolist())


def test_a_log_holds_the_value_after_a_one_step_update_and_otherwise_none():
    for name, expected in [("sarsa", -50), ("dyna-q", -50), ("sarsa-lambda", None), ("td", None)]:
        run = Run(CORRIDOR, name, alpha=0.5, experience=steps(*GOOD))
        run.advance()
        value = log_of(run)["value"][0]
        assert np.isnan(value) if expected is None else value == expected


def test_an_episode_that_just_stops_is_cut_however_long_it_is():
    log = steps(*GOOD, (2, 0, RIGHT, -1, 1, False))
    run = Run(CORRIDOR, "monte-carlo-prediction", experience=log, alpha=1, initial=7, max_steps=2)
    run.advance(episodes=1)
    assert run.values[:2].tolist() == [-102 + 7, -1 + 7]
    run.advance()
    assert (run.steps.tolist(), run.values[0]) == ([3, 1], -1 + 6)


def test_sarsa_learns_from_the_action_that_was_really_taken_next():
    log = steps(*GOOD)
    log["next_action"] = [LEFT, NONE, UP]
    run = Run(CORRIDOR, "sarsa", experience=log)
    run.advance()
    assert log_of(run)["next_action"].tolist() == [RIGHT, DOWN, UP]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ((1, 4, RIGHT, -1, 5, False), "gives the end in state 5"),
        ((1, 4, RIGHT, 0, 5, True), "not the end in state 5 with reward 0"),
        ((1, 4, UP, -1, 0, False), "gives state 1 with reward −1, not state 0"),
        ((1, 4, UP, float("nan"), 1, False), "going up from state 4"),
        ((1, 4, LEFT, -100, 3, True), "gives state 0 with reward −100"),
        ((1, 0, RIGHT, -1, 1, False), "the row before ended in state 4"),
        ((2, 2, LEFT, -1, 1, False), "never acts in state 2"),
        ((1, 4, 4, -1, 4, False), "that the world lacks"),
        ((1, 4, DOWN, -1, 6, False), "that the world lacks"),
        ((2, -1, DOWN, -1, 4, False), "that the world lacks"),
    ],
)
def test_an_impossible_log_is_refused_with_its_row(row, cause):
    with pytest.raises(InputError, match=f"Row 4 .*{cause}"):
        Run(CORRIDOR, "q-learning", experience=steps(*GOOD, row, (3, 2, UP, 5, 2, False)))


def test_rewards_that_were_kept_as_float32_are_possible():
    world = World.of("S.G", step_reward=-0.04, step_noise=1 / 3)
    log = steps((1, 0, RIGHT, np.float32(-0.04 + 1 / 3), 1, False))
    run = Run(world, "td", experience=log, alpha=1)
    run.advance()
    assert run.values[0] == pytest.approx(0.29333, abs=1e-5)


@pytest.mark.parametrize("name", ["monte-carlo-off-policy", *PLANNING])
def test_these_methods_refuse_a_log(name):
    with pytest.raises(InputError, match="cannot learn from a log"):
        Run(CORRIDOR, name, experience=steps(*GOOD))


def test_an_empty_log_is_refused():
    with pytest.raises(InputError, match="no steps"):
        Run(CORRIDOR, "sarsa", experience=np.zeros(0, STEP))


def test_an_edit_that_makes_the_log_impossible_is_refused_and_so_is_driving():
    run = Run(CORRIDOR, "sarsa", experience=steps(*GOOD))
    run.advance(steps=2)
    with pytest.raises(InputError, match="Row 1"):
        run.change(World.of("S.#/..G"))
    with pytest.raises(InputError, match="can be driven"):
        run.drive("up")
    run.change(max_steps=5)
    run.advance()
    assert (run.world, run.steps.tolist()) == (CORRIDOR, [2, 1])
