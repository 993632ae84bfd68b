"""Generated programs that have no grid: learners and planners in random MDPs."""

import random

WORLD = """
import random
random.seed({seed})
NAMES = {names}
def outcomes():
    reached = random.sample(NAMES, 2)
    return [(p, to, random.randint(-3, 3), to == NAMES[-1]) for p, to in zip((0.7, 0.3), reached)]
P = {{s: [outcomes() for a in range(3)] for s in NAMES[:-1]}}
for s, to in zip(NAMES, NAMES[1:]):
    P[s][0] = [(1.0, to, -1, to == NAMES[-1])]
gamma = {gamma}
"""
LEARNER = """
def step(s, a):
    return random.choices(P[s][a], [it[0] for it in P[s][a]])[0][1:]
def choose(s):
    return random.randrange(3) if random.random() < 0.2 else Q[s].index(max(Q[s]))
Q, alpha = {{s: [0.0] * 3 for s in NAMES}}, 0.3
for episode in range(60):
    s = NAMES[0]
    a = choose(s)
    for t in range(50):
        s2, r, done = step(s, a)
        a2 = choose(s2)
        Q[s][a] += alpha * (r + gamma * {estimate} - Q[s][a])
        s, a = s2, a2
        if done:
            break
"""
PLANNER = """
V = dict.fromkeys(NAMES, 0.0)
for sweep in range(12):
    old_V = {read}
    for s in P:
        V[s] = {mix}([sum(p * (r + gamma * old_V[s2]) for p, s2, r, _ in it) for it in P[s]])
"""
METHODS = {
    "q-learning": LEARNER.format(estimate="max(Q[s2])"),
    "sarsa": LEARNER.format(estimate="Q[s2][a2]"),
    "value-iteration": PLANNER.format(read="V", mix="max"),
    "policy-evaluation": PLANNER.format(read="dict(V)", mix="1 / 3 * sum"),
}
MUTATIONS = [
    ("gamma *", "gamma * gamma *"),
    ("(r + gamma", "(r - gamma"),
    ("(r + gamma", "(gamma"),
    ("[s2]", "[s]"),
    ("max(Q[s2])", "min(Q[s2])"),
    ("= max([", "= min(["),
    ("p * (", "("),
    (" - Q[s][a])", ")"),
]


def program(seed, mutated):
    """The method, its γ and the source."""
    rng = random.Random(seed)
    algorithm, gamma = rng.choice(list(METHODS)), rng.choice((0.8, 0.9, 0.95))
    size = rng.randint(5, 9)
    names = rng.choice(
        [[*range(size)], [*"abcdefghi"[:size]], [(n, n % 2, 1) for n in range(size)]]
    )
    loop = METHODS[algorithm]
    if mutated:
        loop = loop.replace(*rng.choice([it for it in MUTATIONS if it[0] in loop]))
    return algorithm, gamma, WORLD.format(seed=seed, names=names, gamma=gamma) + loop
