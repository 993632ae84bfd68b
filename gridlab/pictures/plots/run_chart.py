"""The learning curve of one run, for a script or a notebook."""

from gridlab.analysis.reference import reference
from gridlab.engine.run import Run
from gridlab.errors import InputError, quoted
from gridlab.language import later, tr
from gridlab.pictures.plots.bins import Bins
from gridlab.pictures.plots.chart import Chart, Series
from gridlab.pictures.plots.run_levels import Plotted, levels_of, marks_of

_TITLES: dict[Plotted, str] = {
    "return": later("Return per episode"),
    "steps": later("Steps per episode"),
}
MOST_STRETCHES = 20  # the latest get their exact lines, which each take a solution


def run_chart(run: Run, measure: str | None) -> Chart:
    takes_steps, stretches = run.setup.method.takes_steps, run.stretches()
    offered = list(_TITLES)[: 1 + takes_steps]
    plotted = next((it for it in offered if it == (measure or "return")), None)
    if plotted is None:
        raise InputError(
            tr(
                "This run has no curve of {name}. Choose from: {names}.",
                name=quoted(measure),
                names=", ".join(offered),
            )
        )
    if not run.episodes:
        raise InputError(tr("There is no curve yet: finish an episode first"))
    bins = Bins()
    bins.follow(run.returns if plotted == "return" else run.steps, None)
    window = max(run.episodes // 50, min(10, run.episodes // 10), bins.width) if takes_steps else 1
    series = [Series("", *bins.smoothed(window), dotted=run.episodes <= 30)]
    if window > 1:
        mean = series[0]._replace(name=tr("mean of the last {n:,}", n=window))
        series = [mean, Series(tr("each episode"), *bins.raw(), style="raw")]
    stretches = [it for it in stretches if it.t <= run.t]
    is_borrowed = run.source != "own"
    references = [
        reference(it.world, it.setup, from_log=is_borrowed) for it in stretches[-MOST_STRETCHES:]
    ]
    return Chart(
        series,
        levels_of(stretches, references, plotted),
        marks_of(stretches),
        tr("Episode") if takes_steps else tr("Sweep"),
        tr(_TITLES[plotted]) if takes_steps else tr("Value of the start"),
        now=run.episodes,
        from_zero=plotted == "steps",
        whole=not takes_steps,
    )
