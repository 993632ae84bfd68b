"""The rows in which compiled code leaves its numbers for Python to read."""

from enum import IntEnum
from functools import cache

import numpy as np

NONE = -1  # no action, or no state


class How(IntEnum):
    """How an action came to be chosen."""

    GREEDY = 0
    TIED = 1  # greedy, drawn from several equally good actions
    EXPLORING = 2
    LUCKY = 3  # drawn at random, and happened to be greedy
    POLICY = 4
    EXPLORING_START = 5
    DRIVEN = 6
    RECORDED = 7


class Role(IntEnum):
    """Why an entry was updated."""

    DIRECT = 0
    TRACE = 1
    PLANNED = 2
    QUEUED = 3  # prioritized sweeping measured the entry's error, and changed nothing
    EVALUATED = 4
    IMPROVED = 5  # policy iteration chose the state's actions anew, and changed no value


class Status(IntEnum):
    RUNNING = 0
    DIVERGED = 1
    CONVERGED = 2
    EXHAUSTED = 3  # the recorded experience is used up


_STEP = [
    ("episode", "i8"),
    ("state", "i8"),
    ("action", "i8"),
    ("reward", "f8"),
    ("next_state", "i8"),
    ("next_action", "i8"),
    ("terminated", "?"),
    ("truncated", "?"),
    ("value", "f8"),  # NaN where there is none
]

# A row of a step log.
STEP = np.dtype(_STEP, align=True)

# A step that is given to the agent in place of one of its own.
RECORDED = np.dtype([*_STEP, ("landed", "i8")], align=True)

# A step of the current episode: S_t, A_t, R_t+1 and S_t+1.
MOVE = np.dtype(
    [
        ("reward", "f8"),
        ("state", "i4"),
        ("action", "i4"),
        ("landed", "i4"),
        ("next_state", "i4"),
        # Filled in at the episode's end, by the methods that need them.
        ("rewards_to_come", "f8"),
        ("discount_to_end", "f8"),
        ("weight", "f8"),
    ],
    align=True,
)

# A watched step.
WATCHED = np.dtype(
    [
        *_STEP,
        ("landed", "i8"),
        ("t", "i8"),  # counts from 1
        ("index", "i8"),  # within the episode, from 0
        ("how", "i8"),
        ("next_how", "i8"),
        ("epsilon", "f8"),
    ],
    align=True,
)


@cache
def watched_step(actions: int) -> np.dtype:
    """WATCHED, then Q(S′,·) before any update and the behaviour's probabilities in S′. For
    planning they are the state's own lookahead and policy. Kernels keep the two apart, so that
    one kernel serves any number of actions."""
    fields = [(name, WATCHED[name]) for name in WATCHED.names or ()]
    outlook = [(name, "f8", (actions,)) for name in ("next_values", "next_chances")]
    return np.dtype([*fields, *outlook], align=True)


def watched_steps(steps: np.ndarray, values: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Joins them as bytes. numpy copies rows field by field, which is far slower."""
    parts = steps.view(np.uint8).reshape(-1, WATCHED.itemsize), values, chances
    joined = np.hstack([part.view(np.uint8) for part in parts])
    return joined.ravel().view(watched_step(values.shape[1]))


# target = rewards + bonus + discount × estimate, and new = old + alpha × delta × trace.
UPDATE = np.dtype(
    [
        ("t", "i8"),
        ("role", "i4"),
        ("table", "i4"),  # which of Double Q-learning's two
        ("state", "i4"),
        ("action", "i4"),  # 0 in a table of V
        ("first", "i4"),  # the index in the episode of the first step whose reward counts
        ("span", "i4"),  # how many rewards count
        ("source_state", "i4"),  # whose value the estimate is; NONE at a terminal
        ("source_action", "i4"),
        ("rewards", "f8"),
        ("bonus", "f8"),
        ("discount", "f8"),
        ("estimate", "f8"),
        ("target", "f8"),
        ("delta", "f8"),
        ("alpha", "f8"),
        ("trace", "f8"),
        ("weight", "f8"),  # the importance-sampling ratio W
        ("old", "f8"),
        ("new", "f8"),
        # The entry as the window shows it. For Double Q-learning that is the two tables' mean.
        ("shown_before", "f8"),
        ("shown_after", "f8"),
    ],
    align=True,
)
