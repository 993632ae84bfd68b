"""The bar of buttons, pace and timeline above the Learn view."""

from collections.abc import Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSlider, QWidget

from gridlab.gui.learn.timeline import TimelineSlider
from gridlab.gui.running.moment import Moment
from gridlab.gui.running.session import Session
from gridlab.gui.widgets.controls import action_button, em, plain_label
from gridlab.gui.widgets.counter import CounterLabel
from gridlab.gui.widgets.row import ControlRow
from gridlab.language import tr
from gridlab.methods.catalogue.family import EPISODES

PACES = (1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000)  # steps a second
BUTTONS = ("reset", "back", "step", "play", "finish", "race")


class Transport(ControlRow):
    def __init__(
        self, session: Session, actions: Mapping[str, QAction], parent: QWidget | None = None
    ) -> None:
        super().__init__(4, parent)
        self._session = session
        self.buttons = {
            key: action_button(actions[key], "primary" * (key == "play")) for key in BUTTONS
        }
        self.pace = QSlider(Qt.Orientation.Horizontal, self)
        self.pace.setRange(0, len(PACES) - 1)
        self.pace.setPageStep(2)
        self.pace.setValue(PACES.index(int(session.pace)))
        self.pace.setAccessibleName(tr("Pace"))
        self.pace.setToolTip(tr("Steps a second while playing"))
        self._pace_text = plain_label("", "muted")
        self.timeline = TimelineSlider(self)
        self.position = CounterLabel()
        self.position.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)

        # Fixed widths, so that nothing moves as the words and numbers change.
        width_of = self.fontMetrics().horizontalAdvance
        longest = max(width_of(tr("&Pause")), width_of(tr("&Play")))
        self.buttons["play"].setFixedWidth(longest + 3 * em(self) + 8)
        finish = max(width_of(tr("&Finish episode")), width_of(tr("&Finish sweep")))
        self.buttons["finish"].setFixedWidth(finish + em(self) + 10)
        self.pace.setFixedWidth(6 * em(self))
        self._pace_text.setFixedWidth(width_of(self._pace_words(PACES[-1])) + 4)
        self.position.usual_text = tr(EPISODES.position, n=1000, step=100)

        self.timeline.setMinimumWidth(6 * em(self))
        for button in self.buttons.values():
            self.add(button)
        self.items.addSpacing(10)
        self.add(plain_label(tr("Pace")), extra=4)
        self.add(self.pace, extra=1)
        self.add(self._pace_text, extra=2)
        self.add(plain_label(tr("Timeline")), extra=4)
        self.add(self.timeline, 1)
        self.keep_edits = action_button(actions["keep_edits"], "compact")
        self.add(self.keep_edits)
        self.keep_edits.setVisible(actions["keep_edits"].isEnabled())
        actions["keep_edits"].enabledChanged.connect(self.keep_edits.setVisible)
        self.add(self.position, extra=3)  # the status bar then says it
        self.pace.valueChanged.connect(self._set_pace)
        self.timeline.sought.connect(session.seek)
        self._pace_text.setText(self._pace_words(session.pace))

    def show_moment(self, moment: Moment) -> None:
        if self._session.is_caught_up:
            self.timeline.show_moment(moment)
        self.position.say(moment.snapshot.position)

    @staticmethod
    def _pace_words(pace: float) -> str:
        return tr("{pace:,.0f}/s", pace=pace)

    def _set_pace(self, notch: int) -> None:
        self._pace_text.setText(self._pace_words(PACES[notch]))
        self._session.set_pace(PACES[notch])
