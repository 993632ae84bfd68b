"""From the text of a world file to its contents, or to a refusal that names the line."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import takewhile
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from gridlab.analysis.experiment import Experiment
from gridlab.analysis.sweeps import sweepable
from gridlab.engine.pairing import STEPS_TITLES, SecondAgent
from gridlab.errors import InputError, first_fault, input_error, quoted, suggestion
from gridlab.files.contents import WorldFile
from gridlab.files.lessons import LANGUAGE_CODE, Lesson, Wording
from gridlab.language import tr
from gridlab.methods.setup import Setup
from gridlab.world import MDP
from gridlab.world.classics import classic
from gridlab.world.grid import World
from gridlab.world.grid.model import world_error
from gridlab.world.listed import ListedMDP
from gridlab.world.listed_keys import KeyFault, ListedKeys
from gridlab.world.table_faults import RowFault

FORMAT = 1

_SECTIONS = ("format", "agents", "learn", "second", "experiment", "lesson")
_KINDS = ("map", "transitions", "built_in")
_WORDING_KEYS = ("title", "text", "predict", "answer", "try")
_LESSON_KEYS = (*_WORDING_KEYS, "view", "show")
# The time and memory that tomllib takes grow with the square of a key's parts.
_ENDLESS_KEY = re.compile(r"^[ \t\[]*+(?:[\w\"' \t-]++\.){300}", re.MULTILINE)

Model = TypeVar("Model", bound=BaseModel)
Place = Sequence[str | int]  # the keys that lead to a value


def parse_world(
    text: str, as_draft: bool = False, tables: Mapping[str, ListedMDP] | None = None
) -> WorldFile:
    """A draft's transitions may be unfinished. `built_in` may name a saved run's `tables`."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return _Reader(text, as_draft, tables or {}).read()


@dataclass
class _Reader:
    text: str
    as_draft: bool
    tables: Mapping[str, ListedMDP]

    def read(self) -> WorldFile:
        data = self._parse()
        with self._at("format"):
            _check_format(data.get("format", FORMAT))
        rules = {key: value for key, value in data.items() if key not in _SECTIONS}
        world = self._world(rules)
        with self._at("agents"):
            if not isinstance(agents := data.get("agents", []), list):
                raise InputError(tr("Begin each agent with [[agents]], in double brackets"))
        contents = WorldFile(
            world,
            tuple(self._setup(agent, world, "agents", i) for i, agent in enumerate(agents)),
            self._setup(data["learn"], world, "learn") if "learn" in data else None,
            self._experiment(data["experiment"], world) if "experiment" in data else None,
            self._lesson(data["lesson"]) if "lesson" in data else None,
            source=self.text,
        )
        if "second" in data:
            return replace(contents, second=self._second(data["second"], contents))
        return contents

    def _parse(self) -> dict[str, Any]:
        too_deep = InputError(tr("Its keys or brackets are nested too deeply"))
        if _ENDLESS_KEY.search(self.text):
            raise too_deep
        try:
            data = tomllib.loads(self.text)
            repr(data)  # hexadecimal can spell a number that is too long for any message to quote
        except RecursionError:
            raise too_deep from None
        except ValueError as error:
            raise InputError(tr("It is not valid TOML: {cause}", cause=error)) from None
        return data

    def _world(self, rules: dict[str, Any]) -> MDP:
        if len(kinds := [kind for kind in _KINDS if kind in rules]) > 1:
            with self._at(kinds[1]):
                raise InputError(
                    tr(
                        "A world has either {one} or {other}, not both",
                        one=kinds[0],
                        other=kinds[1],
                    )
                )
        misspelt = (key for key in rules if get_close_matches(key[:100], _KINDS[1:], cutoff=0.8))
        if not kinds and (key := next(misspelt, None)):
            hint = suggestion(key, _KINDS)
            with self._at(key):
                raise InputError(tr("Unknown key {key}. {hint}", key=quoted(key), hint=hint))
        if kinds in (["transitions"], ["built_in"]):
            return self._listed(rules, kinds[0])
        with self._at("changes"):
            if not isinstance(rules.get("changes", []), list):
                raise InputError(tr("Begin each change with [[changes]], in double brackets"))
        try:
            return World.model_validate(rules)
        except ValidationError as error:
            with self._at(*first_fault(error)["loc"]):
                raise world_error(error, _SECTIONS) from None

    def _listed(self, keys: dict[str, Any], kind: str) -> ListedMDP:
        given = keys.pop(kind)
        try:
            ListedKeys.of(keys, _SECTIONS)
            if kind == "built_in":
                return (self.tables.get(str(given)) or classic(str(given))).replace(**keys)
            return (ListedMDP.draft if self.as_draft else ListedMDP)(given, **keys)
        except InputError as error:
            if isinstance(error, RowFault) and error.rows:
                if line := _line_of_row(self.text, error.rows[0], len(given)):
                    raise InputError(tr("Line {line}: {cause}", line=line, cause=error)) from None
                raise
            with self._at(error.key if isinstance(error, KeyFault) else kind):
                raise

    def _setup(self, value: object, world: MDP, *place: str | int) -> Setup:
        parameters = self._table(value, *place)
        with self._at(*place, "algorithm"):
            if "algorithm" not in parameters:
                raise InputError(tr("{key} is missing", key="algorithm"))
            algorithm = Setup.of(parameters.pop("algorithm")).algorithm
        for key, given in parameters.items():
            with self._at(*place, key):
                Setup.of(algorithm, **{key: given}).check(world)
        return Setup.of(algorithm, **parameters)

    def _second(self, value: object, contents: WorldFile) -> SecondAgent:
        table = self._table(value, "second")
        with self._at("second", "steps"):
            if (steps := table.pop("steps", "same")) not in list(STEPS_TITLES):
                expected = ", ".join(STEPS_TITLES)
                raise InputError(
                    tr(
                        "{key} must be {expected}, not {input}",
                        key="steps",
                        expected=expected,
                        input=quoted(steps),
                    )
                )
        second = SecondAgent(self._setup(table, contents.world, "second"), steps)
        with self._at("second"):
            second.check(contents.setup)
        return second

    def _experiment(self, value: object, world: MDP) -> Experiment:
        table = self._table(value, "experiment")
        experiment = self._model(Experiment, table, list(Experiment.model_fields), "experiment")
        for key in filter(table.get, ("over", "by")):
            with self._at("experiment", key):
                try:
                    sweepable(table[key], world)
                except InputError as error:
                    raise InputError(f"{key}: {error}") from None
        return experiment

    def _lesson(self, value: object) -> Lesson:
        table = self._table(value, "lesson")
        translations = {
            code: self._model(Wording, table.pop(code), _WORDING_KEYS, "lesson", code)
            for code in list(table)
            if LANGUAGE_CODE.fullmatch(code) and isinstance(table[code], dict)
        }
        return self._model(Lesson, {"translations": translations} | table, _LESSON_KEYS, "lesson")

    def _table(self, value: object, *place: str | int) -> dict[str, Any]:
        with self._at(*place):
            if not isinstance(value, dict):
                raise InputError(
                    tr("{key} must be a table, not {input}", key=place[0], input=quoted(value))
                )
        return value

    def _model(self, model: type[Model], table: object, keys: Sequence[str], *place: str) -> Model:
        try:
            return model.model_validate(table)
        except ValidationError as error:
            with self._at(*place, *first_fault(error)["loc"]):
                raise input_error(error, keys, _WORDING_KEYS) from None

    @contextmanager
    def _at(self, *place: str | int) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            if line := _line_of(self.text, place):
                raise InputError(tr("Line {line}: {cause}", line=line, cause=error)) from None
            raise


def _check_format(version: object) -> None:
    if type(version) is int and version > FORMAT:
        raise InputError(
            tr("It has format {version}, which needs a newer gridlab", version=quoted(version))
        )
    if type(version) is not int or version != FORMAT:
        raise InputError(
            tr(
                "{key} must be {expected}, not {input}",
                key="format",
                expected=FORMAT,
                input=quoted(version),
            )
        )


def _line_of_row(text: str, row: int, count: int) -> int | None:
    """None unless each of the `count` transitions has a line to itself."""
    first = _line_of(text, ["transitions"]) or 0
    below = enumerate(text.split("\n")[first:], first + 1)
    block = takewhile(lambda it: it[1].lstrip()[:1] in ("[", "#", ""), below)
    lines = [number for number, line in block if line.lstrip().startswith("[")]
    return lines[row] if len(lines) == count else None


def _line_of(text: str, place: Place) -> int | None:
    """The line that sets `place`, or else the nearest table around it. tomllib keeps no lines."""
    lines: dict[tuple[str | int, ...], int] = {}
    table: tuple[str | int, ...] = ()
    seen: Counter[str] = Counter()  # of each array of tables
    in_string = False
    for number, line in enumerate(text.split("\n"), 1):
        found = re.match(r"""\s*+(\[*+)([\w"'. \t-]++)[=\]]""", line)
        if found and not in_string:
            keys = tuple(key.strip("\"' \t") for key in found[2].split("."))
            seen[keys[0]] += found[1] == "[["
            if found[1]:
                table = (keys[0], seen[keys[0]] - 1, *keys[1:]) if seen[keys[0]] else keys
            path = table if found[1] else table + keys
            for length in range(1, min(len(path), len(place)) + 1):
                lines.setdefault(path[:length], number)
        in_string ^= (line.count('"""') + line.count("'''")) % 2 == 1
    nearest_first = (tuple(place[:length]) for length in range(len(place), 0, -1))
    return next((lines[path] for path in nearest_first if path in lines), None)
