"""The ops that take, replace, join and pad slices."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.definitions.binding import require
from pyopt.definitions.constraints import INDICES, RANKED_TENSOR, SameType, Variadic
from pyopt.definitions.interfaces import DestinationStyle
from pyopt.definitions.properties import FLAG, I64_ARRAY, I64_ATTR
from pyopt.dialects.shared.shaped.shapes import is_static, named, sizes
from pyopt.dialects.shared.shaped.slices import (
    SLICE_OPERANDS,
    SLICE_PROPERTIES,
    SLICE_SYNTAX,
    Numbers,
    Slice,
    check_bounds,
    check_list,
    check_slice,
    kept_axes,
    shape_of,
)
from pyopt.dialects.shared.sizes import shapes_agree, total
from pyopt.dialects.tensor.dialect import tensor
from pyopt.dialects.tensor.elements import yields
from pyopt.ir.blocks import Region
from pyopt.ir.diagnostics import VerifyError
from pyopt.ir.operations import Operation
from pyopt.ir.traits import Trait
from pyopt.ir.types import INDEX, Shape, TensorType

_DEST = SameType(RANKED_TENSOR, "failed to verify that expected result type to match dest type")
_INSERTION: dict[str, Any] = {
    "operands": {"source": RANKED_TENSOR, "dest": _DEST, **SLICE_OPERANDS},
    "properties": SLICE_PROPERTIES,
    "syntax": f"$source `into` $dest `` {SLICE_SYNTAX} attr-dict `:` type($source) `into` type($dest)",
}

EXTRACT_SLICE = tensor.define(
    "extract_slice",
    "A strided block of a tensor, perhaps without some axes of size 1.",
    operands={"source": RANKED_TENSOR, **SLICE_OPERANDS},
    properties=SLICE_PROPERTIES,
    results={"result": RANKED_TENSOR},
    traits=Trait.PURE,
    syntax=f"$source `` {SLICE_SYNTAX} attr-dict `:` type($source) `to` type($result)",
)
INSERT_SLICE = tensor.define(
    "insert_slice",
    "A tensor with a strided block replaced.",
    results={"result": _DEST},
    traits=Trait.PURE,
    interfaces=[DestinationStyle("dest")],
    **_INSERTION,
)
PARALLEL_INSERT_SLICE = tensor.define(
    "parallel_insert_slice", "Writes one iteration's block of a shared output of `scf.forall`.", **_INSERTION
)
named("extracted_slice", EXTRACT_SLICE).speculatable_if(lambda op: Slice.of(op).is_inside(sizes(op["source"])))
named("inserted_slice", INSERT_SLICE).speculatable_if(
    lambda op: not op["sizes"] and Slice.of(op).is_inside(sizes(op["dest"]))
)


def _check_part(op: Operation, whole: TensorType, part: TensorType) -> None:
    check_slice(op, len(sizes(whole)))
    shape = shape_of(op["static_sizes"])
    require(len(sizes(part)) <= len(shape), "expected rank to be smaller or equal to the other rank. ")
    require(
        kept_axes(shape, sizes(part)) is not None,
        f"expected type to be '{TensorType(shape, whole.element, whole.encoding)}' or a rank-reduced version. "
        "(size mismatch) ",
    )
    require(part.element is whole.element, f"expected element type to be '{whole.element}'")
    check_bounds(op, sizes(whole))


EXTRACT_SLICE.constrain(lambda op, source, result: _check_part(op, source, result))


@INSERT_SLICE.constrain
@PARALLEL_INSERT_SLICE.constrain
def check_insertion(op: Operation, source: TensorType, dest: TensorType) -> None:
    _check_part(op, dest, source)


@PARALLEL_INSERT_SLICE.verify
def check_parent(op: Operation) -> None:
    parent = op.parent_op
    if parent is not None and parent.definition.defined and not parent.definition.is_terminator:
        raise VerifyError(f"expected InParallelOpInterface parent, got: '{parent.name}'", op)


CONCAT = tensor.define(
    "concat",
    "Tensors joined along one axis.",
    operands={"inputs": Variadic(RANKED_TENSOR)},
    properties={"dim": I64_ATTR},
    results={"result": RANKED_TENSOR},
    traits=Trait.PURE,
    syntax="`dim` `(` $dim `)` $inputs attr-dict `:` functional-type(operands, results)",
)
named("concat", CONCAT).speculatable_if(is_static)


def concatenated_shape(shapes: Sequence[Shape], dim: int) -> Shape:
    """All that the shapes of the inputs say about that of the result."""
    columns = enumerate(zip(*shapes, strict=True))
    return tuple([total(*ns) if axis == dim else next((n for n in ns if n is not None), None) for axis, ns in columns])


@CONCAT.constrain
def check_concat(inputs: Sequence[TensorType], dim: int, result: TensorType) -> None:
    shapes, rank = [*map(sizes, inputs)], len(sizes(result))
    require(inputs, "requires at least one input")
    require(all(len(shape) == rank for shape in shapes), "rank of concatenated inputs must match result rank")
    require(all(input_.element is result.element for input_ in inputs), "inputs and result element type must match")
    require(0 <= dim < rank, "concatenation dim must be less than the tensor rank")
    for axis, column in enumerate(zip(*shapes, strict=True)):
        require(
            axis == dim or len({*column} - {None}) < 2,
            f"static concatenation size mismatch along non-concatenated dimension {axis}",
        )
    inferred = TensorType(concatenated_shape(shapes, dim), result.element)
    require(
        shapes_agree(inferred.shape, result.shape),
        f"result type '{result}'does not match inferred shape '{inferred}' static sizes",
    )


PAD = tensor.define(
    "pad",
    "A tensor with a border, whose elements its region computes from their indices.",
    operands={"source": RANKED_TENSOR, "low": INDICES, "high": INDICES},
    properties={"static_low": I64_ARRAY, "static_high": I64_ARRAY, "nofold": FLAG},
    results={"result": RANKED_TENSOR},
    regions=["region"],
    traits=Trait.RECURSIVE_EFFECTS | Trait.ONE_BLOCK,
    syntax="$source (`nofold` $nofold^)? `low` `` custom<DynamicIndexList>($low, $static_low) "
    "`high` `` custom<DynamicIndexList>($high, $static_high) $region attr-dict `:` type($source) `to` type($result)",
)
named("padded", PAD).speculatable_if(is_static)


def padded_shape(source: Shape, low: Shape, high: Shape) -> Shape:
    return tuple(map(total, source, low, high))


@PAD.constrain
def check_pad(op: Operation, source: TensorType, static_low: Numbers, static_high: Numbers, result: TensorType) -> None:
    rank = len(sizes(source))
    require(
        len(static_low) == len(static_high) == rank,
        f"failed to infer expectedType from sourceType '{source}', specified resultType is '{result}'",
    )
    check_list(op, "low", rank, "low")
    check_list(op, "high", rank, "high")
    shape = padded_shape(sizes(source), shape_of(static_low), shape_of(static_high))
    require(
        len(sizes(result)) == rank and all(n in (None, stated) for n, stated in zip(shape, sizes(result), strict=True)),
        f"specified type '{result}' does not match the inferred type '{TensorType(shape, source.element)}'",
    )


@PAD.constrain
def check_border(region: Region, result: TensorType) -> None:
    arguments, rank = region.entry.argument_types, len(sizes(result))
    require(len(arguments) == rank, f"expected the block to have {rank} arguments")
    for number, type_ in enumerate(arguments, 1):
        require(type_ is INDEX, f"expected block argument {number} to be an index")
    require(yields(region, result.element), "expected yield type to match shape element type")
