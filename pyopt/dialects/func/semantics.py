"""What `func` ops do beyond being constants, calls and terminators. A function value is its symbol."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.dialects.func import CALL_INDIRECT
from pyopt.ir.attributes import SymbolRefAttr
from pyopt.ir.operations import Operation
from pyopt.running.errors import Undefined
from pyopt.running.state import call, resolve


@CALL_INDIRECT.evaluate
def call_indirect(*operands: Any, op: Operation) -> Sequence[Any]:
    callee, *arguments = operands
    if not isinstance(callee, SymbolRefAttr):
        raise Undefined(f"it calls {callee}, which is no function")
    return call(resolve(op, callee), arguments)
