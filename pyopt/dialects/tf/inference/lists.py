"""What is known of lists and optionals, and so of the tensors that are taken from them.

A list's type is that of all the elements which are set, so one that is made without a shape learns it from its writes.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any, TypeVar

from pyopt.definitions.binding import bind, require
from pyopt.definitions.integers import MAX_SEEN, all_known, in_common
from pyopt.definitions.ops import OpDef
from pyopt.dialects.shared.attaching import for_each
from pyopt.dialects.shared.sizes import Size, replaced, total
from pyopt.dialects.tf.records import record, records
from pyopt.dialects.tf.sizes import Dims, Known, count, less, listed, only, same_shape, same_size
from pyopt.dialects.tf_type import is_resource
from pyopt.dialects.tf_type.shapes import SHAPES, Contents, are_alike, contents_of, is_variant, subtypes_of
from pyopt.ir.operations import Operation
from pyopt.ir.types import TensorType, Type, element_type

Rule = TypeVar("Rule", bound=Callable[..., Any])
_DEEPEST = 24
"""A loop could wrap a list in another for ever."""


def _infer(mnemonics: str) -> Callable[[Rule], Rule]:
    return for_each(records(mnemonics), partial(OpDef.infer, verifies=False))


def _scalar(contents: Contents) -> TensorType:
    return TensorType((), contents if contents.depth < _DEEPEST else Contents())


def _dims(declared: Known | int) -> Dims:
    return tuple([None if n is None or n < 0 else n for n in declared]) if isinstance(declared, tuple) else None


def _declared(shape: TensorType, known: Known) -> Known | int:
    return -1 if shape.shape == () else listed(shape.shape, known)


def _blank(stated: Type, shape: TensorType, known: Known, length: Size) -> Contents:
    declared, subtypes = _declared(shape, known), subtypes_of(stated)
    subtypes = tuple([_fitted(subtype, _dims(declared)) for subtype in subtypes])
    return Contents(subtypes, True, length, declared)


def _fitted(type_: Any, shape: Dims) -> TensorType:
    return TensorType(same_shape(getattr(type_, "shape", None), shape), getattr(type_, "element", type_))


def _with(contents: Contents, item: TensorType, length: Size, integers: Known = None) -> TensorType:
    """The list that also has such an item."""
    subtypes: tuple[Type, ...] = (_fitted(item, _dims(contents.declared)),)
    if not contents.is_blank:
        subtypes = SHAPES.join_all(contents.subtypes, subtypes)
    return _scalar(Contents(subtypes, False, length, contents.declared, integers))


def _row(tensor: TensorType) -> TensorType:
    require(tensor.shape != (), "needs a tensor that has rows")
    return TensorType(tensor.shape and tensor.shape[1:], tensor.element)


def _rows(tensor: TensorType) -> Size:
    return tensor.shape[0] if tensor.shape else None


def _at_least(length: Size, indices: Known) -> Size:
    known = all_known(indices)
    return None if length is None or known is None else max([length, *[index + 1 for index in known]])


# Making lists


@_infer("EmptyTensorList")
def _empty(element_shape: TensorType, element_shape_value: Known, handle: Type) -> Type:
    return _scalar(_blank(handle, element_shape, element_shape_value, 0))


@_infer("TensorListReserve")
def _reserve(element_shape: TensorType, element_shape_value: Known, num_elements_value: Known, handle: Type) -> Type:
    require((only(num_elements_value) or 0) >= 0, "has a negative length")
    return _scalar(_blank(handle, element_shape, element_shape_value, only(num_elements_value)))


@_infer("TensorListFromTensor")
def _from_tensor(tensor: TensorType, element_shape: TensorType, element_shape_value: Known, handle: Type) -> Type:
    return _with(_blank(handle, element_shape, element_shape_value, None), _row(tensor), _rows(tensor))


@_infer("TensorListScatter TensorListScatterV2")
def _scattered(
    tensor: TensorType,
    element_shape: TensorType,
    indices_value: Known,
    element_shape_value: Known,
    handle: Type,
    num_elements_value: Known = (-1,),
) -> Type:
    length = only(num_elements_value)
    length = _at_least(0, indices_value) if length is not None and length < 0 else length
    return _with(_blank(handle, element_shape, element_shape_value, None), _row(tensor), length)


@_infer("TensorListSplit")
def _split(
    tensor: TensorType, element_shape: TensorType, lengths: TensorType, element_shape_value: Known, lengths_value: Known
) -> Type:
    sizes, row = set(lengths_value or ()), _row(tensor).shape
    part = TensorType(None if row is None else (sizes.pop() if len(sizes) == 1 else None, *row), tensor.element)
    return _scalar(Contents((part,), False, count(lengths.shape), _declared(element_shape, element_shape_value)))


# Changing them


@_infer("TensorListSetItem")
def _set_item(handle: Type, item: TensorType, index_value: Known, resize_if_index_out_of_bounds: bool) -> Type:
    contents = contents_of(handle)
    length = _at_least(contents.length, index_value) if resize_if_index_out_of_bounds else contents.length
    return _with(contents, item, length)


@_infer("TensorListScatterIntoExistingList")
def _scatter(handle: Type, tensor: TensorType, indices_value: Known) -> Type:
    return _with(contents_of(handle), _row(tensor), _at_least(contents_of(handle).length, indices_value))


@_infer("TensorListPushBack")
def _push_back(handle: Type, item: TensorType, item_value: Known) -> Type:
    contents = contents_of(handle)
    integers = item_value if contents.length == 0 else in_common(contents.integers, item_value)
    return _with(contents, item, total(contents.length, 1), integers)


@_infer("TensorListResize")
def _resize(handle: Type, size_value: Known) -> Type:
    return _scalar(contents_of(handle).but(length=only(size_value), integers=None))


# Reading them


def _item(handle: Type, stated: TensorType, shape: TensorType, known: Known) -> TensorType:
    """`shape` is the one that the op asks for."""
    contents = contents_of(handle)
    held = contents.subtypes[0] if are_alike(contents.subtypes, [stated]) else stated.element
    return _fitted(_fitted(held, _dims(contents.declared)), _dims(_declared(shape, known)))


def _one_item(handle: Type, stated: TensorType, shape: TensorType, known: Known) -> TensorType:
    """If the op may ask for a whole shape, an element that is not set gets that, whatever shape the others have."""
    asked, contents = _declared(shape, known), contents_of(handle)
    if not isinstance(asked, int) and all(size is None or size >= 0 for size in asked or ()):
        handle = _scalar(contents.but(subtypes=tuple([_fitted(element_type(t), None) for t in contents.subtypes])))
    return _item(handle, stated, shape, known)


def _stacked(count: Size, item: TensorType) -> TensorType:
    return TensorType(None if item.shape is None else (count, *item.shape), item.element)


@_infer("TensorListGetItem")
def _get_item(handle: Type, element_shape: TensorType, element_shape_value: Known, item: TensorType) -> Type:
    return _one_item(handle, item, element_shape, element_shape_value)


@_infer("TensorListPopBack")
def _pop_back(handle: Type, element_shape: TensorType, element_shape_value: Known, item: TensorType) -> list[Type]:
    contents = contents_of(handle)
    rest = contents.but(length=less(contents.length, 1) if contents.length else None)
    return [_scalar(rest), _one_item(handle, item, element_shape, element_shape_value)]


@_infer("TensorListGather")
def _gather(
    handle: Type, indices: TensorType, element_shape: TensorType, element_shape_value: Known, values: TensorType
) -> Type:
    return _stacked(count(indices.shape), _item(handle, values, element_shape, element_shape_value))


@_infer("TensorListStack")
def _stack(
    handle: Type, element_shape: TensorType, element_shape_value: Known, num_elements: int, tensor: TensorType
) -> Type:
    length = same_size(contents_of(handle).length, None if num_elements < 0 else num_elements)
    return _stacked(length, _item(handle, tensor, element_shape, element_shape_value))


def _part(op: Operation, element_shape_value: Known, leading_dims_value: Known) -> Dims:
    """The shape of each element that a `TensorListConcatV2` joins. One that is not set may have its `leading_dims`."""
    handle, element_shape, leading_dims, tensor = list[Any]([*op.operand_types, op.results[0].type])
    shape = _item(handle, tensor, element_shape, element_shape_value).shape
    require(shape != (), "cannot join scalars")
    stated = same_shape(_dims(contents_of(handle).declared), _dims(_declared(element_shape, element_shape_value)))
    others = listed(leading_dims.shape, leading_dims_value)
    if shape is None or (others is not None and set(others) <= {shape[0]}):
        return shape
    return replaced(shape, 0, stated[0] if stated else None)


@_infer("TensorListConcatV2")
def _concat(
    handle: Type,
    element_shape_value: Known,
    leading_dims_value: Known,
    tensor: TensorType,
    lengths: TensorType,
    op: Operation,
) -> list[Type]:
    shape, length = _part(op, element_shape_value, leading_dims_value), contents_of(handle).length
    joined = shape and replaced(shape, 0, count([length, shape[0]]))
    return [TensorType(joined, tensor.element), TensorType((length,), lengths.element)]


@record("TensorListConcatV2").infer_integers
def _lengths(handle: Type, element_shape_value: Known, leading_dims_value: Known, op: Operation) -> list[Known]:
    shape, length = _part(op, element_shape_value, leading_dims_value), contents_of(handle).length
    return [None, shape[:1] * length if shape and length and length <= MAX_SEEN else None]


@_infer("TensorListElementShape")
def _element_shape(handle: Type, element_shape: TensorType) -> Type | None:
    declared = contents_of(handle).declared
    return (
        None
        if declared is None
        else TensorType(() if isinstance(declared, int) else (len(declared),), element_shape.element)
    )


@record("TensorListElementShape").infer_integers
def _declared_sizes(handle: Type) -> Known:
    declared = contents_of(handle).declared
    return (declared,) if isinstance(declared, int) else declared


_infer("TensorListLength")(lambda length: TensorType((), length.element))
record("TensorListLength").infer_integers(lambda handle: (contents_of(handle).length,))
record("TensorListGetItem").infer_integers(lambda handle: contents_of(handle).integers)
record("TensorListPopBack").infer_integers(lambda handle: [None, contents_of(handle).integers])


# Optionals, which count as lists of no element or one

_infer("OptionalNone")(lambda: _scalar(Contents(is_blank=True, length=0)))
_infer("OptionalHasValue")(lambda has_value: TensorType((), has_value.element))
record("OptionalHasValue").infer_integers(lambda optional: (contents_of(optional).length,))
record("OptionalGetValue").infer_integers(lambda optional: contents_of(optional).integers)


@_infer("OptionalFromValue")
def _from_value(components: Sequence[Type], components_value: Sequence[Known]) -> Type:
    return _scalar(
        Contents(tuple(components), length=1, integers=components_value[0] if len(components) == 1 else None)
    )


@_infer("OptionalGetValue")
def _get_value(optional: Type, components: Sequence[TensorType]) -> Sequence[Type] | None:
    held = subtypes_of(optional)
    return held if are_alike(held, components) else None


# Ops on tensors that take these too


def _also_on_objects(mnemonic: str, rule: Callable[[Sequence[TensorType]], Type]) -> None:
    on_tensors = record(mnemonic).inference
    assert on_tensors is not None

    def infer(*operands: TensorType, op: Operation) -> Any:
        are_objects = operands and all(is_variant(type_) or is_resource(type_) for type_ in operands)
        return rule(operands) if are_objects else bind(on_tensors, op)(operands)

    record(mnemonic).infer(infer, verifies=False)


def _with_other_numbers(operands: Sequence[TensorType]) -> Type:
    length = same_size(*[contents_of(type_).length for type_ in operands])
    return _scalar(contents_of(reduce(SHAPES.join, list[Type](operands))).but(length=length, integers=None))


_also_on_objects("AddN", _with_other_numbers)
_also_on_objects("ZerosLike", _with_other_numbers)
_also_on_objects("Cast", lambda operands: operands[0])
