from dataclasses import replace

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip

from gridlab.gui.canvas.plot import PlotView
from gridlab.pictures.plots.chart import Chart, Level, Series
from gridlab.pictures.plots.ranges import Ranges

LEFT = Qt.MouseButton.LeftButton
X = np.arange(101.0)
CHART = Chart(
    [Series("Sarsa", X, -X, band=(-X - 1, -X + 1))],
    [Level("optimal −13", -13, end=50), Level("optimal −8", -8, start=50)],
    x_title="Episode",
    now=100,
)


@pytest.fixture
def plot(qtbot):
    qtbot.addWidget(plot := PlotView(picks=True))
    plot.resize(700, 400)
    plot.show_chart(CHART)
    plot.show()
    plot.heard = []
    plot.picked.connect(plot.heard.append)
    return plot


def scroll(plot, point, turn, phase=Qt.ScrollPhase.NoScrollPhase):
    where, pixels = QPointF(point), QPoint() if phase == Qt.ScrollPhase.NoScrollPhase else turn
    how = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, phase, False
    QApplication.sendEvent(plot.viewport(), QWheelEvent(where, where, pixels, turn, *how))


def test_the_wheel_zooms_about_the_pointer_until_the_button_resets_it(qtbot, plot):
    whole, point = plot.ranges, plot.point_of(70, -70)
    assert not plot.reset_button.isVisible()
    scroll(plot, point, QPoint(0, 480))  # pyqtgraph zooms by 2% for each degree of the turn
    assert np.ptp(plot.ranges.x) == pytest.approx(100 / 1.02**60)
    assert np.ptp(plot.ranges.y) == pytest.approx(np.ptp(whole.y) / 1.02**60)
    assert (plot.point_of(70, -70) - point).manhattanLength() <= 8
    qtbot.mouseClick(plot.reset_button, LEFT)
    assert plot.ranges == whole and not plot.reset_button.isVisible()


def test_the_button_that_resets_the_zoom_covers_no_label(plot):
    plot.show_chart(replace(CHART, levels=[Level("optimal −74", -74, end=40)]))
    plot.set_view(Ranges((30, 80), (-75, -25)))
    labels = {it.text: it.rect for it in plot.plot_item.labels}
    assert not labels["optimal −74"].toRect().intersects(plot.reset_button.geometry())


def test_a_pinch_zooms_and_a_scroll_then_pans(plot):
    point, device = QPointF(plot.point_of(50, -50)), QPointingDevice.primaryPointingDevice()
    scroll(plot, point, QPoint(30, 0), Qt.ScrollPhase.ScrollUpdate)
    assert plot.view is None
    kind = Qt.NativeGestureType.ZoomNativeGesture
    QApplication.sendEvent(
        plot.viewport(), QNativeGestureEvent(kind, device, 2, point, point, point, 1.0, QPointF())
    )
    assert plot.ranges.x == pytest.approx((25, 75), abs=0.2)
    before = plot.point_of(50, -50)
    scroll(plot, point, QPoint(30, 0), Qt.ScrollPhase.ScrollUpdate)
    assert (plot.point_of(50, -50) - before - QPoint(30, 0)).manhattanLength() <= 1


def test_a_click_picks_and_a_drag_pans_a_zoomed_plot(qtbot, plot):
    qtbot.mouseClick(plot.viewport(), LEFT, pos=plot.point_of(30, -50))
    scroll(plot, plot.point_of(50, -50), QPoint(0, 480))
    qtbot.mouseClick(plot.viewport(), LEFT, pos=plot.point_of(60, -50))
    start = plot.point_of(50, -50)
    qtbot.mousePress(plot.viewport(), LEFT, pos=start)
    qtbot.mouseMove(plot.viewport(), start + QPoint(40, 0))
    qtbot.mouseRelease(plot.viewport(), LEFT, pos=start + QPoint(40, 0))
    assert plot.heard == [30, 60]
    assert (plot.point_of(50, -50) - start - QPoint(40, 0)).manhattanLength() <= 1


def test_a_double_click_resets_and_the_zoom_keeps_to_the_curves(qtbot, plot):
    scroll(plot, plot.point_of(50, -50), QPoint(0, -960))
    assert plot.ranges.x == (0, 100) and plot.ranges.y[0] < -200
    qtbot.mouseDClick(plot.viewport(), LEFT, pos=(point := plot.point_of(50, -50)))
    qtbot.mouseRelease(plot.viewport(), LEFT, pos=point)
    assert plot.view is None


def test_the_screen_follows_a_new_chart_and_the_zoom(plot):
    seen = [plot.grab().toImage()]
    plot.show_chart(replace(CHART, now=60))
    seen.append(plot.grab().toImage())
    plot.set_view(plot.ranges._replace(x=(10, 20)))
    plot.reset_button.hide()
    seen.append(plot.grab().toImage())
    assert seen[0] != seen[1] != seen[2]


def test_the_zoom_outlasts_new_points_but_not_another_measure(plot):
    scroll(plot, plot.point_of(50, -50), QPoint(0, 480))
    view = plot.view
    plot.show_chart(replace(CHART, now=60))
    assert plot.view == view
    plot.show_chart(replace(CHART, y_title="Steps"))
    assert plot.view is None


def test_a_reading_gives_the_numbers_and_the_level_of_that_stretch(plot):
    reading = plot.reading_at(QPointF(plot.point_of(70, -5)))
    assert reading == ["Episode: 70", "Sarsa: −70  (−71 … −69)", "optimal −8"]


def shown(plot, kind):
    return [item for item in plot.items() if isinstance(item, kind) and item.isVisible()]


def test_the_curves_bands_and_axes_are_pyqtgraphs_own(plot):
    assert isinstance(plot, pg.PlotWidget) and len(shown(plot, pg.AxisItem)) == 2
    (curve,) = (it for it in plot.getPlotItem().listDataItems() if it.name() == "Sarsa")
    assert curve.isVisible() and np.array_equal(curve.getData(), [X, -X])
    assert len(shown(plot, pg.FillBetweenItem)) == 1
    assert {"Sarsa", "optimal −8"} < {it.toPlainText() for it in shown(plot, pg.TextItem)}


def test_nothing_of_an_earlier_chart_stays(plot):
    plot.show_chart(Chart([Series("", X, X)]))
    assert len(shown(plot, pg.PlotCurveItem)) == 1
    assert not shown(plot, (pg.FillBetweenItem, pg.TextItem))


def test_over_an_axis_the_wheel_zooms_only_that_axis(plot):
    whole, box = plot.ranges, plot.plot_item.box
    scroll(plot, QPointF(box.left() - 10, box.center().y()), QPoint(0, 240))
    assert plot.ranges.x == whole.x and np.ptp(plot.ranges.y) < 0.6 * np.ptp(whole.y)


def test_the_right_button_stretches_the_axes(qtbot, plot):
    start, right = plot.point_of(50, -50), Qt.MouseButton.RightButton
    qtbot.mousePress(plot.viewport(), right, pos=start)
    qtbot.mouseMove(plot.viewport(), start + QPoint(40, 0))
    qtbot.mouseRelease(plot.viewport(), right, pos=start + QPoint(40, 0))
    assert np.ptp(plot.ranges.x) == pytest.approx(100 / 1.02**40) and not plot.heard


def test_hovering_marks_the_place_and_gives_its_numbers_at_once(qtbot, plot):
    qtbot.mouseMove(plot.viewport(), plot.point_of(69, -5))
    qtbot.mouseMove(plot.viewport(), plot.point_of(70, -5))
    assert plot.crosshair.isVisible() and plot.crosshair.value() == pytest.approx(70, abs=0.2)
    assert "Sarsa: −70" in QToolTip.text()
    qtbot.mouseMove(plot.viewport(), QPoint(2, 2))
    assert not plot.crosshair.isVisible()


def test_the_axes_of_a_run_stay_put_when_its_names_change(plot):
    box = plot.plot_item.box
    plot.show_chart(replace(CHART, series=[CHART.series[0]._replace(name="Expected Sarsa")]))
    assert plot.plot_item.box == box
