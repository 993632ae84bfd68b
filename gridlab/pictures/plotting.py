"""The way to pictures for scripts, notebooks, the command line and Gymnasium.

Importing this module loads no Qt. A script's pictures are painted in a child process.
"""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from gridlab.errors import InputError, quoted
from gridlab.language import tr
from gridlab.pictures.options import OPTIONS, FigureKind, FigureOptions
from gridlab.pictures.painting_process import where_qt_runs
from gridlab.pictures.startup import running_qt, start_without_display

if TYPE_CHECKING:
    from gridlab.analysis.results import Comparison
    from gridlab.engine.run import Run
    from gridlab.methods.exact import Solution
    from gridlab.pictures.figure import Figure
    from gridlab.world import MDP


def plot(
    thing: "MDP | Run | Solution | Comparison",
    kind: FigureKind | None = None,
    measure: str | None = None,
    **options: object,
) -> "Figure":
    """A figure that shows itself in a notebook, and that `save` writes as PDF, PNG or SVG.

    `kind` is "map" or "curve". By default a comparison gives its curves, and anything else a map.
    `measure` says which curve, such as "return" or "steps".

    The options are `title`, `caption`, `size` (inches), `text_size` (points) and `decimals`; for
    curves `x_range` and `y_range`; and for maps `layers`: "blank", or some of "values",
    "action-values", "visits", "policy", "route", "agent" and "sweeps". Where a map cannot show
    all states, as for Taxi, `focus` names one that it must show.
    """
    if kind not in (None, "map", "curve"):
        raise InputError(tr('kind must be "map" or "curve", not {value}', value=quoted(kind)))
    checked = FigureOptions.of(**options)
    if kind is None and (checked.layers, checked.focus) != (None, None):
        kind = "map"
    running_qt()  # which says what is missing, if Qt cannot be loaded
    from gridlab.pictures.figure import Figure
    from gridlab.pictures.subjects import drawing_of

    drawing = drawing_of(thing, kind, measure)
    for key, value in options.items():
        if value is not None and drawing.kind not in OPTIONS[key].kinds:
            raise InputError(tr("A {kind} has no {key}", kind=drawing.kind, key=key))
    return Figure(drawing, checked)


def save_training_gif(path: str | Path, run: "Run") -> None:
    start_without_display()
    from gridlab.pictures.animation import save_gif, training_frames

    save_gif(path, training_frames(run))


@where_qt_runs
def world_pixels(world: "MDP", state: int) -> np.ndarray:
    """The world with the agent in `state`, as uint8 [y, x, red green blue]."""
    from gridlab.pictures.animation import frame_pixels
    from gridlab.pictures.scene import Scene

    return frame_pixels(Scene(world, agent=state, rulers=False))
