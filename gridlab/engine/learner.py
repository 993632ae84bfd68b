"""One agent in one world: its arrays, and the kernel that works on them. It has no history."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from gridlab.engine.arrays import Curves, frozen, grown
from gridlab.engine.notes import Notes
from gridlab.methods.exact import policy_table
from gridlab.methods.free_moves import cautious_policy, has_free_moves
from gridlab.methods.kernel.agent import (
    NOTEBOOK,
    PROGRESS,
    Agent,
    Surroundings,
    encode_settings,
    new_record,
)
from gridlab.methods.kernel.compiling import compiled
from gridlab.methods.kernel.dice import streams
from gridlab.methods.kernel.loop import CUT, WHOLE_STEPS, place_at_start
from gridlab.methods.parameters import MAX_EPISODES
from gridlab.methods.records import MOVE, NONE, RECORDED, UPDATE, WATCHED, How, Status
from gridlab.methods.setup import Setup
from gridlab.world import World
from gridlab.world.dynamics import Dynamics, dynamics

NEVER = 2**62
NOTED_STEPS = 4096  # the most that one stretch of watching holds
NO_EXPERIENCE = np.zeros(0, RECORDED)

_DICE = ("acting_dice", "learning_dice", "start_dice")
_NOTHING_DONE = np.zeros(1, PROGRESS)[0]
_NOTHING_DONE["next_action"] = _NOTHING_DONE["supplied"] = NONE


class Checkpoint(NamedTuple):
    """All that a learner needs in order to go on from step `t`."""

    t: int
    episodes: int
    world: World
    setup: Setup
    arrays: Mapping[str, np.ndarray]

    @property
    def size(self) -> int:
        return sum(array.nbytes for array in self.arrays.values())


class Learner:
    def __init__(
        self,
        world: World,
        setup: Setup,
        recorded: np.ndarray = NO_EXPERIENCE,
        curves: Curves | None = None,
        album_pages: int = 0,
    ) -> None:
        """With `album_pages`, `album[episode % album_pages]` is the table as that episode ends."""
        setup.check(world)
        self.method = setup.method
        self.curves = curves or Curves()
        states, actions = world.size, len(world.actions)
        shape = (states, actions if self.method.learns_q else 1)
        self.album = np.zeros((album_pages, *shape))
        self._recorded = frozen(recorded)
        self._watched = np.zeros(0, WATCHED)
        self._progress = np.zeros(1, PROGRESS)
        self.now = self._progress[0]  # by key, which Python reads ten times faster
        self.agent = Agent(
            Q=np.zeros(shape),
            N=np.zeros(shape, np.int64),
            visits=np.zeros((states, actions), np.int64),
            path=np.zeros(_longest_episode(recorded), MOVE),
            memory=self.method.memory.blank(states, actions),
            now=self._progress.view(np.recarray)[0],
            settings=encode_settings({}),
            policy=np.zeros((0, actions)),
            acts=world.acts,
            chances=np.zeros(actions),
            notebook=new_record(NOTEBOOK),
            updates=np.zeros(0, UPDATE),
        )
        self._adopt(world, setup)
        self.restart(setup.seed)
        self._place_at_start()

    def restart(self, seed: int) -> None:
        """Forgets everything, and takes the dice of `seed`. `advance` then finds the start."""
        agent, now = self.agent, self.now
        blank = self.method.memory.blank(*agent.visits.shape)
        for array, empty in zip(agent.memory, blank, strict=True):
            array[...] = empty
        self._progress[0] = _NOTHING_DONE
        *states, self._initial_dice = streams(seed, 4)
        for dice, state in zip(_DICE, states, strict=True):
            now[dice]["state"] = state
        self._start_afresh(slice(None))
        if self.method.kind == "planning":
            self._plan_from_zero_if_moves_are_free()

    @property
    def t(self) -> int:
        return int(self.now["t"])

    @property
    def episodes(self) -> int:
        return int(self.now["episodes"])

    @property
    def status(self) -> Status:
        return Status(int(self.now["status"]))

    def is_short_of(self, t_end: int, episode_end: int) -> bool:
        """Whether `advance` would take a step."""
        is_short = self.t < t_end and self.episodes < min(episode_end, MAX_EPISODES)
        return is_short and int(self.now["status"]) == Status.RUNNING

    def advance(self, t_end: int, episode_end: int = NEVER, errand: int = WHOLE_STEPS) -> None:
        """One call of the kernel. It may stop early, where `curves` or the notebook is full."""
        self.curves.reserve(self.episodes + 1)
        curves, model = self.curves, self._dynamics
        around = Surroundings(
            self._starts, self._recorded, curves.returns, curves.lengths, self.album, self._watched
        )
        episode_end = min(episode_end, len(curves.returns), MAX_EPISODES)
        arguments = (self.agent, model, around, int(t_end), int(episode_end), errand)
        compiled(self.method.name, self.method.kernel, arguments)(*arguments)

    def supply(self, action: int) -> None:
        """Replaces the agent's next choice."""
        self.now["supplied"], self.now["how"] = action, How.DRIVEN

    def start_watching(self) -> None:
        notebook = self.agent.notebook
        notebook["watching"], notebook["steps"], notebook["updates"] = True, 0, 0
        self._watched = grown(self._watched, NOTED_STEPS, 0)
        self._notes_begin_in = self.world, self.setup
        self._make_room()

    def stop_watching(self) -> Notes:
        notebook = self.agent.notebook
        notebook["watching"] = False
        steps = self._watched[: notebook["steps"]].copy()
        return Notes(*self._notes_begin_in, steps, self.agent.updates[: notebook["updates"]].copy())

    def change(self, world: World, setup: Setup) -> None:
        """Goes on in another world of the same size, or with other parameters."""
        if self.now["length"] > 0 and self._must_cut_for(world, setup):
            self.advance(self.t, errand=CUT)
        opened_or_closed = np.flatnonzero(world.acts != self.agent.acts)
        is_new_problem = _problem(world, setup) != _problem(self.world, self.setup)
        self._adopt(world, setup)
        self._start_afresh(opened_or_closed)
        if self.method.kind == "planning":
            self.now["status"] = Status.RUNNING
            self.agent.memory.doubt()
            if is_new_problem:
                self._plan_from_zero_if_moves_are_free()
        if self.now["length"] == 0:
            self._place_at_start()

    def arrays(self) -> dict[str, np.ndarray]:
        """All lasting state, by name. These are the live arrays, not copies."""
        agent = self.agent
        return {
            "progress": self._progress,
            "table": agent.Q,
            "counts": agent.N,
            "visits": agent.visits,
            "path": agent.path[: self.now["moves"]],
            **{f"memory.{name}": array for name, array in agent.memory._asdict().items()},
        }

    def save(self) -> Checkpoint:
        copies = {name: array.copy() for name, array in self.arrays().items()}
        return Checkpoint(self.t, self.episodes, self.world, self.setup, copies)

    def load(self, checkpoint: Checkpoint) -> None:
        self._progress[:] = checkpoint.arrays["progress"]
        if checkpoint.world is not self.world or checkpoint.setup is not self.setup:
            self._adopt(checkpoint.world, checkpoint.setup)
        self._make_room()
        for name, array in self.arrays().items():
            array[...] = checkpoint.arrays[name]

    def _must_cut_for(self, world: World, setup: Setup) -> bool:
        if self.method.kind == "planning":
            return not world.acts[self.now["state"] + 1 :].any()
        before, after = self.setup.values(self.world), setup.values(world)
        return not world.acts[self.now["state"]] or any(
            before.get(key) != after.get(key) for key in ("n", "max_steps")
        )

    def _adopt(self, world: World, setup: Setup) -> None:
        self.world, self.setup = world, setup
        acts = world.acts
        self._starts = frozen(np.flatnonzero(acts) if self.method.starts_anywhere else world.starts)
        self.agent = self.agent._replace(settings=encode_settings(setup.values(world)), acts=acts)
        for outdated in ("_dynamics", "given_policy"):
            self.__dict__.pop(outdated, None)
        self._make_room()

    @cached_property
    def _dynamics(self) -> Dynamics:
        """Made when a step needs it, so that a whole brush stroke pays for it once."""
        if "policy" in self.method.parameters:
            self.agent = self.agent._replace(policy=self.given_policy.copy())
        return dynamics(self.world)

    @cached_property
    def given_policy(self) -> np.ndarray:
        return _policy_table(self.world, self.setup.gamma(self.world), str(self.setup["policy"]))

    def _make_room(self) -> None:
        agent, notebook = self.agent, self.agent.notebook
        length = max(self.setup.max_steps, self.now["moves"])
        path, updates = grown(agent.path, length, len(agent.path)), agent.updates
        if notebook["watching"]:
            reaches = {"step": 1, "traces": agent.Q.size}
            in_a_step = reaches.get(self.method.reach, len(path)) + agent.settings["planning_steps"]
            # A change that cuts the episode adds as many again.
            notebook["margin"] = 2 * in_a_step + 2
            updates = grown(updates, notebook["margin"] + 4 * NOTED_STEPS, notebook["updates"])
        if path is not agent.path or updates is not agent.updates:
            self.agent = agent._replace(path=path, updates=updates)

    def _start_afresh(self, cells: np.ndarray | slice) -> None:
        agent, initial = self.agent, self.setup.given.get("initial", 0)
        if initial == "random":
            dice = np.random.Generator(np.random.PCG64(self._initial_dice))
            values = dice.uniform(-1, 1, agent.Q.shape)[cells]
        else:
            values = np.array(initial)
        agent.Q[cells] = np.where(agent.acts[cells, None], values, 0.0) if initial else 0.0
        agent.N[cells] = agent.visits[cells] = 0
        if hasattr(agent.memory, "start_afresh"):
            agent.memory.start_afresh(cells, agent.Q)

    def _plan_from_zero_if_moves_are_free(self) -> None:
        """A loop of free moves would keep its old value for ever, right or wrong."""
        if not has_free_moves(self.world, self.setup.gamma(self.world)):
            return
        plan = self.agent.memory
        self.agent.Q[:] = 0
        plan.start_afresh(slice(None), self.agent.Q)
        plan.sweep["improving"], plan.sweep["evaluations"] = False, 0
        if "evaluation_sweeps" in self.method.parameters:
            plan.pi[:] = cautious_policy(self.world)

    def _place_at_start(self) -> None:
        with np.errstate(over="ignore"):  # the dice are meant to wrap around
            place_at_start(self.agent.now, self._starts, self._recorded.view(np.recarray))


@lru_cache(maxsize=8)
def _policy_table(world: World, gamma: float, policy: str) -> np.ndarray:
    """Kept, or each change of α, each scout and each replay would solve the world again."""
    return frozen(policy_table(world, gamma, policy))


def _problem(world: World, setup: Setup) -> tuple[object, ...]:
    """All that decides the true values."""
    return world, setup.gamma(world), setup.given.get("policy")


def _longest_episode(recorded: np.ndarray) -> int:
    ends = np.flatnonzero(recorded["terminated"] | recorded["truncated"])
    return int(np.diff(ends, prepend=-1).max(initial=0))
