"""The shapes of reductions, segments and products."""

from __future__ import annotations

from pyopt.definitions.binding import require
from pyopt.definitions.integers import all_known
from pyopt.dialects.shared.sizes import Size, replaced
from pyopt.dialects.tf.equations import labels_of
from pyopt.dialects.tf.inference.common import shape_rule
from pyopt.dialects.tf.inference.indexing import slices_of
from pyopt.dialects.tf.sizes import (
    Dims,
    Known,
    axes_in,
    axis_in,
    broadcast,
    less,
    listed,
    need_rank,
    of_rank,
    only,
    rank_of,
    same_shape,
    same_size,
    sizes_in,
    unknown,
)
from pyopt.ir.operations import Operation

shape_rule("L2Loss")(lambda t: ())


@shape_rule("All Any Max Mean Min Prod Sum")
def _reduction(input: Dims, indices: Dims, *, reduction_indices_value: Known, keep_dims: bool) -> Dims:
    if not input:
        return input
    if (axes := all_known(entries := listed(indices, reduction_indices_value))) is None:
        if keep_dims:
            return tuple([1 if size == 1 else None for size in input])
        return None if entries is None else unknown(less(len(input), len(entries)))
    gone = axes_in(axes, len(input))
    return tuple([1 if axis in gone else size for axis, size in enumerate(input) if keep_dims or axis not in gone])


@shape_rule("ArgMax ArgMin")
def _arg_extreme(input: Dims, dimension: Dims, *, dimension_value: Known) -> Dims:
    if input is None:
        return None
    need_rank(input, 1)
    if (axis := only(dimension_value)) is None:
        return unknown(len(input) - 1)
    require(input[axis := axis_in(axis, len(input))] != 0, "has no element to choose")
    return replaced(input, axis)


@shape_rule("Cumprod Cumsum")
def _cumulative(x: Dims, axis: Dims, *, axis_value: Known) -> Dims:
    if x is not None:
        axis_in(only(axis_value) or 0, len(x))
    return x


@shape_rule("UnsortedSegmentMax UnsortedSegmentMin UnsortedSegmentProd UnsortedSegmentSum")
def _unsorted_segments(data: Dims, segment_ids: Dims, num_segments: Dims, *, num_segments_value: Known) -> Dims:
    row = slices_of(data, segment_ids)
    return None if row is None else (only(sizes_in((), num_segments_value)), *row)


@shape_rule("SegmentSum")
def _segments(data: Dims, segment_ids: Dims, *, segment_ids_value: Known) -> Dims:
    row, ids = slices_of(data, of_rank(segment_ids, 1)), all_known(sizes_in(segment_ids, segment_ids_value))
    return None if row is None else (None if ids is None else max(ids, default=-1) + 1, *row)


@shape_rule("DenseBincount")
def _bincount(input: Dims, size: Dims, weights: Dims, *, size_value: Known) -> Dims:
    require(len(input or ()) <= 2, "takes at most a matrix")
    if weights is not None and None not in weights and 0 not in weights:
        same_shape(input, weights)
    return None if input is None else (*input[:-1], only(sizes_in((), size_value)))


@shape_rule("TopKV2")
def _top_k(input: Dims, k: Dims, *, k_value: Known) -> Dims:
    if input is None:
        return None
    need_rank(input, 1)
    less(input[-1], taken := only(sizes_in((), k_value)))
    return *input[:-1], taken


@shape_rule("InTopKV2")
def _in_top_k(predictions: Dims, targets: Dims, k: Dims) -> Dims:
    of_rank(k, 0)
    return same_shape(of_rank(predictions, 2)[:1], targets)


@shape_rule("MatMul")
def _mat_mul(a: Dims, b: Dims, *, transpose_a: bool, transpose_b: bool) -> Dims:
    rows, first = of_rank(a, 2)[:: -1 if transpose_a else 1]
    second, columns = of_rank(b, 2)[:: -1 if transpose_b else 1]
    same_size(first, second)
    return rows, columns


@shape_rule("BatchMatMul BatchMatMulV2 BatchMatMulV3")
def _batch_mat_mul(x: Dims, y: Dims, *, adj_x: bool, adj_y: bool, op: Operation) -> Dims:
    """The first version does not broadcast."""
    each = _mat_mul(x and x[-2:], y and y[-2:], transpose_a=adj_x, transpose_b=adj_y) or ()
    batch = (same_shape if op.name == "tf.BatchMatMul" else broadcast)(x and x[:-2], y and y[:-2])
    return None if batch is None else batch + each


@shape_rule("Einsum")
def _einsum(*inputs: Dims, equation: str) -> Dims:
    """Only the dimensions that `...` stands for broadcast."""
    if (found := labels_of(equation, list(map(rank_of, inputs)))) is None:
        return None
    sizes: dict[str | int, Size] = {}
    for labels, shape in zip(found[0], inputs, strict=True):
        for label, size in zip(labels, of_rank(shape, len(labels)), strict=True):
            merge = same_shape if isinstance(label, str) else broadcast
            sizes[label] = only(merge((sizes.get(label, size),), (size,)))
    return tuple([sizes[label] for label in found[1]])


@shape_rule("MatrixInverse Cholesky")
def _inverse(input: Dims) -> Dims:
    return None if input is None else input[:-2] + (same_size(*of_rank(input[-2:], 2)),) * 2


shape_rule("MatrixDeterminant")(lambda input: (square := _inverse(input)) and square[:-2])


@shape_rule("MatrixSolve MatrixTriangularSolve")
def _solve(matrix: Dims, rhs: Dims, *, op: Operation) -> Dims:
    if (square := _inverse(matrix)) is None or rhs is None:
        return None
    rows, columns = of_rank(rhs[-2:], 2)
    batch = (same_shape if op.name == "tf.MatrixSolve" else broadcast)(square[:-2], rhs[:-2])
    return (*(batch or ()), same_size(square[-1], rows), columns)


@shape_rule("LowerBound UpperBound")
def _places(sorted_inputs: Dims, values: Dims) -> Dims:
    rows, columns = of_rank(values, 2)
    return same_size(of_rank(sorted_inputs, 2)[0], rows), columns


@shape_rule("FFT IFFT")
def _fft(input: Dims) -> Dims:
    need_rank((1,) if input is None else input, 1)
    return input


@shape_rule("IRFFT RFFT")
def _real_fft(input: Dims, fft_length: Dims, *, fft_length_value: Known, op: Operation) -> Dims:
    """The spectrum of real numbers mirrors itself, so only its first half is held."""
    if _fft(input) is None or not input:
        return None
    length = only(sizes_in((), fft_length_value))
    half = length and length // 2 + 1
    less(input[-1], length if op.name == "tf.RFFT" else half)
    return *input[:-1], half if op.name == "tf.RFFT" else length
