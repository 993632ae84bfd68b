"""A backup diagram as a tree: what the update in focus sampled, and where it bootstrapped."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from gridlab.engine.notes import Notes
from gridlab.engine.snapshot import Snapshot
from gridlab.engine.wording import bellman
from gridlab.engine.wording.notation import arrow, number
from gridlab.methods.records import NONE, Role

STEPS_DRAWN = 4
MOST_LEAVES = 8


class Node(NamedTuple):
    shape: Literal["state", "action", "end", "gap"]
    children: Sequence["Node"] = ()
    edge: str = ""  # written on the line that leads here
    is_sampled: bool = True  # whether that line really happened
    text: str = ""  # written beside a leaf
    is_source: bool = False  # whether the target reads this leaf's estimate
    fan: str = ""  # how the children are combined


def backup_tree(snapshot: Snapshot, update: np.void) -> Node:
    notes = snapshot.shown_notes
    assert notes is not None
    if snapshot.method.estimate == "model":
        return _expected_backup(notes, update)
    span = max(int(update["span"]), 1)
    rewards = snapshot.path["reward"][-span:].tolist() if span > 1 else [update["rewards"]]
    # A long return is drawn with a gap before its last step.
    node = _estimate(notes, update)._replace(edge=number(rewards[-1]))
    earlier = rewards[:-1]
    if span > STEPS_DRAWN:
        node, earlier = Node("gap", [node]), rewards[:1]
        node = Node("state", [node], number(earlier.pop()))
    for reward in reversed(earlier):
        node = Node("state", [Node("action", [node])], number(reward))
    taken = Node("action", [node])
    return taken if snapshot.method.learns_q else Node("state", [taken])


def _estimate(notes: Notes, update: np.void) -> Node:
    """The state at which the real rewards end."""
    world, kind, step = notes.world, notes.setup.method.estimate, notes.steps[0]
    estimate, chosen = number(update["estimate"]), update["source_action"]
    if update["source_state"] == NONE:
        return Node("end", text="0")
    if kind == "state":
        return Node("state", text=estimate, is_source=True)
    if kind in ("sample", "double") or update["role"] == Role.PLANNED:
        text, is_sampled = f"{arrow(world, chosen)} {estimate}", kind == "sample"
        leaf = Node("action", is_sampled=is_sampled, text=text, is_source=True)
        return Node("state", [leaf], fan="" if is_sampled else "max")
    q = step["next_values"]
    actions = np.flatnonzero(world.allowed[update["source_state"]])
    actions = np.sort(actions[np.argsort(-q[actions], kind="stable")[: bellman.MOST_ACTIONS]])
    leaves = [
        Node(
            "action",
            edge=f"{step['next_chances'][a]:.2g}" if kind == "expected" else "",
            is_sampled=False,
            text=f"{arrow(world, a)} {number(q[a])}",
            is_source=kind == "expected" or a == chosen,
        )
        for a in actions.tolist()
    ]
    is_cut = len(actions) < int(world.allowed[update["source_state"]].sum())
    leaves += [Node("gap", is_sampled=False)] * is_cut
    return Node("state", leaves, fan="Σπ" if kind == "expected" else "max")


def _expected_backup(notes: Notes, update: np.void) -> Node:
    (q, pi), actions = bellman.look_ahead(notes), bellman.shown_actions(notes)
    terms = {a: bellman.terms(notes, a) for a in actions}
    # Where there are too many outcomes, only one of the policy's actions is opened.
    is_crowded = sum(map(len, terms.values())) > MOST_LEAVES
    branches = []
    for a in actions:
        label = arrow(notes.world, a)
        if is_crowded and a != max(actions, key=pi.item):
            branches.append(Node("action", is_sampled=False, text=f"{label} {number(q[a])}"))
            continue
        leaves = [_outcome(term) for term in bellman.likeliest(terms[a])]
        leaves += [Node("gap", is_sampled=False)] * (len(leaves) < len(terms[a]))
        branches.append(Node("action", leaves, label, is_sampled=False))
    return Node("state", branches, fan="Σπ" if update["role"] == Role.EVALUATED else "max")


def _outcome(term: bellman.Term) -> Node:
    is_certain = np.isclose(term.probability, 1)
    return Node(
        "end" if term.terminated else "state",
        edge=number(term.reward) if is_certain else f"p {term.probability:.2g}",
        is_sampled=False,
        text=number(term.value),
        is_source=not term.terminated,
    )
