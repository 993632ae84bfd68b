"""The first wrong update of a record, and where it shows."""

from typing import NamedTuple

import numpy as np

from gridlab.checking.updates.episodes import Episodes
from gridlab.checking.updates.replay import Replay, Rule
from gridlab.methods.policies import Mask
from gridlab.methods.records import NONE

# Each explains every wrong update, by one mistake or by several together. The likeliest first.
Causes = list[tuple[str, ...]]


class Fault(NamedTuple):
    t: int  # the step that it follows, which in a log is its row. It counts from 1
    row: int  # among the owed updates, or NONE for a write that is not owed
    entry: int
    write: int  # or NONE if it was never made
    shows_in: str  # the "value" or the "entry"; in a log also "terminated" or "next_action"
    causes: Causes
    wrong_updates: int


def first_fault(replay: Replay, rule: Rule, wrong: Mask, causes: Causes) -> Fault | None:
    owed, episodes, column = replay.owed, replay.owed.episodes, "value"
    if episodes.is_log:
        column, wrong, causes = _with_columns(replay, rule, wrong, causes)
    repeats = (episodes.taken == episodes.actions)[~episodes.is_last]
    if causes == [("drawn-again",)] and len(repeats) >= 10 and repeats.all():
        causes = [("action-not-advanced",)]

    rows, count = np.flatnonzero(wrong), max(int(wrong.sum()), len(owed.strays))
    for write in owed.strays[:1].tolist():
        t = min([int(episodes.times[write]), *owed.t[rows[:1]].tolist()])
        if t == episodes.times[write] or (owed.timing.n == 1 and not causes):
            causes = causes or _stray_causes(episodes) * (owed.timing.n == 1)
            return Fault(t, NONE, episodes.record.written[write], write, "entry", causes, count)
    if not len(rows):
        return None
    # Of updates that follow one step, the first that was made, or else that with fewest rewards.
    row = rows[np.lexsort(np.array([owed.until - owed.first, owed.position, owed.t])[:, rows])[0]]
    entry, t = episodes.record.entries[owed.first[row]], int(owed.step[row]) + 1
    return Fault(t, int(row), entry, int(owed.writer[row]), column, causes, count)


def _stray_causes(episodes: Episodes) -> Causes:
    writes = episodes.record.writes[episodes.changes]
    steps = (writes["t"] - 1).clip(0)
    suspects = {
        "state-not-advanced": episodes.steps["state"][episodes.begin[steps]],
        "state-advanced-early": episodes.steps["next_state"][steps],
    }
    fitting = [it for it, states in suspects.items() if np.all(writes["state"] == states)]
    keeps_action = np.all(writes["action"] == episodes.actions[steps])
    return [(fitting[0] if keeps_action and len(fitting) == 1 else "wrong-entry",)]


def _with_columns(
    replay: Replay, rule: Rule, wrong: Mask, causes: Causes
) -> tuple[str, Mask, Causes]:
    """A log can also be wrong in its column `terminated`, or in the A′ that it announces."""
    episodes, announced = replay.owed.episodes, replay.owed.episodes.steps["next_action"]
    wrong_flag = (episodes.flags != episodes.ends) & ~episodes.is_unclear
    row = wrong_flag.argmax()
    cause, stops = "cut-as-terminal", "last"
    if episodes.fell[row]:
        cause, stops = "fall-as-terminal", "fall"
    if episodes.ends[row]:
        cause, stops = "terminal-bootstrapped", "never"
    if wrong.any():
        wrong_flag &= bool(causes) and cause in causes[0]
        wrong = wrong | wrong_flag
        return "terminated" if wrong_flag[wrong.argmax()] else "value", wrong, causes
    if wrong_flag.any():
        acted_on = rule._replace(form=rule.form._replace(stops=stops))
        is_harmless = replay.judge(acted_on)[1][wrong_flag].any()
        return "terminated", wrong_flag, [("flag-only" if is_harmless else cause,)]
    announces = (announced != NONE) & ~episodes.is_last & ~episodes.may_be_test
    not_taken = announces & (announced != episodes.taken) & (rule.form.estimate == "sample")
    return "next_action", not_taken, [("drawn-again",)]
