"""Python's scalars, and the sizes and dtypes that types state."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from pyopt.dialects import torch
from pyopt.dialects.shared.folds import fold_identity, in_place_of
from pyopt.dialects.torch.dtypes import NUMBERS
from pyopt.dialects.torch.rules.common import (
    constant,
    constant_of,
    folds,
    known,
    made_by,
    new_list,
    rewrites,
    tensor_type,
    to_constant,
)
from pyopt.dialects.torch.scalars import ON_SCALARS, from_constant
from pyopt.ir.attributes import Attribute
from pyopt.ir.operations import Operation
from pyopt.ir.types import ComplexType, FloatType, IntegerType
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter
from pyopt.running.errors import Stop


def _fold_constants(function: Callable[..., Any], op: Operation) -> Attribute | None:
    constants = [found for operand in op.operands if (found := constant_of(operand)) is not None]
    if len(constants) < len(op.operands):
        return None
    try:
        value = function(*map(from_constant, constants))
    except (Stop, TypeError):
        return None
    return None if isinstance(value, float) and math.isnan(value) else to_constant(value)


for _names, _function in ON_SCALARS.items():
    folds(_names)(partial(_fold_constants, _function))


def _fold_neutral(neutral: int, absorbing: int | None, is_commutative: bool, op: Operation) -> Value | None:
    """x + 0 -> x, x * 1 -> x, x * 0 -> 0"""
    for x, other in (op.operands, op.operands[::-1])[: 1 + is_commutative]:
        if (number := known(other)) in (neutral, absorbing):
            return x if number == neutral else other
    return None


folds("add.int")(partial(_fold_neutral, 0, None, True))
folds("sub.int")(partial(_fold_neutral, 0, None, False))
folds("mul.int")(partial(_fold_neutral, 1, 0, True))
folds("floordiv.int")(partial(_fold_neutral, 1, None, False))
folds("__and__.bool")(partial(_fold_neutral, True, False, True))
folds("__or__.bool")(partial(_fold_neutral, False, True, True))
folds("prim::max.int prim::min.int")(lambda op: op.operands[0] if op.operands[0] is op.operands[1] else None)


def _range_of(value: Value) -> tuple[float, float]:
    if isinstance(number := known(value), int):
        return number, number
    is_count = any(made_by(value, f"aten.{name}") for name in ("size.int", "dim", "numel", "len.t"))
    return 0 if is_count else -math.inf, math.inf


def _fold_comparison(holds: str, op: Operation) -> Attribute | None:
    """Of a value with itself, or of a size with a number that is not positive."""
    a, b = op.operands
    (a_low, a_high), (b_low, b_high) = _range_of(a), _range_of(b)
    cases = {"<": a_low < b_high, "=": a_low <= b_high and b_low <= a_high, ">": a_high > b_low}
    outcomes = {"=" in holds} if a is b else {sign in holds for sign, is_possible in cases.items() if is_possible}
    return to_constant(*outcomes) if len(outcomes) == 1 else None


for _name, _holds in {"lt": "<", "le": "<=", "eq": "=", "ne": "<>", "ge": ">=", "gt": ">"}.items():
    folds(f"{_name}.int")(partial(_fold_comparison, _holds))


folds("Int.Scalar Float.Scalar")(fold_identity)


@folds("Int.Tensor IntImplicit Float.Tensor FloatImplicit item ScalarImplicit")
def _fold_boxed_number(op: Operation) -> Value | None:
    """A number comes back from a tensor of 64 bits as it went in, unless another op may have written to that."""
    tensor = op.operands[0]
    box = made_by(tensor, "prim.NumToTensor.Scalar")
    is_whole = getattr(tensor_type(tensor).dtype, "width", 64) == 64
    is_kept = isinstance(tensor.type, torch.ValueTensorType) or tensor.has_one_use
    return in_place_of(op, box.operands[0]) if box and is_whole and is_kept else None


@folds("size.int sym_size.int len.Tensor")
def _fold_size(op: Operation) -> Attribute | None:
    shape, dim = tensor_type(op.operands[0]).shape, known(op.operands[1]) if len(op.operands) > 1 else 0
    size = shape[dim] if shape and isinstance(dim, int) and -len(shape) <= dim < len(shape) else None
    return None if size is None else to_constant(size)


@folds("dim")
def _fold_rank(op: Operation) -> Attribute | None:
    return None if (shape := tensor_type(op.operands[0]).shape) is None else to_constant(len(shape))


@folds("numel sym_numel")
def _fold_count(op: Operation) -> Attribute | None:
    return None if (shape := tensor_type(op.operands[0]).static_shape) is None else to_constant(math.prod(shape))


@rewrites("size")
def _list_sizes(op: Operation, rewriter: Rewriter) -> Value | None:
    if (shape := tensor_type(op.operands[0]).static_shape) is None:
        return None
    return new_list(rewriter, [constant(rewriter, size) for size in shape], op.result.type)


@folds("prim::dtype")
def _fold_dtype(op: Operation) -> Attribute | None:
    dtype = tensor_type(op.operands[0]).dtype
    number = NUMBERS.get(torch.signless(dtype)) if dtype else None
    return None if number is None else to_constant(number)


@folds("is_floating_point")
def _fold_is_float(op: Operation) -> Attribute | None:
    dtype = tensor_type(op.operands[0]).dtype
    return (
        to_constant(isinstance(dtype, FloatType)) if isinstance(dtype, FloatType | IntegerType | ComplexType) else None
    )
