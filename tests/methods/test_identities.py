"""Methods that must coincide, when they are given the very same steps."""

import numpy as np
import pytest

from gridlab import Run
from tests.references.cases import WORLDS, log_of

IDENTITIES = [
    ("n-step-sarsa:n=1", "sarsa"),
    ("sarsa-lambda:lambda=0", "sarsa"),
    ("sarsa-lambda:lambda=0,traces=accumulating", "sarsa"),
    ("q-lambda:lambda=0", "q-learning"),
    ("td-lambda:lambda=0", "td:n=1"),
    ("n-step-sarsa:n=12", "monte-carlo:visits=every"),
    ("n-step-sarsa:n=1000", "monte-carlo:visits=every"),
    ("td:n=12", "monte-carlo-prediction:visits=every"),
    ("dyna-q:planning_steps=0", "q-learning"),
    ("dyna-q-plus:planning_steps=0", "q-learning"),
]


def learned(world, algorithm, **parameters):
    run = Run(world, algorithm, initial=1.5, max_steps=12, **parameters)
    run.advance(episodes=60)
    assert run.episodes == 60
    return run.learner.agent.Q


@pytest.mark.parametrize("alpha", [0.3, "1/n"])
@pytest.mark.parametrize(("one", "other"), IDENTITIES)
def test_two_methods_coincide_exactly(one, other, alpha):
    for world in WORLDS.values():
        walker = Run(world, "sarsa", epsilon=0.8, max_steps=12, seed=7)
        walker.advance(episodes=60)
        tables = [learned(world, it, alpha=alpha, experience=log_of(walker)) for it in (one, other)]
        assert np.array_equal(*tables)
        assert (tables[0][world.has_actions] != 1.5).any()


@pytest.mark.parametrize(("one", "other"), [it for it in IDENTITIES if "q-lambda" not in it[0]])
def test_they_also_coincide_when_acting_for_themselves_on_one_seed(one, other):
    for world in WORLDS.values():
        assert np.array_equal(learned(world, one, seed=4), learned(world, other, seed=4))


def test_expected_sarsa_with_no_exploration_is_q_learning():
    world = WORLDS["slippery"]
    walker = Run(world, "td", max_steps=12)
    walker.advance(episodes=60)
    tables = [
        learned(world, name, epsilon=0, experience=log_of(walker))
        for name in ("expected-sarsa", "q-learning")
    ]
    assert tables[0] == pytest.approx(tables[1], abs=1e-12)
