"""The ops that read or write one box of a tensor."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.definitions.binding import require
from pyopt.definitions.constraints import Variadic
from pyopt.definitions.integers import Integers, all_known, constant_integers
from pyopt.definitions.properties import I64_ARRAY
from pyopt.dialects.shared.sizes import spell_shape
from pyopt.dialects.stablehlo.attributes import Ints
from pyopt.dialects.stablehlo.common import FUNCTIONAL, define_pure, never_speculatable
from pyopt.dialects.stablehlo.elementwise import ADD
from pyopt.dialects.stablehlo.kinds import INT, SIZES, TENSOR, tensors
from pyopt.dialects.stablehlo.shapes import Tensor, dims_of, require_length, require_same_elements
from pyopt.ir.operations import Operation
from pyopt.ir.types import Type

RANGE_PARTS = ("start_indices", "limit_indices", "strides")
_STARTS = Variadic(tensors(INT, rank=0))

SLICE = define_pure(
    "slice",
    "The elements from a start to a limit, at a stride, in each dimension.",
    operands={"operand": TENSOR},
    properties=dict.fromkeys(RANGE_PARTS, I64_ARRAY),
    results={"result": TENSOR},
    syntax=f"$operand custom<SliceRanges>($start_indices, $limit_indices, $strides) {FUNCTIONAL}",
)
REAL_DYNAMIC_SLICE = define_pure(
    "real_dynamic_slice",
    "`slice` with starts, limits and strides that are operands.",
    operands={"operand": TENSOR, **dict.fromkeys(RANGE_PARTS, SIZES)},
    results={"result": TENSOR},
    syntax=f"$operand `,` $start_indices `,` $limit_indices `,` $strides {FUNCTIONAL}",
)
DYNAMIC_SLICE = define_pure(
    "dynamic_slice",
    "A box of fixed sizes, whose start is given by operands and moved so that it fits.",
    operands={"operand": TENSOR, "start_indices": _STARTS},
    properties={"slice_sizes": I64_ARRAY},
    results={"result": TENSOR},
    syntax=f"$operand `,` custom<OperandsBeforeComma>($start_indices) `sizes` `=` $slice_sizes {FUNCTIONAL}",
)
DYNAMIC_UPDATE_SLICE = define_pure(
    "dynamic_update_slice",
    "The operand with one box replaced, whose start is given by operands and moved so that it fits.",
    operands={"operand": TENSOR, "update": TENSOR, "start_indices": _STARTS},
    results={"result": TENSOR},
    syntax=f"operands {FUNCTIONAL}",
)


@SLICE.infer
def sliced_type(operand: Tensor, start_indices: Ints, limit_indices: Ints, strides: Ints) -> Tensor:
    for name, numbers in zip(RANGE_PARTS, (start_indices, limit_indices, strides), strict=True):
        require_length(name, numbers, len(operand.shape))
    shape = []
    for axis, (dim, start, limit, stride) in enumerate(
        zip(dims_of(operand), start_indices, limit_indices, strides, strict=True)
    ):
        require(
            0 <= start <= limit and (dim.most is None or limit <= dim.most),
            f"expects 0 <= start <= limit <= size in dimension {axis}, but got {start}:{limit}",
        )
        require(stride > 0, f"expects a positive stride in dimension {axis}, but got {stride}")
        shape.append(-((start - limit) // stride))
    return Tensor(tuple(shape), operand.element)


@REAL_DYNAMIC_SLICE.constrain
def check_real_dynamic_slice(op: Operation, operand: Tensor, start_indices: Tensor, result: Tensor) -> None:
    rank = len(operand.shape)
    require_same_elements([operand, result])
    require(len(set(op.operand_types[1:])) == 1, "expects the starts, limits and strides to have one type")
    require(start_indices.shape == (rank,), f"expects {rank} starts, one for each dimension of the operand")


def constant_ranges(op: Operation) -> dict[str, Ints] | None:
    """The starts, limits and strides of a `real_dynamic_slice`, if all are constants."""
    found = {name: numbers for name in RANGE_PARTS if (numbers := constant_integers(op[name])) is not None}
    return found if len(found) == len(RANGE_PARTS) else None


def constant_box(op: Operation) -> Ints | None:
    """The sizes that a `real_dynamic_slice` takes, if its limits are its starts plus a constant and its strides 1."""
    total, strides = op["limit_indices"].produced_by(ADD), constant_integers(op["strides"])
    if total is None or strides is None or set(strides) - {1} or op["start_indices"] not in total.operands:
        return None
    return constant_integers(total["rhs"] if total["lhs"] is op["start_indices"] else total["lhs"])


never_speculatable(REAL_DYNAMIC_SLICE)


@REAL_DYNAMIC_SLICE.infer
def real_dynamic_slice_type(
    op: Operation,
    operand: Tensor,
    start_indices_value: Integers | None,
    limit_indices_value: Integers | None,
    strides_value: Integers | None,
) -> Type | None:
    starts, limits, strides = map(all_known, (start_indices_value, limit_indices_value, strides_value))
    if starts is not None and limits is not None and strides is not None:
        return sliced_type(operand, starts, limits, strides)
    if strides is None or (sizes := constant_box(op)) is None:
        return None
    require_box("the sizes", sizes, operand)
    return Tensor(sizes, operand.element)


def require_box(name: str, sizes: Sequence[int | None], operand: Tensor) -> None:
    """Sizes of a box that fits in `operand`."""
    require_length(name, sizes, len(operand.shape))
    pairs = zip(sizes, operand.shape, strict=True)
    require(
        all(size is None or (size >= 0 and (whole is None or size <= whole)) for size, whole in pairs),
        f"expects {name} {spell_shape(sizes)} to fit in the operand's shape {spell_shape(operand.shape)}",
    )


def _require_starts(start_indices: Sequence[Tensor], operand: Tensor) -> None:
    require_length("start_indices", start_indices, len(operand.shape))
    require(len({start.element for start in start_indices}) <= 1, "expects all start indices to have one type")


@DYNAMIC_SLICE.infer
def box_type(operand: Tensor, start_indices: Sequence[Tensor], slice_sizes: Ints) -> Tensor:
    _require_starts(start_indices, operand)
    require_box("the sizes", slice_sizes, operand)
    return Tensor(slice_sizes, operand.element)


@DYNAMIC_UPDATE_SLICE.infer
def updated_type(operand: Tensor, update: Tensor, start_indices: Sequence[Tensor]) -> Type:
    require_same_elements([operand, update])
    _require_starts(start_indices, operand)
    require_box("the update's shape", update.shape, operand)
    return operand
