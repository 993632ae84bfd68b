"""Notices the changes to a table, by holding it against a copy."""

# ruff: noqa: B905 (zip has no `strict` in Python 3.7)
from __future__ import annotations

from itertools import compress, count
from numbers import Real
from operator import ne
from typing import Any

from .stream import CHANGED, SHOWN, Stream, plain

MAX_ENTRIES = 600_000
DEEPEST = 4  # indices


class NoLongerATable(Exception):
    """It was emptied, or has come to hold something other than numbers."""


class WatchedTable:
    """Of any kind: it is read whole each time. The subclasses are quicker."""

    def __init__(self, source: Any, stream: Stream, number: int) -> None:
        self.source, self.number = source, number
        self.has_changed = False
        self._stream = stream
        self._known: dict[tuple, float] = {}
        self._guesses: dict[Any, Any] = {}  # for each move, what changed after it the last time

    def look(self, move: Any = None) -> bool:
        """Writes down what is new, and says whether there was anything. `move` stands for the
        latest state and action."""
        return self._compare((), self.source)

    def _compare(self, key: tuple, part: Any) -> bool:
        stream, known, is_new = self._stream, self._known, False
        for entry, value in entries(part, key):
            old = known.get(entry)
            if value != old and (value == value or old == old):  # NaN differs from itself
                known[entry], is_new = value, True
                self.has_changed |= old is not None
                kind = SHOWN if old is None else CHANGED
                stream.events += (kind, self.number, stream.label(entry), value)
        if len(known) > MAX_ENTRIES:
            raise NoLongerATable
        return is_new


class ArrayTable(WatchedTable):
    """A numpy array."""

    _bytes = bytearray()
    _keys: list[int]  # labels, in the order of the bytes

    def look(self, move: Any = None) -> bool:
        source, copy = self.source, self._bytes
        now = source.tobytes()
        if now == copy:
            return False
        guess = self._guesses.get(move)
        if guess is not None and now[guess[1]] != copy[guess[1]]:
            place, part = guess
            copy[part] = now[part]
            self._stream.events += (CHANGED, self.number, self._keys[place], source.item(place))
            if now == copy:
                return True
        if len(now) == len(copy):
            self._search(type(source)(source.shape, source.dtype, copy), move)
        else:
            super().look()
            self._keys = [self._stream.label(key) for key, _ in entries(source, ())]
            self._guesses.clear()
        self._bytes = bytearray(now)
        return True

    def _search(self, before: Any, move: Any) -> None:
        source, size = self.source, self.source.itemsize
        self.has_changed = True
        for place in (source != before).ravel().nonzero()[0].tolist():
            value, old = source.item(place), before.item(place)
            if value == value or old == old:
                self._stream.events += (CHANGED, self.number, self._keys[place], value)
                self._guesses[move] = place, slice(place * size, (place + 1) * size)


class RowTable(WatchedTable):
    """A list or a dictionary. Only the rows that differ from their copies are read."""

    def __init__(self, source: Any, stream: Stream, number: int) -> None:
        super().__init__(source, stream, number)
        self._keys: list[Any] = []
        self._copies: list[Any] = []
        self._freeze: Any = None  # for rows that == cannot compare

    def look(self, move: Any = None) -> bool:
        source, copies = self.source, self._copies
        rows = source if type(source) is list else list(source.values())
        try:
            seen = rows if self._freeze is None else list(map(self._freeze, rows))
            place = self._guesses.get(move)
            is_guessed = place is not None and seen[place] != copies[place]
            if is_guessed:
                self._read(rows, place)
            if seen == copies:
                return is_guessed
            places = list(compress(count(), map(ne, seen, copies)))
        except IndexError:
            raise NoLongerATable from None
        except (TypeError, ValueError):  # there are arrays among other things
            if self._freeze is _listed:
                raise NoLongerATable from None
            self._freeze = _listed
            return self.look()
        if len(rows) != len(copies):
            places += self._grow(rows)
        for place in places:
            self._read(rows, place)
            self._guesses[move] = place
        return True

    def _read(self, rows: list[Any], place: Any) -> None:
        row, key, old = rows[place], self._keys[place], self._copies[place]
        if rows is not self.source and self.source.get(key) is not row:  # taken out and put back
            self._keys = list(self.source)
            key, old = self._keys[place], None
        if type(row) is float and type(old) is float and row == row:
            self._write((key,), row)
            self._copies[place] = row
        elif type(old) is list and len(row) == len(old) and set(map(type, row)) == {float}:
            for index in compress(count(), map(ne, row, old)):
                if row[index] == row[index] or old[index] == old[index]:  # not NaN twice
                    self._write((key, index), row[index])
            self._copies[place] = list(row)
        else:
            self._compare((key,), row)
            self._copies[place] = _listed(row) if self._freeze is None else self._freeze(row)

    def _write(self, entry: tuple, value: float) -> None:
        self._known[entry], self.has_changed = value, True
        self._stream.events += (CHANGED, self.number, self._stream.label(entry), value)

    def _grow(self, rows: list[Any]) -> range:
        had = len(self._copies)
        if len(rows) < had:
            raise NoLongerATable
        if not had and is_array(rows[0]):
            self._freeze = type(rows[0]).tobytes
        self._keys = list(self.source if isinstance(self.source, dict) else range(len(rows)))
        self._copies += [None] * (len(rows) - had)
        return range(had, len(rows))


def watch_table(source: Any, stream: Stream, number: int) -> WatchedTable:
    if is_array(source):
        return ArrayTable(source, stream, number)
    is_rows = type(source) is list or isinstance(source, dict)
    return (RowTable if is_rows else WatchedTable)(source, stream, number)


def is_array(value: Any) -> bool:
    return type(value).__name__ == "ndarray"


def is_frame(value: Any) -> bool:
    return type(value).__name__ == "DataFrame"


def entries(part: Any, key: tuple) -> list[tuple[tuple, float]]:
    """Each number in `part`, with the indices that lead to it."""
    if is_frame(part):
        rows = (dict(zip(part.columns, row)) for row in part.to_numpy().tolist())
        part = dict(zip(part.index, rows))
    elif hasattr(part, "tolist"):
        part = part.tolist()
    if type(part) is not list and isinstance(part, Real):
        return [(key, float(part))]
    if part is None:
        return []
    if len(key) >= DEEPEST or not isinstance(part, (dict, list, tuple)):
        raise NoLongerATable
    found = []
    for index, item in part.items() if isinstance(part, dict) else enumerate(part):
        if type(item) is float:
            found.append(((*key, index), item))
        else:
            found += entries(item, (*key, plain(index)))
    return found


def _listed(row: Any) -> Any:
    """A copy that equals `row`, with lists in place of arrays."""
    if type(row) is list:
        return row[:] if row and type(row[0]) is float else [_listed(item) for item in row]
    if isinstance(row, dict):
        return {key: _listed(item) for key, item in row.items()}
    return row.tolist() if is_array(row) else row
