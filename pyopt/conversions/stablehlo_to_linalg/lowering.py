"""The table of rules, and what becomes of types."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from pyopt.conversions.stablehlo_to_linalg.scalars import Scalar, signless
from pyopt.conversions.stablehlo_to_linalg.tensors import Tensor, empty, listing
from pyopt.definitions.binding import BrokenRule, bind
from pyopt.definitions.ops import OpDef
from pyopt.definitions.parts import as_list
from pyopt.dialects import stablehlo as hlo
from pyopt.dialects.shared.shaped.retyping import cast_to
from pyopt.dialects.shared.sizes import shapes_agree
from pyopt.ir.blocks import Region
from pyopt.ir.elements import is_numeric
from pyopt.ir.operations import Operation
from pyopt.ir.types import TensorType, TokenType, TupleType, Type, element_type
from pyopt.ir.values import Value
from pyopt.rewriting.builder import Builder
from pyopt.rewriting.conversion.converter import Converter
from pyopt.rewriting.conversion.lowerings import Conversion
from pyopt.rewriting.rule_sets import Rule


class Settings(NamedTuple):
    primitive: bool
    """Whether to prefer `linalg.map`, `reduce`, `transpose` and `broadcast` to `linalg.generic`."""
    captures_scalars: bool
    computations: Mapping[Operation, Region]
    """For a custom call, a copy of the function that it names, from before that was converted."""
    random_counter: Callable[[Builder], Value]
    """What builds the buffer that counts the random numbers drawn."""


def plain_types(type_: Type) -> list[Type]:
    """Integers lose their sign and tensors their bounds. A tuple is its members, and a token is nothing."""
    if isinstance(type_, TupleType):
        return [new for member in type_.elements for new in plain_types(member)]
    if isinstance(type_, hlo.TokenType | TokenType):
        return []
    if not isinstance(type_, TensorType):
        return [type_]
    encoding = None if isinstance(type_.encoding, hlo.Bounds) else type_.encoding
    return [TensorType(type_.shape, signless(type_.element), encoding)]


def _cast(b: Builder, value: Value, type_: Type) -> Value | None:
    """Between tensors that know more or less of one shape, and between a scalar and a tensor of rank 0."""
    source = value.type
    if element_type(source) is not element_type(type_):
        return None
    if isinstance(source, TensorType) and isinstance(type_, TensorType):
        return cast_to(b, value, type_) if shapes_agree(source.shape, type_.shape) else None
    if type_ is TensorType((), source):
        return listing([Scalar(b, value, source)]).value
    return Tensor(b, value, type_).at().value if source is TensorType((), type_) else None


TO_LINALG = Conversion(removes=[hlo.stablehlo], types=plain_types, cast=_cast)


def cast_here(b: Converter, values: Sequence[Value], types: Sequence[Type]) -> list[Value]:
    """The driver would cast a value where it is defined. But a size may hold only in the branch that states it."""
    pairs = zip(values, types, strict=True)
    return [value if value.type is type_ else _cast(b, value, type_) or value for value, type_ in pairs]


def holds_numbers(type_: Type) -> bool:
    return isinstance(type_, TensorType) and type_.shape is not None and is_numeric(type_.element)


def as_tensors(b: Converter, op: Operation, operands: Sequence[Value]) -> list[Tensor]:
    for type_ in (*op.operand_types, *op.result_types):
        if not holds_numbers(type_):
            raise BrokenRule(f"'{type_}' is no ranked tensor of plain numbers")
    return [Tensor(b, new, element_type(old.type)) for new, old in zip(operands, op.operands, strict=True)]


def lowers(*kinds: OpDef) -> Callable[[Rule], Rule]:
    """Adds a rule that takes and gives `Tensor`s, and sees the result types as they are stated, signs included.

    It is not asked for results that are known to have no elements.
    """

    def add(rule: Rule) -> Rule:
        @TO_LINALG.on(*kinds)
        def lower(b: Converter, *operands: Value, op: Operation, settings: Settings) -> list[Value]:
            tensors = as_tensors(b, op, operands)
            types: Sequence[Any] = op.result_types
            if all(type_.element_count == 0 for type_ in types):
                return [empty(b, type_.shape, type_.element).value for type_ in types]
            found = as_list(bind(rule, op, leading=(b,), settings=settings)(tensors))
            return cast_here(b, [each.value for each in found], plain_types(TupleType(op.result_types)))

        return rule

    return add
