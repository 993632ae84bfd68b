"""How a planner begins, and how it goes on after a change."""

from gridlab.methods.free_moves import cautious_policy, has_free_moves
from gridlab.methods.kernel.agent import Agent
from gridlab.methods.records import Status
from gridlab.methods.setup import Setup
from gridlab.world import World


def begin_plan(agent: Agent, world: World, setup: Setup) -> None:
    """Back to zero where moves are free: a loop of them would keep its old value for ever."""
    if not has_free_moves(world, setup.gamma(world)):
        return
    plan = agent.memory
    agent.Q[:] = 0
    plan.start_afresh(slice(None), agent.Q)
    plan.sweep["improving"], plan.sweep["evaluations"] = False, 0
    if setup.method.has_phases:
        plan.pi[:] = cautious_policy(world)


def change_plan(agent: Agent, world: World, setup: Setup, is_new_problem: bool) -> None:
    agent.now.status = Status.RUNNING
    agent.memory.doubt()
    if is_new_problem:
        begin_plan(agent, world, setup)


def prepare_plan(agent: Agent, world: World, setup: Setup) -> None:
    """Before each stretch of backups."""
