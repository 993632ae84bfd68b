"""The World: a map and its rules. It is valid once made, and never changes."""

from collections.abc import Callable
from functools import lru_cache
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from gridlab.errors import InputError, input_error, quoted
from gridlab.language import tr
from gridlab.world.moves import ACTIONS, Action, Moves
from gridlab.world.tiles import (
    BUILT_IN_TILES,
    FLOOR,
    START,
    TILE_SYMBOLS,
    WALL,
    Number,
    Reward,
    Tile,
    is_goal,
    is_hazard,
)

MAX_SIDE = 256

Cell = tuple[int, int]
Fraction = Annotated[Number, Field(ge=0, le=1)]
Wind = Annotated[int, Field(strict=True, ge=-MAX_SIDE, le=MAX_SIDE)]


@lru_cache(maxsize=32)
def _mask(rows: tuple[str, ...], symbols: str) -> NDArray[np.bool_]:
    wanted = np.zeros(128, dtype=bool)
    wanted[list(symbols.encode())] = True
    return wanted[np.frombuffer("".join(rows).encode(), dtype=np.uint8)]


class World(BaseModel):
    """Make one with `World.of`, which turns every fault into an InputError."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: Annotated[str, Field(strict=True, max_length=200)] = ""
    map: tuple[str, ...]
    gamma: Fraction = 1.0
    step_reward: Reward = -1.0
    bump_reward: Reward | None = None
    step_noise: Annotated[Reward, Field(ge=0)] = 0.0
    moves: Moves = "four"
    slip: Fraction = 0.0
    wind: tuple[Wind, ...] | None = None
    gusts: Annotated[bool, Field(strict=True)] = False
    tiles: dict[str, Tile] = Field(default_factory=dict)

    @classmethod
    def of(cls, map: object, **rules: Any) -> Self:
        """`map` is a sequence of rows, or one text with a row to a line or between slashes."""
        try:
            return cls.model_validate({"map": map, **rules})
        except ValidationError as error:
            raise input_error(error, cls.model_fields, Tile.model_fields) from None

    def replace(self, **changes: Any) -> Self:
        return self.of(**{**dict(self), **changes})

    def __hash__(self) -> int:
        return hash(self.map)

    @property
    def height(self) -> int:
        return len(self.map)

    @property
    def width(self) -> int:
        return len(self.map[0])

    @property
    def shape(self) -> tuple[int, int]:
        return self.height, self.width

    @property
    def size(self) -> int:
        """The number of states, walls included."""
        return self.height * self.width

    @property
    def actions(self) -> tuple[Action, ...]:
        return ACTIONS[self.moves]

    def state(self, cell: Cell) -> int:
        return cell[0] * self.width + cell[1]

    def cell(self, state: int) -> Cell:
        return divmod(int(state), self.width)

    def contains(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.height and 0 <= cell[1] < self.width

    def symbol(self, state: int) -> str:
        row, column = self.cell(state)
        return self.map[row][column]

    @property
    def palette(self) -> dict[str, Tile]:
        """Every tile that the map may use: G, C, H and the world's own."""
        return BUILT_IN_TILES | self.tiles

    @property
    def tiles_in_use(self) -> dict[str, Tile]:
        text = "".join(self.map)
        return {symbol: tile for symbol, tile in self.palette.items() if symbol in text}

    def mask(self, symbols: str) -> NDArray[np.bool_]:
        """For each state, whether it shows one of `symbols`."""
        return _mask(self.map, symbols).copy()

    @property
    def acts(self) -> NDArray[np.bool_]:
        """For each state, whether the agent can stand and act there."""
        return self.mask(FLOOR + START + self._symbols(lambda _, tile: tile.holds_agent))

    @property
    def goals(self) -> NDArray[np.bool_]:
        return self.mask(self._symbols(is_goal))

    @property
    def hazards(self) -> NDArray[np.bool_]:
        return self.mask(self._symbols(is_hazard))

    @property
    def starts(self) -> NDArray[np.intp]:
        """The states in which an episode may begin, all equally likely."""
        marked = np.flatnonzero(self.mask(START))
        return marked if marked.size else np.flatnonzero(self.mask(FLOOR))

    def _symbols(self, test: Callable[[str, Tile], bool]) -> str:
        return "".join(symbol for symbol, tile in self.palette.items() if test(symbol, tile))

    @field_validator("map", mode="before")
    @classmethod
    def _split_rows(cls, map: object) -> object:
        if isinstance(map, str):
            return map.replace("/", "\n").split()
        if not isinstance(map, list | tuple):
            raise InputError(tr("must be rows of text, not {value}", value=quoted(map)))
        return map

    @field_validator("tiles")
    @classmethod
    def _complete_tiles(cls, tiles: dict[str, Tile]) -> dict[str, Tile]:
        complete = {}
        for symbol, tile in tiles.items():
            if len(symbol) != 1 or symbol not in TILE_SYMBOLS:
                raise InputError(
                    tr(
                        "a tile's name is one letter or digit other than S, not {name}",
                        name=quoted(symbol),
                    )
                )
            if built_in := BUILT_IN_TILES.get(symbol):
                tile = built_in.model_copy(update=tile.model_dump(exclude_defaults=True))
            if tile != built_in:
                complete[symbol] = tile
        return complete

    @model_validator(mode="after")
    def _check(self) -> Self:
        self._check_shape()
        self._check_symbols()
        for symbol, tile in self.tiles_in_use.items():
            check_jump(self, symbol, tile)
        if not self.starts.size:
            raise InputError(tr("The map needs a start or a floor cell to begin in"))
        if self.slip and self.moves == "line":
            raise InputError(tr('slip must be 0 when moves is "line": there is no side to slip to'))
        if self.wind is not None and len(self.wind) != self.width:
            raise InputError(
                tr(
                    "wind has {count} numbers, but the map has {width} columns",
                    count=len(self.wind),
                    width=self.width,
                )
            )
        return self

    def _check_shape(self) -> None:
        if not any(self.map):
            raise InputError(tr("The map is empty"))
        if max(self.shape) > MAX_SIDE:
            raise InputError(
                tr(
                    "The map is {rows}x{columns}, and the limit is {limit}x{limit}",
                    rows=self.height,
                    columns=self.width,
                    limit=MAX_SIDE,
                )
            )
        for row, text in enumerate(self.map):
            if len(text) != self.width:
                raise InputError(
                    tr(
                        "The map is ragged: row {row} has {length} cells, but row 0 has {width}",
                        row=row,
                        length=len(text),
                        width=self.width,
                    )
                )

    def _check_symbols(self) -> None:
        known = "".join([FLOOR, WALL, START, *self.palette])
        for row, text in enumerate(self.map):
            if (column := len(text) - len(text.lstrip(known))) < len(text):
                raise InputError(
                    tr(
                        "Unknown tile {symbol} at row {row}, column {column} of the map",
                        symbol=quoted(text[column]),
                        row=row,
                        column=column,
                    )
                )


def check_sides(rows: int, columns: int) -> None:
    """Of a world that is about to be made."""
    if not (1 <= rows <= MAX_SIDE and 1 <= columns <= MAX_SIDE and rows * columns > 1):
        raise InputError(
            tr(
                "The size must be from 1x2 to {limit}x{limit}, not {rows}x{columns}",
                limit=MAX_SIDE,
                rows=quoted(rows),
                columns=quoted(columns),
            )
        )


def check_jump(world: World, symbol: str, tile: Tile) -> None:
    if isinstance(target := tile.then, tuple) and not (
        world.contains(target) and world.acts[world.state(target)]
    ):
        raise InputError(
            tr(
                "Tile {symbol} jumps to ({row},{column}), where the agent cannot stand",
                symbol=symbol,
                row=target[0],
                column=target[1],
            )
        )


def check_world(world: object) -> None:
    """For what a script passes, which is often the world's name."""
    if not isinstance(world, World):
        raise InputError(tr("Expected a world from gridlab.load, not {it}", it=quoted(world)))
