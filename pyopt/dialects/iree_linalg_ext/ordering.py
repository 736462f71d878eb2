"""The ops that order elements along a dimension, by a region that tells whether one comes before another."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.definitions.binding import require
from pyopt.definitions.constraints import AN_INDEX, INTEGER_OR_INDEX, Variadic
from pyopt.definitions.properties import BOOL_ATTR, FLAG, I64_ATTR
from pyopt.definitions.storage import Storage
from pyopt.dialects.iree_linalg_ext.common import define, yielded
from pyopt.dialects.shared.inits import MAYBE_SHAPED, RESULTS, SHAPED, group
from pyopt.dialects.shared.shaped.shapes import sizes
from pyopt.dialects.shared.sizes import shapes_agree, spell_shape
from pyopt.ir.blocks import Region
from pyopt.ir.types import I1, I32, IntegerType, ShapedType, Type

_ALONG = "attr-dict `dimension` `(` $dimension `)`"

SORT = define(
    "sort",
    "Its inputs, sorted alike. Without inputs, it sorts what the outputs hold.",
    "outputs",
    operands={"inputs": Variadic(SHAPED), "outputs": Variadic(SHAPED)},
    properties={"dimension": I64_ATTR, "is_stable": BOOL_ATTR.implying(False)},
    regions=["region"],
    storage=Storage(added=["is_stable"]),
    syntax=f"{_ALONG} (`is_stable` `(` $is_stable^ `)`)? (`ins` `(` $inputs^ `:` type($inputs) `)`)?"
    f" {group('outs', 'outputs')} $region {RESULTS}",
)
TOPK = define(
    "topk",
    "The first elements in an order, with their indices. What the outputs hold competes with them.",
    "output_values output_indices",
    operands={"values": SHAPED, "indices": MAYBE_SHAPED, "output_values": SHAPED, "output_indices": SHAPED},
    properties={"dimension": I64_ATTR},
    regions=["region"],
    syntax=f"{_ALONG} {group('ins', 'values indices?')} {group('outs', 'output_values output_indices')}"
    f" $region {RESULTS}",
)
TOPK_V2 = define(
    "topk_v2",
    "As `topk`, but indices are optional and of any width, and the results are in order only with `is_sorted`.",
    "output_values output_indices",
    operands={"values": SHAPED, "input_indices": MAYBE_SHAPED, "output_values": SHAPED, "output_indices": MAYBE_SHAPED},
    properties={"dimension": I64_ATTR, "is_sorted": FLAG},
    regions=["region"],
    syntax=f"{_ALONG} (`is_sorted` $is_sorted^)? {group('ins', 'values input_indices?')}"
    f" {group('outs', 'output_values output_indices?')} $region {RESULTS}",
)
ARG_COMPARE = define(
    "arg_compare",
    "The first element in an order, and its index. What the outputs hold competes with it.",
    "output_value output_index",
    operands={
        "input_value": SHAPED,
        "input_index": MAYBE_SHAPED,
        "output_value": SHAPED,
        "output_index": SHAPED,
        "index_base": Variadic(AN_INDEX, optional=True),
    },
    properties={"dimension": I64_ATTR},
    regions=["region"],
    syntax=f"{_ALONG} {group('ins', 'input_value input_index?')} {group('outs', 'output_value output_index')}"
    f" (`index_base` `(` $index_base^ `:` type($index_base) `)`)? $region {RESULTS}",
)


def _check_comparator(region: Region, elements: Sequence[Type], complaint: str) -> None:
    """It takes two of each of the `elements`."""
    given, wanted = region.entry.argument_types, tuple([element for element in elements for _ in "ab"])
    require(len(given) == len(wanted), f"region block should have {len(wanted)} arguments, but got {len(given)}")
    expected, found = (" and ".join([f"'{type_}'" for type_ in types]) for types in (elements, given))
    require(given == wanted, f"{complaint}. Expected: {expected}, but got: {found}")
    results = yielded(region)
    require(len(results) == 1, f"expected linalg_ext.yield to return 1 operand, but got {len(results)}")
    require(results[0] is I1, f"region block must end with a linalg_ext.yield i1, but got: '{results[0]}'")


@SORT.constrain
def sort_rules(inputs: Sequence[ShapedType], outputs: Sequence[ShapedType], dimension: int, region: Region) -> None:
    require(outputs, "expected at least one `outs` operand")
    require(len(inputs) in (0, len(outputs)), "expected as many `ins` as `outs` operands")
    shape = sizes(outputs[0])
    require(0 <= dimension < len(shape), f"dimension must be within (0, {len(shape)}]")
    for index, type_ in (*enumerate(outputs), *enumerate(inputs)):
        is_alike = len(sizes(type_)) == len(shape)
        require(is_alike, f"expected operand {index} to be rank {len(shape)}, same as other operands")
        require(shapes_agree(type_.shape, shape), f"expected operand {index} to have same shape as other operands")
        require(type_.element is outputs[index].element, f"expected input {index} to have its output's element type")
    _check_comparator(region, [type_.element for type_ in outputs], "region block types must match the operands")


def _check_selection(values: ShapedType, chosen: ShapedType, dimension: int) -> None:
    shape, kept = sizes(values), sizes(chosen)
    require(0 <= dimension < len(shape), "dimension exceeds rank")
    require(values.element is chosen.element, "expected input/output value types to be identical")
    require(len(shape) == len(kept), "expected input/output to have the same rank")
    for axis, (size, other) in enumerate(zip(shape, kept, strict=True)):
        fits = axis == dimension or shapes_agree((size,), (other,))
        require(fits, f"incompatible input/output shapes at dimension {axis}")


@TOPK.constrain
def topk_rules(
    values: ShapedType,
    indices: ShapedType | None,
    output_values: ShapedType,
    output_indices: ShapedType,
    dimension: int,
) -> None:
    require(values.element is output_values.element, "expected input/output value types to be identical")
    are_int = output_indices.element is I32 and (indices is None or indices.element is I32)
    require(are_int, "expected input/output indices types to be int32")
    ranks = {len(sizes(type_)) for type_ in (values, indices, output_values, output_indices) if type_}
    require(len(ranks) == 1, "expected input/output to have the same rank")
    require(indices is None or shapes_agree(indices.shape, values.shape), "input indices/values shape must match")
    require(shapes_agree(output_indices.shape, output_values.shape), "output indices/values shape must match")
    _check_selection(values, output_values, dimension)


@TOPK_V2.constrain
def topk_v2_rules(
    values: ShapedType,
    input_indices: ShapedType | None,
    output_values: ShapedType,
    output_indices: ShapedType | None,
    dimension: int,
) -> None:
    _check_selection(values, output_values, dimension)
    require(output_indices or not input_indices, "input indices require output indices to carry provenance")
    for side, indices, like in (("input", input_indices, values), ("output", output_indices, output_values)):
        if indices is not None:
            require(isinstance(indices.element, IntegerType), f"expected {side} indices to be integer type")
            require(shapes_agree(indices.shape, like.shape), f"{side} values/indices shape must match")
    elements = {indices.element for indices in (input_indices, output_indices) if indices}
    require(len(elements) < 2, "expected input/output indices element types to be identical")
    size, count = sizes(values)[dimension], sizes(output_values)[dimension]
    require(count != 0, "output dimension must be positive")
    require(size is None or count is None or count <= size, "output dimension must not exceed input")


@TOPK.constrain
@TOPK_V2.constrain
def topk_comparator(values: ShapedType, region: Region) -> None:
    _check_comparator(region, [values.element], "region block types must match input value type")


@ARG_COMPARE.constrain
def arg_compare_rules(
    input_value: ShapedType, output_value: ShapedType, output_index: ShapedType, dimension: int
) -> None:
    shape, found, places = sizes(input_value), sizes(output_value), sizes(output_index)
    require(
        input_value.element is output_value.element,
        "input and output value element types must match. "
        f"Input type: '{input_value.element}', output value type: '{output_value.element}'",
    )
    require(INTEGER_OR_INDEX.accepts(output_index.element), "output index must have integer or index element type")
    require(
        shapes_agree(found, places),
        "output indices/values shape must match. "
        f"Output value shape: {spell_shape(found)}, output index shape: {spell_shape(places)}",
    )
    require(
        0 <= dimension < len(shape),
        "reduction dimension exceeds or equals input rank. "
        f"got dimension: {dimension}, but input rank is: {len(shape)}",
    )
    rest = shape[:dimension] + shape[dimension + 1 :]
    require(
        shapes_agree(rest, found),
        "output shape must match input shape with reduction dimension removed. "
        f"Expected: {spell_shape(rest)}, but got: {spell_shape(found)}",
    )


@ARG_COMPARE.constrain
def explicit_index_rules(
    input_value: ShapedType, input_index: ShapedType | None, output_index: ShapedType, index_base: Type | None
) -> None:
    if input_index is None:
        return
    require(
        shapes_agree(input_value.shape, input_index.shape),
        "explicit-index mode: value and index inputs must have the same shape. "
        f"Value shape: {spell_shape(sizes(input_value))}, index shape: {spell_shape(sizes(input_index))}",
    )
    require(
        INTEGER_OR_INDEX.accepts(input_index.element),
        f"explicit-index mode: index input must have integer or index element type, but got '{input_index.element}'",
    )
    require(
        input_index.element is output_index.element,
        "explicit-index mode: input and output index element types must match. "
        f"Input index type: '{input_index.element}', output index type: '{output_index.element}'",
    )
    require(index_base is None, "index_base must not be used with explicit indices")


@ARG_COMPARE.constrain
def arg_comparator(input_value: ShapedType, region: Region) -> None:
    _check_comparator(region, [input_value.element], "comparator arguments must match input value element type")
