"""Off-policy Monte Carlo against the box of Sutton & Barto's Section 5.7, worked by hand."""

import pytest

import gridlab
from gridlab import Run, World
from tests.references.cases import driven

NAME = "monte-carlo-off-policy"
UP, RIGHT, DOWN, LEFT = range(4)
PAYING = World.of("S..G", gamma=0.5, step_reward=0, tiles={"G": {"reward": 8}})


def test_a_first_episode_on_the_cliff_changes_one_entry():
    """The last step costs 1, so its action is no longer the best, and the loop stops there."""
    run = Run(gridlab.load("cliff"), NAME, seed=1, max_steps=100_000)
    run.advance(episodes=1)
    assert run.q[run.q != 0].tolist() == [-1]
    assert run.q[35, DOWN] == -1


def test_the_policy_improves_on_the_way_back():
    """Each update makes its action the best, so the loop reaches the episode's first step."""
    run = driven(PAYING, NAME, "right right right")
    assert run.q[:3, RIGHT].tolist() == [2, 4, 8]
    assert run.notes().updates["state"].tolist() == [2, 1, 0]


def test_the_loop_stops_after_updating_an_action_that_is_not_the_best():
    run = driven(PAYING, NAME, "right up right right")
    assert (run.q[1, RIGHT], run.q[1, UP], run.q[0, RIGHT]) == (4, 2, 0)


def test_the_weight_is_divided_by_the_behaviours_probability():
    """Left and right are equally likely, so W doubles with each step back."""
    world = PAYING.replace(moves="line")
    for seed in range(40):
        run = Run(world, NAME, behaviour="random", seed=seed)
        run.advance(episodes=1)
        if run.t == 3:
            break
    assert run.notes().updates["weight"].tolist() == [1, 2, 4]


@pytest.mark.parametrize(("improve", "expected"), [("each-step", 0), ("each-episode", -2)])
def test_a_policy_that_is_fixed_for_the_episode_is_a_choice(improve, expected):
    run = driven(World.of("S.G"), NAME, "right right", improve=improve)
    assert run.q[:2, RIGHT].tolist() == [expected, -1]


def test_changing_the_choice_cuts_the_episode():
    run = driven(PAYING, NAME, "right")
    run.change(improve="each-episode")
    assert run.steps.tolist() == [1]


def test_a_low_initial_value_finds_a_route_on_the_cliff_as_the_docs_say():
    cliff, routes = gridlab.load("cliff"), 0
    for seed in range(10):
        run = Run(cliff, NAME, initial=-1000, seed=seed)
        run.advance()
        routes += gridlab.solve(cliff, policy=run.policy).values[36] > -25
    assert routes >= 8
