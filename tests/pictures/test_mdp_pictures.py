"""The pictures of worlds that are no grid."""

import pickle
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import gymnasium
import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF

import gridlab
from gridlab.pictures.axes.curve import Curve
from gridlab.pictures.axes.heat import HeatMap
from gridlab.pictures.color_scale import ColorScale
from gridlab.pictures.colors import colors
from gridlab.pictures.graph.picture import Graph, Neighbours
from gridlab.pictures.map.streets import Streets
from gridlab.pictures.painting import kind_for, lay_out
from gridlab.pictures.plotting import plot, save_training_gif, world_pixels
from gridlab.pictures.scene import Flag, Move, Scene
from tests.pictures.test_figures import assert_legible, said, texts
from tests.pictures.test_map_painting import RECT, picture, words

pytestmark = pytest.mark.usefixtures("qapp")

load = gridlab.load
STUDENT = load("student")


def rooms(count):
    """A ring of rooms with plain names."""
    rows = [
        (f"room {n}", action, f"room {(n + step) % count}", 1, step)
        for n in range(count)
        for action, step in (("on", 1), ("back", -1))
    ]
    return gridlab.MDP(rows, start="room 0", gamma=0.9)


def tangle(seed):
    rng = np.random.default_rng(seed)
    count = int(rng.integers(2, 9))
    rows = [
        (f"s{state}", f"a{action}", f"s{reached}", 1 / len(ends), int(rng.integers(-2, 3)))
        for state in range(count - 1)
        for action in range(rng.integers(1, 4))
        for ends in [rng.permutation(count)[: rng.integers(1, 3)]]
        for reached in ends
    ]
    return gridlab.MDP(rows, gamma=0.9)


WORLDS = {name: load(name) for name in ("student", "gambler", "blackjack", "taxi")}
WORLDS["rooms"] = rooms(50)


def color(scene, point):
    return picture(scene).pixelColor(point.toPoint())


def test_each_world_gets_the_picture_that_suits_it():
    kinds = {name: kind_for(world) for name, world in WORLDS.items()}
    assert list(kinds.values()) == [Graph, Curve, HeatMap, Streets, Neighbours]
    assert kind_for(load(gymnasium.make("Taxi-v4"))) is Streets
    six = [(s, a, s + 1, 1, 0) for s in range(500) for a in range(6)]
    assert kind_for(gridlab.MDP(six)) is Curve


def test_a_graph_says_each_chance_and_reward():
    shown = texts(plot(STUDENT))
    assert {"class 1", "phone", "pub", "0.2, +1", "+10"} <= set(shown)
    assert (shown.count("0.4, +1"), shown.count("−2"), shown.count("study")) == (2, 2, 3)
    assert "each: −0.1 ± 1" in texts(plot(load("maximization-bias")))


def test_two_rewards_on_the_way_to_one_state_are_both_given():
    coin = gridlab.MDP([("a", "toss", "b", 0.5, 1), ("a", "toss", "b", 0.5, -3)])
    assert "0.5, +1; 0.5, −3" in texts(plot(coin))


@pytest.mark.parametrize("name", ["bear", "student", "maximization-bias", "blackjack", "gambler"])
@pytest.mark.parametrize("values", ["values", "action-values"])
def test_no_label_is_cut_or_lies_on_another(name, values):
    assert_legible(plot(gridlab.solve(load(name)), layers=[values, "policy"]))


@pytest.mark.parametrize("seed", range(8))
def test_a_graph_lays_itself_out_with_its_states_and_dots_apart(seed):
    graph = lay_out(RECT, Scene(tangle(seed)))
    radius, centres = graph.routing.radius, list(graph.routing.centres.values())
    dots = [branch.stem.end for branch in graph.routing.branches]
    assert all(abs(a - b) > 2 * radius + 2 for a, b in combinations(centres, 2))
    assert all(abs(dot - centre) > radius + 0.5 for dot in dots for centre in centres)
    assert all(abs(a - b) > 0.8 for a, b in combinations(dots, 2))
    assert RECT.contains(graph.whole)


def test_a_graph_keeps_the_places_of_its_file_in_any_unit():
    for unit in (1, 150):
        places = {"class 1": (0, 0), "class 2": (0, unit), "class 3": (-unit, unit)}
        graph = lay_out(RECT, Scene(STUDENT.replace(places=places)))
        one, two, three = (graph.point(STUDENT.state(name)) for name in places)
        assert one.x() == pytest.approx(two.x()) and two.y() == pytest.approx(three.y())
        assert two.y() - one.y() > graph.side and two.x() - three.x() > graph.side > 30


@pytest.mark.parametrize("name", WORLDS)
def test_a_click_finds_what_is_drawn_there(name):
    world = WORLDS[name]
    state = int(world.starts[len(world.starts) // 2])
    q = np.where(world.allowed, 0.0, np.nan)
    laid = lay_out(RECT, Scene(world, q, arrows=world.allowed, focus=state))
    for action in np.flatnonzero(world.allowed[state])[:4].tolist():
        assert laid.entry_at(laid.point(state, action)) == (state, action)
    assert laid.entry_at(laid.point(state))[0] == state
    assert laid.entry_at(QPointF(-5, -5)) is None


@pytest.mark.parametrize("name", WORLDS)
def test_every_mark_shows_and_differs_from_the_others(name):
    world = WORLDS[name]
    state = int(world.starts[len(world.starts) // 2])
    action = int(np.flatnonzero(world.allowed[state])[0])
    one, arrows = np.arange(world.size) == state, np.zeros_like(world.allowed)
    plain = Scene(world, np.ones(arrows.shape), ColorScale(0, 2), arrows=arrows.copy(), focus=state)
    arrows[state, action] = True
    marks = {
        "arrows": arrows,
        "tried": ~arrows,
        "wrong": one,
        "untried": one,
        "flags": [Flag("no finite value", [state])],
        "agent": state,
        "selection": (state, action),
        "traces": [(state, action, 0.5)],
        **{key: [(state, action)] for key in ("updated", "source", "planned")},
    }
    scenes = [plain, *(replace(plain, **{key: mark}) for key, mark in marks.items())]
    images = [picture(replace(scene, legend_lines=0)) for scene in scenes]
    assert len({bytes(image.constBits()) for image in images}) == len(scenes)


@pytest.mark.parametrize("name", WORLDS)
@pytest.mark.parametrize("size", [(3, 3), (60, 40), (300, 160)])
def test_any_values_paint_in_any_room(name, size):
    world = WORLDS[name]
    for shape in (world.allowed.shape, world.size):
        wild = np.resize([np.inf, -np.inf, np.nan, 1e308, -1e12, 0], shape)
        start = int(world.starts[0])
        scene = Scene(world, wild, arrows=world.allowed, agent=start, updated=[(start, 0)])
        scene = replace(scene, move=Move(start, start, start, action=0))
        assert picture(scene, rect=QRectF(0, 0, *size)).size().toTuple() == size


def test_the_gambler_shows_every_tied_stake():
    world = WORLDS["gambler"]
    solution = gridlab.solve(world)
    scene = Scene(world, solution.values, arrows=solution.best)
    laid, image = lay_out(RECT, scene), picture(scene)
    inked = [
        stake
        for stake in range(1, 50)
        if image.pixelColor(laid.point(51, world.action(stake)).toPoint()).lightness() < 70
    ]
    assert inked == [1, 49]


def test_the_gamblers_figure_has_the_first_sweeps():
    run = gridlab.Run(WORLDS["gambler"], "value-iteration")
    run.advance()
    assert all(it in said(plot(run)) for it in ("sweep 1", "sweep 2", "capital", "stake"))
    assert "sweep 1" not in texts(plot(run, layers="values,policy"))


def test_policy_iteration_shows_each_policy_on_its_way():
    run = gridlab.Run(STUDENT, "policy-iteration")
    run.advance()
    shown = texts(plot(run, layers="values,policy,sweeps", decimals=1))
    assert {"policy 0", "policy 1", "6.0", "8.0", "10.0"} <= set(shown)


def test_blackjack_has_the_books_axes_and_both_tables():
    world = WORLDS["blackjack"]
    laid = lay_out(RECT, Scene(world, header=30, focus=world.state((12, 1, 1))))
    corner, higher, later = (
        laid.point(world.state(s)) for s in ((12, 1, 1), (21, 1, 1), (12, 10, 1))
    )
    assert higher.y() < corner.y() == later.y() and higher.x() == corner.x() < later.x()
    assert laid.outline((world.state((12, 1, 0)), None)) is None
    shown = texts(plot(gridlab.solve(world), layers="policy"))
    assert {"usable ace: yes", "usable ace: no", "A", "dealer", "sum"} <= set(shown)
    # It sticks from 17, 13, 13, 12, 12, 12, 17, 17, 17, 17, and with an ace from 19, 18 ... 19, 19.
    assert shown.count("hit") == 27 + 63


def test_a_heat_map_shows_a_tie_as_both_actions():
    three = gridlab.MDP(
        [((r, c), a, "end", 1, 0) for r in range(3) for c in range(3) for a in "xyz"]
    )
    arrows = np.zeros_like(three.allowed)
    arrows[0, :2] = arrows[2, 2] = True
    assert "x/y" in words(Scene(three, arrows=arrows))


def test_small_cells_still_give_some_numbers():
    shown = texts(plot(gridlab.solve(load("car-rental"))))
    assert {"421", "575", "637", "5", "−4"} <= set(shown)


def test_taxi_drives_south_down_the_map_and_shows_one_errand():
    world = WORLDS["taxi"]
    q = np.tile(np.arange(6.0), (500, 1))
    state, other = world.state((2, 2, 4, 1)), world.state((2, 2, 0, 1))
    scene = Scene(world, q, ColorScale(0, 5), focus=state, policy_first=True)
    laid = lay_out(RECT, scene)
    for action, (x, y) in enumerate([(0, 1), (0, -1), (1, 0), (-1, 0)]):
        at = laid.point(state) + QPointF(x, y) * (0.36 * laid.side)
        assert color(scene, at) == scene.scale.color(action)
    assert laid.outline((other, None)) is None
    passenger, destination = laid.choices
    assert (passenger.current, destination.current) == ("in the taxi", "G")
    assert passenger.states["R"] == other


def test_the_focus_chooses_what_a_figure_shows():
    assert {"room 19", "room 20", "room 21"} <= set(texts(plot(WORLDS["rooms"], focus="room 20")))
    assert "3 of 50 states" in said(plot(WORLDS["rooms"]))
    assert "passenger in the taxi" in texts(plot(WORLDS["taxi"], focus="(0,0,4,1)"))
    for world, focus, cause in (
        (STUDENT, "phone", "shows every state"),
        (WORLDS["taxi"], (0, 0, 1, 1), "has actions"),
        (WORLDS["rooms"], "room 99", "room 99"),
    ):
        with pytest.raises(gridlab.InputError, match=cause):
            plot(world, focus=focus)


def test_a_policy_with_chances_shows_them():
    world = gridlab.World.of(["...", "...", "..G"], gamma=0.9)
    chances = np.tile([0.1, 0.7, 0.1, 0.1], (9, 1))
    scene = Scene(world, arrows=chances > 0, chances=chances, policy_first=True)
    laid = lay_out(RECT, scene)
    right, left = (color(scene, laid.point(4) + QPointF(x * laid.side, 0)) for x in (0.24, -0.24))
    assert (right, left) == (colors().ink, colors().floor)
    assert "Policy: ↑ 0.1, → 0.7, ↓ 0.1, ← 0.1" in laid.describe(4)
    assert "longer is likelier" in said(plot(gridlab.solve(world, policy=chances)))


def test_a_fence_lies_between_its_cells():
    scene = Scene(gridlab.World.of(["S..", "..G"], fences=[[[0, 1], [0, 2]]]))
    laid = lay_out(RECT, scene)
    fenced, open_ = ((laid.point(a) + laid.point(b)) / 2 for a, b in ((1, 2), (3, 4)))
    assert color(scene, fenced) == colors().ink != color(scene, open_)


@pytest.mark.slow
@pytest.mark.parametrize("name", WORLDS)
def test_every_way_out_has_the_picture(name, tmp_path):
    world = WORLDS[name]
    run = gridlab.Run(world, "q-learning", max_steps=20)
    run.advance(episodes=2)
    figure = pickle.loads(pickle.dumps(plot(run, layers="action-values,policy,agent")))
    assert figure.pdf().startswith(b"%PDF") and ElementTree.fromstring(figure.svg()) is not None
    save_training_gif(tmp_path / "a.gif", run)
    here, there = (
        world_pixels(world, int(state)) for state in np.flatnonzero(world.has_actions)[[0, -1]]
    )
    assert here.shape == there.shape and (here != there).any()
    found = gridlab.compare(world, ["sarsa", "q-learning"], runs=2, episodes=2, max_steps=20)
    assert {"Sarsa", "Q-learning"} <= set(texts(plot(found, "map")))
