"""Short names that tell agents apart."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from gridlab.analysis.sweeps import sweepable
from gridlab.language import format_number, tr
from gridlab.methods.parameters import PARAMETERS, Value
from gridlab.methods.setup import Setup
from gridlab.world.mdp import MDP


class AgentTitle(NamedTuple):
    """It is put into words only when shown, so that it follows a change of language."""

    world: MDP
    method: str  # empty where all agents have the same
    settings: tuple[tuple[str, Value], ...]
    place: int = 0  # given to agents that are otherwise alike

    @property
    def text(self) -> str:
        parts = [tr(self.method)] if self.method else []
        text = ", ".join(
            parts + [setting_text(key, value, self.world) for key, value in self.settings]
        )
        return f"{text} ({self.place})" if self.place else text


def titles(
    world: MDP,
    agents: Sequence[Setup],
    ignored: Collection[str | None] = (),
    rules: Sequence[Mapping[str, Value]] = (),
) -> list[AgentTitle]:
    """Each agent's method, and the settings in which the agents differ, other than `ignored`.
    `rules` are those of each agent's own world."""
    settings = [_in_effect(world, agent) for agent in agents]
    for each, own in zip(settings, rules, strict=False):
        each.update(own)
    keys = dict.fromkeys([*PARAMETERS, *(key for own in rules for key in own)])
    differing = [
        key
        for key in keys
        if key not in ignored and len({each[key] for each in settings if key in each}) > 1
    ]
    has_one_method = len({agent.algorithm for agent in agents}) == 1
    made = []
    for agent, values in zip(agents, settings, strict=True):
        shown = tuple((key, values[key]) for key in differing if values.get(key) is not None)
        is_td_0 = agent.algorithm == "td" and values["n"] == 1 and "n" not in (*differing, *ignored)
        method = "TD(0)" if is_td_0 else agent.method.title
        made.append(AgentTitle(world, "" if has_one_method and shown else method, shown))
    times = Counter(made)
    return [it if times[it] == 1 else it._replace(place=place) for place, it in enumerate(made, 1)]


def shared_texts(
    world: MDP, agents: Sequence[Setup], ignored: Collection[str | None] = ()
) -> list[str]:
    """The settings that the agents have in common: the usual ones, and rarer ones if changed."""
    values: dict[str, set[Value]] = {}
    telling = set()
    for agent in agents:
        for key, value in _in_effect(world, agent).items():
            parameter = agent.method.parameters[key]
            values.setdefault(key, set()).add(value)
            if value != parameter.default or (parameter.symbol and not parameter.rare):
                telling.add(key)
    return [
        setting_text(key, value)
        for key, (value, *others) in values.items()
        if key in telling and key not in ("episodes", "seed", *ignored)
        if value is not None and not others
    ]


def setting_text(key: str, value: Value, world: MDP | type[MDP] | None = None) -> str:
    """Here and below, `world` is needed where the key may be one of its rules."""
    text = value_text(key, value, world)
    is_clear = world is not None and key in world.rules and isinstance(value, str)
    return text if is_clear and value != "none" else f"{short_name(key, world)} = {text}"


def long_name(key: str, world: MDP | type[MDP] | None = None) -> str:
    parameter = sweepable(key, world)
    return f"{parameter.symbol} {tr(parameter.title)}".strip()


def short_name(key: str, world: MDP | type[MDP] | None = None) -> str:
    """The parameter's symbol, unless it has none or another had it first."""
    parameter = sweepable(key, world)
    owner = next(it for it in PARAMETERS.values() if it.symbol == parameter.symbol)
    return parameter.symbol if parameter.symbol and owner is parameter else tr(parameter.title)


def value_text(key: str, value: Value, world: MDP | type[MDP] | None = None) -> str:
    if isinstance(value, str) and value in sweepable(key, world).words:
        return tr(world.rules[key].words[value] if world and key in world.rules else value)
    if isinstance(value, float):
        return format_number(value)
    if isinstance(value, int):
        return str(value)
    return tr("given") if key == "policy" else tr("off")


def _in_effect(world: MDP, agent: Setup) -> dict[str, Value]:
    values = agent.values(world)
    return {key: values[key] for key, it in agent.method.parameters.items() if it.applies(values)}
