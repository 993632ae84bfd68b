"""What the benchmarks share."""

import time
from statistics import median


def row(what, figure):
    print(f"| {what} | {figure} |", flush=True)


def seconds(job):
    began = time.perf_counter()
    job()
    return time.perf_counter() - began


def side_by_side(jobs, rounds=5):
    """Each job returns the steps that it took. They take turns, so that noise hits all alike.
    Returns each one's median steps a second."""
    rates = {name: [] for name in jobs}
    for _ in range(rounds):
        for name, job in jobs.items():
            began = time.perf_counter()
            steps = job()
            rates[name].append(steps / (time.perf_counter() - began))
    return {name: median(measured) for name, measured in rates.items()}
