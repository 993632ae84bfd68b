"""The child process: how it ends, what it prints, and that nothing outlives it."""

import ast
import json
import os
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import pytest

from gridlab.errors import InputError
from gridlab.watching import recorder
from gridlab.watching.running import OUTPUT_KEPT, run_script
from gridlab.watching.trainings import find_trainings
from tests.watching.scripts import cliff, q_learning, save

# Keeps a file locked for as long as it lives. The lock goes with the process, on any system.
LOCKING = """
import sqlite3
lock = sqlite3.connect("lock.db")
lock.execute("begin exclusive")
open("locked", "w").close()
"""


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def wait_for_the_lock(folder):
    connection = sqlite3.connect(folder / "lock.db", timeout=60)
    connection.execute("begin exclusive")
    connection.close()


def test_a_script_runs_as_python_would_run_it(tmp_path):
    save(tmp_path, "WORD = 'beside'", name="tables.py")  # the recorder has a module of this name
    script = """
        import os, sys, tables
        print(__name__, sys.argv[1:], tables.WORD, os.path.exists("agent.py"), "−é")
    """
    run = run_script(save(tmp_path, script), arguments=["--episodes", "a b"])
    assert run.output == "__main__ ['--episodes', 'a b'] beside True −é\n"
    assert (run.ending, run.problem) == ("finished", "")
    assert {path.name for path in tmp_path.iterdir()} == {"agent.py", "tables.py"}


def test_a_crash_shows_its_own_traceback_and_keeps_the_steps_before_it(tmp_path):
    run = run_script(save(tmp_path, cliff(), q_learning(episodes=2), "env.step(7)"))
    assert run.ending == "failed"
    assert "env.step(7)" in run.output and "recording.py" not in run.output
    assert "IndexError: list index out of range." in run.problem
    assert find_trainings(run.events)[0].episodes == 2


@pytest.mark.parametrize(
    ("script", "line"),
    [("import json\ndef read():\n    json.loads('?')\nread()", 3), ("x = 1\nfor x in y", 2)],
)
def test_a_crash_names_the_scripts_own_line(tmp_path, script, line):
    assert run_script(save(tmp_path, script)).problem.endswith(f"Look at line {line}.")


def test_a_crash_in_a_notebook_names_its_cell(tmp_path):
    cells = [{"cell_type": "code", "source": it} for it in ("x = 0", "y = 1\ny / x")]
    path = save(tmp_path, json.dumps({"cells": cells}), name="work (1).ipynb")
    assert run_script(path).problem.endswith("Look at line 2 of code cell 2.")


def test_a_missing_package_points_to_the_option(tmp_path):
    assert "--python" in run_script(save(tmp_path, "import no_such_package")).problem


def test_nothing_waits_for_a_person(tmp_path):
    script = """
        import time, matplotlib.pyplot as plt
        time.sleep(1000)
        plt.plot([1, 2]); plt.show()
        input("Press Enter")
    """
    assert "EOFError" in run_script(save(tmp_path, script)).problem


def test_gymnasiums_window_does_not_open(tmp_path):
    script = """
        import gymnasium
        env = gymnasium.make("FrozenLake-v1", render_mode="human")
        for _ in range(300):
            env.reset(), env.step(0)
    """
    run = run_script(save(tmp_path, script))
    assert (run.ending, run.events.step_count) == ("finished", 300)


def test_a_picture_is_made_only_if_the_script_uses_it(tmp_path):
    script = """
        class Env:
            reset = step = lambda self: None
            def render(self):
                drawn.append(1)
                return "picture"
        drawn = []
        Env().render()
        print(Env().render(), drawn)
    """
    assert run_script(save(tmp_path, script)).output == "picture [1]\n"


def test_a_flood_of_output_keeps_its_end(tmp_path):
    script = "for n in range(3000): print(n, 'x' * 100)\nprint('10%\\r100%')"
    output = run_script(save(tmp_path, script)).output
    assert len(output) <= OUTPUT_KEPT and output.endswith("x\n100%\n")


def test_an_endless_script_is_stopped_at_the_time_limit(tmp_path):
    run = run_script(save(tmp_path, "while True: pass"), timeout=0.3)
    assert run.ending == "timeout" and "0.3 s" in run.problem


def test_a_full_record_ends_the_script(tmp_path):
    limit = "import sys; sys.modules['_gridlab_recorder.recording'].MAX_STEPS = 500"
    run = run_script(save(tmp_path, limit, cliff(), q_learning(episodes=10**9)))
    assert run.ending == "full" and "500 steps" in run.problem
    assert len(run.events.steps) == 500


def test_stopping_also_ends_what_the_script_started(tmp_path):
    save(tmp_path, LOCKING, "while True: pass", name="helper.py")
    script = "import subprocess, sys; subprocess.run([sys.executable, 'helper.py'])"
    run = run_script(save(tmp_path, script), is_cancelled=(tmp_path / "locked").exists)
    assert run.ending == "stopped"
    wait_for_the_lock(tmp_path)


def test_the_script_ends_when_gridlab_is_killed(tmp_path):
    script = save(tmp_path, LOCKING, "10 ** 10 ** 10")  # never lets go of the interpreter
    watching = "from gridlab.watching.running import *; run_script(Path(sys.argv[1]))"
    (temporary := tmp_path / "temporary").mkdir()
    variables = os.environ | {"TMPDIR": str(temporary)}
    gridlab = subprocess.Popen([sys.executable, "-c", watching, script], env=variables)
    wait_until((tmp_path / "locked").exists)
    gridlab.kill()
    gridlab.wait()
    wait_for_the_lock(tmp_path)
    wait_until(lambda: not any(temporary.iterdir()))


def test_a_notebook_runs_without_its_magics(tmp_path):
    sources = ["!pip install nothing\n%matplotlib inline\nx = 7 % 4", "%%bash\nexit 1"]
    sources += ["%%time\ndisplay(x)", "1 / 0"]
    cells = [{"cell_type": "code", "source": it.splitlines(True)} for it in sources]
    cells.insert(0, {"cell_type": "markdown", "source": ["Not code"]})
    run = run_script(save(tmp_path, json.dumps({"cells": cells}), name="work.ipynb"))
    assert run.output.startswith("3\n")
    assert "work.ipynb, cell 4" in run.output and "1 / 0" in run.output


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("missing.py", {}, "no file named"),
        ("agent.txt", {}, "not a .py or .ipynb"),
        ("agent.py", {"python": "no-such-python"}, "no Python at"),
        ("agent.py", {"timeout": 0}, "time limit"),
    ],
)
def test_what_cannot_be_run_is_refused(tmp_path, name, options, cause):
    save(tmp_path, "")
    with pytest.raises(InputError, match=cause):
        run_script(tmp_path / name, **options)


@pytest.mark.parametrize(
    "path", sorted(Path(recorder.__file__).parent.glob("*.py")), ids=lambda it: it.name
)
def test_the_recorder_needs_only_an_old_standard_library(path):
    tree = ast.parse(path.read_text(encoding="utf-8"), feature_version=(3, 7))
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            assert {it.name for it in node.names} <= sys.stdlib_module_names
        elif isinstance(node, ast.ImportFrom) and not node.level:
            assert node.module.partition(".")[0] in sys.stdlib_module_names
        elif isinstance(node, ast.keyword):
            assert node.arg != "strict"  # of zip, from 3.10
