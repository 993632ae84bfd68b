"""A record's updates as the window explains them: the correct sum, beside what the script wrote."""

import numpy as np

from gridlab.checking.scripts.sweeps import Backups
from gridlab.checking.scripts.training import RecordCheck
from gridlab.checking.updates.check import Findings
from gridlab.methods.policies import even_policy, policy_text
from gridlab.methods.records import NONE, UPDATE
from gridlab.watching.learner_playback import LearnerPlayback
from gridlab.watching.planner_playback import PlannerPlayback
from gridlab.watching.playback import Playback
from gridlab.watching.record import Record


@np.errstate(all="ignore")
def playback(check: RecordCheck) -> Playback:
    record, setup, found, fault = *check[:2], check.found, check.verdict.first_wrong_row
    if isinstance(found, Backups):
        writes, updates = record.writes[found.writes], np.zeros(len(found.writes), UPDATE)
        updates[["t", "state", "action", "old"]] = writes[["t", "state", "action", "old"]]
        updates["shown_after"] = writes["new"]
        updates["new"] = updates["target"] = found.correct
        updates["alpha"], updates[["source_state", "source_action"]] = 1, NONE
        return PlannerPlayback(record, setup, updates, fault)
    initial = float(np.nan_to_num(found.rule.initial))
    updates, is_at_once = _of_learner(found, initial), found.replay.owed.timing.is_at_once
    if setup.method.reach == "step" and not (is_at_once and len(updates) == len(record.steps)):
        setup = setup.switched_to("n-step-sarsa").replace(n=1)  # not one for each step
    if setup.method.is_given_a_policy and "policy" not in setup.given:
        setup = setup.replace(policy=_policy_taken(record))
    return LearnerPlayback(record.with_default(initial), setup, updates, fault)


def _of_learner(found: Findings, initial: float) -> np.ndarray:
    replay, owed, episodes = found.replay, found.replay.owed, found.episodes
    rule = found.rule._replace(initial=initial)
    it = replay.worked(rule, rule.alpha.plain, rule.epsilon.plain)
    read = replay.read(rule.form, initial)
    updates, first = np.zeros(len(replay), UPDATE), owed.first
    updates["t"], updates["first"] = owed.step + 1, first - episodes.begin[first]
    updates["span"], updates["discount"] = owed.until - first, rule.gamma ** (owed.until - first)
    updates["state"], updates["action"] = episodes.steps["state"][first], episodes.actions[first]
    updates["rewards"], updates["old"] = it.reward, it.old
    updates["shown_after"] = written = np.where(owed.is_hidden, it.new, it.value)

    # What the check has accepted, such as a falling ε or a test, stands as the script had it.
    is_accepted = ~found.wrong & ~np.isclose(it.new, written, 1e-4, 0)
    updates["new"] = np.where(is_accepted, written, it.new)
    updates["alpha"] = it.alpha * ~(is_accepted & (written == it.old))
    is_open = is_accepted & (written != it.old) & ~it.is_ending & (updates["discount"] > 0)
    updates["target"] = np.where(is_open, it.old + (written - it.old) / it.alpha, it.target)
    implied = (updates["target"] - it.reward) / updates["discount"]
    updates["estimate"] = np.where(is_open, implied, it.estimate)

    source = np.where(read.offered, np.abs(read.q - updates["estimate"]), np.inf).argmin(axis=0)
    if rule.form.estimate == "sample":
        source = np.where(read.next_action == NONE, source, read.next_action)
    updates["source_action"] = NONE if rule.form.estimate == "expected" else source
    updates["source_state"] = episodes.steps["next_state"][owed.until - 1]
    updates["source_action"][it.is_ending] = updates["source_state"][it.is_ending] = NONE
    return updates[owed.timing.is_at_once | (~owed.is_exempt & np.isfinite(it.new))]


def _policy_taken(record: Record) -> str:
    """For the exact answer of a prediction: an even choice among all actions, or among those that
    it takes, or else the shares in which it takes them."""
    counts = np.zeros(record.world.allowed.shape)
    np.add.at(counts, (record.steps["state"], record.steps["action"]), 1)
    for mask in (record.world.allowed, counts > 0):
        expected = counts.sum(axis=1, keepdims=True) * even_policy(mask)
        if np.all(np.abs(counts - expected) <= 5 * np.sqrt(expected)):
            return policy_text(record.world, 1.0 * mask)
    return policy_text(record.world, counts)
