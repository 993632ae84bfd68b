"""Every cause that a verdict can name: its words, and which part of the method it changes."""

from typing import Any

from gridlab.language import later


class Cause:
    """`change` names parts of a `Formula` or a `Timing`, and the mistaken choice for each."""

    def __init__(self, name: str, advice: str, **change: Any) -> None:
        self.name, self.advice, self.change = name, advice, change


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
# Of two that fit, the earlier is the likelier.
_IN_A_STEP = {
    "max-for-sample": Cause("max in place of A′", _SARSA, estimate="max"),
    "expected-for-sample": Cause("the expectation in place of A′", _SARSA, estimate="expected"),
    "sample-for-max": Cause("A′ in place of max", _Q_LEARNING, estimate="sample"),
    "expected-for-max": Cause("the expectation in place of max", _Q_LEARNING, estimate="expected"),
    "max-for-expected": Cause("max in place of the expectation", _EXPECTED, estimate="max"),
    "sample-for-expected": Cause("A′ in place of the expectation", _EXPECTED, estimate="sample"),
    "terminal-bootstrapped": Cause(
        "bootstrapping from a terminal",
        "Nothing follows a terminal, so the target there is the reward alone.", stops="never"),
    "fall-as-terminal": Cause(
        "a fall taken for a terminal",
        "In this world the episode goes on after a fall, so the target includes the value of S′. "
        "If your falls are meant to end it, use a world such as cliff-ends.", stops="fall"),
    "cut-as-terminal": Cause(
        "a cut taken for a terminal",
        "The step limit only cuts the episode short. Leave out the value of S′ when terminated is "
        "true, and keep it when truncated is.", stops="last"),
    "gamma-left-out": Cause(
        "γ left out", "The value of S′ must be multiplied by γ.", discount="left-out"),
    "alpha-left-out": Cause("α left out", _UPDATE, combine="target"),
    "old-value-kept": Cause("−Q(S,A) missing from the bracket", _UPDATE, combine="old-kept"),
    "flag-reversed": Cause(
        "the test for the end reversed",
        "The value of S′ belongs in the target while the episode goes on. Look for “if not done” "
        "in place of “if done”, or the reverse.", stops="going-on"),
    "future-left-out": Cause("the value of S′ left out", _TARGET, stops="always"),
    "same-action": Cause("Q(S′,A), with the action just taken", _ESTIMATE, estimate="same-action"),
    "same-state": Cause("the values of S in place of those of S′", _TARGET, state="same"),
    "lowest-value": Cause("the lowest Q(S′,·), with min", _ESTIMATE, estimate="min"),
    "mean-value": Cause("the plain mean of Q(S′,·)", _ESTIMATE, estimate="mean"),
    "sum-of-values": Cause("the sum of Q(S′,·)", _ESTIMATE, estimate="sum"),
    "argmax-for-value": Cause(
        "argmax in place of a value",
        "argmax gives the best action's number. The target needs a value from the table.",
        estimate="argmax"),
    "assigned-not-added": Cause("= in place of +=", _UPDATE, combine="assigned"),
    "added-not-assigned": Cause(
        "+= in place of =, which counts Q(S,A) twice", _UPDATE, combine="added"),
    "error-reversed": Cause("the error's sign reversed", _UPDATE, combine="away"),
    "old-value-added": Cause("+Q(S,A) in place of −Q(S,A)", _UPDATE, combine="old-added"),
    "old-value-outside": Cause("−Q(S,A) outside the bracket of α", _UPDATE, combine="old-outside"),
    "bracket-lost": Cause(
        "the bracket lost, so that α multiplies only R", _UPDATE, combine="no-bracket"),
    "future-outside": Cause("the value of S′ outside the bracket of α", _UPDATE, combine="F-out"),
    "reward-outside": Cause("the reward outside the bracket of α", _UPDATE, combine="R-out"),
    "target-outside": Cause("the target not multiplied by α", _UPDATE, combine="both-out"),
    "weights-swapped": Cause("α and 1 − α swapped", _UPDATE, combine="swapped"),
    "minus-for-times": Cause("γ − Q in place of γ × Q", _TARGET, discount="minus"),
    "plus-for-times": Cause("γ + Q in place of γ × Q", _TARGET, discount="plus"),
    "future-subtracted": Cause("the value of S′ subtracted", _TARGET, discount="subtracted"),
    "reward-discounted": Cause("the reward discounted too", _TARGET, discount="both"),
    "gamma-on-reward": Cause(
        "γ on the reward, and not on the value of S′", _TARGET, discount="reward"),
    "old-value-discounted": Cause("−Q(S,A) inside the bracket of γ", _UPDATE, discount="error"),
    "terminal-skipped": Cause("the step into a terminal not learned", _LAST, skips="terminal"),
    "never-updated": Cause("the table never updated", _EVERY_STEP, skips="always"),
    "reward-left-out": Cause("the reward left out", _TARGET, reward="none"),
    "reward-negated": Cause("the reward's sign reversed", _TARGET, reward="negated"),
    "total-for-reward": Cause(
        "the episode's total in place of the reward", _TARGET, reward="total"),
    "terminal-reward-lost": Cause("the last reward masked with the value of S′", _LAST, ending="0"),
    "terminal-assigned": Cause("Q(S,A) set to the last reward, without α", _LAST, ending="assign"),
    "only-last-updated": Cause("only an episode's last step learned", _EVERY_STEP, skips="early"),
    "only-paid-updated": Cause("only steps with a reward learned", _EVERY_STEP, skips="unpaid"),
    "table-forgotten": Cause(
        "a new table for each episode", "Make the table once, before the loop over episodes.",
        table="forgotten"),
    "whole-numbers": Cause(
        "a table of whole numbers",
        "An array of integers drops each new value's decimals. Make it one of floats.",
        table="whole"),
    "epsilon-not-shared": Cause("ε not divided among the actions", _CHANCES, estimate="unshared"),
    "greedy-share-short": Cause(
        "the best action's share of ε left out", _CHANCES, estimate="short"),
    "ties-counted-twice": Cause("1 − ε given to each tied action", _CHANCES, estimate="ties-twice"),
    "drawn-again": Cause(
        "A′ drawn again",
        "Sarsa chooses A′ once, uses it in the update, and then takes that same action.",
        estimate="any"),
    "alpha-gamma-swapped": Cause(
        "α and γ swapped", "α multiplies the error, and γ the value of S′.", swaps_numbers=True),
}


def _as_in_a_step(*ids: str) -> dict[str, Cause]:
    return {it: _IN_A_STEP[it] for it in ids}


_IN_ANY_RETURN = {
    "reward-discounted": Cause("the first reward discounted too", _DISCOUNTS, discount="both"),
    "discounted-from-start": Cause(
        "powers of γ counted from the episode's start",
        "Count the powers of γ from the step that is updated: its own reward has none.",
        reward="from-start"),
    "discounts-reversed": Cause("the discounts in reverse order", _DISCOUNTS, reward="reversed"),
    **_as_in_a_step("old-value-kept", "assigned-not-added", "error-reversed", "added-not-assigned"),
    **_as_in_a_step("alpha-left-out", "weights-swapped", "whole-numbers"),
    "never-updated": Cause("the table never updated", _UPDATE, skips="always"),
    "gamma-left-out": Cause("γ left out", _DISCOUNTS),
}
_IN_N_STEPS = {
    **_as_in_a_step("terminal-bootstrapped", "cut-as-terminal", "max-for-sample"),
    "estimate-discounted-once": Cause("γ in place of γⁿ", _N_STEP, discount="once"),
    "estimate-undiscounted": Cause("γⁿ left out", _N_STEP, discount="left-out"),
    "future-left-out": Cause("the value after the n rewards left out", _N_STEP, stops="always"),
    "rewards-undiscounted": Cause("the rewards not discounted", _N_STEP, reward="undiscounted"),
    "last-reward-missed": Cause("the last reward left out of the sum", _N_STEP, reward="but-last"),
    **_IN_ANY_RETURN,
    "tail-skipped": Cause(
        "an episode's last steps never updated",
        "When the episode ends, n − 1 steps still wait for their updates. Make them with the "
        "rewards that there are.", misses="tail"),
    "short-episodes-skipped": Cause(
        "nothing learned from episodes of fewer than n steps",
        "When an episode ends, update every step that still waits, however few there are.",
        misses="short"),
}
_IN_AN_EPISODE = {
    "reward-only": Cause("the reward in place of the return", _RETURN, reward="own"),
    "own-reward-missed": Cause(
        "a step's own reward left out of its return", _RETURN, reward="but-own"),
    "whole-return": Cause("the whole episode's return for every step", _RETURN, reward="whole"),
    "return-so-far": Cause(
        "the rewards before a step in place of those after it", _RETURN, reward="so-far"),
    "return-not-reset": Cause("G carried over from the last episode", _RETURN, reward="not-reset"),
    "gamma-on-reward": Cause(
        "γ on the reward, and not on G", _RETURN, reward="undiscounted", discount="reward"),
    **_IN_ANY_RETURN,
    "last-visit": Cause(
        "the last visit in place of the first",
        "Going backward, the first visit that you meet is the episode's last. Update a step only "
        "if its state and action do not appear earlier in the episode.", visits="last"),
    "first-visit-by-state": Cause(
        "first visits to states, not to pairs",
        "Each pair of state and action has its own first visit.", visits="first-in-state"),
    "only-first-updated": Cause(
        "only an episode's first step learned",
        "Every step has a return. The update belongs inside the loop over the steps.",
        visits="start"),
    "first-step-skipped": Cause(
        "an episode's first step not learned",
        "The loop over the steps must reach t = 0: range(T - 1, -1, -1).", misses="first"),
    "counted-by-state": Cause(
        "visits counted for the state, not for the pair",
        "The mean for Q(S,A) divides by the number of its own returns.", counts_states=True),
}
_IN_A_BACKUP = {
    "gamma-twice": Cause("γ applied twice", _BACKUP, discount="twice"),
    "terminal-counted": Cause(
        "a terminal's value counted beside its reward",
        "Nothing follows an outcome that ends the episode: it is worth its reward alone.",
        stops="never"),
    "chances-left-out": Cause("the chances left out", _BACKUP, weights="none"),
    **_as_in_a_step("gamma-left-out", "reward-discounted", "gamma-on-reward", "future-subtracted"),
    "chance-on-reward-only": Cause("the chance on the reward alone", _BACKUP, weights="reward"),
    "chance-on-value-only": Cause("the chance on the next value alone", _BACKUP, weights="value"),
    "last-outcome-only": Cause(
        "only an action's last outcome, with = for +=", _BACKUP, weights="last"),
    **_as_in_a_step("same-state", "reward-left-out"),
    "min-for-max": Cause("min in place of max", _BEST, estimate="min"),
    "mean-for-max": Cause("the mean of the actions in place of max", _BEST, estimate="mean"),
    "sum-of-actions": Cause("the actions' values added up", _BEST, estimate="sum"),
}
_ELSEWHERE = {
    "flag-only": Cause(
        "a wrong flag beside a right update",
        "The update is right, so mend only the log: terminated is true at a terminal and nowhere "
        "else."),
    "state-not-advanced": Cause("S never moves on", "End each step with S ← S′."),
    "state-advanced-early": Cause(
        "S moves on too early", "Update Q(S,A) first, and only then let S ← S′."),
    "action-not-advanced": Cause("A never moves on", "End each step with A ← A′."),
    "wrong-entry": Cause(
        "another entry updated",
        "The entry to update is Q(S,A): the state that was left, and the action taken."),
    "takes-worst": Cause(
        "the worst action taken for the best",
        "The greedy action has the highest value. Use argmax, not argmin."),
    "epsilon-reversed": Cause("the test against ε reversed", _EXPLORING),
    "never-explores": Cause("no exploring", _EXPLORING),
    "action-never-drawn": Cause(
        "an action that is never drawn",
        "A random action must be drawn from all of them. NumPy's randint and integers leave out "
        "their upper limit."),
    "action-never-taken": Cause(
        "an action that is never taken",
        "Both the random and the greedy choice must be made among all the actions."),
    "chooses-in-old-state": Cause(
        "the action chosen for the state before",
        "Choose each action from the values of the state in which it is taken."),
    "another-alpha": Cause("another α", _SETTINGS),
    "alpha-by-visits": Cause("another α", _SETTINGS),
    "another-gamma": Cause("another γ", _SETTINGS),
    "another-alpha-and-gamma": Cause("another α and γ", _SETTINGS),
    "another-epsilon": Cause("another ε", _SETTINGS),
    "another-initial": Cause("another initial value", _SETTINGS),
    "random-initial": Cause("a random initial table", _SETTINGS),
    "another-n": Cause("another n", _SETTINGS),
    "another-visits": Cause("other visits than were asked for", _SETTINGS),
    "another-method": Cause(
        "another method", "If that is the method that you meant, check it as that one."),
    "method-missing": Cause(
        "a method that is not there",
        "The script must train a table with each method that was asked for."),
}
# fmt: on
_BY_REACH = {"step": _IN_A_STEP, "n": _IN_N_STEPS, "episode": _IN_AN_EPISODE, "sweep": _IN_A_BACKUP}


def cause_of(cause_id: str, reach: str = "step") -> Cause:
    """`reach` is how far the method's target looks: a "step", "n", an "episode" or a "sweep"."""
    return (_ELSEWHERE | _IN_A_STEP | _BY_REACH[reach])[cause_id]


def mistakes(reach: str, parts: tuple[str, ...]) -> dict[str, dict[str, Any]]:
    """Those that change some of `parts`, each with its change."""
    return {id_: it.change for id_, it in _BY_REACH[reach].items() if it.change.keys() & parts}
