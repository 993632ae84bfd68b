import pytest

from gridlab import InputError, World
from gridlab.files.contents import WorldFile
from gridlab.files.worlds import parse_pasted, world_to_toml
from gridlab.world.grid import edits


def move(world, cell, name):
    action = [it.name for it in world.actions].index(name)
    (only,) = world.transitions(world.state(cell), action)
    return world.cell(only.next_state), only.reward


def test_a_move_into_a_fence_is_a_bump_from_either_side():
    world = World.of("../..", fences=[[[0, 1], [0, 0]]], bump_reward=-5, moves="four+stay")
    assert [it.name for it in world.actions] == ["up", "right", "down", "left", "stay"]
    assert move(world, (0, 0), "right") == ((0, 0), -5)
    assert move(world, (0, 1), "left") == ((0, 1), -5)
    assert move(world, (1, 0), "right") == ((1, 1), -1)
    assert move(world, (0, 0), "stay") == ((0, 0), -1)


@pytest.mark.parametrize(
    ("map", "fences", "passes"),
    [
        ("../..", [[[0, 0], [0, 1]]], True),
        ("../..", [[[0, 0], [0, 1]], [[0, 1], [1, 1]]], True),
        ("../..", [[[0, 0], [0, 1]], [[0, 0], [1, 0]]], False),
        ("../..", [[[0, 0], [0, 1]], [[1, 0], [1, 1]]], False),
        ("../#.", [[[0, 0], [0, 1]]], False),
        (".#./#..", [[[0, 2], [1, 2]]], True),
    ],
)
def test_a_diagonal_needs_an_open_way_round(map, fences, passes):
    world = World.of(map, fences=fences, moves="king")
    assert move(world, (0, 0), "down-right")[0] == ((1, 1) if passes else (0, 0))


def test_a_diagonal_does_not_slide_along_the_edge_through_a_fence():
    world = World.of("../..", fences=[[[0, 0], [0, 1]]], moves="king")
    assert move(world, (0, 0), "up-right")[0] == (0, 0)


@pytest.mark.parametrize(("wind", "row", "stop"), [(3, 3, 2), (-3, 0, 1), (3, 1, 0)])
def test_wind_stops_at_a_fence(wind, row, stop):
    world = World.of("../../../..", fences=[[[1, 1], [2, 1]]], wind=[wind, 0])
    assert move(world, (row, 0), "right")[0] == (stop, 1)


@pytest.mark.parametrize(
    "fence", [[[0, 0], [1, 1]], [[0, 0], [0, 0]], [[0, 1], [0, 2]], [[0, -1], [0, 0]], [0, 1], "ab"]
)
def test_a_fence_stands_between_neighbours_on_the_map(fence):
    with pytest.raises(InputError, match="fence"):
        World.of("../..", fences=[fence])


def test_fences_are_saved_scheduled_and_cropped():
    fences = [[[0, 0], [0, 1]], [[0, 1], [0, 2]]]
    world = World.of("S.G", fences=fences, changes=[{"at_step": 5, "fences": []}])
    assert parse_pasted(world_to_toml(WorldFile(world))).world == world
    assert world.after(5, 0).fences == ()
    assert edits.resize(world, 1, 2).fences == (((0, 0), (0, 1)),)
