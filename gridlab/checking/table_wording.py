"""The verdict on a Q-table, in words."""

import numpy as np

from gridlab.analysis.reference import start_value
from gridlab.checking.check_table import TableCheck
from gridlab.checking.log_wording import Verdict
from gridlab.engine.wording.notation import cell_name
from gridlab.language import format_number, later, tr
from gridlab.methods.policies import Mask
from gridlab.world import World
from gridlab.world.action_orders import order_text

MOST_NAMED = 5

# fmt: off
# By whether the method keeps exploring, and the outcome.
_HEADLINES = {
    (False, "best"): later("The greedy policy is optimal."),
    (False, "near"): later(
        "The greedy policy is not optimal, but it reaches the goal and earns nearly what the best "
        "does."),
    (False, "poor"): later(
        "The greedy policy is not optimal: it reaches the goal, but earns clearly less."),
    (False, "falls"): later("The greedy policy is not optimal: it falls."),
    (False, "loops"): later("The greedy policy is not optimal: it loops."),
    (True, "best"): later("The greedy actions are those of the best ε-greedy policy."),
    (True, "near"): later(
        "The greedy policy reaches the goal, and earns nearly what the best ε-greedy policy does."),
    (True, "poor"): later(
        "The greedy policy reaches the goal, but while exploring it earns clearly less than the "
        "best ε-greedy policy."),
    (True, "falls"): later("The greedy policy falls."),
    (True, "loops"): later("The greedy policy loops."),
}
# fmt: on


def table_verdict(check: TableCheck) -> Verdict:
    headline = tr(_HEADLINES[check.reference.kind == "soft", check.outcome])
    if check.may_be_rounding:
        headline = tr(
            "The table is rounded to whole numbers, which hides its greedy actions. Save it with "
            "more decimals."
        )
    return Verdict(headline, _findings(check), _numbers(check), _remarks(check))


def _findings(check: TableCheck) -> list[str]:
    world, solution, findings = check.world, check.reference.solution, []
    wrong = np.flatnonzero(check.wrong & ~check.untried)
    for state in wrong[:MOST_NAMED]:
        findings.append(
            tr(
                "In {cell} it goes {action}, but the best is {best}.",
                cell=cell_name(world, state),
                action=_actions(world, check.greedy[state] & ~solution.best[state]),
                best=_actions(world, solution.best[state]),
            )
        )
    if len(wrong) > MOST_NAMED:
        findings.append(tr("More wrong cells: {count:,}.", count=len(wrong) - MOST_NAMED))
    if check.untried.any():
        cells = _cells(world, check.untried)
        findings.append(tr("The greedy action was never tried in {cells}.", cells=cells))
    if check.looping.any() and not check.ok:
        cells = _cells(world, check.looping)
        findings.append(tr("It loops: from {cells} the episode never ends.", cells=cells))
    return findings


def _numbers(check: TableCheck) -> list[tuple[str, str]]:
    exact = check.reference
    returns = tr(
        "{yours} (optimal: {exact})",
        yours=format_number(check.true_return),
        exact=format_number(exact.optimal_return),
    )
    yours, right = (start_value(check.world, q) for q in (check.table, exact.solution.q))
    values = tr("{yours} (exact: {exact})", yours=format_number(yours), exact=format_number(right))
    untried = np.sum(~check.tried[check.world.acts])
    numbers = [(tr("True return"), returns)]
    if exact.kind == "soft" and exact.limit_return is not None:
        earned, most = format_number(check.exploring_return), format_number(exact.limit_return)
        exploring = tr("{yours} (optimal: {exact})", yours=earned, exact=most)
        numbers.append((tr("Return while exploring"), exploring))
    return [
        *numbers,
        (tr("Best Q at the start"), values),
        (tr("Untried entries"), f"{untried:,} / {check.tried[check.world.acts].size:,}"),
    ]


def _remarks(check: TableCheck) -> list[str]:
    remarks = []
    if not check.is_order_guessed:
        order = order_text(check.world, check.order)
        remarks.append(tr("Actions were read as {order}.", order=order))
    if check.is_order_guessed or check.order != check.best_order:
        best = order_text(check.world, check.best_order)
        remarks.append(tr("The action order that fits best is {order}.", order=best))
    if check.is_order_guessed and not check.ok:
        remarks.append(tr("If yours is another, set the action order (--order)."))
    remarks.append(check.reference.description)
    if count := check.rough.sum():
        remarks.append(tr("Rough cells, which are no error: {count:,}.", count=count))
    if check.ok and check.outcome == "near":
        remarks.append(tr("Correct code often ends here. Only a step log shows every mistake."))
    if not check.ok:
        remarks.append(
            tr("Correct code can also end here if it has not converged. A step log will tell.")
        )
    return remarks


def _actions(world: World, mask: Mask) -> str:
    return tr(" or ").join(tr(world.actions[action].name) for action in np.flatnonzero(mask))


def _cells(world: World, mask: Mask) -> str:
    states = np.flatnonzero(mask)
    named = " ".join(cell_name(world, state) for state in states[:MOST_NAMED])
    if len(states) <= MOST_NAMED:
        return named
    return tr("{cells} and {count:,} more", cells=named, count=len(states) - MOST_NAMED)
