"""Judges somebody's Q, V or policy. It is wrong only for a reason that can be shown."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from gridlab.analysis.outcomes import is_random
from gridlab.analysis.reference import Reference, reference
from gridlab.checking.tables.bounds import first_values, impossible
from gridlab.checking.tables.policy import Policy, fitting_order, judge_policy
from gridlab.checking.tables.saved_policies import as_policy
from gridlab.checking.tables.values import (
    EXACT,
    LEARNED,
    NOISY,
    SETTLED,
    Gap,
    Other,
    errors_of,
    gap_to,
    others,
    sweeps_behind,
)
from gridlab.errors import InputError
from gridlab.language import tr
from gridlab.methods.exact.cancelling import Poll, never
from gridlab.methods.policies import Mask
from gridlab.methods.setup import Setup
from gridlab.world import MDP
from gridlab.world.action_orders import Order

OTHER_EPSILONS = (0.05, 0.2, 0.3)

Finding = Literal["right", "swept", "policy", "empty", "gamma", "impossible", "unsettled"]


@dataclass(frozen=True, eq=False)
class TableCheck:
    setup: Setup
    reference: Reference
    order: Order
    best_order: Order  # which may not be the one that was asked for
    is_order_guessed: bool
    table: np.ndarray  # [state, action] in the world's order, or [state, 1]; NaN for blanks
    gap: Gap
    policy: Policy | None  # a table of V has none
    finding: Finding = "unsettled"
    other: Other | None = None  # the answer for other settings, if it is within 2% of one
    sweeps: int | None = None  # if it is V after so many
    outliers: Mask | None = None  # like `table`: the entries that no update gives

    @property
    def world(self) -> MDP:
        return self.reference.solution.world

    @property
    def is_planned(self) -> bool:
        return self.setup.method.estimate == "model"

    @property
    def has_chance(self) -> bool:
        """Whether what is learned with a constant α stays noisy."""
        is_sampled = self.setup.method.learns != "optimal" and self.reference.kind != "optimal"
        return not self.is_planned and (is_sampled or is_random(self.world))

    @property
    def policy_passes(self) -> bool:
        """Noise, or starts that are seldom drawn, leave a learned policy only near the best."""
        may_be_near = self.has_chance or (len(self.world.starts) > 1 and not self.is_planned)
        outcome = self.policy.outcome if self.policy else "best"
        return outcome == "best" or (outcome == "near" and may_be_near)

    @property
    def passes(self) -> bool:
        limit = SETTLED if self.is_planned else LEARNED
        if self.has_chance:
            limit = NOISY if self.policy else NOISY / 2
        return self.policy_passes and self.gap.size <= limit

    @property
    def wrong(self) -> Mask:
        """The states on the route with a greedy action that is not among the best."""
        if self.policy is None or self.policy_passes:
            return np.zeros(self.world.size, bool)
        return self.policy.strays & self.policy.route

    @property
    def untried(self) -> Mask:
        if self.policy is None:
            return self.world.has_actions & np.isnan(self.table[:, 0])
        return np.any(self.policy.greedy & ~self.policy.tried, axis=1) & self.policy.route


def check_table(
    world: MDP, setup: Setup, table: np.ndarray, order: Order | None = None, cancelled: Poll = never
) -> TableCheck:
    """`table` is [state, action], or [state, 1] for V, with NaN for blanks. With no `order`, the
    best fit of the usual ones is taken."""
    method = setup.method
    chosen = None if method.is_given_a_policy else as_policy(world, table)
    if chosen is None or (table.shape[1] > 1) == method.learns_q:
        check = _of_values(world, setup, table, order, cancelled)
        if chosen is None or check.finding in ("right", "swept") or check.sweeps:
            return check
    # As a table in which the chosen actions lead, by an amount that no rounding explains.
    leads = np.where(world.has_actions[:, None], chosen + 1 / 3, np.nan)
    return replace(_measured(world, setup, leads, order, 0, cancelled), finding="policy")


def _of_values(
    world: MDP, setup: Setup, table: np.ndarray, order: Order | None, cancelled: Poll
) -> TableCheck:
    first = first_values(world, setup, table)
    table, initial = _as_learned(world, setup, table), first[0] if first[0] == first[1] else 0
    measured = partial(
        _measured, world, table=table, order=order, initial=initial, cancelled=cancelled
    )
    check = measured(setup)
    if check.reference.kind == "soft" and "epsilon" not in setup.given and not check.passes:
        tries = (measured(setup.replace(epsilon=it)) for it in OTHER_EPSILONS)
        check = next((it for it in tries if it.passes), check)
    exact, errors = check.reference.solution, errors_of(check.table, check.reference.solution)

    if check.passes and check.gap.size + check.gap.rounding <= EXACT:
        return replace(check, finding="right")
    if check.is_planned and (sweeps := sweeps_behind(exact, setup, table, errors, cancelled)):
        is_asked = sweeps == setup.given.get("episodes")
        finding: Finding = "swept" if is_asked else "right" if check.passes else "unsettled"
        return replace(check, finding=finding, sweeps=sweeps)
    if np.all(table[~np.isnan(table)] == initial):
        return replace(check, finding="empty")

    found = others(exact, setup, table, order, initial, cancelled)
    near = [it for it in found if it.gap.size <= SETTLED and it.gap.size < check.gap.size / 5]
    if order is None and not check.passes and near and near[0].order not in (None, check.order):
        # The answer that the table has reached is the surer guide to the order of its actions.
        check = replace(measured(check.setup, order=near[0].order), best_order=near[0].order)
    is_ordered = order is not None or len(world.action_orders()) == 1
    outliers = impossible(world, setup, check.table, errors, first, is_ordered)
    check = replace(check, other=next(iter(near), None), outliers=outliers)
    if check.other and check.other.solution.gamma != exact.gamma and _is_far(check, check.other):
        return replace(check, finding="gamma")
    if outliers.sum() >= (max(2, np.sum(table != initial) / 20) if check.passes else 1):
        return replace(check, finding="impossible")
    return replace(check, finding="right" if check.passes else "unsettled")


def _is_far(check: TableCheck, other: Other) -> bool:
    """Values that are still on their way can pass near another γ's, though not meet them."""
    if other.gap.size + other.gap.rounding <= EXACT:
        return check.gap.size > (SETTLED if check.is_planned else LEARNED)
    return check.gap.size > (NOISY if check.has_chance else LEARNED) and other.is_right


def _measured(
    world: MDP,
    setup: Setup,
    table: np.ndarray,
    order: Order | None,
    initial: float,
    cancelled: Poll,
) -> TableCheck:
    exact, policy = reference(world, setup, cancelled), None
    best_order = used = world.action_orders()[0]
    if table.shape[1] > 1:
        best_order = fitting_order(exact.solution, table, initial)
        used = order or best_order
        table = table[:, np.argsort(used)]
        policy = judge_policy(exact, table, initial, setup.max_steps, cancelled)
    gap = gap_to(exact.solution, table, initial)
    return TableCheck(setup, exact, used, best_order, order is None, table, gap, policy)


def _as_learned(world: MDP, setup: Setup, table: np.ndarray) -> np.ndarray:
    """Blank where the agent never acts, and with the method's own number of columns."""
    method, model = setup.method, world.dynamics
    table = np.where(
        world.allowed if table.shape[1] > 1 else world.has_actions[:, None], table, np.nan
    )
    if method.learns_q and table.shape[1] == 1 < len(world.actions):
        raise InputError(
            tr(
                "The table has one value for each state, but {algorithm} learns one for each "
                "action. For a table of V, name a method such as td or value-iteration.",
                algorithm=setup.algorithm,
            )
        )
    if method.learns == "given" and table.shape[1] > 1:
        raise InputError(
            tr("{algorithm} learns no Q-table. Name a control method.", algorithm=setup.algorithm)
        )
    if not method.learns_q:
        return np.fmax.reduce(table, axis=1, keepdims=True)
    # Where every action ends the episode alike, some code has just one, and writes no other entry.
    is_exit = (model.mean(model.outcomes["terminated"]) > 1 - 1e-9).all(axis=1)
    is_exit &= np.ptp(model.mean(model.outcomes["reward"]), axis=1) == 0
    alone = is_exit & (np.sum(np.nan_to_num(table) != 0, axis=1) == 1)
    table[alone] = np.nansum(table[alone], axis=1, keepdims=True)
    return table
