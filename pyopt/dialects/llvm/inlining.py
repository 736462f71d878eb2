"""Which calls of `llvm` may be replaced by the callee's body."""

from __future__ import annotations

import re

from pyopt.definitions.inlining import Inlining
from pyopt.dialects.llvm.branches import BR
from pyopt.dialects.llvm.calls import CALL
from pyopt.dialects.llvm.functions import FUNC
from pyopt.dialects.llvm.memory import ALLOCA
from pyopt.ir.operations import Operation

_HARMLESS = {
    *"sym_name sym_visibility function_type linkage visibility_ unnamed_addr CConv arg_attrs res_attrs".split(),  # noqa: SIM905
    *"alignment always_inline inline_hint dso_local memory_effects no_unwind will_return section".split(),  # noqa: SIM905
}
"""The properties of a function that have no bearing on what its ops mean, and do not forbid inlining."""
_COPIED = ("llvm.byval", "llvm.inalloca", "llvm.preallocated")
"""An argument with one of these points to memory of the callee's own."""
_FLOAT_MODE = r"fp[-_]?(math|env|contract)|strictfp"


def _has_float_mode(call: Operation) -> bool:
    """Whether the caller says how floats behave, as `no_nans_fp_math` does. That would bind the callee's ops too."""
    callers = [op for op in call.ancestors() if op.definition is FUNC]
    return any(re.search(_FLOAT_MODE, str(text)) for op in callers for text in (*op.properties, op["passthrough"]))


class LlvmInlining(Inlining):
    branch = BR.name

    def allows_op(self, op: Operation) -> bool:
        """Scopes of aliasing hold for one call, and a `musttail` call must stay last."""
        if not op.definition.defined or op.carried or {"alias_scopes", "noalias_scopes"} & op.properties.keys():
            return False
        return op.definition is not CALL or (op["TailCallKind"] == "none" and not op["returns_twice"])

    def allows_at(self, op: Operation, call: Operation, callee: Operation) -> bool:
        """The callee's stack is freed as it returns, so it may only become part of code that runs once."""
        if op.definition is not ALLOCA:
            return True
        host = call.parent_op
        return host is not None and host.definition is FUNC and call.block is host.body

    def allows_call(self, call: Operation, callee: Operation) -> bool:
        if callee.definition is not FUNC or callee["function_type"].is_variadic or _has_float_mode(call):
            return False
        dictionaries = [*(call["arg_attrs"] or ()), *(callee["arg_attrs"] or ())]
        if any(name in dictionary for dictionary in dictionaries for name in _COPIED):
            return False
        return callee.properties.keys() <= _HARMLESS and not (call["no_inline"] or call["op_bundle_tags"])

    def has_own_state(self, op: Operation) -> bool:
        """A function's address tells it from every other, unless it says that this does not matter."""
        return op.definition is FUNC and op["unnamed_addr"] != "unnamed_addr"
