"""Where each command stands in the menus."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence, QUndoStack
from PySide6.QtWidgets import QMainWindow, QMenu

from gridlab.files.worlds import built_in_names, built_in_title, read_built_in
from gridlab.language import later, tr

# A command's key, "-" for a separator, or the key of another menu.
MENUS = {
    "file": (
        later("&File"),
        "new open recent save save_as - save_run learn_from_log own_steps - "
        "check watch_script run_again stop_script show_script - export - quit",
    ),
    "edit": (
        later("&Edit"),
        "undo redo - copy_map paste_map copy_table - "
        "inspect brush rectangle fill fence eraser arrows transitions - tiles new_tile",
    ),
    "view": (
        later("&View"),
        "learn compare - actions states policy visits - learned exact difference mistakes - "
        "settings details table pseudo_code backup route lesson reset_sizes - "
        "zoom_in zoom_out fit - "
        "presentation theme language",
    ),
    "run": (
        later("&Run"),
        "step play finish finish_phase race until walk - back back_episode go_to present reset "
        "keep_edits - "
        "previous_update next_update - second_agent your_turn finer drive - "
        "run_comparison cancel_comparison",
    ),
    "examples": (later("E&xamples"), ""),
    "lessons": (later("&Lessons"), ""),
    "help": (later("&Help"), "guide shortcuts about"),
    "export": (
        later("&Export"),
        "export_map export_plot export_table export_returns export_log - "
        "export_episode export_training - export_worksheet - "
        "export_comparison_plot export_comparison_maps export_comparison_numbers",
    ),
    "until": (
        later("Run unt&il"),
        "until_differ biggest_difference until_off_policy - "
        "until_fall until_goal until_exploring until_visit until_change until_error until_optimal",
    ),
    "theme": (later("T&heme"), ""),
    "language": (later("Lan&guage"), ""),
}
BAR = ("file", "edit", "view", "run", "examples", "lessons", "help")


def build_menus(
    window: QMainWindow, commands: Mapping[str, QAction], own_menus: Mapping[str, QMenu]
) -> dict[str, QMenu]:
    """`own_menus` are those that other parts of the window keep."""
    menus = {key: QMenu(tr(title), window) for key, (title, _) in MENUS.items()} | dict(own_menus)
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
    return menus


def undo_actions(stack: QUndoStack, window: QMainWindow) -> dict[str, QAction]:
    undo = stack.createUndoAction(window, tr("&Undo"))
    redo = stack.createRedoAction(window, tr("&Redo"))
    undo.setShortcuts(QKeySequence.StandardKey.Undo)
    redo.setShortcuts(QKeySequence.listFromString("Ctrl+Shift+Z; Ctrl+Y"))
    return {"undo": undo, "redo": redo}


def list_built_ins(
    menu: QMenu, folder: str, language: str, open_it: Callable[[str, str], None]
) -> None:
    """The files are read when the menu first opens, and not at the start."""

    def fill() -> None:
        menu.clear()
        for number, name in enumerate(built_in_names(folder), 1):
            title = tr(built_in_title(name, folder))
            if folder == "lessons" and (lesson := read_built_in(name, folder).lesson):
                title = f"{number}. {lesson.in_language(language).title}"
            action = menu.addAction(title.replace("&", "&&"))
            action.setObjectName(name)
            action.triggered.connect(lambda _=False, name=name: open_it(name, folder))

    menu.addAction("…")  # macOS leaves out a menu that is empty
    menu.aboutToShow.connect(fill, Qt.ConnectionType.SingleShotConnection)


def add_choices(
    menu: QMenu, choices: Mapping[str, str], current: str, choose: Callable[[str], None]
) -> None:
    group = QActionGroup(menu)
    for key, text in choices.items():
        action = QAction(text, group, checkable=True, checked=key == current)
        action.setObjectName(key)
        menu.addAction(group.addAction(action))
    group.triggered.connect(lambda action: choose(action.objectName()))
