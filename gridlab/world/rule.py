"""A setting of a world that a flag can set and a comparison can sweep."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Rule:
    """It is an attribute of the world, and a key of `replace`."""

    title: str
    help: str
    default: float | str | None
    usual_values: tuple[float | str, ...]  # to begin a sweep with
    limits: tuple[float, float] | None = None  # None where it takes only words
    step: float = 1  # of a spin box's arrows
    words: Mapping[str, str] = field(default_factory=dict)  # each with its text on a plot
