"""Runs a scratch copy of a script and of what came with it, so that no original changes."""

import re
import shutil
import tempfile
from bisect import bisect
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import accumulate, islice
from os.path import abspath, getsize
from pathlib import Path

from gridlab.errors import InputError
from gridlab.files.saving import MEGABYTE, read_bytes
from gridlab.methods.exact.cancelling import Cancelled, Poll
from gridlab.watching.running import check_runnable, run_script
from gridlab.watching.script_run import RECORD_SUFFIX, ScriptRun, read_record_file

# A script may lie in a huge folder, so of the files that it does not name only some are copied.
MOST_OTHERS, MOST_BYTES = 200, 200 * MEGABYTE

_NEVER_NEEDED = ("__pycache__", "site-packages", "node_modules", ".git")


def run_copy(
    path: Path, pile: Path | None, python: str | None, timeout: float, poll: Poll
) -> ScriptRun:
    """With the user's own rights. In a `pile`, all of its author's folder comes with it."""
    if path.suffix.lower() == RECORD_SUFFIX:
        return read_record_file(path)
    check_runnable(path, python, timeout)
    handed_in = pile and pile.joinpath(*path.relative_to(pile).parent.parts[:1])
    with scratch_copy(path, handed_in) as copy:
        run = run_script(copy, python, timeout, is_cancelled=poll)
    if run.ending == "stopped":
        raise Cancelled
    return run


@contextmanager
def scratch_copy(script: Path, handed_in: Path | None = None) -> Iterator[Path]:
    """The script's copy. `handed_in` is a folder above it that holds all of its author's work."""
    script, root = (Path(abspath(it)) for it in (script, handed_in or script.parent))  # noqa: PTH100 (links stay)
    with tempfile.TemporaryDirectory(prefix="gridlab-", ignore_cleanup_errors=True) as folder:
        for path in _needs(script, root):
            copy = Path(folder, path.relative_to(root.parent))
            with suppress(OSError):  # the script could not have read it either
                (copy if path.is_dir() else copy.parent).mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy)
        yield Path(folder, script.relative_to(root.parent))


def source_of(path: Path) -> str:
    """Of a script, or of a notebook with its line breaks and quotes restored."""
    with suppress(InputError):
        text = read_bytes(path, MOST_BYTES).decode(errors="replace")
        is_notebook = path.suffix.lower() == ".ipynb"
        return re.sub(r'(?<!\\)"|\\n', "\n", text).replace('\\"', '"') if is_notebook else text
    return ""


def _needs(script: Path, root: Path) -> list[Path]:
    """What it names, or a module that it names does, and then the nearest others. Digits do not
    count in a name, since the script may count through map1.txt and map2.txt."""
    opened: set[Path] = set()

    def inside(folder: Path) -> list[Path]:
        """Each folder only once, since links can lead round in a circle. A pipe might never end."""
        with suppress(OSError):
            is_environment = folder not in script.parents and (folder / "pyvenv.cfg").exists()
            if folder.resolve() not in opened and not is_environment:
                opened.add(folder.resolve())
                paths = (it for it in sorted(folder.iterdir()) if it.name not in _NEVER_NEEDED)
                return [it for it in paths if it.is_file() or it.is_dir()]
        return []

    text, taken = source_of(script), list[Path]()
    others = [
        it for folder in script.parents if folder.is_relative_to(root) for it in inside(folder)
    ]
    above = inside(root.parent) if re.search(r"\.\.[\"'/\\]|\.parent|dirname|pardir", text) else []
    known = {"init", "py", *_words(text)}
    while named := [it for it in (*others, *above) if set() < _words(it.name) <= known]:
        taken += named
        others, above = ([*{*paths}.difference(named)] for paths in (others, above))
        others += [it for path in named for it in inside(path)]
        known.update(*(_words(source_of(it)) for it in named if it.suffix == ".py"))
    others.sort(key=lambda it: (len(it.parts), it))
    for path in islice(others, MOST_OTHERS):
        others += inside(path) if len(others) < MOST_OTHERS else []
    # What it names comes first, and of each kind the smallest.
    taken = [*sorted(taken, key=getsize), *sorted(others[:MOST_OTHERS], key=getsize)]
    return [script, *taken[: bisect(list(accumulate(map(getsize, taken))), MOST_BYTES)]]


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", text.lower()))
