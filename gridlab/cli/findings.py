"""How commands mark cells."""

from collections.abc import Sequence

from gridlab.analysis.unanswered import CellFinding
from gridlab.world.grid import World

MOST_LISTED = 8  # more cells than this are drawn on the map


def print_findings(world: World, findings: Sequence[CellFinding]) -> None:
    for finding in findings:
        if len(finding.cells) <= MOST_LISTED:
            cells = " ".join("({},{})".format(*world.cell(state)) for state in finding.cells)
            print(f"Marked, {finding.label}: {cells}")
            continue
        symbols = list("".join(world.map))
        for state in finding.cells:
            symbols[state] = "!"
        print(f"Marked with !, {finding.label}:")
        for start in range(0, world.size, world.width):
            print("  " + "".join(symbols[start : start + world.width]))


def findings_as_json(world: World, findings: Sequence[CellFinding]) -> list[dict[str, object]]:
    return [
        {"message": it.message, "cells": [world.cell(state) for state in it.cells]}
        for it in findings
    ]
