"""Reads what the recorder wrote."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from typing import Any

import numpy as np

from gridlab.errors import InputError
from gridlab.language import tr
from gridlab.watching.recorder.stream import (
    AT,
    CHANGED,
    ENDED,
    EPISODE,
    FINISHED,
    IN_SIGHT,
    SHOWN,
    TERMINATED,
)

EVENT = np.dtype([("kind", "f8"), ("first", "f8"), ("second", "f8"), ("third", "f8")])

# `state`, `action` and `reached` are labels.
RAW_STEP = np.dtype(
    [
        ("episode", "i8"),  # from 0
        ("state", "i8"),
        ("action", "i8"),
        ("reward", "f8"),
        ("reached", "i8"),
        ("done", "?"),
    ]
)


@dataclass(frozen=True, eq=False)
class Events:
    rows: np.ndarray  # EVENT
    labels: list[Any]

    def of_kind(self, *kinds: int) -> tuple[np.ndarray, np.ndarray]:
        """The events, and for each the number of steps that came before it."""
        chosen = np.isin(self.rows["kind"], kinds)
        return self.rows[chosen], self._steps_before[chosen]

    @cached_property
    def _steps_before(self) -> np.ndarray:
        return np.cumsum(self.rows["kind"] < EPISODE)

    @property
    def step_count(self) -> int:
        return int(self._steps_before[-1]) if len(self.rows) else 0

    @property
    def ending(self) -> int | None:
        is_ended = len(self.rows) and self.rows["kind"][-1] == ENDED
        return int(self.rows["first"][-1]) if is_ended else None

    @cached_property
    def steps(self) -> np.ndarray:
        """RAW_STEP. If the script broke off, the last is left out: it may be half done."""
        taken = self.rows[self.rows["kind"] < EPISODE]
        steps = np.zeros(len(taken) + 1, RAW_STEP)  # one spare, for an episode with no step yet
        steps["action"][:-1], steps["reached"][:-1] = taken["first"], taken["second"]
        steps["reward"][:-1] = taken["third"]
        steps["done"][:-1] = taken["kind"].astype(int) & TERMINATED
        steps["state"][1:] = steps["reached"][:-1]
        for kind in (EPISODE, AT):
            told, places = self.of_kind(kind)
            steps["state"][places] = told["first"]
        beginnings = self.of_kind(EPISODE)[1]
        if len(beginnings) > 1 and self.labels[steps["state"][0]] is None:
            # With no reset before it, the first episode began where the others do.
            steps["state"][0] = np.bincount(steps["state"][beginnings[1:]]).argmax()
        steps["episode"] = np.searchsorted(beginnings, np.arange(len(steps)), side="right") - 1
        return steps[: max(len(taken) - (self.ending != FINISHED), 0)]


def read_events(data: bytes) -> Events:
    """A last chunk that was only half written is left out."""
    file, chunks = BytesIO(data), []
    labels: list[Any] = []
    try:
        while (line := file.readline()).endswith(b"\n"):
            head = json.loads(line)
            chunk = file.read(8 * head["count"])
            if len(chunk) < 8 * head["count"]:
                break
            labels += map(_hashable, head["labels"])
            chunks.append(chunk)
        events = Events(np.frombuffer(b"".join(chunks), EVENT), labels)
        is_sound = _is_sound(events)
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError):
        is_sound = False
    if not is_sound:
        raise InputError(tr("The record is damaged"))
    return events


def _is_sound(events: Events) -> bool:
    """Whether each field that should be a label is one, of the right kind."""
    labels = events.labels

    def named(field: str, *kinds: int) -> Iterator[Any]:
        for number in np.unique(events.of_kind(*kinds)[0][field]).tolist():
            if number % 1 or not 0 <= number < len(labels):
                raise KeyError(number)
            yield labels[int(number)]

    steps = range(EPISODE)
    hash((*named("first", *steps, EPISODE, AT), *named("second", *steps, CHANGED, SHOWN)))
    tables = list(named("first", CHANGED, SHOWN, IN_SIGHT))
    places = list(named("third", EPISODE))
    names = [*tables, *(part for calls, variables in places for part in (calls, variables))]
    return (
        bool(np.isin(events.rows["kind"], range(ENDED + 1)).all())
        and (not events.step_count or 0 in events.of_kind(EPISODE)[1])
        and all(tables)
        and all(isinstance(it, tuple) and {*map(type, it)} <= {str} for it in names)
        and all(
            isinstance(told, dict) and {"name", "tells_cuts"} <= told.keys()
            for told in named("second", EPISODE)
        )
    )


def _hashable(label: Any) -> Any:
    return tuple(map(_hashable, label)) if isinstance(label, list) else label
