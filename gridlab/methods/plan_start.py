"""How a planner begins, and how it goes on after a change."""

from gridlab.methods.free_moves import cautious_policy, has_free_moves
from gridlab.methods.kernel.agent import Agent
from gridlab.methods.records import Status
from gridlab.methods.setup import Setup
from gridlab.world.grid import World


def begin_plan(agent: Agent, world: World, setup: Setup) -> None:
    """Back to zero where moves are free: a loop of them would keep its old value for ever."""
    plan = agent.memory
    plan.sweep["is_prepared"] = False
    if not has_free_moves(world, setup.gamma(world)):
        return
    agent.Q[:] = 0
    plan.start_afresh(slice(None), agent.Q)
    plan.sweep["improving"], plan.sweep["evaluations"] = False, 0
    if setup.method.has_phases:
        plan.pi[:] = cautious_policy(world)


def change_plan(agent: Agent, world: World, setup: Setup, is_new_problem: bool) -> None:
    agent.now.status = Status.RUNNING
    agent.memory.doubt()
    if is_new_problem or setup["precision"] == "coarse":
        agent.memory.endless[:] = agent.memory.misled[:] = agent.memory.sweep["is_prepared"] = False
    if is_new_problem:
        begin_plan(agent, world, setup)
    _read_the_starts(agent, world, setup)


def prepare_plan(agent: Agent, world: World, setup: Setup) -> None:
    """The slower part, left until a backup needs it, so that a brush stroke pays for it once."""
    plan = agent.memory
    if plan.sweep["is_prepared"][0] or setup["precision"] == "coarse":
        return
    if setup.gamma(world) == 1:
        from gridlab.methods.exact.endless import prepare_undiscounted

        policy = agent.policy if setup.method.is_given_a_policy else None
        prepare_undiscounted(plan, agent.Q[:, 0], world, policy, setup.method.has_phases)
    _read_the_starts(agent, world, setup)
    plan.sweep["is_prepared"] = True


def _read_the_starts(agent: Agent, world: World, setup: Setup) -> None:
    plan = agent.memory
    values = agent.Q[:, 0] if setup["order"] == "in-place" else plan.previous
    plan.is_start[:] = False
    plan.is_start[world.starts] = True
    plan.sweep["start_value"] = values[world.starts].mean()
