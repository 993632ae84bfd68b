"""What the Learn view shows, as drawings for a figure."""

from collections.abc import Sequence
from dataclasses import replace

from gridlab.gui.learn.scenes import SceneOptions, layers_of, scene_of
from gridlab.gui.running.moment import Moment
from gridlab.pictures.captions import snapshot_caption
from gridlab.pictures.drawings import MapDrawing, PlotDrawing
from gridlab.pictures.layers import Fields, LayeredMap, policy_layers
from gridlab.pictures.plots.chart import Chart
from gridlab.pictures.scene import Scene

# The figure's layers that stand for each of the window's.
_LAYERS = {
    "actions": ("action-values", "policy"),
    "states": ("values", "policy"),
    "policy": ("values", "policy", "route"),
    "visits": ("visits", "policy"),
}
_VALUE_FIELDS = ("values", "scale", "legend", "tried")
_POLICY_FIELDS = ("arrows", "arrows_name", "chances")
_AGENT_FIELDS = (
    *("agent", "move", "trail", "labels", "wrong", "untried"),
    *("updated", "source", "traces", "planned", "marked"),
)


def map_drawing(moments: Sequence[Moment], options: SceneOptions, title: str) -> MapDrawing:
    """It begins with the layers on show. The agent is among them while an episode is under way."""
    is_busy = not all(it.snapshot.is_between_episodes for it in moments)
    has_marks = is_busy or options.mistakes or options.route_gamma is not None
    maps = [_layered(moment, options) for moment in moments]
    usual = (*_LAYERS[options.layer], *["agent"] * has_marks)
    return MapDrawing(maps, usual, title, _caption(moments))


def plot_drawing(moments: Sequence[Moment], chart: Chart, y_title: str, title: str) -> PlotDrawing:
    return PlotDrawing(replace(chart, title=title, caption=_caption(moments), y_title=y_title))


def _layered(moment: Moment, options: SceneOptions) -> LayeredMap:
    layers: dict[str, Fields] = {}
    for layer in layers_of(moment.snapshot):
        scene = scene_of(moment, SceneOptions(layer))
        if scene.values is not None:
            layers[_LAYERS[layer][0]] = _fields(scene, _VALUE_FIELDS)
        if layer == "states" and scene.arrows is not None:
            layers |= policy_layers(scene.world, _fields(scene, _POLICY_FIELDS))
    shown = scene_of(moment, options)
    layers["agent"] = _fields(shown, _AGENT_FIELDS)
    title = moment.title if moment.letter else ""
    return LayeredMap(moment.world, layers, tuple(shown.flags), title, moment.index)


def _fields(scene: Scene, names: Sequence[str]) -> Fields:
    return {name: getattr(scene, name) for name in names}


def _caption(moments: Sequence[Moment]) -> str:
    captions = [snapshot_caption(it.snapshot, it.frame.source != "own") for it in moments]
    if len(moments) == 1:
        return captions[0]
    return "; ".join(f"{it.letter}: {text}" for it, text in zip(moments, captions, strict=True))
