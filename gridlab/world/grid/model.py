"""The World: a map and its rules. It is valid once made, and never changes."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, reduce
from itertools import accumulate, product
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from gridlab.errors import InputError, first_fault, input_error, quoted
from gridlab.language import tr
from gridlab.world.dynamics import Dynamics
from gridlab.world.grid.changes import MAX_CHANGES, ScheduledChange, due_in_order
from gridlab.world.grid.detours import slip_and_wind
from gridlab.world.grid.dynamics import build_dynamics
from gridlab.world.grid.fields import (
    MAX_SIDE,
    ActionNames,
    Cell,
    Fences,
    Fraction,
    Name,
    Noise,
    Rows,
    Switch,
    Tiles,
    Wind,
)
from gridlab.world.grid.moves import ACTIONS, Moves, common_orders, numbered
from gridlab.world.grid.rules import GRID_RULES
from gridlab.world.grid.tiles import (
    BUILT_IN_TILES,
    FLOOR,
    START,
    WALL,
    Reward,
    Tile,
    is_goal,
    is_hazard,
)
from gridlab.world.mdp import MDP, NEVER, Action
from gridlab.world.rule import Rule


@lru_cache(maxsize=32)
def _mask(rows: tuple[str, ...], symbols: str) -> NDArray[np.bool_]:
    wanted = np.zeros(128, dtype=bool)
    wanted[list(symbols.encode())] = True
    return wanted[np.frombuffer("".join(rows).encode(), dtype=np.uint8)]


@lru_cache(maxsize=4)
def _cells(height: int, width: int) -> tuple[Cell, ...]:
    return tuple(product(range(height), range(width)))


class World(BaseModel, MDP):
    """Make one with `World.of`, which turns every fault into an InputError."""

    model_config = ConfigDict(frozen=True, extra="forbid", serialize_by_alias=True)
    rules: ClassVar[Mapping[str, Rule]] = GRID_RULES

    name: Name = ""
    map: Rows
    gamma: Fraction = 1.0
    step_reward: Reward = -1.0
    bump_reward: Reward | None = None
    step_noise: Noise = 0.0
    moves: Moves = "four"
    # The key `actions`: their names from 0 up. None stands for the usual order.
    numbering: ActionNames | None = Field(default=None, alias="actions")
    slip: Fraction = 0.0
    wind: Wind | None = None
    gusts: Switch = False
    fences: Fences = ()
    tiles: Tiles = Field(default_factory=dict)
    changes: tuple[ScheduledChange, ...] = ()  # those that are still to come

    @classmethod
    def of(cls, map: object, **rules: Any) -> Self:
        """`map` is a sequence of rows, or one text with a row to a line or between slashes."""
        try:
            return cls.model_validate({"map": map, **rules})
        except ValidationError as error:
            raise world_error(error) from None

    def replace(self, **keys: Any) -> Self:
        """Other moves are numbered in the usual order, unless `actions` is given too."""
        kept = dict(self)
        numbering = kept.pop("numbering")
        if keys.get("moves", self.moves) == self.moves:
            kept["actions"] = numbering
        return self.of(**kept | keys)

    @property
    def next_change(self) -> tuple[int, int]:
        """The step and the episode at which a run must stop to look for a change, or NEVER."""
        steps, episodes = zip((NEVER, NEVER), *(it.moment for it in self.changes), strict=True)
        return min(steps), min(episodes)

    def after(self, steps: int, episodes: int, lengths: np.ndarray | None = None) -> "World":
        """With the changes made that are due by then. It is this very world if none is."""
        due = due_in_order(self.changes, steps, episodes, lengths)
        return _with_changes_made(self, due) if due else self

    def stretches(self) -> list["World"]:
        in_order = sorted(self.changes, key=lambda change: change.moment)
        return list(accumulate(in_order, World.changed_by, initial=self.without_schedule()))

    def without_schedule(self) -> Self:
        return self.model_copy(update={"changes": ()}) if self.changes else self

    def essentials(self, with_schedule: bool = True) -> object:
        return dict(self) | {
            "name": "",
            "gamma": 1,
            "changes": self.changes if with_schedule else (),
        }

    @property
    def step_rewards(self) -> tuple[float, ...]:
        on_the_way = [tile.reward for tile in self.tiles_in_use.values() if tile.then != "end"]
        return self.step_reward, *(it for it in (self.bump_reward, *on_the_way) if it is not None)

    def changed_by(self, change: ScheduledChange) -> Self:
        """With the keys that `change` sets, and no schedule."""
        tiles = self.tiles | (change.tiles or {})
        return self.replace(**change.rules | {"tiles": tiles, "changes": ()})

    def __repr__(self) -> str:
        name = f" {self.name!r}" if self.name else ""
        slip = f", slip {self.slip:.3g}" if self.slip else ""
        changes = "".join(f", a change {change.when}" for change in self.changes[:3])
        size = f"{self.height}x{self.width}"
        return f"<World{name}: {size}, {self.moves} moves{slip}, γ {self.gamma:g}{changes}>"

    __str__ = __repr__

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
        """In the order of their numbers, which is that of a table's columns."""
        return numbered(self.moves, self.numbering)

    @property
    def table_layout(self) -> tuple[tuple[int, int], tuple[Action, ...]]:
        """Where this is equal, a table of one world can serve in the other."""
        return self.shape, self.actions

    @property
    def dynamics(self) -> Dynamics:
        return build_dynamics(self)

    @property
    def allowed(self) -> NDArray[np.bool_]:
        return self.has_actions[:, None].repeat(len(self.actions), axis=1)

    @property
    def state_names(self) -> tuple[Cell, ...]:
        return _cells(*self.shape)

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
    def has_actions(self) -> NDArray[np.bool_]:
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

    @property
    def start_chances(self) -> NDArray[np.float64]:
        return np.full(len(self.starts), 1 / len(self.starts))

    def logged_name(self, state: int) -> str:
        return str(state)

    def action_orders(self) -> list[tuple[int, ...]]:
        return common_orders(self.moves, self.actions)

    def detour(self, state: int, action: int, landed: int) -> str:
        return slip_and_wind(self, state, action, landed)

    def _symbols(self, test: Callable[[str, Tile], bool]) -> str:
        return "".join(symbol for symbol, tile in self.palette.items() if test(symbol, tile))

    @field_validator("numbering")
    @classmethod
    def _check_numbering(
        cls, names: tuple[str, ...] | None, so_far: ValidationInfo
    ) -> tuple[str, ...] | None:
        usual = tuple(action.name for action in ACTIONS[so_far.data.get("moves", "four")])
        if names is not None and sorted(names) != sorted(usual):
            raise InputError(tr("must name each of these once: {names}", names=", ".join(usual)))
        return None if names == usual else names

    @field_validator("tiles")
    @classmethod
    def _complete_tiles(cls, tiles: dict[str, Tile]) -> dict[str, Tile]:
        complete = {}
        for symbol, tile in tiles.items():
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
        for fence in self.fences:
            if not all(map(self.contains, fence)):
                raise InputError(tr("The fence {cells} is outside the map", cells=quoted(fence)))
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
        if self.changes:
            self._check_changes()
        return self

    def _check_changes(self) -> None:
        if len(self.changes) > MAX_CHANGES:
            raise InputError(tr("A world has at most {most} changes", most=MAX_CHANGES))
        # Whether a step or an episode comes first depends on the run, so both orders must work.
        steps_first = sorted(self.changes, key=lambda change: change.moment)
        episodes_first = sorted(self.changes, key=lambda change: change.moment[::-1])
        for order in [steps_first] + [episodes_first] * (episodes_first != steps_first):
            world = self
            for change in order:
                try:
                    world = world.changed_by(change)
                    if world.table_layout != self.table_layout:
                        raise InputError(tr("It must keep the map's size and the moves"))
                except InputError as error:
                    raise InputError(
                        tr("The change {when}: {cause}", when=change.when, cause=error)
                    ) from None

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


WORLD_KEYS = tuple(field.alias or name for name, field in World.model_fields.items())


def world_error(error: ValidationError, other_keys: Iterable[str] = ()) -> InputError:
    """`other_keys` may stand beside the world's own, and are suggested for a misspelt one."""
    in_tile = "tiles" in first_fault(error)["loc"][:-1]
    inner_keys = Tile.model_fields if in_tile else ScheduledChange.model_fields
    return input_error(error, [*WORLD_KEYS, *other_keys], inner_keys)


@lru_cache(maxsize=2 * MAX_CHANGES)
def _with_changes_made(world: World, due: tuple[int, ...]) -> World:
    """Cached, because every run of a comparison meets the same changes."""
    changed = reduce(World.changed_by, (world.changes[place] for place in due), world)
    waiting = tuple(it for place, it in enumerate(world.changes) if place not in due)
    return changed.model_copy(update={"changes": waiting})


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
        world.contains(target) and world.has_actions[world.state(target)]
    ):
        raise InputError(
            tr(
                "Tile {symbol} jumps to ({row},{column}), where the agent cannot stand",
                symbol=symbol,
                row=target[0],
                column=target[1],
            )
        )
