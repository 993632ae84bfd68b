"""Your turn's questions. The numbers are worked by hand."""

import numpy as np
import pytest

from gridlab import MDP, Run, World, load
from gridlab.checking.practice.arithmetic import read_answer
from gridlab.checking.practice.choosing import at_a_first_exercise, at_an_exercise, can_practise
from gridlab.checking.practice.exercises import exercise_of
from gridlab.checking.practice.question import Question
from gridlab.checking.practice.sums import Slip
from gridlab.methods.catalogue import CATALOGUE

TARGET = Question("Target", -1.089, [Slip(-1.099, "γ"), Slip(-1.0, "max")], size=1.1)
KNOWN = [it.name for it in CATALOGUE.values() if can_practise(it)]


@pytest.mark.parametrize(
    ("typed", "result", "said"),
    [
        ("-1.089", "right", "Right"),
        ("−1,09", "right", "Right"),
        ("-1.08", "right", "Right"),
        ("-0.99 + 0.9*(-0.11)", "right", "Right"),
        ("-1.099", "wrong", "γ"),
        ("-0.99 - 0.109", "wrong", "γ"),
        ("-1", "wrong", "max"),
        ("-1.1", "undecided", "another digit"),
        ("1.089", "wrong", "not the sign"),
        ("-1.3", "wrong", "no usual mistake"),
        ("nan", "undecided", "Type a number"),
        ("", "undecided", "Type a number"),
    ],
)
def test_answers_are_judged_as_far_as_their_digits_tell(typed, result, said):
    judgement = TARGET.judge(typed)
    assert judgement.result == result
    assert said in judgement.message


@pytest.mark.parametrize(
    ("answer", "slip", "typed"), [(-100.1, -100, "-100"), (-1.201, -1.2, "-1.20")]
)
def test_three_right_digits_are_right_even_if_a_mistake_gives_them_too(answer, slip, typed):
    question = Question("Target", answer, [Slip(slip, "the reward alone")], size=abs(answer))
    assert question.judge(typed).result == "right"
    assert question.judge(f"{slip:.3f}").message == "Not quite. the reward alone"


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-100+1*-0.1", -100.1),
        ("−1 + 0,9 × (−2)", -2.8),
        ("-1 + .9(-2)", -2.8),
        ("2 + 0.5 [1 − 0.9² x 10]", -1.55),
        ("-1 + 0.5max(-4, -2,5)", -2.25),
        ("（１＋２）÷４", 0.75),
        ("1/3 = 0,33", 0.33),
        ("-1,234.5", -1234.5),
        ("1e-3", 0.001),
        ("-2^2", -4),
    ],
)
def test_sums_are_read_as_people_write_them(text, value):
    assert read_answer(text).value == pytest.approx(value)


@pytest.mark.parametrize(
    "text",
    ["1/0", "9^9^9", "(-8)^0.5", "1 2", "max(1,2)", "abs(1)", "'1'", "True", "1e999", "(" * 149],
)
def test_what_is_not_arithmetic_is_not_an_answer(text):
    assert read_answer(text) is None


def driven(algorithm, actions, **parameters):
    run = Run(World.of("S..G", moves="line"), algorithm, alpha=0.5, gamma=0.9, **parameters)
    for action in actions.split():
        run.drive(action)
    return exercise_of(run.snapshot())


def test_q_learning_is_told_apart_from_its_mistakes():
    # From 2 everywhere: Q(0,→) = 2 + ½(−1 + 1.8 − 2) = 1.4. Back from cell 1, max Q(0,·) is 2.
    target, new = driven("q-learning", "right left", initial=2).questions
    assert (target.answer, new.answer) == pytest.approx((0.8, 1.4))
    assert "left out γ" in target.judge("1").message
    assert "lowest" in target.judge("0.26").message
    assert "still to be added" in new.judge("-0.6").message
    assert "already the new value" in target.judge("1.4").message
    assert "not the sign" in new.judge("-1.4").message


def test_the_sheet_names_the_cells():
    assert ("S′", "(0,0)") in driven("q-learning", "right left", initial=2).givens
    run = Run(World.of("GS.", tiles={"G": {"reward": 10}}), "value-iteration")
    run.step()
    assert exercise_of(run.snapshot()).givens[0] == ("Old value", "V(0,1) = 0")


def test_a_return_of_several_rewards():
    target, new = driven("monte-carlo", "right right right").questions
    assert (target.answer, new.answer) == pytest.approx((-2.71, -1.355))
    assert target.judge("-3").message == "Not quite. You left out γ."
    target, _ = driven("n-step-sarsa", "right right", n=2, initial=2).questions
    assert target.answer == pytest.approx(-1.9 + 0.81 * 2)
    assert "estimate once" in target.judge("-0.1").message


def test_a_question_at_a_cut_says_why_it_gives_a_value():
    givens = dict(driven("monte-carlo", "right right", max_steps=2, initial=2).givens)
    assert "The step limit cut the episode" in givens["S′"]
    assert givens["Its value"].endswith("= 2")


def test_a_bellman_backup():
    # The first sweep, in the middle cell: → earns 10 with chance 0.8, and a slip costs 1.
    run = Run(World.of("S.G/##.", slip=0.2, tiles={"G": {"reward": 10}}), "value-iteration")
    run.advance(steps=2)
    target, new = exercise_of(run.snapshot()).questions
    assert (target.name, target.answer, new.answer) == ("q(→)", *[pytest.approx(7.8)] * 2)
    assert "likeliest" in target.judge("10").message


def exercises(run, count, stop=at_an_exercise):
    for _ in range(5000):
        run.step()
        if count and len(stop(run.notes(), None)):
            yield exercise_of(run.snapshot())
            if not (count := count - 1):
                return


def uneven_world():
    """With states that have 1, 2 and 12 actions, and an action that has 12 outcomes."""
    rows = [("hub", f"to {n}", f"spoke {n}", 1, -n / 7) for n in range(12)]
    rows += [(f"spoke {n}", "on", "hub" if n % 3 else "home", 1, n % 5) for n in range(12)]
    rows += [("spoke 4", "spin", f"spoke {n}", (n + 1) / 78, 30 / (n + 1)) for n in range(12)]
    return MDP(rows, start="hub")


@pytest.mark.parametrize("name", KNOWN)
@pytest.mark.parametrize("world", [load("four-by-three"), uneven_world()], ids=["grid", "listed"])
def test_every_right_answer_of_three_digits_is_right(world, name):
    run = Run(world, name, gamma=0.9)
    run.advance(episodes=1)
    questions = [question for it in exercises(run, 25) for question in it.questions]
    assert questions
    for question in questions:
        assert question.judge(f"{question.answer:.3g}").result == "right"
        assert question.judge(f"{question.answer + 77:.4g}").result == "wrong"
        # The numbers on show lead to the answer that the method itself found.
        assert (
            np.abs(np.subtract(question.also_right, question.answer)).min() <= 2e-3 * question.size
        )


def test_only_a_states_own_actions_are_given_and_of_many_the_mean():
    given = [dict(it.givens) for it in exercises(Run(uneven_world(), "expected-sarsa"), 60)]
    rows = {it["S′"]: it["Q(S′,·)"] for it in given if "S′" in it}
    assert "the 9 others as one" in rows["hub"] and rows["hub"].count(";") == 3
    assert rows["spoke 1"].startswith("on:") and ";" not in rows["spoke 1"]


@pytest.mark.parametrize("seed", range(5))
def test_the_first_question_on_the_cliff_is_an_ordinary_step(seed):
    run = Run(load("cliff"), "sarsa", seed=seed)
    (first,) = exercises(run, 1, at_a_first_exercise(run.snapshot()))
    givens = dict(first.givens)
    assert givens["R"] == "−1" and "A′" in givens and not givens["Old value"].endswith("= 0")


def test_a_world_with_no_ordinary_step_still_has_a_first_question():
    run = Run(MDP([("here", "pull", "end", 0.5, 1), ("here", "pull", "end", 0.5, 0)]), "sarsa")
    (first,) = exercises(run, 1, at_a_first_exercise(run.snapshot()))
    assert dict(first.givens)["Then"] == "the episode ended"
