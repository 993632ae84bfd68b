"""Your turn's questions. The numbers are worked by hand."""

import pytest

from gridlab import Run, World, load
from gridlab.checking.practice.exercises import at_an_exercise, can_practise, exercise_of
from gridlab.checking.practice.question import Question
from gridlab.methods.catalogue import CATALOGUE

TARGET = Question("Target", -1.089, [(-1.099, "γ"), (-1.0, "max")], size=1.1)


@pytest.mark.parametrize(
    ("typed", "result", "said"),
    [
        ("-1.089", "right", "Right"),
        ("−1,09", "right", "Right"),
        ("-1.099", "wrong", "γ"),
        ("-1", "wrong", "max"),
        ("-1.1", "undecided", "another digit"),
        ("1.089", "wrong", "no usual mistake"),
        ("nan", "undecided", "Type a number"),
        ("", "undecided", "Type a number"),
    ],
)
def test_answers_are_judged_as_far_as_their_digits_tell(typed, result, said):
    judgement = TARGET.judge(typed)
    assert judgement.result == result
    assert said in judgement.message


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


def test_the_sheet_names_the_cells():
    assert ("R, S′", "−1, (0,0)") in driven("q-learning", "right left", initial=2).givens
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


def test_a_bellman_backup():
    # The first sweep, in the middle cell: → earns 10 with chance 0.8, and a slip costs 1.
    run = Run(World.of("S.G/##.", slip=0.2, tiles={"G": {"reward": 10}}), "value-iteration")
    run.advance(steps=2)
    target, new = exercise_of(run.snapshot()).questions
    assert (target.name, target.answer, new.answer) == ("q(→)", *[pytest.approx(7.8)] * 2)
    assert "likeliest" in target.judge("10").message


@pytest.mark.parametrize("name", [it.name for it in CATALOGUE.values() if can_practise(it)])
def test_every_method_comes_to_questions_that_take_the_rounded_answer(name):
    run = Run(load("four-by-three"), name, gamma=0.9)
    run.advance(episodes=1)
    for _ in range(3000):
        run.step()
        if len(at_an_exercise(run.notes(), None)):
            break
    for question in exercise_of(run.snapshot()).questions:
        assert question.judge(f"{question.answer:.4g}").result == "right"
        assert question.judge(f"{question.answer + 7:.4g}").result == "wrong"
