"""Verdicts on scripts and on a notebook's loop."""

import random

import gymnasium
import numpy as np
import pytest

import gridlab
from gridlab.checking.scripts.check import ScriptCheck
from gridlab.errors import InputError
from gridlab.methods.setup import Setup
from gridlab.watching.notebook import watch
from gridlab.watching.running import run_script
from gridlab.watching.script_run import read_record_file
from tests.benchmarks import scripts
from tests.benchmarks.scripts import outcome
from tests.watching.scripts import MONTE_CARLO, cliff, q_learning, save

CLIFF = gridlab.load("cliff")
Q_LEARNING = Setup.of("q-learning", gamma=0.9)

# Each update waits until the next step has been taken.
LATE_SARSA = """
Q = [[0.0] * 4 for _ in range(48)]
def learn(s, a, r, future):
    Q[s][a] += 0.5 * (r + 0.9 * future - Q[s][a])
for episode in range(20):
    s, done, waiting = env.reset(), False, None
    while not done:
        a = random.randrange(4) if random.random() < 0.1 else Q[s].index(max(Q[s]))
        s2, r, done = env.step(a)
        if waiting:
            learn(*waiting, Q[s][a])
        waiting, s = (s, a, r), s2
    learn(*waiting, 0)
"""


def marked(folder, *parts, setup=Q_LEARNING):
    return gridlab.check(CLIFF, setup, save(folder, *parts), run=True)


def guessed(folder, *parts, name="agent.py"):
    return ScriptCheck(run_script(save(folder, *parts, name=name))).check(0)


def test_a_correct_script_is_right_with_its_own_numbers(tmp_path):
    check = guessed(tmp_path, cliff(), q_learning())
    assert check.verdict.ok
    assert (check.setup.algorithm, check.setup["alpha"], check.setup["gamma"]) == (
        "q-learning",
        0.5,
        0.9,
    )


def test_min_for_max_is_named(tmp_path):
    verdict = marked(tmp_path, cliff(), q_learning(estimate="min", episodes=3))
    assert (verdict.result, verdict.cause_id) == ("wrong", "lowest-value")


def test_monte_carlo_handed_in_for_q_learning_is_called_that(tmp_path):
    verdict = marked(tmp_path, cliff().replace("-100", "-50"), MONTE_CARLO)
    assert (verdict.result, verdict.cause_id) == ("wrong", "another-method")
    assert "Monte Carlo" in verdict.headline and "paid −50" in verdict.text()


def test_gamma_on_the_reward_of_a_return_is_named(tmp_path):
    script = MONTE_CARLO.replace("r + 0.9 * G", "G + 0.9 * r")
    check = guessed(tmp_path, cliff(), script)
    assert check.verdict.cause_id == "gamma-on-reward" and "not on G" in check.verdict.headline
    assert check.setup["epsilon"] == pytest.approx(0.3, abs=0.05)


def test_a_name_says_which_method_is_meant(tmp_path):
    verdict = guessed(tmp_path, cliff(), q_learning(), name="my_sarsa.py").verdict
    assert (verdict.result, verdict.cause_id) == ("wrong", "max-for-sample")
    assert "my_sarsa" in verdict.text()


def test_an_update_may_wait_for_the_next_step(tmp_path):
    assert marked(tmp_path, cliff(), LATE_SARSA, setup=Setup.of("sarsa", gamma=0.9)).ok
    assert guessed(tmp_path, cliff(), LATE_SARSA).verdict.ok


@pytest.mark.parametrize(
    ("write", "cause_id"),
    [("Q[s2][a]", "state-advanced-early"), ("Q[s][a] = Q[s][a - 1]", "wrong-entry")],
)
def test_a_write_to_another_entry_is_seen(tmp_path, write, cause_id):
    limited = q_learning(write=write).replace("while not done", "for _ in range(12)")
    verdict = marked(tmp_path, cliff(), limited)
    assert (verdict.result, verdict.cause_id, verdict.first_wrong_row) == ("wrong", cause_id, 1)


def test_stepping_on_after_the_end_is_pointed_out(tmp_path):
    with pytest.raises(InputError, match="had already ended"):
        marked(tmp_path, cliff(), q_learning().replace("while not done", "for _ in range(300)"))


def test_rewards_of_its_own_are_not_called_wrong(tmp_path):
    shaping = "        old = ", "        r = -7 if r == -100 else r\n        old = "
    verdict = marked(tmp_path, cliff(), q_learning(episodes=5).replace(*shaping))
    assert verdict.result == "undecided"
    assert "this world pays −100, and the script learns from −7" in verdict.text()


def test_a_table_that_is_made_anew_for_each_episode(tmp_path):
    inside = "    s, done =", "    Q = [[0.0] * 4 for _ in range(48)]\n    s, done ="
    assert marked(tmp_path, cliff(), q_learning().replace(*inside)).cause_id == "table-forgotten"


def test_a_method_that_cannot_be_checked_is_not_called_wrong(tmp_path):
    planning = q_learning(write="Q[random.randrange(36)][0] = Q[s][a]")
    limited = planning.replace("while not done", "for _ in range(12)")
    assert guessed(tmp_path, cliff(), limited, name="dyna_q.py").verdict.result == "undecided"


def test_right_updates_in_another_world_are_undecided_with_the_step_that_shows_it(tmp_path):
    verdict = marked(tmp_path, cliff(goal=0), q_learning())
    assert (verdict.result, verdict.cause_id) == ("undecided", None)
    assert "in Cliff walking: action 1 led from 35 to 47, and paid 0" in verdict.text()


def test_a_script_that_crashes_is_right_only_if_its_training_was_over(tmp_path):
    verdict = marked(tmp_path, cliff(), q_learning(), "print(Q[48])")
    assert verdict.result == "undecided" and "IndexError" in verdict.text()
    verdict = marked(
        tmp_path, cliff(), q_learning(), "env.reset(), env.step(0), env.step(0), 1 / 0"
    )
    assert verdict.ok and "ZeroDivisionError" in verdict.text()
    with pytest.raises(InputError, match="NameError"):
        marked(tmp_path, "print(Q)")


def test_of_two_methods_in_one_script_the_one_asked_for_is_checked(tmp_path):
    both = cliff(), LATE_SARSA, q_learning()
    assert "training 2" in marked(tmp_path, *both).text()
    assert marked(tmp_path, *both).ok


def train(env, future):
    dice, table = random.Random(0), np.zeros((48, 4))
    for _ in range(15):
        s, done = env.reset()[0], False
        while not done:
            a = dice.randrange(4) if dice.random() < 0.1 else table[s].argmax()
            s2, r, done, _, _ = env.step(a)
            table[s, a] += 0.5 * (r + 0.9 * future(table[s2]) - table[s, a])
            s = s2


def test_a_notebook_is_checked_by_its_latest_training(tmp_path):
    env = watch(gymnasium.make("CliffWalking-v1"))
    assert env.action_space.n == 4
    train(gymnasium.wrappers.RecordEpisodeStatistics(env), np.max)
    assert gridlab.check(CLIFF, Q_LEARNING, env).ok
    train(env, np.mean)
    assert gridlab.check(CLIFF, Q_LEARNING, env).cause_id == "mean-value"

    env.save_record(tmp_path / "a.gridwatch")
    assert ScriptCheck(read_record_file(tmp_path / "a.gridwatch")).check(0).verdict.ok


def test_a_damaged_record_is_refused(tmp_path):
    env, path = watch(gymnasium.make("CliffWalking-v1")), tmp_path / "a.gridwatch"
    train(env, np.max)
    env.save_record(path)
    whole = path.read_bytes()
    path.write_bytes(whole[:-9])
    assert gridlab.check(CLIFF, Q_LEARNING, path).result == "undecided"
    for damaged in (whole[30:], whole.replace(b'"tells_cuts"', b'"tells_cats"')):
        path.write_bytes(damaged)
        with pytest.raises(InputError, match="record"):
            read_record_file(path)


def test_a_slip_is_named_in_code_that_never_tests_for_the_end(tmp_path):
    script = q_learning(episodes=40).replace("0 if done else ", "").replace("s, s2\n", "s, s\n")
    ends = "for _ in range(400):\n        if done: break"
    check = guessed(tmp_path, cliff(), script.replace("while not done:", ends))
    assert check.record.steps["terminated"].any()
    assert check.verdict.explanations == [["same-state"]]


@pytest.mark.parametrize("epsilon, is_the_only_cause", [("0.9", True), ("0", False)])
def test_a_table_of_integers_is_named(tmp_path, epsilon, is_the_only_cause):
    """Without exploring it never falls, and nothing but a fall moves a value by a whole 1."""
    script = q_learning("np.full((48, 4), 0)", episodes=5).replace("< 0.1", f"< {epsilon}")
    script = script.replace("while not done:", "for _ in range(40):")
    causes = guessed(tmp_path, "import numpy as np", cliff(), script).verdict.explanations
    assert ["whole-numbers"] in causes and (len(causes) == 1) == is_the_only_cause


def test_gamma_is_fitted_for_a_slip_beside_a_cut_taken_for_a_terminal(tmp_path):
    making = "import gymnasium\nenv = gymnasium.make('CliffWalking-v1', max_episode_steps=30)"
    script = q_learning(estimate="min").replace("env.reset()", "env.reset()[0]")
    script = script.replace("done = env.step(a)", "end, cut, _ = env.step(a); done = end or cut")
    check = guessed(tmp_path, "import random; random.seed(1)", making, script)
    assert check.verdict.explanations == [["cut-as-terminal", "lowest-value"]]
    assert check.verdict.fitted["gamma"] == 0.9


def test_argmax_for_max_is_named_in_the_scripts_own_order_of_actions(tmp_path):
    argmax = "(lambda values: values.index(max(values)))"
    script = q_learning(estimate=argmax, episodes=5).replace("while not done", "for _ in range(60)")
    assert marked(tmp_path, cliff(), script).explanations == [["argmax-for-value"]]


@pytest.mark.filterwarnings("error")
def test_monte_carlo_whose_mistake_keeps_it_from_the_goal_is_named(tmp_path):
    """Its values overflow too."""
    script = MONTE_CARLO.replace("+= 0.5", "-= 0.5").replace("< 0.3", "< 0.05")
    check = guessed(tmp_path, cliff(), script, name="monte_carlo.py")
    assert not check.record.steps["terminated"].any()
    assert check.verdict.cause_id == "error-reversed"


def test_monte_carlo_may_skip_every_episode_if_all_are_cut(tmp_path):
    script = MONTE_CARLO.replace("range(300)", "range(10)").replace("(steps):", "(steps * done):")
    verdict = marked(tmp_path, cliff(), script, setup=Setup.of("monte-carlo"))
    assert verdict.result == "undecided" and "No episode reached a terminal" in verdict.text()


@pytest.mark.parametrize(
    "seed, mutation, graded",
    [(73016, "chooses-in-old-state", "wrong, named"), (73077, "cut-as-terminal", "wrong, named")],
)
def test_generated_mistakes_that_look_like_something_else(tmp_path, seed, mutation, graded):
    """The first takes mostly the worst action. The second has one cut, whose A′ is unknown."""
    assert scripts.program(seed, mutated=True).cause_id == mutation
    assert scripts.outcome(seed, True, tmp_path)[0] == graded


def test_values_that_have_diverged_to_nan_are_no_writes_to_other_entries(tmp_path):
    assert outcome(95108, True, tmp_path)[0] == "wrong, named"  # a sum for max, in lists
