"""Where the exact answer is no plain number, and whether a planner has reached that answer."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gridlab.analysis.reference import Reference
from gridlab.engine.snapshot import Snapshot
from gridlab.language import format_number, later, sentences, tr
from gridlab.methods.exact import Solution
from gridlab.methods.policies import Map, Mask
from gridlab.methods.records import Status

AS_GOOD = 1e-11  # an action that falls short by less than this share of the values is no mistake
FAINT_GOAL = 1e-6  # a goal that adds less than this share to a value is fading into its rounding
ROUGH = 1e-3  # values that are off by this share of the largest are not the exact ones


class CellFinding(NamedTuple):
    """Something to be said about some states."""

    label: str  # a few words, for a map's legend
    message: str
    cells: tuple[int, ...]  # states


class PlanningVerdict(NamedTuple):
    is_done: bool  # whether the planner has the exact answer, in every state
    text: str  # with the findings' messages
    findings: tuple[CellFinding, ...]

    @property
    def cells(self) -> tuple[int, ...]:
        return tuple(cell for finding in self.findings for cell in finding.cells)


def finding(label: str, message: str, where: Mask) -> tuple[CellFinding, ...]:
    """One, or none if there are no such cells."""
    return (
        (CellFinding(label, message, tuple(np.flatnonzero(where).tolist())),) if where.any() else ()
    )


def unanswered(solution: Solution) -> tuple[CellFinding, ...]:
    return _endless(solution) + _too_far(solution, solution.too_far) + _too_long(solution)


def findings(
    snapshot: Snapshot, reference: Reference | None, shows_exact: bool
) -> tuple[CellFinding, ...]:
    """What a map should mark, whether it shows the exact answer or the run's own values."""
    if reference is None or reference.solution.world.table_layout != snapshot.world.table_layout:
        return ()
    if shows_exact:
        return unanswered(reference.solution)
    if snapshot.plan is None:
        return ()
    if snapshot.status == Status.CONVERGED:
        return planning_verdict(snapshot, reference.solution).findings
    return _endless(reference.solution)


def planning_line(snapshot: Snapshot, reference: Reference | None) -> str:
    """What a planner is doing, or how it has ended. Of an agent it says nothing."""
    if snapshot.plan is None:
        return ""
    sweep = snapshot.plan.sweep[0]
    if snapshot.status == Status.CONVERGED:
        if (
            reference is None
            or reference.solution.world.table_layout != snapshot.world.table_layout
        ):
            return tr("The sweeps have stopped.")
        return planning_verdict(snapshot, reference.solution).text
    policy = sweep["improvements"] + 1
    if snapshot.method.has_phases and sweep["improving"]:
        phase = tr("Improvement: policy {policy} is being made greedy.", policy=policy)
    elif snapshot.method.has_phases and policy:  # a script may not show its policies
        phase = tr(
            "Evaluation of policy {policy}. Sweeps so far: {n:,}.",
            policy=policy,
            n=sweep["evaluations"],
        )
    elif not snapshot.episodes or sweep["last_change"] == np.inf:
        phase = tr("A step backs up one state, and a sweep backs up each state once.")
    else:
        change = format_number(sweep["last_change"])
        phase = tr("The last sweep changed a value by at most {change}.", change=change)
    return sentences([phase, *(it.message for it in findings(snapshot, reference, False))])


def has_stopped_short(snapshot: Snapshot, reference: Reference | None) -> bool:
    """Whether a planner has stopped without the exact answer."""
    if snapshot.status != Status.CONVERGED or reference is None:
        return False
    is_about_it = reference.solution.world.table_layout == snapshot.world.table_layout
    return is_about_it and not planning_verdict(snapshot, reference.solution).is_done


@lru_cache(maxsize=2)
def planning_verdict(snapshot: Snapshot, solution: Solution) -> PlanningVerdict:
    """Holds a planner that has stopped against the exact answer."""
    from gridlab.methods.exact.endless import endless_states

    endless = endless_states(solution)
    counted = solution.world.has_actions & ~endless
    exact = solution.values[counted]
    error = np.abs(snapshot.values[counted] - exact).max(initial=0)
    too_far = wrong = np.zeros_like(counted)
    if solution.policy_kind == "optimal":
        too_far, wrong = (counted & cells for cells in _faults(snapshot, solution))
    unsettled = _endless(solution) + finding(
        tr("leads to the loop"),
        tr("The other marked {places} lead to that loop.", places=_places(solution)),
        endless & np.isfinite(solution.values) & ~solution.no_limit,
    )
    found = (
        unsettled
        + _too_far(solution, too_far)
        + _too_long(solution)
        + finding(
            tr("not optimal"),
            tr("The policy is not optimal in the marked {places}.", places=_places(solution)),
            wrong,
        )
    )
    is_rough = error > ROUGH * max(np.abs(exact).max(initial=0), _largest_reward(solution) * ROUGH)
    sweeps = tr("Sweeps: {n:,}.", n=snapshot.episodes)
    if snapshot.method.has_phases and snapshot.plan is not None:
        improvements = snapshot.plan.sweep["improvements"][0]
        sweeps = sentences([tr("Improvements: {n:,}.", n=improvements), sweeps])

    said = [it.message for it in found]
    if unsettled:
        said.insert(len(unsettled), tr("Sweeps cannot find the true values there."))
    if is_rough:
        said.append(
            tr("The values are off by up to {error}.", error=format_number(float(f"{error:.2g}")))
        )
    if (is_rough or wrong.any()) and snapshot.status == Status.RUNNING:
        said.append(tr("It needs more sweeps."))
    elif (is_rough or wrong.any()) and snapshot.setup["theta"] is not None:
        said.append(tr("A smaller θ lets the sweeps go on."))
    if said:
        if not (is_rough or wrong.any()) and (counted & ~too_far).any():
            said.append(tr("Where there is an answer, it has been found."))
        return PlanningVerdict(False, sentences([tr("Stopped."), *said, sweeps]), found)
    if solution.policy_kind == "optimal":
        return PlanningVerdict(
            True, sentences([tr("Done: the greedy policy is optimal."), sweeps]), ()
        )
    return PlanningVerdict(
        True, sentences([tr("Done: these are the policy's values."), sweeps]), ()
    )


def _faults(snapshot: Snapshot, solution: Solution) -> tuple[Mask, Mask]:
    """The states where rounding hides the way to the goal, and those with a real mistake."""
    from gridlab.methods.exact.model import model_of, reached_from

    world, gamma, values, arrows = solution.world, solution.gamma, solution.values, snapshot.arrows
    model, strays = model_of(world), arrows & ~solution.best
    finite = np.where(np.isfinite(values), values, 0)
    sizes = model.to_states(model.reward_sizes + model.ahead(model.spread(np.abs(finite))))
    wrong = (strays & (solution.q < finite[:, None] - AS_GOOD * sizes)).any(axis=1)
    if gamma == 1:
        # Best actions can put off a reward for ever, unless they lead to where none is left.
        is_spent = np.abs(finite[model.states]) <= AS_GOOD * _largest_reward(solution)
        rests = np.r_[np.flatnonzero(is_spent), model.end]
        arrives = reached_from(model.following(model.from_states(arrows * 1.0)).T, rests)
        return np.zeros_like(wrong), wrong | model.to_states(~arrives)
    wandering = model.usual_reward / (1 - gamma)  # what a state is worth with no goal at all
    is_faint = np.abs(values - wandering) < FAINT_GOAL * abs(wandering) + 1e-280
    if snapshot.setup["theta"] is not None or snapshot.status != Status.CONVERGED:
        return solution.too_far, wrong | (strays.any(axis=1) & is_faint & ~solution.too_far)
    return solution.too_far | (strays.any(axis=1) & is_faint & ~wrong), wrong


def _places(solution: Solution) -> str:
    return tr("cells") if isinstance(solution.world, Map) else tr("states")


def _largest_reward(solution: Solution) -> float:
    return float(np.abs(solution.world.dynamics.outcomes["reward"]).max())


def _endless(solution: Solution) -> tuple[CellFinding, ...]:
    return (
        finding(
            tr("value −∞"),
            tr(
                "From the marked {places} an episode may never end, "
                "so with γ = 1 their value is −∞.",
                places=_places(solution),
            ),
            np.isneginf(solution.values),
        )
        + finding(
            tr("value ∞"),
            tr(
                "From the marked {places} a loop pays for ever, so with γ = 1 their value is ∞.",
                places=_places(solution),
            ),
            np.isposinf(solution.values),
        )
        + finding(
            tr("no limit"),
            tr(
                "The marked loop gains what it loses, so with γ = 1 its sum has no limit. "
                "The exact values are the means of what it swings between."
            ),
            solution.no_limit,
        )
    )


def _too_long(solution: Solution) -> tuple[CellFinding, ...]:
    message = tr(
        "From the marked {places} an episode lasts too long to calculate with, so their true "
        "values are further from 0 than the exact ones shown. Lower γ.",
        places=_places(solution),
    )
    return finding(tr("too long"), message, solution.too_long)


def _too_far(solution: Solution, where: Mask) -> tuple[CellFinding, ...]:
    message = later(
        "With γ = {gamma}, the goal is so far from the marked {places} that its worth falls below "
        "rounding, and their actions tie. Raise γ."
    )
    if solution.gamma == 0:
        message = later(
            "With γ = 0 only the next reward counts, so the actions of the marked {places} tie."
        )
    message = tr(message, gamma=format_number(solution.gamma), places=_places(solution))
    return finding(tr("goal too far"), message, where)
