"""What holds for every method in the catalogue."""

import numpy as np
import pytest

import gridlab
from gridlab import InputError, Run
from gridlab.methods.catalogue import CATALOGUE
from gridlab.methods.records import Status
from gridlab.methods.setup import Setup
from tests.references.cases import (
    CONTROL,
    PLANNING,
    PREDICTION,
    WORLDS,
    everything,
    random_world,
    run_of,
)
from tests.references.learners import REFERENCES


def test_every_method_has_its_public_name_and_a_reference():
    assert [
        *("sarsa", "q-learning", "monte-carlo", "n-step-sarsa", "expected-sarsa", "double-q"),
        *("sarsa-lambda", "q-lambda", "monte-carlo-es", "monte-carlo-off-policy"),
        *("dyna-q", "dyna-q-plus", "prioritized-sweeping"),
    ] == CONTROL
    assert PREDICTION == ["td", "td-lambda", "monte-carlo-prediction"]
    assert PLANNING == ["policy-evaluation", "policy-iteration", "value-iteration"]
    assert list(REFERENCES) == CONTROL + PREDICTION


@pytest.mark.parametrize("name", CATALOGUE)
def test_the_contract(name):
    method = CATALOGUE[name]
    for seed in range(6):
        world = random_world(seed)
        stepped, quick, other = (
            run_of(world, name, seed=each, max_steps=15, initial="random")
            for each in (seed, seed, seed + 1)
        )
        for _ in range(60):
            stepped.step()
        quick.advance(steps=60)
        other.advance(steps=60)
        assert everything(stepped) == everything(quick)
        assert (everything(other) == everything(quick)) == (not method.family.can("walk"))

        quick.advance(episodes=200)
        assert quick.values.shape == (world.size,)
        assert np.isfinite(quick.values).all() and not quick.values[~world.has_actions].any()
        if method.kind == "prediction":
            assert quick.q is None
        else:
            assert quick.q.shape == (world.size, len(world.actions))
            assert np.isfinite(quick.q).all() and not quick.q[~world.has_actions].any()
        assert len(quick.returns) == len(quick.steps) == quick.episodes
        assert quick.steps.sum() == quick.t
        assert quick.status in (Status.RUNNING, Status.CONVERGED)


def test_the_defaults_are_the_public_ones():
    expected = {
        **{"alpha": 0.1, "gamma": 0.95, "epsilon": 0.1, "epsilon_decay": None, "n": 4},
        **{"epsilon_end": 0.01, "decay_by": "episode", "lambda": 0.9, "traces": "replacing"},
        **{"visits": "first", "initial": 0, "max_steps": 1000, "planning_steps": 5},
        **{"policy": "random", "episodes": 500, "seed": 0},
    }
    for name in CONTROL + PREDICTION:
        world = WORLDS["slippery"]
        values = Run(world, name).setup.values(world)
        wanted = expected | ({"n": 1} if name == "td" else {})
        assert values | {key: wanted[key] for key in wanted if key in values} == values


@pytest.mark.parametrize(
    ("name", "parameters", "named"),
    [
        ("sarsa", {"alpha": 0}, "alpha"),
        ("sarsa", {"alpha": float("nan")}, "alpha"),
        ("sarsa", {"epsilon": 1.5}, "epsilon"),
        ("sarsa", {"max_steps": 1_000_001}, "max_steps"),
        ("sarsa", {"n": 3}, "no parameter n"),
        ("sarsa", {"alhpa": 0.5}, "Did you mean alpha"),
        ("sarsa", {"behaviour": "random"}, "behaviour"),
        ("td", {"n": 1.5}, "whole number"),
        ("td", {"policy": "→→"}, "3 rows of 4 arrows"),
        ("sarsa-lambda", {"lambda_": True}, "lambda"),
        ("qlearning", {}, "Did you mean q-learning"),
    ],
)
def test_a_bad_parameter_is_refused_by_name(name, parameters, named):
    with pytest.raises(InputError, match=named):
        Run(WORLDS["deterministic"], name, **parameters)


def trained(world, name, seeds):
    for seed in range(seeds):
        run = run_of(world, name, seed=seed)
        run.advance()
        yield run


@pytest.mark.parametrize("name", sorted({*CONTROL} - {"monte-carlo-off-policy"}))
def test_the_defaults_learn_the_cliff(name):
    runs = trained(gridlab.load("cliff"), name, 20)
    assert np.median([run.returns[400:500].mean() for run in runs]) > -60


@pytest.mark.parametrize("name", PREDICTION)
def test_the_defaults_of_prediction_work_on_its_example(name):
    runs = trained(gridlab.load(CATALOGUE[name].example), name, 100)
    mean = np.mean([run.values for run in runs], axis=0)
    assert mean[1:6] == pytest.approx(np.arange(1, 6) / 6, abs=0.04)


@pytest.mark.parametrize("name", PLANNING)
def test_the_defaults_of_planning_work_on_its_example(name):
    world = gridlab.load(CATALOGUE[name].example)
    (run,) = trained(world, name, 1)
    policy = "random" if name == "policy-evaluation" else "optimal"
    assert run.status == Status.CONVERGED
    assert run.values == pytest.approx(gridlab.solve(world, policy=policy).values, abs=1e-6)


def test_td_zero_is_td_with_one_step_and_a_title_names_its_method():
    assert Setup.parse("TD(0):alpha=0.5") == Setup.of("td", alpha=0.5, n=1)
    assert Setup.parse("TD(λ)").algorithm == "td-lambda"
    with pytest.raises(InputError, match="n = 1"):
        Setup.parse("TD(0):n=3")
