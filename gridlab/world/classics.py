"""The built-in worlds whose transitions are computed, since they are too many to type."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product
from typing import Any

import numpy as np

from gridlab.errors import InputError, quoted
from gridlab.language import later, tr
from gridlab.world.listed import ListedMDP
from gridlab.world.table import Row, Table, as_amount, table_of_rows

USUAL_HEADS = 0.4


def gambler(heads: float = USUAL_HEADS) -> tuple[Table, dict[str, Any]]:
    """Sutton & Barto, Example 4.3."""
    rows = [
        row
        for capital in range(1, 100)
        for stake in range(1, min(capital, 100 - capital) + 1)
        for row in (
            (capital, stake, capital + stake, heads, int(capital + stake == 100)),
            (capital, stake, capital - stake, 1 - heads, 0),
        )
    ]
    keys = {"axes": [later("capital")], "action_axis": later("stake")}
    return table_of_rows(rows, range(101), range(1, 51)), keys


MOST_CARS, MOST_MOVED = 20, 5


def car_rental() -> tuple[Table, dict[str, Any]]:
    """Sutton & Barto, Example 4.2. An outcome pays the mean rent of the days that lead to it."""
    states = list(product(range(MOST_CARS + 1), repeat=2))
    moves = np.arange(-MOST_MOVED, MOST_MOVED + 1)
    first, second = np.array(states).T
    state, action = np.nonzero((moves <= first[:, None]) & (-moves <= second[:, None]))
    moved = moves[action]
    chances_1, rented_1 = _day(3, 3)[:, np.minimum(first[state] - moved, MOST_CARS)]
    chances_2, rented_2 = _day(4, 2)[:, np.minimum(second[state] + moved, MOST_CARS)]
    chance = chances_1[:, :, None] * chances_2[:, None, :]
    reward = (10 * rented_1 - 2 * np.abs(moved)[:, None])[:, :, None] + 10 * rented_2[:, None, :]
    table = Table.of(
        states,
        moves.tolist(),
        state.astype(np.int32).repeat(len(states)),
        action.astype(np.int32).repeat(len(states)),
        np.tile(np.arange(len(states), dtype=np.int32), len(state)),
        chance.ravel(),
        reward.ravel(),
    )
    axes = later("cars at the first place"), later("cars at the second place")
    return table, {"gamma": 0.9, "axes": axes, "action_axis": later("cars moved")}


def _day(requests: float, returns: float) -> np.ndarray:
    """At one place, for [cars in the morning, cars at night]: the chance, and the mean rentals."""
    chances, rentals = np.zeros((2, MOST_CARS + 1, MOST_CARS + 1))
    for cars in range(MOST_CARS + 1):
        for rented, chance in enumerate(_poisson(requests, cars)):
            left = cars - rented
            nights = chance * _poisson(returns, MOST_CARS - left)
            chances[cars, left:] += nights
            rentals[cars, left:] += nights * rented
    return np.array([chances, rentals / chances])


def _poisson(mean: float, most: int) -> np.ndarray:
    """The chances of 0 to `most`. The last stands for that many or more."""
    chances = [math.exp(-mean) * mean**n / math.factorial(n) for n in range(most + 50)]
    return np.array([*chances[:most], sum(chances[most:])])


CARDS = {card: (4 if card == 10 else 1) / 13 for card in range(1, 11)}  # an ace is 1
Hand = tuple[int, int]  # the sum, and 1 if an ace in it counts as 11


def blackjack() -> tuple[Table, dict[str, Any]]:
    """Sutton & Barto, Example 5.1, but a natural is an ordinary 21."""
    states = list(product(range(12, 22), CARDS, (0, 1)))
    rows: list[Row] = []
    for state in states:
        total, shown, usable = state
        outcomes: Counter[tuple[str, object, int]] = Counter()
        for (dealer, _), chance in _draw_until(17, _with_card((0, 0), shown)).items():
            reward = 1 if dealer > 21 or total > dealer else -(total < dealer)
            outcomes["stick", ("draw", "win", "lose")[reward], reward] += chance  # type: ignore[assignment]
        for card, chance in CARDS.items():
            new, ace = _with_card((total, usable), card)
            outcomes[("hit", "lose", -1) if new > 21 else ("hit", (new, shown, ace), 0)] += chance  # type: ignore[assignment]
        rows += [(state, act, reached, p, paid) for (act, reached, paid), p in outcomes.items()]
    starts = [
        ((total, shown, usable), chance * CARDS[shown])
        for (total, usable), chance in _draw_until(12, (0, 0)).items()
        for shown in CARDS
    ]
    axes = later("sum"), later("dealer"), later("usable ace")
    return table_of_rows(rows, [*states, "win", "draw", "lose"]), {"starts": starts, "axes": axes}


def _with_card(hand: Hand, card: int) -> Hand:
    total, usable = hand
    if card == 1 and total <= 10:
        return total + 11, 1
    return (total + card - 10, 0) if usable and total + card > 21 else (total + card, usable)


@cache
def _draw_until(least: int, hand: Hand) -> dict[Hand, float]:
    """The chance of each hand on which one stops who draws below `least`."""
    if hand[0] >= least:
        return {hand: 1.0}
    hands: dict[Hand, float] = {}
    for card, chance in CARDS.items():
        for last, share in _draw_until(least, _with_card(hand, card)).items():
            hands[last] = hands.get(last, 0) + chance * share
    return hands


STOPS = ((0, 0), (0, 4), (4, 0), (4, 3))  # red, green, yellow and blue
IN_TAXI = 4  # as the passenger's place
FENCES = tuple(
    ((row, column), (row, column + 1))
    for row, column in ((0, 1), (1, 1), (3, 0), (3, 2), (4, 0), (4, 2))
)
_DRIVES = {"south": (1, 0), "north": (-1, 0), "east": (0, 1), "west": (0, -1)}


def taxi() -> tuple[Table, dict[str, Any]]:
    """Dietterich's Taxi, numbered as in Gymnasium. A passenger who has arrived is terminal."""
    states = list(product(range(5), range(5), range(5), range(4)))
    rows = [row for state in states if state[2] != state[3] for row in _taxi_rows(*state)]
    waiting = [state for state in states if state[2] not in (state[3], IN_TAXI)]
    axes = later("row"), later("column"), later("passenger"), later("destination")
    keys = {"gamma": 0.99, "starts": [(it, 1 / len(waiting)) for it in waiting], "axes": axes}
    return table_of_rows(rows, states), keys


def _taxi_rows(row: int, column: int, passenger: int, destination: int) -> Iterator[Row]:
    here, state = (row, column), (row, column, passenger, destination)
    for action, (down, right) in _DRIVES.items():
        there = row + down, column + right
        if not 0 <= min(there) <= max(there) < 5 or (min(here, there), max(here, there)) in FENCES:
            there = here
        yield state, action, (*there, passenger, destination), 1, -1
    stop = STOPS.index(here) if here in STOPS else None
    if stop == passenger:
        yield state, "pickup", (*here, IN_TAXI, destination), 1, -1
    else:
        yield state, "pickup", state, 1, -10
    if stop is not None and passenger == IN_TAXI:
        yield state, "dropoff", (*here, stop, destination), 1, 20 if stop == destination else -1
    else:
        yield state, "dropoff", state, 1, -10


_CLASSICS = {"gambler": gambler, "car-rental": car_rental, "blackjack": blackjack, "taxi": taxi}


@lru_cache(maxsize=8)
def classic(name: str) -> ListedMDP:
    """`name` is such as "taxi" or "gambler:heads=0.55"."""
    kind, _, option = name.partition(":")
    key, _, value = option.partition("=")
    if kind == "gambler" and key.strip() == "heads":
        if not 0 <= (heads := as_amount(value)) <= 1:
            raise InputError(tr("heads must be from 0 to 1, not {value}", value=quoted(value)))
        table, keys = gambler(heads)
    elif name in _CLASSICS:
        table, keys = _CLASSICS[name]()
    else:
        known = ", ".join([*_CLASSICS, "gambler:heads=0.55"])
        raise InputError(
            tr(
                "{value} is not computed by gridlab. These are: {names}",
                value=quoted(name),
                names=known,
            )
        )
    return ListedMDP.from_table(table, built_in=name, **keys)
