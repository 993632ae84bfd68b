"""Stands between a script and its world, which is an environment or a function."""

from __future__ import annotations

import re
from contextlib import suppress
from numbers import Integral, Real
from typing import Any, NamedTuple

from . import models, names
from .recording import Recorder
from .stream import AGAIN, AT, EPISODE, MAX_STEPS, PAID, RESET, TERMINATED, TRUNCATED, plain
from .tables import flat

_POSITION = re.compile(r"^_?s$|state|pos|loc|cell|obs", re.IGNORECASE)
_FIXED = re.compile(r"start|init|goal|last|prev|termin|end|^n|num|space", re.IGNORECASE)


class Form(NamedTuple):
    """The places of a step's parts: two among its arguments, and the rest in its result."""

    state: Any
    action: int | None
    reached: Any
    reward: int
    done: int | None
    cut: int | None


class Steps:
    """The episode that is being played."""

    def __init__(self, recorder: Recorder) -> None:
        self.recorder, self._stream = recorder, recorder.stream
        self.is_within = False  # a step that is being recorded
        self.is_resetting = False  # an opponent's first move is no step of the learner's
        self.has_environment = self.is_continuous = False
        self.env_id: int | None = None  # the environment itself would keep the script's files open
        self.reached = self._stream.label(None)
        self.firsts: dict[int | None, Any] = {}  # what resets gave, by whose, and the latest
        self.position = ""  # the environment's attribute that mirrors the state
        self._described: dict[str, int] = {}

    def reset(self, *call: Any, **keywords: Any) -> Any:
        """`call` is as for a step. An agent may have a method of this name too."""
        owner, was_resetting = getattr(call[1], "__self__", None), self.is_resetting
        self.is_resetting |= hasattr(owner, "step")
        try:
            result = call[1](*call[2:], **keywords)
        finally:
            self.is_resetting = was_resetting
        is_own = id(owner) == self.env_id and owner is not None
        if not self.is_within and (is_own or result is not None):
            has_info = type(result) is tuple and len(result) == 2 and isinstance(result[1], dict)
            first = None if self.is_continuous else plain(result[0] if has_info else result)
            self.firsts[None] = self.firsts[id(owner)] = first
            if self.env_id in (id(owner), id(None)):
                self.recorder.is_in_episode = False
                self.recorder.compare()
        return result

    def pay(self, reward: Any) -> None:
        if self.recorder.steps and isinstance(reward, Real):
            self._stream.add(PAID, float(reward))

    def adopt(self, env: Any, reached: Any, tells_cuts: bool) -> None:
        """After the first step in another environment than the last."""
        self.recorder.is_in_episode, self.env_id = False, id(env)
        self.is_continuous = any(type(it) is float and round(it, 4) != it for it in flat(reached))
        mirrors = (name for name, it in positions(env).items() if it == reached)
        self.position = "" if self.is_continuous else next(mirrors, "")
        self.recorder.needs_variables = self.is_continuous
        told = {**models.describe(env), "tells_cuts": tells_cuts, "continuous": self.is_continuous}
        if repr(told) not in self._described:
            self._described[repr(told)] = self._stream.describe(told)
        self._told = self._described[repr(told)]

    def begin_episode(self, mirrored: Any) -> None:
        """For exploring starts, a script puts the agent elsewhere after the reset."""
        firsts, self.firsts = self.firsts, {}
        if firsts:
            self._stream.add(RESET)
        if firsts or mirrored is not None:
            first = firsts.get(self.env_id, firsts.get(None))
            self.reached = self._stream.label(first if mirrored is None else mirrored)
        self._stream.add(EPISODE, self.reached, self._told, self.recorder.begin_episode())


class StepSite:
    """A call that may be a step. The first shows whether it is, and where its parts stand. Of calls
    within each other, the outermost that returns a step is the environment's."""

    def __init__(self, steps: Steps, is_sure: bool, given: list[str], unpacked: list[str]) -> None:
        """`given` and `unpacked` are the names of the arguments and the results, where known."""
        self._steps, self._is_sure, self._names = steps, is_sure, (given, unpacked)
        self._form: Any = None
        self._is_off = False

    def call(self, *call: Any, **keywords: Any) -> Any:
        """`call` is a function that gives the script's own state, the step, and its arguments."""
        steps, form, step, arguments = self._steps, self._form, call[1], call[2:]
        is_inner, recorder = steps.is_within or steps.is_resetting, steps.recorder
        if is_inner or self._is_off or (steps.has_environment and not self._is_sure):
            return step(*arguments, **keywords)
        env, stream = getattr(step, "__self__", None), recorder.stream
        is_new, before = id(env) != steps.env_id, {}
        if recorder.compared:
            recorder.compare()
        if is_new or not recorder.is_in_episode:
            before = positions(env, None if is_new else steps.position)
        given = (*arguments, *keywords.values()) if keywords else arguments
        if form is None:
            given = tuple(map(plain, given))  # the step may change them
            result, form = self._try(step, arguments, keywords)
            if form is None:
                return result
            is_new = id(env) != steps.env_id
        state, action, reached, reward, done, cut = form
        action = stream.label("move" if action is None else given[action])
        start = None if state is None else stream.label(given[state])
        if self._form:
            steps.is_within = True
            try:
                result = step(*arguments, **keywords) if keywords else step(*arguments)
            finally:
                steps.is_within = False
        self._form = form
        if is_new:
            steps.adopt(env, plain(result[reached]), cut is not None)

        has_jumped = start is not None and start != steps.reached and not steps.is_continuous
        if has_jumped or not recorder.is_in_episode:
            steps.begin_episode(before.get(steps.position))
        if steps.is_continuous:
            start = None
            with suppress(NameError, AttributeError):
                own = plain(call[0]())
                start = None if float in map(type, flat(own)) else stream.label(own)
        if start is not None:
            stream.events += (AT, start, 0, 0)
        kind = TERMINATED if done is not None and result[done] else 0
        recorder.is_in_episode = not kind  # a script may step on past a cut
        if cut is not None and result[cut]:
            kind += TRUNCATED
        steps.reached = reached = stream.label(None if steps.is_continuous else result[reached])
        stream.events += (kind, action, reached, float(result[reward]))
        recorder.steps = count = recorder.steps + 1
        if count < 50 and not kind:
            mirrored = positions(env, steps.position).get(steps.position)
            steps.position = steps.position if stream.label(mirrored) == reached else ""
        elif not count % 1000:
            recorder.keep_within_limits(count > MAX_STEPS)
        return result

    def _try(self, step: Any, arguments: tuple, keywords: dict) -> tuple[Any, Form | None]:
        steps, recorder = self._steps, self._steps.recorder
        count, writes, firsts = recorder.steps, recorder.writes, dict(steps.firsts)
        given = (*arguments, *keywords.values())
        result, inner = step(*arguments, **keywords), recorder.steps - count
        is_agents = recorder.writes > writes or (inner and not self._is_sure)
        form = None if is_agents or self._form else _form_of(given, result, *self._names)
        self._is_off = not (form or self._form)
        if form:
            steps.has_environment, steps.firsts = steps.has_environment or self._is_sure, firsts
            for back in range(inner):
                recorder.stream.add(AGAIN, back)
        return result, form


def positions(env: Any, known: str | None = None) -> dict[str, Any]:
    """The attributes in which it may keep the agent's state, or only the one that is `known`."""
    if known is not None:
        return {known: plain(getattr(models.core(env), known, None))} if known else {}
    found = getattr(models.core(env), "__dict__", {}).items()
    return {k: plain(it) for k, it in found if _POSITION.search(k) and not _FIXED.search(k)}


def _form_of(given: tuple, result: Any, arguments: list[str], unpacked: list[str]) -> Form | None:
    if not isinstance(result, (tuple, list)) or not 2 <= len(result) <= 6:
        return None
    unpacked, places = unpacked * (len(unpacked) == len(result)), range(len(result))
    reward = _place(names.REWARD, unpacked)
    if reward is None:
        is_pair = len(result) == 2 and all(isinstance(it, Integral) for it in result)
        if is_pair and any(type(plain(it)) is tuple and len(plain(it)) == 2 for it in given):
            return None  # it is only the next state
        reward = 0 if _has_reward_first(*result[:2]) else 1
    flags = [at for at in places[max(reward, 1) + 1 :] if _is_flag(result[at], at)]
    done = _place(names.DONE, unpacked, *flags[:1])
    cut = flags[1] if len(flags) > 1 and flags[0] == done else None
    others = [at for at in places if at not in (reward, done)]
    if not others or not isinstance(result[reward], Real):
        return None
    is_spread = others[:2] == [0, 1] and reward > 1  # as in `x, y, reward = step(x, y, a)`
    reached: Any = slice(reward) if is_spread else others[0]

    if len(given) == 1 and _place(names.STATE, arguments) == 0:  # a walk with nothing to choose
        return Form(0, None, reached, reward, done, cut)
    is_second = len(given) > 1 and type(given[1]) is not bool
    action = _place(names.ACTION, arguments * (len(arguments) == len(given)), int(is_second))
    size, state = len(flat(plain(result[reached]))), None
    for at in range(len(given)):
        is_state = at < action or _place(names.STATE, arguments[at : at + 1]) == 0
        state = at if is_state and at != action and len(flat(plain(given[at]))) == size else state
    spread = slice(action - size, action) if is_spread and action >= size else None
    return Form(spread or state, action, reached, reward, done, cut)


def _place(kind: re.Pattern, among: list[str], default: Any = None) -> Any:
    return next((at for at, name in enumerate(among) if names.is_a(kind, name)), default)


def _is_flag(value: Any, place: int) -> bool:
    return type(value).__name__.startswith("bool") or (place == 2 and isinstance(value, Integral))


def _has_reward_first(first: Any, second: Any) -> bool:
    is_no_state = isinstance(first, Real) and (first < 0 or not isinstance(first, Integral))
    is_state = isinstance(second, Integral) and int(second) >= 0
    return not isinstance(second, Real) or (is_no_state and is_state)
