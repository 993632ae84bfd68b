"""A script that has drawn with gridlab can still open windows of its own, with any toolkit."""

import os
import subprocess
import sys

import pytest

SCRIPT = """
import gridlab, gymnasium
from PySide6.QtWidgets import QApplication

run = gridlab.Run(gridlab.load("cliff"), "sarsa")
run.advance(episodes=3)
assert gridlab.plot(run).png(1).startswith(b"\\x89PNG")
assert b"Episode" in gridlab.plot(run, "curve").svg()
try:
    gridlab.plot(run, "curve", size=(2, 2), text_size=24)
except gridlab.InputError as error:
    print(error)
env = gymnasium.make("gridlab.gym:GridWorld-v0", world="cliff", render_mode="rgb_array")
env.reset(seed=0)
before = env.render()
env.step(0)
assert before.shape[2] == 3 and (env.render() != before).any()
print("application:", QApplication.instance())
"""


@pytest.mark.slow
def test_drawing_leaves_no_qt_application_in_the_script():
    """With one, matplotlib refuses Tk, and opens Qt's windows on that application's platform."""
    env = {key: value for key, value in os.environ.items() if key != "QT_QPA_PLATFORM"}
    command = [sys.executable, "-W", "error::ResourceWarning", "-c", SCRIPT]
    done = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("The words do not fit")
    assert done.stdout.endswith("application: None\n")
