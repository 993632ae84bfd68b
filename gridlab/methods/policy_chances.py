"""A policy's probabilities as text: the same in every state, or in rows of a CSV."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from fractions import Fraction

import numpy as np

from gridlab.errors import InputError, quoted, suggestion
from gridlab.language import format_number, tr
from gridlab.world import MDP
from gridlab.world.names import Numbering

SLACK = 0.005  # chances that add up to so nearly 1 are scaled, as 0.333 three times is
COLUMNS = ("state", "action", "probability")

_PAIR = re.compile(r"\s*+((?:\([^()]*+\)|[^=,;])++)=\s*+([^\s,;=]++)[\s,;]*+")
_CHANCE = re.compile(r"[-+]?(?:\d{1,20}/\d{1,20}|[\d.]{1,40}(?:e[-+]?\d{1,3})?)", re.I)


def is_rows(text: str) -> bool:
    return {"state", "action"} <= set(
        re.findall("[a-z]+", text.lstrip()[:200].partition("\n")[0].lower())
    )


def from_shared(world: MDP, text: str) -> np.ndarray:
    """From "up=0.1,right=0.9". A state that lacks some of the actions shares out their chances."""
    actions, chances, place = _Actions(world), np.zeros(len(world.actions)), 0
    while place < len(text):
        if not (pair := _PAIR.match(text, place)):
            raise InputError(tr("Expected action=chance, not {text}", text=quoted(text[place:])))
        chances[actions.number(pair[1].strip())] += _chance(pair[2])
        place = pair.end()
    if abs(chances.sum() - 1) > SLACK:
        raise InputError(tr("The chances add up to {sum}, not 1", sum=format_number(chances.sum())))
    return chances * world.allowed


def from_rows(world: MDP, rows: Iterable[tuple[int, Sequence[str]]]) -> np.ndarray:
    """From each line's number and cells. With no probability, a state's actions are equally likely.
    A state that has no rows gets no chances."""
    lines = ((line, cells) for line, cells in rows if any(cell.strip() for cell in cells))
    names = ([cell.strip().lower() for cell in cells] for _, cells in lines)
    header = next((it for it in names if {"state", "action"} <= set(it)), None)
    if header is None:
        raise InputError(
            tr("A policy needs the columns state and action, and may have probability")
        )
    header = ["probability" if it in ("p", "prob", "chance") else it for it in header]
    states, actions = Numbering(world.state_names), _Actions(world)
    allowed, has_actions = world.allowed, world.has_actions
    chances, is_even = np.zeros(allowed.shape), np.zeros(allowed.shape, dtype=bool)
    is_stated = np.zeros(world.size, dtype=bool)
    for line, cells in lines:
        row = dict(zip(header, cells, strict=False))
        state, action, chance = (row.get(column, "").strip() for column in COLUMNS)
        try:
            if (s := states.find(state)) is None:
                raise InputError(tr("The world has no state {name}", name=quoted(state)))
            if not has_actions[s]:
                continue
            a, amount = actions.number(action), _chance(chance) if chance else None
            if not allowed[s, a] and amount != 0:
                names_ = {"state": world.state_label(s), "action": world.actions[a].name}
                raise InputError(tr("State {state} has no action {action}", **names_))
        except InputError as error:
            raise InputError(tr("Line {line}: {cause}", line=line, cause=error)) from None
        if amount is None:
            is_even[s, a] = True
        else:
            chances[s, a], is_stated[s] = chances[s, a] + amount, True
    chances += is_even / np.maximum(is_even.sum(axis=1, keepdims=True), 1)
    for s in np.flatnonzero(is_stated & (np.abs(chances.sum(axis=1) - 1) > SLACK))[:1]:
        raise InputError(
            tr(
                "In state {state}, the chances add up to {sum}, not 1",
                state=world.state_label(s),
                sum=format_number(chances[s].sum()),
            )
        )
    return chances


def from_csv(world: MDP, text: str) -> np.ndarray:
    try:
        return from_rows(world, enumerate(csv.reader(text.splitlines(), skipinitialspace=True), 1))
    except csv.Error as error:
        raise InputError(str(error)) from None


def as_shared(world: MDP, chances: np.ndarray) -> str:
    pairs = zip(world.actions, chances.tolist(), strict=True)
    return ",".join(f"{action.name}={chance:.15g}" for action, chance in pairs if chance)


def as_csv(world: MDP, policy: np.ndarray) -> str:
    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    writer.writerow(COLUMNS)
    for s, a in np.argwhere(policy > 0).tolist():
        writer.writerow([world.state_label(s), world.actions[a].name, f"{policy[s, a]:.15g}"])
    return text.getvalue()


class _Actions:
    def __init__(self, world: MDP) -> None:
        self._names = [action.name for action in world.actions]
        self._by_name = Numbering(world.action_names)
        self._by_label = {action.label: number for number, action in enumerate(world.actions)}

    def number(self, name: str) -> int:
        found = self._by_name.find(name)
        if found is None and name not in self._by_label:
            hint = suggestion(name, self._names)
            raise InputError(tr("Unknown action {name}. {hint}", name=quoted(name), hint=hint))
        return self._by_label[name] if found is None else found


def _chance(text: str) -> float:
    """A number with either decimal mark, a fraction or a percentage."""
    plain = text.replace(",", ".").replace(" ", "").removesuffix("%")
    try:
        chance = Fraction(plain if _CHANCE.fullmatch(plain) else "") / (100 if "%" in text else 1)
    except (ValueError, ZeroDivisionError):
        chance = Fraction(-1)
    if not 0 <= chance <= 1:
        raise InputError(tr("A chance must be from 0 to 1, not {value}", value=quoted(text)))
    return float(chance)
