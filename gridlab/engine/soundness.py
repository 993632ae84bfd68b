"""Whether a checkpoint from a file is safe to hand to a kernel, which checks no index itself."""

import numpy as np

from gridlab.engine.follower import leader_part
from gridlab.engine.learner import Checkpoint
from gridlab.engine.planner import Planner
from gridlab.engine.timeline import Timeline
from gridlab.methods.kernel.agent import within
from gridlab.methods.records import NONE, How, Status
from gridlab.world import MDP


def is_sound(checkpoint: Checkpoint, timeline: Timeline) -> bool:
    now = checkpoint.arrays["progress"][0]
    if not (
        0 <= now["t"] <= timeline.end
        and 0 <= now["episodes"] <= timeline.episodes
        and now["status"] in list(Status)
        and _is_a_table(checkpoint.arrays["table"], checkpoint.world)
    ):
        return False
    if checkpoint.setup.method.kind == "planning":
        return Planner.can_go_on_from(checkpoint)
    if not _is_well_formed(checkpoint):
        return False
    if checkpoint.setup.leader is None or len(timeline.recorded):
        return _has_room_to_go_on(checkpoint, timeline.recorded)
    leader = leader_part(checkpoint)
    own, other = checkpoint.arrays["progress"][0], leader.arrays["progress"][0]
    shared = ("t", "episodes", "length", "moves", "state")
    return all(own[name] == other[name] for name in shared) and is_sound(leader, timeline)


def _is_well_formed(checkpoint: Checkpoint) -> bool:
    world, arrays, kind = checkpoint.world, checkpoint.arrays, checkpoint.setup.method.memory
    now, path, actions = arrays["progress"][0], arrays["path"], len(world.actions)
    memory = kind(*(arrays[f"memory.{name}"] for name in kind._fields))
    return bool(
        0 <= now["learned"] <= now["length"]
        and now["moves"] == len(path)
        and NONE <= now["next_action"] < actions
        and now["supplied"] == NONE
        and now["how"] in list(How)
        and (now["next_action"] == NONE or _has(world, now["state"], now["next_action"]))
        and all(within(path[name], 0, world.size) for name in ("state", "landed", "next_state"))
        and within(path["action"], 0, actions)
        and (not hasattr(memory, "is_sound") or memory.is_sound(world.size, actions))
    )


def _is_a_table(table: np.ndarray, world: MDP) -> bool:
    """Finite, but for −∞ at just the actions that a state lacks."""
    lacking = world.has_actions[:, None] & ~world.allowed & (table.shape[1] > 1)
    return bool(np.where(lacking, table == -np.inf, np.isfinite(table)).all())


def _has(world: MDP, state: int, action: int) -> bool:
    is_known = 0 <= state < world.size and world.has_actions[state]
    return not is_known or bool(world.allowed[state, action])


def _has_room_to_go_on(checkpoint: Checkpoint, recorded: np.ndarray) -> bool:
    now, has_actions = checkpoint.arrays["progress"][0], checkpoint.world.has_actions
    t, state, length = now["t"], now["state"], now["length"]
    if now["status"] == Status.EXHAUSTED:
        return bool(0 < t == len(recorded) and length == 0 and NONE <= state < len(has_actions))
    if not 0 <= state < len(has_actions):
        return False
    if not has_actions[state] or length not in (0, now["moves"]):
        return False
    if not len(recorded):
        return bool(length < checkpoint.setup.max_steps)
    episode_so_far = recorded[max(t - length, 0) : t]
    is_unbroken = not (episode_so_far["terminated"] | episode_so_far["truncated"]).any()
    return bool(length <= t < len(recorded) and is_unbroken)
