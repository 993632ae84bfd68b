"""Paints a script's pictures in a child process.

A process can have only one Qt application. If gridlab made one in the script's own process,
matplotlib would refuse Tk there, and would open its windows where nobody can see them.
"""

import atexit
import os
import pickle  # only between this process and its own child
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from gridlab.pictures.startup import running_qt, start_without_display

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_one_at_a_time = threading.Lock()


def where_qt_runs(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """In this process if Qt runs here, and else in the child."""

    @wraps(function)
    def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        if running_qt():
            return function(*arguments, **keywords)
        with _one_at_a_time:
            result, error = _ask(pickle.dumps((call, arguments, keywords)))
        if error:
            raise error
        return result

    return call


def _ask(request: bytes) -> tuple[Any, Exception | None]:
    child = _child_of(os.getpid())
    assert child.stdin and child.stdout
    try:
        child.stdin.write(request)
        child.stdin.flush()
        return pickle.load(child.stdout)
    except BaseException:  # after Ctrl+C, the late answer would be taken for the next one
        _end(child)
        _child_of.cache_clear()
        raise


@cache
def _child_of(parent: int) -> "subprocess.Popen[bytes]":
    """A forked process gets its own. It must find this very gridlab."""
    folders = filter(None, [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")])
    child = subprocess.Popen(
        [sys.executable, "-P", "-c", f"import {__name__} as own; own.serve()"],
        env={**os.environ, "PYTHONPATH": os.pathsep.join(folders)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )
    atexit.register(_end, child)
    return child


def _end(child: "subprocess.Popen[bytes]") -> None:
    child.kill()
    child.communicate()


def serve() -> None:
    """The child's whole life."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    start_without_display()
    answer: tuple[Any, Exception | None]
    while True:
        try:
            function, arguments, keywords = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        try:
            answer = function(*arguments, **keywords), None
        except Exception as error:
            answer = None, error
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()
