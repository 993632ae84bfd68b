"""What the agent did in a step, and why."""

import numpy as np

from gridlab.engine.notes import Notes, falls
from gridlab.engine.wording.notation import arrow, cell_name, number
from gridlab.language import later, sentences, tr
from gridlab.methods.records import NONE, How
from gridlab.world.grid import World
from gridlab.world.grid.dynamics import dynamics, lucks

_HOW = {
    How.GREEDY: later("greedy"),
    How.TIED: later("greedy, one of a tie"),
    How.EXPLORING: later("exploring"),
    How.LUCKY: later("exploring, but it drew a greedy action"),
    How.POLICY: later("by the policy"),
    How.EXPLORING_START: later("an exploring start"),
    How.DRIVEN: later("your choice"),
    How.RECORDED: later("from the log"),
}


def choice(notes: Notes) -> str:
    return tr("In {cell} it chooses {action} ({how}).", **_fields(notes))


def outcome(notes: Notes) -> str:
    step, fields = notes.steps[0], _fields(notes)
    if falls(notes.world, notes.steps)[0]:
        text = (
            later("It fell at {landed} and earned {reward}. The episode is over.")
            if step["terminated"]
            else later(
                "It fell at {landed} and earned {reward}. The episode goes on from {reached}."
            )
        )
    elif step["terminated"]:
        text = later("It earned {reward} and ended the episode at {landed}.")
    elif step["next_state"] == step["state"]:
        text = later("It earned {reward} and stayed where it was.")
    else:
        text = later("It earned {reward} and reached {reached}.")
    return sentences([_move(notes, fields), tr(text, **fields)])


def _move(notes: Notes, fields: dict[str, str]) -> str:
    """What the agent chose, and what slip and wind made of it, as far as the landing tells."""
    step, world = notes.steps[0], notes.world
    state, action = int(step["state"]), int(step["action"])
    landings = dynamics(world).outcomes["landed"][state, action]
    fitting = [
        luck for luck, it in zip(lucks(world), landings, strict=True) if it == step["landed"]
    ]
    turns = {turn for turn, _ in fitting}
    if turns and 0 not in turns:
        chosen = world.actions[action]
        sides = [(turn * chosen.columns, -turn * chosen.rows) for turn in sorted(turns)]
        ways = [it.label for it in world.actions if (it.rows, it.columns) in sides]
        text = later("In {cell} it chose {action} ({how}), and slipped {way}.")
        move = tr(text, way=tr(" or ").join(ways), **fields)
    else:
        move = tr("In {cell} it chose {action} ({how}).", **fields)
    if not (world.wind and fitting):
        return move
    calm = dynamics(world.replace(wind=None, gusts=False, changes=()))
    without_wind = calm.outcomes["landed"][state, action][_turns(world).index(min(turns, key=abs))]
    if not (blown := world.cell(step["landed"])[0] - world.cell(without_wind)[0]):
        return move
    wind = tr("The wind blew it {rows} {way}.", rows=abs(blown), way="↑" if blown < 0 else "↓")
    return sentences([move, wind])


def _turns(world: World) -> list[int]:
    return list(dict.fromkeys(turn for turn, _ in lucks(world)))


def outlook(notes: Notes) -> str:
    """What was settled about the next step."""
    step = notes.steps[0]
    if step["truncated"]:
        return tr(
            "The episode is cut here. A cut is not an end, so an estimate stands in for the rest."
        )
    if step["next_action"] == NONE:
        return ""
    action, how = arrow(notes.world, step["next_action"]), _how(notes, step["next_how"])
    return tr("Its next action will be {action} ({how}).", action=action, how=how)


def other_method(notes: Notes, update: np.void) -> str:
    """What Q-learning would have made of Sarsa's step, and the other way round."""
    step, world = notes.steps[0], notes.world
    if notes.setup.algorithm not in ("sarsa", "q-learning"):
        return ""
    if step["terminated"]:
        return tr("At the end, Sarsa and Q-learning have the same target.")
    actions = len(world.actions)
    targets = update["rewards"] + update["discount"] * step["next_values"][:actions]
    if notes.setup.algorithm == "sarsa":
        best = int(step["next_values"][:actions].argmax())
        if targets[best] == targets[step["next_action"]]:
            return tr("Q-learning's target would be the same, since A′ is greedy.")
        return tr(
            "Q-learning would use the best action, {action}, for a target of {target}.",
            action=arrow(world, best),
            target=number(targets[best]),
        )
    if np.ptp(targets) == 0:
        return tr("Sarsa's target would be the same, whichever A′ it drew.")
    listed = ", ".join(f"{arrow(world, a)}\N{NBSP}{number(it)}" for a, it in enumerate(targets))
    return tr("Sarsa's target would depend on the A′ that it drew: {targets}.", targets=listed)


def _fields(notes: Notes) -> dict[str, str]:
    step, world = notes.steps[0], notes.world
    return {
        "cell": cell_name(world, step["state"]),
        "action": arrow(world, step["action"]),
        "how": _how(notes, step["how"]),
        "reward": number(step["reward"]),
        "landed": cell_name(world, step["landed"]),
        "reached": cell_name(world, step["next_state"]),
    }


def _how(notes: Notes, how: How) -> str:
    return tr("A's choice") if how == How.RECORDED and notes.setup.leader else tr(_HOW[how])
