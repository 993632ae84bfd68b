"""Each kernel against its plain-Python reference, after every single step."""

import numpy as np
import pytest

from gridlab.methods.records import NONE, Role, Status
from tests.references.cases import (
    LEARNING,
    PLANNING,
    WORLDS,
    random_mdp,
    random_rows,
    run_of,
    those_of,
)
from tests.references.learners import REFERENCES, Pick, Step
from tests.references.planners import Planner

# fmt: off
SCENES = {
    "defaults": ("deterministic", {}),
    "cuts": ("deterministic", {"alpha": 0.5, "max_steps": 6, "n": 3, "initial": 2, "gamma": 0.8}),
    "means": ("slippery", {"alpha": "1/n", "visits": "every", "traces": "accumulating", "n": 2}),
    "first means": ("line", {"alpha": "1/n", "max_steps": 7, "initial": 0.5, "epsilon": 0.6}),
    "decay by step": ("windy", {
        "alpha": 0.7, "alpha_decay": 0.6, "epsilon": 0.9, "epsilon_decay": 60, "decay_by": "step",
        "max_steps": 12, "lambda": 0.5, "kappa": 0.2}),
    "decay by episode": ("slippery", {
        "epsilon": 1, "epsilon_decay": 5, "epsilon_end": 0.2, "max_steps": 9, "lambda": 1,
        "n": 20, "initial": "random", "planning_steps": 2, "theta": 0.3}),
    "softmax": ("noisy", {"behaviour": "softmax", "temperature": 2, "max_steps": 8, "alpha": 0.3}),
    "continuing": ("continuing", {
        "max_steps": 25, "epsilon": 0.4, "traces": "accumulating", "visits": "every", "n": 5}),
}
# fmt: on


def step_with(run, reference):
    run.step()
    (row,), updates = run.notes().steps, run.notes().updates
    A, A_next = (row["action"], row["next_action"]) if run.setup.method.learns_q else (0, 0)
    step = Step(
        int(row["state"]),
        int(A),
        float(row["reward"]),
        None if row["terminated"] else int(row["next_state"]),
        None if A_next == NONE else int(A_next),
        bool(row["terminated"] or row["truncated"]),
    )
    picks = updates[updates["role"] != Role.QUEUED][["state", "action", "table", "source_action"]]
    reference.take(step, [Pick(*pick) for pick in picks.tolist()])
    table = run.learner.agent.Q
    assert np.allclose(table, reference.Q, rtol=1e-11, atol=1e-11), f"step {run.t}: {step}"
    # Rounding must not pile up, or the two would come to disagree about a tie.
    reference.Q = table.tolist()
    return step


def with_reference(run):
    return run, REFERENCES[run.setup.algorithm](
        run.learner.agent.Q.tolist(), run.setup.values(run.world)
    )


@pytest.mark.parametrize("scene", SCENES)
@pytest.mark.parametrize("name", LEARNING)
def test_a_kernel_matches_its_reference(name, scene):
    world, parameters = SCENES[scene]
    run, reference = with_reference(run_of(WORLDS[world], name, seed=3, **parameters))
    first = run.learner.agent.Q.copy()
    episodes = [[]]
    while run.t < 150 or not run.episodes:
        step = step_with(run, reference)
        episodes[-1].append(step.R)
        episodes += [[]] * step.is_last
    assert not np.array_equal(run.learner.agent.Q, first)
    assert run.steps.tolist() == [len(rewards) for rewards in episodes[:-1]]
    assert run.returns == pytest.approx([sum(rewards) for rewards in episodes[:-1]])


@pytest.mark.parametrize("name", LEARNING)
def test_a_kernel_matches_its_reference_on_any_mdp_and_keeps_to_each_states_actions(name):
    for seed, (_, parameters) in enumerate(SCENES.values()):
        actions = (12, 4, 200)[seed % 3]
        world, rows = random_mdp(seed, actions), random_rows(seed, actions)
        own = {(world.state(row[0]), world.action_names.index(row[1])) for row in rows}
        run, reference = with_reference(run_of(world, name, seed=seed, **parameters))
        while run.t < 40:
            step_with(run, reference)
            assert run.notes().steps[["state", "action"]].item() in own
        if run.q is not None:
            lacking = np.argwhere(run.q == -np.inf).tolist()
            every = {(state, action) for state, _ in own for action in range(len(world.actions))}
            assert set(map(tuple, lacking)) == every - own

        unwatched = run_of(world, name, seed=seed, **parameters)
        unwatched.advance(steps=40)
        assert np.array_equal(unwatched.learner.agent.Q, run.learner.agent.Q)


@pytest.mark.parametrize("scene", SCENES)
def test_off_policy_monte_carlo_with_a_fixed_policy_matches_its_reference(scene):
    world, parameters = SCENES[scene]
    run = run_of(WORLDS[world], "monte-carlo-off-policy", improve="each-episode", **parameters)
    run, reference = with_reference(run)
    while run.t < 150 or not run.episodes:
        step_with(run, reference)
    assert run.learner.agent.memory.C.any()


@pytest.mark.parametrize(
    "name", ["q-learning", "double-q", "q-lambda", "monte-carlo-off-policy", "dyna-q"]
)
def test_an_off_policy_kernel_matches_while_behaving_at_random(name):
    run, reference = with_reference(run_of(WORLDS["slippery"], name, behaviour="random"))
    while run.episodes < 5:
        step_with(run, reference)
    assert run.q.any()


@pytest.mark.parametrize("name", LEARNING)
def test_a_change_applies_at_the_next_step_and_keeps_all_that_was_learned(name):
    """The reference keeps its traces, counts, model and unfinished episode through each change."""
    world = WORLDS["deterministic"]
    run, reference = with_reference(run_of(world, name, max_steps=17, alpha=0.5))
    changes = [
        (world, {"alpha": "1/n", "gamma": 0.7}),
        (world.replace(slip=0.5, step_reward=-2), {}),
        (world, {"lambda": 0.3, "traces": "accumulating", "visits": "every", "kappa": 0.5}),
        (world, {"alpha": 0.9, "alpha_decay": 0.5, "planning_steps": 2, "epsilon": 0.5}),
    ]
    for changed, parameters in changes * 2:
        run.change(changed, **those_of(name, parameters))
        reference.settings = run.setup.values(changed)
        for _ in range(11):
            step_with(run, reference)
    assert run.t == 88


@pytest.mark.parametrize("order", ["synchronous", "in-place"])
@pytest.mark.parametrize("world", [*WORLDS, *range(6)])
@pytest.mark.parametrize("name", PLANNING)
def test_a_planning_kernel_matches_its_reference_and_stops_with_it(name, world, order):
    world = WORLDS[world] if world in WORLDS else random_mdp(seed=world)
    run = run_of(world, name, order=order, theta=0.02, evaluation_sweeps=4, gamma=0.7)
    planner = Planner(world, run.setup.values(world))
    for V in getattr(planner, name.replace("-", "_"))():
        assert run.status == Status.RUNNING
        run.advance(steps=1)
        assert np.allclose(run.values, V, rtol=1e-11, atol=1e-11)
    assert run.status == Status.CONVERGED
    assert run.t == run.episodes * world.has_actions.sum()
