"""Each stop and each search, against a loop that takes one step at a time and looks."""

from functools import cache

import numpy as np
import pytest

import gridlab
from gridlab import Run, World
from gridlab.engine import player, search, stops
from gridlab.engine.group import RunGroup
from gridlab.engine.sampling import Sampler
from gridlab.methods.exact.routes import is_optimal
from gridlab.methods.records import How, Role
from tests.references.cases import WORLDS, everything, painted, run_of

WORLD = World.of("..../S.H./.C.G", gamma=0.9, slip=0.1, tiles={"H": {"reward": -5}})
CELL, EPISODES = 1, 14
METHODS = [
    *("sarsa", "monte-carlo", "n-step-sarsa", "double-q", "sarsa-lambda", "dyna-q"),
    *("prioritized-sweeping", "td", "policy-iteration", "value-iteration"),
]


def has_updated(now, column):
    return any(
        update["state"] == CELL and column in (None, update["action"])
        for update in now.notes.updates
        if update["role"] not in (Role.QUEUED, Role.IMPROVED)
    )


# Each stop, and the same question put to the moments before and after one step.
STOPS = {
    "fall": (stops.at_a_fall, lambda was, now, step: step["reward"] in (-5, -100)),
    "goal": (stops.at_the_goal, lambda was, now, step: step["next_state"] == 11),
    "exploration": (stops.at_exploration, lambda was, now, step: step["how"] == How.EXPLORING),
    "visit": (stops.at_a_visit(CELL), lambda was, now, step: step["next_state"] == CELL),
    "error": (
        stops.at_an_error_above(2),
        lambda was, now, step: any(abs(delta) > 2 for delta in now.notes.updates["delta"]),
    ),
    "entry": (stops.at_an_update(CELL, 0), lambda was, now, step: has_updated(now, 0)),
    "cell": (stops.at_an_update(CELL, None), lambda was, now, step: has_updated(now, None)),
    "greedy": (
        stops.at_a_greedy_change(CELL),
        lambda was, now, step: (was.arrows[CELL] != now.arrows[CELL]).any(),
    ),
}


def fresh(name):
    return run_of(WORLD, name, epsilon=0.4, alpha=0.5, max_steps=20, evaluation_sweeps=2)


@cache
def naive_hits(name):
    run, hits = fresh(name), {key: [] for key in STOPS}
    while run.learner.is_short_of(10**9, EPISODES):
        was = run.snapshot()
        run.step()
        now = run.snapshot()
        for key, (_, happened) in STOPS.items():
            hits[key] += [run.t] * bool(happened(was, now, now.notes.steps[0]))
    return hits, run.t


def found(searching):
    while True:
        try:
            next(searching)
        except StopIteration as end:
            return end.value


@pytest.mark.parametrize("name", METHODS)
def test_searches_find_every_step_that_a_naive_loop_does(name):
    hits, end = naive_hits(name)
    assert sum(map(bool, hits.values())) >= 4
    for key, (stop, _) in STOPS.items():
        expected, run = hits[key], fresh(name)
        for t in expected[:6]:
            assert found(search.run_until(RunGroup([run]), run, stop, EPISODES))
            assert run.t == run.timeline.end == t, key

        run.seek(expected[-2] if len(expected) > 1 else 0)
        assert found(search.find_next(RunGroup([run]), run, stop, EPISODES)) == bool(expected)
        assert not found(search.find_next(RunGroup([run]), run, stop, EPISODES))
        assert run.t == max(expected, default=0), key
        assert not found(search.run_until(RunGroup([run]), run, stop, EPISODES))
        assert run.t == end

        earlier = [t for t in expected if t < end]
        for t in earlier[:-6:-1]:
            assert found(search.find_previous(RunGroup([run]), run, stop))
            assert run.t == t, key
        run.seek(first := min(earlier, default=end))
        assert not found(search.find_previous(RunGroup([run]), run, stop))
        assert run.t == first


@pytest.mark.parametrize("name", METHODS)
def test_a_stop_finds_all_its_steps_in_one_long_burst(name, monkeypatch):
    monkeypatch.setattr(player, "FIRST_STRIDE", 4000)
    hits, end = naive_hits(name)
    run = fresh(name)
    before, notes = run.snapshot(), run.player.watch(end)
    for key, (stop, _) in STOPS.items():
        assert np.unique(stop(notes, before)).tolist() == hits[key], key


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("name", ["q-learning", "q-lambda", "dyna-q", "policy-iteration"])
def test_running_until_the_greedy_policy_is_optimal(name, seed):
    world = World.of(["S../.C./..G", "S./.G", "..S/G#."][seed], gamma=0.9, slip=0.1 * (seed == 1))
    solution = gridlab.solve(world)
    naive, run = (run_of(world, name, seed=seed, alpha=0.5, evaluation_sweeps=2) for _ in "12")
    for _ in range(2):  # the second time, it is optimal already
        naive.step()
        while not is_optimal(solution, naive.snapshot().arrows):
            naive.step()
        assert found(search.run_until(RunGroup([run]), run, stops.at_optimality(solution), 500))
        assert run.t == naive.t


def test_a_visit_counts_the_cliff_that_was_fallen_into():
    run = Run(World.of("SCG"), "q-learning")
    assert found(search.run_until(RunGroup([run]), run, stops.at_a_visit(1), 1))
    assert run.notes().steps["reward"][0] == -100 and run.q.min() == -10


def test_a_search_follows_the_changes_on_the_timeline():
    run = Run(World.of("S../..G"), "q-learning", epsilon=1)
    run.advance(steps=500)
    run.change(painted(run.world, 1, "C"))
    run.advance(steps=500)
    rewards = np.concatenate([*run.log()])["reward"]
    run.seek(0)
    assert found(search.find_next(RunGroup([run]), run, stops.at_a_fall, 10**6))
    assert run.t == 1 + np.argmax(rewards == -100) > 500


def test_a_cancelled_search_leaves_the_run_where_it_was():
    run = fresh("sarsa")
    run.advance(steps=20_000)
    before, never = everything(run), stops.at_an_error_above(1e9)
    for searching in (
        search.find_next(RunGroup([run]), run, never, 10**6),
        search.find_previous(RunGroup([run]), run, never),
    ):
        next(searching)
        searching.close()
        assert (everything(run), run.timeline.end) == (before, 20_000)


def total(snapshot):
    return snapshot.table.sum()


@pytest.mark.parametrize("by", ["step", "episode"])
def test_a_sampler_follows_the_run_through_rewrites(by):
    run = Run(WORLDS["slippery"], "n-step-sarsa", max_steps=15)
    measured = []
    sampler = Sampler(run, lambda snapshot: measured.append(snapshot.t) or total(snapshot), by, 16)

    def check():
        while sampler.work():
            pass
        t, (x, y) = run.t, sampler.curve()
        end = run.timeline.end if by == "step" else run.timeline.episodes
        assert (x[0], x[-1]) == (0, end) and min(8, end) <= len(x) <= 17
        for place, value in zip(x.tolist(), y, strict=True):
            (run.seek if by == "step" else run.seek_episode)(place)
            assert value == total(run.snapshot())
        run.seek(t)

    check()
    for steps in (5, 200, 900):
        run.advance(steps=steps)
        check()
    for t, deed in [
        (1024, lambda: run.change(n=2)),
        (700, lambda: run.drive("up")),
        (512, lambda: run.drive("left")),
        (400, lambda: run.change(painted(run.world, 1, "#"))),
        (0, lambda: run.drive("down")),
    ]:
        run.seek(t)
        deed()
        measured.clear()
        check()
        run.advance(steps=1100 - run.t)
        check()
    measured.clear()
    assert not sampler.work() and not measured
