"""The File menu's work: new, open, save, recent files, and maps through the clipboard."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QFileInfo, QObject, Signal
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from gridlab.errors import InputError
from gridlab.files.contents import WorldFile
from gridlab.files.kinds import classify
from gridlab.files.worlds import (
    has_changed,
    parse_pasted,
    read_built_in,
    read_world,
    world_to_pasted,
    write_world,
)
from gridlab.gui.document.document import Document
from gridlab.gui.document.origin import Origin
from gridlab.gui.document.symbols_dialog import read_asking
from gridlab.gui.widgets import preferences
from gridlab.gui.widgets.asking import ButtonRole, ask, ask_open_path, ask_save_path, complain
from gridlab.gui.widgets.commands import Command, make_actions
from gridlab.gui.widgets.controls import finish_typing
from gridlab.gui.widgets.waiting import read_slowly
from gridlab.language import later, tr
from gridlab.methods.exact import Cancelled
from gridlab.watching.running import WATCHED_SUFFIXES
from gridlab.world.grid import World

_Key = QKeySequence.StandardKey

COMMANDS = (
    Command("new", later("&New…"), later("Start a new world"), _Key.New),
    Command(
        "open", later("&Open…"), later("Open a world, a map, a run, a table or a log"), _Key.Open
    ),
    Command("save", later("&Save"), later("Save the world and its agents"), _Key.Save),
    Command("save_as", later("Save &as…"), later("Save under another name"), "Ctrl+Shift+S"),
    Command(
        "paste_map",
        later("&Paste map"),
        later("Open a text map or spreadsheet cells from the clipboard"),
        _Key.Paste,
    ),
    Command(
        "copy_map",
        later("&Copy map"),
        later("Copy the map as text, with its rules where it has its own"),
        "Ctrl+Shift+C",
    ),
)


def last_saved_world() -> tuple[WorldFile, Path | None]:
    """The world file that was last saved or opened. The cliff, if that is gone or unreadable."""
    paths = (it for it in preferences.recent_files() if it.suffix.lower() == ".toml")
    if path := next(paths, None):
        with suppress(InputError):
            return read_world(path, as_draft=True), path
    return read_built_in("cliff"), None


class FileCommands(QObject):
    said = Signal(str)  # news for the status bar
    saved = Signal(str)  # the file's name
    script_file = Signal(object)  # the Path of a script, a notebook or its record
    other_file = Signal(object, str)  # the Path of a file that is no world, and its kind

    def __init__(
        self, document: Document, window: QWidget, new_world: Callable[[], WorldFile | None]
    ) -> None:
        super().__init__(window)
        self._document, self._window, self._new_world = document, window, new_world
        self._origin = Origin.of(document)
        self.may_drop_run: Callable[[], bool] = lambda: True  # the window puts its question here
        self.actions = make_actions(COMMANDS, self)
        for key, slot in {
            "new": self.new,
            "open": self.open,
            "save": self.save,
            "save_as": self.save_as,
            "paste_map": self.paste_map,
            "copy_map": self.copy_map,
        }.items():
            self.actions[key].triggered.connect(slot)
        self.recent_menu = QMenu(tr("Open &recent"), window)
        self.recent_menu.aboutToShow.connect(self._list_recent)
        self.recent_menu.triggered.connect(self._open_recent)
        self._list_recent()

    def new(self) -> None:
        if contents := self._new_world():
            self.open_contents(contents)

    def open(self) -> None:
        filters = (
            tr("Files that gridlab reads")
            + " (*.toml *.txt *.csv *.tsv *.map *.lay *.gridrun *.npy *.npz *.json)",
            tr("Worlds and maps") + " (*.toml *.txt *.csv *.tsv *.map *.lay)",
            tr("All files") + " (*)",
        )
        if path := ask_open_path(self._window, tr("Open"), ";;".join(filters)):
            self.open_path(path)

    def open_path(self, path: Path) -> bool:
        """Whether the document now shows this file."""
        path = path.absolute()
        if path.suffix.lower() in WATCHED_SUFFIXES:
            self.script_file.emit(path)
            return False
        if (kind := classify(path, self._document.world)) != "world":
            self.other_file.emit(path, kind)
            return False
        try:
            # A bad file is refused here, before any question about the open one.
            read = partial(self._read, path)
            contents = read_asking(self._window, read)
            if contents is None or not self.may_discard():
                return False
            if path == self._document.path and path.suffix.lower() == ".toml":
                contents = read({})  # the answer may have been to save to this very file
        except Cancelled:
            return False
        except InputError as error:
            complain(self._window, str(error))
            return False
        self._document.open(contents, path)
        preferences.add_recent_file(path)
        self.said.emit(tr("Opened {name}", name=path.name))
        return True

    def _read(self, path: Path, meanings: Mapping[str, str]) -> WorldFile:
        return read_slowly(partial(read_world, path, meanings, as_draft=True), self._window)

    def open_contents(
        self, contents: WorldFile, unsaved: bool = False, name: str = "", asking: bool = True
    ) -> bool:
        """For a world that has no file of its own. False if the user kept the open one."""
        if asking and not self.may_discard():
            return False
        self._document.open(contents, unsaved=unsaved, name=name)
        return True

    def may_discard(self) -> bool:
        """Asks where there are edits or a trained run to lose, and saves if that is the answer."""
        finish_typing()
        if not (self._may_drop_edits() and self.may_drop_run()):
            return False
        self._origin.given_up = self._document.contents
        return True

    def _may_drop_edits(self) -> bool:
        if not self._origin.has_work:
            return True
        answer = ask(
            self._window,
            tr("Save the changes to {name}?", name=self._origin.name),
            tr("They will be lost otherwise."),
            {
                "save": (tr("Save"), ButtonRole.AcceptRole),
                "discard": (tr("Don't save"), ButtonRole.DestructiveRole),
            },
        )
        return self.save() if answer == "save" else answer == "discard"

    def save(self) -> bool:
        path = self._document.path
        if path is None or path.suffix.lower() != ".toml":
            return self.save_as()
        if has_changed(path, self._origin.text):
            answer = ask(
                self._window,
                tr("{name} has changed on disk since it was opened or saved.", name=path.name),
                tr("Overwriting it loses those changes."),
                {
                    "elsewhere": (tr("Save as…"), ButtonRole.AcceptRole),
                    "overwrite": (tr("Overwrite"), ButtonRole.DestructiveRole),
                },
            )
            if answer != "overwrite":
                return answer == "elsewhere" and self.save_as()
        return self._write(path)

    def save_as(self) -> bool:
        path = self._document.path
        suggested = (
            path.with_suffix(".toml")
            if path
            else f"{self._origin.name.removesuffix('.gridrun')}.toml"
        )
        filters = tr("Worlds") + " (*.toml)"
        chosen = ask_save_path(self._window, tr("Save the world"), filters, suggested)
        return chosen is not None and self._write(chosen)

    def paste_map(self) -> None:
        text = QGuiApplication.clipboard().text()
        try:
            if not text.strip():
                raise InputError(tr("The clipboard holds no text"))
            contents = read_asking(self._window, partial(parse_pasted, text, as_draft=True))
        except InputError as error:
            complain(self._window, tr("Cannot paste this as a map. {cause}", cause=error))
            return
        if contents is None or not self.open_contents(contents, unsaved=True):
            return
        if isinstance(world := contents.world, World):
            self.said.emit(
                tr("Pasted a {rows}x{columns} map", rows=world.height, columns=world.width)
            )
        else:
            self.said.emit(tr("Pasted a world of {count:,} states", count=world.size))

    def copy_map(self) -> None:
        try:
            QGuiApplication.clipboard().setText(world_to_pasted(self._document.world))
            self.said.emit(tr("Copied the map"))
        except InputError as error:
            complain(self._window, str(error))

    def _write(self, path: Path) -> bool:
        finish_typing()
        document, contents = self._document, self._document.contents
        if contents.setup is None:
            contents = contents.with_setup(document.setup)
        try:
            self._origin.text = write_world(path, contents)
        except InputError as error:
            complain(self._window, str(error))
            return False
        document.mark_saved(path)
        preferences.add_recent_file(path)
        self.said.emit(tr("Saved {name}", name=path.name))
        self.saved.emit(path.name)
        return True

    def _list_recent(self) -> None:
        menu, paths = self.recent_menu, preferences.recent_files()
        menu.clear()
        names = [path.name for path in paths]
        for path in paths:
            label = path.name if names.count(path.name) == 1 else str(path)
            action = menu.addAction(label.replace("&", "&&"))
            action.setData(str(path))
            action.setStatusTip(str(path))
        if paths:
            menu.addSeparator()
            menu.addAction(tr("Clear the list"))
        else:
            menu.addAction(tr("No recent files")).setEnabled(False)

    def _open_recent(self, action: QAction) -> None:
        if not (name := action.data()):
            preferences.set_recent_files([])
        elif not self.open_path(Path(name)) and not QFileInfo.exists(name):
            preferences.set_recent_files([p for p in preferences.recent_files() if p != Path(name)])
