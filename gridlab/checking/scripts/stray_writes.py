"""A one-step method's changes to other entries than Q(S,A), which no step log would show."""

import numpy as np

from gridlab.checking.causes import CAUSES
from gridlab.checking.verdict import Verdict
from gridlab.engine.wording.notation import entry_name
from gridlab.language import tr
from gridlab.watching.record import Record


def strays(record: Record) -> np.ndarray:
    """CHANGE rows. Writing to a terminal's entries does no harm in itself."""
    changes = record.changes
    changed = changes["state"] * record.initial.shape[1] + changes["action"]
    is_stray = changed != record.entries[changes["t"] - 1]
    return changes[is_stray & ~record.ends_at(changes["state"])]


def stray_verdict(record: Record) -> Verdict:
    """For a record that has some."""
    wrong, changes = strays(record), record.changes
    steps, episodes = record.steps[changes["t"] - 1], record.steps["episode"]
    began_in = record.steps["state"][np.searchsorted(episodes, steps["episode"])]
    suspects = {"state-not-advanced": began_in, "state-advanced-early": steps["next_state"]}
    keeps_action = (changes["action"] == steps["action"]).all()
    fitting = [it for it, states in suspects.items() if (changes["state"] == states).all()]
    cause_id = fitting[0] if keeps_action and len(fitting) == 1 else "wrong-entry"

    t, cause = int(wrong["t"][0]), CAUSES[cause_id]
    step = record.steps[t - 1]
    entries = [
        (tr("Correct"), entry_name(record.world, step["state"], step["action"])),
        (tr("Yours"), entry_name(record.world, wrong["state"][0], wrong["action"][0])),
    ]
    details = {
        **dict.fromkeys(("correct_value", "logged_value")),
        "first_wrong_row": t,
        "explanations": [[cause_id]],
        "rows": len(record.steps),
        "checked_rows": len(record.steps),
        "wrong_rows": len(np.unique(wrong["t"])),
    }
    return Verdict(
        "wrong",
        tr("The first wrong update follows step {t:,}: {cause}.", t=t, cause=tr(cause.name)),
        [
            tr(
                "In episode {episode}, it changed another entry than Q(S,A).",
                episode=step["episode"],
            )
        ],
        entries,
        [tr(cause.advice)],
        cause_id,
        cause.name,
        details,
    )
