"""One planner in one world: its plan, and the kernel that sweeps over it. It has no history."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from gridlab.engine.arrays import Curves, frozen
from gridlab.engine.learner import NOTED_STEPS, Checkpoint
from gridlab.engine.notes import Notes
from gridlab.methods.exact import policy_table
from gridlab.methods.kernel.compiling import compiled, interpreted
from gridlab.methods.kernel.plan import BACKUP, PROGRESS, Plan, Problem, Records
from gridlab.methods.parameters import MAX_EPISODES
from gridlab.methods.records import NONE, UPDATE, Status, watched_step
from gridlab.methods.setup import Setup
from gridlab.methods.ties import ROUNDING, TINY
from gridlab.world import MDP
from gridlab.world.mdp import NEVER

MOST_OUTCOMES_IN_A_CALL = 20_000_000  # of the kernel, so that no call takes long

# A saved run has the same names for every method's arrays and counters.
_SAVED_NAMES = [name.replace("sweeps", "episodes") for name in PROGRESS.names or ()]
_SAVED_PROGRESS = np.dtype([(name, "i8") for name in _SAVED_NAMES])
_SAVED_MEMORY = ("previous", "q", "pi", "sweep", "endless", "misled")


class Planner:
    """A `Player` moves it as it moves a `Learner`, by backups and sweeps."""

    def __init__(self, world: MDP, setup: Setup, curves: Curves | None = None) -> None:
        setup.check(world)
        self.method, self.curves = setup.method, curves or Curves()
        self.plan = Plan.blank(world.allowed)
        self.now = self.plan.progress[0]
        self.now["state"] = world.starts[0]
        self._kernel: Callable[..., None] | None = None
        self._notes: Notes | None = None  # while it is watched
        self._adopt(world, setup)
        self._begin(is_new_policy=True)

    @property
    def t(self) -> int:
        return int(self.now["t"])

    @property
    def episodes(self) -> int:
        return int(self.now["sweeps"])

    @property
    def status(self) -> Status:
        return Status(int(self.now["status"]))

    @property
    def given_policy(self) -> np.ndarray:
        """The one to evaluate, or to begin from."""
        world, setup = self.world, self.setup
        is_coarse = setup["precision"] == "coarse"
        return policy_table(world, setup.gamma(world), str(setup["policy"]), is_coarse)

    def is_short_of(self, t_end: int, sweep_end: int) -> bool:
        is_short = self.t < t_end and self.episodes < min(sweep_end, MAX_EPISODES)
        return is_short and self.status == Status.RUNNING

    def advance(self, t_end: int, sweep_end: int = NEVER) -> None:
        """One call of the kernel. It may stop early, so that no call takes long."""
        mdp = self._problem
        most = 1 + MOST_OUTCOMES_IN_A_CALL * len(mdp.states) // len(mdp.p.outcomes)
        count = min(t_end - self.t, most)
        if self._notes is None:
            self._sweep(self._place, count, sweep_end)
            return
        count, began, read = min(count, NOTED_STEPS), self.t, self._values_to_read()
        records = self._sweep(self._place, count, sweep_end, noted=count)
        self._notes = self._as_notes(records, self.t - began, read)

    def start_watching(self) -> None:
        self._notes = self._as_notes(self._records(0), 0, None)

    def stop_watching(self) -> Notes:
        notes, self._notes = self._notes, None
        assert notes is not None
        return notes

    def change(self, world: MDP, setup: Setup) -> None:
        """Goes on from the values that it has, in another world of the same size or with other
        parameters."""
        plan, old_world, old_setup = self.plan, self.world, self.setup
        if self.now["length"] > 0 and not world.has_actions[self.now["state"] + 1 :].any():
            self._sweep(len(self._problem.states), 0, NEVER)
        opened_or_closed = np.flatnonzero(world.has_actions != old_world.has_actions)
        plan.start_afresh(opened_or_closed, world.allowed)
        plan.visits[opened_or_closed] = 0
        self._adopt(world, setup)

        is_new_policy = setup.get("policy") != old_setup.get("policy")
        is_new_gamma = setup.gamma(world) != old_setup.gamma(old_world)
        is_new_problem = is_new_policy or is_new_gamma or world != old_world
        if is_new_problem or setup["precision"] == "coarse":
            plan.endless[:] = plan.misled[:] = plan.sweep["is_prepared"] = False
        if is_new_problem:
            self._begin(is_new_policy)
        plan.doubt()
        self._read_the_starts()
        self.now["status"] = Status.RUNNING
        if self.now["length"] == 0:
            self.now["state"] = world.starts[0]

    def arrays(self) -> dict[str, np.ndarray]:
        """All lasting state, by name. These are the live arrays, not copies."""
        plan = self.plan
        return {
            "progress": plan.progress.view(_SAVED_PROGRESS),
            "table": plan.V[:, None],
            "visits": plan.visits,
            **{f"memory.{name}": getattr(plan, name) for name in _SAVED_MEMORY},
        }

    def save(self) -> Checkpoint:
        copies = {name: array.copy() for name, array in self.arrays().items()}
        return Checkpoint(self.t, self.episodes, self.world, self.setup, copies)

    def load(self, checkpoint: Checkpoint) -> None:
        self._adopt(checkpoint.world, checkpoint.setup)
        for name, array in self.arrays().items():
            array[...] = checkpoint.arrays[name]

    @staticmethod
    def can_go_on_from(checkpoint: Checkpoint) -> bool:
        """For one from a file, since the kernel checks no index."""
        now, has_actions = checkpoint.arrays["progress"][0], checkpoint.world.has_actions
        has_more = now["length"] == 0 or has_actions[now["state"] + 1 :].any()
        return bool(0 <= now["state"] < len(has_actions) and now["length"] >= 0 and has_more)

    def _adopt(self, world: MDP, setup: Setup) -> None:
        self.world, self.setup = world, setup
        self.__dict__.pop("_problem", None)

    def _begin(self, is_new_policy: bool) -> None:
        """Back to zero where moves are free: a loop of them would keep its old value for ever."""
        plan, world, is_free = self.plan, self.world, False
        if self.setup.gamma(world) == 1:
            from gridlab.methods.exact import endless

            if is_free := endless.has_free_moves(world):
                plan.start_afresh(slice(None), world.allowed)
        if self.method.has_phases and (is_free or is_new_policy):
            is_cautious = is_free and not self._has_first_policy
            first = endless.cautious_policy(world) if is_cautious else self.given_policy
            plan.pi[world.has_actions] = first[world.has_actions]
            plan.sweep["improving"], plan.sweep["evaluations"] = False, 0

    @property
    def _has_first_policy(self) -> bool:
        return self.setup.get("policy") != "random"

    @cached_property
    def _problem(self) -> Problem:
        """Made when a backup needs it, so that a whole brush stroke pays for it once."""
        world, setup, plan, p = self.world, self.setup, self.plan, self.world.dynamics
        is_coarse = setup["precision"] == "coarse"
        if self.method.is_given_a_policy:
            plan.pi[:] = self.given_policy
        if not (plan.sweep["is_prepared"][0] or is_coarse):
            self._prepare()
        start_weights = np.zeros(world.size)
        start_weights[p.starts] = p.start_chances / p.start_chances.max()
        return Problem(
            p=p,
            states=np.flatnonzero(world.has_actions),
            start_weights=start_weights,
            start_total=float(start_weights.sum()),
            gamma=float(setup.gamma(world)),
            theta=float(setup["theta"] or 0),
            evaluation_sweeps=int(setup.get("evaluation_sweeps") or 0),
            is_in_place=setup["order"] == "in-place",
            is_coarse=is_coarse,
            largest_reward=float(np.abs(p.outcomes["reward"]).max()),
        )

    def _prepare(self) -> None:
        plan, world = self.plan, self.world
        if self.setup.gamma(world) == 1:
            from gridlab.methods.exact import endless

            if self.method.is_given_a_policy:
                endless.prepare_evaluation(plan, world, self.given_policy)
            else:
                may_begin_lower = not self._has_first_policy
                endless.prepare_search(plan, world, self.method.has_phases, may_begin_lower)
        self._read_the_starts()
        plan.sweep["is_prepared"] = True

    @property
    def _values_in_use(self) -> np.ndarray:
        return self.plan.V if self.setup["order"] == "in-place" else self.plan.previous

    def _read_the_starts(self) -> None:
        values, chances = self._values_in_use[self.world.starts], self.world.start_chances
        self.plan.sweep["start_value"] = np.average(values, weights=chances / chances.max())

    def _values_to_read(self) -> np.ndarray:
        values, starts = self._values_in_use, self.world.starts
        return np.append(
            values, self.plan.sweep["start_value"] if len(starts) > 1 else values[starts]
        )

    @property
    def _place(self) -> int:
        """Of the next state in the sweep."""
        latest = self.now["state"] if self.now["length"] else NONE
        return int(self._problem.states.searchsorted(latest, "right"))

    def _records(self, noted: int) -> Records:
        q, pi = np.zeros((2, noted, len(self.world.actions)))
        return Records(self.curves.returns, self.curves.lengths, np.zeros(noted, BACKUP), q, pi)

    def _sweep(self, place: int, backups: int, sweep_end: int, noted: int = 0) -> Records:
        self.curves.reserve(self.episodes + 1)
        method, records = self.method, self._records(noted)
        ends = int(self.t + backups), int(min(sweep_end, len(records.lengths), MAX_EPISODES))
        mdp, plan = self._problem, self.plan
        # No backup adds more than a reward to the largest value.
        rewards = min(backups + 1, 1 / max(1 - mdp.gamma, 1e-18)) * mdp.largest_reward
        largest = max(np.abs(plan.V).max(), np.abs(plan.previous).max()) + rewards
        mdp = mdp._replace(widest_tie=float(4 * (ROUNDING * largest + TINY)))
        arguments = plan, mdp, records, place, *ends
        self._kernel = self._kernel or compiled(method.name, method.kernel, arguments)
        (self._kernel or interpreted(method.kernel))(*arguments)
        return records

    def _as_notes(self, records: Records, count: int, values_read: np.ndarray | None) -> Notes:
        """In the rows that all methods' explanations and searches read."""
        backups, actions = records.backups[:count], len(self.world.actions)
        steps, updates = np.zeros(count, watched_step(actions)), np.zeros(count, UPDATE)
        steps["t"] = updates["t"] = backups["t"]
        steps["episode"], steps["index"] = backups["sweeps"] + 1, backups["length"] - 1
        steps["state"] = steps["landed"] = steps["next_state"] = backups["state"]
        steps["truncated"] = backups["is_last"]
        steps["next_values"], steps["next_chances"] = records.q[:count], records.pi[:count]
        old, new = backups["old"], backups["new"]
        updates["role"], updates["state"] = backups["role"], backups["state"]
        updates["old"] = updates["shown_before"] = old
        updates["new"] = updates["shown_after"] = updates["target"] = updates["rewards"] = new
        updates["delta"], updates["first"] = new - old, steps["index"]
        updates["span"] = updates["alpha"] = updates["trace"] = updates["weight"] = 1
        updates["source_state"] = updates["source_action"] = NONE
        read = None if values_read is None else frozen(values_read)
        return Notes(self.world, self.setup, steps, updates, read)
