"""Records what one line of a script writes to a table."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import reduce
from math import nan
from operator import getitem
from typing import Any

from . import names
from .context import Context
from .finding import Variable, find_tables, is_number, script_frames
from .recording import Recorder
from .stream import BESIDE, OVER, UNSEEN, WROTE, plain
from .tables import NoLongerATable, Table, entries, flat, frozen, is_array, is_frame

MOST_MISSES = 20  # lists in a row that belong to no table
REWARD, REACHED, DONE = range(3)

Probe = Callable[[int], Any]  # gives one of those three variables of the script's


class WriteSite:
    def __init__(self, recorder: Recorder, name: str, about: dict, copies: list[str]) -> None:
        """`about` describes the line, and `copies` are the tables that a backup may read."""
        self._recorder, self._stream, self._name = recorder, recorder.stream, name
        self._about, self._is_update, self._copies = about, about["is_update"], copies
        self._context = Context(recorder, about)
        self._source: Any = None
        self._table: Any = None
        self._row: tuple = ()  # where `_source` stands in the table
        self._writer = self._first = self._latest = self._version = UNSEEN
        self._misses = 0

    def write(self, source: Any, key: tuple, old: Any, new: Any, probe: Probe) -> None:
        """Just after `source[key[0]][key[1]]…` was assigned. An error ends the hook."""
        recorder = self._recorder
        if source is not self._source and not self._turn_to(source, key, old, new):
            recorder.loose_row = source, key, old, new, probe, self
            return
        table, key = self._table, self._row + key
        if not isinstance(new, float) and not is_number(new) and getattr(new, "size", 0) != 1:
            self._set_part(table, key, new)
            return
        try:
            label = table.labels[key]
        except (KeyError, TypeError):
            label = table.label(key)
        if self._version != recorder.version:
            self._writer, self._version = self._context.writer(table), recorder.version
        try:
            paid = float(probe(REWARD))
        except Exception:  # it has none, or none yet
            paid = nan
        kind, reached = self._beside(label, probe) if recorder.needs_variables else (BESIDE, UNSEEN)
        if not (isinstance(old, float) and isinstance(new, float)):
            old, new = _number(old), _number(new)
        self._stream.events += (WROTE, self._writer, label, new, kind, old, paid, reached)
        if len(table.source) != table.rows:
            table.show()
        if self._is_update:
            recorder.writes += 1
            if recorder.compared or not table.is_hooked:
                recorder.stop_comparing(table)
            if not recorder.writes % 1000:
                recorder.keep_within_limits()

    def before_whole(self, probe: Callable[[], Any]) -> None:
        with suppress(NameError, AttributeError):
            self._source = probe()

    def whole(self, source: Any) -> None:
        """Just after it was assigned, filled or emptied as a whole."""
        with suppress(NoLongerATable, TypeError):
            if not self._is_update and id(source) in self._recorder.tables:
                self._set_part(self._recorder.tables[id(source)], (), source)
            elif self._is_update and len(source) and entries(source):
                if self._table is None:
                    self._table = Table(source, self._stream, [self._name, "NoneType"])
                    self._table.show(self._read_by_backups(source, self._source))
                self._write_all(self._context.writer(self._table, is_whole=True), (), source)
                self._context.note_policy(self._table)
                self._recorder.keep_within_limits()

    def _beside(self, label: int, probe: Probe) -> tuple[int, int]:
        """Where no step tells them: whether the episode is over, and S′."""
        if label == self._first != self._latest or self._first == UNSEEN:  # a sweep may begin
            self._first = label
            self._context.note_policy(self._table)
        self._latest, reached = label, UNSEEN
        with suppress(Exception):  # the variable has no value yet
            state = probe(REACHED)
            reached = UNSEEN if state is None else self._table.label((state,))
            return OVER if probe(DONE) else BESIDE, reached
        return BESIDE, reached

    def _set_part(self, table: Table, key: tuple, part: Any) -> None:
        """As in `Q[s] = [0, 0]`, or `Q[:] = 0`. A row may have been updated before it is put in."""
        named, (*write, site) = flat(plain(key)), self._recorder.loose_row
        while named and named[-1] in ("<slice>", "<ellipsis>"):
            named = named[:-1]
        if write and write[0] is part:
            self._recorder.loose_row = (self,)
            _as_it_was(write[:4], lambda: self._set_part(table, key, part))
            site.write(*write)
        elif "<slice>" in named or not named:
            table.show(table.source)
            self._recorder.version += 1
        else:
            self._write_all(self._context.writer(table, is_update=False), named, part)
            if len(table.source) != table.rows:
                table.show()

    def _write_all(self, writer: int, key: tuple, part: Any) -> None:
        for entry, value in entries(part, key):
            label = self._table.label(entry)
            self._stream.events += (WROTE, writer, label, value, BESIDE, nan, nan, UNSEEN)

    def _turn_to(self, *write: Any) -> bool:
        """The line writes to another object than before. Says whether that is in a table."""
        (source, key, _, new), recorder, before = write, self._recorder, self._table
        is_row, rank = self._about["is_row"], names.rank(self._name)
        plans_q = self._about["reads_q"] and recorder.models and not recorder.steps
        is_backup = bool(names.says_v(self._name) or plans_q) and not is_row
        table, row = recorder.tables.get(id(source)), ()
        if table is None and len(key) == 1 and type(key[0]) is not tuple and not is_backup:
            table, row = self._table_of_row(source)
            # One plain index suits a table too, as in `Q[state] = row` or `Q["s3,up"]`.
            is_row |= rank == names.NAMED_Q and is_number(new) and not isinstance(source, dict)
            self._misses = 0 if table else self._misses + (is_row or rank == names.OTHER)
            if self._misses > MOST_MISSES:
                raise NoLongerATable
            if table is None and is_row:
                return False
        if not isinstance(source, (dict, list)) and not is_array(source) and not is_frame(source):
            raise NoLongerATable
        is_backup &= self._is_update
        read = self._read_by_backups(source, source) if is_backup else source
        if before and is_backup and (table in (None, before) or not table.is_hooked):
            # A new array. Unless the backups read the last one's values, they begin anew.
            table, last = before, before.source
            recorder.move(before, source)
            if read is not last:
                _as_it_was(write, lambda: frozen(read) == frozen(last) or before.show(read))
        may_be_copy = table is None and before and before.is_hooked and not self._row
        if may_be_copy and _as_it_was(write, lambda: frozen(source) == frozen(before.source)):
            table = before  # as by `Q = Q.copy()`
            recorder.move(before, source)
        if table is None:
            owner = script_frames()[0].f_locals.get(self._name.rpartition(".")[0])
            table = recorder.table_of(source, [self._name, type(owner).__name__])
            if read is not source:
                table.show(read)
        self._version = self._version if table is before and row else UNSEEN
        self._source, self._table, self._row = source, table, row
        return True

    def _table_of_row(self, row: Any) -> tuple[Any, tuple]:
        """For `values = Q[s]` and then `values[a] += …`."""
        place = self._row and _place_in(self._table.source, row, self._recorder.rows)
        if place:
            return self._table, place
        frames = script_frames()
        for _, variable, source in find_tables(frames, ""):
            place = _place_in(source, row, self._recorder.rows)
            if place:
                return self._recorder.table_of(source, variable.names(frames)), place
        return None, ()

    def _read_by_backups(self, source: Any, otherwise: Any) -> Any:
        """The other table, where the script keeps two."""
        frames = script_frames()
        for name in sorted(self._copies):
            for is_global in (False, True):
                other = Variable(0, is_global, tuple(name.split("."))).look_up(frames)
                is_alike = type(other) is type(source) and other is not source
                if is_alike and (isinstance(other, dict) or len(other) == len(source)):
                    return other
        return otherwise


def _number(value: Any) -> float:
    if value is None:
        return nan
    return float(value if is_number(value) else value.item())


def _as_it_was(write: Any, look: Callable[[], Any]) -> Any:
    """Looks at a table with the latest write undone."""
    source, key, old, new = write
    if is_frame(source) or not is_number(old):
        return look()
    row = reduce(getitem, key[:-1], source)
    row[key[-1]] = old
    try:
        return look()
    finally:
        row[key[-1]] = new


def _place_in(source: Any, row: Any, known: dict[int, tuple]) -> tuple:
    if is_array(source):
        if id(getattr(row, "base", None)) != id(source) or source.ndim < 2 or row.ndim != 1:
            return ()
        offset = row.ctypes.data - source.ctypes.data
        return tuple(offset // step % size for step, size in zip(source.strides[:-1], source.shape))  # noqa: B905
    if id(row) not in known and isinstance(source, (dict, list)):
        for key, each in source.items() if isinstance(source, dict) else enumerate(source):
            known[id(each)] = source, (key,), each
    found = known.get(id(row))
    return found[1] if found and found[0] is source else ()
