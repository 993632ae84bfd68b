"""Where each command stands in the menus."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from gridlab.files.worlds import built_in_names, read_built_in
from gridlab.gui.shell.help import show_about, show_shortcuts
from gridlab.gui.shell.translation import LANGUAGE_NAMES
from gridlab.gui.widgets.commands import Command, make_actions
from gridlab.language import later, tr

if TYPE_CHECKING:
    from gridlab.gui.shell.window import MainWindow

# A command's key, "-" for a separator, or the key of another menu.
MENUS = {
    "file": (
        later("&File"),
        "new open recent save save_as - save_run learn_from_log own_steps check - export - quit",
    ),
    "edit": (
        later("&Edit"),
        "undo redo - copy_map paste_map copy_table - "
        "inspect brush rectangle fill eraser arrows - tiles new_tile",
    ),
    "view": (
        later("&View"),
        "learn compare - actions states visits - learned exact difference mistakes - "
        "settings details table pseudo_code backup route lesson - zoom_in zoom_out fit - "
        "presentation theme language",
    ),
    "run": (
        later("&Run"),
        "step play finish finish_phase race until walk - back back_episode go_to present reset - "
        "previous_update next_update - finer drive - run_comparison cancel_comparison",
    ),
    "examples": (later("E&xamples"), ""),
    "lessons": (later("&Lessons"), ""),
    "help": (later("&Help"), "shortcuts about"),
    "export": (
        later("&Export"),
        "export_map export_plot export_table export_returns export_log - "
        "export_episode export_training - "
        "export_comparison_plot export_comparison_maps export_comparison_numbers",
    ),
    "until": (
        later("Run unt&il"),
        "until_fall until_goal until_exploring until_visit until_change until_error until_optimal",
    ),
    "theme": (later("T&heme"), ""),
    "language": (later("Lan&guage"), ""),
}
BAR = ("file", "edit", "view", "run", "examples", "lessons", "help")

COMMANDS = (
    Command("shortcuts", later("&Keyboard shortcuts"), later("List every key"), "F1"),
    Command("about", later("&About gridlab"), later("Show the version")),
)


def build_menus(window: "MainWindow") -> None:
    commands, stack = window.commands, window.document.undo_stack
    commands |= make_actions(COMMANDS, window)
    commands["shortcuts"].triggered.connect(partial(show_shortcuts, window))
    commands["about"].triggered.connect(partial(show_about, window))
    commands["undo"] = stack.createUndoAction(window, tr("&Undo"))
    commands["redo"] = stack.createRedoAction(window, tr("&Redo"))
    commands["undo"].setShortcuts(QKeySequence.StandardKey.Undo)
    commands["redo"].setShortcuts(QKeySequence.listFromString("Ctrl+Shift+Z; Ctrl+Y"))

    menus = {key: QMenu(tr(title), window) for key, (title, _) in MENUS.items()}
    menus |= {"recent": window.filing.recent_menu, "tiles": window.learn.map.editor.tile_menu}
    for key, (_, items) in MENUS.items():
        for item in items.split():
            if item == "-":
                menus[key].addSeparator()
            elif item in menus:
                menus[key].addMenu(menus[item])
            else:
                menus[key].addAction(commands[item])
    for key in BAR:
        window.menuBar().addMenu(menus[key])
    for folder in ("examples", "lessons"):
        menus[folder].aboutToShow.connect(partial(_list_built_ins, window, menus[folder], folder))
        menus[folder].addAction("…")  # macOS leaves out a menu that is empty

    themes = {"system": tr("As the system"), "light": tr("Light"), "dark": tr("Dark")}
    languages = {"system": tr("As the system"), **LANGUAGE_NAMES}
    for key, choices in (("theme", themes), ("language", languages)):
        _add_choices(
            menus[key], choices, getattr(window.look, key), partial(window.ask_for_look, key)
        )


def _list_built_ins(window: "MainWindow", menu: QMenu, folder: str) -> None:
    """The files are read when the menu first opens, and not at the start."""
    if menu.actions()[0].objectName():
        return
    menu.clear()
    for number, name in enumerate(built_in_names(folder), 1):
        contents = read_built_in(name, folder)
        title = tr(contents.world.name)
        if folder == "lessons" and contents.lesson:
            title = f"{number}. {contents.lesson.in_language(window.language).title}"
        action = menu.addAction(title.replace("&", "&&"))
        action.setObjectName(name)
        action.triggered.connect(lambda _=False, name=name: window.open_built_in(name, folder))


def _add_choices(
    menu: QMenu, choices: Mapping[str, str], current: str, choose: Callable[[str], None]
) -> None:
    group = QActionGroup(menu)
    for key, text in choices.items():
        action = QAction(text, group, checkable=True, checked=key == current)
        action.setObjectName(key)
        menu.addAction(group.addAction(action))
    group.triggered.connect(lambda action: choose(action.objectName()))
