"""The options that one figure hands on to the next, so that a report's figures are alike."""

from collections.abc import Mapping

from PySide6.QtCore import QSettings

from gridlab.gui.widgets.preferences import settings_path
from gridlab.pictures.options import FORMATS, FigureKind

# Maps and plots each have their own: a map's decimals would not suit an axis.
_HANDED_ON = ("size", "text_size", "decimals")


def last_texts(kind: FigureKind) -> dict[str, list[str]]:
    """What was in each field."""
    return {key: _read(f"{kind}/{key}").split("\t") for key in _HANDED_ON}


def last_format() -> str:
    return suffix if (suffix := _read("format")) in FORMATS else next(iter(FORMATS))


def remember(kind: FigureKind, texts: Mapping[str, list[str]], suffix: str) -> None:
    settings = _settings()
    settings.setValue("format", suffix)
    for key in _HANDED_ON:
        settings.setValue(f"{kind}/{key}", "\t".join(texts[key]))


def _settings() -> QSettings:
    settings = QSettings(str(settings_path()), QSettings.Format.IniFormat)
    settings.beginGroup("figures")
    return settings


def _read(key: str) -> str:
    try:
        return str(_settings().value(key, "", str))
    except RuntimeError:  # the value is damaged
        return ""
