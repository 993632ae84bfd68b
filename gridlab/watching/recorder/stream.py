"""The form in which the recorder writes.

An event is four numbers: its kind and three fields. States, actions, keys and descriptions are
written once, as labels, and events refer to them by number. The stream is a series of chunks: a
line of JSON with the new labels and a count, and then that many doubles.
"""

from __future__ import annotations

import json
import numbers
import struct
import threading
from enum import Enum
from typing import Any, BinaryIO

# Kinds 0 to 3 are steps, with these flags added up. Fields: action, state reached, reward.
TERMINATED, TRUNCATED = 1, 2
EPISODE = 4  # state, environment, place in the code
AT = 5  # state: where the script says that the next step begins
CHANGED = 6  # table, key, value
SHOWN = 7  # the same, for an entry that is seen for the first time
ENDED = 9  # how, and a description of the error if there was one. (8 is in old files, and unused)
WROTE = 10  # writer, key, value. A writer describes a line of code and its table
BESIDE = 11  # follows WROTE: the old value, and the script's variables for R and S′
OVER = 12  # in place of BESIDE, where the script's variable says that the episode is over
REPLACED = 13  # table: it has been emptied or made anew, and what is shown next is all of it
PAID = 14  # the script's own reward for the latest step
AGAIN = 15  # steps back: that one was an inner environment's, and the next stands in its place
POLICY = 16  # table, description
RESET = 17  # the next episode began with a reset
LOOKED = 18  # description: the outcomes of one state and action, as a backup summed over them
UNSEEN = -1  # in place of a label

# How a stream ends. One that is killed has no such event.
FINISHED, FAILED, FULL = range(3)

MAX_STEPS = 1_000_000
MAX_EVENTS = 6_000_000
LONGEST_LABEL = 128  # items of a sequence


class Stream:
    def __init__(self, file: BinaryIO) -> None:
        self.file: BinaryIO | None = file
        self.events: list[float] = []  # flat, four to an event
        self.written = 0  # events
        self._numbers: dict[Any, int] = {}
        self._labels: list[Any] = []
        self._labels_written = 0
        self._writing = threading.Lock()

    def add(self, kind: int, first: float = 0, second: float = 0, third: float = 0) -> None:
        self.events += (kind, first, second, third)

    def label(self, value: Any) -> int:
        """The number of a state, an action or a key."""
        try:
            return self._numbers[value]
        except (KeyError, TypeError):
            value = plain(value)
        if value not in self._numbers:
            self._numbers[value] = self.describe(value)
        return self._numbers[value]

    def describe(self, description: Any) -> int:
        self._labels.append(description)
        return len(self._labels) - 1

    def count(self) -> int:
        return self.written + len(self.events) // 4

    def close(self) -> None:
        """Whatever a hook that is under way still adds is left out."""
        self.file, self._writing = None, threading.Lock()  # a fork may copy a lock that is held

    def flush(self) -> None:
        """May be called from another thread than the one that records."""
        with self._writing:
            count = len(self.events)
            labels = self._labels[self._labels_written :]  # second, so that none is missing
            if not count or self.file is None:
                return
            chunk = struct.pack(f"{count}d", *self.events[:count])
            del self.events[:count]
            self._labels_written += len(labels)
            self.written += count // 4
            head = json.dumps({"labels": labels, "count": count}).encode()
            self.file.write(head + b"\n" + chunk)
            self.file.flush()


def plain(value: Any, depth: int = 4) -> Any:
    """As numbers, text and tuples, which later changes to `value` leave alone."""
    if type(value) is int:
        return value
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, Enum):
        return value.name
    if value is None or isinstance(value, str):
        return value and str(value)
    if isinstance(value, (float, numbers.Real)):
        return int(float(value)) if float(value).is_integer() else float(value)
    if isinstance(value, bytes):
        return value.hex()
    if hasattr(value, "tolist"):
        return plain(value.tolist(), depth)
    if isinstance(value, dict):
        value = list(value.values())
    elif isinstance(value, (set, frozenset)):
        value = sorted(value, key=repr)
    elif hasattr(value, "__dict__") and not isinstance(value, tuple):
        value = list(vars(value).values())
    if isinstance(value, (list, tuple)) and depth and len(value) <= LONGEST_LABEL:
        return tuple(plain(item, depth - 1) for item in value)
    return "<" + type(value).__name__ + ">"
