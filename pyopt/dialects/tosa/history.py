"""TOSA before its version 1.0, which LLVM 21 was the first to have. An op of then is left as it is."""

from __future__ import annotations

from weakref import WeakKeyDictionary

from pyopt.definitions.history import History
from pyopt.dialects.tosa.dialect import tosa
from pyopt.ir.attributes import ArrayAttr, IntegerAttr
from pyopt.ir.diagnostics import VerifyError
from pyopt.ir.operations import Operation
from pyopt.ir.source import Source
from pyopt.ir.types import I64

HISTORY = History(tosa)

_OLD_PROPERTIES = {
    "value", "new_shape", "start", "size", "multiples", "shift", "multiplier", "min_int", "min_fp", "scale",
    "out_shape", "quantization_info", "identifier", "name",
}  # fmt: skip
_OLD_OPERAND_COUNTS = {
    "avg_pool2d": 1, "negate": 1, "matmul": 2, "mul": 2, "pad": 2, "transpose": 2,
    "conv2d": 3, "conv3d": 3, "depthwise_conv2d": 3, "transpose_conv2d": 3,
}  # fmt: skip
_is_old: WeakKeyDictionary[Source, bool] = WeakKeyDictionary()


def _has_old_form(op: Operation) -> bool:
    stated = {*op.properties, *op.attributes} - tosa.ops.get(op.name, op.definition).properties.keys()
    if not stated.isdisjoint(_OLD_PROPERTIES) or _OLD_OPERAND_COUNTS.get(op.name.partition(".")[2]) == len(op.operands):
        return True
    axis = op.attr("axis")
    return (isinstance(axis, IntegerAttr) and axis.type is I64) or isinstance(op.attr("kernel"), ArrayAttr)


def _is_in_old_file(op: Operation) -> bool:
    """Such a file has an op whose form has changed. Its others had fewer rules: ranks could differ, for one."""
    root = op
    while root.parent_op is not None:
        root = root.parent_op
    if root.source is None:
        return _has_old_form(op)
    if root.source not in _is_old:
        _is_old[root.source] = any(_has_old_form(other) for other in root.walk() if other.definition.dialect is tosa)
    return _is_old[root.source]


@HISTORY.upgrade()
def leave_old_op(op: Operation) -> None:
    if _is_in_old_file(op) and not _is_valid(op):
        op.definition = op.definition.stand_in()


def _is_valid(op: Operation) -> bool:
    try:
        op.definition.check_signature(op)
        op.definition.check_outline(op)
    except VerifyError:
        return False
    return True
