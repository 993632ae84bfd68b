"""Judges a record's updates as those of one method: are they right, and if not, why?"""

from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from gridlab.checking.causes import mistakes
from gridlab.checking.grammar import READ_EPSILON, Formula
from gridlab.checking.updates.choices import Choices, judge_choices
from gridlab.checking.updates.episodes import Episodes
from gridlab.checking.updates.faults import Fault, first_fault
from gridlab.checking.updates.fitting import ANY_GAMMA, Terms, given_rule, nearest, with_held
from gridlab.checking.updates.replay import Offered, Replay, Rule
from gridlab.checking.updates.schedules import Schedule
from gridlab.checking.updates.search import METHODS, MistakeFit, Search
from gridlab.checking.updates.timing import LARGEST_N, Owed, Timing, likeliest, sound_timings
from gridlab.methods.exact.cancelling import Poll
from gridlab.methods.parameters import Value
from gridlab.methods.policies import Mask
from gridlab.methods.setup import Setup

MOST_TIMINGS = 4  # in which mistakes are looked for


class Findings(NamedTuple):
    replay: Replay
    terms: Terms
    rule: Rule  # the right one, with the numbers that were given or else fit best
    checked: Mask  # for each owed update
    wrong: Mask
    theirs: MistakeFit | None  # the likeliest mistake that explains everything
    tests: Mask  # the steps of episodes that tested and did not learn
    choices: Choices
    fault: Fault | None
    rivals: list[str]  # mistakes that the record does not rule out

    @property
    def episodes(self) -> Episodes:
        return self.replay.owed.episodes

    @property
    def is_explained(self) -> bool:
        return not self.fault or self.fault.causes not in ([], [("wrong-entry",)])

    @property
    def standing(self) -> tuple[float, ...]:
        """Higher for the findings that account better for the updates."""
        if not self.fault:
            return 3, self.choices.verdict.result != "wrong", not self.rivals
        return (2, -self.theirs.cost) if self.theirs else (self.is_explained, self.fault.t)

    def fitted(self, rule: Rule | None = None, algorithm: str = "") -> Setup:
        """With the numbers of `rule`, or of the right one. A schedule is given by its beginning."""
        (form, gamma, initial, alpha, epsilon), timing = rule or self.rule, self.replay.owed.timing
        setup = self.replay.setup.switched_to(algorithm or self.replay.setup.algorithm)
        numbers: dict[str, Value] = {"n": min(timing.n, LARGEST_N), "visits": timing.visits}
        numbers["gamma"] = 1 if form.discount == "left-out" and timing.n == 1 else gamma
        if (first := "random" if np.isnan(initial) else initial) != setup["initial"]:
            numbers["initial"] = first
        if alpha.follows != "given":
            numbers["alpha"] = "1/n" if alpha.follows == "1/n" else alpha.ends[0] or 1
        if epsilon.follows != "given":
            numbers["epsilon"] = epsilon.ends[0]
        elif not (algorithm or "epsilon" in setup.given or self.choices.epsilon is None):
            numbers["epsilon"] = self.choices.epsilon
        return setup.replace(**{k: it for k, it in numbers.items() if k in setup.method.parameters})


class Examination:
    """α, ε, n and the initial value are held only where `setup` gives them. γ is the world's,
    unless it is given or `fits_gamma`."""

    def __init__(self, episodes: Episodes, setup: Setup, fits_gamma: bool, cancelled: Poll) -> None:
        self.episodes, self.setup, self.terms = episodes, setup, _terms(episodes, setup, fits_gamma)
        estimate = setup.method.estimate
        self._right = right = Formula(estimate if estimate in METHODS else "sample")
        self._sound = list(sound_timings(episodes, setup))
        given = [(key, setup.given[key]) for key in ("n", "visits") if key in setup.given]
        self._asked = [it for it in self._sound if all(getattr(it, k) == v for k, v in given)]
        self._timings = likeliest(episodes, self._asked)
        self._search = cache(
            lambda timing, offered: Search(
                Replay(Owed(episodes, timing), setup, offered), right, cancelled
            )
        )
        taken = episodes.ever_taken
        leaves_out = np.any((taken != episodes.offered)[taken.any(axis=1)])
        self._readings: list[Offered] = ["all", "taken", "between"]
        self._readings = self._readings[: 3 if leaves_out and right.estimate != "sample" else 1]

    @cached_property
    def fitted(self) -> tuple[Search, Rule] | None:
        """The first sound way of making the method's updates that gives every value."""
        terms, loose = self.terms._replace(gammas=ANY_GAMMA), None
        for search in (it for way in self._readings for it in self._searches(self._timings, way)):
            if rule := search.fit(self._right, terms):
                if not np.isnan(rule.initial) or "initial" in terms.held:
                    return search, rule
                loose = loose or (search, rule)  # it leaves rows unchecked
        return loose

    @property
    def has_strays(self) -> bool:
        return not any(self._searches(self._timings))

    @property
    def is_prompt(self) -> bool:
        """Whether it writes only to the entry of the step that it has just taken."""
        return Timing() in self._sound and any(self._searches([Timing()]))

    def findings(self, in_pairs: bool = True) -> Findings:
        episodes, found, rivals = self.episodes, list[MistakeFit](), list[str]()
        if self.fitted is None:
            search, rule, found = self._explained(in_pairs)
        else:
            search, rule = self.fitted
        if self.fitted and np.isnan(rule.initial) and "initial" not in self.terms.held:
            # Unknown initial values leave rows unchecked, so a rule that checks them all is better.
            terms, is_level = self.terms._replace(allows_random=False), episodes.starts_level
            strict = nearest(search.replay, self._right, terms)
            found = search.explanations(strict, terms, is_level)
            if found or (is_level and search.replay.judge(strict)[1].sum() < 3):
                rule = strict
            elif is_level:
                rivals.append("another-initial")
        least = min((it.cost for it in found), default=0)
        found = [it for it in found if it.cost <= least]
        replay = search.replay
        if found and len(episodes.changes):  # a table that never moves shows no α
            replay, rule = self._mended(found[0], replay, rule)
        checked, wrong = replay.judge(rule)

        stopping = rule._replace(form=rule.form._replace(stops="last"))
        if not (found or wrong.any()) and rule.form.estimate == "sample" and replay.holds(stopping):
            # At a cut A′ is unknown, so anything between the next values has passed. But 0 is none.
            wrong = replay.by_action(rule).sum(axis=0) == 0
            wrong &= ~episodes.is_unclear[replay.owed.until - 1]
            found = [MistakeFit(("cut-as-terminal",), stopping, replay)] * bool(wrong.any())
            rivals += ["cut-as-terminal"] * bool(np.any(replay.judge(stopping)[0] & ~checked))

        tests = _tests(replay, rule)
        choices = judge_choices(replay, rule.initial, tests | episodes.is_after_training)
        causes = [*{frozenset(it.cause_ids): it.cause_ids for it in found}.values()]
        fault = first_fault(replay, rule, wrong, causes)
        rivals = [] if fault else [*rivals, *search.rivals(rule, self.terms)]
        # An idle episode that no rule would have changed is as right as any.
        checked |= (episodes.may_be_test & ~tests)[replay.owed.step]
        judged = checked, wrong, next(iter(found), None), tests, choices, fault, rivals
        return Findings(replay, self.terms, rule, *judged)

    def _searches(self, timings: list[Timing], offered: Offered = "all") -> Iterator[Search]:
        """Of those that owe every write that was made."""
        searches = (self._search(timing, offered) for timing in timings)
        return (it for it in searches if len(it.replay) and not len(it.replay.owed.strays))

    def _explained(self, in_pairs: bool) -> tuple[Search, Rule, list[MistakeFit]]:
        """The sound rule that holds longest, and mistakes that explain everything."""
        terms = self.terms._replace(allows_random=not self.episodes.starts_level)
        searches = [*self._searches(self._timings[:MOST_TIMINGS])]
        if self.setup.method.reach == "step":  # others owe the same writes only by chance
            first = [it.replay.owed.timing[:3] for it in searches]
            searches = [it for it, own in zip(searches, first, strict=True) if own == first[0]]
        found: list[MistakeFit] = []
        rules = {it: self._nearest(it.replay, terms) for it in searches}
        for search, rule in rules.items():
            if not any(it.cost < 1.5 for it in found):
                found += search.explanations(rule, terms, in_pairs and not found)
        if searches and not found and "taken" in self._readings:
            search = self._search(searches[0].replay.owed.timing, "taken")
            found = search.explanations(self._nearest(search.replay, terms), terms, False)
        found += self._of_other_timings(terms)
        if not searches:
            others = (self._search(it, "all") for it in [*self._timings, *self._sound])
            search = next(it for it in others if len(it.replay))
            return search, self._nearest(search.replay, terms), found
        best = max(rules, key=lambda it: _reach(it.replay, rules[it]))
        return best, rules[best], found

    def _nearest(self, replay: Replay, terms: Terms) -> Rule:
        """With the script's own γ and α, where it declares them."""
        gammas, alphas = map(self.episodes.record.declared_values, ("gamma", "alpha"))
        rule = nearest(replay, self._right, terms.holding(gamma=terms.gamma) if gammas else terms)
        # Unless the record bears another α out for long, the first wrong update is against this.
        if any(alphas[:1]) and "alpha" not in terms.held and rule.alpha.follows in (None, "given"):
            own = Schedule(alpha := np.full(len(replay), alphas[0]), alpha)
            return rule._replace(alpha=own) if _reach(replay, rule) < 30 else rule
        return rule

    def _of_other_timings(self, terms: Terms) -> Iterator[MistakeFit]:
        """The right update, but of other steps than are owed one."""
        reach, asked = self.setup.method.reach, [it for it in self._asked if not it.waits]
        setting = "another-visits" if reach == "episode" else "another-n"
        timings = {setting: [it for it in self._sound if it not in self._asked]}
        for cause_id, change in mistakes(reach, Timing._fields).items():
            timings[cause_id] = [it._replace(**change) for it in asked]
        for cause_id, some in timings.items():
            for search in self._searches(likeliest(self.episodes, some)[:MOST_TIMINGS]):
                rule = search.fit(self._right, terms)
                if rule and search.replay.judge(rule)[0].sum() >= 3:
                    yield MistakeFit((cause_id,), rule, search.replay)
                    break

    def _mended(self, theirs: MistakeFit, replay: Replay, rule: Rule) -> tuple[Replay, Rule]:
        """The right rule with the numbers of the mistaken one, which are the script's own."""
        mended, own = theirs.rule._replace(form=self._right), theirs.replay
        if own.owed.timing not in self._timings:  # its numbers belong to other updates
            alpha = mended.alpha.over(replay.counters, np.searchsorted(own.owed.t, replay.owed.t))
            mended, own = mended._replace(alpha=alpha, epsilon=rule.epsilon), replay
        if not own.holds(mended := with_held(own, mended, self.terms)):
            replay, rule = own, mended
        if theirs.rule.form.estimate not in READ_EPSILON:
            rule = rule._replace(epsilon=given_rule(replay, self._right, self.terms).epsilon)
        return replay, rule


def likeliest_method(examinations: list[Examination]) -> Findings:
    """The first that is right, or else the one with the simplest mistakes."""
    found = []
    for examination in (it for it in examinations if it.fitted):
        found.append(examination.findings())
        if found[-1].standing >= (3, True):
            return found[-1]
    for in_pairs in (False, True):
        if not any(it.is_explained for it in found):
            others = [it for it in examinations[1:] if it.is_prompt or not in_pairs]
            others = [it for it in others if not it.has_strays]
            found += [it.findings(in_pairs) for it in (examinations[0], *others)]
    return max(found, key=lambda it: it.standing)


def _terms(episodes: Episodes, setup: Setup, fits_gamma: bool) -> Terms:
    record, values = episodes.record, episodes.new[:-1]
    held = setup.given.keys() & {"alpha", "gamma", "epsilon", "initial"}
    held |= {"epsilon"} if setup.get("behaviour") == "random" else set()
    held |= set() if fits_gamma else {"gamma"}
    held |= set() if np.isnan(record.initial).any() else {"initial"}
    gammas = [*record.declared_values("gamma") * ("gamma" not in held), setup.gamma(record.world)]
    initial = np.nan if setup["initial"] == "random" else float(setup["initial"] or 0)
    # A script's unknown values are its dictionary's default.
    may_be_random = episodes.is_log or not episodes.starts_level
    terms = Terms(gammas[0], initial, frozenset(held), allows_random=may_be_random)
    if "initial" not in held and episodes.is_log and len(values) > 2 and not np.ptp(values):
        return terms.holding(initial=float(values[0]))  # it has never changed
    return terms


def _reach(replay: Replay, rule: Rule) -> int:
    """The step after which the first fault shows."""
    owed = replay.owed
    times = np.append(owed.t[replay.judge(rule)[1]], owed.episodes.times[owed.strays])
    return int(times.min(initial=len(owed.episodes.steps) + 1))


def _tests(replay: Replay, rule: Rule) -> Mask:
    """The steps of episodes that changed nothing, though the rule would have."""
    episodes = replay.owed.episodes
    if not episodes.may_be_test.any():
        return episodes.may_be_test
    alpha = rule.alpha._replace(low=rule.alpha.high) if rule.alpha.is_free else rule.alpha
    wrong = replay.judge(rule._replace(alpha=alpha), is_strict=True)[1]
    return episodes.may_be_test & episodes.in_episode(replay.owed.step[wrong])
