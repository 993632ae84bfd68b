"""Draws a backup diagram in the book's signs, on its side: ○ a state, ● an action, ■ the end."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from gridlab.engine.wording.notation import number
from gridlab.gui.learn.backup_tree import Node, backup_tree
from gridlab.gui.running.moment import Moment
from gridlab.gui.widgets.controls import plain_label
from gridlab.gui.widgets.side_card import SideCard
from gridlab.language import tr
from gridlab.pictures.colors import colors

Align = Qt.AlignmentFlag


class BackupCard(SideCard):
    least_lines, growth = 12, 0.5

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(tr("Backup diagram"), parent)
        self.diagram = Diagram(self)
        self.diagram.setToolTip(
            tr("○ is a state, ● an action and ■ the end. Dashed lines are not sampled.")
        )
        key = plain_label(tr("Solid: sampled. Blue: bootstrapped."), "muted")
        key.setWordWrap(True)
        self.body.addWidget(self.diagram, 1)
        self.body.addWidget(key)

    def show_moment(self, moment: Moment) -> None:
        update = moment.update
        if update is None:
            self.diagram.show_tree(None, "")
        else:
            self.diagram.show_tree(backup_tree(moment.explained[0], update), number(update["old"]))


class Diagram(QWidget):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.tree: Node | None = None
        self._root_text = ""
        self.setAccessibleName(tr("Backup diagram"))

    def show_tree(self, tree: Node | None, root_text: str) -> None:
        self.tree, self._root_text = tree, root_text
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, 6 * self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.tree is None:
                painter.setPen(colors().muted)
                painter.drawText(self.rect(), Align.AlignCenter, tr("No update at this moment"))
                return
            font = QFont(self.font())
            font.setPointSizeF(0.88 * font.pointSizeF())
            painter.setFont(font)
            self._em = em = painter.fontMetrics().height()
            widest = max(map(painter.fontMetrics().horizontalAdvance, _texts(self.tree)))
            self._across = (self.width() - 1.9 * em - widest) / _depth(self.tree)
            self._down = min(self.height() / _leaves(self.tree), 1.5 * em)
            root = QPointF(1.2 * em, self.height() / 2)
            self._draw(painter, self.tree, root, colors().updated)
            self._write(painter, root + QPointF(0, em), self._root_text, colors().updated)

    def _draw(self, painter: QPainter, node: Node, point: QPointF, color: QColor) -> None:
        c, em = colors(), self._em
        top = point.y() - self._down * _leaves(node) / 2
        for child in node.children:
            height = self._down * _leaves(child)
            end = QPointF(point.x() + self._across, top + height / 2)
            top += height
            style = Qt.PenStyle.SolidLine if child.is_sampled else Qt.PenStyle.DashLine
            painter.setPen(QPen(c.ink if child.is_sampled else c.faint, 1.3, style))
            painter.drawLine(point, end)
            if len(node.children) > 1 or not child.is_sampled:
                self._write(painter, point + (end - point) * 0.68, child.edge, c.muted, c.card)
            else:
                self._write(painter, (point + end) / 2 - QPointF(0, 0.6 * em), child.edge, c.ink)
            self._draw(painter, child, end, c.source if child.is_source else c.ink)
        self._write(painter, point - QPointF(0.3 * em, 0.95 * em), node.fan, c.ink)
        self._draw_sign(painter, node, point, color)
        painter.setPen(color if node.is_source else c.muted)
        beside = QRectF(point.x() + 0.5 * em, point.y() - em, self.width(), 2 * em)
        painter.drawText(beside, Align.AlignVCenter, node.text)

    def _draw_sign(self, painter: QPainter, node: Node, point: QPointF, color: QColor) -> None:
        radius = min(self._em * (0.2 if node.shape == "action" else 0.32), 0.42 * self._down)
        painter.setPen(QPen(color, 1.5))
        painter.setBrush(colors().card if node.shape == "state" else color)
        if node.shape == "gap":
            self._write(painter, point, " ··· ", color, colors().card)
        elif node.shape == "end":
            painter.drawRect(QRectF(point.x() - radius, point.y() - radius, 2 * radius, 2 * radius))
        else:
            painter.drawEllipse(point, radius, radius)

    def _write(
        self,
        painter: QPainter,
        centre: QPointF,
        text: str,
        color: QColor,
        ground: QColor | None = None,
    ) -> None:
        box = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text), 0.8 * self._em)
        box.moveCenter(centre)
        box.moveLeft(max(box.left(), 0))
        if ground is not None:
            painter.fillRect(box, ground)
        painter.setPen(color)
        painter.drawText(box, Align.AlignCenter | Qt.TextFlag.TextDontClip, text)


def _leaves(node: Node) -> int:
    return sum(map(_leaves, node.children)) or 1


def _texts(node: Node) -> list[str]:
    return [node.text, *(text for child in node.children for text in _texts(child))]


def _depth(node: Node) -> int:
    return max((1 + _depth(child) for child in node.children), default=0)
