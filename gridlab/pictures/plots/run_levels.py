"""The exact lines and the marks of a run's plot: each stretch between changes has its own."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

import numpy as np

from gridlab.analysis.reference import Reference
from gridlab.engine.playable import Stretch
from gridlab.engine.run import essence
from gridlab.engine.wording.notation import number
from gridlab.language import later, tr
from gridlab.methods.exact.routes import reachable
from gridlab.pictures.plots.chart import ChangeMark, Level

# For a planner, "return" is the value of the start.
Plotted = Literal["return", "steps", "greedy"]


def levels_of(
    stretches: Sequence[Stretch], references: Sequence[Reference | None], plotted: Plotted
) -> list[Level]:
    """`references` are those of the last stretches, or of all. Along an axis of episodes."""
    ends = [*(it.episodes for it in stretches[1:]), math.inf]
    levels: list[Level] = []
    for stretch, end, reference in zip(stretches[::-1], ends[::-1], references[::-1], strict=False):
        start = stretch.episodes if stretch.t else -math.inf
        for level in _levels(stretch, reference, plotted) if reference and start < end else ():
            # A change that leaves a level as it was does not break its line.
            same = [it for it in levels if (it.text, it.start) == (level.text, end)]
            levels = [it for it in levels if it not in same]
            levels.append(level._replace(start=start, end=same[0].end if same else end))
    return sorted(levels, key=lambda level: (level.minor, level.start))


def marks_of(stretches: Sequence[Stretch]) -> list[ChangeMark]:
    """One for each episode in which something was changed."""
    texts: dict[int, str] = {}
    for before, now in pairwise(stretches):
        if now.changes_the_world_of(before):
            texts[now.episodes] = tr("world changed")
        elif essence(now.world, now.setup) != essence(now.world, before.setup):
            texts.setdefault(now.episodes, tr("agent changed"))
    return [ChangeMark(episodes, text) for episodes, text in texts.items()]


def _levels(stretch: Stretch, reference: Reference, plotted: Plotted) -> list[Level]:
    method = stretch.setup.method
    text = later("exact {value}") if method.learns == "given" else later("optimal {value}")
    value = reference.solution.start_value
    if not method.family.progress.is_sampled and plotted == "return":
        return [_level(text, value)]
    # The plot adds rewards up plainly, and the map's values are discounted.
    plain = tr("undiscounted") if reference.solution.gamma < 1 else ""
    best = _level(text, reference.optimal_return, f"{plain} {reference.within}".strip())
    limit = reference.limit_return
    if plotted == "greedy":
        return [best]
    if method.starts_anywhere:  # its episodes do not begin where the optimum's do
        return []
    if plotted == "steps":
        steps = reference.optimal_steps
        return [] if steps is None else [_level(text, steps, reference.within)]
    if limit is None or np.isclose(limit, best.value, rtol=0.01, atol=1e-3):
        return [best]
    if not reference.obstacle and _has_one_best_route(reference):
        text = later("tends to {value} while exploring")
    elif reference.kind == "soft" and reference.solution.gamma == 1 and np.isclose(limit, value):
        text = later("at best {value} on average, exploring")
    else:  # not a bound: with wrong values it may take a safer way, and earn more
        text = later("with exact values, {value} while exploring")
    return [best, _level(text, limit)._replace(minor=True)]


def _has_one_best_route(reference: Reference) -> bool:
    """Of several, a learner keeps to the first that it finds, which decides what it earns."""
    best = reference.solution.best
    return bool((best[reachable(reference.solution.world, best)].sum(axis=1) == 1).all())


def _level(text: str, value: float, within: str = "") -> Level:
    return Level(f"{tr(text, value=number(value))} {within}".strip(), value)
