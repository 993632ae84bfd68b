"""The verdict on a step log, in words."""

import math
from typing import NamedTuple

from gridlab.checking.check_log import Fault, LogCheck
from gridlab.checking.log_replay import Calculation
from gridlab.engine.wording.notation import cell_name
from gridlab.language import format_number, later, tr
from gridlab.world import World
from gridlab.world.action_orders import order_text


class Cause(NamedTuple):
    name: str
    advice: str


_SARSA = later("Sarsa's target uses Q(S′,A′), for the action that it takes next.")
_Q_LEARNING = later("Q-learning's target uses the highest Q(S′,·), whatever it does next.")
_EXPECTED = later("Expected Sarsa's target uses the mean of Q(S′,·) under its own policy.")

# fmt: off
CAUSES = {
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
    "max-for-sample": Cause(later("max in place of A′"), _SARSA),
    "expected-for-sample": Cause(later("the expectation in place of A′"), _SARSA),
    "sample-for-max": Cause(later("A′ in place of max"), _Q_LEARNING),
    "expected-for-max": Cause(later("the expectation in place of max"), _Q_LEARNING),
    "max-for-expected": Cause(later("max in place of the expectation"), _EXPECTED),
    "sample-for-expected": Cause(later("A′ in place of the expectation"), _EXPECTED),
    "drawn-again": Cause(
        later("A′ drawn again"),
        later("Sarsa chooses A′ once, uses it in the update, and then takes that same action.")),
    "gamma-left-out": Cause(
        later("γ left out"), later("The value of S′ must be multiplied by γ.")),
    "alpha-by-visits": Cause(
        later("another α"), later("The log fits α = 1/n, where n counts the entry's visits.")),
    "another-alpha": Cause(later("another α"), later("The log fits α = {alpha}.")),
    "another-gamma": Cause(later("another γ"), later("The log fits γ = {gamma}.")),
    "another-alpha-and-gamma": Cause(
        later("another α and γ"), later("The log fits α = {alpha} and γ = {gamma}.")),
    "another-epsilon": Cause(later("another ε"), later("The log fits ε = {epsilon}.")),
    "another-initial": Cause(
        later("another initial value"), later("The log fits a table that starts at {initial}.")),
    "random-initial": Cause(
        later("a random initial table"),
        later("The log fits a table that starts at random. Set the initial value to random "
              "(--initial random).")),
}
# fmt: on


class Verdict(NamedTuple):
    headline: str
    story: list[str]
    sums: list[tuple[str, str]]  # a label, and a calculation
    conclusion: list[str]


def log_verdict(check: LogCheck) -> Verdict:
    world, fault = check.world, check.fault
    remarks = []
    if check.order != tuple(sorted(check.order)):
        remarks.append(tr("Actions were read as {order}.", order=order_text(world, check.order)))
    if unchecked := check.rows - check.checked_rows:
        remarks.append(
            tr("Rows not checked, for lack of a value that they need: {count:,}.", count=unchecked)
        )
    if fault is None:
        headline = tr(
            "Every update agrees with {method}. Rows checked: {count:,}.",
            method=tr(check.setup.method.title),
            count=check.checked_rows,
        )
        return Verdict(headline, [], [], remarks)

    sums = [(tr("Correct"), _sum(fault.correct))] if math.isfinite(fault.correct.new) else []
    if not math.isnan(value := float(fault.step["value"])):
        theirs = _sum(fault.theirs._replace(new=value)) if fault.theirs else _implied(fault, value)
        sums.append((tr("Yours"), theirs))
        if fault.theirs is None:
            remarks.insert(0, tr("Your target was worked back from the value that you logged."))
    if fault.cause == "flag-only":
        sums = []
    if fault.cause is None:
        headline = tr("Row {row} is the first wrong one.", row=fault.row)
    else:
        cause = tr(CAUSES[fault.cause].name)
        headline = tr("Row {row} is the first wrong one: {cause}.", row=fault.row, cause=cause)
    return Verdict(headline, _story(world, fault), sums, _conclusion(check, fault) + remarks)


def _story(world: World, fault: Fault) -> list[str]:
    step = fault.step

    def name(action: int) -> str:
        return tr(world.actions[action].name)

    def place(state: int) -> str:
        return tr("state {state} at {cell}", state=state, cell=cell_name(world, state))

    story = [
        tr(
            "In episode {episode}, it went {action} from {start}, earned {reward} and reached "
            "{reached}.",
            episode=step["episode"],
            action=name(step["action"]),
            start=place(step["state"]),
            reward=format_number(step["reward"]),
            reached=place(step["next_state"]),
        )
    ]
    if fault.column == "terminated" and step["terminated"]:
        story.append(tr("The row says terminated, but this world has no terminal there."))
    elif fault.column == "terminated":
        story.append(tr("That ends the episode, but the row does not say terminated."))
    elif fault.column == "next_action":
        story.append(
            tr(
                "Its A′ was {announced}, but the next row goes {taken}.",
                announced=name(step["next_action"]),
                taken=name(fault.taken),
            )
        )
    return story


def _conclusion(check: LogCheck, fault: Fault) -> list[str]:
    counts = {"wrong": fault.wrong_rows, "rows": check.rows, "left": fault.unexplained_rows}
    if fault.cause is None or fault.rule is None:
        return [
            tr("None of the usual mistakes explains it. Check that the parameters are yours."),
            tr("Wrong rows: {wrong:,} of {rows:,}.", **counts),
        ]
    numbers = {
        key: format_number(getattr(fault.rule, key) or 0)
        for key in ("alpha", "gamma", "epsilon", "initial")
    }
    if fault.unexplained_rows:
        extent = tr(
            "Wrong rows: {wrong:,} of {rows:,}. This leaves {left:,} unexplained.", **counts
        )
    else:
        extent = tr("Wrong rows: {wrong:,} of {rows:,}. This explains them all.", **counts)
    return [tr(CAUSES[fault.cause].advice, **numbers), extent]


def _sum(it: Calculation) -> str:
    future = f" + {_term(it.gamma)} × {_term(it.estimate)}"
    return _update(it, format_number(it.reward) + future)


def _implied(fault: Fault, value: float) -> str:
    """The target that would have given this value."""
    it = fault.correct._replace(new=value)
    if not math.isfinite(target := it.old + (value - it.old) / it.alpha):
        return format_number(value)
    return _update(it, format_number(target))


def _update(it: Calculation, target: str) -> str:
    old, new = format_number(it.old), format_number(it.new)
    return f"{old} + {_term(it.alpha)} × [{target} − {_term(it.old)}] = {new}"


def _term(value: float) -> str:
    return f"({format_number(value)})" if value < 0 else format_number(value)
