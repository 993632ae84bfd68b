"""The line that ends the runs of a pair."""

import gridlab
from gridlab import Run, World
from gridlab.analysis.why.outcome import outcome_of, rounded
from gridlab.analysis.why.pair import Ending, pair_line
from gridlab.analysis.why.standard import Standard

CLIFF = gridlab.load("cliff")


def ending(world, agent, **parameters):
    run = Run(world, agent, **parameters)
    run.advance()
    snapshot, standard = run.snapshot(), Standard(run.world, run.setup)
    return Ending(snapshot, run.returns, standard, outcome_of(snapshot, standard))


def line(world, first, second, **parameters):
    return pair_line(ending(world, first, **parameters), ending(world, second, **parameters))


def test_the_cliff_is_told_from_the_runs_own_numbers():
    sarsa, q_learning = ending(CLIFF, "sarsa"), ending(CLIFF, "q-learning")
    more, less = (rounded(it.returns[400:].mean()) for it in (sarsa, q_learning))
    for pair in ((sarsa, q_learning), (q_learning, sarsa)):
        assert pair_line(*pair) == (
            "Both have learned. Q-learning takes the edge, and Sarsa keeps away from it: their "
            "greedy policies are worth −13 and −15. While exploring, Sarsa earns more: "
            f"{more} an episode against {less}, over the last 100. "
            "A random step at the edge can fall: only Sarsa allows for that."
        )


def test_nine_seeds_in_ten_tell_the_textbooks_story():
    lines = [line(CLIFF, "sarsa", "q-learning", seed=seed) for seed in range(30)]
    assert sum("Q-learning takes the edge" in it and "Sarsa earns more" in it for it in lines) >= 27


def test_with_no_exploring_both_take_the_edge():
    text = line(CLIFF, "sarsa", "q-learning", epsilon=0, alpha=0.5)
    assert "the same route, which is worth −13" in text and "Both earn −13 an episode" in text
    assert "keeps away" not in text and "exploring" not in text


def test_two_of_one_method_go_by_their_letters():
    text = line(CLIFF, "q-learning:epsilon=0.3", "q-learning:epsilon=0.01", alpha=0.5)
    assert "the same route" in text and "B earns more" in text


def test_routes_that_part_are_told_apart_by_place_and_worth():
    tiles = {"A": {"reward": 1, "then": "end"}, "B": {"reward": 10, "then": "end"}}
    world = World.of("AS....B", gamma=0.9, step_reward=0, tiles=tiles)
    text = line(world, "q-learning", "q-learning:initial=10")
    # Five steps to the 10, the first not discounted.
    assert "part at (0,1): the greedy policy of A is worth 1, and that of B 6.56." in text


def test_a_greedy_policy_that_loops_is_no_safe_route():
    text = line(CLIFF, "sarsa:episodes=60", "q-learning")
    assert "Sarsa can loop for ever" in text and "keeps away" not in text


def test_one_that_has_lost_its_way_is_not_said_to_take_the_edge():
    world = World.of("..S../#C..#/...CG", changes=[{"at_step": 3000, "map": "...../..C.G/..S.."}])
    text = line(world, "sarsa", "q-learning", seed=9)
    assert text.startswith("A has learned, and B has not.") and "edge" not in text


def test_returns_are_not_compared_across_a_change():
    sarsa, q_learning = ending(CLIFF, "sarsa"), ending(CLIFF, "q-learning")
    assert " earn" not in pair_line(sarsa._replace(changed_after=495), q_learning)
    assert "the last 60" in pair_line(sarsa._replace(changed_after=440), q_learning)
