"""Whether actions were chosen as a policy that prefers high values would, allowing for chance."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import bdtrc

from gridlab.checking.causes import cause_of
from gridlab.checking.grammar import Array
from gridlab.checking.updates.replay import Replay, given_epsilons
from gridlab.checking.verdict import Verdict
from gridlab.language import format_number, tr
from gridlab.methods.policies import Mask, greedy_mask

# Correct code gives such evidence less often than this.
CERTAIN, SUSPICIOUS = 1e-7, 1e-4
MOSTLY_RANDOM = 0.6  # an ε from which a reversed test is the likelier reason
FEWEST_TELLING = 100  # choices between unequal values, in a run too long to be worked by hand
BLIND = 0.9  # an ε from which the best action is hardly taken more than any other
SHUNNED = 20  # times that an action was the only best one, and was not taken
SPLITS = (0.01, 0.03, 0.1, 0.3, 0.5)  # the shares of a run that may count as its beginning


class Choices(NamedTuple):
    verdict: Verdict = Verdict("right", "")
    epsilon: float | None = None  # the share of random actions; of a falling one, at the end


class _Doubt(NamedTuple):
    chance: float  # that correct code would give such evidence
    cause_id: str  # blank where more episodes would not settle it
    sentence: str
    suspicious: float = SUSPICIOUS  # the chance below which it leaves the verdict undecided


def judge_choices(replay: Replay, initial: float, is_test: Mask) -> Choices:
    episodes, setup, record = replay.owed.episodes, replay.setup, replay.owed.episodes.record
    if not record.learns_q:
        return Choices()
    states, t = episodes.steps["state"], np.arange(len(is_test))
    follows, before = t != episodes.begin, episodes.after(t - 1)
    q, errors = episodes.values(record.entries_of(states), episodes.after(t)[:, None], initial)
    # The choice may have been made before the last update, as Sarsa's is.
    has_changed = np.any(greedy_mask(episodes.rows(states, before, initial)) != greedy_mask(q), 1)
    is_open = is_test | np.where(follows, has_changed, setup.method.starts_anywhere)
    is_open |= ~episodes.offered.all(axis=1)[states] | ~np.isfinite(q).all(axis=1)
    best = q.max(axis=1, keepdims=True)
    q = np.where(q >= best - 2 * errors, best, q)  # values that differ only by rounding are tied

    names, doubts = [tr(action.name) for action in record.world.actions], []
    is_shunning = ~np.any((q == best) & episodes.ever_taken[states], axis=1) & ~is_open
    counts = np.sum(q == best, axis=0, where=is_shunning[:, None]) * ~episodes.ever_taken.any(0)
    if counts.max() >= SHUNNED and setup.get("behaviour") != "random":
        text = tr(
            "It never takes {action}, though that had the highest value in {count:,} choices."
        )
        text = text.format(action=names[counts.argmax()], count=counts.max())
        is_allowed = record.world.allowed[states, counts.argmax()].any()
        doubts.append(_Doubt(0 if is_allowed else CERTAIN, "action-never-taken", text))
    # A state where the best action is never taken seems to lack it, as under an action mask.
    is_open |= (np.bincount(states, is_shunning) >= SHUNNED)[states]
    is_open |= ~episodes.ever_taken.all(axis=1)[states] & (replay.offered != "all")
    behind = np.where(follows[:, None], episodes.rows(np.roll(states, 1), before, initial), np.nan)

    seen = _Seen(q[~is_open], episodes.actions[~is_open])
    only_starts = seen.explored.sum() >= SHUNNED and not follows[~is_open][seen.explored].any()
    only_starts &= setup.method.reach == "episode" and follows[~is_open].sum() >= FEWEST_TELLING
    if setup.method.starts_anywhere or (only_starts and "epsilon" not in setup.given):  # no ε
        return _judged([seen.worst()]) or Choices()
    doubts += seen.misdirected(behind[~is_open], names)
    if setup.get("behaviour") == "random" or "epsilon" in setup.given:
        doubts += seen.against(given_epsilons(setup, t, episodes.number)[~is_open])
    elif setup.get("behaviour") != "softmax":
        doubts += seen.unprompted()
    if len(seen.q) >= 200 and len(seen.telling) < FEWEST_TELLING:
        text = tr("Its values were nearly always tied, so its choices show little. Run for longer.")
        doubts.append(_Doubt(CERTAIN, "", text))
    return _judged(doubts) or seen.summary()


def _judged(doubts: list[_Doubt]) -> Choices | None:
    for it in (it for it in doubts if it.chance < CERTAIN):
        text = tr("The choice of actions is wrong: {cause}.", cause=tr(cause_of(it.cause_id).name))
        return Choices(Verdict.for_cause(it.cause_id, text, it.sentence))
    for it in (it for it in doubts if it.chance < it.suspicious):
        advice = [tr("That may be chance. Run more episodes.")] * bool(it.cause_id)
        headline = tr("The choice of actions is in doubt.")
        return Choices(Verdict.undecided(headline, it.sentence, *advice))
    return None


class _Seen:
    """`q` is [row, action]: the values from which each of `actions` was chosen."""

    def __init__(self, q: Array, actions: Array) -> None:
        self.q, self.actions, self.best = q, actions, greedy_mask(q)
        self.chosen = np.arange(len(q)), actions
        self.explored = ~self.best[self.chosen]
        # The chance that a random action is not a greedy one. A row of ties tells nothing.
        self.shows = 1 - self.best.mean(axis=1)
        self.telling = rows = np.flatnonzero(self.shows > 0)
        self.early, self.late = rows[: len(rows) // 10 + 1], rows[-(len(rows) // 4) - 1 :]

    def epsilon(self, rows: Array) -> float:
        return round(min(1.0, float(self.explored[rows].sum() / (self.shows[rows].sum() or 1))), 2)

    def summary(self) -> Choices:
        if len(self.telling) < FEWEST_TELLING:
            return Choices()
        first, last, whole = map(self.epsilon, (self.early, self.late, self.telling))
        if self._crowding(self.explored) < SUSPICIOUS:
            text = tr("Its choices fit an ε that falls from about {first} to {last}.")
        else:
            text, last = tr("Its choices fit an ε of about {epsilon}."), whole
        text = text.format(first=f"{first:g}", last=f"{last:g}", epsilon=f"{whole:g}")
        return Choices(Verdict("right", "", [text]), last)

    def worst(self) -> _Doubt:
        """Not even a random policy prefers the worst action to the best."""
        worst, rows = greedy_mask(-self.q), self.telling
        count, ties = int(worst[self.chosen][rows].sum()), worst[rows].sum(axis=1)
        # Exploring only among the other actions raises each one's share.
        chance = _at_least(count, ties / np.maximum(self.q.shape[1] - 1, ties + 1))
        text = tr(
            "Where the values differed, it took the lowest in {count:,} of {total:,} choices."
        )
        return _Doubt(chance, "takes-worst", text.format(count=count, total=len(rows)))

    def misdirected(self, behind: Array, names: list[str]) -> list[_Doubt]:
        """Where the state before, with the values `behind`, has other greedy actions: whose does it
        take? Its best may be this state's worst, so the one that is taken more comes first."""
        best = greedy_mask(behind)
        rows = best.any(axis=1) & ~np.any(best & self.best, axis=1)
        theirs, sizes = best[self.chosen], best.sum(axis=1)
        shares = (sizes / (sizes + self.best.sum(axis=1))).clip(0.6)[
            rows & (theirs | ~self.explored)
        ]
        # A policy that prefers the worst action often agrees with the state before by accident.
        count = int(theirs[rows].sum()) if theirs[rows].sum() > rows.sum() / 2 else 0
        text = tr(
            "Where the state before had another best action, it took that one in {count:,} of "
            "{total:,} choices."
        ).format(count=count, total=rows.sum())
        late = _Doubt(_at_least(count, shares), "chooses-in-old-state", text, suspicious=0.01)
        others = [self.worst(), *self._never_drawn(names)]
        rows = best.any(axis=1) & (self.shows > 0)
        is_likelier = theirs[rows].sum() > greedy_mask(-self.q)[self.chosen][rows].sum()
        return [late, *others] if is_likelier else [*others, late]

    def against(self, epsilons: Array) -> Iterator[_Doubt]:
        """Holds the share of random actions to the ε that was given, from which it may decay."""
        if not len(rows := self.telling):
            return
        count, found, mean = int(self.explored.sum()), self.epsilon(rows), epsilons.mean()
        text = tr("About {share:.0%} of its actions were random, where ε = {epsilon} was given.")
        text = text.format(share=found, epsilon=format_number(epsilons[0]))
        is_reversed = abs(found - (1 - mean)) < 0.25 * abs(1 - 2 * mean)
        cause = "epsilon-reversed" if is_reversed else "another-epsilon"
        # Code that explores only among the other actions shows all of its ε.
        yield _Doubt(_at_least(count, epsilons[rows]), cause, text)
        greedy = 1 - epsilons * self.shows
        chance = _at_least(len(rows) - count, greedy[rows])
        early = _at_least(int(np.sum(~self.explored[self.early])), greedy[self.early])
        if not count:
            yield _Doubt(chance, "never-explores", text)
        elif self._crowding(self.explored) > 0.01:
            yield _Doubt(chance if early < 0.01 else max(chance, CERTAIN), cause, text)

    def unprompted(self) -> Iterator[_Doubt]:
        """With no ε given, any is allowed. But it does not rise, and is seldom high for good."""
        early, late = self.epsilon(self.early), self.epsilon(self.late)
        is_mostly_random = late >= MOSTLY_RANDOM and self._draws_evenly()
        if is_mostly_random and early < late / 2:
            text = tr("It grew more random as it learned: ε rose from about {first} to {last}.")
            text = text.format(first=f"{early:g}", last=f"{late:g}")
            yield _Doubt(self._crowding(~self.explored), "epsilon-reversed", text)
        if is_mostly_random and self._crowding(self.explored) > SUSPICIOUS:
            text = tr(
                "About {share:.0%} of its actions were random, to the end. That is right if you "
                "meant it, and is also what a reversed test against ε does. "
                "Give your ε (--epsilon)."
            )
            chance = _at_least(int(self.explored.sum()), 0.5 * self.shows[self.telling])
            yield _Doubt(max(chance, CERTAIN), "", text.format(share=self.epsilon(self.telling)))
        if len(self.late) >= FEWEST_TELLING and late > BLIND:
            text = tr(
                "To the end, it took the best action hardly more often than a random choice would. "
                "Look at the line that chooses the greedy action, or explore less."
            )
            yield _Doubt(CERTAIN, "", text)

    def _never_drawn(self, names: list[str]) -> Iterator[_Doubt]:
        count, ties = len(names), self.actions[self.shows == 0]
        for action in np.setdiff1d(range(count), self.actions[self.explored]).tolist():
            # Softmax may shun a bad action, so only the draws of one that is no better count.
            counts = (self.q[:, action] >= self.q[self.chosen]) | self._draws_evenly(action)
            rows = self.explored & counts & ~self.best[:, action]
            chance = float(np.prod(1 - 1 / (count * self.shows[rows]).clip(min=2)))
            if action not in self.actions and len(ties):
                # Among ties, all but the usual choice were drawn at random.
                chance *= (1 - 1 / count) ** (len(ties) - np.bincount(ties).max())
            text = tr("It explores with the other actions, but never with {action}.")
            text = text.format(action=names[action])
            # Until an action has been drawn, nothing shows that it can be.
            yield _Doubt(chance * count, "action-never-drawn", text, suspicious=0.8)

    def _draws_evenly(self, without: int = -1) -> bool:
        """Whether it explores with the worst action as often as with any, as softmax does not."""
        q = np.where(np.arange(self.q.shape[1]) == without, np.inf, self.q)
        is_worst = greedy_mask(-q)[self.chosen][self.explored]
        even = 1 / max(q.shape[1] - 1 - (without >= 0), 1)
        return bool(len(is_worst) >= 30 and is_worst.mean() >= even - 2 / np.sqrt(len(is_worst)))

    def _crowding(self, marks: Mask) -> float:
        """The chance that a steady ε would put so many of the marks at the beginning."""
        marks = marks[self.telling]
        heads = (marks[: int(share * len(marks))] for share in SPLITS)
        return len(SPLITS) * min(_at_least(it.sum(), 0 * it + marks.mean()) for it in heads)


def _at_least(count: int, chances: Array) -> float:
    """Of so many successes. Unequal chances only make the tails thinner than this."""
    return float(bdtrc(count - 1, len(chances), chances.mean())) if count else 1.0
