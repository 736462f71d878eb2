"""The rules for the regions that combine or compare elements."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.definitions.binding import BrokenRule, require
from pyopt.dialects.quant import UniformType
from pyopt.dialects.shared.sizes import shapes_agree, sizes_agree
from pyopt.dialects.stablehlo.common import signature_of
from pyopt.dialects.stablehlo.shapes import Tensor, quoted, require_types, scalar
from pyopt.ir.blocks import Region
from pyopt.ir.types import I1, ComplexType, FloatType, IntegerType, Shape, TensorType, Type


def is_promotable(old: Type, new: Type) -> bool:
    """Whether elements of the type `old` may be combined as `new`. Floats may also be narrowed, as exporters do."""
    if isinstance(old, ComplexType) and isinstance(new, ComplexType):
        return is_promotable(old.element, new.element)
    if isinstance(old, UniformType) and isinstance(new, UniformType):
        return old.expressed is new.expressed and old.width <= new.width
    if isinstance(old, IntegerType) and isinstance(new, IntegerType):
        return old.width <= new.width
    return isinstance(old, FloatType) and isinstance(new, FloatType)


def ranked(what: str, types: Sequence[Type]) -> list[Tensor]:
    tensors = [type_ for type_ in types if isinstance(type_, Tensor) and type_.shape is not None]
    if len(tensors) < len(types):
        raise BrokenRule(f"expects {what} to be ranked tensors, but got {quoted(types)}")
    return tensors


def _is_among(shape: Shape, allowed: Shape) -> bool:
    remaining = iter(allowed)
    return all(any(sizes_agree(size, other) for other in remaining) for size in shape)


def accumulators(
    body: Region, inputs: Sequence[TensorType], initial: Sequence[Tensor] | None = None, allowed: Shape = ()
) -> list[Type]:
    """Check a region that folds the elements of `inputs`, and return the element types that it gives.

    It works on scalars, or on tensors whose dimensions are some of the `allowed` ones.
    """
    taken, given = signature_of(body)
    count = len(inputs)
    require(len(taken) == 2 * count, f"expects its region to take {2 * count} arguments, but it takes {len(taken)}")
    require(len(given) == count, f"expects its region to return {count} values, but it returns {len(given)}")
    results, arguments = ranked("the values that its region returns", given), ranked("its region's arguments", taken)
    require_types("the first half of its region's arguments", arguments[:count], results)
    for index, (result, argument) in enumerate(zip(results, arguments[count:], strict=True)):
        is_float = isinstance(result.element, FloatType) and isinstance(argument.element, FloatType)
        alike = argument.with_element(result.element) if is_float else argument
        require_types("the second half of its region's arguments", [alike], [result])
        start = initial[index] if initial else scalar(inputs[index].element)
        for source in (inputs[index], start):
            if not is_promotable(source.element, result.element):
                raise BrokenRule(f"cannot promote '{source.element}' to '{result.element}', which its region takes")
        if not (shapes_agree(result.shape, start.shape) and _is_among(argument.shape, allowed)):
            raise BrokenRule(f"cannot accumulate '{result}' from '{start}' over '{inputs[index]}'")
    return [result.element for result in results]


def check_comparator(name: str, region: Region, inputs: Sequence[TensorType]) -> None:
    taken, given = signature_of(region)
    require_types(f"the arguments of its {name} region", taken, [scalar(t.element) for t in inputs for _ in "ab"])
    require_types(f"what its {name} region returns", given, [scalar(I1)])
