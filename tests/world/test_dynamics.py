"""Every rule of the world model, by cases worked out by hand."""

import pytest
from pytest import approx

from gridlab.files.worlds import load
from gridlab.world.grid import World

OPEN = ".../.../..."
END = True


def outcomes(world, cell, action):
    """{(cell, reward) or (cell, reward, END): chance}"""
    number = [each.name for each in world.actions].index(action)
    return {
        (world.cell(reached), reward, *[END] * ends): chance
        for chance, reached, reward, ends in world.transitions(world.state(cell), number)
    }


def only(world, cell, action):
    ((outcome, chance),) = outcomes(world, cell, action).items()
    assert chance == approx(1)
    return outcome


def test_all_nine_moves():
    world = World.of(OPEN, moves="king+stay")
    reached = [only(world, (1, 1), action.name)[0] for action in world.actions]
    assert reached == [(0, 1), (1, 2), (2, 1), (1, 0), (0, 2), (2, 2), (2, 0), (0, 0), (1, 1)]


def test_bumps():
    assert only(World.of("S#", step_reward=-2), (0, 0), "right") == ((0, 0), -2)
    world = World.of("S#/..", bump_reward=-5, moves="king+stay")
    assert only(world, (0, 0), "right") == only(world, (0, 0), "up") == ((0, 0), -5)
    assert only(world, (0, 0), "stay") == ((0, 0), -1)
    assert only(world, (0, 0), "down") == ((1, 0), -1)


def test_a_bump_enters_no_tile_but_staying_does():
    world = World.of("SA", moves="king+stay", tiles={"A": {"reward": 3}})
    assert only(world, (0, 0), "right") == only(world, (0, 1), "stay") == ((0, 1), 3)
    assert only(world, (0, 1), "right") == ((0, 1), -1)


def test_built_in_tiles():
    world = World.of("#G#/CSH", bump_reward=-5)
    assert only(world, (1, 1), "up") == ((0, 1), -1, END)
    assert only(world, (1, 1), "right") == ((1, 2), 0, END)
    assert only(world, (1, 1), "left") == ((1, 1), -100)


def test_a_fall_is_not_a_bump():
    world = World.of("SA", bump_reward=-5, tiles={"A": {"then": "start"}})
    assert only(world, (0, 0), "right") == ((0, 0), -1)


def test_a_start_is_drawn_afresh():
    for map in ("SCS", ".C."):
        assert outcomes(World.of(map), (0, 0), "right") == {
            ((0, 0), -100): 0.5,
            ((0, 2), -100): 0.5,
        }


def test_noise_is_on_steps_and_bumps_but_not_on_tile_rewards():
    world = World.of("#G#/CS.", step_noise=11, bump_reward=-5)
    assert outcomes(world, (1, 1), "right") == {((1, 2), -12): 0.5, ((1, 2), 10): 0.5}
    assert outcomes(world, (1, 1), "down") == {((1, 1), -16): 0.5, ((1, 1), 6): 0.5}
    assert outcomes(world, (1, 1), "up") == {((0, 1), -12, END): 0.5, ((0, 1), 10, END): 0.5}
    assert only(world, (1, 1), "left") == ((1, 1), -100)


def test_slip_turns_a_right_angle():
    world = World.of(OPEN, slip=0.2, moves="king+stay")
    assert outcomes(world, (1, 1), "up") == approx(
        {((0, 1), -1): 0.8, ((1, 0), -1): 0.1, ((1, 2), -1): 0.1}
    )
    assert outcomes(world, (1, 1), "up-right") == approx(
        {((0, 2), -1): 0.8, ((0, 0), -1): 0.1, ((2, 2), -1): 0.1}
    )
    assert only(world, (1, 1), "stay") == ((1, 1), -1)


def test_slips_are_not_merged_by_next_state():
    found = outcomes(load("cliff-slippery"), (3, 0), "up")
    assert found == approx({((2, 0), -1): 1 / 3, ((3, 0), -1): 1 / 3, ((3, 0), -100): 1 / 3})
    assert sum(chance * reward for (_, reward), chance in found.items()) == approx(-34)


@pytest.mark.parametrize(
    ("map", "wind", "cell", "action", "reached"),
    [
        pytest.param(OPEN, [0, 1, 2], (2, 1), "right", (1, 2), id="of the column left"),
        pytest.param(OPEN, [0, 1, 2], (2, 0), "right", (2, 1), id="not of the column entered"),
        pytest.param(OPEN, [-1, 0, 0], (0, 0), "right", (1, 1), id="downward"),
        pytest.param("../../.#", [1, 0], (2, 0), "right", (1, 0), id="after a cancelled move"),
        pytest.param("../.#/../..", [3, 0], (3, 0), "right", (2, 1), id="stops before a wall"),
        pytest.param("../../.#/..", [-3, 0], (0, 0), "right", (1, 1), id="also downward"),
        pytest.param(OPEN, [5, 0, 0], (1, 0), "right", (0, 1), id="the edge clips"),
        pytest.param(OPEN, [1, 0, 0], (2, 0), "down", (2, 0), id="only at the end"),
        pytest.param("../.C/..", [2, 0], (2, 0), "right", (0, 1), id="over a cliff"),
        pytest.param("../.G", [1, 0], (1, 0), "right", (0, 1), id="off the goal"),
    ],
)
def test_wind(map, wind, cell, action, reached):
    assert only(World.of(map, wind=wind), cell, action) == (reached, -1)


def test_being_blown_back_is_a_bump():
    assert only(World.of(OPEN, wind=[1, 0, 0], bump_reward=-5), (1, 0), "down") == ((1, 0), -5)


def test_gusts_blow_only_where_there_is_wind():
    world = World.of(OPEN, wind=[1, 0, 0], gusts=True)
    assert outcomes(world, (2, 0), "right") == approx({((row, 1), -1): 1 / 3 for row in range(3)})
    assert only(world, (2, 1), "right") == ((2, 2), -1)


def test_a_jump_does_not_enter_its_target():
    world = World.of("SA#B", tiles={"A": {"reward": 2, "then": [0, 3]}, "B": {"reward": 50}})
    assert only(world, (0, 0), "right") == ((0, 3), 2)


@pytest.mark.parametrize("action", ["up", "right", "down", "left"])
def test_leaving_replaces_any_move(action):
    assert only(load("jumps"), (0, 1), action) == ((4, 1), 10)
    assert only(load("berkeley-book"), (0, 3), action) == ((0, 3), 1, END)


def test_a_leaving_tile_is_ordinary_to_land_on():
    assert only(load("jumps"), (0, 0), "right") == ((0, 1), 0)


def test_leaving_one_tile_and_entering_another_earns_both():
    world = World.of("SAB", tiles={"A": {"reward": 2, "when": "leave"}, "B": {"reward": 5}})
    assert only(world, (0, 1), "right") == ((0, 2), 7)
    assert only(world, (0, 1), "left") == ((0, 0), 2)
    assert only(world, (0, 1), "up") == ((0, 1), 2)
