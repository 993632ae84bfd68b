"""Going back and forth, with changes on the way, equals one fresh pass straight through."""

from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

import gridlab
from gridlab import InputError, Run, World
from gridlab.engine import checkpoints, player
from gridlab.engine.learner import Learner
from gridlab.engine.player import learner_or_planner
from gridlab.engine.run import essence
from gridlab.engine.stages import StepStages
from gridlab.engine.wording import explain
from gridlab.methods.catalogue import CATALOGUE
from gridlab.methods.exact import policy_table
from gridlab.methods.records import NONE, How
from tests.references.cases import (
    LEARNING,
    WORLDS,
    everything,
    log_of,
    painted,
    random_world,
    run_of,
    those_of,
)

CHOICES = {
    "alpha": [0.5, "1/n", 0.2],
    "gamma": [0.6, 1, None],
    "epsilon": [0, 0.5],
    "epsilon_decay": [None, 4],
    "behaviour": ["softmax", "epsilon-greedy"],
    "n": [1, 3, 40],
    "lambda": [0, 0.8],
    "max_steps": [2, 9, 30],
    "planning_steps": [1, 8],
    "policy": ["random", "optimal"],
    "visits": ["first", "every"],
    "order": ["synchronous", "in-place"],
    "evaluation_sweeps": [1, 5],
}


@pytest.fixture(params=["dense", "sparse", "thinned"])
def spacing(request, monkeypatch):
    def note_work(self, seconds):
        if self.leads:
            self.timeline.reach(self.learner)
            if request.param != "sparse":
                self.lay_checkpoint()

    monkeypatch.setattr(player.Player, "note_work", note_work)
    monkeypatch.setattr(player, "FIRST_STRIDE", 3)
    monkeypatch.setattr(
        checkpoints, "MAX_COUNT", {"sparse": 2, "thinned": 5}.get(request.param, 999)
    )
    return request.param


class Script:
    """What was done to a run, kept apart from its timeline, to be done again to a bare learner."""

    def __init__(self, run):
        self.beginning = run.world, run.setup
        self.changes, self.actions, self.next_actions = {}, {}, {}  # each by step

    def drop_after(self, t):
        for deeds in (self.changes, self.actions, self.next_actions):
            for later in [when for when in deeds if when > t]:
                del deeds[later]

    def change(self, run, world, setup):
        self.drop_after(run.t)
        if run.t == 0:
            self.beginning = world, setup
        elif essence(world, setup) != essence(run.world, run.setup):
            self.changes.setdefault(run.t, []).append((world, setup))
        run.change(world, setup)

    def drive(self, run, action):
        self.drop_after(run.t)
        if run.setup.method.looks_ahead and run.steps.sum() < run.t:
            self.next_actions[run.t] = action
        self.actions[run.t + 1] = action
        run.drive(action)

    def replayed(self, t_end):
        learner = learner_or_planner(*self.beginning)
        for t in range(1, t_end + 1):
            if isinstance(learner, Learner):
                learner.take_step(self.actions.get(t, NONE), self.next_actions.get(t, NONE))
            else:
                learner.advance(t)
            for change in self.changes.get(t, []):
                learner.change(*change)
        returns, steps = learner.curves.returns, learner.curves.lengths
        return SimpleNamespace(
            learner=learner, returns=returns[: learner.episodes], steps=steps[: learner.episodes]
        )


def a_change(run, random):
    if random.random() < 0.5:
        key = random.choice(list(those_of(run.setup.algorithm, CHOICES)))
        return run.world, run.setup.replace(**{key: random.choice(CHOICES[key])})
    under_the_agent = max(int(run.learner.now["state"]), 0)
    cell = random.choice([under_the_agent, random.randrange(run.world.size)])
    try:
        return painted(run.world, cell, random.choice("..#SCGHAB")), run.setup
    except InputError:  # the last place to begin in
        return run.world.replace(slip=0.5), run.setup


@pytest.mark.parametrize("name", CATALOGUE)
@pytest.mark.slow
def test_any_mix_of_deeds_equals_a_fresh_replay(name, spacing):
    changes = kept = 0
    for seed in range(2):
        random = Random(f"{name} {spacing} {seed}")
        run = run_of(random_world(random.random()), name, max_steps=9, initial="random")
        script = Script(run)
        run.advance(steps=30)
        for turn in range(45):
            match random.choice(["step", "go", "go", "episode", "change", "drive", "seek"]):
                case "step":
                    run.step()
                case "go":
                    run.advance(steps=random.randrange(25))
                case "episode":
                    run.seek_episode(max(run.episodes + random.randint(-2, 2), 0))
                case "change":
                    for _ in range(random.randint(1, 2)):
                        script.change(run, *a_change(run, random))
                case "drive" if name in LEARNING:
                    for _ in range(random.randint(1, 3)):
                        script.drive(run, random.randrange(len(run.world.actions)))
                case _:
                    run.seek(random.randint(max(run.t - 20, 0), run.timeline.end))
            if turn % 2 and (snapshot := run.snapshot()).notes:
                assert explain(snapshot, StepStages(snapshot.notes).whole).story
            if turn % 3 == 2:
                assert everything(run) == everything(script.replayed(run.t)), (seed, turn)
        for t in (run.timeline.end // 3, run.timeline.end):
            run.seek(t)
            assert everything(run) == everything(script.replayed(t))
        changes += len(script.changes)
        kept += len(run.timeline.checkpoints.kept)
    assert changes and (kept > 10) == (spacing == "dense")


@pytest.mark.parametrize("name", CATALOGUE)
def test_a_seek_gives_back_each_moment_as_it_was_seen(name):
    run, seen = run_of(WORLDS["slippery"], name, max_steps=7), []
    for t in range(40):
        if t == 18:
            run.change(painted(run.world, 1, "#"), gamma=0.5)
            seen.pop()
            seen.append((everything(run), run.world, run.setup, run.notes().updates.tolist()))
        run.step()
        seen.append((everything(run), run.world, run.setup, run.notes().updates.tolist()))
    for t in Random(0).sample(range(1, 41), 40):
        run.seek(t)
        assert (everything(run), run.world, run.setup, run.notes().updates.tolist()) == seen[t - 1]


def test_a_change_in_the_past_starts_a_new_future_and_leaves_the_old_curves_alone():
    run = Run(gridlab.load("cliff"), "sarsa")
    run.advance(episodes=50)
    old, shown = run.returns, run.timeline.curves.returns[:50]
    run.seek_episode(20)
    assert (run.episodes, run.t, run.timeline.episodes) == (20, run.steps.sum(), 50)
    run.change(epsilon=0.5)
    assert (run.timeline.end, run.timeline.episodes) == (run.t, 20)
    run.advance(episodes=30)
    assert np.array_equal(run.returns[:20], old[:20]) and not np.array_equal(run.returns, old)
    assert np.array_equal(shown, old)


def test_a_change_that_does_not_matter_to_learning_is_kept_but_leaves_no_mark():
    run = Run(World.of("S.G"), "sarsa", episodes=5)
    run.advance()
    run.change(run.world.replace(name="Short"), episodes=8, gamma=1)
    run.seek(2)
    run.advance()
    assert (run.episodes, run.world.name, run.timeline.events) == (8, "Short", [])
    run.change(run.world.replace(gamma=0.5))
    assert run.setup.gamma(run.world) == 1


def test_the_optimal_policy_is_found_once_however_often_the_run_is_replayed():
    before = policy_table.cache_info().misses
    run = Run(World.of("S.../..#G", name="Solved once"), "td", policy="optimal")
    for alpha in (0.2, 0.3):
        run.advance(steps=10)
        run.change(alpha=alpha)
    run.seek(3)
    run.seek(25)
    assert len(log_of(run)) == 25 and policy_table.cache_info().misses == before + 1


def test_sarsa_learns_from_the_drivers_next_action():
    run = Run(World.of("S..G"), "sarsa", alpha=1, epsilon=0, initial="random")
    worst = int(run.q[1].argmin())
    expected = -1 + run.q[1, worst]
    run.drive("right")
    run.drive(worst)
    assert run.q[0, 1] == expected
    assert log_of(run)[["action", "next_action"]][0].tolist() == (1, worst)
    assert run.notes().steps["how"][0] == How.DRIVEN


@pytest.mark.parametrize(
    ("deed", "named"),
    [
        (lambda run: run.seek(-1), "t must be"),
        (lambda run: run.seek(1.5), "t must be"),
        (lambda run: run.advance(episodes=-3), "episodes must be"),
        (lambda run: run.drive(4), "Unknown action 4. Choose from: up"),
        (lambda run: run.drive("rihgt"), "Did you mean right"),
        (lambda run: run.change("cliff"), "Expected a world"),
        (lambda run: run.change(alpha=7), "alpha must be"),
        (lambda run: run.change(policy="→"), "3 rows of 4 arrows"),
    ],
)
def test_a_refused_deed_loses_nothing(deed, named):
    run = Run(WORLDS["slippery"], "td")
    run.advance(steps=30)
    run.seek(10)
    before = everything(run)
    with pytest.raises(InputError, match=named):
        deed(run)
    assert (everything(run), run.timeline.end) == (before, 30)


def test_checkpoints_thin_out_with_age_and_stay_under_their_limit(monkeypatch):
    learner = Run(gridlab.load("cliff"), "sarsa").learner
    first = learner.save()
    monkeypatch.setattr(checkpoints, "MAX_BYTES", 40 * first.size)
    store = checkpoints.Checkpoints(first)
    for t in range(1, 3001):
        store.add(first._replace(t=t))
        assert store.size == sum(each.size for each in store.kept) <= 40 * first.size
    times = [each.t for each in store.kept]
    assert (len(times), times[0], times[-3:]) == (40, 0, [2998, 2999, 3000])
    # The replay to a moment is shorter than the way back to it.
    assert all(0 <= t - store.at_or_before(t).t <= 3000 - t for t in range(3001))
