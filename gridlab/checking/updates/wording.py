"""The verdict on a record's updates, in words."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gridlab.checking.causes import cause_of
from gridlab.checking.updates.findings import Fault, Findings
from gridlab.checking.updates.replay import Rule
from gridlab.checking.updates.sums import unchanged, worked_back, written_out
from gridlab.checking.updates.timing import WHOLE_EPISODE
from gridlab.checking.verdict import Verdict
from gridlab.engine.wording.notation import entry_name
from gridlab.language import format_number, tr
from gridlab.methods.records import NONE
from gridlab.methods.setup import Setup
from gridlab.watching.record import Record
from gridlab.world import MDP
from gridlab.world.action_orders import Order, order_names

MOST_NAMED = 3
ENOUGH_RETURNS = 10  # updates that moved a value, with more in their target than one reward
NO_DETAILS: dict[str, Any] = {
    **dict.fromkeys(("right_for", "first_wrong_row", "line", "cell", "correct_value")),
    **dict.fromkeys(("logged_value", "fitted", "alpha_schedule")),
    **{"checked_rows": 0, "wrong_rows": 0, "explanations": []},
}


def updates_verdict(found: Findings) -> Verdict:
    fault, choices, method = found.fault, found.choices, tr(found.asked.method.title)
    agrees = agreement(found.asked, int(found.checked.sum()))
    if fault:
        verdict = _fault_verdict(found, fault)
        if choices.result == "wrong" and fault.causes and fault.shows_in == "value":
            verdict = verdict.with_remarks(choices.verdict().headline, *choices.sentences)
    elif choices.result == "wrong":
        verdict = choices.verdict().with_remarks(*([] if found.rivals else [agrees]))
    elif found.rivals or _shows_little(found):
        verdict = _undecided(found, method)
    elif choices.result == "undecided":
        verdict = choices.verdict().with_remarks(agrees)
    else:
        story = [*_fitted(found, found.rule), *_order_of_updates(found), *choices.sentences]
        verdict = Verdict("right", agrees, story, [], _limits(found))

    record = found.episodes.record
    details = blank_details(record.world, record.order, len(record.steps))
    details["checked_rows"] = int(found.checked.sum())
    rule = found.explanations[0].rule if found.explanations else found.rule
    if not found.rivals and (found.explanations or not fault):
        fitted = found.fitted(rule).values(record.world)
        details["fitted"] = {it: fitted.get(it) for it in ("alpha", "gamma", "epsilon", "initial")}
        details["alpha_schedule"] = rule.alpha.text("α") if rule.alpha.is_free else None
    return replace(verdict, details=details | verdict.details)


def agreement(setup: Setup, count: int) -> str:
    text = tr("Every update agrees with {method}. Updates checked: {count:,}.")
    return text.format(method=tr(setup.method.title), count=count)


def blank_details(world: MDP, order: Order, rows: int) -> dict[str, Any]:
    return NO_DETAILS | {"action_order": order_names(world, order), "rows": rows}


def wrong_verdict(
    place: str,
    causes: list[tuple[str, ...]],
    wrong: int,
    total: int,
    reach: str = "step",
    name: Callable[[str], str | None] = lambda _: None,
) -> Verdict:
    """The headline and the conclusion, for the first wrong update at `place`."""
    counts, details = {"wrong": wrong, "rows": total}, {"wrong_rows": wrong}
    if not causes:
        conclusion = [
            tr("None of the usual mistakes explains every update, so none is named."),
            tr("Wrong updates: {wrong:,} of {rows:,}.", **counts),
        ]
        headline = tr("{place} is the first wrong one.", place=place)
        return Verdict("wrong", headline, conclusion=conclusion, details=details)

    names = [
        tr(", and ").join(name(it) or tr(cause_of(it, reach).name) for it in ids) for ids in causes
    ]
    cause = tr(", or ").join(names[:MOST_NAMED])
    advice = dict.fromkeys(tr(cause_of(it, reach).advice) for ids in causes for it in ids)
    conclusion = [
        *advice,
        tr("Wrong updates: {wrong:,} of {rows:,}. This explains them all.", **counts),
    ]
    if len(names) > 1:
        conclusion[-1] = tr(
            "Wrong updates: {wrong:,} of {rows:,}. Each of {count} causes explains them all, "
            "so they cannot be told apart.",
            count=len(names),
            **counts,
        )
    if len(names) > MOST_NAMED:
        conclusion.append(tr("The others: {causes}.", causes=tr("; ").join(names[MOST_NAMED:])))
    headline = tr("{place} is the first wrong one: {cause}.", place=place, cause=cause)
    first = causes[0][0]
    verdict = Verdict("wrong", headline, [], [], conclusion, first, cause_of(first, reach).name)
    return verdict.with_details(**details, explanations=[list(it) for it in causes])


def with_line(verdict: Verdict, record: Record, write: int) -> Verdict:
    """With the line of source that made a write, if the record has it."""
    if not 0 <= write < len(record.writes) or record.writes["line"][write] == NONE:
        return verdict
    line = record.lines[record.writes["line"][write]]
    label = tr("Line {line} of {file}", line=line.number, file=line.file)
    if line.cell:
        label = tr("Line {line} of code cell {cell}", line=line.number, cell=line.cell)
    verdict = replace(verdict, sums=[(label, line.text.strip()), *verdict.sums])
    return verdict.with_details(line=line.number, cell=line.cell)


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


def _fault_verdict(found: Findings, fault: Fault) -> Verdict:
    episodes, owed = found.episodes, found.replay.owed
    place = tr("Row {row}") if episodes.is_log else tr("Step {row}")
    if owed.timing[:3] != (1, 0, ""):
        place = tr("An update after step {row}")
    theirs = found.explanations[0] if found.explanations else None

    def name(cause_id: str) -> str | None:
        """With both values of γ, since the one asked for may be only the world's default."""
        if cause_id != "another-gamma" or theirs is None or len(fault.causes) > 1:
            return None
        used, asked = (format_number(it.gamma) for it in (theirs.rule, found.rule))
        return tr("γ = {theirs} in place of {asked}", theirs=used, asked=asked)

    total, reach = max(len(found.replay), fault.wrong_updates), found.asked.method.reach
    verdict = wrong_verdict(
        place.format(row=fault.t), fault.causes, fault.wrong_updates, total, reach, name
    )
    verdict = replace(verdict, story=_story(found, fault)).with_details(first_wrong_row=fault.t)
    verdict = (
        _with_entries(verdict, found, fault)
        if fault.row == NONE
        else _with_sums(verdict, found, fault)
    )
    if theirs:
        verdict = replace(verdict, conclusion=[*_fitted(found, theirs.rule), *verdict.conclusion])
        is_plain = not (theirs.rule.alpha.is_free or theirs.rule.epsilon.is_free)
        if (
            theirs.algorithm
            and is_plain
            and fault.shows_in == "value"
            and found.choices.result == "right"
        ):
            other = found.settings(found.asked.switched_to(theirs.algorithm), theirs.rule)
            verdict.story.insert(0, settings_text(episodes.record.world, found.asked, other))
            verdict = verdict.with_details(right_for=other.label)
    # An update that was never made has no line, so the nearest that was stands in.
    nearest = np.searchsorted(episodes.updates, episodes.gap(np.array(fault.t)))
    made = episodes.updates[min(int(nearest), len(episodes.updates) - 1) :][:1].tolist()
    return with_line(
        verdict, episodes.record, fault.write if fault.write != NONE else [*made, NONE][0]
    )


def _with_sums(verdict: Verdict, found: Findings, fault: Fault) -> Verdict:
    replay, is_one_step = found.replay, found.replay.owed.timing.n == 1
    correct = replay.worked_row(found.rule, fault.row)
    row = replay.part(slice(fault.row, fault.row + 1))
    value = float(row.read(found.rule.form, found.rule.initial).value[0])
    verdict = verdict.with_details(correct_value=correct.new, logged_value=value)
    if fault.shows_in == "next_action" or fault.causes == [("flag-only",)]:
        return verdict
    sums = [(tr("Correct"), written_out(correct, found.rule, is_one_step))] * math.isfinite(
        correct.new
    )
    theirs = found.explanations[0] if found.explanations else None
    worked = (
        theirs.replay.worked_row(theirs.rule, fault.row)
        if theirs and theirs.replay is replay
        else None
    )
    if fault.write == NONE:
        sums.append((tr("Yours"), unchanged(value)))
    elif theirs and worked and math.isfinite(worked.new):
        sums.append(
            (tr("Yours"), written_out(worked._replace(new=value), theirs.rule, is_one_step))
        )
    elif replay.owed.is_chained[fault.row]:
        sums.append((tr("Yours"), format_number(value)))
    elif not math.isnan(value):
        sums.append((tr("Yours"), worked_back(correct, value)))
        verdict = verdict.with_remarks(tr("Your target was worked back from your new value."))
    return replace(verdict, sums=sums)


def _with_entries(verdict: Verdict, found: Findings, fault: Fault) -> Verdict:
    record = found.episodes.record
    sums = [(tr("Yours"), _entry(record, fault.entry))]
    if found.replay.owed.timing[:3] == (1, 0, ""):
        sums.insert(
            0, (tr("Correct"), _entry(record, record.entries[record.writes["t"][fault.write] - 1]))
        )
    return replace(verdict, sums=sums)


def _entry(record: Record, entry: int) -> str:
    state, action = divmod(int(entry), record.initial.shape[1])
    return entry_name(record.world, state, action if record.learns_q else None)


def _story(found: Findings, fault: Fault) -> list[str]:
    episodes, owed, world = found.episodes, found.replay.owed, found.episodes.record.world
    index = max(fault.t - 1, 0) if fault.row == NONE else int(owed.first[fault.row])
    step, entry = episodes.steps[index], _entry(episodes.record, fault.entry)
    episode = step["episode"] if episodes.is_log else episodes.number[index] + 1
    if fault.row == NONE:
        text = tr("In episode {episode}, it changed {entry}, which was owed no update then.")
        return [text.format(episode=episode, entry=entry)]
    if owed.timing.n > 1 or step["next_state"] == NONE:
        return [
            tr("It is the update of {entry} in episode {episode}.", entry=entry, episode=episode)
        ]

    def name(action: int) -> str:
        return tr(world.actions[action].name)

    story = [
        tr(
            "In episode {episode}, it chose {action} in {start}, earned {reward} and reached "
            "{reached}.",
            episode=episode,
            action=name(step["action"]),
            start=place_name(world, step["state"]),
            reward=format_number(step["reward"]),
            reached=place_name(world, step["next_state"]),
        )
    ]
    if fault.shows_in == "terminated" and step["terminated"]:
        story.append(tr("That ends the episode, but the row does not say terminated."))
    elif fault.shows_in == "terminated":
        story.append(tr("The row says terminated, but this world has no terminal there."))
    elif fault.shows_in == "next_action":
        text = tr("Its A′ was {announced}, but the next row goes {taken}.")
        story.append(
            text.format(announced=name(step["next_action"]), taken=name(episodes.taken[index]))
        )
    return story


def place_name(world: MDP, state: int) -> str:
    logged, label = world.logged_name(state), world.state_label(state)
    if logged == label:
        return tr("state {state}", state=label)
    return tr("state {state} at {cell}", state=logged, cell=label)


def _fitted(found: Findings, rule: Rule) -> list[str]:
    """The numbers that were not given, or are not the ones given."""
    terms, numbers, timing = found.terms, [], found.replay.owed.timing
    if timing.n == WHOLE_EPISODE and not found.fault:
        numbers.append(tr("first visits") if timing.visits == "first" else tr("every visit"))
    elif found.asked.method.reach == "n" and not found.fault:
        numbers.append(f"n = {timing.n}")
    if rule.alpha.follows != "given" and rule.alpha.low.any():
        numbers.append(rule.alpha.text("α"))
    shows_gamma = rule.form.stops not in ("always", "reversed") and rule.form.reward != "own"
    if rule.gamma != terms.gamma or (shows_gamma and not terms.holds_gamma):
        numbers.append(f"γ = {format_number(rule.gamma)}")
    if rule.epsilon.follows != "given" and rule.epsilon.low.any():
        numbers.append(rule.epsilon.text("ε"))
    if math.isnan(rule.initial) and not math.isnan(terms.initial):
        numbers.append(tr("a table that starts at unknown values"))
    elif rule.initial != terms.initial and not math.isnan(rule.initial):
        numbers.append(tr("a table that starts at {initial}", initial=format_number(rule.initial)))
    return [tr("It fits {numbers}.", numbers=_listed(numbers))] if numbers else []


def _listed(items: Sequence[str]) -> str:
    return tr(" and ").join(filter(None, [tr(", ").join(items[:-1]), items[-1]]))


def _order_of_updates(found: Findings) -> list[str]:
    timing = found.replay.owed.timing
    if timing.waits == "episode" and timing.is_backward:
        return [tr("It replays each episode backward, once that has ended. This order is sound.")]
    if timing.waits == "episode":
        return [tr("It replays each episode forward, once that has ended. This order is sound.")]
    return []


def _limits(found: Findings) -> list[str]:
    """What a right record left untested."""
    episodes, owed, remarks = found.episodes, found.replay.owed, []
    if count := np.sum(found.tests & episodes.is_last):
        remarks.append(tr("Episodes that tested without learning: {count:,}.", count=count))
    if count := np.sum(~(found.checked | found.tests[owed.step] | owed.is_hidden)):
        text = tr("Updates not checked, for lack of a value that they need: {count:,}.")
        remarks.append(text.format(count=count))
    if (
        not episodes.steps["terminated"].any()
        and episodes.record.world.dynamics.outcomes["terminated"].any()
    ):
        remarks.append(tr("No episode reached a terminal, so the update there was not tested."))
    return remarks


def _shows_little(found: Findings) -> bool:
    owed = found.replay.owed
    if found.asked.method.reach == "step" or owed.timing.n == 1:
        return not found.checked.any()
    if not owed.is_terminal.any():
        return True
    reading = found.replay.read(found.rule.form, found.rule.initial)
    moved = (reading.value != reading.logged.old) & (owed.until - owed.first > 1)
    return bool(np.sum(found.checked & moved) < ENOUGH_RETURNS)


def _undecided(found: Findings, method: str) -> Verdict:
    episodes, reach = found.episodes, found.asked.method.reach
    headline = tr(
        "Every update agrees with {method}, but wrong code would pass too.", method=method
    )
    names = [tr(cause_of(it, reach).name) for it in dict.fromkeys(found.rivals)]
    reason = tr("It would be the same with: {causes}.", causes=tr("; ").join(names[:MOST_NAMED]))
    advice = tr("Run more episodes, with some exploring, and round nothing. Then check again.")
    if not episodes.largest_reward and not np.nan_to_num(episodes.new).any():
        reason = tr("No reward was ever seen, so every value stayed at 0, as under any rule.")
        advice = tr(
            "Explore more: break ties at random, raise ε, or run more episodes. Then check again."
        )
    elif reach != "step" and not episodes.steps["terminated"].any():
        reason = tr("No episode reached a terminal, so the update there was not tested.")
    elif not names:
        reason = tr("Too few updates moved a value to tell one rule from another.")
    return Verdict("undecided", headline, [reason], [], [advice])
