"""What is legal in a world, but is probably not what its author meant."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gridlab.language import tr
from gridlab.world.dynamics import RESTART
from gridlab.world.grid.model import World
from gridlab.world.grid.tiles import BUILT_IN_TILES

# Up to this many states, a search in Python is over long before scipy would be imported.
_SMALL = 2500
# The search for a paying loop stops at whichever comes first, so that a brush never waits for it.
_MOST_SWEEPS, _MOST_BACKUPS = 200, 1_000_000


class Problem(NamedTuple):
    message: str
    cells: tuple[int, ...] = ()  # states


def problems(world: World) -> list[Problem]:
    goals = world.goals
    if not goals.any():
        continuing = world.gamma < 1 and world.tiles_in_use.keys() - BUILT_IN_TILES.keys()
        return [] if continuing else [Problem(tr("This world has no goal"))]
    starts = world.starts
    stuck = starts[~_reaches_goal(world)[starts]]
    if stuck.size == starts.size:
        cells = np.union1d(stuck, np.flatnonzero(goals))
        return [Problem(tr("No route from start to goal"), tuple(cells.tolist()))]
    if stuck.size:
        return [Problem(tr("No route to the goal from the marked starts"), tuple(stuck.tolist()))]
    if world.gamma == 1 and _has_paying_loop(world):
        return [Problem(tr("A loop pays forever, so with γ = 1 the best return is infinite"))]
    return []


def _has_paying_loop(world: World) -> bool:
    """True only with proof: cells that a policy never leaves, and in all of which values rise.

    A long loop in a large world can be missed.
    """
    rewards = [world.step_reward, world.bump_reward]
    rewards += [tile.reward for tile in world.tiles_in_use.values() if tile.then != "end"]
    if not any(reward and reward > 0 for reward in rewards):
        return False
    model = world.dynamics
    if not (sweeps := min(_MOST_SWEEPS, _MOST_BACKUPS // model.outcomes.size)):
        return False
    restart, end = world.size, world.size + 1  # two more nodes
    states = np.flatnonzero(world.has_actions)
    # On a grid every pair has as many outcomes, with the same chances.
    outcomes = model.outcomes.reshape(len(states), len(world.actions), -1)
    chances = model.chances[: outcomes.shape[-1]]
    reached = outcomes["next_state"].astype(np.intp)
    reached[reached == RESTART] = restart
    reached[outcomes["terminated"]] = end
    paid, values = outcomes["reward"] @ chances, np.zeros(end + 1)
    for _ in range(sweeps):
        q = paid + values[reached] @ chances
        rise = q.max(axis=1) - values[states]
        values[states] += rise / 2  # half steps spread a loop's pay over all of its cells
        values[restart] = values[model.starts].mean()

    following = reached[np.arange(len(states)), q.argmax(axis=1)]
    rising = np.zeros(end + 1, bool)
    rising[states] = rise > 1e-9 * np.abs(values).max()
    for _ in range(sweeps * len(world.actions)):
        rising[restart] = rising[model.starts].all()
        leaving = rising[states] & ~rising[following].all(axis=1)
        if not leaving.any():
            return bool(rising.any())
        rising[states] &= ~leaving
    return False


def _reaches_goal(world: World) -> NDArray[np.bool_]:
    """For each state, whether a goal can be reached from it, by chance if need be."""
    # A slip only turns one move into another, so it opens and closes no route.
    model = (world.replace(slip=0.0) if world.slip else world).dynamics
    restart, goal = world.size, world.size + 1  # two more nodes
    states = np.flatnonzero(world.has_actions)
    reached = model.outcomes["next_state"].reshape(len(states), -1).copy()
    ended = model.outcomes["terminated"].reshape(len(states), -1)
    won = ended & world.goals[reached]
    reached[reached == RESTART] = restart
    reached[won] = goal
    reached = np.where(ended & ~won, states[:, None], reached)  # a fall that ends leads nowhere
    tails = np.append(states.repeat(reached.shape[1]), np.full(model.starts.size, restart))
    heads = np.append(reached, model.starts)

    reaches = np.zeros(goal + 1, bool)
    if world.size <= _SMALL:
        reaches[goal] = True
        while (new := reaches[heads] & ~reaches[tails]).any():
            reaches[tails[new]] = True
    else:
        from scipy.sparse import csgraph, csr_array

        backward = csr_array((np.ones(heads.size), (heads, tails)), shape=(goal + 1, goal + 1))
        reaches[csgraph.breadth_first_order(backward, goal, return_predecessors=False)] = True
    return reaches[: world.size]
