"""The dialogs that ask for a file, put a question, or report a refusal."""

import re
from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QFileInfo, Qt
from PySide6.QtWidgets import QCheckBox, QFileDialog, QMessageBox, QWidget

from gridlab.gui.widgets import preferences
from gridlab.language import tr

ButtonRole = QMessageBox.ButtonRole


def ask_open_path(parent: QWidget | None, title: str, filters: str) -> Path | None:
    """`filters` is in Qt's form: "Tables (*.csv *.npy);;All files (*)"."""
    name, _ = QFileDialog.getOpenFileName(parent, title, str(preferences.last_folder()), filters)
    if not name:
        return None
    preferences.set_last_folder(Path(name).parent)
    return Path(name)


def ask_save_path(
    parent: QWidget | None, title: str, filters: str, suggested_name: str | Path
) -> Path | None:
    """The path ends in a suffix that `filters` offers. A Path suggests its folder as well."""
    if isinstance(suggested_name, str):
        suggested_name = re.sub(r'[\\/:*?"<>|\x00-\x1f]', "-", suggested_name)
    start = preferences.last_folder() / suggested_name
    while True:
        name, chosen_filter = QFileDialog.getSaveFileName(parent, title, str(start), filters)
        if not name:
            return None
        path, offered = Path(name), _suffixes(filters)
        preferences.set_last_folder(path.parent)
        if not offered or path.suffix.lower() in offered:
            return path
        # The dialog has asked about overwriting only for the name as it was typed.
        start = Path(name.rstrip(".") + (_suffixes(chosen_filter) or offered)[0])
        if not QFileInfo.exists(str(start)) or _may_replace(parent, start):
            return start


def ask(
    parent: QWidget | None,
    question: str,
    detail: str,
    answers: Mapping[str, tuple[str, ButtonRole]],
    option: QCheckBox | None = None,
) -> str | None:
    """`answers` maps keys to buttons, the default first. None stands for Cancel."""
    box = _box(parent, QMessageBox.Icon.Question, f"{question}\n\n{detail}".strip())
    keys = {box.addButton(*button): key for key, button in answers.items()}
    box.setDefaultButton(next(iter(keys)))
    if option is not None:
        box.setCheckBox(option)
    if all(role != ButtonRole.RejectRole for _, role in answers.values()):
        box.addButton(tr("Cancel"), ButtonRole.RejectRole)
    box.exec()
    answer = next((key for button, key in keys.items() if button is box.clickedButton()), None)
    box.deleteLater()
    return answer


def complain(parent: QWidget | None, message: str) -> None:
    box = _box(parent, QMessageBox.Icon.Warning, message)
    box.addButton(tr("OK"), ButtonRole.AcceptRole)
    box.exec()
    box.deleteLater()


def _box(parent: QWidget | None, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setWindowTitle("gridlab")
    box.setIcon(icon)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.setText(text)
    return box


def _may_replace(parent: QWidget | None, path: Path) -> bool:
    answers = {
        "other": (tr("Choose another name"), ButtonRole.RejectRole),
        "replace": (tr("Replace"), ButtonRole.DestructiveRole),
    }
    question = tr("{name} already exists. Replace it?", name=path.name)
    return ask(parent, question, "", answers) == "replace"


def _suffixes(filters: str) -> list[str]:
    return re.findall(r"\*(\.\w+)", filters.lower())
