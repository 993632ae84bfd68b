"""A policy's true return: the expected plain sum of its rewards within `max_steps`."""

import numpy as np

from gridlab.methods.exact.cancelling import Poll, never, stop_if
from gridlab.world import World
from gridlab.world.dynamics import RESTART, dynamics

BATCH_ENTRIES = 100_000  # of the arrays worked on at once, so that they stay in the cache
LARGEST_DENSE = 1200
NEGLIGIBLE = 1e-25


def true_return(world: World, policy: np.ndarray, max_steps: int, cancelled: Poll = never) -> float:
    return float(true_returns(world, policy[None], max_steps, cancelled)[0])


def true_returns(
    world: World, policies: np.ndarray, max_steps: int, cancelled: Poll = never
) -> np.ndarray:
    """One return for each of `policies` [n, state, action]."""
    rules = dynamics(world)
    rewards = rules.outcomes["reward"] @ rules.chances
    return _Horizon(world, rewards, max_steps, cancelled).totals(policies)


def true_length(world: World, policy: np.ndarray, max_steps: int, cancelled: Poll = never) -> float:
    """The expected number of steps in an episode."""
    horizon = _Horizon(world, np.ones(policy.shape), max_steps, cancelled)
    return float(horizon.totals(policy[None])[0])


class _Horizon:
    """Sums `rewards` [state, action] over so many steps, by the quickest way that is exact."""

    def __init__(self, world: World, rewards: np.ndarray, steps: int, cancelled: Poll) -> None:
        rules = dynamics(world)
        self.steps, self.cancelled, self.chances = steps, cancelled, rules.chances
        self.cells = np.flatnonzero(rules.acts)
        self.rewards = rewards[self.cells]
        self.starts = np.searchsorted(self.cells, rules.starts)
        # After the cells come two more places: the episode's end, and a start drawn afresh.
        self.end, self.restart = len(self.cells), len(self.cells) + 1
        outcomes = rules.outcomes[self.cells]
        self.successors = np.searchsorted(self.cells, outcomes["next_state"])
        restart = self.starts[0] if len(self.starts) == 1 else self.restart
        self.successors[outcomes["next_state"] == RESTART] = restart
        self.successors[outcomes["terminated"]] = self.end

    def totals(self, policies: np.ndarray) -> np.ndarray:
        totals = np.full(len(policies), np.nan)
        if len(self.chances) == 1:
            batch = max(BATCH_ENTRIES // self.end, 1)
            for first in range(0, len(policies), batch):
                stop_if(self.cancelled)
                totals[first : first + batch] = self._walked(policies[first : first + batch])
        alike: dict[bytes, list[int]] = {}
        for index in np.flatnonzero(np.isnan(totals)).tolist():
            alike.setdefault(policies[index].tobytes(), []).append(index)
        if alike:
            distinct = policies[[group[0] for group in alike.values()]][:, self.cells]
            counts = [len(group) for group in alike.values()]
            totals[np.concatenate(list(alike.values()))] = self._expected(distinct).repeat(counts)
        return totals

    def _walked(self, policies: np.ndarray) -> np.ndarray:
        """Follows routes in strides of 1, 2, 4... steps. NaN where chance comes into one."""
        count, width = len(policies), self.end + 1
        cells = np.arange(self.end)
        actions = policies.argmax(axis=-1)[:, self.cells]
        reached = self.successors[cells, actions, 0]
        is_sure = policies[np.arange(count)[:, None], self.cells, actions] == 1
        earned = np.where(is_sure & (reached != self.restart), self.rewards[cells, actions], np.nan)

        offsets = np.arange(count)[:, None] * width
        earned = np.pad(earned, ((0, 0), (0, 1))).ravel()
        reached = np.pad(reached.clip(max=self.end), ((0, 0), (0, 1)), constant_values=self.end)
        reached = (reached + offsets).ravel()
        here, totals = self.starts + offsets, np.zeros((count, len(self.starts)))
        for bit in f"{self.steps:b}"[::-1]:
            if bit == "1":
                totals, here = totals + earned[here], reached[here]
            earned, reached = earned + earned[reached], reached[reached]
        return totals.mean(axis=1)

    def _expected(self, policies: np.ndarray) -> np.ndarray:
        # Rough seconds for one policy, by each method.
        squaring = self.end**3 * self.steps.bit_length() * 5e-11
        stepping = self.steps * (self.end * 2e-8 + 1e-5)
        if self.end > LARGEST_DENSE or stepping < squaring:
            return np.array([self._stepped(policy) for policy in policies])
        batch = max(BATCH_ENTRIES // self.end**2, 1)
        batches = np.split(policies, range(batch, len(policies), batch))
        return np.concatenate([self._squared(each) for each in batches])

    def _squared(self, policies: np.ndarray) -> np.ndarray:
        """The same strides, as powers of the matrix p(s′ | s)."""
        count, size, width = len(policies), self.end, self.restart + 1
        rows = np.arange(count * size).reshape(count, size, 1, 1)
        entries, weights = rows * width + self.successors, policies[..., None] * self.chances
        sums = np.bincount(entries.ravel(), weights.ravel(), count * size * width)
        moves: np.ndarray = sums.reshape(count, size, width)
        if len(self.starts) > 1:
            moves[..., self.starts] += moves[..., [self.restart]] / len(self.starts)
        moves = moves[..., :size].copy()

        earned = np.einsum("nsa,sa->ns", policies, self.rewards)[..., None]
        totals, steps = np.zeros_like(earned), self.steps
        while steps > 4:
            stop_if(self.cancelled)
            if steps % 2:
                totals = earned + moves @ totals
            earned, moves, steps = earned + moves @ earned, moves @ moves, steps // 2
            if steps.bit_length() % 3 == 0:
                # Arithmetic on numbers that are about to underflow is many times slower.
                moves *= moves > NEGLIGIBLE
        for _ in range(steps):
            totals = earned + moves @ totals
        return totals[:, self.starts, 0].mean(axis=1)

    def _stepped(self, policy: np.ndarray) -> float:
        from gridlab.methods.exact.stepping import total_by_steps

        weights = policy[..., None] * self.chances
        rewards = (policy * self.rewards).sum(axis=1)
        return total_by_steps(
            self.successors, weights, rewards, self.starts, self.steps, self.cancelled
        )
