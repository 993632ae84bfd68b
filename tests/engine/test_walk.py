import numpy as np
import pytest

import gridlab
from gridlab import World
from gridlab.engine.walk import greedy_walk, returns_along
from gridlab.methods.policies import arrows_to_mask
from tests.references.cases import WORLDS


def walk(rows, arrows, max_steps=1000, seed=0, **rules):
    world = World.of(rows, **rules)
    return greedy_walk(world, arrows_to_mask(world, arrows), max_steps, seed)


@pytest.mark.parametrize(
    ("rows", "arrows", "ending", "states", "verdict"),
    [
        ("S.G", "→→.", "goal", [0, 1], "ends at (0,2). Steps: 2. Return: −2."),
        ("S.H", "→→.", "fall", [0, 1], "falls at (0,2). Steps: 2. Return: −1."),
        ("S.G", "↑→.", "loop", [0], "comes back to (0,0)"),
        ("S..G", "→→←.", "loop", [0, 1, 2], "comes back to (0,1)"),
        ("S.CG", "→→..", "loop", [0, 1], "comes back to (0,0)"),
    ],
)
def test_a_walk_says_how_it_ended(rows, arrows, ending, states, verdict):
    walked = walk(rows, arrows)
    assert (walked.ending, walked.path["state"].tolist()) == (ending, states)
    assert verdict in walked.verdict


def test_one_walk_does_not_speak_for_a_slippery_world():
    assert "another walk may differ" in walk("S.G", "→→.", slip=0.5).verdict
    assert "another walk may differ" in walk("S.G", "→[→←].").verdict
    assert "another walk may differ" not in walk("S.G", "→→.").verdict


def test_a_walk_that_is_too_long_is_cut():
    walked = walk("S...G", "→→→→.", max_steps=3)
    assert (walked.ending, len(walked.path)) == ("cut", 3)


@pytest.mark.parametrize(
    ("rows", "arrows", "rules"),
    [("S.G", "[↑→][←→].", {}), ("S.G", "↑↑.", {"slip": 0.5}), ("SCSG", "→.→.", {})],
    ids=["ties", "slip", "another start"],
)
def test_coming_back_is_no_loop_where_luck_can_lead_out(rows, arrows, rules):
    walks = [walk(rows, arrows, seed=seed, **rules) for seed in range(20)]
    assert {each.ending for each in walks} == {"goal"}
    assert any(len({*each.path["state"]}) < len(each.path) for each in walks)


def test_a_loop_is_found_even_where_the_moves_are_left_to_chance():
    assert {walk("S.#G", "....", seed=seed, slip=0.5).ending for seed in range(10)} == {"loop"}


@pytest.mark.parametrize("world", WORLDS.values(), ids=WORLDS)
def test_each_move_of_a_walk_is_possible(world):
    for seed in range(5):
        path = greedy_walk(world, np.ones((world.size, len(world.actions)), bool), 30, seed).path
        assert path["state"][0] in world.starts
        assert np.array_equal(path["state"][1:], path["next_state"][:-1])
        for S, A, *outcome in path[["state", "action", "next_state", "reward"]].tolist():
            assert tuple(outcome) in [each[1:3] for each in world.transitions(S, A)]


def test_returns_are_computed_backward_from_the_goal():
    world = gridlab.load("cliff")
    path = greedy_walk(world, gridlab.solve(world).best, 100, 0).path
    returns = returns_along(path["reward"], 0.6)
    assert returns[:-6:-1] == pytest.approx([-1, -1.6, -1.96, -2.176, -2.3056])
    assert returns_along([1, 2, 4], 0.5) == [3, 4, 4]
    assert returns_along([], 0.5) == []
