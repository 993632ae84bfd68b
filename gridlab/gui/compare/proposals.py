"""What the view proposes before the user has said: agents, values to sweep, and whether to run."""

from gridlab.analysis.batches import FROM_TABLES
from gridlab.analysis.experiment import Experiment, Measure
from gridlab.analysis.study import Study, without
from gridlab.files.contents import WorldFile
from gridlab.methods.parameters import PARAMETERS, Value
from gridlab.methods.setup import Setup
from gridlab.world import World

SMALL_SECONDS = 5

_USUAL_VALUES: dict[str, tuple[float, ...]] = {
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


def comparison_in(contents: WorldFile) -> tuple[tuple[Setup, ...], Experiment]:
    """The file's own, or else the classic pair with the parameters of the Learn view's agent."""
    agents, experiment = contents.agents, contents.experiment
    if len(agents) < (1 if experiment else 2):
        model = without(contents.setup or Setup.of("sarsa"), ("episodes", "seed"))
        predicts = model.method.learns == "given"
        pair = ("td", "monte-carlo-prediction") if predicts else ("sarsa", "q-learning")
        agents = tuple(model.switched_to(algorithm) for algorithm in pair)
    return agents, experiment or Experiment(measure=measures_for(agents, None)[0])


def measures_for(agents: tuple[Setup, ...], over: str | None) -> list[Measure]:
    """Those worth a tab, the most telling first."""
    if not any(agent.method.learns_q for agent in agents):
        return ["rms-error", "bias-variance", "start-value", "return", "steps"]
    measures: list[Measure] = ["return", "greedy-return", "steps", "rms-error", "start-value"]
    return measures if over else [*measures, "total-steps"]


def sweepable(world: World, agents: tuple[Setup, ...]) -> list[str]:
    """The parameters that matter to at least one agent."""
    keys = {
        key
        for agent in agents
        for key, parameter in agent.method.parameters.items()
        if not parameter.needs or parameter.applies(agent.values(world))
    }
    return [key for key in PARAMETERS if key in keys - {"episodes", "seed"}]


def usual_values(key: str, agents: tuple[Setup, ...]) -> tuple[Value, ...]:
    if key in _USUAL_VALUES:
        return _USUAL_VALUES[key]
    own = [it.method.parameters[key] for it in agents if key in it.method.parameters]
    shared = tuple(word for word in PARAMETERS[key].words if all(word in it.words for it in own))
    return shared or (PARAMETERS[key].default,)


def is_small(study: Study) -> bool:
    """By a rough guess at its seconds, which the same experiment gets on every computer."""
    world = study.world
    cells, can_end = int(world.acts.sum()), world.goals.any() or world.hazards.any()
    seconds = cells * 3e-4  # for the exact answer
    for setup in (entrant.setup for entrant in study.entrants):
        steps = min(setup.max_steps, 4 * cells) if can_end else setup.max_steps
        planned = float(setup.values(world).get("planning_steps") or 0)
        episode = steps * (1 + planned / 2) * 3e-8
        if study.measures & FROM_TABLES:
            episode += study.entries(setup) * 5e-9
        run = 1e-4 + setup.episodes * episode + study.verdicts * (1e-3 + cells * 1e-5)
        if "greedy-return" in study.measures_of(setup):
            run += study.points(setup, "greedy-return") * cells * 1e-6
        seconds += study.runs * run
    return seconds <= SMALL_SECONDS
