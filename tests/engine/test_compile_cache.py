"""Whatever has happened to the folder of compiled kernels, a run gives the same result."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from gridlab import Run, World
from gridlab.engine.warming import start_compiling
from gridlab.methods.catalogue import CATALOGUE
from tests.references.cases import WORLDS, everything, run_of

TRAIN = """
from gridlab import Run, World
from gridlab.engine.warming import warm
from gridlab.methods.kernel.compiling import is_ready

print(is_ready("q-learning"))
{before}
run = Run(World.of("S.G"), "q-learning")
run.advance(episodes=20)
print(run.q.tolist())
"""


def was_ready_and_trains(folder, before=""):
    child = subprocess.run(
        [sys.executable, "-c", TRAIN.format(before=before)],
        env={**os.environ, "GRIDLAB_CACHE_DIR": str(folder), "NUMBA_OPT": "0"},  # quicker
        capture_output=True,
        text=True,
    )
    assert (child.returncode, child.stderr) == (0, "")
    was_ready, q = child.stdout.splitlines()
    run = Run(World.of("S.G"), "q-learning")
    run.advance(episodes=20)
    assert q == str(run.q.tolist())
    return was_ready == "True"


@pytest.mark.slow
def test_a_cache_is_filled_by_a_child_process_and_dropped_when_damaged(tmp_path):
    warming = "warm('q-learning'); assert is_ready('q-learning')"
    assert not was_ready_and_trains(tmp_path, warming)
    (kernel,) = tmp_path.rglob("*.nbc")
    bystander = kernel.with_name(kernel.name.replace("q_learning", "sarsa"))
    bystander.touch()
    kernel.write_bytes(kernel.read_bytes()[:100])
    assert was_ready_and_trains(tmp_path)
    assert not kernel.exists() and bystander.exists()


@pytest.mark.slow
def test_a_cache_that_cannot_be_written_is_done_without(tmp_path):
    in_the_way = tmp_path / "file"
    in_the_way.write_text("not a folder")
    assert not was_ready_and_trains(in_the_way / "cache")
    assert in_the_way.read_text() == "not a folder"


def test_the_child_process_keeps_the_users_python_path(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("import os; os._exit(7)")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert start_compiling([]).wait() == 7


def briefly_trained():
    for name in CATALOGUE:
        run = run_of(WORLDS["slippery"], name, max_steps=6)
        run.advance(steps=25)
        run.step()
        yield str(everything(run))


def test_the_rules_give_the_same_numbers_as_plain_python_which_checks_every_index():
    code = "from test_compile_cache import *; print(*briefly_trained(), sep='\\n')"
    here = Path(__file__).parent
    child = subprocess.run(
        [sys.executable, "-c", code],
        cwd=here,
        env={**os.environ, "NUMBA_DISABLE_JIT": "1", "PYTHONPATH": str(here.parents[1])},
        capture_output=True,
        text=True,
    )
    assert (child.returncode, child.stderr) == (0, "")
    assert child.stdout.splitlines() == list(briefly_trained())


def test_the_kernels_of_versions_long_unused_are_removed_and_nothing_else(tmp_path):
    for age, name in enumerate("abcde", 1):
        folder = tmp_path / (name * 16)
        folder.mkdir()
        (folder / ("notes.txt" if name == "e" else "loop.kernel_sarsa-1.nbc")).touch()
        os.utime(folder, (1e9 - age, 1e9 - age))
    ask = "from gridlab.methods.kernel.compiling import is_ready; is_ready('sarsa')"
    environment = {**os.environ, "GRIDLAB_CACHE_DIR": str(tmp_path)}
    subprocess.run([sys.executable, "-c", ask], env=environment, check=True)
    assert [name for name in "abcde" if (tmp_path / (name * 16)).exists()] == ["a", "b", "e"]
