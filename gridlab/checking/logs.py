"""Judges somebody's step log: holds its steps against the world, and examines its updates."""

import numpy as np

from gridlab.checking.updates.check import Examination, Findings
from gridlab.checking.updates.episodes import Episodes
from gridlab.checking.updates.search import METHODS
from gridlab.checking.updates.wording import (
    place_name,
    updates_verdict,
    with_every_key,
    wrong_verdict,
)
from gridlab.checking.verdict import Verdict
from gridlab.engine.experience import episode_ends
from gridlab.engine.log_matching import likeliest_order, match_log, nearest_outcomes
from gridlab.errors import InputError
from gridlab.language import tr
from gridlab.methods.exact.cancelling import Poll, never
from gridlab.methods.records import NONE
from gridlab.methods.setup import Setup
from gridlab.watching.record import WRITE, Record
from gridlab.world import MDP
from gridlab.world.action_orders import Order, order_text

LOG_ALGORITHMS = tuple(METHODS.values())


@np.errstate(all="ignore")  # a wrong update may overflow
def check_log(
    world: MDP, setup: Setup, steps: np.ndarray, order: Order | None = None, cancelled: Poll = never
) -> tuple[Verdict, Findings | None]:
    """`steps` is an array of STEP. With no `order`, the moves themselves show which it is."""
    if setup.algorithm not in LOG_ALGORITHMS:
        text = tr("A step log can be checked for {names}, not for {algorithm}")
        raise InputError(text.format(names=", ".join(LOG_ALGORITHMS), algorithm=setup.algorithm))
    if verdict := _lost_state(world, steps, order):
        return verdict, None
    record = (episodes := read_log(world, steps, order)).record
    findings = Examination(episodes, setup, False, cancelled).findings()
    verdict = updates_verdict(findings).in_another_world(record.misfit)
    if record.order != tuple(sorted(record.order)):
        remark = tr("Actions were read as {order}.", order=order_text(world, record.order))
        verdict = verdict.with_remarks(remark)
    return with_every_key(verdict, world, record.order, len(steps)), findings


def read_log(world: MDP, steps: np.ndarray, order: Order | None) -> Episodes:
    """Steps that the world cannot make are taken as they are logged, unless rows are missing."""
    if len(steps) and np.isnan(steps["value"]).all():
        text = tr(
            "No update can be checked. That needs a column named value, with Q(S,A) after each."
        )
        raise InputError(text)
    misfit, flags = "", steps["terminated"].copy()
    try:
        steps, order, landed, ends, _, is_last, _ = match_log(world, steps, order)
    except InputError as error:
        is_last, jumps = episode_ends(steps), steps["next_state"] != np.roll(steps["state"], -1)
        if not len(steps) or np.any(jumps & ~is_last):
            raise
        order = order or likeliest_order(world, steps)
        steps, ours = steps.copy(), np.array([*order, NONE])
        steps["action"], steps["next_action"] = ours[steps["action"]], ours[steps["next_action"]]
        misfit, landed, ends = f"{error}.", steps["next_state"], flags
    steps["terminated"], steps["truncated"] = ends, is_last & ~ends

    writes = np.zeros(len(steps), WRITE)
    writes["t"], writes["new"] = np.arange(1, len(steps) + 1), steps["value"]
    writes["state"], writes["action"] = steps["state"], steps["action"]
    writes["line"], writes["is_update"] = NONE, True
    initial = np.where(world.allowed | ~world.has_actions[:, None], np.nan, -np.inf)
    initial[steps["state"], steps["action"]] = np.nan
    parts = world, initial, writes, order, steps, steps["reward"], landed
    return Episodes(Record(*parts, tells_cuts=not misfit, misfit=misfit), flags)


def _lost_state(world: MDP, steps: np.ndarray, order: Order | None) -> Verdict | None:
    """For a log whose `state` is not where the agent was, because S ← S′ is missing or early."""
    if len(steps) < 3:
        return None
    state, reached = steps["state"], steps["next_state"]
    came_from, begins = np.roll(reached, 1), np.roll(episode_ends(steps), 1)
    is_lost = ~begins & (state != came_from)
    stays = np.all(begins | (state == np.roll(state, 1))) and np.isin(state, world.starts).all()
    if not is_lost.any() or not (stays or np.all(state == reached)):
        return None
    mended = steps[~begins].copy()
    mended["state"] = came_from[~begins]
    order = order or likeliest_order(world, mended)
    if not nearest_outcomes(world, mended, np.array(order)[mended["action"]])[1].all():
        return None

    row, cause = int(is_lost.argmax()), "state-not-advanced" if stays else "state-advanced-early"
    counts = int(is_lost.sum()), len(steps)
    verdict = wrong_verdict(tr("Row {row}"), row + 1, [(cause,)], *counts, "step")
    before, updated = (place_name(world, it[row]) for it in (came_from, state))
    text = tr("The row before ended in {before}, but this one updates {state}.")
    verdict.story.append(text.format(before=before, state=updated))
    return with_every_key(verdict, world, order, len(steps))
