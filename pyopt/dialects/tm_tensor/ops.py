"""The ops of `tm_tensor`. Each has a list of inputs and one of outputs, which are all tensors or all memrefs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.definitions.binding import require
from pyopt.definitions.constraints import Variadic
from pyopt.definitions.ops import OpDef
from pyopt.definitions.properties import BOOL_ATTR, F64_ATTR, I64_ARRAY, I64_ATTR
from pyopt.dialects.shared.inits import (
    IN_DICTIONARY,
    RESULTS,
    SHAPED,
    define_with_inits,
    define_yield,
    group,
    listed_properties,
)
from pyopt.dialects.shared.shaped.shapes import sizes
from pyopt.dialects.shared.sizes import replaced, shapes_agree
from pyopt.dialects.tm_tensor.dialect import tm_tensor
from pyopt.ir.blocks import Region
from pyopt.ir.types import I1, IntegerType, ShapedType, Type

Operands = Sequence[ShapedType]
_INS, _OUTS, _ALONG = group("ins", "inputs"), group("outs", "outputs"), "`dimension` `(` $dimension `)`"
_MAYBE_INS = "(`ins` `(` $inputs^ `:` type($inputs) `)`)?"
_MAPPED, _SCALED = {"dimension_map": I64_ARRAY}, {"scale": F64_ATTR.or_none()}


def _define(mnemonic: str, summary: str, **facts: Any) -> OpDef:
    operands = {"inputs": Variadic(SHAPED), "outputs": Variadic(SHAPED)}
    return define_with_inits(tm_tensor, mnemonic, summary, "outputs", operands=operands, **facts)


YIELD = define_yield(tm_tensor)
SCAN = _define(
    "scan",
    "The running totals along a dimension, and the last of them. An exclusive scan starts from the second output.",
    properties={"dimension": I64_ATTR, "inclusive": BOOL_ATTR},
    regions=["region"],
    syntax=f"{_ALONG} `inclusive` `(` $inclusive `)` attr-dict {_INS} {_OUTS} $region {RESULTS}",
)
SCATTER = _define(
    "scatter",
    "Combines each slice of the first input with the one of the output that a row of the second input names.",
    properties={**_MAPPED, "unique_indices": BOOL_ATTR.defaulting(True)},
    regions=["region"],
    syntax=f"{listed_properties(tm_tensor, 'Mapped', _MAPPED, IN_DICTIONARY)} `unique_indices` `(` $unique_indices `)`"
    f" {_MAYBE_INS} {_OUTS} $region {RESULTS}",
)
SORT = _define(
    "sort",
    "Sorts its outputs alike, by a region that tells whether one element may stay before another.",
    properties={"dimension": I64_ATTR},
    regions=["region"],
    syntax=f"attr-dict {_ALONG} {_MAYBE_INS} {_OUTS} $region {RESULTS}",
)
TOPK = _define(
    "topk",
    "The first elements in an order, with their indices. What the outputs hold competes with them.",
    properties={"dimension": I64_ATTR},
    regions=["region"],
    syntax=f"attr-dict {_ALONG} {_INS} {_OUTS} $region {RESULTS}",
)
ATTENTION = _define(
    "attention",
    "softmax(query @ key.T * scale + mask) @ value. The scale is 1 / sqrt(features) unless it is stated.",
    properties=_SCALED,
    syntax=f"{listed_properties(tm_tensor, 'Scaled', _SCALED, IN_DICTIONARY)} {_INS} {_OUTS} {RESULTS}",
)


def _require_counts(inputs: Operands, allowed: Sequence[int], outputs: Operands, count: int) -> None:
    require(len(inputs) in allowed, f"expected {' or '.join(map(str, allowed))} input operands, but got {len(inputs)}")
    require(len(outputs) == count, f"expected {count} output operands, but got {len(outputs)}")


def _require_dimension(dimension: int, type_: ShapedType) -> None:
    require(0 <= dimension < len(sizes(type_)), f"dimension must be within [0, {len(sizes(type_))})")


def _require_region(region: Region, elements: Sequence[Type], result: Type) -> None:
    """It takes two of each of the `elements`."""
    wanted, last = tuple([element for element in elements for _ in "ab"]), region.entry.terminator
    require(region.entry.argument_types == wanted, f"expected its region to take {', '.join(map(str, wanted))}")
    is_right = last.definition is YIELD and last.operand_types == (result,)
    require(is_right, f"expected its region to end with a tm_tensor.yield of one '{result}'")


@SCAN.constrain
def _check_scan(inputs: Operands, outputs: Operands, dimension: int, region: Region) -> None:
    _require_counts(inputs, [1], outputs, 2)
    (source,), (totals, last) = inputs, outputs
    _require_dimension(dimension, source)
    require(source.element is totals.element is last.element, "expected input/output element types to be identical")
    require(shapes_agree(last.shape, replaced(sizes(source), dimension)), "incompatible input/accumulator shapes")
    require(shapes_agree(totals.shape, source.shape), "incompatible input/output shapes")
    _require_region(region, [source.element], source.element)


@SCATTER.constrain
def _check_scatter(inputs: Operands, outputs: Operands, dimension_map: Sequence[int], region: Region) -> None:
    _require_counts(inputs, [2], outputs, 1)
    (updates, indices), (original,) = inputs, outputs
    is_table = len(sizes(indices)) == 2 and isinstance(indices.element, IntegerType)
    require(is_table, "expected indices to be of rank 2 of integer element type")
    (count, depth), whole, part = sizes(indices), sizes(original), sizes(updates)[1:]
    require(depth == len(dimension_map), "invalid number of dimension map entries")
    is_valid = len(set(dimension_map)) == depth and all(0 <= axis < len(whole) for axis in dimension_map)
    require(is_valid, "dimension map is invalid")
    require(shapes_agree(sizes(updates)[:1], (count,)), "mismatch in shape of indices and update value at dim#0")
    require(len(part) <= len(whole), "update value rank exceeds the rank of the original value")
    require(len(whole) <= len(dimension_map) + len(part), "index depth and update value does not cover the original")
    for size, room in zip(reversed(part), reversed(whole), strict=False):
        require(size is None or room is None or size <= room, "shape of update value exceeds the original value")
    require(updates.element is original.element, "expected update and original element types to be identical")
    _require_region(region, [original.element], original.element)


@SORT.constrain
def _check_sort(inputs: Operands, outputs: Operands, dimension: int, region: Region) -> None:
    require(not inputs, "does not expect to take any inputs")
    require(outputs, "expected at least one `outs` operand")
    _require_dimension(dimension, outputs[0])
    require(all(type_.shape == outputs[0].shape for type_ in outputs), "expected all operands to have the same shape")
    _require_region(region, [type_.element for type_ in outputs], I1)


@TOPK.constrain
def _check_selection(inputs: Operands, outputs: Operands, dimension: int, region: Region) -> None:
    _require_counts(inputs, [1, 2], outputs, 2)
    values, kept = inputs[0], outputs[0]
    _require_dimension(dimension, values)
    require(values.element is kept.element, "expected input/output value types to be identical")
    for first, *indices in (inputs, outputs):
        require(all(shapes_agree(first.shape, t.shape) for t in indices), "values and indices must have one shape")
        require(all(isinstance(t.element, IntegerType) for t in indices), "expected indices to be integers")
    fits = len(sizes(values)) == len(sizes(kept)) and shapes_agree(
        *[replaced(sizes(t), dimension) for t in (values, kept)]
    )
    require(fits, "incompatible input/output shapes")
    _require_region(region, [values.element], I1)


@ATTENTION.constrain
def _check_attention(inputs: Operands, outputs: Operands) -> None:
    _require_counts(inputs, [3, 4], outputs, 1)
    query, key, value, *masks = map(sizes, inputs)
    require(all(len(sizes(t)) == len(query) >= 2 for t in inputs[:3]), "expected one rank of 2 or more for its inputs")
    require(shapes_agree(query[:-2], key[:-2]), "query and key batch mismatch")
    require(shapes_agree(query[-1:], key[-1:]), "query and key head dimension mismatch")
    require(shapes_agree(key[:-1], value[:-1]), "key and value batch or sequence length mismatch")
    require(all(shapes_agree(mask, (*query[:-1], key[-2])) for mask in masks), "mask and scores shape mismatch")
    require(shapes_agree(outputs[0].shape, (*query[:-1], value[-1])), "query, value and output shape mismatch")
