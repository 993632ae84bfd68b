"""Whether a table has learned, by the rule of docs/why.md, with dense matrices and plain loops."""

import numpy as np

STEPS = 1000


def dense(world):
    """p[s, a, s′] of going on, and the mean reward r[s, a]."""
    p = np.zeros((world.size, len(world.actions), world.size))
    r = np.zeros(p.shape[:2])
    for s, a in np.ndindex(r.shape):
        for chance, reached, reward, ends in (
            world.transitions(s, a) if world.has_actions[s] else []
        ):
            p[s, a, reached] += chance * (not ends)
            r[s, a] += chance * reward
    return p, r


class Judge:
    def __init__(self, world, setup):
        self.world, self.gamma = world, setup.gamma(world)
        self.p, self.r = dense(world)
        explores = setup.method.learns == "behaviour"
        self.near, epsilon = (0.15, setup["epsilon"]) if explores else (0.1, 0)
        # Just under 1, so that of two ways to one reward, the one that gets there wins.
        v, gamma = np.zeros(world.size), min(self.gamma, 1 - 1e-6)
        for _ in range(3 * STEPS):
            q = self.r + gamma * (self.p @ v)
            v, before = (1 - epsilon) * q.max(axis=1) + epsilon * q.mean(axis=1), v
            if np.array_equal(v, before):
                break
        self.aim = q

    def earns(self, table, rewards, gamma):
        greedy = table == table.max(axis=1, keepdims=True)
        policy = greedy / greedy.sum(axis=1, keepdims=True)
        moves, paid = np.einsum("sa,saz->sz", policy, self.p), (policy * rewards).sum(axis=1)
        total = np.zeros(len(paid))
        for _ in range(STEPS):
            total = paid + gamma * (moves @ total)
        return total[self.world.starts].mean()

    def is_near(self, table, rewards, gamma):
        shortfall = self.earns(self.aim, rewards, gamma) - self.earns(table, rewards, gamma)
        return shortfall <= self.near * self.earns(self.aim, np.abs(rewards), gamma)

    def has_learned(self, table):
        if not (np.abs(table).max() < 1e99 and self.is_near(table, self.r, self.gamma)):
            return False
        if self.gamma == 1:
            return True
        wandering = self.world.step_reward / (1 - self.gamma)
        added = self.r - wandering * (1 - self.gamma * self.p.sum(axis=2))
        return bool(self.is_near(table, added, self.gamma) or self.is_near(table, self.r, 1))
