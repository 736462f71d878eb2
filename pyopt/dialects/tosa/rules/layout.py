"""Identities of the ops that only move elements."""

from __future__ import annotations

from collections.abc import Iterator

from pyopt.definitions.integers import few_integers
from pyopt.dialects import tosa
from pyopt.dialects.shared.folds import in_place_of
from pyopt.dialects.tosa.rules.common import idle_if, shape_constant, type_of
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter

_MOST_PARTS = 256
"""Each slice looks through so many parts of a `concat`, so that time grows no faster than the number of slices."""


def _is_all(shape: Value, number: int) -> bool:
    numbers = few_integers(shape)
    return numbers is not None and set(numbers) <= {number}


def _is_plain_shape(value: Value) -> bool:
    """Whether its shape follows from its number of elements."""
    shape = type_of(value).shape
    return shape is not None and shape.count(None) < 2


idle_if(tosa.RESHAPE)(lambda op: _is_plain_shape(op.result))
idle_if(tosa.TRANSPOSE)(lambda op: list(op["perms"]) == sorted(op["perms"]))
idle_if(tosa.CONCAT)(lambda op: len(op.operands) == 1)
idle_if(tosa.PAD)(lambda op: _is_all(op["padding"], 0))
idle_if(tosa.TILE)(lambda op: _is_all(op["multiples"], 1))
idle_if(tosa.SLICE)(
    lambda op: _is_all(op["start"], 0) and (type_of(op.result).element_count or _is_all(op["size"], tosa.OPEN))
)


@tosa.REVERSE.fold
def cancel_reversals(op: Operation) -> Value | None:
    inner = op["input1"].produced_by(tosa.REVERSE)
    return in_place_of(op, inner["input1"]) if inner and inner["axis"] == op["axis"] else None


@tosa.RESHAPE.rewrite
def skip_reshape(op: Operation, rewriter: Rewriter) -> bool:
    """reshape(reshape(x)) -> reshape(x)"""
    if (inner := op["input1"].produced_by(tosa.RESHAPE)) is None:
        return False
    rewriter.set_operands(op, [inner["input1"], op["shape"]])
    return True


@tosa.TRANSPOSE.rewrite
def merge_transposes(op: Operation, rewriter: Rewriter) -> Value | None:
    if (inner := op["input1"].produced_by(tosa.TRANSPOSE)) is None or len(inner["perms"]) != len(op["perms"]):
        return None
    perms = [inner["perms"][axis] for axis in op["perms"]]
    return rewriter.create(tosa.TRANSPOSE, inner["input1"], perms=perms, result_types=op.result_types).result


@tosa.TRANSPOSE.rewrite
def transpose_as_reshape(op: Operation, rewriter: Rewriter) -> Value | None:
    """One that only moves dimensions of size 1, unless a transpose that uses it is about to absorb it."""
    source = op["input1"]
    if not _is_plain_shape(source) or any(user.definition is tosa.TRANSPOSE for user in op.result.users):
        return None
    sizes = type_of(source).shape
    moved = [axis for axis in op["perms"] if sizes[axis] != 1]
    if moved != sorted(moved):
        return None
    shape = shape_constant(rewriter, [sizes[axis] or tosa.OPEN for axis in op["perms"]])
    return rewriter.create(tosa.RESHAPE, source, shape, result_types=op.result_types).result


@tosa.CONCAT.rewrite
def flatten_concat(op: Operation, rewriter: Rewriter) -> bool:
    """concat(concat(a, b), c) -> concat(a, b, c), from the outermost one, so that a long chain is copied once."""
    if _is_absorbed(op) or not any(map(_is_absorbed, filter(None, [part.defining_op for part in op.operands]))):
        return False
    parts, pending = [], list(reversed(op.operands))
    while pending:
        if (inner := pending[-1].defining_op) is not None and _is_absorbed(inner):
            pending[-1:] = reversed(inner.operands)
        else:
            parts.append(pending.pop())
    rewriter.set_operands(op, parts)
    return True


def _is_absorbed(op: Operation) -> bool:
    if op.definition is not tosa.CONCAT or not op.result.has_one_use:
        return False
    (user,) = op.result.users
    return user.definition is tosa.CONCAT and user["axis"] == op["axis"]


@tosa.SLICE.rewrite
def slice_the_source(op: Operation, rewriter: Rewriter) -> bool:
    """A slice of a slice, of one part of a `concat`, or of the inside of a `pad` takes from what that op does."""
    inner, start, size = op["input1"].defining_op, few_integers(op["start"]), few_integers(op["size"])
    if inner is None or not start or not size or min(start) < 0 or min(size) < 1:
        return False
    for source, origin in _parts_of(inner):
        if len(extent := type_of(source).shape or ()) != len(start):
            return False
        shifted = [first - low for first, low in zip(start, origin, strict=True)]
        if all(first >= 0 and first + n <= (whole or 0) for first, n, whole in zip(shifted, size, extent, strict=True)):
            rewriter.set_operands(op, [source, shape_constant(rewriter, shifted), op["size"]])
            return True
    return False


def _parts_of(op: Operation) -> Iterator[tuple[Value, list[int]]]:
    """The operands whose elements the result has, and where each would start in it."""
    if op.definition is tosa.CONCAT:
        axis, reached = op["axis"], 0
        for part in op.operands[:_MOST_PARTS]:
            if (shape := type_of(part).shape) is None or shape[axis] is None:
                return
            yield part, [reached * (n == axis) for n in range(len(shape))]
            reached += shape[axis]
    elif op.definition in (tosa.SLICE, tosa.PAD) and (numbers := few_integers(op.operands[1])) and min(numbers) >= 0:
        yield op.operands[0], list(numbers[::2]) if op.definition is tosa.PAD else [-first for first in numbers]
