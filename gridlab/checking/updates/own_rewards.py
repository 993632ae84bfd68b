"""Whether updates that seem wrong would be right with rewards that the script works out unseen,
as in `reward + bonus(state)`. A lost reward fits that too, so this leaves them undecided."""

import numpy as np

from gridlab.checking.updates.episodes import discounted
from gridlab.checking.updates.findings import Findings
from gridlab.checking.updates.fitting import USUAL_GAMMAS

MOST_ROWS = 1500
MOST_KINDS = 200
FEWEST_ROWS = 30  # beyond the numbers that are fitted


@np.errstate(all="ignore")
def fits_other_rewards(found: Findings) -> bool:
    """A reward may depend on the kind of step, or for a one-step method on the very move. With
    them, new − old = α × (rewards + γⁿ × estimate − old) is linear in all that is unknown."""
    episodes, owed, rule = found.episodes, found.replay.owed, found.rule
    is_plain = ~(owed.is_hidden | owed.is_chained | owed.is_exempt)
    is_plain &= owed.is_terminal | ~episodes.is_last[owed.until - 1]
    rows = np.flatnonzero(is_plain & (np.cumsum(found.wrong) > 0))[:MOST_ROWS]
    if len(rows) < FEWEST_ROWS:
        return False
    replay, first, until = found.replay.part(rows), owed.first[rows], owed.until[rows]
    steps = episodes.steps[(begin := first.min()) : until.max()]
    first, until = first - begin, until - begin
    reading = replay.read(rule.form, rule.initial)
    estimates = replay.estimates(rule.form, rule.initial, rule.epsilon.plain[rows])
    estimate = np.where(owed.is_terminal[rows], 0, np.mean(estimates, axis=0))
    old, moved = reading.logged.old, reading.value - reading.logged.old
    if not np.isfinite([moved, estimate]).all():
        return False

    bumps = steps["state"] == steps["next_state"]
    traits = [np.c_[steps["reward"], bumps, steps["terminated"], steps["truncated"]]]
    if owed.timing.n == 1:
        traits += [np.c_[steps["next_state"], steps["reward"]]]
        traits += [np.c_[steps["state"], steps["action"], steps["next_state"]]]
    for kind in (np.unique(it, axis=0, return_inverse=True)[1] for it in traits):
        if (count := kind.max() + 1) > min(MOST_KINDS, len(rows) - FEWEST_ROWS):
            continue
        for gamma in dict.fromkeys(
            [rule.gamma, *USUAL_GAMMAS[: 4 * (not found.terms.holds_gamma)]]
        ):
            power = gamma ** (until - first)
            to_come = np.array([discounted(1.0 * (kind == it), gamma) for it in range(count)])
            columns = np.c_[
                (to_come[:, first] - power * to_come[:, until]).T, power * estimate - old
            ]
            for change in (moved, moved * replay.counters["visit"]):  # a constant α, or 1/n
                fitted = np.linalg.lstsq(columns, change, rcond=1e-9)[0]
                is_exact = np.abs(change - columns @ fitted).max() <= 1e-5 * np.abs(change).max()
                if is_exact and 1e-6 < fitted[-1] < 1.0001:
                    return True
    return False
