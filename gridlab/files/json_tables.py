"""A table of values from JSON: nested lists, or dictionaries as Python and pandas write them."""

import json
import math
import re
from typing import Any

import numpy as np

from gridlab.errors import InputError, quoted
from gridlab.files.arrays import box_shape, fit_table
from gridlab.files.cells import (
    as_action,
    as_number,
    as_state,
    is_missing,
    names_an_action,
    plain_name,
    unwrapped,
)
from gridlab.language import tr
from gridlab.world import MDP
from gridlab.world.grid import World

TABLE_KEYS = ("q", "q_table", "qtable", "q_values", "v", "values")


def parse_json_table(text: str, world: MDP) -> tuple[np.ndarray, bool]:
    """The table, and whether it names its actions."""
    try:
        data = json.loads(text, parse_int=float)
    except (ValueError, RecursionError) as error:
        raise InputError(tr("It is not valid JSON: {cause}", cause=error)) from None
    return table_from_data(data, world)


def table_from_data(data: Any, world: MDP) -> tuple[np.ndarray, bool]:
    """The same, from JSON that has been parsed with every number as a float."""
    names = None
    if isinstance(data, dict):
        named = {plain_name(key): value for key, value in data.items()}
        if key := next((key for key in TABLE_KEYS if key in named), None):
            data, names = named[key], named.get("actions")
            if isinstance(listed := named.get("states"), list) and not isinstance(world, World):
                data = _in_order(data, listed, world)
    if isinstance(data, dict):
        data = {unwrapped(key): value for key, value in data.items()}
        data = _by_state(data if _is_v(data, world) else _states_outermost(data, world), world)
    if not isinstance(data, list):
        raise InputError(
            tr("Expected a list of values for each state, not {value}", value=quoted(data))
        )

    if (plain := _plain_array(data, world)) is not None:
        return fit_table(plain, world), False
    is_grid = isinstance(world, World) and any(
        isinstance(cell, list | dict) for row in data if isinstance(row, list) for cell in row
    )
    # A row of walls only is a list of nulls, in a grid whose other rows show that it is one.
    states = [cell for row in data for cell in _grid_row(row, world)] if is_grid else data
    rows = [_state_values(values, state, world) for state, values in enumerate(states)]
    table = fit_table(np.array(rows), world)
    if any(names_an_action(key, world) for it in states if isinstance(it, dict) for key in it):
        return table, True
    if isinstance(names, list):
        order = [as_action(str(name), world) for name in names]
        are_names = not isinstance(world, World) or all(isinstance(it, str) for it in names)
        if are_names and table.shape[1] == len(order) and {*order} == {*range(len(order))}:
            return table[:, np.argsort(np.array(order))], True
    return table, False


def _in_order(data: Any, states: list[Any], world: MDP) -> Any:
    """From a list that has its own order of the states."""
    is_whole = isinstance(data, list) and len(data) == len(states)
    return _by_state(dict(zip(map(str, states), data, strict=True)), world) if is_whole else data


def _is_v(data: dict[str, Any], world: MDP) -> bool:
    """Keys such as "(0, 1)" are cells, and not pairs of a state and an action, if all are there."""
    states = {as_state(key, world) for key in data}
    needed = np.flatnonzero(world.has_actions).tolist() if isinstance(world, World) else []
    return (
        None not in states
        and states >= set(needed)
        and all(isinstance(value, float) for value in data.values())
    )


def _plain_array(data: list[Any], world: MDP) -> np.ndarray | None:
    """V as a list or a grid, or Q with a list for each action. None for anything else."""
    is_flat = len(data) == world.size and any(isinstance(it, float) for it in data)
    rows = [data] if is_flat else data
    shapes = (1, world.size), box_shape(world), (len(world.actions), world.size)
    lengths = {len(row) if isinstance(row, list) else None for row in rows}
    if len(lengths) != 1 or (len(rows), *lengths) not in shapes or len(rows) == world.size:
        return None
    numbers = [[_json_number(cell) for cell in row] for row in rows]
    return None if any(None in row for row in numbers) else np.array(numbers)


def _states_outermost(data: dict[str, Any], world: MDP) -> dict[str, Any]:
    """From keys such as "(36, 'up')", or from pandas's layout, which has the actions outermost."""

    def are_actions(keys: dict[str, Any]) -> bool:
        return all(as_action(key, world) is not None for key in keys)

    pairs = [re.fullmatch(r"\('?(.{1,100}?)'?, *'?([^,']{1,100})'?\)", key) for key in data]
    if all(pairs) and not any(isinstance(value, list | dict) for value in data.values()):
        entries = [(pair[1], pair[2], data[pair[0]]) for pair in pairs if pair]
    elif are_actions(data) and all(isinstance(value, dict) for value in data.values()):
        entries = [(s, a, value) for a, column in data.items() for s, value in column.items()]
        if all(key.isdigit() for key in data) and all(map(are_actions, data.values())):
            if world.size <= len(world.actions) and all(state.isdigit() for state, _, _ in entries):
                raise InputError(tr("Its keys could be states or actions. Name the actions."))
            return data
    else:
        return data
    by_state: dict[str, Any] = {}
    for state, action, value in entries:
        by_state.setdefault(state, {})[action] = value
    return by_state


def _by_state(data: dict[str, Any], world: MDP) -> list[Any]:
    """From a dictionary, as a `defaultdict` of the states that were visited gives it."""
    states: list[Any] = [None] * world.size
    for key, values in data.items():
        state = as_state(key, world)
        if state is None and not isinstance(world, World):
            state = world.state(key)  # which refuses it, and suggests another
        if state is None:
            raise InputError(
                tr(
                    'Expected a key "q", or states from 0 to {last} as keys, not {key}',
                    last=world.size - 1,
                    key=quoted(key),
                )
            )
        states[state] = values
    return states


def _grid_row(row: object, world: MDP) -> list[Any]:
    width = box_shape(world)[-1]
    if not isinstance(row, list) or len(row) != width:
        raise InputError(
            tr(
                "Each row of the grid must have {count} cells, not {value}",
                count=width,
                value=quoted(row),
            )
        )
    return row


def _state_values(values: object, state: int, world: MDP) -> list[float]:
    count = len(world.actions)
    if values is None:
        return [math.nan] * count
    if isinstance(values, dict):
        by_action = {as_action(key, world): value for key, value in values.items()}
        if None not in by_action and len(by_action) == len(values):
            values = [by_action.get(action) for action in range(count)]
    if isinstance(values, list) and len(values) == count:
        numbers = [_json_number(value) for value in values]
        if None not in numbers:
            return [number or 0.0 for number in numbers]
    raise InputError(
        tr(
            "State {state} must have {count} numbers, one for each action, not {value}",
            state=world.logged_name(state) if state < world.size else state,
            count=count,
            value=quoted(values),
        )
    )


def _json_number(value: object) -> float | None:
    if isinstance(value, float):
        return value
    if value is None or isinstance(value, str):
        return math.nan if is_missing(value or "") else as_number(value or "")
    return None
