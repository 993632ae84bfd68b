"""What a student would conclude from the closing line, a cause and a remedy must be true."""

import numpy as np
import pytest

import gridlab
from gridlab import Run, World
from gridlab.analysis.reference import reference
from gridlab.analysis.summary import findings
from gridlab.analysis.why.causes import cause_of
from gridlab.analysis.why.evidence import Evidence
from gridlab.analysis.why.outcome import outcome_of, rounded
from gridlab.analysis.why.remedies import find_remedy
from gridlab.analysis.why.standard import Standard
from gridlab.methods.policies import arrows_to_mask
from gridlab.methods.setup import Setup
from gridlab.pictures.plots.run_levels import levels_of
from tests.references.judge import Judge

PATIENT = 60  # seconds, so that a slow machine finds the same remedy
LEDGE = World.of("..G/.C./S..", slip=0.1, step_reward=-0.04, tiles={"G": {"reward": 1}})
OPEN, WALLED = "S..G/....", "S.#G/...."


def trained(world, agent, **parameters):
    run = Run(gridlab.load(world) if isinstance(world, str) else world, agent, **parameters)
    run.advance()
    return run


def outcome(run):
    return outcome_of(run.snapshot(), Standard(run.world, run.setup))


def evidence_of(run):
    return Evidence(run.snapshot(), run.steps, Standard(run.world, run.setup), run.stretches())


def remedy_of(run, first_world):
    evidence = evidence_of(run)
    return find_remedy(evidence, cause_of(evidence), first_world, seconds=PATIENT)


def test_a_policy_far_below_the_best_gets_both_numbers_and_the_reason():
    run = trained(LEDGE, "sarsa")
    judge, (has_learned, text) = Judge(LEDGE, Setup.of("q-learning")), outcome(run)
    worth, best = judge.worth(run.q), judge.worth(judge.aim)
    assert has_learned and worth < 10 * best < 0
    assert f"is worth {rounded(worth)}, but the best is {rounded(best)}." in text
    assert "while exploring" in text and "fall off the cliff" in text


def test_sarsa_on_the_cliff_is_told_why_it_is_not_the_best():
    assert "is worth −15, but the best is −13." in outcome(trained("cliff", "sarsa")).text


def test_a_policy_worth_minus_infinity_has_not_learned():
    world = World.of("C...G/...../..C.#/S#...", slip=0.1)
    run = trained(world, "sarsa", seed=1)
    assert gridlab.solve(world, policy=run.policy).values[world.starts[0]] == -np.inf
    has_learned, text = outcome(run)
    assert not has_learned and "loop for ever, at (3," in text and "−∞" in text


def test_a_trap_counts_however_rare():
    # The bottom left pushes down for ever, and its slips meet walls.
    world = World.of("S..G/.###/.###", slip=1e-6)
    standard = Standard(world, Setup.of("q-learning"))
    trap, way_out = (arrows_to_mask(world, f">>>./{it}.../{it}...")[None] for it in "v^")
    assert standard.is_met_by(way_out) and not standard.is_met_by(trap)


def test_where_a_start_is_shut_in_nothing_has_learned():
    run = trained(World.of("S.G#S"), "q-learning", episodes=50)
    assert not outcome(run).has_learned and "every policy is worth −∞" in outcome(run).text
    cause = cause_of(evidence_of(run))
    assert (cause.id, cause.cells) == ("no-route", (4,))


def test_acting_at_random_has_not_learned_even_where_it_earns_nearly_as_much():
    rows = [("here", "more", "here", 1, 10), ("here", "less", "here", 1, 9)]
    standard = Standard(gridlab.MDP(rows, gamma=0.9), Setup.of("q-learning"))
    policies = np.array([[[True, False]], [[True, True]], [[False, True]]])
    assert standard.is_met_by(policies).tolist() == [True, False, False]


@pytest.mark.parametrize("episode", [500, 499])
def test_a_late_change_is_named_and_its_remedy_works_as_it_will_be_run(episode):
    world = World.of(OPEN, changes=[{"at_episode": episode, "map": WALLED}])
    run = trained(world, "q-learning")
    cause = cause_of(evidence_of(run))
    assert cause.id == "changed"
    assert cause.text.startswith(f"The world changed after episode {episode}.")
    assert ("too late" in cause.text) == (episode == 500)
    setup = remedy_of(run, world).setup
    judge = Judge(World.of(WALLED), setup)
    assert sum(judge.has_learned(trained(world, setup, seed=it).q) for it in range(11)) >= 10


def test_no_remedy_dodges_a_change():
    steps = trained(World.of(OPEN), "q-learning").t
    world = World.of(OPEN, changes=[{"at_step": steps - 2, "map": WALLED}])
    run = trained(world, "q-learning")
    assert cause_of(evidence_of(run)).text.startswith(
        f"The world changed after step {steps - 2:,}."
    )
    setup = remedy_of(run, world).setup
    again = [trained(world, setup, seed=seed) for seed in range(11)]
    assert sum(it.world.map == run.world.map and outcome(it).has_learned for it in again) >= 10


def test_after_an_edit_it_is_enough_to_start_again():
    run = trained(World.of(OPEN), "q-learning")
    run.change(World.of(WALLED))
    assert cause_of(evidence_of(run)).id == "changed"
    remedy = remedy_of(run, World.of(WALLED))
    assert remedy.changes == {} and remedy.text.startswith("Run again from the start")


def test_a_change_that_shuts_the_way_is_named():
    world = World.of("S.G", changes=[{"at_episode": 20, "map": "S#G"}])
    cause = cause_of(evidence_of(trained(world, "q-learning", episodes=30)))
    assert cause.id == "no-route" and cause.text.startswith("The world changed after episode 20.")


def test_a_change_that_is_not_the_cause_is_not_blamed():
    lake = gridlab.load("frozen-lake-8x8").replace(changes=[{"at_episode": 5, "gamma": 0.98}])
    assert cause_of(evidence_of(trained(lake, "q-learning"))).id == "reward-unseen"


@pytest.mark.parametrize("drawn", ["S.G", "S..G/....", "..../SCCG"])
def test_no_cell_is_marked_where_all_actions_tie(drawn):
    world = World.of(drawn, gamma=0)
    q = gridlab.solve(world).q
    for seed in range(5):
        if not outcome(run := trained(world, "q-learning", seed=seed)).has_learned:
            cause = cause_of(evidence_of(run))
            assert cause.id == "short-sighted"
            assert all(np.ptp(q[state]) for state in cause.cells)


def test_a_loop_of_best_actions_is_not_blamed_on_the_values():
    world = World.of("S..G", step_reward=0, tiles={"G": {"reward": 1}})
    run = trained(world, "q-learning", initial=2, alpha=1)
    assert not outcome(run).has_learned
    assert cause_of(evidence_of(run)).id == "no-hurry"


@pytest.mark.parametrize(
    ("world", "agent", "words"),
    [
        ("cliff", "q-learning:alpha=0.5", "tends to −50.8 "),
        ("cliff", "sarsa:alpha=0.5", "at best −20.71 "),
        ("cliff", "monte-carlo", "at best −20.71 "),
        ("cliff", "monte-carlo-off-policy", "with exact values, −50.8 "),
        ("cliff", "sarsa:gamma=0.9", "with exact values"),
        (World.of("S.C/..G"), "q-learning", "with exact values"),
        ("cliff-slippery", "q-learning", "with exact values"),
    ],
)
def test_tends_to_is_said_only_of_settings_that_do(world, agent, words):
    run = Run(gridlab.load(world) if isinstance(world, str) else world, agent)
    exact = reference(run.world, run.setup)
    level = levels_of(run.stretches(), [exact], "return")[-1]
    assert level.text.startswith(words) and "tends to" not in exact.description
    if words.startswith("tends to"):
        run.advance(episodes=40_000)
        assert run.returns[5000:].mean() == pytest.approx(level.value, rel=0.05)


@pytest.mark.parametrize(
    ("world", "agent", "words"),
    [
        ("cliff", "sarsa", "constant α"),
        ("random-walk", "td", "constant α"),
        ("cliff", "q-learning:epsilon=0", "may never try"),
        ("cliff", "monte-carlo-off-policy", "very long"),
    ],
)
def test_the_exact_view_says_what_keeps_a_method_from_its_aim(world, agent, words):
    assert words in reference(gridlab.load(world), Setup.parse(agent)).description


def test_a_comparison_names_no_leader_on_episodes_that_begin_elsewhere():
    found = gridlab.compare(World.of("S.......G"), ["sarsa", "monte-carlo-es"], 10, verdicts=True)
    assert found[1].score("late return").low > found[0].score("late return").high
    assert "While learning" not in findings(found)


def test_a_lead_at_the_end_is_not_a_lead_while_learning():
    agents = ["q-learning:epsilon=1,epsilon_decay=30,epsilon_end=0", "q-learning"]
    found = gridlab.compare(World.of("S.......G"), agents, 20, 200, alpha=1)
    assert found[0].score("return").mean < found[1].score("return").mean
    assert findings(found).startswith("By the end, ε = 1")


def test_the_best_is_set_beside_the_aim_only_where_exploring_costs_something():
    # In Blackjack the two are −0.047 and −0.0466.
    text = outcome(trained("blackjack", "sarsa")).text
    assert "should come near" in text and "never explores" not in text
    untrained = Run(gridlab.load("cliff"), "sarsa")
    assert "An agent that never explores could reach −13." in outcome(untrained).text
