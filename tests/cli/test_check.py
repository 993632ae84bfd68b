"""gridlab check, on the work of a Gymnasium script that is broken in each usual way."""

import csv
import json
import subprocess
import sys

import numpy as np
import pytest
from pytest import approx

from tests.references.homework import train, write_log

ALGORITHMS = ["sarsa", "q-learning", "expected-sarsa"]
SETTINGS = ["--alpha", "0.5", "--gamma", "0.9"]
OURS, LAKES = ["up", "right", "down", "left"], ["left", "down", "right", "up"]


@pytest.fixture
def check(run_gridlab):
    def run(*arguments):
        status, out, error = run_gridlab("check", *arguments, "--json")
        assert status in (0, 1, 3), error
        result = json.loads(out)
        assert result["result"] == {0: "right", 1: "wrong", 3: "undecided"}[status]
        assert result["ok"] == (status == 0)
        return result

    return run


@pytest.fixture
def log(tmp_path):
    return tmp_path / "steps.csv"


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(
    ("dtype", "style"),
    [
        (np.float64, "{}"),
        (np.float32, "{!s}"),
        (np.float32, "{:.17g}"),
        (np.float32, "{:.5f}"),
        (np.float64, "{:.1f}"),
        (np.float64, "{:.2f}"),
        (np.float64, "{:.4g}"),
    ],
)
@pytest.mark.slow
def test_correct_logs_pass_however_they_are_rounded(check, log, algorithm, dtype, style):
    _, rows, _ = train(algorithm, dtype=dtype, initial=2, episodes=60)
    write_log(log, rows, style=style)
    result = check("cliff", algorithm, log, *SETTINGS, "--initial", 2)
    assert (result["ok"], result["first_wrong_row"], result["cause"]) == (True, None, None)
    assert result["checked_rows"] == len(rows)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_optional_columns_may_be_left_out(check, log, algorithm):
    write_log(log, train(algorithm)[1], without=("episode", "next_action", "truncated"))
    assert check("cliff", algorithm, log, *SETTINGS)["ok"]


def test_a_cut_at_the_start_is_not_mistaken_for_a_step(check, log):
    _, rows, _ = train("sarsa", world="CliffWalkingSlippery-v1", max_steps=20, episodes=60)
    assert any(row[7] and row[4] == 36 for row in rows)
    write_log(log, rows, without=("episode", "next_action", "truncated"))
    assert check("cliff-slippery", "sarsa", log, *SETTINGS)["ok"]


BUGS = [
    *[(algorithm, "terminal", "bootstrapping from a terminal") for algorithm in ALGORITHMS],
    *[(algorithm, "cut", "a cut taken for a terminal") for algorithm in ALGORITHMS],
    *[(algorithm, "cut flag", "a cut taken for a terminal") for algorithm in ALGORITHMS],
    *[(algorithm, "fall", "a fall taken for a terminal") for algorithm in ALGORITHMS],
    *[(algorithm, "fall flag", "a fall taken for a terminal") for algorithm in ALGORITHMS],
    *[(algorithm, "gamma", "γ left out") for algorithm in ALGORITHMS],
    *[(algorithm, "alpha", "another α") for algorithm in ALGORITHMS],
    *[(algorithm, "no old value", "−Q(S,A) missing from the bracket") for algorithm in ALGORITHMS],
    ("sarsa", "q-learning", "max in place of A′"),
    ("q-learning", "sarsa", "A′ in place of max"),
    ("expected-sarsa", "q-learning", "max in place of the expectation"),
    ("expected-sarsa", "sarsa", "A′ in place of the expectation"),
    ("sarsa", "redraw", "A′ drawn again"),
]


@pytest.mark.parametrize(("algorithm", "bug", "cause"), BUGS)
def test_each_mistake_is_found_and_named(check, log, algorithm, bug, cause):
    _, rows, first = train(algorithm, bug, initial=2)
    result = check("cliff", algorithm, write_log(log, rows), *SETTINGS, "--initial", 2)
    assert (result["ok"], result["first_wrong_row"], result["cause"]) == (False, first, cause)

    write_log(log, rows, without=("episode", "next_action", "truncated"), style="{:.2f}")
    result = check("cliff", algorithm, log, *SETTINGS, "--initial", 2)
    assert (result["ok"], result["cause"]) == (False, cause)
    assert result["first_wrong_row"] >= first


def test_one_stray_value_has_no_cause(run_gridlab, check, log):
    _, rows, _ = train("q-learning")
    rows[499][-1] += 0.125
    result = check("cliff", "q-learning", write_log(log, rows), *SETTINGS)
    assert (result["first_wrong_row"], result["cause"]) == (500, None)
    assert "None of the usual" in run_gridlab("check", "cliff", "q-learning", log, *SETTINGS)[1]


@pytest.mark.parametrize(
    ("theirs", "said"),
    [
        ({"alpha": 0.35}, "fits α = 0.35."),
        ({"gamma": 0.95}, "fits γ = 0.95."),
        ({"alpha": 0.2, "gamma": 0.99}, "fits α = 0.2 and γ = 0.99."),
        ({"epsilon": 0.3}, "fits ε = 0.3."),
        ({"initial": -7}, "starts at −7."),
    ],
)
def test_other_parameters_are_worked_out(run_gridlab, log, theirs, said):
    write_log(log, train("expected-sarsa", **theirs)[1], style="{:.3f}")
    held = *SETTINGS, "--epsilon", 0.1, "--initial", 0
    status, out, _ = run_gridlab("check", "cliff", "expected-sarsa", log, *held)
    assert status == 1 and said in out


def test_the_real_command_shows_both_calculations(tmp_path, log):
    (tmp_path / "two.toml").write_text('map = "SG"')
    log.write_text("state,action,reward,next_state,terminated,value\n0,right,-1,1,true,3.5\n")
    command = "-m gridlab check two.toml sarsa steps.csv --alpha 1 --gamma 0.9 --initial 5"
    arguments = [sys.executable, "-X", "utf8", *command.split()]
    done = subprocess.run(arguments, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 1
    assert "Row 1 is the first wrong one: bootstrapping from a terminal, or " in done.stdout
    assert "Correct  5 + 1 × [−1 + 0.9 × 0 − 5] = −1" in done.stdout
    assert "Yours    5 + 1 × [−1 + 0.9 × 5 − 5] = 3.5" in done.stdout


def test_a_log_from_the_frozen_lake_has_another_action_order(run_gridlab, check, log):
    write_log(log, train("sarsa", world="FrozenLake-v1", initial=1)[1])
    arguments = "frozen-lake", "sarsa", log, *SETTINGS, "--initial", 1
    result = check(*arguments)
    assert (result["ok"], result["action_order"]) == (True, LAKES)
    status, out, _ = run_gridlab("check", *arguments, "--order", "URDL")
    assert status == 3 and "impossible" in out


@pytest.mark.parametrize("world", ["cliff-slippery", "berkeley-book", "noisy-rewards", "jumps"])
@pytest.mark.parametrize(
    "agent",
    [
        "sarsa:alpha=1/n",
        "q-learning:alpha=0.8,alpha_decay=0.6",
        "q-learning:initial=random,epsilon=1",
        "expected-sarsa:epsilon=0.9,epsilon_decay=5",
        "expected-sarsa:epsilon=0.9,epsilon_decay=50,decay_by=step",
        "expected-sarsa:behaviour=softmax,initial=3",
    ],
)
def test_our_own_logs_pass(run_gridlab, check, log, world, agent):
    run_gridlab("train", world, agent, "--episodes", 60, "--max-steps", 30, "--log", log)
    assert check(world, agent, log)["ok"]


@pytest.mark.parametrize(
    ("arguments", "without", "complaint"),
    [
        (["cliff", "dyna-q"], (), "not for dyna-q"),
        (["cliff", "sarsa"], ("value",), "column named value"),
        (["cliff", "sarsa"], ("reward",), "no column reward"),
        (["cliff", "sarsa", "--order", "up,up,down,left"], (), "each action once"),
    ],
)
def test_refusals(run_gridlab, log, arguments, without, complaint):
    write_log(log, train("sarsa", episodes=2)[1], without)
    status, out, error = run_gridlab("check", *arguments, log)
    assert (status, out) == (2, "")
    assert complaint in error


@pytest.fixture(scope="module")
def learned():
    return train("q-learning", episodes=400, gamma=1, max_steps=1000)[0]


@pytest.fixture
def saved(tmp_path):
    def save(table):
        np.save(tmp_path / "q.npy", table)
        return tmp_path / "q.npy"

    return save


@pytest.mark.parametrize("order", [OURS, LAKES, ["up", "down", "left", "right"]])
def test_a_learned_table_passes_in_any_common_order(check, saved, learned, order):
    table = learned[:, [OURS.index(name) for name in order]].reshape(4, 12, 4)
    result = check("cliff", "q-learning", saved(table.astype(np.float32)))
    assert (result["ok"], result["action_order"], result["wrong_cells"]) == (True, order, [])
    assert result["true_return"] == -13
    assert result["rough_cells"]


@pytest.mark.parametrize("text", ["right,up,left,down", "Right-Up-Left-Down", "RULD", "→↑←↓"])
def test_the_order_can_be_given(check, saved, learned, text):
    assert check("cliff", "q-learning", saved(learned[:, [1, 0, 3, 2]]), "--order", text)["ok"]
    result = check("cliff", "q-learning", saved(learned), "--order", text)
    assert (result["ok"], result["best_action_order"]) == (False, OURS)


def test_wrong_actions_and_loops(check, saved, learned):
    table = learned.copy()
    table[27, 3] = table[32, 2] = -0.5
    result = check("cliff", "q-learning", saved(table[:, ::-1]))
    assert (result["action_order"], result["wrong_cells"]) == (LAKES, [[2, 3], [2, 8]])
    assert (result["ok"], result["loops"], result["true_return"]) == (False, True, -1000)


def test_sarsa_is_held_against_its_own_limit(check, saved, learned):
    assert [2, 0] in check("cliff", "sarsa", saved(learned))["wrong_cells"]
    assert check("cliff", "sarsa", saved(learned), "--epsilon", 0)["ok"]
    result = check("cliff", "sarsa", saved(learned), "--epsilon", 0.1)
    assert (result["result"], result["right_for"][:10]) == ("undecided", "q-learning")


@pytest.mark.parametrize("blank", [0.0, np.nan])
def test_an_empty_table_is_untried_and_not_wrong(check, saved, blank):
    result = check("cliff", "q-learning", saved(np.full((48, 4), blank)))
    assert (result["result"], result["wrong_cells"]) == ("undecided", [])
    assert len(result["untried_cells"]) == 37


@pytest.mark.parametrize("start", [[-9, -2, -3, -9], [-9, -3, -2, -9], [-9, -2, -2, -9]])
def test_either_of_two_best_actions_is_right(check, saved, tmp_path, start):
    (tmp_path / "w.toml").write_text('map = "S./.G"')
    table = [start, [-9, -9, -1, -9], [-9, -1, -9, -9], [0] * 4]
    result = check(tmp_path / "w.toml", "q-learning", saved(table))
    assert (result["ok"], result["true_return"]) == (True, approx(-2))


def test_a_tie_that_rounding_made_is_no_error(check, saved, tmp_path):
    # At γ 0.99, the exact values lie between 0.49 and 0.5.
    (tmp_path / "w.toml").write_text('map = "S.G"\nstep_reward = 0\ntiles.G.reward = 0.5')
    table = [[0.5, 0.5, 0.5, 0.5], [0.5, 0.5, 0.5, 0.5], [0] * 4]
    arguments = tmp_path / "w.toml", "q-learning", saved(table)
    assert check(*arguments, "--gamma", 0.99)["ok"]
    assert not check(*arguments, "--gamma", 0.5)["ok"]


def test_tables_are_refused_where_they_do_not_fit(run_gridlab, saved, learned):
    assert "48x4" in run_gridlab("check", "windy", "sarsa", saved(learned))[2]
    assert "not a world" in run_gridlab("check", "cliff", "sarsa", "cliff.toml")[2]
    assert "no Q-table" in run_gridlab("check", "cliff", "td", saved(learned))[2]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.slow
def test_the_settings_that_a_log_is_right_for_are_named(run_gridlab, check, log, algorithm):
    write_log(log, train(algorithm, initial=2)[1], style="{:.3f}")
    assert check("cliff", "sarsa", log)["right_for"].startswith(f"{algorithm}:")
    assert "α = 0.5, γ = 0.9, Q₀ = 2." in run_gridlab("check", "cliff", "sarsa", log)[1]
    write_log(log, train(algorithm, "fall")[1])
    assert check("cliff", "sarsa", log)["right_for"] is None


def test_the_settings_that_a_table_is_right_for_are_named(check, saved):
    result = check("cliff", "sarsa", saved(train("q-learning", episodes=400, max_steps=1000)[0]))
    assert (result["outcome"], result["right_for"]) == ("poor", "q-learning:gamma=0.9")


@pytest.mark.parametrize(
    ("algorithm", "cause"),
    [("q-learning", "sample-for-max"), ("expected-sarsa", "sample-for-expected")],
)
def test_a_sample_that_is_neither_logged_nor_taken(check, log, algorithm, cause):
    write_log(log, train("sarsa", "redraw")[1], without=("next_action",))
    assert check("cliff", algorithm, log, *SETTINGS)["cause_id"] == cause


def test_a_wrong_flag_is_told_from_a_wrong_update(check, log):
    write_log(log, [[*row[:6], row[6] or row[7], *row[7:]] for row in train("q-learning")[1]])
    assert check("cliff", "q-learning", log, *SETTINGS)["cause_id"] == "flag-only"


def test_a_random_start_is_recognised(run_gridlab, log):
    write_log(log, train("q-learning", initial=np.random.default_rng(0).random((48, 4)))[1])
    status, out, _ = run_gridlab("check", "cliff", "q-learning", log, *SETTINGS)
    assert status == 0 and "starts at unknown values" in out
    status, out, _ = run_gridlab("check", "cliff", "q-learning", log, *SETTINGS, "--initial", 0)
    assert status == 1 and "a random initial table" in out and "worked back" in out


def test_bootstrapping_from_a_terminal_that_starts_at_random_is_named(check, log):
    initial = np.random.default_rng(0).random((48, 4))
    write_log(log, train("q-learning", "terminal", initial=initial, episodes=80)[1])
    assert check("cliff", "q-learning", log, *SETTINGS)["cause_id"] == "terminal-bootstrapped"


@pytest.mark.parametrize("header", ["", "ep,s,a,r,s2,a2,done,trunc,q\n"])
@pytest.mark.parametrize("flags", [("False", "True"), ("0", "1")])
def test_a_log_with_a_strange_header_is_still_a_log(run_gridlab, log, header, flags):
    body = write_log(log, train("sarsa")[1]).read_text().partition("\n")[2]
    log.write_text(header + body.replace("False", flags[0]).replace("True", flags[1]))
    assert "looks like a step log" in run_gridlab("check", "cliff", "sarsa", log)[2]


def test_whole_numbers_pass_only_if_they_are_the_exact_values_rounded(check, saved):
    table = train("q-learning", episodes=500, max_steps=1000)[0].round()
    assert check("cliff", "q-learning", saved(table), "--gamma", 0.9)["ok"]
    result = check("cliff", "q-learning", saved(np.where(table < -50, -100, -3)), "--gamma", 0.9)
    assert (result["ok"], result["outcome"]) == (False, "rounded")


def test_a_table_that_overflowed_is_not_called_rounded(check, saved):
    # All actions tie, so the policy also steps off the cliff.
    table = saved(np.full((48, 4), np.inf))
    assert check("cliff", "q-learning", table, "--gamma", 0.9)["outcome"] == "falls"


@pytest.mark.parametrize(
    ("changes", "outcome", "earned"),
    [({}, "near", -17), ({5: 3}, "loops", -1000), ({36: 1}, "falls", -100_000)],
)
def test_a_safe_route_is_told_from_a_loop_and_a_fall(check, saved, changes, outcome, earned):
    table = np.full((48, 4), -30.5)
    along_the_top = {36: 0, 24: 0, 12: 0, **dict.fromkeys(range(11), 1), 11: 2, 23: 2, 35: 2}
    for state, action in (along_the_top | changes).items():
        table[state, action] = -20.5
    result = check("cliff", "sarsa", saved(table), "--order", "URDL")
    assert (result["outcome"], result["true_return"]) == (outcome, approx(earned))
    assert not result["ok"]  # the values are not Sarsa's, whatever the route
    assert not check("cliff", "q-learning", saved(table), "--order", "URDL")["ok"]


def test_a_rare_order_is_not_invented_and_names_are_believed(check, saved, learned, log):
    rare = saved(learned[:, [2, 3, 0, 1]])
    assert check("cliff", "q-learning", rare)["result"] == "undecided"
    assert check("cliff", "q-learning", rare, "--order", "DLUR")["ok"]
    np.savetxt(log, learned[:, ::-1], delimiter=",", header=",".join(OURS))
    result = check("cliff", "q-learning", log)
    assert (result["result"], result["action_order"]) == ("wrong", OURS)


@pytest.fixture
def pile(tmp_path, learned):
    folder = tmp_path / "pile"
    (folder / "ann").mkdir(parents=True)
    write_log(folder / "ann" / "steps.csv", train("q-learning")[1])
    write_log(folder / "=bo.csv", train("q-learning", "gamma")[1])
    write_log(folder / "cy.csv", train("q-learning")[1][:1])
    (folder / "di.npy").write_bytes(b"broken")
    (folder / "ed.py").write_text("open('ran', 'w').close()\nwhile True: pass")
    (folder / "notes.md").write_text("No homework")
    return folder


def test_an_archive_in_a_folder_is_not_passed_over(run_gridlab, tmp_path):
    (tmp_path / "fay.zip").write_bytes(b"PK")
    assert "fay.zip: It is an archive" in run_gridlab("check", "cliff", "sarsa", tmp_path)[1]


def test_a_folder_gets_a_row_for_each_file(run_gridlab, pile):
    for _ in range(2):  # the first time's sheet is no homework
        arguments = "check", "cliff", "q-learning", pile, *SETTINGS, "--sheet", pile / "marks.csv"
        status, out, _ = run_gridlab(*arguments)
        with (pile / "marks.csv").open(encoding="utf-8-sig") as file:
            rows = list(csv.DictReader(file))
        assert [(row["file"], row["result"], row["cause_id"]) for row in rows] == [
            ("'=bo.csv", "wrong", "gamma-left-out"),
            ("ann/steps.csv", "right", ""),
            ("cy.csv", "undecided", ""),
            ("di.npy", "error", ""),
            ("ed.py", "error", ""),
        ]
    assert status == 1 and "Right: 1. Wrong: 1. Undecided: 1. Not checked: 2." in out
    assert "--run" in rows[-1]["verdict"] and not list(pile.parent.rglob("ran"))


def test_scripts_run_only_when_asked_and_an_endless_one_costs_one_row(run_gridlab, pile):
    arguments = "check", "cliff", "q-learning", pile, *SETTINGS, "--run", "--timeout", 2, "--json"
    _, out, error = run_gridlab(*arguments)
    results = {it["file"]: it["result"] for it in json.loads(out)["files"]}
    assert (results["ed.py"], results["ann/steps.csv"]) == ("error", "right")
    assert "your own rights" in error and not list(pile.parent.rglob("ran"))


def test_the_sheet_may_not_replace_homework(run_gridlab, pile):
    before = (pile / "cy.csv").read_bytes()
    status, _, error = run_gridlab("check", "cliff", "sarsa", pile, "--sheet", pile / "cy.csv")
    assert status == 2 and "an input" in error and (pile / "cy.csv").read_bytes() == before


def test_the_worlds_rules_are_flags(check, log):
    write_log(log, train("q-learning", world="CliffWalkingSlippery-v1")[1])
    result = check("cliff", "q-learning", log, *SETTINGS)
    assert (result["result"], result["cause_id"]) == ("undecided", None)
    assert check("cliff", "q-learning", log, *SETTINGS, "--slip", 0.6667)["ok"]
