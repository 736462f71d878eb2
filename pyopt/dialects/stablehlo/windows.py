"""A window that slides over a tensor: the rules for its sizes, strides, padding and dilations."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.definitions.binding import require
from pyopt.dialects.stablehlo.attributes import Ints
from pyopt.dialects.stablehlo.kinds import Rows
from pyopt.dialects.stablehlo.shapes import Dim, require_length


def _factors(name: str, given: Ints | None, count: int) -> Ints:
    """They are all 1 unless given."""
    if not given:
        return (1,) * count
    require_length(name, given, count, "dimension of the window")
    require(min(given) > 0, f"expects {name} to be positive, but got {list(given)}")
    return given


def _dilated(size: int, factor: int) -> int:
    return size and (size - 1) * factor + 1


def window_places(
    dims: Sequence[Dim],
    window: Sequence[int | None],
    strides: Ints | None,
    padding: Rows | None,
    base_dilations: Ints | None = None,
    window_dilations: Ints | None = None,
) -> list[Dim]:
    """At how many places the window fits, along each of `dims`."""
    count = len(dims)
    require_length("the window's sizes", window, count)
    require(all(size is None or size > 0 for size in window), "expects the window's sizes to be positive")
    steps = _factors("the strides", strides, count)
    spread = _factors("the base dilations", base_dilations, count)
    reach = _factors("the window dilations", window_dilations, count)
    require_length("the padding", pads := padding or ((0, 0),) * count, count, "dimension of the window")

    def places(axis: int, size: int | None) -> int | None:
        if size is None or (width := window[axis]) is None:
            return None
        room = _dilated(size, spread[axis]) + sum(pads[axis]) - _dilated(width, reach[axis])
        return max(room // steps[axis] + 1, 0)

    return [Dim(places(axis, dim.size), places(axis, dim.bound)) for axis, dim in enumerate(dims)]
