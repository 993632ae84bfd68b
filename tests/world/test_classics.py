"""The built-in worlds that are not plain grids, against their published answers."""

import gymnasium
import numpy as np
import pytest
from pytest import approx

from gridlab import InputError, load, solve


def values(world, names, **options):
    return solve(world, **options).values[[world.state(name) for name in names]]


def best(world, solution, name):
    return [world.action_names[it] for it in np.flatnonzero(solution.best[world.state(name)])]


def test_the_bear():
    world = load("bear")
    q = solve(world).q[world.state("angry")]
    assert q[[world.action("run"), world.action("play dead")]] == approx([0.1, 0.8])
    assert q[world.action("slip away")] == -np.inf


def test_the_student():
    world, states = load("student"), ["phone", "class 1", "class 2", "class 3"]
    assert values(world, states) == approx([6, 6, 8, 10])
    assert values(world, states, policy="random") == approx([-2.31, -1.31, 2.69, 7.38], abs=0.005)


def test_the_gambler():
    world = load("gambler")
    assert (world.state_names, world.action_names) == (tuple(range(101)), tuple(range(1, 51)))
    assert values(world, [1, 25, 50, 75]) == approx([0.00207, 0.16, 0.4, 0.64], abs=5e-6)
    assert best(world, solve(world), 51) == [1, 49]


def test_with_a_kind_coin_the_gambler_stakes_one():
    world = load("gambler:heads=0.55")
    solution, odds = solve(world), 0.45 / 0.55
    ruin_formula = (1 - odds ** np.arange(1, 100)) / (1 - odds**100)
    assert solution.values[1:100] == approx(ruin_formula)
    assert all(best(world, solution, capital) == [1] for capital in range(1, 100))


@pytest.mark.parametrize("name", ["gambler:heads=2", "gambler:tails=0.5", "bear:heads=0.5"])
def test_an_option_that_makes_no_sense(name):
    with pytest.raises(InputError, match="heads"):
        load(name)


def test_car_rental():
    world = load("car-rental")
    solution = solve(world)
    found = solution.values[[world.state((cars, cars)) for cars in (0, 10, 20)]]
    assert found == approx([421.41, 574.95, 636.99], abs=0.005)
    assert [best(world, solution, it) for it in ((20, 0), (0, 20))] == [[5], [-4]]
    assert np.compress(world.allowed[world.state((2, 1))], world.action_names).tolist() == [
        -1,
        0,
        1,
        2,
    ]


def test_blackjack():
    world = load("blackjack")
    solution = solve(world)
    for usable, first_sticks in enumerate(
        [[17, 13, 13, 12, 12, 12, 17, 17, 17, 17], [19, 18, 18, 18, 18, 18, 18, 18, 19, 19]]
    ):
        for dealer, first in enumerate(first_sticks, 1):
            found = [best(world, solution, (total, dealer, usable)) for total in range(12, 22)]
            assert found == [["hit"]] * (first - 12) + [["stick"]] * (22 - first)


def test_blackjack_begins_as_the_cards_fall():
    world, rng, seen = load("blackjack"), np.random.default_rng(0), np.zeros(203)
    for shown, *cards in np.minimum(rng.integers(1, 14, (40_000, 13)), 10).tolist():
        hand = []
        while (total := sum(hand) + 10 * (usable := 1 in hand and sum(hand) <= 11)) < 12:
            hand.append(cards.pop())
        seen[world.state((total, shown, usable))] += 1 / 40_000
    assert seen[world.starts] == approx(world.start_chances, abs=0.003)


@pytest.mark.parametrize("source", ["taxi", gymnasium.make("Taxi-v4")], ids=["ours", "theirs"])
@pytest.mark.parametrize(("gamma", "worth"), [(1, 7.93), (0.99, 6.327)])
def test_taxi(source, gamma, worth):
    world = load(source)
    found = solve(world, gamma=gamma).values[world.starts] @ world.start_chances
    assert found == approx(worth, abs=0.0005)


@pytest.mark.parametrize(
    ("forbidden", "top_row"), [(-1, [5.8, 5.6, 6.2, 6.5, 5.8]), (-10, [3.5, 3.9, 4.3, 4.8, 5.3])]
)
def test_zhao(forbidden, top_row):
    world = load("zhao-5x5")
    world = world.replace(tiles=world.tiles | {"X": {"reward": forbidden}})
    assert solve(world).values[:5] == approx(top_row, abs=0.05)
