"""The best policy as a world's rules change. The five routes are those that CS188's project on
reinforcement learning asks for. The thresholds were calculated apart from gridlab."""

import pytest

from gridlab import load, solve
from gridlab.files.worlds import read_built_in


def best_route(world):
    """The arrows from the start if no move slips, and then the exit, if any."""
    best, (row, column), arrows = solve(world).best, world.cell(world.starts[0]), ""
    while world.map[row][column] in "S." and len(arrows) < 20:
        action = world.actions[best[world.state((row, column))].argmax()]
        arrows += action.label
        reached = row + action.rows, column + action.columns
        if world.contains(reached) and world.symbol(world.state(reached)) != "#":
            row, column = reached
    return arrows + world.map[row][column].strip("S.")


@pytest.mark.parametrize(
    ("rules", "route"),
    [
        ({}, "↑↑↑→→→→↓↓B"),
        ({"slip": 0}, "→→→→↑B"),
        ({"step_reward": -1}, "→→→→↑B"),
        ({"gamma": 0.3, "slip": 0}, "→→↑A"),
        ({"gamma": 0.3}, "↑↑↑→→↓↓A"),
    ],
)
def test_the_lesson_on_the_rules_brings_out_each_route(rules, route):
    world = read_built_in("the-world-decides", "lessons").world
    assert world == load("berkeley-discount")
    assert best_route(world.replace(**rules)) == route


def test_paid_to_live_the_agent_takes_no_exit():
    world = load("berkeley-discount").replace(step_reward=2)
    assert best_route(world)[-1] not in "ABC"
    assert solve(world).values[0] == pytest.approx(2 / (1 - 0.9))  # the top left is safe for ever


@pytest.mark.parametrize(("slip", "route"), [(0.2, "←A"), (0.018, "←A"), (0.016, "→→→→→B")])
def test_the_bridge_is_crossed_only_with_a_slip_below_about_0_017(slip, route):
    assert best_route(load("berkeley-bridge").replace(slip=slip)) == route


def test_the_policy_of_the_4x3_world_changes_at_eight_step_rewards():
    world = load("four-by-three")

    def policy(step_reward):
        return solve(world.replace(step_reward=step_reward)).best.tolist()

    turns = [-1.65, -1.564, -0.731, -0.453, -0.085, -0.045, -0.027, -0.022]
    lows = [-2, *(turn + 0.001 for turn in turns)]
    highs = [*(turn - 0.001 for turn in turns), -0.001]
    stretches = [(policy(low), policy(high)) for low, high in zip(lows, highs, strict=True)]
    assert all(low == high for low, high in stretches)
    assert len({str(low) for low, _ in stretches}) == 9
