"""The Python in which the window runs scripts. It is remembered between starts."""

from PySide6.QtCore import QSettings

from gridlab.gui.widgets import preferences

KEY = "script_python"


def chosen_python() -> str | None:
    """None for gridlab's own."""
    return str(_settings().value(KEY, "", str)) or None


def choose_python(python: str) -> None:
    _settings().setValue(KEY, python)


def _settings() -> QSettings:
    return QSettings(str(preferences.settings_path()), QSettings.Format.IniFormat)
