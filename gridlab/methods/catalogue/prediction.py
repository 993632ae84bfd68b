"""The methods that learn V of a given policy."""

from gridlab.language import later
from gridlab.methods.catalogue.entry import (
    ACT,
    AT_THE_END,
    EACH_STEP,
    FOLLOW,
    KEEP_STEP,
    MARK,
    PLAIN_MEAN,
    RETURN,
    RUN,
    SPREAD,
    STEP_SIZE,
    TRACES,
    UPDATE_REST,
    Line,
    Method,
)
from gridlab.methods.kernel.choosing import follow_policy
from gridlab.methods.kernel.loop import learning_loop
from gridlab.methods.rules import monte_carlo, n_step, traces

USUAL = (*RUN, *STEP_SIZE, "policy", "precision")
# Precision decides only which actions the optimal policy shares.
IF_OPTIMAL = {"precision": {"needs": ("policy", "optimal")}}

METHODS = (
    Method(
        "td",
        later("n-step TD"),
        "prediction",
        later("Learns a policy's state values from n rewards and an estimate. n = 1 is TD(0)."),
        section="7.1",
        kernel=learning_loop(n_step.n_step_td, n_step.update_remaining_steps, follow_policy),
        keys=(*USUAL, "n"),
        estimate="state",
        learns="given",
        reach="n",
        example="random-walk",
        adjusted={"n": {"default": 1}, **IF_OPTIMAL},
        pseudo_code=(
            *(EACH_STEP, FOLLOW, KEEP_STEP),
            Line("target", later("G ← the last n rewards, discounted, + γⁿ V(S′)")),
            Line("update", later("Move V of the step n back toward G")),
            *(AT_THE_END, UPDATE_REST),
        ),
    ),
    Method(
        "td-lambda",
        later("TD(λ)"),
        "prediction",
        later("Learns a policy's state values, passing each error back along the route."),
        section="12.2",
        kernel=learning_loop(traces.td_lambda, traces.clear_traces, follow_policy),
        keys=(*USUAL, *TRACES),
        estimate="state",
        learns="given",
        reach="traces",
        memory=traces.Traces,
        example="random-walk",
        adjusted=IF_OPTIMAL,
        pseudo_code=(
            *(EACH_STEP, FOLLOW, ACT),
            Line("target", later("target ← R + γ V(S′)")),
            *(MARK, SPREAD),
        ),
    ),
    Method(
        "monte-carlo-prediction",
        later("Monte Carlo prediction"),
        "prediction",
        later("Learns a policy's state values by averaging the returns that really followed."),
        section="5.1",
        kernel=learning_loop(
            monte_carlo.wait_for_the_end, monte_carlo.average_returns, follow_policy
        ),
        keys=(*USUAL, "visits"),
        estimate="state",
        learns="given",
        reach="episode",
        memory=monte_carlo.Visited,
        example="random-walk",
        adjusted=IF_OPTIMAL,
        pseudo_code=(
            *(EACH_STEP, FOLLOW, KEEP_STEP, AT_THE_END, RETURN),
            Line("finish", later("V(S) ← V(S) + α [G − V(S)], on first or every visit")),
            PLAIN_MEAN,
        ),
    ),
)
