"""Finds a map in Python code. The code is parsed, and never run."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator

from gridlab.errors import InputError
from gridlab.files.maps.layout import MapCells, Row, split_runs, text_layout, title_note, too_large
from gridlab.language import tr

MAX_CODE = 1_000_000  # characters: fifteen for each cell of the largest map

# A list that begins with a row or a cell, or a text of several lines.
_OPENING = re.compile(r"""[\[(]\s*+(?:#.*\s*+)?(?:\[|b?["']|\([-\d]|-?\d[\d.]*+[ ,])|\"\"\"|'''""")
_ENTRY = re.compile(r"""\s*+["'][^"'\n]*+["'] *+:""")  # one of a dictionary, such as "4x4": [...]


def python_layout(text: str) -> MapCells | None:
    """None if the text is no code."""
    if not (opening := _OPENING.search(text)):
        return None
    if len(text) > MAX_CODE:
        raise too_large()
    if (
        "," not in text and "]]" in text and re.match(r"\s*(array\()?\[\[", text)
    ):  # as numpy prints an array
        return text_layout(re.sub(r"b?'|[][()]|array", " ", text))
    lines, first = text.split("\n"), text.count("\n", 0, opening.start())
    # The lines above the list may be more code, or a title.
    for skipped in range(min(first, 20) + 1):
        code = "\n" * skipped + textwrap.dedent("\n".join(lines[skipped:])).lstrip(" \t")
        if _ENTRY.match(code):
            code = "{" + code + "\n}"
        try:
            with warnings.catch_warnings(action="ignore"):
                module = ast.parse(code)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            fault = error
        else:
            title = " ".join(" ".join(lines[:skipped]).split())
            return _layout(module, [title_note(title)] if title else [])
    if not re.search(r"""^\s*\[|=\s*[\[(]""", lines[first]):
        return None  # only a title with brackets in it
    line, cause = getattr(fault, "lineno", None) or first + 1, getattr(fault, "msg", "")
    raise InputError(tr("Line {line}: This is no Python list: {cause}", line=line, cause=cause))


def _layout(module: ast.Module, notes: list[str]) -> MapCells | None:
    bare = [_without_comma(it.value) for it in module.body if isinstance(it, ast.Expr)]
    loose = [it for it in bare if _is_row(it)]  # a row to a line, with no brackets around them all
    found = [ast.List(loose)] if len(loose) > 1 else list(_maps_in(module))
    if len(module.body) > max(len(loose), 1) or any(map(_may_alter_a_map, ast.walk(module))):
        notes.append(tr("Took the map from the code, and left the rest of the code out."))
    if not found:
        for node in ast.walk(module):
            match node:
                case ast.ListComp() | ast.BinOp(left=ast.List()):
                    raise _not_plain(node)
        return None
    if len(found) > 1:
        lines = ", ".join(dict.fromkeys(str(it.lineno) for it in found[:5]))
        raise InputError(tr("There are several maps, at lines {lines}. Keep one.", lines=lines))
    if isinstance(only := found[0], ast.Constant):
        inner = text_layout("\n" * (only.lineno - 1) + _cell(only))
        return inner._replace(notes=notes + inner.notes)
    assert isinstance(only, ast.List | ast.Tuple)
    rows = [_row(row) for row in only.elts]
    if all(len(it) % 2 and all(it[::2]) and not any(it[1::2]) for _, it in rows):  # "S . G"
        rows = [(line, cells[::2]) for line, cells in rows]
    return MapCells(split_runs(rows) if all(len(it) == 1 for _, it in rows) else rows, notes)


def _may_alter_a_map(node: ast.AST) -> bool:
    """As `.T`, `np.flipud(…)` and `[::-1]` do."""
    match node:
        case ast.Attribute(attr=name, ctx=ast.Load()) | ast.Call(ast.Name(name)):
            return name not in ("array", "asarray", "list")
    return isinstance(node, ast.BinOp | ast.Subscript)


def _without_comma(row: ast.expr) -> ast.expr:
    return row.elts[0] if isinstance(row, ast.Tuple) and len(row.elts) == 1 else row


def _maps_in(tree: ast.AST) -> Iterator[ast.expr]:
    waiting = [tree]
    for node in waiting:  # grows as it goes
        if isinstance(node, ast.expr) and _is_map(node):
            yield inner if _is_map(inner := _without_comma(node)) else node
        else:
            waiting += ast.iter_child_nodes(node)


def _is_map(node: ast.expr) -> bool:
    if isinstance(node, ast.List | ast.Tuple):
        return any(map(_is_row, node.elts))
    return _is_text(node) and "\n" in _cell(node).strip()


def _is_row(node: ast.expr) -> bool:
    return isinstance(node, ast.List | ast.Tuple) or _is_text(node)


def _is_text(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str | bytes)


def _row(node: ast.expr) -> Row:
    match node:
        case ast.List(cells) | ast.Tuple(cells):
            return node.lineno, [_cell(cell).strip() for cell in cells]
        case ast.Call(ast.Name("list"), [text]) if _is_text(text):
            return _row(text)
        case _ if _is_text(node) and node.end_lineno != node.lineno:  # Python joins the two
            raise InputError(tr("Line {line}: A comma is missing after the row.", line=node.lineno))
        case _ if _is_text(node):
            return node.lineno, [sign.strip() for sign in _cell(node)]
    raise _not_plain(node)


def _cell(node: ast.expr) -> str:
    match node:
        case ast.Constant(bytes(text)):
            return text.decode(errors="replace")
        case ast.Constant(bool(flag)):
            return str(int(flag))
        case ast.Constant(str(text)) | ast.Name(text):
            return text
        case ast.Constant(None | float()) | ast.UnaryOp(ast.USub() | ast.UAdd(), ast.Constant()):
            return ast.unparse(node)
        case ast.Constant(int(number)) if number.bit_length() < 100:
            return str(number)
    raise _not_plain(node)


def _not_plain(node: ast.expr) -> InputError:
    return InputError(
        tr(
            "Line {line}: Write each row and cell out. gridlab does not run code, such as that at "
            "column {column}.",
            line=node.lineno,
            column=node.col_offset + 1,
        )
    )
