"""One agent in one world: its arrays, and the kernel that works on them. It has no history."""

import math
from collections.abc import Callable, Mapping
from functools import cached_property
from time import perf_counter
from typing import NamedTuple

import numpy as np

from gridlab.engine.arrays import Curves, copied, frozen, grown
from gridlab.engine.notes import Notes
from gridlab.methods.exact import policy_table
from gridlab.methods.kernel.agent import (
    NOTEBOOK,
    PROGRESS,
    Agent,
    Context,
    encode_settings,
    new_record,
)
from gridlab.methods.kernel.compiling import compiled, interpreted
from gridlab.methods.kernel.dice import streams
from gridlab.methods.kernel.loop import CHOOSE, CUT, STEPS, Kernel, place_at_start
from gridlab.methods.parameters import MAX_EPISODES
from gridlab.methods.records import (
    MOVE,
    NONE,
    RECORDED,
    UPDATE,
    WATCHED,
    How,
    Status,
    watched_steps,
)
from gridlab.methods.setup import Setup
from gridlab.world import MDP
from gridlab.world.dynamics import Dynamics, start_bounds

NEVER = 2**62
NOTED_STEPS = 4096  # the most that one spell of watching holds
NO_EXPERIENCE = np.zeros(0, RECORDED)
POLL_SECONDS = 0.02  # of work, between two polls of `run_to`
# Steps can suddenly become slow, as when an episode grows past n. So one call of the kernel takes
# only as many steps as would make this many updates at worst.
MOST_UPDATES_IN_A_CALL = 4_000_000

_GENERATORS = ("acting_dice", "learning_dice", "start_dice")


class Checkpoint(NamedTuple):
    """All that a learner needs in order to go on from step `t`."""

    t: int
    episodes: int
    world: MDP
    setup: Setup
    arrays: Mapping[str, np.ndarray]

    @property
    def size(self) -> int:
        return sum(array.nbytes for array in self.arrays.values())


class Learner:
    def __init__(
        self,
        world: MDP,
        setup: Setup,
        recorded: np.ndarray = NO_EXPERIENCE,
        curves: Curves | None = None,
        kept_tables: int = 0,
    ) -> None:
        """With `kept_tables`, `tables[episode % kept_tables]` is the table as that episode ends."""
        setup.check(world)
        self.method = setup.method
        self.curves = curves or Curves()
        states, actions = world.size, len(world.actions)
        shape = (states, actions if self.method.learns_q else 1)
        self.tables = np.zeros((kept_tables, *shape))
        self._recorded, self._recorded_from = frozen(recorded), 0
        self._first_world, self._first_setup = world, setup
        self._kernel: Kernel | None = None
        self._stride = 64  # steps; it adapts, since one step can cost a million times another
        self._watched, self._outlook = np.zeros(0, WATCHED), np.zeros((2, 0, actions))
        self._taken, self._taken_from = NO_EXPERIENCE, 0
        self._progress = np.zeros(1, PROGRESS)
        self.now = self._progress[0]  # by key, which Python reads ten times faster
        self._generators = [self._progress[name]["state"] for name in _GENERATORS]
        self.agent = Agent(
            Q=np.zeros(shape),
            N=np.zeros(shape, np.int64),
            visits=np.zeros((states, actions), np.int64),
            path=np.zeros(_longest_episode(recorded), MOVE),
            memory=self.method.memory.blank(states, actions),
            now=self._progress.view(np.recarray)[0],
            settings=encode_settings({}),
            policy=np.zeros((0, actions)),
            has_actions=world.has_actions,
            chances=np.zeros(actions),
            notebook=new_record(NOTEBOOK),
            updates=np.zeros(0, UPDATE),
        )
        self._adopt(world, setup)
        self.restart(setup.seed)
        self._place_at_start()

    def restart(self, seed: int) -> None:
        """Forgets everything, changes included, and takes the random numbers of `seed`."""
        if self.world is not self._first_world or self.setup is not self._first_setup:
            self._adopt(self._first_world, self._first_setup)
        agent = self.agent
        blank = self.method.memory.blank(*agent.visits.shape)
        for array, empty in zip(agent.memory, blank, strict=True):
            array[...] = empty
        self._progress.view(np.uint8).fill(0)  # far quicker than field by field
        self.now["next_action"] = self.now["supplied"] = NONE
        *states, self._initial_seed = streams(seed, 4)
        for generator, state in zip(self._generators, states, strict=True):
            generator[0] = state
        self._start_afresh(slice(None))

    @property
    def t(self) -> int:
        return int(self.now["t"])

    @property
    def episodes(self) -> int:
        return int(self.now["episodes"])

    @property
    def status(self) -> Status:
        return Status(int(self.now["status"]))

    @property
    def total_reward(self) -> float:
        """Of all steps so far."""
        return float(self.curves.returns[: self.episodes].sum() + self.now["episode_return"])

    @property
    def looks_ahead(self) -> bool:
        """Whether a step is learned from only once A′ is known."""
        return self.method.looks_ahead

    def is_short_of(self, t_end: int, episode_end: int) -> bool:
        """Whether `advance` would take a step."""
        is_short = self.t < t_end and self.episodes < min(episode_end, MAX_EPISODES)
        return is_short and int(self.now["status"]) == Status.RUNNING

    def advance(self, t_end: int, episode_end: int = NEVER) -> None:
        """One call of the kernel. It may stop early, so that no call takes long, or because
        `curves` or the notebook is full."""
        self._call(min(t_end, self.t + self._steps_in_a_call), episode_end, STEPS)

    def run_to(
        self, t_end: int, episode_end: int = NEVER, poll: Callable[[], None] = lambda: None
    ) -> None:
        """Goes on until either end, or a stop. `poll` is called often, and may raise."""
        while self.is_short_of(t_end, episode_end):
            poll()
            began, stride_end = perf_counter(), self.t + self._stride
            self.advance(min(t_end, stride_end), episode_end)
            if self.t == stride_end:
                seconds = max(perf_counter() - began, POLL_SECONDS / 16)
                self._stride = math.ceil(self._stride * POLL_SECONDS / seconds)

    def take_step(self, action: int = NONE, next_action: int = NONE) -> None:
        """One step, with a driver's A or A′ in place of the agent's own choice."""
        if action != NONE:
            self.now["next_action"], self.now["how"] = action, How.DRIVEN
        self.now["supplied"] = next_action
        self._call(self.t + 1, NEVER, STEPS)

    def coming_action(self) -> int:
        """The action that the next step will take, unless something is changed first."""
        before = self._progress.copy()
        self._call(self.t, NEVER, CHOOSE)
        action = int(self.now["next_action"])
        self._progress[:] = before
        return action

    def start_watching(self) -> None:
        notebook = self.agent.notebook
        notebook["watching"], notebook["steps"], notebook["updates"] = True, 0, 0
        if not len(self._watched):
            self._watched = np.zeros(NOTED_STEPS, WATCHED)
            self._outlook = np.zeros((2, NOTED_STEPS, len(self.world.actions)))
        self._notes_begin_in = self.world, self.setup
        self._make_room()

    def stop_watching(self) -> Notes:
        notebook = self.agent.notebook
        notebook["watching"] = False
        steps = watched_steps(
            self._watched[: notebook["steps"]], *self._outlook[:, : notebook["steps"]]
        )
        updates = copied(self.agent.updates[: notebook["updates"]])
        return Notes(*self._notes_begin_in, steps, updates)

    def start_sharing(self, room: np.ndarray) -> None:
        """Writes the coming steps into RECORDED rows, and takes no more than there is room for.
        It is far quicker than watching, and leaves `episode`, `next_action` and `value` alone."""
        self._taken, self._taken_from = room, self.t

    def stop_sharing(self) -> np.ndarray:
        taken, self._taken = self._taken, NO_EXPERIENCE
        return taken[: self.t - self._taken_from]

    def change(self, world: MDP, setup: Setup) -> None:
        """Goes on in another world of the same size, or with other parameters."""
        if self.now["length"] > 0 and self._must_cut_for(world, setup):
            self._call(self.t, NEVER, CUT)
        opened_or_closed = np.flatnonzero(world.has_actions != self.agent.has_actions)
        self._adopt(world, setup)
        self._start_afresh(opened_or_closed)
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

    def _call(self, t_end: int, episode_end: int, mode: int) -> None:
        self.curves.reserve(self.episodes + 1)
        model, method = self._dynamics, self.method
        episode_end = min(episode_end, len(self.curves.returns), MAX_EPISODES)
        if len(self._taken):
            t_end = min(t_end, self._taken_from + len(self._taken))
        arguments = (self.agent, model, self._context(), int(t_end), int(episode_end), mode)
        self._kernel = self._kernel or compiled(method.name, method.kernel, arguments)
        (self._kernel or interpreted(method.kernel))(*arguments)

    def _context(self) -> Context:
        curves = self.curves
        return Context(
            *self._starts,
            self._recorded,
            self._recorded_from,
            curves.returns,
            curves.lengths,
            curves.first_actions,
            self.tables,
            self._taken,
            self._taken_from,
            self._watched,
            *self._outlook,
        )

    def _must_cut_for(self, world: MDP, setup: Setup) -> bool:
        return not world.has_actions[self.now["state"]] or any(
            self.setup.get(key) != setup.get(key) for key in ("n", "max_steps", "improve")
        )

    def _adopt(self, world: MDP, setup: Setup) -> None:
        self.world, self.setup = world, setup
        has_actions = world.has_actions
        starts, odds = world.starts, world.start_chances
        if self.method.starts_anywhere:
            starts, odds = np.flatnonzero(has_actions), np.ones(1)
        self._starts = frozen(starts), frozen(start_bounds(odds))
        self._lacking = np.nonzero(has_actions[:, None] & ~world.allowed)
        self.agent = self.agent._replace(
            settings=encode_settings(setup.values(world)), has_actions=has_actions
        )
        for outdated in ("_dynamics", "given_policy"):
            self.__dict__.pop(outdated, None)
        self._kernel = None
        self._steps_in_a_call = max(1, MOST_UPDATES_IN_A_CALL // _step_cost(world, setup))
        self._make_room()

    @cached_property
    def _dynamics(self) -> Dynamics:
        """Made when a step needs it, so that a whole brush stroke pays for it once."""
        if self.method.is_given_a_policy:
            self.agent = self.agent._replace(policy=self.given_policy.copy())
        return self.world.dynamics

    @cached_property
    def given_policy(self) -> np.ndarray:
        world, setup = self.world, self.setup
        is_coarse = setup.get("precision") == "coarse"
        return policy_table(world, setup.gamma(world), str(setup["policy"]), is_coarse)

    def _make_room(self) -> None:
        agent, notebook = self.agent, self.agent.notebook
        length = max((self.setup.leader or self.setup).max_steps, self.now["moves"])
        path, updates = grown(agent.path, length, len(agent.path)), agent.updates
        if notebook["watching"]:
            reaches = {"step": 1, "traces": agent.Q.size}
            in_a_step = reaches.get(self.method.reach, len(path)) + agent.settings["planning_steps"]
            # A change that cuts the episode adds as many again.
            notebook["margin"] = 2 * in_a_step + 2
            updates = grown(updates, notebook["margin"] + 4 * NOTED_STEPS, notebook["updates"])
        if path is not agent.path or updates is not agent.updates:
            self.agent = agent._replace(path=path, updates=updates)

    def _start_afresh(self, states: np.ndarray | slice) -> None:
        agent, initial = self.agent, self.setup.get("initial")
        if initial == "random":
            rng = np.random.Generator(np.random.PCG64(self._initial_seed))
            values = rng.uniform(-1, 1, agent.Q.shape)[states]
        else:
            values = np.array(initial)
        agent.Q[states] = np.where(agent.has_actions[states, None], values, 0.0) if initial else 0.0
        if self.method.learns_q and len(self._lacking[0]):
            agent.Q[self._lacking] = -np.inf
        agent.N[states] = agent.visits[states] = 0
        if hasattr(agent.memory, "start_afresh"):
            agent.memory.start_afresh(states, agent.Q)

    def _place_at_start(self) -> None:
        interpreted(place_at_start)(self.agent.now, self._context())


def _step_cost(world: MDP, setup: Setup) -> int:
    """Roughly, the most updates in a step. Those at an episode's end are spread over its steps."""
    values = setup.values(world)
    # A queued update also visits the steps that lead to its state.
    updates = 1 + 4 * int(values.get("planning_steps") or 0)
    if setup.method.reach == "n":
        updates += min(int(values["n"] or 0), (setup.leader or setup).max_steps) // 2
    if setup.method.reach == "traces":
        updates += min(world.size, (setup.leader or setup).max_steps)
    return updates


def _longest_episode(recorded: np.ndarray) -> int:
    ends = np.flatnonzero(recorded["terminated"] | recorded["truncated"])
    return int(np.diff(ends, prepend=-1).max(initial=0))
