"""Tensors as NumPy arrays: their dtypes, conversions between those, and splats.

An integer of an odd width is held, extended, in the next larger dtype. What no dtype holds is an array of objects:
of `int` above 64 bits, and of `ExactFloat` for `tf32`, `f80` and `f128`. An element that is a vector has a
structured dtype, so that an op which only moves elements needs to know nothing of it.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any, TypeAlias

import numpy as np

from pyopt.ir.floats import FORMATS
from pyopt.ir.operations import Operation
from pyopt.ir.types import F32, F64, I1, ComplexType, FloatType, IndexType, IntegerType, Type, VectorType
from pyopt.running.errors import RunError, Undefined, Unsupported
from pyopt.running.exact_floats import ExactFloat
from pyopt.running.state import current, reserve

Array: TypeAlias = "np.ndarray[Any, Any]"
Dtype: TypeAlias = "np.dtype[Any]"

_FLOATS = {"f16": "float16", "f32": "float32", "f64": "float64"}
_COMPLEX = {F32: np.complex64, F64: np.complex128}
_OBJECT = np.dtype(object)
_LANES = "lanes"
_WHOLE_WIDTHS = (1, 2, 4, 8, 16, 32, 64)


def _narrow_dtype(name: str) -> Dtype:
    """Importing `ml_dtypes` takes longer than most runs do, so it waits for a type that NumPy lacks."""
    import ml_dtypes

    return np.dtype(getattr(ml_dtypes, name, object))


@cache
def dtype_of(element: Type) -> Dtype:
    if isinstance(element, IntegerType | IndexType):
        prefix = "u" * (getattr(element, "signedness", "") == "u")
        if element.width in (1, 2, 4):
            return np.dtype(bool) if element.width == 1 else _narrow_dtype(f"{prefix}int{element.width}")
        size = next((size for size in (8, 16, 32, 64) if size >= element.width), None)
        return np.dtype(f"{prefix}int{size}") if size else _OBJECT
    if isinstance(element, FloatType):
        if (name := element.name) in _FLOATS:
            return np.dtype(_FLOATS[name])
        return _narrow_dtype("bfloat16" if name == "bf16" else f"float{name[1]}_{name[2:].lower()}")
    if isinstance(element, ComplexType) and element.element in _COMPLEX:
        return np.dtype(_COMPLEX[element.element])
    if isinstance(element, VectorType) and not element.scalable:
        return np.dtype([(_LANES, dtype_of(element.element), reserve([size or 0 for size in element.shape or ()]))])
    if (plain := element.stands_for()) is not element:
        return dtype_of(plain)
    raise Unsupported(f"pyopt does not compute with elements of type '{element}'")


@cache
def element_of(dtype: Dtype) -> Type:
    """The usual element type of a dtype. A signed integer is signless."""
    if dtype.names:
        return VectorType(dtype[_LANES].shape, element_of(dtype[_LANES].base))
    if dtype.kind in "bc":
        return I1 if dtype.kind == "b" else ComplexType(element_of(np.finfo(dtype).dtype))
    if "int" in dtype.name:
        prefix, _, width = dtype.name.partition("int")
        return IntegerType(int(width), "u" if prefix else "")
    for element in map(FloatType, [*_FLOATS, *FORMATS]):
        if dtype_of(element) == dtype != _OBJECT:
            return element
    raise Unsupported(f"MLIR has no counterpart of NumPy's {dtype}")


def is_standard(dtype: Dtype) -> bool:
    """Whether NumPy itself has the dtype, so that a `.npy` file can name it."""
    return dtype.type.__module__ == "numpy"


def is_odd(element: Type) -> bool:
    """Whether its dtype holds more values than the integer type has."""
    return isinstance(element, IntegerType) and element.width not in _WHOLE_WIDTHS


@cache
def plain_dtype(element: Type) -> Dtype | None:
    """Its dtype, if any array of that holds only values of `element`."""
    return None if is_odd(element) or (dtype := dtype_of(element)).hasobject else dtype


@cache
def working_dtype(dtype: Dtype) -> Dtype:
    """The one to compute in: `float32` for narrower floats, and a byte for narrower integers."""
    if is_narrow_float(dtype):
        return np.dtype(np.float32)
    if "int" in dtype.name and dtype.itemsize == 1:
        return np.dtype(np.uint8 if dtype.name[0] == "u" else np.int8)
    return dtype


@cache
def is_narrow_float(dtype: Dtype) -> bool:
    return "float" in dtype.name and dtype.itemsize < 4


def widened(array: Array) -> Array:
    """The same numbers in their `working_dtype`."""
    dtype = working_dtype(array.dtype)
    return array if dtype == array.dtype else keeping_splats(array, lambda stored: stored.astype(dtype))


def unpacked(array: Array) -> Array:
    """A view in which the axes of elements that are vectors follow the array's own."""
    return array[_LANES] if array.dtype.names else array


def each(function: Callable[..., Any], *operands: Any) -> Array:
    """Apply a Python function to each element, which gives an array of objects."""
    return np.asarray(np.frompyfunc(function, len(operands), 1)(*operands), dtype=object)


def each_float(function: Callable[[float], float], array: Array) -> Array:
    """Apply a function of `math` that NumPy lacks."""
    return np.fromiter(map(function, array.ravel().tolist()), np.float64, array.size).reshape(array.shape)


# Splats


def compact(array: Array) -> Array:
    """A view in which each dimension that only repeats has size 1. It broadcasts back to `array`."""
    if 0 not in array.strides:
        return array
    return array[tuple([slice(None) if stride else slice(1) for stride in array.strides])]


def is_splat(array: Array) -> bool:
    """Whether one element is stored for all."""
    return compact(array).size == 1


def keeping_splats(array: Array, change: Callable[[Array], Array]) -> Array:
    """Apply an elementwise `change` only to the elements that are stored."""
    return np.broadcast_to(change(compact(array)), array.shape) if 0 in array.strides else change(array)


@lru_cache(maxsize=1024)
def _stretched(sizes: tuple[int, ...], shape: tuple[int, ...], itemsize: int) -> tuple[int, ...]:
    """The strides under which a contiguous array of those `sizes` has that shape."""
    strides = [itemsize * math.prod(sizes[axis + 1 :]) * (size > 1) for axis, size in enumerate(sizes)]
    if np.broadcast_shapes(sizes, shape) != shape:
        raise ValueError(f"the shape {list(sizes)} does not broadcast to {list(shape)}")
    return (0,) * (len(shape) - len(sizes)) + tuple(strides)


def broadcast(array: Array, shape: Sequence[int]) -> Array:
    """`np.broadcast_to` in a third of the time."""
    dtype = array.dtype
    if not (array.flags.c_contiguous and array.size and dtype.isbuiltin == 1) or dtype.hasobject:
        return np.broadcast_to(array, shape)
    view: Array = np.ndarray(shape, dtype, array, 0, _stretched(array.shape, tuple(shape), dtype.itemsize))
    view.setflags(write=False)
    return view


def splat(value: Any, shape: Sequence[int], element: Type) -> Array:
    return broadcast(convert(value, element), tuple(map(int, shape)))


def unspecified(shape: Sequence[int], element: Type) -> Array:
    """Contents that the program must not depend on. A fold declines, and `--check-passes` does not compare them."""
    choices, dtype = current().choose(), dtype_of(element)
    if isinstance(element, VectorType):
        lanes = dtype[_LANES].shape
        return splat(unspecified(lanes, element.element), reserve([*shape, *lanes])[: len(shape)], element)
    integer = choices.integer & 1 if dtype.kind == "b" else choices.integer
    return splat(integer if isinstance(element, IntegerType | IndexType) else choices.real, reserve(shape), element)


def left_open(result: Any, where: Any, usual: Any, fault: tuple[Operation, str] | None = None) -> Any:
    """`result`, but `usual` where each implementation may choose. Those elements are as `unspecified` ones.

    With a `fault`, it is an error at that op if the results of the run depend on them.
    """
    if not where.any():
        return result
    choices = current().choose()
    if fault:
        current().suspect(RunError.at(fault[0], Undefined(fault[1])))
    other = choices.real if result.dtype.kind in "fc" else choices.integer
    return np.where(where, np.asarray(usual if choices.is_usual else other).astype(result.dtype), result)


# Conversions


def convert(value: Any, element: Type) -> Array:
    """An array of `element`. Floats round to nearest, integers wrap, and a float loses its fraction."""
    if type(value) is np.ndarray and value.dtype is plain_dtype(element):
        return value
    array, dtype = np.asarray(value), dtype_of(element)
    if array.dtype == dtype != _OBJECT and not is_odd(element):
        return array
    if dtype.names or array.dtype.names:
        return _repacked(unpacked(array), element)
    return keeping_splats(array, lambda stored: _convert(widened(stored), element.stands_for(), dtype))


def _repacked(scalars: Array, element: Type) -> Array:
    """A copy. For an `element` that is a vector, the last axes become its own."""
    if not isinstance(element, VectorType):
        return convert(scalars.copy(), element)
    dtype = dtype_of(element)
    packed = np.empty(scalars.shape[: max(scalars.ndim - dtype[_LANES].ndim, 0)], dtype)
    packed[_LANES] = convert(scalars, element.element)
    return packed


def _convert(array: Array, element: Any, dtype: Dtype) -> Array:
    if array.dtype.kind == "c" and dtype.kind != "c":
        array = array.real
    if dtype.kind == "b":
        return np.asarray(array != 0)
    if isinstance(element, IntegerType | IndexType):
        return _to_integers(array, element, dtype)
    if isinstance(element, FloatType) and _OBJECT in (array.dtype, dtype):
        exact = each(lambda number: ExactFloat.nearest(number, element.format), array)
        return exact if dtype == _OBJECT else from_bits(each(lambda number: number.bits, exact), element)
    if dtype.itemsize < 4 and array.dtype.itemsize > 2 and array.dtype != np.float32:
        array = _rounded_to_odd(array)
    return array.astype(dtype)


def _rounded_to_odd(array: Array) -> Array:
    """As `float32`, with the last bit set where that is inexact, so that rounding it further rounds only once."""
    wide = _in_53_bits(array) if array.dtype.kind in "iu" and array.itemsize == 8 else array.astype(np.float64)
    near = wide.astype(np.float32)
    inexact = np.isfinite(near) & (near != wide)
    toward_zero = near.view(np.uint32) - (inexact & (abs(near) > abs(wide)))
    return np.asarray(toward_zero | inexact).view(np.float32)


def _in_53_bits(integers: Array) -> Array:
    """As `float64`. Of one that is too large for that, bit 11 stands for all the low bits."""
    sticky = (integers & 0x7FF != 0).astype(integers.dtype) << 11
    wide = integers.astype(np.float64)
    return np.where(abs(wide) < 2.0**53, wide, (integers >> 11 << 11 | sticky).astype(np.float64))


def _to_integers(array: Array, element: Any, dtype: Dtype) -> Array:
    width, is_unsigned = element.width, getattr(element, "signedness", "") == "u"
    if _OBJECT in (array.dtype, dtype):
        half = 0 if is_unsigned else 1 << width >> 1
        array = each(lambda number: (int(number) + half) % (1 << width) - half, array)
    elif array.dtype.kind == "f":  # The upper half of `ui64`, also as the bits of an `i64`, needs the other cast.
        array = np.where(array >= 2.0**63, array.astype(np.uint64).view(np.int64), array.astype(np.int64))
    if dtype == _OBJECT:
        return array
    array = array.astype(working_dtype(dtype))
    if spare := 8 * dtype.itemsize - width:
        array = np.asarray(array << spare >> spare)
    return array.astype(dtype, copy=False)


def with_sign_of(array: Array, element: Type) -> Array:
    """Integers that are as wide as `element`, read as that is. Any other array is left as it is."""
    is_alike = array.dtype.name.lstrip("u") == dtype_of(element).name.lstrip("u") and "int" in array.dtype.name
    return convert(array, element) if is_alike else array


def as_signed(array: Array) -> Array:
    """Integers as ones that NumPy computes with. `true` is -1."""
    return np.asarray(-array.astype(np.int8)) if array.dtype.kind == "b" else widened(array)


def as_unsigned(array: Array, width: int) -> Array:
    array = as_signed(np.asarray(array))
    if array.dtype != _OBJECT:
        array = array.view(f"u{array.dtype.itemsize}")
        if width == 8 * array.dtype.itemsize:
            return array
    return np.asarray(array & ((1 << width) - 1), dtype=array.dtype)


def leading_zeros(array: Array, width: int) -> Any:
    bits = as_unsigned(array, width)
    for distance in (1, 2, 4, 8, 16, 32):
        bits = bits | bits >> distance
    return width - np.bitwise_count(bits)


def unbounded(array: Array) -> Array:
    """Integers in a dtype in which no sum or product of two of them wraps."""
    is_small = array.dtype != _OBJECT and (not array.size or max(-int(array.min()), int(array.max())) <= 2**31)
    return array.astype(np.int64 if is_small else object)


def to_bits(array: Array, element: Any) -> Array:
    """The bit patterns of integers or floats, as unsigned integers."""
    if not isinstance(element, FloatType):
        return as_unsigned(array, element.width)
    return each(lambda number: number.bits, array) if array.dtype == _OBJECT else array.view(f"u{array.dtype.itemsize}")


def from_bits(bits: Any, element: Type) -> Array:
    dtype = dtype_of(element)
    if not isinstance(element, FloatType):
        return convert(bits & 1 if dtype.kind == "b" else bits, element)
    if dtype == _OBJECT:
        return each(lambda pattern: ExactFloat(pattern, element.format), bits)
    return np.asarray(bits).astype(f"u{dtype.itemsize}", copy=False).view(dtype)


# What NumPy's own functions do differently


def limits_of(array: Array) -> tuple[Any, Any]:
    """The least and the greatest number of its dtype."""
    return (-np.inf, np.inf) if array.dtype.kind == "f" else (np.iinfo(array.dtype).min, np.iinfo(array.dtype).max)


def _extreme(a: Any, b: Any, largest: bool) -> Any:
    if a.dtype == _OBJECT and a.size and type(a.flat[0]) is ExactFloat:
        return each(lambda x, y: x.extreme(y, largest=largest), a, b)
    chosen = np.maximum(a, b) if largest else np.minimum(a, b)
    if a.dtype.kind in "biucO" or not (ties := a == b).any():
        return chosen
    return np.where(ties, np.where(np.signbit(a) == largest, b, a), chosen)[()]


def maximum(a: Any, b: Any) -> Any:
    """-0 is below +0, and NaN wins."""
    return _extreme(a, b, True)


def minimum(a: Any, b: Any) -> Any:
    return _extreme(a, b, False)


def remainder(a: Any, b: Any) -> Any:
    """With the sign of `a`."""
    if _OBJECT not in (a.dtype, b.dtype):
        return np.fmod(a, b)
    return each(lambda x, y: x.fmod(y) if type(x) is ExactFloat else abs(x) % abs(y) * (-1 if x < 0 else 1), a, b)


def fits(array: Array, lowest: int, end: int) -> Any:
    """Whether the integer part of each float is in a range, whose bounds are zero or powers of two."""
    if array.dtype == _OBJECT:
        return each(lambda number: lowest - 1 < number < end, array).astype(bool)
    whole = np.trunc(array.astype(np.float64))
    low, high = (math.copysign(math.inf, n > 0 or -1) if abs(n) >> 1023 else float(n) for n in (lowest, end))
    return np.isfinite(whole) & (whole >= low) & (whole < high)
