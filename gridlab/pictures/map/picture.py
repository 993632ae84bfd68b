"""The picture of a grid."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath

from gridlab.language import tr
from gridlab.pictures import symbols
from gridlab.pictures.colors import colors
from gridlab.pictures.map import arrows, margins, marks, paths, signs, terrain, values
from gridlab.pictures.map.grid import MARKED, lay_out, wind_height
from gridlab.pictures.map.shapes import anchor, nearest_action, part
from gridlab.pictures.map.wording import describe_tile, wind_text
from gridlab.pictures.marks import draw_labels, draw_outlines
from gridlab.pictures.picture import MapZoom, Picture
from gridlab.pictures.scene import Entry, Scene
from gridlab.pictures.symbols import Key
from gridlab.world import MDP
from gridlab.world.grid import World

_SMALLEST_MARK = 7  # a mark on a smaller cell is drawn this large, so that it can be found


class Map(Picture):
    def __init__(self, rect: QRectF, scene: Scene, ratio: float, view: MapZoom) -> None:
        super().__init__(rect, scene, ratio, view)
        self.grid = grid = lay_out(rect, scene, ratio, view)
        self.room, self.whole, self.side = grid.room, grid.whole, grid.side

    @staticmethod
    def shape(world: MDP) -> tuple[float, float]:
        assert isinstance(world, World)
        return world.width, world.height

    @property
    def legend_top(self) -> float:
        return self.box.bottom() + wind_height(self.grid.world)

    @property
    def shows_policy(self) -> bool:
        return self.grid.detailed

    def paint(self, painter: QPainter, progress: float) -> None:
        """From the ground up."""
        grid, scene = self.grid, self.scene
        if scene.rulers:
            margins.draw_rulers(painter, grid)
        if wind_height(grid.world):
            margins.draw_wind(painter, grid)
        if self.view.zoom > 1:
            painter.setClipRect(grid.room.toAlignedRect(), Qt.ClipOperation.IntersectClip)
        if grid.detailed:
            values.draw_colors(painter, grid, scene, self.scale)
            terrain.draw_terrain(painter, grid, scene, values.by_action(scene, grid))
        else:
            values.draw_flat(painter, grid, scene, self.scale)
            arrows.draw_small_mistakes(painter, grid, scene)
            signs.draw_beacons(painter, grid)
            marks.draw_problem_rings(painter, grid, scene)
        terrain.draw_fences(painter, grid)
        marks.draw_traces(painter, self, grid)
        signs.draw_jumps(painter, grid)
        paths.draw_paths(painter, grid, scene, progress)
        if grid.detailed:
            terrain.draw_route_start(painter, grid, scene)
            signs.draw_signs(painter, grid)
            arrows.draw_arrows(painter, grid, scene)
        if scene.agent is not None:
            paths.draw_agents_cell(painter, grid, scene, progress)
        draw_outlines(painter, self)
        if values.has_numbers(scene, grid):
            values.draw_numbers(painter, grid, scene, self.scale)
        paths.draw_falls(painter, grid, scene, progress)
        if scene.agent is not None:
            paths.draw_agent(painter, grid, scene, progress)
        draw_labels(painter, self)

    def outline(self, entry: Entry) -> QPainterPath | None:
        (state, action), grid, move = entry, self.grid, None
        if not grid.shows(state):
            return None
        actions = grid.world.actions
        if action is not None and action < len(actions) and values.by_action(self.scene, grid):
            move = actions[action]
        side, path = max(grid.side - (3 if grid.side >= 28 else 1), _SMALLEST_MARK), QPainterPath()
        path.addPolygon(part(grid.world.moves, move, side).translated(grid.point(state)))
        path.closeSubpath()
        return path

    def entry_at(self, point: QPointF) -> Entry | None:
        grid, world = self.grid, self.grid.world
        if not grid.box.contains(point) or not world.contains(cell := grid.cell_at(point)):
            return None
        state = world.state(cell)
        if not values.by_action(self.scene, grid) or not world.has_actions[state]:
            return state, None
        offset = (point - grid.point(state)) / grid.side
        return state, int(nearest_action(world.actions, offset.x(), offset.y()))

    def rect_of(self, state: int, action: int | None = None) -> QRectF:
        return self.grid.span(*[self.grid.world.cell(state)] * 2)

    def point(self, state: int, action: int | None = None) -> QPointF:
        world = self.grid.world
        move = None if action is None else world.actions[action]
        return self.grid.point(state, *anchor(world.moves, move))

    def neighbour(self, state: int, down: int, right: int) -> int:
        world = self.grid.world
        row, column = world.cell(state)
        return world.state(cell) if world.contains(cell := (row + down, column + right)) else state

    def heading(self, state: int) -> list[str]:
        world = self.grid.world
        lines = [f"{world.state_label(state)}  {describe_tile(world, world.symbol(state))}"]
        if world.wind and (wind := world.wind[world.cell(state)[1]]):
            lines.append(tr("Wind {wind}", wind=wind_text(wind)))
        return lines

    def legend_keys(self) -> list[Key]:
        """Each mark as it is drawn at this size."""
        scene, grid, keys = self.scene, self.grid, []
        is_marked = grid.side >= MARKED
        if scene.wrong is not None and is_marked:
            draw = symbols.draw_wrong if grid.detailed else symbols.draw_cross
            keys.append(Key(draw, tr("wrong action")))
        elif scene.wrong is not None:
            keys.append(Key(symbols.patch(colors().wrong), tr("wrong action (zoom in for marks)")))
        if has_key := scene.untried is not None and is_marked:
            draw = symbols.draw_untried if grid.detailed else symbols.draw_dot
            keys.append(Key(draw, tr("untried action")))
        if (name := scene.arrows_name) and grid.detailed:
            has_one = values.has_numbers(scene, grid) and not values.has_number_per_action(
                scene, grid
            )
            if has_one and values.by_action(scene, grid):
                name = tr("{arrows}, and its value", arrows=name)
            if scene.chances is not None:
                name = tr("{arrows}: longer is likelier", arrows=name)
            keys.append(Key(symbols.draw_arrow, name))
        if scene.route_name and scene.route:
            line = symbols.draw_band if scene.policy_first else symbols.line(colors().leap)
            keys.append(Key(line, scene.route_name))
        if any(grid.world.wind or ()):
            name = tr("wind, with gusts") if grid.world.gusts else tr("wind")
            keys.append(Key(symbols.draw_gust, name))
        if scene.has_untried and not has_key:
            keys.append(Key(symbols.patch(colors().floor), tr("untried")))
        return keys
