"""What a planner works on: the problem, which it only reads, and the plan, which it improves."""

from typing import NamedTuple

import numpy as np

from gridlab.methods.policies import even_policy
from gridlab.world.dynamics import Dynamics

PROGRESS = np.dtype(
    [
        ("t", "i8"),  # backups made
        ("sweeps", "i8"),  # finished
        ("length", "i8"),  # backups made in this sweep
        ("state", "i8"),  # the latest to be backed up
        ("status", "i8"),
    ]
)

SWEEP = np.dtype(
    [
        ("change", "f8"),  # the book's Δ: the largest change in this sweep
        ("last_change", "f8"),  # and in the last whole one
        ("evaluations", "i8"),  # sweeps spent on this policy
        ("improvements", "i8"),
        ("improving", "?"),
        ("unstable", "?"),  # the opposite of the book's policy-stable
        ("share", "f8"),  # the largest change as a share of its sum's terms, until it is not faint
        ("faint_sweeps", "i8"),  # how many in a row have made only faint changes
        ("start_value", "f8"),  # the mean over the starts, of the values that are being read
        ("is_settled", "?"),  # whether the last sweep that could change values was the last needed
        ("is_prepared", "?"),  # whether `endless` and `misled` are those of the present problem
    ],
    align=True,
)

# A backup that was watched.
BACKUP = np.dtype(
    [*PROGRESS.descr[:4], ("role", "i8"), ("old", "f8"), ("new", "f8"), ("is_last", "?")],
    align=True,
)


class Problem(NamedTuple):
    p: Dynamics
    states: np.ndarray  # those that have actions, in the order of a sweep
    start_weights: np.ndarray  # [state]
    start_total: float
    gamma: float
    theta: float
    evaluation_sweeps: int
    is_in_place: bool
    is_coarse: bool  # whether it calculates as the first release did, for the runs that it saved
    largest_reward: float
    widest_tie: float = np.inf  # no rounding in this call of the kernel can explain a wider gap


class Plan(NamedTuple):
    V: np.ndarray  # [state]
    previous: np.ndarray  # [state]: V as the sweep began
    q: np.ndarray  # [state, action]: each state's latest look ahead
    pi: np.ndarray  # [state, action]
    sizes: np.ndarray  # [action]: of the terms of the latest look ahead, which decide its rounding
    visits: np.ndarray  # [state, action]: the first column counts the state's backups
    progress: np.ndarray  # one PROGRESS
    sweep: np.ndarray  # one SWEEP
    endless: np.ndarray  # [state]: its value never settles, so sweeps do not wait for it
    misled: np.ndarray  # [state, action]: looks best only while an endless value is still small

    @classmethod
    def blank(cls, allowed: np.ndarray) -> "Plan":
        states, actions = allowed.shape
        plan = cls(
            V=np.zeros(states),
            previous=np.zeros(states),
            q=np.zeros((states, actions)),
            pi=np.zeros((states, actions)),
            sizes=np.zeros(actions),
            visits=np.zeros((states, actions), np.int64),
            progress=np.zeros(1, PROGRESS),
            sweep=np.zeros(1, SWEEP),
            endless=np.zeros(states, dtype=bool),
            misled=np.zeros((states, actions), dtype=bool),
        )
        plan.start_afresh(slice(None), allowed)
        return plan

    def start_afresh(self, states: np.ndarray | slice, allowed: np.ndarray) -> None:
        """With values of zero and the random policy."""
        offered = allowed[states] | ~allowed[states].any(axis=1, keepdims=True)
        self.V[states] = self.previous[states] = 0
        self.q[states], self.pi[states] = np.where(offered, 0, -np.inf), even_policy(offered)

    def doubt(self) -> None:
        """After a change, the states already swept may be out of date, so this sweep cannot be
        the last."""
        sweep = self.sweep
        sweep["change"] = sweep["last_change"] = sweep["share"] = np.inf
        sweep["is_settled"], sweep["faint_sweeps"] = False, 0


class Records(NamedTuple):
    """What the sweeps leave behind. The last three have no rows unless they are watched."""

    start_values: np.ndarray  # [sweep]
    lengths: np.ndarray  # [sweep]
    backups: np.ndarray  # BACKUP
    q: np.ndarray  # [backup, action]
    pi: np.ndarray  # [backup, action]
