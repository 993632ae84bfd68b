"""Adds calls of the recorder to a script's syntax tree: at each step, and at each write to a table.

Each place gets a hook in one list. Where the hook is None, the script's own code runs as it was.
"""

from __future__ import annotations

import ast
import re
import warnings
from typing import Any

from . import names
from .models import LookSite
from .recording import Recorder
from .steps import StepSite
from .syntax import Scope, discounted, dotted, filled, indices, mentions
from .writes import WriteSite

HOOKS = "_gridlab_"

_CALL = "_gridlab_[{n}](lambda: STATE, CALLEE) if _gridlab_[{n}] else ORIGINAL"
_AFTER = "ORIGINAL\nif _gridlab_[{n}]: _gridlab_[{n}](VALUE)"
_BEFORE = "if _gridlab_[{n}]: _gridlab_[{n}](lambda: VALUE)"
_LOOK = "_gridlab_[{n}](PAID, lambda: (STATE, ACT, CHANCE, NEXT, DONE)) if _gridlab_[{n}] else PAID"
_WRITE = """
_gridlab_hook = _gridlab_[{n}]
if _gridlab_hook:
    {before}
    _gridlab_table, _gridlab_key = TABLE, KEY
    try:
        _gridlab_old = {entry}
    except Exception:
        _gridlab_old = None
    {entry} {store}
    _gridlab_hook(
        _gridlab_table, _gridlab_key, _gridlab_old, lambda: REWARD, lambda: NEXT, lambda: DONE
    )
else:
    ORIGINAL
"""
_OPERATORS = {ast.Add: "+=", ast.Sub: "-=", ast.Mult: "*=", ast.Div: "/="}
_FRAME_ACCESSORS = ("loc", "at", "iloc", "iat")  # of pandas
_CONSTANT = {"np", "numpy", "random", "rng", "float", "math"}
_BACKUP_CALLS = {"max", "amax", "nanmax", "sum", "dot", "einsum", "matmul", "tensordot", "where"}
_BACKUP_CALLS |= {"array", "reshape", "mean", "range", "len", "list", "T", "multiply", "stack"}


class Rewriter(ast.NodeTransformer):
    def __init__(self, recorder: Recorder, table: str, step: str) -> None:
        self._recorder, self._table, self._step = recorder, table, step

    def rewrite(self, source: str, filename: str, shown: str, cell: int | None) -> ast.Module:
        tree = ast.parse(source, filename)
        self._source, self._lines, self._file = source, source.split("\n"), (shown, cell)
        with warnings.catch_warnings():  # a second copy, which stays as it was written
            warnings.simplefilter("ignore")
            original = ast.parse(source, filename)
        self._originals: dict[ast.AST, Any] = dict(zip(ast.walk(tree), ast.walk(original)))  # noqa: B905
        self._scope: Scope | None = Scope(original)
        self._loops: list[Any] = []
        self._unpacked: list[str] = []
        self._paid: tuple[Any, str] = None, ""  # the latest step's loop, and its reward's name
        self._recorder.mentioned |= {it.rpartition(".")[2] for it in mentions(original)}
        return ast.fix_missing_locations(self.visit(tree))

    def visit_FunctionDef(self, node: Any) -> Any:
        is_decorated = any(re.search("jit|vectorize", ast.dump(it)) for it in node.decorator_list)
        if is_decorated or re.search(rf"jit\(\s*{node.name}\b", self._source):
            return node  # numba cannot compile a hook
        return self._within(Scope(self._originals[node]), node)

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_ClassDef(self, node: Any) -> Any:
        return self._within(None, node)

    def visit_For(self, node: Any) -> Any:
        self._loops.append(self._originals[node])
        self.generic_visit(node)
        self._loops.pop()
        return node

    visit_While = visit_For

    def visit_Call(self, node: ast.Call) -> Any:
        unpacked, self._unpacked = self._unpacked, []
        self.generic_visit(node)
        name = getattr(node.func, "attr", getattr(node.func, "id", ""))
        given = [dotted(it) for it in node.args] + [it.arg or "" for it in node.keywords]
        reward = next((it for it in unpacked if names.is_a(names.REWARD, it)), "")
        is_sure = name == (self._step or "step")
        pays = len(unpacked) > 1 and reward and not self._step and len(given) < 6
        is_likely = pays and (
            names.STEP.search(names.words(name))
            or any(names.is_a(names.ACTION, it) for it in given)
        )
        if self._scope is None:
            return node
        if given and (is_sure or is_likely):
            hook: Any = StepSite(self._recorder, is_sure, given, unpacked).call
            self._paid = self._loop, reward
        elif re.match(r"reset|restart|env_start", name) and name != "reset_index":
            hook = self._recorder.steps.reset
        else:
            return node
        choice = filled(
            _CALL.format(n=self._add(hook)),
            node,
            STATE=self._scope.variable(names.STATE, *reversed(self._loops)),
            CALLEE=node.func,
            ORIGINAL=node,
        )[0].value
        choice.body.args += node.args
        choice.body.keywords = node.keywords
        return choice

    def visit_BinOp(self, node: Any) -> Any:
        """`R + gamma * V[…]`, in either order."""
        original, scope, loops = self._originals[node], self._scope, self._loops[::-1]
        self.generic_visit(node)
        side, other = ("right", "left") if discounted(original.left) else ("left", "right")
        key, paid = discounted(getattr(original, other)), mentions(getattr(original, side))
        is_reward = not any(names.parameter(it) or names.says_v(it) for it in paid)
        if not (scope and key and is_reward and isinstance(node.op, ast.Add)):
            return node
        counters = [it.arg for it in getattr(getattr(scope.node, "args", None), "args", ())]
        counters += [dotted(getattr(it, "target", None)) for it in self._loops]
        place: Any = [
            ast.Name(it, ast.Load()) for it in counters if names.is_a(names.COORDINATE, it)
        ]
        hook = LookSite(self._recorder.stream, self._recorder.hooks)
        looked = filled(
            _LOOK.format(n=self._add(hook)),
            node,
            PAID=getattr(node, side),
            STATE=scope.variable(names.THIS_STATE, *loops)
            or ast.Tuple(place[: len(key)], ast.Load()),
            ACT=scope.variable(names.ACTION, *loops) or ast.Tuple(place[len(key) :], ast.Load()),
            CHANCE=scope.variable(names.CHANCE, *loops),
            NEXT=ast.Tuple(key, ast.Load()),
            DONE=scope.variable(names.DONE, *loops),
        )
        setattr(node, side, looked[0].value)
        return node

    def visit_Expr(self, node: Any) -> Any:
        """`Q.fill(0)` and `Q.clear()`."""
        self.generic_visit(node)
        called: Any = getattr(node.value, "func", None)
        if getattr(called, "attr", "") in ("fill", "clear") and self._is_table(
            dotted(called.value)
        ):
            return self._after(node, self._site(node, called.value, False).whole, called.value)
        return node

    def visit_Assign(self, node: Any) -> Any:
        targets = getattr(node, "targets", None) or [node.target]
        target = targets[0]
        if isinstance(node.value, ast.Call):
            self._unpacked = [dotted(it) for it in getattr(target, "elts", [target])]
        self.generic_visit(node)
        if len(targets) > 1 or self._scope is None:
            return node
        if isinstance(target, ast.Subscript):
            return self._write(node, target)
        name, original = dotted(target), self._originals[node]
        if self._is_own_reward(name, original):
            return self._after(node, self._recorder.steps.pay, target)
        if self._loops and names.says_v(name) and self._is_table(name) and _is_backup(original):
            site = self._site(node, target, True)
            before = self._after(node, site.before_whole, target, _BEFORE)
            return before + self._after(node, site.whole, target)
        return node

    visit_AugAssign = visit_Assign

    @property
    def _loop(self) -> Any:
        return self._loops[-1] if self._loops else self._scope

    def _within(self, scope: Scope | None, node: Any) -> Any:
        outer = self._scope, self._loops, self._paid
        self._scope, self._loops = scope, []
        self.generic_visit(node)
        self._scope, self._loops, self._paid = outer
        return node

    def _add(self, hook: Any) -> int:
        self._recorder.hooks.append(None if self._recorder.is_off else hook)
        return len(self._recorder.hooks) - 1

    def _after(self, node: Any, hook: Any, value: Any, template: str = _AFTER) -> Any:
        loaded = ast.parse(dotted(value), mode="eval").body
        return filled(template.format(n=self._add(hook)), node, ORIGINAL=node, VALUE=loaded)

    def _is_table(self, name: str) -> bool:
        best = names.ASKED_FOR if self._table else names.NAMED_V
        return bool(name) and names.rank(name, self._table) <= best

    def _is_own_reward(self, name: str, node: Any) -> bool:
        """A reward that is set after the step, in the same loop. `reward += r` is only a tally."""
        loop, paid = self._paid
        if not paid or loop is not self._loop or not names.is_a(names.REWARD, name):
            return False
        used = mentions(node.value)
        is_tally = name != paid and (isinstance(node, ast.AugAssign) or name in used)
        return not is_tally and not any(names.rank(it) <= names.NAMED_V for it in used)

    def _site(self, node: Any, table: Any, is_update: bool, **others: Any) -> WriteSite:
        shown, cell = self._file
        line = shown, node.lineno, cell, self._lines[node.lineno - 1].strip()[:200]
        assert self._scope is not None
        outermost = (self._loops or [self._scope.node])[0]
        return WriteSite(
            self._recorder,
            dotted(table) or "Q",
            line,
            is_update,
            block=getattr(outermost, "lineno", 0),
            copies=[it for it in mentions((self._loops or [node])[-1]) if names.says_v(it)],
            **others,
        )

    def _write(self, node: Any, target: ast.Subscript) -> Any:
        original, scope = self._originals[node], self._scope
        assert scope is not None
        table, key = indices(target)
        accessor = getattr(table, "attr", "") if dotted(table).count(".") else ""
        accessor = accessor if accessor in _FRAME_ACCESSORS else ""
        table = table.value if accessor else table
        name = dotted(table) or dotted(getattr(table, "func", None))
        is_assignment = isinstance(node, ast.Assign)
        sources = scope.sources(original.value)
        learns = any(names.parameter(it) or names.is_a(names.REWARD, it) for it in sources)
        is_row = len(key) == 1 and names.is_a(names.ACTION, dotted(key[0]))
        has_rate = any(names.parameter(it) in ("alpha", "gamma") for it in sources)
        could_be = (has_rate or (is_row and learns)) and names.rank(name) == names.OTHER
        could_be = could_be and not self._table
        could_be = could_be and not isinstance(getattr(node, "op", None), ast.Mult)  # a trace
        if not (self._is_table(name) or could_be) or not (
            is_assignment or type(node.op) in _OPERATORS
        ):
            return node
        is_update = not is_assignment or not _only_sets(original, scope, learns)
        site = self._site(node, table, is_update, is_row=is_row, accessor=accessor)
        reads_q = any(map(names.says_q, mentions(original.value)))
        site.about["reads_q"] = has_rate and reads_q and not any(map(names.says_v, sources))
        if self._loops:  # a backup's own loops over actions and outcomes are further in
            used = mentions(ast.Tuple(key, ast.Load()))
            over = (it for it in self._loops if used & mentions(getattr(it, "target", None)))
            site.copies = [it for it in mentions(next(over, self._loop)) if names.says_v(it)]
        entry = "_gridlab_table" + f".{accessor}" * bool(accessor)
        entry += "".join(f"[_gridlab_key[{place}]]" for place in range(len(key)))
        text = _WRITE.format(
            n=self._add(site.write),
            entry=entry,
            before="_gridlab_value = VALUE" * is_assignment,
            store="= _gridlab_value" if is_assignment else f"{_OPERATORS[type(node.op)]} VALUE",
        )
        return filled(
            text,
            node,
            ORIGINAL=node,
            VALUE=node.value,
            TABLE=table,
            KEY=ast.Tuple(key, ast.Load()),
            REWARD=scope.reward(original.value),
            NEXT=scope.next_state(original, name),
            DONE=scope.variable(names.DONE, *reversed(self._loops)),
        )


def _only_sets(node: ast.Assign, scope: Scope, learns: bool) -> bool:
    """As in `V[goal] = 0`, `V[s] = new_V[s]`, or `if s not in Q: Q[s] = first`."""
    value, target = node.value, node.targets[0]
    if isinstance(value, ast.Subscript) and names.says_v(dotted(indices(value)[0])):
        return list(map(ast.dump, indices(value)[1])) == list(map(ast.dump, indices(target)[1]))
    if {it.partition(".")[0] for it in mentions(value)} <= _CONSTANT:
        return True
    return not learns and node in scope.first_entries


def _is_backup(node: Any) -> bool:
    """Of all states at once, as in `V = (R + gamma * P @ V).max(1)`."""
    if not isinstance(node, ast.Assign) or not mentions(node.value) - _CONSTANT:
        return False
    if isinstance(node.value, (ast.ListComp, ast.DictComp)):
        return any(isinstance(it, (ast.Call, ast.BinOp)) for it in ast.walk(_item(node.value)))
    calls = [it.func for it in ast.walk(node.value) if isinstance(it, ast.Call)]
    called = {getattr(it, "attr", getattr(it, "id", "")) for it in calls}
    is_sum = any(names.parameter(it) == "gamma" for it in mentions(node.value))
    return called <= _BACKUP_CALLS and (is_sum or bool(called & {"max", "amax", "nanmax", "sum"}))


def _item(comprehension: Any) -> Any:
    return getattr(comprehension, "elt", None) or comprehension.value
