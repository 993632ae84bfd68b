import numpy as np
import pytest

from gridlab import Run, World
from gridlab.engine.learner import NEVER, Learner
from gridlab.methods.setup import Setup
from tests.references.cases import WORLDS, painted

ENDLESS = World.of("S..../.....")


@pytest.mark.parametrize(
    ("label", "work_in_a_step"),
    [
        ("n-step-sarsa:n=200000,max_steps=1000000", 200_000),
        ("td:n=900000,max_steps=1000000", 900_000),
        ("prioritized-sweeping:planning_steps=10000", 10_000),
    ],
)
def test_cheap_steps_do_not_lead_to_a_long_call_once_steps_turn_dear(label, work_in_a_step):
    """Pause is heard only between calls. Ten million sums take some hundredths of a second."""
    learner = Learner(ENDLESS, Setup.parse(label))
    learner.advance(50_000)
    assert 0 < learner.t * work_in_a_step <= 10_000_000


@pytest.mark.parametrize("name", ["sarsa-lambda", "double-q", "prioritized-sweeping"])
def test_a_restart_forgets_everything_and_the_changes_too(name):
    world = WORLDS["slippery"]
    learner = Learner(world, Setup.of(name, initial="random"))
    learner.run_to(50)
    learner.change(painted(world, 1, "#"), learner.setup.replace(alpha=1))
    learner.run_to(80)
    learner.restart(7)
    learner.run_to(NEVER, 20)
    fresh = Run(world, name, initial="random", seed=7)
    fresh.advance(episodes=20)
    assert np.array_equal(learner.agent.Q, fresh.q)


def test_the_total_reward_includes_the_unfinished_episode():
    learner = Learner(ENDLESS, Setup.of("sarsa", max_steps=10))
    learner.run_to(25)
    assert (learner.episodes, learner.total_reward) == (2, -25)
