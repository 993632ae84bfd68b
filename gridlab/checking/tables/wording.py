"""The verdict on a table, in words."""

from dataclasses import replace
from typing import Any

import numpy as np

from gridlab.analysis.reference import start_value
from gridlab.checking.causes import CAUSES
from gridlab.checking.logs.wording import settings_text
from gridlab.checking.tables.check import TableCheck
from gridlab.checking.tables.policy import Policy
from gridlab.checking.tables.values import LEARNED, SETTLED, Other
from gridlab.checking.variants import built_in_name, variant_text
from gridlab.checking.verdict import Result, Verdict
from gridlab.engine.wording.notation import cell_name
from gridlab.language import format_number, later, tr
from gridlab.methods.policies import Mask
from gridlab.world.action_orders import order_names, order_text
from gridlab.world.grid import World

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
        "empty": _empty,
        "other": _other,
        "outside": _outside,
        "unsettled": _unsettled,
    }[check.finding](check)
    story = verdict.story
    if check.right_for:
        story = [settings_text(check.world, check.setup, check.right_for), *story]
    if check.policy and check.finding in ("outside", "unsettled") and not check.right_for:
        story = [*story, *_cells_at_fault(check, check.policy)]
    verdict = replace(verdict, story=story, sums=_numbers(check), details=_details(check))
    if check.policy and check.finding not in ("other", "empty"):
        verdict = replace(verdict, greedy=check.policy.greedy)
    return verdict.with_remarks(*_remarks(check))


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


def _other(check: TableCheck) -> Verdict:
    """Work that may be right in another world is for a person to judge."""
    first = check.others[0]
    if not _explaining(check):
        return _only_near(check, first)
    cause = CAUSES[first.cause_id]
    names = [*dict.fromkeys(_other_text(check, it) for it in check.others[:3])]
    story = [tr("It matches that answer to within {gap}.", gap=_share(first.gap.size))]
    if check.setup.method.takes_steps:
        story.append(tr("None of {count} correct runs gave such a table here.", count=check.runs))
    advice = [*dict.fromkeys(tr(CAUSES[it.cause_id].advice) for it in check.others[:3])]
    if all(it.cause_id == "another-world" for it in check.others):
        is_right = len(names) == 1 and first.is_right
        text = tr("The table is right for {variant}.") if is_right else tr("It fits {variant}.")
        headline = text.format(variant=tr(", or ").join(names))
    else:
        headline = tr("The values are those of {cause}.", cause=tr(", or ").join(names))
    is_open = any(it.cause_id == "another-world" for it in check.others)
    result: Result = "undecided" if is_open else "wrong"
    if not is_open and check.policy:
        advice.append(tr("Other mistakes can give the same values. A step log shows which it is."))
    return Verdict(result, headline, story, [], advice, first.cause_id, cause.name)


def _explaining(check: TableCheck) -> list[Other]:
    """A mistake is named only if the table has settled on its values: many others come near."""
    is_open = any(it.cause_id == "another-world" for it in check.others)
    return check.others if is_open or any(it.gap.size <= SETTLED for it in check.others) else []


def _only_near(check: TableCheck, nearest: Other) -> Verdict:
    story = tr(
        "They are nearer to those of {cause}, but still {gap} from them, so no cause is named.",
        cause=_other_text(check, nearest),
        gap=_share(nearest.gap.size),
    )
    advice = [tr("A step log or the script will show the first wrong update.")]
    headline = tr("Correct code does not give these values.")
    return Verdict("wrong", headline, [story], [], advice if check.policy else [])


def _other_text(check: TableCheck, other: Other) -> str:
    if other.cause_id == "another-world":
        return variant_text(check.world, other.solution.world)
    if other.cause_id == "another-gamma":
        return f"γ = {format_number(other.solution.gamma)}"
    if other.cause_id == "another-policy":
        is_random = other.setup and other.setup["policy"] == "random"
        return tr("the random policy") if is_random else tr("the optimal policy")
    return tr("an update with {mistake}", mistake=tr(CAUSES[other.cause_id].name))


def _outside(check: TableCheck) -> Verdict:
    assert check.outliers is not None
    story = tr(
        "Entries that lie well outside all that {runs} correct runs gave, at any stage: "
        "{count:,}, in {cells}.",
        runs=check.runs,
        count=check.outliers.sum(),
        cells=_cells(check.world, check.outliers.sum(axis=1) > 0),
    )
    advice = [tr("A step log or the script will show the first wrong update.")]
    headline = tr("Correct code does not give these values.")
    return Verdict("wrong", headline, [story], [], advice if check.policy else [])


def _unsettled(check: TableCheck) -> Verdict:
    headline = tr("The values are {gap} from the exact ones.", gap=_share(check.gap.size))
    if check.policy and not check.policy_passes:
        headline = _policy_text(check, check.policy)
    story = tr(
        "Its values are within what {count} correct runs gave on their way, so the table cannot "
        "tell a mistake from learning that has not settled.",
        count=check.runs,
    )
    advice = tr("Train for longer with a smaller α, or check a step log or the script.")
    if (
        check.right_for
        and check.right_for.method.learns != check.setup.method.learns == "behaviour"
    ):
        headline = tr("The table holds the optimal values, as if it had stopped exploring.")
        story = tr(
            "That is right if your ε decays to 0. If it does not, look for max in the target."
        )
        advice = tr("Give your ε (--epsilon), or check a step log or the script.")
    elif not check.setup.method.takes_steps:
        story = tr("Correct sweeps pass through such values before they have settled.")
        advice = tr("Sweep until no value changes by more than 0.0001. Then check again.")
    elif check.policy is None:
        advice = tr("Train for longer with a smaller α. Then check again.")
    elif check.is_order_guessed and check.gap.size <= LEARNED and not check.has_chance:
        advice = tr("The values fit, so your actions may be in another order. Give it (--order).")
    return Verdict("undecided", headline, [story], [], [advice])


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
        findings.append(tr("More wrong cells: {count:,}.", count=len(wrong) - MOST_NAMED))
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
    numbers = [(tr("Value of the start"), start)]
    if policy and check.finding not in ("other", "empty"):
        label = tr("Return within {steps:,} steps", steps=check.setup.max_steps)
        numbers.append((label, beside_best(policy.true_return, exact.optimal_return)))
        if exact.kind == "soft" and exact.limit_return is not None:
            exploring = beside_best(policy.exploring_return, exact.limit_return)
            numbers.append((tr("The same while exploring"), exploring))
    return numbers


def _remarks(check: TableCheck) -> list[str]:
    if check.finding in ("other", "empty"):
        return []
    order, best = (order_text(check.world, it) for it in (check.order, check.best_order))
    remarks = [tr("Actions were read as {order}.", order=order)] if check.policy else []
    if order != best:
        remarks.append(tr("The action order that fits best is {order}.", order=best))
    return [*remarks, check.reference.description]


def _details(check: TableCheck) -> dict[str, Any]:
    world, policy = check.world, check.policy

    def cells(mask: Mask) -> list[list[int]]:
        return np.argwhere(mask.reshape(world.shape)).tolist()

    variants = [it.solution.world for it in check.others if it.cause_id == "another-world"]
    names = (built_in_name(it) or variant_text(world, it) for it in variants)
    return {
        "action_order": order_names(world, check.order),
        "right_for": check.right_for and check.right_for.label,
        "fits_world": next(names, None),
        "explanations": [[it] for it in dict.fromkeys(it.cause_id for it in _explaining(check))],
        "value_gap": check.gap.size,
        "correct_runs": check.runs,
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


def _actions(world: World, mask: Mask) -> str:
    return tr(" or ").join(tr(world.actions[action].name) for action in np.flatnonzero(mask))


def _cells(world: World, mask: Mask) -> str:
    states = np.flatnonzero(mask)
    named = " ".join(cell_name(world, state) for state in states[:MOST_NAMED])
    if len(states) <= MOST_NAMED:
        return named
    return tr("{cells} and {count:,} more", cells=named, count=len(states) - MOST_NAMED)
