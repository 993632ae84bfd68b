"""One update, worked by hand with each mistake."""

from pytest import approx

from gridlab.checking.causes import CAUSES
from gridlab.checking.grammar import mistakes
from gridlab.checking.mistakes import Numbers, slips

SARSA = Numbers(-1, 0.9, 0.5, -2, [-4, -1, -10, -5], [-2, -3, -6, -7], 0, 3, False, "sample")


def answers(numbers):
    return {slip.cause_id: (slip.target, slip.new) for slip in slips(numbers)}


def test_each_slip_has_its_own_target_and_new_value():
    found = answers(SARSA)  # the right ones are −5.5 and −3.75
    assert found["max-for-sample"] == approx((-1.9, -1.95))
    assert found["gamma-left-out"] == approx((-6, -4))
    assert found["same-action"] == approx((-4.6, -3.3))
    assert found["same-state"] == approx((-7.3, -4.65))
    assert found["old-value-kept"] == approx((-5.5, -4.75))
    assert found["assigned-not-added"] == approx((-5.5, -1.75))
    assert "as Q-learning does" in slips(SARSA)[0].sentence


def test_a_slip_that_changes_nothing_or_lacks_a_number_is_left_out():
    assert not {"terminal-bootstrapped", "expected-for-sample"} & set(answers(SARSA))
    assert "gamma-left-out" not in answers(SARSA._replace(gamma=1))
    assert answers(SARSA._replace(terminal=True))["terminal-bootstrapped"] == approx((-5.5, -3.75))
    even = SARSA._replace(next_chances=[0.25] * 4, next_values=[-4, -1, -10, -1])
    assert answers(even)["expected-for-sample"] == approx((-4.6, -3.3))


def test_every_mistake_has_words():
    assert all(
        it.cause_id in CAUSES for way in ("max", "sample", "expected") for it in mistakes(way)
    )
