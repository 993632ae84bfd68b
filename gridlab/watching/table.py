"""Puts a training's table, and the lines that wrote to it, into a world's numbers."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gridlab.methods.records import NONE
from gridlab.watching.numbering import Atoms, atoms
from gridlab.watching.record import WRITE, Declared, Line
from gridlab.watching.recorder.stream import CHANGED, REPLACED, SHOWN, UNSEEN, WROTE
from gridlab.watching.trainings import Training


class Named(dict[int, Atoms]):
    """The atoms of each label, worked out when they are first needed."""

    def __init__(self, labels: list[Any]) -> None:
        self.labels = labels

    def __missing__(self, label: int) -> Atoms:
        self[label] = (None,) if label == UNSEEN else atoms(self.labels[label])
        return self[label]

    def add(self, name: Atoms) -> int:
        """A label for what the script never had in one piece."""
        label = len(self.labels) + len(self)
        self[label] = name
        return label


def initial_table(writes: np.ndarray, entries: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """Each entry's value when it was first seen. If those all agree, that is also the default.
    `entries` has each write's number in the table, or NONE."""
    first_update = writes["is_update"].argmax() if writes["is_update"].any() else len(writes)
    replaced = np.flatnonzero(writes["kind"][:first_update] == REPLACED)
    places = np.arange(len(writes))
    is_entry = (entries != NONE) & (places >= (replaced[-1] if len(replaced) else 0))
    firsts = places[is_entry][np.unique(entries[is_entry], return_index=True)[1]]
    values = np.where(writes["is_update"] & (writes["kind"] == WROTE), writes["old"], writes["new"])
    was_missing = (writes["kind"] == WROTE) & np.isnan(writes["old"])
    values = np.where(was_missing | (writes["kind"] == SHOWN), values, writes["old"])
    initial, shown = np.full(shape, np.nan), values[firsts][~np.isnan(values[firsts])]
    if len(shown) and (shown == shown[0]).all():
        initial[:] = shown[0]
    known = firsts[~np.isnan(values[firsts])]
    initial.flat[entries[known]] = values[known]
    early = is_entry & (places < first_update) & (writes["kind"] != SHOWN)
    initial.flat[entries[early]] = writes["new"][early]

    # Where each row came whole, and none was ever added to, a row lacks what it does not have.
    has_entry, times = np.zeros(shape, bool), np.full(shape, np.nan)
    has_entry.flat[entries[firsts]], times.flat[entries[firsts]] = True, writes["t"][firsts]
    rows = has_entry.any(axis=1)
    came_whole = (np.nanmax(times[rows], axis=1) == np.nanmin(times[rows], axis=1)).all()
    is_mostly_read = (~writes["is_update"][firsts]).mean() > 0.5 if len(firsts) else False
    if came_whole and is_mostly_read and len(known) == len(firsts) and shape[1] > 1:
        initial[np.outer(rows, has_entry.any(axis=0)) & ~has_entry] = -np.inf
    return initial


def listed_writes(
    training: Training, writes: np.ndarray, entries: np.ndarray, columns: int
) -> tuple[np.ndarray, tuple[Line, ...]]:
    """WRITE rows, and the lines to which they refer."""
    listed = np.zeros(len(writes), WRITE)
    for name in ("t", "old", "new", "is_update"):
        listed[name] = writes[name]
    listed["state"], listed["action"] = np.divmod(entries, columns)
    lines: dict[Line, int] = {}
    writers, place = np.unique(writes["writer"], return_inverse=True)
    numbers = [
        NONE if it == UNSEEN else lines.setdefault(Line(*training.labels[it]["line"]), len(lines))
        for it in writers.tolist()
    ]
    listed["line"] = np.array(numbers, int)[place]
    return listed, tuple(lines)


def made_in_training(writes: np.ndarray, entries: np.ndarray) -> np.ndarray:
    """Which are writes from the first update on. One that only makes an entry is not."""
    is_made = np.isin(writes["kind"], (WROTE, CHANGED)) & (entries != NONE)
    is_first = np.zeros(len(writes), bool)
    is_first[np.unique(entries, return_index=True)[1]] = True
    makes_it = is_first & ~writes["is_update"] & np.isnan(writes["old"])
    return is_made & ~makes_it & np.logical_or.accumulate(writes["is_update"])


def declared_in(writer: Mapping[str, Any]) -> tuple[Declared, ...]:
    return tuple(Declared(*it) for it in writer.get("declared", ()))
