"""A student's own learner on Gymnasium's worlds, with a switch for each usual mistake."""

import csv

import gymnasium
import numpy as np

COLUMNS = [
    "episode",
    "state",
    "action",
    "reward",
    "next_state",
    "next_action",
    "terminated",
    "truncated",
    "value",
]


def train(
    algorithm,
    bug=None,
    world="CliffWalking-v1",
    episodes=30,
    alpha=0.5,
    gamma=0.9,
    epsilon=0.1,
    initial=0.0,
    max_steps=60,
    dtype=np.float64,
    seed=0,
):
    """The table, the log's rows, and the number of the first row that the bug changed."""
    env = gymnasium.make(world, max_episode_steps=max_steps)
    dice = np.random.default_rng(seed)
    Q = np.full((env.observation_space.n, env.action_space.n), initial, dtype)
    rows, changed = [], []

    def choose(s):
        explores = dice.random() < epsilon
        return dice.choice(np.flatnonzero(explores | (Q[s] == Q[s].max())))

    for episode in range(episodes):
        s, _ = env.reset(seed=seed + episode)
        a, done = choose(s), False
        while not done:
            s2, r, terminated, truncated, _ = env.step(a)
            a2 = choose(s2)
            futures = {
                "sarsa": Q[s2, a2],
                "q-learning": Q[s2].max(),
                "expected-sarsa": (1 - epsilon) * Q[s2].max() + epsilon * Q[s2].mean(),
            }
            right = Q[s, a] + alpha * (r + gamma * futures[algorithm] * (not terminated) - Q[s, a])

            stops = {
                "terminal": False,
                "cut": terminated or truncated,
                "cut flag": terminated or truncated,
                "fall": terminated or r == -100,
                "fall flag": terminated or r == -100,
            }.get(bug, terminated)
            future = futures.get(bug, futures[algorithm]) * (not stops)
            target = r + (1 if bug == "gamma" else gamma) * future
            error = target if bug == "no old value" else target - Q[s, a]
            Q[s, a] += (alpha / 2 if bug == "alpha" else alpha) * error

            flag = stops if bug in ("cut flag", "fall flag") else terminated
            announced = a2 if algorithm == "sarsa" else ""
            rows.append([episode, s, a, r, s2, announced, flag, truncated, Q[s, a]])
            done = flag or truncated
            s, a = s2, choose(s2) if bug == "redraw" else a2
            if abs(rows[-1][-1] - right) > 1e-4 or flag != terminated or (a != a2 and not done):
                changed.append(len(rows))
    return Q, rows, min(changed, default=None)


def write_log(path, rows, without=(), style="{}"):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(
            file, [c for c in COLUMNS if c not in without], extrasaction="ignore"
        )
        writer.writeheader()
        for *cells, value in rows:
            writer.writerow(dict(zip(COLUMNS, [*cells, style.format(value)], strict=True)))
    return path
