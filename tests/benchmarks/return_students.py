"""Students' n-step and Monte Carlo programs, generated as source text: correct, or with one
mutation. They share no code with gridlab."""

import random
from textwrap import dedent, indent

from tests.benchmarks.students import Program, _world

SCRIPT = """\
import random
from collections import defaultdict
import numpy as np
SEED = {seed}
{world}
random.seed(SEED)
gamma, n, EPISODES = {gamma}, {n}, {episodes}
Q = {table}
visits = defaultdict(int)
by_state = defaultdict(int)

def choose(s):
    if random.random() < {epsilon}:
        return random.randrange(4)
    values = [{read} for a in range(4)]
    return random.choice([a for a in range(4) if values[a] == {best}(values)])

def value(s, a):
    return {read}

def learn(s, a, G):
    visits[s, a] += 1
    by_state[s] += 1
    alpha = {alpha}
    old = value(s, a)
    {entry} = {combine}

G = 0
for episode in range(EPISODES):
{loop}
"""

N_STEP = """
s = env.reset()[0]
S, A, R = [s], [choose(s)], [0]
T, t, ended = 10**9, 0, False
while True:
    if t < T:
        s, r, ended, cut, _ = env.step(A[t])
        S.append(s), R.append(r), A.append(choose(s))
        if ended or cut or t + 1 == 150:
            T = t + 1
    tau = t - n + 1
    if tau >= 0:
        last = min(tau + n, T)
        G = {rewards}
        if {goes_on}:
            G += {discount} * {estimate}
        learn(S[tau], A[tau], G)
    if {stops}:
        break
    t += 1
"""

N_STEP_BY_QUEUE = """
s = env.reset()[0]
S, A, R = [s], [choose(s)], [0]
for T in range(1, 151):
    s, r, ended, cut, _ = env.step(A[-1])
    S.append(s), R.append(r), A.append(choose(s))
    over = ended or cut or T == 150
    for tau in reversed(range(max(T - n, 0), T)) if over else [T - n] * (T >= n):
        G = 0 if ended else value(s, A[-1])
        for r in reversed(R[tau + 1 :]):
            G = r + gamma * G
        learn(S[tau], A[tau], G)
    if over:
        break
"""

EPISODE = """
s = env.reset()[0]
pairs, R = [], []
for t in range(150):
    a = choose(s)
    pairs.append((s, a))
    s, r, ended, cut, _ = env.step(a)
    R.append(r)
    if ended or cut:
        break
"""

BACKWARD = """
{start}
seen = set()
for t in {turns}:
    {accumulate}
    if {counts}:
        learn(*pairs[t], {target})
    seen.add(pairs[t])
    {afterward}
"""

FORWARD = """
for t in range(len(R)):
    if {counts}:
        learn(*pairs[t], sum(gamma**k * r for k, r in enumerate(R[t:])))
"""

SUM = "sum({} * R[i] for i in range(tau + 1, last + {}))"
CORRECT = {
    "best": "max",
    "combine": "old + alpha * (G - old)",
    "rewards": SUM.format("gamma ** (i - tau - 1)", 1),
    "goes_on": "last < T or not ended",
    "discount": "gamma ** (last - tau)",
    "estimate": "value(S[last], A[last])",
    "stops": "tau == T - 1",
    "start": "G = 0",
    "turns": "reversed(range(len(R)))",
    "accumulate": "G = gamma * G + R[t]",
    "target": "G",
    "afterward": "pass",
}

# The cause that should be named, and the parts that are rewritten. None is in no catalogue.
EITHER = [
    ("old-value-kept", {"combine": "old + alpha * G"}),
    ("assigned-not-added", {"combine": "alpha * (G - old)"}),
    ("error-reversed", {"combine": "old + alpha * (old - G)"}),
    ("takes-worst", {"best": "min"}),
    (None, {"combine": "old + alpha * (G - old / 2)"}),
]
MUTATIONS = {
    "n-step-sarsa": [
        ("tail-skipped", {"stops": "t + 1 >= T"}),
        ("estimate-discounted-once", {"discount": "gamma"}),
        ("estimate-undiscounted", {"discount": "1"}),
        ("future-left-out", {"goes_on": "False"}),
        ("cut-as-terminal", {"goes_on": "last < T"}),
        ("max-for-sample", {"estimate": "max(value(S[last], a) for a in range(4))"}),
        ("rewards-undiscounted", {"rewards": SUM.format(1, 1)}),
        ("last-reward-missed", {"rewards": SUM.format("gamma ** (i - tau - 1)", 0)}),
        ("reward-discounted", {"rewards": SUM.format("gamma ** (i - tau)", 1)}),
        ("discounted-from-start", {"rewards": SUM.format("gamma ** (i - 1)", 1)}),
        ("discounts-reversed", {"rewards": SUM.format("gamma ** (last - i)", 1)}),
        *EITHER,
    ],
    "monte-carlo": [
        ("last-visit", {"counts": "pairs[t] not in seen"}),
        ("first-visit-by-state", {"counts": "pairs[t][0] not in [s for s, _ in pairs[:t]]"}),
        ("counted-by-state", {"alpha": "1 / by_state[s]"}),
        ("reward-only", {"target": "R[t]"}),
        ("own-reward-missed", {"accumulate": "pass", "afterward": "G = gamma * G + R[t]"}),
        ("whole-return", {"target": "sum(gamma**k * r for k, r in enumerate(R))"}),
        ("return-so-far", {"turns": "range(len(R))"}),
        ("return-not-reset", {"start": "pass"}),
        ("reward-discounted", {"accumulate": "G = gamma * (G + R[t])"}),
        ("discounted-from-start", {"accumulate": "G += gamma**t * R[t]"}),
        ("discounts-reversed", {"accumulate": "G += gamma ** (len(R) - 1 - t) * R[t]"}),
        ("gamma-left-out", {"accumulate": "G += R[t]"}),
        *EITHER,
    ],
}
TABLES = [
    ("np.zeros(({size}, 4))", "Q[s, a]", "Q[s, a]"),
    ("np.zeros(({size}, 4), np.float32)", "Q[s, a]", "Q[s, a]"),
    ("[[0.0] * 4 for _ in range({size})]", "Q[s][a]", "Q[s][a]"),
    ("defaultdict(lambda: np.zeros(4))", "Q[s][a]", "Q[s][a]"),
    ("defaultdict(float)", "Q[s, a]", "Q[s, a]"),
    ("{{}}", "Q.get((s, a), 0.0)", "Q[s, a]"),
]


def program(seed, mutated=False):
    dice = random.Random(seed)
    algorithm = dice.choice(list(MUTATIONS))
    cause, mutation = dice.choice(MUTATIONS[algorithm]) if mutated else (None, {})
    world, setting_up = _world(dice, False)
    table, read, entry = dice.choice(TABLES)
    gamma = dice.choice([0.8, 0.9, 0.95, 0.99] + [1.0] * (not mutated))
    if algorithm == "n-step-sarsa":
        loop = N_STEP if mutated else dice.choice([N_STEP, N_STEP_BY_QUEUE])
    else:
        loop = EPISODE + (BACKWARD if mutated else dice.choice([BACKWARD, FORWARD]))
    alphas = ["0.1", "0.25", "0.05", "1 / visits[s, a]", "0.5 * 0.99**episode"]
    parts = CORRECT | {
        **{"world": setting_up, "seed": seed, "gamma": gamma, "n": dice.choice([2, 3, 4, 8])},
        **{"table": table.format(size=world.size), "read": read, "entry": entry},
        "episodes": 300 if world.step_reward == 0 else 60,
        "epsilon": dice.choice(["0.1", "0.3", "max(0.1, 0.98**episode)"]),
        "alpha": dice.choice(alphas),
        "counts": dice.choice(["True", "pairs[t] not in pairs[:t]"]),
    }

    def source(parts):
        return SCRIPT.format(loop=indent(dedent(loop).format(**parts), "    "), **parts)

    given = {"gamma": gamma}
    return Program(source(parts | mutation), world, algorithm, given, mutated, cause, source(parts))
