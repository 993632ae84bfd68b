"""A policy from a file. It becomes text, so that a run or a world file can carry it."""

from pathlib import Path

from gridlab.files.cells import read_rows
from gridlab.files.saving import MEGABYTE, as_text, naming, read_bytes
from gridlab.methods.policies import filled_in, policy_text
from gridlab.methods.policy_chances import from_rows, from_shared, is_rows
from gridlab.methods.setup import Setup
from gridlab.world import MDP

MAX_POLICY_BYTES = 16 * MEGABYTE


def _names_a_file(policy: str | Path) -> bool:
    return isinstance(policy, Path) or policy.strip().lower().endswith((".csv", ".tsv", ".txt"))


def read_policy(policy: str | Path, world: MDP) -> str:
    """What the `policy` parameter takes. Text that names no file stays as it is."""
    if not _names_a_file(policy):
        return str(policy)
    with naming(policy):
        return _of_rows(as_text(read_bytes(policy, MAX_POLICY_BYTES)), world)


def typed_policy(text: str, world: MDP) -> str:
    """From one line of action=probability, or from rows as a file has them."""
    if "=" in text and not is_rows(text):
        return policy_text(world, from_shared(world, text.strip()))
    return _of_rows(text, world)


def _of_rows(text: str, world: MDP) -> str:
    return policy_text(world, filled_in(world, from_rows(world, read_rows(text))))


def with_policy_read(setup: Setup, world: MDP) -> Setup:
    """For a setup from the command line, whose policy may be a file's name."""
    policy = setup.given.get("policy")
    return setup if policy is None else setup.replace(policy=read_policy(str(policy), world))
