"""Time and memory at ten times the job: python -m tests.benchmarks.scaling"""

import tracemalloc
from functools import partial

import gridlab
from tests.benchmarks.report import row, seconds


def open_field(rows, columns):
    """With no goal, every episode has exactly `max_steps` steps, whatever the size."""
    return gridlab.World.of(["S".ljust(columns, "."), *["." * columns] * (rows - 1)], gamma=0.9)


def measure(cells=(20, 32), runs=100, episodes=1000):
    world = open_field(*cells)
    job = partial(gridlab.compare, world, ["q-learning:max_steps=100"], runs, episodes, jobs=1)
    taken = min(seconds(job) for _ in range(3))
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return taken, peak


def main():
    taken, peak = measure()
    row("100 runs of 1,000 episodes on 640 cells", f"{taken:.2f} s, {peak / 1e6:.1f} MB")
    for name, value in (("episodes", 10_000), ("runs", 1000), ("cells", (80, 80))):
        longer, higher = measure(**{name: value})
        row(
            f"ten times the {name}",
            f"{longer / taken:.1f} times the time, {higher / peak:.1f} times the memory",
        )


if __name__ == "__main__":
    main()
