"""The line that ends a run of a control method: whether its greedy policy has learned."""

from typing import NamedTuple

import numpy as np

from gridlab.analysis.outcomes import falls, reaches_a_goal
from gridlab.analysis.why.standard import NEAR, Standard
from gridlab.engine.snapshot import Snapshot
from gridlab.language import format_number, sentences, tr
from gridlab.methods.exact import routes
from gridlab.methods.policies import Mask, even_policy
from gridlab.methods.records import Status


class Outcome(NamedTuple):
    has_learned: bool
    text: str


def outcome_of(snapshot: Snapshot, standard: Standard) -> Outcome:
    if snapshot.status == Status.DIVERGED:
        return Outcome(False, tr("It has not learned: its values have grown without bound."))
    if standard.cannot_reach_a_goal:
        return Outcome(False, tr("It has not learned: it cannot get to a goal."))
    if standard.has_no_route:
        text = tr(
            "It has not learned: whatever it does, an episode may never end, so with γ = 1 every "
            "policy is worth −∞."
        )
        return Outcome(False, text)
    greedy = snapshot.arrows & snapshot.world.allowed
    if standard.is_met_by(greedy[None])[0]:
        return Outcome(True, _success(greedy, standard))
    return Outcome(False, _failure(greedy, standard))


def rounded(value: float, digits: int = 3) -> str:
    return format_number(float(f"{value:.{digits}g}"))


def told_apart(one: float, other: float) -> tuple[str, str]:
    """Rounded, with as many digits as it takes to see that they differ, up to six."""
    digits = next((it for it in range(3, 7) if rounded(one, it) != rounded(other, it)), 3)
    return rounded(one, digits), rounded(other, digits)


def _success(greedy: Mask, standard: Standard) -> str:
    world, worth, best = standard.world, standard.worth(greedy), standard.best_worth
    if best == np.inf:
        return tr("It has learned: its greedy policy keeps to a loop that pays.")
    value, of_best = told_apart(worth, best)
    is_far = best - worth > NEAR * abs(best)
    aim_costs = best - standard.worth(standard.aim)
    if routes.is_optimal(standard.optimum, greedy):
        said = [tr("It has learned: its greedy policy is optimal.")]
    elif value == of_best:
        said = [
            tr("It has learned: its greedy policy is worth {value}, like the best.", value=value)
        ]
    elif is_far and aim_costs > (best - worth) / 3:
        text = tr(
            "It has learned what it can while exploring: its greedy policy is worth {value}, but "
            "the best is {best}.",
            value=value,
            best=of_best,
        )
        said = [text, _cost_of_exploring(standard)]
    else:
        text = tr(
            "It has learned: its greedy policy is worth {value}; the best is {best}.",
            value=value,
            best=of_best,
        )
        said = [text]
        if best - worth > 2 * NEAR * abs(best):
            said.append(
                tr("Its gains and losses nearly cancel, and beside them that gap is small.")
            )
    if world.goals.any() and standard.count(reaches_a_goal(world), standard.aim) < 0.01:
        is_best = standard.count(reaches_a_goal(world), standard.optimum.policy) < 0.01
        said.append(tr("With these rewards, a goal is not worth going to.") if is_best else "")
    return sentences(said)


def _cost_of_exploring(standard: Standard) -> str:
    world, epsilon = standard.world, standard.solution.epsilon
    exploring = (1 - epsilon) * standard.optimum.policy + epsilon * even_policy(world.allowed)
    fell, shown = falls(world), format_number(epsilon)
    if standard.count(fell, exploring) <= standard.count(fell, standard.solution.policy):
        return tr(
            "On the best route, its random steps (ε = {epsilon}) would cost too much.",
            epsilon=shown,
        )
    if world.dynamics.outcomes["terminated"][fell].any():
        return tr(
            "On the best route, its random steps (ε = {epsilon}) would too often fall.",
            epsilon=shown,
        )
    return tr(
        "On the best route, its random steps (ε = {epsilon}) would too often fall off the cliff.",
        epsilon=shown,
    )


def _failure(greedy: Mask, standard: Standard) -> str:
    world, best = standard.world, standard.best_worth
    worth, aim = standard.worth(greedy), standard.worth(standard.aim)
    if best == np.inf:
        return tr("It has not learned: its greedy policy misses the best loop.")
    trapped = routes.trapped(world, greedy)
    if trapped.any() and (standard.aim_ends or worth == -np.inf):
        visits = routes.discounted_visits(world, even_policy(greedy), 0.999)
        place = world.state_label(int(np.where(trapped, visits, -1).argmax()))
        said = [tr("It has not learned: its greedy policy can loop for ever, at {at}.", at=place)]
        if rounded(worth) != rounded(best):
            value = _in_proportion(worth, best)
            said.append(
                tr("It is worth {value}; the best is {best}.", value=value, best=rounded(best))
            )
        return sentences(said)
    if rounded(worth) == rounded(aim) or worth > aim:
        return tr("It has not learned: its greedy policy misses the best route.")
    said = [
        tr(
            "It has not learned: its greedy policy is worth {value}, and should come near {aim}.",
            value=_in_proportion(worth, aim),
            aim=rounded(aim),
        )
    ]
    if best - aim > abs(best) / 100:  # less would read as the same number twice
        said.append(tr("An agent that never explores could reach {best}.", best=rounded(best)))
    return sentences(said)


def _in_proportion(value: float, other: float) -> str:
    return tr("almost 0") if 0 < abs(value) < abs(other) / 1000 else rounded(value)
