"""Transitions as columns of numbers, read from rows, from arrays or from Gymnasium's `P`."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from operator import itemgetter
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np

from gridlab.errors import InputError, quoted
from gridlab.language import later, tr
from gridlab.world.mdp import Name
from gridlab.world.names import as_name

MAX_STATES, MAX_ACTIONS, MAX_OUTCOMES = 100_000, 256, 2_500_000
MAX_PAIRS = 4_200_000  # states times actions: the entries of a Q-table
NO_NAME = -1

# State, action, next state, probability, reward, and perhaps the reward's standard deviation.
Row = Sequence[Any]

_DECIMAL = r"[-+]?(?:[0-9]++[.,]?[0-9]*+|[.,][0-9]++)(?:[eE][-+]?[0-9]++)?"
_AMOUNT = re.compile(rf"({_DECIMAL}) *+(?:/ *+({_DECIMAL})|(%))?")


class Table(NamedTuple):
    """Nothing in it is checked yet: a cell that could not be read is NO_NAME or NaN."""

    states: tuple[Name, ...]
    actions: tuple[Name, ...]
    state: np.ndarray  # this and the rest have an entry for each row
    action: np.ndarray
    next_state: np.ndarray
    chance: np.ndarray
    reward: np.ndarray
    deviation: np.ndarray
    ends: np.ndarray  # whether it ends the episode even where the next state has actions

    @classmethod
    def of(cls, states: Iterable[Name], actions: Iterable[Name], *columns: Any) -> "Table":
        """A column may be one number for all rows, and the last two may be left out."""
        whole = np.broadcast_arrays(*[*columns, *(0.0, False)[len(columns) - 5 :]])
        return cls(tuple(states), tuple(actions), *whole)

    @property
    def pair(self) -> np.ndarray:
        return self.state * len(self.actions) + self.action

    def only(self, rows: np.ndarray) -> "Table":
        return Table(self.states, self.actions, *(column[rows] for column in self[2:]))


def check_limits(states: int = 0, actions: int = 0, outcomes: int = 0) -> None:
    for count, limit, refusal in (
        (states, MAX_STATES, later("It has more than the limit of {limit:,} states")),
        (actions, MAX_ACTIONS, later("It has more than the limit of {limit:,} actions")),
        (outcomes, MAX_OUTCOMES, later("It has more than the limit of {limit:,} outcomes")),
        (states * actions, MAX_PAIRS, later("States times actions pass the limit of {limit:,}")),
    ):
        if count > limit:
            raise InputError(tr(refusal, limit=limit))


def listed_rows(rows: Iterable[Row]) -> list[Row]:
    if hasattr(rows, "itertuples"):  # a DataFrame would give the names of its columns
        rows = rows.itertuples(index=False)
    if isinstance(rows, str | Mapping) or not isinstance(rows, Iterable):
        raise InputError(tr("transitions must be a list of rows, not {value}", value=quoted(rows)))
    listed = list(islice(rows, MAX_OUTCOMES + 1))
    check_limits(outcomes=len(listed))
    kinds = tuple(it for it in set(map(type, listed)) if issubclass(it, list | tuple | np.ndarray))
    if set(map(type, listed)) != set(kinds) or not set(map(len, listed)) <= {5, 6}:
        number, row = next(
            (number, row)
            for number, row in enumerate(listed, 1)
            if not isinstance(row, kinds) or len(row) not in (5, 6)
        )
        raise InputError(
            tr(
                "Row {row} must be [state, action, next state, probability, reward], not {value}",
                row=number,
                value=quoted(row),
            )
        )
    return listed


def table_of_rows(
    rows: Sequence[Row], states: Sequence[Name] = (), actions: Sequence[Name] = ()
) -> Table:
    """Names are numbered as they first appear, unless `states` and `actions` list them."""
    states, visited = _numbered(list(chain.from_iterable(map(itemgetter(0, 2), rows))), states)
    actions, action = _numbered(list(map(itemgetter(1), rows)), actions)
    check_limits(len(states), len(actions))
    chance, reward = (_amounts(list(map(itemgetter(place), rows))) for place in (3, 4))
    deviation: Any = 0.0
    if 6 in set(map(len, rows)):
        deviation = _amounts([row[5] if len(row) == 6 else 0 for row in rows])
    return Table.of(states, actions, visited[::2], action, visited[1::2], chance, reward, deviation)


def _numbered(cells: list[Any], listed: Sequence[Name]) -> tuple[tuple[Name, ...], np.ndarray]:
    if not (kinds := set(map(type, cells))) <= {str, int}:
        cells = list(map(tuple, cells)) if kinds == {list} else cells
        try:
            set(cells)
        except TypeError:  # lists and arrays cannot be keys
            cells = [as_name(cell) for cell in cells]
        if bool in kinds:  # as a key, True would pass for 1
            cells = [None if isinstance(cell, bool) else cell for cell in cells]
    distinct = dict.fromkeys(cells)
    check_limits(states=len(distinct))
    names = {cell: as_name(cell) for cell in distinct}
    order = tuple(listed or dict.fromkeys(name for name in names.values() if name is not None))
    places: dict[Name | None, int] = {name: number for number, name in enumerate(order)}
    numbers = {cell: places.get(name, NO_NAME) for cell, name in names.items()}
    return order, np.fromiter(map(numbers.__getitem__, cells), np.int32, len(cells))


def _amounts(cells: list[Any]) -> np.ndarray:
    if set(map(type, cells)) <= {float, np.float64}:
        return np.array(cells, float)
    return np.fromiter(map(as_amount, cells), float, len(cells))


def as_amount(cell: Any) -> float:
    """A number, or text such as "2/3", "0,5" or "10%". NaN for anything else."""
    try:
        if not isinstance(cell, str):
            return math.nan if isinstance(cell, bool) else float(cell)
        plain = normalize("NFKC", cell).strip().replace("−", "-").replace("。", ".")
        if found := _AMOUNT.fullmatch(plain):
            above, below = found[1], found[2] or ("100" if found[3] else "1")
            return float(above.replace(",", ".")) / float(below.replace(",", "."))
    except (TypeError, ValueError, ArithmeticError):
        pass
    return math.nan


def table_of_arrays(
    P: Any, R: Any, states: Sequence[Name] = (), actions: Sequence[Name] = ()
) -> Table:
    """A row of zeros, or a reward of −∞, is an action that the state lacks."""
    P, R = _as_array(P, "P"), _as_array(R, "R")
    if P.ndim != 3 or P.shape[1] != P.shape[2]:
        raise InputError(
            tr("P must be [action, state, next state], but its shape is {shape}", shape=P.shape)
        )
    count, size, _ = P.shape
    if R.shape not in ((size, count), P.shape):
        raise InputError(
            tr(
                "R must be [state, action], {wanted}, or like P, but its shape is {shape}",
                wanted=(size, count),
                shape=R.shape,
            )
        )
    if len(states) not in (0, size) or len(actions) not in (0, count):
        raise InputError(tr("P has {size} states and {count} actions", size=size, count=count))
    check_limits(size, count)
    check_limits(outcomes=int(np.count_nonzero(P)))
    state, action, reached = np.nonzero(P.swapaxes(0, 1))
    reward = (R[state, action] if R.ndim == 2 else R[action, state, reached]).astype(float)
    chance = P[action, state, reached].astype(float)
    names = states or range(size), actions or range(count)
    table = Table.of(*names, state, action, reached, chance, reward)
    lacking = table.pair[reward == -np.inf]
    return table.only(~np.isin(table.pair, lacking)) if lacking.size else table


def _as_array(numbers: Any, key: str) -> np.ndarray:
    try:
        is_ready = isinstance(numbers, np.ndarray) and numbers.dtype.kind in "fiub"
        return np.asarray(numbers, None if is_ready else float)
    except (TypeError, ValueError):
        raise InputError(tr("{key} must be an array of numbers", key=key)) from None


def table_of_outcomes(P: Any) -> Table:
    """P[state][action] lists (probability, next state, reward, terminated), as in Gymnasium."""
    try:
        check_limits(states=len(P))
        outcomes = (
            ((state, action, reached, chance, reward), any(flags))
            for state, by_action in _items(P)
            for action, listed in _items(by_action)
            for chance, reached, reward, *flags in listed
        )
        found = list(islice(outcomes, MAX_OUTCOMES + 1))
        rows, ends = listed_rows(row for row, _ in found), [ends for _, ends in found]
        states = _in_own_order(chain((state for state, _ in _items(P)), map(itemgetter(2), rows)))
        actions = _in_own_order(map(itemgetter(1), rows))
    except InputError:
        raise
    except (TypeError, ValueError):
        raise InputError(
            tr("P[state][action] must list (probability, next state, reward, terminated)")
        ) from None
    table = table_of_rows(rows, states, actions)._replace(ends=np.array(ends, bool))
    # Gymnasium writes a terminal as a state in which every action stays, pays 0 and ends.
    goes_on = ~(table.ends & (table.state == table.next_state) & (table.reward == 0))
    return table.only(np.isin(table.state, table.state[goes_on]))


def _items(entries: Any) -> Iterable[tuple[Any, Any]]:
    return entries.items() if isinstance(entries, Mapping) else enumerate(entries)


def _in_own_order(keys: Iterable[object]) -> Sequence[Name]:
    """Numbers from 0 up keep their places, even if some are left out."""
    names = [name for name in map(as_name, dict.fromkeys(keys)) if name is not None]
    numbers = [name for name in names if isinstance(name, int) and 0 <= name < MAX_STATES]
    return range(max(numbers) + 1) if 0 < len(numbers) == len(names) else names
