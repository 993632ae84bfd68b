"""How commands mark cells."""

from collections.abc import Sequence

from gridlab.analysis.unanswered import CellFinding
from gridlab.world import MDP
from gridlab.world.grid import World

MOST_LISTED = 8  # more cells than this are drawn on the map


def print_findings(world: MDP, findings: Sequence[CellFinding]) -> None:
    for finding in findings:
        if (more := len(finding.cells) - MOST_LISTED) <= 0 or not isinstance(world, World):
            between = " " if isinstance(world, World) else ", "
            names = between.join(map(world.state_label, finding.cells[:MOST_LISTED]))
            print(f"Marked, {finding.label}: {names}" + f" and {more:,} more" * (more > 0))
            continue
        symbols = list("".join(world.map))
        for state in finding.cells:
            symbols[state] = "!"
        print(f"Marked with !, {finding.label}:")
        for start in range(0, world.size, world.width):
            print("  " + "".join(symbols[start : start + world.width]))


def findings_as_json(world: MDP, findings: Sequence[CellFinding]) -> list[dict[str, object]]:
    key, names = "cells" if isinstance(world, World) else "states", world.state_names
    return [{"message": it.message, key: [names[state] for state in it.cells]} for it in findings]
