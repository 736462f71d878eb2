"""Rearrangements that change nothing, or that follow each other."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from pyopt.definitions.binding import BrokenRule
from pyopt.definitions.integers import few_integers
from pyopt.dialects.shared.sizes import is_permutation, shape_of
from pyopt.dialects.tf.dialect import tf
from pyopt.dialects.tf.known import Lookback
from pyopt.dialects.tf.records import records
from pyopt.dialects.tf.rules.common import forwards, instead, is_static, made_by, rewrites
from pyopt.dialects.tf.slicing import cuts_of
from pyopt.ir.diagnostics import VerifyError
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import I32, TensorType
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter

_TRANSPOSE, _SHAPE, _UNPACK = records("Transpose Shape Unpack")
_RESHAPES = records("ExpandDims Reshape Squeeze")


def _keeps_shape(op: Operation) -> bool:
    """Whether its result has the static shape of its first operand."""
    x = op.operands[0]
    return is_static(x) and shape_of(x) == shape_of(op.result)


@forwards("All Any BroadcastTo EnsureShape Max Min MirrorPad Pad PadV2 Prod Reshape Slice Squeeze Tile")
def drop_if_shape_stays(op: Operation) -> Value | None:
    """Each of these can change nothing without changing the shape. A type is a promise that a run would check."""
    with suppress(VerifyError):
        return op.operands[0] if _keeps_shape(op) and Lookback(is_folded=True).result_types(op) else None
    return None


@forwards("All Any Max Mean Min Prod ReverseV2 Sum")
def drop_without_axes(op: Operation) -> Value | None:
    return op.operands[0] if getattr(op.operands[1].type, "element_count", None) == 0 else None


@forwards("MirrorPad Pad PadV2")
def drop_no_padding(op: Operation) -> Value | None:
    return op.operands[0] if set(few_integers(op.operands[1]) or ()) == {0} else None


@forwards("Tile")
def drop_single_tile(op: Operation) -> Value | None:
    return op.operands[0] if set(few_integers(op.operands[1]) or ()) == {1} else None


@forwards("BroadcastTo Reshape")
def drop_own_shape(op: Operation) -> Value | None:
    """reshape(x, shape(x)) -> x"""
    inner = made_by(op.operands[1], [_SHAPE])
    return op.operands[0] if inner and inner.operands[0] is op.operands[0] else None


@forwards("StridedSlice")
def drop_whole_slice(op: Operation) -> Value | None:
    shape, (begin, end, strides) = shape_of(op.operands[0]), map(few_integers, op.operands[1:])
    if shape is None or begin is None or end is None or strides is None:
        return None
    with suppress(BrokenRule):
        cuts = cuts_of(op, len(shape), begin, end, strides)
        if len(cuts) == len(shape) and all(
            cut and not cut.is_single and (cut.picks in _WHOLE or (size is not None and cut.taken(size) == range(size)))
            for cut, size in zip(cuts, shape, strict=True)
        ):
            return op.operands[0]
    return None


_WHOLE = (slice(None), slice(None, None, 1), slice(0, None, 1))

forwards("ConcatV2")(lambda op: op.operands[0] if len(op.operands) == 2 else None)
forwards("Split")(lambda op: op["value"])
forwards("SplitV")(lambda op: op["value"])


def _permutation(op: Operation) -> Sequence[int] | None:
    order = few_integers(op.operands[1])
    return order if order is not None and is_permutation(order) else None


@forwards("Transpose")
def drop_same_order(op: Operation) -> Value | None:
    order = _permutation(op)
    return op.operands[0] if order is not None and list(order) == sorted(order) else None


@rewrites("Transpose")
def merge_transposes(op: Operation, rewriter: Rewriter) -> Value | None:
    inner = made_by(op.operands[0], [_TRANSPOSE])
    first, second = inner and _permutation(inner), _permutation(op)
    if inner is None or not first or not second or len(first) != len(second):
        return None
    order = DenseElementsAttr.of(TensorType((len(first),), I32), [first[axis] for axis in second])
    return instead(op, rewriter, _TRANSPOSE, inner.operands[0], rewriter.constant(order, dialect=tf))


@rewrites("Reshape")
def merge_reshapes(op: Operation, rewriter: Rewriter) -> bool | None:
    """Not where a -1 may stand beside a 0, as it then depends on the operand's shape."""
    inner, sizes = made_by(op.operands[0], _RESHAPES), few_integers(op.operands[1])
    is_filled = bool(getattr(op.operands[0].type, "element_count", None))
    if inner is None or not (is_filled or (sizes is not None and not {-1, 0} <= set(sizes))):
        return None
    rewriter.set_operands(op, [inner.operands[0], op.operands[1]])
    return True


@forwards("ExpandDims Squeeze")
def undo_reshape(op: Operation) -> Value | None:
    inner = made_by(op.operands[0], _RESHAPES)
    return (
        inner.operands[0]
        if inner and is_static(op.result) and shape_of(inner.operands[0]) == shape_of(op.result)
        else None
    )


@forwards("Pack")
def undo_unpack(op: Operation) -> Value | None:
    inner = made_by(op.operands[0], [_UNPACK]) if op.operands else None
    return inner.operands[0] if inner and inner.results == op.operands and inner["axis"] == op["axis"] else None
