"""Random numbers (SplitMix64), with a state so small that every checkpoint can hold it."""

import math
from hashlib import blake2b

import numpy as np

from gridlab.methods.kernel.compiling import int64, rule

RNG = np.dtype([("state", "u8")])

_STRIDE = np.uint64(0x9E3779B97F4A7C15)


@rule
def scramble(z: np.uint64) -> np.uint64:
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@rule
def uniform_at(state: np.uint64, position: int) -> float:
    """The number in [0, 1) that stands `position` draws after `state`."""
    bits = scramble(state + np.uint64(position) * _STRIDE) >> np.uint64(11)
    return float(int64(bits)) * 2.0**-53


@rule
def uniform(rng: np.record) -> float:
    rng.state += _STRIDE
    return uniform_at(rng.state, 0)


@rule
def below(rng: np.record, count: int) -> int:
    """One of 0 to count - 1, all equally likely."""
    return int(uniform(rng) * count)


@rule
def draw(rng: np.record, chances: np.ndarray) -> int:
    """An index, with the given probabilities."""
    left = uniform(rng)
    last_possible = 0
    for index in range(len(chances)):
        if chances[index] > 0:
            last_possible = index
            left -= chances[index]
            if left < 0:
                break
    return last_possible


@rule
def normal(rng: np.record) -> float:
    """With mean 0 and deviation 1 (Box and Muller)."""
    return math.sqrt(-2 * math.log(1 - uniform(rng))) * math.cos(2 * math.pi * uniform(rng))


def streams(seed: int, count: int) -> list[int]:
    """Unrelated starting states for several generators."""
    return [
        int.from_bytes(blake2b(b"%d %d" % (seed, index), digest_size=8).digest())
        for index in range(count)
    ]
