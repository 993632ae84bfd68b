"""The sheet of marks: a CSV file that a marker may add columns to, and save again from Excel."""

import codecs
import csv
import io
import locale
import re
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from gridlab.errors import InputError
from gridlab.files.saving import (
    MEGABYTE,
    check_csv_names,
    check_outputs,
    naming,
    read_bytes,
    write_atomically,
)
from gridlab.language import tr

COLUMNS = ("file", "result", "cause_id", "verdict", "first_wrong_row", "details", "student")
LARGEST_SHEET = 100 * MEGABYTE
LONGEST_CELL = 32_000  # Excel splits a row at a longer one


class _Sheet(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    separator: str = ","  # Excel takes ; where the comma is the decimal mark


def check_sheet(path: Path, inputs: Iterable[str | Path]) -> None:
    """Call it before any work. It refuses to replace anything but an earlier sheet of marks."""
    check_outputs([path], inputs)
    _earlier(path)


def is_sheet(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return _separator(_decoded(file.read(4096))) is not None
    return False


def write_sheet(path: Path, marks: Iterable[Mapping[str, object]]) -> None:
    """An earlier sheet keeps its order, its added columns, and each row with something in those."""
    earlier = _earlier(path)
    width = max(map(len, [earlier.header, *earlier.rows]))
    header = _padded(earlier.header, width) + [it for it in COLUMNS if it not in earlier.header]
    ours = {header.index(name): name for name in COLUMNS}
    rows = [_padded(row, len(header)) for row in earlier.rows]
    marks, marked = list(marks), set()
    files = [_key(_cell(it["file"])) for it in marks]
    places = _places(files, [_key(row[header.index("file")]) for row in rows])
    for file, mark in zip(files, marks, strict=True):
        marked.add(place := places.pop(file, len(rows)))
        rows += [[""] * len(header)] * (place == len(rows))
        for column, key in ours.items():
            rows[place][column] = _cell(mark.get(key))

    def is_typed_in(row: list[str]) -> bool:
        return any(cell.strip() for column, cell in enumerate(row) if column not in ours)

    kept = [row for place, row in enumerate(rows) if place in marked or is_typed_in(row)]
    csv.writer(text := io.StringIO(), delimiter=earlier.separator).writerows([header, *kept])
    write_atomically(path, text.getvalue().encode("utf-8-sig"))


def printable(text: str) -> str:
    """With escapes for control characters, and for the bytes of a name that is not UTF-8."""
    return re.sub(r"[\0-\x1f\x7f\ud800-\udfff]", lambda it: f"\\x{ord(it[0]) % 256:02x}", text)


def _places(files: list[str], listed: list[str]) -> dict[str, int]:
    """Each file's earlier row. Excel's plain "CSV" has a ? for each letter that its code page
    lacks, and such a row is taken only if it can be no other file's."""
    places = {file: place for place, file in reversed([*enumerate(listed)])}
    unlisted = [it for it in files if it not in places]
    for name in {it for it in listed if "?" in it and listed.count(it) == 1} - set(files):
        pattern = re.compile(re.escape(name).replace(r"\?", r"[^\0-\x7f]"))
        if len(fitting := [it for it in unlisted if pattern.fullmatch(it)]) == 1:
            places[fitting[0]] = places[name]
    return places


def _earlier(path: Path) -> _Sheet:
    check_csv_names(path)
    with naming(path):
        if not path.is_file() or not (data := read_bytes(path, LARGEST_SHEET)):
            return _Sheet(list(COLUMNS), [])
        text = _decoded(data)
        with suppress(csv.Error):
            if separator := _separator(text):
                header, *rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
                return _Sheet(header, rows, separator)
        raise InputError(
            tr("It is not a sheet of marks from gridlab, and would be lost. Choose another name.")
        )


def _separator(text: str) -> str | None:
    """None unless the first line has the columns of a sheet of marks."""
    line = re.split(r"[\r\n]", text, maxsplit=1)[0].replace('"', "")
    return next((it for it in ",;\t" if set(COLUMNS[:4]) <= set(line.split(it))), None)


def _decoded(data: bytes) -> str:
    """Excel's plain "CSV" is in the code page of the marker's Windows,
    where a Chinese character is two high bytes, and a Western letter one."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    is_chinese = all(len(run) % 2 == 0 for run in re.findall(rb"[\x80-\xff]+", data))
    for encoding in ("utf-8", locale.getencoding(), "gbk" if is_chinese else "cp1252"):
        with suppress(UnicodeDecodeError):
            return data.removeprefix(codecs.BOM_UTF8).decode(encoding)
    return data.removeprefix(codecs.BOM_UTF8).decode("latin-1")


def _cell(value: object) -> str:
    text = printable("" if value is None else str(value).replace("\n", " "))[:LONGEST_CELL]
    # A spreadsheet would run it as a formula.
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _key(file: str) -> str:
    return unicodedata.normalize("NFC", file.removeprefix("'").strip())


def _padded(row: list[str], width: int) -> list[str]:
    return row + [""] * (width - len(row))
