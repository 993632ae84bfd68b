"""Finds a world in which to show a script's moves. It never takes one that is only near."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np

from gridlab.errors import InputError
from gridlab.files.worlds import built_in_names, parse_pasted, read_built_in
from gridlab.language import tr
from gridlab.watching.drawing import draw_world
from gridlab.watching.fitting import MOVE, Fit, Moves, fit_world
from gridlab.watching.numbering import Atoms, atoms
from gridlab.world import MDP
from gridlab.world.grid import World
from gridlab.world.listed import ListedMDP
from gridlab.world.mdp import Name
from gridlab.world.table import Table, check_limits

CERTAIN = 1e9  # the weight of a move that the environment itself lists
ENOUGH = 0.6  # of a world's states must have been acted in, to show that it is the script's
MOST_MOVES = 20_000  # for a map

_AXES: dict[tuple, tuple[str, ...]] = {
    ("BlackjackEnv", 3): ("sum", "dealer", "usable ace")
}  # by class and size
_built_in = cache(lambda name: read_built_in(name).world)


def find_world(moves: Moves, told: Mapping[str, Any], hint: MDP | None) -> tuple[Fit, str]:
    """The environment's own, one that the moves prove, or else the moves as a list. Also what the
    user should know about the choice."""
    own = None if moves.is_model else _told_world(told, hint)
    if own and (fit := fit_world(own, moves)) and fit.leads_alike:
        remark = tr("The exact answer is for the rewards that the environment lists, not yours.")
        return fit, "" if fit.is_exact else remark
    acting = len(np.unique(moves.rows["state"]))
    for world in _known_worlds(told, hint) if len(moves.rows) <= MOST_MOVES else ():
        is_covered = ENOUGH * world.has_actions.sum() <= acting <= world.size
        if is_covered and (fit := fit_world(world, moves)) and fit.is_exact:
            return fit, ""
    if len(moves.rows) <= MOST_MOVES and (fit := draw_world(moves)):
        return fit, tr("The map was drawn from your steps. Cells never entered are walls.")
    text = tr("The world that is shown, and its exact answer, hold only the steps that were seen.")
    return _listed(moves, str(told["name"])), "" if moves.is_model else text


def moves_of_model(transitions: Sequence[Sequence[Any]]) -> Moves:
    """With no flags, the episode ends where a state has no way out."""
    listed = [(atoms(s), atoms(a), atoms(to), p, r, ends) for s, a, p, to, r, ends in transitions]
    named = [it[0] for it in listed] + [it[2] for it in listed if it[3] > 0]
    states = {name: at for at, name in enumerate(dict.fromkeys(named))}
    actions = {name: at for at, name in enumerate(dict.fromkeys(it[1] for it in listed))}
    found = [
        (states[state], actions[action], states[reached], reward, ends, not ends, CERTAIN * chance)
        for state, action, reached, chance, reward, ends in listed
        if chance > 0
    ]
    rows = np.array(found, MOVE)
    leaving = rows["state"][(rows["state"] != rows["reached"]) | (rows["reward"] != 0)]
    rows["may_end"] |= ~np.isin(rows["reached"], leaving)
    return Moves(rows, list(states), list(actions), np.zeros(len(states)), is_model=True)


def _told_world(told: Mapping[str, Any], hint: MDP | None) -> MDP | None:
    """From gridlab's own environment, or from Gymnasium's `P`."""
    with suppress(InputError, TypeError, ValueError, KeyError):
        if "world" in told:
            return World.of(**told["world"])
        return find_world(moves_of_model(told["transitions"]), told, hint)[0].world
    return None


def _known_worlds(told: Mapping[str, Any], hint: MDP | None) -> Iterator[MDP]:
    if hint is not None:
        yield hint
    if told["name"] == "TaxiEnv":
        yield _built_in("taxi")
    yield from map(_built_in, built_in_names())
    with suppress(InputError, KeyError, TypeError):
        lake = parse_pasted("\n".join(told["lake"])).world
        yield from (lake.replace(slip=slip) for slip in (2 / 3, 0.0))


def _listed(moves: Moves, name: str) -> Fit:
    """The chances are how often each outcome came, and the rewards are their means."""
    rows = moves.rows
    check_limits(len(moves.states), len(moves.actions))
    states, actions = _in_order(moves.states), _in_order(moves.actions)
    state, reached = (np.argsort(states)[rows[it]] for it in ("state", "reached"))
    action_of = np.argsort(actions)
    is_idle = (state == reached) & rows["may_end"] & (rows["reward"] == 0) & moves.is_model
    acting = np.unique(state[~is_idle])
    is_real = np.isin(state, acting)
    ends = rows["may_end"] & ~(rows["may_go_on"] & np.isin(reached, acting))
    columns = np.c_[state, action_of[rows["action"]], reached, ends][is_real]
    outcomes, outcome = np.unique(columns, axis=0, return_inverse=True)
    weights = np.bincount(outcome, rows["weight"][is_real])
    rewards = np.bincount(outcome, (rows["weight"] * rows["reward"])[is_real]) / weights
    pair = np.unique(outcomes[:, 0] * len(actions) + outcomes[:, 1], return_inverse=True)[1]
    names = _names([moves.states[it] for it in states])
    table = Table.of(
        names,
        _names([moves.actions[it] for it in actions]),
        *outcomes[:, :3].T,
        weights / np.bincount(pair, weights)[pair],
        np.nan_to_num(rewards).round(12).clip(-1e9, 1e9),
        0.0,
        outcomes[:, 3] > 0,
    )
    numbers = {moves.states[place]: number for number, place in enumerate(states)}
    shares = moves.starts[states] / max(moves.starts.sum(), 1)
    odds = [(names[it], float(shares[it])) for it in np.flatnonzero(shares)]
    axes = _AXES.get((name, *{len(moves.states[states[it]]) for it in acting}), ())
    title = tr("Your {name}", name=name) if name not in ("", "NoneType") else tr("Your world")
    world = ListedMDP.from_table(table, name=title, starts=odds, axes=axes)
    found = np.zeros(len(rows), int)
    found[is_real] = outcome
    numbering = dict(zip(moves.actions, action_of.tolist(), strict=True))
    return Fit(world, numbers, numbering, found, np.ones(len(rows), bool), True)


def _in_order(names: list[Atoms]) -> list[int]:
    """Numbers by size, and then words as they came."""
    is_number = [all(isinstance(it, int | float) for it in name) for name in names]
    places = range(len(names))
    numbers = sorted((it for it in places if is_number[it]), key=names.__getitem__)
    return numbers + [it for it in places if not is_number[it]]


def _names(listed: list[Atoms]) -> list[Name]:
    names: dict[Name, None] = {}
    for parts in listed:
        name: Any = " ".join(str(it) for it in parts if it is not None).strip() or tr("the end")
        if parts and all(type(it) is int and abs(it) < 2**31 for it in parts):
            name = parts if len(parts) > 1 else parts[0]
        elif len(name) > 40 or not name.isprintable():
            name = repr(name)[1:-1][:40]
        names[f"{name} #{len(names)}" if name in names else name] = None
    return list(names)
