"""Recorded steps, checked against the world and made ready to learn from."""

import numpy as np

from gridlab.errors import InputError
from gridlab.language import format_number, tr
from gridlab.methods.records import NONE, RECORDED, STEP
from gridlab.methods.setup import Setup
from gridlab.world import MDP
from gridlab.world.dynamics import RESTART, Dynamics


def as_experience(world: MDP, setup: Setup, steps: np.ndarray) -> np.ndarray:
    """STEP rows as RECORDED ones: with each A′ filled in, and every episode ended or cut."""
    setup.method.family.require("replay")
    if not setup.method.learns_from_logs:
        raise InputError(
            tr(
                "{algorithm} cannot learn from a log: it needs the probability with which each "
                "action was chosen, and a log does not hold that",
                algorithm=setup.algorithm,
            )
        )
    landed = check_possible(world, steps)
    recorded = np.zeros(len(steps), RECORDED)
    for name in STEP.names or ():
        recorded[name] = steps[name]
    ends = episode_ends(steps)
    recorded["landed"], recorded["truncated"] = landed, ends & ~steps["terminated"]
    # Within an episode, A′ is what was really done next.
    recorded["next_action"][~ends] = np.roll(steps["action"], -1)[~ends]
    recorded["next_action"][steps["terminated"]] = NONE
    return recorded


def check_possible(world: MDP, steps: np.ndarray) -> np.ndarray:
    """Refuses the first row that cannot have happened. Returns where each move landed."""
    if not len(steps):
        raise InputError(tr("The log has no steps"))
    model, state, reached = world.dynamics, steps["state"], steps["next_state"]
    actions = len(world.actions)
    in_range = (state >= 0) & (state < world.size) & (reached >= 0) & (reached < world.size)
    in_range &= (steps["action"] >= 0) & (steps["action"] < actions)
    in_range &= (steps["next_action"] >= NONE) & (steps["next_action"] < actions)
    if not in_range.all():
        row = int(in_range.argmin()) + 1
        raise InputError(tr("Row {row} has a state or an action that the world lacks", row=row))

    rows, places = model.rows_of(state, steps["action"])
    outcomes, logged = model.outcomes[rows], steps[["reward", "next_state", "terminated"]][places]
    # The slack is for rounded and float32 rewards.
    fits = reward_gap(model, rows, logged["reward"]) <= 1e-4 * np.abs(logged["reward"]) + 1e-6
    fits &= leads_to(model, rows, logged["next_state"])
    fits &= outcomes["terminated"] == logged["terminated"]
    landed = np.full(len(steps), NONE)
    landed[places[fits]] = outcomes["landed"][fits]
    goes_on = (steps["next_action"] != NONE) & ~steps["terminated"]
    landed[goes_on & ~model.allowed[reached, steps["next_action"]]] = NONE

    follows = np.roll(episode_ends(steps), 1) | (state == np.roll(reached, 1))
    possible = world.has_actions[state] & (landed != NONE) & follows
    if not possible.all():
        row = int(possible.argmin())
        reason = _reason(world, steps[row], None if follows[row] else int(reached[row - 1]))
        raise InputError(
            tr("Row {row} is impossible in this world: {why}", row=row + 1, why=reason)
        )
    return landed


def leads_to(model: Dynamics, rows: np.ndarray, reached: np.ndarray) -> np.ndarray:
    """Whether each of these outcomes can end in the state that is given for it."""
    next_states = model.outcomes["next_state"][rows]
    return np.where(next_states == RESTART, np.isin(reached, model.starts), next_states == reached)


def reward_gap(model: Dynamics, rows: np.ndarray, rewards: np.ndarray) -> np.ndarray:
    """How far each reward is from one that its outcome can pay."""
    noise = model.noise * model.outcomes["noisy"][rows]
    gap = np.abs(np.abs(rewards - model.outcomes["reward"][rows]) - noise)
    return np.where(model.deviations[rows] > 0, 0, gap) if len(model.deviations) else gap


def episode_ends(steps: np.ndarray) -> np.ndarray:
    renumbered = np.append(np.diff(steps["episode"]) != 0, True)
    return steps["terminated"] | steps["truncated"] | renumbered


def _reason(world: MDP, step: np.void, left_in: int | None) -> str:
    state, action = int(step["state"]), int(step["action"])
    if not world.has_actions[state]:
        return tr("the agent never acts in state {state}", state=world.logged_name(state))
    reached, next_action = int(step["next_state"]), int(step["next_action"])
    for where, taken in ((state, action), (reached, next_action)):
        if taken != NONE and world.has_actions[where] and not world.allowed[where, taken]:
            name = world.actions[taken].name
            return tr(
                "state {state} has no action {action}", state=world.logged_name(where), action=name
            )
    if left_in is not None:
        return tr(
            "it begins in state {state}, but the row before ended in state {before}",
            state=world.logged_name(state),
            before=world.logged_name(left_in),
        )
    possible = [_outcome(world, *each[1:]) for each in world.transitions(state, action)[:6]]
    return tr(
        "going {action} from state {state} gives {possible}, not {logged}",
        action=tr(world.actions[action].name),
        state=world.logged_name(state),
        possible=tr(" or ").join(possible),
        logged=_outcome(world, step["next_state"], step["reward"], step["terminated"]),
    )


def _outcome(world: MDP, state: int, reward: float, terminated: bool) -> str:
    fields = {"state": world.logged_name(state), "reward": format_number(reward)}
    if terminated:
        return tr("the end in state {state} with reward {reward}", **fields)
    return tr("state {state} with reward {reward}", **fields)
