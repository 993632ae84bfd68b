import re
from dataclasses import fields
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QFontMetricsF, QTransform

import gridlab
from gridlab.analysis.comparison import carry_out
from gridlab.analysis.study import Study
from gridlab.files.worlds import built_in_names, read_world
from gridlab.pictures.colors import colors, set_dark
from gridlab.pictures.figure import with_font_fallbacks
from gridlab.pictures.options import OPTIONS, FigureOptions
from gridlab.pictures.plots.ranges import ranges_of
from gridlab.pictures.plotting import plot, save_training_gif
from gridlab.shipped import RESOURCES
from tests import fonts

pytestmark = pytest.mark.usefixtures("qapp")

CLIFF = gridlab.load("cliff")
EXAMPLES = [it.name[3:-5] for it in RESOURCES.joinpath("examples").iterdir()]


def written(figure):
    """Each text of the SVG, with the box that its letters take there."""
    for group in ElementTree.fromstring(figure.svg()).iterfind(".//{*}g[{*}text]"):
        matrix = QTransform(*map(float, group.get("transform")[7:-1].split(",")))
        for text in group.iterfind("{*}text"):
            font = QFont(text.get("font-family").split("'")[1])
            font.setPixelSize(round(float(text.get("font-size"))))
            font.setBold(text.get("font-weight") == "700")
            font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
            box = QFontMetricsF(font).tightBoundingRect(text.text or "").adjusted(1, 1, -1, -1)
            box.translate(float(text.get("x")), float(text.get("y")))
            if (text.text or "").strip():
                yield text.text.replace("–", "−").replace("\xa0", " "), matrix.mapRect(box)


def texts(figure):
    return [text for text, _ in written(figure)]


def said(figure):
    return " ".join(texts(figure))


def assert_legible(figure):
    width, height = figure.size
    labels = list(written(figure))
    assert [
        text for text, box in labels if not QRectF(0, 0, 96 * width, 96 * height).contains(box)
    ] == []
    assert [
        (a, b) for (a, one), (b, other) in combinations(labels, 2) if one.intersects(other)
    ] == []


@pytest.fixture(scope="module")
def run():
    run = gridlab.Run(CLIFF, "q-learning", alpha=0.5, seed=3)
    run.advance(episodes=300)
    return run


@pytest.fixture(scope="module")
def comparison():
    return gridlab.compare(CLIFF, ["sarsa", "q-learning"], runs=3, episodes=40, alpha=0.5)


@pytest.fixture(params=[fonts.WIDE, fonts.NARROW])
def either_font(request, qapp):
    fonts.use_font(qapp, request.param)
    set_dark(False)
    yield
    fonts.use_font(qapp)
    set_dark(False)


def test_every_option_is_declared():
    assert [field.name for field in fields(FigureOptions)] == list(OPTIONS)
    assert all(f"`{key}`" in plot.__doc__ for key in OPTIONS)


@pytest.mark.parametrize("size", [(5, 4), "5x4", " 5 × 4 in", "12.7x10.16cm"])
def test_each_format_has_the_size_asked_for(run, tmp_path, size):
    for suffix in ("pdf", "PNG", "svg"):
        plot(run, size=size).save(tmp_path / f"a.{suffix}")
    box = re.search(rb"/MediaBox \[(.*?)\]", (tmp_path / "a.pdf").read_bytes())[1]
    assert list(map(float, box.split())) == [0, 0, 5 * 72, 4 * 72]
    with Image.open(tmp_path / "a.PNG") as png:
        assert np.divide(png.size, png.info["dpi"]) == pytest.approx((5, 4), abs=0.01)
    assert ElementTree.parse(tmp_path / "a.svg").getroot().get("width") == "127mm"


def test_a_figure_says_what_was_run(run, comparison):
    for figure in (plot(run), plot(run, "curve")):
        for part in ("Cliff walking", "Q-learning", "α = 0.5", "γ = 1", "ε = 0.1", "seed 3", "300"):
            assert part in said(figure)
    for figure in (plot(comparison), plot(comparison, "map")):
        for part in ("Cliff walking", "Sarsa", "Q-learning", "α = 0.5", "ε = 0.1", "runs"):
            assert part in said(figure)
    assert "slip = 0.25" in said(plot(gridlab.solve(CLIFF.replace(slip=0.25))))


def test_a_caption_gives_the_rules_in_full():
    world = CLIFF.replace(step_reward=-1.5645, slip=2 / 3, moves="king")
    words = said(plot(gridlab.Run(world, "sarsa", max_steps=10**6)))
    for part in ("step reward = −1.5645", "slip = 0.667,", "8 moves", "step limit = 1,000,000"):
        assert part in words


def test_a_caption_breaks_between_its_parts(comparison):
    parts = ["α = 0.5, γ = 1, ε = 0.1", "the mean of a hundred runs, with their confidence"]
    assert set(parts) <= set(texts(plot(comparison, caption=" · ".join(parts), size=4.2)))


def test_a_broad_route_leaves_the_starts_letter_on_top():
    svg = plot(gridlab.solve(CLIFF), layers="policy,route").svg().decode()
    assert svg.rindex(">S</text>") > svg.rindex(colors().route.name())


def test_a_sweep_shows_its_exact_answer_however_far_off():
    moves = ["four", "king"]
    found = gridlab.compare(gridlab.load("windy"), "sarsa", 2, 5, over="moves", values=moves)
    low, high = ranges_of(plot(found).drawing.chart).y
    assert low < -15 and high > -7  # the shortest routes of Example 6.5 and Exercise 6.9


def test_layers_and_decimals():
    solution = gridlab.solve(CLIFF)  # the start is 13 steps from the goal, and a fall costs 100
    assert texts(plot(solution, layers="values", decimals=3)).count("−13.000") == 3
    assert "−113" in texts(plot(solution, layers=["action-values"], decimals=0))
    assert "−13" not in said(bare := plot(solution, layers="policy,route"))
    assert {"greedy action", "likeliest route"} <= set(texts(bare))
    blank = plot(solution, layers="blank", title="", caption="")
    assert blank.png() == plot(CLIFF, title="").png()


def test_arrows_on_another_policys_values_are_labelled():
    jumps = gridlab.load("jumps")
    words = said(plot(gridlab.solve(jumps, policy="random")))
    assert "Values of the random policy" in words and "not the policy evaluated" in words
    assert "not the policy" not in said(plot(gridlab.solve(jumps, epsilon=0.1)))


def test_cells_with_no_answer_are_marked():
    sealed = gridlab.World.of("S.G/###/#.#")  # the last floor cell pays −1 for ever
    planner = gridlab.Run(sealed, "value-iteration")
    planner.advance()
    for figure in (plot(gridlab.solve(sealed)), plot(planner)):
        (flag,) = figure.drawing.maps[0].flags
        assert list(flag.states) == [7] and {flag.text, "!"} <= set(texts(figure))
    for layer in ("values", "action-values"):
        values = plot(planner).drawing.maps[0].layers[layer]["values"]
        assert np.isnan(values[7]).all() and not np.isnan(values[0]).any()


def test_axis_ranges_and_title(comparison):
    words = texts(plot(comparison, x_range=(10, 20), y_range="-300,", decimals=1, title="Mine"))
    assert {"Mine", "10", "20", "−300.0"} <= set(words) and not {"30", "Cliff walking"} & set(words)


def test_a_runs_curve_has_a_level_for_each_stretch():
    run = gridlab.Run(gridlab.World.of("S...G"), "q-learning")
    run.advance(episodes=50)
    run.change(world=gridlab.World.of("S.G.."))
    run.advance(episodes=50)
    chart = plot(run, measure="return").drawing.chart
    assert [(it.text, it.value) for it in chart.levels if not it.minor] == [
        ("optimal −4", -4),
        ("optimal −2", -2),
    ]
    assert [mark.x for mark in chart.marks] == [50]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"titel": "a"}, "Did you mean title"),
        ({"size": (1, 400)}, "from 2 to 30 inches"),
        ({"size": "6x4x2"}, "two numbers, as in 6x4"),
        ({"size": (2, 2), "text_size": 30}, "do not fit"),
        ({"decimals": 1.5}, "whole number"),
        ({"layers": "polcy"}, "Did you mean policy"),
        ({"layers": "values,visits"}, "not both"),
        ({"layers": "blank,policy"}, "stands alone"),
        ({"x_range": (0, 9)}, "A map has no x_range"),
        ({"kind": "curve", "y_range": (0, -5)}, "must rise"),
        ({"kind": "curve", "x_range": (900, None)}, "must rise"),
        ({"kind": "curve", "y_range": "nan,1"}, "y_range must be a number"),
        ({"kind": "bar"}, "kind must be"),
        ({"measure": "rms-error"}, "return, steps"),
    ],
)
def test_a_bad_option_is_refused_with_its_cause(run, options, cause):
    with pytest.raises(gridlab.InputError, match=cause):
        plot(run, **options)


def test_what_cannot_be_drawn_is_refused(comparison):
    for thing, options, cause in (
        ("cliff", {}, "Expected a world"),
        (CLIFF, {"layers": "values"}, "There is no values"),
        (CLIFF, {"kind": "curve"}, "Only a run or a comparison"),
        (comparison, {"measure": "rms-error"}, "was not measured"),
    ):
        with pytest.raises(gridlab.InputError, match=cause):
            plot(thing, **options)


@pytest.mark.parametrize(("name", "cause"), [("map.jpg", "must end in"), ("no/map.png", "Cannot")])
def test_a_bad_name_is_refused_and_leaves_nothing(tmp_path, name, cause):
    with pytest.raises(gridlab.InputError, match=cause):
        plot(CLIFF).save(tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_figure_is_the_same_in_a_dark_window(run):
    light = plot(run, "curve").png(1)
    set_dark(True)
    try:
        assert plot(run, "curve").png(1) == light and colors().dark
    finally:
        set_dark(False)


def test_a_figure_keeps_the_moment_at_which_it_was_made():
    run = gridlab.Run(CLIFF, "sarsa")
    run.advance(episodes=2)
    before = (figure := plot(run)).png(1)
    run.advance(episodes=2)
    assert figure.png(1) == before != plot(run).png(1)


def test_a_worlds_name_stays_text():
    name = '<b>A & font-family="B"</b>'
    assert name in said(plot(gridlab.World.of("S.G", name=name)))


def test_a_fonts_name_is_quoted():
    root = ElementTree.fromstring(with_font_fallbacks(b'<text font-family=".AppleSystemUIFont"/>'))
    assert root.get("font-family") == "'.AppleSystemUIFont', Arial, sans-serif"


@pytest.mark.parametrize("name", built_in_names())
def test_no_label_of_a_map_is_cut_or_lies_on_another(either_font, name):
    solution = gridlab.solve(gridlab.load(name), policy="random")
    assert_legible(plot(solution, layers="values,policy,route"))
    assert_legible(plot(solution, size=(3.3, 3), title="A long title, " * 4, text_size=8))


@pytest.mark.parametrize("name", EXAMPLES)
@pytest.mark.slow
def test_no_label_of_an_example_is_cut_or_lies_on_another(either_font, name):
    opened = read_world(name)
    if opened.experiment is None:
        run = gridlab.Run(opened.world, opened.setup)
        run.advance(episodes=20)
        assert_legible(plot(run))
        return
    few = opened.experiment.model_copy(update={"runs": 2})
    *_, found = carry_out(
        Study.from_file(opened.world, opened.agents, few), 1, with_references=True
    )
    for figure in (plot(found), plot(found, size=(4, 4)), plot(found, "map")):
        assert_legible(figure)
    letters = said(figure := plot(found)).replace(" ", "")  # an SVG has a text for each script
    assert all(it.name.replace(" ", "") in letters for it in figure.drawing.chart.series)


def test_a_gif_keeps_a_loss_apart_from_zero(tmp_path):
    run = gridlab.Run(gridlab.load("berkeley-book"), "value-iteration")
    run.advance(episodes=20)
    save_training_gif(tmp_path / "a.gif", run)
    with Image.open(tmp_path / "a.gif") as gif:
        gif.seek(1)  # after one sweep, the exit at (1,3) is worth −1, and (1,2) beside it 0
        pixels = np.array(gif.convert("RGB")).astype(int)
    height, width, _ = pixels.shape
    zero, loss = (pixels[int(0.44 * height), int(share * width)] for share in (0.7, 0.94))
    assert np.abs(zero - loss).sum() > 40


@pytest.mark.parametrize("odd", ["\x00", "\x01", "\x1b", "\x0c", "\ufffe", "\udc80"])
def test_no_character_spoils_an_svg(run, odd):
    for figure in (
        plot(CLIFF, title=f"A{odd}B"),
        plot(run, "curve", title=odd, caption=f"A{odd}B"),
    ):
        assert "A B" in said(figure)
    assert "A B" in said(plot(gridlab.World.of("S.G", name="A\x01B")))


def test_a_caption_speaks_only_of_what_is_drawn(run):
    solution = gridlab.solve(CLIFF.replace(slip=0.25))
    assert texts(plot(solution, layers="blank"))[:2] == ["Cliff walking", "slip = 0.25"]
    assert "Q-learning" not in said(plot(run, layers="blank"))
    assert "Values of" not in said(plot(solution, layers="policy"))
