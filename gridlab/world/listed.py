"""A world that is a list of transitions."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import cached_property
from itertools import chain, islice
from typing import Any, Self

import numpy as np

from gridlab.errors import InputError, quoted, suggestion
from gridlab.language import tr
from gridlab.world.dynamics import OUTCOME, Dynamics
from gridlab.world.listed_keys import KeyFault, ListedKeys
from gridlab.world.mdp import MDP, Action, Name, written
from gridlab.world.names import Numbering, as_name
from gridlab.world.table import (
    Row,
    Table,
    listed_rows,
    table_of_arrays,
    table_of_outcomes,
    table_of_rows,
)
from gridlab.world.table_faults import Inspection, RowFault

MAX_KEPT_ROWS = 100_000  # a larger world keeps only its arrays, and has no text for a world file
_MOST_FAULTS = 200
MAX_DRAFT_ROWS = 20_000  # in a longer table, each edit would be a wait


class ListedMDP(MDP):
    """A row is a state, an action, the next state, its probability, its reward, and perhaps the
    reward's standard deviation. The `keys` are those of a world file, such as `start` and `gamma`.

    Worlds that differ only in the `places` of their states are equal, since runs cannot tell.
    """

    built_in = ""  # the name under which gridlab computes these transitions, if it does
    faults: tuple[RowFault, ...] = ()  # only a draft has any
    typed_rows: tuple[Row, ...] | None = None  # as they were given, with their fractions

    def __init__(self, rows: Iterable[Row], start: Any = None, **keys: Any) -> None:
        self._read(listed_rows(rows), ListedKeys.of({"start": start, **keys}), is_draft=False)

    @classmethod
    def draft(cls, rows: Iterable[Row], **keys: Any) -> Self:
        """A world that is still being typed. It can be drawn, but not run while it has `faults`."""
        world = cls.__new__(cls)
        listed = listed_rows(rows)
        world._read(listed, ListedKeys.of(keys), is_draft=len(listed) <= MAX_DRAFT_ROWS)
        return world

    @classmethod
    def from_arrays(cls, P: Any, R: Any, start: Any = None, **keys: Any) -> Self:
        """P[action, state, next state], and R[state, action] or R like P."""
        given = ListedKeys.of(keys)
        table = table_of_arrays(P, R, given.states, given.actions)
        return cls.from_table(table, start=start, **keys)

    @classmethod
    def from_outcomes(cls, P: Any, **keys: Any) -> Self:
        """P[state][action] lists (probability, next state, reward, terminated)."""
        return cls.from_table(table_of_outcomes(P), **keys)

    @classmethod
    def from_gymnasium(cls, env: Any) -> Self:
        """Any environment with `P`, in its own numbering."""
        inner, spec = getattr(env, "unwrapped", env), getattr(env, "spec", None)
        name = spec.id if spec else type(inner).__name__
        if not hasattr(inner, "P"):
            raise InputError(tr("{name} has no table of transitions, P", name=name))
        world = cls.from_outcomes(inner.P, name=name)
        odds = np.ravel(getattr(inner, "initial_state_distrib", ()))
        return world.replace(starts=[(state, odds[state]) for state in np.flatnonzero(odds)])

    @classmethod
    def from_table(cls, table: Table, built_in: str = "", **keys: Any) -> Self:
        world = cls.__new__(cls)
        world.built_in = built_in
        given = ListedKeys.of(keys | {"states": (), "actions": ()})  # the table has their order
        for fault in _faults(Inspection(table), are_states_listed=True):
            raise fault
        world._build(table, given)
        return world

    def _read(self, rows: list[Row], keys: ListedKeys, is_draft: bool) -> None:
        table = table_of_rows(rows, keys.states, keys.actions)
        inspection = Inspection(table, rows)
        faults = _faults(inspection, bool(keys.states))
        self.faults = tuple(islice(faults, _MOST_FAULTS if is_draft else 1))
        if self.faults and not is_draft:
            raise self.faults[0]
        if len(rows) <= MAX_KEPT_ROWS:
            self.typed_rows = _kept(rows, table)
        if not is_draft:
            self._build(table, keys)
            return
        table = table.only(inspection.is_sound)
        try:
            self._build(table, keys)
        except InputError as error:
            self.faults += (RowFault(str(error)),)
            if not table.chance.any():  # until it has a whole row, its graph shows what one is
                table = table_of_rows([(tr("state"), tr("action"), tr("next state"), 1, 0)])
            self._build(table, ListedKeys())
            self.keys = keys

    def _build(self, table: Table, keys: ListedKeys) -> None:
        if not table.chance.any():
            raise InputError(tr("This world has no transitions yet"))
        if not table.chance.all():
            table = table.only(table.chance > 0)
        if (np.diff(table.pair) < 0).any():
            table = table.only(np.argsort(table.pair, kind="stable"))
        pairs, shape = table.pair, (len(table.states), len(table.actions))
        counts = np.bincount(pairs, minlength=shape[0] * shape[1]).reshape(shape)
        outcomes = np.zeros(len(pairs), OUTCOME)
        outcomes["reward"] = table.reward + 0.0  # which turns -0.0 into 0.0
        outcomes["next_state"] = outcomes["landed"] = table.next_state
        outcomes["terminated"] = table.ends | (counts.sum(axis=1) == 0)[table.next_state]
        # Rounding is left alone, so that a world that is read again keeps every digit. So are a
        # draft's sums, so that its graph shows what was typed.
        sums = np.bincount(pairs, table.chance)
        sums[(np.abs(sums - 1) < 1e-12) | bool(self.faults)] = 1

        self._states, self._action_names = table.states, table.actions
        self._actions = tuple(Action(written(it), written(it)) for it in table.actions)
        self._dynamics = Dynamics.of(
            counts, outcomes, table.chance / sums[pairs], [0], deviations=table.deviation
        )
        self._take_keys(keys, has_new_starts=True)

    def _take_keys(self, keys: ListedKeys, has_new_starts: bool) -> None:
        self.keys = keys
        parts = {len(it) if isinstance(it, tuple) else 1 for it in self._acting if keys.axes}
        if parts - {len(keys.axes)}:
            message = tr(
                "axes has {count} names, but a state has {parts} parts",
                count=len(keys.axes),
                parts=max(parts - {len(keys.axes)}),
            )
            raise KeyFault(message, "axes")
        if has_new_starts:
            model, odds = self._dynamics, self._start_odds()
            self._dynamics = Dynamics.of(
                model.counts, model.outcomes, model.chances, *odds, model.deviations
            )

    def _start_odds(self) -> tuple[np.ndarray, np.ndarray]:
        keys, has_actions = self.keys, self.has_actions
        key = "starts" if keys.starts else "start"
        if keys.starts and keys.start is not None:
            raise KeyFault(tr("Give either start or starts, not both"), key)
        given = keys.starts if keys.start is None else [(keys.start, 1.0)]
        odds = np.zeros(self.size) if given else has_actions.astype(float)
        numbers = {written(name): n for n, name in enumerate(self._states if given else ())}
        for name, chance in given:
            if (state := numbers.get(written(name))) is None:
                message = tr("The start {name} is not a state.", name=quoted(name))
                raise KeyFault(f"{message} {_hint(name, self._states)}", key)
            if chance and not has_actions[state]:
                message = tr("The start {name} has no rows, so it is terminal", name=quoted(name))
                raise KeyFault(message, key)
            odds[state] += chance
        return np.flatnonzero(odds), odds[odds > 0]

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.keys.name

    @property
    def gamma(self) -> float:  # type: ignore[override]
        return self.keys.gamma

    @property
    def axes(self) -> tuple[str, ...]:
        return self.keys.axes

    @property
    def action_axis(self) -> str:
        return self.keys.action_axis

    @property
    def places(self) -> dict[Name, tuple[float, float]]:
        """Where states were dragged to in the graph."""
        known = set(self._states) if self.keys.places else ()
        return {name: (x, y) for name, x, y in self.keys.places if name in known}

    @property
    def dynamics(self) -> Dynamics:
        return self._dynamics

    @property
    def state_names(self) -> tuple[Name, ...]:
        return self._states

    @property
    def actions(self) -> tuple[Action, ...]:
        return self._actions

    @property
    def action_names(self) -> tuple[Name, ...]:
        return self._action_names

    @cached_property
    def state_numbering(self) -> Numbering:
        return Numbering(self._states)

    @cached_property
    def action_numbering(self) -> Numbering:
        return Numbering(self.action_names)

    def state(self, name: Any) -> int:
        if (state := self.state_numbering.find(name)) is None:
            message = tr("There is no state {name}.", name=quoted(name))
            raise InputError(f"{message} {_hint(name, self._states)}")
        return state

    def action(self, name: Any) -> int:
        """The number of the action with this name."""
        if (action := self.action_numbering.find(name)) is None:
            message = tr("There is no action {name}.", name=quoted(name))
            raise InputError(f"{message} {_hint(name, self.action_names)}")
        return action

    def replace(self, **keys: Any) -> Self:
        """`start` takes the place of `starts`, and the other way round."""
        has_new_starts = bool(keys.keys() & {"start", "starts"})
        kept = dict(self.keys) | ({"start": None, "starts": ()} if has_new_starts else {})
        if self.faults or keys.keys() & {"transitions", "states", "actions"}:
            if self.typed_rows is None:
                kept |= {"states": self._states, "actions": self.action_names}
            rows = keys.pop("transitions") if "transitions" in keys else self.rows
            return (self.draft if self.faults else type(self))(rows, **kept | keys)
        changed = copy(self)
        changed._take_keys(ListedKeys.of(kept | keys), has_new_starts)
        return changed

    @property
    def fault(self) -> str:
        return str(self.faults[0]) if self.faults else ""

    @property
    def table(self) -> Table:
        model = self._dynamics
        state, action = np.divmod(model.pairs.astype(np.int32), len(self._actions))
        reached, reward = model.outcomes["next_state"], model.outcomes["reward"]
        deviation = model.deviations if len(model.deviations) else 0.0
        ends = model.outcomes["terminated"] & self.has_actions[reached]
        columns = state, action, reached, model.chances, reward, deviation, ends
        return Table.of(self._states, self.action_names, *columns)

    @property
    def has_rows(self) -> bool:
        """Whether `rows` can stand for it: it is small, and only terminals end its episodes."""
        is_small = len(self._dynamics.outcomes) <= MAX_KEPT_ROWS
        return self.typed_rows is not None or (is_small and not self.table.ends.any())

    @property
    def is_editable(self) -> bool:
        return len(self._dynamics.outcomes) <= MAX_DRAFT_ROWS and self.has_rows

    @property
    def rows(self) -> tuple[Row, ...]:
        if self.typed_rows is not None:
            return self.typed_rows
        if not self.has_rows:
            raise InputError(tr("This world cannot be listed in a world file. Save a run of it."))
        states, actions, *columns, _ = self.table
        return tuple(
            (states[state], actions[action], states[reached], chance, reward, deviation)[
                : 6 if deviation else 5
            ]
            for state, action, reached, chance, reward, deviation in zip(
                *(np.asarray(column).tolist() for column in columns), strict=True
            )
        )

    @property
    def _acting(self) -> Iterator[Name]:
        return (self._states[state] for state in np.flatnonzero(self.has_actions))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ListedMDP):
            return NotImplemented
        ours: Any = self._dynamics
        theirs: Any = other._dynamics
        return self._identity == other._identity and (
            ours is theirs or all(map(np.array_equal, ours, theirs))
        )

    @property
    def _identity(self) -> object:
        said = self.name, self.gamma, self.axes, self.action_axis
        return said, self._states, self.action_names, len(self.faults)

    def __hash__(self) -> int:
        return hash((self.name, self.gamma, self.size, len(self._dynamics.outcomes)))

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        return f"<MDP{name}: {self.size} states, {len(self._actions)} actions, γ {self.gamma:g}>"


def _faults(inspection: Inspection, are_states_listed: bool) -> Iterator[RowFault]:
    names = inspection.of_names(are_states_listed)
    return chain(inspection.of_cells(), inspection.of_sums(), names)


def _kept(rows: Sequence[Row], table: Table) -> tuple[Row, ...]:
    """In plain types, which the caller cannot change afterward."""
    amounts = zip(*(column.tolist() for column in table[5:8]), strict=True)
    return tuple(
        (
            *(_kept_name(cell) for cell in row[:3]),
            *(
                it if isinstance(it, str) else read
                for it, read in zip(row[3:], numbers, strict=False)
            ),
        )
        for row, numbers in zip(rows, amounts, strict=True)
    )


def _kept_name(cell: object) -> Name:
    if type(cell) is str or type(cell) is int:
        return cell
    return str(cell) if (name := as_name(cell)) is None else name


def _hint(name: object, names: Sequence[Name]) -> str:
    if len(names) <= 30:
        return suggestion(str(name), map(written, names))
    return tr("They go from {first} to {last}.", first=written(names[0]), last=written(names[-1]))
