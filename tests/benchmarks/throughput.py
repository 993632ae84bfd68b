"""Steps a second: python -m tests.benchmarks.throughput (needs a C compiler, `cc`)."""

import ctypes
import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import gymnasium
import numpy as np

import gridlab
from gridlab.methods.catalogue import CATALOGUE
from gridlab.world.grid.generate import maze, random_world
from tests.benchmarks.report import row, seconds, side_by_side

ALPHA, EPSILON, EPISODES, RUNS = 0.5, 0.1, 500, 2000
CLIFF = gridlab.load("cliff")
TAXI = next(name for name in gymnasium.registry if name.startswith("Taxi-"))


def usual_loop(name="CliffWalking-v1", runs=3):
    env, dice, steps = gymnasium.make(name), np.random.default_rng(0), 0
    for _ in range(runs):
        Q = np.zeros((env.observation_space.n, actions := env.action_space.n))
        for _ in range(EPISODES):
            (S, _), is_over = env.reset(), False
            while not is_over:
                A = int(dice.integers(actions) if dice.random() < EPSILON else np.argmax(Q[S]))
                S_next, R, has_ended, is_cut, _ = env.step(A)
                Q[S, A] += ALPHA * (R + np.max(Q[S_next]) - Q[S, A])
                S, steps, is_over = S_next, steps + 1, has_ended or is_cut
    return steps


def c_loop(folder):
    library = Path(folder, "q_learning.so")
    source = Path(__file__).with_name("q_learning.c")
    subprocess.run(
        ["cc", "-O3", "-march=native", "-shared", "-fPIC", source, "-o", library], check=True
    )
    learn = ctypes.CDLL(str(library)).learn
    learn.restype = ctypes.c_int64
    P = gymnasium.make("CliffWalking-v1").unwrapped.P
    outcomes = np.array([P[s][a][0] for s in range(48) for a in range(4)])
    tables = outcomes[:, 1].astype(np.int32), outcomes[:, 2].copy()

    def job():
        returns = np.zeros(EPISODES)
        numbers = RUNS, EPISODES, ctypes.c_double(ALPHA), ctypes.c_double(EPSILON)
        steps = learn(*(it.ctypes for it in tables), *numbers, returns.ctypes)
        assert -53 < returns[-100:].mean() / RUNS < -48  # it really is Q-learning
        return steps

    return job


def compared(jobs, world=CLIFF, runs=RUNS):
    agent = f"q-learning:alpha={ALPHA},epsilon={EPSILON}"
    result = gridlab.compare(world, [agent], runs=runs, episodes=EPISODES, jobs=jobs)
    return result.agents[0].mean_steps.sum() * runs


def first_and_later_train():
    with tempfile.TemporaryDirectory() as cache:
        for _ in range(2):
            before = sum(os.times()[2:4])
            command = [sys.executable, "-m", "gridlab", "train", "cliff", "q-learning"]
            subprocess.check_output(command, env=os.environ | {"GRIDLAB_CACHE_DIR": cache})
            yield sum(os.times()[2:4]) - before


def one_run(world, name):
    run = gridlab.Run(world, name)
    run.advance(steps=3_000_000)
    return run.t


def main():
    compared(1)
    with tempfile.TemporaryDirectory() as folder:
        jobs = {"usual": usual_loop, "C": c_loop(folder)}
        rates = side_by_side(jobs | {cores: partial(compared, cores) for cores in (1, 2)})
    row("Gymnasium and a numpy table", f"{rates['usual']:,.0f} steps/s")
    row("C", f"{rates['C'] / 1e6:.1f} million steps/s")
    row("compare, one core", f"{rates[1] / 1e6:.1f} million steps/s")
    row("against Gymnasium", f"{rates[1] / rates['usual']:.0f} times")
    row("against C", f"{rates[1] / rates['C']:.2f}")
    row("two cores against one", f"{rates[2] / rates[1]:.2f}")
    on_taxi = partial(compared, 1, gridlab.load("taxi"), 400)
    rates = side_by_side({"usual": partial(usual_loop, TAXI, 1), "ours": on_taxi}, 3)
    row("on Taxi, against Gymnasium", f"{rates['ours'] / rates['usual']:.0f} times")
    first, later = first_and_later_train()
    row("gridlab train, first and later", f"{first:.1f} s and {later:.1f} s of CPU")

    slippery = random_world(100, 100, 0).replace(slip=0.2)
    for name, method in CATALOGUE.items():
        world = CLIFF if method.family.can("walk") else slippery
        gridlab.Run(world, name).advance(steps=1)
        rate = side_by_side({name: partial(one_run, world, name)}, 3)[name]
        row(f"`{name}`", f"{rate / 1e6:.1f} million steps/s")

    gridlab.solve(CLIFF)
    for side in (100, 256):
        for kind, world in (("random", random_world(side, side, 0)), ("maze", maze(side, side, 0))):
            taken = seconds(partial(gridlab.solve, world.replace(slip=0.2)))
            row(f"solve, {side}x{side} {kind}, slip 0.2", f"{taken:.2f} s")

    slowest, largest = 0, 0
    for name in (name for name, it in CATALOGUE.items() if it.family.can("walk")):
        run = gridlab.Run(CLIFF, name)
        run.advance(steps=10_000_000)
        for t in np.random.default_rng(0).integers(run.t, size=30).tolist():
            slowest = max(slowest, seconds(lambda run=run, t=t: (run.seek(t), run.snapshot())))
        largest = max(largest, run.timeline.checkpoints.size)
    row("slowest seek in 10 million steps, any method", f"{1000 * slowest:.0f} ms")
    row("their checkpoints, at most", f"{largest / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
