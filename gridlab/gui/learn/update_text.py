"""The words and sums of the update panel."""

import html
import re
from functools import lru_cache

from PySide6.QtGui import QFont, QFontMetrics

from gridlab.engine.wording import Explanation, explain
from gridlab.engine.wording.notation import SOURCE, UPDATED
from gridlab.engine.wording.story import outcome
from gridlab.engine.wording.sums import lambda_weights
from gridlab.gui.learn.formulas import breakable, outer_terms
from gridlab.gui.running.moment import Moment
from gridlab.language import sentences, tr
from gridlab.pictures.colors import colors

WEIGHTS_SHOWN = 5
LARGE_FORMULA = 1.2
LABEL_GAP, RESULT_GAP = 10, 8  # pixels
_MARKS = re.compile(f"[{UPDATED}{SOURCE}]")


def plain_text(text: str) -> str:
    """For a tooltip: without the marks, and never taken for markup."""
    return f"<p>{html.escape(_MARKS.sub('', text))}</p>"


def width_of(text: str, font: QFont) -> int:
    """The marked parts are bold."""
    return _width_of(text, QFont(font))  # a copy, since the caller may change its font


@lru_cache(maxsize=1024)
def _width_of(text: str, font: QFont) -> int:
    bold = QFont(font)
    bold.setBold(True)
    metrics, parts = (QFontMetrics(font), QFontMetrics(bold)), _MARKS.split(text)
    return sum(metrics[place % 2].horizontalAdvance(part) for place, part in enumerate(parts))


def explanation_of(moment: Moment) -> Explanation:
    snapshot, stage = moment.explained
    if moment.frame.is_held:  # Your turn asks for it, and the other of a pair must not tell
        return explain(snapshot, None)
    if moment.frame.doing == "racing":  # sums that change at every frame cannot be read
        story = [tr("At full speed. Pause to see an update.")]
        return explain(snapshot, None)._replace(story=story)
    if moment.frame.difference and moment.frame.difference.is_elsewhere:
        story = [tr("It is at another step of its own. This is the rule that it would use:")]
        return explain(snapshot, None)._replace(story=story)
    said = explain(snapshot, stage)
    if stage is None:
        said = said._replace(story=[tr("Press Step to see the first update, or Play to watch.")])
    if snapshot.method.reach == "traces":
        weights = _weights(float(snapshot.setup["lambda"] or 0))
        said = said._replace(remarks=[*said.remarks, weights])
    if moment.frame.is_waiting and (notes := moment.snapshot.notes):
        told = [outcome(notes), tr("Its update waits for A′: choose the next action.")]
        if moment.frame.step_before is None:
            return said._replace(story=told, remarks=[])
        return said._replace(story=[*told, tr("The step before has had its update:")])
    return said


def _weights(decay: float) -> str:
    *first, rest = (f"{100 * weight:.3g}%" for weight in lambda_weights(decay, WEIGHTS_SHOWN))
    return tr(
        "The λ-return weighs the returns of 1 to {n} steps by {first}, and the rest by {rest}.",
        n=WEIGHTS_SHOWN,
        first=", ".join(first),
        rest=rest,
    )


def as_html(
    explanation: Explanation, marked_term: str | None, font: QFont, prose_size: int, width: int
) -> str:
    """`marked_term` is the part in which a pair's updates differ. `font` is that of the sums."""
    c, rows = colors(), explanation.rows
    muted = f"color:{c.muted.name()}"
    prose = f"{muted};font-size:{prose_size}px"
    marked = f"background:{c.warning_soft.name()};text-decoration:underline"

    def written(text: str, room: float) -> str:
        return html.escape(breakable(text, lambda term: width_of(term, font) <= room))

    room = width - LABEL_GAP - 8 - max((width_of(row.label, font) for row in rows), default=0)
    results = RESULT_GAP + max((width_of(f"= {row.result}", font) for row in rows), default=0)
    terms = (term for row in rows for term in outer_terms(row.expression))
    # The results have a column of their own, unless that leaves too little for a term.
    has_column = all(width_of(term, font) <= room - results for term in terms)
    targets = [n for n, row in enumerate(rows) if row.label in (tr("Target"), tr("Target G"))]
    marked_rows = {"rewards": targets or [0], "discount": targets or [0], "alpha": [len(rows) - 1]}
    table = ""
    for n, row in enumerate(rows):
        expression = written(row.expression, room - results * has_column)
        style = marked if n in marked_rows.get(marked_term or "", ()) else ""
        is_one_line = width_of(row.expression, font) <= room - results
        first, last = ("middle", "middle") if is_one_line else ("top", "bottom")
        gap = f"</td><td valign={last} style='padding-left:{RESULT_GAP}px'>" if has_column else " "
        table += (
            f"<tr><td valign={first} style='{muted};white-space:pre;padding-right:{LABEL_GAP}px'>"
            f"{html.escape(row.label)}</td><td valign=middle><span style='{style}'>{expression}"
            f"</span>{gap}{written(f'= {row.result}', width)}</td></tr>"
        )
    # The formula is as large as one line allows, and breaks only at the size of the text.
    size, large = font.pixelSize(), QFont(font)
    for larger in range(size + 1, round(LARGE_FORMULA * size) + 1):
        large.setPixelSize(larger)
        if width_of(explanation.formula, large) > width - 4:
            break
        size = larger
    story = html.escape(sentences(explanation.story))
    if marked_term in ("action", "reach"):
        story = f"<span style='{marked}'>{story}</span>"
    text = (
        f"<p style='{prose};margin:0'>{story}</p>"
        f"<p style='font-size:{size}px;margin:5px 0 3px 0'>"
        f"{written(explanation.formula, width - 2)}</p>"
        f"<table cellspacing=0 cellpadding=1>{table}</table>"
    )
    if explanation.remarks:
        remarks = html.escape(sentences(explanation.remarks))
        text += f"<p style='{prose};margin:4px 0 0 0'>{remarks}</p>"
    for marks, color in ((UPDATED, c.updated), (SOURCE, c.source)):
        style = f"color:{color.name()};font-weight:600"
        style += f";{marked}" if marks is SOURCE and marked_term == "estimate" else ""
        text = text.replace(marks[0], f"<span style='{style}'>").replace(marks[1], "</span>")
    return text
