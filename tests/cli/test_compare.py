import csv
import signal
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import gridlab

QUICK = "--runs 3 --episodes 10"


def test_json_holds_the_means_of_single_runs(as_json):
    line = f"compare cliff sarsa:alpha=0.2 q-learning {QUICK} --seed 5 --alpha 0.5 --errors"
    agents = as_json(line)["agents"]
    assert [agent["label"] for agent in agents] == ["sarsa:alpha=0.2", "q-learning"]
    runs = [gridlab.Run(gridlab.load("cliff"), "q-learning", alpha=0.5, seed=i) for i in (5, 6, 7)]
    for run in runs:
        run.advance(episodes=10)
    assert agents[1]["mean_returns"] == np.mean([run.returns for run in runs], axis=0).tolist()
    assert agents[1]["mean_steps"] == np.mean([run.steps for run in runs], axis=0).tolist()
    assert len(agents[0]["mean_rms_error"]) == 10
    assert as_json(line + " --jobs 1")["agents"] == agents


def test_the_summary_gives_verdicts(command):
    status, out, _ = command("compare cliff sarsa q-learning --runs 20 --alpha 0.5")
    row = next(line for line in out.splitlines() if line.startswith("Q-learning"))
    assert status == 0
    assert "−13 ± 0" in row
    assert "100% (84–100)" in row


def test_a_file_runs_its_own_experiment_and_flags_come_before_it(as_json):
    result = as_json("compare figure-6-3 --runs 2 --epsilon 0.3")
    assert (result["runs"], result["over"], len(result["agents"])) == (2, "alpha", 30)
    assert {agent["parameters"]["epsilon"] for agent in result["agents"]} == {0.3}
    assert len(result["agents"][0]["mean_returns"]) == 100
    pinned = as_json(f"compare figure-6-3 {QUICK} --alpha 0.25")["agents"]
    assert [agent["parameters"]["alpha"] for agent in pinned] == [0.25] * 3


def test_a_sweep_as_text_and_csv(command, tmp_path):
    (tmp_path / "one-step.txt").write_text("SG")
    line = f"sweep one-step.txt sarsa td --over max-steps=1 {QUICK} --csv n.csv"
    status, out, _ = command(line)
    assert status == 0
    assert ["1", *["−1", "±", "0"] * 2] in [row.split() for row in out.splitlines()]
    rows = list(csv.DictReader((tmp_path / "n.csv").read_text().splitlines()))
    assert [(it["agent"], it["max_steps"], float(it["return"])) for it in rows] == [
        ("sarsa", "1", -1),
        ("td", "1", -1),
    ]


def test_csv_has_a_row_an_episode_and_keeps_twins_apart(as_json, tmp_path):
    agent = as_json(f"compare cliff sarsa sarsa {QUICK} --csv n.csv")["agents"][0]
    rows = list(csv.DictReader((tmp_path / "n.csv").read_text().splitlines()))
    for label in ("sarsa (1)", "sarsa (2)"):
        assert [float(row[f"{label} return"]) for row in rows] == agent["mean_returns"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("compare cliff", "no agents"),
        ("compare cliff sarsa --runs many", "runs must be"),
        ("compare cliff sarsa --lambda 0.5", "lambda is not a parameter"),
        ("compare cliff policy-iteration", "plans with the model"),
        ("compare cliff td --measure greedy-return", "no greedy policy"),
        ("sweep cliff sarsa", "--over"),
        ("sweep cliff sarsa --over alpha", "must be like"),
        ("sweep cliff sarsa --over alpha=", "Give the values"),
        ("sweep cliff sarsa --over alpha=0.1 --alpha 0.2", "both"),
        ("sweep cliff sarsa --over alpha=0.1 --over gamma=1 --by epsilon=0", "At most two"),
        ("sweep cliff sarsa --over slip=0.1 --slip 0.2", "both"),
        ("compare cliff sarsa --steps 5 --episodes 5", "either"),
        ("compare cliff sarsa --steps 5 --measure return", "total-reward"),
        ("compare random-walk td --slip 0.1", "no side to slip to"),
        ("compare cliff sarsa --runs 100000 --plot a.png --maps a.png", "Two outputs"),
        ("compare cliff sarsa --runs 100000 --episodes 9999 --csv nowhere/n.csv", "Cannot save"),
    ],
)
def test_bad_input_is_refused(command, line, cause):
    status, out, err = command(line)
    assert (status, out) == (2, "")
    assert cause in err


@pytest.mark.slow
def test_qt_is_loaded_only_for_a_picture(tmp_path):
    def imports(flags):
        line = f"-X importtime -m gridlab compare cliff sarsa td {QUICK} {flags}".split()
        done = subprocess.run(
            [sys.executable, *line], cwd=tmp_path, capture_output=True, check=True
        )
        return done.stderr

    assert b"PySide6" not in imports("")
    assert b"PySide6" in imports("--plot plot.png --maps maps.svg")
    assert Image.open(tmp_path / "plot.png").width > 1500
    assert "TD(0)" in (tmp_path / "maps.svg").read_text(encoding="utf-8")


def test_one_run_is_singular(command):
    assert ": 1 run of 1 episode\n" in command("compare cliff sarsa --runs 1 --episodes 1")[1]


def test_a_map_is_not_overwritten_by_its_own_numbers(command, tmp_path):
    (tmp_path / "map.csv").write_text("S,.,G")
    assert command(f"compare map.csv sarsa {QUICK} --csv map.csv")[0] == 2
    assert (tmp_path / "map.csv").read_text() == "S,.,G"


def test_the_worlds_rules_are_flags_and_can_be_swept(as_json):
    world = gridlab.load("cliff").replace(slip=0.1, step_reward=-2, moves="king")
    expected = gridlab.compare(world, "sarsa", 3, 10)[0].mean_returns.tolist()
    line = f"compare cliff sarsa {QUICK} --step-reward -2"
    assert as_json(f"{line} --slip 0.1 --moves king")["agents"][0]["mean_returns"] == expected
    swept = as_json(f"{line} --over slip=0,0.1 --over moves=four,king")
    assert (swept["over"], swept["by"], swept["by_values"]) == ("slip", "moves", ["four", "king"])
    points = {(it["value"], it["by_value"]): it["mean_returns"] for it in swept["agents"]}
    assert (len(points), points[0.1, "king"]) == (4, expected)


def test_a_flag_pins_the_second_sweep_of_a_file(as_json):
    result = as_json("compare figure-7-2 --runs 1 --n 3 --over alpha=0.1,0.2")
    assert [(it["parameters"]["n"], it["value"]) for it in result["agents"]] == [(3, 0.1), (3, 0.2)]


def test_runs_in_steps_follow_the_schedule(as_json, command, tmp_path):
    text = 'map = "S."\n[[changes]]\nat_step = 3\nstep_reward = 2'
    (tmp_path / "w.toml").write_text(text)
    result = as_json("compare w.toml sarsa --runs 2 --steps 5 --csv n.csv")
    assert result["at_steps"] == [1, 2, 3, 4, 5]
    assert result["agents"][0]["mean_total_reward"] == [-1, -2, -3, -1, 1]
    rows = list(csv.DictReader((tmp_path / "n.csv").read_text().splitlines()))
    assert (rows[3]["step"], float(rows[3]["sarsa total_reward"])) == ("4", -1)
    out = command("compare w.toml sarsa --runs 2 --steps 5 --gamma 0.9")[1]
    assert "2 runs of 5 steps\nThe world changes after step 3." in out


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl+C cannot be sent to one process there")
def test_ctrl_c_in_the_midst_of_solving_ends_with_130_and_no_traceback(tmp_path):
    (tmp_path / "large.txt").write_text("\n".join(["S" + "." * 255, *["." * 256] * 254, "G" * 256]))
    script = """
import sys
from gridlab.__main__ import main
from gridlab.analysis import comparison
solve = comparison.reference
comparison.reference = lambda *arguments: print(flush=True) or solve(*arguments)
sys.exit(main())
"""
    line = [sys.executable, "-c", script, "compare", "large.txt", "sarsa", "q-learning"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(line, cwd=tmp_path, **pipes) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.communicate()[1].endswith(b"G ends the episode.\n")
        assert process.returncode == 130


def test_a_sweep_explains_its_score_once(command):
    _, out, _ = command("sweep cliff sarsa --over alpha=0.1,0.5 --runs 2 --episodes 5")
    assert out.count("Score: ") == 1
