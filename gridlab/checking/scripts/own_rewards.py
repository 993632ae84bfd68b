"""Scripts often put rewards of their own in place of the environment's, such as −1 for a hole."""

from collections.abc import Iterable, Sequence

import numpy as np

from gridlab.checking.scripts.return_rules import ReturnUpdates, summed
from gridlab.checking.verdict import Verdict
from gridlab.language import format_number, tr
from gridlab.methods.setup import Setup
from gridlab.watching.record import Record

MOST_KINDS = 16
FEWEST_ROWS = 30  # beyond the numbers that are fitted


def with_own_rewards(record: Record, setup: Setup) -> np.ndarray | None:
    """The steps, with the rewards that would make a one-step method's updates right, if there are
    any that depend only on the move. The α and γ are fitted with them, as the slopes in
    new − old = α × reward − α × old + α γ × estimate."""
    record = record.with_default(0.0)
    steps, columns = record.steps, record.initial.shape[1]
    rows = np.flatnonzero(~steps["truncated"])
    steps, taken = steps[rows], np.roll(record.steps["action"], -1)[rows]
    q = record.values_at(steps["next_state"][:, None] * columns + np.arange(columns), rows[:, None])
    estimates = q[np.arange(len(q)), taken] if setup.method.looks_ahead else q.max(axis=1)
    old, new = (record.values_at(record.entries[rows], rows + after) for after in (0, 1))
    numbers = np.c_[new - old, -old, np.where(steps["terminated"], 0, estimates)]
    moves = record.entries * record.world.size + record.landed
    kinds, kind = np.unique(moves[rows], return_inverse=True)
    if len(rows) < len(kinds) + FEWEST_ROWS or not np.isfinite(numbers).all():
        return None

    means = np.array([np.bincount(kind, it) / np.bincount(kind) for it in numbers.T]).T
    varying = numbers - means[kind]
    slopes = np.linalg.lstsq(varying[:, 1:], varying[:, 0])[0]
    misses = np.abs(varying[:, 0] - varying[:, 1:] @ slopes)
    if not 1e-6 < slopes[1] <= slopes[0] * 1.0001 or misses.max() > 1e-5 * np.abs(new).max():
        return None
    rewards = ((means[:, 0] - means[:, 1:] @ slopes) / slopes[0]).round(6)
    mended = record.steps.copy()
    places = np.searchsorted(kinds, moves).clip(max=len(kinds) - 1)
    mended["reward"] = np.where(kinds[places] == moves, rewards[places], mended["reward"])
    return mended if not np.allclose(mended["reward"], record.steps["reward"]) else None


def with_own_returns(
    candidates: Iterable[ReturnUpdates], gammas: Sequence[float]
) -> np.ndarray | None:
    """The same for n-step methods and Monte Carlo. There a reward may depend only on the one that
    was paid, and on whether the move was a bump or the last. One of them must be as it was paid."""
    for updates in candidates:
        steps = updates.record.steps
        bumps = steps["state"] == steps["next_state"]
        traits = np.c_[steps["reward"], bumps, steps["terminated"], steps["truncated"]]
        kinds, kind = np.unique(traits, axis=0, return_inverse=True)
        single = np.flatnonzero((updates.sizes == 1) & updates.is_checked[updates.writes])
        if len(kinds) > MOST_KINDS or len(single) < len(kinds) + FEWEST_ROWS:
            return None
        made, old, new = updates.writes[single], updates.before[single], updates.after[single]
        span = updates.first[made], updates.until[made]
        for gamma in gammas:
            shares = [summed(1.0 * (kind == it), gamma, *span) for it in range(len(kinds))]
            rest = (updates.discounts(gamma) * updates.estimates)[made] - old
            columns = np.column_stack([*shares, rest])
            for moved in (new - old, (new - old) * updates.counts[made]):  # α, or 1/visits
                if not np.isfinite(columns).all() or not np.isfinite(moved).all():
                    return None
                *slopes, alpha = fitted = np.linalg.lstsq(columns, moved)[0]
                is_exact = np.abs(moved - columns @ fitted).max() <= 1e-5 * np.abs(moved).max()
                if is_exact and 1e-6 < alpha < 1.0001:
                    is_seen = columns[:, :-1].any(axis=0)
                    rewards = np.where(is_seen, (np.array(slopes) / alpha).round(6), kinds[:, 0])
                    is_kept = np.isclose(rewards, kinds[:, 0])
                    if (is_kept & is_seen & (rewards != 0)).any() and not is_kept.all():
                        mended = steps.copy()
                        mended["reward"] = rewards[kind]
                        return mended
    return None


def own_rewards_verdict(record: Record, mended: np.ndarray, setup: Setup) -> Verdict:
    row = int(np.abs(mended["reward"] - record.steps["reward"][: len(mended)]).argmax())
    story = tr(
        "At step {t:,}, for one, the environment paid {paid} and the update used {used}.",
        t=row + 1,
        paid=format_number(record.steps["reward"][row]),
        used=format_number(mended["reward"][row]),
    )
    headline = tr(
        "The updates agree with {method}, but with other rewards than the environment's.",
        method=tr(setup.method.title),
    )
    advice = tr(
        "If you change the rewards on purpose, do so in the environment or in a wrapper, where "
        "gridlab sees them."
    )
    return Verdict(
        "undecided", headline, [story], [], [advice], details={"rows": len(record.steps)}
    )
