"""Comparisons in worlds that change, against single runs that are edited by hand."""

from random import Random

import numpy as np
import pytest

from gridlab import Run, World, compare, solve
from gridlab.analysis import batches
from gridlab.pictures.plots.series import comparison_chart
from gridlab.world.grid.generate import random_world

OPEN = World.of("S..G/..../....", gamma=0.9, slip=0.1)
WALLED = OPEN.replace(map="S#.G/.#../....")


def changing(**when):
    return OPEN.replace(changes=[{"map": WALLED.map, **when}])


def rms_error(run):
    acts = run.world.has_actions
    return np.sqrt(np.mean((run.q - solve(run.world).q)[acts] ** 2))


@pytest.mark.parametrize("agent", ["sarsa", "dyna-q-plus", "monte-carlo", "n-step-sarsa"])
@pytest.mark.parametrize(("key", "unit"), [("at_step", "steps"), ("at_episode", "episodes")])
def test_a_change_is_an_edit_at_its_moment(agent, key, unit):
    (result,) = compare(changing(**{key: 7}), agent, 12, 20).agents
    runs = [Run(OPEN, agent, seed=seed, episodes=20) for seed in range(12)]
    for run in runs:
        run.advance(**{unit: 7})
        run.change(WALLED)
        run.advance()
    assert result.by_run["return"].tolist() == [run.returns.mean() for run in runs]
    assert result.last_world == WALLED


@pytest.mark.parametrize("kept", [1, 200, 10_000])
@pytest.mark.parametrize("unit", ["steps", "episodes"])
def test_each_stretch_is_held_against_its_own_exact_answer(unit, kept, monkeypatch):
    monkeypatch.setattr(batches, "ENTRIES_KEPT", kept)
    world = changing(**{f"at_{unit[:-1]}": 6})
    (result,) = compare(world, "q-learning", 3, errors=True, verdicts=True, **{unit: 15}).agents
    errors = np.zeros((3, 15))
    for seed in range(3):
        run = Run(OPEN, "q-learning", seed=seed)
        for moment in range(15):
            if moment == 6:
                run.change(WALLED)
            run.advance(**{unit: 1})
            errors[seed, moment] = rms_error(run)
    assert result.mean_rms_error == pytest.approx(errors.mean(axis=0))
    assert result.by_run["last rms-error"] == pytest.approx(errors[:, -1])


def test_total_reward_counts_the_unfinished_episode():
    world = World.of("S..G", step_noise=3)
    (result,) = compare(world, "sarsa", 4, steps=1000).agents
    runs = [Run(world, "sarsa", seed=seed) for seed in range(4)]
    for run in runs:
        run.advance(steps=1000)
    rewards = np.array([np.concatenate(list(run.log()))["reward"] for run in runs])
    at = result.episodes("total-reward")
    assert result.mean_total_reward == pytest.approx(rewards.cumsum(axis=1).mean(axis=0)[at - 1])
    assert result.by_run["late reward"] == pytest.approx(rewards[:, 900:].mean(axis=1))
    assert result.by_run["total-episodes"].tolist() == [run.episodes for run in runs]


def test_in_episodes_total_reward_adds_up_the_returns():
    (result,) = compare(OPEN, "sarsa", 3, 9, measures="total-reward").agents
    assert result.mean_total_reward == pytest.approx(result.mean_returns.cumsum())


def test_the_plot_has_a_level_for_each_stretch_and_none_for_a_change_that_never_came():
    changes = [
        {"at_episode": 4, "step_reward": -2},
        {"at_step": 10**6, "step_reward": -9},
        {"at_episode": 8, "map": "SG.."},
    ]
    found = compare(World.of("S..G", changes=changes), "q-learning", 3, 12, errors=True)
    chart = comparison_chart(found, "return")
    assert [(it.text, it.start, it.end) for it in chart.levels] == [
        ("optimal −3", -np.inf, 4),
        ("optimal −6", 4, 8),
        ("optimal −2", 8, np.inf),
    ]
    assert [mark.x for mark in chart.marks] == [4, 8]


def test_a_return_that_the_step_limit_cuts_is_labelled_so():
    found = compare(World.of("S.", gamma=0.9), "sarsa", 2, 2, max_steps=50, verdicts=True)
    assert [it.text for it in comparison_chart(found).levels] == ["optimal −50 within 50 steps"]


def test_a_second_sweep_is_the_same_as_copies_of_the_agent():
    sweep = {"over": "alpha", "values": [0.1, 0.5]}
    found = compare(OPEN, ["n-step-sarsa", "sarsa"], 2, 5, by="n", by_values=[1, 3], **sweep)
    copies = compare(OPEN, ["n-step-sarsa:n=1", "n-step-sarsa:n=3", "sarsa"], 2, 5, **sweep)
    assert found.study.titles == copies.study.titles
    assert [(it.label, it.value, it.mean_returns.tolist()) for it in found] == [
        (it.label, it.value, it.mean_returns.tolist()) for it in copies
    ]


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.slow
def test_a_comparison_and_a_run_replay_any_schedule_alike(seed):
    random = Random(seed)
    changes = [
        {
            random.choice(["at_step", "at_episode"]): random.choice([1, 2, 3, 8, 40]),
            "map": random_world(4, 4, random.randrange(999), walls=0.35, holes=0.1).map,
            "slip": random.choice([0, 0.2]),
        }
        for _ in range(4)
    ]
    world = random_world(4, 4, seed).replace(gamma=0.9, changes=changes)
    (result,) = compare(world, "sarsa", 1, 12, errors=True, max_steps=30).agents
    run = Run(world, "sarsa", max_steps=30)
    run.advance(episodes=12)
    assert result.mean_returns.tolist() == run.returns.tolist()
