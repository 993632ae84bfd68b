"""Opens and saves worlds: files of any kind, pasted text, and those that come with gridlab."""

import os
import re
import tomllib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from gridlab.errors import InputError, quoted, suggestion
from gridlab.files.contents import WorldFile
from gridlab.files.maps.reading import parse_plain_map
from gridlab.files.maps.symbols import read_meanings
from gridlab.files.saving import (
    MEGABYTE,
    as_text,
    check_size,
    naming,
    read_bytes,
    read_head,
    write_atomically,
)
from gridlab.files.toml_reading import parse_world
from gridlab.files.transitions import MAX_LIST_BYTES, parse_transitions, transitions_header
from gridlab.language import tr
from gridlab.shipped import RESOURCES
from gridlab.world import MDP
from gridlab.world.classics import classic
from gridlab.world.grid import World
from gridlab.world.listed import ListedMDP

MAX_WORLD_BYTES = 4 * MEGABYTE
FOLDERS = ("worlds", "mdps", "examples", "lessons")  # `worlds` has the grids

_MAP_KEY = re.compile(r"^[ \t\ufeff]*+(?:map|format|transitions|built_in)[ \t]*+=", re.MULTILINE)
# Python may call its variable `map` too, but a world file has no lists within that one.
_MAP_IN_CODE = re.compile(r"^[ \t\ufeff]*+map[ \t]*+=\s*+(?:\[\s*+\[|[\w.]++\()", re.MULTILINE)

Symbols = str | Mapping[str, str]


def load(source: Any, symbols: str = "") -> MDP:
    """The world with this built-in name, in this file, or of a Gymnasium environment that has `P`.
    `symbols`, such as "%=wall,P=start", says what a plain map's symbols mean."""
    if isinstance(source, str | os.PathLike):
        return read_world(source, symbols).world
    inner = getattr(source, "unwrapped", source)
    world = getattr(inner, "world", inner)  # gridlab's own environments have one
    return world if isinstance(world, MDP) else ListedMDP.from_gymnasium(source)


def read_world(source: Any, symbols: Symbols = "", as_draft: bool = False) -> WorldFile:
    """A file comes before a built-in of the same name. A draft's transitions may be unfinished."""
    path = Path(os.path.expanduser(source))  # noqa: PTH111 (pathlib's raises for an unknown user)
    if isinstance(source, str) and not os.path.isfile(path):  # noqa: PTH113 (as for a long name)
        name = source.strip().lower()
        for folder in FOLDERS:
            if name in _shipped(folder):
                return read_built_in(name, folder)
        if name.partition(":")[0] in _shipped("mdps"):
            return _with_option(name)
        if not path.suffix and len(path.parts) <= 1:
            raise _unknown(source, [name for folder in FOLDERS for name in _shipped(folder)])
    with naming(source):
        if path.suffix.lower() == ".gridrun":
            raise InputError(
                tr("It is a saved run, not a world. Open it in the window, or with load_run.")
            )
        if path.suffix.lower() == ".toml":
            return parse_world(as_text(read_bytes(path, MAX_WORLD_BYTES)), as_draft)
        if transitions_header(read_head(path)):
            return parse_transitions(as_text(read_bytes(path, MAX_LIST_BYTES)), as_draft)
        text = as_text(read_bytes(path, MAX_WORLD_BYTES), errors="replace")
        return parse_pasted(text, symbols, as_draft)


def _with_option(name: str) -> WorldFile:
    """Such as "gambler:heads=0.55"."""
    (kind, _, option), world = name.partition(":"), classic(name)
    usual = read_built_in(kind)
    return replace(usual, world=world.replace(name=f"{usual.world.name} ({option})"), source="")


def parse_pasted(text: str, symbols: Symbols = "", as_draft: bool = False) -> WorldFile:
    """A plain map, cells from a spreadsheet, or the text of a world file."""
    check_size(len(text), MAX_WORLD_BYTES)
    text = re.sub(r"(?m)^```\w*+\r?$", "", text)  # as copied from course notes in Markdown
    if _MAP_KEY.search(text) and not _MAP_IN_CODE.search(text):
        return parse_world(text, as_draft)
    if transitions_header(text):
        return parse_transitions(text, as_draft)
    return parse_plain_map(text, read_meanings(symbols) if isinstance(symbols, str) else symbols)


def built_in_names(folder: str = "worlds") -> list[str]:
    return list(_shipped(folder))


def read_built_in(name: str, folder: str = "worlds") -> WorldFile:
    return parse_world(_built_in_text(name, folder))


def built_in_title(name: str, folder: str = "worlds") -> str:
    """Its world's name, without the wait for a large world to be computed."""
    return str(tomllib.loads(_built_in_text(name, folder))["name"])


def _built_in_text(name: str, folder: str) -> str:
    shipped = _shipped(folder) | (_shipped("mdps") if folder == "worlds" else {})
    if name not in shipped:
        raise _unknown(name, list(shipped))
    return shipped[name].read_text(encoding="utf-8")


def world_to_toml(contents: WorldFile, table: str = "") -> str:
    """Keeps the comments and the layout of the text that `contents` was read from."""
    from gridlab.files.toml_writing import to_toml  # tomlkit is not needed to start

    return to_toml(contents, table)


def world_to_pasted(world: MDP) -> str:
    """Text from which `parse_pasted` gives the same world: just a map's rows, if they do."""
    if isinstance(world, World) and {*world.model_dump(exclude_defaults=True)} <= {"name", "map"}:
        return "\n".join(world.map) + "\n"
    return world_to_toml(WorldFile(world))


def write_world(path: str | Path, contents: WorldFile) -> str:
    """Returns the text that it wrote."""
    text = world_to_toml(contents)
    data = text.encode()
    with naming(path):
        check_size(len(data), MAX_WORLD_BYTES)  # or it could not be opened again
    write_atomically(path, data)
    return text


def has_changed(path: Path, text: str) -> bool:
    """Whether there is a file that holds something other than `text`, and so could be lost."""
    try:
        return as_text(read_bytes(path, MAX_WORLD_BYTES)).splitlines() != text.splitlines()
    except InputError:
        return os.path.exists(path)  # noqa: PTH110


def _shipped(folder: str) -> dict[str, Path]:
    """In the order for a menu. A number in front of a file's name only orders it."""
    place = RESOURCES / folder
    stems = {
        file.name.removesuffix(".toml"): file
        for file in (place.iterdir() if place.is_dir() else ())
        if file.name.endswith(".toml")
    }
    in_order = sorted(stems, key=lambda stem: (not stem.startswith("cliff"), stem))
    return {re.sub(r"^\d+-", "", stem): stems[stem] for stem in in_order}


def _unknown(name: str, known: list[str]) -> InputError:
    hint = suggestion(name, dict.fromkeys(known))
    return InputError(
        tr("There is no file or built-in world named {name}. {hint}", name=quoted(name), hint=hint)
    )
