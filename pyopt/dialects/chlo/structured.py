"""The ops of `chlo` that work along a dimension: `top_k`, `ragged_dot` and `scan`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pyopt.definitions.binding import require
from pyopt.definitions.constraints import Variadic
from pyopt.definitions.parts import RESULT_SEGMENT_SIZES, SEGMENT_SIZES
from pyopt.definitions.properties import BOOL_ATTR, I64_ATTR, i32_array
from pyopt.definitions.records import record_property
from pyopt.definitions.storage import Storage
from pyopt.dialects.chlo.dialect import PRECISIONS, RaggedDotDimensions, chlo
from pyopt.dialects.shared.sizes import shapes_agree, sizes_agree, spell_shape, without
from pyopt.dialects.stablehlo.bodies import ranked
from pyopt.dialects.stablehlo.common import define_pure, never_speculatable, signature_of, stated_element
from pyopt.dialects.stablehlo.directives import checked
from pyopt.dialects.stablehlo.kinds import ANY_QUANT_TENSOR, AXIS, FALSE_BY_DEFAULT, INT_TENSOR, MAYBE_UNRANKED
from pyopt.dialects.stablehlo.products import check_precisions, product_dims
from pyopt.dialects.stablehlo.shapes import Dim, Tensor, dims_of, require_axes, require_axis, require_types, tensor_of
from pyopt.ir.attributes import DictionaryAttr, IntegerAttr
from pyopt.ir.blocks import Block, Region
from pyopt.ir.diagnostics import Malformed
from pyopt.ir.operations import Operation
from pyopt.ir.traits import Trait
from pyopt.ir.types import I32, FunctionType, TensorType, Type
from pyopt.syntax.op_templates import OpTemplate, RegionTemplate, Slot, function_type

if TYPE_CHECKING:
    from pyopt.syntax.printer.op_printer import Printer

TOP_K = define_pure(
    "top_k",
    "The k greatest elements along the last dimension, and their indices.",
    chlo,
    operands={"operand": MAYBE_UNRANKED},
    properties={"k": I64_ATTR, "is_stable": BOOL_ATTR.implying(True)},
    results={"values": MAYBE_UNRANKED, "indices": MAYBE_UNRANKED},
    syntax="`(` $operand `,` `k` `=` $k (`,` `is_stable` `=` $is_stable^)? `)` attr-dict `:` type($operand) `->` "
    "` ` `(` type($values) `,` type($indices) `)`",
    storage=Storage(added=["is_stable"]),
)


@TOP_K.infer
def top_types(operand: TensorType, k: int) -> list[Type]:
    require(k >= 0, "expects k not to be negative")
    if operand.shape is None:
        return [operand, operand.with_element(I32)]
    require(operand.shape, "expects an operand of rank 1 or more")
    *leading, last = dims_of(operand)
    require(last.most is None or last.most >= k, f"expects the operand's last dimension to be at least {k}")
    return [tensor_of([*leading, Dim(k)], element) for element in (operand.element, I32)]


RAGGED_DOT = define_pure(
    "ragged_dot",
    "A `dot_general` in which one dimension of lhs is cut into groups of given sizes.",
    chlo,
    operands={"lhs": ANY_QUANT_TENSOR, "rhs": ANY_QUANT_TENSOR, "group_sizes": INT_TENSOR},
    properties={"ragged_dot_dimension_numbers": record_property(RaggedDotDimensions), "precision_config": PRECISIONS},
    results={"result": ANY_QUANT_TENSOR},
)
RAGGED_DOT.constrain(check_precisions)
never_speculatable(RAGGED_DOT)  # No group may have a negative size.


def _group_count(lhs: Tensor, group_sizes: Tensor, numbers: RaggedDotDimensions) -> int | None:
    """There is one list of sizes, or one for each index of the dimensions that come before the ragged one."""
    (ragged,), batch, summed = numbers.lhs_ragged_dimensions, *numbers.fields[0:3:2]
    free = tuple([axis for axis in range(len(lhs.shape)) if axis not in batch + summed])
    order = batch + (summed if ragged in summed else free)
    leading = [lhs.shape[axis] for axis in order[: order.index(ragged)]]
    fits = len(group_sizes.shape) == 1 or (group_sizes.shape and shapes_agree(group_sizes.shape[:-1], leading))
    require(fits, f"expects group_sizes to have one dimension, or the shape {spell_shape([*leading, None])}")
    return group_sizes.shape[-1]


@RAGGED_DOT.infer
def ragged_dot_type(
    op: Operation, lhs: Tensor, rhs: Tensor, group_sizes: Tensor, ragged_dot_dimension_numbers: RaggedDotDimensions
) -> Type:
    lhs_batch, rhs_batch, lhs_summed, rhs_summed, ragged, grouped = ragged_dot_dimension_numbers.fields
    batch, rows, _ = product_dims(lhs, rhs, [lhs_batch, rhs_batch, lhs_summed, rhs_summed])
    require(len(ragged) == 1, "expects exactly one ragged dimension in lhs")
    require_axis("the ragged dimension", ragged[0], len(lhs.shape))
    require_axes("the group, batching and contracting dimensions", grouped + rhs_batch + rhs_summed, len(rhs.shape))
    count, is_free = (
        _group_count(lhs, group_sizes, ragged_dot_dimension_numbers),
        ragged[0] not in lhs_batch + lhs_summed,
    )
    require(
        len(grouped) == is_free,
        "expects one group dimension in rhs, or none if the ragged dimension is a batching or contracting one",
    )
    require(not is_free or sizes_agree(rhs.shape[grouped[0]], count), f"expects rhs to have {count} groups")
    columns = without(dims_of(rhs), grouped + rhs_batch + rhs_summed)
    return tensor_of([Dim(count)] * (ragged[0] in lhs_summed) + batch + rows + columns, stated_element(op, lhs.element))


_TENSORS = Variadic(ANY_QUANT_TENSOR)
SCAN = define_pure(
    "scan",
    "Runs a region on each slice along one dimension, handing values on from each to the next.",
    chlo,
    operands={"inputs": _TENSORS, "inits": _TENSORS},
    properties={
        "dimension": AXIS,
        "scan_dim_size": AXIS.or_none(),
        "is_reverse": FALSE_BY_DEFAULT,
        "is_associative": BOOL_ATTR.or_none(),
    },
    regions=["body"],
    results={"outputs": _TENSORS, "carries": _TENSORS},
    traits=Trait.ISOLATED,
)


@SCAN.infer_arguments
def scanned_arguments(inputs: Sequence[Tensor], inits: Sequence[Tensor], dimension: int) -> list[Type]:
    return [*[tensor_of(without(dims_of(each), [dimension]), each.element) for each in inputs], *inits]


@SCAN.infer
def scanned_types(
    inputs: Sequence[Tensor], inits: Sequence[Tensor], dimension: int, scan_dim_size: int | None, body: Region
) -> list[Type]:
    for each in inputs:
        require_axis("the dimension", dimension, len(each.shape))
    lengths = [Dim(scan_dim_size), *[dims_of(each)[dimension] for each in inputs]]
    sizes = sorted({dim.size for dim in lengths if dim.size is not None})
    require(len(sizes) <= 1, f"expects the scanned dimensions and scan_dim_size to have one size, but got {sizes}")
    length, (taken, given) = Dim(sizes[0]) if sizes else lengths[-1], signature_of(body)
    require_types("its region's arguments", taken, scanned_arguments(inputs, inits, dimension))
    count = max(len(given) - len(inits), 0)
    require_types("the last values that its region returns", given[count:], inits)
    outputs: list[Type] = []
    for each in ranked("the values that its region returns", given[:count]):
        dims = dims_of(each)
        require_axis("the dimension", dimension, len(dims) + 1)
        outputs.append(tensor_of([*dims[:dimension], length, *dims[dimension:]], each.element))
    return [*outputs, *given[count:]]


@SCAN.constrain
def check_carries(inits: Sequence[Type], carries: Sequence[Type]) -> None:
    require(len(carries) == len(inits), "expects one carry for each initial value")


@SCAN.argument_names
def name_scanned(block: Block) -> list[str]:
    assert block.parent_op is not None
    return ["input"] * len(block.parent_op["inputs"]) + ["carry"] * len(block.parent_op["inits"])


@SCAN.parser("scan")
def parse_scan(
    inputs: list[Slot], inits: list[Slot], dimension: int, attributes: DictionaryAttr | None, body: Slot, stated: Type
) -> OpTemplate:
    type_ = function_type(stated)
    if len(type_.results) < len(inits):
        raise Malformed("expected a result for each initial value")
    properties = {
        "dimension": IntegerAttr(checked([dimension])[0]),
        SEGMENT_SIZES: i32_array(len(inputs), len(inits)),
        RESULT_SEGMENT_SIZES: i32_array(len(type_.results) - len(inits), len(inits)),
    }
    regions = [RegionTemplate(body)]
    return OpTemplate(
        SCAN, inputs + inits, type_.inputs, type_.results, properties=properties, attributes=attributes, regions=regions
    )


@SCAN.printer
def print_scan(op: Operation, p: Printer) -> None:
    attributes = p.attributes(op, ["dimension", SEGMENT_SIZES, RESULT_SEGMENT_SIZES], keyword=True)
    p.write(f"({p.values(op['inputs'])}) inits ({p.values(op['inits'])}) dimension={op['dimension']} {attributes} ")
    p.region(op.regions[0])
    p.write(f" : {p.spell(FunctionType(op.operand_types, op.result_types))}")
