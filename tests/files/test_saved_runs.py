import io
import json
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.lib import recfunctions

import gridlab
from gridlab.engine.pairing import SecondAgent
from gridlab.errors import InputError
from gridlab.files.contents import WorldFile
from gridlab.files.saved_runs import load_run, read_runs, write_run, write_runs
from gridlab.methods.catalogue import CATALOGUE
from gridlab.methods.setup import Setup
from gridlab.world.grid import World

WORLD = World.of("S.../.C../...G", slip=0.2, gamma=0.9)
WALLED = WORLD.replace(map="S.#./.C../...G")


def eventful_run(name):
    run = gridlab.Run(WORLD, name)
    run.advance(steps=23)
    if CATALOGUE[name].family.can("walk"):
        run.drive("right")
    run.change(WALLED, gamma=0.8)
    run.advance(steps=60)
    run.seek(41)
    return run


def state(run):
    arrays = {name: array.tolist() for name, array in run.learner.arrays().items()}
    return run.world, run.setup, run.returns.tolist(), arrays


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def pack(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path


@pytest.mark.parametrize("name", CATALOGUE)
def test_a_reopened_run_has_the_same_past_and_future(name, tmp_path):
    run = eventful_run(name)
    write_run(tmp_path / "a.gridrun", run)
    (reopened,), document = read_runs(tmp_path / "a.gridrun")
    assert (document.world, document.setup["gamma"]) == (WALLED, 0.8)
    assert reopened.timeline.end == run.timeline.end
    for t in (41, 5, 24, 500):
        run.seek(t)
        reopened.seek(t)
        assert state(reopened) == state(run)


def test_a_run_that_learns_from_a_log_keeps_the_log(tmp_path):
    walker = gridlab.Run(WORLD, "q-learning", behaviour="random")
    walker.advance(steps=200)
    run = gridlab.Run(WORLD, "sarsa", experience=np.concatenate(list(walker.log())))
    for steps in (50, 500):
        run.advance(steps=steps)
        write_run(tmp_path / "a.gridrun", run)
    reopened = load_run(tmp_path / "a.gridrun")
    reopened.seek(70)
    run.seek(70)
    assert state(reopened) == state(run)


@pytest.mark.parametrize("steps", ["same", "own-by-step"])
def test_a_pair_is_saved_whole(steps, tmp_path):
    first, second = Setup.of("q-learning", epsilon=0.5), Setup.of("sarsa-lambda", alpha=0.5)
    document = WorldFile(WALLED, (first,), second=SecondAgent(second, steps))
    setups = first, second.following(first if steps == "same" else None)
    runs = [gridlab.Run(WORLD, setup) for setup in setups]
    for run in runs:
        run.advance(steps=23)
        run.drive("right")
        run.change(WALLED)
        run.advance(steps=60)
        run.seek(41)
    write_runs(tmp_path / "a.gridrun", runs, document)
    reopened = read_runs(tmp_path / "a.gridrun")
    assert reopened.document == document
    for run, again in zip(runs, reopened.runs, strict=True):
        for t in (41, 5, 24, 300):
            run.seek(t)
            again.seek(t)
            assert state(again) == state(run)


def test_a_schedule_is_saved_with_the_changes_that_are_still_to_come(tmp_path):
    changes = [{"at_step": 20, "map": WALLED.map}, {"at_step": 90, "slip": 0}]
    run = gridlab.Run(WORLD.replace(changes=changes), "dyna-q")
    run.advance(steps=50)
    run.save(tmp_path / "a.gridrun")
    reopened = gridlab.load_run(tmp_path / "a.gridrun")
    for t, rows, slip in [(50, WALLED.map, 0.2), (10, WORLD.map, 0.2), (120, WALLED.map, 0)]:
        run.seek(t)
        reopened.seek(t)
        assert (reopened.world.map, reopened.world.slip) == (rows, slip)
        assert state(reopened) == state(run)


def past(run):
    for t in (3, 20, 40, 80):
        run.seek(t)
        yield run.q.tolist(), run.returns.tolist()


@pytest.mark.parametrize("saved_as", [1, 2])
def test_a_changed_default_gives_no_other_past(saved_as, tmp_path, monkeypatch):
    path = Path(__file__).parent / "released" / "runs-1" / "sarsa-lambda.defaults.gridrun"
    if saved_as == 2:
        eventful_run("sarsa-lambda").save(path := tmp_path / "a.gridrun")
    before = list(past(gridlab.load_run(path)))
    defaults = {"alpha": 0.7, "lambda": 0.2, "epsilon_decay": 9.0, "initial": 3.0, "seed": 8}
    adjusted = {key: {"default": value} for key, value in (defaults | {"max_steps": 5}).items()}
    method = replace(CATALOGUE["sarsa-lambda"], adjusted=adjusted)
    monkeypatch.setitem(CATALOGUE, "sarsa-lambda", method)
    (run,), document = read_runs(path)
    assert list(past(run)) == before
    assert (Setup.of("sarsa-lambda")["alpha"], document.setup["alpha"]) == (0.7, 0.1)


def test_fields_are_read_by_name(tmp_path):
    """As from another release: in another order, without one of ours, and with one of its own."""
    run = eventful_run("dyna-q")
    run.save(tmp_path / "a.gridrun")
    parts = members(tmp_path / "a.gridrun")
    for name, data in parts.items():
        if name.endswith(".npy") and (array := np.load(io.BytesIO(data))).dtype.names:
            kept = [field for field in array.dtype.names[::-1] if field != "supplied"]
            other = np.ones(array.shape, [("novelty", "f4"), *((k, array.dtype[k]) for k in kept)])
            recfunctions.assign_fields_by_name(other, array, zero_unassigned=False)
            np.save(file := io.BytesIO(), other)
            parts[name] = file.getvalue()
    reopened = gridlab.load_run(pack(tmp_path / "b.gridrun", parts))
    assert state(reopened) == state(run)
    assert list(past(reopened)) == list(past(run))


@pytest.mark.parametrize("lost", ["run.json", "run-1/returns.npy", "run-1/0/table.npy"])
def test_a_run_that_lacks_a_part_is_refused(lost, tmp_path):
    eventful_run("sarsa").save(tmp_path / "a.gridrun")
    parts = members(tmp_path / "a.gridrun")
    del parts[lost]
    with pytest.raises(InputError, match="damaged"):
        gridlab.load_run(pack(tmp_path / "b.gridrun", parts))


def test_the_stored_numbers_are_used_and_not_a_replay(tmp_path):
    run = eventful_run("sarsa")
    run.learner.agent.Q[0, 0] = 1234
    write_run(tmp_path / "a.gridrun", run)
    assert load_run(tmp_path / "a.gridrun").snapshot().table[0, 0] == 1234


def test_a_newer_format_and_a_bomb_are_named(tmp_path):
    write_run(tmp_path / "a.gridrun", eventful_run("sarsa"))
    parts = members(tmp_path / "a.gridrun")
    newer = json.dumps(json.loads(parts["run.json"]) | {"format": 3})
    with pytest.raises(InputError, match="newer gridlab"):
        load_run(pack(tmp_path / "b.gridrun", parts | {"run.json": newer}))
    with pytest.raises(InputError, match="limit"):
        load_run(pack(tmp_path / "c.gridrun", parts | {"run.json": b" " * 130_000_000}))


def test_an_array_that_claims_to_be_huge_is_refused(tmp_path):
    write_run(tmp_path / "a.gridrun", eventful_run("sarsa"))
    claim = io.BytesIO()
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**12,)}
    np.lib.format.write_array_header_1_0(claim, header)
    parts = members(tmp_path / "a.gridrun") | {"run-1/returns.npy": claim.getvalue()}
    with pytest.raises(InputError, match="damaged"):
        load_run(pack(tmp_path / "b.gridrun", parts))


@pytest.mark.parametrize(
    "name", ["n-step-sarsa", "sarsa-lambda", "dyna-q", "prioritized-sweeping", "policy-iteration"]
)
@pytest.mark.slow
def test_a_tampered_run_is_refused_or_runs_within_its_arrays(name, tmp_path, monkeypatch):
    write_run(tmp_path / "a.gridrun", eventful_run(name))
    parts = members(tmp_path / "a.gridrun")
    # As plain Python, a rule that reads past an array's end raises.
    monkeypatch.setattr("gridlab.engine.learner.compiled", lambda *_: None)

    @settings(max_examples=120)
    @given(st.sampled_from(sorted(parts)), st.integers(1, 400), st.integers(0, 255))
    def check(member, from_the_end, byte):
        data = bytearray(parts[member])
        data[-min(from_the_end, len(data))] = byte
        with suppress(InputError), np.errstate(all="ignore"):
            run = load_run(pack(tmp_path / "b.gridrun", parts | {member: bytes(data)}))
            before = run.t
            run.advance(steps=15)
            assert before <= run.t <= before + 15

    check()
