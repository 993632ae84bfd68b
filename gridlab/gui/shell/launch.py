"""Opens the window. Qt is imported late, since that may be what fails."""

import gc
import os
import signal
import sys
import threading
from pathlib import Path

from gridlab.errors import InputError
from gridlab.pictures.startup import NO_DISPLAY, start_qt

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
    app = start_qt()

    from pyqtgraph.util.garbage_collector import GarbageCollector

    from gridlab.gui.shell.application import Application

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.setswitchinterval(SWITCH_SECONDS)
    # Python's collector, if it ran on a worker thread, could free a widget there.
    collector = GarbageCollector()
    is_own_file = run is None and Path(source).is_file()
    application = Application(contents, Path(source).absolute() if is_own_file else None, run)
    gc.freeze()
    application.show()
    status = app.exec()
    collector.timer.stop()
    application.close()
    if threading.active_count() > 1:  # in a long solve, say, which nothing waits for
        os._exit(status)
    return status
