"""Finds the numbers with which one form of update gives every value of a record."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gridlab.checking.grammar import READ_EPSILON, Array, Formula
from gridlab.checking.updates.replay import Range, Replay, Rule
from gridlab.checking.updates.schedules import Schedule, schedules
from gridlab.world.dynamics import MAX_REWARD

USUAL_GAMMAS = (0.9, 0.99, 0.95, 1.0, 0.8, 0.98, 0.999, 0.85, 0.7, 0.6, 0.5)
ANY_GAMMA = (*USUAL_GAMMAS, 0.995, 0.9999, 0.975, *(it / 100 for it in range(97, 0, -1)))
USUAL_INITIALS = (1.0, -1.0, 10.0, 5.0, 2.0, 0.5, 0.1, 100.0)
# Below this, γ or α leaves its term out, which is a mistake and not a setting.
LEAST_GAMMA, LEAST_ALPHA = 0.005, 1e-5


class Terms(NamedTuple):
    """What a fit is held to. It is free to choose the rest."""

    gamma: float
    initial: float
    held: frozenset[str]  # of "alpha", "gamma", "epsilon" and "initial"
    allows_schedules: bool = True
    allows_random: bool = True  # initial values
    gammas: tuple[float, ...] = USUAL_GAMMAS  # to try where a target has several rewards

    def holding(self, **numbers: float) -> "Terms":
        return self._replace(held=self.held | numbers.keys(), **numbers)  # type: ignore[arg-type]


def fit(replay: Replay, form: Formula, terms: Terms) -> Rule | None:
    """The simplest rule of this form under which no row is wrong."""

    def attempts(initial: float) -> Iterator[Rule]:
        for gamma in _gammas(replay, form, terms, initial):
            yield from _attempts(replay, form, terms._replace(gamma=gamma, initial=initial))

    if (rule := next(attempts(terms.initial), None)) or "initial" in terms.held:
        return rule
    for loose in attempts(np.nan):  # rows that need no initial value must fit, whatever it is
        rule = rule or loose
        for initial in _initials(replay, loose):
            tried = terms._replace(gamma=loose.gamma, initial=initial)
            for found in _attempts(replay, form, tried):
                return found
    return rule if terms.allows_random else None


def nearest(replay: Replay, form: Formula, terms: Terms) -> Rule:
    """For a record that nothing explains, the rule that holds longest from its first row."""
    best = given = given_rule(replay, form, terms)
    reach = -10
    for allows_random, allows_schedules in np.ndindex(1 + terms.allows_random, 2):
        way = terms._replace(allows_schedules=allows_schedules, allows_random=allows_random)

        def fails(count: int, way: Terms = way) -> bool:
            return fit(replay.part(slice(count)), form, way) is None

        most = next((2**it for it in range(len(replay).bit_length()) if fails(2**it)), len(replay))
        head = replay.part(slice(bisect_left(range(1, most + 1), True, key=fails)))
        rule = fit(head, form, way) if len(head) else None
        # More freedom always gains a few rows.
        if rule and (checked := int(head.judge(rule)[0].sum())) >= 2 * reach + 10:
            alpha, epsilon = (it.over(replay.counters, replay.rows) for it in rule[3:])
            best, reach = rule._replace(alpha=alpha, epsilon=epsilon), checked
    # Those first rows may allow a number to be 0, which would excuse all the later ones.
    unknown = (key for key in ("alpha", "epsilon") if not getattr(best, key).low.any())
    return with_held(replay, best._replace(**{it: getattr(given, it) for it in unknown}), terms)


def given_rule(replay: Replay, form: Formula, terms: Terms) -> Rule:
    numbers = (Schedule(it, it, "given") for it in (replay.given_alpha, replay.given_epsilon))
    return Rule(form, terms.gamma, terms.initial, *numbers)


def with_held(replay: Replay, rule: Rule, terms: Terms) -> Rule:
    """`rule`, with the numbers that were asked for put back."""
    given = given_rule(replay, rule.form, terms)
    held = terms.held - {"epsilon"} if _starts_as_given(replay, rule.epsilon) else terms.held
    return rule._replace(**{key: getattr(given, key) for key in held})


def _attempts(replay: Replay, form: Formula, terms: Terms) -> Iterator[Rule]:
    """At most one, with the γ and the initial value of `terms`."""
    rule, holds_epsilon = given_rule(replay, form, terms), "epsilon" in terms.held
    fits_epsilon = form.estimate in READ_EPSILON and not replay.is_softmax
    for fitted in _with_alphas(replay, rule, terms) if holds_epsilon or not fits_epsilon else ():
        if form.estimate != "any" or _samples_its_policy(replay, fitted):
            yield fitted
            return
    unknown = rule._replace(epsilon=Schedule(np.zeros(len(replay)), np.ones(len(replay))))
    for rough in _with_alphas(replay, unknown, terms) if fits_epsilon else ():
        it = replay.read(form, rule.initial)
        ends = zip(*(replay.estimates(form, rule.initial, end) for end in (0, 1)), strict=True)
        lines = [
            [it.new(form, alpha, rule.gamma, estimate) for estimate in estimates]
            for estimates in ends
            for alpha in rough.alpha[:2]
        ]
        for epsilon in _schedules(replay, rule, np.array(lines), terms):
            least = 1e-3 if replay.setup.method.estimate == "expected" else 1e-2
            if epsilon.high.max() < least or epsilon.low.min() > 1 - 1e-3:
                return  # that is max, or the plain mean
            if not holds_epsilon or _starts_as_given(replay, epsilon):
                for fitted in _with_alphas(replay, rule._replace(epsilon=epsilon), terms):
                    yield fitted
                    return


def _starts_as_given(replay: Replay, epsilon: Schedule) -> bool:
    """ε may decay from the value that was given."""
    given = replay.given_epsilon[0]
    return epsilon.is_free and 0.9 * given <= epsilon.high[0] and epsilon.low[0] <= given


def _with_alphas(replay: Replay, rule: Rule, terms: Terms) -> Iterator[Rule]:
    if "alpha" in terms.held:
        yield from [rule] * replay.holds(rule)
        return
    it, ends = replay.read(rule.form, rule.initial), rule.epsilon[:2]
    lines = [
        [it.new(rule.form, alpha, rule.gamma, estimate) for alpha in (0, 1)]
        for estimate in replay.estimates(rule.form, rule.initial, *ends)
    ]
    for alpha in _schedules(replay, rule, np.array(lines), terms):
        # An α that is 0 wherever it shows is a skipped update.
        is_made = max(alpha.low.max(), alpha.high.min()) > LEAST_ALPHA
        if is_made and (not replay.chained or replay.holds(rule._replace(alpha=alpha))):
            yield rule._replace(alpha=alpha)


def _schedules(replay: Replay, rule: Rule, lines: Array, terms: Terms) -> Iterator[Schedule]:
    """`lines` is [doubt, end, row]: the new value with the unknown number at 0 and at 1, for each
    extreme of what else is in doubt. Between those ends it is linear."""
    it = replay.read(rule.form, rule.initial)
    least, most = replay.allowed(rule.form, it, np.abs(lines).max(axis=(0, 1)))
    below, above = _where_at_most(lines, most), _where_at_most(-lines, -least)
    is_open = np.isnan(least) | replay.owed.is_exempt[replay.rows]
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
    it, fits = replay.read(rule.form, rule.initial), replay.by_action(rule)
    good_enough = it.estimate("max") - 2 * it.q_slack.max(axis=0)
    counts = (it.next_action >= 0) & ~fits.all(axis=0)
    used_best = np.any(fits & (it.q >= good_enough), axis=0)[counts].sum()
    took_best = (it.estimate("sample") >= good_enough)[counts].sum()
    # One fixed action is no sample, and nor is the best of all but one.
    others = (
        np.where(np.c_[row], -np.inf, it.q).argmax(0) for row in np.eye(len(fits), dtype=bool)
    )
    fixed = [*fits, *(fits[best, np.arange(len(best))] for best in others)]
    is_fixed = counts.sum() >= 20 and np.all(fixed, axis=1).any()
    return bool(fits.any(axis=0).all() and not is_fixed and used_best >= 0.85 * took_best - 5)


def _gammas(replay: Replay, form: Formula, terms: Terms, initial: float) -> Iterator[float]:
    """With one reward in the target, the new value is linear in α and in γ, so least squares finds
    them while α is constant."""
    yield terms.gamma
    if "gamma" in terms.held:
        return
    guesses = terms.gammas if len(replay) <= 3000 else USUAL_GAMMAS
    if replay.owed.timing.n == 1:
        it = replay.read(form, initial)
        estimate = np.mean(replay.estimates(form, initial, replay.given_epsilon), axis=0)
        base, by_gamma, by_alpha, both = (it.new(form, α, γ, estimate) for α, γ in np.ndindex(2, 2))
        columns = np.c_[by_alpha, by_gamma, both - by_alpha - by_gamma + 2 * base, it.value]
        columns -= base[:, None]
        columns /= np.abs(columns).max(axis=1, keepdims=True)  # so that huge values do not decide
        columns = columns[np.isfinite(columns).all(axis=1) & ~replay.owed.is_exempt[replay.rows]]
        alpha, gamma, product = np.linalg.lstsq(columns[:, :3], columns[:, 3])[0]
        best = float(gamma if np.any(np.abs(columns[:, 1]) > 1e-9) else product / alpha)
        guesses = *(round(best, decimals) for decimals in (1, 2, 3, 4, 7)), *USUAL_GAMMAS
    yield from (it for it in dict.fromkeys(guesses) if LEAST_GAMMA <= it <= 1 and it != terms.gamma)


def _initials(replay: Replay, rule: Rule) -> list[float]:
    """In the first row, every entry still has the initial value."""
    first, guesses = replay.part(slice(1)), []
    for alpha in dict.fromkeys((rule.alpha.at(0), 0.1, 0.5, 1.0)):
        at_0, at_1 = (first.worked(rule._replace(initial=it), alpha, 0.1) for it in (0.0, 1.0))
        initial = float(((at_0.value - at_0.new) / (at_1.new - at_0.new))[0])
        guesses += [round(initial, decimals) + 0.0 for decimals in (0, 1, 2, 3)]
    return [it for it in dict.fromkeys([*guesses, *USUAL_INITIALS]) if abs(it) <= MAX_REWARD]
