"""A script's table: its entries, and their changes where no hook sees the writes."""

# ruff: noqa: B905 (zip has no `strict` in Python 3.7)
from __future__ import annotations

from contextlib import suppress
from itertools import compress, count, islice
from numbers import Real
from operator import ne
from typing import Any

from .stream import CHANGED, REPLACED, SHOWN, Stream, plain

MAX_ENTRIES = 600_000
LARGE = 20_000  # entries of an array
DEEPEST = 10  # indices


class NoLongerATable(Exception):
    """It has come to hold something other than numbers, or too many."""


class Table:
    def __init__(self, source: Any, stream: Stream, names: list[str]) -> None:
        self.source, self.number = source, stream.describe(names)
        self.is_hooked = self.has_changed = False
        self.labels: dict[Any, int] = {}  # of keys, as the script writes them
        self.rows = 0  # that have been shown
        self._stream = stream
        self._known: dict[tuple, float] = {}
        self._copy: Any = None

    def label(self, key: tuple) -> int:
        """An array's row −1 is its last."""
        named, source = flat(plain(key)), self.source
        if is_array(source) and all(type(it) is int for it in named):
            named = tuple(index % size for index, size in zip(named, source.shape))
        with suppress(TypeError):
            self.labels[key] = self._stream.label(named)
        return self._stream.label(named)

    def show(self, source: Any = None) -> None:
        """The rows that it has gained, or all of those of a `source` that takes its place."""
        if source is not None:
            self._stream.add(REPLACED, self.number)
            self.rows = 0
        source = self.source if source is None else source
        if isinstance(source, dict):
            found = entries(dict(islice(source.items(), self.rows, None)))
        elif is_array(source) and source.size > LARGE:  # the rest are taken to be as the first
            places = (source != source.flat[0]) | (source != source)
            places.flat[: source.shape[-1]] = True
            if places.sum() > MAX_ENTRIES:
                raise NoLongerATable
            keys = zip(*(it.tolist() for it in places.nonzero()))
            found = list(zip(keys, source[places].tolist()))
        else:
            found = entries(source[self.rows :] if self.rows else source, (), self.rows)
        self.rows = len(self.source)
        for key, value in found:
            self._stream.events += (SHOWN, self.number, self._stream.label(key), value)

    def compare(self) -> bool:
        """Writes down how it differs from the last time, and says whether it does."""
        source, before = self.source, self._copy
        if is_array(source):
            now = source.tobytes()
            if now == before:
                return False
            if before is None or len(now) != len(before):
                self.show()
            else:
                old = type(source)(source.shape, source.dtype, before)
                for place in zip(*(it.tolist() for it in (source != old).nonzero())):
                    self._note(place, source.item(place), old.item(place))
        else:
            rows = _rows(source)
            now = frozen(list(rows.values()))
            if now == before:
                return False
            before, keys = before or [], list(rows)
            changed = [*compress(count(), map(ne, now, before)), *range(len(before), len(now))]
            for key, value in entries({keys[it]: rows[keys[it]] for it in changed}):
                self._note(key, value, self._known.get(key))
                self._known[key] = value
        self._copy = now
        return True

    def _note(self, key: tuple, value: float, old: float | None) -> None:
        if value != old and (value == value or old == old):  # NaN differs from itself
            self.has_changed |= old is not None
            kind = SHOWN if old is None else CHANGED
            self._stream.events += (kind, self.number, self._stream.label(key), value)


def is_array(value: Any) -> bool:
    return type(value).__name__ in ("ndarray", "matrix")


def is_frame(value: Any) -> bool:
    return type(value).__name__ == "DataFrame"


def flat(key: Any) -> tuple:
    return tuple(it for part in key for it in flat(part)) if type(key) is tuple else (key,)


def entries(part: Any, key: tuple = (), first: int = 0) -> list[tuple[tuple, float]]:
    """Each number in `part`, with the indices that lead to it."""
    if is_frame(part):
        part, first = _rows(part), 0
    elif hasattr(part, "tolist"):
        part = part.tolist()
    if type(part) is not list and isinstance(part, Real):
        return [(key, float(part))]
    if part is None:
        return []
    if len(key) >= DEEPEST or not isinstance(part, (dict, list, tuple)) or len(part) > MAX_ENTRIES:
        raise NoLongerATable
    found: list = []
    for index, item in part.items() if isinstance(part, dict) else enumerate(part, first):
        entry = (*key, index) if type(index) is int else key + flat(plain(index))
        found += [(entry, item)] if type(item) is float else entries(item, entry)
    return found


def frozen(part: Any) -> Any:
    """A copy that `==` can compare."""
    if type(part) is list:
        kind: Any = type(part[0]) if part else float
        if kind.__name__ == "ndarray":
            return [row.tobytes() if type(row) is kind else frozen(row) for row in part]
        return part[:] if issubclass(kind, (float, int)) else list(map(frozen, part))
    if isinstance(part, dict):
        return dict(zip(part, frozen(list(part.values()))))
    if is_frame(part):
        return frozen(_rows(part))
    return part.tolist() if is_array(part) else part


def _rows(source: Any) -> dict[Any, Any]:
    if is_frame(source):
        rows = (dict(zip(source.columns, row)) for row in source.to_numpy().tolist())
        return dict(zip(source.index, rows))
    return source if isinstance(source, dict) else dict(enumerate(source))
