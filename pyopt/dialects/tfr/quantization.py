"""The rules for the `tfr.quant_*` ops, which expose the parameters and the raw data of quantized tensors."""

from __future__ import annotations

import math
from collections.abc import Sequence

from pyopt.dialects import tfr
from pyopt.dialects.arith.constants import number
from pyopt.dialects.quant import is_quantized, uniform_parameters
from pyopt.dialects.tfr.building import attribute_value, call, cast, constant_tensor
from pyopt.dialects.tfr.types import TENSOR
from pyopt.ir.attributes import FALSE, FloatAttr, IntegerAttr, StringAttr, TypeAttr
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import F32, I32, I64, TensorType
from pyopt.ir.values import Value
from pyopt.rewriting.rewriter import Rewriter
from pyopt.running import float_math

_ACTIVATIONS = {"NONE": (None, None), "RELU": (0.0, None), "RELU6": (0.0, 6.0), "RELU_N1_TO_1": (-1.0, 1.0)}
_INT8 = (-128, 127)


def _before_quantized_round_trip(value: Value) -> Value | None:
    """`x`, if `value` is `x` cast to a quantized tensor and back."""
    outer = value.produced_by(tfr.CAST)
    inner = outer and is_quantized(outer.operands[0].type) and outer.operands[0].produced_by(tfr.CAST)
    return inner.operands[0] if inner and inner.operands[0].type is value.type else None


@tfr.QUANT_RAW_DATA.rewrite
def bypass_raw_data(op: Operation, rewriter: Rewriter) -> Value | None:
    value: Value = op["input"]
    if value.type is not op.result.type:
        return None
    if built := value.produced_by(tfr.BUILD_LIST):
        sources = [source for element in built.operands if (source := _before_quantized_round_trip(element))]
        if len(sources) < len(built.operands):
            return None
        return rewriter.create(tfr.BUILD_LIST, *sources, result_types=op.result_types).result
    outer = value.produced_by(tfr.CAST)
    if outer and is_quantized(outer.operands[0].type) and outer.operands[0].defining_op is None:
        return value
    return _before_quantized_round_trip(value)


@tfr.QUANT_QPARAM.rewrite
def read_parameters(op: Operation, rewriter: Rewriter) -> Sequence[Value] | None:
    source = op["input"].produced_by(tfr.CAST)
    found = source and uniform_parameters(source.operands[0].type)
    if not found:
        return None
    shape = (len(found.scales),) if found.is_per_axis else ()
    scales = DenseElementsAttr.of(TensorType(shape, F32), map(F32.format.from_float, found.scales))
    zero_points = DenseElementsAttr.of(TensorType(shape, I32), found.zero_points)
    return [constant_tensor(rewriter, *pair) for pair in zip((scales, zero_points), op.result_types, strict=True)]


def _float_constant(value: Value) -> DenseElementsAttr | None:
    source = value.produced_by(tfr.CAST)
    constant = source and source.operands[0].constant
    return constant if isinstance(constant, DenseElementsAttr) and constant.type.element is F32 else None


@tfr.QUANT_SCALE_FACTOR.rewrite
def compute_scale_factor(op: Operation, rewriter: Rewriter) -> Value | None:
    """input scale * filter scale / output scale, where the filter may have one for each channel."""
    output, built = number(op["out_scale"]), op["in_scales"].produced_by(tfr.BUILD_LIST)
    if output is None or built is None or len(built.operands) != 2:
        return None
    inputs, filters = map(_float_constant, built.operands)
    if inputs is None or filters is None or inputs.type.element_count != 1:
        return None
    products = [float_math.multiply(inputs.numbers()[0], scale, F32.format) or 0 for scale in filters.numbers()]
    factors = [float_math.divide(product, output, F32.format) or 0 for product in products]
    return constant_tensor(rewriter, DenseElementsAttr.of(TensorType(filters.type.shape, F32), factors), op.result.type)


@tfr.QUANT_RESCALE.rewrite
def expand_rescale(op: Operation, rewriter: Rewriter) -> Value | None:
    """i32(round(f32(input) * scale) + zero point)"""
    value, scale, zero_point = op.operands
    if (offset := number(zero_point)) is None:
        return None
    with rewriter.at(zero_point.parent_block, zero_point.defining_op):
        shift = constant_tensor(rewriter, DenseElementsAttr.of(TensorType((), I64), [offset]), TENSOR)
    false, to_float, to_integer = (attribute_value(rewriter, a) for a in (FALSE, TypeAttr(F32), TypeAttr(I32)))
    scaled = call(rewriter, "tf__mul", call(rewriter, "tf__cast", value, to_float, false), scale)
    rounded = call(rewriter, "tf__round", scaled)
    total = call(rewriter, "tf__add", rounded, call(rewriter, "tf__cast", shift, to_float, false))
    result = call(rewriter, "tf__cast", total, to_integer, false)
    return result if result.type is op.result.type else cast(rewriter, result, op.result.type)


def activation_range(op: Operation, rewriter: Rewriter) -> Sequence[Value] | None:
    """For `tfr.quant_act_range`: the bounds of the activation function, quantized to eight bits."""
    name, scale, zero_point = (value.constant for value in op.operands)
    if not (isinstance(name, StringAttr) and isinstance(scale, FloatAttr) and isinstance(zero_point, IntegerAttr)):
        return None
    if name.value not in _ACTIVATIONS or not 1e-30 < scale.value < math.inf:
        return None
    bounds = []
    for bound, limit in zip(_ACTIVATIONS[name.value], _INT8, strict=True):
        if bound is not None:
            steps = FloatAttr.of(bound / scale.value, F32).value
            limit = zero_point.value + int(steps + math.copysign(0.5, steps))
        bounds.append(rewriter.constant(IntegerAttr(min(max(limit, _INT8[0]), _INT8[1]), I32)))
    pairs = zip(bounds, op.result_types, strict=True)
    return [rewriter.create(tfr.CONSTANT_TENSOR, bound, result_types=[type_]).result for bound, type_ in pairs]
