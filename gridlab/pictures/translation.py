"""Switches the language of all text, through Qt's translation system."""

from functools import cache, partial

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator
from PySide6.QtGui import QFontMetrics, QGuiApplication

from gridlab.language import use_translator
from gridlab.shipped import RESOURCES

CONTEXT = "gridlab"
LANGUAGE_NAMES = {"en": "English", "zh_CN": "简体中文"}


def system_language() -> str:
    """The first of the user's languages that gridlab speaks."""
    for name in QLocale.system().uiLanguages():
        if name[:2] in ("en", "zh"):
            return "zh_CN" if name[:2] == "zh" else "en"
    return "en"


def can_show(code: str) -> bool:
    """Whether any font has the language's letters."""
    return QFontMetrics(QGuiApplication.font()).inFontUcs4(ord(LANGUAGE_NAMES[code][0]))


def install_language(choice: str) -> str:
    """`choice` is a language's code, or "system". Returns the code."""
    app = QCoreApplication.instance()
    assert app is not None
    for translator in app.findChildren(QTranslator):
        app.removeTranslator(translator)
        translator.setParent(None)
    code = system_language() if choice == "system" else choice
    folders = {
        "gridlab": str(RESOURCES / "translations"),
        "qtbase": QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath),
    }
    for name, folder in folders.items():
        translator = QTranslator(app)
        if translator.load(f"{name}_{code}", folder):
            app.installTranslator(translator)
    use_translator(cache(partial(QCoreApplication.translate, CONTEXT)))
    return code
