"""The line above the canvas: what is wrong with the world, or special about this moment."""

from gridlab.analysis.world_parameters import WORLD_PARAMETERS
from gridlab.engine.wording.notation import number
from gridlab.gui.document.document import Document
from gridlab.gui.running.moment import Moment
from gridlab.language import format_number, tr
from gridlab.methods.parameters import PARAMETERS
from gridlab.methods.records import Status


def warnings(moment: Moment) -> list[str]:
    if moment.snapshot.status == Status.DIVERGED:
        return [tr("The values have grown without limit (diverged). Lower α or λ, and reset.")]
    return []


def remarks(moment: Moment, document: Document, is_driving: bool) -> list[str]:
    frame, snapshot = moment.frame, moment.snapshot
    if frame.walk is not None:
        is_over = moment.walked == len(frame.walk.path)
        return [
            frame.walk.verdict if is_over else tr("The greedy policy walks, and learns nothing.")
        ]
    said = [frame.remark] if frame.remark else []
    if frame.parting is not None:
        return [*said, frame.parting.text]
    said += _about_all_runs(moment, is_driving)
    if moment.is_past and frame.source != "script":
        said += _differences(moment, document)
    elif moment.truth != "learned" and moment.reference:
        said.append(moment.reference.description)
    if frame.sits_out and snapshot.status == Status.RUNNING and frame.doing != "racing":
        said.append(tr("Its episode is over, and it waits for the other."))
    if snapshot.plan is not None:
        said.append(_planning_phase(moment))
    return said


def _about_all_runs(moment: Moment, is_driving: bool) -> list[str]:
    frame, said = moment.frame, []
    if moment.is_past and frame.source != "script":
        said.append(tr("This is the past. A change made here drops what came after."))
    if is_driving and len(moment.world.actions) > 4:
        said.append(tr("Driving: Q W E, A S D and Z X C, or the number pad, choose the actions."))
    elif is_driving:
        said.append(tr("Driving: the arrow keys choose the agent's actions."))
    if frame.is_from_log and moment.snapshot.status == Status.EXHAUSTED:
        said.append(tr("The whole log has been learned from."))
    elif frame.is_from_log:
        said.append(tr("Learning from a recorded log."))
    return said


def _differences(moment: Moment, document: Document) -> list[str]:
    world, setup = moment.snapshot.world, moment.snapshot.setup
    latest = document.setups[min(moment.index, len(document.setups) - 1)]
    then = {**dict(world), **setup.values(world), "episodes": None}
    now = {**dict(document.world), **latest.values(document.world)}
    changed = [
        f"{_name_of(key)} {format_number(value)}"
        for key, value in then.items()
        if isinstance(value, int | float) and value != now.get(key)
    ]
    return [tr("At that time: {values}.", values=", ".join(changed))] if changed else []


def _name_of(key: str) -> str:
    """As the settings call it."""
    parameter = PARAMETERS.get(key) or WORLD_PARAMETERS.get(key)
    return (parameter.symbol or tr(parameter.title)) if parameter else key


def _planning_phase(moment: Moment) -> str:
    snapshot = moment.snapshot
    assert snapshot.plan is not None
    sweep = snapshot.plan.sweep[0]
    has_phases = snapshot.method.has_phases
    if snapshot.status == Status.CONVERGED and has_phases:
        return tr("Done: the policy is stable. Improvements: {n:,}.", n=sweep["improvements"])
    if snapshot.status == Status.CONVERGED:
        return tr("Done: no value changes by θ any more. Sweeps: {n:,}.", n=snapshot.episodes)
    if has_phases:
        fields = {"policy": sweep["improvements"] + 1, "n": sweep["evaluations"]}
        if sweep["improving"]:
            return tr("Improvement: policy {policy} is being made greedy.", **fields)
        return tr(
            "Evaluation of policy {policy}. Sweeps so far: {n:,}. Run > Finish the phase ends it.",
            **fields,
        )
    if not snapshot.episodes or sweep["last_change"] == float("inf"):
        return tr("A step backs up one cell, and a sweep backs up each cell once.")
    return tr(
        "The last sweep changed a value by at most {change}.", change=number(sweep["last_change"])
    )
