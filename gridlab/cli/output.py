"""What commands print: strict JSON, grids of text, and progress."""

import json
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

import numpy as np
import typer
from rich.console import Console
from rich.progress import Progress

from gridlab.language import format_number
from gridlab.methods.policies import Mask
from gridlab.world.grid import World
from gridlab.world.grid.problems import problems

WIDEST_VALUES = 16  # columns


def print_json(result: Mapping[str, object]) -> None:
    print(json.dumps(_strict(result), allow_nan=False))


def by_cell(world: World, by_state: np.ndarray | list) -> list[list[object]]:
    """[row][column], with None where the agent never acts."""
    items = by_state.tolist() if isinstance(by_state, np.ndarray) else by_state
    cells = [item if acts else None for item, acts in zip(items, world.has_actions, strict=True)]
    return [cells[start : start + world.width] for start in range(0, world.size, world.width)]


def action_names(world: World, mask: Mask) -> list[list[str]]:
    names = [action.name for action in world.actions]
    return [
        [name for name, is_in in zip(names, row, strict=True) if is_in] for row in mask.tolist()
    ]


def print_arrows(title: str, world: World, mask: Mask) -> None:
    """Ties are written side by side. A dot is a cell where all actions tie."""
    arrows = np.array([action.label for action in world.actions])
    title += " (· is a tie of all actions)" if (mask.all(axis=1) & world.has_actions).any() else ""
    _print_grid(title, world, ["·" if row.all() else "".join(arrows[row]) for row in mask])


def print_values(title: str, world: World, values: np.ndarray) -> None:
    """NaN is a marked cell."""
    if world.width > WIDEST_VALUES:
        print(f"\n{title}: too many columns to print. --json has them all.")
        return
    decimals = 2 if np.abs(values[np.isfinite(values)]).max(initial=0) >= 2 else 4
    texts = ["!" if math.isnan(it) else format_number(it, decimals) for it in values.tolist()]
    _print_grid(title, world, texts)


def print_schedule(world: World, made: int) -> None:
    """`made` counts the changes that came before the work ended."""
    for change in world.changes:
        print(f"The world changes {change.when}.")
    if made < len(world.changes):
        which = f"after only {made} of these changes" if made else "before any change"
        print(f"What follows is for the world {which}.")


def warn_of_problems(world: World) -> None:
    for problem in problems(world):
        typer.echo(f"Note: {problem.message}", err=True)


@contextmanager
def progress_bar(title: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yields a function that takes the amount done. The bar shows only on a terminal."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield lambda done: None
        return
    with Progress(console=console, transient=True) as progress:
        task = progress.add_task(title, total=total)
        yield lambda done: progress.update(task, completed=done)


def _print_grid(title: str, world: World, texts: list[str]) -> None:
    acts = world.has_actions
    texts = [text if acts[state] else world.symbol(state) for state, text in enumerate(texts)]
    width = max(map(len, texts))
    print(f"\n{title}")
    for start in range(0, world.size, world.width):
        print("  " + " ".join(text.rjust(width) for text in texts[start : start + world.width]))


def _strict(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    return value
