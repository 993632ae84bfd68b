"""Opens the window. Qt is imported late, since that may be what fails."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from gridlab.engine.run import Run
from gridlab.errors import InputError
from gridlab.pictures.startup import NO_DISPLAY, start_qt
from gridlab.watching.request import WatchRequest

# The worker needs the GIL for a moment between bursts, and should not wait 5 ms for it.
# Windows waits in whole milliseconds, and would spin on less.
SWITCH_SECONDS = 0.001 if sys.platform == "win32" else 0.0005


def launch(source: str | None = None, *, watched: WatchRequest | None = None) -> int:
    """With no `source`, on the world that was last saved."""
    from gridlab.files.maps.symbols import UnknownSymbols
    from gridlab.files.worlds import read_world

    runs: Sequence[Run] = ()
    contents = None
    if source and Path(source).suffix.lower() == ".gridrun":
        from gridlab.gui.running.opening import read_runs_to_show

        runs, contents = read_runs_to_show(source)
    elif source:
        with suppress(UnknownSymbols):  # the window will ask about them
            contents = read_world(source)
    if not _has_display():
        raise InputError(NO_DISPLAY)
    app = start_qt()

    from PySide6.QtCore import QTimer

    from gridlab.gui.document.filing import last_saved_world
    from gridlab.gui.shell.application import Application

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.setswitchinterval(SWITCH_SECONDS)
    path = Path(source).absolute() if source and not runs and Path(source).is_file() else None
    if contents:
        application = Application(contents, path, *runs)
    else:
        application = Application(*last_saved_world())
        if path:
            QTimer.singleShot(0, application, lambda: application.window.filing.open_path(path))
    # Python's collector, if it ran on a worker thread, could free a widget there.
    gc.disable()
    gc.freeze()
    collector = QTimer(application, interval=1000)
    collector.timeout.connect(_collect_garbage)
    collector.start()
    application.show()
    if watched:
        application.window.watcher.start(watched)
    status = app.exec()
    collector.stop()
    application.close()
    if threading.active_count() > 1:  # in a long solve, say, which nothing waits for
        os._exit(status)
    return status


def show_refusal(message: str) -> None:
    print(f"gridlab: {message}", file=sys.stderr)
    if _has_display():
        start_qt()

        from gridlab.gui.widgets.asking import complain

        complain(None, message)


def _has_display() -> bool:
    displays = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform != "linux" or any(map(os.environ.get, displays))


def _collect_garbage() -> None:
    """The oldest generation that Python itself would collect by now."""
    due = [count > most for count, most in zip(gc.get_count(), gc.get_threshold(), strict=True)]
    gc.collect(max((generation for generation in range(3) if due[generation]), default=0))
