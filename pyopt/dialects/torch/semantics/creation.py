"""Makes tensors, converts them, and reads numbers and sizes out of them. Every tensor is on one device."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from pyopt.dialects.torch.dtypes import NUMBERS, dtype_named
from pyopt.dialects.torch.scalars import wrapped_index
from pyopt.dialects.torch.semantics.common import Ints, common_dtype, like, moves, state
from pyopt.ir.types import F32, I64, FloatType, IntegerType, Type
from pyopt.running.arrays import Array, convert, element_of, fits, left_open, splat, unspecified, widened
from pyopt.running.errors import Failed, undefined_if
from pyopt.running.meanings import Function, Portable
from pyopt.running.state import current, global_value, reserve

Make = Callable[[Ints, Type], Any]


def generator() -> np.random.Generator:
    """Every run draws the same numbers, which are not PyTorch's."""
    current().forbid_folding("it draws random numbers")
    current().doubt("it draws random numbers")
    source: np.random.Generator = global_value("torch.generator", lambda: np.random.default_rng(0))
    return source


def _own(x: Array, dtype: int | None) -> Type:
    return dtype_named(dtype, element_of(x.dtype))


def _filled(value: Any) -> Make:
    return lambda size, dtype: splat(value, reserve(size), dtype)


def _makers(name: str, make: Make) -> dict[str, Function]:
    """The three ops that make a tensor so: of a size, like another, and of a size with another's dtype."""
    return {
        name: lambda size, dtype, *_: make(size, dtype_named(dtype, F32)),
        f"{name}_like": lambda x, dtype, *_: make(x.shape, _own(x, dtype)),
        f"new_{name}": lambda x, size, dtype, *_: make(size, _own(x, dtype)),
    }


def _uniform(size: Ints, dtype: Type) -> Array:
    """Multiples of a step that every float has, so that none is rounded up to 1."""
    steps = 2 ** getattr(dtype, "format", F32.format).precision
    return convert(generator().integers(steps, size=reserve(size)) / steps, dtype)


def _normal(size: Ints, dtype: Type) -> Array:
    return convert(generator().standard_normal(reserve(size)), dtype)


def _integers(low: int, high: int, size: Ints, dtype: int | None, *_: Any) -> Array:
    return convert(generator().integers(low, high, reserve(size)), dtype_named(dtype, I64))


def _bernoulli(x: Array, p: Any) -> Array:
    return like(generator().random(x.shape) < widened(np.asarray(p)), x)


def _multinomial(weights: Array, count: int, replaces: bool, source: Any) -> Array:
    """The classes race: each arrives after a random time, at a rate that is its weight."""
    rates = widened(weights)[..., None, :]
    undefined_if(
        ~(np.isfinite(rates) & (rates >= 0)) | ~rates.any(-1, keepdims=True), "its weights are no distribution"
    )
    undefined_if(not replaces and count > rates.shape[-1], f"it asks for {count} of {rates.shape[-1]} classes")
    times = (
        generator().exponential(size=reserve([*rates.shape[:-2], count if replaces else 1, rates.shape[-1]])) / rates
    )
    return np.asarray(times.argmin(-1) if replaces else times.argsort(-1)[..., 0, :count])


def _whole_numbers(x: Array, low: int, high: int | None, source: Any) -> Array:
    """Without an end, up to the last that the dtype holds with all before it."""
    element: Any = element_of(x.dtype)
    most = 2 ** (element.format.fraction_bits + 1) if isinstance(element, FloatType) else 1
    most = int(np.iinfo(x.dtype).max) if x.dtype.kind in "iu" else most
    undefined_if(low > (last := most if high is None else high - 1), "its range is empty")
    return like(generator().integers(low, last, x.shape, endpoint=True), x)


@moves("eye.m")
def _eye(rows: int, columns: int, dtype: int | None, *_: Any) -> Array:
    return convert(np.eye(*reserve([rows, columns]), dtype=bool), dtype_named(dtype, F32))


state(_makers("zeros", _filled(0)) | _makers("ones", _filled(1)) | _makers("empty", unspecified))
state(_makers("rand", _uniform) | _makers("randn", _normal), Portable.NEVER)
state(
    {
        "empty.memory_format": lambda size, dtype, *_: unspecified(size, dtype_named(dtype, F32)),
        "empty_strided": lambda size, stride, dtype, *_: unspecified(size, dtype_named(dtype, F32)),
        "new_empty_strided": lambda x, size, stride, dtype, *_: unspecified(size, _own(x, dtype)),
        "full": lambda size, value, dtype, *_: _filled(value)(size, dtype_named(dtype, common_dtype(value))),
        "full_like": lambda x, value, dtype, *_: _filled(value)(x.shape, _own(x, dtype)),
        "new_full": lambda x, size, value, dtype, *_: _filled(value)(size, _own(x, dtype)),
        "fill.Scalar fill.Tensor": lambda x, value: np.broadcast_to(like(value, x), x.shape),
        "zero": lambda x: np.broadcast_to(like(0, x), x.shape),
        "scalar_tensor": lambda value, dtype, *_: convert(value, dtype_named(dtype, F32)),
        "prim::NumToTensor.Scalar": np.asarray,
        "eye": lambda n, *settings: _eye(n, n, *settings),
        "tril_indices": lambda *settings: _triangle(np.tril_indices, *settings),
        "triu_indices": lambda *settings: _triangle(np.triu_indices, *settings),
        "randn.generator": lambda size, source, dtype, *_: _normal(size, dtype_named(dtype, F32)),
        "randint": lambda *settings: _integers(0, *settings),
        "randint.low": _integers,
        "randperm": lambda n, dtype, *_: convert(generator().permutation(*reserve([n])), dtype_named(dtype, I64)),
        "uniform": lambda x, low, high, source: like(generator().uniform(low, high, x.shape), x),
        "normal_functional normal": lambda x, mean, std, source: like(generator().normal(mean, std, x.shape), x),
        "exponential": lambda x, rate, source: like(generator().exponential(1 / rate, x.shape), x),
        "multinomial": _multinomial,
        "random": lambda x, source: _whole_numbers(x, 0, None, source),
        "random.from": _whole_numbers,
        "bernoulli": lambda x, source: _bernoulli(x, x),
        "bernoulli.p bernoulli.Tensor bernoulli.float": lambda x, p, source: _bernoulli(x, p),
    }
)


@moves("resize")
def _resize(x: Array, size: Ints, *_: Any) -> Array:
    count = math.prod(reserve(size))
    rest = [unspecified([count - x.size], element_of(x.dtype))] if count > x.size else []
    return np.concatenate([x.reshape(-1)[:count], *rest]).reshape(size)


@moves("tensor tensor.int tensor.float tensor.bool")
def _tensor(data: Any, dtype: int | None, *_: Any) -> Array:
    array = np.array(data)
    return convert(array, dtype_named(dtype, F32 if array.dtype.kind == "f" else element_of(array.dtype)))


def _triangle(places: Function, rows: int, columns: int, offset: int, dtype: int | None, *_: Any) -> Array:
    reserve([rows, columns])
    return convert(np.stack(places(rows, offset, columns)), dtype_named(dtype, I64))


def _arange(start: Any, end: Any, step: Any, dtype: int | None, *_: Any) -> Array:
    undefined_if(step == 0 or (end - start) * step < 0, f"a step of {step} does not lead from {start} to {end}")
    is_whole = all(isinstance(number, int) for number in (start, end, step))
    (count,) = reserve([-((start - end) // step) if is_whole else math.ceil((end - start) / step)])
    return convert(start + np.arange(count) * step, dtype_named(dtype, I64 if is_whole else F32))


def _linspace(start: Any, end: Any, steps: int, dtype: int | None, *_: Any) -> Array:
    return convert(np.linspace(start, end, reserve([steps])[0]), dtype_named(dtype, F32))


def _hann_window(length: int, periodic: bool, dtype: int | None, *_: Any) -> Array:
    reserve([length])
    return convert(np.hanning(length + (periodic and length > 1))[:length], dtype_named(dtype, F32))


state(
    {
        "arange": lambda end, *settings: _arange(0, end, 1, *settings),
        "arange.start": lambda start, end, *settings: _arange(start, end, 1, *settings),
        "arange.start_step": _arange,
        "prims::iota": lambda length, start, step, dtype, *_: _arange(start, start + length * step, step, dtype),
        "linspace": _linspace,
        "hann_window.periodic": _hann_window,
    },
    Portable.NEVER,
)


def _to(x: Array, dtype: Type, copy: bool = False) -> Array:
    """A float that the integer type cannot hold gives what the target chooses."""
    if widened(x).dtype.kind == "f" and isinstance(dtype, IntegerType) and dtype.width > 1:
        half = 1 << dtype.width >> 1
        is_outside = ~fits(widened(x), *((0, 2 * half) if dtype.signedness == "u" else (-half, half)))
        return np.array(left_open(convert(x, dtype), is_outside, convert(x, dtype)))
    return convert(x, dtype).copy() if copy else convert(x, dtype)


def _number(x: Array) -> Any:
    undefined_if(x.size != 1, f"a tensor of {x.size} elements is no number")
    return widened(x).item()


state(
    {
        "to.dtype": lambda x, dtype, non_blocking, copy, *_: _to(x, _own(x, dtype), copy),
        "to.dtype_layout": lambda x, dtype, *settings: _to(x, _own(x, dtype), settings[4]),
        "to.device to.prim_Device": lambda x, device, dtype, non_blocking, copy, *_: _to(x, _own(x, dtype), copy),
        "to.other": lambda x, other, non_blocking, copy, *_: _to(x, element_of(other.dtype), copy),
        "_to_copy prims::convert_element_type": lambda x, dtype, *_: _to(x, _own(x, dtype)),
        "type_as": lambda x, other: _to(x, element_of(other.dtype)),
        "_cast_Float": lambda x, non_blocking: _to(x, F32),
        "_cast_Long": lambda x, non_blocking: _to(x, I64),
        "copy": lambda x, source, non_blocking: np.broadcast_to(_to(source, element_of(x.dtype)), x.shape),
        "item ScalarImplicit _local_scalar_dense": _number,
        "Int.Tensor IntImplicit": lambda x: int(_number(x)),
        "Float.Tensor FloatImplicit": lambda x: float(_number(x)),
        "Bool.Tensor": lambda x: bool(_number(x)),
        "size": lambda x: list(x.shape),
        "size.int sym_size.int": lambda x, dim: x.shape[wrapped_index(dim, x.ndim)],
        "_shape_as_tensor": lambda x: np.array(x.shape, np.int64),
        "sym_stride.int": lambda x, dim: math.prod(x.shape[wrapped_index(dim, x.ndim) + 1 :]),
        "sym_storage_offset prim::layout": lambda x: 0,
        "sym_is_contiguous": lambda x, memory_format: memory_format == 0,
        "numel sym_numel": np.size,
        "dim": np.ndim,
        "len.Tensor": len,
        "is_floating_point": lambda x: widened(x).dtype.kind == "f",
        "prim::dtype": lambda x: NUMBERS[element_of(x.dtype)],
        "prim::device": lambda x: "cpu",
    }
)


@moves("_assert_tensor_metadata")
def _assert_metadata(x: Array, size: Ints | None, stride: Ints | None, dtype: int | None, *_: Any) -> None:
    if (size is not None and list(size) != list(x.shape)) or _own(x, dtype) is not element_of(x.dtype):
        raise Failed(f"its tensor has the shape {list(x.shape)} and the dtype '{element_of(x.dtype)}'")
