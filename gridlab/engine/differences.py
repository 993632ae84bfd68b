"""Finds the updates that two runs make differently, and the term that is the cause."""

from collections.abc import Generator, Iterator
from typing import Literal, NamedTuple

import numpy as np

from gridlab.engine.group import LevelByEpisode, RunGroup
from gridlab.engine.learner import NEVER
from gridlab.engine.notes import Notes
from gridlab.engine.playable import Playable
from gridlab.engine.snapshot import Snapshot
from gridlab.engine.wording.notation import arrow, entry_name, number
from gridlab.language import later, sentences, tr
from gridlab.methods.records import NONE, Role

# "action": they took different steps. "reach": only one of them updates the entry in this step.
Term = Literal["action", "reach", "rewards", "discount", "estimate", "alpha"]

ROUNDING = 1e-11  # the relative difference that two ways to write one formula can make
_EPISODE = 1 << 32  # in a time that counts episodes, and the steps within each

_CHANGE = np.dtype(
    [("time", "i8"), ("entry", "i8"), ("by", "f8"), ("size", "f8"), ("t", "i8"), ("role", "i4")]
)


class Place(NamedTuple):
    """Where they differ: in the step `t` of `run`, at this entry."""

    run: Playable
    t: int
    state: int
    column: int


class Difference(NamedTuple):
    term: Term | None
    text: str
    updates: tuple[int | None, ...]  # for each run, which of its step's updates is the one
    is_elsewhere: bool = False  # whether this run stands at another step than the one that is meant


class _Reader:
    """Goes through a run, and collects the changes to its table."""

    def __init__(self, run: Playable, by_episode: bool, from_the_start: bool) -> None:
        self.run, self.fork, self._by_episode = run, run.fork(), by_episode
        if from_the_start:
            self.fork.seek(0)
        self.table = self.fork.snapshot(with_notes=False).table
        self.changes = np.zeros(0, _CHANGE)

    @property
    def time(self) -> int:
        """Up to which all changes have been read."""
        fork = self.fork
        if not fork.is_short_of(NEVER):
            return NEVER
        return fork.episodes * _EPISODE + fork.steps_in_episode if self._by_episode else fork.t

    def read_on(self, episode_end: int) -> None:
        notes = self.fork.watch(NEVER, episode_end)
        updates = notes.updates[notes.updates["shown_after"] != notes.updates["shown_before"]]
        new = np.zeros(len(updates), _CHANGE)
        new["time"] = new["t"] = updates["t"]
        if self._by_episode and len(updates):
            steps = notes.steps[updates["t"] - notes.steps["t"][0]]
            new["time"] = (steps["episode"] - 1) * _EPISODE + steps["index"] + 1
        new["entry"] = updates["state"].astype(np.int64) * self.table.shape[1] + updates["action"]
        new["role"] = updates["role"]
        new["by"] = updates["shown_after"] - updates["shown_before"]
        new["size"] = np.abs(updates["shown_after"]) + np.abs(updates["shown_before"])
        self.changes = np.concatenate([self.changes, new])

    def take(self, time: int) -> np.ndarray:
        count = np.searchsorted(self.changes["time"], time, "right")
        taken, self.changes = self.changes[:count], self.changes[count:]
        return taken


class _Gaps(NamedTuple):
    """Both runs' changes over some steps, and how far the other's change is from each."""

    readers: list[_Reader]
    changes: np.ndarray  # those of A, and then those of B
    count_of_a: int
    gaps: np.ndarray  # 0 where only rounding tells them apart

    def place(self, row: int) -> Place:
        reader, change = self.readers[int(row >= self.count_of_a)], self.changes[row]
        entry = divmod(int(change["entry"]), reader.table.shape[1])
        return Place(reader.run, int(change["t"]), *entry)


def find_next(
    group: RunGroup, episode_end: int, from_the_start: bool = False
) -> Generator[None, None, Place | None]:
    """Like the other searches here, it yields between pieces of work, and moves neither run."""
    for found in _gaps(group, episode_end, from_the_start):
        if len(rows := np.flatnonzero(found.gaps)):
            times = found.changes["time"][rows]
            rows = rows[times == times.min()]
            # Traces move many entries at once, and most by next to nothing.
            are_traces = (found.changes["role"][rows] == Role.TRACE).all()
            return found.place(rows[found.gaps[rows].argmax() if are_traces else 0])
        yield
    return None


def find_biggest(group: RunGroup, episode_end: int) -> Generator[None, None, Place | None]:
    biggest, place = 0.0, None
    for found in _gaps(group, episode_end, from_the_start=True):
        if found.gaps.max(initial=0) > biggest:
            biggest, place = found.gaps.max(), found.place(int(found.gaps.argmax()))
        yield
    return place


def _gaps(group: RunGroup, episode_end: int, from_the_start: bool) -> Iterator[_Gaps]:
    by_episode = isinstance(group, LevelByEpisode)
    readers = [_Reader(run, by_episode, from_the_start) for run in group.runs]
    while (behind := min(readers, key=lambda it: it.time)).fork.is_short_of(NEVER, episode_end):
        behind.read_on(episode_end)
        time = min(reader.time for reader in readers)
        a, b = (reader.take(time) for reader in readers)
        both = np.concatenate([a, b])
        both["by"][len(a) :] *= -1
        # The changes to one entry at one time belong together.
        order = np.lexsort((both["entry"], both["time"]))
        is_new = np.diff(both["time"][order], prepend=-1) != 0
        is_new |= np.diff(both["entry"][order], prepend=-1) != 0
        groups = np.empty(len(both), np.int64)
        groups[order] = np.cumsum(is_new) - 1
        gaps, sizes = (np.abs(np.bincount(groups, both[name])) for name in ("by", "size"))
        yield _Gaps(readers, both, len(a), np.where(gaps > ROUNDING * sizes, gaps, 0)[groups])


def sarsa_on_its_own(group: RunGroup) -> Playable | None:
    """The Sarsa of a pair with Q-learning, if each takes its own steps. Their updates are then
    seldom of one entry, so Sarsa's is held against what Q-learning would make of its step."""
    runs = {run.setup.algorithm: run for run in group.runs if run.source == "own"}
    return runs["sarsa"] if runs.keys() == {"sarsa", "q-learning"} else None


def find_lower_target(
    sarsa: Playable, episode_end: int, from_the_start: bool
) -> Generator[None, None, int]:
    """The next step whose target is below Q-learning's, or 0 if there is none."""
    for times, gaps in _target_gaps(sarsa, episode_end, from_the_start):
        if gaps.any():
            return int(times[gaps > 0][0])
        yield
    return 0


def find_lowest_target(sarsa: Playable, episode_end: int) -> Generator[None, None, int]:
    biggest, t = 0.0, 0
    for times, gaps in _target_gaps(sarsa, episode_end, from_the_start=True):
        if gaps.max(initial=0) > biggest:
            biggest, t = gaps.max(), int(times[gaps.argmax()])
        yield
    return t


def _target_gaps(
    sarsa: Playable, episode_end: int, from_the_start: bool
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    fork = sarsa.fork()
    if from_the_start:
        fork.seek(0)
    while fork.is_short_of(NEVER, episode_end):
        notes = fork.watch(NEVER, episode_end)
        # A step that stays in place is on no route, so it would explain none.
        goes_on = ~notes.steps["terminated"] & (notes.steps["next_state"] != notes.steps["state"])
        steps = notes.steps[goes_on]
        values = steps["next_values"]
        gaps = values.max(axis=1) - values[np.arange(len(steps)), steps["next_action"]]
        yield steps["t"], notes.setup.gamma(notes.world) * gaps


def explain(place: Place, a: Snapshot, b: Snapshot, lead: str) -> Difference:
    """`a` and `b` stand at the step of `place`. One that sits it out has no notes. `lead` is a
    sentence with the entry, and how far it moves for A and for B."""
    entry = entry_name(a.world, place.state, place.column if a.method.learns_q else None)
    found = tuple(_update_of(it.notes, place) for it in (a, b))
    moves = _told_apart(*(_change_of(it.notes, place) for it in (a, b)))
    term, why = _cause(a, b, *found)
    return Difference(term, sentences([tr(lead, entry=entry, **moves), why]), found)


def _change_of(notes: Notes | None, place: Place) -> float:
    if notes is None:
        return 0.0
    updates = notes.updates
    own = updates[(updates["state"] == place.state) & (updates["action"] == place.column)]
    return float((own["shown_after"] - own["shown_before"]).sum())


def _update_of(notes: Notes | None, place: Place) -> int | None:
    if notes is None:
        return None
    updates = notes.updates
    is_there = (updates["state"] == place.state) & (updates["action"] == place.column)
    is_there &= ~np.isin(updates["role"], (Role.QUEUED, Role.IMPROVED))
    is_change = is_there & (updates["shown_after"] != updates["shown_before"])
    return int((is_change if is_change.any() else is_there).argmax()) if is_there.any() else None


def _cause(a: Snapshot, b: Snapshot, in_a: int | None, in_b: int | None) -> tuple[Term, str]:
    if a.family.can("walk") and b.family.can("walk") and _last_step(a) != _last_step(b):
        return "action", tr(
            "They took different steps. Choose Same steps to see what the rules alone do."
        )
    if a.notes is None or b.notes is None or in_a is None or in_b is None:
        return "reach", _why_only_one(a, b, in_a, in_b)
    one, other = a.notes.updates[in_a], b.notes.updates[in_b]

    def differ(*names: str) -> bool:
        return not all(np.isclose(one[it], other[it], rtol=ROUNDING, atol=0) for it in names)

    if {one["role"], other["role"]} == {Role.DIRECT, Role.EVALUATED} and not (
        a.family.can("walk") or b.family.can("walk")
    ):
        best, mean = "BA" if one["role"] == Role.EVALUATED else "AB"
        text = later("{one} takes the best action's value, and {other} the average of its policy.")
        return "estimate", tr(text, one=best, other=mean)
    if differ("target") and one["span"] != other["span"]:
        text = tr("A's target counts {a} rewards, and B's {b}.", a=one["span"], b=other["span"])
        return "rewards", text
    if differ("target") and differ("rewards", "bonus"):
        sums = _told_apart(*(it["rewards"] + it["bonus"] for it in (one, other)))
        return "rewards", tr("The rewards in their targets come to {a} and {b}.", **sums)
    if differ("target") and differ("estimate"):
        return "estimate", tr(
            "For what comes next, A's target uses {a}, and B's uses {b}.",
            a=_estimate(a, one),
            b=_estimate(b, other),
        )
    if differ("target"):
        discounts = _told_apart(one["discount"], other["discount"])
        return "discount", tr("They discount what comes next by {a} and {b}.", **discounts)
    if differ("alpha", "trace"):
        shares = _told_apart(*(it["alpha"] * it["trace"] for it in (one, other)))
        return "alpha", tr("The target is the same, but they go {a} and {b} of the way.", **shares)
    if "double" in (a.method.estimate, b.method.estimate):
        return "reach", tr("Double Q-learning updates one of two tables, and shows their mean.")
    if differ("old"):
        olds = _told_apart(one["old"], other["old"])
        return "alpha", tr("The target is the same, but they start from {a} and {b}.", **olds)
    return "reach", tr("One of them updates it more often in this step.")


def _why_only_one(a: Snapshot, b: Snapshot, in_a: int | None, in_b: int | None) -> str:
    doer, idle, index, names = (a, b, in_a, "AB") if in_a is not None else (b, a, in_b, "BA")
    assert doer.notes is not None and index is not None
    update, fields = doer.notes.updates[index], {"one": names[0], "other": names[1]}
    if update["bonus"]:
        text = later("{one} replays it with a bonus of {bonus}, for not having been tried lately.")
        return tr(text, one=names[0], bonus=number(update["bonus"]))
    if update["role"] == Role.PLANNED:
        return tr("{one} replays it from memory, and {other} does not.", **fields)
    if idle.method.reach == "episode" and not idle.is_between_episodes:
        return tr("{one} updates it now, and {other} waits for the episode's end.", **fields)
    is_longer = idle.method.reach == "n" and int(idle.setup["n"] or 0) > update["span"]
    if is_longer and not idle.is_between_episodes:
        return tr("{one} updates it now, and {other} waits for more rewards.", **fields)
    if update["role"] == Role.TRACE:
        return tr("{one} still has a trace on it, and {other} has none.", **fields)
    if update["span"] > 1:
        text = later("{one} goes back to it with the last {n} rewards, and {other} does not.")
        return tr(text, n=update["span"], **fields)
    return tr("{one} updates it in this step, and {other} does not.", **fields)


def _last_step(snapshot: Snapshot) -> tuple[object, ...] | None:
    if snapshot.notes is None:
        return None
    return snapshot.notes.steps[["state", "action", "reward", "next_state"]][0].item()


def _estimate(snapshot: Snapshot, update: np.void) -> str:
    kind, value = snapshot.method.estimate, number(update["estimate"])
    if kind == "expected":
        return tr("the policy's average ({value})", value=value)
    if kind in ("sample", "max") and update["source_action"] != NONE:
        fields = {"arrow": arrow(snapshot.world, update["source_action"]), "value": value}
        if kind == "max":
            return tr("the best action, {arrow} ({value})", **fields)
        return tr("the action really chosen, {arrow} ({value})", **fields)
    return value


def _told_apart(a: float, b: float) -> dict[str, str]:
    """With as many digits as that takes."""
    digits = next((n for n in range(4, 15) if number(a, n) != number(b, n)), 4)
    return {"a": number(a, digits), "b": number(b, digits)}


def explain_sarsas_target(snapshot: Snapshot) -> Difference:
    """For a step that `stops.at_a_target_below_the_best` has found."""
    assert snapshot.notes is not None
    step, update, world = snapshot.notes.steps[0], snapshot.notes.updates[0], snapshot.world
    values = step["next_values"][: len(world.actions)]
    text = tr(
        "Sarsa's target uses the action really chosen, {chosen}, and is {a}. "
        "Q-learning's would use the best, {best}, and be {b}. "
        "So Sarsa's values count what exploring costs, and Q-learning's do not.",
        chosen=arrow(world, step["next_action"]),
        best=arrow(world, int(values.argmax())),
        **_told_apart(update["target"], update["rewards"] + update["discount"] * values.max()),
    )
    if (
        world.dynamics.mean(world.hazards[world.dynamics.outcomes["landed"]])[
            step["next_state"], step["next_action"]
        ]
        > 0
    ):
        text = sentences([tr("Sarsa's next action is a random step toward a fall."), text])
    return Difference("estimate", text, (0,))
