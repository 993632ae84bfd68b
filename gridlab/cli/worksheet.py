"""gridlab worksheet"""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from gridlab.cli.options import (
    AlgorithmArgument,
    JsonFlag,
    WorldArgument,
    WorldFlags,
    given,
    open_world,
    with_parameter_flags,
    with_world_flags,
)
from gridlab.cli.output import print_json, progress_bar
from gridlab.errors import InputError, quoted
from gridlab.files.saving import check_outputs, write_atomically
from gridlab.methods.records import STEP
from gridlab.methods.setup import Setup, share_parameters
from gridlab.pictures.startup import start_without_display
from gridlab.worksheet.making import QUESTIONS, SEED, VARIANTS, make_sheets
from gridlab.worksheet.sheet import Sheet

LANGUAGES = {"en": "en", "zh": "zh_CN", "zh_cn": "zh_CN", "zh-cn": "zh_CN"}


@with_parameter_flags
@with_world_flags
def worksheet(
    source: WorldArgument,
    algorithm: AlgorithmArgument,
    out: Annotated[Path, typer.Option(metavar="SHEET.pdf", help="Write the sheets here.")],
    key: Annotated[
        Path | None, typer.Option(metavar="KEY.pdf", help="Write the worked key.")
    ] = None,
    questions: Annotated[int, typer.Option(metavar="N", help=f"{QUESTIONS.help}.")] = 5,
    variants: Annotated[int, typer.Option(metavar="N", help=f"{VARIANTS.help}.")] = 1,
    seed: Annotated[int | None, typer.Option(metavar="S", help=f"{SEED.help}.")] = None,
    language: Annotated[str, typer.Option(metavar="en|zh", help="English or Chinese.")] = "en",
    as_json: JsonFlag = False,
    *,
    world_flags: WorldFlags,
    **flags: str | None,
) -> None:
    """Make an exercise sheet on a method's updates, and its worked key."""
    check_outputs([out, key], [source])
    for path in filter(None, (out, key)):
        if path.suffix.lower() != ".pdf":
            raise InputError(f"{path}: a worksheet's name must end in .pdf")
    if language.lower() not in LANGUAGES:
        raise InputError(f"--language must be en or zh, not {quoted(language)}")
    world = open_world(source, world_flags).world
    (setup,) = share_parameters([Setup.parse(algorithm)], given(flags))
    drafts = make_sheets(world, setup, questions, variants, setup.seed if seed is None else seed)

    start_without_display()
    from gridlab.pictures.translation import can_show, install_language
    from gridlab.pictures.worksheet import key_pdf, sheets_pdf

    if not can_show(code := LANGUAGES[language.lower()]):
        raise InputError("No font here has Chinese characters. Install one, such as Noto Sans CJK.")
    install_language(code)
    sheets = []
    with progress_bar("Setting the questions", variants) as show:
        for sheet in drafts:
            sheets.append(sheet)
            show(len(sheets))
    for name, value in setup.given.items():
        if name != "seed" and sheets[0].task.parameters.get(name) != value:
            typer.echo(f"Note: a worksheet does not use {name}", err=True)
    write_atomically(out, sheets_pdf(sheets))
    if key:
        write_atomically(key, key_pdf(sheets))
    if as_json:
        print_json(_as_json(sheets[0]))
    else:
        print(f"Saved {out} and {key}." if key else f"Saved {out}. --key FILE saves its answers.")


def _as_json(sheet: Sheet) -> dict[str, object]:
    world, steps = sheet.task.world, [dict.fromkeys(STEP.names or ()) for _ in sheet.answers]
    for row, step in zip(steps, sheet.steps, strict=False):
        row |= step._asdict()
    for row, backup in zip(steps, sheet.backups, strict=False):
        row |= {"episode": backup.sweep, "state": backup.state}
    for name, column in sheet.extras.items():
        for row, number in zip(steps, column, strict=True):
            row[name] = number
    for answer in sheet.answers:
        steps[answer.place]["value"] = answer.value
    tables = [np.where(np.isfinite(table), table, np.nan) for table in sheet.tables]
    return {
        "parameters": sheet.task.parameters,
        "actions": world.action_names,
        **dict(zip(("table", "second_table"), tables, strict=False)),
        "steps": steps,
        "answers": [
            {"state": it.state, "action": it.action, "value": it.value} for it in sheet.answers
        ],
    }
