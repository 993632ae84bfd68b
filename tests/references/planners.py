"""Dynamic programming in plain Python, from Chapter 4 of Sutton & Barto.

Each method is a generator that yields V after every state, and ends when the book's loop does.
"""

import math


class Planner:
    def __init__(self, world, settings, policy=None):
        self.settings = settings
        actions = range(len(world.actions))
        self.p = {
            s: [world.transitions(s, a) for a in actions]
            for s in range(world.size)
            if world.has_actions[s]
        }
        self.pi = policy or {
            s: [bool(it) / sum(map(bool, row)) for it in row] for s, row in self.p.items()
        }
        self.V = [0.0] * world.size

    def q(self, s, V):
        gamma = self.settings["gamma"]
        return [
            sum(p * (r + (0 if ends else gamma * V[s_next])) for p, s_next, r, ends in outcomes)
            if outcomes
            else -math.inf  # the state lacks this action
            for outcomes in self.p[s]
        ]

    def sweep(self, back_up):
        before = list(self.V)
        for s in self.p:
            read = self.V if self.settings["order"] == "in-place" else before
            self.V[s] = back_up(s, self.q(s, read))
            yield self.V
        change = max(abs(new - old) for new, old in zip(self.V, before, strict=True))
        return change < self.settings["theta"]

    def mean(self, s, q):
        return sum(chance * value for chance, value in zip(self.pi[s], q, strict=True) if chance)

    def policy_evaluation(self):
        while not (yield from self.sweep(self.mean)):
            pass

    def value_iteration(self):
        while not (yield from self.sweep(lambda s, q: max(q))):
            pass

    def policy_iteration(self):
        while True:
            for _ in range(self.settings["evaluation_sweeps"]):
                if is_settled := (yield from self.sweep(self.mean)):
                    break
            is_stable = True
            for s in self.p:
                q = self.q(s, self.V)
                best = [max(q) - value <= 1e-10 * abs(max(q)) for value in q]
                is_stable &= all(best[a] for a, chance in enumerate(self.pi[s]) if chance)
                self.pi[s] = [is_best / sum(best) for is_best in best]
                yield self.V
            if is_stable and is_settled:
                return
