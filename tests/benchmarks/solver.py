"""Times `solve` beside QuantEcon's policy iteration, on growing MDPs, and in a new process.

python -m tests.benchmarks.solver (needs `pip install quantecon`)
"""

import subprocess
import sys
import time
import tracemalloc

import numpy as np
from quantecon.markov import DiscreteDP
from scipy import sparse

import gridlab
from gridlab.methods.exact.model import model_of
from gridlab.world.dynamics import RESTART

IN_A_NEW_PROCESS = """
import re, gridlab
gridlab.solve(gridlab.load("car-rental"))
print(int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024)
"""


def seconds(work, repeats=3):
    """The least CPU time, and the result."""
    times = []
    for _ in range(repeats):
        began = time.process_time()
        result = work()
        times.append(time.process_time() - began)
    return min(times), result


def solved_afresh(world):
    model_of.cache_clear()
    return gridlab.solve(world)


def as_state_action_pairs(world):
    """DiscreteDP's sparse form, with one more state in which ended episodes stay."""
    p, end = world.dynamics, world.size
    assert RESTART not in p.outcomes["next_state"]
    states, actions = np.nonzero(p.allowed)
    pairs = np.searchsorted(np.flatnonzero(p.allowed), p.pairs)
    reached = np.where(p.outcomes["terminated"], end, p.outcomes["next_state"])
    idle = np.append(np.flatnonzero(~world.has_actions), end)
    rows = np.append(pairs, len(states) + np.arange(len(idle)))
    Q = sparse.csr_matrix(
        (np.append(p.chances, np.ones(len(idle))), (rows, np.append(reached, idle)))
    )
    R = np.append(p.mean(p.outcomes["reward"])[p.allowed], 0 * idle)
    return DiscreteDP(R, Q, world.gamma, np.append(states, idle), np.append(actions, 0 * idle))


def beside_quantecon():
    """gridlab's time includes making its matrix. QuantEcon is given its own, ready."""
    field = ["S" + "." * 99, *["." * 100] * 98, "." * 99 + "G"]
    worlds = {
        "taxi": gridlab.load("taxi"),
        "car-rental": gridlab.load("car-rental"),
        "100x100": gridlab.World.of(field, gamma=0.99),
        "100x100, slip 0.2": gridlab.World.of(field, gamma=0.99, slip=0.2),
    }
    as_state_action_pairs(gridlab.World.of("SG", gamma=0.5)).solve("policy_iteration")
    for name, world in worlds.items():
        problem = as_state_action_pairs(world)
        ours, solution = seconds(lambda world=world: solved_afresh(world))
        repeats = 1 if world.size > 1000 else 3
        theirs, result = seconds(lambda it=problem: it.solve("policy_iteration"), repeats)
        gap = np.abs(result.v[:-1] - solution.values).max()
        print(
            f"{name}: gridlab {ours * 1000:.0f} ms, QuantEcon {theirs * 1000:.0f} ms "
            f"({result.num_iter} iterations). The values differ by {gap:.0e}"
        )
        yield ours <= theirs and gap < 1e-6


def random_mdp(states, outcomes):
    rng, pairs = np.random.default_rng(0), states * 4
    chances = rng.dirichlet(np.ones(outcomes), pairs).ravel()
    state, action = np.divmod(np.arange(pairs).repeat(outcomes), 4)
    columns = state, action, rng.integers(states, size=len(state)), chances, rng.random(len(state))
    return gridlab.MDP(zip(*(it.tolist() for it in columns), strict=True), gamma=0.95)


def ten_times_the_outcomes():
    for sizes in ([(2000, 5), (20_000, 5)], [(2000, 5), (2000, 50)]):
        costs = []
        for size in sizes:
            world = random_mdp(*size)
            tracemalloc.start()
            solved_afresh(world)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            costs.append((seconds(lambda world=world: solved_afresh(world))[0], peak))
        longer, larger = np.divide(costs[1], costs[0])
        print(
            f"Random MDPs of (states, outcomes of each action) {sizes[0]} and {sizes[1]}: "
            f"{longer:.1f} times the time ({costs[1][0]:.2f} s), {larger:.1f} times the memory"
        )
        yield max(longer, larger) < 12


def from_the_start():
    began = time.perf_counter()
    megabytes = float(subprocess.check_output([sys.executable, "-c", IN_A_NEW_PROCESS]))
    taken = time.perf_counter() - began
    print(f"A new process opens and solves car-rental in {taken:.1f} s and {megabytes:.0f} MB")
    yield taken < 3 and megabytes < 400


if __name__ == "__main__":
    sys.exit(not all([*from_the_start(), *beside_quantecon(), *ten_times_the_outcomes()]))
