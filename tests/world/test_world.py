"""What a World accepts, and what it says about its map."""

import pytest
from pydantic import ValidationError

from gridlab.errors import InputError
from gridlab.world.grid import Tile, World


def test_defaults():
    world = World.of("S.G")
    assert (world.gamma, world.step_reward, world.step_noise, world.slip) == (1, -1, 0, 0)
    assert (world.moves, world.wind, world.gusts) == ("four", None, False)


def test_a_map_may_be_written_in_three_ways():
    assert World.of("S./.G") == World.of("\n  S.\r\n  .G\n") == World.of(["S.", ".G"])


def test_states_count_along_rows_and_include_walls():
    world = World.of("#../.#S")
    assert (world.shape, world.size) == ((2, 3), 6)
    assert (world.state((1, 2)), world.cell(5), world.symbol(5)) == (5, (1, 2), "S")


@pytest.mark.parametrize(
    ("moves", "names"),
    [
        ("four", "up right down left"),
        ("king", "up right down left up-right down-right down-left up-left"),
        ("king+stay", "up right down left up-right down-right down-left up-left stay"),
        ("line", "left right"),
    ],
)
def test_the_order_of_actions(moves, names):
    assert [action.name for action in World.of("SG", moves=moves).actions] == names.split()


def test_starts():
    assert World.of("S.SG").starts.tolist() == [0, 2]
    assert World.of(".#A.G", tiles={"A": {"reward": 1}}).starts.tolist() == [0, 3]


def test_where_the_agent_acts():
    tiles = {"A": {"reward": 1}, "B": {"then": "end", "when": "leave"}, "D": {"then": [0, 0]}}
    assert World.of("S.#GCHABD", tiles=tiles).has_actions.tolist() == [1, 1, 0, 0, 0, 0, 1, 1, 0]


def test_goals_and_hazards():
    tiles = {"A": {"reward": 1, "then": "end"}, "B": {"reward": -1, "then": "end"}}
    world = World.of("SGCHAB", tiles=tiles)
    assert world.goals.tolist() == [0, 1, 0, 0, 1, 0]
    assert world.hazards.tolist() == [0, 0, 1, 1, 0, 1]


def test_overriding_a_built_in_tile_keeps_its_other_fields():
    world = World.of("SCG", tiles={"C": {"then": "end"}, "G": {"reward": 5}})
    assert world.palette["C"] == Tile(reward=-100, then="end")
    assert world.palette["G"] == Tile(reward=5, then="end")


def test_a_world_never_changes():
    world = World.of("SG")
    with pytest.raises(ValidationError):
        world.slip = 0.5
    assert (world.replace(slip=0.5).slip, world.slip) == (0.5, 0)
    with pytest.raises(InputError):
        world.replace(slip=2)


@pytest.mark.parametrize("map", ["S", "S#G", "...", ["." * 256] * 256])
def test_worlds_without_a_goal_or_a_route_are_legal(map):
    assert World.of(map).starts[0] == 0


@pytest.mark.parametrize(
    ("map", "rules", "complaint"),
    [
        ("", {}, "empty"),
        (7, {}, "rows of text"),
        ("S../.G", {}, "row 1 has 2 cells"),
        ("S./?G", {}, "row 1, column 0"),
        ("S./.é", {}, "row 1, column 1"),
        ("." * 257, {}, "256x256"),
        (["."] * 257, {}, "256x256"),
        ("#G", {}, "start or a floor"),
        ("SG", {"slipp": 0.1}, "Did you mean slip"),
        ("SG", {"gamma": 1.1}, "gamma must be at most 1"),
        ("SG", {"gamma": True}, "gamma must be a number"),
        ("SG", {"slip": -0.1}, "slip must be at least 0"),
        ("SG", {"step_reward": float("nan")}, "step_reward must be"),
        ("SG", {"step_noise": -1}, "step_noise must be at least 0"),
        ("SG", {"moves": "queen"}, "moves must be"),
        ("SG", {"moves": "line", "slip": 0.1}, "no side to slip to"),
        ("SG", {"wind": [1]}, "2 columns"),
        ("SG", {"wind": [1, 0.5]}, "whole number"),
        ("SG", {"gusts": 1}, "true or false"),
        ("SG", {"tiles": {"S": {}}}, "other than S"),
        ("SG", {"tiles": {"AB": {}}}, "one letter or digit"),
        ("SA", {"tiles": {"A": {"rewrd": 1}}}, "Did you mean reward"),
        ("SA", {"tiles": {"A": {"then": "stop"}}}, "tiles.A.then"),
        ("SA", {"tiles": {"A": {"when": "stay"}}}, "tiles.A.when"),
        ("SA#", {"tiles": {"A": {"then": [0, 2]}}}, "cannot stand"),
        ("SAG", {"tiles": {"A": {"then": [0, 2]}}}, "cannot stand"),
        ("SA", {"tiles": {"A": {"then": [0, -2]}}}, "cannot stand"),
        ("SA", {"tiles": {"A": {"then": [1, 0]}}}, "cannot stand"),
    ],
)
def test_refusals_name_the_cause(map, rules, complaint):
    with pytest.raises(InputError, match=complaint):
        World.of(map, **rules)
