"""Products of matrices, convolutions and their gradients, linear systems and Fourier transforms."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from pyopt.dialects.tf.equations import labels_of
from pyopt.dialects.tf.semantics.common import computes, ints, result_element
from pyopt.dialects.tf.semantics.layout import cropped, padded
from pyopt.dialects.tf.windows import Slide, is_depthwise, window_of
from pyopt.ir.operations import Operation
from pyopt.running.arrays import Array, convert, widened
from pyopt.running.errors import Undefined
from pyopt.running.noise import noisy_sum
from pyopt.running.products import PRODUCTS_PER_STEP, Bilinear, sum_products
from pyopt.running.state import spend
from pyopt.running.values import ELEMENTS_PER_STEP


def _contracted(contract: Bilinear, a: Array, b: Array, terms: int, products: int, op: Operation) -> Any:
    found = sum_products(contract, a, b, terms, products)
    return noisy_sum(found, terms, lambda: contract(abs(a), abs(b)), result_element(op))


def _matrix_product(a: Array, b: Array, op: Operation) -> Any:
    products = math.prod(np.broadcast_shapes(a.shape[:-2], b.shape[:-2]) + a.shape[-2:] + b.shape[-1:])
    a, b = (widened(convert(x, result_element(op))) if x.dtype.kind in "iu" else x for x in (a, b))
    return _contracted(np.matmul, a, b, a.shape[-1], products, op)


@computes("MatMul")
def _mat_mul(a: Array, b: Array, *, transpose_a: bool, transpose_b: bool, op: Operation) -> Any:
    return _matrix_product(a.T if transpose_a else a, b.T if transpose_b else b, op)


def _adjoint(matrices: Array, wanted: bool) -> Array:
    return matrices.conj().swapaxes(-1, -2) if wanted else matrices


@computes("BatchMatMul BatchMatMulV2 BatchMatMulV3")
def _batch_mat_mul(x: Array, y: Array, *, adj_x: bool, adj_y: bool, op: Operation) -> Any:
    return _matrix_product(_adjoint(x, adj_x), _adjoint(y, adj_y), op)


@computes("Einsum")
def _einsum(*inputs: Array, equation: str, op: Operation) -> Array:
    """A letter that the result has twice puts the numbers on a diagonal, which NumPy can only view."""
    terms, output = labels_of(equation, [x.ndim for x in inputs]) or ([], [])
    sizes: dict[str | int, int] = {}
    for labels, x in zip(terms, inputs, strict=True):
        sizes |= {label: size for label, size in zip(labels, x.shape, strict=True) if sizes.get(label, 1) == 1}
    first, second, whole, distinct = (
        [list(sizes).index(label) for label in labels] for labels in (*[*terms, []][:2], output, dict.fromkeys(output))
    )
    a, b = [*inputs, np.ones((), inputs[0].dtype)][:2]
    count = math.prod([size for label, size in sizes.items() if label not in output])
    contract: Any = partial(np.einsum, optimize=True)
    sums = _contracted(lambda a, b: contract(a, first, b, second, distinct), a, b, count, math.prod(sizes.values()), op)
    if whole == distinct:
        return np.asarray(sums)
    found = np.zeros([sizes[label] for label in output], sums.dtype)
    np.einsum(found, whole, distinct)[...] = sums
    return found


def _factored(function: Callable[..., Any], matrix: Array, *others: Array, fault: str = "has no inverse") -> Any:
    spend(matrix.size * matrix.shape[-1] // PRODUCTS_PER_STEP)
    try:
        return function(matrix.astype(np.result_type(matrix, np.float64)), *others)
    except np.linalg.LinAlgError:
        raise Undefined(f"a matrix {fault}") from None


computes("MatrixInverse")(lambda input, *, adjoint: _factored(np.linalg.inv, _adjoint(input, adjoint)))
computes("MatrixDeterminant")(lambda input: _factored(np.linalg.det, input))
computes("MatrixSolve")(lambda matrix, rhs, *, adjoint: _factored(np.linalg.solve, _adjoint(matrix, adjoint), rhs))
computes("Cholesky")(lambda input: _factored(np.linalg.cholesky, input, fault="is not positive definite"))


@computes("MatrixTriangularSolve")
def _triangular_solve(matrix: Array, rhs: Array, *, adjoint: bool, lower: bool) -> Any:
    return _factored(np.linalg.solve, _adjoint(np.tril(matrix) if lower else np.triu(matrix), adjoint), rhs)


computes("FFT")(lambda input: np.fft.fft(input) if input.size else input)
computes("IFFT")(lambda input: np.fft.ifft(input) if input.size else input)
computes("RFFT")(lambda input, length: np.fft.rfft(input, length.item()) if length.item() else input[..., :0])
computes("IRFFT")(lambda input, length: np.fft.irfft(input, length.item()) if length.item() else input[..., :0])


class Sweep:
    """A window's way over the leading dimensions of a padded tensor, one of its elements at a time."""

    def __init__(self, slides: Sequence[Slide], shape: Sequence[int], widths: Sequence[int]) -> None:
        rows = list(zip(slides, shape, widths, strict=False))
        self.slides, self.widths = slides, widths
        self.edges = [slide.edges(size, width) for slide, size, width in rows] + [(0, 0)] * (len(shape) - len(rows))
        self.places = tuple([slide.places(size, width) or 0 for slide, size, width in rows])

    def views(self, whole: Array) -> Iterator[tuple[tuple[int, ...], Array]]:
        """Each element of the window, and what it lies on at all the window's places."""
        steps = math.prod(self.places + whole.shape[len(self.places) :]) // ELEMENTS_PER_STEP
        spend(math.prod(self.widths) * (4 + steps))
        for offsets in np.ndindex(*self.widths):
            rows = zip(offsets, self.slides, self.places, strict=True)
            spans = [slice(n * s.dilation, n * s.dilation + count * s.stride, s.stride) for n, s, count in rows]
            yield offsets, whole[tuple(spans)]


class _Convolution:
    """It works on images laid out as batch, space, channels, and on filters as space, groups, inputs, outputs."""

    def __init__(self, op: Operation, image: Sequence[int], filter: Sequence[int]) -> None:
        slides, self.channel, space = window_of(op)
        *widths, inputs, outputs = filter
        self.is_depthwise = is_depthwise(op)
        self.image = (image[0], *[image[axis] for axis in space], image[self.channel])
        self.groups = inputs if self.is_depthwise else self.image[-1] // inputs
        self.block = (self.groups, 1, outputs) if self.is_depthwise else (self.groups, inputs, outputs // self.groups)
        self.sweep = Sweep([slides[axis] for axis in (0, *space)], self.image, (1, *widths))
        self.products = math.prod(self.sweep.places + self.block) * math.prod(widths)

    def _blocks(self, weights: Array) -> Array:
        """The matrices of each group, for one element of the window. It is a view."""
        groups, inputs, outputs = self.block
        return weights[:, None] if self.is_depthwise else weights.reshape(inputs, groups, outputs).swapaxes(0, 1)

    def _rows(self, image: Array) -> Array:
        """For each group, a row for each place."""
        return image.reshape(math.prod(image.shape[:-1]), self.groups, image.shape[-1] // self.groups).swapaxes(0, 1)

    def _image(self, rows: Array) -> Array:
        return rows.swapaxes(0, 1).reshape(*self.sweep.places, self.groups * rows.shape[-1])

    def _padded(self, image: Array) -> Array:
        return padded(np.moveaxis(image, self.channel, -1), self.sweep.edges)

    def forward(self, image: Array, filter: Array) -> Array:
        views = self.sweep.views(self._padded(image))
        rows: Any = sum(self._rows(view) @ self._blocks(filter[offsets[1:]]) for offsets, view in views)
        return np.moveaxis(self._image(rows), -1, self.channel)

    def to_input(self, filter: Array, gradient: Array) -> Array:
        whole = padded(np.zeros(self.image, gradient.dtype), self.sweep.edges)
        rows = self._rows(np.moveaxis(gradient, self.channel, -1))
        for offsets, view in self.sweep.views(whole):
            view += self._image(rows @ self._blocks(filter[offsets[1:]]).swapaxes(1, 2))
        return np.moveaxis(cropped(whole, self.sweep.edges), -1, self.channel)

    def to_filter(self, shape: Sequence[int], image: Array, gradient: Array) -> Array:
        found, rows = np.zeros(shape, image.dtype), self._rows(np.moveaxis(gradient, self.channel, -1))
        for offsets, view in self.sweep.views(self._padded(image)):
            self._blocks(found[offsets[1:]])[...] = self._rows(view).swapaxes(1, 2) @ rows
        return found


@computes("Conv2D Conv3D DepthwiseConv2dNative")
def _convolution(input: Array, filter: Array, *, op: Operation) -> Any:
    layout = _Convolution(op, input.shape, filter.shape)
    return _contracted(layout.forward, input, filter, math.prod(filter.shape[:-1]), layout.products, op)


@computes("Conv2DBackpropInput Conv3DBackpropInputV2 DepthwiseConv2dNativeBackpropInput")
def _input_gradient(input_sizes: Array, filter: Array, gradient: Array, *, op: Operation) -> Any:
    if len(sizes := ints(input_sizes)) == 2:
        sizes = [len(gradient), *sizes]
        sizes.insert(window_of(op).channel, filter.shape[2])
    layout = _Convolution(op, sizes, filter.shape)
    return _contracted(layout.to_input, filter, gradient, filter.size // filter.shape[-2], layout.products, op)


@computes("Conv2DBackpropFilter Conv3DBackpropFilterV2 DepthwiseConv2dNativeBackpropFilter")
def _filter_gradient(input: Array, filter_sizes: Array, gradient: Array, *, op: Operation) -> Any:
    layout = _Convolution(op, input.shape, sizes := ints(filter_sizes))
    terms = math.prod(layout.sweep.places)
    return _contracted(partial(layout.to_filter, sizes), input, gradient, terms, layout.products, op)
