"""Finds which state and action each key of a script's table stands for."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from gridlab.errors import InputError
from gridlab.language import tr
from gridlab.watching.fitting import UNKNOWN, Fit
from gridlab.watching.numbering import Atoms, atoms, numberings
from gridlab.watching.questions import TableUnclear
from gridlab.watching.trainings import Training

WRITES_LOOKED_AT = 1000
KEYS_LOOKED_AT = 1000

# Where in a key the state stands, and where the action. V has none.
_SPLITS: tuple[Callable[[Atoms], tuple[Atoms, Atoms]], ...] = (
    lambda key: (key[:-1], key[-1:]),
    lambda key: (key[:-2], key[-2:]),
    lambda key: (key[1:], key[:1]),
    lambda key: (key, ()),
)


def find_entries(
    training: Training, fit: Fit, steps: np.ndarray
) -> tuple[np.ndarray, np.ndarray | None]:
    """Our state and action for each label that is a key, or UNKNOWN. V has no actions. The reading
    is the one under which the entries that change are those of the steps just taken."""
    writes, labels = training.writes, training.labels
    keys = {key: atoms(labels[key]) for key in np.unique(writes["key"]).tolist()}
    writes = writes[writes["t"] > 0]
    telling = writes if writes["is_new"].all() else writes[~writes["is_new"]]
    if _rows_are_shared(telling, keys):
        text = tr(
            "Every row of {name} changes at once, so they are all the same list. Make each row "
            "anew: [[0.0] * 4 for _ in range(48)], not [[0.0] * 4] * 48."
        )
        raise InputError(text.format(name=training.table))
    sample = list(_with_their_episodes(telling[:WRITES_LOOKED_AT], steps))
    some_keys = list(keys.values())[:: len(keys) // KEYS_LOOKED_AT + 1]
    count = len(fit.world.actions)

    def score(reading: tuple[Any, Any]) -> tuple[int, ...]:
        """Where the episode's states leave it open, the keys are the environment's own states."""
        split, states = reading
        parts = [split(key) for key in some_keys]
        if len({column for state, column in parts if state in states}) > count:
            return -1, 0, 0, 0
        in_episode = latest = 0
        for key, step, taken in sample:
            state = states.get(split(keys[key])[0])
            in_episode += state in taken or state == step["next_state"]
            latest += state == step["state"]
        placed = sum(state in states for state, _ in parts)
        return in_episode, placed > len(parts) / 2 and states is fit.states, latest, placed

    ways = (fit.states, *numberings(fit.world))
    split, states = reading = max(((it, way) for it in _SPLITS for way in ways), key=score)
    hits, *_, placed = score(reading)
    if hits < len(sample) / 2 or (keys and not placed):
        text = tr("The keys of {name} do not match the script's states.", name=training.table)
        raise TableUnclear(text, [it for it in training.variables if it != training.table])

    state_of, action_of = np.full((2, len(labels)), UNKNOWN)
    columns = {}
    for key, name in keys.items():
        state, columns[key] = split(name)
        state_of[key] = states.get(state, UNKNOWN)
    if keys and split is _SPLITS[-1]:
        return state_of, None
    columns = {key: column for key, column in columns.items() if state_of[key] != UNKNOWN}
    actions = _actions(fit, columns, [(it[0], state_of[it[0]], *it[1:]) for it in sample])
    for key, column in columns.items():
        action_of[key] = actions.get(column, UNKNOWN)
    return np.where(action_of == UNKNOWN, UNKNOWN, state_of), action_of


def _rows_are_shared(writes: np.ndarray, keys: dict[int, Atoms]) -> bool:
    """Whether each of the first changes puts one value all the way down a column."""
    rows = len({key[:-1] for key in keys.values()})
    first = writes[np.isin(writes["t"], np.unique(writes["t"])[:20])]
    changes = first[["t", "key", "value"]].tolist()
    counts = Counter((t, keys[key][-1:], value) for t, key, value in changes)
    return rows > 2 and set(counts.values()) == {rows}


def _with_their_episodes(
    writes: np.ndarray, steps: np.ndarray
) -> Iterator[tuple[int, dict[str, int], dict[int, set[int]]]]:
    """Each write's key, the step before it, and the actions of that episode in each state."""
    episode = None
    for t, key in writes[["t", "key"]].tolist():
        step = steps[t - 1]
        if step["episode"] != episode:
            episode = step["episode"]
            rows = steps[slice(*np.searchsorted(steps["episode"], [episode, episode + 1]))]
            taken: dict[int, set[int]] = defaultdict(set)
            for state, action in set(rows[["state", "action"]].tolist()):
                taken[state].add(action)
        yield key, {it: int(step[it]) for it in ("state", "action", "next_state")}, taken


def _actions(fit: Fit, columns: dict[int, Atoms], sample: list[tuple]) -> dict[Atoms, int]:
    """A column is named as the action is, unless the script translates it for the environment."""
    names, count = sorted(set(columns.values()), key=str), len(fit.world.actions)
    passed = {atoms(label): action for label, action in fit.actions.items()}
    votes = np.array([[passed.get(name) == it for it in range(count)] for name in names], float)
    votes = votes.reshape(len(names), count)
    if not votes.any():
        for key, state, step, taken in sample:
            for action in taken.get(state, ()) if key in columns else ():
                is_latest = (state, action) == (step["state"], step["action"])
                votes[names.index(columns[key]), action] += is_latest + 1 / len(taken[state])
    rows, actions = linear_sum_assignment(-votes)
    return {names[row]: int(action) for row, action in zip(rows, actions, strict=True)}
