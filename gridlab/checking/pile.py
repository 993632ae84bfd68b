"""A folder of homework, and its marks."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from gridlab.checking.helpers import helpers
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
        return self.as_json() | {"details": _explanation(self.verdict)}


def homework_in(folder: Path) -> list[Path]:
    """In its subfolders too, without hidden files, helper modules and earlier sheets of marks."""
    suffixes, found = (*WORK_SUFFIXES, *WATCHED_SUFFIXES, *UNREADABLE_SUFFIXES), []
    for path in _files(folder):
        if path.suffix.lower() in suffixes and not is_sheet(path):
            found.append(path)
        if len(found) > MOST_FILES:
            text = tr("{path}: It has more than the limit of {limit:,} files")
            raise InputError(text.format(path=folder, limit=MOST_FILES))
    imported = helpers([it for it in found if it.suffix.lower() in SCRIPT_SUFFIXES], folder)
    if not (found := [it for it in found if it not in imported]):
        raise InputError(tr("{path}: It holds no step log, table or script", path=folder))
    return found


def handed_in_with(path: Path, folder: Path) -> Path:
    """The folder that holds all the work of a file's author. In a flat pile that is the pile."""
    return folder.joinpath(*path.relative_to(folder).parent.parts[:1])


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


def _explanation(verdict: Verdict | None) -> str:
    if verdict is None:
        return ""
    sums = (f"{label}: {text}." for label, text in verdict.sums)
    return " ".join([*verdict.story, *sums, *verdict.conclusion])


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
