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
from gridlab.watching.reading import read_record
from gridlab.watching.request import WatchRequest
from gridlab.watching.running import OUTPUT_KEPT, Progress, run_script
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
    assert (run.ending, len(run.events.steps)) == ("finished", 300)


def test_a_script_has_its_own_render(tmp_path):
    script = """
        class Env:
            reset = step = lambda self: None
            def render(self):
                self.picture = "drawn"
        env = Env()
        env.render()
        print(env.picture)
    """
    assert run_script(save(tmp_path, script)).output == "drawn\n"


def test_the_error_is_the_scripts_and_not_the_last_thing_printed(tmp_path):
    script = "import atexit; atexit.register(print, 'Goodbye')\n1 / 0"
    assert "ZeroDivisionError" in run_script(save(tmp_path, script)).problem


@pytest.mark.parametrize(
    "way", ["train(); os._exit(0)", "threading.Thread(target=train).start()", "sys.exit(train())"]
)
def test_a_script_may_end_in_any_way(tmp_path, way):
    train = "import os, sys, threading\ndef train():" + q_learning().replace("\n", "\n    ")
    run = run_script(save(tmp_path, cliff(), train, way))
    assert run.ending == "finished" and find_trainings(run.events)[0].episodes == 20


def test_a_module_in_a_folder_named_lib_is_the_scripts_own(tmp_path):
    (tmp_path / "lib").mkdir()
    save(tmp_path / "lib", cliff(), q_learning(), name="learner.py")
    run = run_script(save(tmp_path, "import lib.learner"))
    assert read_record(find_trainings(run.events)[0]).lines[0].file == "lib/learner.py"


def test_rewriting_changes_nothing_that_a_script_can_tell(tmp_path):
    script = """
        import cloudpickle, pickle, subprocess, sys
        from collections import defaultdict
        calls = []
        def said(it):
            calls.append(it)
            return it
        Q, slice = defaultdict(lambda: [0, 0, 0]), None
        Q[said("a")][said(1)] += said(2.5)
        Q[said("b")][said(0):said(2)] = said([7, 8])
        row = Q["b"]
        Q["b"] += [9]
        class Holder:
            V = [1, 2]
            V[0] = 3
        def step(s, a, *, scale=1):
            return (s + a) * scale, -1.0
        def learn(V):
            s2, r = step(*[1, 2], scale=2)
            V[0] -= r + s2
            return V
        loading = "import pickle, sys; print(pickle.load(sys.stdin.buffer)([0.0]))"
        subprocess.run([sys.executable, "-c", loading], input=cloudpickle.dumps(learn))
        print(calls, dict(Q), row, Holder.V, learn([1.0]))
        try:
            {}["missing"] += said(1)
        except KeyError:
            print(len(calls))
    """
    path = save(tmp_path, script)
    alone = subprocess.run([sys.executable, path], capture_output=True, text=True, check=True)
    assert run_script(path).output == alone.stdout and alone.stdout.startswith("[-5.0]")


@pytest.mark.slow
def test_a_compiled_function_is_left_alone(tmp_path):
    script = """
        import numba, numpy as np
        @numba.njit
        def learn(Q):
            Q[0, 0] += 0.5
        learn(Q := np.zeros((2, 2)))
        print(Q[0, 0])
    """
    assert run_script(save(tmp_path, script)).output == "0.5\n"


def test_input_reads_from_what_it_is_given(tmp_path):
    (tmp_path / "typed").write_text("yes\n")
    with (tmp_path / "typed").open() as typed:
        run = run_script(save(tmp_path, "print(input('Save? ') * 2)"), stdin=typed.fileno())
    assert run.output == "Save? yesyes\n"


@pytest.mark.skipif(sys.platform == "win32", reason="there it cannot be interrupted")
def test_a_script_that_is_stopped_closes_its_files(tmp_path):
    script = "log = open('log', 'w'); log.write('kept'); open('ready', 'w')\nwhile True: pass"
    run = run_script(save(tmp_path, script), is_cancelled=(tmp_path / "ready").exists)
    assert run.ending == "stopped" and (tmp_path / "log").read_text() == "kept"


def test_a_flood_of_output_keeps_its_end(tmp_path):
    script = "for n in range(3000): print(n, 'x' * 100)\nprint('10%\\r100%')"
    output = run_script(save(tmp_path, script)).output
    assert len(output) <= OUTPUT_KEPT and output.endswith("x\n100%\n")


def test_an_endless_script_is_stopped_at_the_time_limit(tmp_path):
    run = run_script(save(tmp_path, "while True: pass"), timeout=0.3)
    assert run.ending == "timeout" and "0.3 s" in run.problem


SMALL_RECORD = "import sys; sys.modules['_gridlab_recorder.steps'].MAX_STEPS = 500"


def test_a_full_record_ends_a_script_that_is_being_marked(tmp_path):
    run = run_script(save(tmp_path, SMALL_RECORD, cliff(), q_learning(episodes=10**9)))
    assert run.ending == "full" and not run.is_cut_short


def test_a_watched_script_runs_on_when_its_record_is_full(tmp_path):
    saving = "results = open('results', 'w')\nresults.write(str(episode))"
    path = save(tmp_path, SMALL_RECORD, cliff(), q_learning(episodes=300), saving)
    run = WatchRequest(path).run(lambda: False, Progress(), subprocess.DEVNULL)
    assert run.ending == "full" and len(run.events.steps) < 1000
    assert (tmp_path / "results").read_text() == "299"


def test_files_that_a_script_leaves_open_are_closed_as_python_closes_them(tmp_path):
    opening = "env.log, results = open('log', 'w'), open('results', 'w')"
    writing = "env.log.write('kept'), results.write('too')"
    run_script(save(tmp_path, cliff(), opening, q_learning(), writing))
    assert [(tmp_path / it).read_text() for it in ("log", "results")] == ["kept", "too"]


@pytest.mark.parametrize("is_detached", [False, True])
def test_stopping_also_ends_what_the_script_started(tmp_path, is_detached):
    save(tmp_path, LOCKING, "import time; time.sleep(90)", name="helper.py")
    script = f"""
        import subprocess, sys
        subprocess.Popen([sys.executable, 'helper.py'], start_new_session={is_detached}).wait()
    """
    run = run_script(save(tmp_path, script), is_cancelled=(tmp_path / "locked").exists)
    assert run.ending == "stopped"
    wait_for_the_lock(tmp_path)


def test_the_script_ends_when_gridlab_is_killed(tmp_path):
    script = save(tmp_path, LOCKING, "10 ** 10 ** 10")  # never lets go of the interpreter
    watching = "from gridlab.watching import running as r; r.run_script(r.Path(r.sys.argv[1]))"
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


@pytest.mark.parametrize("has_ipython", [True, False])
def test_a_line_in_a_notebook_is_named_by_its_cell(tmp_path, has_ipython):
    if not has_ipython:
        save(tmp_path, "raise ImportError", name="IPython.py")
    sources = ["%matplotlib inline\n!echo hello", cliff(), "%%time" + q_learning()]
    cells = [{"cell_type": "code", "source": it} for it in sources]
    run = run_script(save(tmp_path, json.dumps({"cells": cells}), name="work.ipynb"))
    assert read_record(find_trainings(run.events)[0]).lines[0][:3] == ("work.ipynb", 13, 3)


def test_a_notebook_may_use_all_of_ipythons_syntax(tmp_path):
    sources = ["len?", "!echo one \\\n two", "%%writefile rates.py\nRATE = 4", "%run rates.py"]
    sources += ["import asyncio\nawait asyncio.sleep(0)", "lines = !echo hello"]
    sources += ["get_ipython().run_line_magic('time', 'pass')", "display(RATE, clear=True)"]
    sources += ["import matplotlib.pyplot as plt; plt.plot([1]); print(RATE, lines)"]
    cells = [{"cell_type": "code", "source": it} for it in sources]
    run = run_script(save(tmp_path, json.dumps({"cells": cells}), name="work.ipynb"))
    assert run.ending == "finished" and run.output.endswith("4 ['hello']\n")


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
            assert node.module.partition(".")[0] in {
                *sys.stdlib_module_names,
                "IPython",
                "traitlets",
            }
        elif isinstance(node, ast.keyword):
            assert node.arg != "strict"  # of zip, from 3.10
