"""Worlds that are functions, lines in the loop or bins, and rewards of the script's own."""

import numpy as np
import pytest

from gridlab.methods.records import NONE
from tests.watching.scripts import MONTE_CARLO, cliff, q_learning, record, updates

# Five cells in a row, of which the last ends the episode. Each step costs 1.
CORRIDOR = """
import random
random.seed(3)
Q = [[0.0, 0.0] for _ in range(5)]
{world}
for episode in range(30):
    s = 0
    while s != 4:
        a = random.randrange(2)
        {step}
        Q[s][a] += 0.5 * (r + 0.9 * max(Q[s2]) - Q[s][a])
        s = s2
"""
MOVED = "s + 1 if a else max(s - 1, 0)"


@pytest.fixture(scope="module")
def inline(tmp_path_factory):
    script = CORRIDOR.format(world="", step=f"s2, r = {MOVED}, -1")
    return record(tmp_path_factory.mktemp("inline"), script)


def test_a_world_may_be_lines_in_the_loop(inline):
    assert inline.world.map == ("S...G",) and inline.steps["terminated"].sum() == 30
    assert updates(inline, 1) == [(1, 0, 0, -0.5)]
    assert not inline.doubt and not inline.assumption


@pytest.mark.parametrize(
    ("world", "step", "name"),
    [
        (f"step = lambda s, a: ({MOVED}, -1)", "s2, r = step(s, a)", ""),
        (f"feedback = lambda s, a: (-1, {MOVED})", "r, s2 = feedback(s, a)", ""),
        (f"go = lambda m, s, a: ({MOVED}, s + a == 4, -1)", "s2, end, r = go('map', s, a)", ""),
        (f"step = lambda s, a: {MOVED}", "s2 = step(s, a); r = -1", ""),
        (f"f = lambda s, a: ({MOVED}, -1)", "out = f(s, a); s2 = out[0]; r = out[1]", "f"),
    ],
)
def test_a_world_may_be_a_function(tmp_path, inline, world, step, name):
    made = record(tmp_path, CORRIDOR.format(world=world, step=step), step=name)
    assert made.steps.tolist() == inline.steps.tolist() and updates(made) == updates(inline)


def test_with_no_reward_in_sight_the_record_is_in_doubt(tmp_path):
    script = CORRIDOR.format(world="", step=f"s2 = {MOVED}").replace("(r +", "(-1 +")
    assert "--step" in record(tmp_path, script).doubt


BINS = """
import random
random.seed(0)
class Slope:
    def reset(self):
        self.x = random.random() / 10
        return [self.x]
    def step(self, action):
        self.x += 0.1 * action + random.random() / 100
        return [self.x], -1.0, self.x > 1, False, dict()
env, Q = Slope(), [[0.0, 0.0] for _ in range(12)]
for episode in range(20):
    {state}, done, steps = int(env.reset()[0] * 10), False, []
    while not done:
        a = random.randrange(2)
        seen, r, done, _, _ = env.step(a)
        steps.append(({state}, a))
        {learning}
        {state} = int(seen[0] * 10)
    {later}
    print(*(place for place, _ in steps), file=open("bins", "a"))
"""


@pytest.mark.parametrize(
    ("state", "learning", "later"),
    [
        ("state", "Q[state][a] += 0.5 * (r - Q[state][a])", ""),
        ("k", "Q[k][a] += 0.5 * (r - Q[k][a])", ""),
        ("state", "", "for G, (k, a) in enumerate(steps[::-1]): Q[k][a] += 0.5 * (-G - Q[k][a])"),
    ],
)
def test_states_may_be_bins(tmp_path, state, learning, later):
    made = record(tmp_path, BINS.format(state=state, learning=learning, later=later))
    names = [made.world.state_names[it] for it in made.steps["state"]]
    assert names == [int(it) for it in (tmp_path / "bins").read_text().split()]
    assert made.steps["terminated"].sum() == 20 and NONE not in made.steps["next_state"]


@pytest.mark.parametrize(
    "script",
    [
        q_learning().replace("old = Q", "r = 10 if done else r\n        old = Q"),
        MONTE_CARLO.replace("steps.append", "if done: r += 11\n        steps.append")
        .replace("range(300)", "range(2000)")
        .replace("< 0.3", "< 0.9"),
        q_learning()
        .replace("old = Q", "shaped_reward = r + 11 * done; old = Q")
        .replace("(r +", "(shaped_reward +"),
    ],
)
def test_a_script_may_pay_itself(tmp_path, script):
    made = record(tmp_path, cliff(), script)
    ends = made.steps["terminated"]
    assert set(made.steps["reward"][ends]) == {10} and set(made.paid[ends]) == {-1}
    assert np.array_equal(made.steps["reward"][~ends], made.paid[~ends])


@pytest.mark.parametrize("line", ["reward = 0; reward += r", "r += 0.9 * max(Q[s2])"])
def test_a_tally_or_a_target_is_no_reward(tmp_path, line):
    made = record(
        tmp_path,
        cliff(),
        q_learning()
        .replace("old = Q", f"{line}\n        old = Q")
        .replace("reward = 0; ", "")
        .replace("for episode", "reward = 0\nfor episode")
        .replace("not done", "random.random() < 0.95"),
    )
    assert np.array_equal(made.steps["reward"], made.paid)


def test_the_outermost_of_two_environments_is_the_world(tmp_path):
    wrapper = """
        class Doubled:
            def reset(self):
                return divmod(inner.reset(), 12)
            def step(self, action):
                s2, r, done = inner.step(action)
                return divmod(s2, 12), 2 * r, done
        inner, env = env, Doubled()
    """
    made = record(tmp_path, cliff(), wrapper, q_learning("{}", "Q.get((s, a), 0)", "Q[s, a]"))
    assert set(made.paid) == {-2, -200} and len(updates(made)) == len(made.steps)
    assert made.steps["episode"][-1] == 20


def test_a_step_that_only_resets_is_left_out(tmp_path):
    script = """
        import gymnasium, random
        env = gymnasium.wrappers.Autoreset(gymnasium.make("FrozenLake-v1"))
        Q, s, ended = [[0.0] * 4 for _ in range(16)], env.reset(seed=0)[0], False
        for t in range(300):
            s2, r, terminated, _, _ = env.step(a := random.randrange(4))
            if not ended:
                Q[s][a] += 0.5 * (r + max(Q[s2]) - Q[s][a])
            s, ended = s2, terminated
    """
    made = record(tmp_path, script)
    assert np.array_equal(made.written, made.entries) and made.steps["terminated"].sum() > 10
