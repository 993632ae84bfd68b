"""Stands between a script and its environment, and looks at the table before each call."""

from __future__ import annotations

from collections.abc import Callable
from types import FrameType
from typing import Any

from . import environments
from .finding import Found, find_tables, script_frames, worth_watching
from .stream import (
    AT,
    ENDED,
    EPISODE,
    FULL,
    IN_SIGHT,
    MAX_EVENTS,
    MAX_STEPS,
    TERMINATED,
    TRUNCATED,
    Stream,
    plain,
)
from .tables import NoLongerATable, WatchedTable, watch_table

EVENTS_A_CHUNK = 10_000


class Sighting:
    """A table, and the name under which the script has it."""

    def __init__(self, table: WatchedTable, found: Found) -> None:
        self.table, self.found = table, found
        self.is_copied = False  # as by `Q = updated(Q)`, where each copy is the same table


class Recorder:
    def __init__(self, stream: Stream, table_name: str, when_full: Callable[[], None]) -> None:
        self.stream, self._table_name, self._when_full = stream, table_name, when_full
        self._steps = 0
        self.is_off = False  # inside a call that is being recorded, or for good
        self._env: Any = None
        self._is_in_episode = False
        self._first_states: dict[int, Any] = {}  # by the id of each object that was reset
        self._position = ""  # the environment's attribute that mirrors the state
        self._reached = -1
        self._move: Any = None
        self._described: list[tuple[dict[str, Any], int]] = []
        self._agents: set[type] = set()
        self._trials: list[tuple] | None = None
        self._sightings: list[Sighting] = []
        self._frames: list[FrameType] = []
        self._place: Any = None
        self._places: dict[Any, int] = {}

    def reset(self, env: Any, reset: Callable[..., Any], arguments: tuple, keywords: dict) -> Any:
        if self.is_off or self._trials is not None:
            return reset(*arguments, **keywords)
        if env is self._env:
            self._end_episode()
        result = reset(*arguments, **keywords)
        self._first_states[id(env)] = environments.first_state(result)
        return result

    def step(self, env: Any, step: Callable[..., Any], arguments: tuple, keywords: dict) -> Any:
        """`arguments` are the method's own, with `self` first."""
        if self.is_off:
            return step(*arguments, **keywords)
        if env is not self._env or self._trials is not None:
            return self._try_step(env, step, arguments, keywords)
        self.look()
        if not self._is_in_episode:
            self._sight_tables()
            self._begin_episode(self._mirrored_state() if self._position else None)
        given = (*arguments, *keywords.values()) if keywords else arguments
        start = self.stream.label(given[1]) if self._takes_state else -1
        self.is_off = True
        try:
            result = step(*arguments, **keywords)
        finally:
            self.is_off = False
        self._write_step(start, given[2 if self._takes_state else 1], result)
        return result

    def look(self) -> None:
        for sighting in self._sightings:
            table = sighting.table
            try:
                if table.look(self._move) and not sighting.is_copied:
                    continue
                if self._is_in_episode or sighting.is_copied:
                    self._follow(sighting, sighting.found.look_up(self._frames))
            except NoLongerATable:
                self._sightings = [it for it in self._sightings if it is not sighting]
                self._place = None

    def finish(self, how: int) -> None:
        if not self.is_off:
            self.look()
            self.stream.events += (ENDED, how, 0, 0)
            self.stream.flush()

    def switch_off(self) -> None:
        self.is_off = True

    def _follow(self, sighting: Sighting, source: Any) -> None:
        table = sighting.table
        if source is not table.source and type(source) is type(table.source):
            table.source = source
            sighting.is_copied |= table.look()

    def _try_step(
        self, env: Any, step: Callable[..., Any], arguments: tuple, keywords: dict
    ) -> Any:
        """Of calls within each other, the outermost that returns a step is the environment's."""
        if type(env) in self._agents:
            return step(*arguments, **keywords)
        is_outermost = self._trials is None
        trials = self._trials = [] if self._trials is None else self._trials
        before = environments.positions(env)
        given = [plain(it) for it in (*arguments[1:], *keywords.values())]
        try:
            result = step(*arguments, **keywords)
        finally:
            self._trials = None if is_outermost else trials
        if given and environments.is_step_result(result):
            self._end_episode()
            self._sight_tables()  # now, before a caller has learned from the step
            trials.append((env, before, given, result))
        else:
            self._agents.add(type(env))
        if is_outermost and trials:
            self._adopt(*trials[-1])
        return result

    def _adopt(self, env: Any, before: dict[str, Any], given: list[Any], result: Any) -> None:
        self._env, self._core = env, environments.core(env)
        self._takes_state = len(given) > 1 and not isinstance(given[1], bool)
        self._has_reward_first = environments.has_reward_first(result)
        self._has_two_flags = environments.has_two_flags(result)
        reached = plain(result[self._has_reward_first])
        mirrors = (name for name, it in environments.positions(env).items() if it == reached)
        self._position = next(mirrors, "")
        told = environments.describe(env, result)
        if all(told != known for known, _ in self._described):
            self._described.append((told, self.stream.describe(told)))
        self._env_number = next(number for known, number in self._described if known == told)
        self._begin_episode(before.get(self._position))
        start = self.stream.label(given[0]) if self._takes_state else -1
        self._write_step(start, given[self._takes_state], result)

    def _write_step(self, start: int, action: Any, result: Any) -> None:
        stream = self.stream
        reached, reward = result[1::-1] if self._has_reward_first else result[:2]
        kind = TERMINATED if len(result) > 2 and result[2] else 0
        if self._has_two_flags and result[3]:
            kind += TRUNCATED
        if start >= 0:
            stream.events += (AT, start, 0, 0)
        move = self._move = self._reached, stream.label(action)
        self._reached = stream.label(reached)
        stream.events += (kind, move[1], self._reached, float(reward))
        # A script may step on past a cut, but not past the end.
        self._is_in_episode = not kind & TERMINATED
        self._steps += 1
        if len(stream.events) > 4 * EVENTS_A_CHUNK:
            stream.flush()
        if self._steps > MAX_STEPS or stream.written > MAX_EVENTS:
            self.finish(FULL)
            self.switch_off()
            self._when_full()

    def _end_episode(self) -> None:
        if self._is_in_episode and self._position:
            is_still_a_mirror = self.stream.label(self._mirrored_state()) == self._reached
            self._position = self._position if is_still_a_mirror else ""
        self._is_in_episode = False
        self.look()

    def _mirrored_state(self) -> Any:
        return getattr(self._core, self._position, None)

    def _begin_episode(self, mirrored: Any) -> None:
        """For exploring starts, a script puts the agent elsewhere after the reset."""
        stream, first = self.stream, self._first_states.pop(id(self._env), None)
        first = first if mirrored is None else mirrored
        if first is not None or self._reached < 0:
            self._reached = stream.label(first)
        stream.events += (EPISODE, self._reached, self._env_number, self._places[self._place])
        for sighting in self._sightings:
            stream.events += (IN_SIGHT, sighting.table.number, 0, 0)
        self._is_in_episode = True

    def _sight_tables(self) -> None:
        """Searches only where something may have changed, since an episode can be short."""
        frames = script_frames()
        place = tuple([(frame.f_code, frame.f_lineno) for frame in frames])
        is_as_before = place == self._place and all(
            it.found.look_up(frames) is it.table.source for it in self._sightings
        )
        if not is_as_before or not (self._sightings or self._steps & (self._steps - 1)):
            self._search(frames, place)
        self._frames, self._place = frames, place

    def _search(self, frames: list[FrameType], place: Any) -> None:
        everything = find_tables(frames, self._table_name)
        if place not in self._places:
            self._places[place] = self.stream.describe(
                ([frame.f_code.co_name for frame in frames], [it.name for it in everything])
            )
        earlier, self._sightings = self._sightings, []
        for found in worth_watching(everything):
            sighting = next((it for it in earlier if it.table.source is found.source), None)
            try:
                sighting = sighting or self._successor(earlier, found, place)
                sighting = sighting or self._sight(found, frames)
            except NoLongerATable:
                continue
            sighting.found = found
            self._sightings.append(sighting)

    def _successor(self, earlier: list[Sighting], found: Found, place: Any) -> Sighting | None:
        """A table that never changes but is replaced after each episode learns by copies."""
        for sighting in earlier:
            is_same = sighting.found.path == found.path and place == self._place
            if is_same and not sighting.table.has_changed:
                self._follow(sighting, found.source)
                return sighting
        return None

    def _sight(self, found: Found, frames: list[FrameType]) -> Sighting:
        number = self.stream.describe(found.names(frames))
        table = watch_table(found.source, self.stream, number)
        table.look()
        return Sighting(table, found)
