"""What a comparison can vary, and the variants of each agent that this gives."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from gridlab.errors import InputError, quoted, suggestion
from gridlab.language import tr
from gridlab.methods.parameters import PARAMETERS, Parameter, Value
from gridlab.methods.setup import Setup, plain_key
from gridlab.world.mdp import MDP

MAX_SWEEP_VALUES = 100
MAX_VARIANTS = 1000


class Variant(NamedTuple):
    """An agent in a world, at one value of each swept parameter. It is run on every seed."""

    agent: int  # its place among the agents
    curve: int  # the variants of one curve differ only in `value`
    label: str  # as it was given: "sarsa:alpha=0.5"
    setup: Setup  # with the episodes, and the first run's seed
    world: MDP
    value: Value = None  # of the sweep along the plot; None if the agent lacks that parameter
    by_value: Value = None  # likewise, of the sweep that gives a curve for each value

    def with_setting(self, key: str, value: Value) -> Self:
        if key in self.world.rules:
            return self._replace(world=with_rules(self.world, {key: value}))
        return self._replace(setup=self.setup.replace(**{key: value}))


def world_parameters(world: MDP | type[MDP]) -> dict[str, Parameter]:
    """Its rules, to be read and shown as an agent's parameters are."""
    return {
        key: Parameter(
            key,
            "",
            rule.title,
            rule.help,
            rule.default,
            rule.limits,
            words=tuple(rule.words),
            optional=rule.default is None,
            step=rule.step,
        )
        for key, rule in world.rules.items()
    }


def with_rules(world: MDP, rules: Mapping[str, object]) -> MDP:
    """`rules` may be text, as typed. A scheduled change that sets one of them still does so."""
    if lacking := [key for key in rules if key not in world.rules]:
        raise InputError(tr("This kind of world has no {key}", key=lacking[0]))
    read = {key: sweepable(key, world).read(value) for key, value in rules.items()}
    return world.replace(**read) if read else world


def sweep_key(name: object) -> str:
    return plain_key(str(name).lower())


def sweepable(name: object, world: MDP | type[MDP] | None = None) -> Parameter:
    """The parameter of an agent, or the rule of the world, that has this name."""
    known, key = PARAMETERS | (world_parameters(world) if world else {}), sweep_key(name)
    if key not in known:
        hint = suggestion(key, known)
        raise InputError(tr("Unknown parameter {name}. {hint}", name=quoted(name), hint=hint))
    return known[key]


def read_sweep(
    name: str | None, values: Sequence[object], world: MDP
) -> tuple[str | None, tuple[Value, ...]]:
    """The key, and its values checked and without repeats."""
    if name is None:
        if len(values):
            raise InputError(tr("There are values, but no parameter to sweep over"))
        return None, ()
    parameter = sweepable(name, world)
    if not len(values):
        raise InputError(tr("Give the values of {key} to sweep over", key=parameter.key))
    if len(values) > MAX_SWEEP_VALUES:
        raise InputError(tr("A sweep has at most {most} values", most=MAX_SWEEP_VALUES))
    read = ("none" if value is None else value for value in map(parameter.read, values))
    return parameter.key, tuple(dict.fromkeys(read))


def swept(
    agents: Sequence[Variant],
    over: str | None,
    values: Sequence[Value],
    by: str | None,
    by_values: Sequence[Value],
) -> tuple[Variant, ...]:
    """A curve for each agent at each of `by_values`, and along it a variant at each of `values`."""
    if len(agents) * max(len(values), 1) * max(len(by_values), 1) > MAX_VARIANTS:
        raise InputError(tr("Agents times values must be at most {most:,}", most=MAX_VARIANTS))
    if by is not None and by == over:
        raise InputError(tr("{key} is swept twice", key=by))
    curves = [
        variant._replace(by_value=value, label=_label(variant.label, by, value))
        for agent in agents
        for value, variant in _at_each(agent, by, by_values)
    ]
    variants = tuple(
        variant._replace(curve=number, value=value)
        for number, curve in enumerate(curves)
        for value, variant in _at_each(curve, over, values)
    )
    for key in (over, by):
        if key in PARAMETERS:
            _check_effect(variants, key)
    return variants


def _at_each(
    variant: Variant, key: str | None, values: Sequence[Value]
) -> list[tuple[Value, Variant]]:
    """An agent that lacks the parameter is run once, as a baseline."""
    if key is None or key not in (*variant.setup.method.parameters, *variant.world.rules):
        return [(None, variant)]
    return [(value, variant.with_setting(key, value)) for value in values]


def _label(label: str, key: str | None, value: Value) -> str:
    if value is None:
        return label
    algorithm, _, rest = label.partition(":")
    kept = [pair for pair in rest.split(",") if pair and not pair.startswith(f"{key}=")]
    return f"{algorithm}:{','.join([f'{key}={value}', *kept])}"


def _check_effect(variants: Sequence[Variant], key: str) -> None:
    having = [it for it in variants if key in it.setup.method.parameters]
    if not having:
        names = ", ".join(dict.fromkeys(it.setup.algorithm for it in variants))
        raise InputError(tr("{key} is not a parameter of {names}", key=key, names=names))
    if not any(it.setup.method.parameters[key].applies(it.setup.values(it.world)) for it in having):
        other = PARAMETERS[key].needs[0]
        raise InputError(tr("{key} has no effect until {other} is changed", key=key, other=other))
