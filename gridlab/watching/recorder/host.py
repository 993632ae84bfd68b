"""Runs a script or a notebook as Python would, with its steps and its writes recorded."""

from __future__ import annotations

import ast
import atexit
import builtins
import inspect
import json
import linecache
import os
import re
import signal
import sys
import threading
import traceback
from importlib.machinery import PathFinder, SourceFileLoader
from importlib.util import decode_source
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from .finding import is_library
from .notebooks import code_cells
from .onlookers import adapter_for, skip_sleep, sleep
from .recording import Recorder
from .rewriting import HOOKS, Rewriter
from .stream import FAILED, FINISHED, Stream

FLUSH_SECONDS = 0.2

_exit = os._exit


def main() -> None:
    """Arguments: the options as JSON, the script, and the script's own."""
    _, options, *sys.argv = sys.argv
    Host(Path(sys.argv[0]), **json.loads(options)).run()


class Host:
    def __init__(self, script: Path, output: str, table: str, step: str, unattended: bool) -> None:
        self._script, self._temporary = script, str(Path(output).parent)
        self._stream = Stream(Path(output).open("ab"))  # noqa: SIM115 (until the process ends)
        self._recorder = Recorder(self._stream, table, _leave if unattended else lambda: None)
        self._rewriter = Rewriter(self._recorder, table, step)
        self._failure: tuple[str, int, int] | None = None

    def run(self) -> None:
        sys.path.insert(0, str(self._script.resolve().parent))
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        setattr(builtins, HOOKS, self._recorder.hooks)
        skip_sleep()
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Thread(target=_keep_flushing, args=[self._stream], daemon=True).start()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._recorder.switch_off)
        atexit.register(self._finish)  # which is after the script's threads have ended
        os._exit = self._exit_at_once  # type: ignore[assignment]
        threading.excepthook = lambda it: self._fail(it.exc_value)

        module = sys.modules["__main__"] = ModuleType("__main__")
        module.__file__ = str(self._script)
        vars(module).update({HOOKS: self._recorder.hooks, "__builtins__": builtins})
        try:
            self._execute(module)
        except BaseException as error:
            self._fail(error)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        """The script's own modules are rewritten as it is. Some libraries are adapted."""
        spec: Any = PathFinder.find_spec(name, path, target)
        if spec is None or type(spec.loader) is not SourceFileLoader:
            return spec
        loader, adapt = spec.loader, adapter_for(name)

        def execute(module: ModuleType) -> None:
            if adapt:
                SourceFileLoader.exec_module(loader, module)
                adapt(module, self._stream.count)
            else:
                vars(module)[HOOKS] = self._recorder.hooks
                exec(self._compiled_file(Path(spec.origin)), vars(module))

        if adapt or not is_library(name, spec.origin):
            loader.exec_module = execute  # type: ignore[method-assign]
        return spec

    def _execute(self, module: ModuleType) -> None:
        if self._script.suffix.lower() != ".ipynb":
            exec(self._compiled_file(self._script), vars(module))
            return
        # One by one, so that the cells before a broken one still run.
        for cell, source in code_cells(self._script, module, self._temporary):
            name = f"{self._script.name}, cell {cell}"
            linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
            flags = getattr(ast, "PyCF_ALLOW_TOP_LEVEL_AWAIT", 0)
            tree = self._rewriter.rewrite(source, name, self._script.name, cell)
            result = eval(compile(tree, name, "exec", flags, dont_inherit=True), vars(module))
            if inspect.iscoroutine(result):
                __import__("asyncio").run(result)

    def _compiled_file(self, path: Path) -> CodeType:
        shown = path.name
        if self._script.parent in path.parents:
            shown = path.relative_to(self._script.parent).as_posix()
        tree = self._rewriter.rewrite(decode_source(path.read_bytes()), str(path), shown, None)
        return compile(tree, str(path), "exec", dont_inherit=True)

    def _fail(self, error: Any) -> None:
        """Prints the traceback without the recorder's own lines."""
        if isinstance(error, SystemExit) and error.code in (None, 0):
            return
        report = traceback.TracebackException.from_exception(error)
        ours = (str(Path(__file__).parent), "<frozen importlib")
        report.stack[:] = [line for line in report.stack if not line.filename.startswith(ours)]
        places = [(line.filename, line.lineno) for line in report.stack]
        if isinstance(error, SyntaxError):
            places.append((str(error.filename), error.lineno))
        line = cell = 0
        for file, number in places:
            found = re.search(re.escape(self._script.name) + r"(?:, cell (\d+))?$", file)
            if found:
                line, cell = number or 0, int(found[1] or 0)
        said = [it for it in report.format_exception_only() if not it.startswith(" ")]
        self._failure = said[0].strip().partition("\n")[0][:300], line, cell
        sys.stdout.flush()
        if not isinstance(error, KeyboardInterrupt):
            sys.stderr.write("".join(said if isinstance(error, SystemExit) else report.format()))

    def _finish(self) -> None:
        self._recorder.finish(FAILED if self._failure else FINISHED, self._failure)

    def _exit_at_once(self, status: int) -> None:
        if status and not self._failure:
            self._failure = f"os._exit({status})", 0, 0
        self._finish()
        _exit(status)


def _keep_flushing(stream: Stream) -> None:
    """So that the window can follow, and little is lost when a script is killed."""
    while True:
        sleep(FLUSH_SECONDS)
        stream.flush()


def _leave() -> None:
    sys.stdout.flush()
    _exit(0)
