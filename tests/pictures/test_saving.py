from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import gridlab
from gridlab.gui.widgets.theme import apply_theme
from gridlab.pictures import colors as theme
from gridlab.pictures import saving as pictures
from gridlab.pictures.plots.axes import Plot, pen


def texts(path):
    return [text.text for text in ElementTree.parse(path).iterfind(".//{*}text")]


@pytest.fixture
def dark(qapp):
    apply_theme(qapp, "dark")
    yield
    apply_theme(qapp, "light")


@pytest.mark.parametrize("shape", [(7,), (7, 1), (7, 2)])
def test_a_map_shows_its_values(qapp, tmp_path, shape):
    world = gridlab.load("random-walk")
    pictures.save_map(tmp_path / "map.svg", world, np.full(shape, 0.25), None, "Q")
    written = texts(tmp_path / "map.svg")
    assert written.count("0.25") == (10 if shape == (7, 2) else 5)
    assert ("Q" if shape == (7, 2) else "V") in written


def test_a_plot_is_saved_light_and_left_as_it_was(qtbot, dark, tmp_path):
    qtbot.addWidget(plot := Plot())
    plot.add_curve().setData([0, 1], [0.5, 0.5], pen=pen("#ff0000", 2))
    plot.setRange(xRange=(0, 1), yRange=(0, 1))
    plot.resize(300, 100)
    with qtbot.waitExposed(plot):
        plot.show()

    def seen():
        for _ in range(3):  # the axes find their widths as they are painted
            picture = plot.grab().toImage()
            qtbot.wait(1)
        return picture

    before = seen()
    pictures.save_plot(tmp_path / "plot.PNG", plot)
    pictures.save_plot(tmp_path / "plot.svg", plot)

    pixels = np.array(Image.open(tmp_path / "plot.PNG").convert("RGB"))
    assert np.median(pixels) == 255
    line = np.all(pixels[:, pixels.shape[1] // 2] == (255, 0, 0), axis=1)
    assert line.sum() in (5, 6)  # two pixels, three times enlarged
    (stroke,) = ElementTree.parse(tmp_path / "plot.svg").iterfind(".//*[@stroke='#ff0000']/{*}path")
    assert stroke.get("vector-effect") == "none"
    assert theme.colors().dark
    assert seen() == before


def test_a_worlds_name_stays_text(qapp, tmp_path):
    name = '<b>A & "B"</b> 悬崖'
    found = gridlab.compare(gridlab.World.of("S.G", name=name), ["sarsa", "q-learning"], 2, 5)
    pictures.save_comparison_plot(tmp_path / "plot.svg", found, "return")
    written = texts(tmp_path / "plot.svg")
    assert {"Sarsa", "Q-learning", "Return per episode"} <= set(map(str.strip, written))
    assert name in "".join(written)


@pytest.mark.parametrize(("name", "cause"), [("map.jpg", "must end in"), ("no/map.png", "Cannot")])
def test_a_bad_name_is_refused_and_leaves_nothing(dark, tmp_path, name, cause):
    with pytest.raises(gridlab.InputError, match=cause):
        pictures.save_map(tmp_path / name, gridlab.load("cliff"), np.zeros(48), None, "V")
    assert not list(tmp_path.iterdir())
    assert theme.colors().dark
