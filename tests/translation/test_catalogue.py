"""The Chinese texts against the code. `python -m tests.translation.update` mends most failures."""

import ast
import re
from string import Formatter

import pytest
from PySide6.QtCore import QTranslator

from gridlab.pictures.translation import CONTEXT
from tests.translation.update import QM_FILE, literals, marked, modules, read_translations, sources

TRANSLATIONS = read_translations()


def fields(text):
    return sorted((name, spec, how) for _, name, spec, how in Formatter().parse(text) if name)


def is_assembled(text):
    """A text put together in the call is in no catalogue."""
    match text:
        case ast.JoinedStr() | ast.BinOp() | ast.Call(ast.Attribute(attr="format" | "join")):
            return True
    return False


def test_every_text_is_translated_and_none_is_stale():
    wanted = sources()
    assert sorted(text for text in wanted if not TRANSLATIONS.get(text)) == []
    assert sorted(TRANSLATIONS.keys() - wanted) == []


def test_a_translation_keeps_the_fields_and_their_formats():
    assert {s: t for s, t in TRANSLATIONS.items() if t and fields(s) != fields(t)} == {}


def test_a_translation_keeps_file_patterns_and_mnemonics():
    def patterns(text):
        return re.findall(r"\(\*.*?\)|;;", text)

    for source, translation in TRANSLATIONS.items():
        assert patterns(translation) == patterns(source)
        if re.search(r"&\w", translation):
            assert re.search(r"\(&[A-Z]\)", translation), translation
            assert re.search(r"&\w", source), source


def test_the_compiled_file_is_up_to_date(qapp):
    translator = QTranslator()
    assert translator.load(str(QM_FILE))
    assert {
        source: translator.translate(CONTEXT, source) for source in TRANSLATIONS
    } == TRANSLATIONS


def test_no_text_is_assembled_before_it_is_translated():
    assert [
        f"{path}:{text.lineno}"
        for path, module in modules().items()
        for text in marked(module)
        if is_assembled(text)
    ] == []


@pytest.mark.parametrize("text", ['f"{n} runs"', '"Run " + n', '"{} runs".format(n)', '"%d" % n'])
def test_an_assembled_text_is_noticed(text):
    assert any(map(is_assembled, marked(ast.parse(f"tr({text})"))))


def test_texts_are_gathered_from_every_form_of_call():
    code = 'tr("a" "b", x=tr("c")); [later("d")]; tr("e" if x else "f"); tr(x); print("g")'
    assert sorted(literals(ast.parse(code))) == ["ab", "c", "d", "e", "f"]
