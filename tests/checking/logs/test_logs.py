"""Verdicts on step logs, from a plain learner that is broken in one way at a time."""

from itertools import islice

import gymnasium
import numpy as np
import pytest

import gridlab
from gridlab import World
from gridlab.checking.guessing import guess_setup
from gridlab.files.step_logs import read_named_log
from gridlab.methods.setup import Setup
from tests.benchmarks.verdicts import grade, verdicts

HEADER = "episode,state,action,reward,next_state,terminated,truncated,value\n"


def right_update(Q, s, a, r, s2, ends, alpha):
    return Q[s, a] + alpha * (r + 0.9 * Q[s2].max() * (not ends) - Q[s, a])


def epsilon_greedy(q, dice):
    return dice.integers(4) if dice.random() < 0.1 else q.argmax()


@pytest.fixture
def log(tmp_path):
    def write(
        update=right_update,
        choose=epsilon_greedy,
        alpha=lambda episode: 0.5,
        learns=lambda episode: True,
        reward=lambda r, ends: r,
        advance=lambda s, s2: s2,
        world="CliffWalking-v1",
        keeps_table=True,
        rows=None,
    ):
        env, dice, lines = gymnasium.make(world, max_episode_steps=80), np.random.default_rng(1), []
        Q = np.zeros((env.observation_space.n, 4))
        for episode in range(40):
            s, done = env.reset(seed=episode)[0], False
            Q *= keeps_table
            while not done:
                a = choose(Q[s], dice) if learns(episode) else Q[s].argmax()
                s2, r, ends, cut, _ = env.step(a)
                r = reward(r, ends)
                if learns(episode):
                    Q[s, a] = update(Q, s, a, r, s2, ends, alpha(episode))
                lines.append(f"{episode},{s},{a},{r},{s2},{ends},{cut},{Q[s, a]}\n")
                s, done = advance(s, s2), ends or cut
        (tmp_path / "log.csv").write_text(HEADER + "".join(lines[:rows]))
        return tmp_path / "log.csv"

    return write


def check(path, world="cliff", **given):
    return gridlab.check(gridlab.load(world), "q-learning", path, gamma=0.9, **given)


@pytest.mark.parametrize(
    ("choose", "given", "cause_id"),
    [
        (
            lambda q, dice: dice.integers(4) if dice.random() < 0.1 else q.argmin(),
            {},
            "takes-worst",
        ),
        (
            lambda q, dice: dice.integers(4) if dice.random() > 0.1 else q.argmax(),
            {"epsilon": 0.1},
            "epsilon-reversed",
        ),
        (
            lambda q, dice: dice.integers(3) if dice.random() < 0.2 else q.argmax(),
            {},
            "action-never-drawn",
        ),
        (lambda q, dice: q.argmax(), {"epsilon": 0.1}, "never-explores"),
        (epsilon_greedy, {"epsilon": 0.02}, "another-epsilon"),
    ],
)
def test_right_updates_do_not_excuse_wrong_choices(log, choose, given, cause_id):
    verdict = check(log(choose=choose), **given)
    assert (verdict.result, verdict.cause_id, verdict.wrong_rows) == ("wrong", cause_id, 0)


def test_choices_that_never_favour_the_best_action_are_not_right(log):
    def second_best(q, dice):
        return dice.integers(4) if dice.random() < 0.2 else q.argsort()[-2]

    verdict = check(log(choose=second_best))
    assert verdict.result == "undecided" and "hardly more often" in verdict.text()


def test_the_headline_gives_both_values_of_gamma(log):
    verdict = gridlab.check(gridlab.load("cliff"), "q-learning", log(), gamma=0.8)
    assert "γ = 0.9 in place of 0.8" in verdict.headline


def test_a_log_that_hides_its_gamma_may_have_alpha_and_gamma_swapped(tmp_path):
    _, student, verdict = next(verdicts(41098, True, tmp_path))
    assert student.cause_id == "alpha-gamma-swapped"
    assert verdict.explanations == [["another-alpha"], ["alpha-gamma-swapped"]]


def test_a_falling_epsilon_is_reported_as_it_ends(log):
    steps = iter(range(10**6))

    def choose(q, dice):
        return (
            dice.integers(4) if dice.random() < (0.9 if next(steps) < 300 else 0.3) else q.argmax()
        )

    assert check(log(choose=choose)).fitted["epsilon"] == pytest.approx(0.3, abs=0.08)


def test_mostly_random_choices_are_right_only_if_they_were_meant(log):
    path = log(choose=lambda q, dice: dice.integers(4) if dice.random() > 0.1 else q.argmax())
    assert (check(path).result, check(path, epsilon=0.9).result) == ("undecided", "right")


def test_softmax_is_not_taken_for_a_mistake(log):
    def softmax(q, dice):
        return (q / 0.2 + dice.gumbel(size=4)).argmax()

    assert check(log(choose=softmax)).ok


@pytest.mark.slow
def test_a_reversed_flag_is_not_another_gamma(log):
    path = log(lambda Q, s, a, r, s2, ends, alpha: right_update(Q, s, a, r, s2, not ends, alpha))
    verdict = check(path)
    assert verdict.explanations == [["flag-reversed"], ["future-left-out"]]
    assert "if not done" in verdict.text() and "Each of 2 causes" in verdict.text()
    world = gridlab.load("cliff")
    guess = guess_setup(world, Setup.of("q-learning"), read_named_log(path, world)[0])
    assert guess.gamma(world) > 0 and not gridlab.check(world, guess, path).ok


@pytest.mark.parametrize(
    ("new", "causes"),
    [
        (lambda q, r, q2, a: q + 0.5 * (r + 0.9 * q2[a] - q), ["same-action"]),
        (lambda q, r, q2, a: q + 0.5 * (r + 0.9 * q2.max()), ["old-value-kept"]),
        (lambda q, r, q2, a: q + 0.5 * (r + 0.9 - q2.max() - q), ["minus-for-times"]),
        (lambda q, r, q2, a: int(q + 0.5 * (r + 0.9 * q2.max() - q)), ["whole-numbers"]),
        (lambda q, r, q2, a: q + 0.5 * (r + q2.min() - q), ["lowest-value", "gamma-left-out"]),
        (lambda q, r, q2, a: q + 0.5 * (r + 0.83 * q2.mean() - q), ["mean-value", "another-gamma"]),
        (lambda q, r, q2, a: q + 0.5 * (r + 0.9 * q2[1] - q), None),
    ],
)
def test_a_cause_is_named_only_if_it_explains_every_row(log, new, causes):
    verdict = check(log(lambda Q, s, a, r, s2, ends, alpha: new(Q[s, a], r, Q[s2], a)))
    assert (verdict.result, verdict.explanations) == ("wrong", [causes] if causes else [])


def test_the_sums_show_the_mistake_as_it_was_written(log):
    path = log(lambda Q, s, a, r, s2, *_: Q[s, a] + 0.5 * (r + 0.9 - Q[s2].max() - Q[s, a]))
    assert check(path).sums == [
        ("Correct", "0 + 0.5 × [−1 + 0.9 × 0 − 0] = −0.5"),
        ("Yours", "0 + 0.5 × [−1 + 0.9 − 0 − 0] = −0.05"),
    ]


def expectation(weights):
    def update(Q, s, a, r, s2, ends, alpha):
        return Q[s, a] + alpha * (r + 0.9 * (weights(Q[s2]) @ Q[s2]) * (not ends) - Q[s, a])

    return update


@pytest.mark.parametrize(
    ("weights", "cause_id"),
    [
        (lambda q: 0.025 + 0.9 * np.eye(4)[q.argmax()], None),
        (lambda q: 0.1 + 0.9 * np.eye(4)[q.argmax()], "epsilon-not-shared"),
        (lambda q: np.where(np.arange(4) == q.argmax(), 0.9, 0.025), "greedy-share-short"),
        (lambda q: 0.025 + 0.9 * (q == q.max()), "ties-counted-twice"),
    ],
)
def test_the_chances_in_an_expectation(log, weights, cause_id):
    path, world = log(expectation(weights)), gridlab.load("cliff")
    verdict = gridlab.check(world, "expected-sarsa", path, gamma=0.9)
    assert (verdict.ok, verdict.cause_id) == (cause_id is None, cause_id)


def test_mistakes_in_the_loop_around_the_update(log):
    def assigns_the_last(Q, s, a, r, s2, ends, alpha):
        return r if ends else right_update(Q, s, a, r, s2, ends, alpha)

    assert check(log(assigns_the_last)).cause_id == "terminal-assigned"
    assert check(log(keeps_table=False)).cause_id == "table-forgotten"
    path = log()
    rows = [line.split(",") for line in path.read_text().splitlines()[1:]]
    path.write_text(HEADER + "".join(",".join([it[0], it[4], *it[2:]]) + "\n" for it in rows))
    assert check(path).cause_id == "state-advanced-early"


def test_moves_into_walls_may_be_left_out(tmp_path):
    dice, lines = np.random.default_rng(0), []
    moves = {0: {1: 1, 2: 3}, 1: {1: 2, 2: 4, 3: 0}, 2: {2: 5, 3: 1}, 3: {0: 0, 1: 4}}
    moves[4] = {0: 1, 1: 5, 3: 3}
    Q = {s: dict.fromkeys(ways, 0.0) for s, ways in moves.items()} | {5: {0: 0.0}}
    for episode in range(50):
        s = 0
        while s != 5:
            a = dice.choice(list(Q[s])) if dice.random() < 0.3 else max(Q[s], key=Q[s].get)
            s2 = moves[s][a]
            Q[s][a] += 0.5 * (-1 + 0.9 * max(Q[s2].values()) - Q[s][a])
            lines.append(f"{episode},{s},{a},-1,{s2},{s2 == 5},False,{Q[s][a]}\n")
            s = s2
    (tmp_path / "log.csv").write_text(HEADER + "".join(lines))
    assert gridlab.check(World.of("S../..G"), "q-learning", tmp_path / "log.csv", gamma=0.9).ok


def test_a_state_that_never_moves_on_is_a_mistake_and_not_a_bad_file(log):
    assert check(log(advance=lambda s, s2: s)).cause_id == "state-not-advanced"


@pytest.mark.parametrize(
    ("alpha", "said"),
    [
        (lambda episode: 0.5 if episode < 5 else 0.01, "from 0.5 to 0.01 over the episodes"),
        (lambda episode: 1 / (1 + episode), "from 1 to 0.025 over the episodes"),
    ],
)
def test_a_schedule_of_alpha_is_reported_unless_alpha_is_given(log, alpha, said):
    verdict = check(path := log(alpha=alpha))
    assert verdict.ok and said in verdict.text()
    assert check(path, alpha=0.5).cause_id == "another-alpha"


@pytest.mark.parametrize("learns", [lambda episode: episode < 30, lambda episode: episode % 4 < 3])
def test_episodes_of_testing_are_allowed(log, learns):
    verdict = check(log(learns=learns), alpha=0.5, epsilon=0.1)
    assert verdict.ok and "tested without learning: 10." in verdict.text()


def test_a_log_that_never_learns_is_no_test(log):
    assert check(log(learns=lambda episode: False)).cause_id == "never-updated"


def test_a_reward_that_is_seen_and_never_learned_is_no_alpha_of_0(log):
    path = log(lambda *_: 0.0, reward=lambda r, ends: -1 * ends, world="FrozenLake-v1")
    verdict = check(path, "frozen-lake")
    assert verdict.result == "wrong" and ["terminal-skipped"] in verdict.explanations


def test_a_log_that_any_rule_would_pass_is_undecided(log):
    lake = check(log(world="FrozenLake-v1"), "frozen-lake")
    assert lake.result == "undecided" and "No reward was ever seen" in lake.text()
    assert check(log(rows=1)).result == "undecided"


def test_steps_of_another_world_are_pointed_out_and_their_updates_still_judged(log):
    def free_goal(r, ends):
        return 0 if ends else r

    verdict = check(log(reward=free_goal))
    assert (verdict.result, verdict.cause_id) == ("undecided", None)
    assert "going down from state 35" in verdict.text() and verdict.checked_rows == verdict.rows
    verdict = check(log(lambda Q, s, a, r, *_: Q[s, a] + 0.5 * r, reward=lambda r, ends: 2 * r))
    assert verdict.result == "wrong" and "Row 1 is impossible" in verdict.text()


@pytest.mark.parametrize(("across", "out"), [("right", "up"), ("east", "exit")])
def test_an_exit_may_have_one_action(tmp_path, across, out):
    tiles = {"B": {"reward": -1, "then": "end", "when": "leave"}}
    world = World.of("SB", gamma=0.9, step_reward=0, tiles=tiles)
    rows = [
        f"0,{across},0,1,no,{it}\n1,{out},-1,1,yes,{end}\n"
        for it, end in [(0, -0.5), (-0.225, -0.75)]
    ]
    (tmp_path / "log.csv").write_text("state,action,reward,next_state,done,value\n" + "".join(rows))
    assert gridlab.check(world, "q-learning", tmp_path / "log.csv", alpha=0.5).ok


def test_generated_correct_programs_are_never_wrong(tmp_path):
    results = [it.result for *_, it in islice(verdicts(0, False, tmp_path), 12)]
    assert "wrong" not in results and results.count("right") >= 9


@pytest.mark.slow
def test_generated_mutations_are_never_right_or_misnamed(tmp_path):
    grades = [grade(it, verdict) for _, it, verdict in islice(verdicts(0, True, tmp_path), 10)]
    assert all(it.startswith("wrong, named") for it in grades)
