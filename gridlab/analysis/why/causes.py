"""Why a run has not learned. Each function looks for one cause in the run's own evidence."""

from collections.abc import Callable

import numpy as np

from gridlab.analysis.outcomes import falls, is_random, reaches_a_goal, usual_reward
from gridlab.analysis.why.evidence import Evidence, FailureCause
from gridlab.analysis.why.outcome import rounded, told_apart
from gridlab.analysis.why.standard import Standard
from gridlab.analysis.why.trials import train
from gridlab.engine.learner import Learner
from gridlab.engine.playable import Stretch
from gridlab.language import sentences, tr
from gridlab.methods.exact import routes
from gridlab.methods.exact.cancelling import stop_if
from gridlab.methods.policies import greedy_mask
from gridlab.methods.records import Status

MANY_CUT = 0.2  # of the episodes
SELDOM = 0.02  # of the episodes
FEW_TRIES = 50  # too few for a small α to forget a bad beginning
TRIFLE = 1e-4  # of a value
ARRIVED = 0.75  # of the way from the initial values to the exact ones
LONGEST_REPEATED = 2_000_000  # steps of a run that is made again, to see what a change did


def cause_of(evidence: Evidence) -> FailureCause:
    """The first that fits. The more basic causes come first."""
    return next(cause for test in _TESTS if (cause := test(evidence)))


def _diverged(run: Evidence) -> FailureCause | None:
    if run.snapshot.status != Status.DIVERGED:
        return None
    text = tr("Each update overshoots, since α times an entry's trace is too large.")
    huge = run.world.allowed & ~(np.abs(run.snapshot.table) < 1e50)
    return run.cause("diverged", text, tr("diverged"), huge.any(axis=1))


def _no_route(run: Evidence) -> FailureCause | None:
    if not run.standard.has_no_route:
        return None
    said = [
        _change_text(run, before, now)
        for before, now in run.changes[-1:]
        if not Standard(before.world, before.setup, run.standard.cancelled).has_no_route
    ]
    reached = routes.reachable(run.world, run.world.allowed)
    if run.standard.cannot_reach_a_goal:
        said.append(
            tr("No route leads from the start to a goal, so no setting can help. Open a way.")
        )
        return run.cause("no-route", sentences(said), tr("all it can reach"), reached)
    said.append(tr("From the marked states no policy is sure to end. Add a way out, or lower γ."))
    lost = reached & np.isneginf(run.standard.optimum.values)
    return run.cause("no-route", sentences(said), tr("value −∞"), lost)


def _endless_reward(run: Evidence) -> FailureCause | None:
    endless = np.isposinf(run.standard.optimum.values)
    if not endless[run.world.starts].any():
        return None
    text = tr("A loop pays for ever and γ is 1, so the marked cells have no finite value to learn.")
    return run.cause("endless-reward", text, tr("value ∞"), endless)


def _changed(run: Evidence) -> FailureCause | None:
    if not run.changes:
        return None
    before, now = run.changes[-1]
    since = run.episodes - now.episodes
    if now.t == run.snapshot.t:
        text = tr("That was too late to learn from: it has taken no step since.")
    elif Standard(before.world, before.setup, run.standard.cancelled).is_met_by(run.greedy[None]):
        text = tr("Its policy still suits what came before. Episodes since: {n:,}.", n=since)
    elif _learns_with_no_change(run):
        text = tr(
            "Had things been so from the start, it would have learned. Episodes since: {n:,}.",
            n=since,
        )
    else:
        return None
    return run.cause("changed", sentences([_change_text(run, before, now), text]))


def _change_text(run: Evidence, before: Stretch, now: Stretch) -> str:
    is_by_step = before.world.next_change[0] == now.t or run.lengths[: now.episodes].sum() != now.t
    when = tr("after episode {count:,}", count=now.episodes)
    when = tr("after step {count:,}", count=now.t) if is_by_step else when
    if now.changes_the_world_of(before):
        return tr("The world changed {when}.", when=when)
    return tr("Its settings changed {when}.", when=when)


def _learns_with_no_change(run: Evidence) -> bool:
    """On its own seed and two more, in as many episodes."""
    if run.snapshot.t > LONGEST_REPEATED:
        return False
    learner = Learner(run.world.without_schedule(), run.setup.replace(episodes=run.episodes or 1))
    for seed in (run.setup.seed, run.setup.seed ^ 1, run.setup.seed ^ 2):
        train(learner, seed, lambda: stop_if(run.standard.cancelled))
        if not run.standard.is_met_by(greedy_mask(learner.agent.Q)[None]):
            return False
    return True


def _short_sighted(run: Evidence) -> FailureCause | None:
    standard = run.standard
    worth, aim = standard.worth(run.greedy), standard.worth(standard.aim)
    if standard.gamma == 1 or (run.mistakes.any() and abs(aim - worth) > TRIFLE * abs(aim)):
        return None
    text = tr(
        "With γ {gamma}, what is far away counts for almost nothing. From the start, its own way "
        "and the best one are both worth {value}. A larger γ tells them apart.",
        gamma=rounded(standard.gamma),
        value=rounded(aim),
    )
    return (
        run.cause("short-sighted", text)
        if run.mistakes.any()
        else _loop(run, "short-sighted", text)
    )


def _no_hurry(run: Evidence) -> FailureCause | None:
    if run.mistakes.any():
        return None
    text = tr(
        "Each action that it takes is a best one, but with γ = 1 waiting costs nothing, so it can "
        "put off the reward for ever. A γ below 1 makes it hurry."
    )
    return _short_sighted(run) or _loop(run, "no-hurry", text)


def _loop(run: Evidence, name: str, text: str) -> FailureCause:
    all_tie = (run.best == run.world.allowed).all(axis=1)
    return run.cause(name, text, tr("never ends"), routes.trapped(run.world, run.greedy) & ~all_tie)


def _cut_short(run: Evidence) -> FailureCause | None:
    if not run.standard.aim_ends or not run.cut or run.method.starts_anywhere:
        return None
    # Off-policy Monte Carlo wanders because it cannot learn, and not the other way round.
    is_cause = run.cut >= MANY_CUT * run.episodes and not run.method.importance_sampling
    if not is_cause and run.standard.aim_steps <= run.setup.max_steps:
        return None
    text = tr(
        "{cut:,} of its {episodes:,} episodes were cut at {limit:,} steps, before they could end. "
        "The best route takes {steps}.",
        cut=run.cut,
        episodes=run.episodes,
        limit=run.setup.max_steps,
        steps=rounded(run.standard.aim_steps),
    )
    unseen = run.route & ~run.visits.any(axis=1)
    if unseen.any():
        return run.cause("cut-short", text, tr("never reached"), unseen)
    return run.cause("cut-short", text)


def _prize_unseen(run: Evidence) -> FailureCause | None:
    world, outcomes, standard = run.world, run.world.dynamics.outcomes, run.standard
    # Where outcomes vary, this is an estimate.
    arrivals = float((world.dynamics.mean(run.prizes) * run.visits).sum())
    if not run.prizes.any() or arrivals > max(SELDOM * run.episodes, 1):
        return None
    if standard.count(run.prizes, standard.aim) < 10 * SELDOM:  # the best policy seldom sees it too
        return None
    where = np.isin(np.arange(world.size), outcomes["landed"][run.prizes])
    pays = reaches_a_goal(world) | (outcomes["terminated"] & (outcomes["reward"] > 0))
    if standard.count(pays & ~run.prizes, run.greedy) > 0.5:
        text = tr("It has settled for a near, small reward, and has hardly seen the marked one.")
        return run.cause("near-reward", text, tr("the better reward"), where)
    if cause := _ending_is_cheaper(run):
        return cause
    if not arrivals:
        text = tr(
            "It has never reached the marked reward, so it has nothing to learn the way from."
        )
        return run.cause("reward-unseen", text, tr("never reached"), where)
    text = tr(
        "It has hardly ever seen the marked reward: in about {n:,} of {episodes:,} episodes.",
        n=max(round(arrivals), 1),
        episodes=run.episodes,
    )
    return run.cause("reward-unseen", text, tr("hardly ever reached"), where)


def _ending_is_cheaper(run: Evidence) -> FailureCause | None:
    standard, s = run.standard, run.worst
    fatal = falls(run.world) & run.world.dynamics.outcomes["terminated"]
    needless = standard.count(fatal, run.greedy) - standard.count(fatal, standard.aim)
    looks_dear = run.table[s, run.best[s]].max() < min(run.exact[s].max(), run.initial)
    if usual_reward(run.world) >= 0 or needless < 0.5 or not looks_dear:
        return None
    text = tr(
        "Every step costs, and its early episodes wandered. So a quick fall looked cheaper than "
        "living, and now it seldom tries anything else."
    )
    return run.cause("ending-is-cheaper", text)


def _short_tails(run: Evidence) -> FailureCause | None:
    if not run.method.importance_sampling:
        return None
    unmoved = (run.table == run.initial) & (run.visits > 0) & (run.exact != run.initial)
    stuck = run.route & unmoved.any(axis=1)
    if not stuck.any():
        return None
    text = tr(
        "It learns only from the end of each episode, back to its last random step, and those "
        "ends are short. In the marked cells it has taken actions whose values never moved."
    )
    return run.cause("short-tails", text, tr("visited, not learned"), stuck)


def _one_outcome(run: Evidence) -> FailureCause | None:
    if not (run.settings.get("planning_steps") and is_random(run.world)):
        return None
    text = tr(
        "Its model keeps only the last outcome of each action, and here outcomes vary. So it "
        "plans as if that one outcome were certain."
    )
    return run.cause("one-outcome", text)


def _bonus(run: Evidence) -> FailureCause | None:
    s = run.worst
    excess = run.table[s].max() - max(run.exact[s].max(), run.initial)
    if not run.settings.get("kappa") or excess <= run.regrets[s] / 2:
        return None
    text = tr(
        "The bonus for long-untried actions stays in its values. At {cell} that adds {excess}, "
        "where the best action leads by only {gap}.",
        cell=run.world.state_label(s),
        excess=rounded(excess, 2),
        gap=rounded(run.regrets[s], 2),
    )
    return run.cause("bonus", text)


def _unexplored(run: Evidence) -> FailureCause | None:
    s = run.worst
    best, worse = run.best[s], run.greedy[s] & ~run.best[s]
    tries, taken = int(run.visits[s, best].max()), int(run.visits[s, worse].max())
    # An action that looks worse than it is, and that is left alone for that reason.
    errors = run.exact[s] - run.table[s]
    is_underrated = errors[best].min() > 2 * np.abs(errors[worse]).max()
    if not is_underrated or tries > FEW_TRIES or taken < 5 * (tries + 1):
        return None
    text = tr(
        "It keeps to what it found first. At {cell}, its tries of a worse action outnumber those "
        "of the best by {taken:,} to {tries:,}.",
        cell=run.world.state_label(s),
        taken=taken,
        tries=tries,
    )
    if run.settings.get("epsilon") == 0:
        text = sentences([text, tr("With ε at 0, it never explores.")])
    return run.cause("unexplored", text)


def _noisy(run: Evidence) -> FailureCause | None:
    s, alpha = run.worst, run.settings.get("alpha")
    if not isinstance(alpha, float) or run.settings.get("alpha_decay"):
        return None
    # The spread of a running mean, which forgets at the rate α.
    spread = run.spread_of_targets(s)[run.greedy[s] | run.best[s]].max()
    wobble = spread * np.sqrt(alpha / (2 - alpha))
    if run.progress < ARRIVED or wobble < run.regrets[s] / 3 or not wobble:
        return None
    text = tr(
        "A constant α keeps its values noisy. At {cell} they wobble by about ±{wobble}, and the "
        "best action leads by {gap}.",
        cell=run.world.state_label(s),
        wobble=rounded(wobble, 2),
        gap=rounded(run.regrets[s], 2),
    )
    return run.cause("noisy", text)


def _unfinished(run: Evidence) -> FailureCause:
    s = run.worst
    errors = np.where(run.greedy[s] | run.best[s], run.table[s] - run.exact[s], 0)
    a = int(np.abs(errors).argmax())
    value, exact = told_apart(run.table[s, a], run.standard.solution.q[s, a])
    facts = {
        "episodes": run.episodes,
        "cell": run.world.state_label(s),
        "arrow": run.world.actions[a].label,
        "value": value,
        "exact": exact,
    }
    if min(run.initial, run.exact[s, a]) <= run.table[s, a] <= max(run.initial, run.exact[s, a]):
        text = tr(
            "Its values are still on their way: {episodes:,} episodes are too few at this pace. "
            "At {cell}, {arrow} has come to {value}, and should reach {exact}.",
            **facts,
        )
        return run.cause("too-slow", text)
    text = tr(
        "Its values have strayed. At {cell}, {arrow} stands at {value} and should be "
        "{exact}, and {episodes:,} episodes have not put that right.",
        **facts,
    )
    return run.cause("strayed", text)


_TESTS: tuple[Callable[[Evidence], FailureCause | None], ...] = (
    _diverged,
    _no_route,
    _changed,
    _endless_reward,
    _no_hurry,  # those after it may count on a mistake
    _cut_short,
    _prize_unseen,
    _short_tails,
    _one_outcome,
    _ending_is_cheaper,
    _bonus,
    _short_sighted,
    _unexplored,
    _noisy,
    _unfinished,
)
