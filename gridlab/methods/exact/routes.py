"""Where a policy goes. A policy is a mask [state, action], whose actions are equally likely."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gridlab.methods.exact.solution import Solution, solve
from gridlab.methods.policies import Mask, even_policy
from gridlab.world import MDP
from gridlab.world.dynamics import RESTART

if TYPE_CHECKING:
    from gridlab.methods.exact.model import SparseModel


class Leg(NamedTuple):
    state: int
    action: int
    landed: int
    next_state: int  # at a terminal, where the episode ended


def reachable(world: MDP, mask: Mask) -> Mask:
    """The states in which the agent may come to act."""
    from gridlab.methods.exact.model import model_of, reached_from

    model = model_of(world)
    return model.to_states(reached_from(model.following(model.from_states(mask)), model.starts))


def trapped(world: MDP, mask: Mask) -> Mask:
    """The states that the agent may reach, and from which the episode can never end."""
    from gridlab.methods.exact.model import model_of, reached_from

    model = model_of(world)
    moves = model.following(model.from_states(mask))
    may_end = reached_from(moves.T, np.array([model.end]))
    return model.to_states(reached_from(moves, model.starts) & ~may_end)


def policy_loops(world: MDP, mask: Mask) -> bool:
    """Whether an episode may go on for ever."""
    return bool(trapped(world, mask).any())


def discounted_visits(world: MDP, policy: np.ndarray, gamma: float) -> np.ndarray:
    """[state]: how often an episode comes there, with γ below 1 making later visits count less."""
    from gridlab.methods.exact.linear import solver
    from gridlab.methods.exact.model import model_of

    model = model_of(world)
    backward = model.following(model.from_states(policy)).T.tocsr()
    begins = np.bincount(model.starts, world.start_chances, model.size)
    return model.to_states(solver(backward, np.full(model.size, gamma), model.is_tangled)(begins))


def is_optimal(solution: Solution, mask: Mask) -> bool:
    """Whether it takes only best actions wherever it goes, and really earns their value."""
    world, strays = solution.world, np.any(mask & ~solution.best, axis=1)
    if strays[world.starts].any():
        return False
    reached = reachable(world, mask)
    if (strays | ~mask.any(axis=1))[reached].any():
        return False
    wanted = solution.values[reached]
    if solution.gamma < 1 or (np.isfinite(wanted).all() and not policy_loops(world, mask)):
        return True
    # Undiscounted, a loop of best actions can put off the reward for ever.
    policy = even_policy((mask | ~reached[:, None]) & world.allowed)
    earned = solve(world, 1, policy, solution.epsilon).values[reached]
    size = np.abs(wanted[np.isfinite(wanted)]).max(initial=0)
    return bool(np.allclose(earned, wanted, rtol=0, atol=1e-9 * size + 1e-12))


def likeliest_route(world: MDP, mask: Mask, start: int | None = None) -> list[Leg]:
    """The likeliest way to the likelier kind of ending, goal or fall, from `start` or else the
    likeliest start. With no way to an ending, it stops on coming back to a state."""
    from gridlab.methods.exact.model import model_of

    model, p, policy = model_of(world), world.dynamics, even_policy(mask)
    here = int(p.starts[p.start_chances.argmax()]) if start is None else start
    origin = int(np.searchsorted(model.states, here))
    wanted, onward = _likeliest_way(model, mask, origin)

    legs: list[Leg] = []
    node, seen = origin, set()
    while node not in seen and node != model.end and mask[here].any():
        seen.add(node)
        bounds = p.first_row[here * model.actions : (here + 1) * model.actions + 1]
        rows = slice(bounds[0], bounds[-1])
        actions = np.arange(model.actions).repeat(np.diff(bounds))
        odds = policy[here, actions] * p.chances[rows]
        if onward:
            is_last = onward[node] == model.end
            odds *= wanted[rows] if is_last else model.successors[rows] == onward[node]
        outcome = p.outcomes[rows][likeliest := odds.argmax()]
        node, reached = model.successors[rows][likeliest], int(outcome["next_state"])
        if reached == RESTART:
            node = onward.get(model.restart, origin if start is None else model.starts[0])
            reached = int(model.states[node])
        legs.append(Leg(here, int(actions[likeliest]), int(outcome["landed"]), reached))
        here = reached
    return legs


def _likeliest_way(model: "SparseModel", mask: Mask, origin: int) -> tuple[Mask, dict[int, int]]:
    """The outcomes that end in the likelier manner, and for each node on the way the next one."""
    from scipy import sparse
    from scipy.sparse import csgraph

    from gridlab.methods.exact.chain import Chain

    world, outcomes = model.world, model.dynamics.outcomes
    followed = even_policy((mask | ~mask.any(axis=1, keepdims=True)) & world.allowed)
    chain = Chain(model, model.from_states(followed), 1 - 1e-9)
    ends, goals = outcomes["terminated"], world.goals[outcomes["landed"]]
    to_goal, to_fall = (
        chain.total(chain.paid(model.mean(ends & kind)))[origin] for kind in (goals, ~goals)
    )
    wanted = ends & (goals == (to_goal >= to_fall))

    moves = chain.moves.tocoo()
    goes_on, finishes = moves.col != model.end, chain.paid(model.mean(wanted))
    last = np.flatnonzero(finishes > 0).astype(np.int32)
    index = np.r_[moves.row[goes_on], last], np.r_[moves.col[goes_on], last * 0 + model.end]
    # A little on each step makes the shortest of equally likely routes win.
    surprise = 1e-6 - np.log(np.r_[moves.data[goes_on], finishes[last]])
    graph = sparse.csr_array((surprise, index), shape=moves.shape)
    previous = csgraph.dijkstra(graph, indices=[origin], return_predecessors=True)[1][0].tolist()
    onward, node = {}, model.end
    while previous[node] >= 0:
        onward[previous[node]], node = node, previous[node]
    return wanted, onward
