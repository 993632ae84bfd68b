"""A scratch copy of a script and of what came with it, so that running it changes no original.

The script may lie in a huge folder. So whatever its text names is copied, and of the rest only a
limited amount.
"""

import os
import re
import shutil
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from gridlab.files.saving import MEGABYTE, naming, read_bytes

# How many files and bytes: of those that it may name in parts, as f"map{i}.txt", and of all others.
LIKELY, UNLIKELY = (2000, 200 * MEGABYTE), (200, 20 * MEGABYTE)
LARGEST_SOURCE = 200 * MEGABYTE  # a notebook holds its pictures

_LOOKS_UPWARD = re.compile(r"""["'/]\.\.["'/\\]|\.parent|dirname|pardir""")
_NEVER_NEEDED = ("__pycache__", "site-packages", "node_modules", ".git")

Entry = os.DirEntry[str]


@contextmanager
def scratch_copy(script: Path, handed_in: Path | None = None) -> Iterator[Path]:
    """The script's copy. `handed_in` is a folder above it that holds all of its author's work."""
    script, root = (Path(os.path.abspath(it)) for it in (script, handed_in or script.parent))  # noqa: PTH100 (links stay)
    with naming(script):
        needed = _Needs(script, root).paths()
    with tempfile.TemporaryDirectory(prefix="gridlab-", ignore_cleanup_errors=True) as folder:
        for path in needed:
            copy = Path(folder, path.relative_to(root.parent))
            with suppress(OSError):  # the script could not have read it either
                (copy if path.is_dir() else copy.parent).mkdir(parents=True, exist_ok=True)
                if path.is_file():
                    shutil.copyfile(path, copy)
        yield Path(folder, script.relative_to(root.parent))


def source_of(path: Path) -> str:
    """Of a script, or of a notebook with its line breaks and quotes restored."""
    text = read_bytes(path, LARGEST_SOURCE).decode(errors="replace")
    if path.suffix.lower() == ".ipynb":
        return re.sub(r'(?<!\\)"|\\n', "\n", text).replace('\\"', '"')
    return text


class _Needs:
    def __init__(self, script: Path, root: Path) -> None:
        self._script, self._root, self._text = script, root, source_of(script)
        self._words = {"__init__", *_words(self._text)}
        self._opened: set[Path] = set()

    def paths(self) -> list[Path]:
        folders = [it for it in self._script.parents if it.is_relative_to(self._root)]
        beside = [entry for folder in folders for entry in self._open(folder)]
        above = self._open(self._root.parent) if _LOOKS_UPWARD.search(self._text) else []
        named, inside = self._named([*beside, *above])
        beside = [it for it in beside if it not in named]
        letters = _words(" ".join(self._words), r"[^\W\d_]+")
        similar = {it for it in beside if set() < _words(_stem(it), r"[^\W\d_]+") <= letters}
        likely = self._within([*inside, *(it for it in beside if it in similar)], *LIKELY)
        others = self._within((it for it in beside if it not in similar), *UNLIKELY)
        return list(dict.fromkeys([self._script, *map(Path, [*named, *likely, *others])]))

    def _named(self, entries: list[Entry]) -> tuple[set[Entry], list[Entry]]:
        """What the script names, or a module that it names does; and the rest of such folders."""
        named: set[Entry] = set()
        waiting, inside = {it: _words(it.name.removesuffix(".py")) for it in entries}, []
        while found := [it for it, words in waiting.items() if words <= self._words]:
            for entry in found:
                named.add(entry)
                del waiting[entry]
                if entry.is_dir():
                    inside += (children := self._open(Path(entry)))
                    waiting |= {it: _words(it.name.removesuffix(".py")) for it in children}
                elif entry.name.endswith(".py"):
                    with suppress(ValueError):
                        self._words |= _words(source_of(Path(entry)))
        return named, [it for it in inside if it not in named]

    def _within(self, entries: Iterable[Entry], files: int, room: int) -> list[Entry]:
        """Nearest first, until so many files or bytes are reached."""
        queue, taken = deque(entries), list[Entry]()
        while queue and len(taken) < files:
            entry = queue.popleft()
            if entry.is_dir():
                taken.append(entry)
                queue += self._open(Path(entry)) if len(queue) < files else []
            elif (size := entry.stat().st_size) <= room:
                taken.append(entry)
                room -= size
        return taken

    def _open(self, folder: Path) -> list[Entry]:
        """Each folder only once, since links can lead round in a circle."""
        with suppress(OSError):
            if (real := folder.resolve()) not in self._opened:
                self._opened.add(real)
                if folder in self._script.parents or not (folder / "pyvenv.cfg").exists():
                    return [it for it in os.scandir(folder) if _is_ordinary(it)]
        return []


def _is_ordinary(entry: Entry) -> bool:
    """Reading a pipe might never end."""
    with suppress(OSError):
        return entry.name not in _NEVER_NEEDED and (entry.is_file() or entry.is_dir())
    return False


def _stem(entry: Entry) -> str:
    return entry.name.rpartition(".")[0] or entry.name


def _words(text: str, pattern: str = r"\w+") -> set[str]:
    return set(re.findall(pattern, text.lower()))
