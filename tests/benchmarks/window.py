"""The window in a real event loop: python -m tests.benchmarks.window (needs a display)."""

import gc
import os
import subprocess
import sys
import tempfile
import time
from functools import partial

import numpy as np
from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer
from PySide6.QtWidgets import QApplication

import gridlab
from gridlab.engine.pairing import STEPS_TITLES, SecondAgent
from gridlab.engine.warming import start_compiling
from gridlab.files.contents import WorldFile
from gridlab.gui.shell.launch import SWITCH_SECONDS
from gridlab.methods.catalogue import CATALOGUE
from gridlab.methods.parameters import MAX_EPISODES
from gridlab.methods.setup import Setup
from gridlab.world.grid.generate import random_world
from tests.benchmarks.report import row, seconds
from tests.gui.lab import Lab

AGENT = Setup.of("q-learning", alpha=0.5, episodes=MAX_EPISODES)

# The real start, with a probe that reports the first paint, the first step and the kernel.
FIRST_START = """
import sys, time
import gridlab.gui.shell.launch as launch
start_qt = launch.start_qt
def probed():
    from PySide6.QtCore import QTimer
    from gridlab.methods.kernel.compiling import is_loaded
    app, seen = start_qt(), {}
    def look():
        now = time.time()
        seen["gap"] = max(seen.get("gap", 0), now - seen.get("last", now))
        seen["last"] = now
        window = next(it for it in app.topLevelWidgets() if hasattr(it, "session"))
        if "up" not in seen and window.windowHandle().isExposed() and window.session.moment:
            seen.update(up=now, gap=0)
            window.commands["step"].trigger()
        if window.session.moment and window.session.moment.snapshot.t:
            seen.setdefault("stepped", now)
        if "stepped" in seen and is_loaded("sarsa"):
            print(seen["up"], seen["stepped"], now, seen["gap"], flush=True)
            timer.stop()
            window.close()
    timer = QTimer(app, interval=5, timeout=look)
    timer.start()
    return app
launch.start_qt = probed
sys.exit(launch.launch())
"""


def spin(duration=60.0, until=lambda: False):
    """Runs the real event loop, and returns the seconds for which it ran."""
    loop, began = QEventLoop(), time.perf_counter()
    is_over = lambda: until() or time.perf_counter() - began > duration  # noqa: E731
    timer = QTimer(interval=1 if duration == 60 else 50, timeout=lambda: is_over() and loop.quit())
    timer.start()
    loop.exec()
    timer.stop()
    return time.perf_counter() - began


class Paints(QObject):
    """Notes each time that the canvas is painted, and with which scene."""

    def __init__(self, canvas):
        super().__init__(canvas)
        self.times, self.scene = [], None
        canvas.installEventFilter(self)

    def eventFilter(self, canvas, event):
        if event.type() == QEvent.Type.Paint and canvas.scene is not self.scene:
            self.scene = canvas.scene
            self.times.append(time.perf_counter())
        return False


def starts():
    with tempfile.TemporaryDirectory() as cache:
        for name in ("first start", "later start"):
            began = time.time()
            env = os.environ | {"GRIDLAB_CACHE_DIR": cache}
            output = subprocess.check_output([sys.executable, "-c", FIRST_START], env=env)
            up, stepped, compiled, gap = map(float, output.split())
            row(f"{name}: window, first step", f"{up - began:.2f} s, {stepped - began:.2f} s")
            row(f"{name}: full speed", f"{compiled - began:.2f} s")
            row(f"{name}: longest freeze meanwhile", f"{1000 * gap:.0f} ms")
            row(f"{name}: closing", f"{time.time() - compiled:.2f} s")


def race(lab, paints):
    """Steps a second, and the gaps between frames. A run on the cliff is over in about a second."""
    lab.press("F8", settle=False)
    spin(0.1)
    t, paints.times = lab.snapshot.t, []
    taken = spin(0.7)
    assert lab.session.doing == "racing"
    rate, gaps = (lab.snapshot.t - t) / taken, np.diff(paints.times)
    lab.press("F6")
    return rate, gaps


def frames(lab, paints, name, world):
    ratios, gaps = [], []
    for _ in range(8):
        lab.document.open(WorldFile(world, (AGENT,)))
        lab.settle()
        run = gridlab.Run(world, AGENT)
        headless = 40_000_000 / seconds(partial(run.advance, steps=40_000_000))
        rate, between = race(lab, paints)
        ratios.append(rate / headless)
        gaps += list(between)
    row(f"{name}: window against headless", f"{np.median(ratios):.2f}")
    row(f"{name}: 95% of frames within", f"{1000 * np.percentile(gaps, 95):.0f} ms")

    lab.document.open(WorldFile(world, (AGENT.replace(max_steps=50),)))
    lab.session.send(lambda controller: controller.go_to_episode(1_000_000))
    lab.settle()
    lab.document.edit_setup(AGENT.replace(epsilon=0.6))  # longer episodes
    lab.settle()
    gaps = np.concatenate([race(lab, paints)[1] for _ in range(4)])
    row(f"{name}: the same after a million episodes", f"{1000 * np.percentile(gaps, 95):.0f} ms")


def pairs(lab, paints):
    """Sarsa beside Q-learning on the cliff, with both maps, both curves and a table on show."""
    first = AGENT.switched_to("sarsa")
    for steps in STEPS_TITLES:
        gaps = []
        for _ in range(8):
            second = SecondAgent(AGENT, steps)
            lab.document.open(WorldFile(gridlab.load("cliff"), (first,), second=second))
            lab.settle()
            gaps += list(race(lab, paints)[1])
        row(f"a pair, {steps}: 95% of frames within", f"{1000 * np.percentile(gaps, 95):.0f} ms")


def answers(lab, paints, name):
    pauses, strokes = [], []
    for attempt in range(10):
        lab.press("F3", "F8", "1" if attempt % 2 == 0 else "0", settle=False)
        spin(0.3 + attempt / 1000)
        world, began = lab.document.world, time.perf_counter()
        lab.drag((0, 5), (1, 5), settle=False)
        spin(until=lambda world=world: paints.scene.world != world)
        strokes.append(time.perf_counter() - began)
        spin(0.6)
        began = time.perf_counter()
        lab.press("F6", settle=False)
        spin(until=lambda: not lab.session.doing)
        pauses.append(time.perf_counter() - began)
    for what, taken in (("brush", strokes), ("pause", pauses)):
        row(
            f"{name}: {what}, median and slowest",
            f"{1000 * np.median(taken):.0f} ms, {1000 * max(taken):.0f} ms",
        )


def comparison(lab):
    lab.document.open(WorldFile(gridlab.load("cliff")))
    lab.press("Ctrl+2")
    model = lab.window.compare.model
    spin(until=lambda: model.found and model.found.progress == 1)
    spin(0.3)
    assert (model.study.runs, len(model.study.variants)) == (100, 2)
    began, earlier = time.perf_counter(), model.job
    lab.click(lab.window.compare.bar.run_button, settle=False)
    assert model.job is not earlier
    spin(until=lambda: not model.is_running and lab.window.commands["run_comparison"].isEnabled())
    row("Compare, 100 runs of 500 episodes, two agents", f"{time.perf_counter() - began:.2f} s")


def main():
    start_compiling(CATALOGUE).wait()  # or it would go on in the background
    starts()
    app, collector = QApplication([]), GarbageCollector()
    sys.setswitchinterval(SWITCH_SECONDS)
    lab = Lab()
    gc.freeze()
    paints = Paints(lab.canvas)
    worlds = {"cliff": gridlab.load("cliff"), "256x256": random_world(256, 256, 0)}
    for name, world in worlds.items():
        frames(lab, paints, name, world)
        answers(lab, paints, name)
    pairs(lab, paints)
    comparison(lab)
    collector.timer.stop()
    lab.close()
    app.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["GRIDLAB_HOME"] = home
        main()
