"""Calls, branches, loops, and the ops that serve them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from pyopt.conversions.terms import region_of
from pyopt.conversions.tf_to_stablehlo.lowering import TO_STABLEHLO, lowers, require_static
from pyopt.conversions.tf_to_stablehlo.tensors import Tensor, constant, dynamic_slice
from pyopt.definitions.binding import require
from pyopt.dialects import func, stablehlo as hlo, tf
from pyopt.dialects.shared.functions import signature
from pyopt.dialects.tf.casts import original
from pyopt.dialects.tf.records import record
from pyopt.ir.blocks import Region
from pyopt.ir.diagnostics import Diagnostic, emit
from pyopt.ir.elements import DenseStringsAttr, is_numeric
from pyopt.ir.operations import Operation, clone_region
from pyopt.ir.types import I1, I32, TensorType
from pyopt.ir.values import Value
from pyopt.rewriting.conversion.converter import Converter

_TRUTH = TensorType((), I1)


def _require_one_type(*lists: Sequence[Value]) -> None:
    """At each position."""
    for first, *others in zip(*[[value.type for value in values] for values in lists], strict=True):
        require(isinstance(first, TensorType) and is_numeric(first.element), f"StableHLO has nothing for '{first}'")
        for other in others:
            require(other is first, f"it passes both '{first}' and '{other}' in one place")


@TO_STABLEHLO.on(tf.IF_REGION, tf.CASE_REGION)
def branch(b: Converter, *operands: Value, op: Operation) -> Sequence[Value]:
    kind, selector = (hlo.IF, _TRUTH) if op.definition is tf.IF_REGION else (hlo.CASE, TensorType((), I32))
    require(operands[0].type is selector, f"it chooses by a '{operands[0].type}'")
    _require_one_type(op.results, *[region.entry.terminator.operands for region in op.regions])
    regions = [region_of(b, (), partial(b.inline, old)) for old in op.regions]
    return b.create(kind, operands[0], result_types=op.result_types, regions=regions).results


@TO_STABLEHLO.on(tf.WHILE_REGION)
def loop(b: Converter, *operands: Value, cond: Region, body: Region, op: Operation) -> Sequence[Value]:
    """A condition that also changes the values runs once before the loop, and then at the end of its body."""
    (goes_on, *given), own, types = cond.entry.terminator.operands, cond.entry.arguments, op.result_types
    require(goes_on.type is _TRUTH, f"its condition is a '{goes_on.type}'")
    _require_one_type(op.results, operands, own, given or own, body.entry.arguments, body.entry.terminator.operands)
    if list(map(original, given or own)) == own:
        regions = [
            region_of(b, types, lambda *xs: b.inline(cond, xs)[:1]),
            region_of(b, types, lambda *xs: b.inline(body, xs)),
        ]
        return b.create(hlo.WHILE, *operands, result_types=types, regions=regions).results
    again, types = clone_region(cond), (_TRUTH, *types)
    firsts = b.inline(cond, operands)
    regions = [
        region_of(b, types, lambda *xs: xs[:1]),
        region_of(b, types, lambda *xs: b.inline(again, b.inline(body, xs[1:]))),
    ]
    again.erase_blocks(again.blocks)
    return b.create(hlo.WHILE, *firsts, result_types=types, regions=regions).results[1:]


@TO_STABLEHLO.on(*tf.CALLS)
def call(b: Converter, *operands: Value, f: Any, op: Operation) -> Sequence[Value]:
    callee = b.symbols.resolve(op, f)
    require(callee is not None and callee.definition is func.FUNC and not f.nested, f"{f} is no function beside it")
    assert callee is not None
    type_ = signature(callee)
    _require_one_type([*operands, *op.results], [Value(each) for each in type_.inputs + type_.results])
    return b.create(func.CALL, *operands, callee=f, result_types=type_.results).results


TO_STABLEHLO.on(tf.NO_OP)(lambda b: ())


@TO_STABLEHLO.on(record("Assert"))
def assertion(b: Converter, op: Operation) -> tuple[()]:
    """The words of its message go with it."""
    emit(Diagnostic("warning", "StableHLO cannot stop a program, so this assertion is dropped", op))
    words = [value for value in dict.fromkeys(op.operands) if isinstance(value.constant, DenseStringsAttr)]
    op.set_operands(op.operands[:1])
    for value in words:
        if not value.uses and value.defining_op:
            value.defining_op.erase()
    return ()


lowers("ToBool")(lambda x: x.full(x.size > 0, (), I1) if x.rank else x if x.element is I1 else x.differs(0))


@TO_STABLEHLO.on(record("FakeParam"))
def fake(b: Converter, output: Any) -> Value:
    require_static(output)
    return constant(b, 0, output).value


def _starts(indices: Tensor) -> dict[int, Tensor]:
    """Those that were just put together are taken as they were."""
    source = indices.value.produced_by(hlo.CONCATENATE)
    is_packed = source is not None and len(source.operands) == indices.size
    parts = [Tensor(indices.b, value) for value in source.operands] if source and is_packed else indices.parts()
    return dict(enumerate([part.reshape(()) for part in parts]))


lowers("XlaDynamicSlice")(lambda x, starts, _, *, sizes: dynamic_slice(x, _starts(starts), sizes))
lowers("XlaDynamicUpdateSlice")(
    lambda x, new, starts: x.make(hlo.DYNAMIC_UPDATE_SLICE, x, new, *_starts(starts).values())
)
