"""Opens and saves worlds: files of any kind, pasted text, and those that come with gridlab."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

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
    write_atomically,
)
from gridlab.files.toml_reading import parse_world
from gridlab.language import tr
from gridlab.shipped import RESOURCES
from gridlab.world.grid import World

MAX_WORLD_BYTES = 4 * MEGABYTE
FOLDERS = ("worlds", "examples", "lessons")

_MAP_KEY = re.compile(r"^[ \t\ufeff]*+(?:map|format)[ \t]*+=", re.MULTILINE)
# Python may call its variable `map` too, but a world file has no lists within that one.
_MAP_IN_CODE = re.compile(r"^[ \t\ufeff]*+map[ \t]*+=\s*+(?:\[\s*+\[|[\w.]++\()", re.MULTILINE)

Symbols = str | Mapping[str, str]


def load(source: str | Path, symbols: str = "") -> World:
    """The world with this built-in name, or in this file. `symbols`, such as "%=wall,P=start",
    says what a plain map's symbols mean."""
    return read_world(source, symbols).world


def read_world(source: str | Path, symbols: Symbols = "") -> WorldFile:
    """A file comes before a built-in of the same name."""
    path = Path(os.path.expanduser(source))  # noqa: PTH111 (pathlib's raises for an unknown user)
    if isinstance(source, str) and not os.path.isfile(path):  # noqa: PTH113 (as for a long name)
        name = source.strip().lower()
        for folder in FOLDERS:
            if name in _shipped(folder):
                return read_built_in(name, folder)
        if not path.suffix and len(path.parts) <= 1:
            raise _unknown(source, [name for folder in FOLDERS for name in _shipped(folder)])
    with naming(source):
        if path.suffix.lower() == ".gridrun":
            raise InputError(
                tr("It is a saved run, not a world. Open it in the window, or with load_run.")
            )
        data = read_bytes(path, MAX_WORLD_BYTES)
        if path.suffix.lower() == ".toml":
            return parse_world(as_text(data))
        return parse_pasted(as_text(data, errors="replace"), symbols)


def parse_pasted(text: str, symbols: Symbols = "") -> WorldFile:
    """A plain map, cells from a spreadsheet, or the text of a world file."""
    check_size(len(text), MAX_WORLD_BYTES)
    text = re.sub(r"(?m)^```\w*+\r?$", "", text)  # as copied from course notes in Markdown
    if _MAP_KEY.search(text) and not _MAP_IN_CODE.search(text):
        return parse_world(text)
    return parse_plain_map(text, read_meanings(symbols) if isinstance(symbols, str) else symbols)


def built_in_names(folder: str = "worlds") -> list[str]:
    return list(_shipped(folder))


def read_built_in(name: str, folder: str = "worlds") -> WorldFile:
    shipped = _shipped(folder)
    if name not in shipped:
        raise _unknown(name, list(shipped))
    with naming(name):
        return parse_world(shipped[name].read_text(encoding="utf-8"))


def world_to_toml(contents: WorldFile) -> str:
    """Keeps the comments and the layout of the text that `contents` was read from."""
    from gridlab.files.toml_writing import to_toml  # tomlkit is not needed to start

    return to_toml(contents)


def world_to_pasted(world: World) -> str:
    """Text from which `parse_pasted` gives the same map and rules: just the rows, if they do."""
    rows = "\n".join(world.map) + "\n"
    is_plain = world.model_dump(exclude_defaults=True).keys() <= {"name", "map"}
    return rows if is_plain else world_to_toml(WorldFile(world))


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
