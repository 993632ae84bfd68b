"""The Learn view's two layouts. The choice follows the window and the world, never the method.

        under                                  beside
    ┌────┬──────────────┬─────┐       ┌────┬───────┬─────────┬─────┐
    │set-│     map      │side │       │set-│ map A │ updates │side │
    │ting├───────┬──────┤pan- │       │ting│       ├─────────┤pan- │
    │s   │update │ plot │els  │       │s   │ map B │  plot   │els  │
    └────┴───────┴──────┴─────┘       └────┴───────┴─────────┴─────┘

All lengths here are in ems.
"""

from typing import Literal, NamedTuple

Place = Literal["right", "left", "with the updates"]

CARD_EDGES = 2, 11  # the width and height of the map card that its tools and notices take
RULERS = 1.6, 3.4  # the same for each map's numbers and caption
NARROWEST_UNDER = 46  # of the middle, with the update and the plot side by side
NARROWEST_BESIDE, NARROWEST_FOR_A_PAIR = 52, 84  # of the middle, before the side panels give way
UPDATE_WIDTHS = 31, 46  # in the least, a formula stands on one line
MOST_FOR_DETAILS = 0.5  # of the width, beside the maps
NARROWEST_MAP = 31  # with the tools of any method
WORTH_TURNING = 1.15  # how much larger a lone map must get, for the details to go beside it


class Room(NamedTuple):
    width: float  # without the settings
    height: float
    side: float  # the width that the side panels want, or 0
    has_settings: bool
    is_presenting: bool


class Layout(NamedTuple):
    is_beside: bool
    side_panels: Place
    details: float  # the updates and the plot together: their width if beside, or else height
    updates: float  # their share of the other length
    is_plot_aside: bool  # whether it is too narrow for both, so that the plot joins the panels
    are_maps_abreast: bool
    cell: float  # the side of a map's cell


def choose_layout(room: Room, shape: tuple[float, float], maps: int) -> Layout:
    """`shape` is a map's width and height, in cells."""
    beside = _beside(room, shape, maps)
    if maps > 1:
        return beside
    under = _under(room, shape)
    has_room = beside.side_panels == "right" and room.width - room.side >= NARROWEST_BESIDE
    return beside if has_room and beside.cell > WORTH_TURNING * under.cell else under


def largest_cell(
    width: float, height: float, shape: tuple[float, float], maps: int
) -> tuple[float, bool]:
    """Its side in a map card of this size, and whether the maps then stand abreast."""
    width, height = width - CARD_EDGES[0], height - CARD_EDGES[1]

    def cell(width: float, height: float) -> float:
        return min((width - RULERS[0]) / shape[0], (height - RULERS[1]) / shape[1])

    stacked, abreast = cell(width, height / maps), cell(width / maps, height)
    return max(stacked, abreast), abreast > stacked


def _under(room: Room, shape: tuple[float, float]) -> Layout:
    is_crowded = room.has_settings and room.width - room.side < NARROWEST_UNDER
    width = room.width - room.side * (not is_crowded)
    details = _between(13 if room.is_presenting else 16.5, 0.34 * room.height, 22)
    update = _between(UPDATE_WIDTHS[0], (0.58 if room.is_presenting else 0.46) * width, 60)
    is_plot_aside = width < NARROWEST_UNDER and (room.has_settings or room.side > 0)
    cell, _ = largest_cell(width, room.height - details, shape, 1)
    place: Place = "left" if is_crowded else "right"
    return Layout(False, place, details, min(update / width, 0.62), is_plot_aside, False, cell)


def _beside(room: Room, shape: tuple[float, float], maps: int) -> Layout:
    is_crowded = maps > 1 and room.width - room.side < NARROWEST_FOR_A_PAIR
    width = room.width - room.side * (not is_crowded)
    wanted = UPDATE_WIDTHS[0] + 3 * (maps > 1), UPDATE_WIDTHS[1]  # two curves have more labels
    spare = min(MOST_FOR_DETAILS * width, max(width - NARROWEST_MAP, 0.4 * width))
    least, most = (min(ems, spare) for ems in wanted)
    cell, is_abreast = largest_cell(width - least, room.height, shape, maps)
    used = (cell * shape[0] + RULERS[0]) * (maps if is_abreast else 1) + 3 * CARD_EDGES[0]
    details = _between(least, width - used, max(least, min(most, 0.45 * width)))
    place: Place = "with the updates" if is_crowded else "right"
    updates = 0.58 if maps > 1 and not room.is_presenting else 0.68
    return Layout(True, place, details, updates, False, is_abreast, cell)


def _between(least: float, value: float, most: float) -> float:
    return min(max(least, value), most)
