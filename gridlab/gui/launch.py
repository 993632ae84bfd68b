"""Starts Qt, or says why it cannot start. Qt is imported late, since that may be what fails."""

import gc
import os
import signal
import sys
import threading
from pathlib import Path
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

# The worker needs the GIL for a moment between stretches, and should not wait 5 ms for it.
SWITCH_SECONDS = 0.0005


def launch(source: str = "cliff") -> int:
    from gridlab.files.worlds import read_world

    run = None
    if Path(source).suffix.lower() == ".gridrun":
        from gridlab.files.saved_runs import read_run

        run, contents = read_run(source)
    else:
        contents = read_world(source)
    displays = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, displays)):
        raise InputError(NO_DISPLAY)
    app = _start_qt()

    from pyqtgraph.util.garbage_collector import GarbageCollector

    from gridlab.gui.desk import Desk

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.setswitchinterval(SWITCH_SECONDS)
    # Python's collector, if it ran on a worker thread, could free a widget there.
    collector = GarbageCollector()
    is_own_file = run is None and Path(source).is_file()
    desk = Desk(contents, Path(source).absolute() if is_own_file else None, run)
    gc.freeze()
    desk.show()
    status = app.exec()
    collector.timer.stop()
    desk.close()
    if threading.active_count() > 1:  # in a long solve, say, which nothing waits for
        os._exit(status)
    return status


def start_without_display() -> None:
    """For drawing pictures."""
    if sys.platform == "linux":
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    app = _start_qt()

    from gridlab.gui.theme import apply_theme

    apply_theme(app, "light")


def _start_qt() -> "QApplication":
    os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
    try:
        from PySide6.QtCore import QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise InputError(f"Qt could not be loaded: {error}\n{LIBRARIES}") from None
    if isinstance(running := QApplication.instance(), QApplication):
        return running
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
    app = QApplication(["gridlab"])
    qInstallMessageHandler(None)
    return app
