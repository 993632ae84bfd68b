"""Puts a training's table, and the lines that wrote to it, into a world's numbers."""

from collections.abc import Callable

import numpy as np

from gridlab.methods.records import NONE
from gridlab.watching.numbering import Atoms, each
from gridlab.watching.record import WRITE, Line
from gridlab.watching.recorder.stream import POLICY, REPLACED, SHOWN, UNSEEN, WROTE
from gridlab.watching.trainings import Training


def with_entries(training: Training, entry: Callable[[Atoms], int]) -> np.ndarray:
    """Its writes, each with its number in the table, or NONE, in place of its key."""
    writes = training.writes.copy()
    keys = np.where(np.isin(writes["kind"], (REPLACED, POLICY)), UNSEEN, writes["key"])
    writes["key"] = each(keys, lambda it: NONE if it == UNSEEN else entry(training.named[it]))
    return writes


def initial_table(writes: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """Each entry's value when it was first seen. If those all agree, that is also the default."""
    is_early = ~np.logical_or.accumulate(writes["is_update"])
    since = np.flatnonzero(is_early & (writes["kind"] == REPLACED)).max(initial=0)
    is_entry = (writes["key"] != NONE) & (np.arange(len(writes)) >= since)
    firsts = writes[is_entry][np.unique(writes["key"][is_entry], return_index=True)[1]]
    is_made = (firsts["kind"] == WROTE) & ~firsts["is_update"] & np.isnan(firsts["old"])
    values = np.where(is_made | (firsts["kind"] == SHOWN), firsts["new"], firsts["old"])
    is_known = ~np.isnan(values)
    initial = np.full(shape, values[is_known][0] if len(set(values[is_known])) == 1 else np.nan)
    initial.flat[firsts["key"][is_known]] = values[is_known]
    early = writes[is_entry & is_early & (writes["kind"] != SHOWN)]
    initial.flat[early["key"]] = early["new"]

    # Where each row came whole, and none was ever added to, a row lacks what it does not have.
    has_entry, states = np.zeros(shape, bool), firsts["key"] // shape[1]
    has_entry.flat[firsts["key"]] = True
    came_whole = not np.any((np.diff(states) == 0) & (np.diff(firsts["t"]) != 0))
    if came_whole and is_known.all() and 2 * firsts["is_update"].sum() < len(firsts):
        initial[np.outer(has_entry.any(axis=1), has_entry.any(axis=0)) & ~has_entry] = -np.inf
    return initial


def listed(training: Training, writes: np.ndarray, columns: int) -> tuple[np.ndarray, list[Line]]:
    """WRITE rows, and the lines to which they refer."""
    rows, labels = np.zeros(len(writes), WRITE), training.named.labels
    rows[["t", "old", "new", "is_update"]] = writes[["t", "old", "new", "is_update"]]
    rows["state"], rows["action"] = np.divmod(writes["key"], columns)
    writers = np.unique(writes["writer"][writes["writer"] != UNSEEN])
    rows["line"] = np.where(
        writes["writer"] == UNSEEN, NONE, np.searchsorted(writers, writes["writer"])
    )
    return rows, [Line(*labels[it]["line"]) for it in writers]
