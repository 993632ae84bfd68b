"""A shorter way through numba's compiler for rules. It changes no number.

numba would optimise each rule and make machine code of it, again at every level of calling. But a
rule is only ever inlined into a kernel, so it is enough to do both once, there.
"""

from collections.abc import Callable
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _UnfinishedCode(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class RuleCompiler(Compiler):
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        state = self.state
        state.flags.no_compile = True
        state.library = _UnfinishedCode(state.targetctx.codegen(), function.__name__)
        # numba knows compiled code by a built-in function. This one is never called.
        result = super().compile_extra(function)._replace(entry_point=[].clear)
        state.targetctx.insert_user_function(result.entry_point, result.fndesc, [result.library])
        return result
