"""Shows the line with Why? under the maps whenever the runs have ended."""

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

from gridlab.gui.learn.map_card import MapCard
from gridlab.gui.learn.why_bar import WhyBar
from gridlab.gui.running.controller import RunController
from gridlab.gui.running.frame import Frame
from gridlab.gui.running.session import Session
from gridlab.gui.widgets.line import RETRY_MS
from gridlab.gui.widgets.view_state import ViewState
from gridlab.methods.setup import Setup


class _ClosingState:
    bar: WhyBar | None = None  # whose job is stopped when the window is made again, or closed
    explained: tuple[object, ...] | None = None  # the ending for which Why? was pressed

    def close(self) -> None:
        if self.bar is not None:
            self.bar.stop()
            self.bar = None


class ClosingLine(QObject):
    def __init__(self, session: Session, map_card: MapCard) -> None:
        super().__init__(map_card)
        self._session, self._map = session, map_card
        self._ending: tuple[object, ...] = ()
        self.bar = WhyBar(map_card)
        map_card.add_closing_line(self.bar)
        self._state = ViewState.of(session.document).get(_ClosingState)
        self._state.close()
        self._state.bar = self.bar
        self._retry = QTimer(self, singleShot=True, interval=RETRY_MS)
        self._retry.timeout.connect(self.follow)
        self.bar.marks_changed.connect(self._mark)
        self.bar.why_asked.connect(self._note_why)
        self.bar.remedy_chosen.connect(self._try)

    def follow(self) -> None:
        self.bar.set_focus(self._session.focus)
        ended = [it for it in self._session.moments if _is_to_be_judged(it.frame)]
        frames = (it.frame for it in ended)
        ending = tuple(
            (it.history.version, it.snapshot.t, it.snapshot.world, it.snapshot.setup)
            for it in frames
        )
        if ending == self._ending:
            return
        if QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton:
            self._retry.start()  # or the map would move under the brush
            return
        self._ending = ending
        if not (asks_why := ending == self._state.explained):
            self._state.explained = None
        self.bar.show_end(ended, self._session.document.world, asks_why)

    def _note_why(self) -> None:
        self._state.explained = self._ending

    def _mark(self) -> None:
        self._map.flags = {self.bar.index: self.bar.flags}
        self._map.redraw()

    def _try(self, setup: Setup, index: int) -> None:
        self._session.document.edit_setup(setup, index=index)
        self._session.send(RunController.reset, "halt")
        self._session.send(RunController.race)


def _is_to_be_judged(frame: Frame) -> bool:
    is_live = frame.source in ("own", "partner") and not frame.snapshot.world.fault
    return frame.has_ended and is_live and frame.snapshot.method.learns_q
