"""The line that ends a run, the cause, and the remedy."""

from itertools import count

import numpy as np
import pytest

import gridlab
from gridlab import Run, World
from gridlab.analysis.why.causes import cause_of
from gridlab.analysis.why.evidence import Evidence
from gridlab.analysis.why.outcome import outcome_of
from gridlab.analysis.why.remedies import advice, find_remedy
from gridlab.analysis.why.standard import Standard
from gridlab.files.worlds import read_built_in
from gridlab.methods.exact import Cancelled
from gridlab.methods.policies import arrows_to_mask
from gridlab.methods.setup import Setup
from gridlab.world.grid.generate import maze
from tests.references.judge import Judge

PATIENT = 60  # seconds, so that a slow machine finds the same remedy
NEAR_PRIZE = World.of(
    "AS....B",
    gamma=0.9,
    step_reward=0,
    tiles={"A": {"reward": 1, "then": "end"}, "B": {"reward": 10, "then": "end"}},
)


def trained(world, agent, **parameters):
    run = Run(gridlab.load(world) if isinstance(world, str) else world, agent, **parameters)
    run.advance()
    return run


def evidence_of(run):
    return Evidence(run.snapshot(), run.steps, Standard(run.world, run.setup))


def outcome(run):
    return outcome_of(run.snapshot(), Standard(run.world, run.setup))


def meets(world, agent, arrows):
    return Standard(world, Setup.parse(agent)).is_met_by(arrows_to_mask(world, arrows)[None])[0]


def test_a_nearly_best_policy_has_learned():
    # The detour adds 2 steps to 24, or to 4.
    for length, expected in ((24, True), (4, False)):
        world = World.of(["." * (length + 1), "S" + "." * (length - 1) + "G"])
        assert meets(world, "q-learning", ">" * length + "v/^" + "." * length) == expected


def test_each_method_is_held_against_what_it_should_reach():
    along_the_top = ">>>>>>>>>>>v/^..........v/^..........v/^..........."
    assert meets(gridlab.load("cliff"), "sarsa", along_the_top)
    assert not meets(gridlab.load("cliff"), "q-learning", along_the_top)


@pytest.mark.parametrize("rules", [{}, {"step_reward": 0, "tiles": {"G": {"reward": 1}}}])
def test_a_loop_has_not_learned_even_where_discounting_hides_the_goal(rules):
    world = World.of("S" + "." * 99 + "G", gamma=0.5, **rules)
    assert meets(world, "q-learning", ">" * 101)
    assert not meets(world, "q-learning", "<" * 101)


def test_a_step_limit_below_the_best_route_excuses_nothing():
    assert not meets(World.of("S....G"), "q-learning:max_steps=3", "<<<<<<")


def test_the_closing_line():
    assert outcome(trained("cliff", "q-learning")) == (
        True,
        "It has learned: its greedy policy is optimal.",
    )
    assert outcome(trained("jumps", "q-learning", alpha=0.5)).has_learned  # though it never ends
    assert "should come near 0.542" in outcome(trained("frozen-lake", "q-learning")).text
    assert "not worth going to" in outcome(trained(World.of("HS.....G"), "q-learning")).text


@pytest.mark.parametrize(
    ("world", "agent", "cause"),
    [
        ("frozen-lake", "q-learning", "too-slow"),
        ("frozen-lake-8x8", "q-learning", "reward-unseen"),
        ("windy", "sarsa", "too-slow"),
        ("cliff-slippery", "q-learning:alpha=0.5,episodes=3000", "noisy"),
        (maze(31, 31, 0), "q-learning", "cut-short"),
        (NEAR_PRIZE, "q-learning", "near-reward"),
        ("cliff-ends", "monte-carlo", "ending-is-cheaper"),
        ("cliff", "q-learning:gamma=0", "short-sighted"),
        (maze(15, 15, 2), "q-learning:gamma=0.5", "short-sighted"),
        ("frozen-lake", "dyna-q", "one-outcome"),
        ("cliff", "monte-carlo-off-policy", "short-tails"),
        ("cliff", "sarsa-lambda:alpha=1,lambda=1,traces=accumulating", "diverged"),
        (NEAR_PRIZE.replace(gamma=1, bump_reward=1), "q-learning:episodes=1", "endless-reward"),
        (World.of("S.#G"), "q-learning", "no-route"),
    ],
    ids=lambda it: it if isinstance(it, str) else "drawn",
)
def test_each_known_failure_gets_its_cause(world, agent, cause):
    run = trained(world, agent)
    found = cause_of(evidence_of(run))
    assert not outcome(run).has_learned
    assert found.id == cause and (found.cells or cause == "short-sighted")  # where actions may tie


def test_the_evidence_is_the_runs_own():
    run = trained(maze(31, 31, 0), "q-learning")
    assert f"{(run.steps == 1000).sum()} of its 500" in cause_of(evidence_of(run)).text
    assert cause_of(evidence_of(trained(NEAR_PRIZE, "q-learning"))).cells == (6,)


@pytest.mark.parametrize(
    "world", ["windy", "frozen-lake", NEAR_PRIZE], ids=["windy", "lake", "near"]
)
def test_a_remedy_works_on_seeds_that_it_was_not_tried_on(world):
    run = trained(world, "q-learning")
    evidence = evidence_of(run)
    remedy = find_remedy(evidence, cause_of(evidence), seconds=PATIENT)
    judge = Judge(run.world, remedy.setup)
    assert remedy.setup == run.setup.replace(**remedy.changes)
    assert judge.has_learned(trained(world, remedy.setup).q)
    fresh = [trained(world, remedy.setup, seed=seed).q for seed in range(100, 110)]
    assert sum(map(judge.has_learned, fresh)) >= 8


@pytest.mark.parametrize(
    ("world", "agent"), [("karpathy", "double-q"), ("windy", "monte-carlo-off-policy")]
)
@pytest.mark.slow
def test_a_remedy_is_found_where_exploring_is_hard(world, agent):
    evidence = evidence_of(trained(world, agent))
    remedy = find_remedy(evidence, cause_of(evidence), seconds=PATIENT)
    assert Judge(evidence.world, remedy.setup).has_learned(trained(world, remedy.setup, seed=100).q)


def test_a_remedy_that_changes_epsilon_is_held_against_the_best_for_that_epsilon():
    evidence = evidence_of(trained("cliff", "sarsa:epsilon=1"))
    remedy = find_remedy(evidence, cause_of(evidence), seconds=PATIENT)
    after = trained("cliff", remedy.setup)  # the safe route, which suits the ε that it ends with
    assert outcome(after).has_learned
    assert not outcome_of(after.snapshot(), evidence.standard).has_learned


def test_sarsa_gets_a_remedy_in_a_large_maze():
    evidence = evidence_of(trained(maze(31, 31, 11), "sarsa"))
    remedy = find_remedy(evidence, cause_of(evidence), seconds=PATIENT)
    assert "episodes" not in remedy.changes
    assert outcome(trained(evidence.world, remedy.setup, seed=100)).has_learned


def test_the_smallest_remedy_is_offered():
    evidence = evidence_of(trained(NEAR_PRIZE, "q-learning"))
    remedy = find_remedy(evidence, cause_of(evidence), seconds=PATIENT)
    assert remedy.text == "With initial value 10, 10 of 10 seeds learn it."


def test_no_remedy_is_offered_untried():
    evidence = evidence_of(trained("frozen-lake", "q-learning"))
    cause = cause_of(evidence)
    assert find_remedy(evidence, cause, seconds=0) is None
    assert "No change" in advice(cause, None)


def test_the_search_can_be_cancelled():
    evidence, polls = evidence_of(trained("frozen-lake-8x8", "q-learning")), count()
    with pytest.raises(Cancelled):
        find_remedy(evidence, cause_of(evidence), cancelled=lambda: next(polls) == 5)


def test_the_lesson_on_why_learning_fails():
    lesson = read_built_in("why-learning-fails", "lessons")
    run = trained(lesson.world, lesson.setup)
    evidence = evidence_of(run)
    cause = cause_of(evidence)
    assert run.episodes == 500 and not run.q.any() and cause.id == "reward-unseen"
    assert not trained(lesson.world, lesson.setup, epsilon=0.5).q.any()
    assert find_remedy(evidence, cause, seconds=PATIENT).changes == {"initial": 1}

    cut = cause_of(evidence_of(trained(lesson.world, lesson.setup, initial=1, max_steps=10)))
    assert cut.id == "cut-short" and "The best route takes 15." in cut.text
    # Down 2, right 3, up 2, right 4 and down 4.
    assert gridlab.solve(lesson.world).values[0] == pytest.approx(0.95**14)
    assert np.isin(lesson.world.state((2, 7)), cut.cells)
