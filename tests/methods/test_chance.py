"""What is left to chance falls with the right odds. Seeds are fixed, so nothing here flickers."""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

from gridlab import MDP, Run, World
from gridlab.methods.records import How, Role
from tests.references.cases import CONTROL, PREDICTION, WORLDS, log_of, run_of
from tests.references.learners import behaviour_chances

# One cell, from which every action ends the episode.
BANDIT = World.of("GGG/GSG/GGG")
CENTRE = 4


def assert_drawn_with(drawn, chances):
    chances = chances if isinstance(chances, dict) else dict(enumerate(chances))
    counts, possible = Counter(drawn), [key for key in chances if chances[key] > 0]
    assert set(counts) == set(possible)
    if len(possible) > 1:
        expected = [chances[key] * len(drawn) for key in possible]
        assert chisquare([counts[key] for key in possible], expected).pvalue > 1e-4


def bandit_that_has_learned(q, name, **parameters):
    """Each action pays just what its entry holds, so learning changes nothing."""
    tiles = {
        symbol: {"reward": reward, "then": "end"} for symbol, reward in zip("URDL", q, strict=True)
    }
    run = Run(World.of("#U#/LSR/#D#", tiles=tiles), name, **parameters)
    run.learner.agent.Q[CENTRE] = q
    if name == "double-q":
        run.learner.agent.memory.Q[:, CENTRE] = q
    return run


def watched(run, count):
    parts = []
    while run.t < count:
        parts.append(run.player.watch(count))
    return np.concatenate([it.steps for it in parts]), np.concatenate([it.updates for it in parts])


@pytest.mark.parametrize("name", sorted({*CONTROL} - {"monte-carlo-es", "dyna-q-plus"}))
@pytest.mark.parametrize(
    ("q", "parameters", "chances"),
    [
        ([1, 0, 1, 0], {"epsilon": 0}, [0.5, 0, 0.5, 0]),
        ([1, 1, 0, -2], {"epsilon": 0.2}, [0.45, 0.45, 0.05, 0.05]),
        ([0, 0, 0, 1], {"epsilon": 0.4}, [0.1, 0.1, 0.1, 0.7]),
        (
            (2 * np.log([1, 2, 3, 4]) + 5000).tolist(),
            {"behaviour": "softmax", "temperature": 2},
            [0.1, 0.2, 0.3, 0.4],
        ),
    ],
)
def test_actions_are_chosen_with_the_right_odds(name, q, parameters, chances):
    taken, _ = watched(bandit_that_has_learned(q, name, **parameters), 4000)
    assert_drawn_with(taken["action"].tolist(), chances)


def test_random_behaviour_ignores_q_and_says_which_draws_were_greedy():
    taken, _ = watched(
        bandit_that_has_learned([0, 9, 0, 0], "q-learning", behaviour="random"), 4000
    )
    assert_drawn_with(taken["action"].tolist(), [0.25] * 4)
    assert (taken["how"] == np.where(taken["action"] == 1, How.LUCKY, How.EXPLORING)).all()


@pytest.mark.parametrize("decay_by", ["step", "episode"])
def test_exploration_dies_away_as_epsilon_decays(decay_by):
    q = [1, 0, 0, 0]
    run = bandit_that_has_learned(
        q, "sarsa", epsilon=0.9, epsilon_end=0.1, epsilon_decay=5000, decay_by=decay_by
    )
    taken, _ = watched(run, 20_000)
    settings = run.setup.values(run.world)
    for first in range(0, 20_000, 4000):
        chances = [behaviour_chances(q, settings, t, t) for t in range(first, first + 4000, 20)]
        assert_drawn_with(taken["action"][first:][:4000].tolist(), np.mean(chances, axis=0))


@pytest.mark.parametrize("name", PREDICTION)
@pytest.mark.parametrize(
    ("policy", "chances"), [("random", [0.25] * 4), (".../.[↑←]./...", [0.5, 0, 0, 0.5])]
)
def test_prediction_follows_its_policy(name, policy, chances):
    taken, _ = watched(Run(BANDIT, name, policy=policy), 4000)
    assert_drawn_with(taken["action"].tolist(), chances)


@pytest.mark.parametrize("world", WORLDS)
def test_the_world_is_sampled_as_its_model_says(world):
    # With no start marked, an episode may begin in any cell, so all are tried.
    world = WORLDS[world].replace(map=[row.replace("S", ".") for row in WORLDS[world].map])
    run = Run(world, "q-learning", behaviour="random")
    run.advance(steps=60_000)
    log = log_of(run)
    for state in np.flatnonzero(world.has_actions):
        for action in range(len(world.actions)):
            rows = log[(log["state"] == state) & (log["action"] == action)]
            chances = {each[1:]: each[0] for each in world.transitions(state, action)}
            assert_drawn_with(rows[["next_state", "reward", "terminated"]].tolist(), chances)


@pytest.mark.parametrize(("rows", "starts"), [("S.S/GS#", [0, 2, 4]), (".#./G.C", [0, 2, 4])])
def test_an_episode_begins_at_any_start_or_with_none_on_any_floor(rows, starts):
    taken, _ = watched(Run(World.of(rows), "sarsa", max_steps=1), 3000)
    assert_drawn_with(taken["state"].tolist(), dict.fromkeys(starts, 1 / 3))


def test_an_mdp_is_sampled_as_its_rows_say():
    rows = [
        ("a", "left", "b", 0.25, 1),
        ("a", "left", "end", 0.75, 2),
        ("b", "right", "end", 1, 3),
        ("b", "wait", "a", 1, 4),
    ]
    world = MDP(rows, starts=[("a", 0.9), ("b", 0.1)])
    taken, _ = watched(Run(world, "sarsa", epsilon=1, max_steps=1), 8000)
    assert_drawn_with(taken["reward"].tolist(), {1: 0.225, 2: 0.675, 3: 0.05, 4: 0.05})


def test_a_reward_with_a_deviation_is_normal():
    taken, _ = watched(Run(MDP([("a", "go", "end", 1, 5, 2)]), "sarsa"), 8000)
    bands = np.digitize(taken["reward"], [1, 3, 5, 7, 9]).tolist()
    assert_drawn_with(
        bands, dict(enumerate([0.02275, 0.13591, 0.34134, 0.34134, 0.13591, 0.02275]))
    )


def test_exploring_starts_try_every_pair_alike_and_are_greedy_after():
    taken, _ = watched(Run(World.of("S.#/C.G"), "monte-carlo-es", max_steps=5), 20_000)
    first = taken["index"] == 0
    pairs = {(state, action): 1 / 12 for state in (0, 1, 4) for action in range(4)}
    assert_drawn_with(taken[first][["state", "action"]].tolist(), pairs)
    second = np.flatnonzero(taken["index"] == 1)
    q = taken["next_values"][second - 1, :4]
    assert (q[np.arange(len(q)), taken["action"][second]] == q.max(axis=1)).all()


def test_double_q_tosses_a_fair_coin_and_breaks_ties_at_random():
    _, updates = watched(Run(World.of("S", step_reward=0), "double-q"), 4000)
    chances = {(table, action): 1 / 8 for table in range(2) for action in range(4)}
    assert_drawn_with(updates[["table", "source_action"]].tolist(), chances)


@pytest.mark.parametrize(
    ("name", "chances"),
    [
        ("dyna-q", {(0, 0): 1 / 4, (0, 1): 1 / 4, (1, 2): 1 / 2}),
        ("dyna-q-plus", {(state, action): 1 / 8 for state in (0, 1) for action in range(4)}),
    ],
)
def test_dyna_replays_a_random_known_cell_and_then_a_random_action(name, chances):
    run = run_of(World.of("S..G"), name, planning_steps=4000)
    for action in ("up", "up", "up", "right", "down"):
        run.drive(action)
    updates = run.notes().updates
    assert_drawn_with(
        updates[updates["role"] == Role.PLANNED][["state", "action"]].tolist(), chances
    )
