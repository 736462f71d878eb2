"""Lists of tensors, and optionals. Neither is ever changed: an op gives another."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import numpy as np

from pyopt.dialects.shared.sizes import spell_shape
from pyopt.dialects.tf.records import record
from pyopt.dialects.tf.semantics.common import ON_OBJECTS
from pyopt.dialects.tf.sizes import Dims, same_shape
from pyopt.ir.types import TensorType
from pyopt.running.arrays import Array, dtype_of, splat
from pyopt.running.errors import Undefined, undefined_if
from pyopt.running.meanings import exact
from pyopt.running.state import reserve, spend
from pyopt.running.values import ELEMENTS_PER_STEP, holds_objects


@dataclass(frozen=True)
class TensorList:
    items: tuple[Any, ...]
    """None for one that is not set."""
    declared: Dims
    limit: int = -1
    shape = ()

    def holding(self, items: Sequence[Any]) -> TensorList:
        spend(len(items) // ELEMENTS_PER_STEP)
        undefined_if(0 <= self.limit < len(items), f"its list may have only {self.limit} elements")
        return replace(self, items=tuple(items))

    def admit(self, item: Any) -> Any:
        same_shape(self.declared, item.shape)
        return item

    def place(self, index: Any) -> int:
        undefined_if(not 0 <= int(index) < len(self.items), f"has the index {index} for {len(self.items)} elements")
        return int(index)

    def zeros(self, asked: Dims, type_: TensorType, others: Sequence[Any]) -> Any:
        """For an element that is not set. The `others` may tell its shape."""
        undefined_if(holds_objects(type_), "it reads an element that is not set")
        shape = same_shape(self.declared, asked)
        if shape is None or None in shape:
            shape = same_shape(shape, *[item.shape for item in others if item is not None])
        if shape is None or None in shape:
            raise Undefined("it needs the shape of an element that is not set, and nothing tells that")
        return splat(0, reserve([size or 0 for size in shape]), type_.element)

    def stacked(self, items: Sequence[Any], asked: Array, type_: TensorType) -> Array:
        if items and all(item is not None for item in items):
            same_shape(_declared(asked), *{item.shape for item in items})
            return np.stack(items)
        blank = self.zeros(_declared(asked), type_, items)
        reserve([len(items), *blank.shape])
        return np.stack([blank if item is None else item for item in items]) if items else blank[None][:0]

    def __add__(self, other: TensorList) -> TensorList:
        undefined_if(len(self.items) != len(other.items), "its lists differ in length")
        return TensorList(tuple(map(_sum, self.items, other.items)), same_shape(self.declared, other.declared))

    def zeroed(self) -> TensorList:
        return self.holding([None if item is None else zeros_like(item) for item in self.items])


@dataclass(frozen=True)
class Optional:
    items: tuple[Any, ...] | None = None
    shape = ()

    def __add__(self, other: Optional) -> Optional:
        undefined_if((self.items is None) != (other.items is None), "only one of its optionals has a value")
        return self if self.items is None else Optional(tuple(map(_sum, self.items, other.items or ())))

    def zeroed(self) -> Optional:
        return self if self.items is None else Optional(tuple(map(zeros_like, self.items)))


def _sum(a: Any, b: Any) -> Any:
    if a is None or b is None:
        return b if a is None else a
    same_shape(a.shape, b.shape)
    return a + b if isinstance(a, TensorList | Optional) else np.asarray(a + b)


def zeros_like(value: Any) -> Any:
    if isinstance(value, TensorList | Optional):
        return value.zeroed()
    return np.broadcast_to(np.zeros((), value.dtype), value.shape)


def _declared(shape: Array) -> Dims:
    undefined_if(not shape.ndim and shape != -1, "a scalar for a shape must be -1")
    return tuple([None if size < 0 else size for size in shape.tolist()]) if shape.ndim else None


def _unset(count: Any) -> tuple[None, ...]:
    return (None,) * reserve([count])[0]


def _rows(tensor: Array) -> list[Array]:
    undefined_if(not tensor.ndim, "its tensor has no rows")
    return [tensor[index, ...] for index in range(reserve(tensor.shape[:1])[0])]


# Making lists


@record("EmptyTensorList").evaluate
def empty(element_shape: Array, max_num_elements: Array) -> TensorList:
    return TensorList((), _declared(element_shape), int(max_num_elements))


@record("TensorListReserve").evaluate
def reserved(element_shape: Array, num_elements: Array) -> TensorList:
    return TensorList(_unset(num_elements), _declared(element_shape))


@record("TensorListFromTensor").evaluate
def from_tensor(tensor: Array, element_shape: Array) -> TensorList:
    same_shape(declared := _declared(element_shape), tensor.shape[1:])
    return TensorList(tuple(_rows(tensor)), declared)


@record("TensorListScatter").evaluate
@record("TensorListScatterV2").evaluate
def scattered(tensor: Array, indices: Array, element_shape: Array, num_elements: Any = -1) -> TensorList:
    undefined_if(0 <= num_elements <= indices.max(initial=-1), f"has an index beyond its {num_elements} elements")
    return scatter(TensorList(_unset(max(num_elements, 0)), _declared(element_shape)), tensor, indices)


@record("TensorListSplit").evaluate
def split(tensor: Array, element_shape: Array, lengths: Array) -> TensorList:
    undefined_if((lengths < 0).any() or lengths.sum() != len(tensor), f"cannot cut {len(tensor)} rows into {lengths}")
    declared = _declared(element_shape)
    same_shape(declared and declared[1:], tensor.shape[1:])
    return TensorList(tuple(np.split(tensor, np.cumsum(lengths))[:-1]), declared)


# Changing them


@record("TensorListSetItem").evaluate
def set_item(handle: TensorList, index: Array, item: Any, resize_if_index_out_of_bounds: bool) -> TensorList:
    if resize_if_index_out_of_bounds and index >= len(handle.items):
        handle = resize(handle, index + 1)
    place = handle.place(index)
    return handle.holding((*handle.items[:place], handle.admit(item), *handle.items[place + 1 :]))


@record("TensorListScatterIntoExistingList").evaluate
def scatter(handle: TensorList, tensor: Array, indices: Array) -> TensorList:
    rows = _rows(tensor)
    undefined_if(indices.shape != (len(rows),), f"has {spell_shape(indices.shape)} indices for {len(rows)} rows")
    undefined_if(indices < 0, "has a negative index")
    items = list(resize(handle, max(len(handle.items), indices.max(initial=-1) + 1)).items)
    for index, row in zip(indices.tolist(), rows, strict=True):
        items[index] = handle.admit(row)
    return handle.holding(items)


@record("TensorListResize").evaluate
def resize(handle: TensorList, size: Any) -> TensorList:
    return handle.holding((*handle.items, *_unset(size))[: int(size)])


record("TensorListPushBack").evaluate(lambda handle, item: handle.holding((*handle.items, handle.admit(item))))


@record("TensorListPopBack").evaluate
def pop_back(handle: TensorList, element_shape: Array, item: TensorType) -> list[Any]:
    undefined_if(not handle.items, "its list is empty")
    last = handle.items[-1]
    return [
        handle.holding(handle.items[:-1]),
        handle.zeros(_declared(element_shape), item, ()) if last is None else last,
    ]


# Reading them

record("TensorListLength").evaluate(lambda handle: len(handle.items))


@record("TensorListElementShape").evaluate
def element_shape(handle: TensorList) -> Array:
    return np.array(-1 if handle.declared is None else [-1 if size is None else size for size in handle.declared])


@record("TensorListGetItem").evaluate
def get_item(handle: TensorList, index: Array, element_shape: Array, item: TensorType) -> Any:
    found = handle.items[handle.place(index)]
    return handle.zeros(_declared(element_shape), item, handle.items) if found is None else found


@record("TensorListGather").evaluate
def gather(handle: TensorList, indices: Array, element_shape: Array, values: TensorType) -> Array:
    return handle.stacked([handle.items[handle.place(index)] for index in indices.ravel()], element_shape, values)


@record("TensorListStack").evaluate
def stack(handle: TensorList, element_shape: Array, num_elements: int, tensor: TensorType) -> Array:
    undefined_if(num_elements not in (-1, len(handle.items)), f"its list has {len(handle.items)} elements")
    return handle.stacked(handle.items, element_shape, tensor)


@record("TensorListConcatV2").evaluate
def concat(handle: TensorList, element_shape: Array, leading_dims: Array, tensor: TensorType) -> list[Any]:
    """An element that is not set has the rows that `leading_dims` says, unless its shape must come from the others."""
    asked, given = same_shape(handle.declared, _declared(element_shape)), [i for i in handle.items if i is not None]
    undefined_if(asked == () or any(not item.ndim for item in given), "its elements are scalars")
    rest, firsts = same_shape(asked and asked[1:], *{item.shape[1:] for item in given}), {len(item) for item in given}
    usual = asked[0] if asked else None
    if usual is None and len(firsts) == 1 and (asked is None or None in asked[1:]):
        usual = firsts.pop()
    free, items = TensorList((), None), list(handle.items)
    for index in [index for index, item in enumerate(items) if item is None]:
        rows = leading_dims[index] if usual is None and index < len(leading_dims) else usual
        items[index] = free.zeros(None if rest is None else (rows, *rest), tensor, ())
    if not items:
        return [free.zeros(None if rest is None else (0, *rest), tensor, ()), np.zeros(0, np.int64)]
    return [np.concatenate(items, dtype=dtype_of(tensor.element)), np.array(list(map(len, items)))]


# Optionals

record("OptionalNone").evaluate(lambda: Optional())
record("OptionalFromValue").evaluate(lambda *components: Optional(components))
record("OptionalHasValue").evaluate(exact(lambda optional: optional.items is not None))


@record("OptionalGetValue").evaluate
def get_value(optional: Optional) -> list[Any]:
    undefined_if(optional.items is None, "its optional has no value")
    return list(optional.items or ())


ON_OBJECTS[record("AddN")] = lambda *operands: reduce(_sum, operands)
ON_OBJECTS[record("ZerosLike")] = zeros_like
ON_OBJECTS[record("Cast")] = lambda x: x
