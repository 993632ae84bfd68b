"""What the view proposes before the user has said: agents, values to sweep, and whether to run."""

from gridlab.analysis.experiment import FROM_TABLES, Experiment, Measure, can_measure
from gridlab.analysis.study import Study, table_entries, without
from gridlab.analysis.sweeps import with_rules
from gridlab.errors import InputError
from gridlab.files.contents import WorldFile
from gridlab.methods.parameters import MAX_EPISODES, PARAMETERS, Value
from gridlab.methods.setup import Setup
from gridlab.world.grid import World
from gridlab.world.mdp import MDP, NEVER

USUAL_STEPS = 10_000
SMALL_SECONDS = 5

_USUAL_VALUES: dict[str, tuple[Value, ...]] = {
    "alpha": (0.1, 0.2, 0.4, 0.6, 0.8, 1),
    "gamma": (0.5, 0.7, 0.8, 0.9, 0.95, 1),
    "epsilon": (0, 0.05, 0.1, 0.2, 0.3),
    "temperature": (0.1, 0.3, 1, 3, 10),
    "n": (1, 2, 4, 8, 16, 32),
    "lambda": (0, 0.4, 0.6, 0.8, 0.9, 1),
    "planning_steps": (0, 1, 2, 5, 10, 50),
    "kappa": (0, 0.0001, 0.001, 0.01, 0.1),
    "epsilon_decay": (10, 30, 100, 300, 1000),
    "epsilon_end": (0, 0.01, 0.05, 0.1),
    "alpha_decay": (0, 0.25, 0.5, 0.75, 1),
    "theta": (0.0001, 0.001, 0.01, 0.1, 1),
    "initial": (-10, -1, 0, 1, 10),
    "max_steps": (30, 100, 300, 1000),
}


def comparison_in(contents: WorldFile, first: Setup) -> tuple[tuple[Setup, ...], Experiment]:
    """The file's own, or else a pair made from `first`, the agent of Learn."""
    agents, experiment = contents.agents, contents.experiment
    if len(agents) < (1 if experiment else 2):
        pair = _pair(first, contents.second and contents.second.setup)
        agents = tuple(without(agent, ("episodes", "seed")) for agent in pair)
    if experiment is None:
        by_step = contents.world.next_change[0] != NEVER
        experiment = Experiment(steps=usual_steps(contents.world) if by_step else None)
        episodes = first.episodes if _can_be_compared(first) else experiment.episodes
        measure = measures_for(agents, experiment, contents.world)[0]
        experiment = experiment.model_copy(update={"episodes": episodes, "measure": measure})
    return agents, experiment


def _can_be_compared(agent: Setup) -> bool:
    return agent.method.family.can("compare")


def _pair(first: Setup, second: Setup | None) -> tuple[Setup, ...]:
    if second and _can_be_compared(first) and _can_be_compared(second):
        return first, second
    if first.method.learns == "given":
        names = ("td", "monte-carlo-prediction")
    elif first.algorithm in ("dyna-q", "dyna-q-plus"):
        names = ("dyna-q", "dyna-q-plus")
    else:
        names = ("sarsa", "q-learning")
    return tuple(first.switched_to(name) for name in names)


def usual_steps(world: MDP) -> int:
    """As many after the last change as before it."""
    changes = world.changes if isinstance(world, World) else ()
    last = max((change.at_step or 0 for change in changes), default=0)
    return min(2 * last, MAX_EPISODES) or USUAL_STEPS


def measures_for(agents: tuple[Setup, ...], experiment: Experiment, world: MDP) -> list[Measure]:
    """Those worth a tab, the most telling first."""
    is_grid = isinstance(world, World)
    measures: list[Measure] = ["rms-error", "bias-variance", "start-value", "return", "steps"]
    if any(agent.method.learns_q for agent in agents):
        measures = ["return", "total-reward", "greedy-return", "steps", "rms-error", "start-value"]
        measures += ["total-episodes"] if experiment.over else ["total-episodes", "total-steps"]
        has_one_first_choice = len(world.starts) == 1 and world.allowed[world.starts].sum() > 1
        is_asked_for = experiment.measure == "first-action" or experiment.action is not None
        if is_asked_for or (has_one_first_choice and not is_grid):
            measures.append("first-action")
    if not (is_grid or world.dynamics.outcomes["terminated"].any()):  # all episodes are as long
        measures = [it for it in measures if it not in ("steps", "total-steps", "total-episodes")]
    return [it for it in measures if can_measure(it, bool(experiment.steps))]


def keys_to_sweep(world: MDP, agents: tuple[Setup, ...]) -> list[str]:
    """The parameters that matter to at least one agent, and then the rules of the world."""
    keys = {
        key
        for agent in agents
        for key, parameter in agent.method.parameters.items()
        if not parameter.needs or parameter.applies(agent.values(world))
    }
    return [*(key for key in PARAMETERS if key in keys - {"episodes", "seed"}), *world.rules]


def usual_values(key: str, world: MDP, agents: tuple[Setup, ...]) -> tuple[Value, ...]:
    if key in world.rules:
        return tuple(it for it in world.rules[key].usual_values if _suits(world, key, it))
    if key in _USUAL_VALUES:
        return _USUAL_VALUES[key]
    own = [it.method.parameters[key] for it in agents if key in it.method.parameters]
    shared = tuple(word for word in PARAMETERS[key].words if all(word in it.words for it in own))
    return shared or (PARAMETERS[key].default,)


def _suits(world: MDP, key: str, value: Value) -> bool:
    try:
        with_rules(world, {key: value})
    except InputError:
        return False
    return True


def is_small(study: Study) -> bool:
    """By a rough guess at its seconds, which the same experiment gets on every computer."""
    world = study.world
    cells, can_end = int(world.has_actions.sum()), world.dynamics.outcomes["terminated"].any()
    # For the exact answers. A grid has a few outcomes to a state, other worlds up to thousands.
    solving = max(cells, len(world.dynamics.outcomes) // 40)
    seconds = solving * 3e-4 * len(world.stretches())
    for variant in study.variants:
        setup = variant.setup
        episode = min(setup.max_steps, 4 * cells) if can_end else setup.max_steps
        planned = float(setup.values(world).get("planning_steps") or 0)
        run = 1e-4 + (study.steps or setup.episodes * episode) * (1 + planned / 2) * 3e-8
        if study.measures & FROM_TABLES:
            run += study.points(variant, "rms-error") * table_entries(variant) * 5e-9
        if "greedy-return" in study.measures_of(variant):
            run += study.points(variant, "greedy-return") * solving * 1e-6
        seconds += study.runs * (run + study.verdicts * (1e-3 + solving * 1e-5))
    return seconds <= SMALL_SECONDS
