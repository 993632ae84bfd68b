"""Mistakes that have been made in public teaching code. The answers are worked by hand."""

import numpy as np
import pytest

import gridlab
from gridlab import Run, World
from gridlab.engine.snapshot import Snapshot
from gridlab.engine.walk import greedy_walk
from gridlab.methods.catalogue import CATALOGUE
from gridlab.methods.records import Status
from tests.references.cases import LEARNING, WORLDS, driven, log_of, run_of, steps

UP, RIGHT, DOWN, LEFT = range(4)
TRACES = ["sarsa-lambda", "q-lambda", "td-lambda"]


def entry(run, state, action):
    return run.values[state] if run.q is None else run.q[state, action]


def chances_beside_the_start(q, name, epsilon):
    """Steps right, into a cell whose action values are `q`."""
    run = Run(World.of("S.G"), name, epsilon=epsilon, alpha=1)
    run.learner.agent.Q[1] = q
    run.drive("right")
    return run, run.notes().steps[0]["next_chances"][:4]


def test_the_first_tie_does_not_always_win():
    _, chances = chances_beside_the_start([1, 0, 1, 0], "q-learning", 0)
    assert chances.tolist() == [0.5, 0, 0.5, 0]


def test_epsilon_is_shared_among_all_actions():
    run, chances = chances_beside_the_start([1, 1, 0, -2], "expected-sarsa", 0.2)
    assert chances == pytest.approx([0.45, 0.45, 0.05, 0.05])
    assert run.values[1] == pytest.approx(0.8)
    assert run.q[0, RIGHT] == pytest.approx(-1 + 0.8)


@pytest.mark.parametrize("name", ["sarsa", "n-step-sarsa", "sarsa-lambda", "q-lambda"])
def test_the_next_action_is_not_drawn_again(name):
    run = Run(WORLDS["slippery"], name, epsilon=0.7, alpha=1)
    promised, kept = None, 0
    for t in range(120):
        if t % 3 == 0:
            run.change(epsilon=0.5 + t / 1000)
        if t % 5 == 0:
            run.seek(t // 2)
            run.seek(t)
        run.advance(steps=1)
        step = run.notes().steps[0]
        if promised is not None:
            assert step["action"] == promised
            kept += 1
        promised = None if step["terminated"] else step["next_action"]
    assert kept > 80


@pytest.mark.parametrize("name", LEARNING)
def test_a_terminal_is_not_bootstrapped_from(name):
    run = driven(World.of("SG"), name, "right", initial=5, alpha=1, gamma=0.9)
    # Double Q-learning shows the mean of the table that learned and the one that did not.
    expected = (-1 + 5) / 2 if name == "double-q" else -1
    assert run.notes().updates["target"][0] == -1
    assert entry(run, 0, RIGHT) == expected


@pytest.mark.parametrize("name", sorted({*LEARNING} - {"monte-carlo-es"}))
def test_a_cut_is_not_a_terminal(name):
    run = driven(World.of("S.G"), name, "right", initial=5, alpha=1, gamma=0.9, max_steps=1)
    assert run.notes().updates["target"][0] == 3.5
    if name != "dyna-q-plus":  # whose planning then adds a bonus
        assert entry(run, 0, RIGHT) == ((3.5 + 5) / 2 if name == "double-q" else 3.5)


def test_a_cut_is_not_a_terminal_with_exploring_starts():
    log = steps((1, 0, RIGHT, -1, 1, False))
    run = Run(World.of("S.G"), "monte-carlo-es", experience=log, initial=5, alpha=1, gamma=0.9)
    run.advance()
    assert run.q[0, RIGHT] == 3.5


@pytest.mark.parametrize("name", ["n-step-sarsa", "td"])
@pytest.mark.parametrize(("n", "expected"), [(1, [9, 10, 4]), (2, [6, 4, 4]), (5, [3, 4, 4])])
def test_a_short_episode_updates_every_step_with_n_rewards(name, n, expected):
    tiles = {"A": {"reward": 1}, "B": {"reward": 2}, "G": {"reward": 4}}
    world = World.of("SABG", gamma=0.5, tiles=tiles)
    run = driven(world, name, "right right right", n=n, alpha=1, initial=16)
    assert [entry(run, state, RIGHT) for state in range(3)] == expected


@pytest.mark.parametrize("name", TRACES)
@pytest.mark.parametrize("max_steps", [3, 1000])
def test_traces_do_not_outlive_the_episode(name, max_steps):
    run = run_of(World.of("S...G"), name, max_steps=max_steps, epsilon=0, initial="random")
    for _ in range(5):
        run.advance(episodes=1)
        before = Snapshot.of(run.learner).table
        run.step()
        assert np.count_nonzero(Snapshot.of(run.learner).table != before) == 1


def test_a_first_visit_is_the_first_and_is_of_the_pair():
    run = driven(World.of("SG"), "monte-carlo", "left left right", alpha="1/n")
    assert (run.q[0, LEFT], run.q[0, RIGHT]) == (-3, -1)
    run = driven(World.of("SG"), "monte-carlo", "left left right", alpha="1/n", visits="every")
    assert (run.q[0, LEFT], run.q[0, RIGHT]) == (-2.5, -1)


@pytest.mark.parametrize(("visits", "expected"), [("first", -3), ("every", -2)])
def test_a_first_visit_is_of_the_state_in_prediction(visits, expected):
    run = driven(
        World.of("SG"), "monte-carlo-prediction", "left up right", alpha="1/n", visits=visits
    )
    assert run.values[0] == expected


def test_slip_outcomes_are_not_merged_by_next_state():
    world = gridlab.load("cliff-slippery")
    (start,) = world.starts
    planning = Run(world, "value-iteration")
    planning.advance(episodes=1)
    assert planning.q[start, UP] == pytest.approx(-34)

    run = Run(world, "q-learning", behaviour="random", max_steps=1)
    run.advance(steps=400)
    log = log_of(run)
    assert {*log["reward"][(log["action"] == UP) & (log["next_state"] == start)]} == {-1, -100}


@pytest.mark.parametrize("order", ["synchronous", "in-place"])
@pytest.mark.parametrize("name", ["policy-iteration", "value-iteration"])
def test_planning_stops_at_a_tie_and_shows_both_actions(name, order):
    run = Run(World.of("S./.G", gamma=0.9), name, order=order)
    run.advance()
    assert run.status == Status.CONVERGED
    assert run.values[0] == pytest.approx(-1.9)
    assert np.flatnonzero(run.snapshot().arrows[0]).tolist() == [RIGHT, DOWN]


@pytest.mark.parametrize("name", ["policy-evaluation", "policy-iteration", "value-iteration"])
def test_evaluation_ends_where_there_is_no_route(name):
    run = Run(World.of("S#G"), name, gamma=0.9)
    run.advance()
    assert (run.status, run.values[0]) == (Status.CONVERGED, pytest.approx(-10))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("policy-evaluation", [-12, -8]),
        ("policy-iteration", [-2, -1]),
        ("value-iteration", [-2, -1]),
    ],
)
def test_a_sealed_pocket_does_not_spoil_the_other_cells(name, expected):
    run = Run(World.of("S.G#."), name)
    run.advance()
    assert run.values[:2] == pytest.approx(expected)


@pytest.mark.parametrize("name", ["policy-iteration", "value-iteration"])
def test_the_planned_route_on_the_undiscounted_lake_does_not_loop(name):
    world = gridlab.load("frozen-lake")
    run = Run(world, name, gamma=1)
    run.advance()
    assert (run.status, run.values[0]) == (Status.CONVERGED, pytest.approx(14 / 17, abs=1e-5))
    endings = [greedy_walk(world, run.snapshot().arrows, 5000, seed).ending for seed in range(12)]
    assert {*endings} <= {"goal", "fall"}
    assert endings.count("goal") >= 7


def test_the_methods_with_traces_are_all_tested():
    assert [name for name, method in CATALOGUE.items() if method.reach == "traces"] == TRACES
