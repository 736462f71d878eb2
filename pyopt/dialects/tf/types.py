"""What pyopt reads from TensorFlow's types, which it otherwise keeps as text."""

from __future__ import annotations

from pyopt.ir.opaque import OpaqueAttr, OpaqueType
from pyopt.ir.types import Shape, TensorType, Type, element_type


def shape_attribute(shape: Shape) -> OpaqueAttr:
    return OpaqueAttr("tf_type", (f"shape<{'x'.join(['?' if size is None else str(size) for size in shape])}>",))


def is_reference(type_: Type) -> bool:
    """Whether the elements are of a type like `!tf_type.f32ref`."""
    element = element_type(type_)
    return isinstance(element, OpaqueType) and element.dialect in ("tf_type", "tf") and element.text.endswith("ref")


def are_broadcastable(a: Type, b: Type) -> bool:
    """False only where that is sure: TensorFlow's own element types have variants that count as the same."""
    first, second = element_type(a), element_type(b)
    if first is not second and not isinstance(first, OpaqueType) and not isinstance(second, OpaqueType):
        return False
    if not isinstance(a, TensorType) or not isinstance(b, TensorType):
        return True
    pairs = zip(reversed(a.shape or ()), reversed(b.shape or ()), strict=False)
    return all(x == y or x in (1, None) or y in (1, None) for x, y in pairs)
