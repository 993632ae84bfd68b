"""Turns a moment of the run into a scene for the canvas."""

from dataclasses import replace
from functools import reduce
from typing import Literal, NamedTuple

import numpy as np

from gridlab.analysis.unanswered import findings
from gridlab.engine.snapshot import Snapshot
from gridlab.engine.walk import returns_along
from gridlab.gui.running.moment import Moment
from gridlab.language import format_number, tr
from gridlab.methods.records import Role
from gridlab.pictures.color_scale import ColorScale, ScaleKind
from gridlab.pictures.layers import agent_layer, policy_layer, policy_layers, shown_policy
from gridlab.pictures.moves import moves_of
from gridlab.pictures.scene import Flag, Move, Scene
from gridlab.world.grid import World
from gridlab.world.grid.tiles import WALL

Layer = Literal["actions", "states", "policy", "visits"]

TRAIL_STEPS = 24
MOST_MARKS = 200  # of each kind
CELLS_FOR_A_SCALE = 15_000
ROUTED_LIVE = 2500  # cells: in a larger world the route waits until the run rests
FAINTEST_TRACE = 0.02


class SceneOptions(NamedTuple):
    layer: Layer = "actions"
    mistakes: bool = False
    route_gamma: float | None = None  # set while the returns along the route are shown


def layers_of(snapshot: Snapshot) -> tuple[Layer, ...]:
    """The usual one first."""
    return snapshot.family.layers


def scene_of(moment: Moment, options: SceneOptions, previous: ColorScale | None = None) -> Scene:
    snapshot, world = moment.snapshot, moment.world
    scene = Scene(world, selection=moment.selection)
    if world.table_layout != snapshot.world.table_layout:
        return scene
    scene = _with_values(scene, moment, options.layer, previous)
    found = findings(moment.frame.snapshot, moment.reference, moment.truth != "learned")
    scene = replace(scene, flags=[Flag(it.label, it.cells) for it in found])
    if options.mistakes and moment.reference:
        scene = _with_mistakes(scene, moment)
    if (walk := moment.frame.walk) is not None:
        walked = moves_of(walk.world, walk.path[: moment.walked][-MOST_MARKS:])
        if not walked:
            return replace(scene, agent=int(walk.path["state"][0]))
        return replace(scene, route=walked, agent=walked[-1].next_state, move=walked[-1])
    if options.layer == "policy" and not (moment.frame.doing and world.size > ROUTED_LIVE):
        scene = with_route(scene)
    if snapshot.family.can("walk"):
        scene = _with_agent(scene, snapshot)
        if moment.letter and moment.frame.has_ended and world.size <= ROUTED_LIVE:
            # A pair's closing line is about the greedy routes, and the last walk may have strayed.
            scene = replace(with_route(scene), trail=())
        if options.route_gamma is not None and moment.truth == "learned":
            return _with_returns(scene, snapshot, options.route_gamma)
    return _with_updates(scene, moment)


def with_route(scene: Scene) -> Scene:
    if scene.arrows is None:
        return scene
    policy = policy_layer(scene.arrows, scene.arrows_name, scene.chances)
    return replace(scene, **policy_layers(scene.world, policy).get("route", {}))


def _with_values(scene: Scene, moment: Moment, layer: Layer, previous: ColorScale | None) -> Scene:
    snapshot, reference = moment.snapshot, moment.reference
    kind: ScaleKind = "difference" if moment.truth == "difference" else "values"
    tried = reduce(np.logical_or, snapshot.tried.T)
    values: np.ndarray | None
    if layer == "visits":
        values, kind, legend = snapshot.cell_visits, "counts", tr("Visit counts")
    elif layer == "actions" and snapshot.q is not None:
        values, legend = moment.compared(snapshot.q, "q"), "Q"
        tried = np.broadcast_to(snapshot.tried, snapshot.q.shape)
    else:
        values, legend = moment.compared(snapshot.values, "values"), "V"
    if values is None:
        return scene

    policy = shown_policy(snapshot)
    is_exact = moment.truth == "exact" and layer != "visits"
    if is_exact and reference and snapshot.method.learns != "given":
        policy = policy_layer(reference.solution.best, tr("best action"))
    if layer != "visits" and moment.truth != "learned":
        legend = tr("Exact {name}", name=legend) if is_exact else tr("{name} − exact", name=legend)

    values = values.astype(float)
    values[~(scene.world.has_actions if values.ndim == 1 else scene.world.allowed)] = np.nan
    shown_tried = None if is_exact else tried
    some = slice(None, None, 1 + 2 * (len(values) // CELLS_FOR_A_SCALE))
    counted = values[some] if shown_tried is None else values[some][tried[some]]
    scale = ColorScale.fit(counted if counted.size else values[some], kind, previous)
    scene = replace(scene, values=values, scale=scale, legend=legend, tried=shown_tried)
    return replace(scene, **policy, policy_first=layer == "policy")


def _with_mistakes(scene: Scene, moment: Moment) -> Scene:
    snapshot, reference = moment.snapshot, moment.reference
    assert reference is not None
    untried = reference.untried(snapshot.table, snapshot.tried)
    if snapshot.method.learns == "given":
        return replace(scene, untried=untried)
    strays = (snapshot.arrows & scene.world.allowed & ~reference.solution.best).any(axis=1)
    return replace(scene, wrong=strays & scene.world.has_actions & ~untried, untried=untried)


def _with_agent(scene: Scene, snapshot: Snapshot) -> Scene:
    fields, world = agent_layer(snapshot, TRAIL_STEPS), scene.world
    # The place where the last episode ended may be a wall by now.
    if isinstance(world, World) and world.symbol(fields["agent"]) == WALL:
        return replace(scene, agent=snapshot.state)
    return replace(scene, **fields)


def _with_returns(scene: Scene, snapshot: Snapshot, gamma: float) -> Scene:
    path = snapshot.path
    returns = returns_along(path["reward"].tolist(), gamma)
    # A cell that was visited more than once shows its first visit.
    first = dict(zip(path["state"].tolist()[::-1], returns[::-1], strict=True))
    labels = {state: format_number(round(G, 2)) for state, G in first.items()}
    route = moves_of(snapshot.world, path[-MOST_MARKS:])
    return Scene(
        scene.world,
        agent=scene.agent,
        move=scene.move,
        acting=scene.acting,
        route=route,
        labels=labels,
        selection=scene.selection,
    )


def _with_updates(scene: Scene, moment: Moment) -> Scene:
    traced, planned = moment.updates_with(Role.TRACE), moment.updates_with(Role.PLANNED)
    if traced is None or planned is None:
        return scene
    traced = traced[traced["trace"] >= FAINTEST_TRACE][-MOST_MARKS:]
    update, (explained, _) = moment.update, moment.explained
    marked: list[Move] = []
    if update is not None and explained.method.reach in ("n", "episode") and update["span"] > 1:
        marked = moves_of(explained.world, explained.path[-update["span"] :][:MOST_MARKS])
    return replace(
        scene,
        updated=moment.updated,
        source=moment.sources,
        traces=[(*moment.entry(it["state"], it["action"]), min(it["trace"], 1)) for it in traced],
        planned=[moment.entry(it["state"], it["action"]) for it in planned[-MOST_MARKS:]],
        marked=marked,
    )
