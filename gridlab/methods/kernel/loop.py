"""The loop of acting and learning. A single step and full speed both run this very code."""

from collections.abc import Callable

import numpy as np

from gridlab.methods.kernel.agent import Agent, Surroundings
from gridlab.methods.kernel.choosing import behave
from gridlab.methods.kernel.compiling import index, int64, rule
from gridlab.methods.kernel.dice import below, draw, uniform, uniform_at
from gridlab.methods.kernel.noting import has_room_for_notes, note_action, note_learning
from gridlab.methods.kernel.shortcut import is_usual, on_the_stack, put_back
from gridlab.methods.records import NONE, How, Status
from gridlab.world.dynamics import RESTART
from gridlab.world.grid.dynamics import Moves as Dynamics

Learn = Callable[[Agent, int, int, float, int], None]  # (agent, S, A, R, S′), after each step
Finish = Callable[[Agent, int], None]  # (agent, S′), after an episode's last step
Choose = Callable[[Agent, int], int]  # (agent, S), for A

# (agent, world, surroundings, last step, last episode, mode)
Kernel = Callable[[Agent, Dynamics, Surroundings, int, int, int], None]

# Modes.
STEPS = 0
CUT = 1  # end the episode where it stands
CHOOSE = 2  # choose the next action, and do not take it


@rule
def take_steps(
    agent: Agent,
    world: Dynamics,
    around: Surroundings,
    t_end: int,
    episode_end: int,
    choose: Choose,
    learn: Learn,
    finish: Finish,
) -> None:
    """The two loops of the book's boxes, over episodes and over their steps, as one. So it can
    stop after any step, and go on from there. At a terminal, S_next is NONE."""
    now = agent.now
    while may_go_on(agent, around, t_end, episode_end):
        S = index(now.state)
        if len(around.recorded) == 0:
            # Sarsa and its kin have chosen this action already, as A′.
            A = index(choose(agent, S) if now.next_action == NONE else now.next_action)
            R, S_next = act(agent, world, S, A)
        else:
            A, R, S_next = replay(agent, around, S)
        note_action(agent, around.watched)

        learn(agent, S, A, R, S_next)

        if now.terminated or now.truncated:
            end_episode(agent, around, finish)
        else:
            note_learning(agent, around.watched)


@rule
def end_episode(agent: Agent, around: Surroundings, finish: Finish) -> None:
    finish(agent, agent.now.state)
    note_learning(agent, around.watched)
    close_episode(agent, around)
    place_at_start(agent.now, around)


@rule
def nothing_left(agent: Agent, S_last: int) -> None:
    """The end of an episode, for the methods that have learned as they went."""


def learning_loop(learn: Learn, finish: Finish = nothing_left, choose: Choose = behave) -> Kernel:
    """The kernel of a method that learns by these rules."""

    def kernel(
        agent: Agent, world: Dynamics, around: Surroundings, t_end: int, episode_end: int, mode: int
    ) -> None:
        now = agent.now
        if now.length == 0:
            place_at_start(now, around)
        quick = on_the_stack(agent)
        if mode == CUT:
            now.truncated = True
            end_episode(agent, around, finish)
        elif mode == CHOOSE:
            if now.next_action == NONE:
                now.next_action = choose(agent, index(now.state))
        elif is_usual(quick, around):
            take_steps(quick, world, around, t_end, episode_end, choose, learn, finish)
            put_back(now, quick.now)
        else:
            take_steps(agent, world, around, t_end, episode_end, choose, learn, finish)
        now.supplied = NONE

    return kernel


@rule
def may_go_on(agent: Agent, around: Surroundings, t_end: int, episode_end: int) -> bool:
    now = agent.now
    if agent.notebook.watching and not has_room_for_notes(agent, around.watched):
        return False
    return now.t < t_end and now.episodes < episode_end and now.status == Status.RUNNING


@rule
def act(agent: Agent, world: Dynamics, S: int, A: int) -> tuple[float, int]:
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
    return R, NONE if now.terminated else index(S_next)


@rule
def replay(agent: Agent, around: Surroundings, S: int) -> tuple[int, float, int]:
    """A, R and S′ from the recorded steps, in place of the agent's own."""
    now = agent.now
    step = around.recorded[now.t - around.recorded_from]
    observe(agent, S, step.action, step.reward, step.next_state, step.landed, step.terminated)
    now.truncated, now.supplied, now.how = step.truncated, step.next_action, How.RECORDED
    return index(step.action), step.reward, NONE if step.terminated else index(step.next_state)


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
    now.next_action, now.terminated = NONE, terminated


@rule
def place_at_start(now: np.record, around: Surroundings) -> None:
    """The start depends on the episode's number alone, so it can be found again after an edit."""
    starts, row = around.starts, now.t - around.recorded_from
    if len(around.recorded) == 0:
        luck = uniform_at(now.start_dice.state, now.episodes) if len(starts) > 1 else 0.0
        now.state = starts[index(int(luck * len(starts)))]
    elif row < len(around.recorded):
        now.state = around.recorded[row].state
    else:
        now.status = Status.EXHAUSTED


@rule
def close_episode(agent: Agent, around: Surroundings) -> None:
    now = agent.now
    around.returns[now.episodes] = now.episode_return
    around.lengths[now.episodes] = now.length
    if len(around.tables) > 0:
        table = around.tables[now.episodes % len(around.tables)]
        for s in range(agent.Q.shape[0]):
            for a in range(agent.Q.shape[1]):
                table[s, a] = agent.Q[s, a]
    now.episodes += 1
    now.length, now.learned, now.episode_return, now.next_action = 0, 0, 0.0, NONE
