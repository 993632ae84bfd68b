"""Keeps a draft of unsaved work on disk, and offers it back after a crash."""

import secrets
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pydantic import BaseModel
from PySide6.QtCore import QDir, QFileInfo, QLocale, QLockFile, QObject, QTimer
from PySide6.QtWidgets import QWidget

from gridlab.errors import InputError
from gridlab.files.contents import WorldFile
from gridlab.files.saving import read_bytes, write_atomically
from gridlab.files.worlds import MAX_WORLD_BYTES, parse_world, world_to_toml
from gridlab.gui.document.document import Document
from gridlab.gui.document.origin import Origin
from gridlab.gui.widgets import preferences
from gridlab.gui.widgets.asking import ButtonRole, ask
from gridlab.language import tr

DELAY_MS = 1000


class Draft(BaseModel):
    name: str
    toml: str
    path: str | None = None
    text_on_disk: str = ""  # has the comments, and tells whether the file has changed since
    assumptions: tuple[str, ...] = ()

    def contents(self) -> WorldFile:
        return replace(
            parse_world(self.toml, as_draft=True),
            source=self.text_on_disk,
            assumptions=self.assumptions,
        )


class Recovery(QObject):
    """One for each document. Its draft is locked for as long as its process lives."""

    def __init__(self, document: Document, parent: QObject | None) -> None:
        super().__init__(parent)
        self._document, self._origin = document, Origin.of(document)
        self._folder = preferences.data_folder() / "drafts"
        self._file = self._folder / f"{secrets.token_hex(8)}.json"
        self._lock: QLockFile | None = None
        self._is_closed = False
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self._write)
        document.changed.connect(self._follow)
        document.filed.connect(self._follow)
        self._follow()

    def offer(self, window: QWidget | None) -> bool:
        """Asks about each draft whose window is gone, the latest first, until one is restored."""
        found = QDir(self._folder).entryInfoList(["*.json"], QDir.Filter.Files, QDir.SortFlag.Time)
        for info in found:
            file = self._folder / info.fileName()
            if self._origin.has_work or (lock := _locked(file)) is None:
                continue
            if self._offer_draft(window, file):
                # Taking the file over leaves no moment at which the work is not on disk.
                self._unlock()
                self._file, self._lock = file, lock
                return True
            lock.unlock()
        return False

    def close(self) -> None:
        """Work that was neither saved nor given up stays, to be offered at the next start."""
        if self._is_closed:
            return
        self._is_closed = True
        self._timer.stop()
        if self._origin.has_work and self._origin.given_up is not self._document.contents:
            self._write()
        else:
            self._remove()
        self._unlock()

    def _offer_draft(self, window: QWidget | None, file: Path) -> bool:
        try:
            draft = Draft.model_validate_json(read_bytes(file, 4 * MAX_WORLD_BYTES))
            contents = draft.contents()
        except ValueError:
            return False  # it stays: a newer gridlab, or its owner, may be able to read it
        when = QLocale().toString(QFileInfo(file).lastModified(), QLocale.FormatType.ShortFormat)
        answer = ask(
            window,
            tr("Restore the unsaved changes to {name}?", name=draft.name),
            tr(
                "gridlab stopped before they were saved ({when}). "
                "What you neither restore nor discard is offered again at the next start.",
                when=when,
            ),
            {
                "restore": (tr("Restore"), ButtonRole.AcceptRole),
                "discard": (tr("Discard"), ButtonRole.DestructiveRole),
                "later": (tr("Not now"), ButtonRole.RejectRole),
            },
        )
        if answer == "discard":
            with suppress(OSError):
                file.unlink()
        elif answer == "restore":
            self._document.open(contents, Path(draft.path) if draft.path else None, unsaved=True)
        return answer == "restore"

    def _follow(self) -> None:
        # The undo stack learns that it is modified only after `changed`, and then says `filed`.
        if self._is_closed:
            return
        if not self._origin.has_work:
            self._timer.stop()
            self._remove()
        elif not self._timer.isActive():
            self._timer.start()

    def _write(self) -> None:
        document = self._document
        # With nowhere to keep a draft, or a world too large for one, the user can still work.
        with suppress(OSError, InputError):
            draft = Draft(
                name=self._origin.name,
                toml=world_to_toml(replace(document.contents, source="")),
                path=str(document.path) if document.path else None,
                text_on_disk=self._origin.text,
                assumptions=document.contents.assumptions,
            )
            self._folder.mkdir(parents=True, exist_ok=True)
            self._lock = self._lock or _locked(self._file)
            if self._lock:
                write_atomically(self._file, draft.model_dump_json().encode())

    def _remove(self) -> None:
        if self._lock:
            with suppress(OSError):
                self._file.unlink()

    def _unlock(self) -> None:
        if self._lock:
            self._lock.unlock()
        self._lock = None


def _locked(draft: Path) -> QLockFile | None:
    """None while a living process holds the draft."""
    lock = QLockFile(str(draft.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # age says nothing: a window may stay open for days
    if lock.tryLock(0):
        return lock
    # A power cut can leave a lock that names no process.
    has_owner = lock.getLockInfo()[0] > 0
    return lock if not has_owner and lock.removeStaleLockFile() and lock.tryLock(0) else None
