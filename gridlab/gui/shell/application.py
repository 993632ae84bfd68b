"""All that lives for as long as the program does. The window on top of it can be replaced."""

from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from gridlab.engine.run import Run
from gridlab.files.contents import WorldFile
from gridlab.gui.document.document import Document
from gridlab.gui.document.origin import Origin
from gridlab.gui.document.recovery import Recovery
from gridlab.gui.running.session import Session
from gridlab.gui.shell.window import Look, MainWindow
from gridlab.gui.widgets import preferences
from gridlab.gui.widgets.theme import apply_theme
from gridlab.gui.widgets.view_state import ViewState
from gridlab.pictures.translation import install_language
from gridlab.shipped import RESOURCES


class Application(QObject):
    def __init__(self, contents: WorldFile, path: Path | None = None, *runs: Run) -> None:
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        super().__init__(app)
        self._app = app
        app.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))
        self.document = Document(contents, self)
        Origin.of(self.document)
        self.session = Session(self.document, self)
        self.session.open_with(*runs)
        self.document.open(contents, path)
        self.recovery = Recovery(self.document, self)
        if path:
            preferences.add_recent_file(path)
        self.window = self._new_window(Look(preferences.theme(), preferences.language(), False))

    def show(self) -> None:
        self.window.present()
        QTimer.singleShot(200, self, self._offer_drafts)  # once the window has its place

    def close(self) -> None:
        self.recovery.close()
        self.session.close()
        ViewState.of(self.document).close()

    def _offer_drafts(self) -> None:
        self.recovery.offer(self.window)

    def _new_window(self, look: Look) -> MainWindow:
        # The theme comes first: it redraws the old window, whose plots would take titles in another
        # language for other axes, and drop their zoom.
        self._apply_theme(look)
        language = install_language(look.language)
        window = MainWindow(self.session, look, language)
        window.look_wanted.connect(self._change_look, Qt.ConnectionType.QueuedConnection)
        return window

    def _apply_theme(self, look: Look) -> None:
        apply_theme(self._app, look.theme, look.is_presenting)  # type: ignore[arg-type]

    def _change_look(self, look: Look) -> None:
        old = self.window
        preferences.set_theme(look.theme)
        preferences.set_language(look.language)
        if look._replace(theme=old.look.theme) == old.look:
            old.look = look
            self._apply_theme(look)
            return
        # Widgets read their words and their sizes once, when they are made.
        old.keep_geometry()
        self.window = self._new_window(look)
        self.window.present()
        old.retire()
