"""The canvas with its tools, its notices, and the choice of what it shows."""

from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction, QActionGroup, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from gridlab.gui.canvas.widget import Canvas
from gridlab.gui.editor import Editor
from gridlab.gui.learn import notices
from gridlab.gui.learn.scenes import Layer, Options, layers_of, scene_of
from gridlab.gui.running.moment import Moment
from gridlab.gui.running.session import Session
from gridlab.gui.widgets.commands import Command, make_actions
from gridlab.gui.widgets.controls import Card, Chooser, action_button
from gridlab.language import later, tr
from gridlab.pictures.map.scene import Scene
from gridlab.world import World
from gridlab.world.problems import Problem, problems

NARROW = 36  # ems
CHECKED_AT_ONCE = 2500  # cells
STEP_GLIDE_MS = 160
WALKING_GLIDE_MS = 140
FASTEST_GLIDE = 30  # steps a second

# fmt: off
LAYERS = (
    Command("actions", later("Action values"), later("Show Q, a triangle for each action"),
            "Alt+1", checkable=True),
    Command("states", later("State values"), later("Show one value for each cell"),
            "Alt+2", checkable=True),
    Command("visits", later("Visit counts"), later("Show how often each cell was acted in"),
            "Alt+3", checkable=True),
)
TRUTHS = (
    Command("learned", later("Learned"), later("Show what the agent has learned"),
            "Alt+4", checkable=True),
    Command("exact", later("Exact"), later("Show the exact answer, computed from the model"),
            "Alt+5", checkable=True),
    Command("difference", later("Difference"), later("Show learned minus exact"),
            "Alt+6", checkable=True),
)
MISTAKES = Command(
    "mistakes", later("Mark &mistakes"),
    later("Mark the cells whose greedy action is wrong (×) or untried (?)"),
    "Alt+7", later("Mistakes"), checkable=True)
# fmt: on


class MapCard(Card):
    def __init__(
        self, session: Session, walk: QAction, present: QAction, parent: QWidget | None = None
    ) -> None:
        super().__init__("", parent)
        self._session = session
        self.route_gamma: float | None = None
        self._kind = ""
        self._layer: Layer = "actions"
        self._shown: Moment | None = None
        self._checked: tuple[World | None, list[Problem]] = None, []
        self._unchecked: World | None = None
        self._check_timer = QTimer(self, singleShot=True, interval=400)
        self._check_timer.timeout.connect(self._check_late)
        self.canvas = Canvas(self)
        self.editor = Editor(session.document, self.canvas, self)
        self.commands = make_actions((*LAYERS, *TRUTHS, MISTAKES), self)
        self.chooser = Chooser({it.key: tr(it.text) for it in LAYERS}, self)
        self.chooser.setAccessibleName(tr("What the map shows"))
        self.chooser.setToolTip(tr("What the map shows"))
        self.line = notices.Line("", self)
        self.reference_line = notices.Line("muted", self)
        self._present_button = action_button(present, "compact")
        self._lay_out(walk)

        for table, slot in ((LAYERS, self._pick_layer), (TRUTHS, self._pick_truth)):
            group = QActionGroup(self)
            for command in table:
                group.addAction(self.commands[command.key])
            group.triggered.connect(slot)
        self.commands[session.truth].setChecked(True)
        self.commands["mistakes"].toggled.connect(self.redraw)
        self.chooser.chosen.connect(self._choose_layer)
        session.edited.connect(self.redraw)
        self.canvas.selected.connect(session.select)
        self.canvas.set_scene(Scene(session.document.world))

    @property
    def options(self) -> Options:
        return Options(self._layer, self.commands["mistakes"].isChecked(), self.route_gamma)

    def show_moment(self, moment: Moment) -> None:
        self._offer_layers(moment)
        found = self._problems_of(moment.world)
        scene = scene_of(moment, self.options, self.canvas.scene.scale)
        marked = [state for problem in found for state in problem.cells]
        self.canvas.set_scene(replace(scene, problems=marked), self._glide_ms(moment))
        self._shown = moment

        warnings = [problem.message for problem in found] + notices.warnings(moment)
        remarks = notices.remarks(moment, self._session.document, self.canvas.driving)
        role = "warning" if warnings else "info" if remarks else ""
        self.line.say("  ·  ".join(warnings + remarks), role)
        self._present_button.setVisible(moment.is_past)
        if (reference := moment.reference) is None:
            self.reference_line.say(tr("Solving…"), "muted")
        else:
            name = tr("Exact answer: {name}", name=reference.name)
            self.reference_line.say(name, "muted", reference.description)

    def redraw(self) -> None:
        if self._session.moment:
            self.show_moment(self._session.moment)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a narrow card, the two lines of text get more room."""
        is_narrow = self.width() < NARROW * self.fontMetrics().height()
        if is_narrow != self.line.wordWrap():
            self.line.setWordWrap(is_narrow)
            if is_narrow:
                self.body.insertWidget(self.body.count() - 1, self.reference_line)
            else:
                self._footer.insertWidget(len(TRUTHS) + 1, self.reference_line, 1000)

    def _problems_of(self, world: World) -> list[Problem]:
        if world is not self._unchecked and world != self._checked[0]:
            self._unchecked = world
            if world.size <= CHECKED_AT_ONCE:
                self._checked = world, problems(world)
            else:
                self._check_timer.start()
        return self._checked[1] if world == self._checked[0] else []

    def _check_late(self) -> None:
        """A large world is checked when the brush rests."""
        if self._unchecked is not None:
            self._checked = self._unchecked, problems(self._unchecked)
            self.redraw()

    def _lay_out(self, walk: QAction) -> None:
        tools, line, footer = QHBoxLayout(), QHBoxLayout(), QHBoxLayout()
        tools.addWidget(self.editor.bar, 1)
        tools.addWidget(self.chooser)
        line.addWidget(self.line, 1)
        line.addWidget(self._present_button)
        self._present_button.setFixedHeight(self.line.sizeHint().height())
        self._present_button.hide()
        footer.setSpacing(2)
        for command in TRUTHS:
            footer.addWidget(action_button(self.commands[command.key]))
        footer.addSpacing(10)
        footer.addWidget(self.reference_line, 1000)
        footer.addStretch(1)
        self._footer = footer
        footer.addWidget(action_button(self.commands["mistakes"], "compact"))
        footer.addWidget(action_button(walk, "compact"))
        self.body.setSpacing(2)
        self.body.addLayout(tools)
        self.body.addLayout(line)
        self.body.addWidget(self.canvas, 1)
        self.body.addLayout(footer)

    def _offer_layers(self, moment: Moment) -> None:
        if moment.snapshot.method.kind == self._kind:
            return
        self._kind, layers = moment.snapshot.method.kind, layers_of(moment.snapshot)
        self.chooser.clear()
        for command in LAYERS:
            self.commands[command.key].setEnabled(command.key in layers)
            if command.key in layers:
                self.chooser.addItem(tr(command.text), command.key)
        self._set_layer(layers[0])

    def _set_layer(self, layer: Layer) -> None:
        self._layer = layer
        self.commands[layer].setChecked(True)
        self.chooser.set_current(layer)

    def _choose_layer(self, layer: Layer) -> None:
        self._set_layer(layer)
        self.redraw()

    def _pick_layer(self, action: QAction) -> None:
        self._choose_layer(action.objectName())  # type: ignore[arg-type]

    def _pick_truth(self, action: QAction) -> None:
        self._session.show_truth(action.objectName())  # type: ignore[arg-type]

    def _glide_ms(self, moment: Moment) -> int:
        """0 unless the agent has taken exactly one more step."""
        if (before := self._shown) is None:
            return 0
        if moment.frame.walk is not None:
            return WALKING_GLIDE_MS if moment.walked == before.walked + 1 else 0
        if moment.steps_taken != before.steps_taken + 1:
            return 0
        if moment.frame.doing != "playing":
            return STEP_GLIDE_MS
        pace = self._session.pace
        return min(int(850 / pace), 400) if pace <= FASTEST_GLIDE else 0
