"""The elements of a small tensor of integers, such as a shape, as far as they are known."""

from __future__ import annotations

from collections.abc import Callable

from pyopt.ir.attributes import Attribute
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.types import INDEX, IntegerType, ShapedType, TensorType, Type
from pyopt.ir.values import Value

Integers = tuple[int | None, ...]
"""In row-major order, with None for one that is not known."""
IntegersOf = Callable[[Value], Integers | None]

MAX_LISTED = 1 << 24
MAX_SEEN = 256
"""A larger tensor of integers is data, and no shape."""


def is_sizes(type_: Type) -> bool:
    """Whether it is a tensor of so few integers that it may be a part of a computation of shapes."""
    if not isinstance(type_, TensorType) or not isinstance(type_.element, IntegerType):
        return False
    return type_.element_count is not None and type_.element_count <= MAX_SEEN


def integers_in(attribute: Attribute | None) -> tuple[int, ...] | None:
    """Every element of a constant tensor of integers."""
    if not isinstance(attribute, DenseElementsAttr) or (attribute.type.element_count or 0) > MAX_LISTED:
        return None
    if attribute.type.element is not INDEX and not isinstance(attribute.type.element, IntegerType):
        return None
    return tuple(attribute.numbers()) * ((attribute.type.element_count or 0) if attribute.is_splat else 1)


def constant_integers(value: Value) -> tuple[int, ...] | None:
    """The elements of `value`, if it is a constant tensor of integers."""
    return integers_in(value.constant)


def few_integers(value: Value) -> tuple[int, ...] | None:
    """As `constant_integers`, for what may be a shape."""
    count = getattr(value.type, "element_count", None)
    return integers_in(value.constant) if count is not None and count <= MAX_SEEN else None


def nothing_known(value: Value) -> None:
    """For a check that must hold of all ops with the same types."""


def all_known(integers: Integers | None) -> tuple[int, ...] | None:
    known = tuple([number for number in integers or () if number is not None])
    return known if integers is not None and len(known) == len(integers) else None


def or_unknown(integers: Integers | None, type_: ShapedType) -> Integers | None:
    """One entry for each element of `type_`, if their number is known."""
    count = type_.element_count
    return integers if integers is not None or count is None or count > MAX_SEEN else (None,) * count


def in_common(a: Integers | None, b: Integers | None) -> Integers | None:
    """What is known of a value that may hold either."""
    if a is None or b is None or len(a) != len(b):
        return None
    return tuple([m if m == n else None for m, n in zip(a, b, strict=True)])
