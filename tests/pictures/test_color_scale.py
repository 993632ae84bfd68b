from itertools import combinations

import numpy as np
import pytest

from gridlab.pictures.color_scale import ColorScale
from gridlab.pictures.colors import set_dark


def lab(color):
    """CIELAB, by the sRGB standard's formulas. A distance of 2.3 is just noticeable."""
    linear = [v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in color.getRgbF()]
    to_xyz = [[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]]
    x, y, z = np.cbrt(np.dot(to_xyz, linear[:3]) / (0.9505, 1, 1.089))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.fixture(params=[False, True], ids=["light", "dark"])
def either_theme(request, qapp):
    set_dark(request.param)
    yield
    set_dark(False)


@pytest.mark.parametrize(
    ("values", "apart"),
    [
        (range(-19, 1), (0, -1, -19)),
        ([*[0] * 30, *[-1] * 30, -19], (0, -1, -19)),
        ([*range(-19, 1), -100, -119], (0, -1, -19)),
        ([0.64, 0.74, 0.85, 1, 0.57, 0.57, -1, 0.49, 0.43, 0.48, 0.28], (1, 0, -1)),
    ],
)
def test_values_that_matter_are_far_apart_in_colour(either_theme, values, apart):
    scale = ColorScale.fit(list(values))
    for a, b in combinations(apart, 2):
        assert np.linalg.norm(lab(scale.color(a)) - lab(scale.color(b))) > 10, (a, b)


def test_the_legend_does_not_run_past_the_values():
    first = ColorScale.fit([-0.1])
    assert first.in_use == (-0.1, -0.1)
    assert ColorScale.fit([-0.19, -0.1], previous=first).in_use == pytest.approx((-0.19, -0.1))
    wide = ColorScale.fit(np.linspace(0, 1))
    assert ColorScale.fit(np.linspace(0, 0.6), previous=wide).in_use == pytest.approx((0, 0.6))
