"""What the view proposes before the user has said: agents, values to sweep, and whether to run."""

from gridlab.analysis.experiment import FROM_TABLES, Experiment, Measure, can_measure
from gridlab.analysis.study import Study, table_entries, without
from gridlab.analysis.world_parameters import WORLD_PARAMETERS
from gridlab.files.contents import WorldFile
from gridlab.methods.parameters import MAX_EPISODES, PARAMETERS, Value
from gridlab.methods.setup import Setup
from gridlab.world.grid import World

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
    "slip": (0, 0.1, 0.2, 0.3, 0.4),
    "step_reward": (-2, -1, -0.5, -0.1, 0),
    "bump_reward": (-10, -5, -1, 0),
    "step_noise": (0, 1, 2, 5, 10),
    "moves": ("four", "king", "king+stay"),
}


def comparison_in(contents: WorldFile, first: Setup) -> tuple[tuple[Setup, ...], Experiment]:
    """The file's own, or else a pair made from `first`, the agent of Learn."""
    agents, experiment = contents.agents, contents.experiment
    if len(agents) < (1 if experiment else 2):
        pair = _pair(first, contents.second and contents.second.setup)
        agents = tuple(without(agent, ("episodes", "seed")) for agent in pair)
    if experiment is None:
        by_step = any(change.at_step for change in contents.world.changes)
        experiment = Experiment(steps=usual_steps(contents.world) if by_step else None)
        episodes = first.episodes if first.method.takes_steps else experiment.episodes
        measure = measures_for(agents, experiment)[0]
        experiment = experiment.model_copy(update={"episodes": episodes, "measure": measure})
    return agents, experiment


def _pair(first: Setup, second: Setup | None) -> tuple[Setup, ...]:
    if second and first.method.takes_steps and second.method.takes_steps:
        return first, second
    if first.method.learns == "given":
        names = ("td", "monte-carlo-prediction")
    elif first.algorithm in ("dyna-q", "dyna-q-plus"):
        names = ("dyna-q", "dyna-q-plus")
    else:
        names = ("sarsa", "q-learning")
    return tuple(first.switched_to(name) for name in names)


def usual_steps(world: World) -> int:
    """As many after the last change as before it."""
    last = max((change.at_step or 0 for change in world.changes), default=0)
    return min(2 * last, MAX_EPISODES) or USUAL_STEPS


def measures_for(agents: tuple[Setup, ...], experiment: Experiment) -> list[Measure]:
    """Those worth a tab, the most telling first."""
    measures: list[Measure] = ["rms-error", "bias-variance", "start-value", "return", "steps"]
    if any(agent.method.learns_q for agent in agents):
        measures = ["return", "total-reward", "greedy-return", "steps", "rms-error", "start-value"]
        measures += ["total-episodes"] if experiment.over else ["total-episodes", "total-steps"]
    return [it for it in measures if can_measure(it, bool(experiment.steps))]


def keys_to_sweep(world: World, agents: tuple[Setup, ...]) -> list[str]:
    """The parameters that matter to at least one agent, and then the rules of the world."""
    keys = {
        key
        for agent in agents
        for key, parameter in agent.method.parameters.items()
        if not parameter.needs or parameter.applies(agent.values(world))
    }
    return [key for key in PARAMETERS if key in keys - {"episodes", "seed"}] + list(
        WORLD_PARAMETERS
    )


def usual_values(key: str, world: World, agents: tuple[Setup, ...]) -> tuple[Value, ...]:
    if key == "slip" and world.moves == "line":
        return (0,)
    if key in _USUAL_VALUES:
        return _USUAL_VALUES[key]
    own = [it.method.parameters[key] for it in agents if key in it.method.parameters]
    shared = tuple(word for word in PARAMETERS[key].words if all(word in it.words for it in own))
    return shared or (PARAMETERS[key].default,)


def is_small(study: Study) -> bool:
    """By a rough guess at its seconds, which the same experiment gets on every computer."""
    world = study.world
    cells, can_end = int(world.has_actions.sum()), world.goals.any() or world.hazards.any()
    seconds = cells * 3e-4 * (1 + len(world.changes))  # for the exact answers
    for variant in study.variants:
        setup = variant.setup
        episode = min(setup.max_steps, 4 * cells) if can_end else setup.max_steps
        planned = float(setup.values(world).get("planning_steps") or 0)
        run = 1e-4 + (study.steps or setup.episodes * episode) * (1 + planned / 2) * 3e-8
        if study.measures & FROM_TABLES:
            run += study.points(variant, "rms-error") * table_entries(variant) * 5e-9
        if "greedy-return" in study.measures_of(variant):
            run += study.points(variant, "greedy-return") * cells * 1e-6
        seconds += study.runs * (run + study.verdicts * (1e-3 + cells * 1e-5))
    return seconds <= SMALL_SECONDS
