"""What commands print: strict JSON, grids of text, and progress."""

import json
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import compress

import numpy as np
import typer
from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.progress import Progress

from gridlab.language import format_number
from gridlab.methods.policies import Mask
from gridlab.world import MDP
from gridlab.world.grid import World
from gridlab.world.grid.problems import problems

WIDEST_VALUES = 16  # columns
MOST_STATES = 200  # to list


def print_json(result: Mapping[str, object]) -> None:
    print(json.dumps(_strict(result), allow_nan=False))


def names_as_json(world: MDP) -> dict[str, object]:
    states = {} if isinstance(world, World) else {"states": world.state_names}
    return {**states, "actions": world.action_names}


def by_cell(world: MDP, by_state: np.ndarray | list) -> list:
    """[state], or on a grid [row][column]. A terminal and a lacking action are None."""
    if isinstance(by_state, np.ndarray):
        is_q = by_state.shape == world.allowed.shape
        by_state = (np.where(world.allowed, by_state, None) if is_q else by_state).tolist()  # type: ignore[call-overload]
    items = [item if has else None for item, has in zip(by_state, world.has_actions, strict=True)]
    if not isinstance(world, World):
        return items
    return [items[start : start + world.width] for start in range(0, world.size, world.width)]


def action_names(world: MDP, mask: Mask) -> list[list[object]]:
    return [list(compress(world.action_names, row)) for row in mask.tolist()]


def print_answer(world: MDP, title: str, values: np.ndarray, mask: Mask | None = None) -> None:
    """The values, and the actions of `mask` under `title`. NaN is a state with no answer."""
    if isinstance(world, World):
        if mask is not None:
            print_arrows(title, world, mask)
        print_values("Values", world, values)
        return
    states = np.flatnonzero(world.has_actions)
    if len(states) > MOST_STATES:
        print(f"\n{len(states):,} states are too many to print. --json has them all.")
        return
    rows = [("State", "Value", "" if mask is None else title)]
    for state, value in zip(states.tolist(), _value_texts(values[states]), strict=True):
        actions = () if mask is None else compress(world.actions, mask[state])
        rows.append(
            (world.state_label(state), value, ", ".join(action.label for action in actions))
        )
    first, second = (max(cell_len(row[column]) for row in rows) for column in (0, 1))
    print()
    for name, value, best in rows:
        print(f"  {set_cell_size(name, first)}  {value:>{second}}  {best}".rstrip())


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
    _print_grid(title, world, _value_texts(values))


def _value_texts(values: np.ndarray) -> list[str]:
    decimals = 2 if np.abs(values[np.isfinite(values)]).max(initial=0) >= 2 else 4
    return [
        "!" if math.isnan(value) else format_number(value, decimals) for value in values.tolist()
    ]


def print_schedule(world: MDP, made: int) -> None:
    """`made` counts the changes that came before the work ended."""
    if not isinstance(world, World):
        return
    for change in world.changes:
        print(f"The world changes {change.when}.")
    if made < len(world.changes):
        which = f"after only {made} of these changes" if made else "before any change"
        print(f"What follows is for the world {which}.")


def warn_of_problems(world: MDP) -> None:
    for problem in problems(world) if isinstance(world, World) else ():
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
    has_actions = world.has_actions
    texts = [
        text if has_actions[state] else world.symbol(state) for state, text in enumerate(texts)
    ]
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
