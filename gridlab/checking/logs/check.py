"""Judges somebody's step log: its updates, its flags, and how its actions were chosen."""

from dataclasses import replace

import numpy as np

from gridlab.checking.grammar import READ_EPSILON, Formula
from gridlab.checking.logs.choices import Choices, judge_choices
from gridlab.checking.logs.findings import Fault, Findings, LogCheck
from gridlab.checking.logs.fitting import Terms, given_rule, nearest, with_held
from gridlab.checking.logs.replay import Replay, Rule
from gridlab.checking.logs.search import MistakeFit, Search
from gridlab.checking.logs.table import LoggedTable
from gridlab.checking.logs.wording import log_verdict, loop_verdict, variant_verdict
from gridlab.checking.variants import exits, variant_for_log
from gridlab.engine.log_matching import (
    Matched,
    likeliest_order,
    match_log,
    nearest_outcomes,
    trusted_log,
)
from gridlab.errors import InputError
from gridlab.language import tr
from gridlab.methods.exact.cancelling import Poll, never
from gridlab.methods.policies import Mask, greedy_mask
from gridlab.methods.records import NONE
from gridlab.methods.setup import Setup
from gridlab.world.action_orders import Order
from gridlab.world.grid import World
from gridlab.world.grid.dynamics import dynamics

LOG_ALGORITHMS = ("q-learning", "sarsa", "expected-sarsa")


def check_log(
    world: World,
    setup: Setup,
    steps: np.ndarray,
    order: Order | None = None,
    initial: np.ndarray | None = None,
    *,
    trusted: bool = False,
    tells_cuts: bool = True,
    fit_gamma: bool = False,
    cancelled: Poll = never,
) -> LogCheck:
    """`steps` is an array of STEP. With no `order`, the moves themselves show which it is.
    `initial` is their table before the first step, with NaN where it is not known. Code that cannot
    tell a cut from a terminal may use either target there. `trusted` steps were recorded
    from the environment itself, and are not held against the world. They and `initial` have our
    numbers for the actions, whatever the `order`."""
    if setup.algorithm not in LOG_ALGORITHMS:
        raise InputError(
            tr(
                "A step log can be checked for {names}, not for {algorithm}",
                names=", ".join(LOG_ALGORITHMS),
                algorithm=setup.algorithm,
            )
        )
    try:
        played = world
        log = trusted_log(world, steps) if trusted else match_log(world, steps, order)
        log = log._replace(order=order or log.order)
    except InputError:
        if lost := _lost_state(world, setup, steps, order):
            return lost
        if (variant := variant_for_log(world, steps, order)) is None:
            raise
        played, log = variant, match_log(variant, steps, order)
    if np.isnan(steps["value"]).all():
        raise InputError(
            tr(
                "The steps are possible, but no update can be checked. That needs a column named "
                "value, with Q(S,A) after each update."
            )
        )

    first = np.full((world.size, len(world.actions)), np.nan)
    first = first if initial is None else initial
    terms = _terms(world, setup, fit_gamma)
    value = steps["value"][0]
    if not terms.holds_initial and len(steps) > 2 and np.all(steps["value"] == value):
        terms = terms._replace(initial=float(value), holds_initial=True)  # it has never changed
    readings = []
    for offered in _offered_actions(played, log):
        table = LoggedTable(played, log, offered, first)
        is_exempt = table.is_test | (log.is_last & ~log.ends & (not tells_cuts))
        replay = Replay.of(table, setup, is_exempt)
        readings.append(Search(replay, Formula(setup.method.estimate), terms, cancelled))
    found = _best_reading(readings, setup)

    verdict = log_verdict(found, setup, has_rows=not trusted)
    if played is not world:
        verdict = variant_verdict(verdict, world, played)
    fault, rule = found.fault, found.rule
    return LogCheck(
        played,
        found.fitted(setup, rule),
        log.order,
        verdict,
        found.replay.table.before(fault.row - 1 if fault else len(steps)),
        rule.initial,
        rule.alpha.values,
        fault,
        found.explanations[0] if found.explanations else None,
    )


def _terms(world: World, setup: Setup, fit_gamma: bool) -> Terms:
    given = setup.given
    return Terms(
        setup.gamma(world),
        np.nan if setup["initial"] == "random" else float(setup["initial"] or 0),
        holds_alpha="alpha" in given,
        holds_gamma="gamma" in given or not fit_gamma,
        holds_epsilon="epsilon" in given or setup["behaviour"] == "random",
        holds_initial="initial" in given,
    )


def _offered_actions(world: World, log: Matched) -> list[Mask]:
    """Some code has one action at an exit, or none that leads into a wall. If the log allows such
    a reading, it comes first, and then the one with every action in every state."""
    every = np.ones((world.size, len(world.actions)), bool)
    taken = np.zeros_like(every)
    taken[log.steps["state"], log.steps["action"]] = True
    meant, is_exit = dynamics(world).outcomes[..., 0], exits(world)
    bumps = (meant["next_state"] == np.arange(world.size)[:, None]) & ~is_exit[:, None]
    bumps &= (meant["landed"] == meant["next_state"]) & world.has_actions[:, None]

    offered = every.copy()
    if taken[is_exit].sum(axis=1).max(initial=0) == 1:
        offered[is_exit] = taken[is_exit]
    if len(log.steps) >= 100 and not np.any(taken & bumps):
        offered &= ~bumps
    offered[~offered.any(axis=1)] = True
    return [every] if offered.all() else [offered, every]


def _best_reading(readings: list[Search], setup: Setup) -> Findings:
    fits = [(it, it.fit(it.right, it.terms)) for it in readings]
    fitting = [(search, rule) for search, rule in fits if rule]
    found = []
    for search, rule in fitting[:1] or fits:
        found.append(_examine(search, rule, setup))
        if found[-1].explanations:
            return found[-1]
    return found[0]


def _examine(search: Search, fitted: Rule | None, setup: Setup) -> Findings:
    replay, right, terms = search.replay, search.right, search.terms
    rule, explanations, doubts = fitted, [], []
    starts_level = replay.table.starts_level()
    if fitted is None:
        search.terms = terms._replace(allows_random=not starts_level)
        rule = nearest(replay, right, search.terms)
        explanations = search.explanations(rule)
    elif np.isnan(fitted.initial) and not terms.holds_initial:
        # Unknown initial values leave rows unchecked, so a rule that checks them all is better.
        search.terms = terms._replace(allows_random=False)
        strict = nearest(replay, right, search.terms)
        explanations = search.explanations(strict, in_pairs=starts_level)
        if explanations or (starts_level and replay.judge(strict)[1].sum() <= 2):
            rule = strict
        elif starts_level:
            doubts = ["another-initial"]
    assert rule is not None
    if explanations:
        theirs = explanations[0].rule
        mended = with_held(replay, theirs._replace(form=right), terms)
        rule = mended if replay.judge(mended)[1].any() else rule
        if theirs.form.estimate not in READ_EPSILON:
            rule = rule._replace(epsilon=given_rule(replay, right, terms).epsilon)

    checked, wrong = replay.judge(rule)
    tests = _tests(replay, rule)
    choices = _judge_choices(replay, rule, setup, tests)
    fault = _first_fault(replay, rule, wrong, explanations)
    rivals = [] if fault else [*doubts, *search.rivals(rule)]
    count = int(np.sum(checked | (replay.table.is_test & ~tests)))
    return Findings(replay, terms, rule, count, explanations, tests, choices, fault, rivals)


def _tests(replay: Replay, rule: Rule) -> Mask:
    """The rows of episodes that changed nothing, though the rule would have."""
    table = replay.table
    unexempt = replace(replay, is_exempt=~table.is_test)
    alpha = rule.alpha._replace(low=rule.alpha.high) if rule.alpha.is_free else rule.alpha
    return table.in_episode(unexempt.judge(rule._replace(alpha=alpha))[1])


def _judge_choices(replay: Replay, rule: Rule, setup: Setup, tests: Mask) -> Choices:
    table, steps, rows = replay.table, replay.table.log.steps, replay.rows
    logged, _, high = replay.read(rule.form, rule.initial)
    follows, before = ~np.roll(table.log.is_last, 1), np.maximum(rows - 1, 0)
    q, earlier = logged.values.T, table.seen_from(steps["state"], before, rule.initial)
    is_open = tests | table.is_after_training | ~logged.offered.all(axis=0)
    if rule.form.estimate == "sample":
        q = np.where(follows[:, None], earlier, q)  # Sarsa chooses A′ before it updates
    else:
        is_open |= follows & np.any(greedy_mask(earlier) != greedy_mask(q), axis=1)  # these may too
    with np.errstate(invalid="ignore"):
        # Values that differ only by rounding count as tied.
        best, errors = q.max(axis=1, keepdims=True), (high.values - logged.values).T
        q = np.where(is_open[:, None], np.nan, np.where(q >= best - 2 * errors, best, q))
    behind = table.seen_from(np.roll(steps["state"], 1), before, rule.initial)
    behind[~follows] = np.nan
    names = [tr(action.name) for action in table.world.actions]
    return judge_choices(
        q, steps["action"], setup, epsilons=replay.given_epsilon, q_behind=behind, names=names
    )


def _first_fault(
    replay: Replay, rule: Rule, wrong: Mask, explanations: list[MistakeFit]
) -> Fault | None:
    table, log, steps = replay.table, replay.table.log, replay.table.log.steps
    wrong_flag = steps["terminated"] != log.ends
    announces = (steps["next_action"] != NONE) & ~log.is_last & (rule.form.estimate == "sample")
    not_taken = announces & (steps["next_action"] != table.taken) & ~table.is_test
    causes = [it.cause_ids for it in explanations]
    theirs = explanations[0].rule if explanations else None

    if wrong.any():
        column, rows = "value", wrong
        flag_cause = _flag_cause(log, int(wrong_flag.argmax()))
        if wrong_flag.any() and causes and flag_cause in causes[0]:
            rows = wrong | wrong_flag
            column = "terminated" if wrong_flag[rows.argmax()] else column
    elif wrong_flag.any():
        column, rows = "terminated", wrong_flag
        cause = _flag_cause(log, int(rows.argmax()))
        stops = {"terminal-bootstrapped": "never", "fall-as-terminal": "fall"}.get(cause, "cut")
        acted_on = rule._replace(form=rule.form._replace(stops=stops))  # type: ignore[arg-type]
        causes = [("flag-only" if replay.judge(acted_on)[1][rows].any() else cause,)]
    elif not_taken.any():
        column, rows, causes = "next_action", not_taken, [("drawn-again",)]
    else:
        return None

    repeats = (table.taken == steps["action"])[~log.is_last]
    if causes == [("drawn-again",)] and len(repeats) >= 10 and repeats.all():
        causes = [("action-not-advanced",)]
    row = int(rows.argmax())
    return Fault(
        row + 1,
        steps[row],
        int(log.landed[row]),
        int(table.taken[row]),
        column,
        causes,
        replay.calculation(rule, row),
        theirs and replay.calculation(theirs, row),
        int(rows.sum()),
    )


def _flag_cause(log: Matched, row: int) -> str:
    if log.ends[row]:
        return "terminal-bootstrapped"
    return "fall-as-terminal" if log.fell[row] else "cut-as-terminal"


def _lost_state(
    world: World, setup: Setup, steps: np.ndarray, order: Order | None
) -> LogCheck | None:
    """A log whose `state` is not where the agent was, because S ← S′ is missing or too early."""
    state, reached = steps["state"], steps["next_state"]
    came_from = np.append(world.starts[0], reached[:-1])
    begins = np.append(True, (np.diff(steps["episode"]) != 0) | steps["terminated"][:-1])
    if len(steps) < 3:
        return None
    if np.all(state == reached):
        cause = "state-advanced-early"
    elif np.all(begins | (state == np.roll(state, 1))) and np.isin(state, world.starts).all():
        cause = "state-not-advanced"
    else:
        return None
    mended = steps[~begins].copy()
    mended["state"] = came_from[~begins]
    order = order or likeliest_order(world, mended)
    is_lost = ~begins & (state != came_from)
    fits = nearest_outcomes(world, mended, np.array(order)[mended["action"]])[1]
    if not (is_lost.any() and fits.all()):
        return None
    verdict = loop_verdict(world, order, steps, cause, is_lost)
    table = np.full((world.size, len(world.actions)), np.nan)
    return LogCheck(world, setup, order, verdict, table, 0.0, np.zeros(len(steps)))
