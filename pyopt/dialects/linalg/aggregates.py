"""The ops that stand for several loop nests: softmax, and the three steps of a Winograd convolution."""

from __future__ import annotations

from pyopt.definitions.binding import require
from pyopt.definitions.constraints import ANY_SHAPED, ANY_TYPE, RANKED_TENSOR, Shaped, Variadic
from pyopt.definitions.effects import Effect, reads, writes
from pyopt.definitions.interfaces import DestinationStyle
from pyopt.definitions.ops import OpDef
from pyopt.definitions.properties import I64_ATTR, Keyword
from pyopt.dialects.linalg.dialect import linalg
from pyopt.dialects.linalg.structured import check_destinations
from pyopt.dialects.shared.sizes import shapes_agree
from pyopt.ir.operations import Operation
from pyopt.ir.types import I32, MemRefType, ShapedType, TensorType, element_type

SOFTMAX = linalg.define(
    "softmax",
    "Exponentials, scaled so that they sum to one along a dimension.",
    operands={"input": ANY_SHAPED, "output": ANY_SHAPED},
    properties={"dimension": I64_ATTR},
    results={"result": Variadic(RANKED_TENSOR)},
    interfaces=[DestinationStyle("output")],
    syntax="attr-dict `dimension` `(` $dimension `)` `ins` `(` $input `:` type($input) `)` "
    "`outs` `(` $output `:` type($output) `)` (`->` type($result)^)?",
)
SOFTMAX.verify_signature(check_destinations)


@SOFTMAX.constrain
def softmax_rules(input: ShapedType, output: ShapedType, dimension: int) -> None:
    require(input.element is output.element, "failed to verify that input and output have same element type")
    require(shapes_agree(input.shape or (), output.shape or ()), "incompatible output shape")
    require(0 <= dimension < len(input.shape or ()), "incorrect dimension specified")


@SOFTMAX.compute_effects
def softmax_effects(op: Operation) -> list[Effect]:
    effects = [reads(op.operands[0]), writes(op.operands[1])]
    return [effect for effect, value in zip(effects, op.operands, strict=True) if isinstance(value.type, MemRefType)]


WINOGRAD_SIZES = {"F_2_3": (2, 3), "F_4_3": (4, 3), "F_2_5": (2, 5)}
"""For each algorithm, the size of an output tile and of the filter."""
Matrix = tuple[int, list[list[int]]]
"""A divisor and rows. They are scaled as MLIR's are, since a program can see each step's result."""
FILTER_MATRICES: dict[str, Matrix] = {
    "F_2_3": (2, [[-2, 0, 0], [1, -1, 1], [1, 1, 1], [0, 0, 2]]),
    "F_4_3": (12, [[12, 0, 0], [-4, 4, -4], [-4, -4, -4], [1, -2, 4], [1, 2, 4], [0, 0, 12]]),
    "F_2_5": (
        60,
        [[60, 0, 0, 0, 0], [10, -10, 10, -10, 10], [-10] * 5, [-16, 8, -4, 2, -1], [1, 2, 4, 8, 16], [0, 0, 0, 0, 60]],
    ),
}
INPUT_MATRICES: dict[str, Matrix] = {
    "F_2_3": (1, [[-1, 0, 1, 0], [0, -1, 1, 0], [0, 1, 1, 0], [0, -1, 0, 1]]),
    "F_4_3": (
        16,
        [
            *([4, 0, -5, 0, 1, 0], [0, 4, -4, -1, 1, 0], [0, -4, -4, 1, 1, 0]),
            *([0, 4, -2, -4, 2, 0], [0, -4, -2, 4, 2, 0], [0, 4, 0, -5, 0, 1]),
        ],
    ),
    "F_2_5": (
        16,
        [
            *([2, 3, -4, -3, 2, 0], [0, 2, 1, -5, 2, 0], [0, -2, -5, -1, 2, 0]),
            *([0, 4, -2, -4, 2, 0], [0, -2, -4, 2, 4, 0], [0, 2, 3, -4, -3, 2]),
        ],
    ),
}
OUTPUT_MATRICES: dict[str, Matrix] = {
    "F_2_3": (1, [[1, 1, 1, 0], [0, -1, 1, 1]]),
    "F_4_3": (1, [[4, 8, 8, 4, 4, 0], [0, -8, 8, -8, 8, 0], [0, 8, 8, 16, 16, 0], [0, -8, 8, -32, 32, 16]]),
    "F_2_5": (1, [[8, 16, 16, 32, 16, 0], [0, -16, 16, -16, 32, 8]]),
}
_UNEXPECTED = "the output shape is not expected"


def _winograd(step: str, summary: str, operand: str, rank: int, output_rank: int) -> OpDef:
    output = Shaped(TensorType, ANY_TYPE, ranks=[output_rank])
    definition = linalg.define(
        f"winograd_{step}_transform",
        summary,
        operands={operand: Shaped(TensorType, ANY_TYPE, ranks=[rank]), "output": output},
        properties={"fmr": Keyword(tuple(WINOGRAD_SIZES), I32)},
        results={"result": output},
        effects=(),
        interfaces=[DestinationStyle("output")],
        syntax=f"attr-dict `fmr` `(` $fmr `)` `ins` `(` ${operand} `:` type(${operand}) `)` "
        "`outs` `(` $output `:` type($output) `)` `->` type($result)",
    )

    @definition.verify_signature
    def check_elements(op: Operation) -> None:
        if len({element_type(type_) for type_ in op.operand_types}) > 1:
            raise op.error(f"failed to verify that all of {{{operand}, output}} have same element type")
        check_destinations(op)

    return definition


WINOGRAD_FILTER = _winograd("filter", "Takes FHWC filters into the Winograd domain.", "filter", 4, 4)
WINOGRAD_INPUT = _winograd("input", "Takes the tiles of an NHWC image into the Winograd domain.", "input", 4, 6)
WINOGRAD_OUTPUT = _winograd("output", "Takes tiles back from the Winograd domain, and adds them.", "value", 6, 4)


@WINOGRAD_FILTER.constrain
def filter_rules(filter: TensorType, output: TensorType, fmr: str) -> None:
    (m, r), (count, height, width, channels) = WINOGRAD_SIZES[fmr], filter.shape or ()
    require(height in (r, 1), "expect filter height either equals to r or 1")
    require(width in (r, 1), "expect filter width either equals to r or 1")
    require(r in (height, width), "expect either filter height or width equals to r")
    tile = [m + r - 1 if size == r else 1 for size in (height, width)]
    require(shapes_agree((*tile, channels, count), output.shape or ()), _UNEXPECTED)


@WINOGRAD_INPUT.constrain
def input_rules(input: TensorType, output: TensorType, fmr: str) -> None:
    (m, r), (batch, *image, channels), stated = WINOGRAD_SIZES[fmr], input.shape or (), output.shape or ()
    tile = [1 if size is not None and side == 1 else m + r - 1 for size, side in zip(image, stated, strict=False)]
    counts = [
        size if size is None or side == 1 else (size - r + 1) // m for size, side in zip(image, tile, strict=True)
    ]
    require(shapes_agree((*tile, *counts, batch, channels), stated), _UNEXPECTED)


@WINOGRAD_OUTPUT.constrain
def output_rules(value: TensorType, output: TensorType, fmr: str) -> None:
    (m, r), shape = WINOGRAD_SIZES[fmr], value.shape or ()
    image: list[int | None] = []
    for noun, side, count in zip(("height", "width"), shape[:2], shape[2:4], strict=True):
        require(count is None or side in (None, 1, m + r - 1), f"expect input {noun} equals to input tile size")
        image.append(None if side is None or count is None else count if side == 1 else count * m)
    require(shapes_agree((shape[4], *image, shape[5]), output.shape or ()), _UNEXPECTED)
