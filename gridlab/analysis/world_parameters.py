"""The rules of a world that a flag can set and a comparison can sweep."""

from collections.abc import Mapping

from gridlab.language import later
from gridlab.methods.parameters import Parameter
from gridlab.world.dynamics import MAX_REWARD
from gridlab.world.grid import World
from gridlab.world.grid.moves import ACTIONS

_REWARDS = (-MAX_REWARD, MAX_REWARD)

# fmt: off
_DECLARED = (
    Parameter(
        "slip", "", later("Slip"),
        later("The chance that a move turns 90 degrees, half to each side. CS188 calls it noise."),
        0.0, (0, 1), step=0.05),
    Parameter(
        "step_reward", "", later("Step reward"),
        later("What an ordinary step pays. CS188 calls this the living reward."),
        -1.0, _REWARDS, step=0.1),
    Parameter(
        "bump_reward", "", later("Bump reward"),
        later("What a step into a wall or the edge pays."),
        None, _REWARDS, optional=True, step=0.1),
    Parameter(
        "step_noise", "", later("Reward noise"),
        later("This much is added to or taken from each step or bump reward, with equal odds."),
        0.0, (0, MAX_REWARD), step=0.5),
    Parameter(
        "moves", "", later("Moves"),
        later("The actions that the agent has: 4, 8, 9 or 2."),
        "four", words=tuple(ACTIONS)),
)
# fmt: on

WORLD_PARAMETERS = {parameter.key: parameter for parameter in _DECLARED}


def with_rules(world: World, rules: Mapping[str, object]) -> World:
    """`rules` may be text, as typed. A scheduled change that sets one of them still does so."""
    return world.replace(**{key: WORLD_PARAMETERS[key].read(it) for key, it in rules.items()})
