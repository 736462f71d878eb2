"""Resizing, warping and colours."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from pyopt.conversions.tf_to_stablehlo.lowering import Given, lowers
from pyopt.conversions.tf_to_stablehlo.tensors import Tensor, concatenate, gather, scatter, take, where
from pyopt.definitions.binding import BrokenRule
from pyopt.dialects import stablehlo as hlo
from pyopt.dialects.tf.records import setting
from pyopt.dialects.tf.resampling import Taps, resizing, scaling
from pyopt.dialects.tf.sizes import Ints
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import F32, I32
from pyopt.running.arrays import Array
from pyopt.running.values import to_array


def _floats(operand: Given) -> Array:
    if not isinstance(stated := operand.source.constant, DenseElementsAttr):
        raise BrokenRule("its scale and its translation must be constants")
    return to_array(stated)


def _taps(op: Operation, old: Ints, new: Ints, transform: Iterable[Given] = ()) -> list[Taps]:
    numbers = list(map(_floats, transform))
    return list(map(partial(scaling if numbers else resizing, op), old[1:3], new[1:3], *numbers))


@lowers("ResizeBicubic ResizeBilinear ScaleAndTranslate")
def _resize(images: Tensor, size: Tensor, *transform: Given, sizes: Ints, op: Operation) -> Tensor:
    found = images.convert(F32)
    for axis, (pixels, weights) in enumerate(_taps(op, images.shape, sizes, transform), 1):
        terms = take(found, found.full(pixels, pixels.shape, I32), axis)
        found = (terms * found.full(weights, weights.shape).broadcast(terms.shape, [axis, axis + 1])).sum([axis + 1])
    return found


@lowers("ResizeNearestNeighbor")
def _nearest(images: Tensor, size: Tensor, *, sizes: Ints, op: Operation) -> Tensor:
    for axis, (pixels, _) in enumerate(_taps(op, images.shape, sizes), 1):
        images = take(images, images.full(pixels[:, 0], [len(pixels)], I32), axis)
    return images


@lowers("ResizeBicubicGrad ResizeBilinearGrad ResizeNearestNeighborGrad ScaleAndTranslateGrad", widens=True)
def _resize_gradient(gradient: Tensor, _: Tensor, *transform: Given, sizes: Ints, op: Operation) -> Tensor:
    """The height and the width take turns in the first dimension."""
    found = gradient.transpose([2, 1, 0, 3])
    for size, (pixels, weights) in zip(sizes[1:3], _taps(op, sizes, gradient.shape, transform), strict=True):
        rows = found.transpose([1, 0, 2, 3])
        terms = rows.reshape([len(pixels), 1, *rows.shape[1:]])
        if (weights != 1).any():
            terms *= rows.full(weights[..., None, None, None], [*weights.shape, 1, 1, 1])
        points = rows.full(pixels[..., None], [*pixels.shape, 1], I32)
        found = scatter(rows.full(0, [size, *rows.shape[1:]]), points, terms, hlo.ADD)
    return found.transpose([2, 1, 0, 3])


def _brought_inside(place: Tensor, size: int, mode: str) -> Tensor:
    if mode == "REFLECT":
        turned = where(place < 0, -1 - place, place) % (2 * size)
        place = where(turned < size, turned, 2 * size - 1 - turned)
    elif mode == "WRAP":
        turns = place / max(size - 1, 1)
        place -= where(place < 0, turns.apply(hlo.CEIL) - 1, turns.apply(hlo.FLOOR)) * size
    return place if mode == "CONSTANT" else place.clip(0, size - 1)


@lowers("ImageProjectiveTransformV3")
def _warp(images: Tensor, transforms: Tensor, size: Tensor, fill: Tensor, *, sizes: Ints, op: Operation) -> Tensor:
    _, height, width, _ = images.shape
    row, column = (images.iota([*sizes[:3], 1], axis, F32) for axis in (1, 2))
    a, b, c, d, e, f, g, h = transforms.reshape([transforms.shape[0], 1, 1, 8]).parts()
    depth, mode, outside = g * column + h * row + 1, setting(op, "fill_mode"), fill.convert(images.element)
    x = _brought_inside((a * column + b * row + c) / depth, width, mode)
    y = _brought_inside((d * column + e * row + f) / depth, height, mode)

    def pixels(y: Tensor, x: Tensor) -> Tensor:
        points = concatenate([images.iota(x.shape, 0), y.convert(I32), x.convert(I32)], -1)
        return where((y >= 0) & (y < height) & (x >= 0) & (x < width), gather(images, points), outside)

    if setting(op, "interpolation") == "NEAREST":
        return where(depth.equals(0), outside, pixels(y.apply(hlo.ROUND_NEAREST_AFZ), x.apply(hlo.ROUND_NEAREST_AFZ)))
    top, left = y.apply(hlo.FLOOR), x.apply(hlo.FLOOR)
    right, bottom = left + 1, top + 1
    upper, lower = (
        (right - x) * pixels(line, left).convert(F32) + (x - left) * pixels(line, right).convert(F32)
        for line in (top, bottom)
    )
    return where(depth.equals(0), fill, (bottom - y) * upper + (y - top) * lower)


@lowers("RGBToHSV", widens=True)
def _to_hsv(images: Tensor) -> Tensor:
    (red, green, blue), value = images.parts(), images.reduce(hlo.MAXIMUM, [-1], keep=True)
    spread = value - images.reduce(hlo.MINIMUM, [-1], keep=True)
    unless_red = where(green.equals(value), (blue - red) / spread + 2, (red - green) / spread + 4)
    hue = where(spread > 0, where(red.equals(value), (green - blue) / spread, unless_red) / 6, 0)
    return concatenate([where(hue < 0, hue + 1, hue), where(value > 0, spread / value, 0), value], -1)


@lowers("HSVToRGB", widens=True)
def _to_rgb(images: Tensor) -> Tensor:
    hue, saturation, value = images.parts()
    distance = abs(hue * 6 - images.full([3, 2, 4], [3]))
    pure = (distance * images.full([1, -1, -1], [3]) + images.full([-1, 2, 2], [3])).clip(0, 1)
    return (1 - saturation + saturation * pure) * value
