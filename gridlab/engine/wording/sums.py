"""A learning update as a formula, and as a calculation with its real numbers."""

import numpy as np

from gridlab.engine.notes import Notes
from gridlab.engine.wording.notation import (
    MOST_LISTED,
    SOURCE,
    UPDATED,
    CalculationLine,
    factor,
    is_settled,
    lowered,
    marked,
    number,
    raised,
    value_writer,
)
from gridlab.language import tr
from gridlab.methods.catalogue import Method
from gridlab.methods.records import NONE, Role
from gridlab.methods.setup import Setup

REWARDS_LISTED = 5

_ESTIMATES = {
    "sample": "Q(S′,A′)",
    "max": "max Q(S′,·)",
    "expected": "Σ π(a|S′) Q(S′,a)",
    "state": "V(S′)",
}


def formula(setup: Setup, update: np.void | None) -> str:
    method = setup.method
    entry = "«Q(S,A)»" if method.learns_q else "«V(S)»"
    if method.estimate == "double":
        own, other = "₂₁" if update is not None and update["table"] else "₁₂"
        entry, estimate = f"«Q{own}(S,A)»", f"Q{other}(S′, argmax Q{own})"
    else:
        estimate = _ESTIMATES[method.estimate]
    error = f"R + γ ‹{estimate}› − {entry}"
    if method.reach == "traces":
        return f"δ = {error};  {entry[1]} ← {entry[1]} + α δ z"
    if update is not None and update["role"] == Role.QUEUED:
        return f"P ← |{error}|"
    if update is not None and update["bonus"]:
        error = error.replace("R", "R + κ√τ", 1)
    span = update["span"] if update is not None else setup["n"] if method.reach == "n" else 1
    if method.reach == "episode" or span not in (0, 1):
        error = f"G − {entry}"
    step_size = "W/C" if method.importance_sampling else "α"
    return f"{entry} ← {entry} + {step_size} [ {error} ]"


def target_rows(notes: Notes, update: np.void, path: np.ndarray) -> list[CalculationLine]:
    """`path` is the episode's latest steps."""
    method, step, span = notes.setup.method, notes.steps[0], int(update["span"])
    rows, write = [], value_writer(update)
    estimate = update["estimate"]
    has_estimate = update["source_state"] != NONE or method.reach != "episode"
    if span > 1 and not has_estimate:  # the rewards are all of it
        target = write(update["target"])
        return [CalculationLine(tr("Target G"), _reward_sum(update, path), target)]
    if span > 1:
        rows.append(
            CalculationLine(tr("Rewards"), _reward_sum(update, path), write(update["rewards"]))
        )
    if method.estimate == "expected" and not step["terminated"]:
        own = notes.world.allowed[step["next_state"]]
        pairs = list(zip(step["next_chances"][own], step["next_values"][own], strict=True))
        products = [f"{number(chance)} × {factor(value, '', write)}" for chance, value in pairs]
        if len(products) > MOST_LISTED:
            products[2:-1] = ["…"]
        terms = " + ".join(products)
        rows.append(CalculationLine(tr("Mean of Q"), terms, marked(write(estimate), SOURCE)))

    is_short = span <= 1 and number(update["rewards"]) == number(update["rewards"], 12)
    expression = (number if is_short else write)(update["rewards"])
    if update["bonus"]:
        expression += f" + {number(update['bonus'])}"
    if has_estimate:
        expression += f" + {number(update['discount'], 6)} × {factor(estimate, SOURCE, write)}"
    is_return = span > 1 or method.reach == "episode"
    label = tr("Target G") if is_return else tr("Target")
    return [*rows, CalculationLine(label, expression, write(update["target"]))]


def update_rows(method: Method, update: np.void) -> list[CalculationLine]:
    old, alpha, delta = update["old"], update["alpha"], update["delta"]
    write, delta = value_writer(update), 0.0 if is_settled(update) else delta
    label = tr("Error") if method.reach == "episode" else tr("TD error δ")
    difference = f"{write(update['target'])} − {factor(old, UPDATED, write)}"
    rows = [CalculationLine(label, difference, write(delta))]
    if update["role"] == Role.QUEUED:
        return rows
    if method.importance_sampling:
        weights = f"{number(update['weight'])} / {number(update['weight'] / alpha)}"
        rows.append(CalculationLine("W / C", weights, number(alpha)))
    change = f"{number(alpha)} × {factor(delta, '', write)}"
    if update["role"] == Role.TRACE:
        change += f" × {number(update['trace'])}"
    new = marked(write(update["new"]), UPDATED)
    rows.append(CalculationLine(tr("New value"), f"{marked(write(old), UPDATED)} + {change}", new))
    if method.estimate == "double":
        other = 2 * update["shown_after"] - update["new"]
        mean = f"({write(update['new'])} + {factor(other, '', write)}) / 2"
        rows.append(
            CalculationLine(tr("Mean of both"), mean, marked(write(update["shown_after"]), UPDATED))
        )
    return rows


def lambda_weights(decay: float, count: int) -> list[float]:
    """The share of the 1-step, 2-step, … returns in the λ-return, and then of all longer ones."""
    return [*((1 - decay) * decay**n for n in range(count)), decay**count]


def _reward_sum(update: np.void, path: np.ndarray) -> str:
    span = int(update["span"])
    if span > REWARDS_LISTED:
        return f"R₁ + γ R₂ + … + γ{raised(span - 1)} R{lowered(span)}"
    gamma = update["discount"] ** (1 / span)
    first, *later = path["reward"][-span:]
    discounts = ("" if gamma == 1 else f"{number(gamma)}{raised(k)} × " for k in range(1, span))
    terms = (discount + factor(reward) for discount, reward in zip(discounts, later, strict=True))
    return " + ".join([number(first), *terms])
