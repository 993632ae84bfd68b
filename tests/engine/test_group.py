"""Runs that are moved as one stay level, and each is the run that it would have been alone."""

from random import Random

import numpy as np
import pytest

import gridlab
from gridlab import InputError, Run, World
from gridlab.engine import differences, search, stops
from gridlab.engine.group import LevelByEpisode, RunGroup
from gridlab.engine.learner import NEVER
from gridlab.engine.pairing import SecondAgent, what_b_learns, why_not_same_steps
from gridlab.methods.catalogue import CATALOGUE
from gridlab.methods.setup import Setup

WORLD = World.of("..../S.../.C.G", gamma=0.9, slip=0.1)
CLIFF = gridlab.load("cliff")


def pair(a, b, steps, world=WORLD):
    a, b = Setup.parse(a), Setup.parse(b)
    runs = [Run(world, a), Run(world, b.following(a if steps == "same" else None))]
    return (LevelByEpisode if steps == "own-by-episode" else RunGroup)(runs)


def result(searching):
    while True:
        try:
            next(searching)
        except StopIteration as end:
            return end.value


def run_on(group, t_end=NEVER, episodes=NEVER):
    while group.is_short_of(t_end, episodes):
        group.advance_briefly(t_end, episodes)


def places_by_hand(lengths, by_episode):
    """The step of each run at each tick, from the lengths of its episodes."""
    if not by_episode:
        return [(t, t) for t in range(min(map(sum, lengths)))]
    places = [(0, 0)]
    for both in zip(*lengths, strict=True):
        a, b = places[-1]
        places += [(a + min(k, both[0]), b + min(k, both[1])) for k in range(1, max(both) + 1)]
    return places


@pytest.mark.parametrize("steps", ["own-by-step", "own-by-episode"])
def test_any_mix_of_moves_keeps_a_pair_level(steps):
    names = "sarsa:max_steps=12,epsilon=0.5", "q-learning:max_steps=12"
    group, alone, random = pair(*names, steps), [Run(WORLD, it) for it in names], Random(steps)
    for run in alone:
        run.advance(episodes=900)
    places = places_by_hand([run.steps.tolist() for run in alone], steps == "own-by-episode")
    tick = 0
    for _ in range(150):
        match random.choice(["step", "go", "seek", "back"]):
            case "step":
                group.step()
                tick += 1
            case "go":
                run_on(group, tick := tick + random.randrange(60))
            case "seek":
                group.seek(tick := random.randint(0, group.end))
            case "back":
                group.seek(tick := max(tick - 1, 0))
        group.level()
        assert (group.t, tuple(run.t for run in group.runs)) == (tick, places[tick])
        sat_out = [tick > 0 and a == b for a, b in zip(places[tick - 1], places[tick], strict=True)]
        assert [group.sits_out(run) for run in group.runs] == sat_out
    for run, own in zip(group.runs, alone, strict=True):
        own.seek(run.t)
        assert np.array_equal(run.q, own.q)


@pytest.mark.parametrize("steps", ["same", "own-by-step", "own-by-episode"])
def test_an_episode_is_over_when_the_last_of_them_has_ended_it(steps):
    group = pair("sarsa:epsilon=0.6", "q-learning", steps)
    run_on(group, episodes=300)
    assert min(run.episodes for run in group.runs) == 300
    end = group.t
    group.seek(end - 1)
    assert group.episodes == 299
    group.seek_episode(40)
    assert group.episodes == 40
    group.seek(group.t - 1)
    assert group.episodes == 39
    group.seek_episode(10**6)
    assert group.t == group.end == end


@pytest.mark.parametrize("steps", ["own-by-step", "own-by-episode"])
def test_a_planner_that_is_done_does_not_hold_up_a_learner(steps):
    group = pair("value-iteration:theta=0.1", "q-learning", steps)
    run_on(group, episodes=200)
    planner, learner = group.runs
    assert planner.episodes < 20 and learner.episodes == 200
    places = {}
    for tick in (group.t, 5, 300, group.t - 1, 5, 300):
        group.seek(tick)
        assert group.t == tick
        assert places.setdefault(tick, (planner.t, learner.t)) == (planner.t, learner.t)


@pytest.mark.parametrize("steps", ["own-by-step", "own-by-episode"])
def test_a_move_that_was_cut_short_is_levelled(steps):
    group = pair("sarsa:epsilon=0.6", "q-learning", steps)
    run_on(group, episodes=30)
    group.seek(70)
    level = [run.t for run in group.runs]
    group.seek(group.end)
    group.runs[0].seek(level[0])
    group.level()
    tick, stood = group.t, [run.t for run in group.runs]
    group.seek(0)
    group.seek(tick)
    assert stood == [run.t for run in group.runs] and stood[0] == level[0]


def first_difference_by_hand(group, ticks=3000):
    for tick in range(1, ticks):
        group.step()
        a, b = (run.snapshot(False).table for run in group.runs)
        if not np.allclose(a, b, rtol=1e-10, atol=0):
            return tick, {*map(tuple, np.argwhere(~np.isclose(a, b, rtol=1e-10, atol=0)).tolist())}
    return None


def parted(group, episodes=100):
    place = result(differences.find_next(group, episodes, from_the_start=True))
    if place is None:
        return None, None
    result(search.go_to(group, place.run, place.t))
    snapshots = (run.snapshot(not group.sits_out(run)) for run in group.runs)
    return place, differences.explain(place, *snapshots, "{entry}")


@pytest.mark.parametrize(
    ("a", "b", "term"),
    [
        ("sarsa", "q-learning", "estimate"),
        ("q-learning", "sarsa", "estimate"),
        ("sarsa", "expected-sarsa", "estimate"),
        ("sarsa", "sarsa:alpha=0.5", "alpha"),
        ("q-learning", "q-learning:gamma=0.5", "discount"),
        ("sarsa", "monte-carlo", "reach"),
        ("n-step-sarsa", "sarsa", "reach"),
        ("sarsa", "sarsa-lambda", "reach"),
        ("q-learning", "dyna-q", "reach"),
        ("q-learning", "double-q", "reach"),
        ("td:n=1", "monte-carlo-prediction", "reach"),
    ],
)
def test_the_first_difference_on_the_same_steps_and_its_term(a, b, term):
    tick, entries = first_difference_by_hand(pair(a, b, "same"))
    group = pair(a, b, "same")
    run_on(group, 2 * tick)  # it is found from wherever the pair stands
    place, found = parted(group)
    assert (group.t, found.term) == (tick, term)
    assert (place.state, place.column) in entries


@pytest.mark.parametrize("steps", ["own-by-step", "own-by-episode"])
@pytest.mark.parametrize("seed", range(6))
def test_the_first_difference_on_their_own_steps(steps, seed):
    # Without a reward their tables stay alike, although their steps soon differ.
    world = World.of("S../.../..G", step_reward=0, gamma=0.9, tiles={"G": {"reward": 1}})
    names = f"sarsa:seed={seed},max_steps=9", f"q-learning:seed={seed},max_steps=9,epsilon=0.9"
    tick, _ = first_difference_by_hand(pair(*names, steps, world))
    group = pair(*names, steps, world)
    parted(group, 500)
    assert group.t == tick


def test_two_ways_to_write_one_rule_never_part():
    assert parted(pair("sarsa", "n-step-sarsa:n=1", "same")) == (None, None)
    assert parted(pair("sarsa", "sarsa-lambda:lambda=0", "same")) == (None, None)


def changes_by_hand(group, ticks):
    """[tick, run, state, action]: how far each step moves each entry."""
    tables = [[run.snapshot(False).table for run in group.runs]]
    for _ in range(ticks):
        group.step()
        tables.append([run.snapshot(False).table for run in group.runs])
    return np.diff(tables, axis=0)


@pytest.mark.parametrize("second", ["q-learning", "sarsa:alpha=0.5", "sarsa:initial=1", "dyna-q"])
@pytest.mark.slow
def test_each_next_difference_and_the_biggest(second):
    walked = pair("sarsa", second, "same")
    run_on(walked, NEVER, 4)
    changes = changes_by_hand(pair("sarsa", second, "same"), walked.t)
    gaps = np.abs(changes[:, 0] - changes[:, 1])
    group, found = pair("sarsa", second, "same"), []
    while place := result(differences.find_next(group, 4)):
        result(search.go_to(group, place.run, place.t))
        found.append(group.t)
    assert found == (np.flatnonzero(gaps.max(axis=(1, 2)) > 1e-12) + 1).tolist()
    place = result(differences.find_biggest(group, 4))
    assert gaps[place.t - 1, place.state, place.column] == pytest.approx(gaps.max())


def test_a_fast_same_steps_pair_is_the_one_that_single_runs_give():
    group = pair("sarsa", "q-learning", "same", CLIFF)
    run_on(group, NEVER, 20_000)
    alone = Run(CLIFF, "sarsa")
    alone.advance(episodes=20_000)
    from_log = Run(CLIFF, "q-learning", experience=np.concatenate(list(alone.log())))
    from_log.advance(episodes=20_000)
    assert group.t == alone.t
    assert np.array_equal([run.q for run in group.runs], [alone.q, from_log.q])


def test_sarsas_own_stop_is_where_q_learning_on_its_steps_parts_from_it():
    tick, _ = first_difference_by_hand(pair("sarsa", "q-learning", "same", CLIFF))
    run = Run(CLIFF, "sarsa")
    assert result(search.run_until(RunGroup([run]), run, stops.at_a_target_below_the_best, 9))
    assert run.t == tick


@pytest.mark.parametrize("first", CATALOGUE)
def test_every_method_has_a_second_agent_that_can_run_beside_it(first):
    setup = Setup.of(first)
    second = SecondAgent.usual_for(setup)
    second.check(setup)
    assert second.setup.algorithm != first
    assert (second.steps == "same") == (setup.method.kind == "prediction")
    for other in map(Setup.of, CATALOGUE):
        if not why_not_same_steps(setup, other):
            other.following(setup)


@pytest.mark.parametrize(
    ("a", "b", "reason"),
    [
        ("sarsa", "value-iteration", "takes no steps"),
        ("policy-evaluation", "td", "takes no steps"),
        ("sarsa", "monte-carlo-off-policy", "how likely each action was"),
        ("sarsa", "monte-carlo-es", "where it starts"),
        ("q-learning", "td", "one fixed policy"),
    ],
)
def test_same_steps_are_refused_where_they_have_no_meaning(a, b, reason):
    second = SecondAgent(Setup.of(b), "same")
    with pytest.raises(InputError, match=reason):
        second.check(Setup.of(a))
    assert second.beside(Setup.of(a)).steps == "own-by-episode"


def test_only_on_policy_followers_are_said_to_learn_about_the_others_policy():
    names = ("sarsa", "monte-carlo", "n-step-sarsa", "q-learning", "expected-sarsa", "dyna-q")
    assert ["A's policy" in what_b_learns(Setup.of("sarsa"), Setup.of(it)) for it in names] == [
        True
    ] * 3 + [False] * 3


@pytest.mark.parametrize(
    ("a", "b", "steps", "said"),
    [
        ("dyna-q", "dyna-q-plus", "same", "B replays it with a bonus"),
        ("policy-iteration", "value-iteration", "own-by-step", "B takes the best action's value"),
    ],
)
def test_the_cause_is_what_sets_the_two_methods_apart(a, b, steps, said):
    assert said in parted(pair(a, b, steps, gridlab.load("dyna-maze")))[1].text


def test_of_the_entries_that_traces_move_the_one_that_moves_most_is_shown():
    group = pair("sarsa", "sarsa-lambda", "same", gridlab.load("dyna-maze"))
    place, _ = parted(group)
    gaps = np.abs(group.runs[0].q - group.runs[1].q)
    assert gaps[place.state, place.column] == gaps.max()
