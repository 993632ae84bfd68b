"""A same-steps pair against one agent, on a small and a large map: python -m tests.benchmarks.pair

It times the worker's own loop at full speed. With three cores or more, a pair uses two.
"""

from time import perf_counter

import gridlab
from gridlab.engine.group import RunGroup
from gridlab.gui.running.pacing import at_full_speed
from gridlab.methods.setup import Setup

SECONDS = 1.0


def steps_a_second(world, *setups):
    group = RunGroup([gridlab.Run(world, setup) for setup in setups])
    group.step()
    bursts, began = at_full_speed(group, lambda: 5_000_000), perf_counter()
    while perf_counter() < began + SECONDS:
        next(bursts)
    return group.t / (perf_counter() - began)


if __name__ == "__main__":
    large = gridlab.World.of(["S" + "." * 255, *["." * 256] * 254, "." * 255 + "G"])
    sarsa = Setup.of("sarsa")
    for name, world in (("cliff", gridlab.load("cliff")), ("256x256", large)):
        one = steps_a_second(world, sarsa)
        two = steps_a_second(world, sarsa, Setup.of("q-learning").following(sarsa))
        print(f"{name}: {one / 1e6:.1f} million steps a second, {two / 1e6:.1f} as a pair")
