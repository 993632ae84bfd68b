"""Turns a world, a run, a solution or a comparison into a drawing."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from gridlab.analysis.experiment import Measure
from gridlab.analysis.reference import reference
from gridlab.analysis.results import Comparison
from gridlab.analysis.study import read_measure
from gridlab.analysis.unanswered import CellFinding, findings, unanswered
from gridlab.engine.run import Run
from gridlab.engine.snapshot import Snapshot
from gridlab.errors import InputError
from gridlab.language import tr
from gridlab.methods.exact import Solution
from gridlab.pictures import captions
from gridlab.pictures.color_scale import ColorScale
from gridlab.pictures.drawings import Drawing, MapDrawing, PlotDrawing, with_sweeps
from gridlab.pictures.layers import (
    LayeredMap,
    agent_layer,
    if_weighted,
    policy_layer,
    policy_layers,
    shown_policy,
    value_layer,
)
from gridlab.pictures.options import FigureKind
from gridlab.pictures.plots.run_chart import run_chart
from gridlab.pictures.plots.series import comparison_chart
from gridlab.pictures.scene import Flag
from gridlab.pictures.small_maps import layered_maps, usual_layers
from gridlab.pictures.sweeps import earlier_sweeps
from gridlab.world import MDP

TRAIL_STEPS = 40


def drawing_of(thing: object, kind: FigureKind | None, measure: str | None) -> Drawing:
    """With no `kind`: a curve for a comparison or where a measure is named, and else a map."""
    is_curve = kind == "curve" or (kind is None and measure is not None)
    if isinstance(thing, Comparison):
        shown = _measured(thing, measure)
        return comparison_maps(thing, shown) if kind == "map" else comparison_plot(thing, shown)
    if isinstance(thing, Run):
        return _run_plot(thing, measure) if is_curve else _run_map(thing)
    if not isinstance(thing, MDP | Solution):
        raise InputError(
            tr(
                "Expected a world, a run, a solution or a comparison, not {it}",
                it=type(thing).__name__,
            )
        )
    if is_curve:
        raise InputError(tr("Only a run or a comparison has a curve"))
    if isinstance(thing, Solution):
        return _solution_map(thing)
    return MapDrawing([LayeredMap(thing, {})], (), tr(thing.name), captions.world_caption(thing))


def _run_map(run: Run) -> MapDrawing:
    snapshot = run.snapshot(with_notes=False)
    layered = snapshot_layers(snapshot)
    caption = captions.snapshot_caption(snapshot, run.source != "own")
    if not snapshot.family.progress.is_sampled:
        found = findings(snapshot, reference(run.world, run.setup), False)
        layered = replace(layered, flags=_flags(found))
    usual = ("action-values" if snapshot.method.learns_q else "values", "policy")
    drawing = MapDrawing([layered], usual, tr(run.world.name), caption)
    return with_sweeps(drawing, earlier_sweeps(run))


def snapshot_layers(snapshot: Snapshot, has_route: bool = True) -> LayeredMap:
    world, visited = snapshot.world, snapshot.tried.sum(axis=1) > 0
    layers = {"values": value_layer(world, snapshot.values, "V", visited)}
    if snapshot.q is not None:
        tried = np.broadcast_to(snapshot.tried, snapshot.q.shape)
        layers["action-values"] = value_layer(world, snapshot.q, "Q", tried)
    layers |= policy_layers(world, shown_policy(snapshot), has_route)
    if snapshot.family.can("walk"):
        counts = value_layer(world, snapshot.cell_visits, tr("Visit counts"), visited)
        layers["visits"] = {**counts, "scale": ColorScale.fit(snapshot.cell_visits, "counts")}
        layers["agent"] = agent_layer(snapshot, TRAIL_STEPS)
    return LayeredMap(world, layers)


def _solution_map(solution: Solution) -> MapDrawing:
    world = solution.world
    share = solution.epsilon / np.maximum(world.allowed.sum(axis=1, keepdims=True), 1)
    if not ((solution.policy > share + 1e-12) & ~solution.best).any():
        policy = policy_layer(solution.best, tr("greedy action"))
    elif not solution.epsilon and (chances := if_weighted(solution.policy)) is not None:
        policy = policy_layer(chances > 0, tr("the policy evaluated"), chances)
    else:
        policy = policy_layer(
            solution.best, tr("greedy for these values, not the policy evaluated")
        )
    layers = {
        "values": value_layer(world, solution.values, "v"),
        "action-values": value_layer(world, solution.q, "q"),
        **policy_layers(world, policy),
    }
    return MapDrawing(
        [LayeredMap(world, layers, _flags(unanswered(solution)))],
        ("values", "policy"),
        tr(world.name),
        captions.solution_caption(solution),
        caption_without_values=captions.solution_caption(solution, has_values=False),
    )


def _flags(found: Iterable[CellFinding]) -> tuple[Flag, ...]:
    return tuple(Flag(it.label, it.cells) for it in found)


def _run_plot(run: Run, measure: str | None) -> PlotDrawing:
    chart = run_chart(run, measure)
    caption = captions.snapshot_caption(run.snapshot(with_notes=False), run.source != "own")
    return PlotDrawing(replace(chart, title=tr(run.world.name), caption=caption))


def comparison_plot(comparison: Comparison, measure: Measure) -> PlotDrawing:
    chart = comparison_chart(comparison, measure)
    caption = captions.joined(captions.comparison_caption(comparison), chart.caption)
    return PlotDrawing(replace(chart, caption=caption))


def comparison_maps(comparison: Comparison, measure: Measure) -> MapDrawing:
    study = comparison.study
    runs = tr("runs: {runs:,}, each of {length}", runs=study.runs, length=study.length_text)
    caption = captions.joined(captions.comparison_caption(comparison), runs)
    maps = layered_maps(comparison, measure)
    notes = dict.fromkeys(("values", "action-values"), tr("values: the mean over runs"))
    notes |= {
        "policy": tr("arrows: the commonest greedy action"),
        "route": tr("route: where the commonest greedy actions lead"),
    }
    return MapDrawing(maps, usual_layers(maps), tr(study.world.name), caption, notes)


def _measured(comparison: Comparison, name: str | None) -> Measure:
    measure = comparison.study.measure if name is None else read_measure(name)
    if not any(result.has(measure) for result in comparison.agents):
        raise InputError(
            tr("{measure} was not measured. Name it in the measures of compare.", measure=measure)
        )
    return measure
