"""An agent on another's steps learns just what it would learn from that agent's log."""

import numpy as np
import pytest

from gridlab import InputError, Run, World
from gridlab.methods.catalogue import CATALOGUE
from gridlab.methods.records import Status
from gridlab.methods.setup import Setup
from tests.references.cases import LEARNING, WORLDS, everything, log_of, painted, those_of

WORLD = WORLDS["slippery"]
FOLLOWERS = [name for name in LEARNING if CATALOGUE[name].learns_from_logs]


def pair(leader, follower, world=WORLD, **parameters):
    first, second = (Setup.of(name, **those_of(name, parameters)) for name in (leader, follower))
    return Run(world, first), Run(world, second.following(first))


def table(run):
    return run.snapshot().table.tolist()


def route(run):
    return log_of(run)[["episode", "state", "action", "reward", "next_state", "truncated"]].tolist()


@pytest.mark.parametrize("leader", ["sarsa", "q-learning", "monte-carlo-es"])
@pytest.mark.parametrize("follower", FOLLOWERS)
def test_it_learns_as_from_the_leaders_log_at_any_pace(leader, follower):
    settings = {"epsilon": 0.4, "max_steps": 9, "alpha": 0.5}
    (first, quick), (_, stepped) = (pair(leader, follower, **settings) for _ in range(2))
    first.advance(episodes=12)
    quick.advance(episodes=12)
    while stepped.t < first.t:
        stepped.step()
    from_log = Run(WORLD, quick.setup.following(None), experience=log_of(first))
    from_log.advance()
    assert table(quick) == table(from_log)
    assert everything(stepped) == everything(quick)
    assert route(quick) == route(first)


@pytest.mark.parametrize(
    ("leader", "follower"),
    [("sarsa", "q-learning"), ("q-learning", "sarsa"), ("n-step-sarsa", "monte-carlo")],
)
def test_it_stays_on_the_leaders_steps_through_edits_driving_and_going_back(leader, follower):
    first, second = runs = pair(leader, follower, epsilon=0.3)
    for round in range(12):
        for run in runs:
            run.advance(steps=7)
            run.drive(round % 4)
            state = run.snapshot().state
            run.change(WORLD if round % 2 or state in WORLD.starts else painted(WORLD, state, "#"))
            run.advance(steps=5)
            run.seek(run.t - 2)
        first.change(max_steps=5 + round)
        second.change(setup=second.setup.following(first.setup))
        assert (second.t, second.snapshot().state) == (first.t, first.snapshot().state)
    assert route(second) == route(first)
    assert second.returns.tolist() == first.returns.tolist()
    seen = everything(second)
    second.seek(0)
    second.seek(first.t)
    assert everything(second) == seen


def test_sarsa_learns_from_the_action_that_the_driver_takes_next():
    first, second = runs = pair("q-learning", "sarsa", World.of("S.G"), alpha=1)
    for action in ("right", "up", "right", "right", "up"):
        for run in runs:
            run.drive(action)
    # Up from the middle is worth −1 + 0 when it is next seen, and is the A′ of the last step right.
    assert (first.q[0, 1], second.q[0, 1]) == (-1, -2)


@pytest.mark.parametrize("n", [2, 9])
def test_its_own_n_can_change_in_mid_episode_and_each_step_is_learned_from_once(n):
    _, second = pair("q-learning", "n-step-sarsa", World.of("S.."), max_steps=30, n=5)
    second.advance(steps=12)
    second.change(n=n)
    second.advance(episodes=1)
    assert (second.steps.tolist(), second.learner.agent.N.sum()) == ([30], 30)


def test_a_full_notebook_does_not_let_the_leader_run_ahead():
    first, second = pair("q-learning", "dyna-q", planning_steps=100)
    second.learner.start_watching()
    second.learner.advance(3000)
    assert 0 < len(second.learner.stop_watching().steps) == second.t < 3000
    first.advance(steps=second.t)
    assert np.array_equal(second.learner.arrays()["leader.table"], first.q)


def test_it_stops_where_the_leader_diverges():
    settings = {"alpha": 1, "lambda": 1, "traces": "accumulating"}
    first, second = runs = pair("sarsa-lambda", "q-learning", World.of("S."), **settings)
    for run in runs:
        run.advance()
    assert (first.status, second.status, second.t) == (Status.DIVERGED, Status.EXHAUSTED, first.t)


@pytest.mark.parametrize(
    ("leader", "follower", "reason"),
    [
        ("value-iteration", "sarsa", "takes no steps"),
        ("sarsa", "value-iteration", "takes no steps"),
        ("sarsa", "monte-carlo-off-policy", "probability"),
    ],
)
def test_steps_that_cannot_be_shared_are_refused(leader, follower, reason):
    with pytest.raises(InputError, match=reason):
        pair(leader, follower)
