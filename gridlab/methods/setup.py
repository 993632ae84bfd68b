"""A method together with the parameters that were chosen for it."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

from gridlab.errors import InputError, quoted, suggestion
from gridlab.language import tr
from gridlab.methods.catalogue import CATALOGUE, Method
from gridlab.methods.parameters import PARAMETERS, Value
from gridlab.methods.policies import given_policy, is_arrows
from gridlab.world.mdp import MDP

TD_ZERO = "td(0)"


@dataclass(frozen=True)
class Setup:
    """Make one with `Setup.of` or `Setup.parse`, which check what they are given."""

    algorithm: str
    chosen: tuple[tuple[str, Value], ...] = ()
    leader: "Setup | None" = None  # the agent whose steps it learns from, in place of its own

    @classmethod
    def of(cls, algorithm: object, /, **parameters: object) -> Self:
        return cls._of_pairs(algorithm, parameters.items())

    @classmethod
    def _of_pairs(cls, algorithm: object, pairs: Iterable[tuple[str, object]]) -> Self:
        method = _find_method(algorithm)
        values = {}
        for name, value in pairs:
            if (key := find_key(name)) in values:
                raise InputError(tr("{key} is given twice", key=key))
            if key not in method.parameters:
                raise InputError(
                    tr(
                        "{algorithm} has no parameter {key}. It has: {names}.",
                        algorithm=method.name,
                        key=key,
                        names=", ".join(method.parameters),
                    )
                )
            values[key] = method.parameters[key].read(value)
        if _typed(algorithm) == TD_ZERO and values.setdefault("n", 1) != 1:
            raise InputError(tr("TD(0) has n = 1. For another n, use td."))
        chosen = [
            (key, values[key])
            for key, parameter in method.parameters.items()
            if key in values and (values[key], parameter.default) != (None, None)
        ]
        return cls(method.name, tuple(chosen))

    @classmethod
    def parse(cls, text: str) -> Self:
        """From the form `sarsa:alpha=0.5,epsilon=0.2`."""
        algorithm, _, rest = text.partition(":")
        pairs: list[tuple[str, str]] = []
        for pair in filter(str.strip, rest.split(",")):
            key, equals, value = pair.partition("=")
            is_in_a_policy = pairs and pairs[-1][0].strip() == "policy" and "=" in pairs[-1][1]
            if is_in_a_policy and plain_key(key) not in PARAMETERS:
                pairs[-1] = "policy", f"{pairs[-1][1]},{pair}"  # as in policy=up=0.1,right=0.9
            elif equals:
                pairs.append((key, value))
            else:
                raise InputError(
                    tr(
                        "Expected name=value, not {pair}, in {text}",
                        pair=quoted(pair),
                        text=quoted(text),
                    )
                )
        return cls._of_pairs(algorithm, pairs)

    @property
    def method(self) -> Method:
        return CATALOGUE[self.algorithm]

    @property
    def given(self) -> dict[str, Value]:
        """The parameters that were set, as opposed to left at their defaults."""
        return dict(self.chosen)

    @property
    def label(self) -> str:
        """The form that `parse` reads."""
        pairs = ",".join(f"{key}={value}" for key, value in self.chosen)
        return f"{self.algorithm}:{pairs}" if pairs else self.algorithm

    def replace(self, **parameters: object) -> Self:
        changes = {find_key(name): value for name, value in parameters.items()}
        return self.of(self.algorithm, **{**self.given, **changes}).following(self.leader)

    def following(self, leader: "Setup | None") -> Self:
        """The same agent, learning from the steps of `leader`, or with None from its own."""
        if leader is not None:
            self.method.family.require("share")
            leader.method.family.require("share")
            if not self.method.learns_from_logs:
                raise InputError(
                    tr(
                        "{method} learns only from its own steps, since it needs the probability "
                        "with which each action was chosen",
                        method=tr(self.method.title),
                    )
                )
        return replace(self, leader=leader and leader.following(None))

    def switched_to(self, algorithm: str) -> Self:
        """Another method, with as many of these parameters as it can take."""
        switched = self.of(algorithm)
        # Coarse precision is there for the sake of an old saved run, not of the next one.
        carried = [item for item in self.chosen if item[0] != "precision"]
        if switched.method.family.progress is not self.method.family.progress:
            carried = [item for item in carried if item[0] in ("gamma", "policy")]
        for key, value in carried:
            with suppress(InputError):
                switched = switched.replace(**{key: value})
        return switched

    def __getitem__(self, key: str) -> Value:
        return self.given.get(key, self.method.parameters[key].default)

    def get(self, key: str) -> Value:
        """The value of a parameter, or its general default if the method lacks it."""
        return self[key] if key in self.method.parameters else PARAMETERS[key].default

    @property
    def episodes(self) -> int:
        return int(self["episodes"] or 0)

    @property
    def seed(self) -> int:
        return int(self.get("seed") or 0)

    @property
    def max_steps(self) -> int:
        return int(self.get("max_steps") or 0)

    @property
    def fixed_for_a_run(self) -> tuple[object, ...]:
        """What cannot change without starting a new run."""
        leader = self.leader and self.leader.fixed_for_a_run
        return self.algorithm, self.seed, self.get("initial"), leader

    @property
    def updates_backward(self) -> bool:
        """Whether the updates at an episode's end go from its last step to its first."""
        return self.method.importance_sampling and self["improve"] == "each-step"

    def gamma(self, world: MDP) -> float:
        gamma = self["gamma"]
        return world.gamma if gamma is None else float(gamma)

    def values(self, world: MDP) -> dict[str, Value]:
        """Every parameter of the method, with defaults filled in."""
        return {key: self[key] for key in self.method.parameters} | {"gamma": self.gamma(world)}

    @property
    def arrows(self) -> str | None:
        """The painted policy, if there is one."""
        policy = self.given.get("policy")
        return str(policy) if policy is not None and is_arrows(str(policy)) else None

    def check(self, world: MDP) -> None:
        if "policy" in self.given:
            given_policy(world, str(self["policy"]))
        if self.leader is not None:
            self.leader.check(world)


def share_parameters(setups: Sequence[Setup], shared: Mapping[str, object]) -> list[Setup]:
    """Gives each shared parameter to every setup that has it and has not set its own."""
    shared = {find_key(name): value for name, value in shared.items()}
    for key in shared:
        if not any(key in setup.method.parameters for setup in setups):
            names = ", ".join(setup.algorithm for setup in setups)
            raise InputError(tr("{key} is not a parameter of {names}", key=key, names=names))
    return [
        Setup.of(
            setup.algorithm,
            **{key: shared[key] for key in shared if key in setup.method.parameters} | setup.given,
        )
        for setup in setups
    ]


def _find_method(algorithm: object) -> Method:
    titles = {_typed(method.title): name for name, method in CATALOGUE.items()} | {TD_ZERO: "td"}
    name = _typed(algorithm)
    name = name if name in CATALOGUE else titles.get(name, name)
    if name not in CATALOGUE:
        hint = suggestion(name, CATALOGUE)
        raise InputError(tr("Unknown algorithm {name}. {hint}", name=quoted(algorithm), hint=hint))
    return CATALOGUE[name]


def _typed(algorithm: object) -> str:
    return str(algorithm).strip().lower()


def plain_key(name: str) -> str:
    """The same for a flag's "max-steps" and "max_steps", or a keyword's "lambda_" and "lambda"."""
    return name.strip().replace("-", "_").removesuffix("_")


def find_key(name: str) -> str:
    key = plain_key(name)
    if key not in PARAMETERS:
        hint = suggestion(key, PARAMETERS)
        raise InputError(tr("Unknown parameter {name}. {hint}", name=quoted(name), hint=hint))
    return key
