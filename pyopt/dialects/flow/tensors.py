"""Ops on whole tensors, which need no kernel."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from pyopt.definitions.binding import require
from pyopt.definitions.constraints import (
    AN_INDEX,
    ANY_COMPLEX,
    ANY_FLOAT,
    ANY_TENSOR,
    INDICES,
    SIGNLESS_INTEGER,
    AnyOf,
    Constraint,
    Derived,
    Exactly,
    Kind,
    SameType,
    Variadic,
)
from pyopt.definitions.effects import allocates, reads, writes
from pyopt.definitions.ops import OpDef
from pyopt.definitions.properties import ANY_ATTRIBUTE, STRING, TYPED_ATTRIBUTE, Property
from pyopt.dialects.flow.dialect import flow
from pyopt.dialects.shared.iree.dynamic_dims import TENSOR, gathered_dims, shaped, spell_dims, with_dims
from pyopt.dialects.shared.iree.ties import followed_by_dims
from pyopt.dialects.shared.shaped.shapes import is_static, sizes
from pyopt.dialects.shared.sizes import shapes_agree
from pyopt.ir.opaque import OpaqueType
from pyopt.ir.spelling import Speller
from pyopt.ir.traits import Trait
from pyopt.ir.types import I64, TensorType, Type, VectorType, element_type

_PRIMITIVE = AnyOf(AN_INDEX, SIGNLESS_INTEGER, ANY_FLOAT, ANY_COMPLEX)
_SAME = SameType(TENSOR)
_ELEMENT = Derived(
    AnyOf(_PRIMITIVE, Kind(VectorType, "vector of any type values")),
    _SAME,
    element_type,
    "failed to verify that value type matches element type of target operand",
)
_RESULT = {"result": TENSOR}
_SAME_RESULT = {"result": _SAME}


def _define(
    mnemonic: str,
    summary: str,
    operands: Mapping[str, Constraint],
    results: Mapping[str, Constraint],
    syntax: str,
    dims: Mapping[str, str],
    **facts: Any,
) -> OpDef:
    """Unless `facts` say otherwise, it has no effect. `dims` are those of `ShapeAware`."""
    if "attr-dict" not in syntax:
        syntax += " attr-dict-with-keyword"
    definition = flow.define(
        mnemonic, summary, operands=operands, results=results, syntax=syntax, **(facts or {"traits": Trait.PURE})
    )
    return with_dims(definition, **dims)


def _require_same(what: str, names: str, *values: object) -> None:
    require(len(set(values)) == 1, f"failed to verify that all of {{{names}}} have same {what}")


def _rank(type_: TensorType) -> int:
    return len(sizes(type_))


# Making tensors

_CONSTANT_TYPE = SameType(ANY_TENSOR, "failed to verify that all of {value, result} have same type")
CONSTANT = flow.define(
    "tensor.constant",
    "A constant, whose elements may be a parameter that is loaded later.",
    results={"result": _CONSTANT_TYPE},
    properties={"value": Property(TYPED_ATTRIBUTE.summary, TYPED_ATTRIBUTE.accepts, type=_CONSTANT_TYPE)},
    traits=Trait.PURE,
    syntax="attr-dict $value",
)
DYNAMIC_CONSTANT = flow.define(
    "tensor.dynamic_constant",
    "A constant whose shape is hidden from the compiler.",
    results={"result": ANY_TENSOR},
    properties={"value": TYPED_ATTRIBUTE},
    syntax="attr-dict $value `->` type($result)",
)

_MADE = {"result": "result_dims"}
ALLOCA = _define(
    "tensor.alloca",
    "A tensor with storage of its own and unspecified contents.",
    {"result_dims": INDICES},
    _RESULT,
    f"`:` {shaped('result')}",
    _MADE,
    effects=[allocates("result")],
)
EMPTY = _define(
    "tensor.empty",
    "A tensor with unspecified contents.",
    {"result_dims": INDICES},
    _RESULT,
    f"`:` {shaped('result')}",
    _MADE,
)
SPLAT = _define(
    "tensor.splat",
    "A tensor with one value everywhere.",
    {"value": Derived(_PRIMITIVE, _SAME, element_type, _ELEMENT.mismatch), "result_dims": INDICES},
    _SAME_RESULT,
    f"$value `:` {shaped('result')}",
    _MADE,
)


# The same contents


def _identity(mnemonic: str, summary: str, preposition: str = "") -> OpDef:
    return _define(
        f"tensor.{mnemonic}",
        summary,
        {"operand": _SAME, "operand_dims": INDICES},
        _SAME_RESULT,
        f"$operand `:` {shaped('result', 'operand_dims')}" + (f" `{preposition}` $target" if preposition else ""),
        {"result": "operand_dims"},
        properties={"target": ANY_ATTRIBUTE} if preposition else {},
        traits=Trait.PURE,
    )


CLONE = _identity("clone", "A copy of a tensor.")
TRANSFER = _identity("transfer", "A copy of a tensor on another device.", "to")
BARRIER = _identity("barrier", "Its tensor. Nothing is fused or scheduled across it.", "on")
TIE_SHAPE = _define(
    "tensor.tie_shape",
    "Its tensor, with the sizes of the dynamic dimensions.",
    {"operand": _SAME, "dynamic_dims": INDICES},
    _SAME_RESULT,
    f"$operand attr-dict `:` {shaped('result', 'dynamic_dims')}",
    {"result": "dynamic_dims"},
)


def _conversion(mnemonic: str, summary: str, source: str = "source") -> OpDef:
    return _define(
        f"tensor.{mnemonic}",
        summary,
        {source: TENSOR, f"{source}_dims": INDICES, "result_dims": INDICES},
        _RESULT,
        f"${source} `:` {shaped(source)} `->` {shaped('result')}",
        {source: f"{source}_dims", **_MADE},
    )


RESHAPE = _conversion("reshape", "The same elements in another shape.")
BITCAST = _conversion("bitcast", "The same bits, as a tensor of another shape and element type.")
ENCODE = _conversion("encode", "The same tensor in another layout.", "operand")
for _op in (RESHAPE, BITCAST):
    _op.speculatable_if(is_static)
for _op in (EMPTY, SPLAT):
    _op.speculatable_if(lambda op: not op["result_dims"])  # A size may be negative.


@RESHAPE.constrain
def check_element_types(source: TensorType, result: TensorType) -> None:
    _require_same("element type", "source, result", source.element, result.element)


@ENCODE.constrain
def check_encoded_shape(operand: TensorType, result: TensorType) -> None:
    _require_same("rank", "operand, result", _rank(operand), _rank(result))
    require(shapes_agree(operand.shape, result.shape), "the operand shape and result shape are not compatible")


# Parts of tensors. An index may be out of bounds, so these are not hoisted.

LOAD = _define(
    "tensor.load",
    "One element of a tensor.",
    {"source": _SAME, "source_dims": INDICES, "indices": INDICES},
    {"result": _ELEMENT},
    f"$source (`[` $indices^ `]`)? `:` {shaped('source')}",
    {"source": "source_dims"},
    effects=(),
)
STORE = _define(
    "tensor.store",
    "A tensor with one element replaced.",
    {"value": _ELEMENT, "target": _SAME, "target_dims": INDICES, "indices": INDICES},
    _SAME_RESULT,
    f"$value `,` $target (`[` $indices^ `]`)? `:` {shaped('target')}",
    {"result": "target_dims"},
    effects=(),
)
SLICE = _define(
    "tensor.slice",
    "A block of a tensor.",
    {"source": TENSOR, **dict.fromkeys(["source_dims", "start_indices", "lengths", "result_dims"], INDICES)},
    _RESULT,
    f"$source `[` $start_indices `for` $lengths `]` `:` {shaped('source')} `->` {shaped('result')}",
    {"source": "source_dims", **_MADE},
    effects=(),
)


def write_tied_result(p: Speller, target: str, type_: Type, dims: Sequence[str], *_: object) -> str:
    return f"{target} as {p(type_)}{spell_dims(dims)}"


TIED_RESULT = '[VALUE "as"] TYPE [dynamic_dims]'
flow.directive("TiedResult", TIED_RESULT, lambda _, type_, dims, target: (type_, dims or []), write_tied_result)

UPDATE = _define(
    "tensor.update",
    "A tensor with one block replaced.",
    {"target": _SAME, "target_dims": INDICES, "start_indices": INDICES, "update": TENSOR, "update_dims": INDICES},
    _SAME_RESULT,
    f"$update `,` $target `[` $start_indices `]` `:` {shaped('update')}"
    " `->` custom<TiedResult>(ref($target), type($result), $target_dims)",
    {"update": "update_dims", "result": "target_dims"},
    effects=(),
)


@SLICE.constrain
def check_slice(source: TensorType, result: TensorType) -> None:
    _require_same("rank", "source, result", _rank(source), _rank(result))
    check_element_types(source, result)


@UPDATE.constrain
def check_update(update: TensorType, target: TensorType) -> None:
    _require_same("rank", "update, target, result", _rank(update), _rank(target))
    _require_same("element type", "update, target, result", update.element, target.element)


# The world outside


def _read_shaped_operands(written: list[Any]) -> tuple[Any, ...]:
    values, types, dims = zip(*written, strict=True)
    return values, types, gathered_dims(types, dims)


def _write_shaped_operands(p: Speller, names: Sequence[str], types: Sequence[Type], dims: Sequence[str]) -> str | None:
    texts = [f"{name} : {p(type_)}" for name, type_ in zip(names, types, strict=True)]
    return ", ".join(followed_by_dims(texts, types, dims)) or None


flow.directive("ShapedOperands", "list{shaped_operand}", _read_shaped_operands, _write_shaped_operands)

TRACE = _define(
    "tensor.trace",
    "Shows tensors to whoever runs the program.",
    {"values": Variadic(TENSOR), "value_dims": INDICES},
    {},
    "$key `=` `[` custom<ShapedOperands>($values, type($values), $value_dims) `]`",
    {"values": "value_dims"},
    properties={"key": STRING},
)

_NAME = Exactly(OpaqueType("util", ("buffer",)), "a reference counted byte buffer")
flow.directive(
    "Parameter",
    'VALUE ["::" VALUE]',
    lambda first, second: (first, second) if second else (None, first),
    lambda p, scope, key: f"{scope}::{key}" if scope else key,
)


def _parameter(side: str) -> tuple[dict[str, Constraint], str]:
    """The operands that say where in an archive a tensor is, and their part of a format."""
    operands = {f"{side}_scope": Variadic(_NAME, optional=True), f"{side}_key": _NAME, f"{side}_offset": Exactly(I64)}
    return operands, f"custom<Parameter>(${side}_scope, ${side}_key) `[` ${side}_offset `]`"


_SOURCE, _FROM = _parameter("source")
_TARGET, _TO = _parameter("target")
PARAMETER_LOAD = _define(
    "parameter.load",
    "A tensor from a parameter archive.",
    {**_SOURCE, "result_dims": INDICES},
    _RESULT,
    f"{_FROM} `:` {shaped('result')}",
    _MADE,
    effects=[reads()],
)
PARAMETER_WRITE = _define(
    "parameter.write",
    "Its tensor, which is also written to a parameter archive.",
    {"source": _SAME, "source_dims": INDICES, **_TARGET},
    _SAME_RESULT,
    f"$source `->` {_TO} `:` {shaped('source')}",
    {"result": "source_dims"},
    effects=[writes()],
)
