"""The planners stop, at the exact answer, or say where there is none."""

import json

import numpy as np
import pytest
from pytest import approx
from typer.testing import CliRunner

import gridlab
from gridlab import Run, World
from gridlab.analysis.reference import reference
from gridlab.analysis.unanswered import findings, planning_line, planning_verdict, unanswered
from gridlab.cli.app import app
from gridlab.engine.stages import StepStages
from gridlab.engine.walk import greedy_walk
from gridlab.engine.wording import explain
from gridlab.methods.exact.endless import endless_states
from gridlab.methods.exact.routes import trapped
from gridlab.methods.records import Status
from gridlab.world.grid.generate import maze
from tests.references import optimum
from tests.references.cases import PLANNING, painted, random_world
from tests.references.optimum import PLANNERS, planned

COIN = World.of("SA...G", tiles={"A": {"reward": 1}})


@pytest.mark.parametrize("name", PLANNERS)
def test_generated_mazes_and_worlds_against_a_search_and_another_solver(name):
    for seed in range(40):
        order = ["synchronous", "in-place"][seed % 2]
        assert not optimum.faults_in_maze(optimum.any_maze(seed, 25), name, order), seed
        assert not optimum.faults_in_world(optimum.any_world(seed, 5), name, order), seed


@pytest.mark.parametrize("name", PLANNERS)
def test_a_long_route_has_no_false_ties(name):
    # The goal is 208 steps away, and 0.9²⁰⁸ is 3e-10.
    world = maze(31, 31, 0).replace(gamma=0.9)
    run, verdict = planned(world, name)
    arrows = run.snapshot().arrows
    assert verdict.is_done and run.episodes < 2000
    assert (arrows[world.has_actions].sum(axis=1) == 1).all()
    assert len(greedy_walk(world, arrows, 1000, 0).path) == 208


def test_a_threshold_that_stops_too_soon_is_not_called_done():
    world = maze(31, 31, 0).replace(gamma=0.9)
    run = Run(world, "value-iteration", theta=1e-8)
    run.advance()
    verdict = planning_verdict(run.snapshot(), gridlab.solve(world))
    assert run.status == Status.CONVERGED and not verdict.is_done
    assert 0 in verdict.cells and "not optimal" in verdict.text and "θ" in verdict.text


@pytest.mark.parametrize("name", PLANNERS)
def test_a_goal_too_far_for_gamma_is_named(name):
    world = World.of("S" + "." * 79 + "G", gamma=0.5)
    _, verdict = planned(world, name)
    assert not verdict.is_done and "γ = 0.5" in verdict.text and "below rounding" in verdict.text
    # Doubles have 53 bits, and each step halves what the goal adds.
    assert set(range(80 - 53)) <= set(verdict.cells) <= set(range(80 - 45))


def test_the_solver_names_a_goal_too_far_even_for_it():
    # 0.01¹⁵⁰ is 1e-300.
    (found,) = unanswered(gridlab.solve(World.of("S" + "." * 199 + "G", gamma=0.01)))
    assert set(range(50)) <= set(found.cells) <= set(range(60))


@pytest.mark.parametrize("name", PLANNERS)
def test_a_loop_that_gains_what_it_loses_is_marked(name):
    run, verdict = planned(COIN, name)
    assert run.status == Status.CONVERGED and not verdict.is_done
    assert "no limit" in verdict.text and "Done" not in verdict.text
    (loop,) = unanswered(exact := gridlab.solve(COIN))
    assert verdict.findings[0] == loop and 1 in loop.cells and set(loop.cells) <= {0, 1, 2}
    assert set(np.flatnonzero(~np.isclose(run.values, exact.values))) <= set(verdict.cells)


def test_a_value_too_large_for_the_solver_is_marked():
    # A random walk must pass each cliff, so every one multiplies the length of an episode.
    short, long = (World.of(["." * (n + 2), "S" + "C" * n + "G"]) for n in (10, 80))
    assert not unanswered(gridlab.solve(short, policy="random"))
    (found,) = unanswered(gridlab.solve(long, policy="random"))
    assert "too long" in found.message and long.starts[0] in found.cells


@pytest.mark.parametrize("name", PLANNING)
def test_sweeps_do_not_wait_for_a_sealed_cell(name):
    world = World.of("S.G#.")
    run = Run(world, name)
    exact = reference(world, run.setup)
    run.advance(episodes=1)
    assert "−∞" in planning_line(run.snapshot(), exact)
    run.advance()
    assert run.status == Status.CONVERGED and run.episodes < 500
    assert run.values[:2] == approx([-12, -8] if name == "policy-evaluation" else [-2, -1])
    assert [it.cells for it in findings(run.snapshot(), exact, shows_exact=False)] == [(4,)]
    assert "Done" not in planning_line(run.snapshot(), exact)


@pytest.mark.parametrize("name", PLANNERS)
def test_sweeps_wait_until_a_tempting_trap_looks_bad(name):
    world = World.of(".#AS.G", tiles={"A": {"reward": 20, "then": [0, 0]}})
    run, verdict = planned(world, name)
    assert (run.values[3], verdict.cells) == (approx(-2), (0,))


@pytest.mark.parametrize("name", PLANNERS)
def test_a_free_loop_does_not_keep_a_gain_whose_loss_it_can_put_off(name):
    # A pays 1, and sends the agent to where every way out costs 5.
    tiles = {
        "A": {"reward": 1, "then": [0, 3]},
        "B": {"reward": -5, "then": "end", "when": "leave"},
    }
    run, verdict = planned(World.of("SA#B", step_reward=0, tiles=tiles), name)
    assert verdict.is_done and run.values.tolist() == approx([0, 0, 0, -5])


def test_the_arrows_of_an_infinite_value_are_those_that_earn_it():
    world = gridlab.load("four-by-three").replace(step_reward=0.1)
    solution = gridlab.solve(world)
    assert np.isposinf(solution.values[world.has_actions]).all()
    assert trapped(world.replace(map=[row.replace("S", ".") for row in world.map]), solution.best)[
        world.has_actions
    ].all()


@pytest.mark.parametrize("order", ["synchronous", "in-place"])
def test_falls_lead_to_the_mean_of_many_starts(order):
    world = World.of(["C" + "." * 19, *["." * 20] * 18, "." * 19 + "G"])
    run, verdict = planned(world, "value-iteration", order)
    distances = np.add.outer(range(20), range(20)).ravel()[1:-1]
    assert verdict.is_done and run.q[1, 3] == approx(-100 - distances.mean())


def test_a_backup_does_not_read_every_start():
    world = World.of(["C" + "." * 19, "." * 19 + "G"])
    run = Run(world, "value-iteration")
    run.advance(episodes=2)
    # After two sweeps, 2 of the 38 starts are worth −1, and the others −2.
    run.learner.plan.previous[:] = 0
    run.advance(steps=1)
    assert run.q[1, 3] == approx(-100 - 74 / 38)


def assert_plans_the_exact_answer(run):
    run.advance(episodes=10_000)
    policy = "random" if run.setup.algorithm == "policy-evaluation" else "optimal"
    exact = gridlab.solve(run.world, run.setup["gamma"], policy)
    bounded = ~endless_states(exact)
    assert run.status == Status.CONVERGED, run.world
    assert run.values[bounded] == approx(exact.values[bounded], abs=1e-4), run.world
    assert planning_verdict(run.snapshot(), exact).is_done == bounded.all(), run.world


@pytest.mark.parametrize("rules", [{}, {"gamma": 1}, {"gamma": 1, "step_reward": 0}], ids=str)
@pytest.mark.parametrize("name", PLANNING)
@pytest.mark.slow
def test_planning_stops_at_the_exact_answer_after_edits(name, rules):
    for seed in range(30, 70):
        world = random_world(seed, **rules)
        run = Run(world, name, order=["synchronous", "in-place"][seed % 2])
        assert_plans_the_exact_answer(run)
        if seed % 3 == 0:
            run.seek(run.t // 3)
        cell = np.flatnonzero(~world.mask("S"))[seed % (~world.mask("S")).sum()]
        run.change(painted(world, cell, "#.CHB"[seed % 5]))
        assert_plans_the_exact_answer(run)


def test_policy_evaluation_that_meets_its_limit_is_not_done():
    # A random walk takes about 2 × 200² steps to cross this corridor.
    world = World.of("S" + "." * 199 + "G")
    run = Run(world, "policy-evaluation")
    run.advance()
    verdict = planning_verdict(run.snapshot(), gridlab.solve(world, policy="random"))
    assert (run.episodes, verdict.is_done) == (10_000, False)
    assert "It needs more sweeps." in verdict.text


@pytest.mark.parametrize("name", PLANNING)
def test_a_free_loop_does_not_keep_the_value_of_a_goal_that_is_walled_off(name):
    world = World.of("S..G", step_reward=0, tiles={"G": {"reward": 1}})
    run = Run(world, name)
    run.advance()
    assert run.values[0] == approx(1, abs=1e-5)
    run.change(painted(world, 2, "#"))
    run.advance()
    assert (run.status, run.values[0]) == (Status.CONVERGED, 0)


def test_policy_iteration_would_rather_idle_for_free_than_pay_to_end():
    run = Run(World.of("S.H", step_reward=0, tiles={"H": {"reward": -1}}), "policy-iteration")
    run.advance()
    assert (run.status, run.values.tolist()) == (Status.CONVERGED, [0, 0, 0])


@pytest.mark.parametrize("name", PLANNING)
def test_an_edit_keeps_planned_values_where_moves_are_not_free(name):
    world = gridlab.load("corners")
    run = Run(world, name)
    run.advance()
    before = run.values
    run.change(painted(world, 5, "#"))
    before[5] = 0
    assert run.status == Status.RUNNING and np.array_equal(run.values, before)


@pytest.mark.parametrize("name", PLANNING)
def test_no_raw_number_is_shown_where_there_is_no_answer(name, tmp_path):
    (path := tmp_path / "sealed.txt").write_text("G.#S")
    table = tmp_path / "table.npy"
    words = ["train", str(path), name, "--json", "--table", str(table)]
    found = json.loads(CliRunner().invoke(app, words).stdout)
    assert found["values"][0][3] is None and found["q"][0][3] == [None] * 4
    assert found["values"][0][1] < 0 and np.isnan(np.load(table)).ravel()[3]

    run = Run(World.of("G.#S"), name)
    run.advance()
    snapshot = run.snapshot()
    told = explain(snapshot, StepStages(snapshot.notes).whole)
    assert snapshot.start_has_no_answer and "never settles" in told.remarks[0]
    assert [row.result for row in told.rows[:4]] == ["no answer"] * 4


@pytest.mark.parametrize("order", ["synchronous", "in-place"])
def test_a_backup_is_explained_with_the_values_that_it_read(order):
    run = Run(World.of("S.G"), "value-iteration", order=order)
    run.advance(steps=4)  # the last of the second sweep
    left = explain(run.snapshot(), StepStages(run.notes()).whole).rows[3]
    assert left.result == {"synchronous": "−2", "in-place": "−3"}[order]
    assert left.expression == f"−1 + 1 × (‹−{1 + (order == 'in-place')}›)"
