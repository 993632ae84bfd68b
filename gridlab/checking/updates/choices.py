"""Whether actions were chosen as a policy that prefers high values would, allowing for chance."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gridlab.checking.causes import CAUSES
from gridlab.checking.updates.episodes import Episodes
from gridlab.checking.updates.replay import given_epsilons
from gridlab.checking.verdict import Result, Verdict
from gridlab.language import format_number, tr
from gridlab.methods.policies import Mask, greedy_mask
from gridlab.methods.setup import Setup

Array = np.ndarray

# Correct code gives such evidence less often than this.
CERTAIN, SUSPICIOUS = 1e-7, 1e-4
MOSTLY_RANDOM = 0.6  # an ε from which a reversed test is the likelier reason
FEWEST_TELLING = 100  # choices between unequal values, in a run too long to be worked by hand
BLIND = 0.9  # an ε from which the best action is hardly taken more than any other
SHUNNED = 20  # times that an action was the only best one, and was not taken
SPLITS = (0.01, 0.03, 0.1, 0.3, 0.5)  # the shares of a run that may count as its beginning


class Choices(NamedTuple):
    result: Result
    cause_id: str | None
    sentences: list[str]
    epsilon: float | None = None  # the share of random actions; of a falling one, at the end

    def verdict(self) -> Verdict:
        """For choices that are not right."""
        if self.result == "undecided" or self.cause_id is None:
            return Verdict("undecided", tr("The choice of actions is in doubt."), self.sentences)
        cause = CAUSES[self.cause_id]
        headline = tr("The choice of actions is wrong: {cause}.", cause=tr(cause.name))
        advice = [tr(cause.advice)]
        return Verdict("wrong", headline, self.sentences, [], advice, self.cause_id, cause.name)


class _Doubt(NamedTuple):
    chance: float  # that correct code would give such evidence
    cause_id: str
    sentence: str
    suspicious: float = SUSPICIOUS  # the chance below which it leaves the verdict undecided


@np.errstate(invalid="ignore")
def judge_choices(
    episodes: Episodes, setup: Setup, initial: float, is_open: Mask, has_all_actions: bool
) -> Choices:
    """`is_open` marks the steps of tests. Without `has_all_actions`, the updates have shown that
    the code leaves some out."""
    world, steps, actions = episodes.record.world, episodes.steps, episodes.actions
    if not episodes.record.learns_q:
        return Choices("right", None, [])
    states, t = steps["state"], np.arange(len(steps))
    follows, before = t != episodes.begin, episodes.after(t - 1)
    q, errors = (it.T for it in episodes.rows(states, episodes.after(t), initial))
    # The choice may have been made before the last update, as Sarsa's is.
    earlier = episodes.rows(states, before, initial)[0].T
    is_open = is_open | (follows & np.any(greedy_mask(earlier) != greedy_mask(q), axis=1))
    is_open |= ~episodes.offered.all(axis=1)[states]
    is_open |= ~follows & setup.method.starts_anywhere
    # Values that differ only by rounding count as tied.
    best = q.max(axis=1, keepdims=True)
    q = np.where(is_open[:, None], np.nan, np.where(q >= best - 2 * errors, best, q))

    names = [tr(action.name) for action in world.actions]
    is_best = q == best
    shunned = is_best & ~episodes.ever_taken[states]
    shunned &= (shunned == is_best).all(axis=1, keepdims=True)
    never = (shunned.sum(axis=0) >= SHUNNED) & ~episodes.ever_taken.any(axis=0)
    if never.any() and setup.get("behaviour") != "random":
        action = int(never.argmax())
        text = tr(
            "It never takes {action}, though that had the highest value in {count:,} choices.",
            action=names[action],
            count=shunned[:, action].sum(),
        )
        is_allowed = world.allowed[states, action].any()
        found = Choices("wrong" if is_allowed else "undecided", "action-never-taken", [text])
    else:
        found = None
        # A state where the best action is never taken seems to lack it, as under an action mask.
        is_masked = np.bincount(states, shunned.any(axis=1), len(episodes.offered)) >= SHUNNED
        q[is_masked[states] | ~(episodes.ever_taken.all(axis=1)[states] | has_all_actions)] = np.nan
    behind = episodes.rows(np.roll(states, 1), before, initial)[0].T
    behind[~follows] = np.nan
    epsilons = given_epsilons(setup, episodes.number)
    judged = _judged(q, actions, setup, epsilons=epsilons, q_behind=behind, names=names)
    if setup.method.starts_anywhere and judged.cause_id != "takes-worst":
        return Choices("right", None, [])  # it has no ε
    return found or judged


def _judged(
    q: Array,
    actions: Array,
    setup: Setup,
    *,
    epsilons: Array,
    q_behind: Array,
    names: list[str],
) -> Choices:
    """`q` is [row, action]: the values from which each of `actions` was chosen, with NaN where
    they are not known. Values that differ only by rounding must be equal. `epsilons` is what the
    setup's decay gives each row, and `q_behind` holds the values of the state before."""
    known = np.isfinite(q).all(axis=1)
    seen = _Seen(q[known], actions[known])
    is_held = setup.get("behaviour") == "random" or "epsilon" in setup.given
    doubts = [*seen.worst(), *seen.never_drawn(names)]
    place = 0 if seen.follows_more_than_worst(q_behind[known]) else len(doubts)
    doubts[place:place] = seen.behind(q_behind[known])
    if setup.get("behaviour") != "softmax":
        doubts += seen.against(epsilons[known]) if is_held else seen.unprompted()

    if doubt := next((it for it in doubts if it.chance < CERTAIN), None):
        return Choices("wrong", doubt.cause_id, [doubt.sentence])
    if doubt := next((it for it in doubts if it.chance < it.suspicious), None):
        is_by_chance = is_held or doubt.cause_id != "epsilon-reversed"
        advice = [tr("That may be chance. Run more episodes.")] * is_by_chance
        return Choices("undecided", doubt.cause_id, [doubt.sentence, *advice])
    if len(seen.q) >= 200 and len(seen.telling) < FEWEST_TELLING:
        text = tr("Its values were nearly always tied, so its choices show little. Run for longer.")
        return Choices("undecided", None, [text])
    if not is_held and setup.get("behaviour") != "softmax" and seen.ends_blind():
        text = tr(
            "To the end, it took the best action hardly more often than a random choice would. "
            "Look at the line that chooses the greedy action, or explore less."
        )
        return Choices("undecided", None, [text])
    return Choices("right", None, *seen.summary())


class _Seen:
    def __init__(self, q: Array, actions: Array) -> None:
        self.q, self.actions, self.rows = q, actions, np.arange(len(q))
        self.best = q == q.max(axis=1, keepdims=True)
        self.explored = ~self.best[self.rows, actions]
        # The chance that a random action is not a greedy one. A row of ties tells nothing.
        self.shows = 1 - self.best.mean(axis=1)
        self.telling = np.flatnonzero(self.shows > 0)

    def epsilon(self, rows: Array) -> float:
        return min(1.0, float(self.explored[rows].sum() / (self.shows[rows].sum() or 1)))

    def ends_blind(self) -> bool:
        last = self._ends()[1]
        return len(last) >= FEWEST_TELLING and self.epsilon(last) > BLIND

    def summary(self) -> tuple[list[str], float | None]:
        if len(self.telling) < 100:
            return [], None
        if self._trend(falls=True) < SUSPICIOUS:
            first, last = (self.epsilon(it) for it in self._ends())
            text = tr("Its choices fit an ε that falls from about {first} to {last}.")
            return [text.format(first=_rough(first), last=_rough(last))], round(last, 2)
        epsilon = self.epsilon(self.telling)
        text = tr("Its choices fit an ε of about {epsilon}.", epsilon=_rough(epsilon))
        return [text], round(epsilon, 2)

    def worst(self) -> Iterator[_Doubt]:
        """Not even a random policy prefers the worst action to the best."""
        rows = self.telling
        worst = (self.q == self.q.min(axis=1, keepdims=True))[rows]
        count = int(worst[np.arange(len(rows)), self.actions[rows]].sum())
        # Exploring only among the other actions raises each one's share.
        shares = worst.sum(axis=1) / np.maximum(self.q.shape[1] - 1, worst.sum(axis=1) + 1)
        yield _Doubt(
            _at_least(count, shares),
            "takes-worst",
            tr(
                "Where the values differed, it took the lowest in {count:,} of {total:,} choices.",
                count=count,
                total=len(rows),
            ),
        )

    def follows_more_than_worst(self, q: Array) -> bool:
        """The best action by `q` may be this state's worst. Where just one is taken, which?"""
        is_best = q[self.rows, self.actions] == q.max(axis=1)
        is_worst = self.q[self.rows, self.actions] == self.q.min(axis=1)
        rows = np.isfinite(q).all(axis=1) & (self.shows > 0)
        return bool(is_best[rows].sum() > is_worst[rows].sum())

    def behind(self, q: Array) -> Iterator[_Doubt]:
        """Where the state before has other greedy actions, whose does it take?"""
        best = q == q.max(axis=1, keepdims=True)
        rows = np.flatnonzero(best.any(axis=1) & ~np.any(best & self.best, axis=1))
        theirs = best[rows, self.actions[rows]]
        is_either = theirs | ~self.explored[rows]
        sizes = best[rows].sum(axis=1), self.best[rows].sum(axis=1)
        shares = np.maximum(sizes[0] / (sizes[0] + sizes[1]), 0.6)[is_either]
        # A policy that prefers the worst action often agrees with the state before by accident.
        count = int(theirs.sum()) if theirs.sum() > 0.5 * len(rows) else 0
        yield _Doubt(
            _at_least(count, shares),
            "chooses-in-old-state",
            tr(
                "Where the state before had another best action, it took that one in {count:,} of "
                "{total:,} choices.",
                count=count,
                total=len(rows),
            ),
            suspicious=0.01,
        )

    def never_drawn(self, names: list[str]) -> Iterator[_Doubt]:
        count = self.q.shape[1]
        drawn = np.bincount(self.actions[self.explored], minlength=count)
        for action in np.flatnonzero(drawn == 0).tolist():
            # Softmax may shun a bad action, so only the draws of one that is no better count.
            is_as_good = self.q[:, action] >= self.q[self.rows, self.actions]
            rows = self.explored & is_as_good & ~self.best[:, action]
            if self._draws_evenly(action):
                rows = self.explored & ~self.best[:, action]
            chance = float(np.prod(1 - 1 / (count * self.shows[rows]).clip(min=2)))
            ties = self.actions[self.shows == 0]
            if action not in self.actions and len(ties):
                # Among ties, all but the usual choice were drawn at random.
                chance *= (1 - 1 / count) ** (len(ties) - np.bincount(ties).max())
            text = tr("It explores with the other actions, but never with {action}.")
            text = text.format(action=names[action])
            # Until an action has been drawn, nothing shows that it can be.
            yield _Doubt(chance * count, "action-never-drawn", text, suspicious=0.8)

    def _draws_evenly(self, without: int = -1) -> bool:
        """Whether it explores with the worst action as often as with any, as softmax does not."""
        rows = np.flatnonzero(self.explored)
        q = np.where(np.arange(self.q.shape[1]) == without, np.nan, self.q[rows])
        is_worst = q[np.arange(len(rows)), self.actions[rows]] == np.fmin.reduce(q, axis=1)
        even = 1 / max(self.q.shape[1] - 1 - (without >= 0), 1)
        return bool(len(rows) >= 30 and is_worst.mean() >= even - 2 / np.sqrt(len(rows)))

    def against(self, epsilons: Array) -> Iterator[_Doubt]:
        """Holds the share of random actions to the ε that was given, from which it may decay."""
        rows = self.telling
        if not len(rows):
            return
        count, found = int(self.explored.sum()), self.epsilon(rows)
        text = tr(
            "About {share:.0%} of its actions were random, where ε = {epsilon} was given.",
            share=found,
            epsilon=format_number(epsilons[0]),
        )
        is_reversed = abs(found - (1 - epsilons.mean())) < 0.25 * abs(1 - 2 * epsilons.mean())
        cause = "epsilon-reversed" if is_reversed else "another-epsilon"
        # Code that explores only among the other actions shows all of its ε.
        yield _Doubt(_at_least(count, epsilons[rows]), cause, text)
        chance = _at_most(count, (epsilons * self.shows)[rows])
        if not count:
            yield _Doubt(chance, "never-explores", text)
        elif self._trend(falls=True) > 0.01:
            first = self._ends()[0]
            early = _at_most(int(self.explored[first].sum()), (epsilons * self.shows)[first])
            yield _Doubt(chance if early < 0.01 else max(chance, CERTAIN), cause, text)

    def unprompted(self) -> Iterator[_Doubt]:
        """With no ε given, any is allowed. But it does not rise, and is seldom high for good."""
        first, last = self._ends()
        early, late = self.epsilon(first), self.epsilon(last)
        if late < MOSTLY_RANDOM or not self._draws_evenly():
            return
        if early < late / 2:
            text = tr(
                "It grew more random as it learned: ε rose from about {first} to {last}.",
                first=_rough(early),
                last=_rough(late),
            )
            yield _Doubt(self._trend(falls=False), "epsilon-reversed", text)
        if self._trend(falls=True) > SUSPICIOUS:
            text = tr(
                "About {share:.0%} of its actions were random, to the end. That is right if you "
                "meant it, and is also what a reversed test against ε does. "
                "Give your ε (--epsilon).",
                share=self.epsilon(self.telling),
            )
            chance = _at_least(int(self.explored.sum()), 0.5 * self.shows[self.telling])
            yield _Doubt(max(chance, CERTAIN), "epsilon-reversed", text)

    def _ends(self) -> tuple[Array, Array]:
        count = len(self.telling)
        return self.telling[: count // 10 + 1], self.telling[count - count // 4 - 1 :]

    def _trend(self, falls: bool) -> float:
        """The chance that a steady ε would put so much of its exploring at one end."""
        explored = self.explored[self.telling]
        marks = explored if falls else ~explored
        counts = (int(share * len(marks)) for share in SPLITS)
        return len(SPLITS) * min(_crowded(marks, count) for count in counts)


def _crowded(marks: Array, count: int) -> float:
    """The chance that a shuffle leaves as many of the marks among the first `count` places."""
    from scipy.special import gammaln

    def ways(n: int, k: Array | int) -> Array:
        return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))

    total = int(marks.sum())
    found = np.arange(marks[:count].sum(), min(count, total) + 1)
    logs = ways(total, found) + ways(len(marks) - total, count - found) - ways(len(marks), count)
    return float(np.exp(logs).sum())


def _at_least(count: int, chances: Array) -> float:
    """Of so many successes. Unequal chances only make the tails thinner than this."""
    from scipy.special import bdtrc

    return float(bdtrc(count - 1, len(chances), chances.mean())) if count else 1.0


def _at_most(count: int, chances: Array) -> float:
    from scipy.special import bdtr

    return float(bdtr(count, len(chances), chances.mean()))


def _rough(share: float) -> str:
    return format_number(round(share, 2))
