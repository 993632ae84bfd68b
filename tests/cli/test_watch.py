"""gridlab watch, without its window."""

import json

from tests.watching.scripts import cliff, q_learning, save


def test_it_prints_the_verdict_and_exits_by_it(tmp_path, command):
    save(tmp_path, "import sys; print(sys.argv[1:])", cliff(), q_learning(estimate="min"))
    status, out, err = command("watch agent.py --algorithm q-learning --json -- --seed 3")
    assert (status, json.loads(out)["cause_id"]) == (1, "lowest-value")
    assert err == "['--seed', '3']\n"


def test_a_missing_script_is_refused_before_any_window_opens(command):
    status, _, err = command("watch nowhere.py")
    assert status == 2 and "no file named nowhere.py" in err
