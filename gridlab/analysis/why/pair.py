"""The line that ends the runs of two agents: how their routes and their returns differ."""

from typing import NamedTuple

import numpy as np

from gridlab.analysis.outcomes import falls
from gridlab.analysis.statistics import MeanAndVariance
from gridlab.analysis.why.outcome import Outcome, rounded, told_apart
from gridlab.analysis.why.standard import Standard
from gridlab.engine.snapshot import Snapshot
from gridlab.language import later, sentences, tr
from gridlab.methods.exact import routes
from gridlab.methods.policies import Mask, even_policy
from gridlab.methods.records import Status

FEWEST_EPISODES = 10  # whose returns are worth comparing


class Ending(NamedTuple):
    snapshot: Snapshot
    returns: np.ndarray
    standard: Standard
    outcome: Outcome
    changed_after: int = 0  # episodes, at the last change of its world or settings

    @property
    def greedy(self) -> Mask:
        return self.snapshot.arrows & self.snapshot.world.allowed

    @property
    def worth(self) -> float:
        return self.standard.worth(self.greedy)

    @property
    def is_stuck(self) -> bool:
        return self.standard.aim_ends and routes.policy_loops(self.snapshot.world, self.greedy)

    @property
    def steps_at_an_edge(self) -> float:
        """In a greedy episode: the steps from states in which some action may fall."""
        world = self.snapshot.world
        is_edge = world.dynamics.mean(falls(world)).any(axis=1, keepdims=True)
        return self.standard.total(is_edge * 1.0 * world.allowed, self.greedy)


def pair_line(a: Ending, b: Ending) -> str:
    titles = tr(a.snapshot.method.title), tr(b.snapshot.method.title)
    named = dict(zip("AB" if titles[0] == titles[1] else titles, (a, b), strict=True))
    said = [_who_has_learned(a, b)]
    shares_steps = b.snapshot.setup.leader is not None
    if shares_steps and not b.outcome.has_learned:
        said.append(tr("B has only A's steps to learn from. Try it on its own."))
    if Status.DIVERGED in (a.snapshot.status, b.snapshot.status) or a.standard.has_no_route:
        return sentences(said)
    bold, careful = _bold_and_careful(named) or ("", "")
    if bold:
        worths = told_apart(named[bold].worth, named[careful].worth)
        text = tr(
            "{bold} takes the edge, and {careful} keeps away from it: their greedy policies are "
            "worth {first} and {second}.",
            bold=bold,
            careful=careful,
            first=worths[0],
            second=worths[1],
        )
        said.append(text)
    else:
        said.append(_routes(named))
    if not (shares_steps or any(it.snapshot.method.starts_anywhere for it in (a, b))):
        said.append(_returns(named))
    if bold and named[careful].standard.explores and not named[bold].standard.explores:
        text = tr(
            "A random step at the edge can fall: only {careful} allows for that.",
            careful=careful,
        )
        said.append(text)
    return sentences(said)


def _who_has_learned(a: Ending, b: Ending) -> str:
    if a.outcome.has_learned == b.outcome.has_learned:
        return tr("Both have learned.") if a.outcome.has_learned else tr("Neither has learned.")
    one, other = "AB" if a.outcome.has_learned else "BA"
    return tr("{one} has learned, and {other} has not.", one=one, other=other)


def _bold_and_careful(named: dict[str, Ending]) -> tuple[str, str] | None:
    """Their names, if both get to a goal, and one gains by being beside a fall far more often."""
    for ending in named.values():
        world = ending.snapshot.world
        if not world.hazards.any() or routes.policy_loops(world, ending.greedy):
            return None
        if (
            not ending.outcome.has_learned
            and ending.standard.count(falls(world), ending.greedy) > 0
        ):
            return None
    (few, careful), (many, bold) = sorted((it.steps_at_an_edge, name) for name, it in named.items())
    is_rewarded = named[bold].worth > named[careful].worth  # or it has only lost its way
    return (bold, careful) if many > 2 * few + 0.5 and is_rewarded else None


def _routes(named: dict[str, Ending]) -> str:
    (first, a), (second, b) = named.items()
    if a.is_stuck and b.is_stuck:
        return tr("Both greedy policies can loop for ever.")
    if a.is_stuck or b.is_stuck:
        stuck, other = (first, second) if a.is_stuck else (second, first)
        return tr(
            "The greedy policy of {stuck} can loop for ever, and that of {other} is worth {value}.",
            stuck=stuck,
            other=other,
            value=rounded(named[other].worth),
        )
    world, worths = a.snapshot.world, told_apart(a.worth, b.worth)
    shared = routes.reachable(world, a.greedy) & routes.reachable(b.snapshot.world, b.greedy)
    differs = shared & (a.greedy != b.greedy).any(axis=1)
    if not differs.any():
        if worths[0] != worths[1]:  # by another γ
            return tr("They take the same route.")
        return tr("They take the same route, which is worth {value}.", value=worths[0])
    visits = routes.discounted_visits(world, even_policy(a.greedy), 0.99)
    place = world.state_label(int(np.where(differs, visits, -1).argmax()))
    if a.standard.gamma != b.standard.gamma:  # then their values cannot be compared
        return tr("Their routes part at {at}.", at=place)
    if worths[0] == worths[1]:
        return tr(
            "Their routes part at {at}, but both are worth {value}.", at=place, value=worths[0]
        )
    return tr(
        "Their routes part at {at}: the greedy policy of {first} is worth {a}, and that of "
        "{second} {b}.",
        at=place,
        first=first,
        second=second,
        a=worths[0],
        b=worths[1],
    )


def _returns(named: dict[str, Ending]) -> str:
    """Over the last fifth of the episodes, but not across a change. A lead counts if it is two
    standard errors."""
    totals = [(len(it.returns), it.changed_after) for it in named.values()]
    count = min(min(total // 5, total - changed_after) for total, changed_after in totals)
    if count < FEWEST_EPISODES:
        return ""
    late = {name: MeanAndVariance.of(it.returns[-count:]) for name, it in named.items()}
    ahead, behind = sorted(late, key=lambda name: -late[name].mean)
    more, less = float(late[ahead].mean), float(late[behind].mean)
    if more - less > 2 * np.sqrt(sum(it.variance for it in late.values()) / (count - 1)) + 1e-9:
        text = later(
            "While exploring, {ahead} earns more: {more} an episode against {less}, over the last "
            "{count:,}."
        )
    elif rounded(more) == rounded(less):
        return tr(
            "Both earn {value} an episode, over the last {n:,}.", value=rounded(more), n=count
        )
    elif more - less < 0.05 * abs(more):
        text = later(
            "They earn about the same: {more} and {less} an episode, over the last {count:,}."
        )
    else:
        text = later(
            "Over the last {count:,} episodes, {ahead} earns {more} and {behind} {less}: a gap "
            "that may be chance."
        )
    shown = told_apart(more, less)
    return tr(text, ahead=ahead, behind=behind, more=shown[0], less=shown[1], count=count)
