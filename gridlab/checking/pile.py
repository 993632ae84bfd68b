"""A folder of homework, and its marks."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from gridlab.checking.scratch import source_of
from gridlab.checking.sheet import is_sheet, printable
from gridlab.checking.verdict import EXIT_STATUSES, RESULT_TITLES, Verdict
from gridlab.errors import InputError
from gridlab.language import later, tr
from gridlab.methods.exact import Cancelled
from gridlab.watching.running import SCRIPT_SUFFIXES, WATCHED_SUFFIXES

WORK_SUFFIXES = (".csv", ".tsv", ".txt", ".json", ".npy", ".npz")
# Homework that cannot be read still gets a row, which says how to save it.
UNREADABLE_SUFFIXES = (".xlsx", ".xls", ".pkl", ".pickle", ".zip")
MOST_FILES = 10_000

_NOT_HOMEWORK = ("__pycache__", "__MACOSX", "site-packages", "requirements.txt")
_IMPORT = re.compile(
    r"(?m)(?:^|;)[ \t]*(?:from +([\w.]+) +)?import +(\([^)]*\)|(?:[\w.,* \t]|\\\n)*)"
)


class HomeworkMark(NamedTuple):
    file: str  # relative to the folder, with slashes
    verdict: Verdict | None  # None if the file cannot be checked
    error: str = ""

    @property
    def student(self) -> str:
        path = PurePosixPath(self.file)
        return path.parts[0] if len(path.parts) > 1 else path.stem

    @property
    def result(self) -> str:
        return self.verdict.result if self.verdict else "error"

    @property
    def headline(self) -> str:
        return self.verdict.headline if self.verdict else self.error

    def as_json(self) -> dict[str, object]:
        failed = {"ok": False, "result": "error", "verdict": self.error, "cause_id": None}
        verdict = self.verdict.as_json() if self.verdict else failed
        return {"file": self.file, "student": self.student, **verdict}

    def as_row(self) -> dict[str, object]:
        """For the sheet of marks."""
        it = self.verdict or Verdict.undecided("")
        sums = (f"{label}: {text}." for label, text in it.sums)
        return self.as_json() | {"details": " ".join([*it.story, *sums, *it.conclusion])}


def homework_in(folder: Path) -> list[Path]:
    """In its subfolders too, without hidden files, helper modules and earlier sheets of marks."""
    suffixes, found = (*WORK_SUFFIXES, *WATCHED_SUFFIXES, *UNREADABLE_SUFFIXES), []
    for path in _files(folder):
        if path.suffix.lower() in suffixes and not is_sheet(path):
            found.append(path)
        if len(found) > MOST_FILES:
            text = tr("{path}: It has more than the limit of {limit:,} files")
            raise InputError(text.format(path=folder, limit=MOST_FILES))
    imported = _helpers([it for it in found if it.suffix.lower() in SCRIPT_SUFFIXES], folder)
    if not (found := [it for it in found if it not in imported]):
        raise InputError(tr("{path}: It holds no step log, table or script", path=folder))
    return found


def mark(folder: Path, path: Path, check: Callable[[Path], Verdict]) -> HomeworkMark:
    """Whatever is wrong with one file costs only its own row."""
    name = printable(path.relative_to(folder).as_posix())
    try:
        return HomeworkMark(name, check(path))
    except Cancelled:
        raise
    except InputError as error:
        return HomeworkMark(name, None, printable(str(error).removeprefix(f"{path}: ")))
    except Exception as error:
        return HomeworkMark(name, None, f"{type(error).__name__}: {error}")


def exit_status(marks: Iterable[HomeworkMark]) -> int:
    """That of the worst: wrong, then not checked, then undecided."""
    results = {it.result for it in marks}
    return next((EXIT_STATUSES[it] for it in ("wrong", "error", "undecided") if it in results), 0)


def summary(marks: list[HomeworkMark]) -> list[str]:
    """How many files had each result."""
    counts = Counter(it.result for it in marks)
    titles = [*RESULT_TITLES.items(), ("error", later("Not checked"))]
    return [tr("{result}: {count:,}", result=tr(title), count=counts[it]) for it, title in titles]


def _helpers(scripts: list[Path], folder: Path) -> set[Path]:
    """The modules that other files import. Of files that only import each other, none is one."""
    modules: dict[str, list[Path]] = {}
    imports: dict[Path, set[Path]] = {}
    for path in scripts:
        modules.setdefault(path.name, []).append(path)
    for script in scripts:
        student = script.relative_to(folder).parts[0]  # all of whose folders may be on sys.path
        imports[script] = {
            module
            for source, names in _IMPORT.findall(source_of(script))
            for name in re.findall(r"[\w.]+|\*", re.sub(r"\bas +\w+", "", names))
            for package, stem in pairwise(["", *filter(None, f"{source}.{name}".split("."))])
            for module in modules.get(f"{stem}.py", ())
            if package in ("", module.parent.name) and module != script
            if module.relative_to(folder).parts[0] in (student, module.name, package)
        }
    found, newest = set[Path](), set(scripts).difference(*imports.values())
    while newest := set().union(*(imports[it] for it in newest)) - found:
        found |= newest
    return found.union(modules.get("__init__.py", ()))


def _files(folder: Path) -> Iterator[Path]:
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        text = tr("Cannot read the file: {cause}", cause=error.strerror or error)
        raise InputError(f"{folder}: {text}") from None
    for path in paths:
        if path.name.startswith((".", "~$")) or path.name in _NOT_HOMEWORK:
            continue
        # A link could lead round in a circle, and reading a pipe might never end.
        if path.is_dir() and not path.is_symlink() and not (path / "pyvenv.cfg").exists():
            yield from _files(path)
        elif path.is_file():
            yield path
