"""The loop of acting and learning. A single step and full speed both run this very code."""

import math
from collections.abc import Callable

import numpy as np

from gridlab.methods.kernel.agent import Agent, Surroundings
from gridlab.methods.kernel.choosing import behave, current_epsilon, fill_chances
from gridlab.methods.kernel.compiling import index, int64, rule
from gridlab.methods.kernel.dice import below, draw, uniform, uniform_at
from gridlab.methods.records import NONE, How, Status
from gridlab.world.dynamics import RESTART, Dynamics

# (agent, world, surroundings, last step, last episode, errand)
Kernel = Callable[[Agent, Dynamics, Surroundings, int, int, int], None]

# Errands.
WHOLE_STEPS = 0
ACT_ONLY = 1  # stop between the two halves of the next step
CUT = 2  # end the episode where it stands


@rule
def nothing_left(agent: Agent, S_last: int) -> None:
    """The end of an episode, for the methods that have learned as they went."""


def learning_loop(
    learn: Callable[[Agent, int, int, float, int], None],
    finish: Callable[[Agent, int], None] = nothing_left,
    choose: Callable[[Agent, int], int] = behave,
) -> Kernel:
    """A kernel that calls learn(agent, S, A, R, S′) after each step, and finish(agent, S′) after
    an episode's last. At a terminal, S′ is NONE."""

    def kernel(
        agent: Agent,
        world: Dynamics,
        around: Surroundings,
        t_end: int,
        episode_end: int,
        errand: int,
    ) -> None:
        now = agent.now
        if now.length == 0:
            place_at_start(now, around.starts, around.recorded)
        while errand == CUT or now.acted or may_go_on(agent, around, t_end, episode_end):
            if errand == CUT:
                now.truncated, errand = True, WHOLE_STEPS
            else:
                if not now.acted:
                    if len(around.recorded) > 0:
                        replay(agent, around.recorded[now.t])
                    else:
                        A = now.next_action if now.supplied == NONE else now.supplied
                        S = index(now.state)
                        act(agent, world, S, index(choose(agent, S) if A == NONE else A))
                    if agent.notebook.watching:
                        note_action(agent, around.watched)
                    if errand == ACT_ONLY:
                        return
                move = agent.path[index(now.length - 1)]
                S_next = NONE if now.terminated else index(now.state)
                learn(agent, index(move.state), index(move.action), move.reward, S_next)
            is_over = now.terminated or now.truncated
            if is_over:
                finish(agent, now.state)
            if agent.notebook.watching:
                note_learning(agent, around.watched)
            now.acted, now.supplied = False, NONE
            if is_over:
                close_episode(agent, around)
                place_at_start(now, around.starts, around.recorded)

    return kernel


@rule
def may_go_on(agent: Agent, around: Surroundings, t_end: int, episode_end: int) -> bool:
    now, notebook = agent.now, agent.notebook
    if notebook.watching and (
        notebook.steps == len(around.watched)
        or notebook.updates + notebook.margin >= len(agent.updates)
    ):
        return False
    return now.t < t_end and now.episodes < episode_end and now.status == Status.RUNNING


@rule
def act(agent: Agent, world: Dynamics, S: int, A: int) -> None:
    """Takes action A, and observes R and S′."""
    now = agent.now
    luck = draw(now.acting_dice, world.chances) if len(world.chances) > 1 else 0
    outcome = world.outcomes[S, A, index(luck)]
    R, S_next = outcome.reward, int64(outcome.next_state)
    if outcome.noisy:
        R += world.noise if uniform(now.acting_dice) < 0.5 else -world.noise
    if S_next == RESTART:
        S_next = world.starts[below(now.acting_dice, len(world.starts))]
    observe(agent, S, A, R, S_next, int64(outcome.landed), outcome.terminated)
    now.truncated = now.length >= agent.settings.max_steps and not now.terminated
    now.supplied = NONE


@rule
def replay(agent: Agent, step: np.record) -> None:
    now = agent.now
    observe(
        agent, now.state, step.action, step.reward, step.next_state, step.landed, step.terminated
    )
    now.truncated, now.supplied, now.how = step.truncated, step.next_action, How.RECORDED


@rule
def observe(
    agent: Agent, S: int, A: int, R: float, S_next: int, landed: int, terminated: bool
) -> None:
    now = agent.now
    move = agent.path[index(now.length)]
    move.state, move.action, move.reward = S, A, R
    move.landed, move.next_state = landed, S_next
    agent.visits[S, A] += 1
    now.t += 1
    now.length += 1
    now.moves = now.length
    now.episode_return += R
    now.state = NONE if terminated else S_next
    now.next_action, now.terminated, now.acted = NONE, terminated, True


@rule
def place_at_start(now: np.record, starts: np.ndarray, recorded: np.ndarray) -> None:
    """The start depends on the episode's number alone, so it can be found again after an edit."""
    if len(recorded) == 0:
        now.state = starts[int(uniform_at(now.start_dice.state, now.episodes) * len(starts))]
    elif now.t < len(recorded):
        now.state = recorded[now.t].state
    else:
        now.status = Status.EXHAUSTED


@rule
def close_episode(agent: Agent, around: Surroundings) -> None:
    now = agent.now
    around.returns[now.episodes] = now.episode_return
    around.lengths[now.episodes] = now.length
    if len(around.album) > 0:
        page = around.album[now.episodes % len(around.album)]
        for s in range(agent.Q.shape[0]):
            for a in range(agent.Q.shape[1]):
                page[s, a] = agent.Q[s, a]
    now.episodes += 1
    now.length, now.learned, now.episode_return, now.next_action = 0, 0, 0.0, NONE


@rule
def note_action(agent: Agent, watched: np.ndarray) -> None:
    now, move = agent.now, agent.path[agent.now.length - 1]
    note = watched[agent.notebook.steps]
    agent.notebook.steps += 1
    note.t, note.episode, note.index = now.t, now.episodes + 1, now.length - 1
    note.state, note.action, note.reward = move.state, move.action, move.reward
    note.landed, note.next_state, note.how = move.landed, move.next_state, now.how
    note.terminated, note.truncated, note.next_action = now.terminated, now.truncated, NONE
    note.value, note.epsilon = math.nan, current_epsilon(agent.settings, now)
    if not now.terminated:
        q = agent.Q[now.state]
        for a in range(len(q)):
            note.next_values[a] = q[a]
        fill_chances(agent.chances, q, agent.settings, note.epsilon)
        for a in range(len(q)):
            note.next_chances[a] = agent.chances[a]


@rule
def note_learning(agent: Agent, watched: np.ndarray) -> None:
    now = agent.now
    if agent.notebook.steps > 0:
        note = watched[agent.notebook.steps - 1]
        note.next_action, note.next_how, note.truncated = now.next_action, now.how, now.truncated
