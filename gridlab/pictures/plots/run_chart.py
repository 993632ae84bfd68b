"""The learning curve of one run, for a script or a notebook."""

from typing import cast

from gridlab.analysis.reference import reference
from gridlab.engine.run import Run
from gridlab.errors import InputError, quoted
from gridlab.language import tr
from gridlab.pictures.plots.bins import Bins, usual_window
from gridlab.pictures.plots.chart import Chart, Series
from gridlab.pictures.plots.run_levels import Plotted, levels_of, marks_of

MOST_STRETCHES = 20  # the latest get their exact lines, which each take a solution


def run_chart(run: Run, measure: str | None) -> Chart:
    progress, plotted = run.setup.method.family.progress, cast(Plotted, measure or "return")
    if plotted not in progress.curves:
        raise InputError(
            tr(
                "This run has no curve of {name}. Choose from: {names}.",
                name=quoted(measure),
                names=", ".join(progress.curves),
            )
        )
    if not run.episodes:
        raise InputError(tr("There is no curve yet: finish an episode first"))
    bins = Bins()
    bins.follow(run.returns if plotted == "return" else run.steps, None)
    window = max(usual_window(run.episodes), bins.width) if progress.is_sampled else 1
    series = [Series("", *bins.smoothed(window), dotted=run.episodes <= 30)]
    if window > 1:
        mean = series[0]._replace(name=tr("mean of the last {n:,}", n=window))
        series = [mean, Series(tr("each episode"), *bins.raw(), style="raw")]
    has_no_answer = run.snapshot(with_notes=False).start_has_no_answer
    if has_no_answer:
        series[0] = series[0]._replace(name=tr("does not settle"))
    stretches = [it for it in run.stretches() if it.t <= run.t]
    is_borrowed = run.source != "own"
    references = [
        reference(it.world, it.setup, from_log=is_borrowed) for it in stretches[-MOST_STRETCHES:]
    ]
    return Chart(
        series,
        [] if has_no_answer else levels_of(stretches, references, plotted),
        marks_of(stretches),
        tr(progress.axis),
        tr(progress.curves[plotted][1]),
        now=run.episodes,
        from_zero=plotted == "steps",
        whole=not progress.is_sampled,
    )
