"""Bytes to and from the disk: a save is all or nothing, and a read has a limit."""

import errno
import os
import secrets
import shutil
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from gridlab.errors import InputError
from gridlab.language import later, tr

MEGABYTE = 1_000_000

# What people open by mistake, by a file's first bytes.
_NOT_TEXT: dict[bytes | tuple[bytes, ...], str] = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): later(
        "It is a workbook or another packed file, such as .xlsx. In your spreadsheet, choose "
        "Save As and then CSV UTF-8."
    ),
    (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"): later(
        "It is a Python pickle. gridlab never opens those, since they can run code. In your own "
        "program, save the numbers with numpy.save or json.dump."
    ),
    b"\x93NUMPY": later("It is a NumPy array. Save it as text, with numpy.savetxt."),
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"%PDF-"): later(
        "It is a picture or a PDF. gridlab reads maps and tables as text, such as CSV."
    ),
}


def write_atomically(path: str | Path, data: bytes) -> None:
    with writing_atomically(path) as file:
        file.write(data)


@contextmanager
def writing_atomically(path: str | Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once the block has ended without an error."""
    with _refusing(path):
        if _is_stream(path):
            with Path(path).open("wb") as file:
                yield file
        else:
            with _stand_in(target := Path(os.path.realpath(path))) as temporary:
                with temporary.open("wb") as file:
                    with suppress(OSError):  # a new file, or a disk that has no permissions
                        shutil.copymode(target, temporary)
                    yield file
                    file.flush()
                    os.fsync(file.fileno())
                temporary.replace(target)


def check_outputs(
    outputs: Iterable[str | Path | None], inputs: Iterable[str | Path | None] = ()
) -> None:
    """Refuses an output that is an input, is another output, or cannot be written. Call it before
    any work. None is an output that was not asked for, and an input need not be a file."""
    taken = {
        _identity(path): later("It is an input, which would be lost")
        for path in inputs
        if path is not None and os.path.isfile(os.path.expanduser(path))  # noqa: PTH111, PTH113
    }
    for path in filter(None, outputs):
        with _refusing(path):
            if Path(path).is_dir():
                raise OSError(errno.EISDIR, tr("It is a folder"))
            if _is_stream(path):
                continue
            if cause := taken.get(_identity(path)):
                raise OSError(errno.EEXIST, tr(cause))
            with _stand_in(Path(os.path.realpath(path))):
                taken[_identity(path)] = later("Two outputs have this name")


def check_csv_names(*paths: Path | None) -> None:
    """Any name will do, but one that promises another format."""
    for path in filter(None, paths):
        if path.suffix.lower() in (".npy", ".npz", ".json", ".xlsx", ".pdf", ".png", ".svg"):
            raise InputError(tr("{path}: This is saved as CSV, so name it .csv", path=path))


def _identity(path: str | Path) -> object:
    """The same for all names of one file. Of a new one, letter case may not count on this disk."""
    real = Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111 (pathlib's may raise)
    return (real.stat().st_dev, real.stat().st_ino) if real.exists() else str(real).casefold()


def _is_stream(path: str | Path) -> bool:
    """A pipe or a device, such as /dev/stdout, must not be replaced."""
    return Path(path).exists() and not Path(path).is_file()


@contextmanager
def _refusing(path: str | Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            tr("Cannot save {path}: {cause}", path=path, cause=error.strerror or error)
        ) from None


@contextmanager
def _stand_in(target: Path) -> Iterator[Path]:
    """A new, empty file beside `target`, for the length of the block."""
    if not target.parent.is_dir():
        raise OSError(errno.ENOENT, tr("There is no folder {folder}", folder=target.parent))
    # A rename needs only the folder to be writable, so it would go past a read-only file.
    if target.exists() and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
        raise PermissionError(errno.EACCES, tr("The file is read-only"))
    temporary = target.with_name(f".gridlab-{secrets.token_hex(6)}.tmp")
    with _unwinding_when_terminated():
        try:
            temporary.touch(exist_ok=False)
            yield temporary
        finally:
            temporary.unlink(missing_ok=True)


@contextmanager
def _unwinding_when_terminated() -> Iterator[None]:
    """Left to themselves, `kill` and a closed terminal end Python without any `finally`."""
    is_main = threading.current_thread() is threading.main_thread()
    known = (it for it in signal.Signals if is_main and it.name in ("SIGTERM", "SIGHUP"))
    unhandled = [it for it in known if signal.getsignal(it) == signal.SIG_DFL]
    for number in unhandled:
        signal.signal(number, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for number in unhandled:
            signal.signal(number, signal.SIG_DFL)


def read_head(path: str | Path) -> str:
    """Enough of a file to tell its kind. Nothing of a pipe, which can be read only once."""
    with suppress(OSError, ValueError):
        if Path(path).is_file():
            with Path(path).open(encoding="utf-8-sig", errors="replace") as file:
                return file.read(64_000)
    return ""


def read_bytes(path: str | Path, limit: int) -> bytes:
    """The whole file, unless it has more than `limit` bytes. Call it within `naming(path)`."""
    try:
        with Path(path).open("rb") as file:
            check_size(os.fstat(file.fileno()).st_size, limit)
            data = file.read(limit + 1)  # a pipe does not tell its size
    except OSError as error:
        cause = error.strerror or error
        raise InputError(tr("Cannot read the file: {cause}", cause=cause)) from None
    check_size(len(data), limit)
    return data


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(tr("It is larger than the limit of {limit:g} MB", limit=limit / MEGABYTE))


def as_text(data: bytes, errors: str = "strict") -> str:
    """`errors="replace"` suits files in which only a title can hold more than ASCII."""
    for beginning, what in _NOT_TEXT.items():
        if data.startswith(beginning):
            raise InputError(tr(what))
    advice = tr("It is not UTF-8 text. Save it again with the encoding UTF-8.")
    if b"\0" in data:
        raise InputError(advice)
    try:
        return data.decode("utf-8-sig", errors)
    except UnicodeDecodeError:
        raise InputError(advice) from None


@contextmanager
def naming(place: str | Path) -> Iterator[None]:
    """Puts `place`, such as a file's name, in front of any InputError."""
    try:
        yield
    except InputError as error:
        error.args = (f"{place}: {error}",)
        raise
