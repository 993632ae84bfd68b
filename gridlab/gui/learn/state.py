"""What the Learn view remembers while its widgets are made again. See `ViewState`."""

from dataclasses import dataclass, field

from gridlab.gui.learn.scenes import Layer
from gridlab.pictures.map.grid import FITTED, MapZoom


@dataclass
class LearnState:
    zoom: MapZoom = FITTED
    layer: Layer | None = None  # the user's choice, for methods of `layer_kind`
    layer_kind: str = ""
    route_gamma: float | None = None
    shows_difference: bool = False  # between a pair's tables
    latest_panels: list[str] = field(default_factory=lambda: ["settings"])  # the front tab first
    open_folds: dict[str, bool] = field(default_factory=dict)
    # Large type leaves less room, so presentation mode has its own choice of these panels.
    panels_by_mode: dict[bool, dict[str, bool]] = field(default_factory=dict)
