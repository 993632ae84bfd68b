"""Maps and plots as PNG or SVG files that are fit for a slide: light, sharp, in large type."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce
from pathlib import Path

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QRectF, QSize, QSizeF
from PySide6.QtGui import QGuiApplication, QImage, QImageWriter, QPainter, QPainterPath, QPen
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem

from gridlab.analysis.experiment import Measure
from gridlab.analysis.results import Comparison
from gridlab.errors import InputError
from gridlab.files.saving import write_atomically
from gridlab.language import later, tr
from gridlab.methods.policies import Mask
from gridlab.pictures import colors as theme
from gridlab.pictures.colors import in_light_colors
from gridlab.pictures.map.grid import lay_out
from gridlab.pictures.map.lettering import type_size
from gridlab.pictures.map.painting import paint_scene
from gridlab.pictures.map.scene import Scene
from gridlab.pictures.plots.axes import Plot
from gridlab.pictures.plots.comparison_plot import ComparisonPlot
from gridlab.pictures.plots.series import figure
from gridlab.pictures.small_maps import arrange, paint_map, small_maps
from gridlab.world import World

FILTERS = later("PNG picture (*.png);;SVG drawing (*.svg)")
MARGIN = 8
SHARPNESS = 3  # a PNG's pixels to each pixel of the layout

# Sizes are in ems. A picture that is laid out small and shown large has large type.
PLOT_SIZE = QSizeF(48, 27)
MAP_ROOM = QSizeF(72, 42)


def save_scene(path: str | Path, scene: Scene) -> None:
    rect = QRectF()
    rect.setSize(snug(scene, MAP_ROOM * type_size()))
    with in_light_colors():
        _save(path, rect.size().toSize(), lambda painter: paint_scene(painter, rect, scene))


def save_map(
    path: str | Path, world: World, values: np.ndarray, arrows: Mask | None, legend: str
) -> None:
    """`values` is [state], [state, 1] or [state, action]."""
    values = np.where(world.acts[:, None], values.reshape(world.size, -1), np.nan)
    if values.shape[1] == 1:
        values, legend = values[:, 0], legend.replace("Q", "V")
    save_scene(path, Scene(world, values, legend=legend, arrows=arrows))


def save_plot(path: str | Path, plot: Plot) -> None:
    size = (PLOT_SIZE * type_size()).toSize()
    with in_light_colors(), _laid_out(plot, size) as source, _in_plain_strokes(plot):
        _save(path, size, lambda painter: _paint_plot(painter, plot, source), may_clip=False)


def save_comparison_plot(path: str | Path, comparison: Comparison, measure: Measure) -> None:
    chart = ComparisonPlot()
    try:
        chart.show_figure(figure(comparison, measure))
        save_plot(path, chart)
    finally:
        chart.deleteLater()


def save_comparison_maps(path: str | Path, comparison: Comparison, measure: Measure) -> None:
    maps, em = small_maps(comparison, measure), type_size()
    room = (PLOT_SIZE if len(maps) <= 2 else MAP_ROOM) * em
    rects = [rect.translated(em, em / 2) for rect in arrange(maps, room)]
    extent = reduce(QRectF.united, rects).adjusted(-em, -em / 2, em, em / 2)

    def paint(painter: QPainter) -> None:
        for rect, small in zip(rects, maps, strict=True):
            paint_map(painter, rect, small)

    with in_light_colors():
        _save(path, extent.size().toSize(), paint)


def check_picture_name(path: str | Path) -> None:
    if Path(path).suffix.lower() not in (".png", ".svg"):
        raise InputError(tr("{path}: a picture's name must end in .png or .svg", path=path))


def _save(
    path: str | Path, size: QSize, paint: Callable[[QPainter], None], may_clip: bool = True
) -> None:
    check_picture_name(path)
    buffer = QBuffer()
    device: QImage | QSvgGenerator
    if Path(path).suffix.lower() == ".png":
        device = QImage(size * SHARPNESS, QImage.Format.Format_RGB32)
        device.setDevicePixelRatio(SHARPNESS)
    else:
        version = QSvgGenerator.SvgVersion
        device = QSvgGenerator(version.Svg11 if may_clip else version.SvgTiny12)
        device.setOutputDevice(buffer)
        # At any other resolution, text is silently misplaced.
        device.setResolution(round(QGuiApplication.primaryScreen().logicalDotsPerInchX()))
        device.setSize(size)
        device.setViewBox(QRectF(0, 0, size.width(), size.height()))
        device.setTitle(Path(path).stem)
        device.setDescription("gridlab")
    with QPainter(device) as painter:
        painter.fillRect(0, 0, size.width(), size.height(), theme.colors().card)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint(painter)
    if isinstance(device, QImage) and not (writer := QImageWriter(buffer, b"png")).write(device):
        raise InputError(tr("Cannot save {path}: {cause}", path=path, cause=writer.errorString()))
    data = bytes(buffer.data().data())
    if isinstance(device, QSvgGenerator):
        # Qt names one font, which the computer that shows the slide may lack.
        data = re.sub(rb'font-family="([^"]*)"', rb'font-family="\1, Arial, sans-serif"', data)
    write_atomically(path, data)


def _paint_plot(painter: QPainter, plot: Plot, source: QRectF) -> None:
    """Qt gets nested clipping wrong in SVG, so a frame covers what strays outside the axes."""
    box = plot.getViewBox()
    around = [item for item in plot.getPlotItem().childItems() if item is not box]

    def paint_without(hidden: list[QGraphicsItem]) -> None:
        for item in hidden:
            item.setOpacity(0)
        plot.scene().render(painter, source, source)
        for item in hidden:
            item.setOpacity(1)

    frame = QPainterPath()
    frame.addRect(source.adjusted(-MARGIN, -MARGIN, MARGIN, MARGIN))
    frame.addRect(box.sceneBoundingRect())
    painter.translate(MARGIN, MARGIN)
    paint_without(around)
    painter.fillPath(frame, theme.colors().card)
    paint_without([box])


def snug(scene: Scene, room: QSizeF) -> QSizeF:
    """`room` without the space that the map would leave empty."""
    grid = lay_out(QRectF(0, 0, room.width(), room.height()), scene)
    size = room - (grid.room.size() - grid.box.size()) + QSizeF(2, 2)
    legend = min(room.width(), 26 * type_size())
    return QSizeF(size.expandedTo(QSizeF(legend, 0)).toSize())


@contextmanager
def _laid_out(plot: Plot, size: QSize) -> Iterator[QRectF]:
    """Gives the plot's contents another size for a while, and yields where they then lie."""
    item = plot.getPlotItem()
    usual = item.geometry()
    wanted = QRectF(0, 0, size.width() - 2 * MARGIN, size.height() - 2 * MARGIN)
    try:
        for _ in range(2):  # an axis learns how wide its numbers are only by painting them
            item.setGeometry(wanted)
            item.layout.activate()
            plot.scene().prepareForPaint()
            scratch = QImage(size, QImage.Format.Format_RGB32)
            with QPainter(scratch) as painter:
                plot.scene().render(painter, wanted, wanted)
        yield wanted
    finally:
        item.setGeometry(usual)


@contextmanager
def _in_plain_strokes(plot: Plot) -> Iterator[None]:
    """pyqtgraph's lines keep their width however a picture is enlarged, by a feature of SVG that
    slide programs lack. Ordinary strokes stand in for them."""
    box, blank = plot.getViewBox(), QGraphicsItem.GraphicsItemFlag.ItemHasNoContents
    stand_ins = {}
    for item in box.allChildren():
        if isinstance(item, pg.PlotCurveItem) and item.isVisible() and item.opts["pen"]:
            path, pen = item.getPath(), QPen(item.opts["pen"])
        elif isinstance(item, pg.InfiniteLine) and item.isVisible():
            path, pen = QPainterPath(), QPen(item.pen)
            path.moveTo(item.boundingRect().left(), 0)
            path.lineTo(item.boundingRect().right(), 0)
        else:
            continue
        pen.setCosmetic(False)
        stand_in = stand_ins[item] = QGraphicsPathItem(item.mapToItem(box, path), box)
        stand_in.setPen(pen)
        stand_in.setZValue(-1)
        item.setFlag(blank)
    try:
        yield
    finally:
        for item, stand_in in stand_ins.items():
            item.setFlag(blank, False)
            plot.scene().removeItem(stand_in)
