"""The verdict on a step log, in words."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from gridlab.checking.causes import CAUSES
from gridlab.checking.logs.findings import Fault, Findings
from gridlab.checking.logs.replay import Calculation, Rule
from gridlab.checking.variants import built_in_name, variant_text
from gridlab.checking.verdict import Verdict
from gridlab.engine.wording.notation import cell_name
from gridlab.language import format_number, tr
from gridlab.methods.setup import Setup
from gridlab.world.action_orders import Order, order_names, order_text
from gridlab.world.grid import World
from gridlab.world.grid.dynamics import dynamics

MOST_NAMED = 3

# How the grammar's parts are written out.
_TARGETS = {
    "times": "{R} + {gamma} × {Q}",
    "left-out": "{R} + {Q}",
    "minus": "{R} + {gamma} − {Q}",
    "plus": "{R} + {gamma} + {Q}",
    "subtracted": "{R} − {gamma} × {Q}",
    "both": "{gamma} × ({R} + {Q})",
    "reward": "{gamma} × {r} + {Q}",
    "difference": "{R} + {gamma} × ({Q} − {old}) + {old}",
}
_UPDATES = {
    "toward": "{Old} + {alpha} × [{target} − {old}]",
    "target": "{target}",
    "old-kept": "{Old} + {alpha} × [{target}]",
    "assigned": "{alpha} × [{target} − {old}]",
    "added": "{Old} + {old} + {alpha} × [{target} − {old}]",
    "away": "{Old} − {alpha} × [{target} − {old}]",
    "old-added": "{Old} + {alpha} × [{target} + {old}]",
    "old-outside": "{Old} + {alpha} × [{target}] − {old}",
    "no-bracket": "{Old} + {alpha} × {target} − {old}",
    "rest-outside": "(1 − {alpha}) × {old} + {alpha} × {target}",
    "swapped": "{alpha} × {old} + (1 − {alpha}) × [{target}]",
}


def log_verdict(found: Findings, setup: Setup, has_rows: bool) -> Verdict:
    """A script's steps are not the rows of a file."""
    table, fault, choices = found.replay.table, found.fault, found.choices
    method, rows = tr(setup.method.title), len(found.replay)
    agrees = tr(
        "Every update agrees with {method}. Updates checked: {count:,}.",
        method=method,
        count=found.checked_rows,
    )
    if fault:
        place = tr("Row {row}") if has_rows else tr("Step {row}")
        verdict = _fault_verdict(found, fault, setup, place.format(row=fault.row))
        if choices.result == "wrong" and fault.causes and fault.column == "value":
            verdict = verdict.with_remarks(choices.verdict().headline, *choices.sentences)
    elif choices.result == "wrong":
        verdict = choices.verdict().with_remarks(*([] if found.rivals else [agrees]))
    elif found.rivals or not found.checked_rows:
        verdict = _undecided(found, method)
    elif choices.result == "undecided":
        verdict = choices.verdict().with_remarks(agrees)
    else:
        verdict = Verdict("right", agrees, [*_fitted(found, found.rule), *choices.sentences])
        verdict = verdict.with_remarks(*_limits(found))

    details = _details(table.world, table.log.order, rows) | {"checked_rows": found.checked_rows}
    if fault:
        details |= {
            "first_wrong_row": fault.row,
            "correct_value": fault.correct.new,
            "logged_value": float(fault.step["value"]),
            "wrong_rows": fault.wrong_rows,
            "explanations": [list(it) for it in fault.causes],
        }
    rule = found.explanations[0].rule if found.explanations else found.rule
    if not found.rivals and (found.explanations or not fault):
        fitted = found.fitted(setup, rule)
        details["fitted"] = {key: fitted[key] for key in ("alpha", "gamma", "epsilon", "initial")}
        details["alpha_schedule"] = rule.alpha.text("α") if rule.alpha.is_free else None
    verdict = replace(verdict, details=details | verdict.details)
    return verdict.with_remarks(*_order_remark(table.world, table.log.order))


def variant_verdict(verdict: Verdict, world: World, variant: World) -> Verdict:
    """For a log that is impossible in `world`, and was checked in `variant`."""
    text = variant_text(world, variant, knows_slip=False)
    details = verdict.details | {"fits_world": built_in_name(variant) or text}
    if not verdict.ok:
        remark = tr("The log was made in {variant}, and was checked there.", variant=text)
        return replace(verdict, story=[remark, *verdict.story], details=details)
    cause = CAUSES["another-world"]
    headline = tr("The log is impossible here, but right for {variant}.", variant=text)
    story, advice = [verdict.headline, *verdict.story], [tr(cause.advice), *verdict.conclusion]
    return Verdict("undecided", headline, story, [], advice, "another-world", cause.name, details)


def loop_verdict(
    world: World, order: Order, steps: np.ndarray, cause_id: str, is_lost: np.ndarray
) -> Verdict:
    """For a log whose `state` is not where the agent was."""
    row, cause = int(is_lost.argmax()), CAUSES[cause_id]
    story = tr(
        "The row before ended in {before}, but this one updates {state}.",
        before=_place(world, steps["next_state"][row - 1]),
        state=_place(world, steps["state"][row]),
    )
    place = tr("Row {row}", row=row + 1)
    details = {"first_wrong_row": row + 1, "wrong_rows": int(is_lost.sum())}
    return Verdict(
        "wrong",
        tr("{place} is the first wrong one: {cause}.", place=place, cause=tr(cause.name)),
        [story],
        [],
        [tr(cause.advice)],
        cause_id,
        cause.name,
        _details(world, order, len(steps)) | details | {"explanations": [[cause_id]]},
    )


def settings_text(world: World, asked: Setup, fitted: Setup) -> str:
    old, new = asked.values(world), fitted.values(world)
    symbols = {"alpha": "α", "gamma": "γ", "epsilon": "ε", "initial": "Q₀"}
    changes = [
        f"{symbol} = {value if isinstance(value, str) else format_number(value or 0)}"
        for key, symbol in symbols.items()
        if (value := new.get(key)) != old.get(key, value)
    ]
    settings = tr(", ").join([tr(fitted.method.title), *changes])
    return tr("The file is right for other settings: {settings}.", settings=settings)


def _details(world: World, order: Order, rows: int) -> dict[str, Any]:
    nothing = (
        "right_for first_wrong_row correct_value logged_value fitted alpha_schedule fits_world"
    )
    counts = {"rows": rows, "checked_rows": 0, "wrong_rows": 0, "explanations": []}
    return {"action_order": order_names(world, order), **dict.fromkeys(nothing.split()), **counts}


def _order_remark(world: World, order: Order) -> list[str]:
    is_ours = order == tuple(sorted(order))
    return [] if is_ours else [tr("Actions were read as {order}.", order=order_text(world, order))]


def _fault_verdict(found: Findings, fault: Fault, setup: Setup, place: str) -> Verdict:
    world = found.replay.table.world
    story, sums, value = _story(world, fault), [], float(fault.step["value"])
    counts = {"wrong": fault.wrong_rows, "rows": len(found.replay)}
    conclusion = []
    if fault.column != "next_action" and fault.causes != [("flag-only",)]:
        sums = [(tr("Correct"), _sum(fault.correct))] * math.isfinite(fault.correct.new)
        if fault.theirs and math.isfinite(fault.theirs.new):
            sums.append((tr("Yours"), _sum(fault.theirs._replace(new=value))))
        elif not math.isnan(value):
            sums.append((tr("Yours"), _implied(fault.correct, value)))
            conclusion.append(tr("Your target was worked back from your new value."))
    if not fault.causes:
        headline = tr("{place} is the first wrong one.", place=place)
        conclusion += [
            tr("None of the usual mistakes explains every update, so none is named."),
            tr("Wrong updates: {wrong:,} of {rows:,}.", **counts),
        ]
        return Verdict("wrong", headline, story, sums, conclusion)

    names = [tr(", and ").join(_name(it, fault) for it in ids) for ids in fault.causes]
    cause = tr(", or ").join(names[:MOST_NAMED])
    headline = tr("{place} is the first wrong one: {cause}.", place=place, cause=cause)
    advice = [tr(CAUSES[it].advice) for ids in fault.causes[:MOST_NAMED] for it in ids]
    extent = tr("Wrong updates: {wrong:,} of {rows:,}. This explains them all.", **counts)
    if len(names) > 1:
        extent = tr(
            "Wrong updates: {wrong:,} of {rows:,}. Each of {count} causes explains them all, "
            "so they cannot be told apart.",
            count=len(names),
            **counts,
        )
    details, fitted = {}, []
    if found.explanations:
        theirs = found.explanations[0]
        fitted = _fitted(found, theirs.rule)
        if theirs.algorithm and fault.column == "value" and found.choices.result == "right":
            other = found.settings(setup.switched_to(theirs.algorithm), theirs.rule)
            if not (theirs.rule.alpha.is_free or theirs.rule.epsilon.is_free):
                story.insert(0, settings_text(world, setup, other))
                details["right_for"] = other.label
    conclusion = [*fitted, *dict.fromkeys(advice), extent, *conclusion]
    first = fault.causes[0][0]
    return Verdict("wrong", headline, story, sums, conclusion, first, CAUSES[first].name, details)


def _name(cause_id: str, fault: Fault) -> str:
    """With both values of γ, since the one that was asked for may be only the world's default."""
    if cause_id != "another-gamma" or fault.theirs is None or len(fault.causes) > 1:
        return tr(CAUSES[cause_id].name)
    theirs, asked = (format_number(it.gamma) for it in (fault.theirs, fault.correct))
    return tr("γ = {theirs} in place of {asked}", theirs=theirs, asked=asked)


def _fitted(found: Findings, rule: Rule) -> list[str]:
    """The numbers that were not given, or are not the ones given."""
    terms, numbers = found.terms, []
    if rule.alpha.follows != "given" and rule.alpha.low.any():
        numbers.append(rule.alpha.text("α"))
    shows_gamma = rule.form.stops not in ("always", "reversed")
    if rule.gamma != terms.gamma or (shows_gamma and not terms.holds_gamma):
        numbers.append(f"γ = {format_number(rule.gamma)}")
    if rule.epsilon.follows != "given" and rule.epsilon.low.any():
        numbers.append(rule.epsilon.text("ε"))
    if math.isnan(rule.initial) and not math.isnan(terms.initial):
        numbers.append(tr("a table that starts at unknown values"))
    elif rule.initial != terms.initial and not math.isnan(rule.initial):
        numbers.append(tr("a table that starts at {initial}", initial=format_number(rule.initial)))
    return [tr("It fits {numbers}.", numbers=tr(" and ").join(numbers))] if numbers else []


def _limits(found: Findings) -> list[str]:
    """What a right log left untested."""
    table, remarks = found.replay.table, []
    log, rules = table.log, dynamics(table.world)
    if count := np.sum(found.tests & log.is_last):
        remarks.append(tr("Episodes that tested without learning: {count:,}.", count=count))
    skipped = found.tests | (found.replay.is_exempt & ~table.is_test)
    if unchecked := len(found.replay) - found.checked_rows - np.sum(skipped):
        remarks.append(
            tr(
                "Updates not checked, for lack of a value that they need: {count:,}.",
                count=unchecked,
            )
        )
    if not log.ends.any() and rules.outcomes["terminated"][rules.has_actions].any():
        remarks.append(tr("No episode reached a terminal, so the update there was not tested."))
    meant = rules.outcomes["landed"][log.steps["state"], log.steps["action"], 0]
    if table.world.slip * len(meant) > 30 and np.all(meant == log.landed):
        remarks.append(tr("No move ever slipped, so it was run in this world without slip."))
    return remarks


def _undecided(found: Findings, method: str) -> Verdict:
    steps = found.replay.table.log.steps
    headline = tr(
        "Every update agrees with {method}, but wrong code would pass too.", method=method
    )
    if not steps["reward"].any() and not np.nan_to_num(steps["value"]).any():
        reason = tr("No reward was ever seen, so every value stayed at 0, as under any rule.")
        advice = tr(
            "Explore more: break ties at random, raise ε, or run more episodes. Then check again."
        )
        return Verdict("undecided", headline, [reason], [], [advice])
    names = [tr(CAUSES[it].name) for it in dict.fromkeys(found.rivals)]
    reason = tr("It would be the same with: {causes}.", causes=tr("; ").join(names[:MOST_NAMED]))
    advice = tr("Run more episodes, with some exploring, and round nothing. Then check again.")
    return Verdict("undecided", headline, [reason] if names else [], [], [advice])


def _place(world: World, state: int) -> str:
    return tr("state {state} at {cell}", state=state, cell=cell_name(world, state))


def _story(world: World, fault: Fault) -> list[str]:
    step = fault.step

    def name(action: int) -> str:
        return tr(world.actions[action].name)

    story = [
        tr(
            "In episode {episode}, it chose {action} in {start}, earned {reward} and reached "
            "{reached}.",
            episode=step["episode"],
            action=name(step["action"]),
            start=_place(world, step["state"]),
            reward=format_number(step["reward"]),
            reached=_place(world, step["next_state"]),
        )
    ]
    if fault.column == "terminated" and step["terminated"]:
        story.append(tr("The row says terminated, but this world has no terminal there."))
    elif fault.column == "terminated":
        story.append(tr("That ends the episode, but the row does not say terminated."))
    elif fault.column == "next_action":
        story.append(
            tr(
                "Its A′ was {announced}, but the next row goes {taken}.",
                announced=name(step["next_action"]),
                taken=name(fault.taken),
            )
        )
    return story


def _sum(it: Calculation) -> str:
    form = it.form
    if it.is_skipped:
        return tr("{value}, unchanged", value=format_number(it.new))
    target = _TARGETS[form.discount].format(
        R=format_number(it.reward),
        r=_term(it.reward),
        gamma=_term(it.gamma),
        Q=_term(it.estimate),
        old=_term(it.old),
    )
    if it.is_ending and form.ending != "estimate":
        combine = {"update": "toward", "assign": "target"}.get(form.ending, form.combine)
        return _update(it, combine, format_number(it.target))
    return _update(it, form.combine, target)


def _implied(correct: Calculation, value: float) -> str:
    """The target that would have given this value."""
    if not math.isfinite(target := correct.old + (value - correct.old) / (correct.alpha or 1e-300)):
        return format_number(value)
    return _update(correct._replace(new=value), "toward", format_number(target))


def _update(it: Calculation, combine: str, target: str) -> str:
    numbers = {"Old": format_number(it.old), "old": _term(it.old), "alpha": _term(it.alpha)}
    sign = "→" if it.form.table == "whole" else "="
    return f"{_UPDATES[combine].format(target=target, **numbers)} {sign} {format_number(it.new)}"


def _term(value: float) -> str:
    return f"({format_number(value)})" if value < 0 else format_number(value)
