"""The Run menu: what can be asked of the run, and when."""

import sys
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from gridlab.engine import stops
from gridlab.errors import InputError
from gridlab.gui.running.controller import RunController
from gridlab.gui.running.kept_edits import has_edits_to_keep, with_edits_kept
from gridlab.gui.running.moment import Moment
from gridlab.gui.running.session import Session
from gridlab.gui.widgets.asking import complain
from gridlab.gui.widgets.commands import Command, make_actions
from gridlab.gui.widgets.number_dialog import ask_number
from gridlab.language import later, tr
from gridlab.methods.parameters import MAX_EPISODES
from gridlab.methods.records import Status
from gridlab.world.dynamics import MAX_REWARD
from gridlab.world.grid import World


def _keys(function_key: str, plain: str) -> str:
    """A Mac needs Fn for the function keys and takes some for itself, so it gets only the other."""
    return plain if sys.platform == "darwin" else f"{function_key}; {plain}"


# fmt: off
COMMANDS = (
    Command("reset", later("&Reset"), later("Forget what was learned, and start again"),
            _keys("F3", "Ctrl+Shift+R")),
    Command("back", later("Step &back"), later("Go back one step"), _keys("F4", "Ctrl+B"),
            later("◀ Back")),
    Command("step", later("&Step"), later("Take one step"), _keys("F5", "Ctrl+J"),
            later("Step ▶")),
    Command("play", later("&Play"), later("Play at the chosen pace, or pause"),
            _keys("F6", "Ctrl+Return")),
    Command("finish", later("&Finish episode"), later("Go to the end of this episode"),
            _keys("F7", "Ctrl+Shift+J")),
    Command("finish_phase", later("Finish the p&hase"),
            later("Go to the end of this evaluation or improvement of the policy"),
            _keys("Shift+F7", "Ctrl+Shift+E")),
    Command("race", later("F&ull speed"), later("Learn as fast as possible"),
            _keys("F8", "Ctrl+Shift+Return")),
    Command("walk", later("Watch the &greedy policy"),
            later("Watch the greedy policy walk, without exploring or learning"),
            _keys("F9", "Ctrl+Shift+G"), later("Greedy walk")),
    Command("finer", later("Finer s&teps"),
            later("Step and Back go by parts: choose, act, form the target, update"),
            _keys("Ctrl+F5", "Ctrl+I"), checkable=True),
    Command("drive", later("&Drive"),
            later("Choose the agent's actions with the arrow keys while it learns"), "Ctrl+D",
            checkable=True),
    Command("back_episode", later("Back an &episode"),
            later("Go back to the end of the episode before"), _keys("Shift+F4", "Ctrl+Shift+B")),
    Command("go_to", later("Go t&o episode…"),
            later("Go back, or learn on, to the end of an episode"), "Ctrl+G"),
    Command("present", later("Go to the prese&nt"), later("Go to the run's latest step"),
            _keys("Shift+F5", "Ctrl+Shift+N"), later("To the present")),
    Command("previous_update", later("Pre&vious update of the selection"),
            later("Go back to the step that last changed the selected entry"), "Ctrl+[",
            later("◀ Previous update")),
    Command("next_update", later("Ne&xt update of the selection"),
            later("Go on to the step that next changes the selected entry"), "Ctrl+]",
            later("Next update ▶")),
    Command("second_agent", later("A second &agent"),
            later("Run a second agent beside the first, to see how they differ"), "",
            later("Second agent"), checkable=True),
    Command("keep_edits", later("&Keep these edits"),
            later("Make the edits of this run part of the world, to happen again in every run")),
    Command("until_differ", later("The two agents &differ"),
            later("Go to the next update that the two agents make differently"),
            "Ctrl+Shift+D", later("Next difference")),
    Command("biggest_difference", later("They differ &most"),
            later("Go to the update, in the whole run, in which the two agents differ most"),
            "Ctrl+Shift+M", later("Biggest difference")),
    Command("until_off_policy", later("&Q-learning would differ"),
            later("Run until Sarsa forms a target that Q-learning would have formed differently")),
    Command("until_fall", later("A &fall"), later("Run until the agent falls"), "Ctrl+F"),
    Command("until_goal", later("The &goal"), later("Run until the agent reaches a goal")),
    Command("until_exploring", later("An &exploring action"),
            later("Run until the agent takes an action that is not greedy")),
    Command("until_visit", later("A &visit to the selected state"),
            later("Run until the agent comes to the selected state")),
    Command("until_change", later("A &change of the selected state's greedy action"),
            later("Run until the best action of the selected state changes")),
    Command("until_error", later("A &surprise (TD error) above…"),
            later("Run until a target is far from the value that it updates")),
    Command("until_optimal", later("The greedy policy is &optimal"),
            later("Run until the greedy policy is a best one, by the exact answer")),
)
# fmt: on


class RunCommands(QObject):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._parent = session, parent
        self._threshold = 10.0
        self._labels: tuple[bool, bool] | None = None
        self.actions = make_actions(COMMANDS, self)
        send = session.send
        handlers: dict[str, Callable[[], object]] = {
            "reset": partial(send, RunController.reset, "halt"),
            "back": lambda: send(partial(RunController.back, is_fine=self._is_fine)),
            "step": lambda: send(partial(RunController.step, is_fine=self._is_fine)),
            "play": self._play_or_pause,
            "finish": partial(send, RunController.finish_episode),
            "finish_phase": partial(send, RunController.finish_phase),
            "race": partial(send, RunController.race),
            "walk": partial(send, RunController.walk),
            "back_episode": partial(send, RunController.back_an_episode),
            "go_to": self._go_to_episode,
            "present": partial(send, RunController.go_to_the_present, "long"),
            "previous_update": partial(self._find_update, RunController.find_previous),
            "next_update": partial(self._find_update, RunController.find_next),
            "second_agent": session.document.add_or_remove_second,
            "keep_edits": self._keep_edits,
            "until_differ": partial(send, RunController.go_to_the_next_difference),
            "biggest_difference": partial(send, RunController.go_to_the_biggest_difference),
            "until_off_policy": partial(send, RunController.run_until_q_learning_would_differ),
            "until_fall": partial(self._run_until, stops.at_a_fall, tr("Stopped at a fall.")),
            "until_goal": partial(self._run_until, stops.at_the_goal, tr("Stopped at the goal.")),
            "until_exploring": partial(
                self._run_until, stops.at_exploration, tr("Stopped at an exploring action.")
            ),
            "until_visit": partial(
                self._run_until_at_selection,
                stops.at_a_visit,
                tr("Stopped at a visit to the selected state."),
            ),
            "until_change": partial(
                self._run_until_at_selection,
                stops.at_a_greedy_change,
                tr("The selected state has a new greedy action."),
            ),
            "until_error": self._run_until_an_error,
            "until_optimal": self._run_until_optimal,
        }
        for key, handler in handlers.items():
            self.actions[key].triggered.connect(lambda _=False, handler=handler: handler())

    def show_moment(self, moment: Moment) -> None:
        snapshot, method = moment.snapshot, moment.snapshot.method
        walks, chooses, world = method.family.can("walk"), method.learns != "given", snapshot.world
        goes_on = snapshot.status == Status.RUNNING
        acts = goes_on and walks
        is_entry = moment.selection is not None and world.has_actions[moment.selection[0]]
        moments, document = self._session.moments, self._session.document
        shapes = [it.snapshot.table.shape for it in moments]
        self.actions["second_agent"].setChecked(document.second is not None)
        enabled = {
            "finish_phase": method.has_phases,
            "keep_edits": has_edits_to_keep([it.frame for it in moments], document.world),
            "until_differ": len(shapes) == 2 and shapes[0] == shapes[1],
            "biggest_difference": len(shapes) == 2 and shapes[0] == shapes[1],
            "until_off_policy": acts and (method.estimate, method.reach) == ("sample", "step"),
            "walk": chooses,
            "drive": moments[0].frame.source == "own"
            and all(it.snapshot.family.can("drive") for it in moments),
            "present": moment.is_past,
            "previous_update": is_entry,
            "next_update": is_entry and goes_on,
            "until_fall": acts,
            "until_goal": acts,
            "until_exploring": acts and chooses and moment.frame.source == "own",
            "until_visit": goes_on and moment.selection is not None,
            "until_change": goes_on and chooses and is_entry,
            "until_error": goes_on,
            "until_optimal": goes_on and chooses,
        }
        for key, is_enabled in enabled.items():
            self.actions[key].setEnabled(bool(is_enabled))
        self.actions["until_fall"].setVisible(isinstance(world, World))
        self.actions["until_goal"].setVisible(isinstance(world, World))
        if not enabled["drive"]:
            self.actions["drive"].setChecked(False)
        if self._labels != (labels := (walks, bool(self._session.doing))):
            self._labels = labels
            self.actions["play"].setText(tr("&Pause") if self._session.doing else tr("&Play"))
            self.actions["finish"].setText(tr("&Finish episode") if walks else tr("&Finish sweep"))

    @property
    def _is_fine(self) -> bool:
        return self.actions["finer"].isChecked()

    def _play_or_pause(self) -> None:
        # Until the worker has answered, only it knows whether it is playing.
        if self._session.doing:
            self._session.pause()
        else:
            self._session.send(RunController.play_or_pause)

    def _go_to_episode(self) -> None:
        moment = self._session.moment
        now = moment.episode if moment else 1
        episode = ask_number(
            self._parent, tr("Go to the end of episode"), now, 1, MAX_EPISODES, whole=True
        )
        if episode is not None:
            self._session.send(partial(RunController.go_to_episode, episode=int(episode)), "long")

    def _find_update(self, find: Callable[[RunController, stops.Stop], None]) -> None:
        if entry := self._session.selection:
            self._session.send(lambda controller: find(controller, stops.at_an_update(*entry)))

    def _run_until(self, stop: stops.Stop, news: str) -> None:
        self._session.send(partial(RunController.run_until, stop=stop, news=news))

    def _run_until_at_selection(self, stop_at: Callable[[int], stops.Stop], news: str) -> None:
        if entry := self._session.selection:
            self._run_until(stop_at(entry[0]), news)

    def _run_until_an_error(self) -> None:
        question = tr("Stop where target and value differ (|δ|) by more than")
        if (
            threshold := ask_number(self._parent, question, self._threshold, 0, MAX_REWARD)
        ) is not None:
            self._threshold = threshold
            self._run_until(stops.at_an_error_above(threshold), tr("Stopped at a large error."))

    def _run_until_optimal(self) -> None:
        moment = self._session.moment if self._session.is_caught_up else None
        known = moment.reference if moment and not self._session.doing else None
        self._session.send(partial(RunController.run_until_optimal, known=known))

    def _keep_edits(self) -> None:
        session, document = self._session, self._session.document
        try:
            world = with_edits_kept([it.frame for it in session.moments], document.world)
        except InputError as error:
            complain(self._parent, str(error))
            return
        # In the past, any change of the document would drop the edits that came after.
        session.send(RunController.go_to_the_present)
        document.edit_world(world, tr("Keep these edits"))
        session.said.emit(tr("Kept. Every new run and every comparison now makes these changes."))
