"""What `tensor` and `memref` both say about shapes: which are compatible, and how axes are grouped in a reshape."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from pyopt.definitions.binding import require
from pyopt.definitions.constraints import INDICES, INTEGER_OR_INDEX, Constraint, Shaped
from pyopt.definitions.dialects import Dialect
from pyopt.definitions.ops import OpDef
from pyopt.definitions.properties import DYNAMIC, I64_ARRAY, I64_ATTR, array_of
from pyopt.dialects.shared.shaped.slices import known
from pyopt.dialects.shared.sizes import product, shapes_agree
from pyopt.ir.operations import Operation
from pyopt.ir.types import Shape, ShapedType, Type
from pyopt.ir.values import Value

Groups = Sequence[Sequence[int]]
"""For each axis of the collapsed type, those of the expanded type that it stands for."""
REASSOCIATION = array_of(
    array_of(I64_ATTR, "64-bit integer array attribute"), "Array of 64-bit integer array attributes"
)
RESHAPE_SYNTAX = "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)"
CAST_SYNTAX = "$source attr-dict `:` type($source) `to` type($dest)"


def named(name: str, definition: OpDef) -> OpDef:
    """Have the op's result printed as `%name`."""
    definition.result_names(lambda op: [name])
    return definition


def sizes(shaped: Value | Type) -> Shape:
    """The shape of a value or type that is known to be ranked."""
    type_ = shaped.type if isinstance(shaped, Value) else shaped
    assert isinstance(type_, ShapedType) and type_.shape is not None
    return type_.shape


def with_shape(type_: Any, shape: Iterable[int | None] | None) -> Any:
    """A shaped type that differs only in its shape."""
    return type(type_)(None if shape is None else tuple(shape), *type_.fields[1:])


def joined(first: Shape | None, second: Shape | None) -> Shape | None:
    """All that two compatible shapes say."""
    if first is None or second is None:
        return second if first is None else first
    return tuple([b if a is None else a for a, b in zip(first, second, strict=True)])


def says_as_much(first: Shape | None, second: Shape | None) -> bool:
    """Whether whatever has the first shape has the second."""
    return shapes_agree(first, second) and joined(first, second) == first


def collapsed_shape(expanded: Shape, groups: Groups) -> Shape:
    return tuple([product(*[expanded[axis] for axis in group]) for group in groups])


def check_dynamic_sizes(type_: ShapedType, given: Sequence[object]) -> None:
    wanted = sizes(type_).count(None)
    require(len(given) == wanted, f"incorrect number of dynamic sizes, has {len(given)}, expected {wanted}")


def check_cast(is_allowed: object, source: Type, dest: Type) -> None:
    require(is_allowed, f"operand type '{source}' and result type '{dest}' are cast incompatible")


def check_output_shape(output_shape: Sequence[Type], static: Sequence[int], result: ShapedType, noun: str) -> None:
    rank, wanted = len(sizes(result)), static.count(DYNAMIC)
    require(
        len(static) == rank,
        f"expected number of static shape {noun} to be equal to the output rank ({rank}) "
        f"but found {len(static)} inputs instead",
    )
    require(
        len(output_shape) == wanted,
        f"mismatch in dynamic dims in output_shape and static_output_shape: static_output_shape has {wanted} "
        f"dynamic dims while output_shape has {len(output_shape)} values",
    )


def check_reshape(source: ShapedType, shape: ShapedType, result: ShapedType, noun: str) -> None:
    """The rules of the reshape whose new shape is an operand."""
    require(
        source.element is result.element, f"element types of source and destination {noun} types should be the same"
    )
    if result.shape is not None:
        (length,) = sizes(shape)
        require(
            length is not None,
            f"cannot use shape operand with dynamic length to reshape to statically-ranked {noun} type",
        )
        require(length == len(result.shape), f"length of shape operand differs from the result's {noun} rank")


def shape_operand(container: type[ShapedType]) -> Constraint:
    return Shaped(container, INTEGER_OR_INDEX, ranks=[1])


def define_reshapes(dialect: Dialect, kind: Constraint, **facts: Any) -> tuple[OpDef, OpDef]:
    """`expand_shape` and `collapse_shape`, without their rules."""
    tail = "attr-dict `:` type($src) `into` type($result)"
    expand = dialect.define(
        "expand_shape",
        "Splits each axis into a group of axes.",
        operands={"src": kind, "output_shape": INDICES},
        properties={"reassociation": REASSOCIATION, "static_output_shape": I64_ARRAY},
        results={"result": kind},
        syntax=f"$src $reassociation `output_shape` "
        f"custom<DynamicIndexList>($output_shape, $static_output_shape) {tail}",
        **facts,
    )
    collapse = dialect.define(
        "collapse_shape",
        "Merges each group of neighbouring axes into one.",
        operands={"src": kind},
        properties={"reassociation": REASSOCIATION},
        results={"result": kind},
        syntax=f"$src $reassociation {tail}",
        **facts,
    )
    return expand, collapse


def queried_axis(op: Operation) -> int | None:
    """The axis that a `dim` op asks about, if it is constant and the source is known to have it."""
    source, index = op.operands
    axis, shape = known(index), getattr(source.type, "shape", None)
    return axis if axis is not None and shape is not None and 0 <= axis < len(shape) else None


def is_static(op: Operation) -> bool:
    """Whether all that `op` takes and gives has a static shape, so that no size can be wrong."""
    return all(getattr(value.type, "element_count", None) is not None for value in (*op.operands, *op.results))
