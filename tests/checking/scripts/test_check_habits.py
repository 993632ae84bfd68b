"""Verdicts on habits of people's scripts, sound and mistaken."""

from contextlib import suppress

import pytest

from gridlab.checking.scripts import training
from gridlab.checking.scripts.check import ScriptCheck
from gridlab.errors import InputError
from gridlab.methods.setup import Setup
from gridlab.watching.running import run_script
from tests.benchmarks.scripts import outcome, result_without_a_grid
from tests.watching.scripts import cliff, q_learning, save

# It is no grid: a move may fail, and the two ends pay differently.
WALK = """
import random
from collections import Counter
random.seed(2)
class Walk:
    def reset(self):
        self.s = 3
        return self.s
    def step(self, a):
        self.s += random.choice([-1, 1, 2 * a - 1])
        return self.s, {0: -2, 6: 3}.get(self.s, -0.1), self.s in (0, 6)
env, gamma, alpha = Walk(), 0.9, 0.25
Q, N = [[0.0, 0.0] for _ in range(7)], Counter()
def choose(s):
    return random.randrange(2) if random.random() < 0.3 else Q[s].index(max(Q[s]))
def play():
    s, done, steps = env.reset(), False, []
    while not done:
        a = choose(s)
        s2, r, done = env.step(a)
        steps.append((s, a, r, s2))
        s = s2
    return steps
"""
MONTE_CARLO = """
for episode in range(60):
    steps, G = play(), 0
    for s, a, r, _ in reversed(steps):
        G = r + gamma * G
        N[s, a] += 1
        Q[s][a] += (G - Q[s][a]) / N[s, a]
"""
Q_LEARNING = """
for episode in range(60):
    s, done = env.reset(), False
    while not done:
        a = choose(s)
        s2, r, done = env.step(a)
        Q[s][a] += alpha * (r + gamma * max(Q[s2]) - Q[s][a])
        s = s2
"""


def judged(folder, *parts, method=None, **given):
    run = run_script(save(folder, *parts), timeout=20)
    return ScriptCheck(run).judge(*[Setup.of(method, **given)] if method else [])[0]


def changed(script, old, new):
    assert old in script
    return script.replace(old, new)


def test_visits_may_be_counted_while_the_episode_is_played(tmp_path):
    world = changed(WALK, "        s = s2", "        N[s, a] += 1\n        s = s2")
    verdict = judged(tmp_path, world, changed(MONTE_CARLO, "N[s, a] += 1", "pass"))
    assert verdict.ok and verdict.details["fitted"]["alpha"] == "1/n"


def test_visits_that_are_counted_anew_are_not_called_wrong(tmp_path):
    again = changed(MONTE_CARLO, "    steps, G", "    if episode == 40: N.clear()\n    steps, G")
    verdict = judged(tmp_path, WALK, again, method="monte-carlo")
    assert verdict.result == "undecided" and "1/n" in verdict.headline


def test_a_late_mistake_under_one_over_n_is_still_wrong(tmp_path):
    late = changed(MONTE_CARLO, "r + gamma * G", "r + gamma * G if episode < 40 else -r")
    assert judged(tmp_path, WALK, late, method="monte-carlo").result == "wrong"


def test_a_row_may_be_updated_before_it_is_put_in_the_table(tmp_path):
    world = changed(WALK, "random.random() < 0.3", "s not in Q or random.random() < 0.3")
    update = "row = Q.get(s, [0, 0]); row[a] += (G - row[a]) / N[s, a]; Q[s] = row"
    script = changed(MONTE_CARLO, "Q[s][a] += (G - Q[s][a]) / N[s, a]", update)
    assert judged(tmp_path, world, "Q = {}", script).ok


def test_an_environment_may_take_many_steps_of_another(tmp_path):
    wrapper = """
        class Thrice:
            def __init__(self, inner):
                self.inner = inner
            def reset(self):
                self.inner.reset()
                return self.inner.step(0)[0]
            def step(self, a):
                for _ in range(3):
                    s2, r, done = self.inner.step(a)
                    if done:
                        break
                return s2, r, done
        env = Thrice(env)
    """
    assert judged(tmp_path, WALK, wrapper, Q_LEARNING).ok


@pytest.mark.parametrize("seed", [195010, 195060])
def test_n_step_updates_that_stop_at_a_cut_are_not_right(tmp_path, seed):
    assert outcome(seed, True, tmp_path)[0] != "right"


@pytest.mark.parametrize("since", [0, 50])
def test_a_long_record_is_judged_by_its_head_only_if_that_is_wrong(tmp_path, monkeypatch, since):
    monkeypatch.setattr(training, "HEAD", 100)
    script = changed(Q_LEARNING, "max(", f"(max if episode < {since} else min)(")
    verdict = judged(tmp_path, WALK, script, method="q-learning")
    assert verdict.result == "wrong" and ("Only the first" in verdict.text()) == (since == 0)


def test_monte_carlo_that_updates_only_the_first_pair_is_wrong(tmp_path):
    first = changed(MONTE_CARLO, "        N[s, a] += 1\n        Q", "    N[s, a] += 1\n    Q")
    assert judged(tmp_path, WALK, first, method="monte-carlo").result == "wrong"


def test_the_first_wrong_return_is_in_the_first_episode(tmp_path):
    script = changed(MONTE_CARLO, "r + gamma * G", "gamma * (r + G)")
    assert "in episode 1" in judged(tmp_path, WALK, script, method="monte-carlo").text().lower()


@pytest.mark.parametrize("loop", [MONTE_CARLO, Q_LEARNING], ids=["returns", "steps"])
def test_a_penalty_of_its_own_is_listed(tmp_path, loop):
    step = "s2, r, done = env.step(a)"
    verdict = judged(tmp_path, changed(WALK + loop, step, f"{step}; r = -5 if s2 == 0 else r"))
    assert verdict.ok and "−5 in place of −2" in verdict.text()


def test_a_reward_outside_the_bracket_is_wrong_and_has_its_line(tmp_path):
    verdict = judged(tmp_path, WALK, changed(Q_LEARNING, "alpha * (r + ", "r + alpha * ("))
    assert verdict.result == "wrong" and "outside the bracket" in verdict.headline
    assert verdict.details["line"] == WALK.count("\n") + 8


def test_alpha_missing_on_the_target_is_wrong_from_the_first_step(tmp_path):
    update = "Q[s][a] = (1 - alpha) * Q[s][a] + r + gamma * max(Q[s2])  #"
    verdict = judged(tmp_path, WALK, changed(Q_LEARNING, "Q[s][a] +=", update), method="q-learning")
    assert (verdict.result, verdict.details["first_wrong_row"]) == ("wrong", 1)


def test_a_second_training_that_is_wrong_makes_the_script_wrong(tmp_path):
    second = "Q = [[0.0, 0.0] for _ in range(7)]" + changed(Q_LEARNING, "max(", "min(")
    verdict = judged(tmp_path, WALK, Q_LEARNING, second)
    assert [it["result"] for it in verdict.details["trainings"]] == ["right", "wrong"]
    assert verdict.result == "wrong"


def test_an_action_that_is_never_taken_is_not_blamed_on_argmin(tmp_path):
    script = changed(q_learning(episodes=60), "randrange(4)", "choice([0, 1, 3])")
    script = changed(script, "values.index(max(values))", "max((0, 1, 3), key=values.__getitem__)")
    verdict = judged(tmp_path, cliff(), script)
    assert verdict.result == "wrong" and "never" in verdict.text()
    assert "argmin" not in verdict.text()


def test_an_episode_may_be_replayed_backward(tmp_path):
    script = """
        for episode in range(60):
            for s, a, r, s2 in reversed(play()):
                Q[s][a] += alpha * (r + gamma * max(Q[s2]) - Q[s][a])
    """
    verdict = judged(tmp_path, WALK, script, method="q-learning")
    assert verdict.ok and "backward" in verdict.text()


def test_a_gamma_that_is_declared_and_not_used_is_not_right(tmp_path):
    verdict = judged(tmp_path, WALK, changed(Q_LEARNING, "gamma * ", ""))
    assert not verdict.ok and "sets gamma to 0.9" in verdict.text()


def test_sarsa_that_draws_again_has_that_cause_alone(tmp_path):
    script = changed(Q_LEARNING, "max(Q[s2])", "Q[s2][choose(s2)]")
    verdict = judged(tmp_path, WALK, script, method="sarsa", epsilon=0.3)
    assert verdict.details["explanations"] == [["drawn-again"]]


@pytest.mark.parametrize("name", ["Taxi-v4", "Blackjack-v1"])
def test_gymnasiums_worlds_need_no_grid(tmp_path, name):
    script = f"""
        import collections, gymnasium, random
        env, Q = gymnasium.make("{name}"), collections.defaultdict(lambda: [0.0] * count)
        count = env.action_space.n
        random.seed(0)
        for episode in range(1500):
            s, done, cut = env.reset(seed=episode)[0], False, False
            while not (done or cut):
                a = random.randrange(count) if random.random() < 0.2 else Q[s].index(max(Q[s]))
                s2, r, done, cut, _ = env.step(a)
                Q[s][a] += 0.5 * (r + 0.9 * max(Q[s2]) * (not done) - Q[s][a])
                s = s2
    """
    assert judged(tmp_path, script).ok


def test_training_in_a_thread_is_not_called_wrong(tmp_path):
    body = "def train():" + Q_LEARNING.replace("\n", "\n    ")
    start = "import threading\nthreading.Thread(target=train).start()"
    assert judged(tmp_path, WALK, body, start).result != "wrong"


def test_a_vector_of_environments_is_not_called_wrong(tmp_path):
    script = """
        import gymnasium, numpy as np
        envs, Q = gymnasium.make_vec("CliffWalking-v1", 2), np.zeros((48, 4))
        s = envs.reset(seed=0)[0]
        for t in range(500):
            a = Q[s].argmax(axis=1)
            s2, r, done, _, _ = envs.step(a)
            Q[s, a] += 0.5 * (r + 0.9 * Q[s2].max(axis=1) * ~done - Q[s, a])
            s = s2
    """
    with suppress(InputError):
        assert judged(tmp_path, script, method="q-learning").result != "wrong"


@pytest.mark.parametrize(
    "waiting",
    [
        "import pygame\nwhile True: pygame.time.Clock().tick(30)",
        "import pygame\npygame.time.wait(10**6)",
        "import tkinter\ntkinter.Tcl().mainloop()",
    ],
    ids=["clock", "wait", "tk"],
)
def test_a_script_that_only_waits_after_training_gets_its_verdict(tmp_path, waiting):
    pytest.importorskip(waiting.split()[1])
    assert judged(tmp_path, WALK, Q_LEARNING, waiting).ok


def test_an_episode_that_is_cut_unseen_at_the_start_is_not_called_wrong(tmp_path):
    assert result_without_a_grid(195010, False, tmp_path) == "undecided"


def test_values_that_stay_at_their_hopeful_start_are_no_shared_rows(tmp_path):
    assert outcome(410093, False, tmp_path)[0] in ("right", "undecided")


def test_half_the_old_value_is_not_taken_for_twice_the_rewards(tmp_path):
    assert outcome(410102, True, tmp_path)[0] == "wrong, in no catalogue"


def test_a_reward_that_is_unpacked_and_never_used_does_not_break_the_script(tmp_path):
    assert result_without_a_grid(195007, True, tmp_path) == "wrong"


@pytest.mark.parametrize(("row", "result"), [("s[0]", "right"), ("s[0] * 3 % 7", "undecided")])
def test_rows_that_are_worked_out_never_make_correct_returns_wrong(tmp_path, row, result):
    """A state has a part that is no part of its row. The second way to a row is not recognised."""
    wrapper = """
        class Flagged:
            def reset(self):
                return walk.reset(), 0
            def step(self, a):
                s2, r, done = walk.step(a)
                return (s2, int(done)), r, done
        walk, env = env, Flagged()
    """
    parts = (it.replace("Q[s]", f"Q[{row}]") for it in (WALK, wrapper, MONTE_CARLO))
    assert judged(tmp_path, *parts, method="monte-carlo").result == result


def test_monte_carlo_is_right_where_most_episodes_have_one_step(tmp_path):
    script = """
        import collections, gymnasium, random
        env, gamma, N = gymnasium.make("Blackjack-v1"), 0.9, collections.Counter()
        Q = collections.defaultdict(lambda: [0.0, 0.0])
        random.seed(0), env.reset(seed=0)
    """
    playing = WALK[WALK.index("def choose") :].replace("env.reset()", "env.reset()[0]")
    playing = changed(playing, "done = env.step", "done, *_ = env.step")
    assert judged(tmp_path, script, playing, changed(MONTE_CARLO, "60", "1500")).ok


def test_the_next_bin_is_not_taken_for_the_present_one(tmp_path):
    script = """
        import gymnasium, numpy as np
        np.random.seed(0)
        env, Q = gymnasium.make("CartPole-v1"), np.zeros((7, 7, 2))
        def binned(seen):
            return tuple(np.digitize(seen[2:], np.linspace(-0.2, 0.2, 6)))
        for episode in range(60):
            s, done = binned(env.reset(seed=episode)[0]), False
            while not done:
                a = np.random.randint(2) if np.random.rand() < 0.2 else Q[s].argmax()
                seen, r, done, _, _ = env.step(a)
                s2 = binned(seen)
                Q[s][a] += 0.1 * (r + 0.9 * Q[s2].max() * (not done) - Q[s][a])
                s = s2
    """
    assert judged(tmp_path, script, method="q-learning").ok


def test_a_step_function_may_have_no_action(tmp_path):
    script = """
        import random
        random.seed(0)
        V = [0, 0.5, 0.5, 0.5, 0.5, 0.5, 0]
        def step(s):
            s += random.choice([-1, 1])
            return s, s == 6, s in (0, 6)
        for episode in range(50):
            s, done = 3, False
            while not done:
                s2, r, done = step(s)
                V[s] += 0.1 * (r + V[s2] - V[s])
                s = s2
    """
    assert judged(tmp_path, script).ok


FIRST_VISITS = """
returns = {}
for episode in range(200):
    steps, G = play(), 0
    for t in range(len(steps) - 1, -1, -1):
        s, a, r, _ = steps[t]
        G = r + gamma * G
        if (s, a) not in [it[:2] for it in steps[:t]]:
            returns.setdefault((s, a), []).append(G)
            Q[s][a] = sum(returns[s, a]) / len(returns[s, a])
"""


def test_a_mean_of_first_visits_has_its_line_and_must_reach_the_first_step(tmp_path):
    assert judged(tmp_path, WALK, FIRST_VISITS).ok
    verdict = judged(tmp_path, WALK, changed(FIRST_VISITS, "- 1, -1, -1", "- 1, 0, -1"))
    assert (verdict.cause_id, verdict.line) == ("first-step-skipped", WALK.count("\n") + 11)


def test_exploring_starts_need_no_other_exploring(tmp_path):
    world = changed(WALK, "choose(s)\n        s2", "choose(s, not steps)\n        s2")
    world = changed(changed(world, "(s):", "(s, is_first):"), "random.random() < 0.3", "is_first")
    verdict = judged(tmp_path, world, FIRST_VISITS)
    assert verdict.ok and "ε" not in verdict.text()


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"max(": "min(", "(r +": "(-r +"}, "if they are costs"),
        (
            {"a = choose(s)": "a = choose(s) * (s != 1)", "Q[s][a] +=": "if s != 1: Q[s][a] +="},
            "no choice",
        ),
        (
            {"        Q[s][a]": "        r += random.random()\n        Q[s][a]"},
            "the very same step",
        ),
    ],
    ids=["costs", "a state with no choice", "an unsteady reward"],
)
def test_what_may_be_meant_or_a_slip_is_undecided(tmp_path, changes, said):
    script = WALK + Q_LEARNING
    for old, new in changes.items():
        script = changed(script, old, new)
    verdict = judged(tmp_path, script, method="q-learning")
    assert verdict.result == "undecided" and said in verdict.text()


def test_a_terminals_value_may_stand_for_its_reward(tmp_path):
    script = changed(Q_LEARNING, "Q[s][a] += alpha * (r + gamma * max(Q[s2]) - Q[s][a])", "pass")
    script = changed(script, "pass", "V[s] += alpha * (r + gamma * V[s2] - V[s])")
    world = changed(WALK, "{0: -2, 6: 3}.get(self.s, -0.1)", "0")
    verdict = judged(tmp_path, world, "V = [0, 0.5, 0.5, 0.5, 0.5, 0.5, 1]", script)
    assert verdict.result == "undecided" and "stand for the rewards" in verdict.text()
