"""What the hooks in a script share: the stream, the tables and the limits."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from . import models, names
from .finding import Variable, find_tables, place_of, script_frames, variables
from .steps import Steps
from .stream import ENDED, FULL, MAX_EVENTS, UNSEEN, Stream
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
        self.hooks, self.steps = Hooks(), Steps(self)
        self.is_off = False
        self.writes = 0  # updates that hooks have seen
        self.version = 0  # goes up when a table is wiped, since its parameters may change then
        self.mentioned: set[str] = set()  # the names in the script's own code
        self.tables: dict[int, Table] = {}  # by the id of the script's object
        self.rows: dict[int, tuple] = {}  # by the id of a table's row: the table and the key
        self.models: dict[int, tuple[Any, int]] = {}  # by the id of a P: itself and its label
        self.loose_row: tuple = (self,)  # the latest write to a list that is in no table
        # Until a hook sees an update, the tables in sight are compared before each step.
        self.compared: list[tuple[Table, Variable]] = []
        self._places: dict[tuple, int] = {}
        self._place: Any = None
        self._hooked_places: set[Any] = set()

    def add_table(self, source: Any, called: list[str]) -> Table:
        table = self.tables[id(source)] = Table(source, self.stream, called)
        if len(self.tables) > MOST_TABLES:
            self.keep_within_limits(True)
        return table

    def move(self, table: Table, source: Any) -> None:
        """The script goes on with a copy."""
        self.tables.pop(id(table.source), None)
        table.source, self.tables[id(source)] = source, table

    def model(self, reach: Sequence[tuple[str, str, Any]]) -> int:
        """The label of the nearest P that the script's own code names."""
        rewards = next((value for role, _, value in reach if role == "rewards"), None)
        for role, name, value in reach:
            if role in ("listed", "chances") and name.rpartition(".")[2] in self.mentioned:
                if id(value) not in self.models:
                    self.models[id(value)] = value, self._describe(role, name, value, rewards)
                if self.models[id(value)][1] != UNSEEN:
                    return self.models[id(value)][1]
        return UNSEEN

    def begin_episode(self) -> int:
        """Returns the label of the place in the code from which it is played."""
        frames = script_frames()
        place = place_of(frames)
        is_as_before = place == self._place and all(
            variable.look_up(frames) is table.source for table, variable in self.compared
        )
        count = self.steps.count
        is_due = not is_as_before or not (self.compared or count & (count - 1))
        if place not in self._places or (is_due and place not in self._hooked_places):
            found = find_tables(frames, self._table_name)
            if place not in self._places:
                calls = [frame.f_code.co_name for frame in frames]
                self._places[place] = self.stream.describe((calls, [it[1].name for it in found]))
            best = [it for it in found if it[0] == found[0][0] != names.UNLIKELY]
            self._sight(best[:MOST_COMPARED], frames, place == self._place)
        self._place = place
        return self._places[place]

    def compare(self) -> None:
        for table, variable in self.compared:
            try:
                if not table.compare() and self.steps.is_in_episode:
                    source = variable.look_up(script_frames())
                    if source is not table.source and type(source) is type(table.source):
                        self.move(table, source)  # as by `Q = updated(Q)`
                        table.compare()
            except NoLongerATable:
                self.compared = [it for it in self.compared if it[0] is not table]

    def stop_comparing(self, hooked: Table) -> None:
        hooked.is_hooked, self.compared = True, []
        self._hooked_places.add(self._place)

    def keep_within_limits(self, is_full: bool = False) -> None:
        if len(self.stream.events) > 4 * EVENTS_A_CHUNK:
            self.stream.flush()
        if not self.is_off and (is_full or self.stream.written > MAX_EVENTS):
            self.finish(FULL)
            self._when_full()

    def finish(self, how: int, failure: Any = None) -> None:
        if self.is_off:
            return
        self.steps.is_in_episode = False
        self.compare()
        self.stream.events += (ENDED, how, self.stream.describe(failure), 0)
        self.stream.flush()
        self.switch_off()

    def switch_off(self) -> None:
        self.is_off = True
        self.hooks[:] = [None] * len(self.hooks)
        self.stream.close()
        # Whatever we still held at the exit would keep the script's files from being closed.
        self.tables, self.rows, self.models, self.compared = {}, {}, {}, []
        self.loose_row = (self,)
        self.steps.let_go()

    def _sight(self, found: list[tuple[int, Variable, Any]], frames: Any, is_again: bool) -> None:
        earlier, self.compared = self.compared, []
        for _, variable, source in found:
            table = self.tables.get(id(source))
            for before, name in earlier if table is None and is_again else ():
                if name == variable and not before.has_changed:  # it learns by copies
                    table = before
                    self.move(table, source)
            table = table or self.add_table(source, variable.names(frames))
            with suppress(NoLongerATable):
                if not table.is_hooked:
                    table.compare()
                    self.compared.append((table, variable))

    def _describe(self, role: str, name: str, value: Any, rewards: Any) -> int:
        told: dict[str, Any] = {"name": name, "tells_cuts": True}
        try:
            told["transitions"] = models.transitions(value, rewards if role == "chances" else None)
        except Exception:  # it was something else
            return UNSEEN
        for _, owner in variables(script_frames()):
            if getattr(owner, "__dict__", {}).get("P") is value:
                told = {**models.describe(owner), **told, "name": type(owner).__name__}
        return self.stream.describe(told)
