"""Check my work: somebody's own step logs, tables and scripts, held against the open world."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from gridlab.gui.checking.state import CheckState
from gridlab.gui.document.document import Document
from gridlab.gui.widgets.view_state import ViewState

if TYPE_CHECKING:
    from gridlab.gui.checking.dialog import CheckDialog

__all__ = ["open_check", "restore_check"]


def open_check(path: str | Path | None, document: Document, window: QWidget) -> "CheckDialog":
    """Shows the one dialog, and gives it a file or a folder. With none, it says what it takes."""
    from gridlab.gui.checking.dialog import CheckDialog

    shown = (it for it in window.findChildren(CheckDialog) if it.isVisible())
    dialog = next(shown, None) or CheckDialog(document, window)
    dialog.show()
    dialog.raise_()
    if path is not None:
        dialog.open_path(Path(path))
    return dialog


def restore_check(document: Document, window: QWidget) -> None:
    """For a window that takes another's place: opens the check that was open there."""
    if ViewState.of(document).get(CheckState).is_open:
        open_check(None, document, window)
