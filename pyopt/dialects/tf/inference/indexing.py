"""The shapes of slices, gathers, scatters and diagonals."""

from __future__ import annotations

from pyopt.definitions.binding import require
from pyopt.definitions.integers import all_known
from pyopt.dialects.shared.sizes import Size
from pyopt.dialects.tf.diagonals import band_of
from pyopt.dialects.tf.inference.common import shape_rule
from pyopt.dialects.tf.sizes import (
    Dims,
    Known,
    axes_in,
    axis_in,
    count,
    inserted,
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
from pyopt.dialects.tf.slicing import sliced_shape
from pyopt.ir.operations import Operation

shape_rule("Where")(lambda input: (None, rank_of(input)))
shape_rule("Unique")(lambda x: [(None,), of_rank(x, 1)])


@shape_rule("ListDiff")
def _difference(x: Dims, y: Dims) -> Dims:
    of_rank(x, 1)
    of_rank(y, 1)
    return (None,)


@shape_rule("Slice")
def _slice(input: Dims, begin: Dims, size: Dims, *, begin_value: Known, size_value: Known) -> Dims:
    if (blank := unknown(same_size(rank_of(input), count(begin), count(size)))) is None:
        return None
    found: list[Size] = []
    for whole, start, length in zip(input or blank, begin_value or blank, size_value or blank, strict=True):
        require((start or 0) >= 0 and (length or 0) >= -1, f"cannot take {length} elements from {start} on")
        less(whole, start or 0, max(length or 0, 0))
        found.append(less(whole, start) if length == -1 else length)
    return tuple(found)


@shape_rule("StridedSlice")
def _strided_slice(
    input: Dims, *bounds: Dims, begin_value: Known, end_value: Known, strides_value: Known, op: Operation
) -> Dims:
    if input is None or (blank := unknown(of_rank(same_shape(*bounds), 1)[0])) is None:
        return None
    begin, end, strides = (known or blank for known in (begin_value, end_value, strides_value))
    return sliced_shape(op, input, begin, end, strides)


@shape_rule("StridedSliceGrad")
def _strided_slice_grad(
    shape: Dims,
    *rest: Dims,
    shape_value: Known,
    begin_value: Known,
    end_value: Known,
    strides_value: Known,
    op: Operation,
) -> Dims:
    whole = sizes_in(shape, shape_value)
    part = _strided_slice(
        whole, *rest[:3], begin_value=begin_value, end_value=end_value, strides_value=strides_value, op=op
    )
    same_shape(part, rest[3])
    return whole


@shape_rule("GatherV2")
def gathered(params: Dims, indices: Dims, *_: Dims, axis_value: Known, batch_dims: int) -> Dims:
    if params is None or indices is None:
        return None
    require(abs(batch_dims) <= len(indices), f"has {batch_dims} batch dimensions for indices of rank {len(indices)}")
    batch = batch_dims + len(indices) if batch_dims < 0 else batch_dims
    need_rank(params, batch + 1)
    if (axis := only(axis_value)) is None:
        return unknown(len(params) + len(indices) - 1 - batch)
    require((axis := axis_in(axis, len(params))) >= batch, f"has the axis {axis} among its batch dimensions")
    return (
        *(same_shape(params[:batch], indices[:batch]) or ()),
        *params[batch:axis],
        *indices[batch:],
        *params[axis + 1 :],
    )


shape_rule("Gather")(lambda params, indices: gathered(params, indices, axis_value=(0,), batch_dims=0))


@shape_rule("GatherNd")
def gathered_at_points(params: Dims, indices: Dims) -> Dims:
    if params is None or indices is None:
        return None
    need_rank(indices, 1)
    if (depth := indices[-1]) is None:
        return None
    need_rank(params, depth)
    return indices[:-1] + params[depth:]


@shape_rule("TensorScatterAdd TensorScatterMax TensorScatterMin TensorScatterSub TensorScatterUpdate")
def _tensor_scatter(tensor: Dims, indices: Dims, updates: Dims) -> Dims:
    same_shape(gathered_at_points(tensor, indices), updates)
    return tensor


@shape_rule("ScatterNd")
def _scatter_nd(indices: Dims, updates: Dims, shape: Dims, *, shape_value: Known) -> Dims:
    return _tensor_scatter(sizes_in(shape, shape_value), indices, updates)


def slices_of(data: Dims, indices: Dims) -> Dims:
    """The shape of the part of `data` that belongs to each index."""
    if data is None or indices is None:
        return None
    need_rank(data, len(indices))
    same_shape(data[: len(indices)], indices)
    return data[len(indices) :]


@shape_rule("DynamicStitch")
def _dynamic_stitch(*operands: Dims, indices_value: tuple[Known, ...]) -> Dims:
    require(half := len(operands) // 2, "needs an operand")
    if (row := same_shape(*map(slices_of, operands[half:], operands[:half]))) is None:
        return None
    known = list(map(all_known, map(listed, operands, indices_value)))
    places = [place for each in known for place in each or ()]
    require(min(places, default=0) >= 0, "has a negative index")
    return None if None in known else max(places, default=-1) + 1, *row


@shape_rule("OneHot")
def _one_hot(indices: Dims, depth: Dims, on: Dims, off: Dims, *, depth_value: Known, axis: int) -> Dims:
    same_shape((), depth, on, off)
    return None if indices is None else inserted(indices, axis, only(sizes_in((), depth_value)))


@shape_rule("ReverseSequence")
def _reverse_sequence(input: Dims, seq_lengths: Dims, *, seq_dim: int, batch_dim: int) -> Dims:
    if input is not None:
        same_size(input[axes_in([seq_dim, batch_dim], len(input))[1]], *of_rank(seq_lengths, 1))
    return input


@shape_rule("MatrixBandPart")
def _band_part(input: Dims, num_lower: Dims, num_upper: Dims) -> Dims:
    same_shape((), num_lower, num_upper)
    need_rank((1, 1) if input is None else input, 2)
    return input


@shape_rule("MatrixDiagPartV3")
def _diag_part(input: Dims, *_: Dims, k_value: Known, op: Operation) -> Dims:
    if input is None or (k := all_known(k_value)) is None:
        return None
    need_rank(input, 2)
    band, sizes = band_of(op, k), all_known(input[-2:])
    return *input[:-2], *band.rows, band.longest(*sizes) if sizes else None


@shape_rule("MatrixSetDiagV3")
def _set_diag(input: Dims, diagonal: Dims, k: Dims, *, k_value: Known, op: Operation) -> Dims:
    same_shape(_diag_part(input, k_value=k_value, op=op), diagonal)
    return input


@shape_rule("MatrixDiagV3")
def _diag(
    diagonal: Dims, *_: Dims, k_value: Known, num_rows_value: Known, num_cols_value: Known, op: Operation
) -> Dims:
    if diagonal is None or (k := all_known(k_value)) is None:
        return None
    band = band_of(op, k)
    need_rank(diagonal, own := 1 + len(band.rows))
    same_shape(diagonal[-own:-1], band.rows)
    sizes = all_known((diagonal[-1], only(num_rows_value), only(num_cols_value)))
    return *diagonal[:-own], *(band.matrix(*sizes) if sizes else (None, None))
