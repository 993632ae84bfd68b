"""Paints a Scene on anything: a widget, an image or an SVG file."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from gridlab.pictures import legend
from gridlab.pictures.color_scale import ColorScale
from gridlab.pictures.colors import colors
from gridlab.pictures.map import arrows, margins, marks, paths, signs, terrain, values
from gridlab.pictures.map.grid import FITTED, Grid, MapZoom, has_legend, lay_out, wind_height
from gridlab.pictures.scene import Scene


def paint_scene(
    painter: QPainter, rect: QRectF, scene: Scene, view: MapZoom = FITTED, progress: float = 1.0
) -> None:
    """Fills `rect`. `progress` is how much of the scene's move the agent has made."""
    grid = lay_out(rect, scene, abs(painter.deviceTransform().m11()) or 1.0, view)
    scale = values.scale_of(scene)
    painter.save()
    painter.fillRect(rect, colors().card)
    painter.setClipRect(rect, Qt.ClipOperation.IntersectClip)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
    if scene.rulers:
        margins.draw_rulers(painter, grid)
    if wind_height(scene):
        margins.draw_wind(painter, grid, scene)
    if has_legend(scene):
        legend.draw_legend(painter, rect, grid, scene, scale)
    if view.zoom > 1:
        painter.setClipRect(grid.room.toAlignedRect(), Qt.ClipOperation.IntersectClip)
    _paint_cells(painter, grid, scene, scale, progress)
    painter.restore()


def _paint_cells(
    painter: QPainter, grid: Grid, scene: Scene, scale: ColorScale, progress: float
) -> None:
    """From the ground up."""
    if grid.detailed:
        values.draw_colors(painter, grid, scene, scale)
        terrain.draw_terrain(painter, grid, scene, values.by_action(scene, grid))
    else:
        values.draw_flat(painter, grid, scene, scale)
        arrows.draw_small_mistakes(painter, grid, scene)
        signs.draw_beacons(painter, grid, scene.world)
        marks.draw_problem_rings(painter, grid, scene)
    marks.draw_traces(painter, grid, scene)
    signs.draw_jumps(painter, grid, scene.world)
    paths.draw_paths(painter, grid, scene, progress)
    if grid.detailed:
        terrain.draw_route_start(painter, grid, scene)
        signs.draw_signs(painter, grid, scene.world)
        arrows.draw_arrows(painter, grid, scene)
    if scene.agent is not None:
        paths.draw_agents_cell(painter, grid, scene, progress)
    marks.draw_selection(painter, grid, scene)
    marks.draw_outlines(painter, grid, scene)
    if values.has_numbers(scene, grid):
        values.draw_numbers(painter, grid, scene, scale)
    paths.draw_falls(painter, grid, scene, progress)
    if scene.agent is not None:
        paths.draw_agent(painter, grid, scene, progress)
    marks.draw_labels(painter, grid, scene)
