"""Makes worksheets: draws many, and keeps for each student the one that teaches most."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from gridlab.checking.practice.choosing import can_practise
from gridlab.errors import InputError
from gridlab.language import later, tr
from gridlab.methods import exact
from gridlab.methods.catalogue import CATALOGUE, Method
from gridlab.methods.parameters import Parameter, Value
from gridlab.methods.setup import Setup
from gridlab.worksheet.episodes import Walker
from gridlab.worksheet.learning import learning_sheet
from gridlab.worksheet.numbers import decimals_of, partly_learned
from gridlab.worksheet.planning import Planner
from gridlab.worksheet.sheet import Sheet, Task
from gridlab.world import MDP

QUESTIONS = Parameter(
    "questions",
    "",
    later("Questions"),
    later("How many updates each sheet asks for"),
    5,
    (1, 20),
    whole=True,
)
VARIANTS = Parameter(
    "variants",
    "",
    later("Variants"),
    later("How many sheets, each with other numbers"),
    1,
    (1, 500),
    whole=True,
)
SEED = Parameter(
    "seed",
    "",
    later("Seed"),
    later("The same seed gives the same sheets"),
    0,
    (0, 2**53 - 1),
    whole=True,
)

SWEEPS = 12  # toward whose values the printed table has got
FEWEST_DRAFTS, MOST_DRAFTS, DRAFTS_TO_A_TABLE = 30, 200, 10
CLEARLY = 0.3  # the share by which the neighbouring method's answer should differ
_NEEDED = 100  # the flaws that a sheet has for lack of a terminal, or of such an answer


def kind_parameters(world: MDP, setup: Setup) -> dict[str, Value]:
    """Those that a sheet uses. Where none was chosen, one that is easy to work with."""
    method, widths = setup.method, world.allowed.sum(axis=1)[world.has_actions]
    kind: dict[str, Value] = {"gamma": world.gamma if decimals_of(world.gamma) <= 1 else 0.9}
    if "alpha" in method.parameters:
        kind["alpha"] = 0.5
    if method.estimate == "expected":  # each action's share of ε should be a short decimal
        kind["epsilon"] = 0.4 if np.median(widths) % 3 else 0.3
    if "n" in method.parameters:
        kind["n"] = min(int(setup["n"] or 1), 2)
    kind |= {key: setup[key] for key in ("policy", "order") if key in method.parameters}
    kind |= {key: value for key, value in setup.given.items() if key in kind}
    return kind | ({"planning_steps": 0} if "planning_steps" in method.parameters else {})


def check_method(method: Method) -> None:
    if not can_practise(method):
        known = ", ".join(it.name for it in CATALOGUE.values() if can_practise(it))
        text = later("{name} has no single update to work out by hand. Choose from: {names}.")
        raise InputError(tr(text, name=method.name, names=known))


def make_sheets(
    world: MDP, setup: Setup, questions: object = 5, variants: object = 1, seed: object = 0
) -> Iterator[Sheet]:
    """The first variants are the same however many are asked for."""
    method, parameters = setup.method, kind_parameters(world, setup)
    check_method(method)
    count, copies, entropy = (
        int(parameter.read(value) or 0)
        for parameter, value in ((QUESTIONS, questions), (VARIANTS, variants), (SEED, seed))
    )
    solve = partial(exact.solve, world, float(parameters["gamma"] or 0))
    policy = None
    if given := str(parameters.get("policy", "")):
        policy = solve(given, sweeps=None if given == "optimal" else 0).policy
    solution = solve("optimal" if policy is None else policy, sweeps=SWEEPS)
    values = solution.q if method.learns_q else solution.values[:, None]
    return _best_drafts(Task(world, method, parameters, policy, count), values, copies, entropy)


def _best_drafts(task: Task, values: np.ndarray, variants: int, seed: int) -> Iterator[Sheet]:
    drafter = Planner(task) if task.method.estimate == "model" else Walker(task)
    values = np.array([values] * (2 if task.method.estimate == "double" else 1))
    can_end = task.world.dynamics.outcomes["terminated"].any()
    taken: set[object] = set()
    for variant in range(variants):
        rng, drafts = np.random.default_rng([seed, variant]), list[tuple[float, Sheet]]()
        for count in range(MOST_DRAFTS):
            if not count % DRAFTS_TO_A_TABLE:
                if count >= FEWEST_DRAFTS and min(flaws for flaws, _ in drafts) < _NEEDED / 4:
                    break
                tables, decimals = partly_learned(values, rng)
                tables[:, ~task.world.has_actions] = 0
            if isinstance(drafter, Planner):
                sheet = drafter.sheet(tables, decimals, rng)
            else:
                sheet = learning_sheet(task, tables, decimals, drafter.steps(tables[0], rng), rng)
            lacks = (can_end and not sheet.has_a_terminal) + 10 * (_results(sheet) in taken)
            flaws = sum(answer.flaws for answer in sheet.answers) * min(5 / task.questions, 1)
            drafts.append((flaws + _NEEDED * (2 * lacks + 1 - _contrast(sheet)), sheet))
            drafts = [min(drafts, key=lambda draft: draft[0])]
        taken.add(_results(best := drafts[0][1]))
        yield best


def _contrast(sheet: Sheet) -> float:
    """From 0 to 1: how clearly its most telling question parts it from the neighbouring method."""
    shares = [
        abs(it.neighbours - it.value) / max(CLEARLY * abs(it.value), 2 * 10.0**-sheet.decimals)
        for it in sheet.answers
        if it.neighbours is not None
    ]
    return min(max(shares, default=0), 1)


def _results(sheet: Sheet) -> tuple[float, ...]:
    return tuple(answer.value for answer in sheet.answers)
