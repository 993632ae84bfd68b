"""Searches the grammar for the simplest mistakes that explain every update of a record."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from gridlab.checking import grammar
from gridlab.checking.grammar import Formula, Mistake
from gridlab.checking.rounding import are_whole
from gridlab.checking.updates.episodes import Episodes
from gridlab.checking.updates.fitting import Terms, fit
from gridlab.checking.updates.replay import Replay, Rule
from gridlab.checking.updates.timing import WHOLE_EPISODE, Owed
from gridlab.methods.exact.cancelling import Poll, stop_if
from gridlab.methods.policies import Mask

SAMPLES = (100, 600)  # rows of each kind, on which a rule is tried before all of them
ROWS_FOR_A_PAIR = 10  # among so many pairs of mistakes, one may explain fewer rows by chance

# A record is a test of the rule only if it rules out mistakes in these parts.
_CORE = {"estimate", "state", "discount", "combine"}
_CORE_CAUSES = ("future-left-out", "reward-left-out", "never-updated", "reward-only")
_HABIT = "cut-as-terminal"  # as by `done = terminated or truncated`
_METHODS = {"max": "q-learning", "sample": "sarsa", "expected": "expected-sarsa"}
# The mistaken parts that give the right update at some value of γ or α.
_SAME_AT_GAMMA = {1.0: ("left-out", "once", "both", "reward", "difference")}
_SAME_AT_ALPHA = {
    1.0: (
        "target",
        "old-outside",
        "no-bracket",
        "rest-outside",
        "reward-outside",
        "target-outside",
    ),
    0.5: ("swapped",),
}


class MistakeFit(NamedTuple):
    cause_ids: tuple[str, ...]  # mistakes that were made together
    rule: Rule
    replay: Replay

    @property
    def cost(self) -> float:
        return len(self.cause_ids) + looseness(self.rule)

    @property
    def algorithm(self) -> str | None:
        """The one-step method for which it is right, if only its settings were mistaken."""
        form, owed = self.rule.form, self.replay.owed
        if owed.timing.n > 1 or not owed.episodes.record.learns_q:
            return None
        form = form._replace(discount="times") if form.discount == "left-out" else form
        return _METHODS.get(form.estimate) if form == Formula(form.estimate) else None


def looseness(rule: Rule) -> float:
    """How much a rule leaves open, where one mistake counts 1."""
    return (
        1.5 * np.isnan(rule.initial)
        + 0.1 * (rule.initial != 0)
        + 0.05 * (rule.gamma < 0.5)
        + 0.25 * (rule.alpha.is_free + rule.epsilon.is_free)
        + 0.5 * (rule.form.estimate == "any" or rule.form.table == "whole")
    )


class Search:
    def __init__(self, replay: Replay, right: Formula, terms: Terms, cancelled: Poll) -> None:
        self.replay, self.right, self.terms, self._cancelled = replay, right, terms, cancelled
        self.reach = {1: "step", WHOLE_EPISODE: "episode"}.get(replay.owed.timing.n, "n")
        self._written = replay.owed.episodes.new[replay.owed.writer]
        self._samples = self._sampled(np.zeros(len(replay), bool))

    def fit(self, form: Formula, terms: Terms) -> Rule | None:
        stop_if(self._cancelled)
        for rows in self._samples:
            if (rule := fit(rows, form, terms)) is None:
                break
            # If no one initial value fits these rows, none fits more.
            is_settled = terms.holds_initial or bool(np.isnan(rule.initial))
            terms = terms._replace(gamma=rule.gamma, initial=rule.initial, holds_initial=is_settled)
        return rule

    def explanations(self, nearest: Rule, in_pairs: bool = True) -> list[MistakeFit]:
        """All the simplest, likeliest first. `nearest` is the right rule that fits best."""
        wrong = self.replay.judge(nearest)[1]
        self._samples = self._sampled(wrong)
        settings = [
            Mistake(f"another-{key}", {f"holds_{key}": False})
            for key in ("gamma", "alpha", "epsilon", "initial")
            if getattr(self.terms, f"holds_{key}")
            and (key != "epsilon" or self.right.estimate == "expected")
            and (key != "initial" or np.isnan(self.replay.owed.episodes.record.initial).any())
        ]
        mistakes = self._mistakes()
        found = self._tried(([it] for it in [*mistakes, *settings]), self.terms, wrong)
        if not any(it.cost < 2 for it in found):
            methods = [[], *([it] for it in mistakes if it.change.get("estimate") in _METHODS)]
            several = (some for n in (2, 3, 4) for some in combinations(settings, n))
            groups = [[*method, *some] for some in several for method in methods]
            if in_pairs and wrong.sum() >= ROWS_FOR_A_PAIR:
                groups += [[one, other] for one in mistakes for other in settings]
            found += self._tried(groups, self.terms, wrong)
            in_pairs &= self.reach == "step"
            if in_pairs and not any(it.cost < 3 for it in found) and wrong.sum() >= ROWS_FOR_A_PAIR:
                pairs = [it for it in combinations(mistakes, 2) if _are_apart(*it)]
                terms = self.terms._replace(gamma=nearest.gamma, holds_gamma=True)
                found += self._tried(pairs, terms, wrong)
                if not found and not self.terms.holds_gamma:
                    # Fitting γ for every pair would take too long, so only the commonest gets it.
                    likely = (two for two in pairs if any(it.cause_id == _HABIT for it in two))
                    found = self._tried(likely, self.terms, wrong)
        found = found or self._random_terminals(nearest, wrong)
        whole = [it for it in found if it.cause_ids == ("whole-numbers",)]
        has_moved = np.any(self._written != self._written[0])
        whole = [it for it in whole if it.rule.alpha.ends[0] < 0.9 or not has_moved]
        if whole and has_moved:
            return whole  # with such an α, any other rule gives whole numbers only by coincidence
        least = min((it.cost for it in found), default=0)
        simplest: dict[tuple[str, ...], MistakeFit] = {}
        for it in found:
            if it.cost <= least or any(it is each for each in whole):
                simplest.setdefault(tuple(sorted(it.cause_ids)), it)
        return [*simplest.values(), *self._swapped(simplest.get(("another-alpha",)))]

    def _swapped(self, other_alpha: MistakeFit | None) -> list[MistakeFit]:
        """A record that never shows its γ cannot tell α and γ swapped from another α."""
        if other_alpha is None or not np.allclose(other_alpha.rule.alpha.ends, self.terms.gamma):
            return []
        rule = other_alpha.rule._replace(gamma=float(self.replay.given_alpha[0]))
        return [MistakeFit(("alpha-gamma-swapped",), rule, self.replay)] * self.replay.holds(rule)

    def rivals(self, fitted: Rule) -> list[str]:
        """The mistakes that a record which fits the right rule would fit too."""
        terms = self.terms._replace(
            gamma=fitted.gamma,
            initial=fitted.initial,
            holds_gamma=True,
            holds_initial=True,
            allows_schedules=fitted.alpha.is_free or fitted.epsilon.is_free,
        )
        updates = self.replay.read(self.right, fitted.initial).logged
        has_choice = np.any((updates.next_offered.sum(axis=0) > 1) & ~updates.is_terminal)
        owed = self.replay.owed  # the updates at a cut that cannot be checked may still look so
        unexempt = replace(self.replay, is_exempt=owed.episodes.tests[0][owed.step])
        found = ["cut-as-terminal"] * bool(self.stopped_at_cuts(fitted, unexempt).any())
        for mistake in self._mistakes():
            form = mistake.made_in(self.right)
            is_core = mistake.change.keys() & _CORE or mistake.cause_id in _CORE_CAUSES
            is_loose = form.estimate in ("any", "ties-twice")
            if not is_core or is_loose or ("estimate" in mistake.change and not has_choice):
                continue
            if not self._is_the_same(form, fitted) and (rule := self.fit(form, terms)):
                # It may only seem to fit, by needing values that the record does not give.
                checked = [self.replay.judge(it)[0].sum() for it in (rule, fitted)]
                found += [mistake.cause_id] * bool(4 * checked[0] >= checked[1])
        return found

    def stopped_at_cuts(self, fitted: Rule, replay: Replay) -> Mask:
        """At a cut Sarsa's A′ is unknown, so any estimate between the next values passes. These are
        the updates whose estimate is a 0 that is none of them."""
        stopping = fitted._replace(form=self.right._replace(stops="cut"))
        if self.right.estimate != "sample" or self.reach == "episode" or not replay.holds(stopping):
            return np.zeros(len(replay), bool)
        low, high = replay.read(self.right, fitted.initial)[1:3]
        values = zip(low.next_values, high.next_values, strict=True)
        return np.asarray(np.all([replay.judge(fitted, it)[1] for it in values], axis=0))

    def _mistakes(self) -> list[Mistake]:
        hidden = set() if are_whole(self._written) else {"whole-numbers"}
        if not self.terms.holds_alpha:
            hidden |= {"alpha-left-out", "weights-swapped"}  # they are just another α
        mistakes = grammar.mistakes(self.right.estimate, self.reach)
        if not self.replay.owed.episodes.record.learns_q:
            hidden |= {it.cause_id for it in mistakes if "estimate" in it.change}
        return [it for it in mistakes if it.cause_id not in hidden]

    def _is_the_same(self, form: Formula, rule: Rule) -> bool:
        """Whether it is the right update at these settings, as γ left out is at γ = 1."""
        is_greedy = self.terms.holds_epsilon and not self.replay.given_epsilon.any()
        if is_greedy and form.estimate != self.right.estimate:
            return form.estimate in (*_METHODS, *grammar.READ_EPSILON)
        if form.estimate == "mean" and self.right.estimate == "expected":
            return bool(rule.epsilon.low.min() == 1)
        if form.reward == "own":
            return bool(np.all(self.replay.owed.until == self.replay.owed.first + 1))
        is_same = form.discount in _SAME_AT_GAMMA.get(rule.gamma, ())
        is_same |= rule.gamma == 0 and form.combine == "toward" and form.reward == "step"
        return is_same or form.combine in _SAME_AT_ALPHA.get(rule.alpha.ends[1], ())

    def _tried(
        self, groups: Iterable[Sequence[Mistake]], terms: Terms, wrong: Mask
    ) -> list[MistakeFit]:
        found = []
        for group in groups:
            changes = {key: value for it in group for key, value in it.change.items()}
            form = self.right._replace(**{k: v for k, v in changes.items() if k in Formula._fields})
            freed = terms._replace(**{k: v for k, v in changes.items() if k in Terms._fields})
            for way in _ways_to_end(form) if self.reach == "step" else [form]:
                if (rule := self.fit(way, freed)) and self._covers(rule, wrong):
                    found.append(MistakeFit(self._named(group, rule), rule, self.replay))
                    break
        return found

    def _covers(self, rule: Rule, wrong: Mask) -> bool:
        """A rule explains nothing by needing values that the record does not give."""
        checked = self.replay.judge(rule)[0]
        if rule.form == self.right:
            return bool(checked.any())
        return bool(np.sum(checked & wrong) >= min(3, wrong.sum()) and checked.any())

    def _named(self, group: Sequence[Mistake], rule: Rule) -> tuple[str, ...]:
        ids = [it.cause_id for it in group]
        alpha, given = rule.alpha.ends[0], self.replay.given_alpha[0]
        if ids[-2:] == ["another-gamma", "another-alpha"]:
            is_swapped = np.allclose((alpha, rule.gamma), (self.terms.gamma, given))
            return *ids[:-2], "alpha-gamma-swapped" if is_swapped else "another-alpha-and-gamma"
        if ids == ["another-gamma"] and alpha == self.terms.gamma and rule.gamma < min(alpha, 0.5):
            return ("alpha-gamma-swapped",)
        renamed = {
            "another-gamma": "gamma-left-out" * (rule.gamma == 1),
            "another-alpha": "alpha-by-visits" * (rule.alpha.follows == "1/n"),
            "another-initial": "random-initial" * bool(np.isnan(rule.initial)),
        }
        return tuple(renamed.get(it) or it for it in ids)

    def _random_terminals(self, nearest: Rule, wrong: Mask) -> list[MistakeFit]:
        """No log shows a terminal's random values, but the first step into it gives them away."""
        replay, episodes = self.replay, self.replay.owed.episodes
        if not episodes.is_log or not np.isnan(nearest.initial) or np.any(wrong & ~episodes.ends):
            return []
        first, terminals = episodes.record.initial.copy(), episodes.steps["next_state"]
        states, places = np.unique(terminals[wrong], return_index=True)
        for state, row in zip(states, np.flatnonzero(wrong)[places], strict=True):
            it = replay.worked_row(nearest, row)
            first[state] = (self._written[row] - it.new) / (it.alpha * nearest.gamma or np.nan)
        episodes = Episodes(replace(episodes.record, initial=first), episodes.flags)
        episodes.errors *= 3 / nearest.alpha.ends[1]
        replay = replace(replay, owed=Owed(episodes, replay.owed.timing))
        rule = nearest._replace(form=self.right._replace(stops="never"))
        if wrong.sum() < len(states) + 3 or not replay.holds(rule):
            return []
        return [MistakeFit(("terminal-bootstrapped",), rule, self.replay)]

    def _sampled(self, wrong: Mask) -> list[Replay]:
        """Ever more rows, and at last all."""
        owed, samples = self.replay.owed, []
        is_special = (owed.episodes.is_last | owed.episodes.fell)[owed.until - 1]
        kinds = np.ones_like(wrong), wrong, owed.is_terminal, is_special
        # A sample of zeros would let every rule through.
        is_telling = (np.nan_to_num(self._written) != 0) | wrong
        is_telling &= ~(self.replay.is_exempt | owed.is_chained | owed.is_hidden)
        for size in (it for it in SAMPLES if 4 * it < len(wrong)):
            rows = [np.arange(size), np.flatnonzero(wrong)[:20]]
            for chosen in (np.flatnonzero(kind & is_telling) for kind in kinds):
                rows.append(chosen[:: 1 + 2 * len(chosen) // size])
            samples.append(self.replay.part(np.unique(np.concatenate(rows))))
        return [*samples, self.replay]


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


def _are_apart(one: Mistake, other: Mistake) -> bool:
    return one.change.keys() != other.change.keys()
