"""The ops that ask about a tensor's shape, or give it another shape or type."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pyopt.definitions.binding import require
from pyopt.definitions.constraints import (
    AN_INDEX,
    ANY_FLOAT,
    ANY_TENSOR,
    RANKED_TENSOR,
    AnyOf,
    Constraint,
    Integers,
    Shaped,
)
from pyopt.dialects.shared.shaped import shapes as _shapes
from pyopt.dialects.shared.shaped.shapes import Groups, collapsed_shape, named, says_as_much, sizes
from pyopt.dialects.shared.sizes import shapes_agree
from pyopt.dialects.tensor.dialect import tensor
from pyopt.ir.traits import Trait
from pyopt.ir.types import TensorType, Type

_OF_BITS = Shaped(TensorType, AnyOf(Integers(), Integers("u"), Integers("s"), ANY_FLOAT))
_WITH_AXES = Constraint("non-0-ranked or unranked tensor", lambda t: isinstance(t, TensorType) and t.shape != ())

DIM = tensor.define(
    "dim",
    "The size of one axis of a tensor.",
    operands={"source": _WITH_AXES, "index": AN_INDEX},
    results={"result": AN_INDEX},
    effects=(),
    syntax="attr-dict $source `,` $index `:` type($source)",
)
named("dim", DIM).speculatable_if(lambda op: _shapes.queried_axis(op) is not None)

RANK = tensor.define(
    "rank",
    "The number of axes of a tensor.",
    operands={"tensor": ANY_TENSOR},
    results={"result": AN_INDEX},
    traits=Trait.PURE,
    syntax="$tensor attr-dict `:` type($tensor)",
)
named("rank", RANK)

CAST, BITCAST = (
    tensor.define(
        name, summary, operands={"source": kind}, results={"dest": kind}, traits=Trait.PURE, syntax=_shapes.CAST_SYNTAX
    )
    for name, summary, kind in (
        ("cast", "The same tensor, with a type that says more or less about its shape.", ANY_TENSOR),
        ("bitcast", "The same bits, read as elements of another type of that width.", _OF_BITS),
    )
)


@named("cast", CAST).constrain
def check_cast(source: TensorType, dest: TensorType) -> None:
    _shapes.check_cast(source.element is dest.element and shapes_agree(source.shape, dest.shape), source, dest)


@BITCAST.constrain
def check_bitcast(source: Any, dest: Any) -> None:
    is_as_wide = source.element.width == dest.element.width
    _shapes.check_cast(is_as_wide and shapes_agree(source.shape, dest.shape), source, dest)


@CAST.speculatable_if
@BITCAST.speculatable_if
def claims_nothing(op: Any) -> bool:
    """Whether a cast is right for every tensor of its operand's type."""
    return says_as_much(op.operands[0].type.shape, op.result.type.shape)


RESHAPE = tensor.define(
    "reshape",
    "The same elements, in the shape that another tensor lists.",
    operands={"source": ANY_TENSOR, "shape": _shapes.shape_operand(TensorType)},
    results={"result": ANY_TENSOR},
    effects=(),
    syntax=_shapes.RESHAPE_SYNTAX,
)


@named("reshape", RESHAPE).constrain
def check_reshape(source: TensorType, shape: TensorType, result: TensorType) -> None:
    _shapes.check_reshape(source, shape, result, "tensor")
    counts = {source.element_count, result.element_count}
    require(len(counts - {None}) < 2, "source and destination tensor should have the same number of elements")


EXPAND_SHAPE, COLLAPSE_SHAPE = _shapes.define_reshapes(tensor, RANKED_TENSOR, traits=Trait.PURE)


def _check_groups(expanded: TensorType, collapsed: TensorType, groups: Groups) -> None:
    rank, fewer = len(sizes(expanded)), len(sizes(collapsed))
    require(
        rank >= fewer,
        f"expected the expanded type, '{expanded}' to have a higher (or same) rank than the collapsed type, "
        f"'{collapsed}'.",
    )
    require(
        fewer == len(groups),
        f"expected collapsed rank ({fewer}) to equal the number of reassociation maps ({len(groups)}).",
    )
    covered = max([axis + 1 for group in groups for axis in group], default=rank)
    require(
        covered == rank,
        f"expected reassociation map #0 to have size equal to the expanded rank ({rank}), but it is  {covered}.",
    )
    start = 0
    for number, group in enumerate(groups):
        end = rank if number == fewer - 1 else start + len(group)
        require(
            group and list(group) == [*range(start, end)],
            f"expected reassociation map #{number} to be valid and contiguous.",
        )
        start = end


def _check_collapsed(expanded: TensorType, collapsed: TensorType, groups: Groups) -> None:
    _check_groups(expanded, collapsed, groups)
    for axis, (wanted, size) in enumerate(zip(collapsed_shape(sizes(expanded), groups), sizes(collapsed), strict=True)):
        reason = "dynamic since one or more of the corresponding dimensions in the expanded type is dynamic"
        reason = reason if wanted is None else f"static value of {wanted} "
        require(size == wanted, f"expected dimension {axis} of collapsed type to be {reason}")
    expected = TensorType(collapsed.shape, expanded.element)
    require(expanded.element is collapsed.element, f"expected collapsed type to be '{expected}', but got '{collapsed}'")


@named("expanded", EXPAND_SHAPE).constrain
def check_expansion(
    src: TensorType,
    output_shape: Sequence[Type],
    reassociation: Groups,
    static_output_shape: Sequence[int],
    result: TensorType,
) -> None:
    _shapes.check_output_shape(output_shape, static_output_shape, result, "dims")
    _check_collapsed(result, src, reassociation)


@named("collapsed", COLLAPSE_SHAPE).constrain
def check_collapse(src: TensorType, reassociation: Groups, result: TensorType) -> None:
    _check_collapsed(src, result, reassociation)


EXPAND_SHAPE.speculatable_if(_shapes.is_static)
