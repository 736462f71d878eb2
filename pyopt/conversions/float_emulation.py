"""`--arith-emulate-unsupported-floats`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from pyopt.conversions.arith_expand.elements import Elements
from pyopt.conversions.terms import width_of
from pyopt.definitions.ops import OpDef
from pyopt.dialects import arith, math
from pyopt.dialects.stablehlo import COUNT_LEADING_ZEROS
from pyopt.ir.attributes import Attribute, FloatAttr
from pyopt.ir.diagnostics import PassError
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.floats import FORMATS
from pyopt.ir.operations import Operation
from pyopt.ir.types import F64, FloatType, IntegerType, ShapedType, Type, element_type, with_element
from pyopt.ir.values import Value
from pyopt.pipeline.passes import Pass, option
from pyopt.rewriting.conversion.converter import Converter
from pyopt.rewriting.conversion.lowerings import Conversion

EMULATION = Conversion()
_ON_BITS = (arith.CONSTANT, arith.BITCAST, arith.SELECT, arith.FLUSH_DENORMALS)
_CASTS = (arith.EXTF, arith.TRUNCF, arith.CONVERTF, arith.SCALING_EXTF, arith.SCALING_TRUNCF)
_IN_DOUBLES = (math.FMA, arith.SITOFP, arith.UITOFP)
"""Rounding these twice can give another result than once. It cannot if the first is to a double, and to odd."""


class _Types(NamedTuple):
    sources: frozenset[Type]
    target: FloatType


@dataclass(frozen=True, kw_only=True)
class ArithEmulateUnsupportedFloats(Pass):
    """Compute the ops of `arith` and `math` on narrow floats in a wider type, and round each result back."""

    name = "arith-emulate-unsupported-floats"
    source_types: tuple[str, ...] = option((), help="The floats to emulate. By default, all below 32 bits but f16.")
    target_type: Literal["f32", "f64"] = option("f32", help="The float to compute in.")

    def run(self, root: Operation) -> bool:
        target = FloatType(self.target_type)
        usual = [name for name in FORMATS if FloatType(name).width < 32 and name != "f16"]
        for name in self.source_types:
            if name not in FORMATS or FloatType(name).width >= target.width:
                raise PassError(f"'{name}' is no float type that is narrower than '{target}'", root)
        return EMULATION.run(root, _Types(frozenset(map(FloatType, self.source_types or usual)), target))


def _computes(definition: OpDef) -> bool:
    return definition.name.partition(".")[0] in ("arith", "math") and definition not in (*_ON_BITS, *_CASTS)


def _as(b: Converter, kind: OpDef, value: Value, element: Type) -> Value:
    return b.create(kind, value, result_types=[with_element(value.type, element)]).result


@EMULATION.on("math.isnormal")
def is_normal(b: Converter, operand: Value, settings: _Types) -> Value | None:
    """What is subnormal in the narrow type need not be so in the wide one."""
    narrow: Any = element_type(operand.type)
    if narrow not in settings.sources:
        return None
    wide = _as(b, arith.EXTF, operand, settings.target)
    least = FloatAttr.of(2.0 ** (narrow.format.has_zero - narrow.format.bias), settings.target)
    bound: Attribute = (
        DenseElementsAttr.from_scalars(wide.type, [least]) if isinstance(wide.type, ShapedType) else least
    )
    is_large = b.create(arith.CMPF, b.create("math.absf", wide).result, b.constant(bound), predicate="oge")
    return b.create(arith.ANDI, is_large.result, b.create("math.isfinite", wide).result).result


def _fitting_a_double(b: Converter, value: Value, is_signed: bool) -> Value:
    """The integer, rounded to odd."""
    width, kept = width_of(element_type(value.type)), F64.format.precision
    if width <= kept:
        return value
    x = Elements(b, value, IntegerType(width, "" if is_signed else "u"))
    length = width - (x ^ (x >> width - 1) if is_signed else x).apply(COUNT_LEADING_ZEROS)
    lost = (x.constant(1) << length.max(kept) - kept) - 1
    return ((x | (x & lost) + lost) & ~lost).value


def _fused(x: Elements, y: Elements, z: Elements) -> Value:
    """`x * y + z`, rounded to odd. The product of narrow floats is exact, and so is the error of the sum."""
    product = x * y
    total = product + z
    added = total - product
    error, bits = (product - (total - added)) + (z - added), total.bits()
    toward_zero = (error < 0).ne(total < 0).select(bits - 1, bits)
    return error.holds("one", 0).select(toward_zero | 1, bits).bits_as(F64).value


@EMULATION.on(_computes)
def widen(b: Converter, *operands: Value, op: Operation, settings: _Types) -> list[Value] | None:
    """An op that says how it rounds is left alone."""
    types = [element_type(value.type) for value in (*operands, *op.results)]
    if settings.sources.isdisjoint(types) or (op.attr("roundingmode") and op["roundingmode"] != "to_nearest_even"):
        return None
    wide = F64 if op.definition in _IN_DOUBLES else settings.target
    values = [_as(b, arith.EXTF, v, wide) if element_type(v.type) in settings.sources else v for v in operands]
    results = [with_element(t, wide) if element_type(t) in settings.sources else t for t in op.result_types]
    if op.definition is math.FMA:
        return [_as(b, arith.TRUNCF, _fused(*[Elements.of(b, value) for value in values]), types[0])]
    if op.definition in (arith.SITOFP, arith.UITOFP):
        values = [_fitting_a_double(b, values[0], op.definition is arith.SITOFP)]
    new = b.create(op.definition, *values, result_types=results, properties=op.properties, attributes=op.attributes)
    pairs = zip(new.results, op.result_types, strict=True)
    return [value if value.type is old else _as(b, arith.TRUNCF, value, element_type(old)) for value, old in pairs]
