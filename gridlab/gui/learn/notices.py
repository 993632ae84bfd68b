"""The line above the canvas: what is wrong with the world, or special about this moment."""

from gridlab.analysis.sweeps import world_parameters
from gridlab.analysis.unanswered import has_stopped_short, planning_line, unanswered
from gridlab.gui.document.document import Document
from gridlab.gui.running.moment import Moment
from gridlab.language import format_number, tr
from gridlab.methods.parameters import PARAMETERS
from gridlab.methods.records import Status
from gridlab.world import MDP
from gridlab.world.grid import World


def warnings(moment: Moment) -> list[str]:
    if moment.snapshot.status == Status.DIVERGED:
        return [tr("The values have grown without limit (diverged). Lower α or λ, and reset.")]
    if has_stopped_short(moment.snapshot, moment.reference):
        return [planning_line(moment.snapshot, moment.reference)]
    return []


def remarks(moment: Moment, document: Document, is_driving: bool) -> list[str]:
    frame, snapshot = moment.frame, moment.snapshot
    if frame.walk is not None:
        if moment.walked == len(frame.walk.path):
            return [frame.walk.verdict]
        return [tr("Following the best-looking actions. No value changes on this walk.")]
    said = [frame.remark] if frame.remark else []
    if frame.difference is not None:
        return [*said, frame.difference.text]
    said += _about_all_runs(moment, is_driving)
    if moment.is_past and frame.source != "script":
        said += _differences(moment, document)
    elif moment.truth != "learned" and moment.reference:
        said.append(moment.reference.description)
    if frame.is_ahead and snapshot.status == Status.RUNNING and frame.doing != "racing":
        said.append(tr("Its episode is over, so it waits for the other agent."))
    if snapshot.plan is not None and not has_stopped_short(moment.snapshot, moment.reference):
        said.append(planning_line(snapshot, moment.reference))
    elif snapshot.plan is None and moment.truth != "learned" and moment.reference:
        said += [it.message for it in unanswered(moment.reference.solution)]
    return said


def _about_all_runs(moment: Moment, is_driving: bool) -> list[str]:
    frame, said = moment.frame, []
    if moment.is_past and frame.source != "script":
        said.append(tr("You have gone back. A change made here replaces the later steps."))
    is_driving &= isinstance(moment.world, World)  # any other world has buttons
    if is_driving and len(moment.world.actions) > 5:
        said.append(tr("Driving: Q W E, A S D and Z X C, or the number pad, choose the actions."))
    elif is_driving and len(moment.world.actions) == 5:
        said.append(tr("Driving: the arrow keys choose the agent's moves, and S stays."))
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
    then = {**_rules_of(world), **setup.values(world), "episodes": None}
    now = {**_rules_of(document.world), **latest.values(document.world)}
    changed = [
        f"{_name_of(key)} {format_number(value)}"
        for key, value in then.items()
        if isinstance(value, int | float) and value != now.get(key)
    ]
    return [tr("At that time: {values}.", values=", ".join(changed))] if changed else []


def _rules_of(world: MDP) -> dict[str, object]:
    return {key: getattr(world, key) for key in world.rules}


def _name_of(key: str) -> str:
    """As the settings call it."""
    parameter = PARAMETERS.get(key) or world_parameters(World).get(key)
    return (parameter.symbol or tr(parameter.title)) if parameter else key
