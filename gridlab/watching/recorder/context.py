"""What is in reach of a line that updates a table: the parameters, and a planner's P and policy."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from . import models, names
from .finding import Variable, is_number, place_of, script_frames, variables
from .recording import Recorder
from .stream import POLICY, UNSEEN
from .tables import Table, frozen, is_array


class Context:
    def __init__(self, recorder: Recorder, about: dict) -> None:
        self._recorder, self._stream, self._about = recorder, recorder.stream, about
        self._writers: dict[tuple, int] = {}
        self._roles: dict[tuple, list[tuple[str, Variable]]] = {}
        self._policy: Any = None

    def writer(self, table: Table, **more: bool) -> int:
        """The label of a description of the line, its table, and what is in reach now."""
        about = {**self._about, **more}
        reach = self._in_reach() if about["is_update"] else []
        numbers = (it for it in reach if it[0] in names.PARAMETERS and is_number(it[2]))
        about["declared"] = tuple((role, name, float(value)) for role, name, value in numbers)
        about["calls"] = tuple(frame.f_code.co_name for frame in script_frames())
        about["table"], about["model"] = table.number, self._model(reach)
        key = tuple(about.values())
        if key not in self._writers:
            self._writers[key] = self._stream.describe(about)
        return self._writers[key]

    def note_policy(self, table: Table) -> None:
        reach = self._in_reach() if self._recorder.models else []
        policy = next((value for role, _, value in reach if role == "policy"), None)
        if policy is not None and frozen(policy) != self._policy:
            self._policy = frozen(policy)
            with suppress(TypeError):
                described = self._stream.describe(models.policy_rows(policy))
                self._stream.add(POLICY, table.number, described)

    def _in_reach(self) -> list[tuple[str, str, Any]]:
        """What each is, its name and its value."""
        frames = script_frames()
        place = place_of(frames)
        if place not in self._roles:
            roles = ((_role(it.name, value), it) for it, value in variables(frames))
            self._roles[place] = [(role, it) for role, it in roles if role]
        return [(role, it.name, it.look_up(frames)) for role, it in self._roles[place]]

    def _model(self, reach: list[tuple[str, str, Any]]) -> int:
        """The label of the nearest P that the script's own code names."""
        known, rewards = self._recorder.models, [it[2] for it in reach if it[0] == "rewards"]
        for role, name, value in reach:
            is_mentioned = name.rpartition(".")[2] in self._recorder.mentioned
            if role in ("listed", "chances") and is_mentioned:
                if id(value) not in known:
                    known[id(value)] = value, UNSEEN
                    with suppress(Exception):  # it was something else
                        rows = models.transitions(value, *rewards[: role == "chances"])
                        known[id(value)] = value, self._stream.describe(_told(name, value, rows))
                if known[id(value)][1] != UNSEEN:
                    return known[id(value)][1]
        return UNSEEN


def _told(name: str, model: Any, rows: list) -> dict[str, Any]:
    owners = (
        it for _, it in variables(script_frames()) if getattr(it, "__dict__", {}).get("P") is model
    )
    told = next(map(models.describe, owners), {"name": name})
    return {**told, "transitions": rows}


def _role(name: str, value: Any) -> str | None:
    if is_number(value):
        return names.parameter(name)
    if not isinstance(value, (dict, list)) and not is_array(value):
        return None
    if not is_array(value) and models.is_listed(value):
        return "listed"
    kinds = {"policy": names.POLICY, "chances": names.CHANCES, "rewards": names.REWARDS}
    return next((role for role, kind in kinds.items() if names.is_a(kind, name)), None)
