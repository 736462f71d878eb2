"""The ops of `llvm` that make a value from nothing."""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from pyopt.definitions.binding import BrokenRule, require
from pyopt.definitions.interfaces import ConstantLike
from pyopt.definitions.ops import OpDef
from pyopt.definitions.properties import ANY_ATTRIBUTE
from pyopt.dialects.llvm.dialect import llvm
from pyopt.dialects.llvm.kinds import COMPATIBLE, is_compatible
from pyopt.dialects.llvm.types import ArrayType, StructType
from pyopt.ir.attributes import ArrayAttr, Attribute, FloatAttr, IntegerAttr, StringAttr
from pyopt.ir.elements import DenseElementsAttr, ElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.strings import to_bytes
from pyopt.ir.traits import Trait
from pyopt.ir.types import I8, FloatType, IndexType, IntegerType, Type, VectorType


@lru_cache(1024)
def retyped(value: Attribute, type_: Type) -> Attribute:
    """The constant of just that scalar or vector type. The attribute may be an `index`, say, or a float's bits."""
    if getattr(value, "type", type_) is type_:
        return value
    if isinstance(value, IntegerAttr | FloatAttr) and isinstance(type_, IntegerType):
        return IntegerAttr(_integer_in(value), type_)
    if isinstance(value, FloatAttr) and isinstance(type_, VectorType) and isinstance(type_.element, FloatType):
        return DenseElementsAttr.of(type_, [value.bits])
    if isinstance(value, DenseElementsAttr) and isinstance(type_, VectorType) and not type_.scalable:
        return DenseElementsAttr.of(type_, [_integer_in(scalar) for scalar in value.scalars()])
    return value


def _integer_in(value: IntegerAttr | FloatAttr) -> int:
    """LLVM widens `true` to 1, and any other signless integer by its sign."""
    if isinstance(value, FloatAttr):
        return value.bits
    return value.unsigned if getattr(value.type, "width", None) == 1 else value.value


CONSTANT = llvm.define(
    "mlir.constant",
    "A number, a vector, a string or an aggregate.",
    properties={"value": ANY_ATTRIBUTE},
    results={"res": COMPATIBLE},
    traits=Trait.PURE,
    interfaces=[ConstantLike()],
    syntax="`(` $value `)` attr-dict `:` type($res)",
)


def string_type(value: StringAttr) -> ArrayType:
    return ArrayType(len(to_bytes(value.value)), I8)


def flattened(type_: Type) -> tuple[int, Type]:
    """How many scalars or structs are in nested arrays and vectors, and their type."""
    count = 1
    while isinstance(type_, ArrayType | VectorType):
        count *= type_.size if isinstance(type_, ArrayType) else type_.element_count or 0
        type_ = type_.element
    return count, type_


def _check_number(stated: Type, scalar: Type, noun: str) -> None:
    if isinstance(stated, IntegerType | IndexType):
        require(isinstance(scalar, IntegerType), f"expected integer {noun}")
    elif isinstance(stated, FloatType) and isinstance(scalar, IntegerType):
        require(scalar.width == stated.width, f"expected integer type of width {stated.width}")
    elif isinstance(stated, FloatType):
        require(scalar is stated, "attribute and type have different float semantics")


@CONSTANT.constrain
def check_constant(value: Any, res: Type) -> None:
    count, scalar = flattened(res)
    if isinstance(value, IntegerAttr | FloatAttr):
        _check_number(value.type, scalar if isinstance(value, FloatAttr) else res, "type")
    elif isinstance(value, StringAttr):
        wanted = string_type(value)
        require(res is wanted, f"expected array type of {wanted.size} i8 elements for the string constant")
    elif isinstance(value, ElementsAttr):
        require(scalar is not res, "expected vector or array type")
        given = value.type.element_count
        require(count == given, f"type and attribute have a different number of elements: {count} vs. {given}")
        _check_number(value.type.element, scalar, "element type for integer elements attribute")
    elif isinstance(value, ArrayAttr) and isinstance(res, ArrayType | StructType):
        size = res.size if isinstance(res, ArrayType) else len(res.members)
        require(len(value.elements) == size, f"expected array attribute of size {size}")
    elif isinstance(value, ArrayAttr):
        raise BrokenRule("expected array or struct type for array attribute")
    else:
        raise BrokenRule("only supports integer, float, string or elements attributes")


def _materialize(value: Attribute, type_: Type) -> Operation | None:
    try:
        check_constant(value, type_)
    except BrokenRule:
        return None
    return Operation.create(CONSTANT, value=value, result_types=[type_]) if is_compatible(type_) else None


llvm.materialize, llvm.retype_constant = _materialize, retyped


def _typed(mnemonic: str, summary: str) -> OpDef:
    return llvm.define(
        f"mlir.{mnemonic}", summary, results={"res": COMPATIBLE}, traits=Trait.PURE, syntax="attr-dict `:` type($res)"
    )


ZERO = _typed("zero", "The value whose bits are all zero. For a pointer that is null.")
UNDEF = _typed("undef", "Any value of its type, and perhaps another at each use.")
POISON = _typed("poison", "A value on which nothing may depend.")
