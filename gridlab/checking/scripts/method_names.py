"""The methods that a script can be checked for, and which of them its names speak of."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from gridlab.errors import InputError
from gridlab.language import tr
from gridlab.methods.setup import Setup

LEARNERS = (
    *("q-learning", "sarsa", "expected-sarsa", "n-step-sarsa", "monte-carlo", "monte-carlo-es"),
    *("td", "monte-carlo-prediction"),
)
PLANNERS = ("policy-evaluation", "policy-iteration", "value-iteration")
CHECKED_ALGORITHMS = (*LEARNERS, *PLANNERS)

# The first that matches counts, so the longer names come first.
_PATTERNS = {
    "double-q": r"double",
    "sarsa-lambda": r"sarsa.*(lambda|trace)",
    "q-lambda": r"\bq.*(lambda|trace)|watkins",
    "td-lambda": r"\btd.*lambda|trace",
    "prioritized-sweeping": r"prioriti",
    "dyna-q": r"\bdyna ?(q|\b)",
    "monte-carlo-off-policy": r"importance|off ?policy.*(mc|monte)|(mc|monte).*off ?policy",
    "expected-sarsa": r"\bexp(ected)? ?sarsa",
    "n-step-sarsa": r"\bn ?step.*sarsa|sarsa.*\bn ?step",
    "monte-carlo": r"monte ?carlo|\bmc\b",
    "q-learning": r"q ?learn|sarsa ?max",
    "sarsa": r"sarsa",
    "value-iteration": r"value ?iter",
    "policy-iteration": r"policy ?(iter|improv)",
    "policy-evaluation": r"policy ?eval|evaluate ?policy",
}


class Meant(NamedTuple):
    setup: Setup | None = None
    name: str = ""  # of the table, class, function or file that says so


def check_can_be_checked(setup: Setup) -> None:
    if setup.algorithm not in CHECKED_ALGORITHMS:
        text = tr("A script can be checked for {names}, not for {algorithm}")
        names = ", ".join(CHECKED_ALGORITHMS)
        raise InputError(text.format(names=names, algorithm=setup.algorithm))


def named_method(names: Iterable[str]) -> Meant:
    """Going by the first name that speaks of just one. An evaluation may serve an iteration."""
    found = []
    for name in names:
        words = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[\W_]+", " ", name).lower()
        algorithm = next((key for key, it in _PATTERNS.items() if re.search(it, words)), None)
        if algorithm and not (algorithm == "q-learning" and re.search("sarsa(?! ?max)", words)):
            found.append((algorithm, name))
    if found and found[0][0] == "policy-evaluation":
        found = [it for it in found if it[0] == "policy-iteration"] or found
    return Meant(Setup.of(found[0][0]), found[0][1]) if found else Meant()
