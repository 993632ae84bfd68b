"""Turns rules, which are plain Python, into machine code, and keeps the result on disk.

numba is imported only when a kernel is first needed, so that the window can open without it.
"""

import atexit
import gc
import hashlib
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
import platformdirs

from gridlab.methods.kernel.outside import copied, enclosed, fingerprint

Function = TypeVar("Function", bound=Callable[..., Any])

CACHE_VARIABLE = "GRIDLAB_CACHE_DIR"
VERSIONS_KEPT = 3  # a user may have several installations

# Rules allocate nothing, so reference counting (_nrt) can go: it costs more than most rules do.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

# Widens an index from a narrow field, so that a rule is compiled for one kind of integer only.
int64 = cast(Callable[[Any], int], np.int64)


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_mtime_ns, status.st_size


# The files that gridlab's own kernels are made from, as they were when this process began.
_SOURCES = {
    path: _stamp(path)
    for pattern in (
        *("methods/kernel/*.py", "methods/rules/*.py", "methods/records.py"),
        *("methods/parameters.py", "methods/ties.py", "world/dynamics.py"),
    )
    for path in sorted(Path(__file__).parents[2].glob(pattern))
}

_own_rules: set[object] = set()
_outside_rules: set[object] = set()
_unregistered: list[Callable[..., Any]] = []
_preparations: list[Callable[[], None]] = []
_compiled: dict[Hashable, Callable[..., None]] = {}
_dispatchers: list[Any] = []  # they own the machine code
_loaded_names: set[str] = set()
_lock = threading.Lock()
_is_impatient = ContextVar("is_impatient", default=False)


def rule(function: Function) -> Function:
    """Marks a function that compiled code may call. It stays callable from Python."""
    (_own_rules if _is_from_the_sources(function) else _outside_rules).add(function)
    _unregistered.append(function)
    return function


def before_compiling(function: Callable[[], None]) -> Callable[[], None]:
    """Marks a function that needs numba, and is to be called once before anything is compiled."""
    _preparations.append(function)
    return function


def _is_from_the_sources(function: Callable[..., Any]) -> bool:
    path = Path(function.__code__.co_filename)
    return path in _SOURCES and _SOURCES[path] == _stamp(path)


@rule
def index(number: int) -> int:
    """`number`, which is not negative. Told so, numba drops its test for counting from the end."""
    return int64(np.uint32(number))


def compiled(
    name: str, function: Callable[..., None], arguments: tuple
) -> Callable[..., None] | None:
    """`function` as machine code, which runs without the GIL. It checks no types, which would
    take as long as a thousand steps, so it may be called only with arguments like these.

    On a thread that does not wait for the compiler it is None, until another has loaded it."""
    is_own = _is_from_the_sources(function) and _own_rules.issuperset(enclosed(function))
    key = function if is_own else fingerprint(function, _is_outside), _layout(arguments)
    if key not in _compiled:
        if _is_impatient.get():
            return None
        with _lock:
            if key not in _compiled:
                with _no_collecting():
                    _compiled[key] = _compile(name, function, arguments, is_own)
    _loaded_names.add(name)
    return _compiled[key]


@contextmanager
def _no_collecting() -> Iterator[None]:
    """numba makes millions of objects that live on, and searching them for garbage is slow."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


def _layout(value: Any) -> object:
    """All that decides a value's type in compiled code."""
    if isinstance(value, tuple):
        return type(value), tuple(map(_layout, value))
    if isinstance(value, np.ndarray | np.void):
        return value.dtype, value.ndim, value.flags.c_contiguous, value.flags.writeable
    return type(value)


def interpreted(function: Callable[..., None]) -> Callable[..., None]:
    """`function` as plain Python, with a row's fields as its attributes."""

    def with_fields(value: Any) -> Any:
        if isinstance(value, tuple):
            return type(value)(*map(with_fields, value))
        is_table = isinstance(value, np.ndarray) and value.dtype.names
        return value.view(np.recarray) if is_table else value

    @np.errstate(over="ignore")  # the random bits are meant to wrap around
    def kernel(*arguments: object) -> None:
        function(*map(with_fields, arguments))

    return kernel


def never_wait_for_the_compiler() -> None:
    """On this thread, rules run as plain Python until another thread has loaded their kernel.
    That is thousands of times slower, and gives the same numbers."""
    _is_impatient.set(True)


def is_loaded(name: str) -> bool:
    return name in _loaded_names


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
        os.utime(folder)
        _prune(root)
    except OSError:
        root = Path(tempfile.mkdtemp(prefix="gridlab-"))
        atexit.register(shutil.rmtree, root, ignore_errors=True)
    return root


def _prune(root: Path) -> None:
    """Removes the kernels of all but the versions that were used last. The folder may be the
    user's choice, so nothing goes that holds anything else."""
    with suppress(OSError):  # another gridlab may be doing the same
        versions = sorted(root.glob("[0-9a-f]" * 16), key=lambda path: -path.stat().st_mtime)
        for folder in versions[VERSIONS_KEPT:]:
            files = (path for path in folder.rglob("*") if path.is_file())
            if folder.is_dir() and all(".kernel_" in path.name for path in files):
                shutil.rmtree(folder)


@cache
def _digest() -> str:
    """numba notices a change to a kernel's own file only, so any change gets a new folder."""
    return hashlib.sha256(repr((_SOURCES, sys.version, version("numba"))).encode()).hexdigest()[:16]


def _identifier(name: str) -> str:
    return "kernel_" + name.replace("-", "_")


def _cache_files(name: str) -> list[Path]:
    return list((cache_root() / _digest()).glob(f"*/*.{_identifier(name)}-*"))


def _is_outside(value: object) -> bool:
    return callable(value) and value in _outside_rules


def _compile(
    name: str, function: Callable[..., None], arguments: tuple, is_own: bool
) -> Callable[..., None]:
    import numba
    from numba.extending import register_jitable

    from gridlab.methods.kernel.inlining import RuleCompiler

    if numba.config.DISABLE_JIT:
        return interpreted(function)
    register = register_jitable(forceinline=True, pipeline_class=RuleCompiler, **_OPTIONS)
    while _preparations:
        _preparations.pop()()
    while _unregistered:
        register(_unregistered.pop())
    signature = tuple(numba.typeof(argument) for argument in arguments)

    def machine_code(function: Callable[..., None], cache: bool) -> Callable[..., None]:
        _dispatchers.append(numba.njit(cache=cache, nogil=True, **_OPTIONS)(function))
        return _dispatchers[-1].compile(signature)

    if not is_own:
        # Nothing would tell a later process that the rule was edited, so it is not kept on disk.
        return machine_code(copied(function, _is_outside, register), cache=False)

    # The kernels are closures of one function. A name of its own gives each its own cache files.
    function.__qualname__ = _identifier(name)
    own_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(cache_root() / _digest())
    try:
        return machine_code(function, cache=True)
    except Exception:
        # A damaged cache can raise anything. A fault in the rule itself raises again below.
        for path in _cache_files(name):
            with suppress(OSError):
                path.unlink()
        return machine_code(function, cache=False)
    finally:
        numba.config.CACHE_DIR = own_folder
