"""What `solve` and `train` say about planning, and what they refuse before any work."""

from pathlib import Path

import pytest

COIN = 'map = "SA...G"\n[tiles.A]\nreward = 1\n'


@pytest.mark.parametrize("line", ["solve coin.toml", "train coin.toml policy-iteration"])
def test_a_loop_with_no_limit_is_marked(command, as_json, line):
    Path("coin.toml").write_text(COIN, encoding="utf-8")
    status, out, _ = command(line)
    assert status == 0 and "sum has no limit" in out and "Done" not in out
    assert "Marked, no limit:" in out and "(0,1)" in out
    assert [0, 1] in as_json(line)["unanswered"][0]["cells"]


def test_many_marked_cells_are_drawn(command):
    Path("far.txt").write_text("S" + "." * 79 + "G\n", encoding="utf-8")
    out = command("train far.txt value-iteration --gamma 0.5")[1]
    assert "below rounding" in out and "  " + "!" * 27 in out


def test_done_is_said_only_of_an_optimal_policy(as_json):
    assert as_json("train cliff value-iteration")["done"]
    short = as_json("train cliff value-iteration --episodes 5")
    assert not short["done"] and "more sweeps" in short["verdict"]


@pytest.mark.parametrize(
    "line",
    [
        "solve map.csv --table map.csv",
        "train map.csv sarsa --returns map.csv",
        "train map.csv sarsa --table q.csv --log q.csv",
        "train map.csv sarsa --returns returns.npy",
        "compare map.csv sarsa --csv plot.pdf",
        "train map.csv sarsa --returns q.csv --table missing/q.csv",
        "train map.csv value-iteration --table q.csv --log steps.csv",
    ],
)
def test_outputs_are_checked_before_any_work(command, line):
    Path("map.csv").write_text("S,.,G\n", encoding="utf-8")
    assert command(line)[0] == 2
    assert [path.name for path in Path().iterdir()] == ["map.csv"]
    assert Path("map.csv").read_text(encoding="utf-8") == "S,.,G\n"


def test_the_worlds_rules_are_flags(as_json):
    assert as_json("solve frozen-lake --slip 0 --gamma 0.5")["values"][0][0] == 0.5**5
    assert as_json("train cliff value-iteration --step-reward -2")["values"][3][0] == -26


def test_a_log_is_read_in_whatever_order_its_actions_have(as_json):
    # Numbered as FrozenLake does: left, down, right, up.
    rows = ["episode,state,action,reward,next_state,terminated"]
    rows += ["1,0,2,-1,1,0", "1,1,0,-1,0,0", "1,0,1,-1,2,0", "1,2,3,-1,0,0"]
    rows += ["1,0,1,-1,2,0", "1,2,2,-1,3,1"]
    Path("log.csv").write_text("\n".join(rows), encoding="utf-8")
    Path("map.txt").write_text("S.\n.G\n", encoding="utf-8")
    q = as_json("train map.txt q-learning --alpha 1 --from log.csv")["q"]
    assert q[0][0] == [0, -1, -1, 0]


@pytest.mark.parametrize("planner", ["value-iteration", "policy-iteration"])
def test_a_cell_that_sweeps_cannot_settle_shows_no_number(command, planner):
    Path("coin.toml").write_text(COIN, encoding="utf-8")
    values = command(f"train coin.toml {planner}")[1].partition("Values")[2]
    assert values.split() == ["!", "!", "!", "!", "−1.0000", "G"]
