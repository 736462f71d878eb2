"""The ops that turn a convolution into products of matrices: `im2col`, and the steps of Winograd's method."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from pyopt.definitions.binding import require
from pyopt.definitions.constraints import ANY_TYPE, INDICES, Variadic
from pyopt.definitions.ops import OpDef
from pyopt.definitions.properties import DYNAMIC, I64_ARRAY, I64_ATTR, array_of
from pyopt.dialects.iree_linalg_ext.common import define
from pyopt.dialects.iree_linalg_ext.dialect import iree_linalg_ext
from pyopt.dialects.shared.inits import RESULTS, SHAPED, group
from pyopt.dialects.shared.shaped.shapes import sizes
from pyopt.dialects.shared.sizes import is_permutation, shapes_agree
from pyopt.ir.operations import Operation
from pyopt.ir.spelling import Speller
from pyopt.ir.types import Shape, ShapedType, Type
from pyopt.syntax.formats.directives import spell_indices, split_indices
from pyopt.syntax.op_templates import Slot

_IN_OUT = f"{group('ins', 'input')} {group('outs', 'output')} {RESULTS}"
PADS = ("input_pad_low", "input_pad_high", "output_pad_low", "output_pad_high")
_LAYOUT = ("batch_pos", "m_pos", "k_pos", "input_k_perm", "output_perm")


def _read_nested(lists: list[list[Slot | int]] | None) -> tuple[list[Slot], list[list[int]]]:
    parts = list(map(split_indices, lists or ()))
    return [slot for slots, _ in parts for slot in slots], [static for _, static in parts]


def _write_nested(p: Speller, names: Sequence[str], lists: Sequence[Sequence[int]]) -> str:
    ends = accumulate([static.count(DYNAMIC) for static in lists], initial=0)
    return f"[{', '.join([f'[{spell_indices(names[at:], static)}]' for at, static in zip(ends, lists)])}]"  # noqa: B905


iree_linalg_ext.directive("NestedIndices", '"[" [list{index_list}] "]"', _read_nested, _write_nested)


def _mixed(name: str) -> str:
    return f"`{name}` `=` custom<DynamicIndexList>(${name}, $static_{name})"


def _plain(*names: str) -> str:
    return " ".join([f"`{name}` `=` ${name}" for name in names])


IM2COL = define(
    "im2col",
    "The windows of a convolution's input, with dimensions for the batch, for their places and for their elements.",
    "output",
    operands={
        "input": SHAPED,
        "output": SHAPED,
        **dict.fromkeys(("kernel_size", "offsets", "output_sizes", *PADS), INDICES),
        "pad_value": Variadic(ANY_TYPE, optional=True),
    },
    properties={
        **dict.fromkeys(("strides", "dilations", "static_kernel_size", "static_offsets", *_LAYOUT), I64_ARRAY),
        "static_output_sizes": array_of(I64_ARRAY, "array of i64 dense arrays"),
        **{f"static_{name}": I64_ARRAY.defaulting(()) for name in PADS},
    },
    syntax=f"attr-dict {_plain('strides', 'dilations')} {_mixed('kernel_size')} {_mixed('offsets')}"
    f" `output_sizes` `=` custom<NestedIndices>($output_sizes, $static_output_sizes) {_plain(*_LAYOUT)}"
    f" ({_mixed(PADS[0])} {_mixed(PADS[1])}^)? ({_mixed(PADS[2])} {_mixed(PADS[3])}^)?"
    f" (`pad_value` `(` $pad_value^ `:` type($pad_value) `)`)? {_IN_OUT}",
)


@IM2COL.constrain
def window_rules(op: Operation, input: ShapedType, output: ShapedType, m_pos: Sequence[int]) -> None:
    kernel, axes = len(op["static_kernel_size"]), [*op["batch_pos"], *m_pos, *op["k_pos"]]
    require(input.element is output.element, "expected input and output element types to match")
    require(len(axes) == len(sizes(input)), "expected input rank to be the sum of batch, m, and k ranks")
    require(kernel == len(m_pos), "expected kernel rank to be equal to the m_pos rank")
    for name in ("strides", "dilations"):
        require(len(op[name]) == kernel, f"expected {name} rank to be equal to the kernel rank")
    require(is_permutation(axes), "expected batch_pos, m_pos and k_pos to name each input dimension once")


@IM2COL.constrain
def column_rules(op: Operation, output: ShapedType, m_pos: Sequence[int], input_k_perm: Sequence[int]) -> None:
    rank, offsets, groups = len(sizes(output)), len(op["static_offsets"]), op["static_output_sizes"]
    require(offsets == rank, f"expected offsets size ({offsets}) to match output rank ({rank})")
    require(len(groups) == rank, f"expected output_sizes outer size ({len(groups)}) to match output rank ({rank})")
    counts, shared = [len(group) for group in groups[len(op["batch_pos"]) :]], len(m_pos) + len(op["k_pos"])
    require(
        len(m_pos) in accumulate(counts, initial=0),
        "M/K boundary not found: accumulated output_sizes inner dimensions must equal m_pos size at some output dim "
        "boundary",
    )
    require(
        (inner := sum(counts) - len(m_pos)) == shared,
        f"expected sum of K output_sizes inner dimensions ({inner}) to equal m_pos.size() + k_pos.size() ({shared})",
    )
    require(
        len(input_k_perm) == shared,
        f"expected input_k_perm size ({len(input_k_perm)}) to match the number of shared dimensions "
        f"(m_pos + k_pos = {shared})",
    )
    require(is_permutation(input_k_perm), f"expected input_k_perm to be a permutation of [0, {shared})")
    require(is_permutation(op["output_perm"]), "expected output_perm to be a permutation")
    require(len(op["output_perm"]) == rank, "expected output_perm to have the same rank as the result")


@IM2COL.constrain
def padding_rules(op: Operation, input: ShapedType, output: ShapedType, pad_value: Type | None) -> None:
    for side, type_ in (("input", input), ("output", output)):
        low, high, rank = len(op[f"static_{side}_pad_low"]), len(op[f"static_{side}_pad_high"]), len(sizes(type_))
        require(low == high, f"expected {side}_pad_low and {side}_pad_high to have the same size")
        require(low in (0, rank), f"expected {side}_pad_low size ({low}) to match {side} rank ({rank})")
        require(pad_value or not low, "expected pad_value when padding is specified")
    require(pad_value in (None, input.element), "expected pad_value to have the input's element type")
    static: dict[str, Any] = {name: op[f"static_{name}"] for name in ("kernel_size", "offsets", *PADS)}
    for name, numbers in (static | {"output_sizes": sum(op["static_output_sizes"], ())}).items():
        count = numbers.count(DYNAMIC)
        require(len(op[name]) == count, f"expected {count} dynamic {name} values, but got {len(op[name])}")


def _winograd(step: str, summary: str, dimensions: str) -> OpDef:
    positive = I64_ATTR.such_that("whose value is positive", lambda size: size > 0)
    properties = {"output_tile_size": positive, "kernel_size": positive, dimensions: I64_ARRAY}
    return define(
        f"winograd.{step}_transform",
        summary,
        "output",
        operands={"input": SHAPED, "output": SHAPED},
        properties=properties,
        syntax=f"attr-dict {' '.join([f'`{name}` `(` ${name} `)`' for name in properties])} {_IN_OUT}",
    )


WINOGRAD_INPUT = _winograd("input", "Takes the tiles of an image into the Winograd domain.", "image_dimensions")
WINOGRAD_FILTER = _winograd("filter", "Takes filters into the Winograd domain.", "kernel_dimensions")
WINOGRAD_OUTPUT = _winograd("output", "Takes tiles back from the Winograd domain.", "image_dimensions")
_INCOMPATIBLE = "incompatible output shape"


@WINOGRAD_INPUT.constrain
@WINOGRAD_FILTER.constrain
@WINOGRAD_OUTPUT.constrain
def same_elements(input: ShapedType, output: ShapedType) -> None:
    require(input.element is output.element, "expected input/output element types to be identical")


def _as_nhwc(image: Shape, dimensions: Sequence[int]) -> Shape:
    require(len(image) == 4, "expected an image of rank 2 or 4")
    require(dimensions in ((1, 2), (2, 3)), "expect image dimensions to be either [1, 2] or [2, 3]")
    return image if dimensions == (1, 2) else (image[0], *image[2:], image[1])


@WINOGRAD_INPUT.constrain
def input_rules(
    input: ShapedType, output: ShapedType, output_tile_size: int, kernel_size: int, image_dimensions: Sequence[int]
) -> None:
    side, shape = output_tile_size + kernel_size - 1, sizes(input)
    if len(shape) == 2:
        fits = all(size is None or size <= side for size in shape)
        require(fits, "expected input dims not greater than input tile size if input is of rank 2")
        require(shapes_agree(output.shape, (side, side)), _INCOMPATIBLE)
        return
    require(len(sizes(output)) == len(shape) + 2, "expected output rank to be equal to input rank + 2")
    batch, *image, channels = _as_nhwc(shape, image_dimensions)
    counts = [size and -((kernel_size - 1 - size) // output_tile_size) for size in image]
    require(shapes_agree(output.shape, (side, side, batch, *counts, channels)), _INCOMPATIBLE)


@WINOGRAD_FILTER.constrain
def filter_rules(
    input: ShapedType, output: ShapedType, output_tile_size: int, kernel_size: int, kernel_dimensions: Sequence[int]
) -> None:
    side, shape = output_tile_size + kernel_size - 1, sizes(input)
    require(len(shape) in (2, 4), "expected input operand to have rank either 2 or 4")
    require(kernel_dimensions in ((0, 1), (2, 3)), "expect kernel dimensions to be either [0, 1] or [2, 3]")
    hwcf = shape if kernel_dimensions == (0, 1) or len(shape) == 2 else (*shape[2:], shape[1], shape[0])
    require(shapes_agree(hwcf[:2], (kernel_size,) * 2), "expect all kernel dimensions to have the kernel size")
    require(shapes_agree(output.shape, (side, side, *hwcf[2:])), _INCOMPATIBLE)


@WINOGRAD_OUTPUT.constrain
def output_rules(input: ShapedType, output: ShapedType, output_tile_size: int, image_dimensions: Sequence[int]) -> None:
    if len(shape := sizes(input)) == 2:
        require(shapes_agree(output.shape, (output_tile_size,) * 2), _INCOMPATIBLE)
        return
    require(len(sizes(output)) == len(shape) - 2, "expected output rank to be equal to input rank - 2")
    image = _as_nhwc(sizes(output), image_dimensions)
    wanted = (shape[2], *[count and count * output_tile_size for count in shape[3:5]], shape[5])
    require(shapes_agree(image, wanted), _INCOMPATIBLE)
