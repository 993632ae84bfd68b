"""Marks the text that users read, so that the window can translate it without Qt down here."""

from collections.abc import Callable

_translate: Callable[[str], str] = str


def use_translator(translate: Callable[[str], str]) -> None:
    global _translate
    _translate = translate


def tr(text: str, /, **fields: object) -> str:
    """`text` in the current language, with its `{fields}` filled in."""
    translated = _translate(text)
    return translated.format(**fields) if fields else translated


def later(text: str) -> str:
    """Marks text in a table that is built on import. Whoever shows it calls `tr`."""
    return text
