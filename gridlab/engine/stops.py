"""The things that a run can be told to stop at. Each picks its steps out of some notes."""

from collections.abc import Callable

import numpy as np

from gridlab.engine.notes import Notes, falls
from gridlab.engine.snapshot import Snapshot
from gridlab.methods.exact import Solution
from gridlab.methods.exact.routes import is_optimal
from gridlab.methods.policies import Mask, greedy_mask
from gridlab.methods.records import How, Role
from gridlab.world.dynamics import RESTART

# Given some steps and the snapshot before them, all the values of t at which to stop.
Stop = Callable[[Notes, Snapshot], np.ndarray]


def at_a_fall(notes: Notes, before: Snapshot) -> np.ndarray:
    return notes.steps["t"][falls(notes.world, notes.steps)]


def at_the_goal(notes: Notes, before: Snapshot) -> np.ndarray:
    steps = notes.steps
    goals = notes.world.goals  # where none is marked, any end will do
    return steps["t"][steps["terminated"] & (goals[steps["landed"]] | ~goals.any())]


def at_exploration(notes: Notes, before: Snapshot) -> np.ndarray:
    return notes.steps["t"][notes.steps["how"] == How.EXPLORING]


def at_a_target_below_the_best(notes: Notes, before: Snapshot) -> np.ndarray:
    """Where Sarsa's Q(S′,A′) is not the max Q(S′,·) that Q-learning would have used."""
    steps = notes.steps[~notes.steps["terminated"]]
    values = steps["next_values"]
    used = values[np.arange(len(steps)), steps["next_action"]]
    return steps["t"][notes.setup.gamma(notes.world) * (values.max(axis=1) - used) > 0]


def at_a_visit(state: int) -> Stop:
    def stop(notes: Notes, before: Snapshot) -> np.ndarray:
        steps = notes.steps
        return steps["t"][(steps["landed"] == state) | (steps["next_state"] == state)]

    return stop


def at_an_error_above(threshold: float) -> Stop:
    return lambda notes, _: notes.updates["t"][np.abs(notes.updates["delta"]) > threshold]


def at_an_update(state: int, column: int | None) -> Stop:
    """Of one entry of the table, or with no `column`, of any entry of the state."""

    def stop(notes: Notes, before: Snapshot) -> np.ndarray:
        updates = notes.updates
        hits = (updates["state"] == state) & ~np.isin(updates["role"], (Role.QUEUED, Role.IMPROVED))
        return updates["t"][hits if column is None else hits & (updates["action"] == column)]

    return stop


def at_a_greedy_change(state: int) -> Stop:
    def stop(notes: Notes, before: Snapshot) -> np.ndarray:
        times, states, _ = _greedy_changes(notes, before)
        return times[states == state]

    return stop


def at_optimality(solution: Solution) -> Stop:
    """The first step after which the greedy policy is optimal."""

    def stop(notes: Notes, before: Snapshot) -> np.ndarray:
        mask = before.arrows.copy()
        culprits = _way_to_a_mistake(solution, mask)
        changes = _by_step(*_greedy_changes(notes, before))
        # The first step counts even if it changes nothing: the policy may be optimal already.
        no_change: tuple[list[int], Mask] = [], mask[:0]
        for t, (states, rows) in ({before.t + 1: no_change} | changes).items():
            mask[states] = rows
            # A mistake stands until the policy changes there, or on the way to it.
            if culprits and culprits.isdisjoint(states):
                continue
            culprits = _way_to_a_mistake(solution, mask)
            if not culprits and is_optimal(solution, mask):
                return np.array([t])
        return np.zeros(0, int)

    return stop


def is_improving(snapshot: Snapshot) -> bool:
    """Whether policy iteration is making its policy greedy, and not evaluating it."""
    return snapshot.plan is not None and bool(snapshot.plan.sweep[0]["improving"])


def _greedy_changes(notes: Notes, before: Snapshot) -> tuple[np.ndarray, np.ndarray, Mask]:
    """When, where and to what the greedy actions changed, in order of time."""
    times, states, masks = _greedy_after_each_update(notes, before)
    is_settled = np.ones(len(times), bool)  # the state's last update within its step
    is_settled[:-1] = (np.diff(times) != 0) | (np.diff(states) != 0)
    times, states, masks = times[is_settled], states[is_settled], masks[is_settled]
    is_first = np.diff(states, prepend=-1) != 0
    earlier = np.where(is_first[:, None], before.arrows[states], np.roll(masks, 1, axis=0))
    changes = np.flatnonzero((masks != earlier).any(axis=1))
    changes = changes[np.argsort(times[changes], kind="stable")]
    return times[changes], states[changes], masks[changes]


def _greedy_after_each_update(
    notes: Notes, before: Snapshot
) -> tuple[np.ndarray, np.ndarray, Mask]:
    """Sorted by state, and then by time."""
    actions = len(notes.world.actions)
    if before.plan is not None:
        steps = notes.steps[np.argsort(notes.steps["state"], kind="stable")]
        return steps["t"], steps["state"], steps["next_chances"] > 0
    if before.policy is not None:  # prediction follows a policy that no update changes
        return np.zeros(0, int), np.zeros(0, int), before.arrows[:0]
    order = np.argsort(notes.updates["state"], kind="stable")
    times, states, updated, values = (
        notes.updates[name][order] for name in ("t", "state", "action", "shown_after")
    )
    places = np.arange(len(order))[:, None]
    latest = np.maximum.accumulate(np.where(updated[:, None] == np.arange(actions), places, -1))
    is_own = (latest >= 0) & (states[latest] == states[:, None])
    return times, states, greedy_mask(np.where(is_own, values[latest], before.table[states]))


def _by_step(
    times: np.ndarray, states: np.ndarray, masks: Mask
) -> dict[int, tuple[list[int], Mask]]:
    steps, firsts = np.unique(times, return_index=True)
    ends = [*firsts[1:].tolist(), len(times)]
    return {
        t: (states[first:end].tolist(), masks[first:end])
        for t, first, end in zip(steps.tolist(), firsts.tolist(), ends, strict=False)
    }


def _way_to_a_mistake(solution: Solution, mask: Mask) -> set[int]:
    """The states searched before finding one that the policy reaches and gets wrong, if any."""
    model = solution.world.dynamics
    frontier, searched = model.starts.tolist(), set()
    while frontier:
        state = frontier.pop()
        if state in searched or state == RESTART:
            continue
        searched.add(state)
        if (mask[state] & ~solution.best[state]).any():
            return searched
        for action in np.flatnonzero(mask[state]).tolist():
            outcomes = model.outcomes[model.rows(state, action)]
            frontier += outcomes["next_state"][~outcomes["terminated"]].tolist()
    return set()
