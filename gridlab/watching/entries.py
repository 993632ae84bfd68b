"""Finds which state and action each key of a script's table stands for."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from gridlab.errors import InputError
from gridlab.language import tr
from gridlab.watching.numbering import NOWHERE, Atoms, Rows, usual_rows
from gridlab.watching.questions import TableUnclear
from gridlab.watching.recorder.stream import CHANGED
from gridlab.watching.trainings import Training

LOOKED_AT = 1500  # updates
NEARLY_ALL = 0.98

Split = Callable[[Atoms], tuple[Atoms, Atoms]]

# Where in a key the row stands, and where the column. V has none.
SPLITS: tuple[Split, ...] = (
    lambda key: (key[:-1], key[-1:]),
    lambda key: (key[:-2], key[-2:]),
    lambda key: (key[1:], key[:1]),
    lambda key: (key, ()),
)


class Layout(NamedTuple):
    split: Split
    row: Rows
    actions: dict[Atoms, Atoms]  # for each column, as the script names it to its environment
    is_sure: bool  # as when the rows are the states, or each step is followed by its own update


class _Update(NamedTuple):
    key: Atoms
    state: Atoms  # of the step before it
    action: Atoms
    reached: Atoms
    played: set[tuple[Atoms, Atoms]]  # the states and actions of that step's episode


def find_layout(training: Training) -> Layout:
    """The reading under which the entries that are written are those of the steps just taken."""
    steps, named, keys = training.steps, training.named, training.keys
    updates = training.updates[training.updates["t"] > 0][:LOOKED_AT]
    _check_rows_differ(training, updates)
    before, played = steps[updates["t"] - 1], defaultdict(set)
    near = steps[np.isin(steps["episode"], before["episode"])]
    for episode, state, action in set(near[["episode", "state", "action"]].tolist()):
        played[episode].add((named[state], named[action]))
    labels = np.c_[updates["key"], before["state"], before["action"], before["reached"]].tolist()
    sample = [
        _Update._make([*map(named.__getitem__, it), played[episode]])
        for it, episode in zip(labels, before["episode"].tolist(), strict=True)
    ]
    states = {named[it] for it in np.unique(steps["state"]).tolist()} - {NOWHERE}
    seen = {it.reached for it in sample}.union(state for it in played.values() for state, _ in it)

    def score(split: Split, row: Rows) -> tuple[float, bool]:
        """How many are to a row of their episode, and whether they are to the latest step's."""
        rows = {it: row(it) for it in seen}
        known = {split(it)[0] for it in keys[:: len(keys) // 5000 + 1]}
        visited = {id(it): {rows[state] for state, _ in it} for it in played.values()}
        written, every_row = [(split(it.key)[0], it) for it in sample], {*map(row, states)}
        near = _share(to in visited[id(it.played)] or to == rows[it.reached] for to, it in written)
        # Returns may be averaged long after their episodes.
        near = max(near, 0.6 * _share(to in every_row for to, _ in written))
        is_latest = _share(to == rows[it.state] for to, it in written) >= NEARLY_ALL
        return near - 0.1 * (_share(it in known for it in rows.values()) < 0.5), is_latest

    splits = [it for it in SPLITS if all(it(key)[0] for key in keys[:100])] or SPLITS[-1:]
    ways: list[tuple[Split, Rows]] = [(split, _as_it_is) for split in splits]
    ways += [
        (it, row) for it in splits for row in usual_rows(states, {it(u.key)[0] for u in sample})
    ]
    best = (-1.0, False), ways[0]
    for way in ways:
        best = best if best[0] == (1, True) else max(best, (score(*way), way), key=lambda it: it[0])
    (share, is_latest), (split, row) = best
    if not is_latest and (learned := _learned(training, splits)):
        (split, row), share, is_latest = learned, 1, True
    if share < 0.5:
        text = tr("The keys of {name} do not match the script's states.")
        if training.told.get("continuous"):
            text = tr(
                "gridlab cannot tell which bin each step was in. Keep the bin in a variable named "
                "state, and index {name} with it."
            )
        others = [it for it in training.variables if it != training.table]
        raise TableUnclear(text.format(name=training.table), others)
    actions = {named[it] for it in np.unique(steps["action"]).tolist()}
    columns = _actions([*dict.fromkeys(split(it)[1] for it in keys)], actions, sample, split, row)
    is_sure = is_latest or (row is _as_it_is and share > NEARLY_ALL)
    return Layout(split, row, columns, is_sure and not training.told.get("continuous"))


def _as_it_is(state: Atoms) -> Atoms | None:
    return state


def _learned(training: Training, splits: Iterable[Split]) -> tuple[Split, Rows] | None:
    """Where each step is followed by its own update, that shows the state's row, whatever it is."""
    steps, named, updates = training.steps, training.named, training.updates
    firsts = updates[np.diff(updates["t"], prepend=0) > 0]
    is_one_each = len(updates) * NEARLY_ALL <= len(firsts)
    if not is_one_each or len(firsts) < len(steps) * (0.7 if training.writer else 0.02):
        return None
    before = steps[firsts["t"] - 1]
    labels = np.c_[before["state"], before["action"], firsts["key"]]
    head = [[named[it] for it in row] for row in labels[:LOOKED_AT].tolist()]
    for split in splits:
        rows = [(state, split(key)[0]) for state, _, key in head if state != NOWHERE]
        columns = [(action, split(key)[1]) for _, action, key in head]
        has_columns = split is SPLITS[-1] or len({it for _, it in columns}) >= len(dict(columns))
        if has_columns and _is_function(columns) and _is_function(rows):
            if len({row for _, row in rows}) == 1 < len(dict(rows)):
                return None  # the script never moves on from its first state
            found = {
                named[s]: split(named[key])[0] for s, key in dict(labels[:, ::2].tolist()).items()
            }
            return split, (found | _commonest(rows) | {NOWHERE: None}).get
    return None


def _actions(
    columns: list[Atoms], actions: set[Atoms], sample: list[_Update], split: Split, row: Rows
) -> dict[Atoms, Atoms]:
    """A column is named as the action is, unless the script translates it for the environment."""
    parts = [(*split(it.key), it) for it in sample]
    pairs = [(column, it.action) for place, column, it in parts if row(it.state) in (None, place)]
    is_translated = len(pairs) > max(20, 0.9 * len(sample)) and _is_function(pairs)
    if () in columns or (actions <= {*columns} and not is_translated):
        return {it: it for it in columns}
    votes, given = Counter[tuple[Atoms, Atoms]](pairs), dict[Atoms, Atoms]()
    for place, column, update in parts[: 0 if is_translated else 300]:
        tried = [action for state, action in update.played if row(state) == place]
        votes.update({(column, action): 1 / len(tried) for action in tried})
    for (column, action), _ in votes.most_common():
        if column not in given and action not in given.values():
            given[column] = action
    spare = iter(sorted(actions - set(given.values()), key=str))
    unused = [it for it in columns if it not in given]
    return given | {it: next(spare, ("column", *it) if it in actions else it) for it in unused}


def _check_rows_differ(training: Training, updates: np.ndarray) -> None:
    """Whether a write to one row shows in all the others."""
    named, rows = training.named, len({key[:-1] for key in training.keys})
    if rows <= 2 or not len(updates):
        return
    first = updates[(updates["old"] != updates["new"]).argmax()]
    alike = updates["key"][(updates["t"] == first["t"]) & (updates["new"] == first["new"])].tolist()
    count = sum(named[key][-1:] == named[first["key"]][-1:] for key in alike)
    seen, latest, follows = set[int](), dict[Atoms, float](), list[bool]()
    for key, old, new in updates[["key", "old", "new"]].tolist():
        if key not in seen and named[key][-1:] in latest:
            follows.append(old == latest[named[key][-1:]])
        seen.add(key)
        if new != old:
            latest[named[key][-1:]] = new
    if count == rows if first["kind"] == CHANGED else len(follows) > 3 and all(follows):
        text = tr(
            "Every row of {name} changes at once, so they are all the same list. Make each row "
            "anew: [[0.0] * 4 for _ in range(48)], not [[0.0] * 4] * 48."
        )
        raise InputError(text.format(name=training.table))


def _commonest(pairs: list[tuple[Any, Any]]) -> dict[Any, Any]:
    return dict(pair for pair, _ in reversed(Counter(pairs).most_common()))


def _is_function(pairs: list[tuple[Any, Any]]) -> bool:
    usual = _commonest(pairs)
    return _share(usual[given] == result for given, result in pairs) >= NEARLY_ALL


def _share(answers: Iterable[bool]) -> float:
    return float(np.mean([*answers] or [True]))
