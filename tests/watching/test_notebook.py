"""`gridlab.watch(env)`, and the files in which its records are saved."""

import copy
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import gridlab
from gridlab.errors import InputError
from gridlab.watching.reading import read_record
from gridlab.watching.script_run import read_record_file
from gridlab.watching.trainings import find_trainings
from tests.watching.scripts import updates

RELEASED = Path(__file__).parents[1] / "files" / "released" / "record-1.gridwatch"
ROUTE = [0, *[1] * 11, 2]  # along the cliff's edge


def train(env, Q, episodes=2):
    for _ in range(episodes):
        s = env.reset()[0]
        for a in ROUTE:
            s2, r, *_ = env.step(a)
            Q[s][a] += 0.5 * (r + 0.9 * max(Q[s2]) - Q[s][a])
            s = s2


def watched():
    return gridlab.watch(gymnasium.make("CliffWalking-v1"))


def check_two_walks(run):
    made = read_record(find_trainings(run.events)[0])
    assert run.ending == "finished" and made.world == gridlab.load("cliff")
    assert [new for *_, new in updates(made)] == [-0.5] * 13 + [-0.75] * 13


@pytest.mark.parametrize(
    "Q", [np.zeros((48, 4)), [[0] * 4 for _ in range(48)], {s: np.zeros(4) for s in range(48)}]
)
def test_a_saved_record_holds_each_change(tmp_path, Q):
    train(env := watched(), Q)
    env.save_record(tmp_path / "walks.gridwatch")
    check_two_walks(read_record_file(tmp_path / "walks.gridwatch"))


def test_a_released_record_opens():
    check_two_walks(read_record_file(RELEASED))


def test_a_wipe_hides_only_the_last_episode():
    env, Q = watched(), np.zeros((48, 4))
    for episodes in (3, 2):
        Q[:] = 0
        train(env, Q, episodes)
    assert [it.episodes for it in find_trainings(env.recorded().events)] == [2, 2]


def test_a_record_that_is_cut_anywhere_says_so(tmp_path):
    env, Q, path = watched(), np.zeros((48, 4)), tmp_path / "walks.gridwatch"
    for _ in range(2):
        train(env, Q)
        env.save_record(path)
    whole = path.read_bytes()
    chunks = [at for at in range(len(whole)) if whole.startswith(b'{"labels"', at)]
    for end in (*chunks, len(whole) // 2, len(whole) - 1):
        path.write_bytes(whole[:end])
        run = read_record_file(path)
        assert run.is_cut_short and "cut short" in run.problem


def test_a_damaged_record_is_refused_or_read(tmp_path):
    rng, whole, path = np.random.default_rng(0), RELEASED.read_bytes(), tmp_path / "a.gridwatch"
    refused = 0
    for _ in range(150):
        damaged = bytearray(whole)
        for at in rng.integers(len(whole), size=2):
            damaged[at] = rng.choice(list(b"0123456789@?\xff"))
        path.write_bytes(damaged)
        try:
            read_record(find_trainings(read_record_file(path).events)[0])
        except InputError:
            refused += 1
    assert 0 < refused < 150


def test_a_copy_of_a_watched_environment_moves_by_itself():
    env = watched()
    env.reset()
    twin = copy.deepcopy(env)
    twin.step(0)
    assert (env.unwrapped.s, twin.unwrapped.s) == (36, 24)
    assert env.recorded().events.is_empty
