"""All that a world file holds."""

from dataclasses import dataclass, field, replace
from typing import Self

from gridlab.analysis.experiment import Experiment
from gridlab.engine.pairing import SecondAgent
from gridlab.files.lessons import Lesson
from gridlab.methods.policies import refit_policy
from gridlab.methods.setup import Setup
from gridlab.world import MDP
from gridlab.world.listed import ListedMDP


@dataclass(frozen=True)
class WorldFile:
    world: MDP
    agents: tuple[Setup, ...] = ()
    learn: Setup | None = None  # the agent of the Learn view, where it is not the first of `agents`
    experiment: Experiment | None = None
    lesson: Lesson | None = None
    second: SecondAgent | None = None  # runs beside the agent of the Learn view
    # The rules that a plain map left open, in sentences for the user.
    assumptions: tuple[str, ...] = field(default=(), compare=False)
    # The TOML that this was read from, so that saving keeps its comments.
    source: str = field(default="", compare=False, repr=False)
    # What tells two files of one listed world apart, such as the places of its states.
    spelling: object = field(default=None, repr=False)

    def __post_init__(self) -> None:
        world = self.world
        spelling = (world.keys, world.typed_rows) if isinstance(world, ListedMDP) else None
        object.__setattr__(self, "spelling", spelling)

    @property
    def setup(self) -> Setup | None:
        """The agent that the Learn view opens with."""
        return self.learn or (self.agents[0] if self.agents else None)

    def with_setup(self, setup: Setup) -> Self:
        """Agents that are there to be compared stay as they are."""
        if len(self.agents) <= 1 and self.experiment is None:
            return replace(self, agents=(setup,), learn=None)
        return replace(self, learn=None if (setup,) == self.agents[:1] else setup)

    def keeping_method(self, algorithm: str) -> Self:
        """For a built-in world. One of the two methods that worlds open with gives way to this
        world's own agent, but any other is the user's choice, and stays."""
        if self.setup is None or algorithm in ("sarsa", "q-learning"):
            return self
        return self.with_setup(Setup.of(algorithm))

    def with_comparison(self, agents: tuple[Setup, ...], experiment: Experiment) -> Self:
        """The agent of the Learn view stays as it is."""
        changed = replace(self, agents=agents, experiment=experiment)
        return changed.with_setup(self.setup) if self.setup else changed

    def with_world(self, world: MDP) -> Self:
        """Policies are fitted to the world's states and actions."""

        def refitted(setup: Setup) -> Setup:
            if "policy" not in setup.given:
                return setup
            return setup.replace(policy=refit_policy(world, str(setup["policy"])))

        if world.table_layout == self.world.table_layout:
            return replace(self, world=world)
        agents = tuple(refitted(setup) for setup in self.agents)
        learn = self.learn and refitted(self.learn)
        second = self.second and self.second._replace(setup=refitted(self.second.setup))
        return replace(self, world=world, agents=agents, learn=learn, second=second)
