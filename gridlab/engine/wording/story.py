"""What the agent did in a step, and why."""

import numpy as np

from gridlab.engine.notes import Notes, falls
from gridlab.engine.wording.notation import MOST_LISTED, arrow, cell_name, number, value_writer
from gridlab.language import later, sentences, tr
from gridlab.methods.records import NONE, How

_HOW = {
    How.GREEDY: later("greedy"),
    How.TIED: later("greedy, one of a tie"),
    How.EXPLORING: later("exploring"),
    How.LUCKY: later("at random, and it happened to be a best action"),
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
    chosen = tr("In {cell} it chose {action} ({how}).", **fields)
    detour = notes.world.detour(*step[["state", "action", "landed"]].item())
    return sentences([chosen, detour, tr(text, **fields)])


def outlook(notes: Notes) -> str:
    """What was settled about the next step."""
    step = notes.steps[0]
    if step["truncated"]:
        return tr(
            "The episode is stopped here before its end, so an estimate stands in for the rest."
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
    actions = np.flatnonzero(world.allowed[step["next_state"]]).tolist()
    targets = {a: update["rewards"] + update["discount"] * step["next_values"][a] for a in actions}
    write = value_writer(update)
    if notes.setup.algorithm == "sarsa":
        best = int(step["next_values"].argmax())
        if targets[best] == targets[step["next_action"]]:
            return tr("Q-learning's target would be the same, since A′ is greedy.")
        return tr(
            "Q-learning would use the best action, {action}, for a target of {target}.",
            action=arrow(world, best),
            target=write(targets[best]),
        )
    if len(set(targets.values())) == 1:
        return tr("Sarsa's target would be the same, whichever A′ it drew.")
    if len(targets) > MOST_LISTED:
        low, high = write(min(targets.values())), write(max(targets.values()))
        listed = tr("from {low} to {high}", low=low, high=high)
    else:
        listed = ", ".join(f"{arrow(world, a)}\N{NBSP}{write(targets[a])}" for a in actions)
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
