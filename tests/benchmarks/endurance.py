"""python -m tests.benchmarks.endurance monkey [ACTIONS [SEED]], or leak [MINUTES] (Linux only)."""

import faulthandler
import gc
import os
import sys
import tempfile
import time
from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtWidgets import QApplication

from gridlab.methods.catalogue import CATALOGUE
from tests.benchmarks.report import row
from tests.gui.lab import Lab, pause
from tests.gui.monkey import Monkey


def monkey(lab, actions=20_000, seed=1):
    user = Monkey(lab, seed)
    user.play(actions)
    row(f"{actions:,} random actions", f"no fault; the views agreed at all {user.checks:,} checks")
    row("among them", ", ".join(f"{what}: {count}" for what, count in user.reached.items()))


def leak(lab, minutes=10):
    lab.set(episodes=5_000_000)
    for minute in range(1, minutes + 1):
        deadline, runs = time.perf_counter() + 60, 0
        while time.perf_counter() < deadline:
            for name in CATALOGUE:
                lab.method(name)
                for _ in range(2):
                    lab.press("F8", settle=False)
                    pause(0.3)
                    lab.press("F3")
                    runs += 1
        gc.collect()
        pages = int(Path("/proc/self/statm").read_text().split()[1])
        megabytes, widgets = (
            pages * os.sysconf("SC_PAGE_SIZE") / 1e6,
            len(QApplication.allWidgets()),
        )
        row(f"minute {minute}, {runs} runs", f"{megabytes:.0f} MB, {widgets} widgets")


def main(job, *numbers):
    faulthandler.enable()
    app, collector, faults = QApplication([]), GarbageCollector(), []
    sys.excepthook = lambda *fault: faults.append(fault) or sys.__excepthook__(*fault)
    lab = Lab()
    lab.session.failed.connect(faults.append)
    lab.failures = faults
    try:
        {"monkey": monkey, "leak": leak}[job](lab, *map(int, numbers))
        assert not faults
    finally:
        collector.timer.stop()
        lab.close()
        app.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["GRIDLAB_HOME"] = home
        if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ):
            os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        main(*sys.argv[1:])
