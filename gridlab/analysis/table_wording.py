"""The verdict on a Q-table, in words."""

import numpy as np

from gridlab.analysis.action_orders import order_text
from gridlab.analysis.check_table import TableCheck
from gridlab.analysis.log_wording import Verdict
from gridlab.engine.wording.notation import cell_name
from gridlab.language import format_number, later, tr
from gridlab.methods.policies import Mask
from gridlab.world import World

MOST_NAMED = 5

# By whether the method keeps exploring, and whether the table is right.
_HEADLINES = {
    (False, True): later("The greedy policy is optimal."),
    (False, False): later("The greedy policy is not optimal."),
    (True, True): later("The greedy actions are those of the best ε-greedy policy."),
    (True, False): later("The greedy actions are not those of the best ε-greedy policy."),
}


def table_verdict(check: TableCheck) -> Verdict:
    headline = tr(_HEADLINES[check.reference.kind == "soft", check.ok])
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
    exact, starts = check.reference, check.world.starts
    returns = tr(
        "{yours} (optimal: {exact})",
        yours=format_number(check.true_return),
        exact=format_number(exact.optimal_return),
    )
    # Python's floats add opposite infinities without a warning.
    yours, right = (
        sum(np.fmax.reduce(q[starts], axis=1).tolist()) / len(starts)
        for q in (check.table, exact.solution.q)
    )
    values = tr("{yours} (exact: {exact})", yours=format_number(yours), exact=format_number(right))
    untried = np.sum(~check.tried[check.world.acts])
    return [
        (tr("True return"), returns),
        (tr("Best Q at the start"), values),
        (tr("Untried entries"), f"{untried:,} / {check.tried[check.world.acts].size:,}"),
    ]


def _remarks(check: TableCheck) -> list[str]:
    best = order_text(check.world, check.best_order)
    remarks = [tr("The action order that fits best is {order}.", order=best)]
    if check.order != check.best_order:
        order = order_text(check.world, check.order)
        remarks.append(tr("Actions were read as {order}.", order=order))
    remarks.append(check.reference.description)
    if count := check.rough.sum():
        remarks.append(tr("Rough cells off the route, which are no error: {count:,}.", count=count))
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
