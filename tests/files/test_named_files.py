"""Runs, logs and tables of worlds whose states and actions go by name."""

import json

import gymnasium
import numpy as np
import pytest
from numpy import nan

from gridlab import MDP, InputError, Run, load, load_run
from gridlab.files.kinds import classify, work_from_object
from gridlab.files.saved_runs import read_runs
from gridlab.files.step_logs import read_named_log, write_step_log
from gridlab.files.tables import read_table, write_table
from gridlab.methods.records import NONE, STEP

ODD = MDP(
    [
        ("=a; b|c", "none", (1, 2), 1, 1),
        ("=a; b|c", -1, 'the "end"', 1, 0),
        ((1, 2), -1, "=a; b|c", 1, 2),
    ]
)
Q = [[1.5, 2], [nan, -3], [nan, nan]]
WORLDS = {
    "typed": lambda: ODD,
    "normal rewards": lambda: load("maximization-bias"),
    "computed": lambda: load("blackjack").replace(gamma=0.9),
    "flagged endings": lambda: load(gymnasium.make("CliffWalking-v1", is_slippery=True)),
    "long": lambda: MDP([(s, "on", s + 1, 1, s) for s in range(3000)], start=2990),
}


@pytest.mark.parametrize("make", WORLDS.values(), ids=WORLDS)
def test_a_saved_run_has_its_whole_world_and_goes_on_alike(make, tmp_path):
    run = Run(make(), "q-learning", seed=3)
    run.advance(steps=200)
    run.save(tmp_path / "a.gridrun")
    opened = load_run(tmp_path / "a.gridrun")
    assert opened.world == run.world == read_runs(tmp_path / "a.gridrun").document.world
    for each in (run, opened):
        each.advance(steps=200)
    np.testing.assert_array_equal(opened.q, run.q)


def test_a_log_names_states_and_actions_and_reads_back(tmp_path):
    steps = np.array([(1, 0, 0, 1, 1, 1, 0, 0, 0.5), (1, 0, 1, 0, 2, NONE, 1, 0, 0.25)], STEP)
    write_step_log(path := tmp_path / "log.csv", ODD, [steps])
    assert path.read_text().splitlines()[1] == """1,'=a; b|c,none,1.0,"(1,2)",-1,false,false,0.5"""
    assert classify(path, ODD) == "log"
    assert read_named_log(path, ODD)[0].tolist() == steps.tolist()


def test_a_log_from_gymnasium_has_numbers_and_done(tmp_path):
    (path := tmp_path / "log.csv").write_text(
        "state,action,reward,next_state,done\n16,5,20,0,True\n328,1,-1,228,True\n"
    )
    steps = read_named_log(path, load("taxi"))[0]
    assert steps[["state", "terminated", "truncated"]].tolist() == [(16, 1, 0), (328, 0, 1)]
    with pytest.raises(InputError, match=r"Row 1.*such as waving, not '16'"):
        read_named_log(path, load("bear"))


@pytest.mark.parametrize("name", ["q.csv", "q.npy"])
@pytest.mark.parametrize("world", [ODD, load("gambler")], ids=["odd", "gambler"])
def test_a_table_is_blank_where_a_state_lacks_an_action(world, name, tmp_path):
    q = np.where(world.allowed, np.random.default_rng(0).normal(size=world.allowed.shape), -np.inf)
    write_table(tmp_path / name, world, q)
    assert classify(tmp_path / name, world) == "table"
    expected = np.where(world.allowed, q, nan)
    np.testing.assert_array_equal(read_table(tmp_path / name, world), expected)
    write_table(tmp_path / name, world, q.max(axis=1))
    values = read_table(tmp_path / name, world)[:, 0]
    np.testing.assert_array_equal(values, np.where(world.has_actions, q.max(axis=1), nan))


TOY = MDP([("low", "wait", "high", 1, 0), ("low", "go", "home", 1, 0), ("high", "go", "low", 1, 0)])


@pytest.mark.parametrize(
    "text",
    [
        "My table\nState;go;wait\nhigh;-3;\nlow;2;1,5\n",
        ",wait,go\nlow,1.5,2\nhigh,,-3\nhome,,\n",
        "wait,go\n1.5,2\n,-3\n,\n",
        "low,1.5,2\nhigh,,-3\n",
        "1.5 2\nnan -3\nnan nan\n",
        "state,action,q\nlow,wait,1.5\nlow,go,2\nhigh,go,-3\n",
    ],
)
def test_a_table_as_people_write_it(text, tmp_path):
    (tmp_path / "q.csv").write_text(text)
    np.testing.assert_array_equal(read_table(tmp_path / "q.csv", TOY), Q)


@pytest.mark.parametrize(
    "work",
    [
        {"low": {"wait": 1.5, "go": 2}, "high": {"go": -3}},
        {("low", "wait"): 1.5, ("low", "go"): 2, ("high", "go"): -3},
        {"states": ["high", "low"], "actions": ["go", "wait"], "q": [[-3, None], [2, 1.5]]},
    ],
)
def test_a_table_as_a_script_holds_it(work):
    np.testing.assert_array_equal(work_from_object(work, TOY)[0], Q)


def test_tables_with_an_axis_for_each_part_or_with_tuples_for_keys(tmp_path):
    taxi = np.arange(3000.0)
    table = work_from_object(taxi.reshape(5, 5, 5, 4, 6), load("taxi"))[0]
    np.testing.assert_array_equal(table.ravel(), taxi)
    (tmp_path / "v.json").write_text(json.dumps({"(13, 2, True)": -0.25}))
    blackjack = load("blackjack")
    assert read_table(tmp_path / "v.json", blackjack)[blackjack.state((13, 2, 1))] == [-0.25]


def test_transitions_are_a_world_and_not_a_log(tmp_path):
    (tmp_path / "a.csv").write_text("state,action,next_state,probability,reward\na,b,c,1,0\n")
    assert classify(tmp_path / "a.csv", TOY) == "world"
