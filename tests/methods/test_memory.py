"""Compiled code checks no index, so a memory that holds indexes must be able to vouch for them."""

import numpy as np
import pytest

from gridlab.methods.catalogue import CATALOGUE
from tests.references.cases import WORLDS, painted, run_of

WORLD = WORLDS["slippery"]


def is_sound(run):
    return run.learner.agent.memory.is_sound(*run.learner.agent.Q.shape)


@pytest.mark.parametrize(
    "name", [name for name, method in CATALOGUE.items() if hasattr(method.memory, "is_sound")]
)
def test_memory_is_sound_throughout_a_run(name):
    run = run_of(WORLD, name, epsilon=0.5, max_steps=25, planning_steps=1)
    for t in range(400):
        assert is_sound(run), t
        if t % 50 == 49:
            run.change(painted(WORLD, 1 + t // 50, "#"))
        run.advance(steps=1)


@pytest.mark.parametrize(
    ("name", "array", "place", "value"),
    [
        ("sarsa-lambda", lambda it: it.live_count, 0, -1),
        ("sarsa-lambda", lambda it: it.live_count, 0, 10**6),
        ("sarsa-lambda", lambda it: it.live["state"], 0, 12),
        ("sarsa-lambda", lambda it: it.live["action"], 1, -1),
        ("sarsa-lambda", lambda it: it.live, slice(2), (1, 0, 0)),
        ("td-lambda", lambda it: it.live["action"], 0, 1),
        ("dyna-q", lambda it: it.state_count, 0, 99),
        ("dyna-q", lambda it: it.states, 0, 12),
        ("dyna-q", lambda it: it.actions, (0, 0), 4),
        ("dyna-q", lambda it: it.action_count, 0, 5),
        ("dyna-q", lambda it: it.last["next_state"], (0, 0), -2),
        ("dyna-q", lambda it: it.last["t"], 0, 0),
        ("prioritized-sweeping", lambda it: it.next_state, 0, 12),
        ("prioritized-sweeping", lambda it: it.first_predecessor, 0, 10**6),
        ("prioritized-sweeping", lambda it: it.first_predecessor, 0, -1),
        ("prioritized-sweeping", lambda it: it.next_predecessor, slice(None), np.arange(48)),
        ("prioritized-sweeping", lambda it: it.queue["held"], 0, 48),
        ("prioritized-sweeping", lambda it: it.queue["held"], 1, 10**6),
        ("prioritized-sweeping", lambda it: it.queue["place_of"], 47, 10**6),
    ],
)
def test_damaged_memory_is_not_sound(name, array, place, value):
    run = run_of(WORLD, name, epsilon=0.5, planning_steps=1)
    run.advance(episodes=20)
    while run.learner.now["length"] < 6:
        run.advance(steps=1)
    assert is_sound(run)
    array(run.learner.agent.memory)[place] = value
    assert not is_sound(run)
