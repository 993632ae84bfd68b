"""A figure's options, declared once for the export dialog, the command line and `gridlab.plot`."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Literal, NamedTuple, Self

from gridlab.errors import InputError, quoted, suggestion
from gridlab.language import later, tr
from gridlab.methods.parameters import Parameter

FigureKind = Literal["map", "curve"]
Pair = tuple[float | None, float | None]  # None leaves that one to gridlab

FORMATS = {
    "pdf": later("PDF document (*.pdf)"),
    "png": later("PNG picture (*.png)"),
    "svg": later("SVG drawing (*.svg)"),
}
LAYERS = {
    "values": later("State values"),
    "action-values": later("Action values"),
    "visits": later("Visit counts"),
    "policy": later("Policy"),
    "route": later("Route"),
    "agent": later("Agent and marks"),
    "sweeps": later("Earlier sweeps"),
}
COLORED_LAYERS = ("values", "action-values", "visits")  # a map has room for one of these
BLANK = "blank"
LONGEST_TEXT = 300
CM_PER_INCH = 2.54

_DECIMALS = Parameter("decimals", "", "", "", None, (0, 6), whole=True)
_TEXT_SIZE = Parameter("text_size", "", "", "", None, (6, 36))


def _read_size(value: object) -> Pair:
    """(6, 4), "6x4", "16x9cm", or a width alone."""
    is_metric = isinstance(value, str) and "cm" in value.lower()
    if isinstance(value, str):
        value = re.split("[x×,]", re.sub("cm|inches|inch|in", "", value.lower()))
    if isinstance(value, Real) or (isinstance(value, list) and len(value) == 1):
        value = [*(value if isinstance(value, list) else [value]), None]
    inches = [it and it / (CM_PER_INCH if is_metric else 1) for it in _read_pair("size", value)]
    if not all(side is None or 2 <= side <= 30 for side in inches):
        raise InputError(tr("Each side must be from 2 to 30 inches (5.1 to 76 cm)"))
    return inches[0], inches[1]


def _range_reader(key: str) -> Callable[[object], Pair]:
    def read(value: object) -> Pair:
        low, high = _read_pair(key, value.split(",") if isinstance(value, str) else value)
        if low is not None and high is not None:
            check_range(key, low, high)
        return low, high

    return read


def check_range(key: str, low: float, high: float) -> None:
    if not high - low > 1e-9 * max(abs(low), abs(high), 1e-3):
        raise InputError(
            tr("{key} must rise, but goes from {low:g} to {high:g}", key=key, low=low, high=high)
        )


def _read_pair(key: str, value: object) -> Pair:
    parts = list(value) if isinstance(value, Iterable) else []
    if len(parts) != 2:
        raise InputError(
            tr("{key} must be two numbers, as in {example}", key=key, example=OPTIONS[key].example)
        )
    number = Parameter(key, "", "", "", None, (-1e15, 1e15), optional=True)
    first, second = (
        None if it is None or str(it).strip() in ("", "auto") else float(number.read(it) or 0)
        for it in parts
    )
    return first, second


def _read_text(value: object) -> str:
    if len(text := str(value)) > LONGEST_TEXT:
        raise InputError(tr("A title or caption has at most {most} characters", most=LONGEST_TEXT))
    return text


def _read_layers(value: object) -> tuple[str, ...]:
    parts = value if isinstance(value, list | tuple | set) else str(value).split(",")
    names = [name for it in parts if (name := str(it).strip().lower().replace("_", "-"))]
    for name in names:
        if name not in LAYERS and names != [BLANK]:
            hint = tr("It stands alone.") if name == BLANK else suggestion(name, [*LAYERS, BLANK])
            raise InputError(
                tr("Cannot draw the layer {name}. {hint}", name=quoted(name), hint=hint)
            )
    if len(colored := [name for name in COLORED_LAYERS if name in names]) > 1:
        raise InputError(
            tr("A map shows {one} or {other}, not both", one=colored[0], other=colored[1])
        )
    return tuple(name for name in LAYERS if name in names)


class Option(NamedTuple):
    title: str
    help: str
    example: str  # as it is typed on the command line
    read: Callable[[object], object]  # takes a Python value or typed text
    kinds: tuple[FigureKind, ...] = ("map", "curve")
    parts: tuple[str, ...] = ()  # of a pair, the name of each


# fmt: off
OPTIONS = {
    "title": Option(
        later("Title"), later("The first line. By default, the world's name."),
        '"My maze"', _read_text),
    "caption": Option(
        later("Caption"), later("The small line under the title. By default, what was run."),
        '"Sarsa, 500 episodes"', _read_text),
    "size": Option(
        later("Size (inches)"),
        later("Width and height in inches, or write cm after them. A width alone will do."),
        "6x4", _read_size, parts=(later("width"), later("height"))),
    "text_size": Option(
        later("Text size"), later("In points. By default, 10."),
        "12", _TEXT_SIZE.read),
    "decimals": Option(
        later("Decimals"), later("Of the numbers in the cells, or on the y axis."),
        "2", _DECIMALS.read),
    "x_range": Option(
        later("x axis"), later("Where the x axis begins and ends. Either end may be left out."),
        "0,500", _range_reader("x_range"), ("curve",), (later("from"), later("to"))),
    "y_range": Option(
        later("y axis"), later("Where the y axis begins and ends. Either end may be left out."),
        "-100,0", _range_reader("y_range"), ("curve",), (later("from"), later("to"))),
    "layers": Option(
        later("Layers"), later("What is drawn on the map. With none, the map is blank."),
        "values,policy,route", _read_layers, ("map",)),
    "focus": Option(
        later("State in focus"), later("Where not all states can be drawn, those around this one."),
        '"(2,2,4,1)"', lambda state: state, ("map",)),
}
# fmt: on


@dataclass(frozen=True)
class FigureOptions:
    """Checked values. None stands for what suits the figure."""

    title: str | None = None
    caption: str | None = None
    size: Pair = (None, None)  # in inches
    text_size: float = 10
    decimals: int | None = None
    x_range: Pair = (None, None)
    y_range: Pair = (None, None)
    layers: tuple[str, ...] | None = None
    focus: object = None  # a state's name

    @classmethod
    def of(cls, **given: object) -> Self:
        for key in given.keys() - OPTIONS.keys():
            hint = suggestion(key, OPTIONS)
            raise InputError(tr("Unknown option {name}. {hint}", name=quoted(key), hint=hint))
        read = {key: OPTIONS[key].read(it) for key, it in given.items() if it is not None}
        return cls(**read)  # type: ignore[arg-type]


def format_of(path: str | Path) -> str:
    if (suffix := Path(path).suffix.lower()[1:]) not in FORMATS:
        raise InputError(tr("{path}: a picture's name must end in .pdf, .png or .svg", path=path))
    return suffix
