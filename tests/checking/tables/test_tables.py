"""Verdicts on tables of Q and V."""

import numpy as np
import pytest

import gridlab
from tests.benchmarks.students import final_table, program
from tests.references.homework import train

CLIFF, LAKE, CORNERS = map(gridlab.load, ("cliff", "frozen-lake", "corners"))

# Sutton & Barto, Figure 4.1.
RANDOM_POLICY = [[0, -14, -20, -22], [-14, -18, -20, -20], [-20, -20, -18, -14], [-22, -20, -14, 0]]
OPTIMAL = [[0, -1, -2, -3], [-1, -2, -3, -2], [-2, -3, -2, -1], [-3, -2, -1, 0]]


def test_an_optimal_policy_does_not_excuse_wrong_values():
    table = train("q-learning", "gamma", episodes=400, max_steps=1000)[0]
    verdict = gridlab.check(CLIFF, "q-learning", table, gamma=0.9)
    assert (verdict.result, verdict.outcome) == ("wrong", "best")
    assert (verdict.cause_id, verdict.right_for) == ("gamma-left-out", "q-learning:gamma=1.0")


def test_values_that_no_correct_run_gives_are_wrong_without_a_cause():
    verdict = gridlab.check(CLIFF, "q-learning", train("q-learning", "no old value")[0], gamma=0.9)
    assert (verdict.result, verdict.cause_id) == ("wrong", None)


def test_correct_sarsa_is_not_wrong_even_if_its_table_loops():
    tables = (train("sarsa", episodes=150, max_steps=200, seed=seed)[0] for seed in range(8))
    found = [gridlab.check(CLIFF, "sarsa", table, gamma=0.9) for table in tables]
    assert "loops" in {it.outcome for it in found}
    assert {it.result for it in found} == {"right", "undecided"}


def test_sarsa_whose_epsilon_has_decayed_may_hold_the_optimal_values():
    verdict = gridlab.check(CLIFF, "sarsa", gridlab.solve(CLIFF).q)
    assert verdict.result == "undecided" and "decays to 0" in verdict.text()


@pytest.mark.parametrize(
    ("world", "variant", "gamma"),
    [(CLIFF, "cliff-slippery", 0.99), (LAKE, "frozen-lake-dry", 0.95)],
)
def test_a_table_for_another_world_is_not_right_and_no_slip_is_invented(world, variant, gamma):
    table = gridlab.solve(gridlab.load(variant), gamma).q
    verdict = gridlab.check(world, "q-learning", table, gamma=gamma)
    assert not verdict.ok and verdict.cause_id is None and "slip" not in verdict.text()


@pytest.mark.parametrize("names", ["left down right up", "up right down left"])
def test_a_lake_table_is_read_in_gymnasiums_order_or_that_of_format_1(names):
    ours = [action.name for action in LAKE.actions]
    table = gridlab.solve(LAKE).q[:, [ours.index(name) for name in names.split()]]
    verdict = gridlab.check(LAKE, "q-learning", table)
    assert (verdict.result, verdict.action_order) == ("right", names.split())


def test_a_table_that_never_saw_a_reward_is_undecided():
    verdict = gridlab.check(LAKE, "q-learning", np.zeros((16, 4)))
    assert verdict.result == "undecided" and "Explore more" in verdict.text()


def test_hopeful_values_that_are_still_falling_are_not_taken_for_another_gamma():
    """It starts at 1, has no rows for the terminals, and its α = 1/n has written a 0."""
    it = program(70032)
    assert "defaultdict(lambda: 1.0)" in it.source and "1 / visits" in it.source
    verdict = gridlab.check(it.world, it.algorithm, final_table(it.source), **it.given)
    assert verdict.result == "undecided"


def test_a_table_that_is_only_near_another_answer_gets_no_cause():
    it = program(72118, mutated=True)
    verdict = gridlab.check(it.world, it.algorithm, final_table(it.source), **it.given)
    assert it.cause_id == "epsilon-reversed" and "from the exact ones" in verdict.text()
    assert (verdict.result, verdict.cause_id, verdict.explanations) == ("undecided", None, [])


def test_a_table_of_rewards_alone_is_not_right():
    it = program(72077, mutated=True)
    assert not gridlab.check(it.world, it.algorithm, final_table(it.source), **it.given).ok


def test_a_loop_is_right_where_the_optimum_loops():
    run = gridlab.Run(world := gridlab.load("jumps"), "q-learning")
    run.advance()
    verdict = gridlab.check(world, "q-learning", run.q)
    assert (verdict.result, verdict.loops) == ("right", False)


@pytest.mark.parametrize(
    ("algorithm", "table", "given", "result", "cause_id"),
    [
        ("policy-evaluation", RANDOM_POLICY, {}, "right", None),
        ("value-iteration", OPTIMAL, {}, "right", None),
        ("value-iteration", RANDOM_POLICY, {}, "wrong", None),
        ("policy-evaluation", RANDOM_POLICY, {"gamma": 0.9}, "wrong", "gamma-left-out"),
        ("value-iteration", np.maximum(OPTIMAL, -2), {}, "undecided", None),  # after two sweeps
        ("td", np.add(RANDOM_POLICY, 0.4), {}, "right", None),
    ],
)
def test_tables_of_v(algorithm, table, given, result, cause_id):
    verdict = gridlab.check(CORNERS, algorithm, table, **given)
    assert (verdict.result, verdict.cause_id) == (result, cause_id)


def test_a_table_may_be_any_usual_object():
    q = gridlab.solve(CLIFF).q
    by_pair = {(s, np.int64(a)): q[s, a] for s in range(37) for a in range(4)}
    for table in (q.T, q.tolist(), dict(enumerate(q)), by_pair):
        assert gridlab.check(CLIFF, "q-learning", table).ok
    with pytest.raises(gridlab.InputError, match="one value for each state"):
        gridlab.check(CLIFF, "q-learning", q.max(axis=1))


def saved(folder, table):
    np.savetxt(path := folder / "table.csv", table, "%g", ",")
    return path


def test_a_saved_policy_is_read_as_a_policy(tmp_path):
    policy = np.ones((4, 12))  # right, but down at the far side and up from the bottom row
    policy[:3, -1], policy[3] = 2, 0
    verdict = gridlab.check(CLIFF, "value-iteration", saved(tmp_path, policy))
    assert verdict.ok and "policy" in verdict.headline


def test_values_after_the_sweeps_that_were_asked_for_are_right(tmp_path):
    path = saved(tmp_path, np.maximum(OPTIMAL, -2))
    assert gridlab.check(CORNERS, "value-iteration", path, episodes=2).ok
    assert not gridlab.check(CORNERS, "value-iteration", path).ok


def test_values_that_no_update_can_give_are_wrong(tmp_path):
    path = saved(tmp_path, np.tile([0, 500, 0, 0], (48, 1)))
    assert gridlab.check(CLIFF, "q-learning", path).result == "wrong"
