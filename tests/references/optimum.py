"""Generated worlds, and their best values by means that share no code with gridlab.

Mazes are searched breadth first. Small worlds are read from their maps afresh, and solved by policy
iteration with 120 digits, where a γ of 1 stands as 1 − 10⁻⁴⁰.
"""

from collections import defaultdict, deque
from decimal import Decimal, localcontext
from random import Random

import numpy as np

from gridlab import Run, World, solve
from gridlab.analysis.unanswered import planning_verdict
from gridlab.methods.records import Status
from gridlab.world.grid.generate import maze

MOVES = [(-1, 0), (0, 1), (1, 0), (0, -1)]
GAMMAS = [0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99, 1, 1, 1]
PLANNERS = ["value-iteration", "policy-iteration"]


def any_maze(seed, largest=41):
    random = Random(seed)
    world = maze(random.randint(5, largest), random.randint(5, largest), seed)
    gamma = random.choice(GAMMAS)
    prize = {"step_reward": 0, "tiles": {"G": {"reward": 1}}}
    return world.replace(gamma=gamma, **prize if gamma < 1 and random.random() < 0.3 else {})


def any_world(seed, largest=7):
    """Often with sealed cells, free moves, and loops that pay or cancel."""
    random = Random(seed)
    rows, columns = random.randint(1, largest), random.randint(3, largest)
    kinds = random.choice(["......#", "......##CH", ".......##CHAB", "....#AB", ".....#HBS"])
    cells = ["S", "G", *random.choices(kinds, k=rows * columns - 2)]
    random.shuffle(cells)
    rewards = {"G": [-1, 0, 1, 10], "H": [-1, -10], "C": [-1, -100], "A": [1, 2], "B": [-1, -3]}
    return World.of(
        ["".join(cells[row * columns :][:columns]) for row in range(rows)],
        gamma=random.choice(GAMMAS),
        step_reward=random.choice([-1, -1, -1, -0.04, 0, 0, 0.1]),
        slip=random.choice([0, 0, 0.2, 0.5]),
        tiles={symbol: {"reward": random.choice(some)} for symbol, some in rewards.items()},
    )


def faults_in_maze(world, name, order):
    """What the planner gets wrong, in words."""
    cells = {(r, c) for r, row in enumerate(world.map) for c, it in enumerate(row) if it != "#"}
    goal = (world.height - 1, world.width - 1)
    distance, queue = {goal: 0}, deque([goal])
    while queue:
        r, c = queue.popleft()
        for near in {(r + down, c + right) for down, right in MOVES} & cells - distance.keys():
            distance[near] = distance[r, c] + 1
            queue.append(near)

    run, verdict = planned(world, name, order)
    arrows, marked, faults = run.snapshot().arrows, set(verdict.cells), set()
    for r, c in cells - {goal}:
        state, steps = r * world.width + c, distance[r, c]
        nearer = [distance.get((r + down, c + right), steps) < steps for down, right in MOVES]
        is_right = arrows[state].tolist() == nearer
        # A step nearer is worth γ^(steps − 1), beside values of 1 / (1 − γ).
        gap = world.gamma ** (steps - 1) * (1 - world.gamma or 1)
        if not is_right and gap > (1e-14 if world.step_reward else 1e-280):
            faults.add("a wrong arrow where floats can tell")
        if is_right == (state in marked):
            faults.add("a wrong mark")
    if verdict.is_done == bool(marked) or (marked and "below rounding" not in verdict.text):
        faults.add("a wrong verdict")
    return faults | ({"never stops"} if run.status != Status.CONVERGED else set())


def faults_in_world(world, name, order):
    run, verdict = planned(world, name, order)
    with localcontext(prec=120):
        p = _transitions(world)
        gamma = Decimal(str(world.gamma)) if world.gamma < 1 else 1 - Decimal("1e-40")
        policy, best = _best_policy(p, gamma)
        turnover = _values(p, policy, gamma, abs)
        arrows = run.snapshot().arrows
        earned = _values(p, {s: np.flatnonzero(arrows[s]).tolist() for s in p}, gamma)
    infinite = {s for s in p if abs(best[s]) > 1e20}
    answered = [s for s in p if turnover[s] < 1e20]
    exact, faults = [float(best[s]) for s in answered], set()
    if not np.allclose([float(earned[s]) for s in answered], exact, rtol=1e-9, atol=1e-9):
        faults.add("a policy that is not optimal")
    if not np.allclose(run.values[answered], exact, rtol=1e-9, atol=1e-9):
        faults.add("wrong values")
    if verdict.is_done != (len(answered) == len(p)):
        faults.add("a wrong verdict")
    marked = set(verdict.cells)
    if not infinite <= marked or marked & {*answered}:
        faults.add("a wrong mark")
    return faults | ({"never stops"} if run.status != Status.CONVERGED else set())


def planned(world, name, order="synchronous"):
    run = Run(world, name, order=order)
    run.advance()
    return run, planning_verdict(run.snapshot(), solve(world))


def _transitions(world):
    """p[s][a] lists (chance, reward, s′), and s′ is None at the end."""
    text, width = "".join(world.map), world.width
    starts = [s for s, symbol in enumerate(text) if symbol == "S"]
    slip, step = Decimal(str(world.slip)), Decimal(str(world.step_reward))

    def outcomes(s, move, chance):
        r, c = s // width + move[0], s % width + move[1]
        if not (0 <= r < world.height and 0 <= c < width) or world.map[r][c] == "#":
            return [(chance, step, s)]
        symbol = world.map[r][c]
        reward = step if symbol in ".S" else Decimal(str(world.palette[symbol].reward))
        if symbol == "C":
            return [(chance / len(starts), reward, start) for start in starts]
        return [(chance, reward, None if symbol in "GH" else r * width + c)]

    turns = [(0, 1 - slip), (1, slip / 2), (3, slip / 2)]
    return {
        s: [
            [it for turn, odds in turns if odds for it in outcomes(s, MOVES[(a + turn) % 4], odds)]
            for a in range(4)
        ]
        for s, symbol in enumerate(text)
        if symbol in ".SAB"
    }


def _values(p, policy, gamma, counted=lambda reward: reward):
    """Gaussian elimination on rows V(s) = row[None] + Σ row[s′] V(s′)."""
    rows = {s: defaultdict(Decimal) for s in p}
    for s, row in rows.items():
        for outcomes in (p[s][a] for a in policy[s]):
            row[None] += counted(sum(chance * r for chance, r, _ in outcomes)) / len(policy[s])
            for chance, _, reached in outcomes:
                if reached is not None:
                    row[reached] += gamma * chance / len(policy[s])
    for s, row in rows.items():
        leaves = 1 - row.pop(s, 0)
        for key in row:
            row[key] /= leaves
        for other in rows.values():
            if share := other.pop(s, 0):
                for key, value in row.items():
                    other[key] += share * value
    return {s: row[None] for s, row in rows.items()}


def _best_policy(p, gamma):
    policy = {s: [0] for s in p}
    while True:
        V, before = _values(p, policy, gamma), dict(policy)
        for s in p:
            q = [sum(odds * (r + gamma * V.get(to, 0)) for odds, r, to in each) for each in p[s]]
            if max(q) > q[policy[s][0]] + Decimal("1e-60") * (1 + abs(V[s])):
                policy[s] = [q.index(max(q))]
        if policy == before:
            return policy, V
