"""Divides what a script did into trainings: the episodes or sweeps in which one table learned."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from gridlab.errors import InputError
from gridlab.language import tr
from gridlab.watching.events import Events
from gridlab.watching.numbering import Atoms, Named, each
from gridlab.watching.questions import TableUnclear
from gridlab.watching.record import Declared
from gridlab.watching.recorder import names, stream
from gridlab.watching.recorder.stream import CHANGED, REPLACED, SHOWN, UNSEEN, WROTE

FEWEST_WIPED = 5  # entries


@dataclass(frozen=True, eq=False)
class Training:
    named: Named
    writes: np.ndarray  # RAW_WRITE, whose `t` counts the training's own steps
    # RAW_STEP. A world that is a few lines in the loop has none, and a planner's only look ahead.
    steps: np.ndarray
    began: int  # the place of its first write among all the script's
    variables: list[str]  # all that could have been the table
    plans: bool
    told: Mapping[str, Any]  # by the environment, or by a planner's P
    played_by: tuple[str, ...] = ()  # the functions that were running when an episode began
    is_last: bool = True  # whether nothing was played or learned after it

    @property
    def names(self) -> tuple[str, ...]:
        """The table's, then its owner's class and the calling functions."""
        own = self.named.labels[self.writes["table"][0]]
        return *own, *self.writer.get("calls", ()), *self.played_by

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

    @cached_property
    def updates(self) -> np.ndarray:
        return self.writes[self.writes["is_update"]]

    @property
    def writer(self) -> Mapping[str, Any]:
        """About the line that made the first update, if a hook saw it."""
        first = self.writes[self.writes["is_update"].argmax()]
        is_seen = first["is_update"] and first["writer"] != UNSEEN
        return self.named.labels[first["writer"]] if is_seen else {}

    @property
    def declared(self) -> tuple[Declared, ...]:
        return tuple(Declared(*it) for it in self.writer.get("declared", ()))

    @property
    def is_blind(self) -> bool:
        """Whether no step, and no variables for the reward and the next state, were seen."""
        unseen = np.isnan(self.updates["reward"]), self.updates["reached"] == UNSEEN
        return not self.plans and not len(self.steps) and any(it.mean() > 0.5 for it in unseen)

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
    found = sorted(script.learners() + script.without_steps(), key=lambda it: it.began)
    found = [it for it in found if not it.is_blind] or found[:1]
    if not all(it.plans for it in found):  # a V that is only worked out from Q plans nothing
        found = [it for it in found if not it.plans or "transitions" in it.told]
    if found:
        return [replace(it, is_last=False) for it in found[:-1]] + found[-1:]
    text = tr(
        "No table of values was found. It must be an array, lists or a dictionary of numbers, in "
        "a variable or an attribute."
    )
    if table:
        text = tr("No table named {name} was in reach when the script took a step.", name=table)
    if offered := ", ".join(script.variables):
        text += " " + tr("If it is one of {names}, name it (--table).", names=offered)
    raise TableUnclear(text, script.variables)


def merged_backups(writes: np.ndarray) -> np.ndarray:
    """Of writes in a row to one entry, as by `V[s] += …`, the last is the backup. But a sweep that
    begins where the one before has ended repeats an entry too."""
    lasts, count = np.flatnonzero(np.diff(writes["key"], append=-2)), len(writes)
    sweeps = len(lasts) / max(len(np.unique(writes["key"])), 1)
    return lasts if count - len(lasts) > 1.5 * sweeps else np.arange(count)


class _Script:
    def __init__(self, events: Events, wanted: str) -> None:
        self._labels, self._steps, self._wanted = events.labels, events.steps, wanted
        episodes, self._beginnings = events.of_kind(stream.EPISODE)
        self._envs, self._places = episodes["second"].astype(int), episodes["third"].astype(int)
        seen = (name for place in np.unique(self._places) for name in self._labels[place][1])
        self.variables = list(dict.fromkeys(seen))
        # Each state and action's outcomes, as a planner's backups first showed them.
        looked = [self._labels[int(it)] for it in events.of_kind(stream.LOOKED)[0]["first"]]
        self._looked = [row for it in {it[0][:2]: it for it in looked}.values() for row in it]

        self._playing: list[Training] = []  # each still with all of the script's steps
        self._others: list[Training] = []
        order = np.argsort(events.writes["table"], kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(events.writes["table"][order])) + 1):
            self._divide(events.writes[rows], rows)
        self._changed = {it: self._changed_in(it) for it in self._playing}

    def learners(self) -> list[Training]:
        kept = [it for it in self._playing if len(self._changed[it])]
        if not kept and len(self._steps) and not any(it.plans for it in self._others):
            kept = self._playing[:1]  # a table that never changes is judged too
        owners = np.full(len(self._places), None)  # for each episode
        for training in sorted(kept, key=self._rank):
            rivals = [it for it in owners[self._changed[training]] if it]
            if len(rivals) <= len(self._changed[training]) / 2:
                owners[self._changed[training]] = training
                continue
            kept.remove(training)
            tables = [rivals[0].table, training.table]
            if self._rank(rivals[0]) == self._rank(training) and tables[0] != tables[1]:
                question = tr("Which is the table of values: {names}? Name it (--table).")
                raise TableUnclear(question.format(names=", ".join(tables)), tables)
        self._share_quiet_episodes(owners, sorted(kept, key=lambda it: it.began))

        found = []
        for training in kept:
            if (is_own := (owners == training)[self._steps["episode"]]).any():
                first = self._steps["episode"][is_own.argmax()]
                told, place = self._labels[self._envs[first]], self._labels[self._places[first]]
                own = replace(training, told=told, played_by=place[0], is_last=is_own[-1])
                found.append(own.only(is_own))
        return found

    def without_steps(self) -> list[Training]:
        """A planner's Q is only a step on the way to its V, unless it is backed up from Q. Beside
        a table that is swept, one that is filled only once is a copy."""
        has_learned = any(it.any() for it in self._changed.values())
        best = {False: names.NAMED_Q if has_learned else np.inf, True: np.inf}
        for it in self._others:
            best[it.plans] = min(best[it.plans], self._rank(it))
        swept = [it for it in self._others if it.plans and len(it.updates) > len(it.keys)]
        self._others = [it for it in self._others if it in swept or not (swept and it.plans)]
        of_q = [it for it in self._others if it.plans and it.writer.get("reads_q")]
        return [it for it in self._others if self._rank(it) <= best[it.plans] or it in of_q]

    def _rank(self, training: Training) -> float:
        rank = names.rank(training.table, self._wanted)
        return rank - 1.5 if training.plans and rank == names.NAMED_V else rank

    def _divide(self, writes: np.ndarray, rows: np.ndarray) -> None:
        """One table may be wiped and trained again, or trained further by other lines."""
        if is_hooked := (writes["is_update"] & (writes["kind"] == WROTE)).any():
            writes["is_update"] &= writes["kind"] == WROTE
        else:  # it was compared, which has seen whatever a hook has
            writes, rows = writes[writes["kind"] != WROTE], rows[writes["kind"] != WROTE]
        told = {"name": "", "tells_cuts": False, "looked": self._looked}
        whole = Training(Named(self._labels), writes, self._steps, 0, self.variables, False, told)
        if not len(writes) or (self._wanted and self._rank(whole) != names.ASKED_FOR):
            return
        plans, times = bool(is_hooked) and self._is_sweeping(whole), whole.updates["t"]
        if whole.writer.get("is_whole") and not plans:
            return
        is_played = not plans and (not is_hooked or np.ptp(times) or len(times) <= 2 * times[0])
        cuts = {*self._turns(writes, plans), *([] if plans else _wipes(writes, self._steps))}
        for start, end in pairwise([0, *sorted(cuts), len(writes)]):
            part = writes[start:end]
            if not part["is_update"].any() and (start or not is_played):
                continue
            if not is_hooked and end < len(writes):  # a wipe hides the last episode's updates
                part = part[
                    part["t"] <= self._beginnings[self._steps["episode"][writes["t"][end] - 1]]
                ]
            part = np.concatenate([_as_shown(writes[:start], writes["t"][start]), part])
            training = replace(whole, writes=part, began=rows[start], plans=plans)
            if is_played:
                self._playing += [training] * bool(len(part))
                continue
            (first, last), model = training.updates["t"][[0, -1]], training.writer["model"]
            told = self._labels[model] if plans and model != UNSEEN else dict(whole.told)
            steps, is_last = self._steps[first : last * plans], last >= len(self._steps)
            self._others.append(replace(training, steps=steps, told=told, is_last=is_last))

    def _is_sweeping(self, training: Training) -> bool:
        """Whether the entries are written in turn, with no episode that leads through them."""
        backups = training.updates[merged_backups(training.updates)]
        has_model = training.writer["model"] != UNSEEN
        steps = self._steps[backups["t"][0] : backups["t"][-1]]
        is_played = (steps["state"][1:] == steps["reached"][:-1]).sum() > len(steps) / 2
        is_played |= steps["follows_reset"].sum() > len(steps) / 20
        has_alpha = any(it.parameter == "alpha" for it in training.declared)
        is_played &= has_alpha or not self._looked
        if is_played and (len(steps) < 3 * len(backups) or not has_model):
            return False
        looks = has_model or (self._looked and np.isfinite(backups["reward"]).all())
        if looks and names.says_v(training.table) and not (has_alpha or len(self._steps)):
            return True  # it sets each value to a sum of R + γ V
        keys = backups["key"][:20_000]
        period = len(np.unique(keys[len(keys) // 2 :]))  # the first writes may only fill it
        is_in_turn = len(keys) >= 2 * period and (keys[period:] == keys[:-period]).mean() > 0.9
        return bool(is_in_turn or (has_model and (backups["reached"] == UNSEEN).all()))

    def _turns(self, writes: np.ndarray, plans: bool) -> np.ndarray:
        """Where other lines, or for a planner another γ or P, take over for good."""
        at, works = np.flatnonzero(writes["is_update"]), dict[tuple, int]()
        if UNSEEN in (labels := writes["writer"][at]):
            labels = self._places[self._steps["episode"][writes["t"][at] - 1]]
        work = each(labels, lambda it: works.setdefault(_work(self._labels[it], plans), len(works)))
        turns = np.flatnonzero(np.diff(work))
        return at[turns if len(turns) < len(works) else []] + 1

    def _changed_in(self, training: Training) -> np.ndarray:
        """The episodes. A table that only ever goes up by whole numbers counts visits."""
        updates = training.updates[training.updates["t"] > 0]
        values = updates["new"]
        is_tally = 20 < values.max(initial=0) < np.inf and values.min() >= 0
        if is_tally and not (values % 1).any() and self._rank(training) > names.NAMED_Q:
            updates = updates[:0]
        return np.unique(self._steps["episode"][updates["t"] - 1])

    def _share_quiet_episodes(self, owners: np.ndarray, kept: list[Training]) -> None:
        """One with no update belongs to a training whose lines played it. The others are tests."""
        is_quiet = ~owners.astype(bool)
        for training in kept:
            own = self._places[(owners == training) & ~is_quiet]
            is_alike = np.isin(self._places, own) | (not len(own))
            is_free = ~owners.astype(bool) | (self._beginnings >= training.writes["t"][0])
            owners[is_quiet & is_alike & is_free] = training
        for before, after in pairwise(it.writes for it in self._playing):
            if before["table"][0] == after["table"][0] and after["kind"][-1] == CHANGED:
                hidden = self._steps["episode"][after["t"][0] - 1]  # by the wipe
                owners[hidden] = None if is_quiet[hidden] else owners[hidden]


def _work(label: Any, plans: bool) -> tuple:
    """Of a writer, or of a place from which episodes are played."""
    if not isinstance(label, dict):
        return tuple(label[0])
    gammas = [value for parameter, _, value in label["declared"] if parameter == "gamma"]
    return label["calls"][-2:], *gammas[:1], *((label["block"], label["model"]) if plans else ())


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
