"""Puts a planner's writes, and its own P, into gridlab's terms."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from gridlab.language import sentences, tr
from gridlab.methods.records import NONE, STEP
from gridlab.watching.fitting import Fit, fit_world
from gridlab.watching.numbering import Atoms, atoms, numberings
from gridlab.watching.questions import KEEP_A_P, WorldUnclear
from gridlab.watching.record import Record
from gridlab.watching.recorder.stream import CHANGED, POLICY, REPLACED, SHOWN, WROTE
from gridlab.watching.table import initial_table, listed, with_entries
from gridlab.watching.trainings import Training, merged_backups
from gridlab.watching.worlds import CERTAIN, find_world, moves_of_model
from gridlab.world import MDP


def read_sweeps(training: Training, world: MDP | None, hint: MDP | None) -> Record:
    keys = [training.named[it] for it in np.unique(training.updates["key"]).tolist()]
    rows, assumption = _model(training, keys, world)
    moves, misfit, is_named = moves_of_model(rows), "", world is not None
    if not (fit := fit_world(world, moves) if world else None) or not fit.is_exact:
        fit = find_world(moves, training.told, hint)[0]
        text = tr("The script's P is not that of {world}.")
        misfit = text.format(world=tr(world.name) or tr("the given world")) if world else ""
    world, states, actions = fit[:3]
    numbers, columns = states, 1
    if not all(it in states for it in keys):
        columns = len(world.actions)
        numbers = {(*s, *a): states[s] * columns + actions[a] for s in states for a in actions}
    if not all(it in numbers for it in keys):
        raise _no_model(training)

    writes = _as_whole_backups(with_entries(training, lambda key: numbers.get(key, NONE)))
    only_fills = np.isnan(writes["old"]) & (writes["new"] == 0) | ~writes["is_update"]
    if not training.writer.get("is_whole"):  # as through a setter, which the backups use too
        writes["is_update"] &= ~np.logical_and.accumulate(only_fills)
    writes["is_update"] &= world.has_actions[writes["key"] // columns] | (writes["new"] != 0)
    initial = np.nan_to_num(initial_table(writes, (world.size, columns)), neginf=0)
    kept = _backups_and_restarts(writes)
    made, lines = listed(training, writes[kept], columns)
    made["t"], no_steps = made["is_update"].cumsum(), np.zeros(0, STEP)
    order = tuple(range(len(world.actions)))
    record = Record(world, initial, made, order, no_steps, np.zeros(0), np.zeros(0, int), lines)
    record.declared, record.misfit, record.assumption = training.declared, misfit, assumption
    for at in np.flatnonzero(writes["kind"] == POLICY):
        with suppress(KeyError, TypeError, ValueError):  # it was something else
            policy = _policy(training.named.labels[training.writes["key"][at]], fit)
            record.policies[int(np.searchsorted(kept, at))] = policy
    model = moves.rows.copy()
    model["state"], model["action"], model["reached"] = fit.numbered(moves)
    model["weight"], model["may_end"] = model["weight"] / CERTAIN, ~model["may_go_on"]
    record.transitions = model[np.lexsort((model["action"], model["state"]))]
    record.sweeps = _sweeps(record)
    if assumption and not is_named:
        record.assumption = sentences([assumption, tr(KEEP_A_P)])
        # A world with no end looks just like backups that run on past the end.
        doubt = tr(
            "No backup comes to an end of the episode, so a terminal may have been overlooked."
        )
        record.doubt = "" if moves.rows["may_end"].any() else sentences([doubt, record.assumption])
    return record.with_default(0.0)


def _model(training: Training, keys: list[Atoms], world: MDP | None) -> tuple[Sequence[Any], str]:
    """Its own P, what its backups or steps showed, or the named world's. And what that assumes."""
    if "transitions" in training.told:
        return training.told["transitions"], ""
    rows = [it for it in training.told["looked"] if atoms(it[0]) and atoms(it[1])]
    named = training.named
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
    text = tr("The script sweeps over {name}, but no P for its states is in sight.")
    return WorldUnclear(sentences([text.format(name=training.table), tr(KEEP_A_P)]))


def _as_whole_backups(writes: np.ndarray) -> np.ndarray:
    """Of a backup that is made in parts, the earlier ones only show the value that it replaces."""
    parts = np.flatnonzero((writes["kind"] == WROTE) & (writes["key"] != NONE))
    lasts = merged_backups(writes[parts])
    lengths, earlier = np.diff(lasts, prepend=-1), np.delete(parts, lasts)
    writes["old"][parts] = writes["old"][parts[lasts - lengths + 1]].repeat(lengths)
    writes["new"][earlier] = writes["old"][earlier]
    writes[["kind", "is_update"]][earlier] = CHANGED, False
    return writes


def _backups_and_restarts(writes: np.ndarray) -> np.ndarray:
    """The places of the writes that count. What shows just after a table was replaced is set."""
    kinds, places = writes["kind"], np.arange(len(writes))
    latest = np.maximum.accumulate(np.where(kinds != SHOWN, places, 0))
    is_set = (kinds == SHOWN) & (kinds[latest] == REPLACED)
    is_late = np.logical_or.accumulate(writes["is_update"]) & (writes["key"] != NONE)
    return np.flatnonzero(((kinds == WROTE) | is_set) & is_late)


def _sweeps(record: Record) -> np.ndarray:
    """A sweep ends before an entry is backed up again."""
    starts, seen, places = list[int](), set[int](), np.flatnonzero(record.writes["is_update"])
    for place, entry in zip(places.tolist(), record.written[places].tolist(), strict=True):
        if entry in seen or not starts:
            starts.append(place)
            seen = set()
        seen.add(entry)
    return np.array(starts, int)


def _policy(rows: Sequence[Any], fit: Fit) -> np.ndarray:
    """From each state's action, its list of chances, or its pairs of an action and a chance."""
    policy = np.zeros((fit.world.size, len(fit.world.actions)))
    for state, row in rows:
        if not isinstance(row, tuple):
            row = ((row, 1.0),) if atoms(row) in fit.actions else ()
        for action, chance in enumerate(row) if row and not isinstance(row[0], tuple) else row:
            policy[fit.states[atoms(state)], fit.actions[atoms(action)]] = chance
    return policy
