"""Runs a script or a notebook as Python would, with every environment recorded."""

from __future__ import annotations

import builtins
import functools
import json
import linecache
import os
import re
import sys
import threading
import traceback
from collections.abc import Callable
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from .onlookers import render, skip_pauses, sleep
from .recording import Recorder
from .stream import FAILED, FINISHED, Stream

FLUSH_SECONDS = 0.2

# Cell magics whose body is Python.
_PYTHON_CELL = re.compile(r"%%(time|capture|prun)\b")
_MAGIC = re.compile(r"^([ \t]*)(?:%{1,2}[a-zA-Z]|![^=]|pip3? install ).*$", re.MULTILINE)


def main() -> None:
    """Arguments: the file to write, the table's name or "", the script, and the script's own."""
    _, output, table_name, *sys.argv = sys.argv
    script = Path(sys.argv[0])
    sys.path.insert(0, str(script.parent))
    stream = Stream(Path(output).open("wb"))  # noqa: SIM115 (open until the process ends)
    recorder = Recorder(stream, table_name, when_full=lambda: _leave(0))
    _watch_new_classes(recorder)
    skip_pauses()
    threading.Thread(target=_keep_flushing, args=(stream,), daemon=True).start()
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=recorder.switch_off)

    module = sys.modules["__main__"] = ModuleType("__main__")
    module.__file__ = str(script)
    status = 0
    try:
        for code in _compiled(script, vars(module)):
            exec(code, vars(module))
            skip_pauses()
    except SystemExit as leaving:
        if leaving.code not in (None, 0):
            print(f"SystemExit: {leaving.code}", file=sys.stderr)
            status = 1
    except BaseException as error:
        _print_traceback(error)
        status = 1
    recorder.finish(FAILED if status else FINISHED)
    sys.exit(status)


def _leave(status: int) -> None:
    sys.stdout.flush()
    os._exit(status)


def _keep_flushing(stream: Stream) -> None:
    """So that little is lost when a script hangs and is stopped."""
    while True:
        sleep(FLUSH_SECONDS)
        stream.flush()


def _compiled(script: Path, variables: dict[str, Any]) -> Any:
    """A notebook's cells one by one, so that those before a broken one still run."""
    if script.suffix.lower() != ".ipynb":
        yield compile(script.read_bytes(), str(script), "exec", dont_inherit=True)
        return
    variables["display"] = print
    cells = json.loads(script.read_text(encoding="utf-8-sig"))["cells"]
    sources = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    for number, source in enumerate(sources, 1):
        if not source.lstrip().startswith("%%") or _PYTHON_CELL.match(source.lstrip()):
            yield _compiled_cell(source, f"{script.name}, cell {number}")


def _compiled_cell(source: str, name: str) -> CodeType:
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    try:
        return compile(source, name, "exec", dont_inherit=True)
    except SyntaxError:  # lines for IPython or the shell are left out
        source = re.sub(r"(?m)^([ \t]*)%time ", r"\1", source)
        return compile(_MAGIC.sub(r"\1pass", source), name, "exec", dont_inherit=True)


def _print_traceback(error: BaseException) -> None:
    """Without the recorder's own lines."""
    report = traceback.TracebackException.from_exception(error)
    here = str(Path(__file__).parent)
    report.stack[:] = [line for line in report.stack if not line.filename.startswith(here)]
    sys.stdout.flush()
    sys.stderr.write("".join(report.format()))


def _watch_new_classes(recorder: Recorder) -> None:
    """Gymnasium's classes and the script's own are all defined after this."""
    build = builtins.__build_class__

    def build_and_watch(*arguments: Any, **keywords: Any) -> Any:
        made = build(*arguments, **keywords)
        if isinstance(made, type) and _method(made, "step") and _method(made, "reset"):
            _watch_class(made, recorder)
        return made

    builtins.__build_class__ = build_and_watch


def _method(made: type, name: str) -> FunctionType | None:
    found = next((vars(it)[name] for it in made.__mro__ if name in vars(it)), None)
    return found if isinstance(found, FunctionType) else None


def _watch_class(made: type, recorder: Recorder) -> None:
    def reset(*call: Any) -> Any:
        skip_pauses()  # by now the script has imported what it draws with
        return recorder.reset(*call)

    for name, through in (("step", recorder.step), ("reset", reset), ("render", render)):
        method = _method(made, name)
        if method is not None and not hasattr(method, "is_watched"):
            setattr(made, name, _passing(method, through, recorder))


def _passing(
    method: FunctionType, through: Callable[..., Any], recorder: Recorder
) -> Callable[..., Any]:
    @functools.wraps(method)
    def watched(*arguments: Any, **keywords: Any) -> Any:
        if recorder.is_off and through is not render:
            return method(*arguments, **keywords)
        return through(arguments[0], method, arguments, keywords)

    watched.is_watched = True  # type: ignore[attr-defined]
    return watched
