"""Finds the numbers with which one form of update gives every value of a record."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gridlab.checking import grammar
from gridlab.checking.grammar import Formula
from gridlab.checking.updates.replay import Range, Replay, Rule
from gridlab.checking.updates.schedules import Schedule, schedules
from gridlab.world.dynamics import MAX_REWARD

Array = np.ndarray

USUAL_GAMMAS = (0.9, 0.99, 0.95, 1.0, 0.8, 0.98, 0.999, 0.85, 0.7, 0.6, 0.5)
USUAL_INITIALS = (1.0, -1.0, 10.0, 5.0, 2.0, 0.5, 0.1, 100.0)
# Below this, γ or α leaves its term out, which is a mistake and not a setting.
LEAST_GAMMA, LEAST_ALPHA = 0.005, 1e-5
DECIMALS = (1, 2, 3, 4, 7)
ROWS_FOR_OTHER_GAMMAS = 3000


class Terms(NamedTuple):
    """What a fit is held to. It is free to choose the rest."""

    gamma: float
    initial: float
    holds_alpha: bool
    holds_gamma: bool
    holds_epsilon: bool
    holds_initial: bool
    allows_schedules: bool = True
    allows_random: bool = True  # initial values
    other_gammas: tuple[float, ...] = ()  # to try beside the usual ones


def fit(replay: Replay, form: Formula, terms: Terms) -> Rule | None:
    """The simplest rule of this form under which no row is wrong."""
    with np.errstate(all="ignore"):
        for gamma in _gammas(replay, form, terms, terms.initial):
            if rule := _attempt(replay, form, gamma, terms.initial, terms):
                return rule
        if terms.holds_initial:
            return None
        # Rows that need no initial value must fit, whatever it is.
        loosest = None
        for gamma in _gammas(replay, form, terms, np.nan):
            if loose := _attempt(replay, form, gamma, np.nan, terms):
                loosest = loosest or loose
                for initial in _initials(replay, loose):
                    if rule := _attempt(replay, form, gamma, initial, terms):
                        return rule
        return loosest if terms.allows_random else None


def nearest(replay: Replay, form: Formula, terms: Terms) -> Rule:
    """For a record that nothing explains, the rule that holds longest from its first row."""
    best, reach = given_rule(replay, form, terms), -10
    for allows_random, allows_schedules in np.ndindex(1 + terms.allows_random, 2):
        way = terms._replace(allows_schedules=allows_schedules, allows_random=allows_random)

        def fails(count: int, way: Terms = way) -> bool:
            return fit(replay.part(slice(count)), form, way) is None

        most = next((2**it for it in range(len(replay).bit_length()) if fails(2**it)), len(replay))
        head = replay.part(slice(bisect_left(range(1, most + 1), True, key=fails)))
        if len(head) and (rule := fit(head, form, way)):
            checked = int(head.judge(rule)[0].sum())
            # More freedom always gains a few rows.
            if checked >= 2 * reach + 10:
                alpha, epsilon = (it.over(replay.counters) for it in (rule.alpha, rule.epsilon))
                best, reach = rule._replace(alpha=alpha, epsilon=epsilon), checked
    # Those first rows may allow a number to be 0, which would excuse all the later ones.
    given = given_rule(replay, form, terms)
    unknown = (key for key in ("alpha", "epsilon") if not getattr(best, key).low.any())
    best = best._replace(**{key: getattr(given, key) for key in unknown})
    return with_held(replay, best, terms)


def given_rule(replay: Replay, form: Formula, terms: Terms) -> Rule:
    alpha, epsilon = (
        Schedule(it, it, "given") for it in (replay.given_alpha, replay.given_epsilon)
    )
    return Rule(form, terms.gamma, terms.initial, alpha, epsilon)


def with_held(replay: Replay, rule: Rule, terms: Terms) -> Rule:
    """`rule`, with the numbers that were asked for put back."""
    given = given_rule(replay, rule.form, terms)
    keys = (key for key in ("alpha", "gamma", "initial") if getattr(terms, f"holds_{key}"))
    rule = rule._replace(**{key: getattr(given, key) for key in keys})
    keeps_epsilon = not terms.holds_epsilon or _starts_as_given(replay, rule.epsilon)
    return rule if keeps_epsilon else rule._replace(epsilon=given.epsilon)


def _attempt(
    replay: Replay, form: Formula, gamma: float, initial: float, terms: Terms
) -> Rule | None:
    rule = given_rule(replay, form, terms._replace(gamma=gamma, initial=initial))
    fits_epsilon = form.estimate in grammar.READ_EPSILON and not replay.temperature
    if terms.holds_epsilon or not fits_epsilon:
        for alpha in _alphas(replay, rule, terms):
            fitted = rule._replace(alpha=alpha)
            if form.estimate != "any" or _samples_its_policy(replay, fitted):
                return fitted
        if not fits_epsilon:
            return None

    unknown = rule._replace(epsilon=Schedule(np.zeros(len(replay)), np.ones(len(replay))))
    for alpha in _alphas(replay, unknown, terms):
        for epsilon in _epsilons(replay, rule._replace(alpha=alpha), terms):
            if epsilon.high.max() < 1e-3 or epsilon.low.min() > 1 - 1e-3:
                return None  # that is max, or the plain mean
            if terms.holds_epsilon and not _starts_as_given(replay, epsilon):
                continue
            fitted = rule._replace(epsilon=epsilon)
            if narrower := next(_alphas(replay, fitted, terms), None):
                return fitted._replace(alpha=narrower)
    return None


def _starts_as_given(replay: Replay, epsilon: Schedule) -> bool:
    """ε may decay from the value that was given."""
    given = replay.given_epsilon[0]
    return epsilon.is_free and 0.9 * given <= epsilon.high[0] and epsilon.low[0] <= given


def _alphas(replay: Replay, rule: Rule, terms: Terms) -> Iterator[Schedule]:
    if terms.holds_alpha:
        if replay.holds(rule):
            yield rule.alpha
        return
    form, gamma, initial = rule[:3]
    lines = [
        [replay.new(form, gamma, initial, alpha, estimate) for alpha in (0, 1)]
        for estimate in replay.estimate_range(form, initial, rule.epsilon)
    ]
    for schedule in _schedules(replay, rule, np.array(lines), terms):
        # An α that is 0 wherever it shows is a skipped update.
        is_made = max(schedule.low.max(), schedule.high.min()) > LEAST_ALPHA
        if is_made and (not replay.has_chains or replay.holds(rule._replace(alpha=schedule))):
            yield schedule


def _epsilons(replay: Replay, rule: Rule, terms: Terms) -> Iterator[Schedule]:
    form, gamma, initial = rule[:3]
    ends = zip(*(replay.estimates(form, initial, epsilon) for epsilon in (0, 1)), strict=True)
    lines = [
        [replay.new(form, gamma, initial, alpha, estimate) for estimate in estimates]
        for estimates in ends
        for alpha in rule.alpha[:2]
    ]
    return _schedules(replay, rule, np.array(lines), terms)


def _schedules(replay: Replay, rule: Rule, lines: Array, terms: Terms) -> Iterator[Schedule]:
    """`lines` is [doubt, end, row]: the new value with the unknown number at 0 and at 1, for each
    extreme of what else is in doubt. Between those ends it is linear."""
    least, most = replay.allowed(rule.form, rule.initial, np.abs(lines).max(axis=(0, 1)))
    below, above = _where_at_most(lines, most), _where_at_most(-lines, -least)
    is_open = np.isnan(least)
    low = np.where(is_open, 0, np.maximum(below[0], above[0]))
    high = np.where(is_open, 1, np.minimum(below[1], above[1]))
    return schedules(low, high, replay.counters if terms.allows_schedules else {})


def _where_at_most(lines: Array, limit: Array) -> Range:
    """The stretch of 0 to 1 in which some line is at most `limit`."""
    first, last = lines[:, 0], lines[:, 1]
    crossing = (limit - first) / (last - first)
    low = np.where(first <= limit, 0, np.where(last <= limit, crossing, np.inf))
    high = np.where(last <= limit, 1, np.where(first <= limit, crossing, -np.inf))
    return low.min(axis=0), high.max(axis=0)


def _samples_its_policy(replay: Replay, rule: Rule) -> bool:
    """Whether each estimate is one of the next values, and the best of them about as often as the
    action that was really taken. Otherwise any slip that reads one entry would pass for A′."""
    logged, low, high = (
        grammar.choice_of(rule.form, it) for it in replay.read(rule.form, rule.initial)[:3]
    )
    fits = [~replay.judge(rule, ends)[1] for ends in zip(low.q, high.q, strict=True)]
    is_best = high.q >= low.best
    counts = (logged.updates.next_action >= 0) & ~np.all(fits, axis=0)
    used_best = np.any(fits & is_best, axis=0)[counts].sum()
    took_best = (high.of(logged.updates.next_action) >= low.best)[counts].sum()
    is_one_action = counts.sum() >= 20 and np.all(fits, axis=1).any()
    is_sampled = np.any(fits, axis=0).all() and not is_one_action
    return bool(is_sampled and used_best >= 0.85 * took_best - 5)


def _gammas(replay: Replay, form: Formula, terms: Terms, initial: float) -> Iterator[float]:
    """With one reward in the target, the new value is linear in α and in γ, so least squares finds
    them while α is constant."""
    yield terms.gamma
    if terms.holds_gamma:
        return
    if replay.owed.timing.n > 1:
        others = terms.other_gammas if len(replay) <= ROWS_FOR_OTHER_GAMMAS else ()
        yield from (it for it in dict.fromkeys([*USUAL_GAMMAS, *others]) if it != terms.gamma)
        return
    estimate = np.mean(replay.estimates(form, initial, replay.given_epsilon), axis=0)
    base, by_gamma, by_alpha, by_both = (
        replay.new(form, gamma, initial, alpha, estimate) for alpha, gamma in np.ndindex(2, 2)
    )
    values = replay.read(form, initial).value
    columns = np.c_[
        by_alpha - base, by_gamma - base, by_both - by_alpha - by_gamma + base, values - base
    ]
    columns /= np.abs(columns).max(axis=1, keepdims=True)  # so that huge values do not decide
    columns = columns[np.isfinite(columns).all(axis=1) & ~replay.is_exempt]
    alpha, gamma, product = np.linalg.lstsq(columns[:, :3], columns[:, 3])[0]
    best = float(gamma if np.any(np.abs(columns[:, 1]) > 1e-9) else product / alpha)
    swapped = float(replay.given_alpha[0])
    guesses = dict.fromkeys([*(round(best, it) for it in DECIMALS), *USUAL_GAMMAS, swapped])
    yield from (it for it in guesses if LEAST_GAMMA <= it <= 1 and it != terms.gamma)


def _initials(replay: Replay, rule: Rule) -> list[float]:
    """In the first row, every entry still has the initial value."""
    first, guesses = replay.part(slice(1)), []
    for alpha in dict.fromkeys((rule.alpha.at(0), 0.1, 0.5, 1.0)):
        at_0, at_1 = (
            first.new(rule.form, rule.gamma, it, alpha, first.estimates(rule.form, it, 0.1)[0])[0]
            for it in (0.0, 1.0)
        )
        initial = float((first.read(rule.form, np.nan).value[0] - at_0) / (at_1 - at_0))
        guesses += [round(initial, decimals) + 0.0 for decimals in (0, 1, 2, 3)]
    return [it for it in dict.fromkeys([*guesses, *USUAL_INITIALS]) if abs(it) <= MAX_REWARD]
