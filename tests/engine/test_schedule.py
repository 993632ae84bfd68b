"""A run makes its world's scheduled changes as it would the same edits."""

import numpy as np
import pytest

import gridlab
from gridlab import Run, World
from gridlab.methods.setup import Setup

OPEN, WALLED, SHUT_IN = "S.../..../...G", "S.#./..#./...G", "S.../###./###G"
PLAIN = World.of(OPEN, gamma=0.9)
SCHEDULED = PLAIN.replace(
    changes=[{"at_step": 37, "map": SHUT_IN}, {"at_episode": 12, "map": WALLED, "slip": 0.2}]
)
AGENTS = {
    "sarsa": Setup.of("sarsa"),
    "monte-carlo": Setup.of("monte-carlo", max_steps=30),
    "dyna-q": Setup.of("dyna-q"),
    "follower": Setup.of("sarsa").following(Setup.of("q-learning")),
}


def edited_by_hand(setup):
    run = Run(PLAIN, setup)
    run.advance(steps=37)
    run.change(PLAIN.replace(map=SHUT_IN))
    run.advance(episodes=12 - run.episodes)
    run.change(PLAIN.replace(map=WALLED, slip=0.2))
    run.advance(episodes=20)
    return run


@pytest.mark.parametrize("name", AGENTS)
def test_a_schedule_gives_the_run_that_the_edits_give(name, tmp_path):
    expected, run = edited_by_hand(AGENTS[name]), Run(SCHEDULED, AGENTS[name])
    run.advance(episodes=32)
    run.save(tmp_path / "a.gridrun")
    for it in (run, gridlab.load_run(tmp_path / "a.gridrun")):
        assert [part[:2] for part in it.stretches()] == [part[:2] for part in expected.stretches()]
        for t in (expected.history().end, 36, 37, 38, 0, expected.stretches()[2].t):
            it.seek(t)
            expected.seek(t)
            assert np.array_equal(it.q, expected.q) and it.world.map == expected.world.map
            assert np.array_equal(it.returns, expected.returns)


def test_an_edit_keeps_the_changes_that_are_made_and_those_to_come():
    run = Run(SCHEDULED, "q-learning")
    run.advance(steps=50)
    run.change(SCHEDULED.replace(step_reward=-2))
    assert ("/".join(run.world.map), run.world.step_reward) == (SHUT_IN, -2)
    run.advance(episodes=15)
    assert ("/".join(run.world.map), run.world.step_reward, run.world.slip) == (WALLED, -2, 0.2)
    assert [it.t for it in run.stretches()] == [0, 37, 50, run.steps[:12].sum()]


def test_a_runs_policy_and_its_repr():
    run = Run(World.of("SG", name="Door"), "q-learning")
    assert run.policy.tolist() == [[0.25] * 4, [0] * 4]
    run.drive("up")
    assert run.policy[0] == pytest.approx([0, 1 / 3, 1 / 3, 1 / 3])
    assert repr(run) == "<Run of Q-learning on 'Door': 0 episodes, 1 step>"
    assert Run(World.of("S.G"), "td", policy="optimal").policy[0].tolist() == [0, 1, 0, 0]


def test_changes_by_step_and_by_episode_keep_the_order_in_which_they_came():
    world = PLAIN.replace(
        changes=[{"at_step": 100, "map": SHUT_IN}, {"at_episode": 1, "map": WALLED}]
    )
    run = Run(world, "sarsa", max_steps=30)  # so episode 1 ends before step 100
    run.advance(steps=200)
    run.change(world, alpha=0.5)
    assert run.world.map == PLAIN.replace(map=SHUT_IN).map
