"""Short names that tell agents apart."""

from collections import Counter
from collections.abc import Sequence

from gridlab.language import format_number, tr
from gridlab.methods.parameters import PARAMETERS, Value
from gridlab.methods.setup import Setup
from gridlab.world import World


def titles(world: World, agents: Sequence[Setup], swept: str | None = None) -> list[str]:
    """Each agent's method, and the parameters in which the agents differ."""
    settings = [_in_effect(world, agent) for agent in agents]
    differing = [
        key
        for key in PARAMETERS
        if key != swept and len({each[key] for each in settings if key in each}) > 1
    ]
    has_one_method = len({agent.algorithm for agent in agents}) == 1
    made = []
    for agent, values in zip(agents, settings, strict=True):
        parts = [setting_text(key, values[key]) for key in differing if values.get(key) is not None]
        is_plain = has_one_method and parts
        is_td_0 = agent.algorithm == "td" and values["n"] == 1 and "n" not in (*differing, swept)
        method = "TD(0)" if is_td_0 else tr(agent.method.title)
        made.append(", ".join(parts if is_plain else [method, *parts]))
    times = Counter(made)
    return [it if times[it] == 1 else f"{it} ({place})" for place, it in enumerate(made, 1)]


def setting_text(key: str, value: Value) -> str:
    return f"{short_name(key)} = {value_text(key, value)}"


def short_name(key: str) -> str:
    """The parameter's symbol, unless it has none or another had it first."""
    symbol = PARAMETERS[key].symbol
    owner = next(it for it in PARAMETERS.values() if it.symbol == symbol)
    return symbol if symbol and owner.key == key else tr(PARAMETERS[key].title)


def value_text(key: str, value: Value) -> str:
    if isinstance(value, str) and value in PARAMETERS[key].words:
        return tr(value)
    if isinstance(value, float):
        return format_number(value)
    if isinstance(value, int):
        return str(value)
    return tr("painted") if key == "policy" else tr("off")


def _in_effect(world: World, agent: Setup) -> dict[str, Value]:
    values = agent.values(world)
    return {key: values[key] for key, it in agent.method.parameters.items() if it.applies(values)}
