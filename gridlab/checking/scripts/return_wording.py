"""The verdict on an n-step method or Monte Carlo, in words."""

import numpy as np

from gridlab.checking.scripts.check_returns import Fitted, ReturnCheck, evidence
from gridlab.checking.scripts.own_rewards import own_rewards_verdict
from gridlab.checking.scripts.return_causes import RETURN_CAUSES
from gridlab.checking.scripts.return_fitting import StepSize
from gridlab.checking.scripts.return_rules import WHOLE_EPISODE
from gridlab.checking.verdict import Verdict
from gridlab.engine.wording.notation import entry_name
from gridlab.language import format_number, tr
from gridlab.watching.record import Record

ENOUGH_EVIDENCE = 10  # updates


def return_verdict(check: ReturnCheck) -> Verdict:
    redone, steps = check.correct.redone, check.record.steps
    checked = redone.updates.is_checked & np.isfinite(redone.new)
    details = {
        **dict.fromkeys(("first_wrong_row", "correct_value", "logged_value")),
        "explanations": [[cause] for cause in check.explanations],
        "rows": len(steps),
        "checked_rows": int(checked.sum()),
        "wrong_rows": redone.faults,
    }
    if not len(check.record.changes):
        return _never_changed(check, details)
    if check.own_rewards is not None:
        return own_rewards_verdict(check.record, check.own_rewards, check.setup)
    if _sums_returns(check):
        headline = tr("This table seems to hold sums of returns, and not their means.")
        advice = tr("gridlab can check only a table of means that is kept up to date.")
        return Verdict("undecided", headline, [advice], details=details | {"explanations": []})
    if redone.faults or check.explanations:
        return _first_fault(check, details)
    if check.correct.rule.cuts != "ends" and not steps["terminated"].any():
        advice = tr("No episode reached a terminal, so the update there was not tested.")
        return Verdict("undecided", tr("No update is wrong so far."), [advice], details=details)
    if evidence(redone) < ENOUGH_EVIDENCE:
        advice = tr(
            "Too few updates moved a value to tell one rule from another. Train for longer."
        )
        return Verdict("undecided", tr("No update is wrong so far."), [advice], details=details)
    headline = tr(
        "Every update agrees with {method}. Updates checked: {count:,}.",
        method=tr(check.setup.method.title),
        count=details["checked_rows"],
    )
    remarks = [_numbers(check.correct)]
    if unchecked := int((~checked).sum()):
        remarks.append(
            tr("Updates not checked, at a cut or for lack of a number: {count:,}.", count=unchecked)
        )
    return Verdict("right", headline, conclusion=remarks, details=details)


def _never_changed(check: ReturnCheck, details: dict[str, object]) -> Verdict:
    steps, headline = check.record.steps, tr("The table never changed.")
    if not steps["reward"].any():
        advice = tr("No reward was ever seen, so any rule would pass. Explore more, or for longer.")
    elif check.setup.method.reach == "episode" and not steps["terminated"].any():
        advice = tr("No episode reached a terminal, so the update there was not tested.")
    else:
        advice = tr("Rewards were paid, so either no update is made, or they are left out of it.")
        return Verdict("wrong", headline, [advice], details=details)
    return Verdict("undecided", headline, [advice], details=details)


def _sums_returns(check: ReturnCheck) -> bool:
    """Some scripts keep sums and counts, and divide only when they need a value."""
    adding = check.explanations.get("old-value-kept")
    return bool(
        adding and adding.rule.n == WHOLE_EPISODE and adding.numbers.step_size == StepSize(1)
    )


def _first_fault(check: ReturnCheck, details: dict[str, object]) -> Verdict:
    record, correct, causes = check.record, check.correct, list(check.explanations)
    updates = correct.redone.updates
    if correct.redone.faults:
        lasts = updates.writes + updates.sizes - 1
        t, wrong = correct.redone.first_fault, lasts[correct.redone.is_wrong]
    else:  # at a cut, where any action may have been A′
        telling = updates.is_at_cut & correct.redone.would_show_an_estimate(correct.numbers.gamma)
        wrong = updates.writes[telling[updates.writes]]
        t, details["wrong_rows"] = int(updates.t[wrong[0]]), len(wrong)
        estimates = np.where(updates.is_at_cut, updates.next_values.max(axis=1), 0)
        targets = correct.redone.targets + updates.discounts(correct.numbers.gamma) * estimates
        correct = correct._replace(redone=updates.redo(targets, correct.redone.alphas))
    wrong = wrong[updates.t[wrong] == t]
    if len(wrong):
        entry = int(updates.entry[wrong[updates.span[wrong].argmin()]])
    else:
        stray = updates.strays[0]
        entry = int(stray["state"] * record.initial.shape[1] + stray["action"])
    theirs = float(record.values_at(np.array(entry), np.array(t)))
    explained = check.explanations[causes[0]] if len(causes) == 1 else None
    right, right_sum = _calculation(record, correct, t, entry)
    their_sum = _calculation(record, explained, t, entry)[1] if explained else format_number(theirs)
    details |= {"first_wrong_row": t, "correct_value": right, "logged_value": theirs}
    state, action = divmod(entry, record.initial.shape[1])
    story = tr(
        "It is the update of {entry} in episode {episode}.",
        entry=entry_name(record.world, state, action if record.learns_q else None),
        episode=record.steps["episode"][t - 1],
    )
    sums = [(tr("Correct"), right_sum), (tr("Yours"), their_sum)]
    verdict = _wrong(t, causes, [story], sums, details)
    return verdict.with_remarks(_numbers(explained or correct))


def _wrong(
    t: int, causes: list[str], story: list[str], sums: list[tuple[str, str]], details: dict
) -> Verdict:
    names = [tr(RETURN_CAUSES[cause].name) for cause in causes]
    if len(causes) == 1:
        headline = tr("The first wrong update follows step {t:,}: {cause}.", t=t, cause=names[0])
        conclusion = [tr(RETURN_CAUSES[causes[0]].advice), tr("This explains every update.")]
        return Verdict("wrong", headline, story, sums, conclusion, causes[0], names[0], details)
    if causes:
        said = tr("Each of these would explain every update: {causes}.", causes="; ".join(names))
    else:
        said = tr(
            "None of the usual mistakes explains every update. They were worked out with the "
            "rewards that the environment paid."
        )
    headline = tr("The first wrong update follows step {t:,}.", t=t)
    return Verdict("wrong", headline, story, sums, [said], details=details)


def _calculation(record: Record, fitted: Fitted, t: int, entry: int) -> tuple[float, str]:
    """What a rule makes of an entry after step `t`. Of several updates, the last is written out."""
    redone, updates = fitted.redone, fitted.redone.updates
    made = np.flatnonzero((updates.t == t) & (updates.entry == entry))
    if not len(made):
        old = float(record.values_at(np.array(entry), np.array(t - 1)))
        return old, tr("{value}, with no update", value=format_number(old))
    numbers = (redone.old, redone.alphas, redone.targets, redone.new)
    old, alpha, target, new = (float(column[made[-1]]) for column in numbers)
    start, G, less = f"{format_number(old)} + ", format_number(target), f" − {_term(old)}"
    match updates.rule.mistake:
        case "old-value-kept":
            less = ""
        case "assigned-not-added":
            start = ""
        case "error-reversed":
            start = start.replace("+", "−")
    text = f"{start}{format_number(alpha)} × [{G}{less}] = {format_number(new)}"
    if len(made) > 1:
        text = tr("{sum}, the last of {count} updates", sum=text, count=len(made))
    return new, text


def _term(value: float) -> str:
    return f"({format_number(value)})" if value < 0 else format_number(value)


def _numbers(fitted: Fitted) -> str:
    rule, (gamma, size), _ = fitted
    alpha = format_number(size.alpha)
    if size.by == "episode":
        alpha = tr("{alpha} at first, falling by episode", alpha=alpha)
    elif size.decay:
        visits = tr("visits") if not size.offset else f"({tr('visits')} + {size.offset})"
        alpha = f"{alpha}/{visits}" + (f"^{size.decay:g}" if size.decay != 1 else "")
    if rule.n != WHOLE_EPISODE:
        reach = f"n = {rule.n}"
    else:
        reach = tr("first visits") if rule.visits == "first" else tr("every visit")
    return tr(
        "Worked out with {reach}, γ = {gamma} and α = {alpha}.",
        reach=reach,
        gamma=format_number(gamma),
        alpha=alpha,
    )
