"""Convolutions, pools, products of matrices, Fourier transforms and resizing. Channels come last."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest

from pyopt.definitions.binding import require
from pyopt.definitions.constraints import ANY_FLOAT
from pyopt.definitions.integers import Integers, all_known
from pyopt.definitions.ops import OpDef
from pyopt.definitions.properties import BOOL_ATTR, Property
from pyopt.dialects.shared.sizes import Size, product
from pyopt.dialects.tosa import kinds
from pyopt.dialects.tosa.kinds import ACCUMULATOR, I48, NAN_MODE, OPTION, SCALAR, ShapeKind, integers, of_rank
from pyopt.dialects.tosa.shapes import (
    Sizes,
    broadcast_size,
    channels_of,
    common_shape,
    common_size,
    require_at_least,
    require_same_elements,
    require_stored_alike,
    sizes_of,
)
from pyopt.dialects.tosa.spelling import define
from pyopt.dialects.tosa.zero_points import has_zero_points
from pyopt.ir.types import BF16, F16, F32, I8, I16, I32, FloatType, TensorType, Type

Ints = Sequence[int]
IMAGE, PAIR, EDGES = of_rank(4), ShapeKind(2), ShapeKind(4)
_ACCUMULATORS: dict[Type, list[Type]] = {I8: [I32], I16: [I48], F16: [F16, F32], BF16: [BF16, F32], F32: [F32]}


def _steps(span: int, stride: int, what: str) -> int:
    require(span >= 0, f"expects {what} to be at least 0, but got {span}")
    require(span % stride == 0, f"expected {what} to be wholly divisible by the stride, got {span} / {stride}")
    return span // stride + 1


def window_places(sizes: Sizes, widths: Sizes, pad: Ints, stride: Ints, dilation: Ints = (1, 1)) -> Sizes:
    """How often a window fits along each dimension. Nothing may be left over."""
    require_at_least(0, "padding", pad)
    require_at_least(1, "stride", stride)
    require_at_least(1, "dilation", dilation)
    places: list[Size] = []
    for size, width, low, high, step, gap in zip(sizes, widths, pad[::2], pad[1::2], stride, dilation, strict=True):
        span = None if size is None or width is None else size - 1 + low + high - (width - 1) * gap
        places.append(None if span is None else _steps(span, step, "the padded size less the window"))
    return tuple(places)


def _check_convolution(
    input: TensorType, weight: TensorType, bias: TensorType, acc_type: Type, output: TensorType
) -> None:
    if kinds.is_plain(input.element) and kinds.is_plain(weight.element):
        are_alike = isinstance(input.element, FloatType) == isinstance(weight.element, FloatType)
        require(are_alike, "expect both input and weight to be float or not together")
    if isinstance(bias.element, FloatType) and isinstance(output.element, FloatType):
        require_same_elements(bias, output, what="its bias and its result")
    allowed = _ACCUMULATORS.get(input.element, [acc_type])
    require(acc_type in allowed, f"accumulator type for {input.element} tensor is not {'/'.join(map(str, allowed))}")
    if sizes_of(bias, 1) != (1,):
        common_size("the channels of its bias and of its result", *sizes_of(bias, 1), channels_of(output))


def _convolution(mnemonic: str, summary: str, rank: int, **window: Property) -> OpDef:
    image = of_rank(rank + 2)
    op = define(
        mnemonic,
        summary,
        operands={"input": image, "weight": image, "bias": of_rank(1), "input_zp": SCALAR, "weight_zp": SCALAR},
        properties={
            **(window or {"pad": integers(2 * rank), "stride": integers(rank), "dilation": integers(rank)}),
            "acc_type": ACCUMULATOR,
            "local_bound": OPTION,
        },
        results={"output": image},
    )
    op.constrain(_check_convolution)
    has_zero_points(op, "input", "weight")
    return op


CONV2D = _convolution("conv2d", "A convolution with weights laid out as outputs, height, width, inputs.", 2)
CONV3D = _convolution("conv3d", "A convolution in three dimensions.", 3)
DEPTHWISE_CONV2D = _convolution("depthwise_conv2d", "Convolves each channel with filters of its own.", 2)
TRANSPOSE_CONV2D = _convolution(
    "transpose_conv2d", "Spreads each element over a window.", 2, out_pad=integers(4), stride=integers(2)
)


@CONV2D.infer
@CONV3D.infer
def convolved_type(
    input: TensorType, weight: TensorType, bias: TensorType, pad: Ints, stride: Ints, dilation: Ints
) -> TensorType:
    (batch, *sizes, _), (outputs, *widths, _) = (sizes_of(type_, len(stride) + 2) for type_ in (input, weight))
    return TensorType((batch, *window_places((*sizes,), (*widths,), pad, stride, dilation), outputs), bias.element)


@DEPTHWISE_CONV2D.infer
def _depthwise_type(
    input: TensorType, weight: TensorType, bias: TensorType, pad: Ints, stride: Ints, dilation: Ints
) -> TensorType:
    image, filters = sizes_of(input, 4), sizes_of(weight, 4)
    places = window_places(image[1:3], filters[:2], pad, stride, dilation)
    return TensorType((image[0], *places, product(filters[2] or image[3], filters[3])), bias.element)


@TRANSPOSE_CONV2D.infer
def _spread_type(input: TensorType, weight: TensorType, bias: TensorType, out_pad: Ints, stride: Ints) -> TensorType:
    image, filters = sizes_of(input, 4), sizes_of(weight, 4)
    require_at_least(1, "stride", stride)
    places: list[Size] = []
    for size, width, low, high, step in zip(image[1:3], filters[1:3], out_pad[::2], out_pad[1::2], stride, strict=True):
        require(width is None or min(low, high) > -width, "expects out_pad to cut off less than the kernel's size")
        places.append(None if size is None or width is None else (size - 1) * step + low + high + width)
    require_at_least(1, "output size", places)
    return TensorType((image[0], *places, filters[0]), bias.element)


_WINDOW = {"kernel": integers(2), "stride": integers(2), "pad": integers(4)}
_GIVEN_WINDOW = {"kernel": PAIR, "stride": PAIR, "pad": EDGES}
_AVERAGED = {"input": IMAGE, "input_zp": SCALAR, "output_zp": SCALAR}

AVG_POOL2D = define(
    "avg_pool2d",
    "The mean of each window, in which padding does not count.",
    operands=_AVERAGED,
    properties={**_WINDOW, "acc_type": ACCUMULATOR},
    results={"output": IMAGE},
)
AVG_POOL2D_ADAPTIVE = define(
    "avg_pool2d_adaptive",
    "As `avg_pool2d`, with the window as operands.",
    operands=_AVERAGED | _GIVEN_WINDOW,
    properties={"acc_type": ACCUMULATOR},
    results={"output": IMAGE},
    effects=[],
)
MAX_POOL2D = define(
    "max_pool2d",
    "The greatest element of each window.",
    operands={"input": IMAGE},
    properties={**_WINDOW, "nan_mode": NAN_MODE},
    results={"output": IMAGE},
)
MAX_POOL2D_ADAPTIVE = define(
    "max_pool2d_adaptive",
    "As `max_pool2d`, with the window as operands.",
    operands={"input": IMAGE, **_GIVEN_WINDOW},
    properties={"nan_mode": NAN_MODE},
    results={"output": IMAGE},
    effects=[],
)
has_zero_points(AVG_POOL2D, "input", "output")
has_zero_points(AVG_POOL2D_ADAPTIVE, "input", "output")


@AVG_POOL2D.constrain
@AVG_POOL2D_ADAPTIVE.constrain
def _check_accumulator(input: TensorType, acc_type: Type) -> None:
    allowed = [I32] if input.element is I16 else _ACCUMULATORS.get(input.element, [acc_type])
    require(acc_type in allowed, f"accumulator type for {input.element} tensor is not {'/'.join(map(str, allowed))}")


@MAX_POOL2D.constrain
@MAX_POOL2D_ADAPTIVE.constrain
def _check_kept(input: TensorType, output: TensorType) -> None:
    require_stored_alike("its input and its result", input, output)


@AVG_POOL2D.infer
@MAX_POOL2D.infer
def _pooled_type(input: TensorType, kernel: Ints, stride: Ints, pad: Ints) -> TensorType:
    image = sizes_of(input, 4)
    require_at_least(1, "kernel", kernel)
    fits = all(edge < kernel[index // 2] for index, edge in enumerate(pad))
    require(fits, f"expected each padding to be less than the kernel's size, got {list(pad)} for {list(kernel)}")
    return TensorType((image[0], *window_places(image[1:3], (*kernel,), pad, stride), image[3]), input.element)


@AVG_POOL2D_ADAPTIVE.infer
@MAX_POOL2D_ADAPTIVE.infer
def _adaptively_pooled_type(
    input: TensorType, kernel_value: Integers | None, stride_value: Integers | None, pad_value: Integers | None
) -> TensorType:
    kernel, stride, pad = map(all_known, (kernel_value, stride_value, pad_value))
    return _pooled_type(input, kernel, stride, pad) if kernel and stride and pad else _of_any_area(input)


def _of_any_area(image: TensorType) -> TensorType:
    batch, _, _, channels = sizes_of(image, 4)
    return TensorType((batch, None, None, channels), image.element)


def _product(mnemonic: str, summary: str) -> OpDef:
    matrices = kinds.at_least(2)
    operands = {"a": matrices, "b": matrices, "a_zp": SCALAR, "b_zp": SCALAR}
    op = define(mnemonic, summary, operands=operands, results={"output": matrices})
    has_zero_points(op, "a", "b")
    return op


MATMUL = _product("matmul", "The product of each pair of matrices.")
MATMUL_T = _product("matmul_t", "As `matmul`, with the second matrices transposed.")


@MATMUL.infer
def product_type(a: TensorType, b: TensorType, is_transposed: bool = False) -> TensorType:
    element = {I8: I32, I16: I48}.get(a.element, a.element)  # type: ignore[call-overload]
    if a.shape is None or b.shape is None:
        return TensorType(None, element)
    require(min(len(a.shape), len(b.shape)) > 1, "expects operands of rank 2 or more")
    summed, columns = b.shape[:-3:-1] if is_transposed else b.shape[-2:]
    common_size("the dimension that is summed", a.shape[-1], summed)
    batches = [broadcast_size(pair) for pair in zip_longest(a.shape[-3::-1], b.shape[-3::-1], fillvalue=1)]
    return TensorType((*reversed(batches), a.shape[-2], columns), element)


MATMUL_T.infer(lambda a, b: product_type(a, b, is_transposed=True))

_SIGNALS = of_rank(3, ANY_FLOAT)
_SPECTRUM = {"output_real": _SIGNALS, "output_imag": _SIGNALS}
FFT2D = define(
    "fft2d",
    "The Fourier transform of the last two dimensions. The inverse is not scaled.",
    operands={"input_real": _SIGNALS, "input_imag": _SIGNALS},
    properties={"inverse": BOOL_ATTR, "local_bound": OPTION},
    results=_SPECTRUM,
)
RFFT2D = define(
    "rfft2d",
    "The Fourier transform of real numbers, without the half that follows from the other.",
    operands={"input_real": _SIGNALS},
    properties={"local_bound": OPTION},
    results=_SPECTRUM,
)
for _op in (FFT2D, RFFT2D):
    _op.result_names(lambda op: list(_SPECTRUM))
    _op.constrain(lambda op: require_same_elements(*op.operand_types, *op.result_types))


@FFT2D.infer
def _spectrum_types(*operands: TensorType) -> list[TensorType]:
    shape = common_shape("the real and the imaginary parts", *operands) or (None,) * 3
    for size in shape[1:]:
        require(size is None or size.bit_count() == 1, f"expected height and width to be powers of two, got {size}")
    return [TensorType(shape, operands[0].element)] * 2


@RFFT2D.infer
def _half_spectrum_types(input_real: TensorType) -> list[TensorType]:
    batch, height, width = sizes_of(_spectrum_types(input_real)[0], 3)
    return [TensorType((batch, height, width and width // 2 + 1), input_real.element)] * 2


RESIZE = define(
    "resize",
    "Samples an image at evenly spaced places. `scale` has a numerator and a denominator for each dimension.",
    operands={"input": IMAGE, "scale": EDGES, "offset": PAIR, "border": PAIR},
    properties={"mode": kinds.RESIZE_MODE},
    results={"output": IMAGE},
)


@RESIZE.infer
def _resized_type(
    input: TensorType, scale_value: Integers | None, offset_value: Integers | None, border_value: Integers | None
) -> TensorType:
    """A dimension of size 1 may become one of any size."""
    scale, offset, border = map(all_known, (scale_value, offset_value, border_value))
    require_at_least(1, "scale", scale or ())
    if not (scale and offset and border):
        return _of_any_area(input)
    image = sizes_of(input, 4)
    places = [
        _steps((size - 1) * up - start + end, down, "the scaled size") if size and size > 1 else None
        for size, up, down, start, end in zip(image[1:3], scale[::2], scale[1::2], offset, border, strict=True)
    ]
    return TensorType((image[0], *places, image[3]), input.element)
