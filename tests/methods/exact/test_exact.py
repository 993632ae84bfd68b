"""The solver's hard cases, each small enough to work out by hand."""

import subprocess
import sys
from itertools import count
from math import inf

import numpy as np
import pytest
from pytest import approx

from gridlab.errors import InputError
from gridlab.files.worlds import load
from gridlab.methods.exact import Cancelled, policy_table, solve
from gridlab.methods.exact.returns import true_return, true_returns
from gridlab.methods.exact.routes import is_optimal, likeliest_route, policy_loops, reachable
from gridlab.methods.policies import arrows_to_mask
from gridlab.world.grid import World

UP, RIGHT, DOWN, LEFT = range(4)
PRIZE = {"step_reward": 0, "tiles": {"G": {"reward": 1}}}


def field(side, start="S", **rules):
    floor = "." * (side - 1)
    return World.of([start + floor, *[floor + "."] * (side - 2), floor + "G"], **rules)


def winding(side, **rules):
    """One corridor, back and forth over the whole grid."""
    walls = ["#" * (side - 1) + ".", "." + "#" * (side - 1)]
    rows = [walls[row // 2 % 2] if row % 2 else "." * side for row in range(side - 1)]
    return World.of(["S" + rows[0][1:], *rows[1:], "G" + "#" * (side - 1)], **rules)


def test_rounding_does_not_split_a_tie():
    solution = solve(World.of("S./.G", gamma=0.9))
    assert solution.values[0] == approx(-1.9)
    assert solution.best[0].tolist() == [False, True, True, False]
    assert solution.policy[0].tolist() == [0, 0.5, 0.5, 0]


@pytest.mark.parametrize("gamma", [0.9, 1])
def test_mirror_images_tie_despite_slip(gamma):
    diagonal = solve(field(40, slip=0.3), gamma).best[::41][:-1]
    assert diagonal.tolist() == [[False, True, True, False]] * 39


@pytest.mark.parametrize("rules", [PRIZE, {}])
def test_a_faraway_goal_still_decides(rules):
    # At the start, the goal makes a difference of about 0.5 ** 198.
    best = solve(field(100, gamma=0.5, **rules)).best
    assert best[0].tolist() == [False, True, True, False]
    assert best[99].tolist() == [False, False, True, False]


def test_the_policy_finds_a_goal_too_far_for_floats():
    world = winding(64, gamma=0.1, **PRIZE)
    assert true_return(world, solve(world).policy, 32 * 65) == 1


def test_the_largest_maze():
    # 128 corridors of 255 moves, 127 turns of 2, and one move into the goal.
    assert solve(winding(256)).values[0] == -(128 * 255 + 127 * 2 + 1)


def test_falls_lead_to_any_of_ten_thousand_starts():
    rows = ["C" + "." * 99, *field(100).map[1:]]
    solution = solve(World.of(rows))
    distances = np.add.outer(range(100), range(100)).ravel()[1:-1]
    assert solution.q[1, LEFT] == approx(-100 - distances.mean())


@pytest.mark.parametrize("policy", ["optimal", "random"])
def test_no_way_out(policy):
    world = World.of("S#G")
    assert solve(world, 1, policy).values.tolist() == [-inf, 0, 0]
    assert solve(world, 1, policy).q[0].tolist() == [-inf] * 4
    assert solve(world, 0.9, policy).values == approx([-10, 0, 0])


def test_a_sealed_pocket_spoils_nothing_else():
    world = World.of(".#S.G")
    assert solve(world).values.tolist() == [-inf, 0, -2, -1, 0]
    assert solve(world, policy="random").values == approx([-inf, 0, -12, -8, 0])


def test_an_endless_reward():
    world = World.of("S.AG.", tiles={"A": {"reward": 2}})
    solution = solve(world)
    assert solution.values.tolist() == [inf, inf, inf, 0, -1]
    assert solution.q[2].tolist() == [inf, -1, inf, inf]


def test_a_free_loop_beats_a_costly_exit():
    solution = solve(World.of("S.G", step_reward=0, tiles={"G": {"reward": -1}}))
    assert solution.values.tolist() == [0, 0, 0]
    assert solution.best[1].tolist() == [True, False, True, True]


def test_a_loop_whose_rewards_cancel_has_the_mean_of_its_sums():
    world = World.of("SA", tiles={"A": {"reward": 1}})
    assert solve(world, policy="><").values == approx([0.5, -0.5])


def test_a_remote_chance_of_a_trap_is_still_unbounded():
    trap = {"A": {"then": [0, 0]}}
    world = World.of([".#A" + "." * 250 + "SG"], moves="line", tiles=trap)
    values = solve(world, policy=">" * 255, epsilon=0.01).values
    assert values[253] == -inf


def test_an_ending_that_takes_for_ever_keeps_its_sign():
    world = World.of(["S" + "." * 60 + "G"], moves="line")
    assert -inf < solve(world, policy="<" * 62, epsilon=0.1).values[0] < -1e13


def test_the_route_on_the_undiscounted_lake_reaches_the_goal():
    lake = load("frozen-lake")
    solution = solve(lake, 1)
    assert likeliest_route(lake, solution.policy > 0)[-1].landed == 15
    assert true_return(lake, solution.policy, 10**6) == approx(14 / 17)
    # Pushing up along the top row ties with the best, and never gets anywhere.
    dawdling = solution.policy > 0
    up = np.array([action.name == "up" for action in lake.actions])
    dawdling[:4] = up
    assert solution.best[:4, up].all()
    assert policy_loops(lake, dawdling)
    assert not is_optimal(solution, dawdling)


def test_only_cells_on_the_route_count_for_optimality():
    world = World.of("S.G/...")
    solution = solve(world)
    assert reachable(world, arrows_to_mask(world, ">>./<<<")).tolist() == [1, 1, 0, 0, 0, 0]
    assert is_optimal(solution, arrows_to_mask(world, ">>./<<<"))
    assert not is_optimal(solution, arrows_to_mask(world, ">[>v]./>>^"))
    assert not policy_loops(world, arrows_to_mask(world, ">[>v]./>>^"))
    assert policy_loops(world, arrows_to_mask(world, ">[>v]./<<<"))


def test_routes_show_falls_and_stop_at_loops():
    world = World.of("S.CG")
    route = likeliest_route(world, arrows_to_mask(world, ">>.."))
    assert route == [(0, RIGHT, 1, 1), (1, RIGHT, 2, 0)]


def test_a_route_that_mostly_falls_is_shown_falling():
    world = World.of("H../S../G..", slip=0.2)
    assert likeliest_route(world, arrows_to_mask(world, ".<</^<</.<<")) == [(3, UP, 0, 0)]


def test_the_true_return_of_a_loop_is_finite():
    world = World.of("S.G")
    policies = np.array([policy_table(world, 1, arrows) for arrows in (">>.", "><.", "<>.")])
    assert true_returns(world, policies, 10**6).tolist() == [-2, -1e6, -1e6]
    assert true_returns(world, policies, 1).tolist() == [-1, -1, -1]


@pytest.mark.parametrize("start", ["S", "."])
def test_a_long_horizon_agrees_with_matrix_powers(start):
    world = World.of([start + "." * 249 + "G", "#" * 125 + "C" + "#" * 125])
    # One more state, which is never left, pays each cell its mean reward.
    step = np.zeros((252, 252))
    step[251, 251] = 1
    for s, a in np.ndindex(250, 4):
        for chance, reached, reward, _ in world.transitions(s, a):
            step[s, reached] += chance / 4
            step[s, 251] += chance * reward / 4
    by_powers = np.linalg.matrix_power(step, 30_001)[world.starts, 251].mean()
    assert true_return(world, policy_table(world, 1, "random"), 30_001) == approx(by_powers, 1e-8)


@pytest.mark.parametrize("sweeps", [None, 1000])
def test_cancelling(sweeps):
    polls = count()
    with pytest.raises(Cancelled):
        solve(load("frozen-lake"), sweeps=sweeps, cancelled=lambda: next(polls) == 3)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"gamma": 1.5}, "gamma must be"),
        ({"gamma": float("nan")}, "gamma must be"),
        ({"epsilon": -0.1}, "epsilon must be"),
        ({"sweeps": -1}, "sweeps must be"),
        ({"sweeps": 2.5}, "sweeps must be"),
        ({"policy": "best"}, "random, optimal"),
        ({"policy": [[1, 0]]}, "2 states by 4 actions"),
        ({"policy": [[1, 1, 0, 0], [0] * 4]}, r"state \(0,0\)"),
        ({"policy": [[2, -1, 0, 0], [0] * 4]}, r"state \(0,0\)"),
        ({"policy": [[np.nan, 1, 0, 0], [0] * 4]}, r"state \(0,0\)"),
    ],
)
def test_bad_arguments(arguments, complaint):
    with pytest.raises(InputError, match=complaint):
        solve(World.of("SG"), **arguments)


def test_scipy_waits_until_something_is_solved():
    script = (
        "import sys, gridlab.methods.exact as exact, gridlab.world.grid as world;"
        "exact.policy_table(world.World.of('SG'), 1, 'random');"
        "exact.policy_table(world.World.of('SG'), 1, '>.');"
        "sys.exit('scipy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
