"""The one exception that means "your input is at fault", and how validation ends in it."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any

from pydantic import ValidationError

from gridlab.language import later, tr


class InputError(ValueError):
    """Bad input. The message names the cause and the place, and is fit to show as it is."""


_COMPLAINTS = {
    "missing": later("{key} is missing"),
    "greater_than_equal": later("{key} must be at least {ge:g}, not {input}"),
    "less_than_equal": later("{key} must be at most {le:g}, not {input}"),
    "finite_number": later("{key} must be a finite number, not {input}"),
    "float_type": later("{key} must be a number, not {input}"),
    "int_type": later("{key} must be a whole number, not {input}"),
    "bool_type": later("{key} must be true or false, not {input}"),
    "string_type": later("{key} must be text in quotes, not {input}"),
    "string_too_long": later("{key} is longer than {max_length} characters"),
    "tuple_type": later("{key} must be a list in square brackets, not {input}"),
    "dict_type": later("{key} must be a table, not {input}"),
    "model_type": later("{key} must be a table, not {input}"),
    "literal_error": later("{key} must be {expected}, not {input}"),
}


def quoted(value: object) -> str:
    """A user's value, short enough for a message."""
    text = repr(value)
    return text if len(text) <= 40 else text[:39] + "…"


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence to follow "unknown word": the nearest known one, or else all of them."""
    known = list(known)
    if near := get_close_matches(word[:100].lower(), known, n=1, cutoff=0.7):
        return tr("Did you mean {name}?", name=near[0])
    return tr("Choose from: {names}.", names=", ".join(known))


def first_fault(error: ValidationError) -> Mapping[str, Any]:
    """A misspelt key also makes the right one missing, and is the better thing to report."""
    return min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")


def input_error(
    error: ValidationError, keys: Iterable[str], inner_keys: Iterable[str] = ()
) -> InputError:
    """What pydantic found, in our own words. `inner_keys` are those of the tables within."""
    fault = first_fault(error)
    key = ".".join(str(part) for part in fault["loc"])
    context = fault.get("ctx", {})
    if fault["type"] == "extra_forbidden":
        *tables, name = fault["loc"]
        hint = suggestion(str(name), inner_keys if tables else keys)
        return InputError(tr("Unknown key {key}. {hint}", key=quoted(key), hint=hint))
    if complaint := _COMPLAINTS.get(fault["type"]):
        return InputError(tr(complaint, key=key, input=quoted(fault["input"]), **context))
    cause = str(context.get("error", fault["msg"]))
    return InputError(f"{key}: {cause}" if key else cause)
