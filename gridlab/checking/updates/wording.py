"""The verdict on a record's updates, in words."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from gridlab.checking.causes import cause_of
from gridlab.checking.grammar import COMBINATIONS, DISCOUNTS, Formula
from gridlab.checking.updates.check import Findings
from gridlab.checking.updates.faults import Causes, Fault
from gridlab.checking.updates.replay import Rule, Worked
from gridlab.checking.updates.search import METHODS
from gridlab.checking.updates.timing import WHOLE_EPISODE
from gridlab.checking.verdict import Verdict
from gridlab.language import format_number, later, tr
from gridlab.methods.records import NONE
from gridlab.methods.setup import Setup
from gridlab.watching.record import Record
from gridlab.world import MDP
from gridlab.world.action_orders import Order, order_names

MOST_NAMED = 3
ENOUGH_RETURNS = 10  # updates that moved a value, with more in their target than one reward
EXPLORE_MORE = later(
    "Explore more: break ties at random, raise ε, or run more episodes. Then check again."
)
_STEP = later(
    "In episode {episode}, it chose {action} in {start}, earned {reward} and reached {reached}."
)
_NO_TERMINAL = later("No episode reached a terminal, so the update there was not tested.")


def updates_verdict(found: Findings) -> Verdict:
    fault, choices, setup = found.fault, found.choices.verdict, found.replay.setup
    agrees = agreement(setup, int(found.checked.sum()))
    if fault:
        verdict = _fault_verdict(found, fault)
        if choices.result == "wrong" and fault.causes and fault.shows_in == "value":
            verdict = verdict.with_remarks(choices.headline, *choices.story)
    elif choices.result != "wrong" and (found.rivals or _shows_little(found)):
        verdict = _undecided(found)
    elif not choices.ok:
        verdict = choices.with_remarks("" if found.rivals else agrees)
    else:
        story = [*_fitted(found, found.rule), *choices.story]
        verdict = Verdict("right", agrees, story).with_remarks(*_limits(found))

    rule, world = found.theirs.rule if found.theirs else found.rule, found.episodes.record.world
    if not found.rivals and (found.theirs or not fault):
        numbers = found.fitted(rule).values(world)
        fitted = {it: numbers.get(it) for it in ("alpha", "gamma", "epsilon", "initial")}
        schedule = rule.alpha.text("α") if rule.alpha.is_free else None
        verdict = verdict.with_details(fitted=fitted, alpha_schedule=schedule)
    return verdict.with_details(checked_rows=int(found.checked.sum()))


def agreement(setup: Setup, count: int) -> str:
    text = tr("Every update agrees with {method}. Updates checked: {count:,}.")
    return text.format(method=tr(setup.method.title), count=count)


def with_every_key(verdict: Verdict, world: MDP, order: Order, rows: int) -> Verdict:
    """Of the JSON for updates, so that one with nothing to say is null."""
    keys = "right_for", "first_wrong_row", "line", "cell", "correct_value", "logged_value", "fitted"
    details: dict[str, Any] = dict.fromkeys((*keys, "alpha_schedule"))
    details |= {"checked_rows": 0, "wrong_rows": 0, "explanations": [], "rows": rows}
    details["action_order"] = order_names(world, order)
    return replace(verdict, details=details | verdict.details)


def wrong_verdict(
    place: str, t: int, causes: Causes, wrong: int, total: int, reach: str, gammas: str = ""
) -> Verdict:
    """For the first wrong update, whose `place` has its `t` as {row}. `gammas` gives both values of
    γ, since the one asked for may be only the world's default."""

    def name(cause_id: str) -> str:
        return gammas * (cause_id == "another-gamma") or tr(cause_of(cause_id, reach).name)

    names = [tr(", and ").join(map(name, ids)) for ids in causes]
    counts = {"wrong": wrong, "rows": total, "count": len(names)}
    conclusion = [*dict.fromkeys(tr(cause_of(it, reach).advice) for ids in causes for it in ids)]
    headline = tr("{place} is the first wrong one: {cause}.")
    if not causes:
        headline = tr("{place} is the first wrong one.")
        conclusion.append(tr("None of the usual mistakes explains every update, so none is named."))
        conclusion.append(tr("Wrong updates: {wrong:,} of {rows:,}.", **counts))
    elif len(causes) == 1:
        text = tr("Wrong updates: {wrong:,} of {rows:,}. This explains them all.")
        conclusion.append(text.format(**counts))
    else:
        text = tr(
            "Wrong updates: {wrong:,} of {rows:,}. Each of {count} causes explains them all, "
            "so they cannot be told apart."
        )
        conclusion.append(text.format(**counts))
    if others := tr("; ").join(names[MOST_NAMED:]):
        conclusion.append(tr("The others: {causes}.", causes=others))
    cause = tr(", or ").join(names[:MOST_NAMED])
    headline = headline.format(place=place.format(row=t), cause=cause)
    verdict = Verdict.for_cause(causes[0][0], "", reach=reach) if causes else Verdict("wrong", "")
    details = {"first_wrong_row": t, "wrong_rows": wrong, "explanations": [*map(list, causes)]}
    return replace(verdict, headline=headline, conclusion=conclusion, details=details)


def with_line(verdict: Verdict, record: Record, write: int) -> Verdict:
    """With the line of source that made a write, if the record has it."""
    if not 0 <= write < len(record.writes) or record.writes["line"][write] == NONE:
        return verdict
    file, line, cell, text = record.lines[record.writes["line"][write]]
    label = tr("Line {line} of code cell {cell}") if cell else tr("Line {line} of {file}")
    sums = [(label.format(line=line, cell=cell, file=file), text), *verdict.sums]
    return replace(verdict, sums=sums).with_details(line=line, cell=cell)


def settings_text(world: MDP, asked: Setup, fitted: Setup) -> str:
    old, new = asked.values(world), fitted.values(world)
    symbols = {"alpha": "α", "gamma": "γ", "epsilon": "ε", "initial": "Q₀"}
    changes = [
        f"{symbol} = {value if isinstance(value, str) else format_number(value or 0)}"
        for key, symbol in symbols.items()
        if (value := new.get(key)) != old.get(key, value) and value is not None
    ]
    settings = tr(", ").join([tr(fitted.method.title), *changes])
    return tr("The file is right for other settings: {settings}.", settings=settings)


def place_name(world: MDP, state: int) -> str:
    logged, label = world.logged_name(state), world.state_label(state)
    text = tr("state {state}") if logged == label else tr("state {state} at {cell}")
    return text.format(state=logged, cell=label)


def _fault_verdict(found: Findings, fault: Fault) -> Verdict:
    episodes, replay, theirs = found.episodes, found.replay, found.theirs
    place, timing = tr("Row {row}") if episodes.is_log else tr("Step {row}"), replay.owed.timing
    place, gammas = place if timing.is_at_once else tr("An update after step {row}"), ""
    if theirs and len(fault.causes) == 1:
        used, asked = (format_number(it.gamma) for it in (theirs.rule, found.rule))
        gammas = tr("γ = {theirs} in place of {asked}", theirs=used, asked=asked)
    counts = fault.wrong_updates, max(len(replay), fault.wrong_updates)
    reach = replay.setup.method.reach
    verdict = wrong_verdict(place, fault.t, fault.causes, *counts, reach, gammas)
    verdict = _with_sums(replace(verdict, story=_story(found, fault)), found, fault)
    if theirs and len(episodes.changes):
        verdict = replace(verdict, conclusion=[*_fitted(found, theirs.rule), *verdict.conclusion])
        form, *_, alpha, epsilon = theirs.rule
        is_method = form in (it := Formula(form.estimate), it._replace(discount="left-out"))
        is_method &= form.estimate in METHODS and replay.setup.method.reach == "step"
        is_method &= fault.shows_in == "value" and found.choices.verdict.ok
        if is_method and not (alpha.is_free or epsilon.is_free):
            other = found.fitted(theirs.rule, METHODS[form.estimate])
            verdict.story.insert(0, settings_text(episodes.record.world, replay.setup, other))
            verdict = verdict.with_details(right_for=other.label)
    # An update that was never made has no line, so the nearest that was stands in.
    made = [NONE, *episodes.updates[: np.sum(episodes.times[episodes.updates] < fault.t) + 1][-1:]]
    return with_line(verdict, episodes.record, fault.write if fault.write != NONE else made[-1])


def _with_sums(verdict: Verdict, found: Findings, fault: Fault) -> Verdict:
    replay, record, theirs = found.replay, found.episodes.record, found.theirs
    if fault.row == NONE:
        owed = record.entries[found.episodes.times[fault.write] - 1]
        sums = [(tr("Correct"), record.entry_name(owed))] * replay.owed.timing.is_at_once
        return replace(verdict, sums=[*sums, (tr("Yours"), record.entry_name(fault.entry))])
    right, is_one_step = replay.worked_row(found.rule, fault.row), replay.owed.timing.n == 1
    verdict = verdict.with_details(correct_value=right.new, logged_value=right.value)
    if fault.shows_in == "next_action" or fault.causes == [("flag-only",)]:
        return verdict
    own = replay.worked_row(theirs.rule, fault.row) if theirs and theirs.replay is replay else None
    target = right.old + (right.value - right.old) / (right.alpha or 1e-300)
    yours = format_number(right.value)
    if fault.write == NONE or (theirs and theirs.rule.form.skips != "never"):
        yours = tr("{value}, unchanged", value=yours)
    elif theirs and own and math.isfinite(own.new):
        yours = _written_out(own._replace(new=right.value), theirs.rule, is_one_step)
    elif math.isfinite(target) and not replay.owed.is_chained[fault.row]:
        yours = _written_out(right._replace(new=right.value, target=target), found.rule, False)
        verdict = verdict.with_remarks(tr("Your target was worked back from your new value."))
    correct = tr("Correct"), _written_out(right, found.rule, is_one_step)
    sums = [correct] if math.isfinite(right.new) else []
    return replace(verdict, sums=[*sums, (tr("Yours"), yours)])


def _written_out(it: Worked, rule: Rule, shows_terms: bool) -> str:
    form = rule.form
    alpha, gamma = (rule.gamma, it.alpha) if form.swaps_numbers else (it.alpha, rule.gamma)
    numbers = {"r": it.reward, "γ": gamma, "α": alpha, "Q": it.estimate, "old": it.old}
    terms = {
        key: f"({format_number(x)})" if x < 0 else format_number(x) for key, x in numbers.items()
    }
    is_apart = it.is_ending and form.ending != "estimate"
    text = COMBINATIONS[form.combine_at_the_end if is_apart else form.combine][0]
    target = format_number(it.target)
    target = DISCOUNTS[form.discount][0] if shows_terms and not is_apart else target
    text = text.replace("{T}", target).replace("{old}", "{Old}", text.startswith("{old}"))
    text = text.format(R=format_number(it.reward), Old=format_number(it.old), **terms)
    return f"{text} {'→' if form.table == 'whole' else '='} {format_number(it.new)}"


def _story(found: Findings, fault: Fault) -> list[str]:
    episodes, owed, world = found.episodes, found.replay.owed, found.episodes.record.world
    index = max(fault.t - 1, 0) if fault.row == NONE else int(owed.first[fault.row])
    step, names = episodes.steps[index], [tr(it.name) for it in world.actions]
    texts = [tr(_STEP)]
    if fault.row == NONE:
        texts = [tr("In episode {episode}, it changed {entry}, which was owed no update then.")]
    elif owed.timing.n > 1 or step["next_state"] == NONE:
        texts = [tr("It is the update of {entry} in episode {episode}.")]
    elif fault.shows_in == "terminated" and step["terminated"]:
        texts.append(tr("That ends the episode, but the row does not say terminated."))
    elif fault.shows_in == "terminated":
        texts.append(tr("The row says terminated, but this world has no terminal there."))
    elif fault.shows_in == "next_action":
        texts.append(tr("Its A′ was {announced}, but the next row goes {taken}."))
    fields = {"entry": episodes.record.entry_name(fault.entry), "action": names[step["action"]]}
    fields |= {"episode": step["episode"], "reward": format_number(step["reward"])}
    fields |= {"announced": names[step["next_action"]], "taken": names[episodes.taken[index]]}
    start, reached = (place_name(world, max(step[it], 0)) for it in ("state", "next_state"))
    return [text.format(start=start, reached=reached, **fields) for text in texts]


def _fitted(found: Findings, rule: Rule) -> list[str]:
    """The numbers that were not given, or are not the ones given."""
    terms, numbers, timing = found.terms, [], found.replay.owed.timing
    if timing.n == WHOLE_EPISODE and not found.fault:
        numbers.append(tr("first visits") if timing.visits == "first" else tr("every visit"))
    elif found.replay.setup.method.reach == "n" and not found.fault:
        numbers.append(f"n = {timing.n}")
    if rule.alpha.follows != "given" and rule.alpha.low.any():
        numbers.append(rule.alpha.text("α"))
    shows_gamma = rule.form.stops not in ("always", "going-on") and rule.form.reward != "own"
    if rule.gamma != terms.gamma or (shows_gamma and "gamma" not in terms.held):
        numbers.append(f"γ = {format_number(rule.gamma)}")
    if rule.epsilon.follows != "given" and rule.epsilon.low.any():
        numbers.append(rule.epsilon.text("ε"))
    if math.isnan(rule.initial) and not math.isnan(terms.initial):
        numbers.append(tr("a table that starts at unknown values"))
    elif rule.initial != terms.initial and not math.isnan(rule.initial):
        numbers.append(tr("a table that starts at {initial}", initial=format_number(rule.initial)))
    listed = tr(" and ").join(filter(None, [tr(", ").join(numbers[:-1]), *numbers[-1:]]))
    return [tr("It fits {numbers}.", numbers=listed)] * bool(numbers)


def _limits(found: Findings) -> list[str]:
    """What was unusual in a right record, and what it left untested."""
    episodes, owed, remarks = found.episodes, found.replay.owed, []
    if owed.timing.waits == "episode":
        forward = tr("It replays each episode forward, once that has ended. This order is sound.")
        backward = tr("It replays each episode backward, once that has ended. This order is sound.")
        remarks.append(backward if owed.timing.is_backward else forward)
    if count := np.sum(found.tests & episodes.is_last):
        remarks.append(tr("Episodes that tested without learning: {count:,}.", count=count))
    if count := np.sum(~(found.checked | found.tests[owed.step] | owed.is_hidden)):
        text = tr("Updates not checked, for lack of a value that they need: {count:,}.")
        remarks.append(text.format(count=count))
    may_end = episodes.record.world.dynamics.outcomes["terminated"].any()
    return remarks + [tr(_NO_TERMINAL)] * bool(may_end and not episodes.steps["terminated"].any())


def _shows_little(found: Findings) -> bool:
    owed = found.replay.owed
    if owed.timing.n == 1:
        return not found.checked.any()
    it = found.replay.read(found.rule.form, found.rule.initial)
    moved = found.checked & (it.value != it.old) & (owed.until - owed.first > 1)
    return bool(moved.sum() < ENOUGH_RETURNS or not owed.is_terminal.any())


def _undecided(found: Findings) -> Verdict:
    episodes, method = found.episodes, found.replay.setup.method
    headline = tr("Every update agrees with {method}, but wrong code would pass too.")
    names = [tr(cause_of(it, method.reach).name) for it in dict.fromkeys(found.rivals)]
    reason = tr("It would be the same with: {causes}.", causes=tr("; ").join(names[:MOST_NAMED]))
    advice = tr("Run more episodes, with some exploring, and round nothing. Then check again.")
    if not episodes.largest_reward and not np.nan_to_num(episodes.new).any():
        reason = tr("No reward was ever seen, so every value stayed at 0, as under any rule.")
        advice = tr(EXPLORE_MORE)
    elif method.reach != "step" and not episodes.steps["terminated"].any():
        reason = tr(_NO_TERMINAL)
    elif not names:
        reason = tr("Too few updates moved a value to tell one rule from another.")
    return Verdict("undecided", headline.format(method=tr(method.title)), [reason], [], [advice])
