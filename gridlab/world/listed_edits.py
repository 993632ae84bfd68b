"""Edits to the rows of a listed world, which keep its other keys in step with them."""

from collections.abc import Sequence

from gridlab.world.listed import ListedMDP
from gridlab.world.mdp import Name
from gridlab.world.names import as_name
from gridlab.world.table import Row, as_amount


def with_rows(world: ListedMDP, rows: Sequence[Row]) -> ListedMDP:
    """The result is a draft: it may have `faults`."""
    keys, old = dict(world.keys), world.rows
    acting, states, actions = (_names(rows, columns) for columns in ([0], [0, 2], [1]))
    if keys["states"] or world.typed_rows is None:
        keys["states"] = _kept_in_order(world.state_names, _names(old, [0, 2]), states)
    if keys["actions"] or world.typed_rows is None:
        keys["actions"] = _kept_in_order(world.action_names, _names(old, [1]), actions)

    # A state whose last row is typed over has been renamed.
    pairs = zip(old, rows, strict=True) if len(old) == len(rows) else ()
    renamed = {was[0]: now[0] for was, now in pairs if was[0] not in acting and now[0] in acting}
    start = renamed.get(keys["start"], keys["start"])
    starts = [(renamed.get(name, name), chance) for name, chance in keys["starts"]]
    keys["start"] = start if start in acting else None
    keys["starts"] = starts if all(name in acting for name, _ in starts) else ()
    keys["places"] = [(renamed.get(name, name), *at) for name, *at in keys["places"]]
    if not any(len(it if isinstance(it, tuple) else [it]) == len(keys["axes"]) for it in acting):
        keys["axes"] = ()
    return ListedMDP.draft(rows, **keys)


def next_row(rows: Sequence[Row], first_typed: int) -> Row:
    """What a new row below `rows` holds before anything is typed in the column `first_typed`.
    Left of that it repeats the row above, and its probability is what that pair still lacks."""
    names = [*(rows[-1][: min(first_typed, 2)] if rows else ()), "", "", ""][:3]
    lacking = 1 - sum(as_amount(row[3]) for row in rows if list(row[:2]) == names[:2])
    return (*names, round(lacking, 12) if lacking > 1e-9 else 1.0, 0.0)


def _names(rows: Sequence[Row], columns: list[int]) -> dict[Name, None]:
    names = (as_name(row[column]) for row in rows for column in columns)
    return dict.fromkeys(name for name in names if name is not None)


def _kept_in_order(
    listed: Sequence[Name], before: dict[Name, None], after: dict[Name, None]
) -> list[Name]:
    kept = (name for name in listed if name in after or name not in before)
    return list(dict.fromkeys([*kept, *after]))
