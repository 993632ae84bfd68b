"""Puts a planner's writes, and its own P, into gridlab's terms."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from gridlab.language import tr
from gridlab.methods.records import NONE, STEP
from gridlab.watching.fitting import Fit, Moves, fit_world
from gridlab.watching.numbering import Atoms, atoms, numberings
from gridlab.watching.questions import WorldUnclear
from gridlab.watching.record import TRANSITION, Record
from gridlab.watching.recorder.stream import POLICY, REPLACED, SHOWN, WROTE
from gridlab.watching.table import Named, declared_in, initial_table, listed_writes
from gridlab.watching.trainings import Training, merged_backups
from gridlab.watching.worlds import CERTAIN, find_world, moves_of_model
from gridlab.world import MDP


def read_sweeps(training: Training, named: Named, world: MDP | None, hint: MDP | None) -> Record:
    keys = {key: named[key] for key in np.unique(training.updates["key"]).tolist()}
    listed, assumption = _model(training, named, list(keys.values()), world)
    moves = moves_of_model(listed)
    fit, misfit = fit_world(world, moves) if world else None, ""
    if world and not (fit and fit.is_exact):
        name = tr(world.name) or tr("the given world")
        misfit = tr("The script's P is not that of {world}.", world=name)
    if fit is None or not fit.is_exact:
        fit = find_world(moves, training.told, hint)[0]
    actions = dict(zip(moves.actions, fit.actions.tolist(), strict=True))
    learns_q = not all(name in fit.states for name in keys.values())
    if learns_q and not all(it[:-1] in fit.states and it[-1:] in actions for it in keys.values()):
        raise _no_model(training)

    def entry(name: Atoms) -> int:
        state = fit.states.get(name[:-1] if learns_q else name, NONE)
        is_known = state != NONE and (not learns_q or name[-1:] in actions)
        return state * shape[1] + (actions[name[-1:]] if learns_q else 0) if is_known else NONE

    shape = fit.world.size, len(fit.world.actions) if learns_q else 1
    writes, entries = training.writes.copy(), np.full(len(training.writes), NONE)
    only_fills = np.isnan(writes["old"]) & (writes["new"] == 0) | ~writes["is_update"]
    if not training.writer.get("is_whole"):  # as through a setter, which the backups use too
        writes["is_update"] &= ~np.logical_and.accumulate(only_fills)
    is_entry = np.isin(writes["kind"], (WROTE, SHOWN))
    labels, place = np.unique(writes["key"][is_entry], return_inverse=True)
    entries[is_entry] = np.array([entry(named[it]) for it in labels.tolist()])[place]
    initial = np.nan_to_num(initial_table(writes, entries, shape), neginf=0)

    kept = _backups_and_restarts(writes, entries)
    made, lines = listed_writes(training, writes[kept], entries[kept], shape[1])
    made["t"] = made["is_update"].cumsum()
    policies = {
        int(np.searchsorted(kept, at)): policy
        for at in np.flatnonzero(writes["kind"] == POLICY)
        if (policy := _policy(training.labels[writes["key"][at]], fit, actions)) is not None
    }
    return Record(
        fit.world,
        initial,
        made,
        tuple(range(len(fit.world.actions))),
        np.zeros(0, STEP),
        np.zeros(0),
        np.zeros(0, int),
        lines,
        declared=declared_in(training.writer),
        misfit=misfit,
        assumption=assumption,
        transitions=_transitions(moves, fit),
        sweeps=_sweeps(made, entries[kept]),
        policies=policies,
    ).with_default(0.0)


def _model(
    training: Training, named: Named, keys: list[Atoms], world: MDP | None
) -> tuple[Sequence[Sequence[Any]], str]:
    """Its own P, what its backups or steps showed, or the named world's. And what that assumes."""
    if "transitions" in training.told:
        return training.told["transitions"], ""
    rows = [it for it in training.told["looked"] if atoms(it[0]) and atoms(it[1])]
    if any(atoms(it[0]) != atoms(it[3]) for it in rows) and not world:
        return rows, tr("No P was in sight, so what its backups read was taken for it.")
    steps = set(training.steps[["state", "action", "reached", "paid", "done"]].tolist())
    if steps and len(steps) == len({step[:2] for step in steps}):
        rows = [(named[s], named[a], 1.0, named[to], *rest) for s, a, to, *rest in sorted(steps)]
        return rows, tr("No P was in sight, so what the step function gave was taken for it.")
    for states in numberings(world) if world else ():
        if world and all(key in states for key in keys):
            names = {state: name for name, state in states.items()}
            rows = [
                (names[state], action, chance, names[reached], reward, ends)
                for state, action in np.argwhere(world.allowed).tolist()
                for chance, reached, reward, ends in world.transitions(state, action)
            ]
            return rows, tr("No P was in sight, so that of the given world was taken for it.")
    raise _no_model(training)


def _no_model(training: Training) -> WorldUnclear:
    return WorldUnclear(
        tr(
            "The script sweeps over {name}, but no P for its states is in sight. Keep the "
            "transitions as P[state][action] = [(chance, next state, reward, done), …], or name "
            "its world (--world).",
            name=training.table,
        )
    )


def _backups_and_restarts(writes: np.ndarray, entries: np.ndarray) -> np.ndarray:
    """The places of the writes that count. What shows just after a table was replaced is set."""
    kinds, places = writes["kind"], np.arange(len(writes))
    latest = np.maximum.accumulate(np.where(kinds != SHOWN, places, 0))
    is_set = (kinds == SHOWN) & (kinds[latest] == REPLACED)
    is_late = np.logical_or.accumulate(writes["is_update"]) & (entries != NONE)
    made = np.flatnonzero((kinds == WROTE) & is_late)
    return np.union1d(made[merged_backups(writes[made])], np.flatnonzero(is_set & is_late))


def _sweeps(writes: np.ndarray, entries: np.ndarray) -> np.ndarray:
    """A sweep ends before an entry is backed up again."""
    starts: list[int] = []
    seen: set[int] = set()
    places = np.flatnonzero(writes["is_update"])
    for place, entry in zip(places.tolist(), entries[places].tolist(), strict=True):
        if entry in seen or not starts:
            starts.append(place)
            seen = set()
        seen.add(entry)
    return np.array(starts, int)


def _transitions(moves: Moves, fit: Fit) -> np.ndarray:
    rows, numbers = moves.rows, np.array([fit.states[name] for name in moves.states])
    made = np.zeros(len(rows), TRANSITION)
    made["state"], made["next_state"] = numbers[rows["state"]], numbers[rows["reached"]]
    made["action"], made["chance"] = fit.actions[rows["action"]], rows["weight"] / CERTAIN
    made["reward"], made["terminated"] = rows["reward"], ~rows["may_go_on"]
    return made[np.lexsort((made["action"], made["state"]))]


def _policy(rows: Sequence[Any], fit: Fit, actions: dict[Atoms, int]) -> np.ndarray | None:
    """From each state's action, its list of chances, or its pairs of an action and a chance."""
    policy = np.zeros((fit.world.size, len(fit.world.actions)))
    with suppress(KeyError, TypeError, ValueError):
        for state, row in rows:
            if not isinstance(row, tuple):
                row = ((row, 1.0),) if atoms(row) in actions else ()
            elif row and not isinstance(row[0], tuple):
                row = enumerate(row)
            for action, chance in row:
                policy[fit.states[atoms(state)], actions[atoms(action)]] = chance
        return policy
    return None
