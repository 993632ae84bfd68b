"""Which of a run's updates are worth working out by hand."""

from collections.abc import Callable

import numpy as np

from gridlab.engine.notes import Notes
from gridlab.engine.snapshot import Snapshot
from gridlab.methods.catalogue import Method
from gridlab.methods.records import NONE, Role

MOST_REWARDS = 8  # in a return that is added up by hand
SMALLEST_PART = 0.005  # as a share of the result; less would be lost in three digits
PATIENCE = 50  # episodes


def can_practise(method: Method) -> bool:
    """Traces move many entries at once, and a queue moves none in the step itself."""
    return method.reach != "traces" and not method.queues_updates


def at_an_exercise(notes: Notes, before: Snapshot) -> np.ndarray:
    """A stop, as those of `engine.stops` are."""
    return notes.updates["t"][worth_asking(notes)]


def at_a_first_exercise(start: Snapshot) -> Callable[[Notes, Snapshot], np.ndarray]:
    """A stop at an ordinary update. Some worlds have none, so after a while any will do."""
    last_episode = start.episodes + min(PATIENCE, start.setup.episodes // 2)

    def stop(notes: Notes, before: Snapshot) -> np.ndarray:
        is_late = _steps_of(notes)["episode"] > last_episode
        return notes.updates["t"][worth_asking(notes) & (is_late | _is_ordinary(notes))]

    return stop


def worth_asking(notes: Notes) -> np.ndarray:
    """Those that change a value visibly, with no term that is too small to matter."""
    updates, method = notes.updates, notes.setup.method
    with np.errstate(invalid="ignore"):
        change = np.abs(updates["new"] - updates["old"])
    is_change = np.isfinite(change) & (change > (SMALLEST_PART * np.abs(updates["old"])).clip(1e-4))
    if method.estimate == "model":
        return is_change & _has_a_choice_to_see(notes)
    rest = np.abs(updates["discount"] * updates["estimate"])
    has_all_terms = (rest > SMALLEST_PART * np.abs(updates["target"])) | (updates["discount"] == 0)
    has_all_terms |= updates["source_state"] == NONE
    if np.count_nonzero(notes.world.has_actions) > 1:  # with S′ = S, two terms look like one
        has_all_terms &= (updates["source_state"] != updates["state"]) | (updates["span"] > 1)
    longest = max(MOST_REWARDS, int(notes.setup["n"] or 0) if method.reach == "n" else 0)
    is_short = updates["span"] <= min(longest, 2 * MOST_REWARDS)
    # The table on show must still hold the old value.
    keys = np.c_[updates["t"], updates["state"], updates["action"]]
    is_first = np.zeros(len(updates), bool)
    is_first[np.unique(keys, axis=0, return_index=True)[1]] = True
    return is_change & has_all_terms & is_short & is_first & (updates["role"] == Role.DIRECT)


def _has_a_choice_to_see(notes: Notes) -> np.ndarray:
    states, q = notes.updates["state"], _steps_of(notes)["next_values"]
    allowed = notes.world.allowed[states]
    is_uneven = q.max(axis=1) > q.min(axis=1, where=allowed, initial=np.inf)
    # After a sweep's last state, the plot would give the answer away.
    is_last = states == np.flatnonzero(notes.world.has_actions)[-1]
    return (is_uneven | (allowed.sum(axis=1) == 1)) & ~is_last


def _is_ordinary(notes: Notes) -> np.ndarray:
    """No fall and no cut, and every part of the method's formula is at work."""
    updates, steps, method = notes.updates, _steps_of(notes), notes.setup.method
    if method.estimate == "model":
        return np.ones(len(updates), bool)
    is_plain = ~steps["truncated"] & ~notes.world.hazards[steps["landed"]]
    if method.reach == "episode":
        return ~steps["truncated"] & ((updates["span"] > 1) | (steps["index"] == 0))
    return is_plain & (updates["source_state"] != NONE) & (updates["old"] != 0)


def _steps_of(notes: Notes) -> np.ndarray:
    """The step in which each update was made."""
    return notes.steps[notes.updates["t"] - notes.steps["t"][:1]]
