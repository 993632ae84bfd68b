"""A γ or an α that a script declares, and its updates do not use."""

import math
from dataclasses import replace

from gridlab.checking.causes import CAUSES
from gridlab.checking.updates.wording import with_line
from gridlab.checking.verdict import Verdict
from gridlab.language import format_number, tr
from gridlab.methods.setup import Setup
from gridlab.watching.record import Record

_SYMBOLS = {"gamma": "γ", "alpha": "α"}


def with_declared(verdict: Verdict, record: Record, asked: Setup | None) -> Verdict:
    """The variable may be meant for other code, so right updates become undecided and not wrong.
    An α that falls, or a number that was asked for, gets only a remark."""
    fitted = verdict.details.get("fitted") or {}
    for key, symbol in _SYMBOLS.items() if verdict.result != "wrong" else ():
        used, declared = fitted.get(key), [it for it in record.declared if it.parameter == key]
        if used is None or not declared or (key == "alpha" and verdict.details["alpha_schedule"]):
            continue
        if any(
            math.isclose(it.value, 1 if used == "1/n" else used, rel_tol=2e-3) for it in declared
        ):
            continue
        text = tr(
            "The script sets {name} to {declared}, but its updates use {symbol} = {used}.",
            name=declared[0].name,
            declared=format_number(declared[0].value),
            symbol=symbol,
            used=used if used == "1/n" else format_number(used),
        )
        if used == "1/n" or (asked and key in asked.given) or not verdict.ok:
            verdict = verdict.with_remarks(text)
            continue
        advice = tr("Use it in the update, or remove it if it is not meant to be used.")
        verdict = verdict.doubted(text, advice)
        if used == 1:
            cause_id = f"{key}-left-out"
            verdict = replace(verdict, cause_id=cause_id, cause=CAUSES[cause_id].name)
        verdict = with_line(verdict, record, int(record.writes["is_update"].argmax()))
    return verdict
