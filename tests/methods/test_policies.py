"""Policies with probabilities, from text, files and tables."""

import json

import numpy as np
import pytest
from pytest import approx
from typer.testing import CliRunner

import gridlab
from gridlab import MDP, InputError, Run, World
from gridlab.cli.app import app
from gridlab.files.contents import WorldFile
from gridlab.files.policy_files import read_policy
from gridlab.methods.policies import given_policy, policy_text
from gridlab.methods.setup import Setup

CORRIDOR = World.of("S.G")
FORK = MDP(
    [
        ((0, 1), "safe", "end", 1, 1),
        ((0, 1), "bold", "far", 1, 0),
        ("far", "bold", "end", 1, 8),
        ("far", "quit", "end", 1, 2),
    ],
    start=(0, 1),
)


def command(*words):
    return CliRunner().invoke(app, list(map(str, words)))


@pytest.mark.parametrize("text", ["up=0.5,right=0.5", "Up = 1/2; → = 50%", "0=0.499, 1=0.499"])
def test_the_same_chances_in_every_state(text):
    # Each move to the right takes two tries.
    assert gridlab.solve(CORRIDOR, policy=text).values == approx([-4, -2, 0])


def test_a_state_shares_out_the_chances_of_the_actions_that_it_lacks():
    assert given_policy(FORK, "safe=0.6,bold=0.3,quit=0.1")[FORK.has_actions] == approx(
        np.array([[2 / 3, 1 / 3, 0], [0, 0.75, 0.25]])
    )
    assert given_policy(FORK, "safe=1")[FORK.state("far")].tolist() == [0, 0.5, 0.5]


@pytest.mark.parametrize(
    "text",
    [
        'state,action,probability\n"(0, 1)",safe,0.25\n"[0,1]",bold,3/4\n',
        "\ufeffMy policy;;\r\n\r\nAction;State;Probability\r\n"
        "safe;(0,1);0,25\r\nbold;(0,1);0,75\r\n;end;\r\n",
        "state\taction\tprobability\n(0, 1)\tsafe\t25%\n(0, 1)\tbold\t75%\n(0, 1)\tquit\t0\n",
    ],
)
def test_a_file_as_people_save_it_and_a_state_that_it_leaves_out(text, tmp_path):
    (path := tmp_path / "pi.csv").write_text(text, encoding="utf-8", newline="")
    solution = gridlab.solve(FORK, policy=read_policy(path, FORK))
    assert solution.start_value == approx(0.25 * 1 + 0.75 * (8 + 2) / 2)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("safe=0.5,bold=0.4", "add up to 0.9"),
        ("safe=1.5,bold=-0.5", "from 0 to 1"),
        ("safe=1/0", "from 0 to 1"),
        ("saef=1", "Did you mean safe"),
        ("safe=0.5,bold", "Expected action=chance"),
        (">>>", "such as safe=1"),
        ("state,action\nnear,safe", "Line 2: The world has no state 'near'"),
        ("state,action\nfar,bold\nfar,safe", "Line 3: State far has no action safe"),
        ("state,action,probability\nfar,bold,0.5", "In state far, the chances add up to 0.5"),
        ("state,action,probability\nfar,bold,0", "In state far, the chances add up to 0,"),
    ],
)
def test_a_bad_policy_is_refused_with_its_cause(text, complaint):
    with pytest.raises(InputError, match=complaint):
        Run(FORK, "td", policy=text)


def test_a_table_may_not_take_an_action_that_a_state_lacks():
    with pytest.raises(InputError, match="state far"):
        gridlab.solve(FORK, policy=[[1, 0, 0], [0, 0, 0], [1, 0, 0]])


@pytest.mark.parametrize("world", [FORK, World.of("S.#/..G", moves="king")])
def test_any_table_can_be_written_as_text(world):
    rng = np.random.default_rng(1)
    for weights in (rng.random(world.allowed.shape), rng.random(len(world.actions)), 1):
        table = weights * world.allowed
        table = table / np.maximum(table.sum(axis=1, keepdims=True), 1e-300)
        assert given_policy(world, policy_text(world, table)) == approx(table)
        assert Run(world, "td", policy=table).policy == approx(table)


def test_a_saved_run_carries_the_policy_and_not_its_file(tmp_path):
    (path := tmp_path / "pi.csv").write_text(
        'state,action,probability\n"(0,0)",right,0.8\n0,up,0.2\n1,right'
    )
    (world := tmp_path / "corridor.txt").write_text("S.G")
    saved = tmp_path / "a.gridrun"
    assert command("train", world, "policy-evaluation", "--policy", path, "--table", path).exit_code
    found = command(
        "train", world, "policy-evaluation", "--policy", path, "--save", saved, "--json"
    )
    assert json.loads(found.stdout)["values"] == [[approx(-2.25), approx(-1), None]]
    path.unlink()
    run = gridlab.load_run(saved)
    run.seek(1)
    assert run.policy[:2] == approx(np.array([[0.2, 0.8, 0, 0], [0, 1, 0, 0]]))


def test_policy_iteration_begins_from_the_policy_that_is_given():
    run = Run(FORK, "policy-iteration", policy='state,action\n"(0,1)",safe\nfar,quit')
    run.advance(episodes=2)
    assert run.values[FORK.has_actions].tolist() == [1, 2]
    run.advance()
    assert run.values[FORK.has_actions].tolist() == [8, 8]
    run.change(policy="bold=0.5,quit=0.5")
    run.advance(episodes=2)
    assert run.values[FORK.has_actions].tolist() == [5, 5]


def test_it_does_so_where_moves_are_free_too():
    world = World.of("HS.G", step_reward=0, tiles={"H": {"reward": -1}, "G": {"reward": 1}})
    run = Run(world, "policy-iteration", policy="left=1")
    run.advance(episodes=2)
    assert run.values.tolist() == [0, -1, -1, 0]


def test_an_edit_keeps_chances_for_as_long_as_they_fit():
    contents = WorldFile(CORRIDOR, (Setup.parse("td:policy=up=0.5,right=0.5,alpha=1"),))
    assert contents.with_world(World.of("S..G")).setup["policy"] == "up=0.5,right=0.5"
    assert contents.with_world(CORRIDOR.replace(moves="line")).setup["policy"] == "random"
