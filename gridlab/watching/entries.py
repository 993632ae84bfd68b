"""Finds which state and action each key of a script's table stands for."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np

from gridlab.errors import InputError
from gridlab.language import tr
from gridlab.watching.numbering import Atoms, Rows, usual_rows
from gridlab.watching.questions import TableUnclear
from gridlab.watching.recorder.stream import CHANGED, SHOWN, WROTE
from gridlab.watching.trainings import Training

UPDATES_LOOKED_AT = 1500
NEARLY_ALL = 0.98

Split = Callable[[Atoms], tuple[Atoms, Atoms]]
NOWHERE: Atoms = (None,)  # a state that was not seen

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


class _Update(NamedTuple):
    key: Atoms
    state: Atoms  # of the step before it
    action: Atoms
    episode: int
    is_first: bool  # after that step


def find_layout(training: Training, steps: np.ndarray, named: Mapping[int, Atoms]) -> Layout:
    """The reading under which the entries that are written are those of the steps just taken.
    `named` has the atoms of each label."""
    updates = training.updates
    updates = updates[updates["t"] > 0][:UPDATES_LOOKED_AT]
    writes = training.writes[np.isin(training.writes["kind"], (WROTE, CHANGED, SHOWN))]
    keys = [named[key] for key in np.unique(writes["key"]).tolist()]
    _check_rows_differ(training, updates, named)
    before = steps[updates["t"] - 1]
    is_first = (np.diff(updates["t"], prepend=0) > 0).tolist()
    columns = updates["key"], before["state"], before["action"], before["episode"]
    sample = [
        _Update(named[key], named[state], named[action], episode, first)
        for key, state, action, episode, first in zip(*map(list, columns), is_first, strict=True)
    ]
    played = steps[np.isin(steps["episode"], before["episode"])]
    taken: dict[int, set[tuple[Atoms, Atoms]]] = defaultdict(set)
    for episode, state, action in set(played[["episode", "state", "action"]].tolist()):
        taken[episode].add((named[state], named[action]))
    states = {named[it] for it in np.unique(steps["state"]).tolist()} - {NOWHERE}
    reached = [named[it] for it in before["reached"].tolist()]

    def score(split: Split, row: Rows) -> tuple[float, ...]:
        """Where the episode's states leave it open, the latest step decides."""
        rows = {it: row(it) for it in {*reached, *(s for each in taken.values() for s, _ in each)}}
        visited = {episode: {rows[state] for state, _ in each} for episode, each in taken.items()}
        written = [split(it.key)[0] for it in sample]
        is_near = (
            it in visited[update.episode] or it == rows[after]
            for it, update, after in zip(written, sample, reached, strict=True)
        )
        is_latest = (it == rows[update.state] for it, update in zip(written, sample, strict=True))
        known = {split(key)[0] for key in keys[:: len(keys) // 5000 + 1]}
        lacks_rows = _share(it in known for it in rows.values()) < 0.5
        return _share(is_near) - 0.1 * lacks_rows, _share(is_latest)

    splits = [it for it in SPLITS if all(it(key)[0] for key in keys[:100])]
    best: tuple[tuple[float, ...], Split, Rows] = ((-1, 0), SPLITS[-1], lambda it: it)
    for split in splits:
        for row in usual_rows(states, {split(it.key)[0] for it in sample}):
            if (points := score(split, row)) > best[0]:
                best = points, split, row
            if best[0] == (1, 1):
                break
        if best[0] == (1, 1):
            break
    if best[0][1] < NEARLY_ALL and (learned := _learned(training, steps, named, sample, splits)):
        best = (1,), *learned
    if best[0][0] < 0.5:
        text = tr("The keys of {name} do not match the script's states.", name=training.table)
        if training.told.get("continuous"):
            text = tr(
                "gridlab cannot tell which bin each step was in. Keep the bin in a variable named "
                "state, and index {name} with it.",
                name=training.table,
            )
        raise TableUnclear(text, [it for it in training.variables if it != training.table])
    _, split, row = best
    actions = {named[it] for it in np.unique(steps["action"]).tolist()}
    columns_seen = dict.fromkeys(split(key)[1] for key in keys)
    return Layout(split, row, _actions(columns_seen, actions, sample, taken, split, row))


def _learned(
    training: Training,
    steps: np.ndarray,
    named: Mapping[int, Atoms],
    sample: list[_Update],
    splits: list[Split],
) -> tuple[Split, Rows] | None:
    """Where each step is followed by its own update, that shows the state's row, whatever it is."""
    firsts = [it for it in sample if it.is_first]
    updates = training.updates[training.updates["t"] > 0]
    updates = updates[np.diff(updates["t"], prepend=0) > 0]
    is_compared = updates["kind"][0] == CHANGED if len(updates) else False
    if len(updates) < len(steps) * (0.02 if is_compared else 0.7):
        return None
    is_last = np.diff(steps["episode"], append=-1)[updates["t"] - 1] != 0
    if is_last.mean() > 0.5 and len(training.updates) > 1.5 * len(updates):
        return None  # the updates wait for the episode's end
    for split in splits:
        rows = [(it.state, split(it.key)[0]) for it in firsts if it.state != NOWHERE]
        is_by_action = _is_function([(it.action, split(it.key)[1]) for it in firsts])
        has_columns = len({split(it.key)[1] for it in firsts}) >= len({it.action for it in firsts})
        if is_by_action and (has_columns or split is SPLITS[-1]) and _is_function(rows):
            if len({row for _, row in rows}) == 1 < len({state for state, _ in rows}):
                return None  # the script never moves on from its first state
            pairs = set(zip(steps["state"][updates["t"] - 1].tolist(), updates["key"].tolist()))  # noqa: B905
            found = {named[state]: split(named[key])[0] for state, key in pairs}
            found.pop(NOWHERE, None)
            return split, (found | _commonest(rows)).get
    return None


def _actions(
    columns: Iterable[Atoms],
    actions: set[Atoms],
    sample: list[_Update],
    taken: Mapping[int, set[tuple[Atoms, Atoms]]],
    split: Split,
    row: Rows,
) -> dict[Atoms, Atoms]:
    """A column is named as the action is, unless the script translates it for the environment."""
    found = {column: column for column in columns}
    pairs = [
        (split(it.key)[1], it.action) for it in sample if row(it.state) in (None, split(it.key)[0])
    ]
    is_translated = len(pairs) > 0.9 * len(sample) and _is_function(pairs) and len(pairs) > 20
    if () in found or (actions <= found.keys() and not is_translated):
        return found
    votes: Counter[tuple[Atoms, Atoms]] = Counter(pairs)
    for update in sample[:300] if not is_translated else ():
        place, column = split(update.key)
        tried = [action for state, action in taken[update.episode] if row(state) == place]
        votes.update({(column, action): 1 / len(tried) for action in tried})
    given: dict[Atoms, Atoms] = {}
    for (column, action), _ in votes.most_common():
        if column not in given and action not in given.values():
            given[column] = action
    if len(given) < len(set(_commonest(pairs))) and actions <= found.keys():
        return found  # such as a script that always writes to one column
    spare = iter(sorted(actions - set(given.values()), key=str))
    unused = [it for it in found if it not in given]
    return given | {it: next(spare, ("column", *it) if it in actions else it) for it in unused}


def _check_rows_differ(training: Training, updates: np.ndarray, named: Mapping[int, Atoms]) -> None:
    """Whether a write to one row shows in all the others."""
    writes = training.writes[: 50 * UPDATES_LOOKED_AT]
    rows = len({named[key][:-1] for key in np.unique(writes["key"]).tolist()})
    if rows <= 2 or not len(updates):
        return
    first = updates[(updates["old"] != updates["new"]).argmax()]
    column, value = named[first["key"]][-1:], first["new"]
    if first["kind"] == CHANGED:
        alike = updates[(updates["t"] == first["t"]) & (updates["new"] == value)]
        is_shared = sum(named[key][-1:] == column for key in alike["key"].tolist()) == rows
    else:
        seen = np.unique(updates["key"], return_index=True)[1]
        latest: dict[Atoms, float] = {}
        follows = []
        for place, (key, old, new) in enumerate(updates[["key", "old", "new"]].tolist()):
            if place in seen and latest.get(named[key][-1:]):
                follows.append(old == latest[named[key][-1:]])
            latest[named[key][-1:]] = new
        is_shared = len(follows) > 3 and all(follows)
    if is_shared:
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
    listed = list(answers)
    return sum(listed) / len(listed) if listed else 1.0
