"""Completes a training's steps from its writes, where the world does not tell them all."""

from collections import Counter
from dataclasses import replace

import numpy as np

from gridlab.errors import InputError
from gridlab.language import tr
from gridlab.watching.entries import NOWHERE, Layout
from gridlab.watching.events import RAW_STEP
from gridlab.watching.numbering import Atoms
from gridlab.watching.recorder.names import says_v
from gridlab.watching.recorder.stream import UNSEEN
from gridlab.watching.table import Named
from gridlab.watching.trainings import Training


def raw_steps(training: Training, named: Named) -> tuple[Training, str, str]:
    """The training with its real steps, and the record's doubt and assumption."""
    if not len(training.steps):
        return _from_updates(training, named)
    steps = training.steps
    is_past = np.roll(steps["done"], 1) & ~steps["follows_reset"]
    is_past &= (steps["state"] == np.roll(steps["reached"], 1)) & (
        steps["state"] != steps["state"][0]
    )
    # Now and then, a reset that was not seen happens to begin where the last episode ended.
    if is_past.sum() > steps["done"].sum() / 10 and not training.told.get("continuous"):
        if np.isin(np.flatnonzero(is_past) + 1, training.updates["t"]).any():
            text = tr(
                "Step {t:,} was taken when the episode had already ended. Leave the loop over "
                "steps once the environment says so, and call reset."
            )
            raise InputError(text.format(t=int(is_past.argmax()) + 1))
        training = _only(training, ~is_past)  # such a step only resets the environment
    return training, "", ""


def with_states_of_rows(
    training: Training, layout: Layout, named: Named
) -> tuple[Training, Layout]:
    """A state that was not seen is the row that is written next, and so is one of several that
    share a row. Within an episode, S′ is the state of the next step."""
    steps, updates = training.steps.copy(), training.updates
    labels = np.union1d(steps["state"], steps["reached"]).tolist()
    rows = {label: layout.row(named[label]) for label in labels if named[label] != NOWHERE}
    label_of = {row: label for label, row in rows.items() if row is not None}
    names = {named[label] for label, row in rows.items() if row is not None}
    is_continuous = training.told.get("continuous", False)
    by_rows = is_continuous or len(label_of) < len(names)
    if by_rows:
        label_of = {row: named.add(row) for row in label_of}
        relabelled = np.array([label_of.get(rows.get(it), UNSEEN) for it in labels])  # type: ignore[arg-type]
        for name in ("state", "reached"):
            steps[name] = relabelled[np.searchsorted(labels, steps[name])]
    is_unseen = (steps["state"] == UNSEEN) | np.isin(steps["state"], list(set(labels) - set(rows)))
    firsts = updates[(np.diff(updates["t"], prepend=0) > 0) & is_unseen[updates["t"] - 1]]
    if len(firsts) and len(np.unique(updates["t"])) < len(updates) / 2:  # they come later
        known = steps["state"][~is_unseen & (np.diff(steps["episode"], prepend=-1) != 0)]
        if len(set(known.tolist())) == 1:
            steps["state"][is_unseen], is_unseen = known[0], is_unseen & False
        firsts = firsts[:0]

    def labelled(row: Atoms) -> int:
        if row not in label_of:
            label_of[row] = named.add(row)
        return label_of[row]

    keys, place = np.unique(firsts["key"], return_inverse=True)
    found = [labelled(layout.split(named[key])[0]) for key in keys.tolist()]
    steps["state"][firsts["t"] - 1], is_unseen[firsts["t"] - 1] = np.array(found, int)[place], False
    if is_continuous:
        steps["state"][is_unseen] = UNSEEN
        goes_on = (np.diff(steps["episode"], append=-1) == 0) & ~steps["done"]
        steps["reached"] = np.where(goes_on, np.roll(steps["state"], -1), UNSEEN)
    if by_rows:
        layout = layout._replace(row=lambda name: name)
    else:
        row, added = layout.row, {named[label]: it for it, label in label_of.items()}
        layout = layout._replace(row=lambda name: added.get(name) or row(name))
    return _only(replace(training, steps=steps), ~is_unseen), layout


def with_own_rewards(
    rewards: np.ndarray, writes: np.ndarray, entries: np.ndarray, visited: np.ndarray
) -> np.ndarray:
    """Where each step is followed by one update of its own entry, the reward is the variable that
    went into it."""
    updates, entries = writes[writes["is_update"]], entries[writes["is_update"]]
    is_alone = np.bincount(updates["t"])[updates["t"]] == 1
    is_own = is_alone & (entries == visited[updates["t"] - 1]) & (updates["t"] > 0)
    rewards = rewards.copy()
    if len(updates) and is_own.mean() > 0.98:
        told = updates[is_own & np.isfinite(updates["reward"])]
        rewards[told["t"] - 1] = told["reward"]
    return rewards


def _from_updates(training: Training, named: Named) -> tuple[Training, str, str]:
    """For a world that is a few lines in the loop, each update is a step."""
    writes = training.writes.copy()
    writes["t"] = writes["is_update"].cumsum()
    updates = writes[writes["is_update"]]
    keys, place = np.unique(updates["key"], return_inverse=True)
    entries = [named[key] for key in keys.tolist()]
    is_v = says_v(training.table) or len(entries[0]) == 1
    is_v &= len(entries[0]) == 1 or len(entries[0]) == len(named[updates["reached"].max()])
    rows = [entry if is_v else entry[:-1] for entry in entries]
    labels = {name: named.add(name) for name in {*rows, ("move",), *(it[-1:] for it in entries)}}
    steps = np.zeros(len(updates), RAW_STEP)
    steps["state"] = np.array([labels[row] for row in rows])[place]
    steps["action"] = np.array([labels[("move",) if is_v else it[-1:]] for it in entries])[place]
    steps["paid"] = steps["reward"] = np.nan_to_num(updates["reward"])
    steps["done"], following = updates["is_over"], np.roll(steps["state"], -1)

    told, place = np.unique(updates["reached"], return_inverse=True)
    reached = [labels.get(named[it], it) for it in told.tolist()]
    if (np.array(reached)[place] == following).mean() < 0.05:  # the script works out its row
        pairs = Counter(zip(place.tolist(), following.tolist(), strict=True)).most_common()
        for (at, state), count in reversed(pairs):
            is_sure = count > 0.5 * (place == at).sum() and told[at] != UNSEEN
            reached[at] = state if is_sure and not steps["done"][place == at].all() else told[at]
    steps["reached"] = np.array(reached)[place]
    is_last = (steps["reached"] != following) | steps["done"]
    steps["episode"] = is_last.cumsum() - is_last

    doubt = assumption = ""
    advice = tr("If a function is its world, name that (--step).")
    if np.isnan(updates["reward"]).mean() > 0.5 or (updates["reached"] == UNSEEN).mean() > 0.5:
        doubt = tr("No step was seen, and no variables for the reward and the next state.")
    elif is_last.mean() > 0.5 or np.isnan(updates["reward"]).any():
        assumption = tr("No step was seen, so each update was taken for one.")
    training = replace(training, steps=steps, writes=writes)
    return training, doubt and f"{doubt} {advice}", assumption and f"{assumption} {advice}"


def _only(training: Training, is_kept: np.ndarray) -> Training:
    writes = training.writes.copy()
    writes["t"] = np.append(0, is_kept.cumsum())[writes["t"]]
    return replace(training, steps=training.steps[is_kept], writes=writes)
