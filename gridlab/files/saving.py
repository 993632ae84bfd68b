"""Bytes to and from the disk: a save is all or nothing, and a read has a limit."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from gridlab.errors import InputError
from gridlab.language import tr

MEGABYTE = 1_000_000


def write_atomically(path: str | Path, data: bytes) -> None:
    with writing_atomically(path) as file:
        file.write(data)


@contextmanager
def writing_atomically(path: str | Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once the block has ended without an error."""
    try:
        if Path(path).exists() and not Path(path).is_file():
            # A pipe or a device, such as /dev/stdout, must not be replaced.
            with Path(path).open("wb") as file:
                yield file
        else:
            with _replacement(Path(os.path.realpath(path))) as file:
                yield file
    except OSError as error:
        raise InputError(
            tr("Cannot save {path}: {cause}", path=path, cause=error.strerror or error)
        ) from None


@contextmanager
def _replacement(target: Path) -> Iterator[BinaryIO]:
    # A rename needs only the folder to be writable, so it would go past a read-only file.
    if target.exists() and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
        raise PermissionError(errno.EACCES, tr("The file is read-only"))
    temporary = target.with_name(f".gridlab-{secrets.token_hex(6)}.tmp")
    try:
        with temporary.open("xb") as file:
            with suppress(OSError):  # a new file, or a disk that has no permissions
                shutil.copymode(target, temporary)
            yield file
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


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
        raise InputError(f"{place}: {error}") from None
