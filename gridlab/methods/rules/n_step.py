"""n-step TD and n-step Sarsa (Chapter 7), and the returns that they share with Monte Carlo."""

import numpy as np

from gridlab.methods.kernel.agent import Agent
from gridlab.methods.kernel.choosing import choose_next
from gridlab.methods.kernel.compiling import int64, rule
from gridlab.methods.kernel.noting import draft, note_target
from gridlab.methods.kernel.updating import column, update
from gridlab.methods.records import NONE


@rule
def n_step_sarsa(agent: Agent, S: int, A: int, R: float, S_next: int) -> None:
    """G = R₁ + γ R₂ + … + γⁿ⁻¹ Rₙ + γⁿ Q(Sₙ,Aₙ)   (Section 7.2)"""
    if S_next != NONE:
        update_n_steps_back(agent, S_next, choose_next(agent, S_next))


@rule
def n_step_td(agent: Agent, S: int, A: int, R: float, S_next: int) -> None:
    """G = R₁ + γ R₂ + … + γⁿ⁻¹ Rₙ + γⁿ V(Sₙ)   (Section 7.1)"""
    if S_next != NONE:
        update_n_steps_back(agent, S_next, 0)


@rule
def update_n_steps_back(agent: Agent, S_next: int, A_next: int) -> None:
    now, gamma = agent.now, agent.settings.gamma
    tau = now.length - agent.settings.n
    if tau < now.learned or now.truncated:
        return
    sum_rewards_backward(agent.path, now.learned, now.length, gamma)
    # Step τ alone is due, unless n was lowered during an episode that another agent leads.
    for t in range(now.learned, tau + 1):
        update_step(agent, t, agent.Q[S_next, A_next], S_next, A_next)
    now.learned = tau + 1


@rule
def update_remaining_steps(agent: Agent, S_last: int) -> None:
    """At the episode's end, the last n steps are still owed their updates."""
    now = agent.now
    estimate, A_last = final_estimate(agent, S_last)
    sum_rewards_backward(agent.path, now.learned, now.length, agent.settings.gamma)
    for tau in range(now.learned, now.length):
        update_step(agent, tau, estimate, S_last, A_last)


@rule
def final_estimate(agent: Agent, S_last: int) -> tuple[float, int]:
    """What the rest of the episode is worth: 0 at a terminal, but not where it was only cut."""
    if S_last == NONE:
        return 0.0, NONE
    A_last = column(agent, max(agent.now.next_action, 0))
    return agent.Q[S_last, A_last], A_last


@rule
def sum_rewards_backward(path: np.ndarray, first: int, end: int, gamma: float) -> None:
    """G ← γ G + R, from the last step back to `first`."""
    G, discount = 0.0, 1.0
    for t in range(end - 1, first - 1, -1):
        G = gamma * G + path[t].reward
        discount *= gamma
        path[t].rewards_to_come, path[t].discount_to_end = G, discount


@rule
def return_after(agent: Agent, t: int, estimate: float, S_last: int, A_last: int) -> float:
    """The return that followed step t, completed with an estimate for the state reached."""
    move = agent.path[t]
    G = move.rewards_to_come + move.discount_to_end * estimate
    note_return(agent, t, G, estimate, S_last, A_last)
    return G


@rule
def update_step(agent: Agent, t: int, estimate: float, S_last: int, A_last: int) -> None:
    S, A = int64(agent.path[t].state), column(agent, agent.path[t].action)
    if agent.has_actions[S]:  # an edit may have closed the state since
        update(agent, S, A, return_after(agent, t, estimate, S_last, A_last))


@rule
def note_return(agent: Agent, t: int, G: float, estimate: float, S_last: int, A_last: int) -> None:
    if agent.notebook.watching:
        move, note = agent.path[t], draft(agent)
        note_target(agent, G, move.rewards_to_come, move.discount_to_end, estimate, S_last, A_last)
        note.first, note.span = t, agent.now.length - t
