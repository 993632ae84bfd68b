"""Finds the world in which a script trained."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from gridlab.errors import InputError
from gridlab.files.worlds import built_in_names, parse_pasted, read_built_in
from gridlab.language import format_number, later, tr
from gridlab.watching.drawing import draw_world
from gridlab.watching.fitting import Fit, SeenMove, fit_world
from gridlab.watching.questions import WorldUnclear
from gridlab.watching.trainings import Training
from gridlab.world.grid import World

MOST_MOVES = 50_000  # that differ from each other
CERTAIN = 1e12  # the weight of a move that the environment itself lists

_ENDINGS = {
    "end": later("{tile} ends the episode"),
    "start": later("{tile} leads back to the start"),
}


def find_world(training: Training, given: World | None) -> tuple[Fit, list[str]]:
    """The environment's own if it tells, or else the one that fits its steps, `given` first.
    Also what the user should know about the choice."""
    _check_episodes_end(training.steps)
    moves = _moves(training)
    told = _told_world(training.told, given)
    bases = [told] if told else []
    nearest: tuple[Fit, World] | None = None
    for base in (*bases, *_known_worlds(given)) if len(moves) <= MOST_MOVES else ():
        if (fit := fit_world(base, moves)) is None:
            continue
        if nearest is None or len(differences(base, fit.world)) < len(_changes(*nearest)):
            nearest = fit, base
        if base in (told, given) or fit.world == base:
            break
    if nearest:
        fit, base = nearest
        base = given if given and given.map == base.map else base
        if changes := differences(base, fit.world):
            remark = tr(
                "Your environment differs from {world}: {changes}.",
                world=tr(base.name) or tr("the given world"),
                changes=tr(", ").join(changes),
            )
            return fit, [remark]
        return fit, []

    steps = training.steps
    firsts = steps["state"][np.diff(steps["episode"], prepend=-1) != 0]
    first_states = {training.labels[it] for it in np.unique(firsts)}
    if len(moves) <= MOST_MOVES and (fit := draw_world(moves, first_states)):
        remarks = [tr("The map was drawn from your steps. Cells never entered are walls.")]
        if not fit.pays_alike:
            remarks.append(
                tr(
                    "No map can pay just as your environment does. The updates are checked with "
                    "your own rewards, but the exact answer is the map's."
                )
            )
        return fit, remarks
    raise WorldUnclear(
        tr(
            "The steps of {name} fit no grid that gridlab knows or can draw. Which world is it? "
            "Choose it (--world). Its first step goes from {state} to {reached}.",
            name=training.told["name"],
            state=str(training.labels[steps["state"][0]])[:40],
            reached=str(training.labels[steps["reached"][0]])[:40],
        )
    )


def differences(base: World, world: World) -> list[str]:
    """Of two worlds with the same map."""
    found = []
    if abs(world.slip - base.slip) > 1e-9:
        found.append(tr("slip is {slip}", slip=format_number(round(world.slip, 3))))
    if world.gusts != base.gusts:
        found.append(tr("the wind is gusty") if world.gusts else tr("the wind is steady"))
    if world.step_reward != base.step_reward:
        found.append(tr("a step pays {reward}", reward=format_number(world.step_reward)))
    if world.bump_reward not in (base.bump_reward, None):
        found.append(tr("a bump pays {reward}", reward=format_number(world.bump_reward or 0)))
    for symbol, tile in world.tiles_in_use.items():
        before = base.palette.get(symbol, tile)
        if tile.reward not in (before.reward, None):
            reward = format_number(tile.reward or 0)
            found.append(tr("{tile} pays {reward}", tile=symbol, reward=reward))
        if tile.then != before.then:
            found.append(tr(_ENDINGS.get(str(tile.then), later("{tile} is a jump")), tile=symbol))
    return found


def _changes(fit: Fit, base: World) -> list[str]:
    return differences(base, fit.world)


def may_be_cut(steps: np.ndarray) -> np.ndarray:
    """The last steps of the longest episodes, whose `done` may stand for a step limit."""
    last = np.flatnonzero(np.diff(steps["episode"], append=-1))
    lengths = np.diff(last, prepend=-1)
    cut = np.zeros(len(steps), bool)
    cut[last[lengths == lengths.max()]] = True
    return cut


def _check_episodes_end(steps: np.ndarray) -> None:
    ends = np.setdiff1d(steps["reached"][steps["done"]], steps["reached"][~steps["done"]])
    is_past = np.isin(steps["state"], ends) & (steps["state"] != steps["state"][0])
    is_past &= np.roll(steps["done"], 1) & (steps["state"] == np.roll(steps["reached"], 1))
    # Now and then, a reset happens to begin where the last episode ended.
    if is_past.sum() > steps["done"].sum() / 10:
        text = tr(
            "Step {t:,} was taken when the episode had already ended. Leave the loop over steps "
            "once the environment says so, and call reset."
        )
        raise InputError(text.format(t=int(is_past.argmax()) + 1))


def _moves(training: Training) -> list[SeenMove]:
    steps, labels = training.steps, training.labels
    ends = steps["done"] * (1 + may_be_cut(steps))
    rewards = np.unique(steps["reward"], return_inverse=True)[1]
    keys = np.zeros(len(steps), np.int64)
    for column in (steps["state"], steps["action"], steps["reached"], rewards, ends):
        keys = np.unique(keys * (column.max() + 1) + column, return_inverse=True)[1]
    _, rows, counts = np.unique(keys, return_index=True, return_counts=True)
    return [
        SeenMove(
            labels[state], labels[action], labels[reached], reward, (False, True, None)[end], count
        )
        for (_, state, action, reward, reached, _), end, count in zip(
            steps[rows].tolist(), ends[rows].tolist(), counts.tolist(), strict=True
        )
    ]


def _known_worlds(given: World | None) -> Iterator[World]:
    if given is not None:
        yield given
    for name in built_in_names():
        yield read_built_in(name).world


def _told_world(told: Mapping[str, Any], given: World | None) -> World | None:
    """From gridlab's own environment, or from Gymnasium's `desc` and `P`."""
    with suppress(InputError, TypeError):
        if "world" in told:
            return World.of(**told["world"])
    bases = list(_known_worlds(given)) if "transitions" in told else []
    with suppress(InputError, KeyError):
        lake = parse_pasted("\n".join(told["lake"])).world
        bases = [*(base for base in bases if base.map == lake.map), lake]
    moves = [
        SeenMove(state, action, reached, reward, ends, CERTAIN * chance)
        for state, action, chance, reached, reward, ends in told.get("transitions", ())
        if chance > 0
    ]
    fits = []
    for base in bases:
        acts = base.has_actions
        if moves and max(move.state for move in moves) == base.size - 1:
            fit = fit_world(base, [move for move in moves if acts[move.state]])
            fits += [(len(differences(base, fit.world)), fit.world)] if fit else []
    return min(fits, key=lambda it: it[0])[1] if fits else None
