"""The status bar: what the run is doing, and the latest news."""

from collections import deque
from time import perf_counter

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStatusBar, QWidget

from gridlab.gui.running.session import Session
from gridlab.gui.widgets.counter import CounterLabel
from gridlab.gui.widgets.line import MessageLine
from gridlab.language import format_number, later, tr
from gridlab.methods.kernel.compiling import is_ready

NEWS_MS = 9000

_DOING = {
    "": later("Paused"),
    "playing": later("Playing"),
    "racing": later("Full speed"),
    "searching": later("Searching (Pause cancels)"),
    "replaying": later("Replaying"),
    "walking": later("Walking"),
}


class StatusBar(QStatusBar):
    def __init__(self, session: Session, position: QWidget, parent: QWidget | None = None) -> None:
        """It says where the run stands whenever the top bar's `position` is hidden."""
        super().__init__(parent)
        self._session, self._position = session, position
        self._recent: deque[tuple[float, int]] = deque(maxlen=30)  # the time, and the step
        self.state = CounterLabel("muted")
        self.news = MessageLine("", self)
        self.setContentsMargins(10, 0, 0, 0)
        self.addWidget(self.state)
        self.addWidget(self.news, 1)
        self._timer = QTimer(self, singleShot=True, interval=NEWS_MS)
        self._timer.timeout.connect(self.forget)
        session.changed.connect(self._show_state)
        session.asked.connect(self.forget)
        self._show_state()

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(0, self, self._show_state)  # once the top bar has found its width

    def show_run(self, is_shown: bool) -> None:
        self.state.setVisible(is_shown)

    def say(self, news: str) -> None:
        self.clearMessage()
        self.news.say(news, "info" if news else "")
        self._timer.start()

    def forget(self) -> None:
        self.news.say("", "")

    def _show_state(self) -> None:
        if (moment := self._session.moment) is None:
            return
        snapshot, doing = moment.snapshot, self._session.doing
        parts = [tr(_DOING[doing]), tr("Step {t:,}", t=moment.steps_taken)]
        if self._position.isHidden():
            parts[1] = snapshot.position
        if (
            snapshot.setup.given.get("epsilon_decay")
            and snapshot.setup["behaviour"] == "epsilon-greedy"
        ):
            parts.append(f"ε = {format_number(snapshot.epsilon, 3)}")
        if doing and not is_ready(snapshot.setup.algorithm):
            parts.append(tr("Slow for a few seconds, while this method is compiled"))
        elif doing == "racing":
            self._recent.append((perf_counter(), snapshot.t))
            (began, first), (now, latest) = self._recent[0], self._recent[-1]
            if latest - first > 50_000 * (now - began):  # or it would be written as 0.0
                parts.append(
                    tr(
                        "{rate:,.1f} million steps a second",
                        rate=(latest - first) / (now - began) / 1e6,
                    )
                )
        else:
            self._recent.clear()
        self.state.say("  ·  ".join(parts))
