"""Brings the Chinese translation up to date: `python -m tests.translation.update`.

It lists the texts that lack a translation. Fill them in with Qt Linguist and run it again, or give
`--fill FILE.json`, an object from each text to its translation.
"""

import argparse
import ast
import json
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Mapping
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from gridlab.files.worlds import FOLDERS, built_in_names, read_built_in
from gridlab.pictures.translation import CONTEXT

ROOT = Path(__file__).parents[2]
LANGUAGE = "zh_CN"
TS_FILE = ROOT / "resources" / "translations" / f"gridlab_{LANGUAGE}.ts"
QM_FILE = TS_FILE.with_suffix(".qm")


def modules() -> dict[str, ast.Module]:
    return {
        path.relative_to(ROOT).as_posix(): ast.parse(path.read_bytes())
        for path in sorted((ROOT / "gridlab").rglob("*.py"))
    }


def marked(module: ast.Module) -> Iterator[ast.expr]:
    """Whatever is given to `tr` or `later` as the text, or to `Cause`; of `a if x else b`, both."""
    for node in ast.walk(module):
        match node:
            case ast.Call(ast.Name("tr" | "later"), [text, *_]):
                yield from _branches(text)
            case ast.Call(ast.Name("Cause"), texts):
                yield from (it for it in texts if isinstance(it, ast.Constant))


def literals(module: ast.Module) -> list[str]:
    return [str(text.value) for text in marked(module) if isinstance(text, ast.Constant)]


def sources() -> set[str]:
    """Every text that needs a translation."""
    names = {
        read_built_in(name, folder).world.name
        for folder in FOLDERS
        for name in built_in_names(folder)
    }
    return names.union(*map(literals, modules().values())) - {""}


def read_translations() -> dict[str, str]:
    return {
        message.findtext("source", ""): message.findtext("translation", "")
        for message in ElementTree.parse(TS_FILE).iter("message")
    }


def write_translations(translations: Mapping[str, str]) -> None:
    """Sorted and without line numbers, so that the file changes only when a text does."""
    root = Element("TS", version="2.1", language=LANGUAGE, sourcelanguage="en")
    context = SubElement(root, "context")
    SubElement(context, "name").text = CONTEXT
    for source, translation in sorted(translations.items()):
        message = SubElement(context, "message")
        SubElement(message, "source").text = source
        state = {} if translation else {"type": "unfinished"}
        SubElement(message, "translation", state).text = translation
    ElementTree.indent(root)
    head = '<?xml version="1.0" encoding="utf-8"?>\n<!DOCTYPE TS>\n'
    TS_FILE.write_bytes(f"{head}{ElementTree.tostring(root, 'unicode')}\n".encode())


def compile_translations() -> None:
    lrelease = Path(sysconfig.get_path("scripts")) / "pyside6-lrelease"
    subprocess.run([lrelease, "-silent", TS_FILE, "-qm", QM_FILE], check=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fill", type=Path, metavar="FILE.json", help="translations to put in")
    fill = parser.parse_args().fill
    known = read_translations() | (json.loads(fill.read_bytes()) if fill else {})
    translations = {source: known.get(source, "") for source in sorted(sources())}
    write_translations(translations)
    compile_translations()
    missing = {source: "" for source, translation in translations.items() if not translation}
    print(json.dumps(missing, ensure_ascii=False, indent=0))  # ready to be filled in
    dropped = len(known.keys() - translations.keys())
    print(f"{len(missing)} of {len(translations)} to translate, {dropped} dropped", file=sys.stderr)
    return 1 if missing else 0


def _branches(text: ast.expr) -> list[ast.expr]:
    if isinstance(text, ast.IfExp):
        return _branches(text.body) + _branches(text.orelse)
    return [text]


if __name__ == "__main__":
    sys.exit(main())
