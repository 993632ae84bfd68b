"""Many runs of several agents on shared seeds: `gridlab.compare`."""

import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from functools import partial

from gridlab.analysis.batches import References, batches, run_batch
from gridlab.analysis.experiment import FROM_TABLES
from gridlab.analysis.reference import PACE, reference
from gridlab.analysis.results import Comparison, Result
from gridlab.analysis.study import Study, without
from gridlab.analysis.threads import DaemonThreads, cores, in_order
from gridlab.methods.exact.cancelling import Poll, never
from gridlab.methods.parameters import Parameter
from gridlab.methods.setup import Setup
from gridlab.world.mdp import MDP, check_world

_JOBS = Parameter("jobs", "", "", "", None, (1, 1024), whole=True, optional=True)


def compare(
    world: MDP,
    agents: Iterable[str | Setup],
    runs: int = 100,
    episodes: int = 500,
    seed: int = 0,
    jobs: int | None = None,
    executor: Executor | None = None,
    errors: bool = False,
    *,
    steps: int | None = None,
    measures: Iterable[str] = (),
    verdicts: bool = False,
    over: str | None = None,
    values: Iterable[object] = (),
    by: str | None = None,
    by_values: Iterable[object] = (),
    action: object = None,
    **parameters: object,
) -> Comparison:
    """Runs each of `agents`, such as "sarsa:alpha=0.5", with the seeds `seed`, `seed` + 1, ...

    A run lasts for `episodes`, and its returns and steps are measured; or for `steps`, and its
    total reward is. `errors` adds the RMS error, and `measures` any others. `verdicts` holds each
    run's last table against the exact answer. "first-action" counts episodes that begin with
    `action`.

    With `over`, each agent is run at each of that parameter's `values`. `by` and `by_values` give
    each agent a curve for each value. Either may be a rule of the world, such as "slip". Other
    keywords set a rule of the world, or go to every agent that has the parameter.

    The work is done by `jobs` threads, or by `executor`, with the same result to the last bit.
    """
    check_world(world)
    study = Study.of(
        world,
        [it if isinstance(it, Setup) else Setup.parse(str(it)) for it in _listed(agents)],
        runs,
        {"episodes": episodes, "seed": seed, **parameters},
        [*_listed(measures), *(["rms-error"] if errors else [])],
        verdicts,
        steps=steps,
        over=over,
        values=_listed(values),
        by=by,
        by_values=_listed(by_values),
        action=action,
    )
    return deque(carry_out(study, jobs, executor), maxlen=1).pop()


def carry_out(
    study: Study,
    jobs: int | None = None,
    executor: Executor | None = None,
    cancelled: Poll = never,
    with_references: bool = False,
) -> Iterator[Comparison]:
    """Yields the comparison again each time that more runs are in it. Raises Cancelled."""
    workers = int(_JOBS.read(jobs) or cores())
    is_over = threading.Event()

    def must_stop() -> bool:
        return is_over.is_set() or cancelled()

    threads = DaemonThreads(workers)
    try:
        references: list[References] = [{} for _ in study.variants]
        if with_references or study.verdicts or study.measures & FROM_TABLES:
            references = _references(study, threads, workers, must_stop)
        # Another executor may live in another process, where `must_stop` cannot go.
        work = run_batch if executor else partial(run_batch, cancelled=must_stop)
        tasks = batches(study, references)
        results: dict[int, Result] = {}
        for place, tally in in_order(executor or threads, work, tasks, 2 * workers, must_stop):
            tally = results[place].tally + tally if place in results else tally
            results[place] = Result(study, study.variants[place], tally)
            yield Comparison(study, tuple(results.values()))
    finally:
        is_over.set()
        threads.shutdown()


def _references(study: Study, threads: Executor, ahead: int, cancelled: Poll) -> list[References]:
    """Variants that differ only in how quickly they learn share their exact answers."""
    wanted = [
        [(world, without(variant.setup, PACE)) for world in variant.world.stretches()]
        for variant in study.variants
    ]
    distinct = dict.fromkeys(pair for pairs in wanted for pair in pairs)
    answers = in_order(
        threads, lambda pair: reference(*pair, cancelled), distinct, ahead, cancelled
    )
    solved = dict(zip(distinct, answers, strict=True))
    return [{world: solved[world, setup] for world, setup in pairs} for pairs in wanted]


def _listed(items: Iterable) -> list:
    """A single name stands for a list of one, not for its letters."""
    is_one = isinstance(items, str | Setup) or not isinstance(items, Iterable)
    return [items] if is_one else list(items)
