"""Counts the planners' right answers on generated mazes and worlds, at γ from 0.5 to 1.

python -m tests.benchmarks.planners [FIRST_SEED] [COUNT]
"""

import sys
from collections import Counter

from tests.references import optimum


def main(first: int = 10_000, count: int = 1000) -> int:
    right, faults = Counter[tuple[str, str]](), 0
    kinds = {
        "mazes": (optimum.any_maze, optimum.faults_in_maze),
        "worlds": (optimum.any_world, optimum.faults_in_world),
    }
    for seed in range(first, first + count):
        order = ["synchronous", "in-place"][seed % 2]
        for kind, (generate, faults_in) in kinds.items():
            for name in optimum.PLANNERS:
                found = faults_in(generate(seed), name, order)
                right[kind, name] += not found
                faults += bool(found)
                if found:
                    print(f"{kind} {seed}, {name}, {order}: {', '.join(sorted(found))}", flush=True)
    for (kind, name), total in right.items():
        print(f"{name} is right on {total:,} of {count:,} {kind}")
    return int(faults > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
