"""Waits for slow work on another thread, behind a dialog that can cancel it."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QProgressDialog, QWidget

from gridlab.engine.background import Job
from gridlab.language import tr
from gridlab.methods.exact import Cancelled

Result = TypeVar("Result")

POLL_MS = 10
UNNOTICED_SECONDS = 0.2


def progress_dialog(parent: QWidget | None, label: str, total: int = 0) -> QProgressDialog:
    dialog = QProgressDialog(label, tr("Cancel"), 0, total, parent)
    dialog.setWindowTitle("gridlab")
    dialog.setWindowModality(Qt.WindowModality.WindowModal)
    dialog.setMinimumDuration(0)
    return dialog


def wait_for(future: Future[Result], parent: QWidget | None, label: str) -> Result:
    """Raises Cancelled if the user will not wait."""
    if wait([future], UNNOTICED_SECONDS).not_done:
        dialog = progress_dialog(parent, label)
        loop, timer = QEventLoop(dialog), QTimer(dialog, interval=POLL_MS)
        timer.timeout.connect(lambda: loop.quit() if future.done() else None)
        dialog.canceled.connect(loop.quit)
        timer.start()
        dialog.show()
        loop.exec()
        dialog.hide()
        dialog.deleteLater()
    if not future.done():
        raise Cancelled
    return future.result()


def read_slowly(read: Callable[[], Result], parent: QWidget | None) -> Result:
    """For a file that may take seconds. Cancel stops only the waiting, not the reading."""
    return wait_for(Job("read", lambda _: read()), parent, tr("Reading…"))
