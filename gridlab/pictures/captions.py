"""What was run, in a line that a figure can carry into a report."""

from collections.abc import Iterable, Sequence

from gridlab.analysis.results import Comparison
from gridlab.analysis.titles import setting_text, short_name
from gridlab.engine.snapshot import Snapshot
from gridlab.language import tr
from gridlab.methods.exact import Solution
from gridlab.methods.parameters import Parameter, Value
from gridlab.methods.setup import Setup
from gridlab.world import MDP

# The agent's own, which steps from a log or another agent never used.
_CHOOSING = ("behaviour", "epsilon", "temperature", "seed")


def joined(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def world_caption(world: MDP, swept: Iterable[str | None] = ()) -> str:
    """The rules that a map does not show, where they are not the usual ones."""
    rules = []
    for key, parameter in world.rules.items():
        if (value := getattr(world, key)) != parameter.default and key not in swept:
            if isinstance(value, str):
                rules.append(setting_text(key, value, world))
            else:
                rules.append(f"{tr(parameter.title).lower()} = {_in_full(value)}")
    return _listed(rules)


def _in_full(number: float) -> str:
    """Every digit that was typed, but only a few of a fraction such as 2/3."""
    is_short = float(f"{number:.10g}") == number
    return f"{number:,.{10 if is_short else 3}g}".replace("-", "−")


def agent_caption(world: MDP, setup: Setup, is_borrowed: bool = False) -> str:
    """`is_borrowed` is whether another chose the steps."""
    settings = _settings(world, [setup], _CHOOSING if is_borrowed else ())
    if setup.method.family.progress.is_sampled and not is_borrowed:
        settings.append(tr("seed {seed}", seed=setup.seed))
    return _listed([tr(setup.method.title), *_unbroken(settings)])


def snapshot_caption(snapshot: Snapshot, is_borrowed: bool = False) -> str:
    when = tr(snapshot.family.progress.so_far, n=snapshot.episodes, steps=snapshot.t)
    world = snapshot.world
    return joined(agent_caption(world, snapshot.setup, is_borrowed), world_caption(world), when)


def solution_caption(solution: Solution, has_values: bool = True) -> str:
    whose = tr("Values of {policy}", policy=solution.whose)
    if not has_values:
        whose = tr("From the values of {policy}", policy=solution.whose)
    gamma = setting_text("gamma", solution.gamma)
    return joined(_listed([whose, gamma]), world_caption(solution.world))


def comparison_caption(comparison: Comparison) -> str:
    """What the agents have in common. Their names say in what they differ."""
    study, setups = comparison.study, [result.setup for result in comparison.agents]
    methods = {tr(setup.method.title) for setup in setups}
    is_named = len(methods) > 1 or any(it in comparison[0].title for it in methods)
    shared = _listed([*(() if is_named else methods), *_unbroken(_settings(study.world, setups))])
    return joined(shared, world_caption(study.world, (study.over, study.by)))


def _settings(world: MDP, setups: Sequence[Setup], unused: Sequence[str] = ()) -> list[str]:
    """Those that are worth saying, and have one value in all the setups that use them."""
    found: dict[str, set[Value]] = {}
    for setup in setups:
        values = setup.values(world)
        for key, parameter in setup.method.parameters.items():
            if parameter.applies(values) and key not in ("episodes", "seed", *unused):
                value = values[key] if _is_notable(parameter, values[key]) else None
                found.setdefault(key, set()).add(value)
    shared = {key: values.pop() for key, values in found.items() if len(values) == 1}
    texts = [
        f"{short_name(key)} = {value:,}" if isinstance(value, int) else setting_text(key, value)
        for key, value in shared.items()
        if value is not None
    ]
    return [text[0].lower() + text[1:] for text in texts]


def _is_notable(parameter: Parameter, value: Value) -> bool:
    """The main numbers always are, and the rest where they were changed."""
    is_main = not parameter.rare and (parameter.limits is not None or bool(parameter.symbol))
    return is_main or value != parameter.default


def _unbroken(settings: Iterable[str]) -> list[str]:
    return [text.replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}") for text in settings]


def _listed(parts: Iterable[str]) -> str:
    return ", ".join(parts)
