"""`--tf-tensor-list-ops-decomposition`. A rule gets each list as its parts: see `list_layouts`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

from pyopt.definitions.parts import as_list
from pyopt.dialects.tf.casts import as_type, as_types
from pyopt.dialects.tf.records import record, records
from pyopt.dialects.tf_type import Variant
from pyopt.dialects.tf_type.shapes import is_variant
from pyopt.ir.diagnostics import PassError
from pyopt.ir.operations import Operation
from pyopt.ir.spelling import Speller
from pyopt.ir.symbols import symbol_name
from pyopt.ir.types import I1, I32, TensorType, Type
from pyopt.ir.values import Value
from pyopt.passes.tf.functions import functions_with_bodies
from pyopt.passes.tf.list_layouts import COMBINING, COPYING, COUNT, Layout, Layouts, numbers_in
from pyopt.passes.tf.shape_inference import ShapeInference
from pyopt.passes.tf.terms import build, filled, integers
from pyopt.pipeline.passes import Pass
from pyopt.rewriting.builder import Builder
from pyopt.rewriting.conversion.lowerings import Conversion

Parts = Sequence[Value]
_BLANKS = records("EmptyTensorList OptionalNone TensorListReserve")


class _Laid(Type):
    """That of a list or an optional while it is converted."""

    parts: tuple[Type, ...]

    def spell(self, p: Speller) -> str:
        return p(TensorType((), Variant()))


TO_TENSORS = Conversion(types=lambda type_: type_.parts if isinstance(type_, _Laid) else None)


@dataclass(frozen=True, kw_only=True)
class TensorListOpsDecomposition(Pass):
    """Turn lists and optionals into tensors of static shapes."""

    name = "tf-tensor-list-ops-decomposition"
    anchor = "builtin.module"

    def run(self, module: Operation) -> bool:
        functions = [function for function in functions_with_bodies(module) if _has_variants(function)]
        for function in functions:
            _separate_blanks(function)
        if functions:
            ShapeInference(make_constants=True).run(module)
        for function, layouts in [(function, Layouts(function)) for function in functions]:
            if any(map(is_variant, function.body.argument_types)):
                raise PassError(f"@{symbol_name(function)} takes a list or an optional of no known length", function)
            values = [value for op in function.walk() for value in _defined(op) if is_variant(value.type)]
            types = [_Laid(tuple([part.type for part in layouts.of(value).parts])) for value in values]
            for value, type_ in zip(values, types, strict=True):
                value.type = type_
            TO_TENSORS.run(function, layouts)
        return bool(functions)


def _separate_blanks(function: Operation) -> None:
    """`--cse` merges the ops that make lists without elements, which then get elements of different shapes."""
    shared: dict[Value, Operation] = {
        op.result: op for op in function.walk() if op.definition in _BLANKS and not op.result.has_one_use
    }
    for user in dict.fromkeys([user for value in shared for user in value.uses]):
        user.set_operands([Builder.before(op).clone(op).result if (op := shared.get(x)) else x for x in user.operands])
    for op in shared.values():
        op.erase()


def _defined(op: Operation) -> list[Value]:
    return [*op.results, *[value for region in op.regions for block in region.blocks for value in block.arguments]]


def _has_variants(function: Operation) -> bool:
    return any(is_variant(result.type) for op in function.walk() for result in op.results)


# Rows of tensors


def _shape(value: Value) -> list[int]:
    return [size or 0 for size in getattr(value.type, "shape", ())]


def _made(b: Builder, mnemonic: str, *operands: Value, shape: Sequence[int], **parts: Any) -> Value:
    element = parts.pop("element", getattr(operands[0].type, "element", None))
    return build(b, mnemonic, *operands, types=[TensorType(tuple(shape), element)], **parts)


def _reshaped(b: Builder, value: Value, shape: Sequence[int]) -> Value:
    return _made(b, "Reshape", value, integers(b, shape), shape=shape)


def _corner(b: Builder, rows: Value, index: Value) -> Value:
    rank = len(_shape(rows))
    return _made(b, "Pack", as_type(b, index, COUNT), *[integers(b, 0)] * (rank - 1), shape=[rank])


def _row(b: Builder, rows: Value, index: Value) -> Value:
    shape = [1, *_shape(rows)[1:]]
    box = _made(b, "XlaDynamicSlice", rows, _corner(b, rows, index), integers(b, shape), shape=shape)
    return _reshaped(b, box, shape[1:])


def _with_rows(b: Builder, rows: Value, index: Value, new: Value) -> Value:
    return _made(b, "XlaDynamicUpdateSlice", rows, new, _corner(b, rows, index), shape=_shape(rows))


def _with_item(b: Builder, held: Parts, index: Value, item: Parts) -> list[Value]:
    pairs = zip(held, as_list(item), strict=True)
    return [_with_rows(b, rows, index, _reshaped(b, new, [1, *_shape(rows)[1:]])) for rows, new in pairs]


def _first_rows(b: Builder, rows: Value, count: int) -> Value:
    shape = [count, *_shape(rows)[1:]]
    if shape == _shape(rows):
        return rows
    return _made(b, "Slice", rows, integers(b, [0] * len(shape)), integers(b, shape), shape=shape)


def _blank(b: Builder, layout: Layout, length: int) -> list[Value]:
    return [integers(b, length), *[filled(b, 0, part.type) for part in layout.parts[1:]]]


def _of_rows(b: Builder, layout: Layout, rows: Value, count: int) -> list[Value]:
    """The list that has the rows for its elements."""
    whole = layout.parts[1].type
    rows = _reshaped(b, rows, [count, *[size or 0 for size in whole.shape or ()][1:]])
    return [
        integers(b, count),
        rows if rows.type is whole else _with_rows(b, filled(b, 0, whole), integers(b, 0), rows),
    ]


def _grown(b: Builder, parts: Parts, least: int) -> list[Value]:
    """Rows beyond a list's length may hold what it once had."""
    length, *held = as_list(parts)
    found = [_made(b, "Maximum", length, integers(b, least), shape=())]
    for rows in held:
        shape = [_shape(rows)[0], *[1] * (len(_shape(rows)) - 1)]
        is_set = _made(b, "Less", _reshaped(b, integers(b, range(shape[0])), shape), length, shape=shape, element=I1)
        zero = filled(b, 0, TensorType((), getattr(rows.type, "element", I32)))
        found.append(build(b, "SelectV2", is_set, rows, zero, types=[rows.type]))
    return found


def _as_results(b: Builder, values: Parts, types: Any) -> list[Value]:
    """`types` has a type or several for each of some results."""
    return as_types(b, values, [type_ for each in types for type_ in as_list(each)])


# Making lists


@TO_TENSORS.on(*records("EmptyTensorList OptionalNone"))
def empty(b: Builder, op: Operation, settings: Layouts) -> Parts:
    return _blank(b, settings.of_op(op), 0)


@TO_TENSORS.on(record("TensorListReserve"))
def reserve(b: Builder, op: Operation, settings: Layouts) -> Parts:
    return _blank(b, settings.of_op(op), numbers_in(op, "num_elements")[0])


@TO_TENSORS.on(*records("TensorListFromTensor TensorListSplit"))
def from_tensor(b: Builder, tensor: Value, op: Operation, settings: Layouts) -> Parts:
    count = len(numbers_in(op, "lengths")) if "lengths" in op.definition.operands else _shape(tensor)[0]
    return _of_rows(b, settings.of_op(op), tensor, count)


@TO_TENSORS.on(*records("TensorListScatter TensorListScatterV2 TensorListScatterIntoExistingList"))
def scatter(b: Builder, *operands: Any, op: Operation, settings: Layouts) -> Parts:
    """Of two rows for one index, the later counts."""
    indices, parts = numbers_in(op, "indices"), dict(zip(op.definition.operands, operands, strict=True))
    least = (
        max([-1, *indices, *[n - 1 for n in (numbers_in(op, "num_elements") if "num_elements" in parts else ())]]) + 1
    )
    length, old = _grown(b, parts["handle"], least) if "handle" in parts else _blank(b, settings.of_op(op), least)
    shape, latest = _shape(old), {index: row for row, index in enumerate(indices)}
    new = _reshaped(b, parts["tensor"], [len(indices), *shape[1:]])
    both = _made(b, "ConcatV2", new, old, integers(b, 0), shape=[len(indices) + shape[0], *shape[1:]])
    picks = integers(b, [latest.get(index, len(indices) + index) for index in range(shape[0])])
    return [length, _made(b, "GatherV2", both, picks, integers(b, 0), shape=shape)]


# Changing them


@TO_TENSORS.on(record("TensorListSetItem"))
def set_item(b: Builder, handle: Parts, index: Value, item: Parts, op: Operation) -> Parts:
    length, *held = (
        _grown(b, handle, numbers_in(op, "index")[0] + 1) if op["resize_if_index_out_of_bounds"] else as_list(handle)
    )
    return [length, *_with_item(b, held, index, item)]


@TO_TENSORS.on(record("TensorListPushBack"))
def push_back(b: Builder, handle: Parts, item: Parts) -> Parts:
    length, *held = as_list(handle)
    return [_made(b, "AddV2", length, integers(b, 1), shape=()), *_with_item(b, held, length, item)]


@TO_TENSORS.on(record("TensorListPopBack"))
def pop_back(b: Builder, handle: Parts, item: Any) -> Parts:
    length, *held = as_list(handle)
    last = _made(b, "Sub", length, integers(b, 1), shape=())
    return [last, *held, *_as_results(b, [_row(b, rows, last) for rows in held], [item])]


@TO_TENSORS.on(record("TensorListResize"))
def resize(b: Builder, handle: Parts, op: Operation) -> Parts:
    return [integers(b, numbers_in(op, "size")[0]), *_grown(b, handle, 0)[1:]]


@TO_TENSORS.on(*COPYING)
def copy(b: Builder, *operands: Any, op: Operation) -> Parts | None:
    if not any(isinstance(type_, _Laid) for type_ in op.result_types):
        return None
    pairs = zip(operands, op.result_types, strict=True)
    return [part for x, type_ in pairs for part in (as_list(x) if isinstance(type_, _Laid) else [as_type(b, x, type_)])]


@TO_TENSORS.on(*COMBINING)
def combine(b: Builder, *operands: Any, op: Operation, settings: Layouts) -> Parts | None:
    """An element that is not set is all zeros, so of two lengths the greater counts."""
    if not isinstance(op.result.type, _Laid):
        return None
    found = []
    for part, *values in zip(settings.of(op.result).parts, *map(as_list, operands), strict=True):
        if op.definition is record("ZerosLike"):
            found.append(values[0] if part.is_count else filled(b, 0, part.type))
        else:
            kind = "Maximum" if part.is_count else "AddV2"
            found.append(reduce(lambda x, y: build(b, kind, x, y, types=[x.type]), values))
    return found


# Reading them


@TO_TENSORS.on(record("TensorListLength"))
def length_of(b: Builder, handle: Parts, length: Type) -> Value:
    return as_type(b, as_list(handle)[0], length)


@TO_TENSORS.on(record("TensorListElementShape"))
def element_shape(b: Builder, op: Operation) -> Value:
    if op.is_used:
        raise op.error("asks for the shape that its list was made with, which is not known")
    return as_type(b, integers(b, -1, getattr(op.result.type, "element", I32)), op.result.type)


@TO_TENSORS.on(record("TensorListGetItem"))
def get_item(b: Builder, handle: Parts, index: Value, item: Any) -> Parts:
    return _as_results(b, [_row(b, rows, index) for rows in as_list(handle)[1:]], [item])


@TO_TENSORS.on(record("TensorListGather"))
def gather(b: Builder, handle: Parts, indices: Value, values: Type) -> Value:
    return build(b, "GatherV2", handle[1], indices, integers(b, 0), types=[values])


def _count(op: Operation, type_: Type) -> int:
    shape = getattr(type_, "shape", None)
    if not shape or shape[0] is None:
        raise op.error("takes all of a list whose length is not known, so its result has no static shape")
    return int(shape[0])


@TO_TENSORS.on(record("TensorListStack"))
def stack(b: Builder, handle: Parts, tensor: Type, op: Operation) -> Value:
    return as_type(b, _first_rows(b, handle[1], _count(op, tensor)), tensor)


@TO_TENSORS.on(record("TensorListConcatV2"))
def concat(b: Builder, handle: Parts, tensor: Type, lengths: TensorType, op: Operation) -> Parts:
    count, (_, each, *rest) = _count(op, lengths), _shape(handle[1])
    if _count(op, tensor) != count * each:
        raise op.error("joins parts of different lengths, which do not fit into one tensor")
    joined = _reshaped(b, _first_rows(b, handle[1], count), [count * each, *rest])
    return as_types(b, [joined, integers(b, [each] * count, lengths.element)], [tensor, lengths])


# Optionals


@TO_TENSORS.on(record("OptionalFromValue"))
def from_value(b: Builder, *operands: Any, optional: Any) -> Parts:
    return _as_results(b, [integers(b, 1), *[part for each in operands for part in as_list(each)]], [optional])


@TO_TENSORS.on(record("OptionalHasValue"))
def has_value(b: Builder, optional: Parts, has_value: Type) -> Value:
    return build(b, "Greater", as_list(optional)[0], integers(b, 0), types=[has_value])


@TO_TENSORS.on(record("OptionalGetValue"))
def get_value(b: Builder, optional: Parts, components: Any) -> Parts:
    return _as_results(b, as_list(optional)[1:], components)
