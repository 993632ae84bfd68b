"""Any world as a Gymnasium environment: `gymnasium.make("gridlab.gym:GridWorld-v0", world=…)`."""

import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Discrete

from gridlab.errors import InputError, quoted
from gridlab.files.worlds import load
from gridlab.language import tr
from gridlab.pictures.plotting import world_pixels
from gridlab.world import MDP
from gridlab.world.grid import World

AGENT = "@"
_LACKING = 'This state lacks that action, so nothing happened. Choose by info["action_mask"].'

Outcomes = dict[int, list[tuple[float, int, float, bool]]]


class GridWorld(gymnasium.Env):
    """It never cuts an episode short: pass `max_episode_steps` to `gymnasium.make` for that."""

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}  # noqa: RUF012 (Gymnasium's form)

    def __init__(self, world: MDP | str | Path = "cliff", render_mode: str | None = None) -> None:
        self.world = world if isinstance(world, MDP) else load(world)
        self.render_mode = render_mode
        self.observation_space = Discrete(self.world.size)
        self.action_space = Discrete(len(self.world.actions))
        self.P = _Transitions(self.world)
        self._model = self.world.dynamics
        self.s = int(self._model.starts[0])  # the current state, named as in Gymnasium's own grids

    @property
    def initial_state_distrib(self) -> np.ndarray:
        return np.bincount(self._model.starts, self._model.start_chances, self.world.size)

    def action_mask(self, state: int) -> np.ndarray:
        """1 for each action that the state has."""
        return self._model.allowed[state].astype(np.int8)

    def _info(self) -> dict[str, Any]:
        """The `info` of a reset or a step. On a grid every cell has every move, so it is empty."""
        return {} if isinstance(self.world, World) else {"action_mask": self.action_mask(self.s)}

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[int, dict[str, Any]]:
        super().reset(seed=seed)
        self.s = self._model.sample_start(self.np_random)
        return self.s, self._info()

    def step(self, action: Any) -> tuple[int, float, bool, bool, dict[str, Any]]:
        last = len(self.world.actions) - 1
        if action not in range(last + 1):
            raise InputError(
                tr("The action must be 0 to {last}, not {value}", last=last, value=quoted(action))
            )
        if not self._model.allowed[self.s].any():
            return self.s, 0.0, True, False, self._info()
        if not self._model.allowed[self.s, action := int(action)]:
            # Gymnasium wants every action of the space to be accepted, as its own Taxi does.
            warnings.warn(_LACKING, stacklevel=2)
            return self.s, 0.0, False, False, self._info()
        reward, self.s, _, terminated = self._model.sample_step(self.s, action, self.np_random)
        return self.s, reward, terminated, False, self._info()

    def render(self) -> Any:
        if self.render_mode == "rgb_array":
            return world_pixels(self.world, self.s)
        if self.render_mode != "ansi":
            return None
        if not isinstance(self.world, World):
            return self.world.state_label(self.s) + "\n"
        lines = [list(line) for line in self.world.map]
        row, column = self.world.cell(self.s)
        lines[row][column] = AGENT
        return "".join(" ".join(line) + "\n" for line in lines)


class _Transitions(Mapping[int, Outcomes]):
    """P[state][action] lists (probability, next state, reward, terminated), made when asked for."""

    def __init__(self, world: MDP) -> None:
        self._world = world
        self._made: dict[int, Outcomes] = {}

    def __getitem__(self, state: int) -> Outcomes:
        if state not in self._made:
            if not 0 <= state < len(self):
                raise KeyError(state)
            self._made[state] = self._outcomes(int(state))
        return self._made[state]

    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self)))

    def __len__(self) -> int:
        return self._world.size

    def _outcomes(self, state: int) -> Outcomes:
        allowed = self._world.dynamics.allowed[state]
        actions = np.flatnonzero(allowed if allowed.any() else ~allowed).tolist()
        if not allowed.any():
            # As at FrozenLake's terminals, so that code which sweeps all states gives these 0.
            return {action: [(1.0, state, 0.0, True)] for action in actions}
        return {action: list(self._world.transitions(state, action)) for action in actions}


gymnasium.register("GridWorld-v0", entry_point="gridlab.gym:GridWorld")
