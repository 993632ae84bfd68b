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
from .steps import Steps, StepSite
from .syntax import Scope, called, discounted, dotted, filled, indices, is_backup, mentions
from .writes import WriteSite

HOOKS = "_gridlab_"

_CALL = "HOOK(lambda: STATE, CALLEE) if HOOK else ORIGINAL"
_LOOK = "HOOK(PAID, lambda: (STATE, ACT, CHANCE, NEXT, DONE)) if HOOK else PAID"
_BEFORE, _AFTER = "if HOOK: HOOK(lambda: VALUE)", "ORIGINAL\nif HOOK: HOOK(VALUE)"
_WRITE = """
_gridlab_hook = HOOK
if _gridlab_hook:
    {before}
    _gridlab_table, _gridlab_key = TABLE, KEY
    try:
        _gridlab_old = {entry}
    except Exception:
        _gridlab_old = None
    {entry} {store}
    try:
        _gridlab_hook(
            _gridlab_table, {named}, _gridlab_old, {entry},
            lambda _gridlab_k: REWARD if _gridlab_k == 0 else NEXT if _gridlab_k == 1 else DONE,
        )
    except Exception:
        HOOK = None  # it is no table
else:
    ORIGINAL
"""
_BY_PLACE = "(_gridlab_table.index[_gridlab_key[0][0]], _gridlab_table.columns[_gridlab_key[0][1]])"
_OPERATORS: dict[type, str] = {ast.Add: "+=", ast.Sub: "-=", ast.Mult: "*=", ast.Div: "/="}


class Rewriter(ast.NodeTransformer):
    def __init__(self, recorder: Recorder, table: str, step: str) -> None:
        self._recorder, self._table, self._step = recorder, table, step
        self._steps = Steps(recorder)

    def rewrite(self, source: str, filename: str, shown: str, cell: int | None) -> ast.Module:
        tree = ast.parse(source, filename)
        with warnings.catch_warnings():  # a second copy, which stays as it was written
            warnings.simplefilter("ignore")
            original = ast.parse(source, filename)
        self._source, self._file = source, (shown, cell)
        self._originals: dict[ast.AST, Any] = dict(zip(ast.walk(tree), ast.walk(original)))  # noqa: B905
        self._scope: Any = Scope(original)  # or None, in the body of a class
        self._loops: list[Any] = []  # the innermost first
        self._unpacked: list[str] = []
        self._paid: tuple[Any, str] = None, ""  # the latest step's loop, and its reward's name
        self._recorder.mentioned |= {it.rpartition(".")[2] for it in mentions(original)}
        return ast.fix_missing_locations(self.visit(tree))

    def visit_FunctionDef(self, node: Any) -> Any:
        is_decorated = any(re.search("jit|vectorize", ast.dump(it)) for it in node.decorator_list)
        if is_decorated or re.search(rf"jit\(\s*{node.name}\b", self._source):
            return node  # numba cannot compile a hook
        outer, self._loops = (self._scope, self._loops, self._paid), []
        self._scope = None if isinstance(node, ast.ClassDef) else Scope(self._originals[node])
        self.generic_visit(node)
        self._scope, self._loops, self._paid = outer
        return node

    def visit_For(self, node: Any) -> Any:
        self._loops.insert(0, self._originals[node])
        self.generic_visit(node)
        self._loops.pop(0)
        return node

    visit_AsyncFunctionDef = visit_FunctionDef
    visit_ClassDef = visit_FunctionDef
    visit_While = visit_For

    def visit_Call(self, node: ast.Call) -> Any:
        unpacked, self._unpacked, name = self._unpacked, [], called(node)
        self.generic_visit(node)
        given = [dotted(it) for it in node.args] + [it.arg or "" for it in node.keywords]
        reward = next((it for it in unpacked if names.is_a(names.REWARD, it)), "")
        is_sure = name == (self._step or "step")
        has_action = any(names.is_a(names.ACTION, it) for it in given)
        acts = has_action or names.STEP.search(names.words(name))
        is_likely = len(unpacked) > 1 and reward and not self._step and len(given) < 6 and acts
        if self._scope and given and (is_sure or is_likely):
            hook: Any = StepSite(self._steps, is_sure, given, unpacked).call
            self._paid = self._loop, reward
        elif self._scope and re.match(r"reset(?!_index)|restart|env_start", name):
            hook = self._steps.reset
        else:
            return node
        state = self._variable(names.THIS_STATE)
        choice = self._hooked(hook, _CALL, node, STATE=state, CALLEE=node.func)[0].value
        choice.body.args, choice.body.keywords = choice.body.args + node.args, node.keywords
        return choice

    def visit_BinOp(self, node: Any) -> Any:
        """`R + gamma * V[…]`, in either order."""
        original = self._originals[node]
        self.generic_visit(node)
        side, other = ("right", "left") if discounted(original.left) else ("left", "right")
        key, paid = discounted(getattr(original, other)), mentions(getattr(original, side))
        is_reward = not any(names.parameter(it) or names.says_v(it) for it in paid)
        if not (self._scope and key and is_reward and isinstance(node.op, ast.Add)):
            return node
        counters = [it.arg for it in getattr(getattr(self._scope.node, "args", None), "args", ())]
        counters += [dotted(getattr(it, "target", None)) for it in self._loops[::-1]]
        place = [ast.Name(it, ast.Load()) for it in counters if names.is_a(names.COORDINATE, it)]
        parts = {"PAID": getattr(node, side), "NEXT": key, "DONE": self._variable(names.DONE)}
        parts["STATE"] = self._variable(names.THIS_STATE) or place[: len(key)]
        parts["ACT"] = self._variable(names.ACTION) or place[len(key) :]
        hook = LookSite(self._recorder.stream, self._recorder.hooks)
        chance = self._variable(names.CHANCE)
        setattr(node, side, self._hooked(hook, _LOOK, node, CHANCE=chance, **parts)[0].value)
        return node

    def visit_Expr(self, node: Any) -> Any:
        """`Q.fill(0)` and `Q.clear()`."""
        table = getattr(getattr(node.value, "func", None), "value", None)
        name, is_wiped = dotted(table), called(node.value) in ("fill", "clear")
        if self._scope and is_wiped and self._is_table(name):
            return self._hooked(self._site(node, table, False).whole, _AFTER, node, VALUE=name)
        return self.generic_visit(node)

    def visit_Assign(self, node: Any) -> Any:
        target, *others = getattr(node, "targets", None) or [node.target]
        if isinstance(node.value, ast.Call):
            self._unpacked = [dotted(it) for it in getattr(target, "elts", [target])]
        self.generic_visit(node)
        name, original = dotted(target), self._originals[node]
        if others or self._scope is None:
            return node
        if isinstance(target, ast.Subscript):
            return self._write(node, target)
        if self._is_own_reward(name, original):
            return self._hooked(self._steps.pay, _AFTER, node, VALUE=name)
        table = self._scope.as_table(name)
        if self._loops and names.says_v(table) and self._is_table(table) and is_backup(original):
            site = self._site(node, target, True)
            before = self._hooked(site.before_whole, _BEFORE, node, VALUE=name)
            return before + self._hooked(site.whole, _AFTER, node, VALUE=name)
        return node

    visit_AugAssign = visit_Assign

    @property
    def _loop(self) -> Any:
        return self._loops[0] if self._loops else self._scope

    def _variable(self, kind: re.Pattern) -> Any:
        return self._scope.variable(kind, *self._loops)

    def _hooked(self, hook: Any, template: str, node: Any, **parts: Any) -> list[Any]:
        hooks = self._recorder.hooks
        hooks.append(None if self._recorder.is_off else hook)
        text = template.replace("HOOK", f"{HOOKS}[{len(hooks) - 1}]")
        return filled(text, node, ORIGINAL=node, **parts)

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

    def _site(self, node: Any, table: Any, is_update: bool, *key: Any, **about: Any) -> WriteSite:
        text = self._source.split("\n")[node.lineno - 1].strip()[:200]
        about.update(line=(self._file[0], node.lineno, self._file[1], text), is_update=is_update)
        about["block"] = getattr([self._scope.node, *self._loops][-1], "lineno", 0)
        # A backup's own loops over actions and outcomes are further in than that over the states.
        used = mentions(ast.Tuple([*key], ast.Load()))
        over = [it for it in self._loops[::-1] if used & mentions(getattr(it, "target", None))]
        around = [*over, *self._loops, self._originals[node]][0]
        is_alike = names.says_q if about.get("reads_q") else names.says_v
        copies = [*filter(is_alike, mentions(around))]
        return WriteSite(self._recorder, self._scope.as_table(dotted(table) or "Q"), about, copies)

    def _write(self, node: Any, target: ast.Subscript) -> Any:
        original, scope, (table, key) = self._originals[node], self._scope, indices(target)
        entry = "".join(f"[_gridlab_key[{place}]]" for place in range(len(key)))
        accessor = re.search(r"\.(i?)(loc|at)$", dotted(table))  # of pandas
        table, entry = (table.value, accessor[0] + entry) if accessor else (table, entry)
        name = scope.as_table(dotted(table) or dotted(getattr(table, "func", None)))
        sign = _OPERATORS.get(type(getattr(node, "op", None)), "")
        sources = scope.sources(original.value)
        learns = any(names.parameter(it) or names.is_a(names.REWARD, it) for it in sources)
        is_row = len(key) == 1 and names.is_a(names.ACTION, dotted(key[0]))
        has_rate = any(names.parameter(it) in ("alpha", "gamma") for it in sources)
        could_be = (has_rate or (is_row and learns)) and names.rank(name) == names.OTHER
        could_be = could_be and not self._table and sign != "*="  # which is a trace
        if not (self._is_table(name) or could_be) or not (sign or isinstance(node, ast.Assign)):
            return node
        is_update = bool(sign) or not scope.only_sets(original, learns)
        reads_q = has_rate and any(map(names.says_q, mentions(original.value)))
        reads_q = reads_q and not any(map(names.says_v, sources))
        site = self._site(node, table, is_update, *key, is_row=is_row, reads_q=reads_q)
        text = _WRITE.format(
            before="" if sign else "_gridlab_value = VALUE",
            entry="_gridlab_table" + entry,
            store=f"{sign} VALUE" if sign else "= _gridlab_value",
            named=_BY_PLACE if accessor and accessor[1] else "_gridlab_key",
        )
        parts = {"VALUE": node.value, "TABLE": table, "KEY": key}
        parts.update(REWARD=scope.reward(original.value), NEXT=scope.next_state(original, name))
        parts.update(DONE=self._variable(names.DONE))
        return self._hooked(site.write, text, node, **parts)
