"""The verdict on a table, in words."""

from dataclasses import replace
from typing import Any

import numpy as np

from gridlab.analysis.reference import start_value
from gridlab.checking.tables.check import TableCheck
from gridlab.checking.tables.policy import Policy, fitting_order
from gridlab.checking.tables.values import LEARNED
from gridlab.checking.updates.wording import EXPLORE_MORE, settings_text
from gridlab.checking.verdict import Result, Verdict
from gridlab.engine.wording.notation import cell_name, entry_name
from gridlab.language import format_number, later, tr
from gridlab.methods.policies import Mask
from gridlab.methods.setup import Setup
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
_ROUNDED = later(
    "The table is rounded to whole numbers, which hides its greedy actions. Save it with more "
    "decimals.")
# fmt: on


@np.errstate(all="ignore")
def table_verdict(check: TableCheck) -> Verdict:
    world, policy, finding, near = check.world, check.policy, check.finding, check.near
    right_for = near.setup if near and near.has_settled and finding != "right" else None
    verdict, order = _found(check, right_for), check.own.order
    if right_for:
        verdict.story.insert(0, settings_text(world, check.setup, right_for))
    elif policy and finding in ("impossible", "unsettled", "policy"):
        verdict.story.extend(_cells_at_fault(check, policy))
    shows_policy = finding not in ("gamma", "empty")
    best = order
    if policy and not (near and near.order == order):
        best = fitting_order(check.own.solution, check.work.table, check.work.initial)
    if policy and shows_policy and len(world.action_orders()) > 1:
        read = tr("Actions were read as {order}.", order=order_text(world, order))
        better = tr("The action order that fits best is {order}.", order=order_text(world, best))
        verdict = verdict.with_remarks(read, better * (best != order))
    if finding in ("right", "impossible", "unsettled"):
        verdict = verdict.with_remarks(check.reference.description)

    def cells(mask: Mask) -> list[object]:
        names = (world.state_names[state] for state in np.flatnonzero(mask).tolist())
        return [list(it) if isinstance(it, tuple) else it for it in names]

    details: dict[str, Any] = {
        "action_order": order_names(world, order),
        "right_for": right_for and right_for.label,
        "explanations": verdict.details.get("explanations", []),
        "value_gap": None if finding == "policy" else check.gap,
        "outcome": policy and policy.outcome,
        "best_action_order": order_names(world, best),
        "wrong_cells": cells(check.wrong),
        "untried_cells": cells(check.untried),
        "rough_cells": cells(policy.strays & ~check.wrong) if policy else [],
        "loops": bool(policy and policy.looping.any()),
        "true_return": policy and policy.true_return,
        "optimal_return": check.reference.optimal_return,
        "reference": check.reference.name,
    }
    policy = policy if shows_policy else None
    sums, greedy = _numbers(check, policy), policy.greedy if policy else None
    return replace(verdict, sums=sums, details=details, greedy=greedy)


def _found(check: TableCheck, right_for: Setup | None) -> Verdict:
    gap, gamma = _share(check.gap), format_number(check.own.solution.gamma)
    swept = tr("The values are those after {count:,} sweeps.", count=check.sweeps or 0)
    fares = ""
    result: Result = "undecided"
    if check.policy:
        fares = tr(_POLICIES.get((check.reference.kind == "soft", check.policy.outcome), _ROUNDED))
    match check.finding:
        case "swept":
            return Verdict("right", swept)
        case "gamma" if other := check.other:
            theirs = format_number(other.solution.gamma)
            headline = tr("The values are those of γ = {theirs}, not of {asked}.")
            story = tr(
                "Along the route they are within {near} of that answer, and {far} from this one."
            )
            story = story.format(near=_share(other.gap), far=gap)
            cause_id = "gamma-left-out" if theirs == "1" else "another-gamma"
            return Verdict.for_cause(cause_id, headline.format(theirs=theirs, asked=gamma), story)
        case "right":
            result, story = "right", tr("The values agree with the exact ones, to {gap}.", gap=gap)
            if not (headline := fares):
                return Verdict("right", story)
            advice = tr(
                "A table can hide a mistake. Only a step log or the script shows every update."
            )
        case "policy":
            result, headline = "right" if check.policy_passes else result, fares
            story = tr("The file was read as a policy, with an action for each state.")
            advice = tr("A policy cannot show how it was found. Only a step log or the script can.")
        case "empty":
            headline, advice = tr("The table has learned nothing."), tr(EXPLORE_MORE)
            story = tr(
                "Every value is still the initial one. Correct code ends so too if it never sees a "
                "reward."
            )
        case "impossible":
            return _impossible(check, gamma)
        case _:
            return _unsettled(check, right_for, fares, swept)
    return Verdict(result, headline, [story], [], [advice])


def _impossible(check: TableCheck, gamma: str) -> Verdict:
    (state, action), setup = np.argwhere(check.outliers)[0], check.setup
    story = tr(
        "{entry} is {value}. With this world's rewards and γ = {gamma}, {method} can never make "
        "it that. Such entries: {count:,}.",
        entry=entry_name(check.world, state, action if check.policy else None),
        value=format_number(check.table[state, action]),
        gamma=gamma,
        method=tr(setup.method.title),
        count=check.outliers.sum(),
    )
    advice = [tr("A step log or the script will show the first wrong update.")]
    if "initial" in setup.method.parameters and "initial" not in setup.given:
        advice.append(tr("If the table began far from 0, give its initial value (--initial)."))
    return Verdict("wrong", tr("No update gives these values."), [story], [], advice)


def _unsettled(check: TableCheck, right_for: Setup | None, fares: str, swept: str) -> Verdict:
    said = [tr("The values are {gap} from the exact ones.", gap=_share(check.gap))]
    said = [fares] * (not check.policy_passes) + said
    reason = tr("A table cannot tell a mistake from learning that has not settled.")
    advice = tr("Train for longer with a smaller α, or check a step log or the script.")
    if right_for and right_for.method.learns != check.setup.method.learns == "behaviour":
        said = [tr("The table holds the optimal values, as if it had stopped exploring.")]
        reason = tr(
            "That is right if your ε decays to 0. If it does not, look for max in the target."
        )
        advice = tr("Give your ε (--epsilon), or check a step log or the script.")
    elif check.sweeps:
        reason = swept
        advice = tr("If that many were asked for, say so (--episodes). If not, sweep on.")
    elif check.is_planned:
        reason = tr("A table cannot tell a mistake from sweeps that have not settled.")
        advice = tr("Sweep until no value changes by more than 0.0001, or check the script.")
    elif fares and check.work.order is None and check.gap <= LEARNED and not check.has_chance:
        advice = tr("The values fit, so your actions may be in another order. Give it (--order).")
    return Verdict("undecided", said[0], [*said[1:], reason], [], [advice])


def _cells_at_fault(check: TableCheck, policy: Policy) -> list[str]:
    world, best, findings = check.world, check.own.solution.best, []

    def actions(mask: Mask) -> str:
        return tr(" or ").join(tr(world.actions[action].name) for action in np.flatnonzero(mask))

    for state in (wrong := np.flatnonzero(check.wrong & ~check.untried))[:MOST_NAMED]:
        text = tr("In {cell} it goes {action}, but the best is {best}.")
        names = {
            "action": actions(policy.greedy[state] & ~best[state]),
            "best": actions(best[state]),
        }
        findings.append(text.format(cell=cell_name(world, state), **names))
    if len(wrong) > MOST_NAMED:
        findings.append(tr("More wrong states: {count:,}.", count=len(wrong) - MOST_NAMED))
    for text, states in (
        (tr("The greedy action was never tried in {cells}."), np.flatnonzero(check.untried)),
        (tr("It loops: from {cells} the episode never ends."), np.flatnonzero(policy.looping)),
    ):
        cells = " ".join(cell_name(world, state) for state in states[:MOST_NAMED])
        if len(states) > MOST_NAMED:
            cells = tr("{cells} and {count:,} more", cells=cells, count=len(states) - MOST_NAMED)
        findings += [text.format(cells=cells)] * bool(cells)
    return findings


def _numbers(check: TableCheck, policy: Policy | None) -> list[tuple[str, str]]:
    def beside_best(yours: float, best: float) -> str:
        return tr("{yours} (best: {best})", yours=format_number(yours), best=format_number(best))

    exact, steps = check.reference, check.setup.max_steps
    yours, aim = (format_number(start_value(check.world, it)) for it in (check.table, exact.table))
    numbers = [(tr("Value of the start"), tr("{yours} (exact: {exact})", yours=yours, exact=aim))]
    if policy:
        earned = beside_best(policy.true_return, exact.optimal_return)
        numbers.append((tr("Return within {steps:,} steps", steps=steps), earned))
    if policy and exact.kind == "soft" and exact.limit_return is not None:
        earned = beside_best(policy.exploring_return, exact.limit_return)
        numbers.append((tr("The same while exploring"), earned))
    return numbers[check.finding == "policy" :]


def _share(gap: float) -> str:
    return f"{format_number(float(f'{max(100 * gap, 0.1):.2g}'))}%"
