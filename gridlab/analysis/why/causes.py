"""Why a run has not learned, from its own evidence: what it visited, earned and believes."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gridlab.analysis.reference import has_luck
from gridlab.analysis.why.outcome import Standard, rounded
from gridlab.engine.snapshot import Snapshot
from gridlab.language import tr
from gridlab.methods.exact import routes
from gridlab.methods.policies import Mask, epsilon_greedy_policy, even_policy
from gridlab.methods.records import Status

MANY_CUT = 0.2  # of the episodes
SELDOM = 0.02  # of the episodes
FEW_TRIES = 50  # too few for a small α to forget a bad beginning
TRIFLE = 1e-4  # of a value
ARRIVED = 0.75  # of the way from the initial values to the exact ones


class FailureCause(NamedTuple):
    id: str
    text: str
    label: str  # what the marked cells are, for a map's legend
    cells: tuple[int, ...]  # states


class Evidence:
    def __init__(self, snapshot: Snapshot, lengths: np.ndarray, standard: Standard) -> None:
        self.snapshot, self.standard = snapshot, standard
        self.world, self.setup, self.method = standard.world, snapshot.setup, snapshot.method
        self.settings = self.setup.values(self.world)
        self.greedy, self.table, self.visits = snapshot.arrows, snapshot.table, snapshot.visits
        self.episodes, self.cut = len(lengths), int((lengths >= self.setup.max_steps).sum())
        self.initial = (
            0.0 if self.setup["initial"] == "random" else float(self.setup["initial"] or 0)
        )
        self.exact = np.nan_to_num(standard.solution.q, posinf=1e30, neginf=-1e30)
        self.route = standard.route
        self.outcomes = standard.model.outcomes

    @cached_property
    def regrets(self) -> np.ndarray:
        """[state]: what the greedy policy's choice loses there, against the best action."""
        return (even_policy(self.greedy) * (self.exact.max(axis=1)[:, None] - self.exact)).sum(
            axis=1
        )

    @cached_property
    def mistakes(self) -> Mask:
        """The cells on its own route or the best one, where it takes a worse action."""
        strays = (self.greedy & ~self.standard.solution.best).any(axis=1)
        reached = routes.reachable(self.world, self.greedy) | self.route
        return strays & reached if (strays & reached).any() else reached

    @cached_property
    def worst(self) -> int:
        """The mistake that costs most in an episode."""
        from gridlab.methods.exact.chain import factorise

        model = self.standard.model
        moves = model.following(model.from_states(even_policy(self.greedy)))
        begins = np.isin(model.nodes, model.starts).astype(float)
        discounts = np.full(model.size, min(self.standard.gamma, 0.999))
        stays = model.to_states(factorise(moves.T.tocsr(), discounts).solve(begins))
        return int(np.where(self.mistakes, stays * self.regrets, -1).argmax())

    @cached_property
    def prizes(self) -> Mask:
        """[state]: the goals and rewarding tiles that the best policy goes for."""
        model, outcomes, world = self.standard.model, self.outcomes, self.world
        taken = (self.standard.aim & self.route[:, None])[model.cells].T[..., None]
        is_prize = world.goals[outcomes["landed"]] | (
            outcomes["reward"] > max(world.step_reward, 0)
        )
        if (taken & is_prize).any():
            is_prize &= outcomes["reward"] == outcomes["reward"][taken & is_prize].max()
        return np.isin(np.arange(world.size), outcomes["landed"][taken & is_prize]) & (
            ~world.hazards
        )

    @cached_property
    def arrivals(self) -> float:
        """How often it got to a prize. Where moves slip, this is an estimate."""
        model = self.standard.model
        odds = model.to_states(model.mean(self.prizes[self.outcomes["landed"]]))
        return float((odds * self.visits).sum())

    @cached_property
    def progress(self) -> float:
        """How far the values along the best route have come toward the exact ones, from 0 to 1."""
        exact, learned = (it[self.route].max(axis=1) for it in (self.exact, self.table))
        return float(1 - abs((exact - learned).sum()) / (np.abs(exact - self.initial).sum() or 1))

    def chance_of_ending(self, where: Mask) -> float:
        return self.standard.chance_of(where[self.outcomes["landed"]], self.greedy)

    def cause(
        self, name: str, text: str, label: str = "", where: Mask | None = None
    ) -> FailureCause:
        cells = np.flatnonzero(self.mistakes if where is None else where)
        return FailureCause(name, text, label or tr("takes a worse action"), tuple(cells.tolist()))


def cause_of(evidence: Evidence) -> FailureCause:
    """The first that fits. The more basic causes come first."""
    return next(cause for test in _TESTS if (cause := test(evidence)))


def _diverged(it: Evidence) -> FailureCause | None:
    if it.snapshot.status != Status.DIVERGED:
        return None
    text = tr("Each update overshoots, since α times an entry's trace is too large.")
    huge = ~(np.abs(it.table).max(axis=1) < 1e50)
    return it.cause("diverged", text, tr("diverged"), huge)


def _no_route(it: Evidence) -> FailureCause | None:
    if not it.standard.has_no_route:
        return None
    text = tr("No route leads from the start to a goal, so no setting can help. Open a way.")
    everywhere = np.ones_like(it.greedy)
    return it.cause(
        "no-route", text, tr("all it can reach"), routes.reachable(it.world, everywhere)
    )


def _endless_reward(it: Evidence) -> FailureCause | None:
    endless = np.isposinf(it.standard.optimum.values)
    if not endless[it.world.starts].any():
        return None
    text = tr("A loop pays for ever and γ is 1, so the marked cells have no finite value to learn.")
    return it.cause("endless-reward", text, tr("value ∞"), endless)


def _cut_short(it: Evidence) -> FailureCause | None:
    if not it.standard.aim_ends or not it.cut or it.method.starts_anywhere:
        return None
    # Off-policy Monte Carlo wanders because it cannot learn, and not the other way round.
    is_cause = it.cut >= MANY_CUT * it.episodes and not it.method.importance_sampling
    if not is_cause and it.standard.aim_steps <= it.setup.max_steps:
        return None
    text = tr(
        "{cut:,} of its {episodes:,} episodes were cut at {limit:,} steps, before they could end. "
        "The best route takes {steps}.",
        cut=it.cut,
        episodes=it.episodes,
        limit=it.setup.max_steps,
        steps=rounded(it.standard.aim_steps),
    )
    unseen = it.route & (it.snapshot.cell_visits == 0)
    if unseen.any():
        return it.cause("cut-short", text, tr("never reached"), unseen)
    return it.cause("cut-short", text)


def _prize_unseen(it: Evidence) -> FailureCause | None:
    if not it.prizes.any() or it.arrivals > max(SELDOM * it.episodes, 1):
        return None
    lesser = it.world.goals & ~it.prizes
    if it.chance_of_ending(lesser) > 0.5:
        text = tr("It has settled for a near, small reward, and has hardly seen the marked one.")
        return it.cause("near-reward", text, tr("the better reward"), it.prizes)
    if cause := _ending_is_cheaper(it):
        return cause
    if not it.arrivals:
        text = tr(
            "It has never reached the marked reward, so it has nothing to learn the way from."
        )
        return it.cause("reward-unseen", text, tr("never reached"), it.prizes)
    text = tr(
        "It has hardly ever seen the marked reward: in about {n:,} of {episodes:,} episodes.",
        n=max(round(it.arrivals), 1),
        episodes=it.episodes,
    )
    return it.cause("reward-unseen", text, tr("hardly ever reached"), it.prizes)


def _ending_is_cheaper(it: Evidence) -> FailureCause | None:
    hazards, standard = it.world.hazards, it.standard
    needless = it.chance_of_ending(hazards) - standard.chance_of(
        hazards[it.outcomes["landed"]], standard.aim
    )
    best = standard.solution.best[s := it.worst]
    looks_dear = it.table[s, best].max() < min(it.exact[s].max(), it.initial)
    if it.world.step_reward >= 0 or needless < 0.5 or not looks_dear:
        return None
    text = tr(
        "Every step costs, and its early episodes wandered. So a quick fall looked cheaper than "
        "living, and now it seldom tries anything else."
    )
    return it.cause("ending-is-cheaper", text)


def _short_tails(it: Evidence) -> FailureCause | None:
    if not it.method.importance_sampling:
        return None
    stuck = it.route & ((it.table == it.initial) & (it.visits > 0)).any(axis=1)
    if not stuck.any():
        return None
    text = tr(
        "It learns only from the greedy tail of each episode, and those tails are short. In the "
        "marked cells it has taken actions whose values never moved."
    )
    return it.cause("short-tails", text, tr("visited, not learned"), stuck)


def _one_outcome(it: Evidence) -> FailureCause | None:
    if not (it.settings.get("planning_steps") and has_luck(it.world)):
        return None
    text = tr(
        "Its model keeps only the last outcome of each action, and here outcomes vary. So it "
        "plans as if that piece of luck were certain."
    )
    return it.cause("one-outcome", text)


def _bonus(it: Evidence) -> FailureCause | None:
    s = it.worst
    excess = it.table[s].max() - max(it.exact[s].max(), it.initial)
    if not it.settings.get("kappa") or excess <= it.regrets[s] / 2:
        return None
    text = tr(
        "The bonus for long-untried actions stays in its values. At {cell} that adds {excess}, "
        "where the best action leads by only {gap}.",
        cell=_name(it, s),
        excess=rounded(excess, 2),
        gap=rounded(it.regrets[s], 2),
    )
    return it.cause("bonus", text)


def _short_sighted(it: Evidence) -> FailureCause | None:
    standard = it.standard
    if standard.gamma == 1:
        return None
    value, aim = standard.value(it.greedy), standard.value(standard.aim)
    if abs(aim - value) > TRIFLE * abs(aim):
        return None
    text = tr(
        "With γ {gamma}, what is far away counts for almost nothing. From the start, its own way "
        "and the best one are both worth {value}. A larger γ tells them apart.",
        gamma=rounded(standard.gamma),
        value=rounded(aim),
    )
    return it.cause("short-sighted", text)


def _unexplored(it: Evidence) -> FailureCause | None:
    s, best = it.worst, it.standard.solution.best[it.worst]
    tries, taken = int(it.visits[s, best].max()), int(it.visits[s, it.greedy[s]].max())
    # An action that looks worse than it is, and that is left alone for that reason.
    errors = it.exact[s] - it.table[s]
    is_underrated = errors[best].min() > 2 * np.abs(errors[it.greedy[s]]).max()
    if not is_underrated or tries > FEW_TRIES or taken < 5 * (tries + 1):
        return None
    text = tr(
        "It keeps to what it found first. At {cell}, its tries of a worse action outnumber those "
        "of the best by {taken:,} to {tries:,}.",
        cell=_name(it, s),
        taken=taken,
        tries=tries,
    )
    return it.cause("unexplored", text)


def _noisy(it: Evidence) -> FailureCause | None:
    s, alpha = it.worst, it.settings.get("alpha")
    if not isinstance(alpha, float) or it.settings.get("alpha_decay"):
        return None
    rivals = it.greedy[s] | it.standard.solution.best[s]
    # The spread of a running mean, which forgets at the rate α.
    wobble = _spread_of_targets(it, s)[rivals].max() * np.sqrt(alpha / (2 - alpha))
    if it.progress < ARRIVED or wobble < it.regrets[s] / 3 or not wobble:
        return None
    text = tr(
        "A constant α keeps its values noisy. At {cell} they wobble by about ±{wobble}, and the "
        "best action leads by {gap}.",
        cell=_name(it, s),
        wobble=rounded(wobble, 2),
        gap=rounded(it.regrets[s], 2),
    )
    return it.cause("noisy", text)


def _unfinished(it: Evidence) -> FailureCause:
    s = it.worst
    errors = np.where(it.greedy[s] | it.standard.solution.best[s], it.table[s] - it.exact[s], 0)
    a = int(np.abs(errors).argmax())
    facts = {
        "episodes": it.episodes,
        "cell": _name(it, s),
        "arrow": it.world.actions[a].label,
        "value": rounded(it.table[s, a]),
        "exact": rounded(it.standard.solution.q[s, a]),
    }
    if min(it.initial, it.exact[s, a]) <= it.table[s, a] <= max(it.initial, it.exact[s, a]):
        text = tr(
            "Its values are still on their way: {episodes:,} episodes are too few at this pace. "
            "At {cell}, {arrow} has come to {value}, and should reach {exact}.",
            **facts,
        )
        return it.cause("too-slow", text)
    text = tr(
        "Its values have strayed. At {cell}, {arrow} stands at {value} and should be "
        "{exact}, and {episodes:,} episodes have not put that right.",
        **facts,
    )
    return it.cause("strayed", text)


def _spread_of_targets(it: Evidence, s: int) -> np.ndarray:
    """[action]: the standard deviation that luck and exploring give to a target."""
    model, solution, gamma = it.standard.model, it.standard.solution, it.standard.gamma
    policy = epsilon_greedy_policy(solution.best, solution.epsilon)
    values = (policy * it.exact).sum(axis=1)
    outcomes, ahead = it.outcomes, model.spread(values)[model.successors]
    targets = outcomes["reward"] + gamma * ahead
    means = targets @ model.chances
    noise = outcomes["noisy"] * it.world.step_noise**2
    variance = model.mean((targets - means[..., None]) ** 2 + noise)
    if it.method.estimate == "sample":
        of_next_action = (policy * (it.exact - values[:, None]) ** 2).sum(axis=1)
        variance += gamma**2 * model.ahead(model.spread(of_next_action))
    # A target of many steps gathers the luck of each.
    steps = {"step": 1, "n": it.settings.get("n"), "traces": 10}.get(it.method.reach, 100)
    gathered, followed = variance, model.from_states(policy)
    for _ in range(min(int(steps or 1), 100) - 1):
        later = model.spread(model.to_states((followed * gathered).sum(axis=0)))
        fading = (
            gamma * float(it.settings.get("lambda") or 0) if it.method.reach == "traces" else gamma
        )
        gathered = variance + fading**2 * model.ahead(later)
    return np.sqrt(model.to_states(gathered)[s])


def _name(it: Evidence, state: int) -> str:
    return "({},{})".format(*it.world.cell(state))


_TESTS: tuple[Callable[[Evidence], FailureCause | None], ...] = (
    _diverged,
    _no_route,
    _endless_reward,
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
