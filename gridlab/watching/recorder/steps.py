"""Stands between a script and its world, which is an environment or a function."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any

from . import models, names
from .stream import AGAIN, AT, EPISODE, MAX_STEPS, PAID, RESET, TERMINATED, TRUNCATED, plain
from .tables import flat

if TYPE_CHECKING:
    from .recording import Recorder

_POSITION = re.compile(r"^_?s$|state|pos|loc|cell|obs", re.IGNORECASE)
_FIXED = re.compile(r"start|init|goal|last|prev|termin|end|^n|num|space", re.IGNORECASE)
_NOTHING = object()


class Steps:
    """The episode that is being played."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder, self._stream = recorder, recorder.stream
        self.count = 0
        self.is_within = False  # a call that is being recorded
        self.is_resetting = False  # an opponent's first move is no step of the learner's
        self.has_environment = self.is_in_episode = self.is_continuous = False
        self.env: Any = _NOTHING
        self.reached = self._stream.label(None)
        self.first: Any = _NOTHING  # what the latest reset gave
        self.firsts: dict[int, Any] = {}  # the same, by the id of what was reset or left
        self._position = ""  # the environment's attribute that mirrors the state
        self._described: list[tuple[dict[str, Any], int]] = []

    def reset(self, *call: Any, **keywords: Any) -> Any:
        """`call` is as for a step. An agent may have a method of this name too."""
        owner, was_resetting = _owner(call[1]), self.is_resetting
        self.is_resetting |= hasattr(owner, "step")
        try:
            result = call[1](*call[2:], **keywords)
        finally:
            self.is_resetting = was_resetting
        if not self.is_within:
            has_info = type(result) is tuple and len(result) == 2 and isinstance(result[1], dict)
            first = None if self.is_continuous else plain(result[0] if has_info else result)
            if owner is self.env or (self.env is None and result is not None):
                self._end_episode()
            if owner is self.env or result is not None:
                self.first = self.firsts[id(owner)] = first
        return result

    def pay(self, reward: Any) -> None:
        if self.count and isinstance(reward, Real):
            self._stream.events += (PAID, float(reward), 0, 0)

    def adopt(self, env: Any, reached: Any, tells_cuts: bool) -> None:
        """After the first step in another environment than the last."""
        self.is_in_episode, self.env, self._core = False, env, models.core(env)
        parts = flat(plain(reached))
        self.is_continuous = any(type(it) is float and round(it, 4) != it for it in parts)
        mirrors = (name for name, it in positions(env).items() if it == plain(reached))
        self._position = "" if self.is_continuous else next(mirrors, "")
        told = {**models.describe(env), "tells_cuts": tells_cuts, "continuous": self.is_continuous}
        if all(told != known for known, _ in self._described):
            self._described.append((told, self._stream.describe(told)))
        self._number = next(number for known, number in self._described if known == told)

    def let_go(self) -> None:
        self.env, self._core, self._position = _NOTHING, None, ""

    def mirrored(self, attributes: dict[str, Any] | None = None) -> Any:
        if not self._position:
            return None
        if attributes is None:
            return plain(getattr(self._core, self._position, None))
        return attributes.get(self._position)

    def begin_episode(self, mirrored: Any) -> None:
        """For exploring starts, a script puts the agent elsewhere after the reset."""
        first = self.firsts.get(id(self.env), self.first)
        self.first = _NOTHING
        self.firsts.clear()
        if first is not _NOTHING:
            self._stream.events += (RESET, 0, 0, 0)
        if mirrored is not None or first is not _NOTHING:
            self.reached = self._stream.label(first if mirrored is None else mirrored)
        place = self._recorder.begin_episode()
        self._stream.events += (EPISODE, self.reached, self._number, place)
        self.is_in_episode = True

    def write(self, start: int, action: int, reached: Any, reward: Any, kind: int) -> None:
        stream = self._stream
        if start >= 0:
            stream.events += (AT, start, 0, 0)
        self.reached = stream.label(None if self.is_continuous else reached)
        stream.events += (kind, action, self.reached, float(reward))
        self.is_in_episode = not kind & TERMINATED  # a script may step on past a cut
        self.count += 1
        if not self.count % 1000:
            self._recorder.keep_within_limits(self.count > MAX_STEPS)

    def _end_episode(self) -> None:
        self.is_in_episode = False
        self._recorder.compare()

    def check_mirror(self) -> None:
        if self._position and self._stream.label(self.mirrored()) != self.reached:
            self._position = ""


class StepSite:
    """A call that may be a step. The first shows whether it is, and where its parts stand."""

    def __init__(
        self, recorder: Recorder, is_sure: bool, given: list[str], unpacked: list[str]
    ) -> None:
        """`given` and `unpacked` are the names of the arguments and the results, where known."""
        self._recorder, self._steps, self._label = recorder, recorder.steps, recorder.stream.label
        self._is_sure, self._given, self._unpacked = is_sure, given, unpacked
        self._is_tried = self._is_off = False

    def call(self, *call: Any, **keywords: Any) -> Any:
        """`call` is a function that gives the script's own state, the step, and its arguments."""
        steps, step, arguments = self._steps, call[1], call[2:]
        is_inner = steps.is_within or steps.is_resetting
        if is_inner or self._is_off or (steps.has_environment and not self._is_sure):
            return step(*arguments, **keywords)
        if not self._is_tried:
            return self._try(call[0], step, arguments, keywords)
        env = _owner(step)
        given = (*arguments, *keywords.values()) if keywords else arguments
        if self._recorder.compared:
            self._recorder.compare()
        is_new = env is not steps.env
        before = positions(env) if is_new else None
        mirrored = None if is_new or steps.is_in_episode else steps.mirrored()
        start, action = self._start(call[0], given), self._label(given[self._action])
        steps.is_within = True
        try:
            result = step(*arguments, **keywords)
        finally:
            steps.is_within = False
        if is_new:
            steps.adopt(env, result[self._reached], self._cut is not None)
            mirrored = steps.mirrored(before)
        self._record(mirrored, start, action, result)
        return result

    def _start(self, own_state: Callable[[], Any], given: Any) -> int:
        """Where the script says that the step begins, or −1."""
        if self._steps.is_continuous:
            with suppress(NameError, AttributeError):
                state = plain(own_state())
                if float not in map(type, flat(state)):
                    return self._label(state)
        elif self._state is not None:
            return self._label(given[self._state])
        return -1

    def _record(self, mirrored: Any, start: int, action: int, result: Any) -> None:
        steps = self._steps
        has_jumped = self._state is not None and start != steps.reached and not steps.is_continuous
        if has_jumped or not steps.is_in_episode:
            steps.begin_episode(mirrored)
        kind = TERMINATED if self._done is not None and result[self._done] else 0
        if self._cut is not None and result[self._cut]:
            kind += TRUNCATED
        steps.write(start, action, result[self._reached], result[self._reward], kind)
        if steps.count < 50 and not kind:
            steps.check_mirror()

    def _try(self, own_state: Any, step: Any, arguments: tuple, keywords: dict) -> Any:
        """Of calls within each other, the outermost that returns a step is the environment's."""
        steps, recorder, env = self._steps, self._recorder, _owner(step)
        recorder.compare()
        count, writes, before = steps.count, recorder.writes, positions(env)
        firsts = steps.first, dict(steps.firsts)
        given = tuple(plain(it) for it in (*arguments, *keywords.values()))
        result = step(*arguments, **keywords)
        inner = steps.count - count
        self._is_off = (inner and not self._is_sure) or recorder.writes > writes
        has_switch = any(type(it) is bool for it in (*arguments, *keywords.values())[1:2])
        self._is_off = self._is_off or not self._read_form(given, has_switch, result)
        if self._is_off or self._is_tried:
            return result
        self._is_tried = True
        steps.has_environment |= self._is_sure
        for back in range(inner):
            recorder.stream.events += (AGAIN, back, 0, 0)
        steps.first, steps.firsts = firsts  # a step may call reset
        mirrored = None
        if env is not steps.env:
            steps.adopt(env, result[self._reached], self._cut is not None)
        if not steps.is_in_episode:
            mirrored = steps.mirrored(before)
        action = self._label(given[self._action])
        self._record(mirrored, self._start(own_state, given), action, result)
        return result

    def _read_form(self, given: tuple, has_switch: bool, result: Any) -> bool:
        """Finds the places of the parts, and says whether the call was a step."""
        if not isinstance(result, (tuple, list)) or not 2 <= len(result) <= 6:
            return False
        unpacked = self._unpacked if len(self._unpacked) == len(result) else []
        reward = _place(names.REWARD, unpacked)
        if reward is None:
            if any(type(it) is tuple and len(it) == len(result) == 2 for it in given) and all(
                isinstance(it, Integral) for it in result
            ):
                return False  # it is only the next state
            reward = 0 if _has_reward_first(result) else 1
        flags = [at for at in range(max(reward, 1) + 1, len(result)) if _is_flag(result[at], at)]
        self._reward, self._done = reward, _place(names.DONE, unpacked)
        if self._done is None and flags:
            self._done = flags[0]
        self._cut = flags[1] if len(flags) > 1 and flags[0] == self._done else None
        others = [at for at in range(len(result)) if at not in (reward, self._done)]
        if not others or not isinstance(result[reward], Real):
            return False
        is_spread = others[:2] == [0, 1] and reward > 1  # as in `x, y, reward = step(x, y, a)`
        self._reached: Any = slice(reward) if is_spread else others[0]

        named = _place(names.ACTION, self._given) if len(self._given) == len(given) else None
        is_second = len(given) > 1 and not has_switch
        action = self._action = int(is_second) if named is None else named
        size = len(flat(plain(result[self._reached])))
        states = [
            at
            for at in range(len(given))
            if at != action and len(flat(given[at])) == size
            if at < action or _place(names.STATE, self._given[at : at + 1]) == 0
        ]
        self._state: Any = states[-1] if states else None
        if is_spread and action >= size:
            self._state = slice(action - size, action)
        return True


def positions(env: Any) -> dict[str, Any]:
    """The attributes in which it may keep the agent's state."""
    attributes = getattr(models.core(env), "__dict__", {})
    return {
        name: plain(value)
        for name, value in attributes.items()
        if _POSITION.search(name) and not _FIXED.search(name)
    }


def _owner(function: Any) -> Any:
    return getattr(function, "__self__", None)


def _place(kind: re.Pattern, among: list[str]) -> int | None:
    return next((at for at, name in enumerate(among) if names.is_a(kind, name)), None)


def _is_flag(value: Any, place: int) -> bool:
    return type(value).__name__.startswith("bool") or (place == 2 and isinstance(value, Integral))


def _has_reward_first(result: Any) -> bool:
    first, second = result[:2]
    if not isinstance(second, Real):
        return True
    is_no_state = isinstance(first, Real) and (first < 0 or not isinstance(first, Integral))
    return is_no_state and isinstance(second, Integral) and int(second) >= 0
