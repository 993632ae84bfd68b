"""Prioritized sweeping (Section 8.4): plan first where the values are most out of date."""

from typing import NamedTuple

import numpy as np

from gridlab.methods.kernel.agent import Agent
from gridlab.methods.kernel.choosing import maximum
from gridlab.methods.kernel.compiling import rule
from gridlab.methods.kernel.heap import QUEUE, is_empty, is_sound_queue, pop, push
from gridlab.methods.kernel.updating import adjust
from gridlab.methods.records import NONE, Role
from gridlab.methods.rules.dyna import plan
from gridlab.methods.rules.one_step import q_learning_target


class ModelWithQueue(NamedTuple):
    """A pair (s, a) is known here by one number: s × actions + a."""

    reward: np.ndarray  # [pair]
    next_state: np.ndarray  # [pair]
    # The pairs that lead to a state form a chain: its first one, then each one's next.
    first_predecessor: np.ndarray  # [state]
    next_predecessor: np.ndarray  # [pair]
    queue: np.ndarray  # QUEUE

    @classmethod
    def blank(cls, states: int, actions: int) -> "ModelWithQueue":
        pairs = states * actions
        return cls(
            np.zeros(pairs),
            np.full(pairs, NONE, np.int64),
            np.full(states, NONE, np.int64),
            np.full(pairs, NONE, np.int64),
            np.zeros(pairs + 1, QUEUE),
        )

    def is_sound(self, states: int, actions: int) -> bool:
        """Each pair that leads somewhere must be in that state's chain, once."""
        unchained = dict(enumerate(self.next_state.tolist()))
        for state, pair in enumerate(self.first_predecessor.tolist()):
            while pair != NONE:
                if unchained.pop(pair, None) != state:
                    return False
                pair = int(self.next_predecessor[pair])
        return set(unchained.values()) <= {NONE} and is_sound_queue(self.queue)


@rule
def prioritized_sweeping(agent: Agent, S: int, A: int, R: float, S_next: int) -> None:
    model, Q, settings = agent.memory, agent.Q, agent.settings
    actions = Q.shape[1]
    remember(model, S * actions + A, R, S_next)
    agent.N[S, A] += 1

    delta = q_learning_target(agent, R, S_next) - Q[S, A]
    adjust(agent, Role.QUEUED, S, A, 0.0, delta, 1.0)  # with α = 0: noted, but not changed
    if abs(delta) > settings.theta:
        push(model.queue, S * actions + A, abs(delta))

    for _ in range(settings.planning_steps):
        if is_empty(model.queue):
            break
        pair = pop(model.queue)
        s = pair // actions
        plan(agent, s, pair % actions, model.reward[pair], model.next_state[pair], 0.0)

        future = settings.gamma * maximum(Q[s])
        before = model.first_predecessor[s] if agent.has_actions[s] else NONE
        while before != NONE:
            P = abs(model.reward[before] + future - Q[before // actions, before % actions])
            if settings.theta < P and agent.has_actions[before // actions]:
                push(model.queue, before, P)
            before = model.next_predecessor[before]


@rule
def remember(model: ModelWithQueue, pair: int, R: float, S_next: int) -> None:
    """Model(S,A) ← R, S′, which moves the pair to the chain of S′."""
    first, following = model.first_predecessor, model.next_predecessor
    old = model.next_state[pair]
    model.reward[pair], model.next_state[pair] = R, S_next
    if old == S_next:
        return
    if old != NONE and first[old] == pair:
        first[old] = following[pair]
    elif old != NONE:
        link = first[old]
        while following[link] != pair:
            link = following[link]
        following[link] = following[pair]
    if S_next != NONE:
        following[pair], first[S_next] = first[S_next], pair
