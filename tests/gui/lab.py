"""The real window, and ways to work it with mouse and keys."""

import time

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gridlab.files.worlds import read_world
from gridlab.gui.learn.run_saving import RunQuestion
from gridlab.gui.shell.application import Application
from gridlab.gui.widgets.theme import apply_theme
from gridlab.gui.widgets.view_state import ViewState
from gridlab.pictures.translation import install_language

LEFT, NO_KEY = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
PATIENCE = 120  # seconds; a first run has kernels to compile


def pause(seconds):
    """Unlike QTest.qWait, this lets the other threads have the GIL."""
    deadline = time.perf_counter() + seconds
    while True:
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if time.perf_counter() >= deadline:
            return
        time.sleep(0.001)


def wait_until(condition, what="the condition"):
    deadline = time.perf_counter() + PATIENCE
    while not condition():
        assert time.perf_counter() < deadline, f"Gave up waiting for {what}"
        pause(0.001)


class Lab:
    def __init__(self, source="cliff"):
        self.application = Application(read_world(source))
        self.session, self.document = self.application.session, self.application.document
        self.failures = []
        self.session.failed.connect(self.failures.append)
        self.asks_about_runs(False)
        self.application.show()
        self.window.resize(1480, 860)
        self.settle()

    def asks_about_runs(self, is_wanted=True):
        """Most tests go on from a trained run as a user does who has said not to ask again."""
        ViewState.of(self.document).get(RunQuestion).is_wanted = is_wanted

    def close(self):
        self.application.close()
        self.window.retire()
        self.application.deleteLater()
        pause(0)
        install_language("en")
        apply_theme(QApplication.instance(), "light")

    @property
    def window(self):
        return self.application.window

    @property
    def view(self):
        return self.window.learn

    @property
    def canvas(self):
        return self.view.map.canvas

    @property
    def scene(self):
        return self.canvas.scene

    @property
    def snapshot(self):
        return self.session.moment.snapshot

    @property
    def explanation(self):
        return self.view.update_panel.text.toPlainText().replace("\N{WORD JOINER}", "")

    @property
    def notice(self):
        return self.view.map.line.text()

    @property
    def news(self):
        return self.window.status.news.text()

    def settle(self):
        def is_idle():
            self.session.refresh()
            return self.session.is_idle

        wait_until(is_idle, "the run to come to rest")

    def lay_out(self):
        for _ in range(4):  # a layout that changes asks its parent's to follow, a round later
            pause(0)

    def resize(self, width, height):
        self.window.showNormal()
        self.window.resize(width, height)
        self.lay_out()

    def activate(self):
        if QApplication.activeWindow() is not self.window:
            self.window.activateWindow()
            wait_until(self.window.isActiveWindow, "the focus")

    def press(self, *keys, settle=True):
        self.activate()
        for key in keys:
            combination = QKeySequence(key)[0]
            target = self.window.focusWidget() or self.window
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
        if settle:
            self.settle()

    def do(self, *keys):
        """Gives commands by their keys, which are the same in every language."""
        for key in keys:
            self.window.commands[key].trigger()
            pause(0)
            self.settle()

    def click(self, widget, point=None, settle=True):
        QTest.mouseClick(widget, LEFT, NO_KEY, point or widget.rect().center())
        if settle:
            self.settle()

    def point_of(self, cell, action=None):
        return self.canvas.point_of(self.scene.world.state(cell), action)

    def click_cell(self, cell, action=None):
        self.click(self.canvas, self.point_of(cell, action))

    def drag(self, first, last, settle=True):
        start, end = self.point_of(first), self.point_of(last)
        QTest.mousePress(self.canvas, LEFT, NO_KEY, start)
        QTest.mouseMove(self.canvas, end)
        QTest.mouseRelease(self.canvas, LEFT, NO_KEY, end)
        if settle:
            self.settle()

    def menu(self, *titles, settle=True):
        """Clicks through the menus. A title need only begin like the item's."""
        menu = self.window.menuBar()
        for title in titles:
            action = next(
                it for it in menu.actions() if it.text().replace("&", "").startswith(title)
            )
            assert action.isEnabled(), title
            if menu is self.window.menuBar():
                QTest.mouseClick(menu, LEFT, NO_KEY, menu.actionGeometry(action).center())
            else:
                menu.setActiveAction(action)
                if QApplication.activePopupWidget() is menu:
                    QTest.keyClick(menu, Qt.Key.Key_Return)
            if title != titles[-1]:
                wait_until(QApplication.activePopupWidget, "the menu")
                wait_until(lambda menu=menu: QApplication.activePopupWidget() is not menu, title)
                menu = QApplication.activePopupWidget()
        pause(0)
        if settle:
            self.settle()

    def choose(self, chooser, key, settle=True):
        chooser.showPopup()
        items = chooser.view()
        items.setCurrentIndex(items.model().index(chooser.findData(key), 0))
        QTest.keyClick(items, Qt.Key.Key_Return)
        if settle:
            self.settle()

    def method(self, name):
        self.choose(self.view.agent_panel.method, name)

    def world(self, name):
        self.window.open_built_in(name)
        self.settle()

    def type_into(self, box, value, settle=True):
        box.selectAll()
        QTest.keyClicks(box, str(value))
        QTest.keyClick(box, Qt.Key.Key_Return)
        if settle:
            self.settle()

    def set(self, **parameters):
        for key, value in parameters.items():
            self.type_into(self.view.agent_panel.form.fields[key.removesuffix("_")], value)

    def table_text(self, cell, action=None):
        model = self.view.table.table_model
        return model.data(model.index_of((self.scene.world.state(cell), action)))
