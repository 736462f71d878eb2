"""The first stage, on StableHLO's own types: ops that are defined by other ops become those."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from pyopt.conversions.chlo_to_stablehlo.elementwise import FORMULAS, TO_STABLEHLO, as_stated
from pyopt.conversions.chlo_to_stablehlo.structured import extremes, sorted_prefix
from pyopt.conversions.chlo_to_stablehlo.tensors import Frame, Size, Tensor, ranked
from pyopt.definitions.binding import BrokenRule, require
from pyopt.dialects import chlo, func, mhlo, stablehlo as hlo
from pyopt.dialects.stablehlo.bodies import check_comparator
from pyopt.dialects.stablehlo.call_settings import setting
from pyopt.dialects.stablehlo.shapes import all_agree, common_dims, types_agree
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.blocks import Region
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.operations import Operation, clone_region
from pyopt.ir.symbols import SymbolTables
from pyopt.ir.types import I32, Type
from pyopt.ir.values import Value
from pyopt.rewriting.conversion.converter import Converter
from pyopt.rewriting.conversion.lowerings import Conversion
from pyopt.running.errors import Unsupported

T = TypeVar("T")
_OWN = Conversion()


def plain_operands(op: Operation, operands: Sequence[T]) -> list[T]:
    """Of a custom call, without those that only state the shapes of its results."""
    shapes = op.attr("indices_of_shape_operands")
    skipped = shapes.numbers() if isinstance(shapes, DenseElementsAttr) else ()
    return [operand for index, operand in enumerate(operands) if index not in skipped]


def lower_call(rule: Callable[..., T], b: Converter, op: Operation, operands: Sequence[Any]) -> T:
    """No verifier has seen the operands of a custom call or its configuration, so its rule may not fit them."""
    try:
        inspect.signature(rule).bind(b, op, *operands)
    except TypeError:
        raise BrokenRule(f"@{op['call_target_name']} does not take {len(operands)} operands") from None
    try:
        return rule(b, op, *operands)
    except Unsupported as error:
        raise BrokenRule(str(error)) from None


def require_results(found: Sequence[Value], stated: Sequence[Type]) -> None:
    require(all_agree([value.type for value in found], stated), "its results do not have the types that it computes")


def called_computation(op: Operation, symbols: SymbolTables) -> Region | None:
    """A copy of the function that a custom call names, as a region of StableHLO."""
    names: Any = op["called_computations"] or ()
    function = symbols.resolve(op, names[0]) if len(names) == 1 else None
    if function is None or function.definition is not func.FUNC or len(function.regions[0].blocks) != 1:
        return None
    copy = clone_region(function.regions[0])
    last = copy.entry.terminator
    copy.entry.append(Operation.create(hlo.RETURN, last.operands, location=last.location))
    last.erase()
    return copy


def _count(b: Converter, k: Value) -> Size:
    require(ranked(k.type).shape == (), "its k is no scalar")
    return Tensor(Frame.of(b, k), k).to(I32)


def _stated_size(op: Operation, axis: int, rank: int) -> int | None:
    shape = ranked(op.results[0].type).shape
    require(len(shape) == rank and 0 <= axis < rank, f"its operand and its result do not both have a dimension {axis}")
    size: int | None = shape[axis]
    return size


def _top_k(b: Converter, op: Operation, operand: Value, k: Value | None = None) -> list[Value]:
    rank = len(ranked(operand.type).shape)
    stated = _stated_size(op, rank - 1, rank)
    count = setting(op, "k", stated) if k is None else _count(b, k)
    return extremes(b, operand, count, "GT" if setting(op, "largest", True) else "LT")


def _approximate_top_k(b: Converter, op: Operation, *operands: Value) -> list[Value]:
    """It is exact. The inputs are followed by as many initial values, and then by `k` if that is dynamic."""
    count, axis, symbols = len(op.results), setting(op, "reduction_dim"), b.settings
    assert isinstance(symbols, SymbolTables)
    require(len(operands) >= 2 * count, "it lacks an operand")
    types, comparator = [ranked(x.type) for x in operands[:count]], called_computation(op, symbols)
    if comparator is None:
        raise BrokenRule("it names no comparator")
    check_comparator("comparator", comparator, types)
    stated: Any = _stated_size(op, axis, len(common_dims(types, "all inputs")))
    if not setting(op, "aggregate_to_topk", True):
        require(stated is not None, "without aggregate_to_topk, the size of its results is the target's choice")
        k = stated
    else:
        k = _count(b, operands[-1]) if len(operands) > 2 * count else setting(op, "top_k", stated)
    return sorted_prefix(b, operands[:count], axis, comparator, k)


def _same(b: Converter, op: Operation, *operands: Value) -> Sequence[Value]:
    return operands


def _elementwise(b: Converter, op: Operation, *operands: Value) -> Sequence[Value]:
    """A portable artifact holds an op such as `chlo.erf` as a call of `mhlo.erf`."""
    kind = chlo.chlo.ops[op["call_target_name"].replace("mhlo", "chlo")]
    parts = list(kind.operands.values())
    fits = len(parts) == len(operands) and all(part.accepts(x.type) for part, x in zip(parts, operands, strict=True))
    require(fits and types_agree(operands[0].type, operands[-1].type), f"'{kind.name}' does not take its operands")
    return b.create(kind, *operands).results


_TARGETS: dict[str, Callable[..., Sequence[Value]]] = {
    **dict.fromkeys(["Sharding", "LayoutConstraint", "annotate_device_placement"], _same),
    "stablehlo.shape_refinement_operand_wrapper": lambda b, op, operand, *shape: _same(b, op, operand),
    **dict.fromkeys(["mhlo.topk", "stablehlo.dynamic_top_k"], _top_k),
    **dict.fromkeys(["ApproxTopK", "stablehlo.dynamic_approx_top_k"], _approximate_top_k),
    **{kind.name.replace("chlo", "mhlo"): _elementwise for kind in FORMULAS},
}


@_OWN.on(hlo.CUSTOM_CALL)
def custom_call(b: Converter, *operands: Value, call_target_name: str, op: Operation) -> Sequence[Value] | None:
    if call_target_name not in _TARGETS or not op.results:
        return None
    found = lower_call(_TARGETS[call_target_name], b, op, plain_operands(op, operands))
    require_results(found, op.result_types)
    return [as_stated(b, value, type_) for value, type_ in zip(found, op.result_types, strict=True)]


@_OWN.on(hlo.COMPOSITE)
def composite(b: Converter, inputs: Sequence[Value], op: Operation, settings: SymbolTables) -> Sequence[Value] | None:
    function = settings.resolve(op, op["decomposition"])
    if function is None or function.definition is not func.FUNC:
        return None
    return b.create(func.CALL, inputs, callee=op["decomposition"], result_types=op.result_types).results


_OWN.on(mhlo.COPY)(lambda b, operand: operand)


@_OWN.on(hlo.GET_TUPLE_ELEMENT)
def member(b: Converter, operand: Value, index: int, result: Type) -> Value | None:
    """The second stage would go through all members for each one that is taken."""
    packing = operand.produced_by(hlo.TUPLE)
    return as_stated(b, packing.operands[index], result) if packing else None


@_OWN.on(hlo.RETURN)
def return_from_function(b: Converter, *operands: Value, op: Operation) -> Sequence[Value] | None:
    """JAX ends the comparator of `ApproxTopK` so."""
    host = op.parent_op
    fits = host is not None and host.definition is func.FUNC and host["function_type"].results == op.operand_types
    return b.create(func.RETURN, operands).results if fits else None


def _is_alone(op: Operation) -> bool:
    """Whether its module states that it runs on one device."""
    counts = [[each.attr(name) for name in ("mhlo.num_replicas", "mhlo.num_partitions")] for each in op.ancestors()]
    stated = next((pair for pair in counts if any(pair)), [None])
    return all(isinstance(count, IntegerAttr) and count.value == 1 for count in stated)


@_OWN.on(hlo.REPLICA_ID, hlo.PARTITION_ID)
def only_device(b: Converter, result: Any, op: Operation) -> Value | None:
    return Frame(b, result).constant(0, result.element).value if _is_alone(op) else None


@_OWN.on(hlo.ALL_GATHER, hlo.ALL_REDUCE, hlo.ALL_TO_ALL, hlo.REDUCE_SCATTER, hlo.CROSS_REPLICA_SUM)
def among_one(b: Converter, *operands: Value, op: Operation) -> list[Value] | None:
    pairs = list(zip(operands, op.result_types, strict=True))
    if not _is_alone(op) or not all(all_agree([ranked(x.type).with_element(ranked(t).element)], [t]) for x, t in pairs):
        return None
    return [as_stated(b, x, type_) for x, type_ in pairs]


EXPANSIONS = TO_STABLEHLO + _OWN
"""Its settings are the `SymbolTables`."""
