"""Judges somebody's table of Q or V. It is wrong only if correct code would not give it."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

import numpy as np

from gridlab.analysis.reference import Reference, reference
from gridlab.checking.tables.correct_runs import correct_runs
from gridlab.checking.tables.policy import Policy, fitting_order, judge_policy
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
    outliers,
)
from gridlab.checking.variants import exits
from gridlab.errors import InputError
from gridlab.language import tr
from gridlab.methods.exact.cancelling import Poll, never
from gridlab.methods.policies import Mask
from gridlab.methods.setup import Setup
from gridlab.world.action_orders import Order, common_orders
from gridlab.world.grid import World
from gridlab.world.grid.dynamics import dynamics

OTHER_EPSILONS = (0.05, 0.2, 0.3)
# Another answer explains a table if it is so many times nearer to it than any correct run comes.
NEARER = 2.5

Finding = Literal["right", "empty", "other", "outside", "unsettled"]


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
    runs: int = 0  # how many correct ones it was held against
    others: list[Other] = field(default_factory=list)  # that explain it, nearest first
    right_for: Setup | None = None
    outliers: Mask | None = None  # like `table`

    @property
    def world(self) -> World:
        return self.reference.solution.world

    @property
    def has_chance(self) -> bool:
        """Whether what is learned with a constant α stays noisy."""
        rules, method = dynamics(self.world), self.setup.method
        is_sampled = method.learns != "optimal" and self.reference.kind != "optimal"
        return method.takes_steps and (is_sampled or len(rules.chances) > 1 or rules.noise > 0)

    @property
    def policy_passes(self) -> bool:
        """Noise, or starts that are seldom drawn, leave a correct policy only near the best."""
        may_be_near = self.has_chance or len(self.world.starts) > 1
        outcome = self.policy.outcome if self.policy else "best"
        return outcome == "best" or (outcome == "near" and may_be_near)

    @property
    def passes(self) -> bool:
        limit = LEARNED if self.setup.method.takes_steps else SETTLED
        if self.has_chance:
            limit = NOISY if self.policy else NOISY / 2
        return self.policy_passes and self.gap.size <= limit

    @property
    def wrong(self) -> Mask:
        """The cells on the route with a greedy action that is not among the best."""
        if self.policy is None or self.policy_passes:
            return np.zeros(self.world.size, bool)
        return self.policy.strays & self.policy.route

    @property
    def untried(self) -> Mask:
        if self.policy is None:
            return self.world.has_actions & np.isnan(self.table[:, 0])
        return np.any(self.policy.greedy & ~self.policy.tried, axis=1) & self.policy.route


def check_table(
    world: World,
    setup: Setup,
    table: np.ndarray,
    order: Order | None = None,
    cancelled: Poll = never,
) -> TableCheck:
    """`table` is [state, action], or [state, 1] for V, with NaN for blanks. With no `order`, the
    best fit of the usual ones is taken."""
    initials = _initials(world, setup, table)
    table = _as_learned(world, setup, table)
    measured = partial(_measured, world, table=table, order=order, initial=initials[0])
    check = measured(setup, cancelled=cancelled)
    if check.reference.kind == "soft" and "epsilon" not in setup.given and not check.passes:
        tries = (measured(setup.replace(epsilon=it), cancelled=cancelled) for it in OTHER_EPSILONS)
        check = next((it for it in tries if it.passes), check)

    filled = table[~np.isnan(table)]
    if check.passes and check.gap.size + check.gap.rounding <= EXACT:
        return replace(check, finding="right")
    if np.all(filled == initials[0]):
        return replace(check, finding="empty")
    return _against_correct_runs(check, setup, table, order, initials, cancelled)


def _measured(
    world: World,
    setup: Setup,
    table: np.ndarray,
    order: Order | None,
    initial: float,
    cancelled: Poll,
) -> TableCheck:
    exact, policy = reference(world, setup, cancelled), None
    best_order = used = common_orders(world)[0]
    if setup.method.learns_q:
        best_order = fitting_order(exact.solution, table, initial)
        used = order or best_order
        table = table[:, np.argsort(used)]
        policy = judge_policy(exact, table, initial, setup.max_steps, cancelled)
    gap = gap_to(exact.solution, table, initial)
    return TableCheck(setup, exact, used, best_order, order is None, table, gap, policy)


def _against_correct_runs(
    check: TableCheck,
    setup: Setup,
    as_filed: np.ndarray,
    order: Order | None,
    initials: list[float],
    cancelled: Poll,
) -> TableCheck:
    world, exact, table = check.world, check.reference, check.table
    varies = len(initials) > 1 or (initials[0] != 0 and "initial" not in setup.given)
    can_vary = varies and "initial" in setup.method.parameters
    setups = [setup.replace(initial=it) for it in initials] if can_vary else [setup]
    runs = [correct_runs(world, it, exact.table, cancelled) for it in setups]
    errors = errors_of(table, exact.solution) + (
        0 if can_vary else max(map(abs, initials)) * varies
    )
    beyond = np.all([outliers(it, table, errors, order is not None) for it in runs], axis=0)
    enough = max(2, np.sum(~np.isnan(table) & (table != initials[0])) / 20)
    is_outside = beyond.sum() >= enough

    candidates = others(exact.solution, setup, as_filed, order, initials[0], cancelled)
    candidates = [it for it in candidates if it.gap.size < check.gap.size / 2]
    fitting = []
    for other in candidates:
        gap, is_noisy = other.gap, check.has_chance or _is_noisy(other, setup)
        limit = NOISY if is_noisy else LEARNED if is_outside else SETTLED
        if gap.size <= limit and gap.size <= 1.5 * candidates[0].gap.size + EXACT:
            fitting.append(other)
    explaining = [
        it
        for it in fitting
        if is_outside
        or min(it.gap.of(each.values).min() for each in runs)
        > NEARER * it.gap.size + it.gap.rounding + _margin(check, it)
    ]

    if order is None and not check.passes and (settled := [it for it in fitting if it.is_right]):
        # The answer that the table has reached is the surer guide to the order of its actions.
        used = settled[0].order or check.order
        check = _measured(world, check.setup, as_filed, used, initials[0], cancelled)
        check = replace(check, best_order=used, is_order_guessed=True)
    finding: Finding = "right" if check.passes else "unsettled"
    finding = "other" if explaining else "outside" if is_outside else finding
    setups_met = (it.setup for it in explaining or fitting if it.setup and it.is_right)
    return replace(
        check,
        finding=finding,
        runs=sum(it.runs for it in runs),
        others=explaining,
        right_for=None if finding == "right" else next(setups_met, None),
        outliers=beyond,
    )


def _margin(check: TableCheck, other: Other) -> float:
    """Noisy values can come near another answer by luck, though not meet it exactly."""
    return LEARNED / 2 if check.has_chance and other.gap.size > EXACT else 2 * EXACT


def _is_noisy(other: Other, setup: Setup) -> bool:
    return setup.method.takes_steps and bool(other.solution.world.slip or other.solution.epsilon)


def _as_learned(world: World, setup: Setup, table: np.ndarray) -> np.ndarray:
    """Blank where the agent never acts, and with the method's own number of columns."""
    method, table = setup.method, np.where(world.has_actions[:, None], table, np.nan)
    if method.learns_q and table.shape[1] == 1:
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
    # Some code has one action at an exit, and never writes the other entries.
    is_written = np.nan_to_num(table) != 0
    alone = exits(world) & (is_written.sum(axis=1) == 1)
    table[alone] = np.nansum(table[alone], axis=1, keepdims=True)
    return table


def _initials(world: World, setup: Setup, table: np.ndarray) -> list[float]:
    """What the table may have started from, likeliest first."""
    if isinstance(given := setup.given.get("initial"), float):
        return [given]
    idle, entries = table[~world.has_actions], table[world.has_actions]
    idle, entries = idle[np.isfinite(idle)], entries[np.isfinite(entries)]
    # No update writes where the agent never acts. Some tables of V hold the rewards there.
    if idle.any() and setup.method.learns_q:
        return [*dict.fromkeys(float(np.clip(it, -1e6, 1e6)) for it in (idle.max(), idle.min()))]
    if given == "random":
        return [0.0, 1.0, -1.0]
    outcomes = dynamics(world).outcomes[world.has_actions]
    rewards, highest = np.abs(outcomes["reward"]).max(), entries.max(initial=0)
    # A 0 shows that the table began at 0, unless α = 1 and a step that ends can have written it.
    may_end = outcomes["terminated"].any(axis=(1, 2))
    is_hopeful = table[world.has_actions][~may_end].all() and 0 < highest <= 10 * max(rewards, 1)
    return [0.0, _round_start(highest)] if is_hopeful and setup.method.takes_steps else [0.0]


def _round_start(highest: float) -> float:
    """The highest entry if it looks untouched, or else the round number that it fell from."""
    if np.isclose(short := float(f"{highest:.2g}"), highest):
        return short
    unit = 10.0 ** np.floor(np.log10(highest))
    return float(next(it * unit for it in (2, 5, 10) if it * unit >= highest))
