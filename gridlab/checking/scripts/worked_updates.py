"""A record's updates as the window explains them: the correct sum, beside what the script wrote."""

import numpy as np

from gridlab.checking.scripts.sweeps import Backups
from gridlab.checking.scripts.training import RecordCheck
from gridlab.checking.updates.findings import Findings
from gridlab.methods.records import NONE, UPDATE
from gridlab.watching.learner_playback import LearnerPlayback
from gridlab.watching.planner_playback import PlannerPlayback
from gridlab.watching.playback import Playback
from gridlab.watching.record import Record


@np.errstate(all="ignore")
def playback(check: RecordCheck) -> Playback:
    found, setup = check.found, check.setup
    if isinstance(found, Backups):
        record = check.record.with_default(0.0)
        updates = _of_backups(record, found)
    else:
        record = check.record.with_default(float(np.nan_to_num(found.rule.initial)))
        updates, timing = _of_learner(found), found.replay.owed.timing
        if setup.method.reach == "step" and (
            timing[:3] != (1, 0, "") or len(updates) != len(record.steps)
        ):
            setup = setup.switched_to("n-step-sarsa").replace(n=1)  # not one for each step
    updates["trace"] = updates["weight"] = 1
    updates["delta"] = updates["target"] - updates["old"]
    updates["shown_before"] = updates["old"]
    kind = PlannerPlayback if isinstance(found, Backups) else LearnerPlayback
    return kind(record, setup, updates, check.first_wrong_step)


def _of_backups(record: Record, found: Backups) -> np.ndarray:
    writes, updates = record.writes[found.writes], np.zeros(len(found.writes), UPDATE)
    for name in ("t", "state", "action", "old"):
        updates[name] = writes[name]
    updates["new"] = updates["target"] = found.correct
    updates["alpha"], updates["shown_after"] = 1, writes["new"]
    updates["source_state"] = updates["source_action"] = NONE
    return updates


def _of_learner(found: Findings) -> np.ndarray:
    replay, owed, episodes = found.replay, found.replay.owed, found.episodes
    rule = found.rule._replace(initial=float(np.nan_to_num(found.rule.initial)))
    worked, reading = replay.worked(rule, rule.alpha.plain), replay.read(rule.form, rule.initial)
    updates, first = np.zeros(len(replay), UPDATE), owed.first
    updates["t"], updates["first"] = owed.step + 1, first - episodes.begin[first]
    updates["span"], updates["discount"] = owed.until - first, rule.gamma ** (owed.until - first)
    updates["state"], updates["action"] = episodes.steps["state"][first], episodes.actions[first]
    updates["rewards"], updates["old"], updates["alpha"] = worked.reward, worked.old, worked.alpha
    updates["shown_after"] = np.where(owed.is_hidden, worked.new, reading.value)

    # What the check has accepted, such as a falling ε or a test, stands as the script had it.
    is_accepted = ~found.wrong & ~np.isclose(worked.new, updates["shown_after"], 1e-4, 0)
    updates["new"] = np.where(is_accepted, updates["shown_after"], worked.new)
    is_idle = is_accepted & (updates["new"] == worked.old)
    updates["alpha"][is_idle] = 0
    implied = worked.old + (updates["new"] - worked.old) / worked.alpha
    is_open = is_accepted & ~is_idle & ~worked.is_ending & (updates["discount"] > 0)
    updates["target"] = np.where(is_open, implied, worked.target)
    updates["estimate"] = np.where(
        is_open, (implied - worked.reward) / updates["discount"], worked.estimate
    )

    q, taken = reading.logged.next_values, reading.logged.next_action
    misses = np.where(reading.logged.next_offered, np.abs(q - updates["estimate"]), np.inf)
    source = np.where(
        (taken != NONE) & (rule.form.estimate == "sample"), taken, misses.argmin(axis=0)
    )
    updates["source_action"] = np.where(
        worked.is_ending | (rule.form.estimate == "expected"), NONE, source
    )
    updates["source_state"] = np.where(
        worked.is_ending, NONE, episodes.steps["next_state"][owed.until - 1]
    )
    is_shown = (owed.timing[:3] == (1, 0, "")) | (~owed.is_exempt & np.isfinite(worked.new))
    return updates[is_shown]
