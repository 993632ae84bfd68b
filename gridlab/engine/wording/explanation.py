"""The whole explanation of a step, at any of its stages."""

from typing import NamedTuple

import numpy as np

from gridlab.engine.notes import Notes
from gridlab.engine.snapshot import Snapshot
from gridlab.engine.stages import Stage
from gridlab.engine.wording import bellman, story, sums
from gridlab.engine.wording.notation import UPDATED, CalculationLine, entry_name, marked, number
from gridlab.language import later, tr
from gridlab.methods.records import NONE, Role


class Explanation(NamedTuple):
    """The texts carry the marks of `notation`."""

    story: list[str]
    formula: str
    rows: list[CalculationLine]
    remarks: list[str]


def explain(snapshot: Snapshot, stage: Stage | None) -> Explanation:
    notes, method = snapshot.notes, snapshot.method
    if method.estimate == "model":
        return _backup(snapshot, stage)
    if notes is None or stage is None:
        return Explanation([], sums.formula(snapshot.setup, None), [], [])
    if stage.focus is None:
        return _before_any_update(notes, stage)

    update = notes.updates[stage.focus]
    rows = sums.target_rows(notes, update, snapshot.path)
    if stage.applied > stage.focus:
        rows += sums.update_rows(method, update)
    is_walking = stage.phase == "plan" or (stage.phase == "finish" and update["span"] > 1)
    told = [] if is_walking else [story.outcome(notes), story.outlook(notes)]
    told.append(_whose_update(notes, update))
    remarks = [story.other_method(notes, update), *_remarks(notes, update, stage)]
    return Explanation(_said(told), sums.formula(notes.setup, update), rows, _said(remarks))


def _backup(snapshot: Snapshot, stage: Stage | None) -> Explanation:
    if (notes := snapshot.shown_notes) is None or stage is None:
        role = Role.EVALUATED if "policy" in snapshot.method.parameters else Role.DIRECT
        return Explanation([], bellman.formula(role), [], [])
    rows = bellman.look_ahead_rows(notes) + [bellman.conclusion(notes)] * bool(stage.applied)
    formula = bellman.formula(notes.updates[0]["role"])
    return Explanation([bellman.story(notes)], formula, rows, bellman.remarks(snapshot))


def _said(sentences: list[str]) -> list[str]:
    return [sentence for sentence in sentences if sentence]


def _before_any_update(notes: Notes, stage: Stage) -> Explanation:
    method = notes.setup.method
    formula = sums.formula(notes.setup, None)
    if stage.phase == "choose":
        return Explanation([story.choice(notes)], formula, [], [])
    if len(notes.updates):
        return Explanation([story.outcome(notes)], formula, [], [])
    if method.reach == "episode":
        why = tr("Nothing is learned yet: the return is known only when the episode ends.")
    else:
        why = tr("Nothing is learned yet: an update waits for {n} rewards.", n=notes.setup["n"])
    return Explanation(_said([story.outcome(notes), story.outlook(notes)]), formula, [], [why])


def _whose_update(notes: Notes, update: np.void) -> str:
    action = update["action"] if notes.setup.method.learns_q else None
    entry = marked(entry_name(notes.world, update["state"], action), UPDATED)
    if update["role"] == Role.PLANNED:
        return tr("Planning replays {entry} from memory, with no step in the world.", entry=entry)
    if update["span"] > 1:
        return tr("{entry} learns from the last {n} rewards.", entry=entry, n=update["span"])
    return ""


def _remarks(notes: Notes, update: np.void, stage: Stage) -> list[str]:
    method, step, roles = notes.setup.method, notes.steps[0], notes.updates["role"]
    remarks = []
    if update["source_state"] == NONE and method.reach != "episode":
        remarks.append(tr("Nothing follows the end, so it is worth 0."))
    if method.reach == "episode" and step["truncated"]:
        text = later(
            "The step limit stopped this episode, so {table} stands in for the missing rewards."
        )
        remarks.append(tr(text, table="Q" if method.learns_q else "V"))
    skipped = notes.updates["first"].min()
    if method.importance_sampling and skipped and update["first"] == skipped:
        text = (
            later(
                "This action is no longer the best, so the steps before it ({count}) are not "
                "learned from."
            )
            if notes.setup.updates_backward
            else later(
                "Earlier steps ({count}) are not learned from: a later action was not the best."
            )
        )
        remarks.append(tr(text, count=skipped))
    if update["role"] == Role.TRACE and len(roles) > 1:
        count = len(roles) - 1
        remarks.append(
            tr("The same δ moves every entry that has a trace ({count} more).", count=count)
        )
    if update["role"] == Role.QUEUED:
        priority = abs(update["delta"])
        if priority > float(notes.setup["theta"] or 0):
            remarks.append(tr("The step is queued with priority {p}.", p=number(priority)))
        else:
            remarks.append(tr("The error is below θ, so the step is not queued."))
    if stage.phase != "plan" and (planned := np.count_nonzero(roles == Role.PLANNED)):
        remarks.append(tr("Remembered steps that planning then replays: {count}.", count=planned))
    return remarks
