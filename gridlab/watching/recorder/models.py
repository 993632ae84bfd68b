"""Reads what a script knows about its world: a table of transitions, and a map."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from .stream import LOOKED, Stream, plain
from .tables import flat, is_array

MOST_OUTCOMES = 200_000


class LookSite:
    """An `R + γ * V[S′]`. Where a planner has no P, its own variables there show each outcome."""

    def __init__(self, stream: Stream, hooks: list) -> None:
        self._stream, self._hooks, self._number = stream, hooks, len(hooks)
        self._rows: list[tuple] = []
        self._known: set[tuple] = set()
        self._patience = 5000  # calls, and more for each state and action that is new

    def __call__(self, reward: Any, probe: Callable[[], tuple]) -> Any:
        self._patience -= 1
        if self._patience < 0 or len(self._known) > MOST_OUTCOMES:
            self._hooks[self._number] = None
        with suppress(Exception):
            state, action, chance, reached, ends = probe()
            pair = plain(state), plain(action)
            if pair not in self._known and chance != 0:
                row = *pair, float(chance or 1), plain(reached), float(reward), bool(ends)
                self._rows = [*(it for it in self._rows if it[:2] == pair), row]
                if abs(sum(it[2] for it in self._rows) - 1) < 1e-6:
                    self._stream.add(LOOKED, self._stream.describe(self._rows))
                    self._known.add(pair)
                    self._patience += 20 * len(self._rows)
        return reward


def core(env: Any) -> Any:
    return getattr(env, "unwrapped", env)


def describe(env: Any) -> dict[str, Any]:
    """Whatever it tells, in the ways of Gymnasium's environments and of gridlab's."""
    inner = core(env)
    told: dict[str, Any] = {"name": type(inner).__name__}
    with suppress(Exception):
        told["world"] = inner.world.model_dump(mode="json", exclude_defaults=True)
        return told
    with suppress(Exception):
        told["lake"] = [b"".join(row).decode() for row in inner.desc.tolist()]
    with suppress(Exception):
        told["transitions"] = transitions(inner.P)
    return told


def is_listed(value: Any) -> bool:
    """Whether it is shaped as Gymnasium's P: by state and action, a list of outcomes."""
    with suppress(Exception):
        outcomes = next(outcomes for _, _, outcomes in _pairs(value) if len(outcomes))
        return isinstance(outcomes[0], (tuple, list)) and len(outcomes[0]) in (3, 4)
    return False


def transitions(table: Any, rewards: Any = None) -> list[list[Any]]:
    """Rows of state, action, chance, next state, reward, and whether it ends. Where `table` has
    only the chances of next states, `rewards` is indexed as it is, or by state and action."""
    if is_array(table):  # its last axis has to be the next state's, and its first the state's
        last = next(it for it in (2, 1, 0) if (abs(table.sum(it) - table.any(it)) < 1e-6).all())
        (first,) = (it for it in range(3) if it != last and table.shape[it] == table.shape[last])
        axes = first, 3 - first - last, last
        table = table.transpose(axes)
        rewards = rewards.transpose(axes) if rewards.ndim == 3 else rewards
        rewards = rewards if len(rewards) == len(table) else rewards.T
    rows: list[list[Any]] = []
    for state, action, outcomes in _pairs(table):
        if rewards is not None:
            paid = rewards[state][action]
            each = hasattr(paid, "__len__")
            outcomes = [(p, to, paid[to] if each else paid) for to, p in _items(outcomes) if p]
        for first, second, reward, *ends in outcomes:
            rows.append([state, action, first, second, float(reward), bool(ends and ends[0])])
        if len(rows) > MOST_OUTCOMES:
            raise ValueError("too many")
    for chance, reached in ((2, 3), (3, 2)):  # the column that adds up to 1 is the chance
        with suppress(TypeError, ValueError):
            pairs = {(row[0], row[1]) for row in rows}
            if rows and abs(sum(float(row[chance]) for row in rows) / len(pairs) - 1) < 0.01:
                return [
                    [plain(it[0]), plain(it[1]), float(it[chance]), plain(it[reached]), *it[4:]]
                    for it in rows
                ]
    raise ValueError("no chances")


def policy_rows(policy: Any) -> list[tuple]:
    """Each state with its action, or with the chances of its actions."""
    return [
        (flat(plain(state)), plain(list(row.items()) if isinstance(row, dict) else row))
        for state, row in _items(policy)
    ]


def _items(part: Any) -> Any:
    return part.items() if isinstance(part, dict) else enumerate(part)


def _pairs(table: Any) -> Any:
    if not isinstance(table, (dict, list)) and not is_array(table):
        return
    for state, row in _items(table):
        is_by_pair = isinstance(table, dict) and type(state) is tuple and type(row) is list
        if is_by_pair and row and not isinstance(row[0], list):
            yield state[0], state[1], row
        else:
            for action, outcomes in _items(row):
                yield state, action, outcomes
