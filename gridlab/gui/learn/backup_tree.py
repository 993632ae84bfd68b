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
    notes = snapshot.notes
    assert notes is not None
    if snapshot.plan is not None:
        return _expected_backup(snapshot, notes, update)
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
    leaves = [
        Node(
            "action",
            edge=f"{step['next_chances'][a]:.2g}" if kind == "expected" else "",
            is_sampled=False,
            text=f"{action.label} {number(step['next_values'][a])}",
            is_source=kind == "expected" or a == chosen,
        )
        for a, action in enumerate(world.actions)
    ]
    return Node("state", leaves, fan="Σπ" if kind == "expected" else "max")


def _expected_backup(snapshot: Snapshot, notes: Notes, update: np.void) -> Node:
    assert snapshot.plan is not None
    actions, step = notes.world.actions, notes.steps[0]
    terms = [bellman.terms(notes, snapshot.plan, a) for a in range(len(actions))]
    # Where there are too many outcomes, only one of the policy's actions is opened.
    is_crowded = sum(map(len, terms)) > MOST_LEAVES
    opened = int(step["next_chances"].argmax())
    branches = []
    for a, action in enumerate(actions):
        if is_crowded and a != opened:
            text = f"{action.label} {number(step['next_values'][a])}"
            branches.append(Node("action", is_sampled=False, text=text))
            continue
        leaves = [_outcome(term) for term in terms[a]]
        branches.append(Node("action", leaves, action.label, is_sampled=False))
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
