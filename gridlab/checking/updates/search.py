"""Searches the grammar for the simplest mistakes that explain every update of a record."""

from collections.abc import Iterable, Iterator
from itertools import combinations, product
from typing import Any, NamedTuple

import numpy as np

from gridlab.checking.causes import mistakes
from gridlab.checking.grammar import READ_EPSILON, Formula
from gridlab.checking.rounding import are_whole
from gridlab.checking.updates.fitting import Terms, fit
from gridlab.checking.updates.replay import Replay, Rule
from gridlab.checking.updates.timing import WHOLE_EPISODE
from gridlab.methods.exact.cancelling import Poll, stop_if
from gridlab.methods.policies import Mask

METHODS = {"max": "q-learning", "sample": "sarsa", "expected": "expected-sarsa"}  # by estimate
SAMPLES = (100, 600)  # rows of each kind, on which a rule is tried before all of them
ROWS_FOR_A_PAIR = 10  # among so many pairs of mistakes, one may explain fewer rows by chance

# A record is a test of the rule only if it rules out mistakes in these parts.
_CORE = {"estimate", "state", "discount", "combine"}
_CORE_CAUSES = ("future-left-out", "reward-left-out", "never-updated", "reward-only")

Mistake = tuple[str, dict[str, Any]]  # a cause, and what it changes in the Formula
Group = Iterable[Mistake]


class MistakeFit(NamedTuple):
    cause_ids: tuple[str, ...]  # mistakes that were made together
    rule: Rule
    replay: Replay

    @property
    def cost(self) -> float:
        """One for each mistake, and more for what the rule leaves open or the script denies."""
        form, gamma, initial, alpha, epsilon = self.rule
        loose = 1.5 * np.isnan(initial) + 0.1 * (initial != 0) + 0.5 * (form.estimate == "any")
        loose += 0.05 * (gamma < 0.5) + 0.25 * (alpha.is_free + epsilon.is_free)
        record = self.replay.owed.episodes.record
        alphas, gammas = map(record.declared_values, ("alpha", "gamma"))
        loose += 0.2 * bool(gammas and gamma not in gammas)
        loose += 0.2 * bool(
            alphas and not any(alpha.low[0] <= it <= alpha.high[0] for it in alphas)
        )
        return len(self.cause_ids) + loose


class Search:
    def __init__(self, replay: Replay, right: Formula, cancelled: Poll) -> None:
        self.replay, self.right, self._cancelled = replay, right, cancelled
        self.reach = {1: "step", WHOLE_EPISODE: "episode"}.get(replay.owed.timing.n, "n")
        self._written = replay.owed.episodes.new[replay.owed.writer]
        self._samples = self._sampled(np.zeros(len(replay), bool))

    def fit(self, form: Formula, terms: Terms) -> Rule | None:
        stop_if(self._cancelled)
        for rows in self._samples:
            if (rule := fit(rows, form, terms)) is None:
                break
            terms = terms._replace(gamma=rule.gamma, initial=rule.initial)
            if np.isnan(rule.initial):  # if no one initial value fits these rows, none fits more
                terms = terms.holding(initial=np.nan)
        return rule

    def explanations(self, nearest: Rule, terms: Terms, in_pairs: bool) -> list[MistakeFit]:
        """Ever more mistakes together, until some fit. `nearest` is the best of the right rules."""
        wrong, slips = self.replay.judge(nearest)[1], self._mistakes(terms)
        self._samples = self._sampled(wrong)
        keys = ["gamma", "alpha", *["epsilon"] * (self.right.estimate == "expected")]
        keys += ["initial"] * bool(np.isnan(self.replay.owed.episodes.record.initial).any())
        settings: list[Mistake] = [(f"another-{key}", {}) for key in keys if key in terms.held]
        in_pairs &= bool(wrong.sum() >= ROWS_FOR_A_PAIR)

        # Swapped numbers come last, and alone: in a pair they would fit too much.
        swapped = [it for it in slips if "swaps_numbers" in it[1]]
        slips = [it for it in slips if it not in swapped]
        found = [*self._tried(([it] for it in [*slips, *settings, *swapped]), terms, wrong)]
        if not any(it.cost < 2 for it in found):
            methods = [[], *([it] for it in slips if it[1].get("estimate") in METHODS)]
            several = (some for n in (2, 3, 4) for some in combinations(settings, n))
            found += self._tried(([*a, *b] for b, a in product(several, methods)), terms, wrong)
            found += self._tried(product(slips, settings * in_pairs), terms, wrong)
        if in_pairs and self.reach == "step" and not any(it.cost < 3 for it in found):
            # Fitting γ for every pair would take too long, so only the commonest habit gets it.
            for pair in (it for it in combinations(slips, 2) if it[0][1].keys() != it[1][1].keys()):
                is_usual = "cut-as-terminal" in dict(pair)
                way = terms if is_usual else terms.holding(gamma=nearest.gamma)
                found += self._tried([pair], way, wrong)
        return found or self._random_terminals(nearest, wrong)

    def _random_terminals(self, rule: Rule, wrong: Mask) -> list[MistakeFit]:
        """No log shows a terminal's random values, but each step into it misses by the same."""
        replay, owed = self.replay, self.replay.owed
        if not np.isnan(rule.initial) or np.any(wrong & ~owed.is_terminal):
            return []
        it = replay.worked(rule, rule.alpha.plain, rule.epsilon.plain)
        misses = ((it.value - it.new) / it.alpha)[wrong]
        slack = (replay.read(rule.form, rule.initial).slack / it.alpha)[wrong]
        reached = owed.episodes.steps["next_state"][owed.until[wrong] - 1]
        _, firsts, terminal = np.unique(reached, return_index=True, return_inverse=True)
        is_alike = np.all(np.abs(misses - misses[firsts][terminal]) <= 3 * slack.max(initial=0))
        theirs = rule._replace(form=self.right._replace(stops="never"))
        is_shown = is_alike and len(misses) >= len(firsts) + 3
        return [MistakeFit(("terminal-bootstrapped",), theirs, replay)] if is_shown else []

    def rivals(self, fitted: Rule, terms: Terms) -> list[str]:
        """The mistakes that a record which fits the right rule would fit too."""
        terms = terms._replace(allows_schedules=fitted.alpha.is_free or fitted.epsilon.is_free)
        terms = terms.holding(gamma=fitted.gamma, initial=fitted.initial)
        it, found = self.replay.read(self.right, fitted.initial), []
        has_choice = np.any((it.offered.sum(axis=0) > 1) & it.where["going-on"])
        for cause_id, change in self._mistakes(terms):
            form = self.right._replace(**change)
            is_core = change.keys() & _CORE or cause_id in _CORE_CAUSES
            is_loose = form.estimate in ("any", "ties-twice")
            if not is_core or is_loose or ("estimate" in change and not has_choice):
                continue
            if not self._is_the_same(form, fitted, terms) and (rule := self.fit(form, terms)):
                # It may only seem to fit, by needing values that the record does not give.
                checked = [self.replay.judge(each)[0].sum() for each in (rule, fitted)]
                found += [cause_id] * bool(4 * checked[0] >= checked[1])
        return found

    def _mistakes(self, terms: Terms) -> list[Mistake]:
        own, found = self.right.estimate, []
        for cause_id, change in mistakes(self.reach, Formula._fields).items():
            other = change.get("estimate")
            if other == "any" and own != "sample":
                cause_id = f"sample-for-{own}"
            is_possible = other not in READ_EPSILON[1:] or own == "expected"
            is_possible &= other not in METHODS or cause_id.endswith(f"-for-{own}")
            is_possible &= other is None or self.replay.owed.episodes.record.learns_q
            is_possible &= cause_id != "whole-numbers" or are_whole(self._written)
            # With a free α, these are just another α.
            is_alpha = cause_id in ("alpha-left-out", "weights-swapped")
            if is_possible and not (is_alpha and "alpha" not in terms.held):
                found.append((cause_id, change))
        return found

    def _is_the_same(self, form: Formula, rule: Rule, terms: Terms) -> bool:
        """Whether it is the right update at these settings, as γ left out is at γ = 1."""
        is_greedy = "epsilon" in terms.held and not self.replay.given_epsilon.any()
        if is_greedy and form.estimate in {*METHODS, *READ_EPSILON} - {self.right.estimate}:
            return True
        if form.state == "same" or form.reward == "none":
            return False
        part = self.replay.part(slice(200))
        it, rng = part.read(form, 0.0), np.random.default_rng(0)
        it = it._replace(old=rng.random(len(part)), q=rng.random(it.q.shape))
        numbers = rule.alpha.ends[1], rule.gamma
        own, right = (
            it.new(each, *numbers, it.estimate(each.estimate, rule.epsilon.ends[1]))
            for each in (form, self.right)
        )
        return bool(np.allclose(own, right, equal_nan=True))

    def _tried(self, groups: Iterable[Group], terms: Terms, wrong: Mask) -> Iterator[MistakeFit]:
        for group in map(dict, groups):
            form = self.right._replace(**{k: v for it in group.values() for k, v in it.items()})
            freed = terms._replace(held=terms.held - {it.removeprefix("another-") for it in group})
            freed = freed._replace(allows_schedules=not form.swaps_numbers)
            for way in _ways_to_end(form) if self.reach == "step" else [form]:
                if (rule := self.fit(way, freed)) and self._covers(rule, wrong):
                    yield MistakeFit(_named(list(group), rule), rule, self.replay)
                    break

    def _covers(self, rule: Rule, wrong: Mask) -> bool:
        """A rule explains nothing by needing values that the record does not give. Nor do whole
        numbers at α = 1, where right code may have them too."""
        if rule.form.table == "whole" and rule.alpha.ends[0] >= 0.9 and np.ptp(self._written):
            return False
        checked = self.replay.judge(rule)[0]
        needed = min(3, wrong.sum()) * (rule.form != self.right)
        return bool(checked.any() and np.sum(checked & wrong) >= needed)

    def _sampled(self, wrong: Mask) -> list[Replay]:
        """Ever more rows, and at last all."""
        owed, samples = self.replay.owed, []
        is_special = owed.is_last | owed.episodes.fell[owed.until - 1]
        kinds = np.ones_like(wrong), wrong, owed.is_terminal, is_special
        # A sample of zeros would let every rule through.
        is_telling = (np.nan_to_num(self._written) != 0) | wrong
        is_telling &= ~(owed.is_exempt | owed.is_chained | owed.is_hidden)
        for size in (it for it in SAMPLES if 4 * it < len(wrong)):
            rows = [np.arange(size), np.flatnonzero(wrong)[:20]]
            for chosen in (np.flatnonzero(kind & is_telling) for kind in kinds):
                rows.append(chosen[:: 1 + 2 * len(chosen) // size])
            samples.append(self.replay.part(np.unique(np.concatenate(rows))))
        return [*samples, self.replay]


def _named(ids: list[str], rule: Rule) -> tuple[str, ...]:
    if ids[-2:] == ["another-gamma", "another-alpha"]:
        return *ids[:-2], "another-alpha-and-gamma"
    renamed = {
        "another-gamma": "gamma-left-out" * (rule.gamma == 1),
        "another-alpha": "alpha-by-visits" * (rule.alpha.follows == "1/n"),
        "another-initial": "random-initial" * bool(np.isnan(rule.initial)),
    }
    return tuple(renamed.get(it) or it for it in ids)


def _ways_to_end(form: Formula) -> Iterator[Formula]:
    """A mistake may be in all updates, or only in the branch for an episode that goes on."""
    yield form
    if form.state == "same" and form.stops == "terminal":
        # Right code needs no test for the end while a terminal's values are 0.
        yield form._replace(stops="never")
    if form.ending == "estimate" and form.stops != "never":
        if form.reward != "step" or form.discount != "times":
            yield form._replace(ending="target")
        if form.combine != "toward":
            yield form._replace(ending="update")
