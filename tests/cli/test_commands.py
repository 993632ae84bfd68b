"""list, train and solve, as a shell would call them."""

import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from PIL import Image

import gridlab
from gridlab.files.saved_runs import load_run
from gridlab.files.tables import read_table
from gridlab.methods.catalogue import CATALOGUE

ROOT = Path(__file__).parents[2]


def test_list_names_every_world_and_method(command):
    status, out, _ = command("list")
    assert status == 0
    assert {"cliff", "frozen-lake", *CATALOGUE} <= set(out.split())


def test_train_sums_up_in_words_and_arrows(command):
    status, out, err = command("train cliff q-learning --alpha 0.5")
    assert (status, err) == (0, "")
    assert "Steps: 13. Return: −13." in out
    assert "→ → → → → → → → → → → ↓" in " ".join(out.split())


@pytest.mark.parametrize("name", CATALOGUE)
def test_train_gives_what_a_script_gives(as_json, name):
    result = as_json(f"train four-by-three {name}:gamma=0.9 --episodes 5")
    run = gridlab.Run(gridlab.load("four-by-three"), name, gamma=0.9)
    run.advance(episodes=5)
    assert result["actions"] == ["up", "right", "down", "left"]
    assert (result["returns"], result["steps"]) == (run.returns.tolist(), run.steps.tolist())
    assert result["values"][1] == [run.values[4], None, run.values[6], None]
    assert ("q" in result) == (CATALOGUE[name].kind != "prediction")


def test_a_log_holds_every_step_and_teaches_the_same(as_json, tmp_path):
    own = as_json("train cliff sarsa --episodes 20 --max-steps 60 --log steps.csv")
    with (tmp_path / "steps.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert " ".join(rows[0]) == (
        "episode state action reward next_state next_action terminated truncated value"
    )
    assert len(rows) == sum(own["steps"])
    assert (rows[0]["episode"], rows[0]["state"], rows[-1]["episode"]) == ("1", "36", "20")
    assert as_json("train cliff sarsa --from steps.csv --seed 9")["q"] == own["q"]


def test_train_writes_its_files(command, as_json, tmp_path):
    files = "--table q.csv --returns r.csv --save a.gridrun --picture m.png --gif t.gif"
    result = as_json(f"train cliff sarsa --episodes 3 {files}")
    (tmp_path / "q.json").write_text(json.dumps(result))
    run = load_run(tmp_path / "a.gridrun")
    for name in ("q.csv", "q.json"):
        assert np.array_equal(read_table(tmp_path / name, run.world)[:37], run.q[:37])
    assert (tmp_path / "r.csv").read_text().splitlines()[1].startswith(f"1,{run.returns[0]}")
    for name in ("m.png", "t.gif"):
        with Image.open(tmp_path / name) as picture:
            assert picture.width > 500


def test_solve(as_json, command, tmp_path):
    result = as_json("solve cliff")
    assert result["values"][3] == [-13, *[None] * 11]
    assert result["q"][3][0] == [-13, -113, -14, -14]
    assert result["policy"][0][0] == ["right", "down"]
    assert as_json("solve cliff --epsilon 0.1")["values"][3][0] == pytest.approx(-20.708, abs=1e-3)
    top = as_json("solve corners --policy random --sweeps 3")["values"][0]
    assert top[1:] == pytest.approx([-2.4, -2.9, -3.0], abs=0.05)
    (tmp_path / "sealed.toml").write_text('map = "S#G"')
    assert as_json("solve sealed.toml")["values"] == [["-inf", None, None]]
    assert as_json("solve sealed.toml --gamma 0.9")["values"][0][0] == pytest.approx(-10)
    assert "No route" in command("solve sealed.toml")[2]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train clif sarsa", "cliff"),
        ("train cliff sarsaa", "Did you mean sarsa?"),
        ("train cliff sarsa --alpha 2", "alpha must be"),
        ("train cliff sarsa --alpha nan", "alpha must be"),
        ("train cliff sarsa --n 3", "n is not a parameter of sarsa"),
        ("train cliff sarsa:alpha", "name=value"),
        ("train cliff sarsa --episodes 5000001", "5,000,000"),
        ("train cliff sarsa --from absent.csv", "absent.csv"),
        ("train cliff sarsa --log no/such/folder.csv", "folder.csv"),
        ("train cliff value-iteration --log steps.csv", "no step log"),
        ("train cliff td-lambda --alpha 1 --lambda 1 --traces accumulating", "diverged"),
        ("train cliff sarsa:alpha=0.5,alpha=0.1", "alpha is given twice"),
        ("train cliff sarsa --save run.zip", ".gridrun"),
        ("train cliff sarsa --bogus 1", "--bogus"),
        ("solve cliff --gamma 1.5", "gamma"),
        ("solve cliff --policy best", "policy"),
        ("trian cliff sarsa", "trian"),
        ("absent.toml", "absent.toml"),
    ],
)
def test_bad_input_is_named_with_status_2(command, line, cause):
    status, out, err = command(line)
    assert (status, out) == (2, "")
    assert cause in err


@pytest.mark.parametrize("flag", ["--table", "--picture"])
def test_a_wrong_suffix_is_refused_before_training(qapp, command, tmp_path, flag):
    status, _, err = command(f"train cliff sarsa --log steps.csv {flag} out.jpg")
    assert status == 2 and "out.jpg" in err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "line", ["list", "train cliff sarsa", "solve cliff", "compare cliff sarsa"]
)
@pytest.mark.slow
def test_commands_load_no_qt(line):
    command = [sys.executable, "-X", "importtime", "-m", "gridlab", *line.split()]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=True)
    assert "gridlab.cli" in done.stderr
    assert "PySide6" not in done.stderr


@pytest.mark.parametrize(
    ("line", "is_made"),
    [
        ("solve w.toml", False),
        ("train w.toml sarsa --episodes 2", False),
        ("train w.toml sarsa --episodes 5", True),
        ("compare w.toml sarsa --runs 2 --episodes 2", False),
        ("compare w.toml sarsa --runs 2 --episodes 5", True),
    ],
)
def test_a_change_that_never_came_is_not_passed_off_as_made(command, tmp_path, line, is_made):
    (tmp_path / "w.toml").write_text('map = "S.G"\n[[changes]]\nat_episode = 3\nslip = 0.1')
    out = command(line)[1]
    assert "The world changes after episode 3." in out
    assert ("before any change" not in out) == is_made


@pytest.mark.parametrize(
    ("method", "setting"),
    [("policy-evaluation", "order=in-place"), ("monte-carlo-prediction", "alpha=1/n")],
)
def test_the_setting_that_gives_the_books_box_is_named(method, setting):
    assert any(setting in line.text for line in CATALOGUE[method].pseudo_code)
    page = "planning" if method == "policy-evaluation" else "methods"
    assert setting in (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")


def test_it_runs_from_a_checkout_that_is_not_installed(tmp_path):
    """As `python -m gridlab` does there after `pip install .`: the worlds must be in the folder."""
    for name in ("gridlab", "resources"):
        shutil.copytree(ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("*.pyc"))
    script = "import gridlab; print(gridlab.__file__, gridlab.load('cliff').width)"
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert tmp_path.name in printed and printed.endswith(" 12\n")


def lake_steps(choose, episodes):
    env = gymnasium.make("FrozenLake-v1")
    for episode in range(episodes):
        state, is_over = env.reset(seed=episode)[0], False
        while not is_over:
            action = int(choose(state))
            reached, reward, terminated, truncated, _ = env.step(action)
            yield episode, state, action, reward, reached, terminated, truncated
            state, is_over = reached, terminated or truncated


def test_the_lakes_optimal_table_wins_in_gymnasium(command):
    assert command("solve frozen-lake --table q.npy")[0] == 0
    best = np.nan_to_num(np.load("q.npy")).reshape(16, 4).argmax(axis=1)
    wins = sum(step[3] for step in lake_steps(best.__getitem__, 300))
    assert wins / 300 == pytest.approx(0.74, abs=0.08)  # the known optimum within 100 steps


def test_a_log_of_gymnasiums_lake_is_learned_from(as_json):
    dice = np.random.default_rng(0)
    steps = list(lake_steps(lambda _: dice.integers(4), 200))
    rows = ["episode,state,action,reward,next_state,terminated,truncated"]
    Path("log.csv").write_text("\n".join(rows + [",".join(map(str, it)) for it in steps]))
    q = np.zeros((16, 4))
    for _, s, a, reward, reached, *_ in steps:
        q[s, a] += 0.1 * (reward + 0.99 * q[reached].max() - q[s, a])
    learned = as_json("train frozen-lake q-learning --from log.csv")["q"]
    assert q[14].any() and learned[3][2] == pytest.approx(q[14])
