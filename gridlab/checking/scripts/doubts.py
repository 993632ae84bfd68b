"""Why a script's verdict may have to be undecided, though its updates seem wrong or right."""

import math
from dataclasses import replace

import numpy as np

from gridlab.checking.causes import cause_of
from gridlab.checking.updates.check import Findings
from gridlab.checking.updates.episodes import discounted
from gridlab.checking.updates.fitting import USUAL_GAMMAS
from gridlab.checking.updates.timing import WHOLE_EPISODE
from gridlab.checking.updates.wording import with_line
from gridlab.checking.verdict import Verdict
from gridlab.language import format_number, later, tr
from gridlab.methods.setup import Setup
from gridlab.watching.record import Record

MOST_ROWS, MOST_KINDS = 1500, 200  # on which rewards are fitted, and how many rewards
FEWEST_ROWS = 30  # beyond the numbers that are fitted
OWN_TERMINALS = later(
    "Its terminals have values of their own. That is right if those stand for the rewards there."
)
COSTS = later("It goes for the lowest values throughout. That is right if they are costs.")


def sound_after_all(found: Findings) -> Verdict | None:
    """Where sound code that gridlab cannot follow would leave the same fault."""
    fault, theirs, episodes, owed = found.fault, found.theirs, found.episodes, found.replay.owed
    if fault is None:
        return None
    causes, is_episodic = fault.causes[:1], owed.timing.n == WHOLE_EPISODE
    adds_up = causes == [("old-value-kept",)] and theirs and theirs.rule.alpha.ends == (1, 1)
    if is_episodic and adds_up:
        headline = tr("This table seems to hold sums of returns, and not their means.")
        advice = tr("gridlab can check only a table of means that is kept up to date.")
    elif causes == [("drawn-again",)] and _may_be_restarts(found):
        headline = tr("Its updates agree with {method} only if some episodes were cut unseen.")
        advice = tr("Begin each episode with a call of reset, so that gridlab sees it.")
    elif causes == [("terminal-bootstrapped",)] and _pays_by_terminals(found):
        return Verdict.undecided(
            tr("The record cannot show whether it is right."), tr(OWN_TERMINALS)
        )
    elif "lowest-value" in sum(causes, ()) and found.choices.verdict.cause_id == "takes-worst":
        return Verdict.undecided(tr("The record cannot show whether it is right."), tr(COSTS))
    elif _skips_only_without_a_choice(found):
        headline = tr("It makes no update in some states, where it always takes the same action.")
        advice = tr("That is right if it has no choice there. gridlab cannot check the rest.")
    elif found.is_explained or (len(owed.strays) and not _were_visited(found)):
        return None
    elif len(owed.strays):
        headline = tr("It also updates earlier steps, which {method} does not.")
        advice = tr("Replay, planning and traces do so. gridlab cannot check those.")
    elif episodes.record.sees_every_write and episodes.is_idle[owed.step[found.wrong]].all():
        headline = tr("Its updates agree with {method}, but some episodes make none.")
        advice = tr("That is right if those are tests. In a test, take only greedy actions.")
    elif _counts_anew(found):
        headline = tr("Its α was 1/n until step {t:,}, and then rose.")
        advice = tr("That is right if a new training begins there, with its visits at 0.")
    elif _fits_other_rewards(found):
        headline = tr("The updates agree with {method}, but with other rewards than were seen.")
        advice = tr(
            "If you change a reward on purpose, put the new one in the reward's own variable, "
            "where gridlab sees it."
        )
    else:
        return None
    method = tr(found.replay.setup.method.title)
    return Verdict.undecided(headline.format(method=method, t=fault.t), advice)


def with_declared(verdict: Verdict, record: Record, asked: Setup | None) -> Verdict:
    """For a γ or an α that it declares and does not use. The variable may be meant for other code,
    so right updates become undecided and not wrong."""
    for key, symbol in (("gamma", "γ"), ("alpha", "α")) if verdict.result != "wrong" else ():
        used = (verdict.fitted or {}).get(key)
        declared = [it for it in record.declared if it.parameter == key]
        if used is None or not declared or (key == "alpha" and verdict.alpha_schedule):
            continue
        number, used = (1, used) if used == "1/n" else (used, format_number(used))
        if any(math.isclose(it.value, number, rel_tol=2e-3) for it in declared):
            continue
        text = tr("The script sets {name} to {declared}, but its updates use {symbol} = {used}.")
        name, value = declared[0].name, format_number(declared[0].value)
        text = text.format(name=name, declared=value, symbol=symbol, used=used)
        if used == "1/n" or (asked and key in asked.given) or not verdict.ok:
            verdict = verdict.with_remarks(text)
            continue
        advice = tr("Use it in the update, or remove it if it is not meant to be used.")
        verdict = with_line(verdict.doubted(text, advice), record, 0)
        if number == 1:
            cause_id = f"{key}-left-out"
            verdict = replace(verdict, cause_id=cause_id, cause=cause_of(cause_id).name)
    return verdict


def with_steady_rewards(verdict: Verdict, record: Record) -> Verdict:
    """A reward of its own that differs for the same step is as likely to be a slip."""
    if verdict.ok and len(record.pays_itself) and record.has_sure_rows:
        steps = record.steps[["state", "action", "next_state", "terminated", "truncated"]]
        kinds = {*zip(steps.tolist(), record.paid.tolist(), record.steps["reward"], strict=True)}
        if len(kinds) > len({it[:2] for it in kinds}):
            headline = tr("It learns from rewards of its own that differ for the very same step.")
            return verdict.doubted(headline, tr("Look at every line that sets the reward."))
    return verdict


def _pays_by_terminals(found: Findings) -> bool:
    episodes = found.episodes
    return not episodes.record.learns_q and not episodes.steps["reward"][episodes.ends].any()


def _skips_only_without_a_choice(found: Findings) -> bool:
    """As where Blackjack always hits below 12."""
    episodes, owed, record = found.episodes, found.replay.owed, found.episodes.record
    skipped = np.unique(episodes.steps["state"][owed.first[~owed.is_paired & ~owed.is_exempt]])
    is_forced = episodes.ever_taken[skipped].sum(axis=1) == 1
    is_forced &= ~np.isin(skipped, record.writes["state"][episodes.updates])
    is_seen = record.sees_every_write and record.learns_q and not found.is_explained
    return bool(is_seen and len(skipped) and is_forced.all())


def _may_be_restarts(found: Findings) -> bool:
    """With no reset, an episode that is cut where the next begins seems to go on."""
    steps = found.episodes.steps
    reached = steps["next_state"][found.replay.owed.until[found.wrong] - 1]
    is_rare = 0 < len(reached) < len(steps) / 200
    return is_rare and bool(np.isin(reached, steps["state"][found.episodes.begin]).all())


def _were_visited(found: Findings) -> bool:
    """Whether each write that is not owed is to the entry of some earlier step."""
    record, strays = found.episodes.record, found.replay.owed.strays
    met_at = np.full(record.initial.size, np.inf)
    np.minimum.at(met_at, record.entries, np.arange(len(record.steps)) + 1.0)
    return bool(np.all(met_at[record.written[strays]] <= record.writes["t"][strays]))


def _counts_anew(found: Findings) -> bool:
    """Whether 1/n holds for long, and then each update still moves toward its right target."""
    alpha = found.rule.alpha
    higher = found.rule._replace(alpha=alpha._replace(high=np.ones(len(alpha.high))))
    return alpha.follows == "1/n" and int(found.wrong.argmax()) > 100 and found.replay.holds(higher)


def _fits_other_rewards(found: Findings) -> bool:
    """As with `reward + bonus(state)`. A reward may depend on the kind of step, or for a one-step
    method on the very move. Then new − old = α × (rewards + γⁿ × estimate − old) is linear in all
    that is unknown."""
    owed, rule = found.replay.owed, found.rule
    alphas = found.episodes.record.declared_values("alpha")
    is_odd = owed.is_hidden | owed.is_chained | owed.is_exempt | (owed.is_last & ~owed.is_terminal)
    rows = np.flatnonzero(~is_odd & (np.cumsum(found.wrong) > 0))[:MOST_ROWS]
    if len(rows) < FEWEST_ROWS:
        return False
    replay, begin = found.replay.part(rows), owed.first[rows].min()
    first, until = owed.first[rows] - begin, owed.until[rows] - begin
    it = replay.worked(rule, 1, rule.epsilon.plain[rows])
    if not np.isfinite([moved := it.value - it.old, it.estimate]).all():
        return False
    steps = found.episodes.steps[begin:][: until.max()]
    bumps = steps["state"] == steps["next_state"]
    traits = [np.c_[steps["reward"], bumps, steps["terminated"], steps["truncated"]]]
    if owed.timing.n == 1:
        traits += [steps[["next_state", "reward"]], steps[["state", "action", "next_state"]]]
    for kind in (np.unique(each, axis=0, return_inverse=True)[1] for each in traits):
        if kind.max() >= min(MOST_KINDS, len(rows) - FEWEST_ROWS):
            continue
        for gamma in {rule.gamma, *USUAL_GAMMAS[: 4 * ("gamma" not in found.terms.held)]}:
            power = gamma ** (until - first)
            sums = np.array([discounted(1.0 * (kind == each), gamma) for each in np.unique(kind)])
            terms = np.r_[sums[:, first] - power * sums[:, until], [power * it.estimate - it.old]].T
            for change in (moved, moved * replay.counters["visit"]):  # a constant α, or 1/n
                fitted = np.linalg.lstsq(terms, change, rcond=1e-9)[0]
                is_exact = np.abs(change - terms @ fitted).max() <= 1e-5 * np.abs(change).max()
                # Rewards that are twice as large look like half the α, but for the script's own.
                is_own = not alphas or np.isclose(fitted[-1], [1, *alphas], 1e-3).any()
                if is_exact and is_own and 1e-6 < fitted[-1] < 1.0001:
                    return True
    return False
