"""Completes a training's steps from its writes, where the world does not tell them all."""

from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np

from gridlab.errors import InputError
from gridlab.language import sentences, tr
from gridlab.watching.entries import Layout
from gridlab.watching.events import RAW_STEP
from gridlab.watching.numbering import NOWHERE, each
from gridlab.watching.questions import KEEP_A_P
from gridlab.watching.recorder.names import says_v
from gridlab.watching.recorder.stream import UNSEEN
from gridlab.watching.trainings import Training


def without_resets(training: Training) -> Training:
    """A step that follows an episode's end may only reset the environment."""
    steps, states = training.steps, training.steps["state"]
    is_past = np.roll(steps["done"], 1) & ~steps["follows_reset"]
    is_past &= (states == np.roll(steps["reached"], 1)) & (states != states[0])
    # Now and then, a reset that was not seen happens to begin where the last episode ended.
    if is_past.sum() <= steps["done"].sum() / 10 or training.told.get("continuous"):
        return training
    if np.isin(np.flatnonzero(is_past) + 1, training.updates["t"]).any():
        text = tr(
            "Step {t:,} was taken when the episode had already ended. Leave the loop over steps "
            "once the environment says so, and call reset."
        )
        raise InputError(text.format(t=int(is_past.argmax()) + 1))
    return training.only(~is_past)


def with_states_of_rows(training: Training, layout: Layout) -> tuple[Training, Layout]:
    """A state that was not seen is the row that is written next, and so is one of several that
    share a row. Within an episode, S′ is the state of the next step."""
    steps, updates, named = training.steps.copy(), training.updates, training.named
    labels = np.union1d(steps["state"], steps["reached"]).tolist()
    rows = {it: layout.row(named[it]) for it in labels if named[it] != NOWHERE}
    label_of = {row: label for label, row in rows.items() if row is not None}
    is_continuous, row_of = training.told.get("continuous", False), layout.row
    if is_continuous or len(label_of) < len({named[it] for it in rows if rows[it] is not None}):
        label_of, row_of = {row: named.add(row) for row in label_of}, lambda name: name
        for name in ("state", "reached"):
            steps[name] = each(steps[name], lambda it: label_of.get(rows.get(it) or (), UNSEEN))
    is_unseen = each(steps["state"], lambda it: named[it] == NOWHERE) > 0
    firsts = updates[(np.diff(updates["t"], prepend=0) > 0) & is_unseen[updates["t"] - 1]]
    starts = np.unique(steps["state"][~is_unseen & (np.diff(steps["episode"], prepend=-1) != 0)])
    if len(np.unique(updates["t"])) >= len(updates) / 2:
        written = {key: layout.split(named[key])[0] for key in np.unique(firsts["key"]).tolist()}
        label_of |= {row: named.add(row) for row in {*written.values()} - label_of.keys()}
        steps["state"][firsts["t"] - 1] = each(firsts["key"], lambda it: label_of[written[it]])
        is_unseen[firsts["t"] - 1] = False
    elif len(firsts) and len(starts) == 1:  # the updates come later, and tell nothing
        steps["state"][is_unseen], is_unseen = starts[0], is_unseen & False
    if is_continuous:
        goes_on = (np.diff(steps["episode"], append=-1) == 0) & ~steps["done"]
        steps["reached"] = np.where(goes_on, np.roll(steps["state"], -1), UNSEEN)
    known = {named[label]: row for row, label in label_of.items()}
    layout = layout._replace(row=lambda name: known.get(name) or row_of(name))
    return replace(training, steps=steps).only(~is_unseen), layout


def from_updates(training: Training) -> tuple[Training, str, str]:
    """For a world that is a few lines in the loop, each update is a step. Also gives the record's
    doubt and its assumption."""
    writes, named, label = training.writes.copy(), training.named, cache(training.named.add)
    writes["t"] = writes["is_update"].cumsum()
    updates = writes[writes["is_update"]]
    size, keys = len(named[updates["key"][0]]), updates["key"]
    is_v = size == 1 or (says_v(training.table) and size == len(named[updates["reached"].max()]))
    steps = np.zeros(len(updates), RAW_STEP)
    steps["state"] = each(keys, lambda it: label(named[it] if is_v else named[it][:-1]))
    steps["action"] = each(keys, lambda it: label(("move",) if is_v else named[it][-1:]))
    steps["paid"] = steps["reward"] = np.nan_to_num(updates["reward"])
    steps["done"], following = updates["is_over"], np.roll(steps["state"], -1)
    steps["reached"] = told = each(updates["reached"], lambda it: label(named[it]))
    if (told == following).mean() < 0.05:  # the script works out its row
        counts = Counter(told.tolist())
        went_on = {*told[~steps["done"]].tolist()} - {label(NOWHERE)}
        pairs = Counter(zip(told.tolist(), following.tolist(), strict=True)).items()
        rows = {it: row for (it, row), count in pairs if count > counts[it] / 2 and it in went_on}
        steps["reached"] = each(told, lambda it: rows.get(it, it))
    is_last = (steps["reached"] != following) | steps["done"]
    steps["episode"] = is_last.cumsum() - is_last

    is_blind, is_unpaid = training.is_blind, np.isnan(updates["reward"])
    training = replace(training, steps=steps, writes=writes)
    advice = tr("If a function is its world, name that (--step).")
    if is_blind:
        doubt = tr("No step was seen, and no variables for the reward and the next state.")
        return training, sentences([doubt, advice, tr(KEEP_A_P)]), ""
    assumption = sentences([tr("No step was seen, so each update was taken for one."), advice])
    return training, "", assumption if is_last.mean() > 0.5 or is_unpaid.any() else ""
