"""`reshape`, `expand_shape` and `collapse_shape`."""

from __future__ import annotations

from typing import Any

from pyopt.dialects.shared.shaped.reshaping import merge_reshapes, output_sizes
from pyopt.dialects.shared.shaped.retyping import cast_to, rebuild
from pyopt.dialects.shared.shaped.shapes import collapsed_shape, sizes, with_shape
from pyopt.dialects.shared.shaped.slices import known, list_parts, settled, shape_of
from pyopt.dialects.shared.sizes import product, shapes_agree
from pyopt.dialects.tensor import COLLAPSE_SHAPE, DIM, EXPAND_SHAPE, FROM_ELEMENTS, RESHAPE, SPLAT
from pyopt.dialects.tensor.rules.common import uncast
from pyopt.ir.attributes import Attribute
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter

merge_reshapes(EXPAND_SHAPE, COLLAPSE_SHAPE, lambda type_: type_.encoding is None)


def _keeps_count(op: Any) -> bool:
    """Whether both types are static, with as many elements."""
    return op.operands[0].type.element_count == op.result.type.element_count is not None


@RESHAPE.fold
@EXPAND_SHAPE.fold
@COLLAPSE_SHAPE.fold
def fold_constant(op: Any) -> Attribute | None:
    constant = op.operands[0].constant
    is_dense = isinstance(constant, DenseElementsAttr)
    return DenseElementsAttr(op.result.type, constant.data) if is_dense and _keeps_count(op) else None


@EXPAND_SHAPE.rewrite
@COLLAPSE_SHAPE.rewrite
def make_in_shape(op: Operation, rewriter: Rewriter) -> Value | None:
    """Have `splat` or `from_elements` make the new shape in the first place."""
    maker = op["src"].produced_by(SPLAT) or op["src"].produced_by(FROM_ELEMENTS)
    if maker is None or not _keeps_count(op):
        return None
    elements = maker.operands if maker.definition is FROM_ELEMENTS else maker.operands[0]
    return rewriter.create(maker.definition, elements, result_types=op.result_types).result


@COLLAPSE_SHAPE.rewrite
def collapse_before_cast(op: Operation, rewriter: Rewriter) -> list[Value] | None:
    if (source := uncast(op["src"])) is None:
        return None
    type_ = with_shape(op.result.type, collapsed_shape(sizes(source), op["reassociation"]))
    return rebuild(rewriter, op, type_, src=source)


@EXPAND_SHAPE.rewrite
def expand_before_cast(op: Operation, rewriter: Rewriter) -> list[Value] | None:
    """Make static each group whose sizes are constants, and whose product a cast has forgotten."""
    if (source := uncast(op["src"])) is None:
        return None
    shape, groups = output_sizes(op), op["reassociation"]
    for group, total in zip(groups, sizes(source), strict=True):
        numbers = settled([shape[axis] for axis in group])
        if total is not None and product(*shape_of(numbers)) == total:
            shape[group[0] : group[-1] + 1] = numbers
    collapsed = collapsed_shape(shape_of(shape), groups)
    if collapsed == sizes(op["src"]) or not shapes_agree(collapsed, sizes(source)):
        return None
    source = cast_to(rewriter, source, with_shape(source.type, collapsed))
    type_ = with_shape(op.result.type, shape_of(shape))
    return rebuild(rewriter, op, type_, src=source, **list_parts("output_shape", shape))


def _is_size_of(size: Value, source: Value, axis: int) -> bool:
    if dim := size.produced_by(DIM):
        return dim["source"] is source and known(dim["index"]) == axis
    return known(size) == sizes(source)[axis] is not None


@RESHAPE.fold
def fold_reshape_to_own_shape(op: Operation) -> Value | None:
    source: Any = op["source"]
    if source.type.shape is None or source.type is not op["result"].type:
        return None
    listed = op["shape"].produced_by(FROM_ELEMENTS)
    is_own = listed and all(_is_size_of(size, source, axis) for axis, size in enumerate(listed.operands))
    return op.operands[0] if is_own or len(source.type.shape) < 2 else None


@RESHAPE.rewrite
def skip_reshape(op: Operation, rewriter: Rewriter) -> list[Value] | None:
    """reshape(reshape(x, a), b) -> reshape(x, b)"""
    first = op["source"].produced_by(RESHAPE)
    if first is None or len({first["source"].type.element_count, op["result"].type.element_count} - {None}) > 1:
        return None
    return rebuild(rewriter, op, source=first["source"])
