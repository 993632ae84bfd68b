import multiprocessing
import threading
import tracemalloc
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from scipy import stats

import gridlab
from gridlab import InputError, Run, World, compare
from gridlab.analysis import batches
from gridlab.analysis.comparison import carry_out
from gridlab.analysis.experiment import MEASURE_TITLES, can_measure
from gridlab.analysis.statistics import MeanAndVariance, share_interval
from gridlab.analysis.study import Study
from gridlab.analysis.summary import (
    divergence_note,
    explanation,
    findings,
    interval_text,
    numbers,
    share_text,
    summary,
)
from gridlab.analysis.threads import in_order
from gridlab.methods.catalogue import CATALOGUE
from gridlab.methods.exact import Cancelled
from gridlab.methods.records import Status
from gridlab.methods.setup import Setup

CLIFF, WALK = gridlab.load("cliff"), gridlab.load("random-walk")
LEARNERS = [name for name, method in CATALOGUE.items() if method.family.can("walk")]
PAIR = ["sarsa", "q-learning"]


def trained(world, agent, seed, episodes, **parameters):
    run = Run(world, agent, seed=seed, **parameters)
    run.advance(episodes=episodes)
    return run


def every_bit(comparison):
    found = [np.asarray(column, float).tobytes() for column in numbers(comparison).values()]
    for result in comparison.agents:
        found += [
            it.tobytes() for it in (*result.by_run.values(), result.table, result.tally.votes)
        ]
    return found


@pytest.mark.parametrize("algorithm", LEARNERS)
def test_each_run_is_the_run_of_its_seed(algorithm):
    world = gridlab.load("four-by-three")
    (result,) = compare(world, algorithm, 4, 20, seed=7, errors=True, initial="random").agents
    runs = [trained(world, algorithm, seed, 20, initial="random") for seed in range(7, 11)]
    assert result.by_run["seed"].tolist() == [7, 8, 9, 10]
    assert result.by_run["return"].tolist() == [run.returns.mean() for run in runs]
    assert np.array_equal(result.mean_steps, np.mean([run.steps for run in runs], axis=0))
    a, b, c, d = (run.learner.agent.Q for run in runs)
    assert np.array_equal(result.table, ((a + b) + (c + d)) / 4)


@pytest.mark.slow
def test_the_result_does_not_depend_on_who_does_the_work():
    def found(**who):
        world, everything = (
            gridlab.load("four-by-three"),
            [it for it in MEASURE_TITLES if can_measure(it, False)],
        )
        agents = ["sarsa", "td"]
        return every_bit(compare(world, agents, 9, 3000, measures=everything, verdicts=True, **who))

    alone = found(jobs=1)
    assert found(jobs=5) == alone
    with ThreadPoolExecutor(3) as threads:
        assert found(executor=threads) == alone
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as processes:
        assert found(executor=processes) == alone


@pytest.mark.parametrize("kept", [1, 50, 10_000])
def test_measures_of_tables_against_runs_stopped_at_each_episode(kept, monkeypatch):
    monkeypatch.setattr(batches, "ENTRIES_KEPT", kept)
    measures = ["bias-variance", "start-value", "total-steps"]
    (result,) = compare(WALK, "td", 5, 30, errors=True, measures=measures, initial=0.5).agents
    runs = [[trained(WALK, "td", i, e, initial=0.5) for e in range(1, 31)] for i in range(5)]
    values = np.array([[run.values[1:6] for run in row] for row in runs])
    errors = values - np.arange(1, 6) / 6
    bias, variance = result.bias_variance
    assert result.mean_rms_error == pytest.approx(np.sqrt((errors**2).mean(2)).mean(0))
    assert bias == pytest.approx((errors.mean(0) ** 2).mean(1))
    assert variance == pytest.approx(errors.var(0).mean(1))
    assert result.curve("start-value").mean == pytest.approx(values[:, :, 2].mean(0))
    steps = np.mean([[run.t for run in row] for row in runs], axis=0)
    assert result.curve("total-steps").mean == pytest.approx(steps)


def test_bands_are_students_intervals_also_in_blocks():
    (result,) = compare(CLIFF, "sarsa", runs=7, episodes=305).agents
    returns = np.array([trained(CLIFF, "sarsa", seed, 305).returns for seed in range(7)])
    in_blocks = np.array([returns[:, i : i + 3].mean(axis=1) for i in range(0, 305, 3)]).T
    middles, smooth = result.smoothed("return")
    assert middles[[0, 1, -1]].tolist() == [2, 5, 304.5]
    for curve, runs in ((result.curve("return"), returns), (smooth, in_blocks)):
        margin = 2.4469118511 * stats.sem(runs)  # from a table of t, for 6 degrees of freedom
        assert curve.low == pytest.approx(runs.mean(axis=0) - margin)
        assert curve.high == pytest.approx(runs.mean(axis=0) + margin)


def test_a_small_spread_survives_a_large_mean():
    moments = MeanAndVariance.of(1e9 + np.array([1.0, 2])) + MeanAndVariance.of(
        1e9 + np.array([3.0, 4, 5])
    )
    assert (moments.mean, moments.variance) == (1e9 + 3, 2)
    assert interval_text(MeanAndVariance.of(np.array([1.0, 2, 3, 4, 5])).interval) == "3.0 ± 2.0"
    assert interval_text(MeanAndVariance.of(np.array([-13.0])).interval) == "−13"


@pytest.mark.parametrize("ones", [0, 3, 20])
def test_shares_have_wilsons_interval(ones):
    expected = stats.binomtest(ones, 20).proportion_ci(method="wilson")
    assert share_interval(np.arange(20) < ones) == pytest.approx((ones / 20, *expected))


def test_on_the_cliff_q_learning_takes_the_edge_and_sarsa_keeps_away():
    found = compare(CLIFF, PAIR, 30, alpha=0.5, verdicts=True, measures="greedy-return")
    sarsa, q = found["sarsa"], found["q-learning"]
    assert [leg.state for leg in q.route] == [36, *range(24, 36)]
    assert not {leg.state for leg in sarsa.route} & set(range(25, 35))
    assert sarsa.route[-1].next_state == 47
    assert q.policy[24:35].tolist() == [[False, True, False, False]] * 11
    assert (q.score("optimal").mean, q.score("loops").mean) == (1, 0)
    assert q.episodes("greedy-return").tolist() == list(range(5, 501, 5))
    assert q.curve("greedy-return").mean[-1] == -13
    # A loop costs 1 for each of the 1000 steps that are allowed.
    assert sarsa.by_run["loops"].any()
    assert np.array_equal(sarsa.by_run["loops"], sarsa.by_run["last greedy-return"] <= -1000)


@pytest.mark.parametrize("agent", ["dyna-q", "sarsa", "q-learning:behaviour=random"])
def test_a_route_follows_its_maps_arrows(agent):
    (result,) = compare(World.of("....G/...../...../S...."), agent, 9, 60).agents
    assert result.route and all(result.policy[leg.state, leg.action] for leg in result.route)


def test_arrows_that_prefer_nothing_give_no_route():
    assert compare(World.of("S..", step_reward=0), "sarsa", 2, 1)[0].route == []


def test_an_agents_own_parameter_comes_before_a_shared_one():
    found = compare(CLIFF, ["sarsa:alpha=0.2,episodes=3", "sarsa-lambda"], 2, 5, alpha=1, lambda_=0)
    assert [it.label for it in found] == ["sarsa:alpha=0.2,episodes=3", "sarsa-lambda"]
    assert [(it.setup["alpha"], len(it.mean_returns)) for it in found] == [(0.2, 3), (1, 5)]


def test_a_sweep_is_a_comparison_at_each_value_and_a_baseline_is_run_once():
    found = compare(CLIFF, ["n-step-sarsa:n=9", "sarsa"], 3, 10, over="n", values=[1, "2", 2.0])
    assert [(it.variant.agent, it.value) for it in found] == [(0, 1), (0, 2), (1, None)]
    (alone,) = compare(CLIFF, "n-step-sarsa:n=2", 3, 10).agents
    assert np.array_equal(found[1].mean_returns, alone.mean_returns)
    assert np.array_equal(found[0].mean_returns, found[2].mean_returns)  # n = 1 is Sarsa


def test_words_can_be_swept():
    world, agent = World.of("SG"), "monte-carlo:alpha=1/n"
    first, every = compare(world, agent, 20, 1, over="visits", values=["first", "Every"]).agents
    assert (first.value, every.value) == ("first", "every")
    # A first visit is the furthest from the end.
    assert first.table[0].sum() < every.table[0].sum()


def test_runs_that_diverge_are_counted_and_left_out():
    world, agent = gridlab.load("random-walk-19"), "td-lambda:alpha=1,lambda=1,traces=accumulating"
    runs = [trained(world, agent, seed, 6) for seed in range(12)]
    sound = [run for run in runs if run.status != Status.DIVERGED]
    assert 0 < len(sound) < 12
    found = compare(world, agent, 12, 6, errors=True, verdicts=True)
    assert found[0].diverged == tuple(run.setup.seed for run in runs if run not in sound)
    assert found[0].mean_steps == pytest.approx(np.mean([run.steps for run in sound], axis=0))
    assert f"diverged: {12 - len(sound)}." in divergence_note(found)

    found = compare(world, agent, 2, 2000, errors=True, verdicts=True)
    assert (found[0].runs, found.progress) == (0, 1)
    assert np.isnan(found[0].mean_returns).all()
    assert {cell for column in summary(found, "return") for cell in column.cells} == {"–"}


def test_runs_that_loop_do_not_swamp_the_greedy_return():
    found = compare(CLIFF, PAIR, 30, alpha=0.5, verdicts=True)
    table = {column.heading: column.cells for column in summary(found, "return")}
    sarsa, q = table["Greedy return"]
    assert (sarsa[:3], sarsa[-1], q) == ("−17", "*", "−13 ± 0")  # the top row takes 17 steps
    assert "Without the runs that loop." in explanation(found, "return")


def test_sarsas_safe_route_is_not_summed_up_as_a_failure():
    found = compare(CLIFF, PAIR, 30, alpha=0.5, verdicts=True)
    table = {column.heading: column.cells for column in summary(found, "return")}
    assert table["Optimal"] == ["–†", "100% (89–100)"]
    assert findings(found) == (
        "While learning, Sarsa earns the most. Acting greedily, Q-learning earns the most."
    )


def test_nobody_is_said_to_lead_by_luck():
    twins = compare(CLIFF, ["sarsa", "sarsa:seed=100"], 10, 50, verdicts=True)
    assert findings(twins) == ""


def test_a_sweeps_score_is_said_to_be_a_mean_of_all_episodes():
    found = compare(CLIFF, "sarsa", 2, 10, over="alpha", values=[0.1, 0.5])
    assert explanation(found, "return").startswith("Score: Return per episode, mean over all 10 ep")


def test_one_step_td_is_called_td_0_unless_n_is_in_question():
    def names(*agents, **sweep):
        return compare(World.of("S.G"), agents, 1, 1, **sweep).study.titles

    assert names("td", "monte-carlo-prediction")[0] == "TD(0)"
    assert names("td:n=2") == names("td", over="n", values=[1, 2]) == ["n-step TD"]
    assert names("td", "td:n=2", "td-lambda")[0] == "n-step TD, n = 1"


def test_with_no_way_out_every_policy_loops_and_prediction_has_no_policy():
    found = compare(World.of("S#G"), ["sarsa", "td"], 3, 4, verdicts=True, max_steps=10)
    table = {column.heading: column.cells for column in summary(found, "return")}
    assert table["Return"] == ["−10 ± 0", "−10 ± 0"]
    assert table["Loops"] == ["100% (44–100)", "–"]
    assert table["RMS error"] == ["–", "–"]


@pytest.mark.parametrize(
    ("agents", "options", "cause"),
    [
        ([], {}, "no agent"),
        (["value-iteration"], {}, "plans with the model"),
        (PAIR, {"runs": 0}, "runs must be"),
        (PAIR, {"runs": 100_001}, "runs must be"),
        (PAIR, {"episodes": 1.5}, "episodes must be"),
        (PAIR, {"seed": 2**53 - 1}, "first seed"),
        (PAIR, {"jobs": 0}, "jobs must be"),
        (PAIR, {"n": 2}, "n is not a parameter"),
        (PAIR, {"measures": ["retrun"]}, "Did you mean return"),
        (PAIR, {"over": "alhpa", "values": [1]}, "Did you mean alpha"),
        (PAIR, {"over": "alpha"}, "Give the values"),
        (PAIR, {"over": "alpha", "values": [2]}, "alpha must be"),
        (PAIR, {"over": "n", "values": [2]}, "n is not a parameter"),
        (PAIR, {"over": "temperature", "values": [2]}, "no effect"),
        (PAIR, {"over": "initial", "values": range(101)}, "at most 100 values"),
        (PAIR, {"values": [1]}, "no parameter to sweep"),
        (PAIR, {"over": "slip", "values": [2]}, "slip must be"),
        (PAIR, {"by": "moves", "by_values": ["rook"]}, "moves must be four or four"),
        (PAIR, {"over": "slip", "values": [0], "by": "slip", "by_values": [0]}, "swept twice"),
        (PAIR, {"steps": 0}, "steps must be"),
        (PAIR, {"steps": 9, "measures": "return"}, "counted in episodes"),
        (PAIR, {"measures": "total-episodes"}, "counted in steps"),
        (PAIR * 6, {"over": "initial", "values": range(100)}, "at most 1,000"),
        (PAIR * 2, {"episodes": 5_000_000}, "memory"),
    ],
)
def test_refusals_name_the_cause(agents, options, cause):
    with pytest.raises(InputError, match=cause):
        compare(CLIFF, agents, **options)


def test_cancelling_ends_the_threads_in_the_midst_of_an_endless_run():
    study = Study.of(
        World.of("S."), [Setup.of("sarsa")], 4, {"episodes": 10**6, "max_steps": 10**6}
    )
    before, looks = set(threading.enumerate()), iter(range(10**9))
    with pytest.raises(Cancelled):
        list(carry_out(study, jobs=2, cancelled=lambda: next(looks) > 12))
    for thread in set(threading.enumerate()) - before:
        thread.join(30)
        assert not thread.is_alive()


def test_work_is_handed_out_no_further_ahead_than_asked():
    given = []

    def tasks():
        for task in range(20):
            given.append(task)
            yield task

    with ThreadPoolExecutor(2) as pool:
        ahead = [len(given) - done for done in in_order(pool, int, tasks(), 3, lambda: False)]
    assert (len(ahead), max(ahead)) == (20, 4)


def test_memory_does_not_grow_with_runs_times_episodes():
    compare(WALK, "td", 1, 1)
    tracemalloc.start()
    compare(WALK, "td", runs=400, episodes=5000, jobs=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 400 * 5000 * 8 / 4  # a quarter of what the returns alone would take


@pytest.mark.parametrize(
    ("ones", "runs", "text"),
    [(1, 100, "1% (0–5)"), (1, 1000, "<1% (0–1)"), (999, 1000, ">99% (99–100)")],
)
def test_a_rare_outcome_is_not_rounded_up(ones, runs, text):
    assert share_text(share_interval(np.arange(runs) < ones)) == text


def test_a_total_is_not_said_to_be_of_the_end():
    found = compare(CLIFF, "sarsa", 2, steps=50)
    assert "the total is of the whole run" in explanation(found, "total-reward")
