"""gridlab check"""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from gridlab.checking.check_fitting import check_work, fit_text, other_fit
from gridlab.checking.check_log import LogCheck
from gridlab.checking.check_table import TableCheck
from gridlab.checking.log_wording import CAUSES, Verdict, log_verdict
from gridlab.checking.table_wording import table_verdict
from gridlab.cli.options import (
    AlgorithmArgument,
    JsonFlag,
    WorldArgument,
    given,
    open_world,
    with_parameter_flags,
)
from gridlab.cli.output import print_arrows, print_json
from gridlab.errors import InputError
from gridlab.files.kinds import classify, read_work
from gridlab.methods.policies import Mask
from gridlab.methods.setup import Setup, share_parameters
from gridlab.world.action_orders import order_names, parse_order


@with_parameter_flags
def check(
    source: WorldArgument,
    algorithm: AlgorithmArgument,
    path: Annotated[Path, typer.Argument(metavar="FILE", help="A Q-table or a step log.")],
    order: Annotated[
        str | None,
        typer.Option(metavar="ACTIONS", help="Your action order, such as left,down,right,up."),
    ] = None,
    as_json: JsonFlag = False,
    **flags: str | None,
) -> None:
    """Check your own Q-table or step log. The exit status is 1 if it is wrong."""
    world = open_world(source).world
    (setup,) = share_parameters([Setup.parse(algorithm)], given(flags))
    chosen = None if order is None else parse_order(world, order)
    if classify(path, world) == "run" or path.suffix.lower() == ".toml":
        raise InputError(f"{path}: FILE must be a Q-table or a step log, not a world or a run")
    work, named = read_work(path, world)
    result = check_work(world, setup, work, named or chosen)
    if isinstance(result, LogCheck):
        verdict, details = log_verdict(result), _log_details(result)
    else:
        verdict, details = table_verdict(result), _table_details(result)
    if fitted := other_fit(result, work, named or chosen):
        verdict.story.insert(0, fit_text(world, setup, fitted))
    details["right_for"] = fitted and fitted.label

    if as_json:
        names = order_names(world, result.order)
        print_json({"ok": result.ok, "verdict": verdict.headline, "action_order": names, **details})
    else:
        _print_verdict(verdict)
        if isinstance(result, TableCheck):
            print_arrows("Your greedy policy", world, result.greedy)
    raise typer.Exit(0 if result.ok else 1)


def _log_details(result: LogCheck) -> dict[str, object]:
    fault = result.fault
    cause = fault.cause if fault else None
    return {
        "first_wrong_row": fault and fault.row,
        "cause": cause and CAUSES[cause].name,
        "cause_id": cause,
        "correct_value": fault and fault.correct.new,
        "logged_value": fault and fault.step["value"],
        "rows": result.rows,
        "checked_rows": result.checked_rows,
        "wrong_rows": fault.wrong_rows if fault else 0,
    }


def _table_details(result: TableCheck) -> dict[str, object]:
    def cells(mask: Mask) -> np.ndarray:
        return np.argwhere(mask.reshape(result.world.shape))

    return {
        "outcome": "rounded" if result.may_be_rounding else result.outcome,
        "best_action_order": order_names(result.world, result.best_order),
        "wrong_cells": cells(result.wrong),
        "untried_cells": cells(result.untried),
        "rough_cells": cells(result.rough),
        "loops": result.looping.any(),
        "true_return": result.true_return,
        "optimal_return": result.reference.optimal_return,
        "reference": result.reference.name,
    }


def _print_verdict(verdict: Verdict) -> None:
    width = max((len(label) for label, _ in verdict.sums), default=0)
    sums = [f"  {label:{width}}  {text}" for label, text in verdict.sums]
    parts = [verdict.headline], verdict.story, sums, verdict.conclusion
    print("\n\n".join("\n".join(lines) for lines in parts if lines))
