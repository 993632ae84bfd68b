"""Judges somebody's Q, V or policy. It is wrong only for a reason that can be shown."""

from functools import cached_property
from typing import Literal

import numpy as np

from gridlab.analysis.outcomes import is_random
from gridlab.analysis.reference import reference
from gridlab.checking.grammar import Array
from gridlab.checking.tables.bounds import first_values, impossible
from gridlab.checking.tables.policy import judge_policy
from gridlab.checking.tables.saved_policies import as_policy
from gridlab.checking.tables.values import LEARNED, NOISY, SETTLED, Homework, Measure, sweeps_behind
from gridlab.errors import InputError
from gridlab.language import tr
from gridlab.methods.exact.cancelling import Poll, never
from gridlab.methods.policies import Mask
from gridlab.methods.setup import Setup
from gridlab.world import MDP
from gridlab.world.action_orders import Order

OTHER_EPSILONS = (0.05, 0.2, 0.3)

Finding = Literal["right", "swept", "policy", "empty", "gamma", "impossible", "unsettled"]


class TableCheck:
    finding: Finding = "policy"
    other: Measure | None = None  # the answer for other settings that it is nearest to
    sweeps: int | None = None  # if it is V after so many
    outliers = np.zeros((0, 0), bool)  # like `table`: the entries that no update gives

    def __init__(self, work: Homework, setup: Setup) -> None:
        self.work, self.world, self.setup, method = work, work.world, setup, setup.method
        self.own, self.reference = work.measure(setup), reference(work.world, setup, work.cancelled)
        self.table, self.gap, self.policy = self.own.table, self.own.gap, None
        if work.table.shape[1] > 1:
            limits = work.initial, setup.max_steps, work.cancelled
            self.policy = judge_policy(self.reference, self.table, *limits)
        self.is_planned = method.estimate == "model"
        # With chance, what is learned with a constant α stays noisy.
        is_sampled = method.learns != "optimal" and self.reference.kind != "optimal"
        self.has_chance = not self.is_planned and (is_sampled or is_random(self.world))
        # Noise, or starts that are seldom drawn, leave a learned policy only near the best.
        may_be_near = self.has_chance or (len(self.world.starts) > 1 and not self.is_planned)
        outcome = self.policy.outcome if self.policy else "best"
        self.policy_passes = outcome == "best" or (outcome == "near" and may_be_near)
        limit = SETTLED if self.is_planned else LEARNED
        limit = (NOISY if self.policy else NOISY / 2) if self.has_chance else limit
        self.passes = self.policy_passes and self.gap <= limit

    @cached_property
    def wrong(self) -> Mask:
        """The states on the route with a greedy action that is not among the best."""
        if self.policy is None or self.policy_passes:
            return np.zeros(self.world.size, bool)
        return self.policy.strays & self.policy.route

    @cached_property
    def untried(self) -> Mask:
        if self.policy is None:
            return self.world.has_actions & np.isnan(self.table[:, 0])
        return np.any(self.policy.greedy & ~self.policy.tried, axis=1) & self.policy.route

    @property
    def near(self) -> Measure | None:
        """`other`, if the table is within 2% of it, and much farther from its own answer."""
        return self.other if self.other and self.other.gap <= min(SETTLED, self.gap / 5) else None


@np.errstate(all="ignore")
def check_table(
    world: MDP, setup: Setup, table: Array, order: Order | None = None, cancelled: Poll = never
) -> TableCheck:
    """`table` is [state, action], or [state, 1] for V, with NaN for blanks. With no `order`, the
    best fit of the usual ones is taken."""
    chosen = None if setup.method.is_given_a_policy else as_policy(world, table)
    if chosen is None or (table.shape[1] > 1) == setup.method.learns_q:
        check = _of_values(world, setup, table, order, cancelled)
        if chosen is None or check.finding in ("right", "swept") or check.sweeps:
            return check
    # As a table in which the chosen actions lead, by an amount that no rounding explains.
    leads = np.where(world.has_actions[:, None], chosen + 1 / 3, np.nan)
    return TableCheck(Homework(world, leads, order, 0, cancelled), setup)


def _of_values(
    world: MDP, setup: Setup, table: Array, order: Order | None, poll: Poll
) -> TableCheck:
    first, table = first_values(world, setup, table), _as_learned(world, setup, table)
    work = Homework(world, table, order, first[0] if first[0] == first[1] else 0, poll)
    check = TableCheck(work, setup)
    if check.reference.kind == "soft" and "epsilon" not in setup.given and not check.passes:
        tries = (TableCheck(work, setup.replace(epsilon=it)) for it in OTHER_EPSILONS)
        check = next((it for it in tries if it.passes), check)
    is_exact = check.passes and check.own.is_exact
    is_empty = np.all(np.isnan(table) | (table == work.initial))
    if check.is_planned and not is_exact:
        check.sweeps = sweeps_behind(check.own, poll)
    check.finding = "right" if check.passes else "unsettled"
    if check.sweeps and check.sweeps == setup.given.get("episodes"):
        check.finding = "swept"
    elif is_empty and not (is_exact or check.sweeps):
        check.finding = "empty"
    if is_exact or check.sweeps or is_empty:
        return check

    other = check.other = work.nearest_other(check.own)
    if (near := check.near) and not check.passes and near.order != check.own.order:
        # The answer that the table has reached is the surer guide to the order of its actions.
        check = TableCheck(work._replace(order=near.order), check.setup)
        check.other, check.finding = other, "right" if check.passes else "unsettled"
    is_ordered = order is not None or len(world.action_orders()) == 1
    check.outliers = impossible(world, setup, check.table, check.own.errors, first, is_ordered)
    enough = max(2, np.sum(table != work.initial) / 20) if check.passes else 1
    if check.near and _is_of_another_gamma(check, check.near):
        check.finding = "gamma"
    elif check.outliers.sum() >= enough:
        check.finding = "impossible"
    return check


def _is_of_another_gamma(check: TableCheck, other: Measure) -> bool:
    """Values that are still on their way can pass near another answer, though not meet it."""
    own, theirs = check.own.solution, other.solution
    if other.is_exact or theirs.gamma == own.gamma:
        return theirs.gamma != own.gamma and check.gap > (SETTLED if check.is_planned else LEARNED)
    is_far = check.gap > (NOISY if check.has_chance else LEARNED)
    return is_far and theirs.epsilon <= own.epsilon and other.has_settled


def _as_learned(world: MDP, setup: Setup, table: Array) -> Array:
    """Blank where the agent never acts, and with the method's own number of columns."""
    method, model, is_q = setup.method, world.dynamics, table.shape[1] > 1
    table = np.where(world.allowed if is_q else world.has_actions[:, None], table, np.nan)
    if method.learns_q and not is_q and len(world.actions) > 1:
        text = tr(
            "The table has one value for each state, but {algorithm} learns one for each action. "
            "For a table of V, name a method such as td or value-iteration."
        )
        raise InputError(text.format(algorithm=setup.algorithm))
    if method.learns == "given" and is_q:
        text = tr("{algorithm} learns no Q-table. Name a control method.")
        raise InputError(text.format(algorithm=setup.algorithm))
    if not method.learns_q:
        return np.fmax.reduce(table, axis=1, keepdims=True)
    # Where every action ends the episode alike, some code has just one, and writes no other entry.
    is_exit = (model.mean(model.outcomes["terminated"]) > 1 - 1e-9).all(axis=1)
    is_exit &= np.ptp(model.mean(model.outcomes["reward"]), axis=1) == 0
    alone = is_exit & (np.sum(np.nan_to_num(table) != 0, axis=1) == 1)
    table[alone] = np.nansum(table[alone], axis=1, keepdims=True)
    return table
