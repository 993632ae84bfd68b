"""A planner's writes to V, in the ways that people write them."""

import numpy as np
import pytest

import gridlab
from gridlab.watching.questions import WorldUnclear
from tests.watching.scripts import record, records, updates

# Three states in a row. Going on costs 1, and staying costs 2.
MODEL = """
import numpy as np
gamma, states = 0.5, range(3)
P = {s: [[(1.0, s, -2, False)], [(1.0, s + 1, -1, s == 2)]] for s in states}
def q(V, s, a):
    return sum(p * (r + gamma * V[s2]) for p, s2, r, _ in P[s][a])
"""
# By hand: −1 everywhere, then −1 + 0.5 × −1 in the first two, then −1 + 0.5 × −1.5 in the first.
SWEEPS = [-1, -1, -1, -1.5, -1.5, -1, -1.75, -1.5, -1]
WAYS = {
    "in place": """
        V = [0.0] * 4
        for sweep in range(3):
            for s in states:
                V[s] = max(q(V, s, 0), q(V, s, 1))
    """,
    "a new array": """
        V = np.zeros(4)
        for sweep in range(3):
            new_V = np.zeros(4)
            for s in states:
                values = np.zeros(2)
                for a in range(2):
                    values[a] = q(V, s, a)
                new_V[s] = values.max()
            V = new_V
    """,
    "summed from zero": """
        prev_V = np.zeros(4)
        for sweep in range(3):
            V = np.zeros(4)
            for s in states:
                for half in range(2):
                    V[s] += q(prev_V, s, 1) / 2
            prev_V = V.copy()
    """,
    "two arrays that swap": """
        V, next_V = dict.fromkeys(range(4), 0), dict.fromkeys(range(4), 0)
        for sweep in range(3):
            for s in states:
                next_V[s] = max(q(V, s, 0), q(V, s, 1))
            V, next_V = next_V, V
    """,
    "copied back": """
        V, V_new = np.zeros(4), np.zeros(4)
        for sweep in range(3):
            for s in states:
                V_new[s] = max(q(V, s, 0), q(V, s, 1))
            for s in states:
                V[s] = V_new[s]
    """,
    "by way of Q": """
        V = np.zeros(4)
        for sweep in range(3):
            Q = np.zeros((3, 2))
            for s in states:
                for a in range(2):
                    Q[s, a] += q(V, s, a)
            for s in states:
                V[s] = Q[s].max()
    """,
}


@pytest.mark.parametrize("way", WAYS)
def test_each_backup_is_one_write(tmp_path, way):
    made = record(tmp_path, MODEL, WAYS[way])
    assert [new for *_, new in updates(made)] == SWEEPS and made.writes["is_update"].all()
    assert made.sweeps.tolist() == [0, 3, 6] and not made.initial.any()
    assert len(made.transitions) == 6 and ("gamma", "gamma", 0.5) in made.declared


def test_all_states_may_be_backed_up_at_once_over_arrays(tmp_path):
    script = """
        import numpy as np
        P = np.array([np.eye(4), np.eye(4)[[1, 2, 3, 3]]])
        R, V, gamma = np.array([[-2, -1]] * 3 + [[0, 0]]), np.zeros(4), 0.5
        for sweep in range(3):
            V = (R + gamma * (P @ V).T).max(axis=1)
    """
    made = record(tmp_path, script)
    assert [new for _, state, _, new in updates(made) if state < 3] == SWEEPS
    assert gridlab.solve(made.world.replace(gamma=0.5)).values[0] == -1.75


def test_policy_iteration_is_one_record_with_its_policies_and_restarts(tmp_path):
    script = """
        def evaluate(policy):
            V = np.zeros(4)
            for sweep in range(2):
                for s in states:
                    V[s] = q(V, s, policy[s])
        for policy in ([0, 0, 0], [1, 1, 1]):
            evaluate(policy)
    """
    made = record(tmp_path, MODEL, script)
    second = made.sweeps[2]
    assert not made.values_before(np.arange(4), second).any()
    stay, go = made.order
    assert next((at, it[0, stay], it[0, go]) for at, it in made.policies.items()) == (0, 1, 0)
    assert made.policies[second][0, go] == 1


def test_each_method_and_each_gamma_is_a_training(tmp_path):
    again = "for gamma in (0.5, 0.25):" + WAYS["in place"].replace("\n        ", "\n    ")
    found = records(tmp_path, MODEL, WAYS["a new array"], again)
    assert [updates(it)[-3][-1] for it in found] == [-1.75, -1.75, -1.3125]


HAND_WRITTEN = """
    V = [0.0] * 48
    for sweep in range(3):
        for s in range(36):
            V[s] = -1 + V[s + 12]
"""


def test_with_no_p_in_sight_it_says_what_to_pass(tmp_path):
    with pytest.raises(WorldUnclear, match=r"no P .* \(--world\)"):
        record(tmp_path, HAND_WRITTEN)
    made = record(tmp_path, HAND_WRITTEN, world=gridlab.load("cliff"))
    assert made.world == gridlab.load("cliff") and made.assumption


def test_gymnasiums_p_is_shown_as_its_map(tmp_path):
    script = """
        import gymnasium
        env, V = gymnasium.make("FrozenLake-v1"), [0.0] * 16
        for s in [*range(16)] * 2:
            rows = env.unwrapped.P[s].values()
            V[s] = max(sum(p * (r + V[t]) for p, t, r, _ in it) for it in rows)
    """
    assert record(tmp_path, script).world == gridlab.load("frozen-lake")
    assert "not that of" in record(tmp_path, script, world=gridlab.load("cliff")).misfit
