"""Turns rules, which are plain Python, into machine code, and keeps the result on disk.

numba is imported only when a kernel is first needed, so that the window can open without it.
"""

import atexit
import hashlib
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
import platformdirs

Function = TypeVar("Function", bound=Callable[..., Any])

CACHE_VARIABLE = "GRIDLAB_CACHE_DIR"

# Rules allocate nothing, so reference counting (_nrt) can go: it costs more than most rules do.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

# Widens an index from a narrow field, so that a rule is compiled for one kind of integer only.
int64 = cast(Callable[[Any], int], np.int64)

_unregistered: list[Callable[..., Any]] = []
_compiled: dict[str, Callable[..., None]] = {}
_lock = threading.Lock()
_is_impatient = ContextVar("is_impatient", default=False)


def rule(function: Function) -> Function:
    """Marks a function that compiled code may call. It stays callable from Python."""
    _unregistered.append(function)
    return function


@rule
def index(number: int) -> int:
    """`number`, which is not negative. Told so, numba drops its test for counting from the end."""
    return int64(np.uint32(number))


def compiled(name: str, function: Callable[..., None], arguments: tuple) -> Callable[..., None]:
    """`function` compiled for arguments like these. It runs without the GIL."""
    if name not in _compiled:
        if _is_impatient.get():
            return _interpreted(function)
        with _lock:
            if name not in _compiled:
                _compiled[name] = _compile(name, function, arguments)
    return _compiled[name]


def never_wait_for_the_compiler() -> None:
    """On this thread, rules run as plain Python until another thread has loaded their kernel.
    That is thousands of times slower, and gives the same numbers."""
    _is_impatient.set(True)


def is_loaded(name: str) -> bool:
    return name in _compiled


def is_ready(name: str) -> bool:
    """Whether `compiled` will return without running the compiler."""
    return is_loaded(name) or any(path.suffix == ".nbc" for path in _cache_files(name))


@cache
def cache_root() -> Path:
    root = Path(os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_path("gridlab"))
    try:
        folder = root / _digest()
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        root = Path(tempfile.mkdtemp(prefix="gridlab-"))
        atexit.register(shutil.rmtree, root, ignore_errors=True)
    return root


@cache
def _digest() -> str:
    """numba notices a change to a kernel's own file only, so any change gets a new folder."""
    methods = Path(__file__).parent.parent
    sources = [
        *methods.glob("kernel/*.py"),
        *methods.glob("rules/*.py"),
        methods / "records.py",
        methods / "parameters.py",
        methods.parent / "world" / "dynamics.py",
    ]
    stamps = [(str(path), path.stat().st_mtime_ns, path.stat().st_size) for path in sorted(sources)]
    return hashlib.sha256(repr((stamps, sys.version, version("numba"))).encode()).hexdigest()[:16]


def _identifier(name: str) -> str:
    return "kernel_" + name.replace("-", "_")


def _cache_files(name: str) -> list[Path]:
    return list((cache_root() / _digest()).glob(f"*/*.{_identifier(name)}-*"))


def _interpreted(function: Callable[..., None]) -> Callable[..., None]:
    """`function` as plain Python, with a row's fields as its attributes."""

    def with_fields(value: Any) -> Any:
        if isinstance(value, tuple):
            return type(value)(*map(with_fields, value))
        is_table = isinstance(value, np.ndarray) and value.dtype.names
        return value.view(np.recarray) if is_table else value

    @np.errstate(over="ignore")  # the dice are meant to wrap around
    def kernel(*arguments: object) -> None:
        function(*map(with_fields, arguments))

    return kernel


def _compile(name: str, function: Callable[..., None], arguments: tuple) -> Callable[..., None]:
    import numba
    from numba.extending import register_jitable

    if numba.config.DISABLE_JIT:
        return _interpreted(function)
    while _unregistered:
        register_jitable(forceinline=True, **_OPTIONS)(_unregistered.pop())
    # The kernels are closures of one function. A name of its own gives each its own cache files.
    function.__qualname__ = _identifier(name)
    signature = tuple(numba.typeof(argument) for argument in arguments)
    own_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(cache_root() / _digest())
    try:
        kernel = numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
        kernel.compile(signature)
    except Exception:
        # A damaged cache can raise anything. A fault in the rule itself raises again below.
        for path in _cache_files(name):
            with suppress(OSError):
                path.unlink()
        kernel = numba.njit(nogil=True, **_OPTIONS)(function)
        kernel.compile(signature)
    finally:
        numba.config.CACHE_DIR = own_folder
    kernel.disable_compile()
    return kernel
