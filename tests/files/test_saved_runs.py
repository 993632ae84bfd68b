import io
import json
import zipfile
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gridlab
from gridlab.errors import InputError
from gridlab.files.saved_runs import read_run, write_run
from gridlab.methods.catalogue import CATALOGUE
from gridlab.world import World

WORLD = World.of("S.../.C../...G", slip=0.2, gamma=0.9)
WALLED = WORLD.replace(map="S.#./.C../...G")


def eventful_run(name):
    run = gridlab.Run(WORLD, name)
    run.advance(steps=23)
    if CATALOGUE[name].kind != "planning":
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
    reopened, document = read_run(tmp_path / "a.gridrun")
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
    reopened, _ = read_run(tmp_path / "a.gridrun")
    reopened.seek(70)
    run.seek(70)
    assert state(reopened) == state(run)


def test_the_stored_numbers_are_used_and_not_a_replay(tmp_path):
    run = eventful_run("sarsa")
    run.learner.agent.Q[0, 0] = 1234
    write_run(tmp_path / "a.gridrun", run)
    assert read_run(tmp_path / "a.gridrun")[0].snapshot().table[0, 0] == 1234


def test_a_newer_format_and_a_bomb_are_named(tmp_path):
    write_run(tmp_path / "a.gridrun", eventful_run("sarsa"))
    parts = members(tmp_path / "a.gridrun")
    newer = json.dumps(json.loads(parts["run.json"]) | {"format": 3})
    with pytest.raises(InputError, match="newer gridlab"):
        read_run(pack(tmp_path / "b.gridrun", parts | {"run.json": newer}))
    with pytest.raises(InputError, match="limit"):
        read_run(pack(tmp_path / "c.gridrun", parts | {"run.json": b" " * 130_000_000}))


def test_an_array_that_claims_to_be_huge_is_refused(tmp_path):
    write_run(tmp_path / "a.gridrun", eventful_run("sarsa"))
    claim = io.BytesIO()
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**12,)}
    np.lib.format.write_array_header_1_0(claim, header)
    parts = members(tmp_path / "a.gridrun") | {"run-1/returns.npy": claim.getvalue()}
    with pytest.raises(InputError, match="damaged"):
        read_run(pack(tmp_path / "b.gridrun", parts))


@pytest.mark.parametrize(
    "name", ["n-step-sarsa", "sarsa-lambda", "dyna-q", "prioritized-sweeping", "policy-iteration"]
)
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
            run, _ = read_run(pack(tmp_path / "b.gridrun", parts | {member: bytes(data)}))
            before = run.t
            run.advance(steps=15)
            assert before <= run.t <= before + 15

    check()
