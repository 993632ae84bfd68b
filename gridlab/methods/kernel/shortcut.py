"""A quicker way through the same loop, for the usual run. It changes no number, and a reader of
the rules can skip this file.

The compiler must assume that a write to Q may change the agent's counters and settings, so it
reads them from memory again at every use. Copies of them on the stack can stay in registers. And
inside `if is_usual(…)`, it drops every branch for the other cases. Together that is worth a third.
"""

from typing import Any

import numpy as np

from gridlab.methods.kernel.agent import Agent, Context, choice
from gridlab.methods.kernel.compiling import before_compiling, rule
from gridlab.world.dynamics import Dynamics

EPSILON_GREEDY = choice("behaviour", "epsilon-greedy")


@rule
def is_usual(agent: Agent, world: Dynamics, context: Context) -> bool:
    return (
        agent.Q.shape[1] == 4
        and world.allowed.shape[1] == 4
        and len(world.deviations) == 0
        and len(context.start_bounds) == 0
        and len(world.start_bounds) == 0
        and len(context.taken) == 0
        and agent.settings.behaviour == EPSILON_GREEDY
        and agent.settings.epsilon_decay == 0
        and agent.settings.alpha_decay == 0
        and agent.notebook.watching == 0
        and len(context.recorded) == 0
    )


def on_the_stack(agent: Agent) -> Agent:
    """In compiled code, the agent with copies of its three records."""
    return agent


def put_back(record: np.record, copy: np.record) -> None:
    """In compiled code, copies one of those back."""


@before_compiling
def _define_for_numba() -> None:
    from numba.core import cgutils, types
    from numba.core.types.containers import BaseNamedTuple
    from numba.extending import lower_builtin, type_callable

    def copy(context: Any, builder: Any, record: Any, to: Any, source: Any) -> None:
        cgutils.raw_memcpy(builder, to, source, context.get_constant(types.intp, record.size), 1)

    type_callable(on_the_stack)(lambda _: lambda agent: agent)
    type_callable(put_back)(lambda _: lambda record, copy: types.none)

    @lower_builtin(on_the_stack, BaseNamedTuple)
    def _(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (agent,), (fields,) = arguments, signature.args
        for place in map(fields.fields.index, ("now", "settings", "notebook")):
            room = cgutils.alloca_once(builder, context.get_data_type(fields[place]))
            room.align = 8
            copy(context, builder, fields[place], room, builder.extract_value(agent, place))
            agent = builder.insert_value(agent, room, place)
        return agent

    @lower_builtin(put_back, types.Record, types.Record)
    def _(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        copy(context, builder, signature.args[0], *arguments)
        return context.get_dummy_value()
