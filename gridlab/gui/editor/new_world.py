"""Asks what a new world should start as, and shows it before it is made."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from gridlab.errors import InputError
from gridlab.files.contents import WorldFile
from gridlab.files.worlds import read_built_in
from gridlab.gui.canvas.widget import Canvas
from gridlab.gui.widgets.controls import Form, Notice, Segmented, dialog_buttons, plain_label
from gridlab.gui.widgets.number_box import NumberBox
from gridlab.language import tr
from gridlab.pictures.scene import Scene
from gridlab.world import MDP
from gridlab.world.grid import MAX_SIDE, World, edits
from gridlab.world.grid.generate import maze, random_world
from gridlab.world.grid.tiles import GOAL, START
from gridlab.world.listed import ListedMDP


def ask_new_world(parent: QWidget | None) -> WorldFile | None:
    dialog = NewWorldDialog(parent)
    world = dialog.world if dialog.exec() else None
    dialog.deleteLater()
    return WorldFile(world) if world else None


class NewWorldDialog(QDialog):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("New world"))
        self.world: MDP | None = None
        self.kind = Segmented(
            {
                "empty": tr("Empty grid"),
                "maze": tr("Maze"),
                "random": tr("Random world"),
                "listed": tr("Any MDP"),
            }
        )
        self._form = Form()
        size, share = (1, MAX_SIDE, 1), (0, 1, 0.05)
        self.rows = self._field(tr("Rows"), tr("The height of the map"), size, 7)
        self.columns = self._field(tr("Columns"), tr("The width of the map"), size, 11)
        self.seed = self._field(tr("Seed"), tr("One seed gives one world"), (0, 2**32 - 1, 1), 0)
        self.walls = self._field(tr("Walls"), tr("The share of cells that are walls"), share, 0.2)
        self.cliffs = self._field(tr("Cliffs"), tr("The share that are cliffs"), share, 0.05)
        self.holes = self._field(tr("Holes"), tr("The share that are holes"), share, 0)
        self._about = plain_label(
            tr(
                "A world with no map, like this one. You type its states, actions, probabilities "
                "and rewards in a table, or paste them from a spreadsheet."
            )
        )
        self._about.setWordWrap(True)
        self._form.addRow(self._about)
        self.preview, self.notice = Canvas(self), Notice()
        self.preview.setAccessibleName(tr("Preview"))
        self.preview.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.preview.setMinimumSize(460, 320)
        self.buttons = dialog_buttons(self, tr("Create"))

        layout = QGridLayout(self)
        layout.setContentsMargins(16, 14, 16, 14)
        layout.setSpacing(12)
        layout.addWidget(self.kind, 0, 0, 1, 2, Qt.AlignmentFlag.AlignLeft)
        layout.addLayout(self._form, 1, 0)
        layout.addWidget(self.preview, 1, 1)
        layout.addWidget(self.notice, 2, 0, 1, 2)
        layout.addWidget(self.buttons, 3, 0, 1, 2)
        layout.setColumnMinimumWidth(0, 9 * self.fontMetrics().height())
        layout.setColumnStretch(1, 1)
        self.kind.chosen.connect(self._generate)
        self._generate()
        self.resize(self.minimumSizeHint())

    def accept(self) -> None:
        for box in self.findChildren(NumberBox):
            box.interpretText()
        if self.world:
            super().accept()

    def _field(
        self, name: str, tip: str, limits: tuple[float, float, float], value: float
    ) -> NumberBox:
        box = NumberBox(*limits, whole=limits[2] == 1)
        box.set_value(value)
        box.committed.connect(self._generate)
        self._form.add(name, box, tip)
        return box

    def _generate(self) -> None:
        kind = self.kind.current
        self._form.setRowVisible(self._about, kind == "listed")
        self._form.setRowVisible(self.seed, kind in ("maze", "random"))
        for box in (self.rows, self.columns):
            self._form.setRowVisible(box, kind != "listed")
        for box in (self.walls, self.cliffs, self.holes):
            self._form.setRowVisible(box, kind == "random")
        try:
            self.world = self._chosen_world()
        except InputError as error:
            self.world = None
            self.notice.say(str(error))
        else:
            self.notice.say("")
            shown = read_built_in("bear").world if kind == "listed" else self.world
            self.preview.set_scene(Scene(shown, rulers=False))

    def _chosen_world(self) -> MDP:
        if self.kind.current == "listed":
            return ListedMDP.draft([])
        rows, columns, seed = (int(box.number) for box in (self.rows, self.columns, self.seed))
        if self.kind.current == "maze":
            return maze(rows, columns, seed)
        if self.kind.current == "random":
            shares = self.walls.number, self.cliffs.number, self.holes.number
            return random_world(rows, columns, seed, *shares)
        floor = edits.resize(World.of("."), rows, columns)
        return edits.paint(edits.paint(floor, [(rows - 1, 0)], START), [(0, columns - 1)], GOAL)
