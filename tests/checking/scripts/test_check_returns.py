"""n-step methods and Monte Carlo, on generated programs that share no code with gridlab."""

from functools import cache

import pytest

import gridlab
from gridlab.methods.setup import Setup
from gridlab.watching.notebook import watch
from tests.benchmarks import return_students

LINE = gridlab.World.of("S..G", moves="line")
program = cache(return_students.program)


def verdict_on(student, **given):
    """Runs it in this process, as a notebook would."""
    variables = {"__name__": "__main__", "watch": watch}
    exec(student.source.replace("\nQ = ", "\nenv = watch(env)\nQ = "), variables)
    setup = Setup.of(student.algorithm, **student.given | given)
    return gridlab.check(student.world, setup, variables["env"])


def first_program(algorithm, cause_id, *texts):
    """On a small world whose steps cost something and whose episodes soon end."""
    for seed in range(10_000):
        it = program(seed, mutated=cause_id != "correct")
        suits = '{"G": 10' in it.source and it.given["gamma"] < 1
        is_wanted = it.algorithm == algorithm and cause_id in (it.cause_id, "correct")
        if suits and is_wanted and all(text in it.source for text in texts):
            return it
    raise LookupError(cause_id)


@pytest.mark.parametrize("seed", range(14))
def test_no_correct_program_is_called_wrong(seed):
    student = program(seed)
    verdict = verdict_on(student)
    shows_little = student.world.step_reward == 0 or "No episode reached" in verdict.text()
    assert verdict.ok or (verdict.result == "undecided" and shows_little)


@pytest.mark.parametrize(
    ("algorithm", "cause_id"),
    [
        (algorithm, cause_id)
        for algorithm, mutations in return_students.MUTATIONS.items()
        for cause_id, _ in mutations
        if cause_id != "cut-as-terminal"
    ],
)
def test_each_usual_mistake_is_named_and_no_other(algorithm, cause_id):
    verdict = verdict_on(first_program(algorithm, cause_id))
    assert (verdict.result, verdict.cause_id) == ("wrong", cause_id)


def test_a_cut_taken_for_the_end_is_named():
    student = first_program("n-step-sarsa", "cut-as-terminal")
    verdict = verdict_on(student._replace(source=student.source.replace("== 150", "== 12")))
    assert (verdict.result, verdict.cause_id) == ("wrong", "cut-as-terminal")


@pytest.mark.parametrize(
    ("algorithm", "text", "given", "cause_id"),
    [
        ("n-step-sarsa", ", 4, 60", {"n": 5}, "another-n"),
        ("n-step-sarsa", "alpha = 0.25", {"alpha": 0.5}, "another-alpha"),
        ("monte-carlo", "if True", {"visits": "first"}, "another-visits"),
        ("monte-carlo", "if True", {"gamma": 0.5}, "another-gamma"),
    ],
)
def test_what_is_given_is_held(algorithm, text, given, cause_id):
    assert verdict_on(first_program(algorithm, "correct", text), **given).cause_id == cause_id


@pytest.mark.parametrize("algorithm", ["n-step-sarsa", "monte-carlo"])
def test_rewards_of_its_own_are_not_called_wrong(algorithm):
    student = first_program(algorithm, "correct", "alpha = 0.1\n")
    shaped = student.source.replace("R.append(r)", "R.append(3 if r == 10 else r)")
    verdict = verdict_on(student._replace(source=shaped))
    assert verdict.result == "undecided" and "with other rewards than were seen" in verdict.text()


def test_a_table_of_sums_is_not_taken_for_wrong_values():
    student = first_program("monte-carlo", "correct", "if True")
    summing = student.source.replace("old + alpha * (G - old)", "old + G")
    assert "sums of returns" in verdict_on(student._replace(source=summing)).headline


class Corridor:
    def reset(self):
        self.state = 0
        return 0

    def step(self, action):
        self.state += 1
        return self.state, -1, self.state == 3


def predict(discount):
    env, V = watch(Corridor()), [0.0] * 4
    for _ in range(8):
        states = [env.reset()] + [env.step(1)[0] for _ in range(3)]
        G = 0
        for state in states[2::-1]:
            G = discount(G)
            V[state] += 0.5 * (G - V[state])
    return gridlab.check(LINE, "monte-carlo-prediction", env, gamma=0.5, alpha=0.5)


def test_both_calculations_are_those_worked_by_hand():
    assert predict(lambda G: -1 + 0.5 * G).ok
    verdict = predict(lambda G: 0.5 * (G - 1))
    assert (verdict.first_wrong_row, verdict.cause_id) == (3, "reward-discounted")
    assert verdict.sums == [
        ("Correct", "0 + 0.5 × [−1 − 0] = −0.5"),
        ("Yours", "0 + 0.5 × [−0.5 − 0] = −0.25"),
    ]


def test_a_table_that_changed_only_as_one_episode_ended_does_not_fix_n():
    student = program(90050)  # 2-step Sarsa, which reaches the lake's goal in episode 289
    assert verdict_on(student).result == "undecided"


def test_a_cut_taken_for_the_end_shows_in_small_values_too():
    verdict = verdict_on(program(90140, mutated=True))  # on the lake, with values near 0.0004
    assert (verdict.result, verdict.cause_id) == ("wrong", "cut-as-terminal")
