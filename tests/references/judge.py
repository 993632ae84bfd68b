"""Whether a table has learned, by the rule of docs/why.md, with dense matrices and plain loops."""

from collections import Counter

import numpy as np

STEPS = 1000


def dense(world):
    """p[s, a, s′] of going on, and the mean reward r[s, a]."""
    p = np.zeros((world.size, len(world.actions), world.size))
    r = np.zeros(p.shape[:2])
    for s, a in np.argwhere(world.allowed):
        for chance, reached, reward, ends in world.transitions(s, a):
            p[s, a, reached] += chance * (not ends)
            r[s, a] += chance * reward
    return p, r


class Judge:
    def __init__(self, world, setup):
        self.world, self.gamma, allowed = world, setup.gamma(world), world.allowed
        self.p, self.r = dense(world)
        explores = setup.method.learns == "behaviour"
        self.near, epsilon = (0.15, setup["epsilon"]) if explores else (0.1, 0)
        # Just under 1, so that of two ways to one reward, the one that gets there wins.
        v, gamma = np.zeros(world.size), min(self.gamma, 1 - 1e-6)
        lacking = np.where(allowed | ~allowed.any(axis=1, keepdims=True), 0, -np.inf)
        for _ in range(3 * STEPS):
            q = self.r + gamma * (self.p @ v)
            mean = q.sum(axis=1) / np.maximum(allowed.sum(axis=1), 1)
            v, before = (1 - epsilon) * (q + lacking).max(axis=1) + epsilon * mean, v
            if np.array_equal(v, before):
                break
        self.aim, self.random = q + lacking, lacking

    def chain(self, table, rewards):
        greedy = table == table.max(axis=1, keepdims=True)
        policy = greedy / greedy.sum(axis=1, keepdims=True)
        return np.einsum("sa,saz->sz", policy, self.p), (policy * rewards).sum(axis=1)

    def earns(self, table, rewards, gamma):
        moves, paid = self.chain(table, rewards)
        total = np.zeros(len(paid))
        for _ in range(STEPS):
            total = paid + gamma * (moves @ total)
        return total[self.world.starts] @ self.world.start_chances

    def worth(self, table):
        """Over 2⁴⁰ steps, so that a trap shows however rare it is."""
        moves, total = self.chain(table, self.r)
        moves = self.gamma * moves
        for _ in range(40):
            total, moves = total + moves @ total, moves @ moves
        return total[self.world.starts] @ self.world.start_chances

    def slack(self, rewards, gamma):
        return self.near * self.earns(self.aim, np.abs(rewards), gamma)

    def is_near(self, table, rewards, gamma):
        shortfall = self.earns(self.aim, rewards, gamma) - self.earns(table, rewards, gamma)
        return shortfall <= self.slack(rewards, gamma)

    def has_learned(self, table):
        if not np.abs(table[self.world.allowed]).max() < 1e99:
            return False
        aim = self.worth(self.aim)
        shortfall, lead = aim - self.worth(table), aim - self.worth(self.random)
        if shortfall > min(self.slack(self.r, self.gamma), lead / 4 if lead > 0 else np.inf) + 1e-9:
            return False
        if self.gamma == 1:
            return True
        paid = Counter(self.r[self.world.allowed].tolist())
        usual = [reward for reward, count in paid.items() if 2 * count > paid.total()]
        step = getattr(self.world, "step_reward", sum(usual))
        added = self.r - step / (1 - self.gamma) * (1 - self.gamma * self.p.sum(axis=2))
        adds_as_much = self.slack(added, self.gamma) > 0 and self.is_near(table, added, self.gamma)
        return bool(adds_as_much or self.is_near(table, self.r, 1))
