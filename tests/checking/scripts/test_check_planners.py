"""Verdicts on planners, also on those that keep their world in functions."""

import pytest

from gridlab.checking.scripts.check import ScriptCheck
from gridlab.methods.setup import Setup
from gridlab.watching.questions import WorldUnclear
from gridlab.watching.running import run_script
from tests.watching.scripts import save

# A move on the ring fails one time in four. Both slips end in the same state.
FUNCTIONS = """
gamma, V = 0.9, [0.0] * 5
def outcomes(s, a):
    return [(0.75, (s + a) % 5), (0.125, s), (0.125, s)]
for sweep in range(8):
    for s in range(4):
        found = []
        for a in (-1, 1):
            total = 0
            for p, s2 in outcomes(s, a):
                r = 3 if s2 == 4 else -1
                total += p * (r + gamma * V[s2])
            found.append(total)
        V[s] = max(found)
"""
ROOM = """
import numpy as np
class Room:
    V, gamma = np.zeros((3, 3)), 0.9
    def step(self, action, i, j):
        i, j = min(i + action, 2), min(j + 1 - action, 2)
        return i, j, -1 - i % 2, i == j == 2
    def best(self, i, j):
        found = []
        for action in (0, 1):
            i2, j2, reward, done = self.step(action, i, j)
            found.append(reward + self.gamma * self.V[i2, j2])
        return max(found)
room = Room()
for sweep in range(5):
    new_V = room.V.copy()
    new_V[2, 2] = 0
    for i, j in list(np.ndindex(3, 3))[:-1]:
        new_V[i, j] = room.best(i, j)
    room.V = new_V
"""
SETTER = """
class Values:
    values = {}
    def put(self, s, value):
        self.values[s] = value
    def get(self, s):
        return self.values[s]
V, gamma = Values(), 0.5
for s in range(4):
    V.put(s, 0.0)
for sweep in range(15):
    for s in range(3):
        V.put(s, max(-1 + gamma * V.get(s + a) for a in (0, 1)))
"""
AT_ONCE = """
import numpy as np
P = np.array([np.eye(4), np.eye(4)[[1, 2, 3, 0]]])
R, V, gamma = np.array([[-2, -1]] * 3 + [[0, 1]]), np.ones(4), 0.5
for sweep in range(3):
    V = (R + gamma * (P @ V).T).max(axis=1)
"""


def judged(folder, script):
    return ScriptCheck(run_script(save(folder, script))).judge()[0]


@pytest.mark.parametrize("script", [FUNCTIONS, ROOM, SETTER, AT_ONCE], ids=range(4))
def test_correct_value_iteration_is_right_however_it_keeps_its_world(tmp_path, script):
    verdict = judged(tmp_path, script)
    assert verdict.ok and verdict.details["algorithm"] == "value-iteration", verdict.text()
    assert len(verdict.details["trainings"]) == 1


@pytest.mark.parametrize(
    ("right", "wrong"),
    [("max(", "min("), ("p * (", "("), ("gamma * V", "gamma * gamma * V"), ("+=", "=")],
)
def test_a_mistake_is_not_taken_for_part_of_the_world(tmp_path, right, wrong):
    assert judged(tmp_path, FUNCTIONS.replace(right, wrong)).result == "undecided"


@pytest.mark.parametrize(("right", "wrong"), [("V[s2]", "V[s]"), ("(r +", "(gamma * r +")])
def test_backups_that_show_no_world_ask_for_one(tmp_path, right, wrong):
    with pytest.raises(WorldUnclear):
        judged(tmp_path, FUNCTIONS.replace(right, wrong))


def test_a_planner_of_q_is_not_hidden_by_one_of_v(tmp_path):
    script = """
        P = {s: [[(1.0, s, -2, False)], [(1.0, s + 1, -1, s == 2)]] for s in range(3)}
        gamma, V, Q = 0.5, [0.0] * 4, [[0.0, 0.0] for s in range(4)]
        for s in [0, 1, 2] * 5:
            V[s] = max(sum(p * (r + gamma * V[t]) for p, t, r, _ in it) for it in P[s])
        for s in [0, 1, 2] * 5:
            for a in range(2):
                Q[s][a] = sum(p * (r - gamma * max(Q[t])) for p, t, r, _ in P[s][a])
    """
    assert not judged(tmp_path, script).ok
    assert judged(tmp_path, script.replace("r - gamma", "r + gamma")).ok


def test_values_may_be_called_util(tmp_path):
    assert judged(tmp_path, FUNCTIONS.replace("V", "util")).ok


OVER_Q = """
import numpy as np
P = {s: [[(1.0, s, -2, False)], [(0.5, s + 1, -1, s == 2), (0.5, s, -1, False)]] for s in range(3)}
gamma, policy = 0.5, np.full((3, 2), 0.5)
def evaluate(policy):
    old_Q = np.zeros((3, 2))
    for sweep in range(15):
        Q = np.zeros((3, 2))
        for s, a in np.ndindex(3, 2):
            Q[s, a] = sum(p * (r + gamma * (0 if end else policy[t] @ old_Q[t]))
                          for p, t, r, end in P[s][a])
        old_Q = Q
    return Q
for round in range(3):
    policy = np.eye(2)[evaluate(policy).argmax(axis=1)]
"""


@pytest.mark.parametrize(
    ("old", "new", "result"),
    [("", "", "right"), ("gamma *", "gamma * gamma *", "wrong"), ("argmax", "argmin", "undecided")],
)
def test_policy_iteration_may_keep_two_arrays_of_q(tmp_path, old, new, result):
    verdict = judged(tmp_path, OVER_Q.replace(old, new))
    assert (verdict.result, len(verdict.trainings)) == (result, 1), verdict.text()


@pytest.mark.parametrize(("axes", "subscripts"), [("0, 1, 2", "ast"), ("1, 2, 0", "sta")])
def test_the_axes_of_an_array_of_chances_may_be_in_any_order(tmp_path, axes, subscripts):
    script = f"""
        import numpy as np
        rng = np.random.default_rng(0)
        T = rng.dirichlet(np.ones(4), (2, 4)).transpose({axes})
        R, V, gamma = rng.random((4, 2)), np.zeros(4), 0.5
        for sweep in range(5):
            V = (R + gamma * np.einsum("{subscripts},t->sa", T, V)).max(axis=1)
    """
    assert judged(tmp_path, script).ok
    assert judged(tmp_path, script.replace("R + gamma", "R - gamma")).result == "wrong"


def test_with_no_p_backups_that_run_on_past_a_terminal_are_not_right(tmp_path):
    verdict = judged(tmp_path, FUNCTIONS.replace("s in range(4)", "s in range(5)"))
    assert verdict.result == "undecided" and "P[state][action]" in verdict.text()


def test_one_sweep_that_changes_nothing_proves_nothing(tmp_path):
    script = """
        P = {s: [[(1.0, 1 - s, 0, False)]] for s in (0, 1)}
        gamma, V = 1.0, [10.0, 10.0]
        for s in P:
            V[s] = sum(p * (r + gamma * V[t]) for p, t, r, _ in P[s][0])
    """
    assert "wrong code would pass" in judged(tmp_path, script).text()


@pytest.mark.parametrize("script", [FUNCTIONS, AT_ONCE], ids=["no P", "P"])
def test_a_copy_that_is_made_for_printing_is_no_training(tmp_path, script):
    printing = "Vs = [[0] * 4]\nfor s in range(4): Vs[0][s] = round(V[s])"
    verdict = judged(tmp_path, script + printing)
    assert verdict.ok and len(verdict.trainings) == 1


def test_sweeps_that_stop_at_once_are_right_only_if_that_was_asked_for(tmp_path):
    script = ScriptCheck(run_script(save(tmp_path, AT_ONCE.replace("range(3)", "range(2)"))))
    verdict = script.judge()[0]
    assert verdict.result == "undecided" and "stopped after sweep 2" in verdict.text()
    assert script.judge(Setup.of("value-iteration", episodes=2))[0].ok


def test_policy_iteration_that_never_improves_is_no_right_evaluation(tmp_path):
    script = OVER_Q[: OVER_Q.index("for round")].replace("evaluate", "policy_evaluation")
    assert judged(tmp_path, script + "policy_evaluation(policy)").ok
    calling = "def policy_iteration(): policy_evaluation(policy)\npolicy_iteration()"
    assert "can still be improved" in judged(tmp_path, script + calling).text()


SLIPPERY = """
import numpy as np
P = {s: [[(0.5, s, -1, False), (0.5, s + a, -1, s + a == 4)] for a in (0, 1)] for s in range(4)}
gamma, V = 0.9, np.zeros(5)
def look(s, V):
    return [sum(p * (r + gamma * V[t]) for p, t, r, _ in it) for it in P[s]]
for sweep in range(20):
"""
SWEEPS = {
    "to and fro": "for s in [*P][:: (-1) ** sweep]: V[s] = max(look(s, V))",
    "a copy of any name": "new = V.copy()\n    for s in P: new[s] = max(look(s, V))\n    V = new",
    "an array at once": "V = np.array([max(look(s, V)) if s in P else 0 for s in range(5)])",
    "a running max": """old = V.copy()
    for s in P:
        V[s] = -1e9
        for q in look(s, old):
            if q > V[s]: V[s] = q""",
}


@pytest.mark.parametrize("way", SWEEPS)
def test_a_sweep_may_be_written_in_many_ways(tmp_path, way):
    script = f"{SLIPPERY}    {SWEEPS[way]}"
    assert judged(tmp_path, script).ok
    assert judged(tmp_path, script.replace("(r + gamma", "(r - gamma")).result == "wrong"
