"""The verdict on a table, in words."""

from dataclasses import replace
from typing import Any

import numpy as np

from gridlab.analysis.reference import start_value
from gridlab.checking.causes import CAUSES
from gridlab.checking.tables.check import TableCheck
from gridlab.checking.tables.policy import Policy
from gridlab.checking.tables.values import LEARNED
from gridlab.checking.updates.wording import settings_text
from gridlab.checking.verdict import Result, Verdict
from gridlab.engine.wording.notation import cell_name, entry_name
from gridlab.language import format_number, later, tr
from gridlab.methods.policies import Mask
from gridlab.methods.setup import Setup
from gridlab.world import MDP
from gridlab.world.action_orders import order_names, order_text

MOST_NAMED = 5

# fmt: off
# By whether the method keeps exploring, and the outcome.
_POLICIES = {
    (False, "best"): later("The greedy policy is optimal."),
    (False, "near"): later("The greedy policy earns nearly what the best does."),
    (False, "poor"): later("The greedy policy is not optimal: it earns clearly less."),
    (False, "falls"): later("The greedy policy is not optimal: it falls."),
    (False, "loops"): later("The greedy policy is not optimal: it loops."),
    (True, "best"): later("The greedy actions are those of the best ε-greedy policy."),
    (True, "near"): later("The greedy policy earns nearly what the best ε-greedy policy does."),
    (True, "poor"): later(
        "While exploring, the greedy policy earns clearly less than the best ε-greedy policy."),
    (True, "falls"): later("The greedy policy falls."),
    (True, "loops"): later("The greedy policy loops."),
}
# fmt: on


def table_verdict(check: TableCheck) -> Verdict:
    verdict = {
        "right": _right,
        "swept": _swept,
        "policy": _saved_policy,
        "empty": _empty,
        "gamma": _another_gamma,
        "impossible": _impossible,
        "unsettled": _unsettled,
    }[check.finding](check)
    story = verdict.story
    if right_for := _right_for(check):
        story = [settings_text(check.world, check.setup, right_for), *story]
    elif check.policy and check.finding in ("impossible", "unsettled", "policy"):
        story = [*story, *_cells_at_fault(check, check.policy)]
    verdict = replace(verdict, story=story, sums=_numbers(check), details=_details(check, verdict))
    if check.policy and check.finding not in ("gamma", "empty"):
        verdict = replace(verdict, greedy=check.policy.greedy)
    return verdict.with_remarks(*_remarks(check))


def _right_for(check: TableCheck) -> Setup | None:
    other = check.other
    return other.setup if other and other.is_right and check.finding != "right" else None


def _swept(check: TableCheck) -> Verdict:
    return Verdict("right", tr("The values are those after {count:,} sweeps.", count=check.sweeps))


def _saved_policy(check: TableCheck) -> Verdict:
    assert check.policy is not None
    story = tr("The file was read as a policy, with an action for each state.")
    advice = tr("A policy cannot show how it was found. Only a step log or the script can.")
    result: Result = "right" if check.policy_passes else "undecided"
    return Verdict(result, _policy_text(check, check.policy), [story], [], [advice])


def _right(check: TableCheck) -> Verdict:
    values = tr("The values agree with the exact ones, to {gap}.", gap=_share(check.gap.size))
    if check.policy is None:
        return Verdict("right", values)
    limit = tr("A table can hide a mistake. Only a step log or the script shows every update.")
    return Verdict("right", _policy_text(check, check.policy), [values], [], [limit])


def _empty(check: TableCheck) -> Verdict:
    reason = tr(
        "Every value is still the initial one. Correct code ends so too if it never sees a reward."
    )
    advice = tr(
        "Explore more: break ties at random, raise ε, or run more episodes. Then check again."
    )
    return Verdict("undecided", tr("The table has learned nothing."), [reason], [], [advice])


def _another_gamma(check: TableCheck) -> Verdict:
    assert check.other is not None
    gamma = check.other.solution.gamma
    cause_id = "gamma-left-out" if gamma == 1 else "another-gamma"
    headline = tr(
        "The values are those of γ = {theirs}, not of {asked}.",
        theirs=format_number(gamma),
        asked=format_number(check.reference.solution.gamma),
    )
    story = tr(
        "Along the route they are within {near} of that answer, and {far} from this one.",
        near=_share(check.other.gap.size),
        far=_share(check.gap.size),
    )
    cause = CAUSES[cause_id]
    return Verdict("wrong", headline, [story], [], [tr(cause.advice)], cause_id, cause.name)


def _impossible(check: TableCheck) -> Verdict:
    assert check.outliers is not None
    state, action = np.argwhere(check.outliers)[0]
    story = tr(
        "{entry} is {value}. With this world's rewards and γ = {gamma}, {method} can never make "
        "it that. Such entries: {count:,}.",
        entry=entry_name(check.world, state, action if check.policy else None),
        value=format_number(check.table[state, action]),
        gamma=format_number(check.reference.solution.gamma),
        method=tr(check.setup.method.title),
        count=check.outliers.sum(),
    )
    advice = [tr("A step log or the script will show the first wrong update.")]
    if "initial" in check.setup.method.parameters and "initial" not in check.setup.given:
        advice.append(tr("If the table began far from 0, give its initial value (--initial)."))
    return Verdict("wrong", tr("No update gives these values."), [story], [], advice)


def _unsettled(check: TableCheck) -> Verdict:
    headline = tr("The values are {gap} from the exact ones.", gap=_share(check.gap.size))
    story = [tr("A table cannot tell a mistake from learning that has not settled.")]
    if check.policy and not check.policy_passes:
        headline, story = _policy_text(check, check.policy), [headline, *story]
    advice = tr("Train for longer with a smaller α, or check a step log or the script.")
    if (
        other := _right_for(check)
    ) and other.method.learns != check.setup.method.learns == "behaviour":
        headline = tr("The table holds the optimal values, as if it had stopped exploring.")
        story = [
            tr("That is right if your ε decays to 0. If it does not, look for max in the target.")
        ]
        advice = tr("Give your ε (--epsilon), or check a step log or the script.")
    elif check.sweeps:
        story = [tr("The values are those after {count:,} sweeps.", count=check.sweeps)]
        advice = tr("If that many were asked for, say so (--episodes). If not, sweep on.")
    elif check.is_planned:
        story = [tr("A table cannot tell a mistake from sweeps that have not settled.")]
        advice = tr("Sweep until no value changes by more than 0.0001, or check the script.")
    elif (
        check.policy
        and check.is_order_guessed
        and check.gap.size <= LEARNED
        and not check.has_chance
    ):
        advice = tr("The values fit, so your actions may be in another order. Give it (--order).")
    return Verdict("undecided", headline, story, [], [advice])


def _policy_text(check: TableCheck, policy: Policy) -> str:
    if policy.outcome == "rounded":
        return tr(
            "The table is rounded to whole numbers, which hides its greedy actions. Save it with "
            "more decimals."
        )
    return tr(_POLICIES[check.reference.kind == "soft", policy.outcome])


def _cells_at_fault(check: TableCheck, policy: Policy) -> list[str]:
    world, best, findings = check.world, check.reference.solution.best, []
    wrong = np.flatnonzero(check.wrong & ~check.untried)
    for state in wrong[:MOST_NAMED]:
        findings.append(
            tr(
                "In {cell} it goes {action}, but the best is {best}.",
                cell=cell_name(world, state),
                action=_actions(world, policy.greedy[state] & ~best[state]),
                best=_actions(world, best[state]),
            )
        )
    if len(wrong) > MOST_NAMED:
        findings.append(tr("More wrong states: {count:,}.", count=len(wrong) - MOST_NAMED))
    if check.untried.any():
        cells = _cells(world, check.untried)
        findings.append(tr("The greedy action was never tried in {cells}.", cells=cells))
    if policy.looping.any():
        cells = _cells(world, policy.looping)
        findings.append(tr("It loops: from {cells} the episode never ends.", cells=cells))
    return findings


def _numbers(check: TableCheck) -> list[tuple[str, str]]:
    def beside(yours: float, exact: float) -> str:
        return tr(
            "{yours} (exact: {exact})", yours=format_number(yours), exact=format_number(exact)
        )

    def beside_best(yours: float, best: float) -> str:
        return tr("{yours} (best: {best})", yours=format_number(yours), best=format_number(best))

    exact, policy = check.reference, check.policy
    start = beside(*(start_value(check.world, it) for it in (check.table, exact.table)))
    numbers = [(tr("Value of the start"), start)] * (check.finding != "policy")
    if policy and check.finding not in ("gamma", "empty"):
        label = tr("Return within {steps:,} steps", steps=check.setup.max_steps)
        numbers.append((label, beside_best(policy.true_return, exact.optimal_return)))
        if exact.kind == "soft" and exact.limit_return is not None:
            exploring = beside_best(policy.exploring_return, exact.limit_return)
            numbers.append((tr("The same while exploring"), exploring))
    return numbers


def _remarks(check: TableCheck) -> list[str]:
    if check.finding in ("gamma", "empty", "swept"):
        return []
    order, best = (order_text(check.world, it) for it in (check.order, check.best_order))
    remarks = [tr("Actions were read as {order}.", order=order)] if check.policy else []
    remarks = remarks if len(check.world.action_orders()) > 1 else []
    if order != best:
        remarks.append(tr("The action order that fits best is {order}.", order=best))
    return [*remarks, check.reference.description] if check.finding != "policy" else remarks


def _details(check: TableCheck, verdict: Verdict) -> dict[str, Any]:
    world, policy, right_for = check.world, check.policy, _right_for(check)

    def cells(mask: Mask) -> list[object]:
        names = (world.state_names[state] for state in np.flatnonzero(mask).tolist())
        return [list(it) if isinstance(it, tuple) else it for it in names]

    return {
        "action_order": order_names(world, check.order),
        "right_for": right_for and right_for.label,
        "explanations": [[verdict.cause_id]] if verdict.cause_id else [],
        "value_gap": None if check.finding == "policy" else check.gap.size,
        "outcome": policy and policy.outcome,
        "best_action_order": order_names(world, check.best_order),
        "wrong_cells": cells(check.wrong),
        "untried_cells": cells(check.untried),
        "rough_cells": cells(policy.strays & ~check.wrong) if policy else [],
        "loops": bool(policy and policy.looping.any()),
        "true_return": policy and policy.true_return,
        "optimal_return": check.reference.optimal_return,
        "reference": check.reference.name,
    }


def _share(gap: float) -> str:
    return f"{format_number(float(f'{max(100 * gap, 0.1):.2g}'))}%"


def _actions(world: MDP, mask: Mask) -> str:
    return tr(" or ").join(tr(world.actions[action].name) for action in np.flatnonzero(mask))


def _cells(world: MDP, mask: Mask) -> str:
    states = np.flatnonzero(mask)
    named = " ".join(cell_name(world, state) for state in states[:MOST_NAMED])
    if len(states) <= MOST_NAMED:
        return named
    return tr("{cells} and {count:,} more", cells=named, count=len(states) - MOST_NAMED)
