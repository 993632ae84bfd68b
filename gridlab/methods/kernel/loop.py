"""The loop of acting and learning. A single step and full speed both run this very code."""

from collections.abc import Callable

import numpy as np

from gridlab.methods.kernel.agent import Agent, Context
from gridlab.methods.kernel.choosing import behave
from gridlab.methods.kernel.compiling import index, int64, rule
from gridlab.methods.kernel.dice import draw, normal, uniform, uniform_at
from gridlab.methods.kernel.noting import has_room_for_notes, note_action, note_learning
from gridlab.methods.kernel.shortcut import is_usual, on_the_stack, put_back
from gridlab.methods.records import NONE, How, Status
from gridlab.world.dynamics import RESTART, Dynamics

Learn = Callable[[Agent, int, int, float, int], None]  # (agent, S, A, R, S′), after each step
Finish = Callable[[Agent, int], None]  # (agent, S′), after an episode's last step
Choose = Callable[[Agent, int], int]  # (agent, S), for A

# (agent, world, context, last step, last episode, mode)
Kernel = Callable[[Agent, Dynamics, Context, int, int, int], None]

# Modes.
STEPS = 0
CUT = 1  # end the episode where it stands
CHOOSE = 2  # choose the next action, and do not take it


@rule
def take_steps(
    agent: Agent,
    world: Dynamics,
    context: Context,
    t_end: int,
    episode_end: int,
    choose: Choose,
    learn: Learn,
    finish: Finish,
) -> None:
    """The two loops of the book's boxes, over episodes and over their steps, as one. So it can
    stop after any step, and go on from there. At a terminal, S_next is NONE."""
    now = agent.now
    while may_go_on(agent, context, t_end, episode_end):
        S = index(now.state)
        if len(context.recorded) == 0:
            # Sarsa and its kin have chosen this action already, as A′.
            A = index(choose(agent, S) if now.next_action == NONE else now.next_action)
            R, S_next = act(agent, world, S, A)
        else:
            A, R, S_next = replay(agent, context, S)
        note_action(agent, context)

        learn(agent, S, A, R, S_next)

        if now.terminated or now.truncated:
            end_episode(agent, context, finish)
        else:
            note_learning(agent, context.watched)
            share(agent, context)


@rule
def end_episode(agent: Agent, context: Context, finish: Finish) -> None:
    finish(agent, agent.now.state)
    note_learning(agent, context.watched)
    share(agent, context)
    close_episode(agent, context)
    place_at_start(agent.now, context)


@rule
def nothing_left(agent: Agent, S_last: int) -> None:
    """The end of an episode, for the methods that have learned as they went."""


def learning_loop(learn: Learn, finish: Finish = nothing_left, choose: Choose = behave) -> Kernel:
    """The kernel of a method that learns by these rules."""

    def kernel(
        agent: Agent, world: Dynamics, context: Context, t_end: int, episode_end: int, mode: int
    ) -> None:
        now = agent.now
        if now.length == 0:
            place_at_start(now, context)
        quick = on_the_stack(agent)
        if mode == CUT:
            now.truncated = True
            end_episode(agent, context, finish)
        elif mode == CHOOSE:
            if now.next_action == NONE:
                now.next_action = choose(agent, index(now.state))
        elif is_usual(quick, world, context):
            take_steps(quick, world, context, t_end, episode_end, choose, learn, finish)
            put_back(now, quick.now)
        else:
            take_steps(agent, world, context, t_end, episode_end, choose, learn, finish)
        now.supplied = NONE

    return kernel


@rule
def may_go_on(agent: Agent, context: Context, t_end: int, episode_end: int) -> bool:
    now = agent.now
    if agent.notebook.watching and not has_room_for_notes(agent, context.watched):
        return False
    return now.t < t_end and now.episodes < episode_end and now.status == Status.RUNNING


@rule
def act(agent: Agent, world: Dynamics, S: int, A: int) -> tuple[float, int]:
    """Takes action A, and observes R and S′."""
    now = agent.now
    pair = S * world.allowed.shape[1] + A
    row, end = index(world.first_row[index(pair)]), index(world.first_row[index(pair + 1)])
    if end - row > 1:
        row = index(row + draw(now.acting_dice, world.chances[row:end]))
    outcome = world.outcomes[row]
    R, S_next = outcome.reward, int64(outcome.next_state)
    if outcome.noisy:
        R += world.noise if uniform(now.acting_dice) < 0.5 else -world.noise
    if len(world.deviations) > 0 and world.deviations[row] > 0:
        R += world.deviations[row] * normal(now.acting_dice)
    if S_next == RESTART:
        S_next = pick_start(world.starts, world.start_bounds, uniform(now.acting_dice))
    observe(agent, S, A, R, S_next, int64(outcome.landed), outcome.terminated)
    now.truncated = now.length >= agent.settings.max_steps and not now.terminated
    return R, NONE if now.terminated else index(S_next)


@rule
def share(agent: Agent, context: Context) -> None:
    """Passes the step on, where another agent learns from the same steps."""
    if len(context.taken) > 0:
        now, move = agent.now, agent.path[index(agent.now.length - 1)]
        row = now.t - context.taken_from - 1
        if row > 0 and now.length > 1:  # within an episode, A′ is what is really done next
            context.taken[index(row - 1)].next_action = move.action
        step = context.taken[index(row)]
        step.state, step.action, step.reward = move.state, move.action, move.reward
        step.landed, step.next_state = move.landed, move.next_state
        step.next_action = now.next_action  # at a cut, the A′ that was chosen and never taken
        step.terminated, step.truncated = now.terminated, now.truncated


@rule
def replay(agent: Agent, context: Context, S: int) -> tuple[int, float, int]:
    """A, R and S′ from the recorded steps, in place of the agent's own."""
    now = agent.now
    step = context.recorded[now.t - context.recorded_from]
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
def place_at_start(now: np.record, context: Context) -> None:
    """The start depends on the episode's number alone, so it can be found again after an edit."""
    starts, row = context.starts, now.t - context.recorded_from
    if len(context.recorded) == 0:
        drawn = uniform_at(now.start_dice.state, now.episodes) if len(starts) > 1 else 0.0
        now.state = pick_start(starts, context.start_bounds, drawn)
    elif row < len(context.recorded):
        now.state = context.recorded[row].state
    else:
        now.status = Status.EXHAUSTED


@rule
def pick_start(starts: np.ndarray, bounds: np.ndarray, drawn: float) -> int:
    """The start into whose share of [0, 1) `drawn` falls."""
    if len(bounds) == 0:
        return starts[index(int(drawn * len(starts)))]
    low, high = 0, len(starts) - 1
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if drawn < bounds[middle] else (middle + 1, high)
    return starts[low]


@rule
def close_episode(agent: Agent, context: Context) -> None:
    now = agent.now
    context.returns[now.episodes] = now.episode_return
    context.lengths[now.episodes] = now.length
    context.first_actions[now.episodes] = agent.path[0].action
    if len(context.tables) > 0:
        table = context.tables[now.episodes % len(context.tables)]
        for s in range(agent.Q.shape[0]):
            for a in range(agent.Q.shape[1]):
                table[s, a] = agent.Q[s, a]
    now.episodes += 1
    now.length, now.learned, now.episode_return, now.next_action = 0, 0, 0.0, NONE
