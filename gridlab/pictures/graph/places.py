"""Gives each state of a graph a place. A place is x + yi, with y down and neighbours 1 apart."""

import math
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from gridlab.pictures.graph.network import Network

Link = tuple[int, int, float]  # two nodes, and how much it matters that they are near

_PASSES = 3
_MOVES_TRIED = 450  # over all attempts, so that a large graph takes no longer than a small one


def places_of(network: Network, given: Mapping[int, complex]) -> tuple[complex, ...]:
    """For each node. `given` has the places that the user chose, by state and in any unit."""
    number = {node.state: index for index, node in enumerate(network.nodes)}
    weights: dict[tuple[int, int], float] = {}
    for dot in network.dots:
        for arrow in dot.arrows:
            if (pair := (number[dot.state], number[arrow.state]))[0] != pair[1]:
                weights[pair] = max(weights.get(pair, 0), round(0.4 + 0.6 * arrow.chance, 1))
    fans = Counter((number[dot.state], number[dot.arrows[0].state]) for dot in network.dots)
    weights |= {pair: 4 for pair, actions in fans.items() if actions > 3 and pair in weights}
    fixed = np.array([given.get(node.state, np.nan) for node in network.nodes], complex)
    if (known := fixed[~np.isnan(fixed)]).size > 1:
        gaps = np.abs(known[:, None] - known)
        usual = np.median(np.where(gaps > 0, gaps, np.inf).min(axis=1))
        fixed = fixed if 0.5 <= usual <= 2 or usual == np.inf else fixed / usual
    links = tuple((*pair, weight) for pair, weight in weights.items())
    ranks = [
        (len(it.name), it.name) if it.name.isdigit() else (0, f"{it.state:9}")
        for it in network.nodes
    ]
    numbered = tuple(sorted(range(len(ranks)), key=ranks.__getitem__))
    return _searched(links, tuple(None if np.isnan(it) else it for it in fixed.tolist()), numbered)


def places_around(network: Network) -> tuple[complex, ...]:
    """The first node in the middle, those that lead to it on the left, the others on the right."""
    middle, *others = (node.state for node in network.nodes)
    before = [state for state in others if any(dot.state == state for dot in network.dots)]
    after = [state for state in others if state not in before]
    places = {middle: 0j}
    for states, x in ((before, -1.0), (after, 1.3)):
        is_staggered = len(states) > 4
        for index, state in enumerate(states):
            y = (index - (len(states) - 1) / 2) * (0.4 if is_staggered else 0.7)
            places[state] = complex(x + 0.5 * is_staggered * (index % 2), y)
    return tuple(places[node.state] for node in network.nodes)


@lru_cache(maxsize=8)
def _searched(
    links: tuple[Link, ...], fixed: tuple[complex | None, ...], numbered: tuple[int, ...]
) -> tuple[complex, ...]:
    """Puts one node after the other on its best spot of a lattice, and goes over them again.
    The best of several attempts wins, unless rows of the nodes in their own order do better."""
    first_places = np.array([np.nan if it is None else it for it in fixed], complex)
    search = _Search(links, first_places)
    if not (free := [node for node in search.order if fixed[node] is None]):
        return tuple(first_places.tolist())
    rng, attempts = np.random.default_rng(0), []
    for attempt in range(min(_MOVES_TRIED // (_PASSES * len(free)), 30) or 1):
        places = first_places.copy()
        for noise in np.linspace(1, 0, _PASSES) ** 2 * (attempt % 4):
            for node in rng.permutation(free) if attempt % 2 else free:
                costs = search.costs(places, node, search.spots)
                places[node] = search.spots[np.argmin(costs + noise * rng.random(costs.size))]
        attempts.append(places)
    for width in range(2, min(len(free), 8) + 1) if len(free) == len(fixed) else ():
        row, column = np.divmod(np.argsort(numbered), width)
        attempts += [column + 1j * row, np.where(row % 2, width - 1 - column, column) + 1j * row]
    return tuple(min(attempts, key=search.total).tolist())


class _Search:
    def __init__(self, links: tuple[Link, ...], fixed: np.ndarray) -> None:
        count = len(fixed)
        self._weights = np.zeros((count, count))
        for first, last, weight in links:
            self._weights[first, last] = weight
        self.order, self._depths = _breadth_first(self._weights > 0)
        self._weights = np.maximum(self._weights, self._weights.T)
        self._links = np.argwhere(np.triu(self._weights))
        columns = math.ceil(math.sqrt(1.7 * count))
        xs, ys = np.arange(0, columns - 0.5, 0.5), np.arange(math.ceil(1.5 * count / columns) + 1)
        self.spots = (xs + 1j * ys[:, None]).ravel()
        if (known := fixed[~np.isnan(fixed)]).size:
            ring = np.array([1, -1, 1j, -1j, 0.5 + 1j, 0.5 - 1j, -0.5 + 1j, -0.5 - 1j])
            self.spots = np.append(
                (known[:, None] + ring).ravel(), self.spots + known.real.max() + 1
            )

    def total(self, places: np.ndarray) -> float:
        return sum(self.costs(places, node, places[[node]])[0] for node in self.order)

    def costs(self, places: np.ndarray, node: int, tried: np.ndarray) -> np.ndarray:
        """Of each spot for this node, given the others that have a place."""
        is_placed = ~np.isnan(places) & (np.arange(len(places)) != node)
        spots, others = tried[:, None], places[is_placed]
        if not others.size:
            return np.abs(tried - 1j)
        is_linked = is_placed & (self._weights[node] > 0)
        linked, weights = places[is_linked], self._weights[node, is_linked]
        far = self._links[is_placed[self._links].all(axis=1)]
        tails, heads = places[far[:, 0]], places[far[:, 1]]

        along = linked - spots
        costs = np.abs(along) ** 1.5 @ weights + 0.25 * (along.imag != 0) @ weights**3
        # An episode reads from left to right.
        costs += 0.7 * (along.real * np.sign(self._depths[is_linked] - self._depths[node]) < 0).sum(
            1
        )
        costs += 1000 * (np.abs(others - spots) < 0.99).sum(axis=1)
        costs += 4 * _is_in_the_way(spots, tails, heads).sum(axis=1)
        own = spots[..., None], linked[:, None]
        costs += 4 * _is_in_the_way(others, *own).sum(axis=(1, 2))
        costs += 4 * (_parts(*own, tails, heads) & _parts(tails, heads, *own)).sum(axis=(1, 2))
        width, height = (
            np.maximum(axis(tried), axis(others).max())
            - np.minimum(axis(tried), axis(others).min())
            for axis in (np.real, np.imag)
        )
        return costs + 0.6 * np.maximum(width, 1.4 * height) + 0.1 * (width + height)


def _breadth_first(leads_to: np.ndarray) -> tuple[list[int], np.ndarray]:
    order, depths = [], np.zeros(len(leads_to))
    for root in range(len(leads_to)):
        queue = [] if root in order else [root]
        for node in queue:  # grows as it goes
            order.append(node)
            for other in np.flatnonzero(leads_to[node]).tolist():
                if other not in order and other not in queue:
                    queue.append(other)
                    depths[other] = depths[node] + 1
    return order, depths


def _is_in_the_way(points: np.ndarray, tails: np.ndarray, heads: np.ndarray) -> np.ndarray:
    along = heads - tails + 1e-9
    seen = (points - tails) / along  # the line now runs from 0 to 1
    return (seen.real > 0.05) & (seen.real < 0.95) & (np.abs(seen.imag) * np.abs(along) < 0.35)


def _parts(tail: np.ndarray, head: np.ndarray, one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Whether two points lie on different sides of a line."""
    turn = np.conj(head - tail)
    return ((one - tail) * turn).imag * ((other - tail) * turn).imag < -1e-9
