"""The layers of which a map in a figure is put together."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import takewhile
from typing import Any

import numpy as np

from gridlab.engine.snapshot import Snapshot
from gridlab.language import tr
from gridlab.methods.exact.routes import likeliest_route
from gridlab.methods.policies import Mask
from gridlab.pictures.moves import moves_of, route_of
from gridlab.pictures.options import COLORED_LAYERS
from gridlab.pictures.painting import kind_for
from gridlab.pictures.scene import Flag, Move, Scene
from gridlab.world import MDP

Fields = Mapping[str, Any]  # some of a Scene's


@dataclass(frozen=True, eq=False)
class LayeredMap:
    world: MDP
    layers: Mapping[str, Fields]
    flags: tuple[Flag, ...] = ()  # they qualify whatever layer is drawn
    title: str = ""  # in a figure of several maps
    color: int | None = 0  # the number of its agent, if it is an agent's

    def scene(self, chosen: Iterable[str]) -> Scene:
        names = [name for name in chosen if name in self.layers]
        fields = {key: value for name in names for key, value in self.layers[name].items()}
        has_numbers = any(name in COLORED_LAYERS for name in names)
        is_bold = "policy" in names and not has_numbers
        return Scene(self.world, flags=self.flags if names else (), policy_first=is_bold, **fields)


def value_layer(world: MDP, values: np.ndarray, legend: str, tried: Mask | None = None) -> Fields:
    """`values` is [state] or [state, action]."""
    exists = world.has_actions if values.ndim == 1 else world.allowed
    return {"values": np.where(exists, values, np.nan), "legend": legend, "tried": tried}


def policy_layers(world: MDP, policy: Fields, has_route: bool = True) -> dict[str, Fields]:
    if not policy["arrows"].any():
        return {}
    if not (has_route and kind_for(world).has_routes):
        return {"policy": policy}
    chances, arrows = policy["chances"], policy["arrows"]
    likeliest = arrows if chances is None else chances == chances.max(axis=1, keepdims=True)
    route = {"route": greedy_route(world, arrows & likeliest), "route_name": tr("likeliest route")}
    return {"policy": policy, "route": route}


def policy_layer(arrows: Mask, meaning: str, chances: np.ndarray | None = None) -> Fields:
    """`meaning` says in the legend what the arrows are."""
    return {"arrows": arrows, "arrows_name": meaning if arrows.any() else "", "chances": chances}


def shown_policy(snapshot: Snapshot) -> Fields:
    """An unvisited state has no arrows, and nor has a given random policy."""
    if snapshot.policy is None:
        arrows = snapshot.arrows & (snapshot.cell_visits > 0)[:, None]
        return policy_layer(arrows, tr("greedy action"))
    chances = if_weighted(snapshot.policy)
    if snapshot.method.learns != "given":
        return policy_layer(snapshot.arrows, tr("the policy so far"), chances)
    is_random = snapshot.setup.given.get("policy", "random") == "random"
    return policy_layer(snapshot.arrows & (not is_random), tr("the policy evaluated"), chances)


def if_weighted(policy: np.ndarray) -> np.ndarray | None:
    """The policy, unless the actions that it takes in a state are all equally likely."""
    highest = reduce(np.maximum, policy.T)[:, None]
    return policy if ((policy > 0) & (policy < highest - 1e-9)).any() else None


def agent_layer(snapshot: Snapshot, steps: int) -> Fields:
    """With a trail of so many steps. Between episodes it stands where the last one ended."""
    fields: Fields = {"agent": snapshot.state, "acting": snapshot.state}
    if trail := moves_of(snapshot.world, snapshot.path[-steps:]):
        return {**fields, "agent": trail[-1].next_state, "move": trail[-1], "trail": trail}
    return fields


def greedy_route(world: MDP, arrows: Mask) -> list[Move]:
    """From the first start, for as long as the arrows prefer something."""
    return _route(world, np.ascontiguousarray(arrows).tobytes())


@lru_cache(maxsize=4)  # arrows change seldom, and the window asks in every frame
def _route(world: MDP, arrows: bytes) -> list[Move]:
    mask = np.frombuffer(arrows, bool).reshape(world.size, -1)
    legs = likeliest_route(world, mask)

    def prefers(state: int) -> bool:
        allowed = world.allowed[state]
        return allowed.sum() == 1 or not mask[state, allowed].all()

    return route_of(world, list(takewhile(lambda leg: prefers(leg.state), legs)))
