"""What a saved run says besides its arrays, and how the headers of older formats become one."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, Field

from gridlab.errors import InputError
from gridlab.files.toml_reading import parse_world
from gridlab.language import tr
from gridlab.methods.parameters import MAX_EPISODES, Value
from gridlab.methods.setup import Setup
from gridlab.world import Name

FORMAT = 2

# For each parameter that came after format 1: how a run behaved that was saved without it.
BEFORE_IT_EXISTED: dict[str, Value] = {"improve": "each-episode", "precision": "coarse"}

# Format 1 left out the parameters that were at their defaults, which were these.
_DEFAULTS_1: dict[str, Value] = {
    **{"alpha": 0.1, "alpha_decay": 0.0, "gamma": None, "n": 4, "visits": "first"},
    **{"behaviour": "epsilon-greedy", "epsilon": 0.1, "temperature": 1.0},
    **{"epsilon_decay": None, "epsilon_end": 0.01, "decay_by": "episode"},
    **{"lambda": 0.9, "traces": "replacing", "planning_steps": 5, "kappa": 0.001},
    **{"policy": "random", "evaluation_sweeps": 200, "order": "synchronous", "theta": 1e-8},
    **{"episodes": 500, "seed": 0, "initial": 0.0, "max_steps": 1000},
}
_OWN_DEFAULTS_1: dict[str, dict[str, Value]] = {
    "td": {"n": 1},
    "prioritized-sweeping": {"theta": 1e-4},
    "policy-evaluation": {"episodes": 10_000},
    "policy-iteration": {"episodes": 10_000},
    "value-iteration": {"episodes": 10_000},
}

Count = Annotated[int, Field(ge=0, lt=2**62)]


class SavedAgent(BaseModel):
    algorithm: str
    parameters: dict[str, Value]  # all of them, so that no later default can change the run
    given: list[str]  # those that were set, and not left at their defaults
    leader: "SavedAgent | None" = None

    @classmethod
    def of(cls, setup: Setup) -> Self:
        return cls(
            algorithm=setup.algorithm,
            parameters={key: setup[key] for key in setup.method.parameters},
            given=list(setup.given),
            leader=cls.of(setup.leader) if setup.leader else None,
        )

    def setup(self) -> Setup:
        """Besides what was given, it sets each parameter whose default is now another."""
        usual = Setup.of(self.algorithm)
        keys = usual.method.parameters
        values = {
            key: value
            for key, value in BEFORE_IT_EXISTED.items()
            if key in keys and keys[key].applies(self.parameters)
        } | self.parameters
        chosen = {
            key: value
            for key, value in values.items()
            if key in self.given or key not in keys or value != usual[key]
        }
        leader = self.leader.setup() if self.leader else None
        return Setup.of(self.algorithm, **chosen).following(leader)


class SavedSetting(BaseModel):
    """A world and an agent that the run has had."""

    world: str  # as a world file
    agent: SavedAgent


class SavedEvent(BaseModel):
    t: Count
    action: int
    next_action: int
    changes: list[Count]  # places in `settings`


class SavedRun(BaseModel):
    folder: str  # in front of the names of its arrays
    settings: list[SavedSetting]  # it began with the first
    events: list[SavedEvent]
    checkpoints: list[Count]  # the setting of each; the first is where the run stands
    end: Count
    episodes: Annotated[int, Field(ge=0, le=MAX_EPISODES)]


class SavedTable(BaseModel):
    """The names that go with a world's transitions, where those are kept as arrays."""

    states: tuple[Name, ...]
    actions: tuple[Name, ...]
    built_in: str


class Header(BaseModel):
    format: int = FORMAT
    document: str  # the world file that was open
    first: SavedAgent | None  # the agents that it opens the Learn view with
    second: SavedAgent | None = None
    runs: Annotated[list[SavedRun], Field(min_length=1, max_length=2)]
    tables: dict[str, SavedTable] = {}  # by their folders, which a world's `built_in` may name


def read_header(fields: dict[str, Any]) -> Header:
    if fields["format"] > FORMAT:
        raise InputError(tr("It was saved by a newer gridlab. Update gridlab to open it."))
    return _from_format_1(fields) if fields["format"] == 1 else Header.model_validate(fields)


def _from_format_1(fields: dict[str, Any]) -> Header:
    open_agent = parse_world(fields["document"]).setup
    run = SavedRun(
        folder="",
        settings=[
            SavedSetting(world=text, agent=_agent_1(parse_world(text).agents[0]))
            for text in fields["settings"]
        ],
        events=[
            SavedEvent(t=t, action=action, next_action=next_action, changes=changes)
            for t, action, next_action, changes in fields["events"]
        ],
        checkpoints=fields["moments"],
        end=fields["end"],
        episodes=fields["episodes"],
    )
    first = _agent_1(open_agent) if open_agent else None
    return Header(format=1, document=fields["document"], first=first, runs=[run])


def _agent_1(setup: Setup) -> SavedAgent:
    values = _DEFAULTS_1 | _OWN_DEFAULTS_1.get(setup.algorithm, {}) | setup.given
    parameters = {key: it for key, it in values.items() if key in setup.method.parameters}
    return SavedAgent(algorithm=setup.algorithm, parameters=parameters, given=list(setup.given))
