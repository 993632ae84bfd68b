"""The greedy policy's walk, with no learning and no exploration."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np

from gridlab.engine.notes import falls
from gridlab.engine.wording.notation import cell_name, number
from gridlab.language import later, sentences, tr
from gridlab.methods.exact.routes import trapped
from gridlab.methods.policies import Mask
from gridlab.methods.records import MOVE
from gridlab.world import MDP

LONGEST_WALK = 20_000

Ending = Literal["goal", "fall", "loop", "cut"]

_VERDICTS: dict[Ending, str] = {
    "goal": later("The greedy policy ends at {cell}. Steps: {steps}. Return: {total}."),
    "fall": later("The greedy policy falls at {cell}. Steps: {steps}. Return: {total}."),
    "loop": later("The greedy policy loops: it comes back to {cell}, and will never end."),
    "cut": later("The greedy policy has not ended after {steps} steps. Return so far: {total}."),
}


class Walk(NamedTuple):
    world: MDP
    path: np.ndarray  # MOVE
    ending: Ending
    mask: Mask  # the greedy actions

    @property
    def verdict(self) -> str:
        told = tr(
            _VERDICTS[self.ending],
            cell=cell_name(self.world, self.path["next_state"][-1]),
            steps=len(self.path),
            total=number(self.path["reward"].sum()),
        )
        has_ties = (self.mask[self.path["state"]].sum(axis=1) > 1).any()
        may_differ = (
            has_ties or not self.world.dynamics.is_deterministic
        ) and self.ending != "loop"
        return sentences(
            [told, tr("Chance plays a part, so another walk may differ.") if may_differ else ""]
        )


def greedy_walk(world: MDP, mask: Mask, max_steps: int, seed: int) -> Walk:
    """Ties and the world's outcomes are drawn by `seed`."""
    model, rng = world.dynamics, np.random.default_rng(seed)
    path = np.zeros(min(max_steps, LONGEST_WALK), MOVE)
    state = model.sample_start(rng)
    seen: set[int] = set()
    is_trap = trapped(world, mask)
    for t, move in enumerate(path):
        seen.add(state)
        action = int(rng.choice(np.flatnonzero(mask[state])))
        move["state"], move["action"] = state, action
        move["reward"], state, move["landed"], terminated = model.sample_step(state, action, rng)
        move["next_state"] = state
        if terminated:
            has_fallen = falls(world, path[t : t + 1])[0]
            return Walk(world, path[: t + 1], "fall" if has_fallen else "goal", mask)
        if state in seen and is_trap[state]:
            return Walk(world, path[: t + 1], "loop", mask)
    return Walk(world, path, "cut", mask)


def returns_along(rewards: Iterable[float], gamma: float) -> list[float]:
    """G for each step, computed backward: G ← R + γ G."""
    returns, G = [], 0.0
    for R in reversed(list(rewards)):
        G = R + gamma * G
        returns.append(G)
    return returns[::-1]
