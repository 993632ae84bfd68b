"""The methods that compute V from the world's model."""

from typing import Any

from gridlab.language import later
from gridlab.methods.catalogue.entry import Line, Method
from gridlab.methods.kernel.sweeps import sweeping_loop
from gridlab.methods.parameters import MAX_EPISODES
from gridlab.methods.rules import planning

USUAL = ("gamma", "episodes", "order", "theta", "precision")
_SWEEPS: dict[str, Any] = {
    "title": later("Sweeps"),
    "help": later("Where playing stops if the values have not settled. Higher waits longer."),
}
# A policy that wanders for ages can need more sweeps than anybody would wait for.
LIMITED = {"episodes": _SWEEPS | {"default": 10_000}}
# A θ that is small enough for one world leaves the policy wrong in another.
EXACT: dict[str, dict[str, Any]] = {
    "episodes": _SWEEPS | {"default": MAX_EPISODES},
    "theta": {
        "help": later(
            "Sweeps stop once no value changes by this much. Unless it is set, they go on until "
            "only rounding is left. Higher stops sooner, perhaps at a worse policy."
        ),
        "default": None,
        "optional": True,
    },
}
FIRST_POLICY = {
    "policy": {
        "title": later("First policy"),
        "help": later("The policy that is evaluated first, and then improved."),
    }
}

EACH_STATE = Line("start", later("Sweep over the states s, until the values settle:"), 0)
LOOK_AHEAD = Line("target", later("q(s,a) ← Σ p(s′,r|s,a) [r + γ V(s′)], for each a"))
ORDER = Line("start", later("The book's box updates in place: set order=in-place."), 0)
EVALUATE = Line("update", later("V(s) ← Σ π(a|s) q(s,a)"))

METHODS = (
    Method(
        "policy-evaluation",
        later("Policy evaluation"),
        "planning",
        later("Computes a policy's values from the model, sweep by sweep."),
        section="4.1",
        kernel=sweeping_loop(planning.policy_evaluation, planning.until_settled),
        keys=(*USUAL, "policy"),
        estimate="model",
        learns="given",
        learns_from_logs=False,
        example="corners",
        adjusted=LIMITED,
        pseudo_code=(EACH_STATE, LOOK_AHEAD, EVALUATE, ORDER),
    ),
    Method(
        "policy-iteration",
        later("Policy iteration"),
        "planning",
        later("Evaluates a policy, makes it greedy, and repeats until it stops changing."),
        section="4.3",
        kernel=sweeping_loop(planning.policy_iteration, planning.until_stable),
        keys=(*USUAL, "policy", "evaluation_sweeps"),
        has_phases=True,
        estimate="model",
        learns="optimal",
        learns_from_logs=False,
        example="corners",
        adjusted=EXACT | FIRST_POLICY,
        pseudo_code=(
            Line("start", later("Evaluate: sweep until the values settle, or k times:"), 0),
            *(LOOK_AHEAD, EVALUATE),
            Line("start", later("Improve: sweep once:"), 0),
            Line("improve", later("π(s) ← the actions with the highest q(s,a)")),
            Line("start", later("Stop if π did not change; else evaluate again"), 0),
            ORDER,
        ),
    ),
    Method(
        "value-iteration",
        later("Value iteration"),
        "planning",
        later("Computes the best values from the model, taking the best action in each backup."),
        section="4.4",
        kernel=sweeping_loop(planning.value_iteration, planning.until_settled),
        keys=USUAL,
        estimate="model",
        learns="optimal",
        learns_from_logs=False,
        adjusted=EXACT,
        pseudo_code=(EACH_STATE, LOOK_AHEAD, Line("update", later("V(s) ← max q(s,a)")), ORDER),
    ),
)
