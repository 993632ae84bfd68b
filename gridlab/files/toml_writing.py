"""From contents to the text of a world file, changing no more of the user's text than needed."""

import json
from collections.abc import Mapping, MutableMapping
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import takewhile
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Array, InlineTable, Item, String, StringType, Table, Trivia

from gridlab.files.contents import WorldFile
from gridlab.files.toml_reading import FORMAT, parse_world
from gridlab.methods.setup import Setup, plain_key
from gridlab.world.classics import classic
from gridlab.world.grid import ScheduledChange, Tile, World
from gridlab.world.grid.tiles import BUILT_IN_TILES
from gridlab.world.listed import ListedMDP

Plain = dict[str, Any]

# Written with a row to a line, and as text, since tomlkit takes minutes over the largest.
_LONG_LISTS = ("starts", "fences", "places", "transitions")
_MOST_KEPT = 100_000  # characters of a list of transitions whose comments are kept


def to_toml(contents: WorldFile, table: str = "") -> str:
    """`table` names transitions that are stored beside the text, and not in it."""
    wanted, source = _plain(contents, table), contents.source
    if source and not ("transitions" in wanted and len(source) > _MOST_KEPT):
        # tomlkit can fail, or go wrong, in editing dotted keys and tables that are split up.
        with suppress(LookupError, ValueError, TOMLKitError):
            text = _edited(source, _plain(parse_world(source, as_draft=True)), wanted)
            if _plain(parse_world(text, as_draft=True)) == wanted:
                return text
    heading = takewhile(lambda line: line.startswith("#"), source.split("\n"))
    rows = {key: wanted.pop(key) for key in _LONG_LISTS if wanted.get(key)}
    # Keys must come before the first table.
    text = _edited("", {}, wanted | dict.fromkeys(rows, 0))
    for key, listed in rows.items():
        before, _, after = text.partition(f"\n{key} = 0\n")
        text = f"{before}\n{key} = {_rows_text(listed)}\n{after}"
    return "".join(line + "\n" for line in heading) + text


def _rows_text(rows: tuple[Any, ...]) -> str:
    return "[\n" + "".join(f"  {_inline(row)},\n" for row in rows) + "]"


def _inline(value: Any) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_inline, value))}]"
    return f'"{_escaped(value)}"' if isinstance(value, str) else repr(_item("", value))


def _edited(text: str, old: Plain, new: Plain) -> str:
    document = tomlkit.parse(text)
    _update(document, old, new)
    return document.as_string().rstrip("\n") + "\n"


def _plain(contents: WorldFile, table: str = "") -> Plain:
    """All that differs from the defaults, in the order in which it is written."""
    world, lesson = contents.world, contents.lesson
    data: Plain = {"format": FORMAT}
    if isinstance(world, ListedMDP):
        data |= _listed(world, table)
    elif isinstance(world, World):
        data |= _rules(world)
        if world.changes:
            data["changes"] = [_rules(change) for change in world.changes]
    if contents.agents:
        data["agents"] = [_agent(setup) for setup in contents.agents]
    if contents.learn:
        data["learn"] = _agent(contents.learn)
    if contents.second:
        data["second"] = _agent(contents.second.setup) | {"steps": contents.second.steps}
    if contents.experiment:
        data["experiment"] = contents.experiment.model_dump(exclude_defaults=True)
    if lesson:
        data["lesson"] = lesson.model_dump(exclude_defaults=True, by_alias=True)
        data["lesson"] |= data["lesson"].pop("translations", {})
    return data


def _listed(world: ListedMDP, table: str) -> Plain:
    data = world.keys.model_dump(exclude_defaults=True)
    if table:
        said = {key: it for key, it in data.items() if key not in ("states", "actions")}
        return said | {"built_in": table}
    if world.built_in:
        usual = dict(classic(world.built_in).keys)
        return {key: it for key, it in world.keys if it != usual[key]} | {
            "built_in": world.built_in
        }
    if world.typed_rows is None:
        data |= {"states": world.state_names, "actions": world.action_names}
    return data | {"transitions": world.rows}


def _rules(rules: World | ScheduledChange) -> Plain:
    data = rules.model_dump(exclude_defaults=True, exclude={"tiles", "changes"})
    if rules.map:
        data["map"] = "\n".join(rules.map)
    if rules.tiles:
        data["tiles"] = {symbol: _tile(symbol, tile) for symbol, tile in rules.tiles.items()}
    return data


def _tile(symbol: str, tile: Tile) -> Plain:
    usual = BUILT_IN_TILES.get(symbol, Tile())
    return {key: it for key, it in tile if it not in (None, getattr(usual, key))}


def _agent(setup: Setup) -> Plain:
    return {"algorithm": setup.algorithm, **setup.given}


def _update(table: MutableMapping[str, Any], old: Plain, new: Plain) -> None:
    """Changes `table`, which means `old` however it is spelt, so that it means `new`."""
    spelt = {plain_key(key): key for key in table}
    if old.get("algorithm") != new.get("algorithm"):
        # Even a key that is switched off, and so not in `old`, is refused by another method.
        old = dict.fromkeys(spelt) | old
    for key in (old.keys() - new.keys()) & spelt.keys():
        del table[spelt[key]]
    for key, value in new.items():
        if value == old.get(key):
            continue
        there = table.get(spelt.get(key, key))
        if isinstance(there, MutableMapping):
            _update(there, old.get(key) or {}, value)
        elif isinstance(there, AoT):
            _update_tables(there, old[key], value)
        elif key in _LONG_LISTS and isinstance(there, Array) and there:
            _update_rows(there, old[key], value)
        elif key in _LONG_LISTS and value:
            table[key] = tomlkit.array(_rows_text(value))
        else:
            table[spelt.get(key, key)] = _item(key, value, inline=isinstance(table, InlineTable))


def _update_rows(array: Array, old: tuple[Any, ...], new: tuple[Any, ...]) -> None:
    """Rows that stay keep their comments."""
    for _, first, end, new_first, new_end in reversed(
        [it for it in SequenceMatcher(None, old, new).get_opcodes() if it[0] != "equal"]
    ):
        rows = [tomlkit.array(_inline(row)) for row in new[new_first:new_end]]
        for place, row in enumerate(rows, first):
            if place < end:
                array[place] = row
            else:
                array.insert(place, row)
        del array[first + len(rows) : end]


def _update_tables(tables: AoT, old: list[Plain], new: list[Plain]) -> None:
    old = list(old)
    while len(old) > len(new):
        gone = next((i for i, each in enumerate(old) if each not in new), len(old) - 1)
        del tables[gone], old[gone]
    for table, was, wanted in zip(tables, old, new, strict=False):
        _update(table, was, wanted)
    for wanted in new[len(old) :]:
        tables.append(_table(wanted))


def _item(key: str, value: Any, inline: bool = False) -> Any:
    if isinstance(value, Mapping):
        return value if inline else _table(value)
    if isinstance(value, list):
        return AoT([_table(each) for each in value])
    if isinstance(value, tuple):
        return [_item(key, part) for part in value]
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return int(value)
    if isinstance(value, str):
        return _string(value + "\n" if key == "map" else value)
    return value


def _string(text: str) -> Item:
    body = "\n".join(map(_escaped, text.split("\n")))
    if "\n" not in text:
        return String(StringType.SLB, text, body, Trivia())
    return String(StringType.MLB, text, "\n" + body, Trivia())


def _escaped(text: str) -> str:
    # JSON's escapes are TOML 1.0's. tomlkit's own include some that tomllib does not read.
    return json.dumps(text, ensure_ascii=False)[1:-1].replace("\x7f", "\\u007f")


def _table(values: Mapping[str, Any]) -> Table:
    only_tables = bool(values) and all(isinstance(value, Mapping) for value in values.values())
    table = tomlkit.table(is_super_table=only_tables)
    _update(table, {}, dict(values))
    return table
