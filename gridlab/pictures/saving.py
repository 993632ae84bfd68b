"""The commands' pictures, for those that do not take a figure's flags."""

from pathlib import Path

import numpy as np

from gridlab.analysis.results import Comparison
from gridlab.pictures.drawings import MapDrawing
from gridlab.pictures.figure import Figure
from gridlab.pictures.map.layers import LayeredMap, value_layer
from gridlab.pictures.options import format_of
from gridlab.pictures.plotting import plot
from gridlab.world import World

check_picture_name = format_of


def save_map(path: Path, world: World, values: np.ndarray, arrows: np.ndarray, legend: str) -> None:
    layers = {"values": value_layer(world, values.squeeze(), legend), "policy": {"arrows": arrows}}
    Figure(MapDrawing([LayeredMap(world, layers)], tuple(layers))).save(path)


def save_comparison_plot(path: Path, comparison: Comparison, measure: str) -> None:
    plot(comparison, "curve", measure).save(path)


def save_comparison_maps(path: Path, comparison: Comparison, measure: str) -> None:
    plot(comparison, "map", measure).save(path)
