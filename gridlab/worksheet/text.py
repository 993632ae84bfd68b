"""A worksheet and its key in words and tables, as blocks of HTML that a page break never parts."""

import math
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby

import numpy as np

from gridlab.checking.practice.sums import Outcome
from gridlab.engine.wording.notation import arrow, cell_name, entry_name
from gridlab.language import format_number, later, sentences, tr
from gridlab.methods.parameters import PARAMETERS
from gridlab.worksheet.numbers import line, written, written_chance
from gridlab.worksheet.sheet import Answer, Backup, Sheet, Step
from gridlab.world.grid import World

MOST_ENTRIES = 240  # of a table that is printed whole
ACROSS, CELL_EDGES = 97, 1.3  # in a table's digits: the width of the page, and a cell's own
MOST_SLIPS = 4  # of one question

STYLE = """
    h1 { font-size: 19px; margin: 0 }
    p { margin: 0 }
    table.ruled { border-collapse: collapse }
    table.ruled td, table.ruled th { border: 1px solid #9aa5b1; padding: 1px 4px }
    table.ruled th { background: #edf0f3; font-weight: normal }
    table.ruled td.room { border: 1px solid #9aa5b1; padding: 15px 5px }
    table.ruled td.line { border: 1px solid #9aa5b1; padding: 6px 5px }
    td.whole { white-space: nowrap }
    .muted { color: #4a5561 }
"""
_EXTRAS = {"table": later("Table"), "visit": "n", "weight_sum": "C"}


def title(sheet: Sheet) -> str:
    return " · ".join(filter(None, (tr(sheet.task.method.title), tr(sheet.task.world.name))))


def sheet_heading(sheet: Sheet, variant: str) -> str:
    name = f"{tr('Name')}: {'_' * 26}"
    return _heading(title(sheet), variant, name)


def sheet_blocks(sheet: Sheet) -> Iterator[str]:
    """All that follows the picture."""
    yield _paragraph(_about_the_table(sheet))
    for own, table in enumerate(sheet.tables):
        letter = ("Q₁", "Q₂")[own] if len(sheet.tables) > 1 else sheet.task.method.family.table
        yield from _table(sheet, table, letter)
    questions = [_backup(sheet, *it) for it in enumerate(sheet.backups)] or list(_episodes(sheet))
    yield f"{_paragraph(_instructions(sheet))}<p style='font-size:5px'>&nbsp;</p>{questions[0]}"
    yield from questions[1:]


def key_blocks(sheet: Sheet, variant: str) -> Iterator[str]:
    yield _heading(tr("Key: {title}", title=title(sheet)), variant, _settings(sheet))
    for answer in sheet.answers:
        rows = "".join(
            f"<tr><td class=muted width=92>{escape(label)}</td>"
            f"<td>{escape(expression)} {_unbroken(result)}</td></tr>"
            for label, expression, result in answer.working
        )
        slips = "".join(
            f"<tr><td width=92 align=right style='padding-right:10px'>{value}</td>"
            f"<td>{escape(causes)}</td></tr>"
            for value, causes in _wrong_answers(answer)
        )
        result = escape(f"{answer.place + 1}.  {answer.entry} {line('', '', answer.value).result}")
        caption = (
            f"<p class=muted style='margin-top:3px'>{tr('Wrong answers, and what they show')}</p>"
        )
        yield (
            f"<hr><p><b>{result}</b></p><table width='100%'>{rows}</table>"
            + (slips and f"{caption}<table class=muted width='100%'>{slips}</table>")
        )


def _wrong_answers(answer: Answer) -> list[tuple[str, str]]:
    """Those that three digits tell from the right one."""
    causes: dict[str, list[str]] = {}
    for value, sentence in answer.slips:
        if abs(value - answer.value) > 0.01 * abs(answer.value) + 1e-9:
            causes.setdefault(written(value), []).append(tr(sentence))
    return [
        (
            value,
            sentences([own[0], *(tr("Or: {cause}", cause=it) for it in own[1:2] if it != own[0])]),
        )
        for value, own in list(causes.items())[:MOST_SLIPS]
    ]


def _heading(text: str, variant: str, aside: str) -> str:
    return (
        f"<h1>{escape(text)}</h1><table width='100%' style='margin-top:6px'><tr>"
        f"<td class=muted>{escape(variant)}</td><td align=right>{escape(aside)}</td></tr></table>"
    )


def _settings(sheet: Sheet) -> str:
    values = sheet.task.parameters
    return ",  ".join(
        f"{PARAMETERS[key].symbol} = {it if isinstance(it, str) else written_chance(it or 0)}"
        for key in ("alpha", "gamma", "epsilon", "n")
        if key in values
        for it in [values[key]]
    )


def _about_the_table(sheet: Sheet) -> list[str]:
    world = sheet.task.world
    said = [tr("These are the values so far.")]
    if len(_printed_states(sheet)) < np.count_nonzero(world.has_actions):
        said = [tr("These are the values so far, of the states that you need.")]
    parts = (tr("row"), tr("column")) if isinstance(world, World) else getattr(world, "axes", ())
    if len(parts) > 1:
        said.append(tr("A state is written ({parts}).", parts=", ".join(map(tr, parts))))
    elif parts:
        said.append(tr("A state is the {part}.", part=tr(parts[0])))
    if axis := getattr(world, "action_axis", ""):
        said.append(tr("An action is the {part}.", part=tr(axis)))
    return said


def _instructions(sheet: Sheet) -> list[str]:
    method, parameters = sheet.task.method, sheet.task.parameters
    said = [
        tr("Use {method}, with {settings}.", method=tr(method.title), settings=_settings(sheet))
    ]
    if sheet.backups:
        said.append(tr("For each state below, work out q of each action, and then the new V."))
        if method.has_phases:
            said.append(tr("Evaluate the policy π. Then say which action has the highest q."))
        if parameters["order"] == "in-place":
            said.append(tr("Work in order, and always use the newest values."))
        else:
            said.append(tr("Within a sweep, use only the values from before that sweep."))
        return said + [tr("The model's numbers are rounded.")] * sheet.is_rounded
    said.append(tr("For each step below, work out the new value of the entry that it updates."))
    if method.importance_sampling:
        text = later(
            "The agent chose each action at random, with equal chances. Work each episode from its "
            "last step back. C is the entry's sum of weights before the update."
        )
        said.append(tr(text))
    elif method.reach == "episode":
        said.append(tr("Each return runs to the end of its episode."))
    else:
        said.append(tr("Work in order, and always use the newest values."))
    notes = {
        later("The policy is ε-greedy."): "epsilon" in parameters,
        later("Each step says which of the two tables it updates."): "table" in sheet.extras,
        later("n counts the entry's visits, with this one."): "visit" in sheet.extras,
        later("Leave out the planning updates."): "planning_steps" in parameters,
        later("Where an episode is cut short, the table stands in for the missing rewards."): (
            method.reach != "step" and any(step.truncated for step in sheet.steps)
        ),
    }
    return said + [tr(text) for text, is_needed in notes.items() if is_needed]


def _printed_states(sheet: Sheet) -> list[int]:
    world = sheet.task.world
    states = np.flatnonzero(world.has_actions)
    if len(states) * (sheet.tables.shape[2] + 1) * len(sheet.tables) <= MOST_ENTRIES:
        return states.tolist()
    needed = {answer.state for answer in sheet.answers}
    needed |= {step.next_state for step in sheet.steps if not step.terminated}
    outcomes = (it for backup in sheet.backups for own in backup.outcomes for it in own)
    return sorted(needed | {it.state for it in outcomes if it.state is not None})


def _table(sheet: Sheet, table: np.ndarray, letter: str) -> Iterator[str]:
    """Cut into parts that stand side by side. Too wide for that, each row is a list."""
    world, states = sheet.task.world, _printed_states(sheet)
    is_q = sheet.task.method.learns_q
    actions = np.flatnonzero(world.allowed[states].any(axis=0)).tolist() if is_q else [0]
    head = [letter, *(arrow(world, a) for a in actions)] if is_q else [tr("State"), letter]
    rows = [
        [cell_name(world, s), *(_entry(table[s, a], sheet.decimals) for a in actions)]
        for s in states
    ]
    width = sum(max(map(_width, column)) + CELL_EDGES for column in zip(head, *rows, strict=True))
    if width > ACROSS:
        for name, *values in rows:
            pairs = (f"{a}: {it}" for a, it in zip(head[1:], values, strict=True) if it)
            listed = ";&nbsp; ".join(map(_unbroken, pairs))
            yield f"<p><b>{escape(f'{letter}({name}, ·)')}</b>&nbsp; {listed}</p>"
        return
    depth = max(math.ceil(len(rows) / max(ACROSS // (width + 1), 1)), min(len(rows), 5))
    parts = (
        "<td style='padding-right:6px'><table class=ruled>"
        f"<tr>{_cells(head, 'th')}</tr>"
        + "".join(
            f"<tr>{_cells(row[:1], 'th')}{_cells(row[1:], 'td align=right')}</tr>"
            for row in rows[first : first + depth]
        )
        + "</table></td>"
        for first in range(0, len(rows), depth)
    )
    yield f"<table cellspacing=0 style='font-size:11px'><tr>{''.join(parts)}</tr></table>"


def _episodes(sheet: Sheet) -> Iterator[str]:
    task, entries = sheet.task, {answer.place: answer.entry for answer in sheet.answers}
    has_next = task.method.learns_q and task.method.estimate != "double"
    has_next &= task.method.reach != "episode" or any(it.truncated for it in sheet.steps)
    head = ["", "S", "A", "R", "S′", *["A′"] * has_next, *(tr(_EXTRAS[it]) for it in sheet.extras)]
    for number, own in groupby(enumerate(sheet.steps), lambda it: it[1].episode):
        rows = ""
        for place, step in own:
            texts = [str(place + 1), *_step(sheet, step)[: 4 + has_next]]
            texts += [str(column[place]) for column in sheet.extras.values()]
            rows += (
                f"<tr>{_cells(texts, 'td align=center valign=middle class=whole')}"
                f"<td width='50%' class=room>{escape(entries[place])} =</td></tr>"
            )
        about = tr("From episode {n}", n=number)
        if step.truncated and task.method.reach != "step":
            about = tr("From episode {n}, which is cut short", n=number)
        heading = _cells([*head, about], "th")
        yield f"<table class=ruled width='100%'><tr>{heading}</tr>{rows}</table>"


def _step(sheet: Sheet, step: Step) -> list[str]:
    world = sheet.task.world
    reached = tr("the end") if step.terminated else cell_name(world, step.next_state)
    next_action = "" if step.next_action is None else arrow(world, step.next_action)
    place, action = cell_name(world, step.state), arrow(world, step.action)
    return [place, action, written(step.reward), reached, next_action]


def _backup(sheet: Sheet, place: int, backup: Backup) -> str:
    world, rows = sheet.task.world, ""
    for index, (action, outcomes) in enumerate(zip(backup.actions, backup.outcomes, strict=True)):
        texts = [arrow(world, action)]
        texts += [] if backup.policy is None else [written_chance(backup.policy[index])]
        listed = "<br>".join(escape(_outcome(sheet, it)) for it in outcomes)
        rows += (
            f"<tr>{_cells(texts, 'td align=center valign=middle')}<td valign=middle>{listed}</td>"
            f"<td width='45%' valign=middle class=line>q =</td></tr>"
        )
    name = f"{place + 1}.  {tr('State')} {cell_name(world, backup.state)}"
    if sheet.backups[-1].sweep > 1:
        name += f" · {tr('Sweep')} {backup.sweep}"
    head = ["a", *["π"] * (backup.policy is not None), tr("chance, next state, reward"), ""]
    asked = escape(f"{entry_name(world, backup.state, None)} =")
    best = f"{tr('Best action')}:" if sheet.task.method.has_phases else ""
    return (
        f"<p><b>{escape(name)}</b></p><table class=ruled width='100%'><tr>{_cells(head, 'th')}</tr>"
        f"{rows}<tr><td colspan={len(head) - 1} class=line>{best}</td>"
        f"<td class=line>{asked}</td></tr></table>"
    )


def _outcome(sheet: Sheet, it: Outcome) -> str:
    if it.merged > 1:
        text = later("{n:,} outcomes; on average r = {reward} and V(s′) = {value}")
        return tr(text, n=it.merged, reward=written(it.reward), value=written(it.value))
    reached = tr("the end") if it.state is None else cell_name(sheet.task.world, it.state)
    return f"p = {written_chance(it.chance)},  s′ = {reached},  r = {written(it.reward)}"


def _entry(value: float, decimals: int) -> str:
    return format_number(value, decimals) if math.isfinite(value) else ""


def _width(text: str) -> float:
    """Roughly, in digits."""
    return sum(
        0.55 if it in "(),. " else 1.7 if it > "\u2e80" else 1 + 0.3 * (it > "~") for it in text
    )


def _paragraph(said: Iterable[str]) -> str:
    return f"<p>{escape(sentences(said))}</p>"


def _cells(texts: Sequence[str], tag: str) -> str:
    return "".join(f"<{tag}>{escape(text)}</{tag[:2]}>" for text in texts)


def _unbroken(text: str) -> str:
    return escape(text).replace(" ", "&nbsp;")
