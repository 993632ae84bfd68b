from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QVBoxLayout, QWidget

from gridlab.gui.canvas.widget import Canvas
from gridlab.gui.editor import Editor, WorldPanel
from gridlab.gui.editor.tile_dialog import TileDialog
from gridlab.pictures.scene import Scene

Key, Button, Modifier = Qt.Key, Qt.MouseButton, Qt.KeyboardModifier


class Drawing(QWidget):
    """The editor as the window sets it up, and a user at it."""

    def __init__(self, qtbot, document):
        super().__init__()
        self.qtbot, self.document, self.refusals = qtbot, document, []
        self.canvas = Canvas(self)
        self.editor = Editor(document, self.canvas, self)
        self.panel = WorldPanel(document, self)
        layout = QVBoxLayout(self)
        for widget in (self.editor.bar, self.editor.table, self.canvas, self.panel):
            layout.addWidget(widget)
        document.changed.connect(self.place_the_table)
        self.editor.actions["transitions"].toggled.connect(self.place_the_table)
        self.place_the_table()
        self.editor.refused.connect(self.refusals.append)
        document.changed.connect(self.draw)
        self.draw()
        with qtbot.waitActive(self):
            self.show()
        self.canvas.setFocus()

    def place_the_table(self):
        command = self.editor.actions["transitions"]
        self.editor.table.setVisible(command.isEnabled() and command.isChecked())

    def draw(self):
        self.canvas.set_scene(Scene(self.document.world, selection=self.canvas.selection))

    @property
    def map(self):
        return "/".join(self.document.world.map)

    @property
    def steps(self):
        return self.document.undo_stack.count()

    def point(self, cell):
        return self.canvas.grid.span(cell, cell).center().toPoint()

    def keys(self, *keys, modifier=Modifier.NoModifier):
        for key in keys:
            self.qtbot.keyClick(QApplication.focusWidget(), key, modifier)

    def click(self, cell, button=Button.LeftButton, modifier=Modifier.NoModifier, lean=(0, 0)):
        self.qtbot.mouseClick(self.canvas, button, modifier, self.point(cell) + QPoint(*lean))

    def drag(self, first, *others, escape=False):
        self.qtbot.mousePress(self.canvas, Button.LeftButton, pos=self.point(first))
        for cell in others:
            self.qtbot.mouseMove(self.canvas, self.point(cell))
        if escape:
            self.keys(Key.Key_Escape)
        self.qtbot.mouseRelease(self.canvas, Button.LeftButton, pos=self.point(others[-1]))

    def dialog(self):
        [dialog] = [each for each in self.findChildren(TileDialog) if each.isVisible()]
        self.qtbot.waitUntil(dialog.isActiveWindow)
        return dialog
