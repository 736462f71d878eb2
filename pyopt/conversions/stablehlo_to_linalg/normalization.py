"""Batch normalization, in at least 32 bits."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.conversions.stablehlo_to_linalg.lowering import lowers
from pyopt.conversions.stablehlo_to_linalg.nests import Access, Body, converted, filled, generic, mapped, whole
from pyopt.conversions.stablehlo_to_linalg.scalars import Scalar, as_scalar, constant, product
from pyopt.conversions.stablehlo_to_linalg.tensors import Tensor
from pyopt.conversions.terms import widened
from pyopt.dialects import stablehlo as hlo
from pyopt.dialects.shared.sizes import without
from pyopt.rewriting.conversion.converter import Converter


class _Batch:
    """Formulas on tensors of the operand's shape, and vectors that have an element for each feature."""

    def __init__(self, operand: Tensor, axis: int, epsilon: float) -> None:
        self.b, self.operand, self.axis, self.epsilon = operand.b, operand, axis, epsilon
        self.wide = widened(operand.element)
        self.count = as_scalar(self.b, product(without(operand.shape, [axis])), self.wide)

    def _accesses(self, tensors: Sequence[Tensor]) -> list[Access]:
        return [whole(x) if x.rank == self.operand.rank else (x, [self.axis]) for x in tensors]

    def each(self, formula: Body, *tensors: Tensor) -> Tensor:
        element, shape = self.operand.element, self.operand.shape
        accesses = self._accesses(tensors)
        return mapped(self.b, lambda *xs: formula(*map(Scalar.widened, xs)).to(element), accesses, shape, element)

    def sum(self, formula: Body, *tensors: Tensor) -> Tensor:
        total = filled([self.operand.size(self.axis)], constant(self.b, 0, self.wide))
        accesses = self._accesses(tensors)
        return generic(accesses, [(total, [self.axis])], lambda *xs: xs[-1] + formula(*map(Scalar.widened, xs[:-1])))[0]

    def mean(self, formula: Body, *tensors: Tensor) -> Tensor:
        total = self.sum(formula, *tensors)
        return mapped(self.b, lambda x: x / self.count, [whole(total)], total.shape, self.wide)

    def deviation(self, variance: Scalar) -> Scalar:
        return (variance + self.epsilon).sqrt()

    def normal(self, x: Scalar, mean: Scalar, variance: Scalar) -> Scalar:
        return (x - mean) / self.deviation(variance)

    def normalized(self, *vectors: Tensor) -> Tensor:
        """They are the scale, the offset, the mean and the variance."""
        return self.each(
            lambda x, scale, offset, *moments: scale * self.normal(x, *moments) + offset, self.operand, *vectors
        )


@lowers(hlo.BATCH_NORM_INFERENCE)
def batch_norm_inference(b: Converter, *operands: Tensor, epsilon: float, feature_index: int) -> Tensor:
    return _Batch(operands[0], feature_index, epsilon).normalized(*operands[1:])


@lowers(hlo.BATCH_NORM_TRAINING)
def batch_norm_training(
    b: Converter, operand: Tensor, scale: Tensor, offset: Tensor, epsilon: float, feature_index: int
) -> list[Tensor]:
    batch = _Batch(operand, feature_index, epsilon)
    mean = batch.mean(lambda x: x, operand)
    variance = batch.mean(lambda x, mean: (centered := x - mean) * centered, operand, mean)
    return [batch.normalized(scale, offset, mean, variance), *[converted(x, operand.element) for x in (mean, variance)]]


@lowers(hlo.BATCH_NORM_GRAD)
def batch_norm_grad(b: Converter, *operands: Tensor, epsilon: float, feature_index: int) -> list[Tensor]:
    operand, _, mean, variance, gradient = operands
    batch = _Batch(operand, feature_index, epsilon)
    of_scale = batch.sum(lambda slope, *rest: slope * batch.normal(*rest), gradient, operand, mean, variance)
    of_offset = batch.sum(lambda slope: slope, gradient)

    def of_element(*elements: Scalar) -> Scalar:
        x, scale, mean, variance, slope, of_scale, of_offset = elements
        correction = (of_offset + batch.normal(x, mean, variance) * of_scale) / batch.count
        return scale / batch.deviation(variance) * (slope - correction)

    of_operand = batch.each(of_element, *operands, of_scale, of_offset)
    return [of_operand, *[converted(x, operand.element) for x in (of_scale, of_offset)]]
