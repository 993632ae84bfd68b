"""Starts Qt, or says why it cannot start. Qt is imported late, since that may be what fails."""

import os
import sys
from typing import TYPE_CHECKING

from gridlab.errors import InputError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

LIBRARIES = """Qt needs some system libraries. Install them with one of:
  sudo apt install libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon-x11-0 \\
    libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 fonts-dejavu-core
  sudo dnf install mesa-libEGL mesa-libGL libxkbcommon-x11 xcb-util-cursor xcb-util-keysyms \\
    xcb-util-wm dejavu-sans-fonts"""
NO_DISPLAY = """There is no display to open a window on. Start gridlab from a desktop, or connect
with `ssh -X`. The commands that `gridlab --help` lists need no display."""


def start_without_display() -> None:
    """For drawing pictures. Elsewhere than on Linux, only the system's own platform has fonts."""
    os.environ.setdefault("QT_MAC_DISABLE_FOREGROUND_APPLICATION_TRANSFORM", "1")  # no Dock icon
    start_qt(*(["-platform", "offscreen"] if sys.platform == "linux" else []))


def running_qt() -> "QApplication | None":
    os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
    try:
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise InputError(f"Qt could not be loaded: {error}\n{LIBRARIES}") from None
    return running if isinstance(running := QApplication.instance(), QApplication) else None


def start_qt(*arguments: str) -> "QApplication":
    if running := running_qt():
        return running
    from PySide6.QtCore import QtMsgType, qInstallMessageHandler
    from PySide6.QtWidgets import QApplication

    complaints = []

    def hear(kind: QtMsgType, _: object, message: str) -> None:
        if kind != QtMsgType.QtFatalMsg:
            complaints.append(message)
            return
        # Qt would abort as soon as this returns.
        has_no_display = any("could not connect to display" in it for it in complaints)
        advice = NO_DISPLAY if has_no_display else f"{' '.join(complaints)}\n{LIBRARIES}"
        print(f"gridlab: The window could not be opened. {advice}", file=sys.stderr, flush=True)
        os._exit(2)

    qInstallMessageHandler(hear)
    app = QApplication(["gridlab", *arguments])
    qInstallMessageHandler(None)
    return app
