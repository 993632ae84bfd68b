"""A record's updates as the window explains them: the correct sum, beside what the script wrote."""

import numpy as np

from gridlab.checking.scripts.check_record import RecordCheck
from gridlab.checking.scripts.return_rules import WHOLE_EPISODE, Redone
from gridlab.methods.records import NONE, UPDATE
from gridlab.methods.setup import Setup
from gridlab.watching.playback import Playback
from gridlab.watching.record import Record


def playback(check: RecordCheck) -> Playback:
    record, setup = check.record.with_default(0.0), check.setup
    gamma = setup.gamma(record.world)
    if isinstance(check.correct, Redone):
        updates = _of_returns(check.correct, gamma)
        if setup.method.reach == "step":  # its updates come a step late
            setup = setup.switched_to("n-step-sarsa").replace(n=1)
    else:
        updates = _of_steps(record, setup, check.correct, check.first_wrong_step)
    updates["trace"] = updates["weight"] = 1
    updates["target"] = updates["rewards"] + updates["discount"] * updates["estimate"]
    updates["delta"] = updates["target"] - updates["old"]
    updates["new"] = updates["old"] + updates["alpha"] * updates["delta"]
    updates["shown_before"] = updates["old"]
    return Playback(record, setup, updates, check.first_wrong_step)


def _of_steps(record: Record, setup: Setup, alphas: np.ndarray, fault: int | None) -> np.ndarray:
    steps, columns, gamma = record.steps, record.initial.shape[1], setup.gamma(record.world)
    rows, updates = np.arange(len(steps)), np.zeros(len(steps), UPDATE)
    updates["t"], updates["span"], updates["discount"] = rows + 1, 1, gamma
    updates["first"] = rows - np.searchsorted(steps["episode"], steps["episode"])
    updates["state"], updates["action"] = steps["state"], steps["action"]
    updates["rewards"], updates["alpha"] = steps["reward"], alphas
    old = updates["old"] = record.values_at(record.entries, rows)
    new = updates["shown_after"] = record.values_at(record.entries, rows + 1)

    q = record.values_at(steps["next_state"][:, None] * columns + np.arange(columns), rows[:, None])
    with np.errstate(all="ignore"):
        implied = ((new - old) / alphas + old - steps["reward"]) / gamma
        nearest = np.abs(q - implied[:, None]).argmin(axis=1)
        taken = np.where(steps["truncated"], nearest, np.roll(steps["action"], -1))
        source = taken if setup.method.estimate == "sample" else q.argmax(axis=1)
        estimates = q[rows, source]
        if setup.method.estimate == "expected":
            epsilon = float(setup["epsilon"] or 0)
            estimates, source = (1 - epsilon) * estimates + epsilon * q.mean(axis=1), NONE
        # What the check has accepted, such as a falling ε, stands as the script had it.
        is_open = steps["truncated"] | (setup.method.estimate == "expected")
        is_open &= (updates["t"] < (fault or np.inf)) & (new != old) & np.isfinite(implied)
        is_open &= ~np.isclose(implied, estimates, rtol=1e-4, atol=0)
    updates["estimate"] = np.where(steps["terminated"], 0, np.where(is_open, implied, estimates))
    updates["source_state"] = np.where(steps["terminated"], NONE, steps["next_state"])
    updates["source_action"] = np.where(steps["terminated"], NONE, source)
    return updates


def _of_returns(redone: Redone, gamma: float) -> np.ndarray:
    made = redone.updates
    updates = np.zeros(len(made.t), UPDATE)
    updates["t"], updates["first"], updates["span"] = made.t, made.first - made.begin, made.span
    updates["state"], updates["action"] = np.divmod(made.entry, made.record.initial.shape[1])
    updates["rewards"], updates["discount"] = made.rewards(gamma), made.discounts(gamma)
    updates["estimate"], updates["alpha"], updates["old"] = (
        made.estimates,
        redone.alphas,
        redone.old,
    )
    updates["source_state"] = updates["source_action"] = NONE
    if made.rule.n != WHOLE_EPISODE:
        updates["source_state"] = np.where(made.is_at_end, NONE, made.source_state)
        updates["source_action"] = np.where(made.is_at_end, NONE, made.source_action)
    updates["shown_after"] = redone.new
    updates["shown_after"][made.writes + made.sizes - 1] = made.after
    order = np.lexsort((-made.first if made.rule.is_backward else made.first, made.t))
    return updates[order[(made.is_checked & np.isfinite(redone.new))[order]]]
