"""The ops that only move elements."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

from pyopt.definitions.binding import check_by_name, require
from pyopt.definitions.constraints import Constraint, Variadic
from pyopt.definitions.integers import Integers, all_known
from pyopt.definitions.ops import Hook, OpDef
from pyopt.definitions.properties import I32_ARRAY, I32_ATTR
from pyopt.dialects.shared.sizes import product, total
from pyopt.dialects.tosa.kinds import NOT_SCALAR, ONE_I32, SCALAR, SHAPE, TENSOR, WIDE_INTEGER, ShapeType, of_rank
from pyopt.dialects.tosa.shapes import (
    Sizes,
    common_size,
    listed,
    ranked_alike,
    require_at_least,
    require_axis,
    require_stored_alike,
    sizes_of,
)
from pyopt.dialects.tosa.spelling import define
from pyopt.ir.types import TensorType

OPEN = -1
"""In a shape, a size that is to follow from the rest."""
ROWS, ROW_INDICES = of_rank(3), of_rank(2, WIDE_INTEGER)


def _check_kept(*operands: TensorType, output: TensorType) -> None:
    require_stored_alike("its input and its result", operands[0], output)


def _movement(mnemonic: str, summary: str, result: Constraint = NOT_SCALAR, **facts: Any) -> OpDef:
    op = define(mnemonic, summary, results={"output": result}, **facts)
    op.constrain(_check_kept)
    return op


def _loosely(definition: OpDef) -> Callable[[Hook], Hook]:
    """As `infer`, but only a run compares the sizes with the stated ones, since no release of LLVM does."""

    def attach(rule: Hook) -> Hook:
        definition.constrain(lambda input1, output: ranked_alike([input1, output]))
        definition.verify(lambda op: check_by_name(rule, op))
        return definition.infer(rule, verifies=False)

    return attach


def _sizes(input1: TensorType, name: str, shape: ShapeType, each: int = 1) -> Sizes:
    """Those of the input, for which `shape` has `each` numbers."""
    sizes = input1.shape or (None,) * (shape.rank // each)
    require(shape.rank == each * len(sizes), f"expects {each * len(sizes)} numbers in '{name}', but got {shape.rank}")
    return sizes


RESHAPE = _movement(
    "reshape", "The same elements in another shape.", TENSOR, operands={"input1": TENSOR, "shape": SHAPE}
)


@RESHAPE.infer
def reshaped_type(input1: TensorType, shape: ShapeType, shape_value: Integers | None) -> TensorType:
    sizes, count = listed(shape_value, shape), input1.element_count
    require_at_least(OPEN, "shape", sizes)
    require(sizes.count(OPEN) < 2, "expected at most one target dimension to be -1")
    rest = None
    if count is not None and (known := all_known(sizes)) is not None:
        stated = abs(math.prod(known))
        fits = stated and count % stated == 0 if OPEN in known else count == stated
        require(fits, f"cannot reshape {count} elements into {list(known)}")
        rest = count // stated
    return TensorType(tuple([rest if size == OPEN else size for size in sizes]), input1.element)


@RESHAPE.constrain
def _check_count(input1: TensorType, output: TensorType) -> None:
    before, after = input1.element_count, output.element_count
    require(None in (before, after) or before == after, f"cannot reshape {before} elements into {after}")


TRANSPOSE = _movement(
    "transpose", "Reorders the dimensions.", operands={"input1": NOT_SCALAR}, properties={"perms": I32_ARRAY}
)


@TRANSPOSE.infer
def _transposed_type(input1: TensorType, perms: Sequence[int]) -> TensorType:
    sizes = sizes_of(input1, len(perms))
    require(sorted(perms) == list(range(len(sizes))), "expected valid permutation indices")
    return TensorType(tuple([sizes[axis] for axis in perms]), input1.element)


REVERSE = _movement(
    "reverse", "Reverses one dimension.", operands={"input1": NOT_SCALAR}, properties={"axis": I32_ATTR}
)
REVERSE.constrain(lambda input1, axis: require_axis(axis, input1))
REVERSE.infer(lambda input1: input1)

CONCAT = define(
    "concat",
    "Joins tensors along an axis.",
    operands={"input1": Variadic(NOT_SCALAR)},
    properties={"axis": I32_ATTR},
    results={"output": NOT_SCALAR},
)
CONCAT.constrain(lambda input1, output: require_stored_alike("all operands and results", *input1, output))


@CONCAT.infer
def _joined_type(input1: Sequence[TensorType], axis: int) -> TensorType:
    require(input1, "expect at least one input")
    for part in input1:
        require_axis(axis, part)
    if not (shapes := ranked_alike(input1)):
        return input1[0]
    length = total(*[shape[axis] for shape in shapes]) if len(shapes) == len(input1) else None
    columns = enumerate(zip(*shapes, strict=True))
    sizes = [length if n == axis else common_size(f"dimension {n} of all operands", *column) for n, column in columns]
    return TensorType(tuple(sizes), input1[0].element)


PAD = _movement(
    "pad",
    "Adds elements before and after each dimension.",
    operands={"input1": NOT_SCALAR, "padding": SHAPE, "pad_const": SCALAR},
)
PAD.constrain(lambda pad_const, output: require_stored_alike("its padding and its result", pad_const, output))


@PAD.infer
def _padded_type(input1: TensorType, padding: ShapeType, padding_value: Integers | None) -> TensorType:
    sizes, edges = _sizes(input1, "padding", padding, 2), listed(padding_value, padding)
    require_at_least(OPEN, "padding", edges)
    edges = tuple([None if edge == OPEN else edge for edge in edges])
    return TensorType(tuple(map(total, sizes, edges[::2], edges[1::2])), input1.element)


SLICE = _movement(
    "slice",
    "A part of a tensor. A size of -1 reaches to the end.",
    operands={"input1": NOT_SCALAR, "start": SHAPE, "size": SHAPE},
    effects=[],
)


@_loosely(SLICE)
def _slice_type(
    input1: TensorType, start: ShapeType, size: ShapeType, start_value: Integers | None, size_value: Integers | None
) -> TensorType:
    _sizes(input1, "start", start)
    rows = zip(_sizes(input1, "size", size), listed(start_value, start), listed(size_value, size), strict=True)
    lengths = [total(whole, first and -first) if n == OPEN and first != OPEN else n for whole, first, n in rows]
    return TensorType(tuple([n if n and n > 0 else None for n in lengths]), input1.element)


TILE = _movement("tile", "Repeats a tensor along each dimension.", operands={"input1": NOT_SCALAR, "multiples": SHAPE})


@_loosely(TILE)
def _tiled_type(input1: TensorType, multiples: ShapeType, multiples_value: Integers | None) -> TensorType:
    sizes, factors = _sizes(input1, "multiples", multiples), listed(multiples_value, multiples)
    factors = tuple([None if factor == OPEN else factor for factor in factors])
    require_at_least(1, "multiples", factors)
    return TensorType(tuple(map(product, sizes, factors)), input1.element)


GATHER = _movement(
    "gather",
    "For each batch, the rows that the indices name.",
    ROWS,
    operands={"values": ROWS, "indices": ROW_INDICES},
    effects=[],
)
ROW_GATHER = _movement(
    "row_gather",
    "As `gather`, with several rows from each index on.",
    ROWS,
    operands={"values": ROWS, "indices": ROW_INDICES, "row_count": ONE_I32},
    effects=[],
)


@GATHER.infer
@ROW_GATHER.infer
def gathered_type(values: TensorType, indices: TensorType, row_count_value: Integers | None = (1,)) -> TensorType:
    (batch, _, channels), (batches, count) = sizes_of(values, 3), sizes_of(indices, 2)
    (rows,) = row_count_value or (None,)
    require_at_least(1, "row_count", [rows])
    return TensorType((common_size("the batches", batch, batches), product(count, rows), channels), values.element)


SCATTER = define(
    "scatter",
    "For each batch, replaces the rows that the indices name. No index may occur twice.",
    operands={"values_in": ROWS, "indices": ROW_INDICES, "input": ROWS},
    results={"values_out": ROWS},
    effects=[],
)
SCATTER.constrain(
    lambda values_in, input, values_out: require_stored_alike("its values and its input", values_in, input, values_out)
)


@SCATTER.infer
def _scattered_type(values_in: TensorType, indices: TensorType, input: TensorType) -> TensorType:
    taken = sizes_of(gathered_type(values_in, indices), 3)
    batch, count, channels = (
        common_size(f"dimension {axis} of the input and of what it replaces", *sizes)
        for axis, sizes in enumerate(zip(taken, sizes_of(input, 3), strict=True))
    )
    rows = sizes_of(values_in, 3)[1]
    require(None in (rows, count) or (count or 0) <= (rows or 0), f"requires dimensions K >= W, got {rows} and {count}")
    return TensorType((batch, rows, channels), values_in.element)
