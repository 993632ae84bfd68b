"""Puts a training into gridlab's own terms."""

import numpy as np

from gridlab.methods.records import NONE, STEP
from gridlab.watching.entries import find_entries
from gridlab.watching.fitting import UNKNOWN, Fit, leads_there, pays_that
from gridlab.watching.numbering import atoms
from gridlab.watching.record import CHANGE, Record
from gridlab.watching.trainings import Training
from gridlab.watching.worlds import differences, find_world, may_be_cut
from gridlab.world.action_orders import Order
from gridlab.world.grid import World
from gridlab.world.grid.dynamics import dynamics


def read_record(training: Training, world: World | None = None) -> Record:
    """`world` serves where the environment does not tell its own."""
    fit, remarks = find_world(training, world)
    steps, landed = _steps(training, fit)
    state_of, action_of = find_entries(training, fit, steps)
    columns = 1 if action_of is None else len(fit.world.actions)
    entry_of = state_of if action_of is None else state_of * columns + action_of
    writes = training.writes[state_of[training.writes["key"]] != UNKNOWN]
    visited = steps["state"] * columns + steps["action"] * (columns > 1)
    initial, changes = _table(writes, entry_of[writes["key"]], visited, (fit.world.size, columns))
    record = Record(
        fit.world,
        steps,
        landed,
        initial,
        changes,
        _order(fit),
        bool(training.told["tells_cuts"]),
        world is not None and (world.map != fit.world.map or bool(differences(world, fit.world))),
        tuple(remarks),
    ).with_changes(changes)
    steps["value"] = record.with_default(0.0).values_at(visited, np.arange(1, len(steps) + 1))
    return record


def _steps(training: Training, fit: Fit) -> tuple[np.ndarray, np.ndarray]:
    """STEP rows, and where each landed."""
    raw, world = training.steps, fit.world
    state_of, action_of = np.full((2, len(training.labels)), UNKNOWN)
    for label in np.union1d(raw["state"], raw["reached"]):
        state_of[label] = fit.states.get(atoms(training.labels[label]), UNKNOWN)
    for label in np.unique(raw["action"]):
        action_of[label] = fit.actions[training.labels[label]]

    steps = np.zeros(len(raw), STEP)
    steps["state"], steps["action"] = state_of[raw["state"]], action_of[raw["action"]]
    steps["reward"], steps["next_action"], reached = raw["reward"], NONE, state_of[raw["reached"]]
    outcomes = dynamics(world).outcomes[steps["state"], steps["action"]]
    may_go_on = ~raw["done"] | may_be_cut(raw)
    likeness = 4 * leads_there(world, outcomes, reached, raw["done"], may_go_on)
    likeness += 2 * pays_that(world, outcomes, raw["reward"])
    luck = (likeness + (outcomes["landed"] == reached[:, None])).argmax(axis=1)
    outcome = outcomes[np.arange(len(raw)), luck]
    steps["terminated"] = outcome["terminated"]
    steps["next_state"] = np.where(outcome["terminated"], outcome["next_state"], reached)
    is_last = np.diff(raw["episode"], append=-1) != 0
    is_last |= steps["next_state"] != np.roll(steps["state"], -1)
    steps["truncated"] = is_last & ~steps["terminated"]
    is_last |= steps["terminated"]
    steps["episode"] = 1 + is_last.cumsum() - is_last
    return steps, outcome["landed"]


def _table(
    writes: np.ndarray, entries: np.ndarray, visited: np.ndarray, shape: tuple[int, int]
) -> tuple[np.ndarray, np.ndarray]:
    """The initial table, and its changes. A dictionary's entry that first shows before the agent
    has tried it shows its initial value. If all those agree, that is the default."""
    initial = np.full(shape, np.nan)
    first_visits = np.full(initial.size, len(visited) + 1)
    tried, rows = np.unique(visited, return_index=True)
    first_visits[tried] = rows + 1
    is_initial = (writes["t"] == 0) | (writes["is_new"] & (writes["t"] < first_visits[entries]))
    shown = writes["value"][is_initial]
    if len(shown) and (shown == shown[0]).all():
        initial[:] = shown[0]
    initial.flat[entries[is_initial]] = shown

    writes, entries = writes[~is_initial], entries[~is_initial]
    _, from_the_end = np.unique((writes["t"] * initial.size + entries)[::-1], return_index=True)
    writes, entries = writes[::-1][from_the_end], entries[::-1][from_the_end]
    changes = np.zeros(len(writes), CHANGE)
    changes["t"], changes["new"] = writes["t"], writes["value"]
    changes["state"], changes["action"] = np.divmod(entries, shape[1])
    return initial, changes


def _order(fit: Fit) -> Order:
    """Ours, unless the script's actions are numbers."""
    count = len(fit.world.actions)
    if not fit.actions.keys() <= set(range(count)):
        return tuple(range(count))
    unused = iter(sorted(set(range(count)) - set(fit.actions.values())))
    return tuple(fit.actions[it] if it in fit.actions else next(unused) for it in range(count))
