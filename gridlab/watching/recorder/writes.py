"""Records what one line of a script writes to a table."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce
from math import nan
from operator import getitem
from typing import TYPE_CHECKING, Any

from . import models, names
from .finding import Variable, find_tables, is_number, place_of, script_frames, variables
from .stream import BESIDE, OVER, POLICY, UNSEEN, WROTE, plain
from .tables import NoLongerATable, Table, entries, flat, frozen, is_array, is_frame

if TYPE_CHECKING:
    from .recording import Recorder

MOST_MISSES = 20  # lists in a row that belong to no table

Probe = Callable[[], Any]  # gives one of the script's own variables


class WriteSite:
    def __init__(
        self,
        recorder: Recorder,
        name: str,
        line: tuple,
        is_update: bool,
        block: int,
        copies: list[str],
        is_row: bool = False,
        accessor: str = "",
    ) -> None:
        """`block` is the line of the outermost loop, `copies` are the tables of V that a backup
        may read, `is_row` says that the only index is an action, and `accessor` is pandas's."""
        self._recorder, self._stream, self._steps = recorder, recorder.stream, recorder.steps
        self._name, self._is_update, self.copies = name, is_update, copies
        self.about = {"line": line, "block": block, "is_update": is_update}
        self._is_row, self._accessor = is_row, accessor
        self._source: Any = None
        self._table: Any = None
        self._row: tuple = ()  # where `_source` stands in the table
        self._writer = self._first = self._latest = self._version = UNSEEN
        self._misses = 0
        self._writers: dict[Any, int] = {}
        self._reach: dict[tuple, list[tuple[str, Variable]]] = {}
        self._policy: Any = None

    def write(self, source: Any, key: tuple, old: Any, *probes: Probe) -> None:
        """Just after `source[key[0]][key[1]]…` was assigned. The probes give R, S′ and `done`."""
        if self._misses > MOST_MISSES:
            return
        try:
            if self._accessor:
                new, key = _of_frame(source, self._accessor, key[0])
            else:
                new = reduce(getitem, key, source)
            if source is not self._source and not self._turn_to(source, key, old, new):
                self._recorder.loose_row = source, key, old, new, self, probes
                return
            if self._row:
                key = self._row + key
            table = self._table
            if isinstance(new, float) or is_number(new) or getattr(new, "size", 0) == 1:
                self._write_entry(table, key, _number(old), _number(new), *probes)
            elif self._recorder.loose_row[0] is new:  # it was updated first, and is put in now
                *write, site, probes = self._recorder.loose_row
                self._recorder.loose_row = (self,)
                _as_it_was(*write, lambda row: self.write(source, key, old, *probes))  # type: ignore[call-arg]
                site.write(*write[:3], *probes)
            else:
                self._set_part(table, key, new)
            if len(table.source) != table.rows:
                table.show()
        except (NoLongerATable, TypeError, ValueError, LookupError):
            self._misses = MOST_MISSES + 1

    def before_whole(self, probe: Probe) -> None:
        if self._table is None:
            with suppress(NameError, AttributeError):
                self._source = probe()

    def whole(self, source: Any) -> None:
        """Just after it was assigned, filled or emptied as a whole."""
        if self._misses > MOST_MISSES or not hasattr(source, "__len__"):
            return
        try:
            if not self._is_update:
                if id(source) in self._recorder.tables:
                    self._replace(self._recorder.tables[id(source)], source)
                return
            found = entries(source)
            if self._table is None:
                self._table = Table(source, self._stream, [self._name, "NoneType"])
                read = self._read_by_backups(source)
                self._table.show(self._source if read is None else read)
            self._note_context({"is_whole": True})
            self._note_policy()
            for key, value in found:
                self._stream.events += (WROTE, self._writer, self._stream.label(key), value)
                self._stream.events += (BESIDE, nan, nan, UNSEEN)
            self._recorder.keep_within_limits()
        except (NoLongerATable, TypeError):
            self._misses = MOST_MISSES + 1

    def _write_entry(
        self, table: Table, key: tuple, old: float, new: float, reward: Probe, *others: Probe
    ) -> None:
        stream, steps, recorder = self._stream, self._steps, self._recorder
        try:
            label = table.labels[key]
        except KeyError:
            label = table.labels[key] = table.label(key)
        except TypeError:
            label = table.label(key)
        if self._version != recorder.version:
            self._note_context({})
        try:
            paid = float(reward())
        except Exception:
            paid = nan
        reached, is_over = UNSEEN, False
        if not steps.count or steps.is_continuous:  # then nothing else tells them
            reached, is_over = self._probe(table, *others)
            if label == self._first != self._latest or self._first == UNSEEN:
                self._first = label
                self._note_policy()
            self._latest = label
        stream.events += (WROTE, self._writer, label, new, BESIDE, old, paid, reached)
        if is_over:
            stream.events += (OVER, 0, 0, 0)
        if self._is_update:
            recorder.writes += 1
            if recorder.compared or not table.is_hooked:
                recorder.stop_comparing(table)
            if not recorder.writes % 1000:
                recorder.keep_within_limits()

    def _probe(self, table: Table, next_state: Probe, done: Probe) -> tuple[int, bool]:
        reached, is_over = UNSEEN, False
        try:
            state = next_state()
            if state is not None:
                try:
                    reached = table.labels[state,]
                except KeyError:
                    reached = table.labels[state,] = table.label((state,))
                except TypeError:
                    reached = table.label((state,))
            is_over = bool(done())
        except Exception:  # the variable has no value yet
            pass
        return reached, is_over

    def _set_part(self, table: Table, key: tuple, part: Any) -> None:
        """As in `Q[s] = [0, 0]`, or `Q[:] = 0`."""
        named = flat(plain(key))
        while named and named[-1] in ("<slice>", "<ellipsis>"):
            named = named[:-1]
        if "<slice>" in named or not named:
            self._replace(table, table.source)
            return
        if table not in self._writers:
            about = {**self.about, "is_update": False, "table": table.number}
            self._writers[table] = self._stream.describe(about)
        for entry, value in entries(part, named):
            self._stream.events += (WROTE, self._writers[table], table.label(entry), value)
            self._stream.events += (BESIDE, nan, nan, UNSEEN)

    def _replace(self, table: Table, source: Any) -> None:
        table.show(source)
        self._recorder.version += 1

    def _turn_to(self, source: Any, key: tuple, old: Any, new: Any) -> bool:
        """The line writes to another object than before. Says whether that is in a table."""
        recorder, before = self._recorder, self._table
        is_v = names.says_v(self._name) and not self._is_row
        table, row = recorder.tables.get(id(source)), ()
        if table is None and len(key) == 1 and type(key[0]) is not tuple and not is_v:
            table, row = self._table_of_row(source)
            if table is None and (self._is_row or not self._may_be_a_table(source, key[0])):
                self._misses += 1
                return False
            self._misses *= table is None
        if not isinstance(source, (dict, list)) and not is_array(source) and not is_frame(source):
            raise NoLongerATable
        is_fresh = table is None or not table.is_hooked  # only its terminals may have been set
        if before is not None and is_v and self._is_update and (table is before or is_fresh):
            table = self._next_sweep(before, source, key, old, new)
        elif table is None and before is not None and not self._row:
            same = _as_it_was(source, key, old, new, lambda it: frozen(it) == frozen(before.source))
            if same and before.is_hooked:  # as by `Q = Q.copy()`
                table = before
                recorder.move(table, source)
        if table is None:
            self._misses += len(key) == 1 and names.rank(self._name) == names.OTHER
            owner = script_frames()[0].f_locals.get(self._name.rpartition(".")[0])
            table = recorder.add_table(source, [self._name, type(owner).__name__])
            read = self._read_by_backups(source) if is_v and self._is_update else None
            if read is not None:
                table.show(read)
        if table is not before or not row:
            self._version = UNSEEN
        self._source, self._table, self._row = source, table, row
        return True

    def _may_be_a_table(self, source: Any, index: Any) -> bool:
        """With one plain index, as in `Q[state] = row`, `Q["s3,up"]` or `estimates[state]`."""
        is_q = names.rank(self._name) == names.NAMED_Q
        return not is_q or isinstance(source, dict) or not is_number(source[index])

    def _table_of_row(self, row: Any) -> tuple[Any, tuple]:
        """For `values = Q[s]` and then `values[a] += …`."""
        recorder = self._recorder
        place = _place_in(self._table.source, row, recorder.rows) if self._row else None
        if place is not None:
            return self._table, place
        frames = script_frames()
        for _, variable, source in find_tables(frames, ""):
            place = _place_in(source, row, recorder.rows)
            if place is not None:
                table = recorder.tables.get(id(source))
                return table or recorder.add_table(source, variable.names(frames)), place
        return None, ()

    def _next_sweep(self, table: Table, source: Any, key: tuple, old: Any, new: Any) -> Table:
        """A new array for V. Unless the backups read the last one's values, they begin anew."""
        last, read = table.source, self._read_by_backups(source)
        self._recorder.move(table, source)

        def begin(values: Any) -> None:
            if values is not last and frozen(values) != frozen(last):
                table.show(values)

        _as_it_was(source, key, old, new, lambda it: begin(it if read is None else read))
        return table

    def _read_by_backups(self, source: Any) -> Any:
        """The other table of V, where the script keeps two."""
        frames = script_frames()
        for name in sorted(self.copies):
            for is_global in (False, True):
                other = Variable(0, is_global, tuple(name.split("."))).look_up(frames)
                is_alike = type(other) is type(source) and other is not source
                if is_alike and (isinstance(other, dict) or len(other) == len(source)):
                    return other
        return None

    def _in_reach(self) -> Sequence[tuple[str, str, Any]]:
        """The parameters, models and policies: what each is, its name and its value."""
        frames = script_frames()
        place = place_of(frames)
        if place not in self._reach:
            roles = ((_role(it.name, value), it) for it, value in variables(frames))
            self._reach[place] = [(role, it) for role, it in roles if role]
        return [(role, it.name, it.look_up(frames)) for role, it in self._reach[place]]

    def _note_context(self, more: dict[str, Any]) -> None:
        recorder, reach = self._recorder, self._in_reach() if self._is_update else ()
        declared = tuple(
            (role, name, float(value))
            for role, name, value in reach
            if role in names.PARAMETERS and is_number(value)
        )
        calls = tuple(frame.f_code.co_name for frame in script_frames())
        context = self._table.number, declared, calls, recorder.model(reach)
        if context not in self._writers:
            parts = dict(zip(("table", "declared", "calls", "model"), context))  # noqa: B905
            self._writers[context] = self._stream.describe({**self.about, **parts, **more})
        self._writer, self._version = self._writers[context], recorder.version

    def _note_policy(self) -> None:
        if not self._recorder.models:
            return
        policy = next((value for role, _, value in self._in_reach() if role == "policy"), None)
        if policy is not None and frozen(policy) != self._policy:
            self._policy = frozen(policy)
            with suppress(TypeError):
                described = self._stream.describe(models.policy_rows(policy))
                self._stream.events += (POLICY, self._table.number, described, 0)


def _role(name: str, value: Any) -> str | None:
    if is_number(value):
        return names.parameter(name)
    if not isinstance(value, (dict, list)) and not is_array(value):
        return None
    if models.is_listed(value) and not is_array(value):
        return "listed"
    kinds = {"policy": names.POLICY, "chances": names.CHANCES, "rewards": names.REWARDS}
    return next((role for role, kind in kinds.items() if names.is_a(kind, name)), None)


def _number(value: Any) -> float:
    if value is None:
        return nan
    return float(value if isinstance(value, float) or is_number(value) else value.item())


def _as_it_was(source: Any, key: tuple, old: Any, new: Any, look: Callable[[Any], Any]) -> Any:
    """Looks at a table with the latest write undone."""
    if is_frame(source) or not is_number(old):
        return look(source)
    row = reduce(getitem, key[:-1], source)
    row[key[-1]] = old
    try:
        return look(source)
    finally:
        row[key[-1]] = new


def _of_frame(frame: Any, accessor: str, key: Any) -> tuple[Any, tuple]:
    named = (frame.index[key[0]], frame.columns[key[1]]) if accessor[0] == "i" else key
    return getattr(frame, accessor)[key], named if type(named) is tuple else (named,)


def _place_in(source: Any, row: Any, known: dict[int, tuple]) -> tuple | None:
    if is_array(source):
        is_its_view = id(getattr(row, "base", None)) == id(source)
        if not is_its_view or source.ndim < 2 or row.ndim != 1:
            return None
        offset = row.ctypes.data - source.ctypes.data
        sizes = zip(source.strides[:-1], source.shape)  # noqa: B905
        return tuple(offset // stride % size for stride, size in sizes)
    if id(row) not in known and isinstance(source, (dict, list)):
        for key, each in source.items() if isinstance(source, dict) else enumerate(source):
            known[id(each)] = source, (key,), each
    found = known.get(id(row))
    return found[1] if found and found[0] is source else None
