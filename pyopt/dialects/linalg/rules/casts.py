"""Gives an op's operands the most exact types that their casts, its other operands and its users show."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import Any

from pyopt.analysis.effects import effects_of
from pyopt.definitions.interfaces import DestinationStyle
from pyopt.dialects import memref, tensor
from pyopt.dialects.linalg import SOFTMAX, Structured, count_inputs, linalg, nest_of
from pyopt.dialects.linalg.common import is_on_tensors, shape_of
from pyopt.dialects.shared.shaped.retyping import cast_to
from pyopt.dialects.shared.shaped.shapes import joined, with_shape
from pyopt.dialects.shared.sizes import shapes_agree
from pyopt.dialects.tensor.rules.common import refines, uncast
from pyopt.ir.attributes import DictionaryAttr
from pyopt.ir.blocks import Region
from pyopt.ir.diagnostics import VerifyError
from pyopt.ir.operations import Operation
from pyopt.ir.types import TensorType, Type
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter

_NEARBY = 32
_CASTS = (tensor.CAST, memref.CAST)


def before_cast(value: Value) -> Value:
    """What a cast that only forgets sizes, or any cast of a ranked memref, was made of."""
    if isinstance(value.type, TensorType):
        return uncast(value) or value
    cast = value.produced_by(memref.CAST)
    return cast["source"] if cast and cast["source"].type.shape is not None else value


def retype(
    op: Operation,
    operands: Sequence[Value],
    types: Sequence[Type],
    rewriter: Rewriter,
    properties: DictionaryAttr | None = None,
) -> list[Value] | None:
    """What replaces `op`: a twin on `operands`, cast to `types`. None if that is no change, or breaks its rules."""
    if tuple(operands) == op.operands and tuple(types) == op.operand_types:
        return None
    twin = Operation(op.definition, tuple(map(Value, types)), (), properties or op.properties, op.attributes)
    style = DestinationStyle.of(op)
    assert style is not None
    results = [init.type for init in style.inits(twin) if isinstance(init.type, TensorType)]
    twin = Operation(op.definition, twin.operands, results, twin.properties, op.attributes)
    twin.set_regions([Region() for _ in op.regions])
    try:
        op.definition.check_signature(twin)
    except VerifyError:
        return None
    twin.set_operands([cast_to(rewriter, value, type_) for value, type_ in zip(operands, types, strict=True)])
    twin.set_regions([Region(region.take_blocks()) for region in op.regions])
    twin.locate_at(op)
    rewriter.insert(twin)
    return [cast_to(rewriter, new, old.type) for new, old in zip(twin.results, op.results, strict=True)]


def _is_sure_to_follow(user: Operation, op: Operation) -> bool:
    """Whether `user` runs whenever `op` does, so that what it claims holds already."""
    following = op.next
    for _ in range(_NEARBY):
        if following is None or following is user or effects_of(following) is None:
            break
        following = following.next
    return following is user


def _as_its_users_see_it(result: Value, type_: Any, op: Operation) -> Type:
    for user in islice(result.uses, _NEARBY):
        claimed: Any = user.results[0].type if user.definition is tensor.CAST else None
        is_news = claimed and refines(claimed, result.type) and shapes_agree(claimed.shape, type_.shape)
        if is_news and _is_sure_to_follow(user, op):
            type_ = with_shape(type_, joined(claimed.shape, type_.shape))
    return type_  # type: ignore[no-any-return]


def _with_loop_sizes(op: Operation, types: list[Type]) -> list[Type]:
    """All the dimensions that one loop runs over have the same size, or else the op is undefined."""
    nest, shapes = nest_of(op), [list(shape_of(type_)) for type_ in types]
    if not all(map_.is_projected_permutation for map_ in nest.maps):
        return types
    for size, places in zip(nest.sizes([*map(tuple, shapes)]), nest.bounds(), strict=True):
        for operand, dimension in places:
            if shapes[operand][dimension] is None:
                shapes[operand][dimension] = size
    return [with_shape(type_, shape) if shape else type_ for type_, shape in zip(types, shapes, strict=True)]


def _is_exact(value: Value) -> bool:
    """Whether it has no dynamic size, and comes from no cast."""
    producer = value.defining_op
    return None not in shape_of(value.type) and (producer is None or producer.definition not in _CASTS)


def refine_operands(op: Operation, rewriter: Rewriter) -> list[Value] | None:
    if all(map(_is_exact, op.operands)):
        return None
    operands = [*map(before_cast, op.operands)]
    types = [value.type for value in operands]
    if is_on_tensors(op) and Structured.of(op) and any(None in shape_of(type_) for type_ in types):
        claimed = list(types)
        for index, result in enumerate(op.results, count_inputs(op)):
            claimed[index] = _as_its_users_see_it(result, types[index], op)
        if claimed != types and (results := retype(op, operands, claimed, rewriter)) is not None:
            return results
        types = _with_loop_sizes(op, claimed)
    return retype(op, operands, types, rewriter)


for _definition in linalg.ops.values():
    if Structured in _definition.interfaces or _definition is SOFTMAX:
        _definition.rewrite(refine_operands)
