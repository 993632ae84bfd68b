"""The usual mistakes in n-step methods and Monte Carlo."""

from gridlab.checking.causes import CAUSES, Cause
from gridlab.language import later

_RETURN = later(
    "A step's return is its own reward plus γ times the next step's return. Go backward through "
    "the episode, from G = 0, with G ← R + γ G."
)
_DISCOUNTS = later("The nearest reward counts in full, and each later one gets one more γ.")
_SETTINGS = CAUSES["another-alpha"].advice
_N_STEP = later("The target is R₁ + γ R₂ + … + γⁿ⁻¹ Rₙ + γⁿ × the value of what follows.")

# fmt: off
RETURN_CAUSES = CAUSES | {
    "reward-only": Cause(later("the reward in place of the return"), _RETURN),
    "gamma-on-reward": Cause(later("γ on the reward, and not on G"), _RETURN),
    "own-reward-missed": Cause(later("a step's own reward left out of its return"), _RETURN),
    "whole-return": Cause(later("the whole episode's return for every step"), _RETURN),
    "return-so-far": Cause(later("the rewards before a step in place of those after it"), _RETURN),
    "return-not-reset": Cause(later("G carried over from the last episode"), _RETURN),
    "discounted-from-start": Cause(
        later("powers of γ counted from the episode's start"),
        later("Count the powers of γ from the step that is updated: its own reward has none.")),
    "discounts-reversed": Cause(
        later("the discounts in reverse order"),
        _DISCOUNTS),
    "reward-discounted": Cause(
        later("the first reward discounted too"),
        _DISCOUNTS),
    "last-visit": Cause(
        later("the last visit in place of the first"),
        later("Going backward, the first visit that you meet is the episode's last. Update a step "
              "only if its state and action do not appear earlier in the episode.")),
    "first-visit-by-state": Cause(
        later("first visits to states, not to pairs"),
        later("Each pair of state and action has its own first visit.")),
    "counted-by-state": Cause(
        later("visits counted for the state, not for the pair"),
        later("The mean for Q(S,A) divides by the number of its own returns.")),
    "rewards-undiscounted": Cause(later("the rewards not discounted"), _N_STEP),
    "last-reward-missed": Cause(later("the last reward left out of the sum"), _N_STEP),
    "estimate-discounted-once": Cause(later("γ in place of γⁿ"), _N_STEP),
    "estimate-undiscounted": Cause(later("γⁿ left out"), _N_STEP),
    "future-left-out": Cause(later("the value after the n rewards left out"), _N_STEP),
    "tail-skipped": Cause(
        later("an episode's last steps never updated"),
        later("When the episode ends, n − 1 steps still wait for their updates. Make them with "
              "the rewards that there are.")),
    "short-episodes-skipped": Cause(
        later("nothing learned from episodes of fewer than n steps"),
        later("When an episode ends, update every step that still waits, however few there are.")),
    "another-n": Cause(later("another n"), _SETTINGS),
    "another-visits": Cause(later("other visits than were asked for"), _SETTINGS),
}
# fmt: on

_EITHER = (
    *("reward-discounted", "discounted-from-start", "discounts-reversed"),
    *("old-value-kept", "assigned-not-added", "error-reversed"),
)
N_STEP_MISTAKES = (
    *("tail-skipped", "estimate-discounted-once", "estimate-undiscounted", "future-left-out"),
    *("max-for-sample", "terminal-bootstrapped", "rewards-undiscounted", "last-reward-missed"),
    *("short-episodes-skipped", *_EITHER),
)
MONTE_CARLO_MISTAKES = (
    *("last-visit", "first-visit-by-state", "counted-by-state", "reward-only"),
    *("own-reward-missed", "whole-return", "return-so-far", "return-not-reset"),
    *("gamma-on-reward", *_EITHER),
)
