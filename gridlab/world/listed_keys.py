"""What the file of a listed world says besides its transitions."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator

from gridlab.errors import InputError, first_fault, input_error, quoted
from gridlab.language import tr
from gridlab.world.mdp import Name
from gridlab.world.names import as_name
from gridlab.world.table import as_amount, check_limits
from gridlab.world.table_faults import LEEWAY


def _name(value: object) -> Name:
    if (name := as_name(value)) is None:
        raise InputError(
            tr(
                "A name is short text, a whole number or a list of whole numbers, not {value}",
                value=quoted(value),
            )
        )
    return name


_Name = Annotated[Any, BeforeValidator(_name)]
_Text = Annotated[str, Field(strict=True, max_length=200)]
_Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]


class KeyFault(InputError):
    def __init__(self, message: str, key: str | int = "") -> None:
        super().__init__(message)
        self.key = key


class ListedKeys(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: _Text = ""
    gamma: Annotated[_Number, Field(ge=0, le=1)] = 1.0
    start: _Name | None = None
    starts: tuple[tuple[_Name, float], ...] = ()
    axes: tuple[_Text, ...] = ()  # the names of a state's parts
    action_axis: _Text = ""  # what an action that is a number counts
    states: tuple[_Name, ...] = ()
    actions: tuple[_Name, ...] = ()
    places: tuple[tuple[_Name, _Number, _Number], ...] = ()  # of states in the graph

    @classmethod
    def of(cls, keys: Mapping[str, Any], other_keys: Iterable[str] = ()) -> Self:
        """`other_keys` may stand beside these, and are suggested for a misspelt one."""
        try:
            return cls.model_validate({key: it for key, it in keys.items() if it is not None})
        except ValidationError as error:
            message = str(input_error(error, [*cls.model_fields, *other_keys]))
            raise KeyFault(message, first_fault(error)["loc"][0]) from None

    @field_validator("starts", mode="before")
    @classmethod
    def _read_chances(cls, starts: Any) -> object:
        try:
            pairs = starts.items() if isinstance(starts, Mapping) else starts
            read = [(name, as_amount(chance), chance) for name, chance in pairs]
        except (TypeError, ValueError):
            raise InputError(
                tr("must be a list of [state, probability], not {value}", value=quoted(starts))
            ) from None
        for name, chance, given in read:
            if not chance >= 0:
                raise InputError(
                    tr(
                        "The probability of {name} must be from 0 to 1, not {value}",
                        name=quoted(name),
                        value=quoted(given),
                    )
                )
        if read and abs((total := sum(chance for _, chance, _ in read)) - 1) > LEEWAY:
            raise InputError(tr("The probabilities add up to {sum:.6g}, not 1.", sum=total))
        return [(name, chance) for name, chance, _ in read]

    @field_validator("places", mode="before")
    @classmethod
    def _list_places(cls, places: Any) -> object:
        if isinstance(places, Mapping):
            return [(name, *(round(float(it), 3) for it in at)) for name, at in places.items()]
        return places

    @field_validator("states", "actions")
    @classmethod
    def _check_distinct(cls, names: tuple[Name, ...]) -> tuple[Name, ...]:
        check_limits(states=len(names))
        if len(set(names)) < len(names):
            twice = Counter(names).most_common(1)[0][0]
            raise InputError(tr("{name} is listed twice", name=quoted(twice)))
        return names
