"""The rules that all methods share, one by one."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gridlab
from gridlab import Run, World
from gridlab.methods.catalogue import CATALOGUE
from gridlab.methods.records import NONE, Role, Status
from tests.references.cases import (
    CONTROL,
    LEARNING,
    WORLDS,
    driven,
    everything,
    log_of,
    painted,
    run_of,
    steps,
)

UP, RIGHT, DOWN, LEFT = range(4)
ONE_CELL = World.of("S")


def repeats_of_the_first_action(name):
    """In how many runs the second action repeats the first, which has just been found to cost."""
    runs = [Run(ONE_CELL, name, epsilon=0, seed=seed) for seed in range(40)]
    for run in runs:
        run.advance(steps=2)
    return sum(run.learner.agent.visits.max() == 2 for run in runs)


@pytest.mark.parametrize("name", ["sarsa", "n-step-sarsa:n=1", "sarsa-lambda", "q-lambda"])
def test_sarsa_and_its_relatives_choose_before_the_update(name):
    assert 3 <= repeats_of_the_first_action(name) <= 20


@pytest.mark.parametrize("name", ["q-learning", "expected-sarsa", "double-q"])
def test_q_learning_and_expected_sarsa_choose_after_it(name):
    assert repeats_of_the_first_action(name) == 0


@pytest.mark.parametrize("name", LEARNING)
def test_a_terminal_on_the_last_step_is_not_a_cut(name):
    run = driven(World.of("SG"), name, "right", max_steps=1, initial=5)
    (step,) = run.notes().steps
    assert (step["terminated"], step["truncated"], step["next_action"]) == (True, False, NONE)
    assert run.notes().updates["estimate"][0] == 0


@pytest.mark.parametrize("name", LEARNING)
def test_a_cut_logs_a_next_action_only_where_the_method_draws_one(name):
    run = run_of(ONE_CELL, name, max_steps=3)
    run.advance(episodes=4)
    log = log_of(run)
    assert log["truncated"].tolist() == [False, False, True] * 4
    draws = ("monte-carlo" in name and name in CONTROL) or CATALOGUE[name].looks_ahead
    assert ((log["next_action"][2::3] != NONE) == draws).all()


@pytest.mark.parametrize("name", ["td:n=3", "td:n=9", "monte-carlo-prediction:visits=every"])
def test_the_tail_of_a_cut_is_read_once_and_the_updates_go_oldest_first(name):
    run = Run(ONE_CELL, name, alpha=0.5, gamma=0.5, initial=16, max_steps=3)
    run.advance(episodes=1)
    assert run.notes().updates["target"].tolist() == [-1.75 + 2, -1.5 + 4, -1 + 8]
    assert run.notes().updates["new"].tolist() == [8.125, 5.3125, 6.15625]


@pytest.mark.parametrize(("traces", "expected"), [("replacing", -0.875), ("accumulating", -1)])
def test_a_trace_is_marked_after_the_error_and_decays_after_the_update(traces, expected):
    """δ is -1, then -1 + 0.5 × -0.5 + 0.5 = -0.75. The second z is 1, or 1 + 0.5 × 2/3."""
    run = Run(ONE_CELL, "td-lambda", alpha=0.5, gamma=0.5, lambda_=2 / 3, traces=traces)
    run.advance(steps=2)
    assert run.values[0] == pytest.approx(expected)


@pytest.mark.parametrize(("third", "expected"), [(RIGHT, [-1.75, -1.5]), (UP, [-1.5, -1])])
def test_watkins_clears_its_traces_after_the_update_if_the_next_action_explores(third, expected):
    log = steps(
        (1, 0, RIGHT, -1, 1, False),
        (1, 1, RIGHT, -1, 2, False),
        (1, 2, third, -1, 3 if third == RIGHT else 2, False),
    )
    run = Run(World.of("S...G"), "q-lambda", experience=log, alpha=1, lambda_=0.5)
    run.learner.agent.Q[2, UP] = -9
    run.advance(steps=2)
    assert run.q[:2, RIGHT].tolist() == [-1.5, -1]
    run.advance(steps=1)
    assert run.q[:2, RIGHT].tolist() == expected


def test_a_trace_step_touches_only_the_live_traces():
    run = Run(World.of(["." * 200] * 200), "sarsa-lambda", lambda_=0.1)
    run.advance(steps=900)
    assert 1 < len(run.notes().updates) <= 17


def test_a_return_is_the_plain_sum_of_rewards():
    run = driven(World.of("S.G", gamma=0.5), "q-learning", "up right right")
    assert (run.returns.tolist(), run.steps.tolist(), run.t) == ([-3], [3], 3)


@pytest.mark.parametrize(
    ("algorithm", "expected"),
    [
        ("q-learning:epsilon=0.4", 3),
        ("dyna-q:behaviour=softmax", 3),
        ("monte-carlo-off-policy", 3),
        ("sarsa:epsilon=0.4", 0.6 * 3 + 0.4 * 1.5),
        ("monte-carlo:epsilon=1", 1.5),
        ("sarsa:behaviour=softmax", np.average(range(4), weights=np.exp(range(4)))),
    ],
)
def test_values_are_the_mean_of_q_under_the_target_policy(algorithm, expected):
    run = Run(ONE_CELL, algorithm)
    run.learner.agent.Q[0] = range(4)
    assert run.values[0] == pytest.approx(expected)


@pytest.mark.parametrize(("decay_by", "count"), [("episode", 3), ("step", 35)])
def test_epsilon_decays_by_its_formula(decay_by, count):
    run = Run(ONE_CELL, "sarsa", epsilon=0.9, epsilon_decay=20, decay_by=decay_by, max_steps=10)
    run.advance(steps=35)
    assert run.snapshot().epsilon == pytest.approx(0.01 + 0.89 * math.exp(-count / 20))


def test_random_initial_values_follow_the_seed():
    world = gridlab.load("cliff")
    one, same, other = (Run(world, "sarsa", initial="random", seed=s).q for s in (1, 1, 2))
    assert np.array_equal(one, same) and not np.array_equal(one, other)
    drawn = one[world.has_actions]
    assert -1 <= drawn.min() < -0.9 and 0.9 < drawn.max() <= 1


def test_one_seed_gives_one_result_on_any_number_of_threads():
    def train(name):
        run = run_of(WORLDS["windy"], name, max_steps=50)
        run.advance(episodes=300)
        return everything(run)

    names = [*CATALOGUE] * 2
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(train, names)) == [train(name) for name in CATALOGUE] * 2


def test_a_run_pauses_at_five_million_episodes():
    run = Run(World.of("GSG", moves="line"), "q-learning")
    run.advance(episodes=6_000_000)
    run.advance(steps=10)
    run.step()
    run.drive("left")
    assert run.episodes == run.t == len(run.returns) == 5_000_000
    run.seek(4_999_990)
    assert run.episodes == 4_999_990


def test_a_run_that_diverges_stops_and_can_be_wound_back():
    run = Run(World.of("S..../....G"), "td-lambda", alpha=1, lambda_=1, traces="accumulating")
    run.advance(episodes=100_000)
    end, last = run.t, everything(run)
    assert run.status == Status.DIVERGED
    assert np.isfinite(run.values).all() and np.abs(run.values).max() > 1e100
    run.advance(steps=5)
    assert run.t == end == run.notes().steps["t"][0]
    run.seek(end - 1)
    assert run.status == Status.RUNNING and np.abs(run.values).max() <= 1e100
    run.seek(end + 50)
    assert everything(run) == last


CORRIDOR = World.of("S....G")


@pytest.mark.parametrize(
    "change",
    [
        {"setup": Run(CORRIDOR, "q-learning").setup},
        {"world": World.of("S.....G")},
        {"world": CORRIDOR.replace(moves="king")},
        {"seed": 1},
        {"initial": 2},
    ],
    ids=["method", "size", "moves", "seed", "initial"],
)
def test_these_changes_start_a_new_run(change):
    run = Run(CORRIDOR, "sarsa")
    run.advance(steps=50)
    run.change(**change)
    assert everything(run) == everything(Run(run.world, run.setup))
    assert run.t == 0 and (run.world, run.setup) != (CORRIDOR, Run(CORRIDOR, "sarsa").setup)


@pytest.mark.parametrize("name", LEARNING)
def test_other_changes_keep_everything(name):
    run = driven(CORRIDOR, name, "right right up")
    before = everything(run)
    run.change(CORRIDOR.replace(slip=0.3, step_reward=-2), gamma=0.5)
    assert everything(run) == before


@pytest.mark.parametrize("change", [{"n": 2}, {"max_steps": 50}, {"world": World.of("S.#..G")}])
def test_these_changes_first_cut_the_episode(change):
    run = driven(CORRIDOR, "td", "right right", n=5, alpha=1, initial=10)
    run.change(**change)
    assert (run.steps.tolist(), run.values[:2].tolist()) == ([2], [8, 9])
    assert run.notes().steps["truncated"][0] and log_of(run)["truncated"].tolist() == [False, True]
    run.step()
    assert run.notes().steps[["state", "episode"]].tolist() == [(0, 2)]


def test_no_empty_episode_is_cut():
    run = driven(World.of("SG"), "n-step-sarsa", "right")
    run.change(World.of("GS"), n=2, max_steps=5)
    run.step()
    assert run.steps[0] == 1 and run.notes().steps[["state", "episode"]].tolist() == [(1, 2)]


@pytest.mark.parametrize("name", LEARNING)
def test_a_closed_cell_is_never_read_nor_updated_and_reopens_at_the_initial_value(name):
    world = World.of("S.../..../...G")
    run = run_of(world, name, initial=3, alpha=0.5, epsilon=0.5, max_steps=30)
    for closed, symbol in [(1, "#"), (5, "C"), (6, "H"), (4, "#")]:
        run.advance(steps=200)
        run.change(painted(world, closed, symbol))
        for _ in range(40):
            run.step()
            updates = run.notes().updates
            assert closed not in {*updates["state"], *updates["source_state"]}
        assert not run.learner.agent.Q[closed].any()
        run.change(world)
        assert (run.learner.agent.Q[closed] == 3).all()
        assert not run.learner.agent.N[closed].any()


def test_dyna_keeps_its_model_of_a_step_that_an_edit_has_changed():
    run = driven(CORRIDOR, "dyna-q", "right", planning_steps=50)
    run.change(CORRIDOR.replace(step_reward=-7))
    run.drive("right")
    planned = run.notes().updates[run.notes().updates["role"] == Role.PLANNED]
    assert {*planned[["state", "rewards"]].tolist()} == {(0, -1), (1, -7)}
