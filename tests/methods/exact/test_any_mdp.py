"""The solver and the planners on MDPs that are no grids."""

import json

import numpy as np
import pytest
from pytest import approx
from typer.testing import CliRunner

import gridlab
from gridlab import MDP, Run
from gridlab.analysis.unanswered import planning_verdict, unanswered
from gridlab.cli.app import app
from gridlab.engine.stages import StepStages
from gridlab.engine.wording import explain
from gridlab.methods.exact.endless import endless_states
from gridlab.methods.exact.model import model_of
from gridlab.methods.exact.returns import true_length, true_return
from gridlab.methods.exact.routes import discounted_visits, likeliest_route
from gridlab.methods.records import Status
from tests.references import rational

TOY = MDP(
    [
        ("low", "wait", "low", 1, -1),
        ("low", "climb", "high", "2/3", -2),
        ("low", "climb", "low", "1/3", -2),
        ("high", "jump", "home", 1, 10),
    ],
    starts=[("low", 0.9), ("high", 0.1)],
)


def world_of(case):
    rows = [(*row[:3], float(row[3]), row[4]) for row in case.rows]
    starts = [(state, float(chance)) for state, chance in case.starts]
    return MDP(rows, starts=starts, gamma=float(case.gamma))


@pytest.mark.parametrize("first", range(0, 500, 100))
def test_500_generated_mdps_against_policy_iteration_in_fractions(first):
    for seed in range(first, first + 100):
        case = rational.any_case(seed)
        world, (V, q) = world_of(case), rational.optimum(case)
        solution = gridlab.solve(world, epsilon=float(case.epsilon))
        for name, value in V.items():
            state = world.state(name)
            row = np.array([q[name].get(action, -np.inf) for action in world.action_names])
            assert solution.values[state] == approx(value, rel=1e-9, abs=1e-9), seed
            assert solution.q[state] == approx(row, rel=1e-9, abs=1e-9), seed
            assert not (solution.policy[state] * ~world.allowed[state]).any(), seed
            if np.isfinite(value):
                ties = np.isclose(row, row.max(), rtol=1e-13, atol=1e-13)
                assert solution.best[state].tolist() == ties.tolist(), seed


@pytest.mark.parametrize("name", ["policy-evaluation", "policy-iteration", "value-iteration"])
def test_planners_reach_the_exact_answer_on_generated_mdps(name):
    for seed in range(120):
        case = rational.any_case(seed)
        world = world_of(case._replace(gamma=0.99) if 0.99 < case.gamma < 1 else case)
        run = Run(world, name, order=["synchronous", "in-place"][seed % 2])
        run.advance(episodes=100_000)
        exact = gridlab.solve(world, policy="random" if name == "policy-evaluation" else "optimal")
        settles = ~endless_states(exact)
        assert run.status == Status.CONVERGED, seed
        assert run.values[settles] == approx(exact.values[settles], abs=1e-5), seed
        is_plain = settles.all() and (name == "policy-evaluation" or not exact.too_far.any())
        assert planning_verdict(run.snapshot(), exact).is_done == is_plain, seed
        assert np.isneginf(run.q[world.has_actions[:, None] & ~world.allowed]).all(), seed


def test_a_small_mdp_by_hand():
    # Climbing takes 1.5 tries on average, at 2 each.
    solution = gridlab.solve(TOY)
    assert solution.values == approx([7, 10, 0])
    assert solution.q == approx(np.array([[6, 7, -np.inf], [-np.inf, -np.inf, 10], [0, 0, 0]]))
    assert solution.start_value == approx(7.3)
    assert true_return(TOY, solution.policy, 1000) == approx(7.3)
    assert true_return(TOY, solution.policy, 1) == approx(0.9 * -2 + 0.1 * 10)
    assert true_length(TOY, solution.policy, 1000) == approx(0.9 * 2.5 + 0.1)
    assert discounted_visits(TOY, solution.policy, 1 - 1e-12) == approx([1.35, 1, 0])
    assert [leg.action for leg in likeliest_route(TOY, solution.best)] == [1, 2]
    assert gridlab.solve(TOY, sweeps=1).values.tolist() == [-1, 10, 0]


def test_a_sweep_records_the_value_of_the_start_by_its_odds():
    run = Run(TOY, "value-iteration")
    run.advance()
    assert run.returns[[0, -1]] == approx([0.9 * -1 + 0.1 * 10, 7.3])


def test_all_of_the_gamblers_tied_stakes_are_best():
    world = gridlab.load("gambler")
    run = Run(world, "value-iteration")
    run.advance()
    for best in (gridlab.solve(world).best, run.policy > 0):
        assert [world.action_names[a] for a in np.flatnonzero(best[world.state(51)])] == [1, 49]
    favourable = gridlab.solve(gridlab.load("gambler:heads=0.55"))
    assert not favourable.best[:, 1:].any()


def test_policy_iteration_begins_with_the_random_policy_where_a_free_move_makes_no_loop():
    run = Run(world := gridlab.load("student"), "policy-iteration")
    while not run.snapshot(with_notes=False).is_improving:
        run.advance(episodes=1)
    assert sorted(run.values[world.has_actions]) == approx([-2.31, -1.31, 2.69, 7.38], abs=0.005)


def test_a_backup_with_many_actions_and_outcomes_stays_short():
    rows = [(0, a, n, 1 / 20, a) for a in range(1, 31) for n in range(1, 21)]
    run = Run(MDP(rows), "value-iteration")
    run.step()
    told = explain(run.snapshot(), StepStages(run.notes()).whole)
    assert [row.label for row in told.rows[:-1]] == [f"q({a})" for a in range(22, 31)]
    assert told.rows[0].expression.endswith("… (18 more)")
    assert told.rows[-1].result == "«30»" and "21" in told.remarks[0]


@pytest.mark.parametrize(
    ("states", "outcomes", "gamma"), [(3000, 4, 0.95), (400, 100, 0.9), (3000, 3, 1)]
)
def test_large_random_mdps_satisfy_the_bellman_equation(states, outcomes, gamma):
    rng = np.random.default_rng(states)
    reached = rng.integers(states + 20, size=(states * 2, outcomes))
    chances, rewards = rng.dirichlet(np.ones(outcomes), states * 2), -rng.random(states * 2)
    rows = [
        (pair // 2, pair % 2, to, chance, rewards[pair])
        for pair in range(states * 2)
        for to, chance in zip(reached[pair].tolist(), chances[pair].tolist(), strict=True)
    ]
    world = MDP(rows, states=range(states + 20), gamma=gamma)
    values = gridlab.solve(world).values
    q = rewards + gamma * (chances * values[reached]).sum(axis=1)
    assert q.reshape(-1, 2).max(axis=1) == approx(values[:states], rel=1e-13)
    assert model_of(world).is_tangled == (states == 3000)


def test_a_tangled_mdp_with_a_long_tail_is_still_solved():
    # Iteration cannot get down a corridor of 2,000 steps, so elimination takes over.
    rng = np.random.default_rng(0)
    rows = [
        (s, "go", to, 1 / 50, 0) for s in range(600) for to in rng.integers(601, size=50).tolist()
    ]
    rows += [(s, "go", s + 1, 1, -1) for s in range(600, 2600)]
    world = MDP(rows, start=0)
    assert gridlab.solve(world).values[world.state(0)] == approx(-2000)


def test_the_json_of_solve_has_names_and_nulls(tmp_path):
    path = tmp_path / "toy.csv"
    lines = ["state,action,next_state,probability,reward", "a,x,end,1,1", "a,y,b,1,0", "b,x,b,1,-1"]
    path.write_text("\n".join(lines))
    found = json.loads(CliRunner().invoke(app, ["solve", str(path), "--json"]).stdout)
    assert (found["states"], found["actions"]) == (["a", "end", "b"], ["x", "y"])
    assert found["values"] == [1, None, "-inf"] and found["policy"] == [["x"], None, ["x"]]
    assert found["q"] == [[1, "-inf"], None, ["-inf", None]]
    assert found["unanswered"][0]["states"] == ["b"]
    assert "marked states" in unanswered(gridlab.solve(gridlab.load(path)))[0].message
