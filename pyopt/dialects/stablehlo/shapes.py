"""Tensor types whose sizes may be dynamic or bounded: when two can describe one value, and what both then tell."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from pyopt.definitions.binding import BrokenRule, require
from pyopt.dialects.quant import UniformType
from pyopt.dialects.stablehlo.attributes import Bounds, FutureType
from pyopt.ir.types import Shape, TensorType, TupleType, Type

if TYPE_CHECKING:

    class Tensor(TensorType):
        """A tensor type that a constraint has shown to have a rank."""

        shape: Shape
else:
    Tensor = TensorType


class Dim(NamedTuple):
    """One dimension. Only a dynamic size has a bound."""

    size: int | None
    bound: int | None = None

    @property
    def most(self) -> int | None:
        return self.bound if self.size is None else self.size


def dims_of(type_: TensorType) -> list[Dim]:
    if isinstance(type_.encoding, Bounds) and len(type_.encoding.bounds) == len(type_.shape or ()):
        return list(map(Dim, type_.shape or (), type_.encoding.bounds))
    return list(map(Dim, type_.shape or ()))


def tensor_of(dims: Iterable[Dim], element: Type) -> Tensor:
    listed = list(dims)
    bounds = tuple([bound if size is None else None for size, bound in listed])
    is_bounded = bounds.count(None) < len(bounds)
    return Tensor(tuple([size for size, _ in listed]), element, Bounds(bounds) if is_bounded else None)


def scalar(element: Type) -> Tensor:
    return Tensor((), element)


def is_static(type_: Type) -> bool:
    """Whether the type leaves no size open."""
    if isinstance(type_, TupleType):
        return all(map(is_static, type_.elements))
    if isinstance(type_, FutureType):
        return all(map(is_static, type_.types))
    return not isinstance(type_, TensorType) or type_.element_count is not None


# Compatibility


def _dims_agree(a: Dim, b: Dim) -> bool:
    if a.size is not None and b.size is not None:
        return a.size == b.size
    size, bound = (b.size, a.bound) if a.size is None else (a.size, b.bound)
    return size is None or bound is None or size <= bound


def extents_agree(a: TensorType, b: TensorType) -> bool:
    """Whether some shape fits the sizes and the bounds of both."""
    if a.shape is None or b.shape is None or a.shape == b.shape:
        return True
    return len(a.shape) == len(b.shape) and all(map(_dims_agree, dims_of(a), dims_of(b)))


def elements_agree(a: Type, b: Type) -> bool:
    """Whether they are the same but for scales and zero points: the specification's baseline type."""
    return a is b or (isinstance(a, UniformType) and isinstance(b, UniformType) and a.baseline == b.baseline)


def types_agree(a: Type, b: Type) -> bool:
    if a is b:
        return True
    if isinstance(a, TensorType) and isinstance(b, TensorType):
        return elements_agree(a.element, b.element) and extents_agree(a, b)
    return isinstance(a, TupleType) and isinstance(b, TupleType) and all_agree(a.elements, b.elements)


def all_agree(these: Sequence[Type], those: Sequence[Type]) -> bool:
    return len(these) == len(those) and all(map(types_agree, these, those))


# What several types tell together


def _tightest(dims: Sequence[Dim]) -> Dim:
    size = next((dim.size for dim in dims if dim.size is not None), None)
    return Dim(size, min([dim.bound for dim in dims if dim.bound is not None], default=None))


def common_dims(types: Sequence[TensorType], what: str = "all operands and results") -> list[Dim]:
    """The dimensions of tensors that must have one shape."""
    first, *others = dict.fromkeys(types)
    dims = dims_of(first)
    for other in others:
        if not extents_agree(tensor_of(dims, first.element), other):
            raise BrokenRule(f"requires the same shape for {what}, but got {quoted(types)}")
        dims = [_tightest(pair) for pair in zip(dims, dims_of(other), strict=True)]
    return dims


def can_merge(a: Type, b: Type) -> bool:
    """Whether the shapes in two types agree, whatever their elements are."""
    if isinstance(a, TupleType) and isinstance(b, TupleType):
        return len(a.elements) == len(b.elements) and all(map(can_merge, a.elements, b.elements))
    return extents_agree(a, b) if isinstance(a, TensorType) and isinstance(b, TensorType) else type(a) is type(b)


def most_specific(stated: Type, other: Type) -> Type:
    """`stated`, with the sizes and bounds that only `other` knows. The two must agree in shape."""
    if isinstance(stated, TupleType) and isinstance(other, TupleType):
        return TupleType(tuple(map(most_specific, stated.elements, other.elements)))
    if not (isinstance(stated, TensorType) and isinstance(other, TensorType)):
        return other if isinstance(other, FutureType) else stated
    if other.shape is None:
        return stated
    if stated.shape is None:
        return other.with_element(stated.element)
    merged = tensor_of(common_dims([stated, other]), stated.element)
    if stated.encoding is None or isinstance(stated.encoding, Bounds):
        return merged
    return TensorType(merged.shape, stated.element, stated.encoding)


def least_specific(a: Type, b: Type) -> Type:
    """The type of a value that has either type. The two must agree."""
    if a is b or not (isinstance(a, TensorType) and isinstance(b, TensorType)):
        return a
    dims = [
        x if x == y else Dim(None, None if x.most is None or y.most is None else max(x.most, y.most))
        for x, y in zip(dims_of(a), dims_of(b), strict=True)
    ]
    return tensor_of(dims, a.element)


# Rules that many ops state


def quoted(types: Iterable[Type]) -> str:
    return ", ".join([f"'{type_}'" for type_ in types]) or "nothing"


def require_same_elements(types: Sequence[TensorType], what: str = "all operands and results") -> None:
    if not all(elements_agree(types[0].element, type_.element) for type_ in types):
        raise BrokenRule(f"requires compatible element types for {what}, but got {quoted(types)}")


def require_types(what: str, found: Sequence[Type], wanted: Sequence[Type]) -> None:
    if not all_agree(found, wanted):
        raise BrokenRule(f"expects {what} to be {quoted(wanted)}, but got {quoted(found)}")


def require_length(name: str, items: Sequence[object], count: int, each: str = "dimension of the operand") -> None:
    require(len(items) == count, f"expects {name} to have {count} entries, one for each {each}, but got {len(items)}")


def require_axis(name: str, axis: int, rank: int) -> None:
    require(0 <= axis < rank, f"expects {name} to be in the range [0, {rank}), but got {axis}")


def require_axes(name: str, axes: Sequence[int], rank: int, *, ordered: bool = False) -> None:
    """Distinct dimensions of a tensor of that rank."""
    for axis in axes:
        require_axis(name, axis, rank)
    require(len(set(axes)) == len(axes), f"expects {name} not to repeat a dimension, but got {list(axes)}")
    require(not ordered or list(axes) == sorted(axes), f"expects {name} to be sorted, but got {list(axes)}")
