"""The panes' maps, with the tools, the notices, and the choice of what the maps show."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QWidget

from gridlab.gui.canvas.widget import Canvas
from gridlab.gui.learn import notices
from gridlab.gui.learn.pane import Pane
from gridlab.gui.learn.scenes import Layer, SceneOptions, layers_of
from gridlab.gui.learn.state import LearnState
from gridlab.gui.running.moment import Moment, Truth
from gridlab.gui.running.session import Session
from gridlab.gui.widgets.commands import Command, make_actions
from gridlab.gui.widgets.controls import GAP, Card, Chooser, action_button, plain_label
from gridlab.gui.widgets.line import MessageLine
from gridlab.gui.widgets.row import ControlRow
from gridlab.gui.widgets.theme import is_type_large
from gridlab.language import later, tr
from gridlab.pictures.picture import MapZoom
from gridlab.pictures.scene import Flag, Scene
from gridlab.world import MDP, Name
from gridlab.world.grid import World
from gridlab.world.grid.problems import Problem, problems

CHECKED_AT_ONCE = 2500  # cells
FEW_CELLS = 5  # along a side

# fmt: off
LAYERS = (
    Command("actions", later("Action values"), later("Show Q, a value for each action"),
            "Alt+1", checkable=True),
    Command("states", later("State values"), later("Show one value for each state"),
            "Alt+2", checkable=True),
    Command("policy", later("Policy"), later("Show the policy as large arrows, with its route"),
            "Alt+8", checkable=True),
    Command("visits", later("Visit counts"), later("Show how often the agent acted in each state"),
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
    later("Mark the states whose greedy action is wrong (×) or untried (?)"),
    "Alt+7", later("Mistakes"), checkable=True)
# fmt: on


class MapCard(Card):
    pane_added = Signal(object)

    def __init__(
        self, session: Session, state: LearnState, walk: QAction, present: QAction, parent: QWidget
    ) -> None:
        super().__init__("", parent)
        self._session, self._state = session, state
        self.route_gamma: float | None = None
        self.tells_of_faults = True  # unless the table of transitions is there to do so
        self.flags: dict[int, Sequence[Flag]] = {}  # more marked cells, by the pane's index
        self.panes: list[Pane] = []  # those beyond the number of runs are hidden
        self._layer: Layer = "actions"
        self._said_of: object = None
        self._layers: tuple[Layer, ...] = ()
        self._checked: tuple[World | None, list[Problem]] = None, []
        self._unchecked: World | None = None
        self._check_timer = QTimer(self, singleShot=True, interval=400)
        self._check_timer.timeout.connect(self._check_late)
        self.commands = make_actions((*LAYERS, *TRUTHS, MISTAKES), self)
        self.chooser = Chooser({it.key: tr(it.text) for it in LAYERS}, self)
        self.chooser.setAccessibleName(tr("What the map shows"))
        self.chooser.setToolTip(tr("What the map shows"))
        self.line = MessageLine("", self)
        self.reference_label = plain_label("", "muted")
        self._present_button = action_button(present, "slim")
        self._lay_out(walk)
        self._add_pane()

        for table, slot in ((LAYERS, self._pick_layer), (TRUTHS, self._pick_truth)):
            group = QActionGroup(self)
            for command in table:
                group.addAction(self.commands[command.key])
            group.triggered.connect(slot)
        self.commands[session.truth].setChecked(True)
        self.commands["mistakes"].toggled.connect(self.redraw)
        self.chooser.chosen.connect(self._choose_layer)
        session.edited.connect(self.redraw)

    @property
    def canvas(self) -> Canvas:
        """That of the run which has the focus."""
        return self.panes[min(self._session.focus, len(self.panes) - 1)].canvas

    @property
    def options(self) -> SceneOptions:
        return SceneOptions(self._layer, self.commands["mistakes"].isChecked(), self.route_gamma)

    def add_tools(self, bar: QWidget) -> None:
        self._tools.insertWidget(0, bar, 1)

    def add_closing_line(self, line: QWidget) -> None:
        self.body.insertWidget(self.body.indexOf(self._footer), line)

    def stand_abreast(self, is_abreast: bool) -> None:
        directions = QBoxLayout.Direction
        self._maps.setDirection(directions.LeftToRight if is_abreast else directions.TopToBottom)
        self._maps.setSpacing(GAP * is_abreast)

    def hasHeightForWidth(self) -> bool:
        return False

    def redraw(self) -> None:
        if not (moments := self._session.moments):
            return
        focused = moments[self._session.focus]
        self._offer_layers(moments)
        while len(self.panes) < len(moments):
            self._add_pane()
        found = self._problems_of(focused.world)
        cells = [state for problem in found for state in problem.cells]
        for index, pane in enumerate(self.panes):
            pane.setVisible(index < len(moments))
        shown = list(zip(self.panes, moments, strict=False))
        scenes = _on_one_scale([pane.scene_for(moment, self.options) for pane, moment in shown])
        for (pane, moment), scene in zip(shown, scenes, strict=True):
            flags = [*scene.flags, *self.flags.get(moment.index, ())]
            pane.canvas.follows = moment.frame.doing not in ("racing", "searching")
            pane.show_scene(replace(scene, problems=[*scene.problems, *cells], flags=flags), moment)
        self._say([problem.message for problem in found], moments)
        self._present_button.setVisible(focused.is_past)
        if (reference := focused.reference) is None:
            self.reference_label.setText(tr("Solving…"))
        else:
            self.reference_label.setText(tr("Exact answer: {name}", name=reference.name))
            self.reference_label.setToolTip(reference.description)

    def _say(self, warnings: list[str], moments: Sequence[Moment]) -> None:
        document, is_driving = self._session.document, self.canvas.driving
        warnings += [document.world.fault] * bool(document.world.fault and self.tells_of_faults)
        warnings += _merged(moments, [notices.warnings(it) for it in moments])
        remarks = _merged(moments, [notices.remarks(it, document, is_driving) for it in moments])
        if moments[0].frame.history.version != self._said_of:
            self._said_of = moments[0].frame.history.version
            self.line.say("", "")  # it gives back the height that the last run's notices took
        role = "warning" if warnings else "info" if remarks else ""
        self.line.say("  ·  ".join(warnings + remarks), role)

    def _add_pane(self) -> None:
        pane, index = Pane(self._session, self.panes, self), len(self.panes)
        self.panes.append(pane)
        self._maps.addWidget(pane, 1)
        pane.canvas.set_view(self._state.zoom)
        pane.canvas.view_changed.connect(self._share_zoom)
        pane.canvas.selected.connect(lambda entry: self._select(index, entry))
        pane.canvas.has_loose_states = True
        pane.canvas.moved.connect(self._keep_places)
        self.pane_added.emit(pane)

    def _keep_places(self, places: dict[Name, tuple[float, float]]) -> None:
        document = self._session.document
        document.edit_world(document.world.replace(places=places), tr("Move a state"))

    def _select(self, index: int, entry: tuple[int, int | None] | None) -> None:
        if index != self._session.focus:
            self._session.set_focus(index)
        self._session.select(entry)

    def _share_zoom(self, view: MapZoom) -> None:
        self._state.zoom = view
        for pane in self.panes:
            pane.canvas.set_view(view)

    def _problems_of(self, world: MDP) -> list[Problem]:
        if not isinstance(world, World):
            return []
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
        self._tools, line, self._maps = QHBoxLayout(), QHBoxLayout(), QHBoxLayout()
        self._maps.setSpacing(GAP)
        line.addWidget(self.line, 1)
        line.addWidget(self._present_button)
        self._present_button.hide()
        footer = self._footer = ControlRow(parent=self)
        for command in TRUTHS:
            footer.add(action_button(self.commands[command.key]))
        self.reference_label.setContentsMargins(10, 0, 10, 0)
        footer.add(self.reference_label, extra=3)
        footer.items.addStretch(1)
        footer.add(action_button(self.commands["mistakes"], "compact"), extra=2)
        # On a projector the tools come out only to paint, and Greedy walk is in the status bar.
        if is_type_large():
            footer.add(self.chooser)
            rows = self._tools, self._maps, line
        else:
            footer.add(action_button(walk, "compact"), extra=1)
            self._tools.addWidget(self.chooser)
            rows = self._tools, line, self._maps
        self.body.setSpacing(2)
        for row in rows:
            self.body.addLayout(row, row is self._maps)
        self.body.addWidget(footer)

    def _offer_layers(self, moments: Sequence[Moment]) -> None:
        layers = tuple(dict.fromkeys(layer for it in moments for layer in layers_of(it.snapshot)))
        if layers != self._layers:
            self._layers = layers
            self.chooser.clear()
            for command in LAYERS:
                self.commands[command.key].setEnabled(command.key in layers)
                if command.key in layers:
                    self.chooser.addItem(tr(command.text), command.key)
        if self._state.layer_kind != (kind := moments[0].snapshot.method.kind):
            self._state.layer, self._state.layer_kind = None, kind
        # From the back of a hall, arrows can be read where four numbers in a cell cannot.
        is_crowded = (
            is_type_large()
            and isinstance(world := moments[0].world, World)
            and max(world.shape) > FEW_CELLS
        )
        usual: Layer = "policy" if is_crowded and layers[0] == "actions" else layers[0]
        chosen = self._state.layer
        self._layer = chosen if chosen is not None and chosen in layers else usual
        self.commands[self._layer].setChecked(True)
        self.chooser.set_current(self._layer)

    def _choose_layer(self, layer: str) -> None:
        self._state.layer = cast(Layer, layer)
        self.redraw()

    def _pick_layer(self, action: QAction) -> None:
        # A new window sets all switches as they were, which is no choice of the user's.
        if self.window().isVisible():
            self._choose_layer(action.objectName())

    def _pick_truth(self, action: QAction) -> None:
        self._session.show_truth(cast(Truth, action.objectName()))


def _on_one_scale(scenes: list[Scene]) -> list[Scene]:
    """So that one colour means one value on all the maps."""
    scales = [scene.scale for scene in scenes if scene.scale is not None]
    if len(scales) < max(len(scenes), 2):
        return scenes
    lowest, highest = min(scales, key=lambda it: it.low), max(scales, key=lambda it: it.high)
    shared = replace(
        lowest,
        high=highest.high,
        cut_low=any(it.cut_low for it in scales),
        cut_high=any(it.cut_high for it in scales),
        taken=(min(it.in_use[0] for it in scales), max(it.in_use[1] for it in scales)),
    )
    return [replace(scene, scale=shared) for scene in scenes]


def _merged(moments: Sequence[Moment], texts: list[list[str]]) -> list[str]:
    """What holds for every run is said once, and the rest with the run's letter."""
    shared = [text for text in texts[0] if all(text in others for others in texts)]
    return shared + [
        f"{moment.letter}: {text}"
        for moment, own in zip(moments, texts, strict=True)
        for text in own
        if text not in shared
    ]
