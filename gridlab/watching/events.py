"""Reads what the recorder wrote."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from gridlab.errors import InputError
from gridlab.language import tr
from gridlab.watching.numbering import each
from gridlab.watching.recorder import stream as kinds
from gridlab.watching.recorder.stream import EPISODE, UNSEEN

EVENT = np.dtype([("kind", "f8"), ("first", "f8"), ("second", "f8"), ("third", "f8")])

# `state`, `action` and `reached` are labels.
RAW_STEP = np.dtype(
    [
        ("episode", "i8"),  # from 0
        ("state", "i8"),
        ("action", "i8"),
        ("paid", "f8"),
        ("reward", "f8"),  # the script's own, if it has one
        ("reached", "i8"),
        ("done", "?"),
        ("is_cut", "?"),
        ("follows_reset", "?"),
    ]
)

# Whatever happened to a table. `table`, `writer`, `key` and `reached` are labels.
RAW_WRITE = np.dtype(
    [
        ("t", "i8"),  # the steps before it
        ("kind", "i1"),  # of event
        ("is_update", "?"),
        ("is_over", "?"),
        ("table", "i4"),
        ("writer", "i4"),
        ("key", "i4"),
        ("reached", "i4"),
        ("old", "f8"),
        ("new", "f8"),
        ("reward", "f8"),
    ]
)


class Failure(NamedTuple):
    error: str = ""
    line: int = 0
    cell: int = 0


@dataclass(frozen=True, eq=False)
class Events:
    rows: np.ndarray  # EVENT
    labels: list[Any]

    def of_kind(self, *wanted: int) -> tuple[np.ndarray, np.ndarray]:
        """The events, and for each the number of steps that came before it."""
        chosen = np.isin(self._kinds, wanted, kind="table")
        return self.rows[chosen], self._steps_before[chosen]

    @cached_property
    def _kinds(self) -> np.ndarray:
        return self.rows["kind"].astype(np.int8)

    @cached_property
    def _steps_before(self) -> np.ndarray:
        return np.cumsum(self._kinds < EPISODE)

    @property
    def is_empty(self) -> bool:
        return not len(self.steps) and not self.writes["is_update"].any()

    @property
    def ending(self) -> int | None:
        is_ended = len(self.rows) and self.rows["kind"][-1] == kinds.ENDED
        return int(self.rows["first"][-1]) if is_ended else None

    @property
    def failure(self) -> Failure:
        has_failed = self.ending == kinds.FAILED
        return Failure(*self.labels[int(self.rows["second"][-1])]) if has_failed else Failure()

    @cached_property
    def steps(self) -> np.ndarray:
        """RAW_STEP. If the script broke off, the last is left out: it may be half done."""
        taken = self.rows[self._kinds < EPISODE]
        steps = np.zeros(len(taken) + 1, RAW_STEP)  # one spare, for an episode with no step yet
        steps["action"][:-1], steps["reached"][:-1] = taken["first"], taken["second"]
        steps["paid"][:-1] = steps["reward"][:-1] = taken["third"]
        steps["done"][:-1] = taken["kind"].astype(int) & kinds.TERMINATED
        steps["is_cut"][:-1] = taken["kind"].astype(int) & kinds.TRUNCATED
        steps["state"][1:] = steps["reached"][:-1]
        for kind in (EPISODE, kinds.AT):
            told, places = self.of_kind(kind)
            steps["state"][places] = told["first"]
        own, places = self.of_kind(kinds.PAID)
        steps["reward"][places - 1] = own["first"]
        steps["follows_reset"][self.of_kind(kinds.RESET)[1]] = True
        beginnings = self.of_kind(EPISODE)[1]
        steps["episode"] = np.searchsorted(beginnings, np.arange(len(steps)), side="right") - 1
        return steps[: max(len(taken) - (self.ending != kinds.FINISHED), 0)]

    @cached_property
    def writes(self) -> np.ndarray:
        """RAW_WRITE. A policy's description stands in `key`."""
        rows, t = self.of_kind(
            kinds.WROTE, kinds.CHANGED, kinds.SHOWN, kinds.REPLACED, kinds.POLICY
        )
        writes = np.zeros(len(rows), RAW_WRITE)
        writes["t"], writes["kind"] = t, rows["kind"]
        writes["table"], writes["key"], writes["new"] = rows["first"], rows["second"], rows["third"]
        writes["old"] = writes["reward"] = np.nan
        writes["writer"] = writes["reached"] = UNSEEN
        writes["is_update"] = writes["kind"] == kinds.CHANGED

        hooked, (beside, _) = writes["kind"] == kinds.WROTE, self.of_kind(kinds.BESIDE, kinds.OVER)
        for name, field in (("old", "first"), ("reward", "second"), ("reached", "third")):
            writes[name][hooked] = beside[field]
        writes["is_over"][hooked] = beside["kind"] == kinds.OVER
        writes["writer"][hooked] = writers = writes["table"][hooked]
        writes["table"][hooked] = each(writers, lambda it: self.labels[it]["table"])
        writes["is_update"][hooked] = each(writers, lambda it: self.labels[it]["is_update"])
        return writes[writes["t"] <= len(self.steps)]


class EventReader:
    """Follows a stream while it grows. One thread reads, and any may take the events so far."""

    def __init__(self) -> None:
        self._chunks: list[bytes] = []
        self._labels: list[Any] = []
        self.episodes = self.writes = 0

    def read(self, file: BinaryIO) -> bool:
        """All the chunks that are whole. Says whether there was one."""
        had, whole = len(self._chunks), file.tell()
        try:
            while (line := file.readline()).endswith(b"\n"):
                head = json.loads(line)
                chunk = file.read(8 * head["count"])
                if len(chunk) < 8 * head["count"]:
                    break
                kind = np.frombuffer(chunk, EVENT)["kind"]
                self._labels += map(_hashable, head["labels"])
                self._chunks.append(chunk)
                self.episodes += int((kind == EPISODE).sum())
                self.writes += int((kind == kinds.WROTE).sum())
                whole = file.tell()
        except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
            raise damaged() from None
        file.seek(whole)
        return len(self._chunks) > had

    def events(self) -> Events:
        rows = np.frombuffer(b"".join(self._chunks[:]), EVENT)
        if len(again := np.flatnonzero(rows["kind"] == kinds.AGAIN)):
            steps = np.flatnonzero(rows["kind"] < EPISODE)
            inner = np.searchsorted(steps, again) - 1 - rows["first"][again]
            rows = np.delete(rows, steps[np.isin(np.arange(len(steps)), inner)])
        return Events(rows, self._labels[:])


def damaged() -> InputError:
    return InputError(tr("The record is damaged"))


def check_sound(events: Events) -> None:
    """Of a file: that each field which should be a label is one, of the right kind."""
    labels = events.labels

    def named(field: str, *wanted: int) -> Iterator[Any]:
        for number in np.unique(events.of_kind(*wanted)[0][field]).tolist():
            if number % 1 or not 0 <= number < len(labels):
                raise KeyError(number)
            yield labels[int(number)]

    steps, changes = range(EPISODE), (kinds.CHANGED, kinds.SHOWN)
    saved = [*range(kinds.ENDED + 1), kinds.AGAIN, kinds.RESET]  # a notebook's record has no hooks
    try:
        is_sound = bool(np.isin(events.rows["kind"], saved).all())
        hash((*named("first", *steps, EPISODE, kinds.AT), *named("second", *steps, *changes)))
        tables, places = list(named("first", *changes)), list(named("third", EPISODE))
        names = [*tables, *(part for calls, variables in places for part in (calls, variables))]
        is_sound &= (
            (not len(events.of_kind(*steps)[0]) or 0 in events.of_kind(EPISODE)[1])
            and all(len(it) == 2 for it in tables)
            and all(isinstance(it, tuple) and {*map(type, it)} <= {str} for it in names)
            and all({"name", "tells_cuts"} <= told.keys() for told in named("second", EPISODE))
        )
    except (ValueError, TypeError, KeyError, AttributeError):
        is_sound = False
    if not is_sound:
        raise damaged()


def _hashable(label: Any) -> Any:
    if isinstance(label, dict):
        return {key: it if key == "world" else _hashable(it) for key, it in label.items()}
    return tuple(map(_hashable, label)) if isinstance(label, list) else label
