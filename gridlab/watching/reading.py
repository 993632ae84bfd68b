"""Puts a training into gridlab's own terms."""

import numpy as np

from gridlab.errors import InputError
from gridlab.language import format_number, tr
from gridlab.methods.records import NONE, STEP
from gridlab.watching.entries import Layout, find_layout
from gridlab.watching.fitting import MOVE, Fit, Moves, fit_world
from gridlab.watching.numbering import NOWHERE, Atoms, each
from gridlab.watching.planning import read_sweeps
from gridlab.watching.record import Record
from gridlab.watching.recorder.stream import CHANGED, SHOWN, WROTE
from gridlab.watching.steps import from_updates, with_states_of_rows, without_resets
from gridlab.watching.table import initial_table, listed, with_entries
from gridlab.watching.trainings import Training
from gridlab.watching.worlds import find_world
from gridlab.world import MDP


@np.errstate(all="ignore")  # a wrong update may overflow
def read_record(training: Training, world: MDP | None = None, hint: MDP | None = None) -> Record:
    """`world` is the one that the user has named. `hint` is taken only if the steps prove it."""
    if training.plans:
        return read_sweeps(training, world, hint)
    if len(training.steps):
        training, doubt, assumption = without_resets(training), "", ""
    else:
        training, doubt, assumption = from_updates(training)
    training, layout = with_states_of_rows(training, find_layout(training))
    if not len(raw := training.steps):
        raise InputError(tr("No step had been recorded."))
    moves, move_of = _moves(training, layout)
    fit, remark = fit_world(world, moves) if world else None, ""
    misfit = _misfit(fit, moves, move_of, world) if world and not (fit and fit.is_exact) else ""
    if fit is None or not fit.leads_alike:
        fit, remark = find_world(moves, training.told, hint or world)

    steps, landed = _steps(raw, moves, move_of, fit)
    columns = 1 if () in layout.actions else len(fit.world.actions)
    seen = [(name, fit.states[name]) for name in moves.states if name in fit.states]
    states = {layout.row(name): state for name, state in [*fit.states.items(), *seen]}
    actions = fit.actions | {(): 0}

    def entry(key: Atoms) -> int:
        row, column = layout.split(key)
        is_known = row in states and (action := layout.actions[column]) in actions
        return states[row] * columns + actions[action] if is_known else NONE

    visited = steps["state"] * columns + steps["action"] * (columns > 1)
    writes = _with_late_entries(with_entries(training, entry), visited)
    is_sure = layout.is_sure and NONE not in writes["key"][writes["is_update"]]
    initial, writes = initial_table(writes, (fit.world.size, columns)), _made_in_training(writes)
    steps["reward"] = _own_rewards(raw["reward"], writes[writes["is_update"]], visited)
    made, lines = listed(training, writes, columns)
    record = Record(fit.world, initial, made, _order(fit), steps, raw["paid"].copy(), landed, lines)
    before = record.values_before(record.written, np.arange(len(made)))
    for t in made["t"][np.abs(made["old"] - before) > 1e-6 * np.abs(before)][: not doubt]:
        doubt = tr(
            "The table also changes in a way that gridlab cannot see, first by step {t:,}.", t=t
        )
    made["old"] = before
    steps["value"] = record.with_default(0.0).values_at(visited, np.arange(1, len(steps) + 1))
    record.sees_every_write, record.tells_cuts = bool(training.writer), training.told["tells_cuts"]
    record.declared, record.misfit, record.remark = training.declared, misfit, remark * (not doubt)
    record.doubt, record.assumption, record.has_sure_rows = doubt, assumption, is_sure
    return record


def _moves(training: Training, layout: Layout) -> tuple[Moves, np.ndarray]:
    """And for each step its move."""
    raw, named = training.steps, training.named
    states, actions = dict[Atoms, int](), dict[Atoms, int]()
    rows, is_last = np.zeros(len(raw), MOVE), np.diff(raw["episode"], append=-1) != 0
    for name in ("state", "reached"):
        rows[name] = each(raw[name], lambda it: states.setdefault(named[it], len(states)))
    rows["action"] = each(raw["action"], lambda it: actions.setdefault(named[it], len(actions)))
    rows["reward"], rows["may_end"], rows["may_go_on"] = raw["paid"], raw["done"], ~raw["done"]
    if not training.told["tells_cuts"]:  # the longest episodes may have met a step limit
        lengths = np.diff(last := np.flatnonzero(is_last), prepend=-1)
        rows["may_go_on"][last[lengths == lengths.max()]] = True
        rows["may_end"] |= is_last & ~raw["done"].any()

    keys = np.unique(rows["reward"], return_inverse=True)[1]
    keys = 4 * keys + 2 * rows["may_end"] + rows["may_go_on"]
    for column in (rows["state"], rows["action"], rows["reached"]):  # faster than unique rows
        _, firsts, keys = np.unique(keys * (column.max() + 1) + column, True, True)
    distinct = rows[firsts]
    distinct["weight"] = np.bincount(keys)
    never_taken = [it for it in layout.actions.values() if it not in (*actions, (), NOWHERE)]
    began = np.bincount(rows["state"][np.roll(is_last, 1)], minlength=len(states))
    return Moves(distinct, [*states], [*actions, *never_taken], began), keys


def _misfit(fit: Fit | None, moves: Moves, move_of: np.ndarray, world: MDP) -> str:
    name = tr(world.name) or tr("the given world")
    if fit is None:
        text = tr("The script has {count} actions, and {world} has {wanted}.")
        return text.format(count=len(moves.actions), world=name, wanted=len(world.actions))
    for t in np.flatnonzero(~fit.pays_alike[move_of])[:1]:
        state, action, reached, reward, *_ = moves.rows[move_of[t]].tolist()
        names = {
            "action": moves.actions[action],
            "state": moves.states[state],
            "reached": moves.states[reached],
        }
        written = {key: str(it[0] if len(it) == 1 else it)[:40] for key, it in names.items()}
        text = tr(
            "Step {t:,} cannot happen in {world}: action {action} led from {state} to {reached}, "
            "and paid {reward}."
        )
        return text.format(t=t + 1, world=name, reward=format_number(reward), **written)
    return tr("Each step is possible in {world}, but they come with other chances.", world=name)


def _steps(
    raw: np.ndarray, moves: Moves, move_of: np.ndarray, fit: Fit
) -> tuple[np.ndarray, np.ndarray]:
    """STEP rows, and where each landed."""
    move, outcome = moves.rows[move_of], fit.world.dynamics.outcomes[fit.outcomes[move_of]]
    steps = np.zeros(len(raw), STEP)
    steps["state"], steps["action"], reached = fit.numbered(moves)[:, move_of]
    steps["terminated"], steps["next_action"] = outcome["terminated"] & move["may_end"], NONE
    steps["next_state"] = np.where(reached == NONE, outcome["next_state"], reached)
    is_last = (np.diff(raw["episode"], append=-1) != 0) | steps["terminated"]
    is_last |= steps["next_state"] != np.roll(steps["state"], -1)
    is_unseen = move["reached"] == [*moves.states, NOWHERE].index(NOWHERE)
    steps["terminated"][is_unseen] = raw["done"][is_unseen]
    steps["next_state"][is_unseen & ~raw["done"]] = NONE
    steps["truncated"] = is_last & ~steps["terminated"]
    steps["episode"] = 1 + is_last.cumsum() - is_last
    return steps, outcome["landed"].astype(int)


def _with_late_entries(writes: np.ndarray, visited: np.ndarray) -> np.ndarray:
    """Two kinds of write are updates, though they do not look it: a constant that is put in the
    entry of the step just taken, and a compared entry that first shows once it has been tried."""
    if (writes["kind"] == WROTE).any():
        is_own = (writes["key"] == visited[writes["t"] - 1]) & (writes["t"] > 0)
        has_update = np.isin(writes["t"], writes["t"][writes["is_update"]])
        writes["is_update"] |= is_own & ~has_update & ~np.isnan(writes["old"])
        return writes
    first_visits = np.full(max(writes["key"].max(initial=0), visited.max()) + 2, len(visited))
    np.minimum.at(first_visits, visited, np.arange(len(visited)))
    is_late = (writes["kind"] == SHOWN) & (writes["t"] > first_visits[writes["key"]])
    writes["kind"][is_late], writes["is_update"][is_late] = CHANGED, True
    return writes


def _made_in_training(writes: np.ndarray) -> np.ndarray:
    """From the first update on. A write that only makes an entry is left out."""
    is_made = np.isin(writes["kind"], (WROTE, CHANGED)) & (writes["key"] != NONE)
    firsts = np.unique(writes["key"], return_index=True)[1]
    is_made[firsts] &= writes["is_update"][firsts] | ~np.isnan(writes["old"][firsts])
    return writes[is_made & np.logical_or.accumulate(writes["is_update"])]


def _own_rewards(rewards: np.ndarray, updates: np.ndarray, visited: np.ndarray) -> np.ndarray:
    """Where each step is followed by one update of its own entry, the reward is the variable that
    went into it."""
    t, rewards = updates["t"], rewards.copy()
    is_own = (np.bincount(t)[t] == 1) & (updates["key"] == visited[t - 1]) & (t > 0)
    is_told = is_own & np.isfinite(updates["reward"]) & (is_own.sum() > 0.98 * len(t))
    rewards[t[is_told] - 1] = updates["reward"][is_told]
    return rewards


def _order(fit: Fit) -> tuple[int, ...]:
    """Ours, unless the script's actions are numbers."""
    every = range(len(fit.world.actions))
    actions = fit.actions if fit.actions.keys() <= {(it,) for it in every} else {}
    unused = (it for it in every if it not in actions.values())
    return tuple(actions[it,] if (it,) in actions else next(unused) for it in every)
