"""Turns attributes into values and back, and makes what an `evaluate` returns a value of its result's type."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from pyopt.ir.attributes import ArrayAttr, Attribute, FloatAttr, IntegerAttr
from pyopt.ir.elements import (
    DenseElementsAttr,
    DenseResourceAttr,
    ElementsAttr,
    SparseElementsAttr,
    element_size,
    is_boolean,
    scalar_size,
    unpack,
)
from pyopt.ir.types import ComplexType, FloatType, MemRefType, ShapedType, TensorType, Type, VectorType, plain_type
from pyopt.running.arrays import Array, compact, convert, dtype_of, from_bits, plain_dtype, to_bits
from pyopt.running.errors import Poisoned, Undefined, Unsupported
from pyopt.running.scalars import is_integer, wrapping
from pyopt.running.state import reserve, spend
from pyopt.running.weights import is_elided, made_up

TOKEN = "token"
ELEMENTS_PER_STEP = 512
_MACHINE_SIZES = (1, 2, 4, 8)


def holds_objects(type_: Type) -> bool:
    """Whether it is a tensor of handles, lists, strings or the like."""
    return isinstance(type_, ShapedType) and getattr(type_.element, "is_object", False)


def to_array(constant: ElementsAttr) -> Array:
    """A read-only array. It shares the constant's bytes where it can, and a splat has zero strides."""
    type_ = constant.type
    shape: Any = type_.shape
    if isinstance(constant, SparseElementsAttr) and isinstance(constant.values, DenseElementsAttr):
        array = np.zeros(reserve(shape), dtype_of(type_.element))
        if constant.indices.type.element_count:
            array[tuple(to_array(constant.indices).reshape(-1, len(shape)).T)] = to_array(constant.values)
        return array
    dtype_of(type_.element)
    if isinstance(constant, DenseResourceAttr) and is_elided(constant):
        return made_up(constant)
    if not isinstance(constant, DenseElementsAttr | DenseResourceAttr) or (data := _stored(constant)) is None:
        raise Unsupported("the file does not give the elements of its constant")
    size, count = element_size(type_.element), type_.element_count or 0
    if len(data) == size and count != 1 and isinstance(constant, DenseElementsAttr):
        return np.broadcast_to(_decoded(data, type_.element)[0, ...], shape)
    if len(data) != size * count:
        raise Unsupported(f"the {len(data)} bytes of its constant do not fit '{type_}'")
    return _decoded(data, type_.element).reshape(shape)


def _stored(constant: DenseElementsAttr | DenseResourceAttr) -> Any:
    return constant.buffer if isinstance(constant, DenseElementsAttr) else constant.resource.blob.data


def _decoded(data: bytes, element: Any) -> Array:
    dtype, size = dtype_of(element), scalar_size(element)
    if dtype.kind == "c" or (element.width == 8 * size == 8 * dtype.itemsize and not dtype.hasobject):
        return np.frombuffer(data, dtype)
    if size in _MACHINE_SIZES:
        return from_bits(np.frombuffer(data, f"u{size}"), element)
    return from_bits(np.array(unpack(data, element), dtype=object), element)


def to_elements(array: Array, type_: ShapedType) -> DenseElementsAttr:
    """The constant of a static type. An array with zero strides is not expanded if it is a splat."""
    element: Any = type_.element
    stored = compact(array)
    array = convert(stored if stored.size == 1 else array, element)
    if isinstance(element, ComplexType):
        return DenseElementsAttr(type_, array.tobytes())
    bits, size = to_bits(array, element), scalar_size(element)
    if size in _MACHINE_SIZES:
        return DenseElementsAttr(type_, bits.astype(f"u{size}", copy=False).tobytes())
    return DenseElementsAttr.of(type_, bits.ravel().tolist())


def from_attribute(constant: Attribute, type_: Type) -> Any:
    """The value of a constant. An attribute that is no number or tensor stands for itself."""
    type_ = plain_type(type_)
    if isinstance(constant, IntegerAttr):
        return bool(constant.value) if is_boolean(constant.type) else constant.value
    if isinstance(constant, FloatAttr):
        return from_bits(constant.bits, constant.type)[()]
    if holds_objects(type_):
        return constant
    if isinstance(constant, ElementsAttr):
        return to_array(constant)
    if isinstance(constant, ArrayAttr) and isinstance(type_, ComplexType):
        parts = [from_attribute(part, type_.element) for part in constant.elements]
        return np.array(parts).view(dtype_of(type_))[0]
    if isinstance(type_, ShapedType | FloatType | ComplexType) or is_integer(type_):
        raise Unsupported(f"pyopt does not know the value of {constant}")
    return constant


def to_attribute(value: Any, type_: Type) -> Attribute | None:
    """The constant for a value, with a static shape even if `type_` has none. None if no attribute says it."""
    type_ = plain_type(type_)
    if is_integer(type_):
        return IntegerAttr(int(value), type_)
    if isinstance(type_, FloatType):
        return FloatAttr(int(to_bits(convert(value, type_), type_)[()]), type_)
    if isinstance(type_, ComplexType):
        parts: Any = [to_attribute(part, type_.element) for part in (value.real, value.imag)]
        return ArrayAttr(tuple(parts))
    if isinstance(type_, TensorType | VectorType) and not holds_objects(type_):
        return to_elements(value, TensorType(value.shape, type_.element) if type_.element_count is None else type_)
    return value if isinstance(value, Attribute) else None


def spell_shape(shape: Sequence[int]) -> str:
    return f"[{', '.join(map(str, shape))}]"


def unnested(type_: Type) -> Type:
    """A tensor or memref of vectors as a caller gives and gets it: a tensor in which their axes follow its own."""
    if not isinstance(type_, ShapedType) or not isinstance(lanes := type_.element, VectorType):
        return type_
    return TensorType(None if type_.shape is None else type_.shape + (lanes.shape or ()), lanes.element)


def has_shape(shape: Sequence[int], type_: ShapedType) -> bool:
    stated = type_.shape
    return stated is None or (len(stated) == len(shape) and all(n in (None, m) for n, m in zip(stated, shape)))  # noqa: B905


def holder(type_: Type, in_lanes: bool = False) -> Callable[[Any], Any]:
    """What makes a result a value of `type_`. `in_lanes`, a scalar or a tensor of rank 0 is an array of any shape."""
    type_ = plain_type(type_)
    if isinstance(type_, ShapedType) and not (isinstance(type_, MemRefType) or in_lanes or holds_objects(type_)):
        return _tensor_holder(type_)
    element = type_.element if isinstance(type_, TensorType) else type_
    if not (isinstance(element, FloatType | ComplexType) or is_integer(element)):
        return lambda value: value
    if in_lanes:
        return lambda value: value if type(value) is Poisoned else convert(value, element)
    if is_integer(element):
        wrap = wrapping(element)
        return lambda value: value if type(value) is Poisoned else wrap(int(value))
    kind = dtype_of(element).type
    return lambda value: value if type(value) is kind or type(value) is Poisoned else convert(value, element)[()]


@lru_cache(maxsize=1024)
def _tensor_holder(type_: ShapedType) -> Callable[[Any], Any]:
    shape, element = type_.shape, type_.element
    dtype = plain_dtype(element)

    def hold(value: Any) -> Any:
        if type(value) is not np.ndarray or value.dtype is not dtype:
            if type(value) is Poisoned:
                return value
            reserve(np.shape(value))
            value = convert(value, element)
        if value.shape != shape:
            if not has_shape(value.shape, type_):
                raise Undefined(f"a result has the shape {spell_shape(value.shape)}, but the type '{type_}'")
            reserve(value.shape)
            spend(value.size // ELEMENTS_PER_STEP)
        return value

    return hold
