"""Chooses the kind of picture for a world, and paints a scene on a widget, an image or a file.

A new kind is a subclass of `Picture`, with a line in `kind_for`.
"""

from functools import lru_cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from gridlab.pictures.axes.curve import Curve, fits_a_curve
from gridlab.pictures.axes.heat import HeatMap, fits_a_heat_map
from gridlab.pictures.colors import colors
from gridlab.pictures.graph.picture import Graph, Neighbours, fits_a_graph
from gridlab.pictures.legend import draw_legend
from gridlab.pictures.map.picture import Map
from gridlab.pictures.map.streets import Streets, is_taxi
from gridlab.pictures.picture import FITTED, MapZoom, Picture
from gridlab.pictures.scene import Scene
from gridlab.world import MDP
from gridlab.world.grid import World


@lru_cache(maxsize=8)
def kind_for(world: MDP) -> type[Picture]:
    if isinstance(world, World):
        return Map
    if is_taxi(world):
        return Streets
    # A table of more than a few states with several parts says more than their graph.
    if fits_a_heat_map(world) and world.has_actions.sum() > 8:
        return HeatMap
    if fits_a_graph(world):
        return Graph
    return Curve if fits_a_curve(world) else HeatMap if fits_a_heat_map(world) else Neighbours


def shape_of(world: MDP) -> tuple[float, float]:
    """The width and height that its picture would like, in cells of a map."""
    return kind_for(world).shape(world)


def lay_out(rect: QRectF, scene: Scene, ratio: float = 1.0, view: MapZoom = FITTED) -> Picture:
    return kind_for(scene.world)(rect, scene, ratio, view)


def paint_scene(
    painter: QPainter, rect: QRectF, scene: Scene, view: MapZoom = FITTED, progress: float = 1.0
) -> None:
    """Fills `rect`. `progress` is how much of the scene's move the agent has made."""
    picture = lay_out(rect, scene, abs(painter.deviceTransform().m11()) or 1.0, view)
    painter.save()
    painter.fillRect(rect, colors().card)
    painter.setClipRect(rect, Qt.ClipOperation.IntersectClip)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    if scene.has_legend:
        draw_legend(painter, picture)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    picture.paint(painter, progress)
    painter.restore()
