"""Everything that a rule reads and writes. All lasting state is in arrays, so it can be copied."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from gridlab.methods.kernel.dice import RNG
from gridlab.methods.parameters import PARAMETERS, Parameter, Value

PROGRESS = np.dtype(
    [
        ("t", "i8"),  # steps taken
        ("episodes", "i8"),  # episodes finished
        ("length", "i8"),  # steps taken in this episode
        ("moves", "i8"),  # rows of `path` in use: between episodes, those of the last one
        ("learned", "i8"),  # how many of this episode's steps an n-step method has updated
        ("episode_return", "f8"),
        ("state", "i8"),  # where the next action is taken
        ("next_action", "i8"),  # A′, where it is already chosen
        ("supplied", "i8"),  # an A′ from a driver or a log, for this step alone
        ("how", "i8"),  # of the latest choice
        ("epsilon", "f8"),  # at the latest choice
        ("status", "i8"),
        ("acting_dice", RNG),
        ("learning_dice", RNG),  # apart, so that a replayed log is learned from alike
        ("start_dice", RNG),
        ("terminated", "?"),
        ("truncated", "?"),
    ],
    align=True,
)


def _is_choice(parameter: Parameter) -> bool:
    return parameter.limits is None


SETTINGS = np.dtype(
    [
        (key.replace("lambda", "lambda_"), "i8" if it.whole or _is_choice(it) else "f8")
        for key, it in PARAMETERS.items()
    ]
)

NOTEBOOK = np.dtype([("watching", "i8"), ("steps", "i8"), ("updates", "i8"), ("margin", "i8")])


class NoMemory(NamedTuple):
    """For the methods that keep nothing but their table.

    Any memory is a NamedTuple of arrays with `blank`. It may also have `start_afresh(states, Q)`,
    for states that an edit opens or closes, and `is_sound(states, actions)` if it holds indexes.
    """

    nothing: np.ndarray

    @classmethod
    def blank(cls, states: int, actions: int) -> "NoMemory":
        return cls(np.zeros(0))


class Agent(NamedTuple):
    Q: np.ndarray  # [state, action]; −∞ for an action that the state lacks. V is a single column
    N: np.ndarray  # the n of a decaying step size, for each entry of Q
    visits: np.ndarray  # [state, action]
    path: np.ndarray  # MOVE, for each step of this episode
    memory: Any  # the family's own arrays
    now: np.record  # PROGRESS
    settings: np.record  # SETTINGS
    policy: np.ndarray  # [state, action], for the methods that are given one
    has_actions: np.ndarray  # [state]
    chances: np.ndarray  # [action]: room to work in, since rules allocate nothing
    # While a run is watched, its steps and updates are written down here.
    notebook: np.record  # NOTEBOOK
    updates: np.ndarray  # UPDATE


class Context(NamedTuple):
    """What the loop needs and the rules do not."""

    starts: np.ndarray  # the states in which an episode may begin
    start_bounds: np.ndarray  # the running sum of their chances; empty if all are equal
    recorded: np.ndarray  # RECORDED; if there are any, they replace the agent's own steps
    recorded_from: int  # the steps taken before its first row
    returns: np.ndarray  # [episode]
    lengths: np.ndarray  # [episode]
    first_actions: np.ndarray  # [episode]
    tables: np.ndarray  # [episode % length, state, action]: Q as each episode ends, if wanted
    taken: np.ndarray  # RECORDED: room for the coming steps, if another agent is to learn from them
    taken_from: int  # the steps taken before its first row
    watched: np.ndarray  # WATCHED
    next_values: np.ndarray  # [watched step, action]
    next_chances: np.ndarray  # [watched step, action]


def choice(key: str, word: str) -> int:
    """The number by which compiled code knows one of a parameter's words."""
    return PARAMETERS[key].words.index(word)


def within(indexes: np.ndarray, low: int, end: int) -> bool:
    """Compiled code checks no index, so whatever comes from a file is checked with this."""
    return bool(np.all((low <= indexes) & (indexes < end)))


def new_record(dtype: np.dtype) -> np.record:
    return np.zeros(1, dtype).view(np.recarray)[0]


def encode_settings(values: Mapping[str, Value]) -> np.record:
    """A parameter that is off, or that the method lacks, becomes 0."""
    if values.get("alpha") == "1/n":
        values = {**values, "alpha": 1, "alpha_decay": 1}
    settings = new_record(SETTINGS)
    for position, (key, parameter) in enumerate(PARAMETERS.items()):
        value = values.get(key)
        if _is_choice(parameter) and value in parameter.words:
            settings[position] = choice(key, str(value))
        elif isinstance(value, int | float):
            settings[position] = value
    return settings
