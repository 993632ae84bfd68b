from dataclasses import replace
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QBuffer, QRect, QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator, QSvgRenderer

from gridlab.files.worlds import built_in_names, load
from gridlab.pictures.color_scale import ColorScale
from gridlab.pictures.colors import colors
from gridlab.pictures.layers import greedy_route
from gridlab.pictures.lettering import in_type_size, short_number
from gridlab.pictures.map.grid import lay_out
from gridlab.pictures.map.paths import agent_pose
from gridlab.pictures.map.signs import Region, regions
from gridlab.pictures.painting import paint_scene
from gridlab.pictures.scene import Flag, Move, Scene
from gridlab.world.grid import World, edits

pytestmark = pytest.mark.usefixtures("qapp")

RECT = QRectF(0, 0, 900, 450)
CLIFF = load("cliff")


def picture(scene, ratio=1.0, rect=RECT):
    image = QImage((rect.size() * ratio).toSize(), QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    with QPainter(image) as painter:
        paint_scene(painter, rect, scene)
    return image


def svg(scene):
    buffer, generator = QBuffer(), QSvgGenerator()
    generator.setOutputDevice(buffer)
    generator.setViewBox(QRect(0, 0, 900, 450))
    with QPainter(generator) as painter:
        paint_scene(painter, RECT, scene)
    return buffer.data().data()


def svg_picture(scene):
    image = QImage(900, 450, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        QSvgRenderer(svg(scene)).render(painter)
    return image


def words(scene):
    texts = ElementTree.fromstring(svg(scene)).findall(".//{*}text")
    return "".join(node.text for node in texts).replace("–", "−")


def color_at(image, scene, state, x=0.0, y=0.0):
    ratio = image.devicePixelRatio()
    point = lay_out(RECT, scene, ratio).point(state, x, y) * ratio
    return image.pixelColor(int(point.x()), int(point.y()))


@pytest.mark.parametrize("moves", ["four", "king", "king+stay", "line"])
@pytest.mark.parametrize(
    "draw", [picture, lambda s: picture(s, 2), lambda s: picture(s, 1.25), svg_picture]
)
def test_each_action_colours_its_own_side(moves, draw):
    world = edits.resize(World.of("..", moves=moves), 9, 9)
    count, scale = len(world.actions), ColorScale(0, 8)
    scene = Scene(world, np.tile(np.arange(count, dtype=float), (81, 1)), scale, policy_first=True)
    image = draw(scene)
    for value, action in enumerate(world.actions):
        seen = color_at(image, scene, 40, 0.33 * action.columns, 0.33 * action.rows)
        assert seen == scale.color(value)


def test_untried_and_missing_values_have_no_colour():
    tried = np.array([True, False, True])
    scene = Scene(World.of("..."), np.array([1, 1, np.nan]), ColorScale(0, 1), tried=tried)
    seen = [color_at(picture(scene), scene, state, 0.3, -0.3) for state in range(3)]
    assert seen == [scene.scale.color(1), colors().floor, colors().floor]


def test_from_afar_a_cell_shows_its_best_tried_value():
    world = edits.paint(edits.resize(World.of(".."), 100, 100), [(20, 30)], "#")
    values = np.tile([-4.0, -1.0, 0.0, -3.0], (world.size, 1))
    scene = Scene(world, values, ColorScale(-4, 0), tried=values != 0)
    image = picture(scene)
    assert color_at(image, scene, 5050) == scene.scale.color(-1)
    assert color_at(image, scene, 2030) == colors().wall


def test_a_tile_says_whether_it_ends_the_episode():
    assert words(Scene(CLIFF)).count("Cliff  −100, back to start") == 1
    assert "Cliff  −100, ends the episode" in words(Scene(load("cliff-ends")))
    assert "A +10B +5" in words(Scene(load("jumps")))


def test_numbers_come_with_room_for_them():
    def shows_number(size):
        world = edits.resize(World.of(".."), size, size)
        return "−7.5" in words(Scene(world, np.full((world.size, 4), -7.5), ColorScale(-9, 0)))

    assert shows_number(4) and not shows_number(12)


def blank(rows, columns, **rules):
    return edits.resize(World.of("..", **rules), rows, columns)


@pytest.mark.parametrize(
    ("right", "texts"),
    [(-12.6, ["−12.7", "−12.6", "−112.7", "−13.4"]), (-112.6, ["−13", "−113", "−113", "−13"])],
)
def test_the_numbers_of_a_small_cell_are_rounded_alike(right, texts):
    values = np.full((64, 4), np.nan)
    values[0] = -12.7, right, -112.7, -13.4
    scene = Scene(blank(8, 8), values, ColorScale(-20, 0), rulers=False)
    assert lay_out(RECT, scene).side == 55
    assert words(scene) == "".join(texts)


@pytest.mark.parametrize("dimensions", [(48, 4), (48,)])
def test_the_route_and_the_agent_leave_numbers_and_signs_alone(dimensions):
    def pixels(scene):
        image = picture(scene)
        return np.array(image.constBits()).view(np.uint8).reshape(-1, 4)[:, :3]

    plain = Scene(CLIFF, np.full(dimensions, -12.7), ColorScale(-13, -12.7), rulers=False)
    plain = replace(plain, arrows=np.zeros((48, 4), bool))
    route = [Move(a, b, b) for a, b in pairwise([36, *range(24, 36), 47])]
    before = pixels(plain)
    written = before.max(axis=1) < 130
    written[int(lay_out(RECT, plain).point(36, 0, -0.5).y()) * 900 :] = False  # the cliff is dark
    sign = lay_out(RECT, plain).span((3, 11), (3, 11)).adjusted(16, 12, -16, -8).toRect()
    for agent in (30, 47):
        walked = replace(plain, route=route, agent=agent)
        changed = np.abs(pixels(walked).astype(int) - before).max(axis=1) > 30
        assert changed.sum() > 1000 and written.sum() > 500
        assert not (changed & written).any()
        assert picture(walked).copy(sign) == picture(plain).copy(sign)


def test_a_small_tile_still_says_what_becomes_of_the_agent():
    world = edits.paint(edits.paint(blank(12, 12), [(1, 1)], "H"), [(5, 5)], "C")
    assert words(Scene(world, rulers=False)).count("ends") == 1
    assert words(Scene(world, rulers=False)).count("to start") == 1


def test_mistakes_in_tiny_cells_differ_in_shape():
    states = np.arange(3600)
    scene = Scene(blank(60, 60), wrong=states == 61, untried=states == 63)
    image, floor = picture(scene), colors().floor
    assert not lay_out(RECT, scene).detailed
    inked = [
        [color_at(image, scene, state, x, y) != floor for x, y in ((0, 0), (0.3, 0.3), (0, -0.49))]
        for state in (61, 63)
    ]
    assert inked == [[True, True, False], [True, False, False]]


def test_the_steps_in_a_target_have_its_colour_and_a_key():
    scene = Scene(CLIFF, trail=STEP, marked=STEP)
    assert color_at(picture(scene), scene, 13, 0.2) == colors().source
    assert "steps in the target" in words(scene)


def test_a_scale_from_zero_keeps_its_decimals():
    assert "0.54" in words(Scene(World.of(".."), np.full((2, 4), 0.542), ColorScale(0, 0.8)))


def test_the_margins_give_the_scale_and_the_wind():
    world = World.of("S.G", wind=[0, 2, -1])
    scale = ColorScale(-30, 5, cut_low=True)
    said = words(Scene(world, np.zeros(3), scale, legend="<V>"))
    assert all(part in said for part in ("<V>", "≤ −30", "5", "↑2", "↓1"))


STEP = [Move(13, 14, 14)]
ONE = np.arange(48) == 13
MARKS = {
    "tried": np.arange(192).reshape(48, 4) != 53,
    "arrows": np.arange(192).reshape(48, 4) == 53,
    "wrong": ONE,
    "untried": ONE,
    "problems": [13],
    "flags": [Flag("no finite value", [13])],
    "updated": [(13, 1)],
    "source": [(13, 1)],
    "traces": [(13, 1, 0.5)],
    "planned": [(13, 1)],
    "agent": 13,
    "trail": STEP,
    "route": STEP,
    "marked": STEP,
    "labels": {13: "−1.6"},
    "selection": (13, 1),
}


def test_every_mark_shows_in_its_cell_and_differs_from_the_others():
    plain = Scene(CLIFF, np.ones((48, 4)), ColorScale(0, 2))
    scenes = [plain, *(replace(plain, **{name: mark}) for name, mark in MARKS.items())]
    cell = lay_out(RECT, plain).span((1, 1), (1, 1)).toRect()
    crops = [picture(scene).copy(cell) for scene in scenes]
    assert len({bytes(crop.constBits()) for crop in crops}) == len(scenes)


def test_a_large_type_shows_the_greedy_actions_number_alone():
    values = np.tile([-14.5, -12.5, -16.5, -15.5], (48, 1))
    scene = Scene(CLIFF, values, arrows=values == -12.5, arrows_name="greedy action")
    assert words(scene).count("−14.5") == 37
    with in_type_size(24):
        root, said = ElementTree.fromstring(svg(scene)), words(scene)
    assert "−14.5" not in said and "greedy action, and its value" in said
    sizes = [it.get("font-size") for it in root.iterfind(".//{*}text") if it.text.endswith("12.5")]
    assert len(sizes) >= 37 and min(map(float, sizes)) >= 16


def test_the_policy_layer_has_large_arrows_and_a_bold_route():
    arrows = np.zeros((48, 4), bool)
    arrows[:, 1], arrows[[35, 36]] = True, [[0, 0, 1, 0], [1, 0, 0, 0]]
    route = greedy_route(CLIFF, arrows)
    assert [move.next_state for move in route] == [*range(24, 36), 47]
    scene = Scene(
        CLIFF, np.full(48, -7.5), ColorScale(-9, 0), arrows=arrows, route=route, policy_first=True
    )
    image = picture(scene)
    assert "7.5" not in words(scene)
    assert color_at(image, scene, 14, -0.17) == color_at(image, scene, 14, 0.22) == colors().ink
    assert color_at(image, scene, 14, -0.3, 0.2) == scene.scale.color(-7.5)
    assert color_at(image, scene, 26, -0.3, 0.2) == colors().route


def test_a_route_stops_where_nothing_is_preferred():
    arrows = np.ones((48, 4), bool)
    arrows[36] = 1, 0, 0, 0
    assert greedy_route(CLIFF, arrows) == [Move(36, 24, 24, False, 0)]


def test_a_lakes_arrows_point_where_its_actions_go():
    lake, scale = load("frozen-lake-8x8"), ColorScale(0, 3)
    scene = Scene(lake, np.tile(np.arange(4.0), (64, 1)), scale, policy_first=True)
    sides = [(-0.4, 0), (0, 0.4), (0.4, 0), (0, -0.4)]  # Gymnasium's left, down, right, up
    assert [color_at(picture(scene), scene, 9, *it) for it in sides] == list(
        map(scale.color, range(4))
    )


def test_a_tie_shows_each_of_its_arrows():
    crops = []
    for row in ([1, 0, 0, 0], [0, 1, 0, 0], [1, 1, 0, 0], [1, 1, 1, 0]):
        crops.append(picture(Scene(World.of(".."), arrows=np.array([row, row], bool))))
    assert len({bytes(crop.constBits()) for crop in crops}) == 4


@pytest.mark.parametrize("name", built_in_names())
@pytest.mark.parametrize("size", [(3, 3), (60, 40), (300, 160)])
def test_any_values_paint_in_any_room_and_stay_inside_it(name, size):
    world = load(name)
    wild = np.resize([np.inf, -np.inf, np.nan, 1e308, -1e12, 0], (world.size, len(world.actions)))
    image = QImage(400, 200, QImage.Format.Format_RGB32)
    image.fill(0xFF00FF)
    with QPainter(image) as painter:
        paint_scene(painter, QRectF(10, 10, *size), Scene(world, wild, agent=int(world.starts[0])))
    painted = np.array(image.constBits()).view(np.uint32).reshape(200, 400) != 0xFFFF00FF
    assert painted.sum() == painted[10 : 10 + size[1], 10 : 10 + size[0]].sum() == np.prod(size)


def test_touching_cells_share_one_sign():
    map = ("CCC.C", "CCC..", "C..HH")
    assert sorted(regions(map, "CH", range(3), range(5))) == [
        Region("C", (0, 0), (1, 2)),
        Region("C", (0, 4), (0, 4)),
        Region("H", (2, 3), (2, 4)),
    ]


@pytest.mark.parametrize(
    ("value", "digits", "text"),
    [(-12.345, 5, "−12.35"), (-12.3, 3, "−12"), (-0.52, 3, "−.52"), (45678, 3, "46k"), (0, 3, "0")],
)
def test_short_number(value, digits, text):
    assert short_number(value, 2, digits) == text


def test_a_fall_goes_over_the_edge_before_it_returns():
    scene = Scene(CLIFF, agent=36, move=Move(28, 40, 36, fell=True))
    grid = lay_out(RECT, scene)
    start, sunk, end = (agent_pose(grid, scene, progress) for progress in (0, 0.6, 1))
    assert [start.centre, sunk.centre, end.centre] == [grid.point(s) for s in (28, 40, 36)]
    assert sunk.size < 0.5 and start.size == end.size == 1


def test_a_bump_nudges_toward_the_wall():
    scene = Scene(CLIFF, agent=0, move=Move(0, 0, 0, action=3))
    grid = lay_out(RECT, scene)
    shift = agent_pose(grid, scene, 0.5).centre - grid.point(0)
    assert -grid.side / 2 < shift.x() < 0 and shift.y() == 0


@pytest.mark.parametrize(
    ("values", "ends"),
    [([-0.475625, -0.475], "−0.475−0.476"), ([-2.5, 10], "10.0−2.5"), ([-1 / 3] * 2, "−0.333")],
)
def test_a_legend_has_one_sensible_number_of_decimals(values, ends):
    scale = ColorScale(-20, 20, taken=tuple(values))
    assert words(Scene(CLIFF, np.full(48, np.nan), scale, "V", rulers=False)).startswith(ends + "V")


def test_a_start_does_not_look_like_a_cliff():
    scene = Scene(CLIFF, rulers=False)
    start, cliff = (color_at(picture(scene), scene, state, 0.3, 0.3) for state in (36, 37))
    assert start.lightness() > 200 and cliff.lightness() < 100
