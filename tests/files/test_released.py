"""The files in released/ are as a release saved them. Add to them, and never change one."""

import json
from pathlib import Path

import numpy as np
import pytest

from gridlab.analysis.experiment import Experiment
from gridlab.engine.run import Run
from gridlab.files.saved_runs import load_run, read_runs, write_run
from gridlab.files.step_logs import read_named_log
from gridlab.files.tables import read_table
from gridlab.files.worlds import read_world
from gridlab.methods.catalogue import CATALOGUE
from gridlab.methods.records import NONE
from gridlab.world.grid import Tile, World
from tests.files.released.make_runs import digests

RELEASED = Path(__file__).parent / "released"
WORLD = World.of("S../..G")
PASTS = {
    f"{folder}/{label}": past
    for folder in ("runs-1", "runs-2")
    for label, past in json.loads((RELEASED / folder / "pasts.json").read_bytes()).items()
}


def test_world():
    contents = read_world(RELEASED / "world-1.toml")
    assert contents.world == World.of(
        "SAC/.#G",
        name="Every key",
        gamma=0.9,
        step_reward=-0.5,
        bump_reward=-2,
        step_noise=0.25,
        moves="king",
        slip=0.1,
        wind=(0, 1, 0),
        gusts=True,
        tiles={"A": Tile(reward=3, then=(1, 0), when="leave"), "C": Tile(reward=-100, then="end")},
    )
    assert [agent.label for agent in contents.agents] == [
        "sarsa-lambda:alpha=1/n,lambda=0.5",
        "q-learning:epsilon_decay=300.0,decay_by=step",
    ]
    assert contents.setup.arrows == "→[→↓]./↑.."
    assert contents.experiment == Experiment(
        runs=20, episodes=50, seed=7, measure="steps", over="epsilon", values=(0.1, 0.2)
    )
    lesson = contents.lesson.in_language("zh_CN")
    assert (lesson.title, lesson.answer, lesson.try_) == ("风", "Up.", "Turn it off.")


def test_step_log():
    first, second = read_named_log(RELEASED / "steps-1.csv", WORLD)[0].tolist()
    assert first == (1, 0, 1, -1, 1, 1, False, True, -0.1)
    assert second[:8] == (2, 0, 2, -1, 3, NONE, False, False)


@pytest.mark.parametrize("name", ["table-1.csv", "table-1.npy"])
def test_table(name):
    table = read_table(RELEASED / name, WORLD)
    assert table[:5].ravel().tolist() == [number / 2 for number in range(20)]
    assert np.isnan(table[5]).all()


def test_run():
    """Driven right, right, down and right with α 0.5; then a wall, α 1, and one step down."""
    (run,), document = read_runs(RELEASED / "run-1.gridrun")
    assert (run.t, run.returns.tolist(), document.world.map) == (4, [-3], ("S..", "#.G"))
    assert (run.q[0, 1], run.q[1, 1], run.q[2, 2], run.q[1, 2]) == (-0.75, -0.5, -0.5, 0)
    run.advance(steps=1)
    assert run.q[1, 2] == -1
    run.seek(1)
    assert (run.q[0, 1], run.world) == (-0.5, WORLD)


@pytest.mark.parametrize("path", sorted(RELEASED.glob("run-1-*")), ids=lambda path: path.stem)
def test_a_run_of_each_kind_of_memory(path):
    run = load_run(path)
    assert run.setup.algorithm == path.stem.removeprefix("run-1-")
    fresh = Run(WORLD, run.setup)
    fresh.advance(steps=27)
    run.advance(steps=20)
    assert np.array_equal(run.q, fresh.q)


def test_every_method_has_runs_of_each_format():
    assert {f"runs-{n}/{name}.defaults" for n in (1, 2) for name in CATALOGUE} <= set(PASTS)


@pytest.mark.parametrize(
    "label",
    [
        pytest.param(it, marks=[pytest.mark.slow] * ("2/" not in it or "rough" not in it))
        for it in PASTS
    ],
)
def test_a_saved_run_has_the_past_and_future_that_its_release_saw(label, tmp_path):
    (run,), document = read_runs(RELEASED / f"{label}.gridrun")
    past = PASTS[label]
    assert run.t == past["t"]
    write_run(tmp_path / "again.gridrun", run, document)
    assert digests(run, past["last"]) == past["digests"]
    assert document.setup == run.setup  # or the window would change the run as it opens it
    if label.endswith("rough"):
        assert digests(load_run(tmp_path / "again.gridrun"), past["last"]) == past["digests"]


def test_another_planner_does_not_inherit_the_precision_of_an_old_run():
    setup = load_run(RELEASED / "runs-1" / "value-iteration.long.gridrun").setup
    assert setup["precision"] == "coarse"
    assert setup.switched_to("policy-iteration")["precision"] == "full"
