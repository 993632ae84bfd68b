"""Divides what a script did into trainings: the episodes in which one table learned."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from gridlab.errors import InputError
from gridlab.language import tr
from gridlab.watching.events import Events
from gridlab.watching.questions import TableUnclear
from gridlab.watching.recorder.stream import CHANGED, EPISODE, IN_SIGHT, SHOWN

MOST_TRAININGS = 20

# `key` is a label, and `t` counts the training's steps. A write is new at the key's first sight.
WRITE = np.dtype([("t", "i8"), ("key", "i8"), ("value", "f8"), ("is_new", "?")])


@dataclass(frozen=True, eq=False)
class Training:
    names: tuple[str, ...]  # the table's, then its owner's class and the calling functions
    variables: list[str]  # all that could have been the table
    labels: list[Any]
    told: Mapping[str, Any]  # by the environment
    steps: np.ndarray  # RAW_STEP
    writes: np.ndarray  # WRITE

    @property
    def table(self) -> str:
        return self.names[0]

    @property
    def title(self) -> str:
        """Such as "Q in sarsa()", or "SarsaAgent.Q"."""
        table, owner, *calls = self.names
        if owner != "NoneType":
            return f"{owner}.{table.rpartition('.')[2]}"
        function = next((name for name in calls if name.isidentifier()), None)
        return tr("{table} in {function}()", table=table, function=function) if function else table

    @property
    def episodes(self) -> int:
        return len(np.unique(self.steps["episode"]))


def find_trainings(events: Events, table: str = "") -> list[Training]:
    """In the order in which they began. `table` names the variable, where several could be it."""
    if not len(events.steps):
        raise InputError(
            tr(
                "No step was recorded. The script must train on an environment: one of Gymnasium "
                "or gym, or a class of its own with the methods reset and step."
            )
        )
    script = _Script(events)
    tables = [it for it in script.tables if _is_called(events.labels[it][0], table)]
    learning = [it for it in tables if script.learns(it)][: 3 * MOST_TRAININGS]
    found = [each for it in learning or tables[:1] for each in script.trainings(it, learning)]
    if not found:
        raise _no_table(script.variables, table)
    found = sorted(found, key=lambda it: it.steps["episode"][0])[:MOST_TRAININGS]
    first = found[0].steps["episode"]
    rivals = [it.table for it in found if np.isin(first, it.steps["episode"]).mean() > 0.5]
    if len(rivals) > 1:
        question = tr(
            "Which is the table of values: {names}? Name it (--table).", names=", ".join(rivals)
        )
        raise TableUnclear(question, rivals)
    return found


def _is_called(name: str, wanted: str) -> bool:
    return not wanted or wanted in (name, name.rpartition(".")[2])


def _no_table(names: list[str], wanted: str) -> TableUnclear:
    if wanted:
        text = tr("No table named {name} was in reach when the script took a step.", name=wanted)
    else:
        text = tr(
            "No table of values was found. It must be an array, lists or a dictionary of numbers, "
            "in a variable or an attribute."
        )
    if names:
        text += " " + tr("If it is one of {names}, name it (--table).", names=", ".join(names))
    return TableUnclear(text, names)


class _Script:
    def __init__(self, events: Events) -> None:
        self.labels, self.steps = events.labels, events.steps
        episodes, beginnings = events.of_kind(EPISODE)
        self.envs, self.places = episodes["second"].astype(int), episodes["third"].astype(int)
        sights, sighted_at = events.of_kind(IN_SIGHT)
        self.sighted = sights["first"].astype(int)
        self.sighted_in = np.searchsorted(beginnings, sighted_at, side="right") - 1
        self.tables = list(dict.fromkeys(self.sighted.tolist()))
        names = (name for place in np.unique(self.places) for name in self.labels[place][1])
        self.variables = list(dict.fromkeys(names))

        written, t = events.of_kind(CHANGED, SHOWN)
        writes = np.zeros(len(t), WRITE)
        writes["t"], writes["key"], writes["value"] = t, written["second"], written["third"]
        writes["is_new"] = written["kind"] == SHOWN
        self.writes: dict[int, np.ndarray] = {}
        self.changed_in: dict[int, np.ndarray] = {}
        first_sights = np.unique(self.sighted, return_index=True)
        born = dict(zip(first_sights[0].tolist(), sighted_at[first_sights[1]], strict=True))
        order = np.argsort(written["first"], kind="stable")
        numbers = written["first"][order]
        for table in self.tables:
            own = writes[order[slice(*np.searchsorted(numbers, [table, table + 1]))]]
            own = self.writes[table] = own[own["t"] <= len(self.steps)]
            later = own["t"][own["t"] > born[table]]
            self.changed_in[table] = np.unique(self.steps["episode"][later - 1])

    def learns(self, table: int) -> bool:
        """A table that only ever goes up by whole numbers counts visits."""
        values = self.writes[table]["value"]
        counts = (
            len(values)
            and values.min() >= 0
            and 20 < values.max() < np.inf
            and not (values % 1).any()
        )
        is_named_q = "q" in self.labels[table][0].lower()
        return len(self.changed_in[table]) > 0 and (is_named_q or not counts)

    def trainings(self, table: int, learning: list[int]) -> Iterator[Training]:
        episodes = self._episodes_of(table, learning)
        is_own = np.isin(self.steps["episode"], episodes)
        if not is_own.any():
            return
        writes = self.writes[table].copy()
        writes["t"] = np.append(0, is_own.cumsum())[writes["t"]]
        told = self.labels[self.envs[episodes[0]]]
        for whole in _between_wipes(self.steps[is_own], writes):
            for calls, steps, part in self._by_function(*whole):
                yield Training(
                    (*self.labels[table], *calls), self.variables, self.labels, told, steps, part
                )

    def _by_function(self, steps: np.ndarray, writes: np.ndarray) -> Iterator[tuple]:
        """One function may train a table further that another has trained, by another method."""
        places, place_of = np.unique(self.places[steps["episode"]], return_inverse=True)
        calls = [self.labels[place][0] for place in places]
        function_of = np.array([calls.index(it) for it in calls])[place_of]
        starts = np.flatnonzero(np.diff(function_of, prepend=-1)).tolist()
        if len(starts) > len(set(calls)):  # they take turns
            starts = [0]
        for start, end in zip(starts, [*starts[1:], len(steps)], strict=True):
            part = writes[writes["t"] <= end]
            part["t"] = (part["t"] - start).clip(0)
            yield calls[place_of[start]], steps[start:end], part

    def _episodes_of(self, table: int, learning: list[int]) -> np.ndarray:
        """Those in which it changed, and the quiet ones that the same lines of code played. The
        others are tests, or another table's."""
        changed = self.changed_in[table]
        if not len(changed):
            return self.sighted_in[self.sighted == table]
        is_claim = np.zeros(len(self.sighted), bool)
        for each in learning:
            mine = np.flatnonzero(self.sighted == each)
            places = self.places[self.changed_in[each]]
            is_claim[mine] = np.isin(self.places[self.sighted_in[mine]], places)
        episodes, nearest = np.unique(self.sighted_in[is_claim], return_index=True)
        claimed = episodes[self.sighted[is_claim][nearest] == table]
        busy = np.concatenate([self.changed_in[each] for each in learning])
        return np.union1d(changed, np.setdiff1d(claimed, busy))


def _between_wipes(steps: np.ndarray, writes: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
    """A script may wipe its table and train again. The wipe hides the last episode's updates."""
    first = writes[writes["t"] == 0]
    blank = first["value"][0] if len(first) and np.ptp(first["value"]) == 0 else np.nan
    changes = writes[~writes["is_new"]]
    blanked = np.bincount(changes["t"][changes["value"] == blank], minlength=len(steps) + 1)
    is_wipe = (blanked >= 5) & (blanked == np.bincount(changes["t"], minlength=len(steps) + 1))
    wipes = [t for t in np.flatnonzero(is_wipe[:-1]) if np.ptp(steps["episode"][t - 1 : t + 1])]
    start = 0
    for wipe in [*wipes[:MOST_TRAININGS], None]:
        last = None if wipe is None else steps["episode"][wipe - 1]
        end = len(steps) if last is None else int(np.searchsorted(steps["episode"], last))
        part = writes[(writes["t"] > start) & (writes["t"] <= end)]
        part["t"] -= start
        if end > start:
            yield steps[start:end], np.concatenate([first, part])
        start = int(wipe or 0)
