"""What the shape rules of the ops share. Any tensor may be unranked, and any size unknown."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from pyopt.definitions.binding import require
from pyopt.definitions.integers import Integers
from pyopt.definitions.shapes import Shapes
from pyopt.dialects.shared.sizes import Size
from pyopt.dialects.tosa.dialect import tosa
from pyopt.dialects.tosa.kinds import ShapeType, is_plain
from pyopt.ir.types import TensorType, Type

Sizes = tuple[Size, ...]


class _ShapesOnly(Shapes):
    """Many ops leave a choice of the result's element type, so the rules on those are stated apart."""

    def agree(self, a: Type, b: Type) -> bool:
        return self.merge(a, b) is not None


tosa.shapes = SHAPES = _ShapesOnly()


def sizes_of(type_: TensorType, rank: int) -> Sizes:
    if type_.shape is None:
        return (None,) * rank
    require(len(type_.shape) == rank, f"expects a tensor of rank {rank}, but got '{type_}'")
    return type_.shape


def channels_of(type_: TensorType) -> Size:
    return type_.shape[-1] if type_.shape else None


def listed(values: Integers | None, type_: ShapeType) -> Sizes:
    """What is known of each number of a shape."""
    return (None,) * type_.rank if values is None else values


def common_size(what: str, *sizes: Size) -> Size:
    """That of dimensions which must be alike."""
    known = sorted({size for size in sizes if size is not None})
    require(len(known) < 2, f"requires one size for {what}, but got {' and '.join(map(str, known))}")
    return known[0] if known else None


def common_shape(what: str, *types: TensorType) -> Sizes | None:
    shapes = ranked_alike(types)
    return tuple([common_size(what, *sizes) for sizes in zip(*shapes, strict=True)]) if shapes else None


def ranked_alike(types: Iterable[TensorType]) -> list[Sizes]:
    """The shapes of those that have one."""
    shapes = [type_.shape for type_ in types if type_.shape is not None]
    require(len(set(map(len, shapes))) < 2, "operands don't have matching ranks")
    return shapes


def broadcast_size(sizes: Sequence[Size]) -> Size:
    larger = {size for size in sizes if size not in (1, None)}
    require(len(larger) < 2, "operands don't have broadcast-compatible shapes")
    return larger.pop() if larger else None if None in sizes else 1


def broadcast(*types: TensorType) -> Sizes | None:
    """All have one rank, and a size of 1 stands for any."""
    shapes = ranked_alike(types)
    unranked = (None,) * (len(shapes) < len(types))
    return tuple([broadcast_size(sizes + unranked) for sizes in zip(*shapes, strict=True)]) if shapes else None


def require_axis(axis: int, type_: TensorType) -> None:
    require(axis >= 0, f"expects an axis that is not negative, but got {axis}")
    if type_.shape is not None:
        require(axis < len(type_.shape), f"expects an axis below the rank {len(type_.shape)}, but got {axis}")


def require_at_least(least: int, name: str, values: Iterable[Size]) -> None:
    values = list(values)
    require(all(n is None or n >= least for n in values), f"expect all {name} values to be >= {least}, got {values}")


def require_same_elements(*types: TensorType, what: str = "all operands and results") -> None:
    require(len({type_.element for type_ in types}) < 2, f"requires the same element type for {what}")


def require_stored_alike(what: str, *types: TensorType) -> None:
    """As `require_same_elements`, but a quantized type passes for any of its width."""
    elements = {type_.element for type_ in types}
    widths = {getattr(element, "width", None) for element in elements}
    fits = len(set(filter(is_plain, elements))) < 2 and len(widths - {None}) < 2
    require(fits, f"requires the same element type for {what}")
