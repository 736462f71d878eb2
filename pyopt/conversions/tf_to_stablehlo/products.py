"""Products of matrices, linear systems and Fourier transforms."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

from pyopt.conversions.tf_to_stablehlo.lowering import Given, lower_each, lowers
from pyopt.conversions.tf_to_stablehlo.reductions import first_extreme
from pyopt.conversions.tf_to_stablehlo.tensors import Tensor, concatenate, dynamic_slice, region, take, where
from pyopt.dialects import stablehlo as hlo
from pyopt.dialects.tf.equations import Labels, labels_of
from pyopt.dialects.tf.sizes import Ints
from pyopt.ir.operations import Operation
from pyopt.ir.types import I32, element_type


def _dot(x: Tensor, y: Tensor, batch: tuple[Ints, Ints], summed: tuple[Ints, Ints], sizes: Ints) -> Tensor:
    numbers = hlo.DotDimensions(*map(tuple, batch), *map(tuple, summed))
    return x.make(hlo.DOT_GENERAL, x, y, shape=sizes, dot_dimension_numbers=numbers)


@lowers("MatMul")
def _mat_mul(a: Tensor, b: Tensor, *, transpose_a: bool, transpose_b: bool, sizes: Ints) -> Tensor:
    return _dot(a, b, ((), ()), ([1 - transpose_a], [int(transpose_b)]), sizes)


@lowers("BatchMatMul BatchMatMulV2 BatchMatMulV3")
def _batch_mat_mul(x: Tensor, y: Tensor, *, adj_x: bool, adj_y: bool, sizes: Ints, op: Operation) -> Tensor:
    element = element_type(op.results[0].type)
    x, y = (
        (each.conjugate() if is_adjoint else each).convert(element) for each, is_adjoint in ((x, adj_x), (y, adj_y))
    )
    if y.rank == 2:  # A layer's weights need no copy for each matrix.
        return _dot(x, y, ((), ()), ([x.rank - 1 - adj_x], [int(adj_y)]), sizes)
    batch = range(len(sizes) - 2)
    x, y = (each.broadcast([*sizes[:-2], *each.shape[-2:]]) for each in (x, y))
    return _dot(x, y, (batch, batch), ([len(batch) + 1 - adj_x], [len(batch) + adj_y]), sizes)


def _on_diagonals(x: Tensor, labels: Labels) -> Tensor:
    """With zeros wherever two dimensions of one label have different indices."""
    for axis, label in enumerate(labels):
        if (first := labels.index(label)) != axis:
            x = where(x.iota(x.shape, first).equals(x.iota(x.shape, axis)), x, 0)
    return x


def _only(
    x: Tensor, labels: Labels, wanted: Collection[str | int], sizes: dict[str | int, int]
) -> tuple[Tensor, Labels]:
    """With one dimension for each wanted label that it does not just broadcast along, and summed over the others."""
    rows = enumerate(zip(labels, x.shape, strict=True))
    kept = [axis for axis, (label, n) in rows if label in wanted and n == sizes[label] and labels.index(label) == axis]
    return _on_diagonals(x, labels).sum(set(range(x.rank)).difference(kept)), [labels[axis] for axis in kept]


@lowers("Einsum")
def _einsum(*inputs: Tensor, equation: str, sizes: Ints) -> Tensor:
    terms, output = labels_of(equation, [x.rank for x in inputs]) or ([], [])
    size_of = {
        label: n for x, labels in zip(inputs, terms, strict=True) for label, n in zip(labels, x.shape, strict=True)
    }
    size_of |= zip(output, sizes, strict=True)
    found, labels = _only(inputs[0], terms[0], output + (terms[1] if inputs[1:] else []), size_of)
    if inputs[1:]:
        other, theirs = _only(inputs[1], terms[1], output + terms[0], size_of)
        batch, summed = ([n for n in labels if n in theirs and (n in output) == is_kept] for is_kept in (True, False))
        pairs = [(list(map(labels.index, group)), list(map(theirs.index, group))) for group in (batch, summed)]
        labels = batch + [label for label in labels + theirs if label not in batch + summed]
        found = _dot(found, other, pairs[0], pairs[1], [size_of[label] for label in labels])
    distinct = list(dict.fromkeys(output))
    return _on_diagonals(
        found.transpose(map(labels.index, distinct)).broadcast(sizes, map(output.index, distinct)), output
    )


def _eliminated(column: Tensor, rows: Tensor, *determinants: Tensor) -> Sequence[Tensor]:
    """One step of Gauss and Jordan's method, with the largest pivot that is left. A determinant takes that in."""
    batch, size = rows.shape[:-2], rows.shape[-2]
    place = rows.iota([*batch, size], -1)

    def entries(rows: Tensor) -> Tensor:
        return dynamic_slice(rows, {rows.rank - 1: column}, [*rows.shape[:-1], 1])

    candidates = where(place < column, -1, abs(entries(rows)).reshape(place.shape))
    best = first_extreme(candidates, hlo.MAXIMUM, -1).reshape([*batch, 1])
    order = where(place.equals(column), best, where(place.equals(best), column, place))
    swapped, pivot = (take(rows, each, len(batch), len(batch)) for each in (order, best))
    factor = entries(pivot)
    pivot /= factor
    is_pivot = place.equals(column).reshape([*batch, size, 1])
    found = [column + 1, where(is_pivot, pivot, swapped - entries(swapped) * pivot)]
    for product in determinants:
        signed = where(best.equals(column).reshape(batch), product, -product)
        found.append(where(product.equals(0), product, signed * factor.reshape(batch)))
    return found


def _reduced(rows: Tensor, *determinants: Tensor) -> Tensor:
    """The rows once their first columns are the identity, or else the determinant."""
    b, size = rows.b, rows.shape[-2]
    start = [each.value for each in (rows.full(0, (), I32), rows, *determinants)]
    types = [value.type for value in start]
    regions = region(b, types, lambda column, *_: [column < size]), region(b, types, _eliminated)
    return Tensor(b, b.create(hlo.WHILE, *start, regions=regions).results[-1])


@lowers("MatrixSolve", widens=True)
def _solve(matrix: Tensor, rhs: Tensor, *, adjoint: bool) -> Tensor:
    matrix = matrix.conjugate().transpose([*range(matrix.rank - 2), -1, -2]) if adjoint else matrix
    return _reduced(concatenate([matrix, rhs], -1)).part(-1, matrix.shape[-1], matrix.shape[-1] + rhs.shape[-1])


@lowers("MatrixInverse", widens=True)
def _inverse(input: Tensor, *, adjoint: bool) -> Tensor:
    identity = where(input.iota(input.shape, -1).equals(input.iota(input.shape, -2)), input.full(1), 0)
    return _solve(input, identity, adjoint=adjoint)


@lowers("MatrixDeterminant", widens=True)
def _determinant(input: Tensor, *, sizes: Ints) -> Tensor:
    return _reduced(input, input.full(1, sizes)) if input.size else input.full(1, sizes)


@lowers("MatrixTriangularSolve", widens=True)
def _triangular_solve(matrix: Tensor, rhs: Tensor, *, adjoint: bool, lower: bool, sizes: Ints) -> Tensor:
    matrix, rhs = (each.broadcast([*sizes[:-2], *each.shape[-2:]]) for each in (matrix, rhs))
    parts: dict[str, Any] = {"lower": lower, "transpose_a": "ADJOINT" if adjoint else "NO_TRANSPOSE"}
    return rhs.make(hlo.TRIANGULAR_SOLVE, matrix, rhs, left_side=True, unit_diagonal=False, **parts)


@lowers("Cholesky", widens=True)
def _cholesky(input: Tensor) -> Tensor:
    """StableHLO leaves the other triangle open."""
    is_lower = input.iota(input.shape, -1) <= input.iota(input.shape, -2)
    return where(is_lower, input.make(hlo.CHOLESKY, input, lower=True), 0)


def _fourier(x: Tensor, kind: str, length: int, taken: int) -> Tensor:
    return x.make(hlo.FFT, x.part(-1, 0, taken), fft_type=kind, fft_length=[length])


def _real_fourier(x: Tensor, fft_length: Given) -> Tensor:
    return _fourier(x, "RFFT", *fft_length.ints() * 2)


lower_each(
    {
        "FFT": lambda x: _fourier(x, "FFT", x.shape[-1], x.shape[-1]),
        "IFFT": lambda x: _fourier(x, "IFFT", x.shape[-1], x.shape[-1]),
        "RFFT": _real_fourier,
        "IRFFT": lambda x, length, *, sizes: _fourier(x, "IRFFT", sizes[-1], sizes[-1] // 2 + 1),
    }
)
