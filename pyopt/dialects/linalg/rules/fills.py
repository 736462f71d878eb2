"""What is made of a filled tensor is often a filled tensor too."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from pyopt.analysis.aliases import are_apart
from pyopt.analysis.effects import is_pure
from pyopt.definitions.bufferizing import Part
from pyopt.definitions.ops import OpDef
from pyopt.dialects import tensor
from pyopt.dialects.linalg import COPY, FILL, PACK, TRANSPOSE
from pyopt.dialects.linalg.common import scalar_of
from pyopt.dialects.linalg.named import create_named, has_implied_body
from pyopt.dialects.shared.shaped.computing import applied, size_of
from pyopt.dialects.shared.shaped.retyping import as_index
from pyopt.dialects.shared.shaped.shapes import sizes
from pyopt.dialects.shared.shaped.slices import Index, Slice, known, mixed_list
from pyopt.ir.affine import add, identity_map
from pyopt.ir.operations import Operation
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter

_MAX_INSERTS = 64


def filling_of(value: Value) -> Value | None:
    """The scalar that is each element of `value`, if a fill gives it without converting."""
    fill = value.produced_by(FILL)
    is_plain = fill and fill.operands[0].type is scalar_of(value.type) and has_implied_body(fill)
    return fill.operands[0] if fill and is_plain else None


def _init(filled: Value) -> Value:
    fill = filled.defining_op
    assert fill is not None
    return fill.operands[1]


def _same(first: Value | None, second: Value | None) -> bool:
    if first is None or second is None:
        return False
    return first is second or (first.constant is not None and first.constant is second.constant)


def _fill(rewriter: Rewriter, scalar: Value, init: Value) -> Value:
    return create_named(rewriter, FILL, scalar, init).result


@COPY.rewrite
@TRANSPOSE.rewrite
def fill_in_place_of_copy(op: Operation, rewriter: Rewriter) -> Value | None:
    source, dest = op.operands
    scalar = filling_of(source)
    is_plain = scalar and scalar.type is scalar_of(dest.type) and has_implied_body(op)
    return _fill(rewriter, scalar, dest) if scalar and is_plain else None


@COPY.rewrite
def skip_overwritten_fill(op: Operation, rewriter: Rewriter) -> bool | None:
    source, dest = op.operands
    if not dest.produced_by(FILL) or not has_implied_body(op):
        return None
    rewriter.set_operands(op, [source, _init(dest)])
    return True


@PACK.rewrite
def fill_in_place_of_pack(op: Operation, rewriter: Rewriter) -> Value | None:
    scalar, padding = filling_of(op["source"]), op["padding_value"]
    if scalar is None or scalar.type is not scalar_of(op["dest"].type) or (padding and not _same(padding, scalar)):
        return None
    return _fill(rewriter, scalar, op["dest"])


# The users that are ops of `tensor`. Each rule gets the user and the scalar.


def _extracted(op: Operation, scalar: Value, rewriter: Rewriter) -> Value | None:
    return scalar


def _rearranged(op: Operation, scalar: Value, rewriter: Rewriter) -> Value | None:
    """A reshape or concatenation of fills is a fill of that of their outputs."""
    filled = op.operands if op.definition is tensor.CONCAT else op.operands[:1]
    if not all(_same(filling_of(value), scalar) for value in filled):
        return None
    return _fill(rewriter, scalar, rewriter.clone(op, {value: _init(value) for value in filled}).result)


def _pads_with(op: Operation, scalar: Value) -> bool:
    widths = [known(width) for side in ("low", "high") for width in mixed_list(op, side)]
    is_plain = is_pure(op) and not op["nofold"] and not any(width and width < 0 for width in widths)
    return is_plain and _same(op.body.terminator.operands[0], scalar)


def _sum(rewriter: Rewriter, *terms: Index) -> Index:
    return applied(rewriter, reduce(add, identity_map(len(terms)).results), terms)


def _padded(op: Operation, scalar: Value, rewriter: Rewriter) -> Value | None:
    if not _pads_with(op, scalar):
        return None
    source, low, high = op["source"], mixed_list(op, "low"), mixed_list(op, "high")
    dynamic = [
        as_index(rewriter, _sum(rewriter, low[d], high[d], size_of(rewriter, source, d)))
        for d, size in enumerate(sizes(op.result))
        if size is None
    ]
    return _fill(rewriter, scalar, rewriter.create(tensor.EMPTY, dynamic, result_types=op.result_types).result)


def _without_border(op: Operation, scalar: Value, rewriter: Rewriter) -> Value | None:
    """To insert a padded tensor where all is already the padding, insert only its inside."""
    pad, slice_ = op["source"].produced_by(tensor.PAD), Slice.of(op)
    if pad is None or not _pads_with(pad, scalar) or len(sizes(pad.result)) != len(slice_.sizes):
        return None
    if any(known(stride) != 1 for stride in slice_.strides):
        return None
    inside, widths = pad["source"], mixed_list(pad, "low")
    offsets = [_sum(rewriter, width, offset) for width, offset in zip(widths, slice_.offsets, strict=True)]
    inner = Slice(offsets, [size_of(rewriter, inside, d) for d in range(len(offsets))], slice_.strides)
    if inner.overrun(sizes(op.result)):
        return None
    parts = {"source": inside, "dest": op["dest"], **inner.parts()}
    return rewriter.create(tensor.INSERT_SLICE, result_types=op.result_types, **parts).result


_USERS: dict[OpDef, Callable[[Operation, Value, Rewriter], Value | None]] = {
    tensor.EXTRACT: _extracted,
    tensor.EXPAND_SHAPE: _rearranged,
    tensor.COLLAPSE_SHAPE: _rearranged,
    tensor.CONCAT: _rearranged,
    tensor.PAD: _padded,
}


def _inserts_over_filling(filled: Value) -> list[Operation]:
    """The `tensor.insert_slice` ops whose slice still holds only the filling."""
    found: list[Operation] = []
    pending: list[tuple[Value, list[Part]]] = [(filled, [])]
    while pending and len(found) < _MAX_INSERTS:
        dest, written = pending.pop()
        for user in dest.uses:
            if user.definition is tensor.INSERT_SLICE and user["dest"] is dest and len(written) < _MAX_INSERTS:
                part: Part = tuple(zip(*Slice.of(user).settled(), strict=True))
                found += [user] * all(are_apart(part, earlier) for earlier in written)
                pending.append((user.result, [*written, part]))
    return found


@FILL.rewrite
def simplify_users(op: Operation, rewriter: Rewriter) -> bool | None:
    """These rules start from the fill, so that `tensor` need not know of `linalg`."""
    scalar = filling_of(op.result) if op.results else None
    if scalar is None:
        return None
    rules = [(user, _USERS[user.definition]) for user in op.result.uses if user.definition in _USERS]
    rules += [(user, _without_border) for user in _inserts_over_filling(op.result)]
    changed = None
    for user, rule in rules:
        rewriter.block, rewriter.point, rewriter.origin = user.block, user, user
        if (value := rule(user, scalar, rewriter)) is not None:
            rewriter.replace(user, [value])
            changed = True
    rewriter.block, rewriter.point, rewriter.origin = op.block, op, op
    return changed
