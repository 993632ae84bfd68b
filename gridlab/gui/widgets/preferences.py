"""What the window remembers between starts. A damaged value reads as its default."""

import os
from pathlib import Path

from platformdirs import user_config_path, user_data_path
from PySide6.QtCore import QByteArray, QFileInfo, QSettings

THEMES = ("system", "light", "dark")
LANGUAGES = ("system", "en", "zh_CN")
MAX_RECENT_FILES = 10


def data_folder() -> Path:
    return Path(os.environ.get("GRIDLAB_HOME") or user_data_path("gridlab", appauthor=False))


def settings_path() -> Path:
    folder = os.environ.get("GRIDLAB_HOME") or user_config_path("gridlab", appauthor=False)
    return Path(folder, "settings.ini")


def recent_files() -> list[Path]:
    """The latest first."""
    paths = map(Path, _read("recent_files").split("\n"))
    return [path for path in dict.fromkeys(paths) if path.is_absolute()][:MAX_RECENT_FILES]


def set_recent_files(paths: list[Path]) -> None:
    _write("recent_files", "\n".join(map(str, paths[:MAX_RECENT_FILES])))


def add_recent_file(path: Path) -> None:
    set_recent_files(list(dict.fromkeys([path.absolute(), *recent_files()])))


def last_folder() -> Path:
    value = _read("last_folder")
    return Path(value) if QFileInfo(value).isDir() else Path.home()


def set_last_folder(folder: Path) -> None:
    _write("last_folder", str(folder.absolute()))


def theme() -> str:
    return _choice("theme", THEMES)


def set_theme(name: str) -> None:
    _write("theme", name)


def language() -> str:
    return _choice("language", LANGUAGES)


def set_language(code: str) -> None:
    _write("language", code)


def geometry() -> QByteArray:
    """For `QWidget.restoreGeometry`, which refuses it if it is empty or damaged."""
    return QByteArray.fromHex(_read("geometry").encode(errors="replace"))


def set_geometry(saved: QByteArray) -> None:
    _write("geometry", bytes(saved.data()).hex())


def dragged_sizes(key: str) -> list[float]:
    """Empty unless the user has dragged this splitter."""
    words = _read(f"sizes/{key}").split()
    return list(map(float, words)) if all(it.isdecimal() and len(it) < 6 for it in words) else []


def set_dragged_sizes(key: str, sizes: list[int]) -> None:
    _write(f"sizes/{key}", " ".join(map(str, sizes)))


def forget_dragged_sizes() -> None:
    _settings().remove("sizes")


def _choice(key: str, choices: tuple[str, ...]) -> str:
    value = _read(key)
    return value if value in choices else choices[0]


def _settings() -> QSettings:
    """Made afresh for each use, so that two windows see each other's changes."""
    return QSettings(str(settings_path()), QSettings.Format.IniFormat)


def _read(key: str) -> str:
    try:
        return str(_settings().value(key, "", str))
    except RuntimeError:  # PySide's answer to a value that describes a Python object
        return ""


def _write(key: str, value: str) -> None:
    _settings().setValue(key, value)
