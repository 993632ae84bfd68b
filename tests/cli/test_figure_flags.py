import pytest

import gridlab
from gridlab.pictures.plotting import plot

pytestmark = pytest.mark.usefixtures("qapp")


def test_flags_give_the_figure_that_keywords_give(command, tmp_path):
    flags = "--size 5x3 --title Mine --decimals 2 --layers values,route --text-size 8"
    assert command(f"solve cliff --picture a.svg {flags}")[0] == 0
    options = {"size": (5, 3), "title": "Mine", "decimals": 2, "layers": ["values", "route"]}
    figure = plot(gridlab.solve(gridlab.load("cliff")), text_size=8, **options)
    assert (tmp_path / "a.svg").read_bytes() == figure.svg()


def test_each_picture_of_a_comparison_takes_the_flags_that_suit_it(command, tmp_path):
    line = "compare cliff sarsa --runs 2 --episodes 20 --plot a.svg --maps b.pdf"
    assert command(f"{line} --y-range -4000,0 --layers policy")[0] == 0
    assert "4,000<" in (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert (tmp_path / "b.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--picture a.jpg", "must end in .pdf, .png or .svg"),
        ("--picture a.pdf --size huge", "size must be"),
        ("--title Mine", "--title needs --picture"),
    ],
)
def test_a_bad_flag_is_refused_before_any_work(command, tmp_path, flags, cause):
    status, _, error = command(f"train cliff sarsa --table q.csv {flags}")
    assert status == 2 and cause in error and not list(tmp_path.iterdir())
