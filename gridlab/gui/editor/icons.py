"""Small pictures of the tools and the tiles, in the current theme."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from gridlab.pictures.colors import colors
from gridlab.pictures.lettering import Typeface, Writer
from gridlab.pictures.map.shapes import pen
from gridlab.pictures.map.terrain import tile_color
from gridlab.shipped import RESOURCES
from gridlab.world.grid import Tile
from gridlab.world.grid.tiles import FLOOR, START, WALL

_SIDE = 64  # large enough to be scaled down for any screen


def tool_icon(key: str) -> QIcon:
    drawing = (RESOURCES / "style" / "tools.svg").read_text(encoding="utf-8")
    icon = QIcon()
    for state, color in ((QIcon.State.Off, colors().ink), (QIcon.State.On, colors().accent)):
        pixmap = _blank()
        renderer = QSvgRenderer(drawing.replace("currentColor", color.name()).encode())
        with QPainter(pixmap) as painter:
            renderer.render(painter, key, QRectF(pixmap.rect()))
        icon.addPixmap(pixmap, QIcon.Mode.Normal, state)
    return icon


def tile_icon(symbol: str, tile: Tile | None) -> QIcon:
    c, pixmap = colors(), _blank()
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(pen(c.faint, 3) if symbol == FLOOR or c.dark else Qt.PenStyle.NoPen)
        painter.setBrush(tile_color(symbol, tile))
        painter.drawRoundedRect(QRectF(4, 4, _SIDE - 8, _SIDE - 8), 12, 12)
        if symbol not in (FLOOR, WALL):
            ink = c.card if symbol == START else QColor(Qt.GlobalColor.white)
            Writer(painter, Typeface(40, "bold"), ink).write(_SIDE / 2, _SIDE / 2 - 1, symbol)
    return QIcon(pixmap)


def _blank() -> QPixmap:
    pixmap = QPixmap(_SIDE, _SIDE)
    pixmap.fill(Qt.GlobalColor.transparent)
    return pixmap
