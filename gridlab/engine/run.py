"""Run: one agent learning in one world, with a past that it can return to."""

from collections.abc import Iterator
from copy import copy
from numbers import Integral
from time import perf_counter
from typing import Self

import numpy as np

from gridlab.engine.arrays import frozen
from gridlab.engine.experience import as_experience
from gridlab.engine.learner import NEVER, NO_EXPERIENCE, Learner
from gridlab.engine.notes import Notes
from gridlab.engine.playable import History, Playable, Source, Stretch
from gridlab.engine.player import Player, learner_or_planner
from gridlab.engine.snapshot import Snapshot
from gridlab.engine.timeline import Change, Timeline
from gridlab.errors import InputError, quoted, suggestion
from gridlab.language import tr
from gridlab.methods.policies import checked_policy, even_policy, policy_text
from gridlab.methods.records import NONE, How, Status
from gridlab.methods.setup import Setup
from gridlab.world import MDP, Name, check_world
from gridlab.world.names import Numbering


class Run(Playable):
    """`algorithm` is a name such as "sarsa", and `parameters` are its keywords. `experience` is a
    step log to learn from, in place of the agent's own steps."""

    def __init__(
        self,
        world: MDP,
        algorithm: str | Setup,
        *,
        experience: np.ndarray | None = None,
        **parameters: object,
    ) -> None:
        check_world(world)
        setup = algorithm if isinstance(algorithm, Setup) else Setup.parse(str(algorithm))
        self._begin(world, setup.replace(**_as_text(world, parameters)), experience)

    def _begin(self, world: MDP, setup: Setup, experience: np.ndarray | None) -> None:
        world = _scheduled(world, experience)
        recorded = NO_EXPERIENCE if experience is None else as_experience(world, setup, experience)
        self.learner = learner_or_planner(world, setup, recorded)
        self.experience = experience
        self.timeline = Timeline(self.learner, recorded)
        self.player = Player(self.timeline, self.learner, leads=True)
        self._notes: Notes | None = None
        self._identity = object()
        self._stretches: tuple[object, list[Stretch]] = None, []  # with what they hold for
        # What the learner has, and the same with changes that do not matter to learning.
        self._restated = Change(world, setup), Change(world, setup)

    def __repr__(self) -> str:
        method, name = self.setup.method, self.world.name
        units = method.family.progress.round, method.family.progress.step
        counts = zip((self.episodes, self.t), units, strict=True)
        so_far = ", ".join(f"{n:,} {unit}{'s' * (n != 1)}" for n, unit in counts)
        return f"<Run of {method.title}{f' on {name!r}' if name else ''}: {so_far}>"

    @property
    def world(self) -> MDP:
        return self._in_force().world

    @property
    def setup(self) -> Setup:
        return self._in_force().setup

    @property
    def t(self) -> int:
        """Steps so far. For planning, states backed up."""
        return self.learner.t

    @property
    def episodes(self) -> int:
        """Episodes finished. For planning, sweeps."""
        return self.learner.episodes

    @property
    def status(self) -> Status:
        return self.learner.status

    @property
    def source(self) -> Source:
        if self.experience is not None:
            return "log"
        return "partner" if self.setup.leader else "own"

    @property
    def steps_in_episode(self) -> int:
        return int(self.learner.now["length"])

    @property
    def is_choosing_ahead(self) -> bool:
        """Whether its latest update has used an A′ that a driver may still replace."""
        return self._has_used_next_action and self.learner.now["how"] != How.DRIVEN

    @property
    def _has_used_next_action(self) -> bool:
        learner = self.learner
        return isinstance(learner, Learner) and learner.looks_ahead and self.steps_in_episode > 0

    @property
    def rewrites(self) -> list[int]:
        return self.timeline.rewrites

    @property
    def driven(self) -> list[int]:
        return [event.t for event in self.timeline.events if event.action != NONE]

    @property
    def policy(self) -> np.ndarray:
        """[state, action]: the greedy policy's probabilities, shared evenly among tied actions,
        and 0 where the agent never acts. For prediction, the policy that it was given."""
        snapshot = Snapshot.of(self.learner)
        policy = even_policy(snapshot.arrows) if snapshot.policy is None else snapshot.policy
        return np.where(self.world.has_actions[:, None], policy, 0.0)

    @property
    def q(self) -> np.ndarray | None:
        """[state, action]: 0 in a terminal, and −∞ for a lacking action. Prediction has none."""
        snapshot = Snapshot.of(self.learner)
        q = snapshot.q if snapshot.plan is None else snapshot.plan.q
        return None if q is None else q.copy()

    @property
    def values(self) -> np.ndarray:
        """[state]. For control, the expectation of Q under the target policy."""
        snapshot = Snapshot.of(self.learner)
        return np.where(snapshot.no_answer, snapshot.best, snapshot.values)

    @property
    def returns(self) -> np.ndarray:
        """Each finished episode's plain sum of rewards."""
        return self.timeline.curves.returns[: self.episodes].copy()

    @property
    def steps(self) -> np.ndarray:
        """Each finished episode's length."""
        return self.timeline.curves.lengths[: self.episodes].copy()

    def advance(self, episodes: int | None = None, steps: int | None = None) -> None:
        """Goes on for so many more episodes or steps, whichever end first. With neither, up to the
        `episodes` parameter. It stops early once `status` is no longer RUNNING."""
        if episodes is None and steps is None:
            episodes = max(self.setup.episodes - self.episodes, 0)
        t_end = NEVER if steps is None else self.t + _count("steps", steps, NEVER - self.t)
        more = NEVER if episodes is None else _count("episodes", episodes, NEVER)
        self.player.advance(t_end, self.episodes + more)

    def is_short_of(self, t_end: int, episode_end: int = NEVER) -> bool:
        return self.learner.is_short_of(t_end, episode_end)

    def advance_briefly(self, t_end: int, episode_end: int = NEVER) -> None:
        self.player.burst(t_end, episode_end)

    def watch(self, t_end: int, episode_end: int = NEVER) -> Notes:
        return self.player.watch(t_end, episode_end)

    def step(self) -> None:
        """One step, watched, so that `notes` needs no replay."""
        if self.learner.is_short_of(NEVER, NEVER):
            self._notes = self.player.watch(self.t + 1)

    def seek(self, t: int) -> None:
        """Exactly as it was, or will be, after step `t`. The future stays until a change."""
        t = _count("t", t, NEVER)
        self._mark_the_end()
        self.player.seek(t)

    def seek_episode(self, episode: int) -> None:
        """To the end of an episode, counted from 1."""
        episode = _count("episode", episode, NEVER)
        self._mark_the_end()
        self.player.seek_episode(episode)

    def rewind(self, t: int) -> None:
        self.player.load(self.timeline.checkpoints.at_or_before(t))

    def fork(self) -> Self:
        """It only looks: changing or driving it is for the run itself."""
        fork = copy(self)
        fork.player, fork._notes = self.player.fork(), None
        fork.learner = fork.player.learner
        return fork

    def change(
        self, world: MDP | None = None, setup: Setup | None = None, **parameters: object
    ) -> None:
        """Applies from the next step, and drops any future. Another method, size, set of moves,
        seed or initial value starts a new run."""
        check_world(world := world or self.world)
        setup = (setup or self.setup).replace(**_as_text(world, parameters))
        setup.check(world)
        if self.t == 0 or self.must_restart_for(world, setup):
            self._begin(world, setup, self.experience)
            return
        self.timeline.drop_future(self.learner)
        world = _scheduled(world, self.experience)
        world = world.after(self.t, self.episodes, self.timeline.curves.lengths)
        notes, self._notes, episodes = self._notes, None, self.episodes
        if essence(world, setup) != essence(self.world, self.setup):
            began = perf_counter()
            self.timeline.rewrite(self.t).changes.append(Change(world, setup))
            self.player.change(Change(world, setup))
            self.player.note_work(perf_counter() - began)
        restated = Change(world.after(self.t, self.episodes), setup)
        self._restated = Change(self.learner.world, self.learner.setup), restated
        # The notes still hold, unless they are from the dropped future or a cut has added to them.
        if notes and notes.steps["t"][0] == self.t and self.episodes == episodes:
            self._notes = notes

    def must_restart_for(self, world: MDP, setup: Setup) -> bool:
        def fixed(world: MDP, setup: Setup) -> tuple[object, ...]:
            # A log holds for the world in which it was checked.
            rules = None if self.experience is None else world.essentials(with_schedule=False)
            return setup.fixed_for_a_run, world.table_layout, rules

        return fixed(world, setup) != fixed(self.world, self.setup)

    def drive(self, action: Name) -> None:
        """Takes one step with the action of this name. Where no name is a number, as on a grid, the
        action's number will do."""
        world = self.world
        if (index := Numbering(world.action_names).find(action)) is None:
            hint = suggestion(str(action), (each.name for each in world.actions))
            raise InputError(tr("Unknown action {name}. {hint}", name=quoted(action), hint=hint))
        self.take(index)

    def take(self, index: int) -> None:
        """Takes one step with the action at `index`, and drops any future. A method that had
        already learned from an A′ of its own learns that step again, with this action as A′."""
        self.setup.method.family.require("drive")
        if self.experience is not None:
            raise InputError(tr("Only an agent that chooses its own actions can be driven"))
        if not self.learner.is_short_of(NEVER, NEVER):
            return
        t, timeline, world, state = self.t, self.timeline, self.world, self.learner.now["state"]
        if not world.allowed[state, index]:
            names = {"state": world.state_label(state), "action": world.actions[index].name}
            raise InputError(tr("State {state} has no action {action}", **names))
        timeline.drop_future(self.learner)
        if self._has_used_next_action:
            timeline.rewrite(t).next_action = index
            self.rewind(t)
            self.player.advance(t)
        timeline.rewrite(t + 1).action = index
        self._notes = None
        self.step()

    def notes(self) -> Notes | None:
        """The latest step's numbers."""
        if self.t == 0:
            return None
        if self._notes is None or self._notes.steps["t"][0] != self.t:
            fork = self.player.fork()
            fork.seek(self.t - 1)
            self._notes = fork.watch(self.t)
        return self._notes

    def snapshot(self, with_notes: bool = True) -> Snapshot:
        return Snapshot.of(self.learner, self.notes() if with_notes else None)

    def history(self) -> History:
        timeline, curves = self.timeline, self.timeline.curves
        return History(
            version=(self._identity, len(timeline.rewrites)),
            setup=timeline.latest_in_use.setup,
            returns=frozen(curves.returns[: timeline.episodes]),
            lengths=frozen(curves.lengths[: timeline.episodes]),
            end=timeline.end,
            is_over=timeline.is_over,
        )

    def stretches(self) -> list[Stretch]:
        """The parts of the run between changes, as far as it has got."""
        timeline, (version, known) = self.timeline, self._stretches
        if version != len(self.rewrites) or (
            known[-1].world.after(timeline.end, timeline.episodes) is not known[-1].world
        ):
            self._stretches = len(self.rewrites), timeline.stretches()
        return self._stretches[1]

    def log(self) -> Iterator[np.ndarray]:
        """Every step so far, some thousands at a time, as rows of a step log."""
        self.setup.method.family.require("log")
        return self._replayed_steps(self.player.fork(), self.t)

    @staticmethod
    def _replayed_steps(fork: Player, t_end: int) -> Iterator[np.ndarray]:
        fork.seek(0)
        while fork.learner.is_short_of(t_end, NEVER):
            yield fork.watch(t_end).with_values()
            fork.between_bursts()

    def _in_force(self) -> Change:
        learner, (known, restated) = self.learner, self._restated
        if learner.world is known.world and learner.setup is known.setup:
            return restated
        return Change(learner.world, learner.setup)

    def _mark_the_end(self) -> None:
        if self.player.leads and self.t == self.timeline.end:
            self.player.lay_checkpoint()


def essence(world: MDP, setup: Setup) -> tuple[object, ...]:
    """All that matters to learning: not the world's name, nor where playing stops."""
    agents = [it for it in (setup, setup.leader) if it]
    return world.essentials(), *(
        (it.algorithm, {**it.values(world), "episodes": None}) for it in agents
    )


def _as_text(world: MDP, parameters: dict[str, object]) -> dict[str, object]:
    """A script may give the policy as a table [state, action]."""
    if isinstance(policy := parameters.get("policy"), np.ndarray | list):
        return parameters | {"policy": policy_text(world, checked_policy(world, policy))}
    return parameters


def _scheduled(world: MDP, experience: np.ndarray | None) -> MDP:
    """A log's steps were taken in one world, so with a log there is no schedule."""
    return world if experience is None else world.without_schedule()


def _count(name: str, value: object, most: int) -> int:
    if not isinstance(value, Integral) or not 0 <= int(value) <= most:
        raise InputError(
            tr(
                "{key} must be a whole number from 0 to {most:,}, not {value}",
                key=name,
                most=most,
                value=quoted(value),
            )
        )
    return int(value)
