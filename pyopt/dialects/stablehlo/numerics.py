"""Linear algebra, Fourier transforms, batch normalization and random numbers."""

from __future__ import annotations

from collections.abc import Sequence

from pyopt.definitions.binding import require
from pyopt.definitions.ops import OpDef
from pyopt.definitions.properties import BOOL_ATTR, F32_ATTR, I64_ARRAY
from pyopt.dialects.shared.sizes import shapes_agree, sizes_agree, spell_shape
from pyopt.dialects.stablehlo import kinds
from pyopt.dialects.stablehlo.attributes import FFT_TYPE, RNG_ALGORITHM, RNG_DISTRIBUTION, TRANSPOSITION
from pyopt.dialects.stablehlo.common import FUNCTIONAL, define, define_pure, never_speculatable, stated_element
from pyopt.dialects.stablehlo.directives import same_type
from pyopt.dialects.stablehlo.kinds import FLOAT, INEXACT_TENSOR, INT, PRED, REAL_TENSOR, tensors
from pyopt.dialects.stablehlo.layout import sized_as
from pyopt.dialects.stablehlo.shapes import (
    Dim,
    Tensor,
    common_dims,
    dims_of,
    require_axis,
    require_same_elements,
    tensor_of,
)
from pyopt.ir.operations import Operation
from pyopt.ir.types import I32, ComplexType, FloatType, Type

CHOLESKY = define_pure(
    "cholesky",
    "The Cholesky factor of each matrix in a batch.",
    operands={"a": INEXACT_TENSOR},
    properties={"lower": kinds.FALSE_BY_DEFAULT},
    results={"result": INEXACT_TENSOR},
    syntax=f"$a (`,` `lower` `=` $lower^)? attr-dict `:` {same_type('a')}",
)
never_speculatable(CHOLESKY)  # Its matrices must be positive definite.
TRIANGULAR_SOLVE = define_pure(
    "triangular_solve",
    "Solves a batch of linear systems whose matrices are triangular.",
    operands={"a": INEXACT_TENSOR, "b": INEXACT_TENSOR},
    properties={**dict.fromkeys(("left_side", "lower", "unit_diagonal"), BOOL_ATTR), "transpose_a": TRANSPOSITION},
    results={"result": INEXACT_TENSOR},
)


@CHOLESKY.infer
def square_matrices(a: Tensor) -> Type:
    require(
        len(a.shape) >= 2 and sizes_agree(*a.shape[-2:]),
        f"expects the last two dimensions of 'a' to have one size, but got {spell_shape(a.shape)}",
    )
    return a


@TRIANGULAR_SOLVE.infer
def solution_type(a: Tensor, b: Tensor, left_side: bool, transpose_a: str) -> Type:
    square_matrices(a)
    require_same_elements([a, b])
    require(len(a.shape) == len(b.shape), "expects 'a' and 'b' to have one rank")
    require(shapes_agree(a.shape[:-2], b.shape[:-2]), "expects 'a' and 'b' to have the same batch dimensions")
    side = "rows" if left_side else "columns"
    require(sizes_agree(a.shape[-1], b.shape[-2 if left_side else -1]), f"expects 'b' to have as many {side} as 'a'")
    require(transpose_a != "TRANSPOSE_INVALID", "expects transpose_a to be NO_TRANSPOSE, TRANSPOSE or ADJOINT")
    return b


FFT = define_pure(
    "fft",
    "The discrete Fourier transform, or its inverse, over the last one to three dimensions.",
    operands={"operand": tensors(FLOAT, kinds.COMPLEX)},
    properties={"fft_type": FFT_TYPE, "fft_length": I64_ARRAY},
    results={"result": tensors(FLOAT, kinds.COMPLEX)},
    syntax=f"$operand `,` `type` `=` $fft_type `,` `length` `=` $fft_length {FUNCTIONAL}",
)


@FFT.infer
def transformed_type(operand: Tensor, fft_type: str, fft_length: tuple[int, ...]) -> Type:
    count, dims, element = len(fft_length), dims_of(operand), operand.element
    require(1 <= count <= min(3, len(dims)), "expects 1 to 3 lengths, and no more than the operand has dimensions")
    require(min(fft_length) >= 0, "expects no negative length")
    halved = (*fft_length[:-1], fft_length[-1] and fft_length[-1] // 2 + 1)
    if fft_type == "RFFT":
        require(kinds.F32_OR_F64.accepts(element), "expects an operand of f32 or f64 for RFFT")
        taken, given, element = fft_length, halved, ComplexType(element)
    else:
        require(isinstance(element, ComplexType), f"expects a complex operand for {fft_type}")
        if fft_type != "IRFFT":
            return operand
        assert isinstance(element, ComplexType)
        taken, given, element = halved, fft_length, element.element
    require(shapes_agree(operand.shape[-count:], taken), f"expects the operand's shape to end in {spell_shape(taken)}")
    return tensor_of([*dims[:-1], Dim(given[-1])], element)


_PER_FEATURE = tensors(FLOAT, kinds.QUANT, rank=1)


def _batch_norm(mnemonic: str, summary: str, operands: str, results: str) -> OpDef:
    """The parts that are marked with `*` have the operand's shape, and the others a number for each feature."""

    def parts(names: str) -> dict[str, object]:
        return {name.rstrip("*"): REAL_TENSOR if name.endswith("*") else _PER_FEATURE for name in names.split()}

    properties = {"epsilon": F32_ATTR, "feature_index": kinds.AXIS}
    definition = define_pure(mnemonic, summary, operands=parts(operands), properties=properties, results=parts(results))
    definition.infer(_normalized_types)
    return definition


def _normalized_types(*operands: Tensor, op: Operation, feature_index: int) -> Sequence[Type]:
    require_same_elements(operands)
    is_whole = [kind is REAL_TENSOR for kind in op.definition.operands.values()]
    dims = common_dims([t for t, whole in zip(operands, is_whole, strict=True) if whole], "operand and grad_output")
    require_axis("feature_index", feature_index, len(dims))
    element, features = operands[0].element, [t for t, whole in zip(operands, is_whole, strict=True) if not whole]
    each = common_dims([tensor_of([dims[feature_index]], element), *features], "the features and each 1D operand")
    return [tensor_of(dims if kind is REAL_TENSOR else each, element) for kind in op.definition.results.values()]


BATCH_NORM_INFERENCE = _batch_norm(
    "batch_norm_inference",
    "Normalizes each feature by a given mean and variance.",
    "operand* scale offset mean variance",
    "result*",
)
BATCH_NORM_TRAINING = _batch_norm(
    "batch_norm_training",
    "Normalizes each feature by its own mean and variance, and gives those too.",
    "operand* scale offset",
    "output* batch_mean batch_var",
)
BATCH_NORM_GRAD = _batch_norm(
    "batch_norm_grad",
    "The gradients of `batch_norm_training`.",
    "operand* scale mean variance grad_output*",
    "grad_operand* grad_scale grad_offset",
)

_LIMIT = tensors(PRED, INT, FLOAT, rank=0)
RNG = define(
    "rng",
    "Random numbers from a hidden state.",
    operands={"a": _LIMIT, "b": _LIMIT, "shape": kinds.STATIC_SIZES},
    properties={"rng_distribution": RNG_DISTRIBUTION},
    results={"result": tensors(PRED, INT, FLOAT)},
    syntax=f"$a `,` $b `,` $shape `,` `distribution` `=` $rng_distribution {FUNCTIONAL}",
)
RNG_BIT_GENERATOR = define_pure(
    "rng_bit_generator",
    "Random bits from a given state, and the next state.",
    operands={"initial_state": tensors(INT, FLOAT)},
    properties={"rng_algorithm": RNG_ALGORITHM},
    results={"output_state": tensors(INT, FLOAT), "output": tensors(INT, FLOAT, static=True)},
    syntax=f"$initial_state `,` `algorithm` `=` $rng_algorithm {FUNCTIONAL}",
)
RNG.infer(lambda op, a, shape_value: sized_as(op, shape_value, a.element))


@RNG.constrain
def check_rng(a: Tensor, b: Tensor, shape: Tensor, rng_distribution: str, result: Tensor) -> None:
    require_same_elements([a, b, result], "'a', 'b' and the result")
    require(rng_distribution != "NORMAL" or isinstance(a.element, FloatType), "expects floats for NORMAL")
    require(shape.shape == (len(result.shape),), "expects the shape to have one element for each result dimension")


@RNG_BIT_GENERATOR.constrain
def check_states(initial_state: Tensor, output_state: Tensor) -> None:
    common_dims([initial_state, output_state], "both states")


@RNG_BIT_GENERATOR.infer
def generated_types(op: Operation, initial_state: Tensor) -> list[Type] | None:
    return [initial_state.with_element(stated_element(op, I32)), op.results[1].type] if op.results else None
