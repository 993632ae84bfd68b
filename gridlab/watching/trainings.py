"""Divides what a script did into trainings: the episodes or sweeps in which one table learned."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from gridlab.errors import InputError
from gridlab.language import tr
from gridlab.watching.events import RAW_STEP, Events
from gridlab.watching.numbering import Atoms, Named
from gridlab.watching.questions import TableUnclear
from gridlab.watching.record import Declared
from gridlab.watching.recorder import names, stream
from gridlab.watching.recorder.stream import CHANGED, REPLACED, SHOWN, UNSEEN, WROTE

FEWEST_WIPED = 5  # entries

_NO_STEPS = np.zeros(0, RAW_STEP)


@dataclass(frozen=True, eq=False)
class Training:
    names: tuple[str, ...]  # the table's, then its owner's class and the calling functions
    named: Named
    writes: np.ndarray  # RAW_WRITE, whose `t` counts the training's own steps
    # RAW_STEP. A world that is a few lines in the loop has none, and a planner's only look ahead.
    steps: np.ndarray
    told: Mapping[str, Any]  # by the environment, or by a planner's P
    variables: list[str]  # all that could have been the table
    plans: bool = False
    is_last: bool = True  # whether nothing was played or learned after it

    @property
    def table(self) -> str:
        return self.names[0]

    @property
    def title(self) -> str:
        """Such as "Q in sarsa()", or "SarsaAgent.Q"."""
        table, owner, *calls = self.names
        if owner != "NoneType":
            return f"{owner}.{table.rpartition('.')[2]}"
        function = next((name for name in calls if name.isidentifier()), None)
        return tr("{table} in {function}()", table=table, function=function) if function else table

    @property
    def episodes(self) -> int:
        """Where no steps tell, each update counts."""
        is_told = len(self.steps) and not self.plans
        return len(np.unique(self.steps["episode"]) if is_told else self.updates)

    @property
    def updates(self) -> np.ndarray:
        return self.writes[self.writes["is_update"]]

    @property
    def writer(self) -> Mapping[str, Any]:
        """About the line that made the first update, if a hook saw it."""
        return _first_writer(self.writes, self.named.labels)

    @property
    def declared(self) -> tuple[Declared, ...]:
        return tuple(Declared(*it) for it in self.writer.get("declared", ()))

    @cached_property
    def keys(self) -> list[Atoms]:
        is_entry = np.isin(self.writes["kind"], (WROTE, CHANGED, SHOWN))
        return [self.named[it] for it in np.unique(self.writes["key"][is_entry]).tolist()]

    def only(self, is_kept: np.ndarray) -> "Training":
        """With some of its steps."""
        writes = self.writes.copy()
        writes["t"] = np.append(0, is_kept.cumsum())[writes["t"]]
        return replace(self, steps=self.steps[is_kept], writes=writes)


def find_trainings(events: Events, table: str = "") -> list[Training]:
    """In the order in which they began. `table` names the variable, where several could be it."""
    if events.is_empty:
        text = tr(
            "No step and no update was recorded. The script must train a table, such as Q or V. If "
            "a function is its world, name that (--step)."
        )
        raise InputError(text)
    script = _Script(events, table)
    found = script.learners() + script.without_steps()
    if any(not it.plans for _, it in found):  # a V that is only worked out from Q plans nothing
        found = [(at, it) for at, it in found if not it.plans or "transitions" in it.told]
    if not found:
        raise _no_table(script.variables, table)
    trainings = [it for _, it in sorted(found, key=lambda it: it[0])]
    return [replace(it, is_last=False) for it in trainings[:-1]] + trainings[-1:]


def merged_backups(updates: np.ndarray) -> np.ndarray:
    """Of writes in a row to one entry, as by `V[s] += …`, the last is the backup."""
    return np.flatnonzero(np.diff(updates["key"], append=-1))


class _Script:
    def __init__(self, events: Events, wanted: str) -> None:
        self.labels, self.steps, self._wanted = events.labels, events.steps, wanted
        episodes, self._beginnings = events.of_kind(stream.EPISODE)
        self._envs, self._places = episodes["second"].astype(int), episodes["third"].astype(int)
        seen = (name for place in np.unique(self._places) for name in self.labels[place][1])
        # Each state and action's outcomes, as a planner's backups first showed them.
        looked = [self.labels[int(it)] for it in events.of_kind(stream.LOOKED)[0]["first"]]
        self._looked = [row for it in {it[0][:2]: it for it in looked}.values() for row in it]
        self.variables = list(dict.fromkeys(seen))

        # Each part is the writes of one training, with the place of its first among them all.
        self._learning: list[tuple[int, np.ndarray]] = []
        self._others: list[tuple[int, np.ndarray, bool]] = []
        writes = events.writes
        order = np.argsort(writes["table"], kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(writes["table"][order])) + 1):
            if len(rows) and (not wanted or self._rank(writes[rows[:1]]) == names.ASKED_FOR):
                self._divide(writes[rows], rows)

    def learners(self) -> list[tuple[int, Training]]:
        changed = [self._changed_in(part) for _, part in self._learning]
        if any(len(it) for it in changed):
            kept = [n for n, it in enumerate(changed) if len(it)]
        else:  # a table that never changes is judged too
            plans = any(plans for *_, plans in self._others)
            kept = [0] if changed and len(self.steps) and not plans else []
        owner = np.full(len(self._places), -1)
        for n in sorted(kept, key=lambda n: self._rank(self._learning[n][1])):
            rivals = owner[changed[n]]
            if len(rivals) and (rivals >= 0).mean() > 0.5:
                self._check_no_rival(self._learning[rivals.max()][1], self._learning[n][1])
                kept.remove(n)
            else:
                owner[changed[n]] = n
        self._share_quiet_episodes(owner, sorted(kept, key=lambda n: self._learning[n][0]))
        owner_of_step = owner[self.steps["episode"]]
        found = (self._learner(*self._learning[n], owner_of_step == n) for n in kept)
        return [it for it in found if len(it[1].steps)]

    def without_steps(self) -> list[tuple[int, Training]]:
        """A planner's Q is only a step on the way to its V, unless it is backed up from Q."""
        found = []
        for at, part, plans in self._others:
            writer = _first_writer(part, self.labels)
            model = writer["model"] if plans else UNSEEN
            told = {"name": "", "tells_cuts": False, "looked": self._looked}
            told = told if model == UNSEEN else self.labels[model]
            called = (*self.labels[part["table"][0]], *writer["calls"])
            times = part["t"][part["is_update"]]
            steps = self.steps[times[0] : times[-1]] if plans else _NO_STEPS
            is_last = not len(self.steps) or times[-1] >= len(self.steps)
            training = Training(called, Named(self.labels), part, steps, told, [], plans, is_last)
            found.append((self._rank(part, plans), at, training))
        best = {
            plans: min(r for r, _, it in found if it.plans == plans) for *_, plans in self._others
        }
        if any(self._changed_in(part).any() for _, part in self._learning):
            best[False] = min(best.get(False, 0), names.NAMED_Q)
        return [
            (at, it)
            for rank, at, it in found
            if rank <= best[it.plans] or (it.plans and it.writer.get("reads_q"))
        ]

    def _rank(self, writes: np.ndarray, plans: bool = False) -> float:
        rank = names.rank(self.labels[writes["table"][0]][0], self._wanted)
        return rank - 1.5 if plans and rank == names.NAMED_V else rank

    def _divide(self, writes: np.ndarray, rows: np.ndarray) -> None:
        """One table may be wiped and trained again, or trained further by other lines."""
        if (writes["is_update"] & (writes["kind"] == WROTE)).any():
            writes["is_update"] &= writes["kind"] == WROTE
        else:  # it was compared, which has seen whatever a hook has
            writes, rows = writes[writes["kind"] != WROTE], rows[writes["kind"] != WROTE]
        updates = writes[writes["is_update"]]
        if not len(writes):
            return
        is_hooked = len(updates) > 0 and bool(updates["kind"][0] == WROTE)
        plans = is_hooked and self._is_sweeping(updates)
        has_steps = not is_hooked or np.ptp(updates["t"]) or len(updates) <= 2 * updates["t"][0]
        if not plans and _first_writer(writes, self.labels).get("is_whole"):
            return
        cuts = self._turns(writes, plans)
        if not plans:
            cuts = np.union1d(cuts, _wipes(writes, self.steps)).astype(int)
        for start, end in pairwise([0, *cuts.tolist(), len(writes)]):
            part = writes[start:end]
            if start and not part["is_update"].any():
                continue
            if not is_hooked and end < len(writes):  # a wipe hides the last episode's updates
                last = self.steps["episode"][writes["t"][end] - 1]
                part = part[part["t"] <= self._beginnings[last]]
            part = np.concatenate([_as_shown(writes[:start], writes["t"][start]), part])
            if len(part) and (plans or not has_steps):
                if part["is_update"].any():
                    self._others.append((rows[start], part, bool(plans)))
            elif len(part):
                self._learning.append((rows[start], part))

    def _is_sweeping(self, updates: np.ndarray) -> bool:
        """Whether the entries are written in turn, with no episode that leads through them."""
        writer, keys = _first_writer(updates, self.labels), updates["key"]
        times = updates["t"][merged_backups(updates)]
        steps = self.steps[times[0] : times[-1]]
        is_played = (steps["state"][1:] == steps["reached"][:-1]).sum() > len(steps) / 2
        is_played |= steps["follows_reset"].sum() > len(steps) / 20
        has_alpha = any(parameter == "alpha" for parameter, *_ in writer["declared"])
        is_played &= has_alpha or not self._looked
        if is_played and (len(steps) < 3 * len(times) or writer["model"] == UNSEEN):
            return False
        if writer["model"] != UNSEEN and (updates["reached"] == UNSEEN).all():
            return True
        keys = keys[merged_backups(updates)][:20_000]
        period = len(np.unique(keys[len(keys) // 2 :]))  # the first writes may only fill it
        return len(keys) >= 2 * period and bool((keys[period:] == keys[:-period]).mean() > 0.9)

    def _turns(self, writes: np.ndarray, plans: bool) -> np.ndarray:
        """Where other lines, or for a planner another γ or P, take over for good."""
        at = np.flatnonzero(writes["is_update"])
        if not len(at):
            return at
        writers, place = np.unique(writes["writer"][at], return_inverse=True)
        if writers[0] == UNSEEN:
            episodes = self.steps["episode"][writes["t"][at] - 1]
            writers, place = np.unique(self._places[episodes], return_inverse=True)
            work = [self.labels[it][0] for it in writers]
        else:
            work = [_work(self.labels[it], plans) for it in writers]
        work_of = np.array([work.index(it) for it in work])[place]
        turns = np.flatnonzero(np.diff(work_of)) + 1
        return at[turns - 1] + 1 if len(turns) < len(set(work)) else turns[:0]

    def _changed_in(self, part: np.ndarray) -> np.ndarray:
        """A table that only ever goes up by whole numbers counts visits."""
        updates = part[part["is_update"] & (part["t"] > 0)]
        values = updates["new"]
        counts = len(values) and values.min() >= 0 and 20 < values.max() < np.inf
        if counts and not (values % 1).any() and self._rank(part) > names.NAMED_Q:
            updates = updates[:0]
        return np.unique(self.steps["episode"][updates["t"] - 1])

    def _check_no_rival(self, first: np.ndarray, second: np.ndarray) -> None:
        rivals = [self.labels[it["table"][0]][0] for it in (first, second)]
        if self._rank(first) == self._rank(second) and rivals[0] != rivals[1]:
            question = tr("Which is the table of values: {names}? Name it (--table).")
            raise TableUnclear(question.format(names=", ".join(rivals)), rivals)

    def _share_quiet_episodes(self, owner: np.ndarray, kept: list[int]) -> None:
        """One with no update belongs to a training whose lines played it. The others are tests."""
        is_quiet, is_free = owner < 0, owner < 0
        for n in kept:
            part, own = self._learning[n][1], (owner == n) & ~is_quiet
            is_alike = np.isin(self._places, self._places[own]) if own.any() else is_quiet
            is_claimed = is_quiet & is_alike & (is_free | (self._beginnings >= part["t"][0]))
            owner[is_claimed], is_free[is_claimed] = n, False
        for (_, part), (_, after) in pairwise(self._learning):
            if part["table"][0] == after["table"][0] and after["kind"][-1] == CHANGED:
                hidden = self.steps["episode"][after["t"][0] - 1]
                owner[hidden] = -1 if is_quiet[hidden] else owner[hidden]

    def _learner(self, at: int, writes: np.ndarray, is_own: np.ndarray) -> tuple[int, Training]:
        episode = self.steps["episode"][is_own.argmax()]
        calls = _first_writer(writes, self.labels).get("calls", ())
        calls += self.labels[self._places[episode]][0]
        called, told = (*self.labels[writes["table"][0]], *calls), self.labels[self._envs[episode]]
        parts = called, Named(self.labels), writes, self.steps, told, self.variables
        return at, Training(*parts, is_last=is_own[-1]).only(is_own)


def _first_writer(writes: np.ndarray, labels: list[Any]) -> Mapping[str, Any]:
    first = writes[writes["is_update"].argmax()]
    return labels[first["writer"]] if first["is_update"] and first["writer"] != UNSEEN else {}


def _work(writer: Mapping[str, Any], plans: bool) -> tuple:
    gammas = [value for parameter, _, value in writer["declared"] if parameter == "gamma"]
    calls = writer["calls"][-2:]
    return calls, *gammas[:1], *((writer["block"], writer["model"]) if plans else ())


def _wipes(writes: np.ndarray, steps: np.ndarray) -> list[int]:
    """Where a table that has learned is made anew, or many entries are set back at once."""
    found = np.flatnonzero(writes["kind"] == REPLACED).tolist()
    first = writes["new"][(writes["kind"] == SHOWN) & (writes["t"] == writes["t"][0])]
    if (writes["kind"] == WROTE).any():
        is_reset = (writes["kind"] == WROTE) & ~writes["is_update"]
        seen, places = np.unique(writes["key"], return_index=True)
        is_reset &= places[np.searchsorted(seen, writes["key"])] < np.arange(len(writes))
        is_reset &= writes["old"] != writes["new"]
    else:
        blank = first[0] if len(first) and not np.ptp(first) else np.nan
        is_reset = (writes["kind"] == CHANGED) & (writes["new"] == blank)
    group = writes["t"] + np.cumsum(writes["is_update"] & (writes["kind"] == WROTE))
    counts = np.bincount(group[is_reset], minlength=group[-1] + 1)
    learned = np.bincount(group[writes["is_update"] & ~is_reset], minlength=len(counts))
    for wiped in np.flatnonzero(counts >= FEWEST_WIPED):
        rows = np.flatnonzero((group == wiped) & is_reset)
        t = writes["t"][rows[0]]
        is_between = not 0 < t < len(steps) or steps["episode"][t - 1] != steps["episode"][t]
        if is_between and (writes["kind"][rows[0]] == WROTE or not learned[wiped]):
            writes["is_update"][rows] = False
            found.append(rows[0])
    return found


def _as_shown(earlier: np.ndarray, t: int) -> np.ndarray:
    """The table as some writes have left it."""
    replaced = np.flatnonzero(earlier["kind"] == REPLACED)
    earlier = earlier[replaced[-1] :] if len(replaced) else earlier
    shown = earlier[earlier["kind"] == SHOWN]
    made = np.concatenate([shown[::-1], earlier[np.isin(earlier["kind"], (WROTE, CHANGED))]])[::-1]
    made = made[np.unique(made["key"], return_index=True)[1]]
    made["t"], made["kind"], made["is_update"] = t, SHOWN, False
    return made


def _no_table(offered: list[str], wanted: str) -> TableUnclear:
    if wanted:
        text = tr("No table named {name} was in reach when the script took a step.", name=wanted)
    else:
        text = tr(
            "No table of values was found. It must be an array, lists or a dictionary of numbers, "
            "in a variable or an attribute."
        )
    if offered:
        text += " " + tr("If it is one of {names}, name it (--table).", names=", ".join(offered))
    return TableUnclear(text, offered)
