"""What the hooks in a script share: the stream, the tables and the limits."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from . import names
from .finding import Variable, find_tables, place_of, script_frames
from .stream import ENDED, FULL, MAX_EVENTS, Stream
from .tables import NoLongerATable, Table

EVENTS_A_CHUNK = 10_000
MOST_TABLES = 1000
MOST_COMPARED = 6  # tables at once


class Hooks(list):
    slice = slice  # which a script may have redefined

    def __reduce__(self) -> Any:
        """A function that is sent to another process has no hooks there."""
        return defaultdict, (type(None),)


class Recorder:
    def __init__(self, stream: Stream, table_name: str, when_full: Callable[[], None]) -> None:
        self.stream, self._table_name, self._when_full = stream, table_name, when_full
        self.hooks = Hooks()
        self.is_off = self.is_in_episode = False
        self.needs_variables = True  # whether only the script's own variables tell of S′
        self.steps = self.writes = 0  # of the writes, only updates that hooks have seen
        self.version = 0  # goes up when a table is wiped, since its parameters may change then
        self.mentioned: set[str] = set()  # the names in the script's own code
        self._places: dict[tuple, int] = {}
        self._hooked_places: set[tuple] = set()
        self._place: tuple = ()
        self._hold_nothing()

    def _hold_nothing(self) -> None:
        """Whatever we still held at the exit would keep the script's files from being closed."""
        self.tables: dict[int, Table] = {}  # by the id of the script's object
        self.rows: dict[int, tuple] = {}  # by the id of a table's row: the table and the key
        self.models: dict[int, tuple[Any, int]] = {}  # by the id of a P: itself and its label
        self.loose_row: tuple = (self,)  # the latest write to a list that is in no table
        # Until a hook sees an update, the tables in sight are compared before each step.
        self.compared: dict[Variable, Table] = {}

    def table_of(self, source: Any, called: list[str]) -> Table:
        if id(source) not in self.tables:
            self.keep_within_limits(len(self.tables) >= MOST_TABLES)
            self.tables[id(source)] = Table(source, self.stream, called)
        return self.tables[id(source)]

    def move(self, table: Table, source: Any) -> None:
        """The script goes on with a copy."""
        self.tables.pop(id(table.source), None)
        table.source, self.tables[id(source)] = source, table

    def begin_episode(self) -> int:
        """Returns the label of the place in the code from which it is played."""
        frames = script_frames()
        place, earlier, was = place_of(frames), self.compared, self._place
        is_as_before = place == was and all(
            k.look_up(frames) is it.source for k, it in earlier.items()
        )
        # While there is no table, we look ever less often.
        is_due = not is_as_before or not (earlier or self.steps & (self.steps - 1))
        self._place = place
        if place in self._places and (place in self._hooked_places or not is_due):
            return self._places[place]
        found, self.compared = find_tables(frames, self._table_name), {}
        for rank, variable, source in found[:MOST_COMPARED]:
            before = earlier.get(variable) if place == was else None
            if before and not before.has_changed and id(source) not in self.tables:
                self.move(before, source)  # it learns by copies
            if rank == found[0][0] != names.UNLIKELY:
                table = self.table_of(source, variable.names(frames))
                self.compared.update({} if table.is_hooked else {variable: table})
        self.compare()
        if place not in self._places:
            calls = [frame.f_code.co_name for frame in frames]
            self._places[place] = self.stream.describe((calls, [it[1].name for it in found]))
        return self._places[place]

    def compare(self) -> None:
        for variable, table in self.compared.items():
            try:
                if not table.compare() and self.is_in_episode:
                    source = variable.look_up(script_frames())
                    if source is not table.source and type(source) is type(table.source):
                        self.move(table, source)  # as by `Q = updated(Q)`
                        table.compare()
            except NoLongerATable:
                self.compared = {k: it for k, it in self.compared.items() if it is not table}

    def stop_comparing(self, hooked: Table) -> None:
        hooked.is_hooked, self.compared = True, {}
        self._hooked_places.add(self._place)

    def keep_within_limits(self, is_full: bool = False) -> None:
        if len(self.stream.events) > 4 * EVENTS_A_CHUNK:
            self.stream.flush()
        if not self.is_off and (is_full or self.stream.written > MAX_EVENTS):
            self.finish(FULL)
            self._when_full()

    def finish(self, how: int, failure: Any = None) -> None:
        if not self.is_off:
            self.is_in_episode = False
            self.compare()
            self.stream.add(ENDED, how, self.stream.describe(failure))
            self.stream.flush()
            self.switch_off()

    def switch_off(self) -> None:
        self.is_off, self.hooks[:] = True, [None] * len(self.hooks)
        self.stream.close()
        self._hold_nothing()
