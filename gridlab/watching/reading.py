"""Puts a training into gridlab's own terms."""

from dataclasses import replace

import numpy as np

from gridlab.errors import InputError
from gridlab.language import format_number, tr
from gridlab.methods.records import NONE, STEP
from gridlab.watching.entries import NOWHERE, Layout, find_layout
from gridlab.watching.fitting import MOVE, Fit, Moves, fit_world
from gridlab.watching.numbering import Atoms
from gridlab.watching.planning import read_sweeps
from gridlab.watching.raw_steps import raw_steps, with_own_rewards, with_states_of_rows
from gridlab.watching.record import Record
from gridlab.watching.recorder.stream import CHANGED, SHOWN, WROTE
from gridlab.watching.table import (
    Named,
    declared_in,
    initial_table,
    listed_writes,
    made_in_training,
)
from gridlab.watching.trainings import Training
from gridlab.watching.worlds import find_world
from gridlab.world import MDP


@np.errstate(all="ignore")  # a wrong update may overflow
def read_record(training: Training, world: MDP | None = None, hint: MDP | None = None) -> Record:
    """`world` is the one that the user has named. `hint` is taken only if the steps prove it."""
    named = Named(training.labels)
    if training.plans:
        return read_sweeps(training, named, world, hint)
    training, doubt, assumption = raw_steps(training, named)
    layout = find_layout(training, training.steps, named)
    training, layout = with_states_of_rows(training, layout, named)
    raw = training.steps
    if not len(raw):
        raise InputError(tr("No step had been recorded."))
    moves, move_of = _moves(training, layout, named)
    fit, misfit = fit_world(world, moves) if world else None, ""
    remarks: list[str] = []
    if world and not (fit and fit.is_exact):
        misfit = _misfit(fit, moves, move_of, world)
    if fit is None or not fit.leads_alike:
        fit, remarks = find_world(moves, training.told, hint or world)

    steps, landed = _steps(raw, moves, move_of, fit)
    learns_q = () not in layout.actions
    shape = fit.world.size, len(fit.world.actions) if learns_q else 1
    entries = _entries(training, layout, named, moves, fit, shape[1])
    visited = steps["state"] * shape[1] + steps["action"] * learns_q
    writes = _with_late_entries(training.writes, entries, visited)
    is_made = made_in_training(writes, entries)
    listed, lines = listed_writes(training, writes[is_made], entries[is_made], shape[1])
    steps["reward"] = with_own_rewards(raw["reward"], writes[is_made], entries[is_made], visited)
    record = Record(
        fit.world,
        initial_table(writes, entries, shape),
        listed,
        _order(moves, fit),
        steps,
        raw["paid"].copy(),
        landed,
        lines,
        sees_every_write=bool(training.writer),
        tells_cuts=bool(training.told["tells_cuts"]),
        declared=declared_in(training.writer),
        misfit=misfit,
        assumption=assumption,
        remarks=tuple(remarks),
    )
    before = record.values_before(record.written, np.arange(len(listed)))
    is_unseen = np.abs(listed["old"] - before) > 1e-6 * np.abs(before)
    if is_unseen.any() and not doubt:
        doubt = tr(
            "The table also changes in a way that gridlab cannot see, first by step {t:,}.",
            t=listed["t"][is_unseen.argmax()],
        )
    listed["old"] = before
    steps["value"] = record.with_default(0.0).values_at(visited, np.arange(1, len(steps) + 1))
    return replace(record, doubt=doubt)


def _moves(training: Training, layout: Layout, named: Named) -> tuple[Moves, np.ndarray]:
    """And for each step its move."""
    raw = training.steps
    states: dict[Atoms, int] = {}
    actions: dict[Atoms, int] = {}

    def places(labels: np.ndarray, known: dict[Atoms, int]) -> np.ndarray:
        distinct, place = np.unique(labels, return_inverse=True)
        return np.array([known.setdefault(named[it], len(known)) for it in distinct.tolist()])[
            place
        ]

    rows = np.zeros(len(raw), MOVE)
    rows["state"], rows["reached"] = places(raw["state"], states), places(raw["reached"], states)
    rows["action"], rows["reward"] = places(raw["action"], actions), raw["paid"]
    for action in layout.actions.values():  # also those that were never taken
        if action:
            actions.setdefault(action, len(actions))
    is_last = np.diff(raw["episode"], append=-1) != 0
    rows["may_end"], rows["may_go_on"] = raw["done"], ~raw["done"]
    if not training.told["tells_cuts"]:  # the longest episodes may have met a step limit
        last = np.flatnonzero(is_last)
        lengths = np.diff(last, prepend=-1)
        rows["may_go_on"][last[lengths == lengths.max()]] = True
        rows["may_end"] |= is_last & ~raw["done"].any()

    keys = np.unique(rows["reward"], return_inverse=True)[1]
    for column in (rows["state"], rows["action"], rows["reached"]):
        keys = np.unique(keys * (column.max() + 1) + column, return_inverse=True)[1]
    keys = keys * 4 + rows["may_end"] * 2 + rows["may_go_on"]
    _, firsts, move_of, counts = np.unique(keys, True, True, True)
    distinct = rows[firsts]
    distinct["weight"] = counts
    starts = np.unique(rows["state"][np.roll(is_last, 1)], return_counts=True)
    began = dict(zip(*(it.tolist() for it in starts), strict=True))
    return Moves(distinct, list(states), list(actions), began), move_of


def _misfit(fit: Fit | None, moves: Moves, move_of: np.ndarray, world: MDP) -> str:
    name = tr(world.name) or tr("the given world")
    if fit is None:
        text = tr("The script has {count} actions, and {world} has {wanted}.")
        return text.format(count=len(moves.actions), world=name, wanted=len(world.actions))
    is_strange = ((fit.outcomes == NONE) | ~fit.pays_alike)[move_of]
    if not is_strange.any():
        return tr("Each step is possible in {world}, but they come with other chances.", world=name)
    t = int(is_strange.argmax()) + 1
    state, action, reached, reward, *_ = moves.rows[move_of[t - 1]].tolist()
    return tr(
        "Step {t:,} cannot happen in {world}: action {action} led from {state} to {reached}, and "
        "paid {reward}.",
        t=t,
        world=name,
        action=_written(moves.actions[action]),
        state=_written(moves.states[state]),
        reached=_written(moves.states[reached]),
        reward=format_number(reward),
    )


def _written(name: Atoms) -> str:
    return str(name[0] if len(name) == 1 else name)[:40]


def _steps(
    raw: np.ndarray, moves: Moves, move_of: np.ndarray, fit: Fit
) -> tuple[np.ndarray, np.ndarray]:
    """STEP rows, and where each landed."""
    move, outcome = moves.rows[move_of], fit.world.dynamics.outcomes[fit.outcomes[move_of]]
    numbers = np.array([fit.states.get(name, NONE) for name in moves.states])
    steps, reached = np.zeros(len(raw), STEP), numbers[move["reached"]]
    steps["state"], steps["action"] = numbers[move["state"]], fit.actions[move["action"]]
    steps["terminated"], steps["next_action"] = outcome["terminated"] & move["may_end"], NONE
    steps["next_state"] = np.where(reached == NONE, outcome["next_state"], reached)
    is_last = (np.diff(raw["episode"], append=-1) != 0) | steps["terminated"]
    is_last |= steps["next_state"] != np.roll(steps["state"], -1)
    steps["truncated"] = is_last & ~steps["terminated"]
    steps["episode"] = 1 + is_last.cumsum() - is_last
    if NOWHERE in moves.states:
        is_unseen = move["reached"] == moves.states.index(NOWHERE)
        steps["terminated"][is_unseen] = raw["done"][is_unseen]
        steps["truncated"][is_unseen] = ~raw["done"][is_unseen]
        steps["next_state"][is_unseen & ~raw["done"]] = NONE
    return steps, outcome["landed"].astype(int)


def _entries(
    training: Training, layout: Layout, named: Named, moves: Moves, fit: Fit, columns: int
) -> np.ndarray:
    """For each write, its number in the table, or NONE."""
    seen = {name: fit.states[name] for name in moves.states if name in fit.states}
    states = {layout.row(name): state for name, state in [*fit.states.items(), *seen.items()]}
    action_of = dict(zip(moves.actions, fit.actions.tolist(), strict=True)) | {(): 0}
    writes = training.writes
    is_entry = np.isin(writes["kind"], (WROTE, CHANGED, SHOWN))
    keys, place = np.unique(writes["key"][is_entry], return_inverse=True)
    parts = (layout.split(named[key]) for key in keys.tolist())
    numbers = [
        states[row] * columns + action_of[layout.actions[column]] if row in states else NONE
        for row, column in parts
    ]
    entries = np.full(len(writes), NONE)
    entries[is_entry] = np.array(numbers, int)[place]
    return entries


def _with_late_entries(writes: np.ndarray, entries: np.ndarray, visited: np.ndarray) -> np.ndarray:
    """Two kinds of write are updates, though they do not look it: a constant that is put in the
    entry of the step just taken, and a compared entry that first shows once it has been tried."""
    writes = writes.copy()
    if (writes["kind"] == WROTE).any():
        is_own = (entries == visited[writes["t"] - 1]) & (writes["t"] > 0)
        has_update = np.isin(writes["t"], writes["t"][writes["is_update"]])
        writes["is_update"] |= is_own & ~has_update & ~np.isnan(writes["old"])
        return writes
    first_visits = np.full(max(entries.max(initial=0), visited.max()) + 2, len(visited) + 1)
    tried, rows = np.unique(visited, return_index=True)
    first_visits[tried] = rows + 1
    is_late = (writes["kind"] == SHOWN) & (writes["t"] >= first_visits[entries])
    writes["kind"][is_late], writes["is_update"][is_late] = CHANGED, True
    return writes


def _order(moves: Moves, fit: Fit) -> tuple[int, ...]:
    """Ours, unless the script's actions are numbers."""
    count, actions = (
        len(fit.world.actions),
        dict(zip(moves.actions, fit.actions.tolist(), strict=True)),
    )
    if not actions.keys() <= {(it,) for it in range(count)}:
        return tuple(range(count))
    unused = iter(sorted(set(range(count)) - set(actions.values())))
    return tuple(actions[it,] if (it,) in actions else next(unused) for it in range(count))
