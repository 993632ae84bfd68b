"""Run until the greedy policy is optimal, in whichever world the run is in by then."""

from collections.abc import Generator

from gridlab.analysis.reference import Reference, reference
from gridlab.engine import search
from gridlab.engine.background import Job
from gridlab.engine.group import RunGroup
from gridlab.engine.playable import Playable
from gridlab.engine.stops import at_optimality
from gridlab.gui.running.frame import learns_from_another
from gridlab.language import tr
from gridlab.methods.exact.routes import is_optimal

POLL_SECONDS = 0.005


def until_optimal(
    group: RunGroup, run: Playable, episode_end: int, known: Reference | None
) -> Generator[float | None, None, str]:
    """Returns what to tell the user, or nothing if it does not happen. `known` is the exact
    answer where the run stands now, if the window has it."""
    began = run.t
    exact = known or (yield from _solved(run))
    while not is_optimal(exact.solution, run.snapshot(with_notes=False).arrows):
        asked, stop = (run.world, run.setup), at_optimality(exact.solution)
        if not (yield from search.run_until(group, run, stop, episode_end, or_a_change=True)):
            return ""
        if (run.world, run.setup) == asked:
            break
        exact = yield from _solved(run)
    if (exact.solution.best == run.world.allowed).all():
        return tr("Here all actions are worth the same, so any policy is optimal.")
    if exact.solution.epsilon:
        return tr("The greedy policy is now the best one for an agent that keeps exploring.")
    if run.t == began:
        return tr("The greedy policy is optimal already.")
    return tr("The greedy policy has become optimal.")


def _solved(run: Playable) -> Generator[float, None, Reference]:
    """On another thread, so that Pause still answers."""
    world, setup, from_log = run.world, run.setup, learns_from_another(run.source, run.setup)
    job = Job("solver", lambda stop: reference(world, setup, stop.is_set, from_log))
    try:
        while not job.done():
            yield POLL_SECONDS
    finally:
        job.stop()
    return job.result()
