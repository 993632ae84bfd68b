"""Questions about a script's syntax tree, in the forms of Python 3.7 and later."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from . import names

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Lambda)
_CONSTANT = {"np", "numpy", "random", "rng", "float", "math"}
_SUMS = {"max", "amax", "nanmax", "sum"}
_SHAPING = {"dot", "einsum", "matmul", "tensordot", "where", "array", "reshape", "mean", "range"}
_SHAPING |= {"len", "list", "multiply", "stack"}


def dotted(node: Any) -> str:
    """Such as "self.Q", or nothing if the expression is no plain name."""
    if isinstance(node, ast.Attribute):
        owner = dotted(node.value)
        return owner and f"{owner}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def called(node: Any) -> str:
    function = getattr(node, "func", None)
    return getattr(function, "attr", getattr(function, "id", ""))


def mentions(node: Any) -> set[str]:
    return set(filter(None, map(dotted, ast.walk(node)))) if node else set()


def indices(node: Any) -> tuple[Any, list[Any]]:
    """`Q[s][a]` is Q and [s, a]. A slice becomes a call of `slice`."""
    key: list[Any] = []
    while isinstance(node, ast.Subscript):
        key.insert(0, _index(node.slice))
        node = node.value
    return node, key


def _index(node: Any) -> Any:
    kind = type(node).__name__
    if kind == "Slice":
        parts = [it or ast.Constant(None) for it in (node.lower, node.upper, node.step)]
        maker = ast.Attribute(ast.Name("_gridlab_", ast.Load()), "slice", ast.Load())
        return ast.Call(maker, parts, [])
    if kind in ("Tuple", "ExtSlice"):
        parts = node.elts if kind == "Tuple" else node.dims
        return ast.Tuple([_index(it) for it in parts], ast.Load())
    return _index(node.value) if kind == "Index" else node


def discounted(node: Any) -> list[Any]:
    """The indices of V in `gamma * V[…]`, which may have more factors. Otherwise none."""
    factors = [node]
    for part in factors:
        if isinstance(getattr(part, "op", None), ast.Mult):
            factors += [part.left, part.right]
    for part in factors * any(names.parameter(dotted(it)) == "gamma" for it in factors):
        table, key = (part.func, part.args[:1]) if isinstance(part, ast.Call) else indices(part)
        if key and any(map(names.says_v, dotted(table).split("."))) and all(map(_is_plain, key)):
            return _flat(key)
    return []


def is_backup(node: Any) -> bool:
    """Of all states at once, as in `V = (R + gamma * P @ V).max(1)`."""
    value = node.value.args[0] if called(node.value) == "array" and node.value.args else node.value
    if not isinstance(node, ast.Assign) or not mentions(value) - _CONSTANT:
        return False
    if isinstance(value, (ast.ListComp, ast.DictComp)):
        item = value.elt if isinstance(value, ast.ListComp) else value.value
        return any(isinstance(it, (ast.Call, ast.BinOp)) for it in ast.walk(item))
    calls = {called(it) for it in ast.walk(value) if isinstance(it, ast.Call)}
    return calls <= _SUMS | _SHAPING and bool(
        calls & _SUMS or "gamma" in map(names.parameter, mentions(value))
    )


def filled(template: str, place: Any, **parts: Any) -> list[Any]:
    """The statements of `template`, as if written at `place`, with `parts` in place of names. A
    part is a node, a list of them for a tuple, a variable's name, or None."""

    class Filler(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> Any:
            part = parts.get(node.id, node)
            if isinstance(part, str):
                return ast.parse(part, mode="eval").body
            return (
                ast.Tuple(part, ast.Load())
                if isinstance(part, list)
                else part or ast.Constant(None)
            )

        def visit_Expr(self, node: ast.Expr) -> Any:
            part = parts.get(dotted(node.value))
            return part if isinstance(part, ast.stmt) else self.generic_visit(node)

    tree = ast.parse(template)
    for node in ast.walk(tree):
        ast.copy_location(node, place)
    return Filler().visit(tree).body


class Scope:
    """A function or a module, and what each of its variables is worked out from."""

    def __init__(self, node: Any) -> None:
        self.node = node
        self._asked: dict[Any, set[str]] = {}  # for what is under `if key not in table`, its names
        self._values: dict[str, list[Any]] = defaultdict(list)
        for part in _own_parts(node):
            if isinstance(part, (ast.Assign, ast.AugAssign)):
                for target in getattr(part, "targets", None) or [part.target]:  # type: ignore[union-attr]
                    self._values[dotted(target)].append(part.value)
            elif isinstance(part, ast.If) and "NotIn()" in ast.dump(part.test):
                below = (it for line in part.body for it in ast.walk(line))
                self._asked.update(dict.fromkeys(below, mentions(part.test)))
        self._values.pop("", None)

    def as_table(self, name: str) -> str:
        """`new` is a table of V too, where the script goes on with `V = new` or `new.copy()`."""
        for table, values in self._values.items() if names.rank(name) == names.OTHER else ():
            copies = (it for it in values if dotted(it) or called(it) in ("copy", "deepcopy"))
            if names.says_v(table) and any(name in mentions(it) for it in copies):
                return table
        return name

    def sources(self, value: Any) -> list[str]:
        return [name for name in map(dotted, self._parts(value)) if name]

    def variable(self, kind: re.Pattern, *loops: Any) -> Any:
        """The nearest whose name is of this kind."""
        for block in (*loops, self.node):
            for part in _own_parts(block):
                name = part.arg if isinstance(part, ast.arg) else dotted(part)
                is_set = isinstance(getattr(part, "ctx", ast.Store()), ast.Store)
                if name and is_set and names.is_a(kind, name):
                    return name
        return None

    def reward(self, value: Any) -> Any:
        """The reward that goes into `value`, unless the script makes its target of it."""
        for part in self._parts(value):
            if isinstance(part, ast.Subscript):
                if names.is_a(names.REWARDS, dotted(indices(part)[0])) and _is_plain(part):
                    return part
            elif names.is_a(names.REWARD, dotted(part)) and isinstance(part.ctx, ast.Load):
                used = {it for each in self._values.get(dotted(part), ()) for it in mentions(each)}
                return None if any(names.rank(it) <= names.NAMED_V for it in used) else part
        return None

    def next_state(self, write: Any, table: str) -> Any:
        """The other row of the table that a write reads, or else a variable named for S′."""
        target = write.targets[0] if isinstance(write, ast.Assign) else write.target
        written = _flat(indices(target)[1])
        row = written if names.says_v(table) else written[:-1]
        for part in self._parts(write.value):
            source, key = indices(part)
            key = _flat(key)[: len(row)]
            is_read = row and len(key) == len(row) and dotted(source).startswith(table)
            is_other = list(map(ast.dump, key)) != list(map(ast.dump, row))
            if is_read and is_other and all(map(_is_plain, key)):
                return key
        return self.variable(names.NEXT_STATE)

    def only_sets(self, write: Any, learns: bool) -> bool:
        """As in `V[goal] = 0`, `V[s] = new_V[s]`, or `if s not in Q: Q[s] = first`."""
        (source, key), (table, written) = indices(write.value), indices(write.targets[0])
        if key and names.says_v(dotted(source)):
            return list(map(ast.dump, key)) == list(map(ast.dump, written))
        is_constant = {it.partition(".")[0] for it in mentions(write.value)} <= _CONSTANT
        return is_constant or (not learns and dotted(table) in self._asked.get(write, ()))

    def _parts(self, value: Any) -> Iterator[Any]:
        """Of an expression, and then of those that its variables come from."""
        waiting, seen = [value], set()
        for expression in waiting:
            for part in ast.walk(expression):
                yield part
                if dotted(part) not in seen:
                    seen.add(dotted(part))
                    waiting += self._values.get(dotted(part), ())


def _own_parts(node: Any) -> Iterator[Any]:
    """In the order of the source, without those of the functions and classes within."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, _SCOPES):
            yield child
            yield from _own_parts(child)


def _flat(key: list[Any]) -> list[Any]:
    return [it for part in key for it in (_flat(part.elts) if type(part) is ast.Tuple else [part])]


def _is_plain(node: Any) -> bool:
    """Whether working it out a second time can change nothing."""
    for part in ast.walk(node):
        if isinstance(part, ast.Call):
            is_getter = not part.args and names.is_a(names.STATE, dotted(part.func))
            if not is_getter and dotted(part.func) not in ("tuple", "int", "str"):
                return False
        if type(part).__name__ in ("NamedExpr", "Yield", "Await"):
            return False
    return True
