"""The ops that combine elements by a region: over whole axes, or over a window that slides."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from pyopt.conversions.stablehlo_to_linalg.lowering import Settings, lowers
from pyopt.conversions.stablehlo_to_linalg.nests import (
    Body,
    branch,
    converted,
    counter,
    filled,
    generate,
    generic,
    loop,
    nest,
    on_scalars,
    sliding,
    structured,
    whole,
)
from pyopt.conversions.stablehlo_to_linalg.scalars import (
    Scalar,
    Size,
    all_of,
    as_scalar,
    divided_up,
    equal,
    flat_index,
    is_number,
    larger,
    smaller,
)
from pyopt.conversions.stablehlo_to_linalg.slices import padded
from pyopt.conversions.stablehlo_to_linalg.tensors import Tensor, empty, settled
from pyopt.dialects import linalg, stablehlo as hlo
from pyopt.dialects.shared.sizes import without
from pyopt.ir.blocks import Region
from pyopt.ir.operations import Operation
from pyopt.ir.types import I1, Type, element_type
from pyopt.rewriting.conversion.converter import Converter
from pyopt.running.folding import evaluate_constants

Sizes = Sequence[Size]
Tensors = Sequence[Tensor]


def _accumulators(region: Region) -> list[Type]:
    """The element types in which it combines, which may be wider than those of the inputs."""
    return [element_type(type_) for type_ in region.entry.terminator.operand_types]


def _folding(b: Converter, region: Region) -> Body:
    """The region as a `linalg` body, which takes the totals last."""
    combine, count = on_scalars(b, region), len(_accumulators(region))
    return lambda *elements: combine(*elements[count:], *elements[:count])


def _initial(region: Region, values: Tensors) -> list[Scalar]:
    return [x.at().to(element) for x, element in zip(values, _accumulators(region), strict=True)]


@lowers(hlo.REDUCE)
def reduce(
    b: Converter, inputs: Tensors, init_values: Tensors, dimensions: Sequence[int], body: Region, settings: Settings
) -> list[Tensor]:
    """Over no dimension the initial values do not count, as in XLA."""
    fold, kept = _folding(b, body), without(range(inputs[0].rank), dimensions)
    if not dimensions:
        return list(map(converted, inputs, _accumulators(body)))
    shape = without(inputs[0].shape, dimensions)
    totals = [filled(shape, value) for value in _initial(body, init_values)]
    if settings.primitive:
        alike = [x.cast(inputs[0].static) for x in inputs]
        return structured(linalg.REDUCE, alike, totals, fold, dimensions=sorted(dimensions))
    return generic([*map(whole, inputs)], [(total, kept) for total in totals], fold)


class Window(NamedTuple):
    """Each field has an item for each axis that it slides along."""

    sizes: Sizes
    strides: Sizes
    lows: Sizes
    highs: Sizes
    base_dilations: Sizes
    dilations: Sizes

    @classmethod
    def of(cls, sizes: Sizes, padding: Sequence[Sizes] | None, *factors: Sizes | None) -> Window:
        """`factors` are the strides and both dilations, which are 1 unless given."""
        strides, spread, reach = [given or [1] * len(sizes) for given in factors]
        pairs = padding or [(0, 0)] * len(sizes)
        return cls(sizes, strides, [low for low, _ in pairs], [high for _, high in pairs], spread, reach)

    @property
    def wide_axes(self) -> list[int]:
        return [axis for axis, size in enumerate(self.sizes) if not is_number(size, 1)]

    def pad(self, x: Tensor, value: Scalar) -> Tensor:
        return padded(x, value, self.lows, self.highs, [factor - 1 for factor in self.base_dilations])

    def places(self, shape: Sizes) -> list[Size]:
        """How often it fits along each axis of a padded tensor."""
        axes = zip(shape, self.sizes, self.strides, self.dilations, strict=True)
        return [larger(whole + (step - 1 - (size - 1) * factor), 0) // step for whole, size, step, factor in axes]

    def offsets(self, b: Converter) -> list[Size]:
        """Within `slide`, the index in the window."""
        loops = {axis: len(self.sizes) + place for place, axis in enumerate(self.wide_axes)}
        return [counter(b, loops[axis]) if axis in loops else 0 for axis in range(len(self.sizes))]

    def slide(self, b: Converter, inputs: Tensors, totals: Tensors, body: Body) -> list[Tensor]:
        """A loop for each axis of the totals, then one for each wide axis of the window. The inputs are padded."""
        rank, wide, outputs = len(self.sizes), self.wide_axes, [*map(whole, totals)]
        if any(x.is_empty for x in inputs):
            return list(totals)
        frame = (empty(b, [self.sizes[axis] for axis in wide], I1), range(rank, rank + len(wide)))
        factors: Sequence[Any] = list(zip(self.strides, self.dilations, strict=True))
        if all(isinstance(factor, int) for pair in factors for factor in pair):
            loops = dict(zip(wide, frame[1], strict=True))
            at = [sliding(n, step, loops.get(n, n), gap * (n in loops)) for n, (step, gap) in enumerate(factors)]
            return generic([frame, *[(x, at) for x in inputs]], outputs, lambda _, *elements: body(*elements))

        def with_extracts(_: Scalar, *so_far: Scalar) -> Any:
            axes = enumerate(zip(factors, self.offsets(b), strict=True))
            index = [counter(b, axis) * step + offset * gap for axis, ((step, gap), offset) in axes]
            return body(*[x.at(*index) for x in inputs], *so_far)

        return generic([frame], outputs, with_extracts)


@lowers(hlo.REDUCE_WINDOW)
def reduce_window(b: Converter, inputs: Tensors, init_values: Tensors, body: Region, op: Operation) -> list[Tensor]:
    factors = op["window_strides"], op["base_dilations"], op["window_dilations"]
    return reduce_windows(b, inputs, init_values, Window.of(op["window_dimensions"], op["padding"], *factors), body, op)


def reduce_windows(
    b: Converter, inputs: Tensors, init_values: Tensors, window: Window, body: Region, op: Operation
) -> list[Tensor]:
    fold, starts = _folding(b, body), _initial(body, init_values)
    inputs = list(map(converted, inputs, _accumulators(body)))

    def in_full() -> list[Tensor]:
        wholes = list(map(window.pad, inputs, starts))
        stated: Any = op.results[0].type
        shape = settled(stated, window.places(wholes[0].shape))
        return window.slide(b, wholes, [filled(shape, value) for value in starts], fold)

    if len(window.wide_axes) != 1 or inputs[0].is_empty:
        return in_full()
    axis = window.wide_axes[0]
    is_reverse = is_number(window.lows[axis], 0)
    is_running = _is_running(window, axis, inputs[0].size(axis), is_reverse)
    if is_number(is_running, False) or not _is_idempotent(body, init_values):
        return in_full()
    models = [x.cast((None,) * x.rank) for x in inputs]
    return branch(is_running, models, lambda: _running(b, inputs, starts, body, axis, is_reverse), in_full)


def _is_running(window: Window, axis: int, length: Size, is_reverse: bool) -> Size:
    """Whether each window holds all that comes before a place along `axis`, or after it: how `cumsum` is written."""
    full, none = (window.highs, window.lows) if is_reverse else (window.lows, window.highs)
    ones = [equal(factor, 1) for factor in (*window.strides, *window.base_dilations, *window.dilations)]
    zeros = [equal(amount, 0) for amount in (*none, *without(full, [axis]))]
    return all_of([*ones, *zeros, equal(window.sizes[axis], length), equal(full[axis], length - 1)])


def _is_idempotent(body: Region, init_values: Tensors) -> bool:
    """Whether the initial values, combined with themselves, stay. Then it does not matter how often they count."""
    starts: list[Any] = [x.value.constant for x in init_values]
    known: dict[Any, Any] = dict(zip(body.entry.arguments, starts * 2, strict=True))
    *ops, last = body.entry
    for op in ops:
        operands: list[Any] = [known.get(operand) or operand.constant for operand in op.operands]
        if op.regions or None in operands:
            return False
        known.update(zip(op.results, evaluate_constants(op, operands, optimize_float=True) or (), strict=False))
    return None not in starts and [known.get(value) for value in last.operands] == starts


def _running(
    b: Converter, inputs: Tensors, starts: Sequence[Scalar], body: Region, axis: int, is_reverse: bool
) -> list[Tensor]:
    """In linear time: each row is combined with the total so far."""
    combine, count, shape = on_scalars(b, body), len(inputs), inputs[0].shape
    rest = without(shape, [axis])

    def joined(*elements: Scalar) -> list[Scalar]:
        return combine(*elements) if is_reverse else combine(*elements[count:], *elements[:count])

    def step(turn: Size, *carried: Any) -> list[Any]:
        place, outputs, totals = shape[axis] - 1 - turn if is_reverse else turn, carried[:count], carried[count:]
        if not rest:
            scalars = joined(*[x.at(place) for x in inputs], *totals)
            return [*[x.with_element([place], total) for x, total in zip(outputs, scalars, strict=True)], *scalars]
        rows = generic([whole(x.row(axis, place)) for x in inputs], [*map(whole, totals)], joined)
        return [*[x.with_row(axis, place, row) for x, row in zip(outputs, rows, strict=True)], *rows]

    totals = [filled(rest, value) if rest else value for value in starts]
    return loop(b, (0, shape[axis], 1), [*[empty(b, shape, x.element) for x in inputs], *totals], step)[:count]


@lowers(hlo.SELECT_AND_SCATTER)
def select_and_scatter(
    b: Converter, operand: Tensor, source: Tensor, init_value: Tensor, select: Region, scatter: Region, op: Operation
) -> Tensor:
    """Each window notes the offset that it selects. Each element then collects from the windows that cover it."""
    window = Window.of(op["window_dimensions"] or [1] * operand.rank, op["padding"], op["window_strides"], None, None)
    keeps, combine = on_scalars(b, select), on_scalars(b, scatter)
    (start,), shape, places = _initial(scatter, [init_value]), operand.shape, source.shape
    if source.is_empty:
        return filled(shape, start)
    choices = _choices(b, operand, places, window, keeps)
    covers = [
        smaller(divided_up(n, step), most) for n, step, most in zip(window.sizes, window.strides, places, strict=True)
    ]

    def element(*index: Scalar) -> Any:
        def collect(turns: Sizes, total: Scalar) -> Scalar:
            at, offsets, conditions = [], [], []
            for place, turn, most, size, step, low in zip(index, turns, places, *window[:3], strict=True):
                candidate = divided_up(larger(place + (low - size + 1), 0), step) + turn
                at.append(smaller(candidate, most - 1))
                offsets.append(place + low - candidate * step)
                conditions += [candidate < most, offsets[-1] >= 0]
            is_chosen = choices.at(*at).eq(flat_index(offsets, window.sizes)) & all_of(conditions)
            return is_chosen.select(combine(total, source.at(*at))[0], total)

        return nest(b, covers, [start], collect)

    return generate(b, shape, start.element, element)


def _choices(b: Converter, operand: Tensor, places: Sizes, window: Window, keeps: Body) -> Tensor:
    """For each window, the flat offset of the element that it selects, or -1 if it holds only padding."""
    shape, zero = operand.shape, as_scalar(b, 0, operand.element)

    def choose(value: Scalar, best: Scalar, choice: Scalar) -> list[Scalar]:
        offsets, is_better = window.offsets(b), (choice < 0) | ~keeps(best, value)[0]
        for axis, (step, low, high) in enumerate(zip(*window[1:4], strict=True)):
            if not (is_number(low, 0) and is_number(high, 0)):
                place = counter(b, axis) * step + offsets[axis] - low
                is_better = is_better & (place >= 0) & (place < shape[axis])
        return [is_better.select(value, best), is_better.choose(flat_index(offsets, window.sizes), choice)]

    totals = [filled(places, zero), filled(places, as_scalar(b, -1))]
    return window.slide(b, [window.pad(operand, zero)], totals, choose)[1]
