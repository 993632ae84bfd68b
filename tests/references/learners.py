"""The learning methods in plain Python, written from Sutton & Barto and sharing no code with ours.

A reference is handed each step, and the outcome of any random pick that its method makes. It checks
that the pick was allowed, and does all the arithmetic itself.
"""

import math
from collections import Counter, defaultdict
from typing import NamedTuple


class Step(NamedTuple):
    S: int
    A: int
    R: float
    S_next: int | None  # None at a terminal
    A_next: int | None
    is_last: bool  # a terminal or a cut


class Pick(NamedTuple):
    S: int
    A: int
    table: int
    best: int


def greedy_chances(q):
    best = [value == max(q) for value in q]
    return [is_best / sum(best) for is_best in best]


def behaviour_chances(q, settings, steps, episodes):
    """An action that the state lacks has a value of −∞, and is left out."""
    if -math.inf in q:
        own = iter(behaviour_chances([v for v in q if v > -math.inf], settings, steps, episodes))
        return [next(own) if value > -math.inf else 0 for value in q]
    if settings["behaviour"] == "random":
        return [1 / len(q)] * len(q)
    if settings["behaviour"] == "softmax":
        weights = [math.exp((value - max(q)) / settings["temperature"]) for value in q]
        return [weight / sum(weights) for weight in weights]
    epsilon, end = settings["epsilon"], settings["epsilon_end"]
    if settings["epsilon_decay"] is not None:
        count = steps if settings["decay_by"] == "step" else episodes
        epsilon = end + (epsilon - end) * math.exp(-count / settings["epsilon_decay"])
    return [epsilon / len(q) + (1 - epsilon) * chance for chance in greedy_chances(q)]


class Reference:
    """A table of V is a Q with one column, and then every A and A′ is 0."""

    def __init__(self, table, settings):
        self.Q = [list(row) for row in table]
        self.settings = settings
        self.N = Counter()
        self.steps = self.episodes = 0
        self.episode = []

    @property
    def gamma(self):
        return self.settings["gamma"]

    def take(self, step, picks):
        self.steps += 1
        self.episode.append(step)
        self.learn(step, picks)
        if step.is_last:
            self.episodes += 1
            self.episode = []

    def alpha(self, entry):
        n = max(self.N[entry], 1)
        if self.settings["alpha"] == "1/n":
            return 1 / n
        return self.settings["alpha"] / n ** self.settings["alpha_decay"]

    def visit(self, S, A, target):
        self.N[S, A] += 1
        self.move(S, A, target)

    def move(self, S, A, target):
        self.Q[S][A] += self.alpha((S, A)) * (target - self.Q[S][A])

    def sampled(self, step):
        return 0 if step.S_next is None else self.Q[step.S_next][step.A_next]

    def best(self, S):
        return 0 if S is None else max(self.Q[S])

    def chances(self, S, steps):
        return behaviour_chances(self.Q[S], self.settings, steps, self.episodes)

    def return_from(self, first, tail):
        rewards = [step.R for step in self.episode[first:]]
        return sum(self.gamma**k * R for k, R in enumerate([*rewards, tail]))


class Sarsa(Reference):
    def learn(self, step, picks):
        self.visit(step.S, step.A, step.R + self.gamma * self.sampled(step))


class QLearning(Reference):
    def learn(self, step, picks):
        self.visit(step.S, step.A, step.R + self.gamma * self.best(step.S_next))


class ExpectedSarsa(Reference):
    def learn(self, step, picks):
        expected = 0
        if step.S_next is not None:
            chances = self.chances(step.S_next, self.steps)
            expected = sum(p * q for p, q in zip(chances, self.Q[step.S_next], strict=True) if p)
        self.visit(step.S, step.A, step.R + self.gamma * expected)


class DoubleQ(Reference):
    def __init__(self, table, settings):
        super().__init__(table, settings)
        self.tables = [[list(row) for row in table] for _ in range(2)]

    def learn(self, step, picks):
        (pick,), S, A = picks, step.S, step.A
        Q1, Q2 = self.tables[pick.table], self.tables[1 - pick.table]
        target = step.R
        if step.S_next is not None:
            assert Q1[step.S_next][pick.best] >= max(Q1[step.S_next]) - 1e-12
            target += self.gamma * Q2[step.S_next][pick.best]
        self.N[pick.table, S, A] += 1
        Q1[S][A] += self.alpha((pick.table, S, A)) * (target - Q1[S][A])
        self.Q[S][A] = (Q1[S][A] + Q2[S][A]) / 2


class NStep(Reference):
    def learn(self, step, picks):
        due = len(self.episode) - self.settings["n"]
        tail = self.sampled(step)
        for first in range(max(due, 0), len(self.episode) if step.is_last else due + 1):
            self.visit(*self.episode[first][:2], self.return_from(first, tail))


class MonteCarlo(Reference):
    def learn(self, step, picks):
        if step.is_last:
            tail, entries = self.sampled(step), [each[:2] for each in self.episode]
            for first, entry in enumerate(entries):
                if self.settings["visits"] == "every" or entry not in entries[:first]:
                    self.visit(*entry, self.return_from(first, tail))


class OffPolicyMonteCarlo(Reference):
    """Weighted importance sampling. The A′ that completes a cut return is the target policy's."""

    def __init__(self, table, settings):
        super().__init__(table, settings)
        self.C = defaultdict(float)
        self.b = []

    def learn(self, step, picks):
        self.b.append(self.chances(step.S, self.steps - 1)[step.A])
        if not step.is_last:
            return
        tail = self.sampled(step)
        assert tail == self.best(step.S_next)
        if self.settings["improve"] == "each-step":
            self.as_in_the_box(tail)
        else:
            self.with_a_fixed_policy(tail)
        self.b = []

    def as_in_the_box(self, G):
        W = 1
        for (S, A, R, *_), b in zip(reversed(self.episode), reversed(self.b), strict=True):
            G = self.gamma * G + R
            self.C[S, A] += W
            self.Q[S][A] += W / self.C[S, A] * (G - self.Q[S][A])
            if self.Q[S].index(max(self.Q[S])) != A:
                break
            W /= b

    def with_a_fixed_policy(self, tail):
        pairs = zip(self.episode, self.b, strict=True)
        ratios = [greedy_chances(self.Q[step.S])[step.A] / b for step, b in pairs]
        for first, (S, A, *_) in enumerate(self.episode):
            if W := math.prod(ratios[first + 1 :]):
                self.C[S, A] += W
                self.Q[S][A] += W / self.C[S, A] * (self.return_from(first, tail) - self.Q[S][A])


class SarsaLambda(Reference):
    def __init__(self, table, settings):
        super().__init__(table, settings)
        self.z = defaultdict(float)

    def learn(self, step, picks):
        self.spread(step, self.sampled(step), step.is_last)

    def spread(self, step, estimate, then_clear):
        entry = step.S, step.A
        delta = step.R + self.gamma * estimate - self.Q[step.S][step.A]
        self.z[entry] = 1 if self.settings["traces"] == "replacing" else self.z[entry] + 1
        self.N[entry] += 1
        for S, A in self.z:
            self.Q[S][A] += self.alpha((S, A)) * delta * self.z[S, A]
            self.z[S, A] *= self.gamma * self.settings["lambda"]
        if then_clear:
            self.z.clear()


class WatkinsQLambda(SarsaLambda):
    def learn(self, step, picks):
        best = self.best(step.S_next)
        self.spread(step, best, step.is_last or self.sampled(step) < best)


class DynaQ(QLearning):
    def __init__(self, table, settings):
        super().__init__(table, settings)
        self.model = {}

    def learn(self, step, picks):
        super().learn(step, picks)
        self.remember(step)
        assert len(picks) == 1 + self.settings["planning_steps"]
        for S, A, *_ in picks[1:]:
            R, S_next = self.recall(S, A)
            self.move(S, A, R + self.gamma * self.best(S_next))

    def remember(self, step):
        self.model[step.S, step.A] = step.R, step.S_next

    def recall(self, S, A):
        return self.model[S, A]


class DynaQPlus(DynaQ):
    """As in the book's footnote, an untried action is thought to lead back, with no reward."""

    def __init__(self, table, settings):
        super().__init__(table, settings)
        self.last_tried = Counter()

    def remember(self, step):
        for A, value in enumerate(self.Q[step.S]):
            if value > -math.inf:
                self.model.setdefault((step.S, A), (0, step.S))
        super().remember(step)
        self.last_tried[step.S, step.A] = self.steps

    def recall(self, S, A):
        R, S_next = self.model[S, A]
        return R + self.settings["kappa"] * math.sqrt(self.steps - self.last_tried[S, A]), S_next


class PrioritizedSweeping(Reference):
    def __init__(self, table, settings):
        super().__init__(table, settings)
        self.model, self.queue = {}, {}

    def target(self, S, A):
        R, S_next = self.model[S, A]
        return R + self.gamma * self.best(S_next)

    def offer(self, S, A):
        priority = abs(self.target(S, A) - self.Q[S][A])
        if priority > self.settings["theta"]:
            self.queue[S, A] = max(priority, self.queue.get((S, A), 0))

    def learn(self, step, picks):
        self.model[step.S, step.A] = step.R, step.S_next
        self.N[step.S, step.A] += 1
        self.offer(step.S, step.A)
        for S, A, *_ in picks:
            assert max(self.queue.values()) <= self.queue.pop((S, A)) + 1e-12
            self.move(S, A, self.target(S, A))
            for entry, (_, S_next) in self.model.items():
                if S_next == S:
                    self.offer(*entry)
        owed = self.settings["planning_steps"] - len(picks)
        assert owed == 0 or (owed > 0 and not self.queue)


REFERENCES = {
    "sarsa": Sarsa,
    "q-learning": QLearning,
    "monte-carlo": MonteCarlo,
    "n-step-sarsa": NStep,
    "expected-sarsa": ExpectedSarsa,
    "double-q": DoubleQ,
    "sarsa-lambda": SarsaLambda,
    "q-lambda": WatkinsQLambda,
    "monte-carlo-es": MonteCarlo,
    "monte-carlo-off-policy": OffPolicyMonteCarlo,
    "dyna-q": DynaQ,
    "dyna-q-plus": DynaQPlus,
    "prioritized-sweeping": PrioritizedSweeping,
    "td": NStep,
    "td-lambda": SarsaLambda,
    "monte-carlo-prediction": MonteCarlo,
}
