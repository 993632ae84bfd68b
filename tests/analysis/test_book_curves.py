"""The examples against values read from the plots in Sutton & Barto, second edition."""

from collections import deque

import numpy as np
import pytest

from gridlab.analysis.comparison import carry_out
from gridlab.analysis.experiment import Experiment
from gridlab.analysis.results import Comparison
from gridlab.analysis.study import Study
from gridlab.analysis.summary import findings
from gridlab.files.worlds import built_in_names, load, read_built_in
from gridlab.gui.compare.proposals import is_small


def example(name, **changes):
    contents = read_built_in(name, "examples")
    experiment = Experiment(**dict(contents.experiment) | changes)
    study = Study.from_file(contents.world, contents.agents, experiment)
    return deque(carry_out(study), maxlen=1).pop().agents


@pytest.mark.parametrize("name", built_in_names("examples"))
def test_an_example_is_a_built_in_world_and_runs_by_itself(name):
    contents = read_built_in(name, "examples")
    built_in = [load(it).replace(name="") for it in built_in_names() + built_in_names("mdps")]
    assert len(contents.world.stretches()) > 1 or contents.world.replace(name="") in built_in
    assert contents.experiment is None or is_small(
        Study.from_file(contents.world, contents.agents, contents.experiment)
    )


@pytest.mark.slow
def test_example_6_2():
    errors = {
        (it.setup.algorithm, it.setup["alpha"]): it.mean_rms_error[99]
        for it in example("example-6-2", runs=1000)
    }
    assert errors["td", 0.05] == pytest.approx(0.034, abs=0.01)
    assert errors["td", 0.15] == pytest.approx(0.070, abs=0.01)
    assert errors["monte-carlo-prediction", 0.01] == pytest.approx(0.097, abs=0.01)


def test_example_6_5():
    (sarsa,) = example("example-6-5", episodes=200)
    assert 150 <= np.sum(sarsa.curve("total-steps").mean <= 8000) <= 175


def test_example_6_6():
    sarsa, q = example("example-6-6")
    assert q.mean_returns[100:].mean() == pytest.approx(-50.8, abs=2)
    assert q.score("late return").high < sarsa.score("late return").low
    assert q.score("last greedy-return").mean == -13


@pytest.mark.slow
def test_figure_6_3():
    found = example("figure-6-3", runs=500, values=(0.1, 0.5))
    assert {(it.setup.algorithm, it.value): it.score("return").mean for it in found} == {
        ("sarsa", 0.1): pytest.approx(-139.5, abs=2),
        ("q-learning", 0.1): pytest.approx(-149.9, abs=2),
        ("expected-sarsa", 0.1): pytest.approx(-134.1, abs=2),
        ("sarsa", 0.5): pytest.approx(-71.5, abs=2),
        ("q-learning", 0.5): pytest.approx(-80.5, abs=2),
        ("expected-sarsa", 0.5): pytest.approx(-56.1, abs=2),
    }


@pytest.mark.parametrize(
    ("n", "alpha", "error"), [(1, 0.82, 0.347), (4, 0.37, 0.267), (32, 0.08, 0.361)]
)
def test_figure_7_2(n, alpha, error):
    (td,) = example("figure-7-2", runs=1000, by_values=(n,), values=(alpha,))
    assert td.setup["n"] == n
    assert td.score("rms-error").mean == pytest.approx(error, abs=0.015)


@pytest.mark.slow
def test_figure_8_2():
    curves = {it.setup["planning_steps"]: it.mean_steps for it in example("figure-8-2")}
    settled = {n: 1 + np.argmax(steps < 25) for n, steps in curves.items()}
    assert 20 <= settled[0] <= 30
    assert 4 <= settled[5] <= 7
    assert settled[50] == 3
    assert [steps[-15:].mean() for steps in curves.values()] == pytest.approx([17] * 3, abs=1.5)


def test_exercise_6_9():
    four, eight, nine = example("exercise-6-9", runs=20)
    assert [it.reference.optimal_steps for it in (four, eight, nine)] == [15, 7, 7]
    assert eight.score("late steps").high < four.score("late steps").low


def earned(result, first, last):
    """The mean reward of a step between two steps."""
    totals = np.interp([first, last], result.episodes("total-reward"), result.mean_total_reward)
    return (totals[1] - totals[0]) / (last - first)


@pytest.mark.slow
def test_figure_8_4():
    plus, plain = example("figure-8-4")
    assert [it.reference.optimal_steps for it in plus.stretches] == [10, 16]  # counted on the map
    for agent in (plus, plain):
        assert earned(agent, 1010, 1200) < earned(agent, 800, 1000) / 5
    assert earned(plus, 1500, 2000) > earned(plain, 1500, 2000)
    assert plus.score("total-reward").low > plain.score("total-reward").high


def test_figure_8_5():
    plus, plain = example("figure-8-5", runs=20)
    assert [it.reference.optimal_steps for it in plus.stretches] == [16, 10]
    assert findings(Comparison(plus.study, (plus, plain))) == "Dyna-Q+ earns the most in all."
    assert earned(plain, 5000, 6000) < 1 / 16 < earned(plus, 5000, 6000)


def test_q_learning_overestimates_and_double_q_does_not():
    q, double = (it.curve("start-value") for it in example("overestimate"))
    assert q.low[-1] > 0.362656 + 10
    assert double.mean[-1] == pytest.approx(0.362656, abs=1.5)


def test_easyrl_settings_find_the_shortest_route():
    q, _ = example("easyrl")
    assert set(q.by_run["last greedy-return"]) == {-13}
