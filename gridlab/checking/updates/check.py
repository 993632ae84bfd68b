"""Judges a record's updates as those of one method: are they right, and if not, why?"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from gridlab.checking.grammar import READ_EPSILON, Formula
from gridlab.checking.updates.choices import judge_choices
from gridlab.checking.updates.episodes import Episodes
from gridlab.checking.updates.findings import Fault, Findings
from gridlab.checking.updates.fitting import Terms, given_rule, nearest, with_held
from gridlab.checking.updates.replay import Offered, Replay, Rule
from gridlab.checking.updates.schedules import Schedule
from gridlab.checking.updates.search import MistakeFit, Search
from gridlab.checking.updates.timing import (
    Owed,
    Timing,
    is_as_asked,
    likeliest,
    mistaken_timings,
    sound_timings,
)
from gridlab.methods.exact.cancelling import Poll, never
from gridlab.methods.policies import Mask
from gridlab.methods.records import NONE
from gridlab.methods.setup import Setup

MOST_TIMINGS = 4  # in which mistakes are looked for
ANY_GAMMA = (0.995, 0.9999, 0.975, *(it / 100 for it in range(97, 0, -1)))


class Examination:
    """α, ε, n and the initial value are held only where `setup` gives them. γ is the world's,
    unless it is given or `fits_gamma`."""

    def __init__(
        self, episodes: Episodes, setup: Setup, fits_gamma: bool = False, cancelled: Poll = never
    ) -> None:
        self.episodes, self.setup, self._cancelled = episodes, setup, cancelled
        self.terms = _terms(episodes, setup, fits_gamma)
        estimate = setup.method.estimate
        self._right = Formula(estimate if estimate in ("max", "expected") else "sample")
        self._sound = list(sound_timings(episodes, setup))
        self._timings = self._likeliest([it for it in self._sound if is_as_asked(it, setup)])
        self._searches: dict[tuple[Timing, Offered], Search] = {}

    @cached_property
    def fitted(self) -> tuple[Search, Rule] | None:
        """The first sound way of making the method's updates that gives every value."""
        terms, loose = self.terms._replace(other_gammas=ANY_GAMMA), None
        for offered in self._readings():
            for search in self._without_strays(self._timings, offered):
                if rule := search.fit(self._right, terms):
                    if not np.isnan(rule.initial) or terms.holds_initial:
                        return search, rule
                    loose = loose or (search, rule)  # it leaves rows unchecked
        return loose

    @property
    def has_strays(self) -> bool:
        return not any(self._without_strays(self._timings))

    @property
    def is_prompt(self) -> bool:
        """Whether it writes only to the entry of the step that it has just taken."""
        return Timing() in self._sound and any(self._without_strays([Timing()]))

    def findings(self, in_pairs: bool = True) -> Findings:
        doubts: list[str] = []
        explanations: list[MistakeFit] = []
        if self.fitted is None:
            search, rule, explanations = self._explained(in_pairs)
        else:
            search, rule = self.fitted
            if np.isnan(rule.initial) and not self.terms.holds_initial:
                rule, explanations, doubts = self._with_one_initial(search, rule)
        replay = search.replay
        if explanations:
            replay, rule = self._mended(explanations[0], replay, rule)

        checked, wrong = replay.judge(rule)
        is_clean = not explanations and not wrong.any()
        cuts = search.stopped_at_cuts(rule, replay) if is_clean else wrong & False
        if cuts.sum() > (search.reach == "step"):
            stopping = rule._replace(form=rule.form._replace(stops="cut"))
            wrong, explanations = cuts, [MistakeFit(("cut-as-terminal",), stopping, replay)]
        tests = _tests(replay, rule)
        is_open = tests | self.episodes.tests[1]
        choices = judge_choices(
            self.episodes, self.setup, rule.initial, is_open, replay.offered == "all"
        )
        fault = _first_fault(replay, rule, wrong, explanations)
        rivals = [] if fault else [*doubts, *search.rivals(rule)]
        # An idle episode that no rule would have changed is as right as any.
        checked |= (self.episodes.tests[0] & ~tests)[replay.owed.step]
        found = checked, wrong, explanations, tests, choices, fault, rivals
        return Findings(self.setup, replay, self.terms, rule, *found)

    def _likeliest(self, timings: list[Timing]) -> list[Timing]:
        return timings if len(timings) == 1 else likeliest(self.episodes, timings)

    def _search(self, timing: Timing, offered: Offered = "all") -> Search:
        if (timing, offered) not in self._searches:
            replay = Replay.of(Owed(self.episodes, timing), self.setup, offered)
            self._searches[timing, offered] = Search(
                replay, self._right, self.terms, self._cancelled
            )
        return self._searches[timing, offered]

    def _without_strays(self, timings: list[Timing], offered: Offered = "all") -> Iterator[Search]:
        searches = (self._search(timing, offered) for timing in timings)
        return (it for it in searches if len(it.replay) and not len(it.replay.owed.strays))

    def _readings(self) -> list[Offered]:
        taken, offered = self.episodes.ever_taken, self.episodes.offered
        leaves_out = np.any((taken != offered)[taken.any(axis=1)])
        return (
            ["all", "taken", "between"]
            if leaves_out and self._right.estimate != "sample"
            else ["all"]
        )

    def _explained(self, in_pairs: bool) -> tuple[Search, Rule, list[MistakeFit]]:
        """The sound rule that holds longest, and the simplest mistakes that explain everything."""
        searches = [*self._without_strays(self._timings[:MOST_TIMINGS])]
        if self.setup.method.reach == "step" and searches:
            # Others account for the same writes only by chance, unless they need not all be made.
            searches = [
                it
                for it in searches
                if it.replay.owed.timing[:3] == searches[0].replay.owed.timing[:3]
            ]
        others = (self._search(it) for it in [*self._timings, *self._sound])
        searches = searches or [next(it for it in others if len(it.replay))]
        terms = self.terms._replace(allows_random=not self.episodes.starts_level())
        rules = [self._nearest(it.replay, terms) for it in searches]
        found: list[MistakeFit] = []
        for search, rule in zip(searches, rules, strict=True):
            search.terms = terms
            if not len(search.replay.owed.strays) and not any(it.cost < 1.5 for it in found):
                found += search.explanations(rule, in_pairs and not found)
        if not found and len(self._readings()) > 1 and not self.has_strays:
            (search := self._search(searches[0].replay.owed.timing, "taken")).terms = terms
            found = search.explanations(self._nearest(search.replay, terms), in_pairs=False)
        found += self._of_other_timings(terms)

        least, simplest = min((it.cost for it in found), default=0), dict[tuple, MistakeFit]()
        for it in found:
            if it.cost <= least or it.cause_ids in (("whole-numbers",), ("alpha-gamma-swapped",)):
                simplest.setdefault(it.cause_ids, it)
        reaches = (_reach(it.replay, rule) for it, rule in zip(searches, rules, strict=True))
        best = int(np.argmax(list(reaches)))
        return searches[best], rules[best], list(simplest.values())

    def _nearest(self, replay: Replay, terms: Terms) -> Rule:
        """With the script's own γ and α, where it declares them."""
        declared = {it.parameter: it.value for it in reversed(self.episodes.record.declared)}
        rule = nearest(
            replay,
            self._right,
            terms._replace(holds_gamma=terms.holds_gamma or "gamma" in declared),
        )
        alpha = declared.get("alpha", 0)
        is_other = rule.alpha.follows in (None, "given") and not np.isclose(
            rule.alpha.at(0), alpha, 0.05
        )
        if 0 < alpha <= 1 and is_other and not terms.holds_alpha:
            own = rule._replace(alpha=_constant(alpha, replay))
            # Unless the record bears another out for long, the first wrong update is against it.
            return own if _reach(replay, rule) < 30 else rule
        return rule

    def _of_other_timings(self, terms: Terms) -> Iterator[MistakeFit]:
        """The right update, but of other steps than are owed one."""
        asked = [it for it in self._sound if is_as_asked(it, self.setup) and not it.waits]
        cause_id = "another-visits" if self.setup.method.reach == "episode" else "another-n"
        timings = {cause_id: [it for it in self._sound if not is_as_asked(it, self.setup)]}
        for timing in asked:
            for cause_id, mistaken in mistaken_timings(timing, self.setup):
                timings.setdefault(cause_id, []).append(mistaken)
        for cause_id, some in timings.items():
            for search in self._without_strays(likeliest(self.episodes, some)[:MOST_TIMINGS]):
                rule = search.fit(self._right, terms)
                if rule and search.replay.judge(rule)[0].sum() >= 3:
                    yield MistakeFit((cause_id,), rule, search.replay)
                    break

    def _with_one_initial(
        self, search: Search, fitted: Rule
    ) -> tuple[Rule, list[MistakeFit], list[str]]:
        """Unknown initial values leave rows unchecked, so a rule that checks them all is better."""
        starts_level = self.episodes.starts_level()
        search.terms = self.terms._replace(allows_random=False)
        strict = nearest(search.replay, self._right, search.terms)
        explanations = search.explanations(strict, in_pairs=starts_level)
        if explanations or (starts_level and search.replay.judge(strict)[1].sum() <= 2):
            return strict, explanations, []
        return fitted, [], ["another-initial"] * starts_level

    def _mended(self, theirs: MistakeFit, replay: Replay, rule: Rule) -> tuple[Replay, Rule]:
        """The right rule with the numbers of the mistaken one, which are the script's own."""
        mended, own = theirs.rule._replace(form=self._right), theirs.replay
        if own.owed.timing not in self._timings:
            own, alpha = replay, theirs.rule.alpha
            if alpha.follows == "1/n":
                alpha = Schedule(1 / own.counters["visit"], 1 / own.counters["visit"], "1/n")
            else:
                places = np.searchsorted(theirs.replay.owed.t, own.owed.t).clip(
                    max=len(alpha.low) - 1
                )
                alpha = Schedule(alpha.low[places], alpha.high[places], alpha.follows)
            mended = mended._replace(alpha=alpha, epsilon=rule.epsilon)
        mended = with_held(own, mended, self.terms)
        if not own.holds(mended):
            replay, rule = own, mended
        if theirs.rule.form.estimate not in READ_EPSILON:
            rule = rule._replace(epsilon=given_rule(replay, self._right, self.terms).epsilon)
        return replay, rule


def _terms(episodes: Episodes, setup: Setup, fits_gamma: bool) -> Terms:
    given, record, values = setup.given, episodes.record, episodes.new[:-1]
    holds_gamma = "gamma" in given or not fits_gamma
    declared = (
        it.value for it in record.declared if it.parameter == "gamma" and 0 <= it.value <= 1
    )
    gamma = setup.gamma(record.world)
    terms = Terms(
        gamma if holds_gamma else next(declared, gamma),
        np.nan if setup["initial"] == "random" else float(setup["initial"] or 0),
        holds_alpha="alpha" in given,
        holds_gamma=holds_gamma,
        holds_epsilon="epsilon" in given or setup.get("behaviour") == "random",
        holds_initial="initial" in given or not np.isnan(record.initial).any(),
        # A script's unknown values are its dictionary's default.
        allows_random=episodes.is_log or not episodes.starts_level(),
    )
    if not terms.holds_initial and episodes.is_log and len(values) > 2 and not np.ptp(values):
        return terms._replace(initial=float(values[0]), holds_initial=True)  # it has never changed
    return terms


def _constant(value: float, replay: Replay) -> Schedule:
    return Schedule(np.full(len(replay), value), np.full(len(replay), value))


def _reach(replay: Replay, rule: Rule) -> int:
    """The step after which the first fault shows."""
    owed = replay.owed
    times = np.append(owed.t[replay.judge(rule)[1]], owed.episodes.record.writes["t"][owed.strays])
    return int(times.min(initial=len(owed.episodes.steps) + 1))


def _tests(replay: Replay, rule: Rule) -> Mask:
    """The steps of episodes that changed nothing, though the rule would have."""
    episodes, step = replay.owed.episodes, replay.owed.step
    if not episodes.tests[0].any():
        return episodes.tests[0]
    unexempt = replace(replay, is_exempt=~episodes.tests[0][step])
    alpha = rule.alpha._replace(low=rule.alpha.high) if rule.alpha.is_free else rule.alpha
    wrong = unexempt.judge(rule._replace(alpha=alpha))[1]
    return episodes.in_episode(np.bincount(step, wrong, len(episodes.steps)) > 0)


def _first_fault(
    replay: Replay, rule: Rule, wrong: Mask, explanations: list[MistakeFit]
) -> Fault | None:
    owed, episodes = replay.owed, replay.owed.episodes
    causes, column = [it.cause_ids for it in explanations], "value"
    if episodes.flags is not None:
        column, wrong, causes = _with_columns(replay, rule, wrong, causes)
    repeats = (episodes.taken == episodes.actions)[~episodes.is_last]
    if causes == [("drawn-again",)] and len(repeats) >= 10 and repeats.all():
        causes = [("action-not-advanced",)]

    writes, count = episodes.record.writes, int(wrong.sum()) + len(owed.strays)
    stray_at = int(writes["t"][owed.strays[0]]) if len(owed.strays) else None
    rows = np.flatnonzero(wrong)
    is_first = stray_at is not None and (not len(rows) or stray_at <= owed.t[rows[0]])
    if is_first or (stray_at is not None and owed.timing.n == 1 and not causes):
        write = int(owed.strays[0])
        t = min([int(writes["t"][write]), *owed.t[rows[:1]].tolist()])
        entry = int(episodes.record.written[write])
        return Fault(t, NONE, entry, write, "entry", causes or _stray_causes(episodes, owed), count)
    if not len(rows):
        return None
    # Of updates that follow one step, the first that was made, or else that with fewest rewards.
    rows = rows[(owed.t[rows] == owed.t[rows[0]]) & (owed.position[rows] == owed.position[rows[0]])]
    row = int(rows[np.argmin(owed.until[rows] - owed.first[rows])])
    entry = int(episodes.record.entries[owed.first[row]])
    return Fault(int(owed.step[row]) + 1, row, entry, int(owed.writer[row]), column, causes, count)


def _stray_causes(episodes: Episodes, owed: Owed) -> list[tuple[str, ...]]:
    if owed.timing.n > 1:
        return []
    writes = episodes.record.writes[episodes.changes]
    steps = (writes["t"] - 1).clip(0)
    suspects = {
        "state-not-advanced": episodes.steps["state"][episodes.begin[steps]],
        "state-advanced-early": episodes.steps["next_state"][steps],
    }
    fitting = [it for it, states in suspects.items() if np.all(writes["state"] == states)]
    keeps_action = np.all(writes["action"] == episodes.actions[steps])
    return [(fitting[0] if keeps_action and len(fitting) == 1 else "wrong-entry",)]


def _with_columns(
    replay: Replay, rule: Rule, wrong: Mask, causes: list[tuple[str, ...]]
) -> tuple[str, Mask, list[tuple[str, ...]]]:
    """A log can also be wrong in its column `terminated`, or in the A′ that it announces."""
    episodes, steps = replay.owed.episodes, replay.owed.episodes.steps
    wrong_flag = (episodes.flags != episodes.ends) & ~episodes.is_unclear
    row = int(wrong_flag.argmax())
    cause, stops = ("cut-as-terminal", "cut")
    if episodes.ends[row] or episodes.fell[row]:
        cause, stops = (
            ("terminal-bootstrapped", "never")
            if episodes.ends[row]
            else ("fall-as-terminal", "fall")
        )

    if wrong.any():
        if wrong_flag.any() and causes and cause in causes[0]:
            wrong = wrong | wrong_flag
            return "terminated" if wrong_flag[wrong.argmax()] else "value", wrong, causes
        return "value", wrong, causes
    if wrong_flag.any():
        acted_on = rule._replace(form=rule.form._replace(stops=stops))  # type: ignore[arg-type]
        is_harmless = replay.judge(acted_on)[1][wrong_flag].any()
        return "terminated", wrong_flag, [("flag-only" if is_harmless else cause,)]
    announces = (steps["next_action"] != NONE) & ~episodes.is_last & ~episodes.tests[0]
    not_taken = announces & (steps["next_action"] != episodes.taken)
    return "next_action", not_taken & (rule.form.estimate == "sample"), [("drawn-again",)]
