"""The ops that work element by element."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np

from pyopt.dialects.tf.constants import SELU_ALPHA, SELU_SCALE
from pyopt.dialects.tf.records import records
from pyopt.dialects.tf.semantics.common import computes, moves, on_elements, result_element
from pyopt.ir.operations import Operation
from pyopt.ir.types import FloatType, IntegerType, element_type
from pyopt.running import arrays, scalars, special_functions as special
from pyopt.running.arrays import Array, convert, dtype_of, fits, from_bits, left_open, to_bits
from pyopt.running.errors import Failed, undefined_if
from pyopt.running.meanings import Function, Portable, views
from pyopt.running.noise import noisy_sum
from pyopt.running.special_functions import logistic, make_complex, precisely


def _dividing(on_integers: Function, on_floats: Function) -> Function:
    def compute(x: Array, y: Array) -> Any:
        if x.dtype.kind in "fc":
            return on_floats(x, y)
        undefined_if(y == 0, "it divides an integer by zero")
        return on_integers(x, y)

    return compute


def _floor_mod(x: Array, y: Array) -> Any:
    rest = np.fmod(x, y)
    return np.where((rest != 0) & ((rest < 0) != (y < 0)), rest + y, rest)


def _power(x: Array, y: Array) -> Any:
    if x.dtype.kind in "fc":
        return precisely(np.power)(x, y)
    undefined_if(y < 0, "it raises an integer to a negative power")
    return np.power(x, y)


def _shifting(shift: Function) -> Function:
    """A distance outside the width counts as the nearest one inside."""
    return lambda x, y: shift(x, np.clip(y, 0, 8 * x.itemsize - 1))


def _cast(x: Array, *, Truncate: bool, op: Operation) -> Any:
    """With `Truncate`, a float loses the bits that a narrower one lacks, and is not rounded."""
    source, target = element_type(op.operands[0].type), result_element(op)
    if isinstance(source, FloatType) and isinstance(target, IntegerType) and target.width > 1:
        lowest = 0 if target.signedness == "u" else -(1 << target.width - 1)
        inside = fits(x, lowest, lowest + (1 << target.width))
        nearest = np.where(x > 0, convert(lowest - 1, target), convert(lowest, target) * (x == x))
        return left_open(convert(np.where(inside, x, 0), target), ~inside, nearest)
    if Truncate and isinstance(source, FloatType) and isinstance(target, FloatType):
        lost = max(source.format.precision - target.format.precision, 0)
        return np.where(
            x != x, convert(x, source), from_bits(to_bits(convert(x, source), source) >> lost << lost, source)
        )
    return x != 0 if dtype_of(target).kind == "b" else x


def _unless_zero(function: Function, place: int) -> Function:
    return lambda *operands: np.where(operands[place] == 0, 0, function(*operands))


divide = _dividing(scalars.quotient, operator.truediv)

on_elements(
    {
        "Abs": abs,
        "Neg": operator.neg,
        "Ceil": np.ceil,
        "Floor": np.floor,
        "Rint Round": lambda x: np.rint(x) if x.dtype.kind == "f" else x,
        "Square": lambda x: x * x,
        "Sqrt": np.sqrt,
        "Invert LogicalNot": operator.invert,
        "IsFinite": np.isfinite,
        "IsInf": np.isinf,
        "IsNan": np.isnan,
        "OnesLike": lambda x: np.ones((), x.dtype),
        "ZerosLike": lambda x: np.zeros((), x.dtype),
        "Conj": np.conj,
        "Imag": lambda x: x.imag,
        "Real": lambda x: x.real,
        "Complex": make_complex,
        "Cast": _cast,
        "Add AddV2": operator.add,
        "Sub": operator.sub,
        "Mul": operator.mul,
        "Div RealDiv": divide,
        "MulNoNan": _unless_zero(operator.mul, 1),
        "DivNoNan": _unless_zero(operator.truediv, 1),
        "Xdivy": _unless_zero(operator.truediv, 0),
        "BitwiseAnd LogicalAnd": operator.and_,
        "BitwiseOr LogicalOr": operator.or_,
        "BitwiseXor": operator.xor,
        "LeftShift": _shifting(operator.lshift),
        "RightShift": _shifting(operator.rshift),
        "Greater": operator.gt,
        "GreaterEqual": operator.ge,
        "Less": operator.lt,
        "LessEqual": operator.le,
        "SelectV2": lambda condition, t, e: np.where(condition, t, e),
    },
    Portable.ALWAYS,
)
on_elements(
    {
        "Acos": precisely(np.arccos),
        "Acosh": precisely(np.arccosh),
        "Asin": precisely(np.arcsin),
        "Asinh": precisely(np.arcsinh),
        "Atan": precisely(np.arctan),
        "Atanh": precisely(np.arctanh),
        "Atan2": precisely(np.arctan2),
        "Cos": precisely(np.cos),
        "Cosh": precisely(np.cosh),
        "Sin": precisely(np.sin),
        "Sinh": precisely(np.sinh),
        "Tan": precisely(np.tan),
        "Tanh": precisely(np.tanh),
        "Digamma": precisely(special.digamma),
        "Lgamma": precisely(special.lgamma),
        "Erf": precisely(special.erf),
        "Erfc": precisely(special.erfc),
        "Exp": precisely(np.exp),
        "Expm1": precisely(np.expm1),
        "Log": precisely(np.log),
        "Log1p": precisely(np.log1p),
        "Rsqrt": precisely(lambda x: 1 / np.sqrt(x)),
        "Sigmoid": precisely(logistic),
        "ComplexAbs": precisely(abs),
        "Angle": precisely(np.angle),
        "Inv Reciprocal": lambda x: divide(np.ones_like(x), x),
        "Sign": np.sign,
        "Pow": _power,
        "FloorDiv": _dividing(operator.floordiv, lambda x, y: np.floor(x / y)),
        "TruncateDiv": _dividing(scalars.quotient, lambda x, y: np.trunc(x / y)),
        "FloorMod": _dividing(operator.mod, _floor_mod),
        "Mod TruncateMod": _dividing(np.fmod, np.fmod),
        "Maximum": arrays.maximum,
        "Minimum": arrays.minimum,
        "ClipByValue": lambda t, low, high: arrays.maximum(arrays.minimum(t, high), low),
        "SquaredDifference": lambda x, y: np.conj(x - y) * (x - y),
        "Xlogy": _unless_zero(precisely(lambda x, y: x * np.log(y)), 0),
        "Xlog1py": _unless_zero(precisely(lambda x, y: x * np.log1p(y)), 0),
        "Relu": lambda x: np.maximum(x, 0),
        "Relu6": lambda x: np.clip(x, 0, 6),
        "LeakyRelu": lambda x, *, alpha: np.where(x > 0, x, x * alpha),
        "Elu": precisely(lambda x: np.where(x < 0, np.expm1(x), x)),
        "Selu": precisely(lambda x: SELU_SCALE * np.where(x < 0, SELU_ALPHA * np.expm1(x), x)),
        "Softplus": precisely(lambda x: np.logaddexp(x, 0)),
        "Softsign": lambda x: x / (1 + abs(x)),
        "ReluGrad": lambda gradients, x: gradients * (x > 0),
        "Relu6Grad": lambda gradients, x: gradients * ((x > 0) & (x < 6)),
        "LeakyReluGrad": lambda gradients, x, *, alpha: np.where(x > 0, gradients, gradients * alpha),
        "EluGrad": lambda gradients, y: np.where(y < 0, gradients * (y + 1), gradients),
        "SeluGrad": lambda gradients, y: gradients * np.where(y < 0, y + SELU_SCALE * SELU_ALPHA, SELU_SCALE),
        "SoftplusGrad": precisely(lambda gradients, x: gradients * logistic(x)),
        "SoftsignGrad": lambda gradients, x: gradients / (1 + abs(x)) ** 2,
        "ReciprocalGrad": lambda y, dy: -dy * np.conj(y * y),
        "RsqrtGrad": lambda y, dy: -0.5 * (dy * np.conj(y)) * np.conj(y * y),
        "SigmoidGrad": lambda y, dy: dy * y * (1 - y),
        "SqrtGrad": lambda y, dy: 0.5 * dy / np.conj(y),
        "TanhGrad": lambda y, dy: dy * (1 - y * y),
    },
    Portable.FINITE,
)

# These may be given what is no number, such as a variable or a list.
for _definition in records("Identity IdentityN PreventGradient Snapshot StopGradient"):
    _definition.evaluate(views(lambda *operands: list(operands)))
moves("EnsureShape", views=True)(lambda input: input)


@moves("CheckNumerics")
def _check_numerics(tensor: Array, *, message: str) -> Array:
    if not np.isfinite(arrays.widened(tensor)).all():
        raise Failed(f"{message}: an element is not finite")
    return tensor


@computes("Equal NotEqual", Portable.ALWAYS)
def _equality(x: Array, y: Array, *, op: Operation) -> Any:
    are_comparable = all(a == b or 1 in (a, b) for a, b in zip(x.shape[::-1], y.shape[::-1], strict=False))
    return (x == y if are_comparable else np.False_) ^ (op.name == "tf.NotEqual")


@computes("AddN")
def _sum(*inputs: Array, op: Operation) -> Any:
    return noisy_sum(reduce(operator.add, inputs), len(inputs), lambda: sum(map(abs, inputs)), result_element(op))


@moves("Select")
def _select(condition: Array, t: Array, e: Array) -> Any:
    return np.where(condition.reshape(condition.shape + (1,) * (t.ndim - condition.ndim)), t, e)


@moves("Bitcast")
def _bitcast(input: Array, *, op: Operation) -> Array:
    dtype = dtype_of(result_element(op))
    parts = np.ascontiguousarray(input).reshape(-1).view(dtype)
    if dtype.itemsize < input.itemsize:
        return parts.reshape(*input.shape, input.itemsize // dtype.itemsize)
    return parts.reshape(input.shape if dtype.itemsize == input.itemsize else input.shape[:-1])


@computes("Bucketize", Portable.ALWAYS)
def _bucketize(input: Array, *, boundaries: Sequence[float]) -> Any:
    undefined_if(list(boundaries) != sorted(boundaries), "its boundaries are not in order")
    return np.searchsorted(boundaries, input if input.dtype.kind == "f" else input.astype(np.float32), "right")
