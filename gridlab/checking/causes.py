"""Every cause that a verdict can name, and what to do about it."""

from typing import NamedTuple

from gridlab.language import later


class Cause(NamedTuple):
    name: str
    advice: str


_SARSA = later("Sarsa's target uses Q(S′,A′), for the action that it takes next.")
_Q_LEARNING = later("Q-learning's target uses the highest Q(S′,·), whatever it does next.")
_EXPECTED = later("Expected Sarsa's target uses the mean of Q(S′,·) under its own policy.")
_ESTIMATE = later(
    "The target uses the highest Q(S′,·) in Q-learning, Q(S′,A′) in Sarsa, and their mean under "
    "the policy in Expected Sarsa."
)
_CHANCES = later(
    "Every action gets an equal share of ε, and the best ones share the other 1 − ε on top of it."
)
_TARGET = later("The target is R + γ × the value of S′.")
_UPDATE = later("The update is Q(S,A) ← Q(S,A) + α × [target − Q(S,A)].")
_LAST = later("The step into a terminal is learned like any other, with the reward as its target.")
_EVERY_STEP = later("Q(S,A) must be updated after every step, inside the loop.")
_SETTINGS = later("Use the value that was asked for, or give the check the one that you use.")
_EXPLORING = later("Act at random when the random number is below ε, and greedily otherwise.")
_RETURN = later(
    "A step's return is its own reward plus γ times the next step's return. Go backward through "
    "the episode, from G = 0, with G ← R + γ G."
)
_DISCOUNTS = later("The nearest reward counts in full, and each later one gets one more γ.")
_N_STEP = later("The target is R₁ + γ R₂ + … + γⁿ⁻¹ Rₙ + γⁿ × the value of what follows.")
_BEST = later(
    "Value iteration takes the highest of the actions' values. Evaluation weighs each by the "
    "policy's chance of taking it."
)
_BACKUP = later("A backup is Σ p × [R + γ × V(S′)], over the outcomes of an action.")

# fmt: off
CAUSES = {
    # The end of an episode
    "terminal-bootstrapped": Cause(
        later("bootstrapping from a terminal"),
        later("Nothing follows a terminal, so the target there is the reward alone.")),
    "cut-as-terminal": Cause(
        later("a cut taken for a terminal"),
        later("The step limit only cuts the episode short. Leave out the value of S′ when "
              "terminated is true, and keep it when truncated is.")),
    "fall-as-terminal": Cause(
        later("a fall taken for a terminal"),
        later("In this world the episode goes on after a fall, so the target includes the value "
              "of S′. If your falls are meant to end it, use a world such as cliff-ends.")),
    "flag-only": Cause(
        later("a wrong flag beside a right update"),
        later("The update is right, so mend only the log: terminated is true at a terminal and "
              "nowhere else.")),
    "flag-reversed": Cause(
        later("the test for the end reversed"),
        later("The value of S′ belongs in the target while the episode goes on. Look for "
              "“if not done” in place of “if done”, or the reverse.")),
    "terminal-skipped": Cause(later("the step into a terminal not learned"), _LAST),
    "terminal-reward-lost": Cause(later("the last reward masked with the value of S′"), _LAST),
    "terminal-assigned": Cause(later("Q(S,A) set to the last reward, without α"), _LAST),
    # The estimate
    "max-for-sample": Cause(later("max in place of A′"), _SARSA),
    "expected-for-sample": Cause(later("the expectation in place of A′"), _SARSA),
    "sample-for-max": Cause(later("A′ in place of max"), _Q_LEARNING),
    "expected-for-max": Cause(later("the expectation in place of max"), _Q_LEARNING),
    "max-for-expected": Cause(later("max in place of the expectation"), _EXPECTED),
    "sample-for-expected": Cause(later("A′ in place of the expectation"), _EXPECTED),
    "drawn-again": Cause(
        later("A′ drawn again"),
        later("Sarsa chooses A′ once, uses it in the update, and then takes that same action.")),
    "same-action": Cause(later("Q(S′,A), with the action just taken"), _ESTIMATE),
    "same-state": Cause(later("the values of S in place of those of S′"), _TARGET),
    "lowest-value": Cause(later("the lowest Q(S′,·), with min"), _ESTIMATE),
    "mean-value": Cause(later("the plain mean of Q(S′,·)"), _ESTIMATE),
    "sum-of-values": Cause(later("the sum of Q(S′,·)"), _ESTIMATE),
    "argmax-for-value": Cause(
        later("argmax in place of a value"),
        later("argmax gives the best action's number. The target needs a value from the table.")),
    "epsilon-not-shared": Cause(later("ε not divided among the actions"), _CHANCES),
    "greedy-share-short": Cause(later("the best action's share of ε left out"), _CHANCES),
    "ties-counted-twice": Cause(later("1 − ε given to each tied action"), _CHANCES),
    # The target
    "future-left-out": Cause(later("the value of S′ left out"), _TARGET),
    "gamma-left-out": Cause(
        later("γ left out"), later("The value of S′ must be multiplied by γ.")),
    "minus-for-times": Cause(later("γ − Q in place of γ × Q"), _TARGET),
    "plus-for-times": Cause(later("γ + Q in place of γ × Q"), _TARGET),
    "future-subtracted": Cause(later("the value of S′ subtracted"), _TARGET),
    "reward-discounted": Cause(later("the reward discounted too"), _TARGET),
    "gamma-on-reward": Cause(later("γ on the reward, and not on the value of S′"), _TARGET),
    "old-value-discounted": Cause(later("−Q(S,A) inside the bracket of γ"), _UPDATE),
    "reward-left-out": Cause(later("the reward left out"), _TARGET),
    "reward-negated": Cause(later("the reward's sign reversed"), _TARGET),
    "total-for-reward": Cause(later("the episode's total in place of the reward"), _TARGET),
    # The new value
    "alpha-left-out": Cause(later("α left out"), _UPDATE),
    "old-value-kept": Cause(later("−Q(S,A) missing from the bracket"), _UPDATE),
    "assigned-not-added": Cause(later("= in place of +="), _UPDATE),
    "added-not-assigned": Cause(later("+= in place of =, which counts Q(S,A) twice"), _UPDATE),
    "error-reversed": Cause(later("the error's sign reversed"), _UPDATE),
    "old-value-added": Cause(later("+Q(S,A) in place of −Q(S,A)"), _UPDATE),
    "old-value-outside": Cause(later("−Q(S,A) outside the bracket of α"), _UPDATE),
    "bracket-lost": Cause(later("the bracket lost, so that α multiplies only R"), _UPDATE),
    "future-outside": Cause(later("the value of S′ outside the bracket of α"), _UPDATE),
    "reward-outside": Cause(later("the reward outside the bracket of α"), _UPDATE),
    "target-outside": Cause(later("the target not multiplied by α"), _UPDATE),
    "weights-swapped": Cause(later("α and 1 − α swapped"), _UPDATE),
    # The loop and the table
    "never-updated": Cause(later("the table never updated"), _EVERY_STEP),
    "only-last-updated": Cause(later("only an episode's last step learned"), _EVERY_STEP),
    "only-paid-updated": Cause(later("only steps with a reward learned"), _EVERY_STEP),
    "table-forgotten": Cause(
        later("a new table for each episode"),
        later("Make the table once, before the loop over episodes.")),
    "whole-numbers": Cause(
        later("a table of whole numbers"),
        later("An array of integers drops each new value's decimals. Make it one of floats.")),
    "state-not-advanced": Cause(
        later("S never moves on"), later("End each step with S ← S′.")),
    "state-advanced-early": Cause(
        later("S moves on too early"), later("Update Q(S,A) first, and only then let S ← S′.")),
    "action-not-advanced": Cause(
        later("A never moves on"), later("End each step with A ← A′.")),
    "wrong-entry": Cause(
        later("another entry updated"),
        later("The entry to update is Q(S,A): the state that was left, and the action taken.")),
    # Returns
    "reward-only": Cause(later("the reward in place of the return"), _RETURN),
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
    "tail-skipped": Cause(
        later("an episode's last steps never updated"),
        later("When the episode ends, n − 1 steps still wait for their updates. Make them with "
              "the rewards that there are.")),
    "short-episodes-skipped": Cause(
        later("nothing learned from episodes of fewer than n steps"),
        later("When an episode ends, update every step that still waits, however few there are.")),
    "another-n": Cause(later("another n"), _SETTINGS),
    "another-visits": Cause(later("other visits than were asked for"), _SETTINGS),
    "only-first-updated": Cause(
        later("only an episode's first step learned"),
        later("Every step has a return. The update belongs inside the loop over the steps.")),
    # A planner's backups
    "gamma-twice": Cause(later("γ applied twice"), _BACKUP),
    "terminal-counted": Cause(
        later("a terminal's value counted beside its reward"),
        later("Nothing follows an outcome that ends the episode: it is worth its reward alone.")),
    "chances-left-out": Cause(later("the chances left out"), _BACKUP),
    "chance-on-reward-only": Cause(later("the chance on the reward alone"), _BACKUP),
    "chance-on-value-only": Cause(later("the chance on the next value alone"), _BACKUP),
    "last-outcome-only": Cause(later("only an action's last outcome, with = for +="), _BACKUP),
    "min-for-max": Cause(later("min in place of max"), _BEST),
    "mean-for-max": Cause(later("the mean of the actions in place of max"), _BEST),
    "sum-of-actions": Cause(later("the actions' values added up"), _BEST),
    # The numbers
    "another-alpha": Cause(later("another α"), _SETTINGS),
    "alpha-by-visits": Cause(later("another α"), _SETTINGS),
    "another-gamma": Cause(later("another γ"), _SETTINGS),
    "another-alpha-and-gamma": Cause(later("another α and γ"), _SETTINGS),
    "alpha-gamma-swapped": Cause(
        later("α and γ swapped"), later("α multiplies the error, and γ the value of S′.")),
    "another-epsilon": Cause(later("another ε"), _SETTINGS),
    "another-initial": Cause(later("another initial value"), _SETTINGS),
    "random-initial": Cause(later("a random initial table"), _SETTINGS),
    # The choice of actions
    "takes-worst": Cause(
        later("the worst action taken for the best"),
        later("The greedy action has the highest value. Use argmax, not argmin.")),
    "epsilon-reversed": Cause(later("the test against ε reversed"), _EXPLORING),
    "never-explores": Cause(later("no exploring"), _EXPLORING),
    "action-never-drawn": Cause(
        later("an action that is never drawn"),
        later("A random action must be drawn from all of them. NumPy's randint and integers "
              "leave out their upper limit.")),
    "action-never-taken": Cause(
        later("an action that is never taken"),
        later("Both the random and the greedy choice must be made among all the actions.")),
    "chooses-in-old-state": Cause(
        later("the action chosen for the state before"),
        later("Choose each action from the values of the state in which it is taken.")),
    # What was asked for
    "method-missing": Cause(
        later("a method that is not there"),
        later("The script must train a table with each method that was asked for.")),
    "another-method": Cause(
        later("another method"),
        later("If that is the method that you meant, check it as that one.")),
}
# Where a target has several rewards.
_IN_RETURNS = {
    "gamma-on-reward": Cause(later("γ on the reward, and not on G"), _RETURN),
    "reward-discounted": Cause(later("the first reward discounted too"), _DISCOUNTS),
    "future-left-out": Cause(later("the value after the n rewards left out"), _N_STEP),
    "gamma-left-out": Cause(later("γ left out"), _DISCOUNTS),
    "never-updated": Cause(later("the table never updated"), _UPDATE),
}
# fmt: on


def cause_of(cause_id: str, reach: str = "step") -> Cause:
    return (reach != "step" and _IN_RETURNS.get(cause_id)) or CAUSES[cause_id]
