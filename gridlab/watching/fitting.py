"""Holds a script's moves against a world, under each way of numbering its states and actions."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from gridlab.methods.records import NONE
from gridlab.watching.numbering import Atoms, Numbering, atoms, numberings
from gridlab.world import MDP
from gridlab.world.dynamics import RESTART

# `state`, `action` and `reached` are places in the lists of `Moves`.
MOVE = np.dtype(
    [
        ("state", "i8"),
        ("action", "i8"),
        ("reached", "i8"),
        ("reward", "f8"),
        ("may_end", "?"),
        ("may_go_on", "?"),  # both hold where an end cannot be told from a cut
        ("weight", "f8"),  # how often it happened
    ]
)


class Moves(NamedTuple):
    """All that differ from each other, in the script's own terms."""

    rows: np.ndarray  # MOVE
    states: list[Atoms]
    actions: list[Atoms]
    starts: np.ndarray  # how many episodes began in each state
    is_model: bool = False  # whether they are a P, which lists rows for terminals too


class Fit(NamedTuple):
    world: MDP
    states: Numbering
    actions: Numbering
    # For each move: the world's outcome that is most like it, or NONE, and whether it pays that.
    outcomes: np.ndarray
    pays_alike: np.ndarray
    has_its_odds: bool

    def numbered(self, moves: Moves) -> np.ndarray:
        """The world's numbers for the states, the actions and the states reached, or NONE."""
        states = np.array([self.states.get(name, NONE) for name in moves.states])
        actions, rows = np.array([self.actions[name] for name in moves.actions]), moves.rows
        return np.array([states[rows["state"]], actions[rows["action"]], states[rows["reached"]]])

    @property
    def leads_alike(self) -> bool:
        return bool((self.outcomes != NONE).all()) and self.has_its_odds

    @property
    def is_exact(self) -> bool:
        return self.leads_alike and bool(self.pays_alike.all())


def fit_world(world: MDP, moves: Moves) -> Fit | None:
    """The numbering under which most moves are possible, or None if it has too few actions."""
    best: tuple[float, Fit] | None = None
    acting = [moves.states[it] for it in np.unique(moves.rows["state"])]
    for states in numberings(world) if len(moves.actions) <= len(world.actions) else ():
        if best and not any(name in states for name in acting):
            continue
        fit = _numbered(world, moves, states)
        points = moves.rows["weight"] @ ((fit.outcomes != NONE) * (2 + fit.pays_alike))
        if best is None or points > best[0]:
            best = points, fit
        if fit.is_exact:
            return fit
    return best and best[1]


def _numbered(world: MDP, moves: Moves, states: Numbering) -> Fit:
    rows, count = moves.rows, len(world.actions)
    numbers = np.array([states.get(name, NONE) for name in moves.states])
    state, reached = numbers[rows["state"]], numbers[rows["reached"]]
    by_action = [_likeliest(world, rows, state, action, reached) for action in range(count)]
    outcomes, pays, chances = (np.column_stack(it) for it in zip(*by_action, strict=True))

    # Where the moves leave it open, the script numbers or names the actions as the world does.
    points = np.zeros((len(moves.actions), count))
    likeness = 1e3 * (outcomes != NONE) * (2 + pays) + chances
    np.add.at(points, rows["action"], likeness * (rows["weight"] / rows["weight"].max())[:, None])
    for place, name in enumerate(moves.actions):
        for action, own in enumerate(world.action_names):
            points[place, action] += 1e-9 * (name == (action,)) + 2e-9 * (name == atoms(own))
    actions = linear_sum_assignment(-points)[1]
    numbering = dict(zip(moves.actions, actions.tolist(), strict=True))
    chosen = np.arange(len(rows)), actions[rows["action"]]
    outcome, pays_alike = outcomes[chosen], pays[chosen]
    has_its_odds = _has_its_odds(world, rows, state * count + chosen[1], chances[chosen])
    if moves.is_model:
        is_idle = (state != NONE) & (reached != NONE) & ~world.has_actions[state]
        outcome[is_idle], pays_alike[is_idle] = 0, True
    return Fit(world, states, numbering, outcome, pays_alike, has_its_odds)


def _likeliest(
    world: MDP, moves: np.ndarray, state: np.ndarray, action: int, reached: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each move, were it this action: its outcome, whether that pays alike, and its chance."""
    model, known = world.dynamics, np.flatnonzero(state != NONE)
    rows, places = model.rows_of(state[known], np.full(len(known), action))
    places, outcome = known[places], model.outcomes[rows]
    move, to, ends = moves[places], reached[places], outcome["terminated"]
    is_start = np.isin(to, world.starts)
    leads = np.where(outcome["next_state"] == RESTART, is_start, outcome["next_state"] == to)
    # At the end, some environments give the start again, or no state of the world at all.
    leads |= ends & (is_start | (to == NONE))
    leads &= np.where(ends, move["may_end"], move["may_go_on"])
    miss = np.abs(np.abs(move["reward"] - outcome["reward"]) - model.noise * outcome["noisy"])
    leeway = 6 * model.deviations[rows] if len(model.deviations) else 0
    pays = leads & (miss <= leeway + 1e-6 * (1 + np.abs(move["reward"])))

    found, pays_alike = np.full(len(moves), NONE), np.zeros(len(moves), bool)
    for is_alike in (leads, pays, pays & (outcome["next_state"] == to)):
        found[places[is_alike][::-1]] = rows[is_alike][::-1]
    pays_alike[places[pays]] = True
    return found, pays_alike, np.bincount(places, leads * model.chances[rows], len(moves))


def _has_its_odds(world: MDP, moves: np.ndarray, pairs: np.ndarray, chances: np.ndarray) -> bool:
    """Steps that never slip are possible on ice too. This is a G-test, with a wide margin."""
    moves, pairs, chances = moves[chances > 0], pairs[chances > 0], chances[chances > 0]
    pairs, pair = np.unique(pairs, return_inverse=True)
    _, first, kind = np.unique(pair * 2**32 + moves["reached"], True, True)
    seen, totals = np.bincount(kind, moves["weight"]), np.bincount(pair, moves["weight"])
    surprise = 2 * seen @ np.log(seen / (totals[pair] * chances)[first])
    return bool(surprise <= 40 + 3 * (world.dynamics.counts.flat[pairs] - 1).sum())
