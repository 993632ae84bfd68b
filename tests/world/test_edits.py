import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gridlab.errors import InputError
from gridlab.files.worlds import built_in_names, load
from gridlab.world.grid import Tile, World, edits
from gridlab.world.grid.problems import Problem, problems

cells = st.tuples(st.integers(-20, 20), st.integers(-20, 20))
JUMP = {"A": {"then": [1, 2]}}


def text(world):
    return "/".join(world.map)


@given(cells, cells)
def test_a_line_joins_its_ends_without_gaps(first, last):
    line = edits.line(first, last)
    assert (line[0], line[-1]) == (first, last)
    assert all(max(abs(a[0] - b[0]), abs(a[1] - b[1])) == 1 for a, b in pairwise(line))


def test_a_rectangle_takes_any_two_corners():
    assert edits.rectangle((1, 0), (0, 1)) == [(0, 0), (0, 1), (1, 0), (1, 1)]


def test_an_area_crosses_neither_corners_nor_edges():
    world = World.of(".#./#../.#.")
    assert edits.area(world, (0, 0)) == [(0, 0)]
    assert sorted(edits.area(world, (2, 2))) == [(0, 2), (1, 1), (1, 2), (2, 2)]


def test_paint_passes_over_cells_outside_the_map():
    assert text(edits.paint(World.of("S../..."), [(-1, 0), (0, 2), (0, 3)], "#")) == "S.#/..."


def test_paint_leaves_a_jump_somewhere_to_land():
    world = World.of("SA./...", tiles=JUMP)
    assert text(edits.paint(world, [(1, 1), (1, 2)], "#")) == "SA./.#."
    assert text(edits.paint(world, [(0, 1), (1, 2)], "#")) == "S#./..#"


def test_the_last_place_to_start_cannot_be_painted_over():
    with pytest.raises(InputError, match="needs a start"):
        edits.paint(World.of("SG"), [(0, 0)], "#")


@pytest.mark.parametrize(
    ("target", "moved"), [((0, 0), "S#.G"), ((0, 1), ".S.G"), ((0, 2), ".#SG"), ((0, 3), "G#.S")]
)
def test_move(target, moved):
    assert text(edits.move(World.of("S#.G"), (0, 0), target)) == moved


@pytest.mark.parametrize(
    ("before", "size", "after"),
    [
        ("S.G", (2, 4), "S.G./...."),
        ("..../SCCG", (2, 3), "..G/SCC"),
        ("..../SCCG", (1, 4), "S..G"),
        ("G../.../..G", (2, 2), "G./.G"),
        ("##./##S/##G", (1, 2), "GS"),
        ("##./##G", (1, 2), ".G"),
    ],
)
def test_resize(before, size, after):
    assert text(edits.resize(World.of(before), *size)) == after


def test_resize_keeps_wind_and_jumps():
    world = World.of("SA./..G/...", wind=[1, 2, 3], tiles={"A": {"then": [2, 0]}})
    small = edits.resize(world, 2, 2)
    assert (text(small), small.wind, small.tiles["A"].then) == ("SA/.G", (1, 2), (1, 0))
    assert edits.resize(world, 3, 5).wind == (1, 2, 3, 0, 0)


@pytest.mark.parametrize("name", built_in_names())
@pytest.mark.parametrize("size", [(1, 2), (2, 1), (2, 3), (256, 256)])
def test_every_built_in_world_takes_every_size(name, size):
    world = load(name)
    resized = edits.resize(world, *size)
    assert resized.shape == size
    assert resized.goals.any() == world.goals.any()


@pytest.mark.parametrize("size", [(1, 1), (0, 5), (2, 257)])
def test_resize_has_limits(size):
    with pytest.raises(InputError, match="from 1x2 to 256x256"):
        edits.resize(World.of("S.G"), *size)


def test_calm_air_is_no_wind_and_a_line_has_no_slip():
    windy = edits.set_wind(World.of("S.G", slip=0.2), 1, -2)
    assert windy.wind == (0, -2, 0)
    assert edits.set_wind(windy, 1, 0).wind is None
    assert (edits.set_moves(windy, "line").slip, edits.set_moves(windy, "king").slip) == (0, 0.2)


def test_tiles_are_defined_checked_and_removed():
    world = edits.define_tile(World.of("S.#G"), "A", Tile(reward=3))
    assert edits.unused_symbols(world)[:2] == ["B", "D"]
    with pytest.raises(InputError, match=r"jumps to \(0,2\)"):
        edits.define_tile(world, "B", Tile(then=(0, 2)))
    assert edits.remove_tile(edits.paint(world, [(0, 1)], "A"), "A") == World.of("S.#G")


LOOP = "A loop pays forever, so with γ = 1 the best return is infinite"
NO_ROUTE = "No route from start to goal"


@pytest.mark.parametrize(
    ("map", "rules", "found"),
    [
        ("S.G", {}, []),
        ("S#G", {}, [Problem(NO_ROUTE, (0, 2))]),
        ("SHG", {}, [Problem(NO_ROUTE, (0, 2))]),
        ("SCG", {}, [Problem(NO_ROUTE, (0, 2))]),
        ("S#/#G", {}, [Problem(NO_ROUTE, (0, 3))]),
        ("S#/#G", {"moves": "king"}, []),
        ("SA#.G", {"tiles": {"A": {"then": [0, 3]}}}, []),
        ("SC#SG", {}, []),  # a fall draws a start afresh
        ("S#SG", {}, [Problem("No route to the goal from the marked starts", (0,))]),
        ("S./.G", {"wind": [2, 2]}, [Problem(NO_ROUTE, (0, 3))]),
        ("S./.G", {"wind": [1, 1], "gusts": True}, []),
        ("SAG", {"tiles": {"A": {"reward": 2}}}, [Problem(LOOP)]),  # in for +2, out for −1
        ("SAG", {"tiles": {"A": {"reward": 1}}}, []),
        ("SAG", {"tiles": {"A": {"reward": 2}}, "gamma": 0.9}, []),
        ("A..SG", {"tiles": {"A": {"reward": 3, "then": "start"}}}, [Problem(LOOP)]),
        ("A..SG", {"tiles": {"A": {"reward": 2, "then": "start"}}}, []),
        ("S.G", {"bump_reward": 0.1}, [Problem(LOOP)]),
        ("GGG/GSG/GGG", {"step_reward": 1}, []),
        ("S..", {"gamma": 0.9}, [Problem("This world has no goal")]),
        ("SA.", {"tiles": {"A": {"reward": 1}}}, [Problem("This world has no goal")]),
        ("SA.", {"tiles": {"A": {"reward": 1}}, "gamma": 0.9}, []),
    ],
)
def test_problems(map, rules, found):
    assert problems(World.of(map, **rules)) == found


@pytest.mark.parametrize("name", built_in_names())
def test_built_in_worlds_have_no_problems(name):
    assert problems(load(name)) == []


@given(
    st.text(".#CH", min_size=10, max_size=10),
    st.sampled_from(["four", "king"]),
    st.sampled_from([0.0, 0.5, 1.0]),
    st.lists(st.integers(-1, 1), min_size=4, max_size=4),
)
def test_routes_agree_with_a_walk_over_the_transitions(inner, moves, slip, wind):
    rows = ["S" + inner[:3], inner[3:7], inner[7:] + "G"]
    world = World.of(rows, moves=moves, slip=slip, wind=wind)
    seen = [0]
    for state in seen:
        for action in range(len(world.actions)) if world.has_actions[state] else ():
            seen += {each.next_state for each in world.transitions(state, action)} - set(seen)
    assert (problems(world) == []) == (11 in seen)


@pytest.mark.parametrize(("then", "falls"), [([0, 2], False), ("start", True), ("end", True)])
def test_a_jump_that_costs_is_no_fall(then, falls):
    assert World.of("SA.G", tiles={"A": {"reward": -2, "then": then}}).hazards[1] == falls


def test_routes_in_the_largest_world():
    world = edits.paint(edits.resize(World.of("S."), 256, 256), [(255, 255)], "G")
    ajar = edits.paint(world, edits.line((0, 9), (254, 9)), "#")
    assert problems(ajar) == []
    assert problems(edits.paint(ajar, [(255, 9)], "#")) == [Problem(NO_ROUTE, (0, 65535))]


def test_a_small_world_needs_no_scipy():
    script = (
        "import sys; from gridlab.world.grid import World;"
        "from gridlab.world.grid.problems import problems;"
        "assert problems(World.of('S#G')); assert 'scipy' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
