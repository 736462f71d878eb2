"""The types and attributes of `stablehlo`."""

from __future__ import annotations

from typing import Any

from pyopt.definitions.enums import Enum
from pyopt.definitions.properties import (
    ANY_ATTRIBUTE,
    BOOL_ATTR,
    DYNAMIC,
    ELEMENTS,
    F64_ATTR,
    I64_ARRAY,
    I64_ATTR,
    STRING,
    TYPE_ATTR,
    Property,
    array_of,
    list_of,
)
from pyopt.definitions.records import DialectAttr, DialectType, parameter, record_property
from pyopt.dialects.stablehlo.dialect import stablehlo
from pyopt.ir.attributes import Attribute, FloatAttr
from pyopt.ir.types import F64, Shape, Type

Ints = tuple[int, ...]
STRUCT = "`<` struct(params) `>`"


class TokenType(DialectType, dialect=stablehlo, mnemonic="token"):
    """Orders the ops that have effects."""


class FutureType(DialectType, dialect=stablehlo, mnemonic="future", syntax="`<` custom<Types>($types) `>`"):
    """Values that are still being computed."""

    types: tuple[Type, ...] = parameter(array_of(TYPE_ATTR, "types"))


TOKEN_TYPE = TokenType()

DIRECTIONS = ("EQ", "NE", "GE", "GT", "LE", "LT")
ORDERINGS = ("NOTYPE", "FLOAT", "TOTALORDER", "SIGNED", "UNSIGNED")
PRECISION_LEVELS = ("DEFAULT", "HIGH", "HIGHEST")
COMPARISON_DIRECTION = Enum(stablehlo, "comparison_direction", DIRECTIONS, "$value")
COMPARISON_TYPE = Enum(stablehlo, "comparison_type", ORDERINGS, "$value")
FFT_TYPE = Enum(stablehlo, "fft_type", ("FFT", "IFFT", "RFFT", "IRFFT"), "$value")
PRECISION = Enum(stablehlo, "precision", PRECISION_LEVELS, "$value")
RNG_ALGORITHM = Enum(stablehlo, "rng_algorithm", ("DEFAULT", "THREE_FRY", "PHILOX"), "$value")
RNG_DISTRIBUTION = Enum(stablehlo, "rng_distribution", ("UNIFORM", "NORMAL"), "$value")
TRANSPOSITION = Enum(stablehlo, "transpose", ("TRANSPOSE_INVALID", "NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"), "$value")
ACCURACY_MODE = Enum(stablehlo, "result_accuracy_mode", ("DEFAULT", "HIGHEST", "TOLERANCE"))
PRECISIONS = list_of(PRECISION, "array of #stablehlo.precision").or_none()

_SIZES = Property(
    "sizes, each a number or `?`",
    I64_ARRAY.accepts,
    decode=lambda array: tuple([None if size == DYNAMIC else size for size in array.values]),
    encode=lambda sizes: I64_ARRAY.encode([DYNAMIC if size is None else size for size in sizes]),
)


class Bounds(DialectAttr, dialect=stablehlo, mnemonic="bounds", syntax="`<` custom<Sizes>($bounds) `>`"):
    """As a tensor's encoding: the most that each dynamic size can be, or None."""

    bounds: Shape = parameter(_SIZES)


class _LongBounds(
    DialectAttr,
    dialect=stablehlo,
    mnemonic="type_extensions",
    syntax="`<` `bounds` `=` `[` custom<Sizes>($bounds) `]` `>`",
):
    """Another spelling of `#stablehlo.bounds`, which it is read as."""

    bounds: Shape = parameter(_SIZES)

    def __new__(cls, bounds: Shape) -> Any:
        return Bounds(bounds)


class GatherDimensions(DialectAttr, dialect=stablehlo, mnemonic="gather", syntax=STRUCT):
    """What each dimension of a gather's operands and result is for."""

    offset_dims: Ints = parameter(I64_ARRAY, default=())
    collapsed_slice_dims: Ints = parameter(I64_ARRAY, default=())
    operand_batching_dims: Ints = parameter(I64_ARRAY, default=())
    start_indices_batching_dims: Ints = parameter(I64_ARRAY, default=())
    start_index_map: Ints = parameter(I64_ARRAY, default=())
    index_vector_dim: int = parameter(I64_ATTR, default=0)


class ScatterDimensions(DialectAttr, dialect=stablehlo, mnemonic="scatter", syntax=STRUCT):
    """What each dimension of a scatter's operands is for."""

    update_window_dims: Ints = parameter(I64_ARRAY, default=())
    inserted_window_dims: Ints = parameter(I64_ARRAY, default=())
    input_batching_dims: Ints = parameter(I64_ARRAY, default=())
    scatter_indices_batching_dims: Ints = parameter(I64_ARRAY, default=())
    scatter_dims_to_operand_dims: Ints = parameter(I64_ARRAY, default=())
    index_vector_dim: int = parameter(I64_ATTR, default=0)


class DotDimensions(DialectAttr, dialect=stablehlo, mnemonic="dot", syntax=STRUCT):
    """The dimensions that a `dot_general` pairs."""

    lhs_batching_dimensions: Ints = parameter(I64_ARRAY, default=())
    rhs_batching_dimensions: Ints = parameter(I64_ARRAY, default=())
    lhs_contracting_dimensions: Ints = parameter(I64_ARRAY, default=())
    rhs_contracting_dimensions: Ints = parameter(I64_ARRAY, default=())


class DotAlgorithm(DialectAttr, dialect=stablehlo, mnemonic="dot_algorithm", syntax=STRUCT):
    """How hardware is to round and split the operands of a `dot_general`, and to accumulate."""

    lhs_precision_type: Type = parameter(TYPE_ATTR)
    rhs_precision_type: Type = parameter(TYPE_ATTR)
    accumulation_type: Type = parameter(TYPE_ATTR)
    lhs_component_count: int = parameter(I64_ATTR)
    rhs_component_count: int = parameter(I64_ATTR)
    num_primitive_operations: int = parameter(I64_ATTR)
    allow_imprecise_accumulation: bool = parameter(BOOL_ATTR)


class ConvDimensions(
    DialectAttr,
    dialect=stablehlo,
    mnemonic="conv",
    syntax="`<` custom<ConvolutionFields>($input_batch_dimension, $input_feature_dimension, $input_spatial_dimensions, "
    "$kernel_input_feature_dimension, $kernel_output_feature_dimension, $kernel_spatial_dimensions, "
    "$output_batch_dimension, $output_feature_dimension, $output_spatial_dimensions) `>`",
):
    """What each dimension of a convolution's input, kernel and result is for."""

    input_batch_dimension: int = parameter(I64_ATTR)
    input_feature_dimension: int = parameter(I64_ATTR)
    input_spatial_dimensions: Ints = parameter(I64_ARRAY)
    kernel_input_feature_dimension: int = parameter(I64_ATTR)
    kernel_output_feature_dimension: int = parameter(I64_ATTR)
    kernel_spatial_dimensions: Ints = parameter(I64_ARRAY)
    output_batch_dimension: int = parameter(I64_ATTR)
    output_feature_dimension: int = parameter(I64_ATTR)
    output_spatial_dimensions: Ints = parameter(I64_ARRAY)

    @property
    def layouts(self) -> list[Ints]:
        """For the input, the kernel and the result: the two dimensions that are not spatial, then those that are."""
        return [(*self.fields[start : start + 2], *self.fields[start + 2]) for start in (0, 3, 6)]


class ChannelHandle(DialectAttr, dialect=stablehlo, mnemonic="channel_handle", syntax=STRUCT):
    """Pairs the ops that talk to each other. A handle that is not positive means no channel."""

    handle: int = parameter(I64_ATTR)
    type: int = parameter(I64_ATTR)


class OutputOperandAlias(DialectAttr, dialect=stablehlo, mnemonic="output_operand_alias", syntax=STRUCT):
    """Says that a part of a custom call's output has the memory of a part of an operand."""

    output_tuple_indices: Ints = parameter(I64_ARRAY)
    operand_index: int = parameter(I64_ATTR)
    operand_tuple_indices: Ints = parameter(I64_ARRAY)


_NO_TOLERANCE = FloatAttr(0, F64)


class ResultAccuracy(
    DialectAttr,
    dialect=stablehlo,
    mnemonic="result_accuracy",
    syntax="`<` struct($atol, $rtol, $ulps, qualified($mode)) `>`",
):
    """How close to the exact result an approximate function must come."""

    atol: FloatAttr = parameter(F64_ATTR.undecoded(), default=_NO_TOLERANCE)
    rtol: FloatAttr = parameter(F64_ATTR.undecoded(), default=_NO_TOLERANCE)
    ulps: int = parameter(I64_ATTR, default=0)
    mode: str = parameter(ACCURACY_MODE)  # type: ignore[misc]


RESULT_ACCURACY = record_property(ResultAccuracy).implying(ResultAccuracy(_NO_TOLERANCE, _NO_TOLERANCE, 0, "DEFAULT"))


class MeshAxis(DialectAttr, dialect=stablehlo, mnemonic="mesh_axis", syntax=STRUCT):
    """One dimension of a mesh."""

    name: str = parameter(STRING)
    size: int = parameter(I64_ATTR)


class Mesh(
    DialectAttr,
    dialect=stablehlo,
    mnemonic="mesh",
    syntax="`<` `axes` `` `=` `` $axes (`,` `device_ids` `` `=` `` $device_ids^)? `>`",
):
    """A grid of devices."""

    axes: tuple[MeshAxis, ...] = parameter(list_of(record_property(MeshAxis), "array of #stablehlo.mesh_axis"))
    device_ids: Attribute | None = parameter(ELEMENTS.or_none(), default=None)


class SubAxisInfo(DialectAttr, dialect=stablehlo, mnemonic="sub_axis_info", syntax="`(` $pre_size `)` `` $size"):
    """A factor `size` of an axis, after factors that multiply to `pre_size`."""

    pre_size: int = parameter(I64_ATTR)
    size: int = parameter(I64_ATTR)


class AxisRef(DialectAttr, dialect=stablehlo, mnemonic="axis_ref", syntax=STRUCT):
    """An axis of a mesh, or a factor of one."""

    name: str = parameter(STRING)
    sub_axis_info: SubAxisInfo | None = parameter(record_property(SubAxisInfo).or_none(), default=None)


class MeshAxesGroups(DialectAttr, dialect=stablehlo, mnemonic="replica_group_mesh_axes", syntax=STRUCT):
    """Replica groups, as the devices that differ only along some axes of a mesh."""

    mesh: Attribute = parameter(ANY_ATTRIBUTE)
    axes: tuple[Attribute, ...] = parameter(array_of(ANY_ATTRIBUTE, "array attribute"))
