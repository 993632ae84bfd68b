"""Small MDPs that are no grids, and their answers by policy iteration in exact fractions.

Nothing here comes from gridlab. γ = 1 is taken as 1 − 10⁻³⁰, and a huge value then stands for ∞.
"""

import math
import random
from fractions import Fraction
from typing import NamedTuple

NEARLY_ONE = 1 - Fraction(1, 10**30)


class Case(NamedTuple):
    rows: list  # (state, action, next state, probability, reward)
    starts: list
    gamma: Fraction
    epsilon: Fraction


def any_case(seed):
    """With lacking actions, repeated outcomes, ties, traps, and loops that pay or are free."""
    r = random.Random(seed)
    states = [f"s{n}" for n in range(r.randint(1, 6))]
    places = states + ["won", "lost"][: r.randint(0, 2)]
    rewards = r.choice([[-1], [-1, -2, 0], [0, 0, 0, 1], range(-5, 6), [-1, -1, -1, 10]])
    rows = []
    for state in states:
        for action in r.sample("abcde", r.randint(1, 4)):
            odds = [r.randint(1, 4) for _ in range(r.choice([1, 1, 2, 3, 5]))]
            rows += [
                (state, action, r.choice(places), Fraction(it, sum(odds)), r.choice(rewards))
                for it in odds
            ]
    odds = {state: r.randint(1, 5) for state in r.sample(states, r.randint(1, len(states)))}
    starts = [(state, Fraction(it, sum(odds.values()))) for state, it in odds.items()]
    gamma = Fraction(r.choice(["0", "0.5", "0.9", "0.99", "0.9999", "1", "1", "1"]))
    return Case(rows, starts, gamma, Fraction(r.choice(["0", "0", "0", "0.25"])))


def optimum(case):
    """V and q of the best ε-greedy policy, by name."""
    gamma, model = min(case.gamma, NEARLY_ONE), {}
    for state, action, *outcome in case.rows:
        model.setdefault(state, {}).setdefault(action, []).append(outcome)
    choice = {state: next(iter(actions)) for state, actions in model.items()}
    while True:
        V = _evaluate(model, choice, gamma, case.epsilon)
        q = {
            state: {
                action: sum(p * (r + gamma * V.get(reached, 0)) for reached, p, r in outcomes)
                for action, outcomes in actions.items()
            }
            for state, actions in model.items()
        }
        better = {s: max(q[s], key=q[s].get) for s in q if max(q[s].values()) > q[s][choice[s]]}
        if not better:
            return (
                {state: _as_float(value) for state, value in V.items()},
                {s: {a: _as_float(value) for a, value in row.items()} for s, row in q.items()},
            )
        choice |= better


def _evaluate(model, choice, gamma, epsilon):
    """By Gauss-Jordan elimination. The last column holds the rewards."""
    states = list(model)
    system = [[Fraction(s == other) for other in states] + [Fraction(0)] for s in states]
    for row, (state, actions) in zip(system, model.items(), strict=True):
        for action, outcomes in actions.items():
            share = epsilon / len(actions) + (1 - epsilon) * (action == choice[state])
            for reached, p, r in outcomes if share else ():
                row[-1] += share * p * r
                if reached in model:
                    row[states.index(reached)] -= share * p * gamma
    for n, pivot in enumerate(system):
        pivot[:] = [it / pivot[n] for it in pivot]
        for row in system:
            if row is not pivot and row[n]:
                row[:] = [a - row[n] * b for a, b in zip(row, pivot, strict=True)]
    return {state: row[-1] for state, row in zip(states, system, strict=True)}


def _as_float(value):
    return math.copysign(math.inf, value) if abs(value) > 10**15 else float(value)
